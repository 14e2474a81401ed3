#include "lang/ail/proof/prover.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/text.h"
#include "lang/ail/limits.h"
#include "lang/ail/proof/hazards.h"

namespace warrant::lang::ail {
namespace {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

constexpr int kUsualDepth = 3;
constexpr milliseconds kSideQuestionTime{500};
constexpr RunLimits kConfirmationLimits{.steps = 5'000'000, .depth = 100'000, .memory_bytes = 128 * kMiB};
constexpr RunLimits kSamplingLimits{.steps = 20'000, .depth = 100'000, .memory_bytes = 16 * kMiB};
constexpr std::uint64_t kSamplingSteps = 1'000'000;  // For all the inputs of one function.

std::string listed(const std::set<std::string>& names) { return join_in_words({names.begin(), names.end()}); }

}  // namespace

// One function, encoded by one strategy.
class Prover::Goal {
 public:
  Goal(Smt& smt, const Global& function, const Strategy& strategy, Deadline deadline)
      : smt_(smt),
        function_(function),
        strategy_(strategy),
        deadline_(deadline),
        encoder_(smt, function, strategy),
        encoding_(encoder_.encode()) {
    smt_.begin_encoding();
    given_ = encoding_.facts;
  }

  [[nodiscard]] bool was_cut_off() const { return !encoding_.cut_offs.empty(); }

  Finding decide(ContractTrial& trial) {
    if (strategy_.induction && !choose_measure())
      return {.obstacle =
                  "no argument, nor any sum of them, gets smaller in every recursive call, so it may never end"};
    const Term violation = smt_.any_of(encoding_.violations);
    const Answer answer = ask({violation || smt_.any_of(encoding_.unchecked)});
    if (answer == Answer::kImpossible) return {.proved = true, .notes = assumptions()};
    if (answer == Answer::kUndecided) return {.obstacle = "the solver found no answer within the time limit"};
    if (std::optional<Breach> breach = confirm(violation, trial)) return {.breach = std::move(breach)};
    return {.obstacle = why_unconfirmed()};
  }

 private:
  Answer ask(std::vector<Term> assertions, milliseconds at_most = milliseconds::max()) {
    assertions.insert(assertions.end(), given_.begin(), given_.end());
    return smt_.check(assertions,
                      std::min(at_most, std::chrono::duration_cast<milliseconds>(deadline_ - steady_clock::now())));
  }

  bool choose_measure() {
    for (std::size_t i = 0; i < encoding_.stalls.size(); ++i) {
      const Term chosen = equals(encoding_.measure, static_cast<std::int64_t>(i));
      if (ask({chosen, smt_.any_of(encoding_.stalls[i])}, kSideQuestionTime) != Answer::kImpossible) continue;
      given_.push_back(chosen);
      return true;
    }
    return encoding_.stalls.empty();
  }

  // Asks first for inputs on which the encoding is exact, and then for any.
  std::optional<Breach> confirm(Term violation, ContractTrial& trial) {
    const Function& function = *function_.definition->function;
    std::vector<Term> wishes = encoder_.values().in_range();
    wishes.insert(wishes.end(), encoder_.values().short_lists().begin(), encoder_.values().short_lists().end());
    wishes.push_back(violation && !smt_.any_of(encoding_.wraps));
    wishes.push_back(!smt_.any_of(encoding_.cut_offs));
    const auto attempt = [&](const JsonArray& inputs) {
      return steady_clock::now() < deadline_ + kSideQuestionTime ? trial.attempt(inputs) : CaseOutcome::kDiscarded;
    };
    for (int round = was_cut_off() ? 2 : 1; round > 0; --round, wishes.pop_back()) {
      if (ask(wishes) != Answer::kPossible) continue;
      JsonArray inputs;
      for (Type* parameter : function_.type->parameters())
        inputs.push_back(encoder_.values().to_json({parameter}, encoding_.inputs[inputs.size()]));
      if (trial.attempt(inputs) == CaseOutcome::kFails)
        return trial.explain(shrink_inputs(function, std::move(inputs), attempt));
    }
    return std::nullopt;
  }

  [[nodiscard]] std::string why_unconfirmed() const {
    if (strategy_.induction) {
      return "its contract does not follow from that of its recursive calls; strengthen `ensures`, or bound the depth "
             "in `requires`";
    }
    if (was_cut_off()) {
      return fmt::format(
          "the recursion of {} goes deeper than {}; bound it in `requires`, or give the helper a contract",
          listed(encoding_.unfinished), count_of(strategy_.depth, "level"));
    }
    if (!encoding_.approximated.empty())
      return fmt::format("too little is known about {}", listed(encoding_.approximated));
    return "the solver's counterexample does not fail when run: it may need values that the machine cannot hold";
  }

