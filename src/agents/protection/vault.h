// Values at their trust levels: read-only pages, a birth hash, voting replicas and a signature.
// `read`, `audit` and `salvage` mirror the definitions of proofs/consensus.v.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/digest.h"
#include "base/result.h"
#include "base/signature.h"
#include "lang/tardy/semantics.h"
#include "lang/tardy/syntax.h"
#include "os/read_only_pages.h"

namespace warrant::agents {

using lang::tardy::Trust;

struct Protection {
  Trust trust = Trust::kMutable;
  std::uint8_t replicas = 1;
  std::uint8_t quorum = 1;

  static Protection of(Trust trust, const lang::tardy::Semantics& semantics);
};

// Signs for one agent, so that a signature cannot be moved to another.
struct Signatory {
  const SigningKey* key = nullptr;
  std::string agent_id;

  [[nodiscard]] std::string statement(const Digest& birth_hash) const;
};

enum class Soundness : std::uint8_t { kOk, kHashMismatch, kNoConsensus, kInvalidSignature };
std::string_view name_of(Soundness soundness);

struct Reading {
  Soundness soundness = Soundness::kOk;
  bool unanimous = true;
  std::string_view value;
};

// The copies of one value and their seal: the birth hash and, if it is sovereign, the signature.
class Sealed {
 public:
  [[nodiscard]] bool empty() const { return seal_ == nullptr; }
  [[nodiscard]] const Protection& protection() const { return protection_; }
  // Fewer than the protection asks for while the value is static.
  [[nodiscard]] std::size_t copies() const { return copies_; }
  [[nodiscard]] std::string_view copy(std::size_t index) const {
    return {index == 0 ? first_ : others_[index - 1], size_};
  }
  [[nodiscard]] std::string_view seal() const;
  [[nodiscard]] Digest birth_hash() const;
  [[nodiscard]] std::string_view signature() const { return seal().substr(sizeof(Digest)); }

  // The vote and, from `verified` up, the hash.
  [[nodiscard]] Reading read() const;
  // The vote, the hash and the signature.
  [[nodiscard]] Reading audit(const Signatory& signatory) const;
  // A copy that an authentic seal vouches for.
  [[nodiscard]] std::optional<std::string_view> salvage(const Signatory& signatory) const;
  [[nodiscard]] bool vouches_for(std::string_view value, const Signatory& signatory) const;

 private:
  friend class Vault;

  [[nodiscard]] Reading vote() const;
  [[nodiscard]] bool matches(std::string_view value) const;
  [[nodiscard]] bool authentic(const Signatory& signatory) const;

  const char* seal_ = nullptr;
  const char* first_ = nullptr;
  std::unique_ptr<const char*[]> others_;
  std::unique_ptr<char[]> writable_;  // the one copy of a mutable value
  std::uint32_t size_ = 0;
  std::uint8_t copies_ = 0;
  Protection protection_;
};

// Owns the pages. Replicas of one value never share a page with each other or with their seal.
class Vault {
 public:
  Result<Sealed> seal(std::string_view value, Protection protection, const Signatory& signatory);
  // Replaces the copies with a full set of `value`, which must not lie in one of them.
  Status refill(Sealed& sealed, std::string_view value);
  // Gives up all but `keep` copies. The seal stays.
  void thin(Sealed& sealed, std::size_t keep);
  void discard(Sealed& sealed);

  // Read-only bytes that last as long as the vault.
  Result<std::string_view> engrave(std::string_view bytes);

 private:
  os::ReadOnlyPages pages_;
};

}  // namespace warrant::agents
