#include "lang/ail/types/effects.h"

#include <algorithm>
#include <array>
#include <cstddef>

#include "base/text.h"

namespace warrant::lang::ail {
namespace {

constexpr std::size_t kOfferedEffects = 5;
constexpr auto kEffectNames =
    std::to_array<std::string_view>({"IO", "FS", "Env", "Clock", "Rand",
                                     // Type-checked, but never offered to a running program.
                                     "Net", "AI", "Process", "Stream", "Trace", "SharedMem", "SharedIndex", "Secret",
                                     "DB", "Async", "DOM", "Msg", "Cog",
                                     // Seen by the checker alone.
                                     "Declassify", "Rand[mode=os]", "Rand[mode=seeded]", "Rand[mode=crypto]",
                                     "AI[mode=fixed]", "AI[mode=routeable]", "AI[mode=replay-only]", "AI[scope=byok]"});
static_assert(kEffectNames.size() <= kFirstRowVariable);

std::vector<std::string> names_in(EffectSet effects) {
  std::vector<std::string> names;
  for (std::size_t bit = 0; bit < kEffectNames.size(); ++bit) {
    if ((effects >> bit & 1U) != 0) names.emplace_back(kEffectNames[bit]);
  }
  return names;
}

}  // namespace

EffectSet EffectRow::all() const {
  EffectSet effects = own;
  for (const EffectRow* tail : tails) effects |= tail->own;
  return effects;
}

std::optional<EffectSet> find_effect(std::string_view name) {
  if (name == "Debug") return 0;  // Logging needs no declaration and no grant.
  const auto* found = std::ranges::find(kEffectNames, name);
  if (found == kEffectNames.end()) return std::nullopt;
  return EffectSet{1} << (found - kEffectNames.begin());
}

std::vector<std::string> effect_spellings(std::string_view prefix) {
  std::vector<std::string> names = names_in(~EffectSet{0});
  std::erase_if(names, [prefix](const std::string& name) { return !name.starts_with(prefix); });
  return names;
}

std::vector<std::string> capability_names(EffectSet effects) {
  std::vector<std::string> names = names_in(effects);
  std::erase_if(names, [](const std::string& name) { return name == "Declassify" || contains(name, "["); });
  return names;
}

bool is_offered(std::string_view capability) {
  const auto* end = kEffectNames.begin() + kOfferedEffects;
  return std::find(kEffectNames.begin(), end, capability) != end;
}

std::string describe_effects(EffectSet effects) {
  std::vector<std::string> names = names_in(effects);
  for (const std::string& name : names_in(effects)) {
    const std::size_t bracket = name.find('[');
    if (bracket == std::string::npos) continue;
    // A default mode is spelled by the effect's bare name, and any other mode replaces that name.
    const std::string bare = name.substr(0, bracket);
    std::erase(names, bare);
    if (name.ends_with("=os]") || name.ends_with("=fixed]")) std::ranges::replace(names, name, bare);
  }
  for (int variable = 1; kFirstRowVariable + variable < 64; ++variable) {
    if ((effects & kCallbackEffects << variable) != 0) {
      names.push_back(variable == 1 ? "e" : "e" + std::to_string(variable));
    }
  }
  return join(names, ", ");
}

}  // namespace warrant::lang::ail
