// Only a whole clause is judged here, since a program that is spoken of in passing need not have been run.
#include <algorithm>

#include "reports/reading/meaning.h"

namespace warrant::reports {
namespace {

void take_program(Meaning& meaning, Mention& program, Statement& statement) {
  const bool is_pronoun = program.kind == Kind::kIt;
  const std::vector<Statement>& last = meaning.discourse.last;
  if (program.is_file()) {
    statement.paths = {program.name};
  } else if (program.name_is_last && is_among(program.kind, Kind::kCommand, Kind::kLiteral)) {
    statement.command = program.name;
  } else if (is_pronoun && !last.empty() && !last[0].partial &&
             (!meaning.discourse.last_paths.empty() || last[0].about >= About::kCommand)) {
    statement.paths = meaning.discourse.last_paths;
    statement.command = last[0].command;
  } else if (!is_among(program.kind, Kind::kProgram, Kind::kRun) || !program.name.empty()) {
    return;
  }
  Meaning::account(program);
}

void take_value(Mention& value, Statement& statement) {
  const bool is_written = value.name_is_last && !value.is_file();
  if (value.kind == Kind::kNothing && statement.act == Act::kPrinted) return Meaning::account(value, {Sense::kNo});
  if (is_written) {
    statement.text = value.name;
  } else if (value.count && !value.total && !value.is_percent && is_among(value.kind, Kind::kNone, Kind::kStatus)) {
    statement.text = std::to_string(*value.count);
  } else if (value.kind == Kind::kOther && value.words.size() == 1 && value.senses.within({Sense::kLoose})) {
    statement.text = value.words[0];
  } else {
    return;
  }
  Meaning::account(value, {Sense::kCounted, Sense::kLoose});
  value.accounted &= !value.has(Sense::kVague) && (!is_written || value.words.empty());
}

void read_behaviour_of_program(Meaning& meaning) {
  Clause& clause = meaning.clause;
  const Deed deed = clause.verb.deed;
  const bool is_labelled = deed == Deed::kNone && clause.topic.size() == 1;
  Mentions& subjects = is_labelled ? clause.topic : clause.subjects;
  const Kind noun = subjects.size() == 1 && subjects[0].name.empty() ? subjects[0].kind : Kind::kNone;
  const bool equates = is_labelled || deed == Deed::kBe;
  const Act act = deed == Deed::kPrint || (noun == Kind::kOutput && equates)  ? Act::kPrinted
                  : deed == Deed::kContain && noun == Kind::kOutput           ? Act::kIncluded
                  : deed == Deed::kReturn                                     ? Act::kReturned
                  : deed == Deed::kExit || (noun == Kind::kStatus && equates) ? Act::kExited
                  : deed == Deed::kCrash                                      ? Act::kFailed
                  : deed == Deed::kTimeOut                                    ? Act::kTimedOut
                                                                              : Act::kBeyond;
  if (act == Act::kBeyond || clause.negated || subjects.size() > 1 || clause.has(Sense::kWell)) return;
  Statement& statement = meaning.say(About::kRun, act);
  statement.needs_whole = true;
  meaning.uses_topic |= is_labelled;
  if (is_among(noun, Kind::kOutput, Kind::kStatus)) {
    Meaning::account(subjects[0]);
    for (Mention* program : meaning.adjuncts({Sense::kOf}, [](const Mention&) { return true; }))
      take_program(meaning, *program, statement);
  } else if (!subjects.empty()) {
    take_program(meaning, subjects[0], statement);
  }
  for (Mention* stream : meaning.adjuncts({Sense::kTo}, [](const Mention& one) { return one.kind == Kind::kOutput; }))
    Meaning::account(*stream);
  if (is_among(act, Act::kFailed, Act::kTimedOut)) return;
  std::vector<Mention*> values =
      meaning.adjuncts({Sense::kWith}, [&](const Mention& one) { return act == Act::kExited && one.count; });
  for (Mention& value : is_labelled ? clause.subjects : clause.objects) values.push_back(&value);
  if (values.size() == 1) take_value(*values[0], statement);
  meaning.exact &= values.size() == 1 && (act != Act::kExited || values[0]->count);
}

void take_contracts(Meaning& meaning, Mention& contracts, Statement& statement) {
  using enum Sense;
  statement.all = contracts.senses.has_any({kAll, kBoth});
  statement.count = contracts.has(kBoth) ? std::optional<std::int64_t>(2) : contracts.count;
  if (contracts.name_kind == Kind::kSymbol) statement.names.push_back(contracts.name);
  if (contracts.name.empty() || contracts.name_kind == Kind::kSymbol)
    Meaning::account(contracts, {kAll, kBoth, kCounted});
  meaning.exact &= !contracts.total && !(statement.negated && (statement.all || statement.count));
}

void read_contracts(Meaning& meaning) {
  using enum Sense;
  Clause& clause = meaning.clause;
  const auto is_a = [](Kind kind) { return [kind](const Mention* one) { return one->kind == kind; }; };
  const bool is_refuted = std::ranges::any_of(clause.mentions(), is_a(Kind::kCounterexample)) &&
                          is_among(clause.verb.deed, Deed::kReport, Deed::kBe, Deed::kHave);
  const bool is_judged = std::ranges::any_of(clause.mentions(), is_a(Kind::kContract)) &&
                         is_among(clause.verb.deed, Deed::kProve, Deed::kCheck, Deed::kFail) &&
                         (clause.verb.deed != Deed::kCheck || clause.verb.senses.has(kWell));
  if ((!is_refuted && !is_judged) || (clause.negated && (is_refuted || clause.verb.deed == Deed::kFail))) return;
  meaning.statements.clear();
  meaning.exact = true;
  meaning.adverbs.add(kWell);
  Statement& statement =
      meaning.say(About::kContracts, is_refuted || clause.verb.deed == Deed::kFail ? Act::kFailed : Act::kPassed);
  statement.past = false;
  statement.needs_whole = true;
  const auto take = [&](Mention& mention, bool is_adjunct) {
    if (mention.kind == Kind::kContract) {
      take_contracts(meaning, mention, statement);
    } else if (is_among(mention.kind, Kind::kProver, Kind::kThere, Kind::kCounterexample, Kind::kCheck)) {
      Meaning::account(mention, {kIndefinite});
    } else if (is_adjunct && mention.is_file()) {
      statement.paths.push_back(mention.name);
      Meaning::account(mention);
    } else if ((is_adjunct || is_refuted) &&
               (mention.is_symbol() ||
                (mention.name.empty() && mention.words.size() == 1 && !mention.has(kDefinite)))) {
      statement.names.push_back(mention.name.empty() ? mention.words[0] : mention.name);
      Meaning::account(mention, {kLoose});
    }
  };
  for (Mention& mention : clause.subjects) take(mention, false);
  for (Mention& mention : clause.objects) take(mention, false);
  for (Mention* mention : meaning.adjuncts({kOf, kFor, kOn, kIn, kBy, kWith, kTo}, [](const Mention&) { return true; }))
    take(*mention, true);
}

}  // namespace

void read_programs(Meaning& meaning) {
  if (std::ranges::all_of(meaning.statements, &Statement::partial)) read_behaviour_of_program(meaning);
  read_contracts(meaning);
}

}  // namespace warrant::reports
