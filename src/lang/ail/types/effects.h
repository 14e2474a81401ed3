// Effect rows. Inference collects "this row is included in that one" and solves for the smallest rows, so a function
// with fewer effects fits wherever more are allowed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warrant::lang::ail {

// One bit for each effect, and above those one for each row variable of the definition at hand.
using EffectSet = std::uint64_t;

inline constexpr int kFirstRowVariable = 40;
inline constexpr EffectSet kRowVariables = ~EffectSet{0} << kFirstRowVariable;
// Stands for the effects of all the callbacks whose type has no row.
inline constexpr EffectSet kCallbackEffects = EffectSet{1} << kFirstRowVariable;

struct EffectRow {
  EffectSet own = 0;
  bool fixed = false;               // Written down, or solved. Otherwise `own` may still grow.
  std::vector<EffectRow*> tails{};  // What its row variables stand for at one use of a function.

  [[nodiscard]] EffectSet all() const;
};

// `name` is an effect, such as "IO", or one of its modes, such as "Rand[mode=os]".
std::optional<EffectSet> find_effect(std::string_view name);
// The spellings that `find_effect` knows and that start with `prefix`.
std::vector<std::string> effect_spellings(std::string_view prefix = {});
// What a program must be granted: no modes, no variables, and none of the effects that only the checker sees.
std::vector<std::string> capability_names(EffectSet effects);
// Whether a running program can ever be granted this.
bool is_offered(std::string_view capability);
// "IO, Rand[mode=seeded], e"
std::string describe_effects(EffectSet effects);

}  // namespace warrant::lang::ail
