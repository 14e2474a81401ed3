#include "agents/protection/vault.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace warrant::agents {
namespace {

// Copy N lies in lane N + 1.
constexpr std::size_t kSealLane = 0;

}  // namespace

Protection Protection::of(Trust trust, const lang::tardy::Semantics& semantics) {
  if (trust < Trust::kHardened) return {.trust = trust};
  const bool sovereign = trust == Trust::kSovereign;
  const std::uint8_t replicas = sovereign ? semantics.sovereign_replica_count : semantics.hardened_replica_count;
  const int share = sovereign ? static_cast<int>(std::ceil(semantics.sovereign_quorum_ratio * replicas - 1e-9)) : 0;
  return {trust, replicas, static_cast<std::uint8_t>(std::max(replicas / 2 + 1, share))};
}

std::string Signatory::statement(const Digest& birth_hash) const {
  return fmt::format("warrant/value/v1\n{}\n{}\n", agent_id, birth_hash.hex());
}

std::string_view name_of(Soundness soundness) {
  constexpr std::array<std::string_view, 4> kNames = {"ok", "hash_mismatch", "no_consensus", "invalid_signature"};
  return kNames.at(static_cast<std::size_t>(soundness));
}

std::string_view Sealed::seal() const {
  return {seal_, sizeof(Digest) + (protection_.trust == Trust::kSovereign ? kSignatureSize : 0)};
}

Digest Sealed::birth_hash() const {
  Digest hash;
  std::memcpy(hash.bytes.data(), seal_, hash.bytes.size());
  return hash;
}

bool Sealed::matches(std::string_view value) const {
  return std::memcmp(sha256(value).bytes.data(), seal_, sizeof(Digest)) == 0;
}

bool Sealed::authentic(const Signatory& signatory) const {
  return protection_.trust != Trust::kSovereign ||
         verify_signature(signatory.key->public_key(), signatory.statement(birth_hash()), signature());
}

Reading Sealed::vote() const {
  for (std::size_t candidate = 0; candidate + protection_.quorum <= copies_; ++candidate) {
    std::size_t votes = 1;
    for (std::size_t other = candidate + 1; other < copies_; ++other) votes += copy(other) == copy(candidate) ? 1 : 0;
    if (votes >= protection_.quorum) return {.unanimous = votes == copies_, .value = copy(candidate)};
  }
  return {.soundness = Soundness::kNoConsensus};
}

Reading Sealed::read() const {
  const Reading voted = vote();
  if (voted.soundness != Soundness::kOk || protection_.trust < Trust::kVerified || matches(voted.value)) return voted;
  return {.soundness = Soundness::kHashMismatch};
}

Reading Sealed::audit(const Signatory& signatory) const {
  const Reading voted = vote();
  if (voted.soundness != Soundness::kOk) return voted;
  if (!matches(voted.value)) return {.soundness = Soundness::kHashMismatch};
  return authentic(signatory) ? voted : Reading{.soundness = Soundness::kInvalidSignature};
}

std::optional<std::string_view> Sealed::salvage(const Signatory& signatory) const {
  if (!authentic(signatory)) return std::nullopt;
  for (std::size_t index = 0; index < copies_; ++index) {
    if (matches(copy(index))) return copy(index);
  }
  return std::nullopt;
}

bool Sealed::vouches_for(std::string_view value, const Signatory& signatory) const {
  return matches(value) && authentic(signatory);
}

Result<Sealed> Vault::seal(std::string_view value, Protection protection, const Signatory& signatory) {
  const Digest hash = sha256(value);
  std::string seal(hash.view());
  if (protection.trust == Trust::kSovereign) seal += signatory.key->sign(signatory.statement(hash));
  Sealed sealed;
  sealed.protection_ = protection;
  sealed.seal_ = WARRANT_TRY(pages_.store(seal, kSealLane));
  Status status = refill(sealed, value);
  if (status && !sealed.authentic(signatory)) status = fail("the root key is damaged: its signature does not check");
  if (status) return sealed;
  discard(sealed);
  return fail(status.error());
}

Status Vault::refill(Sealed& sealed, std::string_view value) {
  thin(sealed, 0);
  sealed.size_ = static_cast<std::uint32_t>(value.size());
  if (sealed.protection_.trust == Trust::kMutable) {
    sealed.writable_ = std::make_unique<char[]>(value.size());
    std::ranges::copy(value, sealed.writable_.get());
    sealed.first_ = sealed.writable_.get();
    sealed.copies_ = 1;
    return {};
  }
  const std::size_t wanted = sealed.protection_.replicas;
  if (wanted > 1) sealed.others_ = std::make_unique<const char*[]>(wanted - 1);
  for (std::size_t index = 0; index < wanted; ++index) {
    const char* stored = WARRANT_TRY(pages_.store(value, index + 1));
    (index == 0 ? sealed.first_ : sealed.others_[index - 1]) = stored;
    ++sealed.copies_;
  }
  return {};
}

void Vault::thin(Sealed& sealed, std::size_t keep) {
  for (; sealed.copies_ > keep; --sealed.copies_) {
    if (!sealed.writable_) pages_.release(sealed.copy(sealed.copies_ - 1), sealed.copies_);
  }
  if (keep <= 1) sealed.others_.reset();
  if (keep == 0) sealed.writable_.reset();
}

void Vault::discard(Sealed& sealed) {
  if (sealed.empty()) return;
  thin(sealed, 0);
  pages_.release(sealed.seal(), kSealLane);
  sealed = Sealed();
}

Result<std::string_view> Vault::engrave(std::string_view bytes) {
  const char* stored = WARRANT_TRY(pages_.store(bytes, kSealLane));
  return std::string_view(stored, bytes.size());
}

}  // namespace warrant::agents
