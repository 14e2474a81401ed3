// The invariants of an agent, or the `ensures` of one value, hashed singly and as a set.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "agents/protection/vault.h"
#include "base/digest.h"
#include "base/json.h"
#include "base/result.h"
#include "lang/tardy/program.h"

namespace warrant::agents {

using lang::tardy::Type;

// What an invariant is tested on.
struct Subject {
  Type type = Type::kStr;
  Trust trust = Trust::kMutable;          // for a slot, the declared one
  std::optional<std::string_view> value;  // none while a slot is empty
  bool grounded = false;
};

class Constitution {
 public:
  // The rules belong to `program`, which must outlive the result.
  static Result<Constitution> enact(std::span<const lang::tardy::Rule> rules, const lang::tardy::Program& program,
                                    Vault& vault);

  [[nodiscard]] bool intact() const;
  // Rebuilds it from the program, provided that this gives the hash that it was born with.
  Status restore(Vault& vault);

  // Names the first invariant that the subject breaks.
  Status admit(const Subject& subject) const;
  [[nodiscard]] bool demands_grounding() const;
  [[nodiscard]] Trust least_trust() const;

  // {hash, invariants: [{rule, hash}]}
  [[nodiscard]] JsonObject json() const;
  // The read-only bytes that `admit` goes by.
  [[nodiscard]] std::string_view engraving() const { return engraving_; }

 private:
  struct Article;

  Constitution(std::span<const lang::tardy::Rule> rules, const lang::tardy::Program& program)
      : rules_(rules), program_(&program) {}

  [[nodiscard]] std::string draft() const;
  [[nodiscard]] Article article(std::size_t index) const;
  [[nodiscard]] Status test(std::size_t index, const Subject& subject) const;

  std::span<const lang::tardy::Rule> rules_;
  const lang::tardy::Program* program_;
  std::string_view engraving_;
  std::string hashed_;  // what the hashes were computed from; bytes that equal these need no hashing
  Digest hash_;
};

}  // namespace warrant::agents
