#include "claims/catalog/life_cycles.h"

#include <algorithm>
#include <map>
#include <optional>

#include "base/text.h"
#include "claims/english/lexicon.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace {

// One line of lib/english/statuses.txt.
struct Stage {
  int cycle = 0;
  char mark = '-';
  std::vector<std::string_view> names;
  std::vector<std::string_view> also;
};

class LifeCycles {
 public:
  LifeCycles() {
    int cycle = 0;
    for (const std::string_view line : lexicon_lines("statuses.txt")) {
      if (line.starts_with('[')) {
        ++cycle;
        continue;
      }
      const auto [names, also] = cut_at(line.substr(1), ';');
      stages_.push_back({cycle, line.front(), listed_items(names), listed_items(also)});
    }
    for (const Stage& stage : stages_) {
      for (const std::string_view name : stage.names) by_name_[name].push_back(&stage);
    }
  }

  [[nodiscard]] std::span<const Stage* const> named(std::string_view key) const {
    const auto found = by_name_.find(key);
    return found == by_name_.end() ? std::span<const Stage* const>() : found->second;
  }
  [[nodiscard]] std::optional<std::string_view> begun_by(std::string_view code) const {
    for (const Stage& stage : stages_) {
      if (stage.names.front().starts_with(code) && !contains(stage.names.front(), " ")) return stage.names.front();
    }
    return std::nullopt;
  }
  [[nodiscard]] std::span<const Stage> of_cycle(int cycle) const {
    return std::ranges::equal_range(stages_, cycle, {}, &Stage::cycle);
  }

 private:
  std::vector<Stage> stages_;
  ByWord<std::vector<const Stage*>> by_name_;
};

const LifeCycles& life_cycles() {
  static const LifeCycles kCycles;
  return kCycles;
}

bool lists(std::span<const std::string_view> words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

// What one life cycle makes of it, if it knows the word that was said.
std::optional<Truth> in_cycle(const Stage& actual, std::string_view said, bool reached) {
  if (lists(actual.names, said) || lists(actual.also, said)) return Truth::kTrue;
  std::optional<Truth> truth;
  for (const Stage& stage : life_cycles().of_cycle(actual.cycle)) {
    if (lists(stage.also, said) && !truth) truth = Truth::kFalse;
    if (!lists(stage.names, said)) continue;
    if (stage.mark != '+' || &actual < &stage) return Truth::kFalse;
    if (reached && &stage == life_cycles().of_cycle(actual.cycle).data()) return Truth::kTrue;
    // A cancelled order may well have been confirmed, but it never got to the end.
    const auto is_last = std::ranges::none_of(life_cycles().of_cycle(actual.cycle), [&](const Stage& later) {
      return &later > &stage && later.mark == '+' &&
             std::ranges::any_of(std::span(&stage + 1, &later),
                                 [](const Stage& between) { return between.mark == '+'; });
    });
    if (actual.mark == 'x') return !reached || is_last ? Truth::kFalse : Truth::kUnknown;
    if (actual.mark == 'z') return reached ? Truth::kUnknown : Truth::kFalse;
    return reached && actual.mark != '?' ? Truth::kTrue : Truth::kUnknown;
  }
  return truth;
}

// A code such as "AVAIL" or "prelim" is the state that it begins.
std::string state_key(std::string_view text) {
  constexpr std::size_t kShortestCode = 4;
  std::string key = knowledge::name_key(knowledge::identifier_words(text));
  if (key.size() < kShortestCode || contains(key, " ") || !life_cycles().named(key).empty() ||
      word_for(key)->is_english())
    return key;
  return std::string(life_cycles().begun_by(key).value_or(key));
}

Truth in_cycles(std::string_view cell, std::string_view said, bool reached, const auto& counts) {
  const std::string actual = state_key(cell);
  const std::string wanted = state_key(said);
  if (actual == wanted) return Truth::kTrue;
  bool holds = false;
  bool fails = false;
  bool open = false;
  for (const Stage* stage : life_cycles().named(actual)) {
    if (!counts(stage->cycle)) continue;
    const std::optional<Truth> truth = in_cycle(*stage, wanted, reached);
    holds = holds || truth == Truth::kTrue;
    fails = fails || truth == Truth::kFalse;
    open = open || truth == Truth::kUnknown;
  }
  if (holds) return fails ? Truth::kUnknown : Truth::kTrue;
  return fails && !open ? Truth::kFalse : Truth::kUnknown;
}

// Those that have the most of the values.
std::vector<int> best_cycles(std::span<const std::string> values) {
  std::map<int, int> fit;
  int most = 0;
  for (const std::string& value : values) {
    for (const Stage* stage : life_cycles().named(state_key(value))) most = std::max(most, ++fit[stage->cycle]);
  }
  std::vector<int> best;
  for (const auto& [cycle, count] : fit) {
    if (count == most) best.push_back(cycle);
  }
  return best;
}

}  // namespace

Truth in_state(std::string_view cell, std::string_view said, bool reached) {
  return in_cycles(cell, said, reached, [](int /*cycle*/) { return true; });
}

Truth in_state_among(std::span<const std::string> values, std::string_view cell, std::string_view said, bool reached) {
  const std::vector<int> best = best_cycles(values);
  return in_cycles(cell, said, reached, [&](int cycle) { return std::ranges::count(best, cycle) != 0; });
}

std::vector<State> states_like(std::span<const std::string> values) {
  std::vector<State> states;
  states.reserve(values.size());
  for (const std::string& value : values) states.push_back({.name = state_key(value), .cell = value});
  const auto add = [&](std::string_view name, const Stage& stage, bool tells_apart) {
    auto known = std::ranges::find(states, name, &State::name);
    if (known == states.end()) known = states.insert(states.end(), {.name = std::string(name)});
    known->is_wide = known->is_wide || !tells_apart;
    if (!tells_apart) return;
    known->is_milestone = known->is_milestone || stage.mark == '+';
    known->is_first = known->is_first || (stage.mark == '+' && &stage == life_cycles().of_cycle(stage.cycle).data());
    known->is_exit = known->is_exit || stage.mark == 'x';
    known->is_end = known->is_end || stage.mark == 'z';
    for (const std::string& value : values) {
      if (lists(stage.names, state_key(value)) && known->same_as.empty()) known->same_as = value;
    }
  };
  for (const int cycle : best_cycles(values)) {
    for (const Stage& stage : life_cycles().of_cycle(cycle)) {
      for (const std::string_view name : stage.names) add(name, stage, true);
      for (const std::string_view name : stage.also) add(name, stage, false);
    }
  }
  return states;
}

bool is_a_state(std::string_view value) { return !life_cycles().named(state_key(value)).empty(); }

}  // namespace warrant::claims
