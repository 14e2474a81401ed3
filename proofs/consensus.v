(** The read of a protected value: the vote among its replicas, the hash check after the vote, the
    signature check, and the repair that follows a failed read. The definitions mirror
    src/agents/protection/vault.cpp; README.md says what is proved, what is assumed and how the two are tied. *)

Require Import Arith Bool Lia List.
Import ListNotations.

Section Read.
  Context {value digest signature : Type}.
  Variable value_eq : forall a b : value, {a = b} + {a <> b}.
  Variable digest_eq : forall a b : digest, {a = b} + {a <> b}.
  Variable hash : value -> digest.
  (** Verification under the VM's root key, of a message that names this agent and a digest. *)
  Variable verify : digest -> signature -> bool.

  (** * The model *)

  Record seal := { birth_hash : digest; signed : signature }.

  Inductive outcome := Ok (v : value) | NoConsensus | HashMismatch | InvalidSignature.

  Definition votes (v : value) (replicas : list value) : nat := count_occ value_eq replicas v.

  (** The first value that at least [quorum] replicas hold. *)
  Definition vote (quorum : nat) (replicas : list value) : option value :=
    find (fun v => quorum <=? votes v replicas) replicas.

  Definition matches (s : seal) (v : value) : bool :=
    if digest_eq (hash v) (birth_hash s) then true else false.

  (** Every read: the vote, then the hash. *)
  Definition read (quorum : nat) (s : seal) (replicas : list value) : outcome :=
    match vote quorum replicas with
    | None => NoConsensus
    | Some v => if matches s v then Ok v else HashMismatch
    end.

  Definition authentic (s : seal) : bool := verify (birth_hash s) (signed s).

  (** The read of a sovereign value when it is loaded, revived or healed. *)
  Definition audit (quorum : nat) (s : seal) (replicas : list value) : outcome :=
    match read quorum s replicas with
    | Ok v => if authentic s then Ok v else InvalidSignature
    | failure => failure
    end.

  (** What healing restores: any surviving copy that an authentic seal vouches for. *)
  Definition salvage (s : seal) (copies : list value) : option value :=
    if authentic s then find (matches s) copies else None.

  Definition majority (replicas : list value) : nat := length replicas / 2 + 1.

  (** * Counting *)

  Lemma votes_of_two_values : forall a b replicas,
    a <> b -> votes a replicas + votes b replicas <= length replicas.
  Proof.
    intros a b replicas different. unfold votes.
    induction replicas as [|r rest IH]; simpl; [lia|].
    destruct (value_eq r a), (value_eq r b); try lia; congruence.
  Qed.

  Lemma majority_is_over_half : forall replicas n,
    majority replicas <= n <-> length replicas < 2 * n.
  Proof.
    intros replicas n. unfold majority.
    pose proof (Nat.div_mod (length replicas) 2 ltac:(lia)).
    pose proof (Nat.mod_upper_bound (length replicas) 2 ltac:(lia)). lia.
  Qed.

  Lemma winner_has_quorum : forall quorum replicas v,
    vote quorum replicas = Some v -> quorum <= votes v replicas.
  Proof. intros quorum replicas v won. apply find_some in won. now apply Nat.leb_le. Qed.

  Lemma quorum_wins : forall quorum replicas v,
    majority replicas <= quorum -> quorum <= votes v replicas -> vote quorum replicas = Some v.
  Proof.
    intros quorum replicas v strict enough. apply majority_is_over_half in strict.
    destruct (vote quorum replicas) as [w|] eqn:result.
    - apply winner_has_quorum in result. destruct (value_eq w v) as [->|different]; [reflexivity|].
      pose proof (votes_of_two_values w v replicas different). lia.
    - assert (present : In v replicas) by (apply (count_occ_In value_eq); unfold votes in enough; lia).
      apply (find_none _ _ result), Nat.leb_gt in present. lia.
  Qed.

  Lemma read_checks_hash : forall quorum s replicas v,
    read quorum s replicas = Ok v -> hash v = birth_hash s.
  Proof.
    unfold read, matches. intros quorum s replicas v result.
    destruct (vote quorum replicas) as [w|]; [|discriminate].
    destruct (digest_eq (hash w) (birth_hash s)); congruence.
  Qed.

  (** * One value, stored once, whose replicas may since have been overwritten with anything *)

  Variable original : value.

  Definition honest (replicas : list value) : nat := votes original replicas.
  Definition corrupt (replicas : list value) : nat := length replicas - honest replicas.
  Definition intact (s : seal) : Prop := birth_hash s = hash original /\ authentic s = true.

  (** Safety: with fewer than N/2 replicas corrupt, the vote returns the original. *)
  Theorem safety : forall replicas,
    2 * corrupt replicas < length replicas -> vote (majority replicas) replicas = Some original.
  Proof.
    unfold corrupt, honest. intros replicas few.
    apply quorum_wins; [reflexivity|]. apply majority_is_over_half. lia.
  Qed.

  (** Any quorum of at least a majority: once that many replicas are honest, both reads succeed. *)
  Theorem liveness_at_quorum : forall quorum s replicas,
    intact s -> majority replicas <= quorum -> quorum <= honest replicas ->
    read quorum s replicas = Ok original /\ audit quorum s replicas = Ok original.
  Proof.
    intros quorum s replicas [same genuine] strict enough. unfold audit, read, matches.
    rewrite (quorum_wins quorum replicas original strict enough).
    destruct (digest_eq (hash original) (birth_hash s)); [now rewrite genuine | congruence].
  Qed.

  (** Liveness: with N/2 + 1 honest replicas, the read succeeds. *)
  Corollary liveness : forall s replicas,
    intact s -> length replicas / 2 + 1 <= honest replicas ->
    read (majority replicas) s replicas = Ok original /\
    audit (majority replicas) s replicas = Ok original.
  Proof. intros. now apply liveness_at_quorum. Qed.

  (** * Any amount of corruption

      [reachable] holds of the values that the damage can produce. The first hypothesis is
      second-preimage resistance for those values alone, so it can hold of a hash that, like
      SHA-256, has collisions. The second says that [forgeable] seals, the ones that the damage can
      produce, include no valid signature on another digest. *)

  Variable reachable : value -> Prop.
  Variable forgeable : seal -> Prop.
  Hypothesis no_second_preimage : forall v, reachable v -> hash v = hash original -> v = original.
  Hypothesis no_forgery : forall s, forgeable s -> authentic s = true -> birth_hash s = hash original.

  Lemma read_returns_a_replica : forall quorum s replicas v,
    read quorum s replicas = Ok v -> In v replicas.
  Proof.
    unfold read. intros quorum s replicas v result.
    destruct (vote quorum replicas) as [w|] eqn:won; [|discriminate].
    destruct (matches s w); [|discriminate]. injection result as <-. now apply find_some in won.
  Qed.

  (** However many replicas are corrupt, a read under the true birth hash returns no other value. *)
  Theorem never_another_value : forall quorum s replicas v,
    Forall reachable replicas -> birth_hash s = hash original ->
    read quorum s replicas = Ok v -> v = original.
  Proof.
    intros quorum s replicas v damage same result. apply no_second_preimage.
    - apply (proj1 (Forall_forall _ _) damage). eapply read_returns_a_replica, result.
    - rewrite <- same. eapply read_checks_hash, result.
  Qed.

  (** With the signature check, that holds even when the birth hash was overwritten too. *)
  Theorem audit_never_another_value : forall quorum s replicas v,
    Forall reachable replicas -> forgeable s -> audit quorum s replicas = Ok v -> v = original.
  Proof.
    unfold audit. intros quorum s replicas v damage possible result.
    destruct (read quorum s replicas) as [w| | |] eqn:inner; try discriminate.
    destruct (authentic s) eqn:genuine; [|discriminate]. injection result as <-.
    eapply never_another_value; eauto.
  Qed.

  (** Healing restores nothing but the original... *)
  Theorem salvage_never_another_value : forall s copies v,
    Forall reachable copies -> forgeable s -> salvage s copies = Some v -> v = original.
  Proof.
    unfold salvage. intros s copies v damage possible result.
    destruct (authentic s) eqn:genuine; [|discriminate].
    apply find_some in result as [present sound]. unfold matches in sound.
    destruct (digest_eq (hash v) (birth_hash s)) as [same|]; [|discriminate].
    apply no_second_preimage; [now apply (proj1 (Forall_forall _ _) damage)|].
    rewrite same. now apply no_forgery.
  Qed.

  (** ...and one honest copy is enough for it. *)
  Theorem salvage_needs_one_copy : forall s copies,
    Forall reachable copies -> forgeable s -> intact s -> In original copies ->
    salvage s copies = Some original.
  Proof.
    intros s copies damage possible [same genuine] survivor.
    destruct (salvage s copies) as [v|] eqn:result.
    - f_equal. eapply salvage_never_another_value; eauto.
    - unfold salvage in result. rewrite genuine in result.
      apply (find_none _ _ result) in survivor. unfold matches in survivor.
      destruct (digest_eq (hash original) (birth_hash s)); congruence.
  Qed.
End Read.
