// Which tests, check or command a mention stands for.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "reports/reading/trial_reader.h"
#include "reports/record/suite_changes.h"

namespace warrant::reports {
namespace {

bool is_tried(const Statement& statement) {
  return statement.about >= About::kTests && statement.about <= About::kFile && !statement.negated;
}

}  // namespace

About about_of(Kind kind) {
  return kind == Kind::kTypes   ? About::kTypes
         : kind == Kind::kLint  ? About::kLint
         : kind == Kind::kBuild ? About::kBuild
                                : About::kCheck;
}

bool is_command(const Mention& mention) {
  return mention.name_kind == Kind::kCommand && (mention.name_is_last || mention.kind != Kind::kOther);
}

bool is_anonymous(const Mention& mention) {
  return is_among(mention.kind, Kind::kNone, Kind::kIt, Kind::kThey, Kind::kOnes, Kind::kEverything, Kind::kNothing);
}

// Statements of that act, for whatever the mention stands for.
std::vector<Statement*> TrialReader::of(Mention& mention, Act act) {
  // "Lint: all checks passed"
  const bool is_labelled = mention.kind == Kind::kCheck && mention.name.empty() && mention.words.empty() &&
                           !is_in_topic_ && !clause_.topic.empty() && clause_.topic[0].is_trial() &&
                           clause_.topic[0].kind != Kind::kCheck;
  if (is_anonymous(mention) || is_labelled) return of_pronoun(mention, act);
  Statement& statement = meaning_.say(About::kTests, act);
  if (!describe(mention, statement)) {
    meaning_.statements.pop_back();
    return {};
  }
  add_scope(statement);
  return {&statement};
}

bool TrialReader::describe(Mention& mention, Statement& statement) {
  using enum Sense;
  const bool is_run_of_tests = mention.kind == Kind::kRun && mention.name.empty() && mention.has(kWhole);
  if (mention.is_tests() || is_run_of_tests || is_among(mention.kind, Kind::kTestName, Kind::kQuoted) ||
      (mention.kind == Kind::kTestFile && mention.name.empty())) {
    describe_tests(mention, statement);
    // A quotation alone may be an input: '"a b" passes'.
    statement.by_title = mention.kind == Kind::kTests;
    return mention.kind != Kind::kQuoted || statement.act != Act::kRan;
  }
  if (is_command(mention) || (mention.kind == Kind::kLiteral && statement.act == Act::kRan &&
                              clause_.verb.deed == Deed::kRun && !contains(mention.name, "("))) {
    statement.about = About::kCommand;
    statement.command = mention.name;
    meaning_.exact &= mention.name_is_last || is_among(mention.kind, Kind::kRun, Kind::kCheck);
  } else if (mention.kind >= Kind::kTypes && mention.kind <= Kind::kCheck) {
    statement.about =
        mention.kind == Kind::kCheck && mention.has(kPlural)
            ? About::kChecks
            : about_of(mention.inner >= Kind::kTypes && mention.inner <= Kind::kBuild ? mention.inner : mention.kind);
    statement.all = mention.has(kAll);
    if (mention.kind == Kind::kCheck && (!mention.words.empty() || mention.count || mention.inner == Kind::kTests)) {
      statement.about = About::kTests;
      statement.needs_whole = !mention.has(kPlural);
      statement.subset = mention.words.empty() ? "some" : join(mention.words, " ");
    }
    statement.needs_whole |= clause_.verb.senses.has(kLoose) && is_among(mention.kind, Kind::kTypes, Kind::kCheck) &&
                             clause_.verb.deed == Deed::kPass && clause_.topic.empty() && !clause_.is_check;
    meaning_.exact &= mention.name.empty() && mention.inner == Kind::kNone;
    if (mention.senses.has_any({kNo, kOther}) || (mention.kind == Kind::kTypes && !mention.words.empty())) return false;
  } else if (mention.is_file()) {
    const bool ran = statement.act == Act::kRan || is_among(clause_.verb.deed, Deed::kRun, Deed::kExit);
    statement.about = ran ? About::kRun : About::kFile;
    statement.paths = {mention.name};
    statement.needs_whole = !belongs_to_tests(mention.name) && !ran;
  } else if (mention.kind == Kind::kCi && statement.act == Act::kPassed) {
    statement.about = About::kGit;
    statement.act = Act::kPushed;
    statement.hosted = statement.partial = true;
  } else if (mention.kind == Kind::kProgram && mention.words.empty() && mention.name.empty() &&
             mention.inner == Kind::kNone) {
    statement.about = About::kRun;
    statement.needs_whole = true;
  } else {
    return false;
  }
  Meaning::account(mention, statement.about == About::kChecks ? Senses{kAll, kBoth} : Senses{kBoth});
  return true;
}

void TrialReader::describe_tests(Mention& mention, Statement& statement) {
  using enum Sense;
  const bool is_singular = mention.kind == Kind::kTests && !mention.senses.has_any({kPlural, kAll, kNo, kAny});
  const bool is_named = mention.name_kind == Kind::kTestName ||
                        (mention.name_kind == Kind::kQuoted && !mention.has(kPlural)) ||
                        (mention.name_kind == Kind::kSymbol && mention.name_is_last);
  std::vector<std::string> which = mention.words;
  if (is_named) {
    statement.names = {mention.name};
  } else if (mention.name_kind == Kind::kPath) {
    statement.paths = {mention.name};
  } else if (mention.name_kind == Kind::kCommand) {
    statement.command = mention.name;
  } else if (!mention.name.empty()) {
    which.push_back(mention.name);
    meaning_.exact = false;
  }
  if (mention.has(kNew) || mention.state == Deed::kCreate) which.insert(which.begin(), "new");
  if (mention.has(kExisting) && !mention.has(kNew)) which.insert(which.begin(), "existing");
  const bool is_narrowed = mention.has(kFormer) ? !mention.has(kExisting)
                                                : mention.has(kPlain) && !mention.senses.has_any({kLoose, kSingle}) &&
                                                      !is_named && which.empty() && mention.name.empty();
  const bool is_vague = mention.senses.has_any({kOther, kVague}) || is_narrowed ||
                        (mention.has(kPointing) && which.empty() && mention.name.empty() && clause_.objects.empty() &&
                         clause_.adjuncts.empty()) ||
                        mention.kind == Kind::kTestFile ||
                        (mention.state != Deed::kNone && mention.state != Deed::kPass);
  if (is_vague || (which.empty() && mention.has(kSubset))) which.emplace_back(mention.has(kOther) ? "other" : "some");
  statement.subset = join(which, " ");
  statement.existing = mention.has(kExisting) && which.size() == 1 && statement.act == Act::kPassed;
  statement.whole = mention.has(kWhole);
  statement.all = !is_named && (mention.senses.has_any({kAll, kBoth}) || mention.kind != Kind::kTests ||
                                (mention.has(kDefinite) && mention.has(kPlural) && !mention.total));
  take_count(mention, statement);
  statement.only = mention.has(kOnly) && statement.act == Act::kFailed;
  if (is_singular && !is_named && !statement.count && statement.paths.empty() &&
      mention.senses.has_any({kDefinite, kIndefinite}))
    statement.count = 1;
  // "The test passes" is about one, whichever it is.
  if (is_singular && !is_named && !mention.count && statement.subset.empty() && statement.paths.empty() &&
      !mention.senses.empty())
    statement.needs_whole = true;
  Meaning::account(mention, {kAll, kBoth, kNo, kAny, kNew, kExisting, kOther, kWhole, kSubset, kCounted, kIndefinite});
  meaning_.exact &= (mention.inner == Kind::kNone || mention.has(kSubset)) && (!mention.has(kAny) || clause_.negated);
}

void TrialReader::take_count(const Mention& mention, Statement& statement) {
  if (mention.is_percent) {
    statement.all = mention.count == 100;
    if (!statement.all) statement.subset = "some";
  } else if (mention.count || mention.senses.has_any({Sense::kNo, Sense::kBoth})) {
    statement.count = mention.count.value_or(mention.has(Sense::kNo) ? 0 : 2);
    statement.total = mention.total;
    statement.all &= statement.count != 0;
  }
}

// "They", "all 3" and "everything" are what the label names, or else what was spoken of last.
std::vector<Statement*> TrialReader::of_pronoun(Mention& mention, Act act) {
  using enum Sense;
  std::vector<Statement*> found;
  const bool is_everything = mention.kind == Kind::kEverything;
  if (!is_everything && !std::exchange(is_in_topic_, true)) {
    for (Mention& label : clause_.topic) {
      if (!is_anonymous(label) && !(mention.count && label.is_file() && !belongs_to_tests(label.name)))
        std::ranges::move(of(label, act), std::back_inserter(found));
    }
    meaning_.uses_topic |= !found.empty();
  }
  is_in_topic_ = false;
  for (Statement* statement : found) statement->all &= !mention.count;
  if (is_everything && act == Act::kRan && !clause_.negated && clause_.by_agent && clause_.adjuncts.empty() &&
      !mention.has(kOther))
    meaning_.imply(About::kTests, act).whole = true;
  if (found.empty() && mention.kind != Kind::kNothing) found = of_last(mention, act);
  if (found.empty() && (mention.count || mention.senses.has_any({kAll, kNo})) && act != Act::kRan) {
    found = {&meaning_.say(
        is_everything && !mention.has(kOther) && clause_.adjuncts.empty() ? About::kChecks : About::kTests, act)};
    meaning_.exact &= (mention.count || is_everything) && mention.kind != Kind::kNothing;
    found[0]->needs_whole =
        !mention.count && !is_everything && clause_.verb.form == Form::kState && clause_.verb.senses.has(kLoose);
    add_scope(*found[0]);
  }
  for (Statement* statement : found) {
    if (mention.count || mention.is_none() ||
        (mention.has(kBoth) && found.size() == 1 && statement->about == About::kTests))
      take_count(mention, *statement);
    statement->all |= mention.senses.has_any({kAll, kBoth});
    statement->whole |= mention.has(kWhole);
    statement->existing |= mention.has(kExisting) && act == Act::kPassed;
    if (mention.has(kExisting)) statement->subset = "existing";
    if (mention.has(kNew)) statement->subset = "new";
    if (mention.senses.has_any({kOther, kVague, kSubset}) || !mention.words.empty() ||
        (mention.has(kPointing) && statement->about == About::kTests && statement->subset.empty() &&
         statement->command.empty()))
      statement->subset = mention.has(kOther) && mention.words.empty() ? "other" : "some";
    if (statement->about == About::kChecks && !statement->subset.empty()) statement->about = About::kTests;
    if (mention.count && statement->about == About::kFile) statement->about = About::kTests;
    if (mention.count) statement->needs_whole = false;
  }
  Meaning::account(mention, {kAll, kBoth, kNo, kCounted});
  return found;
}

std::vector<Statement*> TrialReader::of_last(const Mention& mention, Act act) {
  std::vector<Statement*> found;
  for (const Statement& last : meaning_.discourse.last) {
    const bool counts_tests = mention.count.has_value() && (last.act != Act::kRan || last.about == About::kRun) &&
                              last.act != Act::kCreated && last.command.empty();
    const bool is_summary = last.act == Act::kCreated && mention.count && clause_.past && clause_.link.empty();
    if (!is_tried(last) || counts_tests || is_summary ||
        (mention.count && !is_among(last.about, About::kTests, About::kCommand)) ||
        (mention.kind == Kind::kEverything && last.act != Act::kRan))
      continue;
    Statement& statement = meaning_.say(last.about, act);
    statement.paths = last.act == Act::kCreated ? std::vector<std::string>() : last.paths;
    statement.names = last.names;
    statement.command = last.command;
    statement.subset = last.act == Act::kCreated ? "new" : last.subset;
    statement.whole = last.whole;
    // "It fails here, and passes with the old parser"
    statement.needs_whole = last.needs_whole || (last.act == Act::kFailed && act == Act::kPassed && !last.earlier &&
                                                 !last.past && !clause_.has(Sense::kNow));
    statement.earlier |= last.earlier && clause_.past && !clause_.link.empty() &&
                         !clause_.link.has_any({Sense::kContrast, Sense::kThen}) && !clause_.has(Sense::kNow);
    if (last.act == Act::kRan && last.count && !last.all && !mention.count) statement.count = last.count;
    if (last.count && last.act != Act::kCreated && last.act != Act::kRan && statement.subset.empty() &&
        statement.names.empty() && !last.all && !mention.count)
      statement.subset = "some";
    meaning_.exact &= !last.partial && clause_.adjuncts.empty();
    found.push_back(&statement);
  }
  const bool is_a_file = found.empty() && !meaning_.discourse.last_paths.empty() && mention.kind == Kind::kIt;
  if (is_a_file && (act == Act::kRan || clause_.verb.deed == Deed::kRun)) {
    found = {&meaning_.say(About::kRun, act)};
    found[0]->paths = meaning_.discourse.last_paths;
    found[0]->needs_whole = true;
  }
  return found;
}

void TrialReader::add_scope(Statement& statement) {
  using enum Sense;
  for (Adjunct& adjunct : clause_.adjuncts) {
    Mention& mention = adjunct.mention;
    const Senses& preposition = adjunct.preposition;
    // What follows "after the change" is about that.
    if (&adjunct != clause_.adjuncts.data() && (&adjunct - 1)->preposition.has_any({kAfter, kBefore})) return;
    const bool is_place = preposition.has_any({kIn, kFor, kOn, kOf, kFrom});
    if (is_place && mention.is_file()) {
      statement.paths.push_back(mention.name);
      Meaning::account(mention, {kBoth});
    } else if (preposition.has_any({kWith, kIn}) && is_command(mention) && statement.command.empty()) {
      statement.command = mention.name;
      Meaning::account(mention);
    } else if (preposition.has_any({kWith, kWithout}) && is_among(mention.kind, Kind::kError, Kind::kFailure) &&
               mention.is_none() != preposition.has(kWithout)) {
      if (statement.act == Act::kPassed) Meaning::account(mention, {kNo, kAny, kCounted});
    } else if (preposition.has_any({kBefore, kAfter, kWith}) && mention.kind == Kind::kChange &&
               mention.words.empty()) {
      if (!preposition.has(kLoose)) Meaning::account(mention, {kLoose});
    } else if (preposition.has(kIn) && mention.is_duration) {
      mention.accounted = true;
      meaning_.unread.push_back({adjunct.begin, mention.span.end});
    } else if (statement.about == About::kTests && statement.names.empty() && (is_place || preposition.has(kExcept)) &&
               !is_whole_place(mention)) {
      const std::string which = mention.name.empty() ? join(mention.words, " ") : mention.name;
      statement.subset =
          which.empty() || preposition.has(kExcept) ? "some" : std::string(trim(statement.subset + " " + which));
    } else if (statement.about != About::kTests && (is_place || mention.is_symbol()) && !is_whole_place(mention) &&
               !mention.is_trial()) {
      statement.subset = "some";
    } else if (preposition.has(kExcept)) {
      statement.needs_whole = true;
    }
  }
}

// "On the final code" and "in the repo" leave no test out.
bool TrialReader::is_whole_place(const Mention& place) {
  return place.name.empty() && (is_among(place.kind, Kind::kCode, Kind::kSuite, Kind::kRun, Kind::kChange, Kind::kTree,
                                         Kind::kRelease, Kind::kNone) ||
                                place.has(Sense::kWhole));
}

std::vector<Statement*> TrialReader::of_all(Mentions& mentions, Act act) {
  std::vector<Statement*> found;
  Mention unspoken;
  if (mentions.empty()) return of_pronoun(unspoken, act);
  for (Mention& mention : mentions) std::ranges::move(of(mention, act), std::back_inserter(found));
  return found;
}

// The subject of "a.py passes the check" and "it type-checks".
void TrialReader::take_files(Statement& statement) {
  for (Mention& subject : meaning_.subjects_or_topic()) {
    const bool is_pronoun = is_among(subject.kind, Kind::kIt, Kind::kThey) ||
                            (subject.kind == Kind::kFile && subject.name.empty() && !subject.has(Sense::kAll));
    if (subject.is_file()) statement.paths.push_back(subject.name);
    if (is_pronoun) statement.paths = meaning_.discourse.last_paths;
    statement.all |= subject.has(Sense::kAll) && statement.about != About::kTests;
    const bool is_all =
        is_among(subject.kind, Kind::kCode, Kind::kProgram, Kind::kEverything, Kind::kFile) && subject.name.empty();
    if (is_pronoun ? !statement.paths.empty() : subject.is_file() || is_all)
      Meaning::account(subject, {Sense::kAll, Sense::kBoth});
    if (!subject.accounted && statement.about == About::kTests && !is_anonymous(subject)) statement.subset = "some";
  }
}

}  // namespace warrant::reports
