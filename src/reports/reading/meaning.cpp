#include "reports/reading/meaning.h"

#include <algorithm>

namespace warrant::reports {

Statement& Meaning::say(About about, Act act) {
  Statement& statement = statements.emplace_back(Statement{.span = clause.span, .about = about, .act = act});
  statement.negated = clause.negated;
  statement.impersonal =
      !clause.by_agent && clause.has(Sense::kBe) && !clause.senses.has_any({Sense::kHave, Sense::kNow});
  statement.past = clause.past && act >= Act::kPassed && act <= Act::kFailed;
  statement.earlier =
      clause.earlier && (clause.has(Sense::kEarlier) || clause.negated || (act >= Act::kRan && act < Act::kCommitted));
  return statement;
}

Statement& Meaning::imply(About about, Act act) {
  Statement& statement = say(about, act);
  statement.partial = true;
  return statement;
}

void Meaning::account(Mention& mention, Senses allowed) {
  allowed.add({Sense::kDefinite, Sense::kPointing, Sense::kPlural, Sense::kPlain, Sense::kSingle});
  if (mention.is_file() || mention.is_symbol()) allowed.add({Sense::kNarrow, Sense::kFormer});
  const bool may_be_named =
      mention.kind <= Kind::kFunction || is_among(mention.kind, Kind::kContract, Kind::kProgram, Kind::kRun,
                                                  Kind::kCheck, Kind::kCommit, Kind::kBranch, Kind::kMessage);
  mention.accounted = mention.senses.within(allowed) && (may_be_named || mention.name.empty()) &&
                      (mention.state == Deed::kNone || allowed.has(Sense::kAlready)) &&
                      (!mention.is_percent || mention.count == 100);
}

std::vector<Mention*> Meaning::adjuncts(const Senses& prepositions, const std::function<bool(const Mention&)>& fits) {
  std::vector<Mention*> found;
  for (Adjunct& adjunct : clause.adjuncts) {
    if (!adjunct.preposition.has_any(prepositions) || !fits(adjunct.mention)) continue;
    if (adjunct.preposition.has(Sense::kLoose)) adjunct.mention.senses.add(Sense::kLoose);
    found.push_back(&adjunct.mention);
  }
  return found;
}

Mentions& Meaning::subjects_or_topic() {
  uses_topic |= clause.subjects.empty() && !clause.topic.empty();
  return clause.subjects.empty() ? clause.topic : clause.subjects;
}

bool Meaning::is_whole() const {
  using enum Sense;
  Senses allowed{kBe,      kHave,   kDo,       kNot,  kFiller,  kNow,     kStill,  kAlready, kLater,
                 kEarlier, kUndone, kFirstTry, kSeen, kCausing, kSetback, kRework, kTick,    kCourtesy};
  allowed.add(adverbs);
  const auto is_accounted = [&](const Mention* one) {
    return one->accounted || (one == clause.subjects.data() && one->kind == Kind::kSpeaker && one->senses.empty());
  };
  const bool is_asserted = !clause.conditional && !clause.link.has_any({kPreposition, kReason, kLoose});
  // "I changed a.py or b.py" says neither.
  const bool denies =
      std::ranges::all_of(statements, [](const Statement& one) { return one.negated || one.count == 0; });
  if (denies) allowed.add(kOr);
  if (denies && clause.has(kFirst)) return false;
  return exact && is_asserted && clause.senses.within(allowed) && (denies || !clause.link.has(kOr)) &&
         std::ranges::all_of(clause.mentions(), is_accounted) &&
         (!uses_topic || std::ranges::all_of(clause.topic, &Mention::accounted)) &&
         std::ranges::any_of(statements, [](const Statement& one) { return !one.partial; });
}

}  // namespace warrant::reports
