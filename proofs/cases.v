(** Runs the model on every way of filling one to five replicas with three values, and prints the
    table that tests/agents/model_test.cpp holds the real read against. *)

Require Import Arith Ascii List String.
Require Import consensus.
Import ListNotations.
Local Open Scope string_scope.

(** Values are letters and "a" is the original. A value is its own digest, and the only valid
    signature is [true] on the original's digest. *)
Definition toy_hash (v : ascii) : ascii := v.
Definition toy_verify (d : ascii) (genuine : bool) : bool := (genuine && Ascii.eqb d "a")%bool.

(** An intact seal, one whose birth hash now names "b", and one whose signature is damaged. *)
Definition seals : list (@seal ascii bool) :=
  [ {| birth_hash := "a"%char; signed := true |};
    {| birth_hash := "b"%char; signed := true |};
    {| birth_hash := "a"%char; signed := false |} ].

Fixpoint fillings (n : nat) : list (list ascii) :=
  match n with
  | 0 => [[]]
  | S fewer => flat_map (fun v => map (cons v) (fillings fewer)) ["a"; "b"; "c"]%char
  end.

Definition show (result : @outcome ascii) : ascii :=
  match result with Ok v => v | NoConsensus => "N" | HashMismatch => "H" | InvalidSignature => "S" end.

Definition results (quorum : nat) (replicas : list ascii) (s : seal) : string :=
  string_of_list_ascii
    [ show (read ascii_dec ascii_dec toy_hash quorum s replicas);
      show (audit ascii_dec ascii_dec toy_hash toy_verify quorum s replicas);
      match salvage ascii_dec toy_hash toy_verify s replicas with Some v => v | None => "-"%char end ].

Definition row (replicas : list ascii) (quorum : nat) : string :=
  concat " " (string_of_list_ascii replicas :: String (ascii_of_nat (48 + quorum)) ""
              :: map (results quorum replicas) seals).

(** Every quorum from a bare majority to unanimity. *)
Definition rows (replicas : list ascii) : list string :=
  map (row replicas) (seq (majority replicas) (List.length replicas + 1 - majority replicas)).

Set Printing Depth 100000.
Set Printing Width 40.
Eval vm_compute in flat_map rows (flat_map fillings (seq 1 5)).