  std::vector<std::string> assumptions() {
    std::vector<std::string> notes;
    deadline_ = steady_clock::now() + (3 * kSideQuestionTime);
    if (!function_.definition->preconditions.empty() && ask({}, kSideQuestionTime) == Answer::kImpossible) {
      return {"no input meets `requires`, so this says nothing"};
    }
    if (strategy_.induction && !encoding_.stalls.empty()) notes.emplace_back("by induction");
    std::vector<Term> wraps = encoder_.values().in_range();
    wraps.push_back(smt_.any_of(encoding_.wraps));
    if (ask(wraps, kSideQuestionTime) != Answer::kImpossible) {
      notes.emplace_back("int is taken as unbounded: wrap-around on overflow is not ruled out");
    }
    if (encoding_.uses_floats) notes.emplace_back("float is taken as a real number, without rounding, infinity or NaN");
    if (ask({smt_.any_of(encoding_.open_ends)}, kSideQuestionTime) != Answer::kImpossible) {
      notes.emplace_back("assumes that the recursion beyond the levels followed comes to an end");
    }
    return notes;
  }

  Smt& smt_;
  const Global& function_;
  Strategy strategy_;
  Deadline deadline_;
  Encoder encoder_;
  const Encoding& encoding_;
  std::vector<Term> given_;
};

Prover::Prover(const CheckedProgram& program, const CheckOptions& options)
    : program_(program), options_(options), end_(steady_clock::now() + options.total_time) {}

const Finding& Prover::examine(const Global& function) {
  const auto [entry, added] = findings_.try_emplace(&function);
  if (!added) return entry->second;
  entry->second = decide(function);
  if (entry->second.proved) proved_.insert(&function);
  return entry->second;
}

Finding Prover::decide(const Global& function) {
  if (!function.is_pure()) {
    return {.obstacle = fmt::format("it has effects ({}); run it with --verify-contracts",
                                    describe_effects(function.effects->all()))};
  }
  if (steady_clock::now() >= end_)
    return {.obstacle = fmt::format("the {} ms for the whole file ran out", options_.total_time.count())};
  if (options_.random_cases > 0) {
    ContractTrial quick(program_, function, kSamplingLimits);
    const Search search =
        search_inputs(*function.definition->function, 0, function.arity() == 0 ? 1 : options_.random_cases,
                      [&](const JsonArray& inputs) {
                        return quick.steps() < kSamplingSteps ? quick.attempt(inputs) : CaseOutcome::kDiscarded;
                      });
    if (search.failing) return {.breach = quick.explain(*search.failing)};
    if (function.arity() == 0 && search.held > 0) return {.proved = true};  // That was its only input.
  }
  if (smt_ == nullptr) {
    Result<std::unique_ptr<Smt>> opened = Smt::open();
    if (!opened) return {.obstacle = opened.error().message};
    smt_ = *std::move(opened);
  }
  examine_recursive_callees(function);
  ContractTrial trial(program_, function, kConfirmationLimits);
  return solve(function, trial);
}

// Their contracts stand in for the levels of recursion that are not followed.
void Prover::examine_recursive_callees(const Global& function) {
  const Reach reach(*function.definition);
  const std::set<const Global*> callees(reach.globals().begin(), reach.globals().end());
  for (const auto& module : program_.modules) {
    for (const Global* callee : module->order) {
      if (callee == &function) return;
      if (callee->recursive && callee->has_contract() && callees.contains(callee)) examine(*callee);
    }
  }
}

// Follows recursion a little way, which finds most counterexamples; then tries induction; then follows it further.
Finding Prover::solve(const Global& function, ContractTrial& trial) {
  const std::optional<int> chosen_depth = function.definition->verify_depth;
  const int depth = chosen_depth.value_or(kUsualDepth);
  const Deadline deadline = std::min(end_, steady_clock::now() + options_.goal_time);
  bool was_cut_off = false;
  const auto attempt = [&](const Strategy& strategy, milliseconds share) -> Finding {
    try {
      Goal goal(*smt_, function, strategy, std::min(deadline, steady_clock::now() + share));
      was_cut_off = was_cut_off || goal.was_cut_off();
      return goal.decide(trial);
    } catch (const Unencodable& refusal) {
      return {.obstacle = refusal.why};
    }
  };
  Finding finding = attempt({depth, false, &proved_}, options_.goal_time / (function.recursive ? 2 : 1));
  if (function.recursive && !finding.obstacle.empty())
    finding = attempt({depth, true, &proved_}, options_.goal_time / 2);
  if (finding.obstacle.empty() || !was_cut_off || chosen_depth) return finding;
  Finding deeper = attempt({static_cast<int>(kUnrollDepth.value), false, &proved_}, options_.goal_time / 4);
  return deeper.obstacle.empty() ? deeper : finding;
}

}  // namespace warrant::lang::ail
