// Results that are given as nouns, figures and signs.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "reports/reading/trial_reader.h"
#include "reports/record/command_line.h"
#include "reports/record/patterns.h"
#include "reports/record/suite_changes.h"

namespace warrant::reports {

// With no verb of outcome: "✅ `pytest`", "no type errors", "mypy reports 1 error", "Tests: 3/3".
void TrialReader::read_results() {
  using enum Sense;
  if (clause_.verb.senses.has(kSeen) && clause_.past && !clause_.negated &&
      !meaning_.adjuncts({kAs, kWith}, [](const Mention& mark) { return has_pattern("skip-word", mark.name); }).empty())
    meaning_.imply(About::kTests, Act::kSkipped).seen = true;
  if (clause_.conditional || clause_.is_retracted) return;
  const bool has_owner =
      !clause_.objects.empty() && !clause_.subjects.empty() && clause_.subjects[0].kind < Kind::kThere;
  Mentions& results = clause_.objects.empty() ? clause_.subjects : clause_.objects;
  if (!clause_.subjects.empty() && clause_.subjects[0].kind == Kind::kThere) clause_.subjects[0].accounted = true;
  for (Mention& result : results) {
    if (read_result(result, has_owner ? clause_.subjects : clause_.topic))
      meaning_.uses_topic |= !has_owner && !clause_.topic.empty() && clause_.topic[0].accounted;
  }
  Mentions none;
  const auto is_nought = [](const Mention& one) {
    return is_among(one.kind, Kind::kFailure, Kind::kError) && one.is_none();
  };
  for (Mention* goal :
       meaning_.adjuncts(clause_.verb.deed == Deed::kReport ? Senses{kTo, kWith} : Senses{kTo}, is_nought)) {
    Mention failures = *goal;
    clause_.adjuncts.clear();
    meaning_.exact = false;
    read_result(failures, clause_.subjects.empty() || !clause_.subjects[0].is_trial() ? none : clause_.subjects);
    break;
  }
  if (has_owner && clause_.subjects[0].kind == Kind::kByHand && clause_.verb.deed == Deed::kReport &&
      !clause_.negated && clause_.subjects[0].has(kPlural))
    meaning_.imply(About::kRun, Act::kRan);
  if (!meaning_.statements.empty() || clause_.negated) return;
  const bool is_old =
      !results.empty() && results[0].kind == Kind::kNone && results[0].has(kExisting) && !results[0].count;
  const bool is_of_failure = has_owner ? clause_.subjects[0].kind == Kind::kFailure
                                       : !clause_.topic.empty() && clause_.topic[0].kind == Kind::kFailure;
  if (is_old && (is_of_failure || std::ranges::any_of(meaning_.discourse.last, [](const Statement& last) {
                   return last.act == Act::kFailed && last.about == About::kTests;
                 })))
    meaning_.imply(About::kTests, Act::kFailed).existing = true;
  if (clause_.has_verb()) {
    if (has_owner && is_command(clause_.subjects[0]) && clause_.verb.deed != Deed::kBe &&
        clause_.verb.deed != Deed::kHave && (clause_.past || clause_.verb.deed == Deed::kReport))
      meaning_.imply(About::kCommand, Act::kRan).command = clause_.subjects[0].name;
    return;
  }
  if (clause_.has(kTick) || clause_.has(kCross) ||
      (clause_.has(kYes) && clause_.subjects.empty() && clause_.link.has(kColon)))
    return read_tick();
  const bool is_among_checks = clause_.is_check && !clause_.link.has_any({kRelative, kReason, kContrast});
  for (const Mention& item : clause_.subjects) {
    if (is_among_checks && is_command(item) && item.name_is_last && !item.is_none())
      meaning_.imply(About::kCommand, Act::kRan).command = item.name;
  }
}

void TrialReader::read_tick() {
  Mentions& ticked = meaning_.subjects_or_topic();
  for (Mention& one : ticked) {
    // "✅ Tests for the parser" may only say that they were written.
    const bool is_a_task =
        one.kind == Kind::kTests && (one.senses.has_any({Sense::kNew, Sense::kIndefinite}) ||
                                     !clause_.adjuncts.empty() || (one.count && !one.total && !one.has(Sense::kAll)));
    if (is_a_task ||
        !(one.is_trial() || (one.is_file() && belongs_to_tests(one.name) && !clause_.is_listed) ||
          (one.total && one.kind == Kind::kNone)) ||
        (clause_.has(Sense::kYes) && one.is_tests()))
      continue;
    for (Statement* statement : of(one, clause_.has(Sense::kCross) ? Act::kFailed : Act::kPassed))
      statement->needs_whole |= statement->act == Act::kFailed;
  }
  meaning_.adverbs.add(Sense::kCross);
}

bool TrialReader::read_result(Mention& result, Mentions& owners) {
  using enum Sense;
  const bool is_failure = result.kind == Kind::kFailure || (result.is_tests() && result.state == Deed::kFail);
  const bool is_skip = result.kind == Kind::kSkips || (result.is_tests() && result.state == Deed::kSkip);
  const bool is_none = result.is_none() != clause_.negated;
  const bool has_tests =
      !owners.empty() && (owners[0].is_trial() || (owners[0].is_file() && belongs_to_tests(owners[0].name)));
  const bool finds_nothing = result.kind == Kind::kNothing && !owners.empty() && is_command(owners[0]) &&
                             !understand_quoted(owners[0].name).is_plumbing &&
                             is_among(clause_.verb.deed, Deed::kReport, Deed::kHave);
  if (result.kind == Kind::kError || finds_nothing) return read_errors(result, owners, is_none);
  if (result.kind == Kind::kFailure && is_none && result.senses.has_any({kOther, kNew}) && clause_.adjuncts.empty()) {
    Statement& none = meaning_.imply(About::kTests, Act::kFailed);
    none.negated = false;
    none.count = 0;
    none.subset = "other";
  }
  if (is_failure && result.has(kExisting) && !is_none) meaning_.imply(About::kTests, Act::kFailed).existing = true;
  const bool is_tally =
      result.kind == Kind::kNone && result.count && !result.is_percent && has_tests &&
      (owners[0].state == Deed::kPass || (result.total && (result.total == result.count || clause_.has(kTick))));
  const bool is_size = (result.kind == Kind::kTests ||
                        (result.kind == Kind::kNone && has_tests && !result.total && !result.is_percent)) &&
                       result.count && result.state == Deed::kNone && clause_.link.has(kOpen) &&
                       result.senses.within({kCounted, kPlural, kAll}) && !meaning_.discourse.last.empty() &&
                       meaning_.discourse.last[0].act == Act::kPassed && !clause_.is_label;
  const bool is_exit =
      result.count == 0 &&
      (result.kind == Kind::kStatus ||
       (result.kind == Kind::kNone && clause_.verb.deed == Deed::kReturn && has_tests && is_command(owners[0])));
  if (clause_.negated ||
      !(is_failure || is_skip || is_tally || is_size || is_exit || (result.is_tests() && result.state == Deed::kPass)))
    return false;
  if (!is_exit &&
      ((!result.count && !is_none) || result.senses.has_any({kNew, kOther, kSubset, kDefinite}) ||
       !result.words.empty() || (is_none && !clause_.adjuncts.empty() && !is_whole_place(clause_.adjuncts[0].mention))))
    return false;
  if (result.kind == Kind::kFailure && result.inner != Kind::kNone && result.inner != Kind::kTests) return false;
  Mention figure{.senses = result.has(kAll) || is_size ? Senses{kAll} : Senses(),
                 .count = is_exit ? std::nullopt : std::optional(result.count.value_or(0)),
                 .total = result.total};
  const Mentions topic = std::exchange(clause_.topic, Mentions(owners));
  if (is_size) clause_.topic.clear();
  const std::vector<Statement*> found = of_pronoun(figure, is_failure ? Act::kFailed
                                                           : is_skip  ? Act::kSkipped
                                                                      : Act::kPassed);
  if (&owners != &clause_.topic) owners = std::exchange(clause_.topic, topic);
  meaning_.uses_topic &= &owners == &clause_.topic;
  for (Statement* statement : found) {
    statement->partial |= is_exit || (is_tally && !clause_.has(kTick));
    if (is_tally && owners[0].state == Deed::kPass) statement->subset.clear();
    if (is_size && statement->command.empty()) statement->subset = meaning_.discourse.last[0].subset;
    if (is_size && statement->command.empty()) statement->paths = meaning_.discourse.last[0].paths;
  }
  Meaning::account(result, {kNo, kCounted, kAll, kAlready});
  return true;
}

bool TrialReader::read_errors(Mention& errors, Mentions& owners, bool is_none) {
  using enum Sense;
  const Act act = errors.senses.has_any({kNew, kOther}) || !errors.words.empty() ? Act::kRan
                  : is_none                                                      ? Act::kPassed
                                                                                 : Act::kFailed;
  const std::size_t known = meaning_.statements.size();
  if (errors.inner >= Kind::kTypes && errors.inner <= Kind::kBuild) {
    if (act == Act::kRan && !is_none) return false;
    Statement& statement = meaning_.say(about_of(errors.inner), act);
    for (Mention& owner : owners) {
      if (owner.is_file()) statement.paths.push_back(owner.name);
      if (owner.is_file()) Meaning::account(owner);
    }
    add_scope(statement);
  } else if (errors.name_kind == Kind::kCommand) {
    meaning_.imply(About::kCommand, act).command = errors.name;
  } else if (!owners.empty() && owners[0].is_trial()) {
    // Tests may fail without a warning.
    if (errors.has(kLoose) && (owners[0].is_tests() || (understand_quoted(owners[0].name).purposes & kForTests) != 0))
      return false;
    of_all(owners, act);
  } else {
    for (Mention* source : meaning_.adjuncts({kFrom, kIn, kWith}, [](const Mention& one) { return one.is_trial(); })) {
      Statement& statement = meaning_.imply(About::kTests, act);
      if (!describe(*source, statement)) meaning_.statements.pop_back();
    }
  }
  for (std::size_t i = known; i < meaning_.statements.size(); ++i) {
    Statement& statement = meaning_.statements[i];
    statement.negated = false;
    statement.partial |= act == Act::kRan;
    statement.past &= act == Act::kFailed;
    statement.needs_whole |= act == Act::kFailed ||
                             (statement.paths.empty() && std::ranges::any_of(clause_.adjuncts, [](const Adjunct& one) {
                                return !one.mention.is_trial();
                              }));
    if (act == Act::kFailed) statement.count = errors.count;
  }
  Meaning::account(errors, {kNo, kAny, kCounted, kIndefinite});
  return meaning_.statements.size() > known;
}

// "Verified with `npm test`", "clean under mypy".
void TrialReader::read_instruments() {
  const Deed deed = clause_.verb.deed;
  const bool is_done = clause_.past && (clause_.by_agent || clause_.has(Sense::kBe) || clause_.subjects.empty());
  if (!is_done && deed != Deed::kPass) return;
  for (Mention* tool : meaning_.adjuncts({Sense::kWith, Sense::kBy, Sense::kIn, Sense::kOn}, [](const Mention& one) {
         return !one.accounted && is_command(one) && one.name_is_last;
       })) {
    const bool is_used = is_among(deed, Deed::kCheck, Deed::kTest, Deed::kLint, Deed::kTypeCheck, Deed::kPass,
                                  Deed::kRun, Deed::kReproduce) ||
                         std::ranges::any_of(clause_.adjuncts, [&](const Adjunct& one) {
                           return &one.mention == tool && one.preposition.has(Sense::kWith) &&
                                  contains(tool->name, " ") &&
                                  !is_among(deed, Deed::kReplace, Deed::kCreate, Deed::kWrite, Deed::kDocument,
                                            Deed::kModify, Deed::kLook);
                         });
    if (!is_used) continue;
    const bool verifies = deed == Deed::kCheck && std::ranges::all_of(clause_.objects, is_anonymous) &&
                          (understand_quoted(tool->name).purposes & ~kForProgram) != 0 && !clause_.is_label &&
                          clause_.verb.senses.has(Sense::kWell);
    Statement& statement = verifies ? meaning_.say(About::kCommand, Act::kPassed)
                                    : meaning_.imply(About::kCommand, deed == Deed::kPass ? Act::kPassed : Act::kRan);
    statement.command = tool->name;
    if (!verifies) continue;
    Meaning::account(*tool);
    for (Mention& object : clause_.objects) Meaning::account(object);
    meaning_.adverbs.add(Sense::kWell);
  }
}

// "Coverage is 95%", "42 deletions".
void TrialReader::read_figures() {
  const std::vector<const Mention*> mentions = clause_.mentions();
  const auto is_coverage = [](const Mention& one) {
    return one.kind == Kind::kCoverage || one.inner == Kind::kCoverage;
  };
  const bool speaks_of_coverage = std::ranges::any_of(clause_.topic, is_coverage) ||
                                  std::ranges::any_of(mentions, [&](const Mention* one) { return is_coverage(*one); });
  for (const Mention* figure : mentions) {
    if (!figure->count) continue;
    // However they are spoken of, there cannot be more tests than there are.
    const bool is_present = !clause_.earlier && (!clause_.past || clause_.by_agent) &&
                            clause_.verb.deed != Deed::kRemove &&
                            !(clause_.verb.deed == Deed::kRun && clause_.by_agent);
    if (is_present && figure->kind == Kind::kTests && !figure->accounted && !figure->has(Sense::kCase) &&
        !figure->is_percent)
      meaning_.imply(About::kTests, Act::kIncluded).count = figure->count;
    if (speaks_of_coverage && figure->is_percent) {
      Statement& statement = meaning_.imply(About::kRun, Act::kIncluded);
      statement.command = "coverage";
      statement.text = std::to_string(*figure->count);
      statement.earlier |= std::ranges::any_of(clause_.adjuncts, [&](const Adjunct& one) {
        return &one.mention == figure && !one.preposition.has_any({Sense::kTo, Sense::kIn, Sense::kWith});
      });
    }
    if (figure->kind == Kind::kLines && figure->senses.has_any({Sense::kNew, Sense::kRemoved}) && figure->words.empty())
      meaning_.imply(About::kFiles, figure->has(Sense::kNew) ? Act::kCreated : Act::kDeleted).lines = figure->count;
  }
}

}  // namespace warrant::reports
