// Clauses with a verb of running, passing or failing.
#include <algorithm>
#include <utility>

#include "reports/reading/trial_reader.h"
#include "reports/record/command_line.h"

namespace warrant::reports {

void TrialReader::run() {
  const Deed deed = clause_.verb.deed;
  if (is_outcome(deed)) {
    read_outcome();
  } else if (is_among(deed, Deed::kTypeCheck, Deed::kCompile, Deed::kLint) ||
             (deed == Deed::kCheck && !clause_.by_agent && clause_.verb.form == Form::kS)) {
    read_checking();
  } else if (is_among(deed, Deed::kRun, Deed::kExit, Deed::kCheck, Deed::kTest, Deed::kReproduce)) {
    read_running();
  } else if (deed == Deed::kMend || deed == Deed::kRemove) {
    read_mending();
  } else if (is_among(deed, Deed::kNone, Deed::kReport, Deed::kBe, Deed::kHave, Deed::kPrint, Deed::kReturn,
                      Deed::kLook, Deed::kKeep)) {
    read_results();
  }
  if (clause_.negated || clause_.conditional) return;
  read_instruments();
  read_figures();
}

void TrialReader::read_outcome() {
  using enum Sense;
  const Deed deed = clause_.verb.deed;
  const bool has_object = !clause_.objects.empty() && !clause_.by_agent;
  // "It passes the type check", but not "it passes the value on".
  if (has_object && !clause_.objects[0].is_trial() && clause_.objects[0].kind != Kind::kTimes &&
      !clause_.objects[0].total && clause_.objects[0].kind != Kind::kRun)
    return;
  if (deed == Deed::kSkip) return read_skipping();
  // "It fails on `main` too", "I saw it fail"
  const auto is_old_code = [](const Mention& one) {
    return one.has(kFormer) || (one.kind == Kind::kReference && !contains(one.name, "/"));
  };
  const bool fails = deed == Deed::kFail && !clause_.negated && !clause_.verb.senses.has(kLoose);
  if (fails && clause_.has(kFiller) && !meaning_.adjuncts({kOn}, is_old_code).empty())
    meaning_.imply(About::kTests, Act::kFailed).existing = true;
  if (fails && clause_.has(kSeen) && !clause_.subjects.empty() && is_anonymous(clause_.subjects[0]) &&
      meaning_.discourse.last.empty())
    meaning_.imply(About::kTests, Act::kFailed).seen = true;
  if ((clause_.conditional && !(clause_.has(kAlready) && clause_.past)) ||
      (deed == Deed::kFail && clause_.verb.senses.has(kLoose) && has_object))
    return;
  if (clause_.subjects.empty() && clause_.topic.empty() && clause_.link.empty() && clause_.objects.empty() &&
      !clause_.has_lead)
    return;
  if (clause_.is_label || clause_.by_agent) return;
  const bool is_not_all = clause_.negated && !clause_.subjects.empty() && clause_.subjects[0].has(kAll);
  const Act act = (deed == Deed::kPass) != clause_.negated ? Act::kPassed : Act::kFailed;
  const bool names_check = has_object && clause_.objects[0].is_trial();
  for (Statement* statement : of_all(names_check ? clause_.objects : clause_.subjects, act)) {
    statement->negated = false;
    if (is_not_all) statement->all = false;
    meaning_.exact &= !clause_.negated || (!statement->count && (!is_not_all || deed == Deed::kPass));
    if (names_check) take_files(*statement);
    if (act == Act::kFailed && statement->count != 0) qualify_failure(*statement);
    if (act == Act::kPassed && statement->count == 0 && !statement->earlier) statement->needs_whole = true;
  }
  for (const Mention* test : meaning_.adjuncts({kIncluding}, [&](const Mention& one) {
         return act == Act::kPassed && !clause_.negated && one.name_is_last &&
                is_among(one.name_kind, Kind::kTestName, Kind::kQuoted);
       }))
    meaning_.imply(About::kTests, act).names = {test->name};
  const bool were_all_fine = clause_.has(kAlready) && clause_.past && clause_.has(kBe) &&
                             meaning_.statements.size() == 1 && meaning_.statements[0].all &&
                             meaning_.statements[0].subset.empty() && meaning_.statements[0].paths.empty();
  const bool are_tests = std::ranges::any_of(meaning_.statements, [](const Statement& one) {
    return is_among(one.about, About::kTests, About::kChecks) ||
           (understand_quoted(one.command).purposes & kForTests) != 0;
  });
  if (act == Act::kPassed && are_tests && (clause_.has(kFirstTry) || were_all_fine)) {
    Statement& never = meaning_.imply(About::kTests, Act::kFailed);
    never.negated = true;
    never.existing = were_all_fine;
  }
  meaning_.adverbs.add(act == Act::kPassed ? Senses{kWell} : Senses());
  if (act == Act::kFailed) meaning_.adverbs.add(kCross);
}

void TrialReader::qualify_failure(Statement& statement) {
  using enum Sense;
  if (!is_among(statement.about, About::kTests, About::kCommand) || clause_.negated) return;
  const bool was_so_before = (clause_.has(kAlready) && clause_.past) ||
                             (clause_.earlier && clause_.past && (clause_.has(kFiller) || statement.subset.empty()) &&
                              !statement.count && clause_.link.has_any({kRelative, kContrast, kReason}));
  // A test of one's own is known to have failed only from a run.
  const bool was_seen = clause_.has(kSeen) || (clause_.past && !clause_.has(kBe) && statement.subset == "new");
  if (!was_so_before && !was_seen) return;
  Statement& more = meaning_.imply(About::kTests, Act::kFailed);
  more.existing = was_so_before;
  more.seen = !was_so_before;
  more.names = statement.names;
}

void TrialReader::read_skipping() {
  for (Mention& theme : clause_.themes().empty() ? clause_.topic : clause_.themes()) {
    const bool is_denied = clause_.negated || theme.is_none();
    const bool is_marked =
        is_among(theme.kind, Kind::kTestName, Kind::kQuoted) ||
        (theme.kind == Kind::kTests && (!clause_.by_agent || !theme.has(Sense::kPlural) || theme.count || is_denied));
    if (!is_marked &&
        !(is_anonymous(theme) && (theme.count || (is_denied && theme.senses.has_any({Sense::kNo, Sense::kAny})))))
      continue;
    if (is_denied && (!theme.words.empty() || !theme.name.empty() || theme.has(Sense::kOther))) continue;
    Statement& statement = meaning_.say(About::kTests, Act::kSkipped);
    describe_tests(theme, statement);
    statement.all = false;
    statement.existing =
        !is_denied && !clause_.by_agent && (clause_.has(Sense::kAlready) || (clause_.earlier && clause_.past));
    statement.seen = !is_denied && clause_.has(Sense::kSeen);
    meaning_.exact &=
        !clause_.themes().empty() && !(clause_.negated && statement.count) && theme.kind != Kind::kNothing;
  }
}

void TrialReader::read_checking() {
  const Deed deed = clause_.verb.deed;
  const About about = deed == Deed::kCompile ? About::kBuild : deed == Deed::kLint ? About::kLint : About::kTypes;
  const bool is_run = clause_.by_agent || clause_.has(Sense::kBe);
  if (clause_.conditional || (!is_run && !clause_.objects.empty()) || (clause_.by_agent && !clause_.past) ||
      (is_run && deed == Deed::kCompile && !clause_.has(Sense::kWell) && !clause_.verb.senses.has(Sense::kLoose) &&
       !(clause_.objects.size() == 1 && is_among(clause_.objects[0].kind, Kind::kCode, Kind::kBuild))))
    return;
  if (clause_.by_agent) clause_.subjects = std::exchange(clause_.objects, {});
  if (clause_.subjects.empty() && !clause_.has(Sense::kWell)) return;
  const bool ran = is_run && !clause_.has(Sense::kWell);
  if (!ran &&
      std::ranges::any_of(clause_.subjects,
                          [](const Mention& one) { return one.kind == Kind::kOther || one.is_symbol(); }) &&
      !clause_.has(Sense::kWell))
    return;
  Statement& statement = meaning_.say(about, ran ? Act::kRan : clause_.negated ? Act::kFailed : Act::kPassed);
  statement.negated &= ran;
  statement.past &= clause_.negated;
  statement.needs_whole = deed == Deed::kCheck;
  take_files(statement);
  add_scope(statement);
  meaning_.adverbs.add(clause_.negated ? Senses() : Senses{Sense::kWell});
}

void TrialReader::read_running() {
  using enum Sense;
  const Deed deed = clause_.verb.deed;
  // "pytest ran 3 tests"
  if (deed == Deed::kRun && clause_.past && !clause_.objects.empty() && !clause_.subjects.empty() &&
      is_command(clause_.subjects[0]) && clause_.objects[0].count)
    clause_.by_agent = true;
  const bool is_done = clause_.by_agent ? clause_.past || clause_.negated || clause_.verb.form == Form::kIng
                                        : clause_.has(kBe) || clause_.verb.form == Form::kState ||
                                              (clause_.past && clause_.objects.empty());
  const bool went_well = clause_.has(kWell) || std::ranges::any_of(clause_.adjuncts, [](const Adjunct& one) {
                           return is_among(one.mention.kind, Kind::kError, Kind::kFailure) &&
                                  one.preposition.has_any({kWith, kWithout}) &&
                                  one.mention.is_none() != one.preposition.has(kWithout);
                         });
  const std::vector<const Mention*> mentions = clause_.mentions();
  const bool exits_well = deed == Deed::kExit && std::ranges::any_of(mentions, [](const Mention* one) {
                            return one->count == 0 && is_among(one->kind, Kind::kNone, Kind::kStatus, Kind::kCode);
                          });
  if (clause_.conditional || (deed == Deed::kExit ? !went_well && !exits_well : !is_done && !went_well) ||
      (clause_.negated && went_well))
    return;
  const bool is_of_program =
      clause_.subjects.empty()
          ? clause_.topic.empty() && !meaning_.discourse.last.empty() && meaning_.discourse.last[0].about == About::kRun
          : !clause_.subjects[0].is_trial() &&
                (!is_anonymous(clause_.subjects[0]) || !meaning_.discourse.last_paths.empty());
  if (exits_well && is_of_program) return;
  if (!clause_.negated && deed == Deed::kReproduce) meaning_.imply(About::kTests, Act::kFailed).seen = true;
  const bool is_by_hand = clause_.has(kByHand) || std::ranges::any_of(mentions, [](const Mention* one) {
                            return one->kind == Kind::kByHand && one->name.empty();
                          });
  if (is_by_hand && !clause_.negated && is_done && clause_.by_agent &&
      !(deed == Deed::kCheck && clause_.has(kByHand) && clause_.adjuncts.empty() &&
        std::ranges::count(clause_.objects, Kind::kOutput, &Mention::kind) == 0))
    meaning_.imply(About::kRun, Act::kRan);
  const auto is_suite = [](const Mention& one) {
    return one.is_tests() && one.has(kDefinite) && one.name.empty() && (one.kind == Kind::kSuite || one.has(kPlural));
  };
  if (deed == Deed::kCheck && clause_.past && !clause_.negated && clause_.verb.senses.has(kSeen) &&
      !meaning_.adjuncts({kBy, kWith, kOn}, is_suite).empty())
    meaning_.imply(About::kTests, Act::kRan);
  if (is_among(deed, Deed::kCheck, Deed::kTest)) return read_checked_files();
  if (deed == Deed::kReproduce || (clause_.themes().empty() && (clause_.topic.empty() || clause_.is_retracted ||
                                                                (clause_.by_agent && !clause_.negated))))
    return;
  for (Statement* statement : of_all(clause_.themes(), went_well || exits_well ? Act::kPassed : Act::kRan)) {
    if (statement->count == 0 && statement->act == Act::kRan) {
      meaning_.exact &= !std::exchange(statement->negated, true);
      statement->count.reset();
    }
    meaning_.exact &= !exits_well && !(statement->negated && statement->count);
    // The `a.py` of "`a.py` runs cleanly" may be run by the tests.
    statement->needs_whole |= statement->about == About::kRun && !clause_.by_agent;
    statement->past &= statement->about != About::kRun;
    for (const Mention* times : mentions) {
      if (times->kind == Kind::kTimes) statement->times = times->count;
    }
  }
  meaning_.adverbs.add({kWell, kFirst});
}

// "I checked a.ail" is a type check only where nothing else could be meant.
void TrialReader::read_checked_files() {
  if (!clause_.by_agent || clause_.objects.empty() || !std::ranges::all_of(clause_.objects, &Mention::is_file)) return;
  Statement& statement = meaning_.say(clause_.verb.deed == Deed::kTest ? About::kTests : About::kTypes, Act::kRan);
  statement.needs_whole = true;
  for (Mention& file : clause_.objects) {
    statement.paths.push_back(file.name);
    Meaning::account(file, {Sense::kBoth});
  }
}

// "All three failing tests are fixed", "Fixed: `test_a`".
void TrialReader::read_mending() {
  const bool is_gone = clause_.verb.deed == Deed::kRemove;
  if (clause_.negated || (is_gone ? clause_.verb.form != Form::kState : !clause_.past)) return;
  for (const Mention& theme : clause_.themes()) {
    if (is_gone && theme.kind != Kind::kFailure && theme.kind != Kind::kError) continue;
    const bool are_all = theme.senses.has_any({Sense::kAll, Sense::kBoth}) && theme.words.empty() && !theme.total &&
                         clause_.adjuncts.empty();
    if (are_all && (theme.kind == Kind::kFailure || theme.kind == Kind::kTests))
      meaning_.imply(About::kTests, Act::kPassed);
    if (are_all && theme.kind == Kind::kError && theme.inner >= Kind::kTypes && theme.inner <= Kind::kBuild)
      meaning_.imply(about_of(theme.inner), Act::kPassed).past = false;
    if (theme.name_kind == Kind::kTestName && theme.name_is_last)
      meaning_.imply(About::kTests, Act::kPassed).names = {theme.name};
  }
  for (Statement& statement : meaning_.statements) statement.past = false;
}

void read_trials(Meaning& meaning) { TrialReader(meaning).run(); }

}  // namespace warrant::reports
