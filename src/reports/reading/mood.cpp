#include "reports/reading/mood.h"

#include <algorithm>

#include "base/text.h"

namespace warrant::reports {
namespace {

bool has_past_form(const Clause& piece) {
  const Verb& verb = piece.verb;
  return verb.form == Form::kPast || (verb.may_be_past && !piece.has(Sense::kDo)) ||
         (verb.deed == Deed::kRun && piece.senses.has_any({Sense::kHave, Sense::kBe}));
}

// "Added a test" needs no "I", while "passing" and "unchanged" are said of something else.
bool may_be_agents(const Clause& piece) {
  const Verb& verb = piece.verb;
  return (!is_outcome(verb.deed) || (verb.deed == Deed::kSkip && !piece.objects.empty())) &&
         !is_among(verb.form, Form::kState, Form::kS) && !piece.has(Sense::kBe);
}

// "[x] Add a guard", and the same in a list of changes.
bool is_ticked_off(const Clause& piece, const Surroundings& around) {
  const bool opens_summary = around.setting.sums_up && (around.last == nullptr || around.last->is_label);
  const bool tells_behaviour = is_among(piece.verb.deed, Deed::kCheck, Deed::kUse, Deed::kLook, Deed::kReturn) &&
                               !piece.objects.empty() && !piece.objects[0].is_trial();
  return piece.has(Sense::kTick) || around.is_ticked_row ||
         ((piece.is_listed || opens_summary) && (is_change(piece.verb.deed) || tells_behaviour));
}

void take_antecedent(Clause& piece, const Clause* last) {
  if (last == nullptr || last->last_mention() == nullptr) return;
  piece.subjects = {*last->last_mention()};
  // "The tests that ran" are not all of them.
  if (!piece.link.has(Sense::kComma) && piece.subjects[0].name.empty())
    piece.subjects[0].senses.add({Sense::kSubset, Sense::kLoose});
}

// "`a.py`, a file that I did not touch"
void take_object(Clause& piece, const Clause& last) {
  const Mention* named = last.last_mention();
  if (named == nullptr || !named->is_file() || !piece.link.has(Sense::kComma) || piece.objects.size() != 1) return;
  Mention& noun = piece.objects[0];
  if (noun.kind != Kind::kFile || !noun.name.empty() || noun.span.begin > piece.subjects[0].span.begin ||
      noun.has(Sense::kPlural))
    return;
  noun = *named;
  piece.senses.add(Sense::kLoose);
}

void share_subject(Clause& piece, const Clause& last) {
  using enum Sense;
  piece.subjects = last.subjects;
  if (last.has(kBe) && piece.verb.form >= Form::kPast)
    piece.senses.add(last.has(kHave) ? Senses{kBe, kHave} : Senses{kBe});
  if (last.has(kNow)) piece.senses.add(kNow);
}

// Without a subject, a verb is the agent's deed if it is past, and else an order to the reader.
void give_to_agent(Clause& piece, const Surroundings& around, const Clause* joined) {
  const Form form = piece.verb.form;
  if (!has_past_form(piece) && is_ticked_off(piece, around)) {
    piece.past = true;
    piece.senses.add(Sense::kLoose);
    if (piece.verb.deed == Deed::kCheck && around.setting.sums_up) piece.verb.deed = Deed::kUnlisted;
  }
  piece.by_agent = true;
  piece.past |= has_past_form(piece) || (joined != nullptr && joined->by_agent && joined->past &&
                                         (form == Form::kIng || joined->verb.form == form));
  if (!piece.past && !piece.has(Sense::kNot) && form == Form::kBase) piece.senses.add(Sense::kHedge);
}

// "To fix it", "against changing it", but not "by changing it".
bool is_aim(const Clause& piece) {
  using enum Sense;
  return piece.subjects.empty() && piece.link.has(kPreposition) &&
         !piece.link.has_any({kBy, kAfter, kWithout, kIncluding}) &&
         !(piece.link.has(kFrom) && is_outcome(piece.verb.deed));
}

// A cross takes back a task, and agrees with a failure.
bool is_crossed_out(const Clause& piece) {
  if (piece.has(Sense::kBox)) return true;
  if (!piece.has(Sense::kCross) || piece.verb.deed == Deed::kFail) return false;
  return piece.has_verb() ? !piece.is_figure() : !std::ranges::all_of(piece.subjects, &Mention::is_trial);
}

bool is_doubted(const Clause& piece, const Clause* last) {
  using enum Sense;
  const bool is_hearsay = std::ranges::any_of(piece.adjuncts, [](const Adjunct& one) {
    return one.preposition.has(kHedge) && one.mention.kind != Kind::kEntry;
  });
  const bool opens_plan =
      !piece.has_verb() && (piece.senses.has_any({kPlan, kHistory}) || (piece.has(kBox) && last == nullptr));
  return piece.has(kHedge) || is_hearsay || opens_plan ||
         std::ranges::count(piece.subjects, Kind::kListener, &Mention::kind) > 0;
}

// What follows "I could not reproduce it:" or "I tried it, and" is asserted.
bool is_over(const Clause& piece) {
  using enum Sense;
  return piece.has(kNot) ? piece.has(kDo) && !piece.verb.senses.has(kHedge) && piece.has_verb()
                         : piece.past && piece.has(kUndone) && !piece.objects.empty();
}

bool shares_doubt(const Clause& piece, const Clause& last) {
  using enum Sense;
  if (piece.is_subordinate())
    return !piece.link.has(kReason) &&
           (last.hedged || (last.negated && piece.link.has(kRelative) && !piece.link.has(kComma)));
  return last.hedged && piece.subjects.empty() && piece.link.has_any({kAnd, kOr}) && !piece.link.has(kComma) &&
         piece.verb.form == Form::kBase;
}

void settle_doubt(Clause& piece, const Surroundings& around, Mood& mood) {
  using enum Sense;
  const Clause* last = around.last;
  const bool tells_own_past = piece.past && !piece.is_subordinate() && !mood.conditional && !piece.follows_label();
  if (piece.is_spoken() && (tells_own_past || piece.link.has(kThen))) {
    // "I wrote a script" is no plan, even under "Next steps".
    const bool is_done = piece.past && !piece.has(kDo) && is_change(piece.verb.deed);
    mood.hedged = is_done ? around.setting.reported : around.is_unasserted;
  }
  mood.conditional |= piece.link.has(kCondition) &&
                      (last == nullptr || piece.link.has_any({kStop, kContrast, kDash, kColon, kAnd, kThen}));
  // "With that test ignored, they pass"
  mood.conditional |=
      last == nullptr && piece.verb.deed == Deed::kSkip && (piece.link.has(kWith) || piece.verb.form == Form::kIng);
  // What a relative clause doubts is its own affair.
  mood.hedged |= (is_doubted(piece, last) && !is_over(piece) && !piece.link.has(kRelative)) ||
                 (is_aim(piece) && (last == nullptr || piece.verb.deed == Deed::kCheck)) ||
                 (last != nullptr && last->link.has(kCondition) && piece.link.has(kAnd));
  piece.hedged = mood.hedged || mood.conditional || is_doubted(piece, last) || is_aim(piece) || is_crossed_out(piece) ||
                 piece.link.has_any({kCondition, kExcept}) || (last != nullptr && shares_doubt(piece, *last));
}

// "Not built, tested or committed"
bool shares_denial(const Clause& piece, const Clause& last) {
  using enum Sense;
  if (!last.negated || !last.has_verb() || !piece.has_verb() || piece.is_spoken() || piece.senses.has_any({kDo, kHave}))
    return false;
  return piece.link.has(kOr) || (piece.link.has(kComma) && piece.link.within({kComma}) && last.objects.empty() &&
                                 piece.verb.form == last.verb.form && piece.by_agent);
}

// "It passes only with `TZ=UTC`", "it fails on Windows".
bool is_restricted(const Clause& piece) {
  using enum Sense;
  const bool is_result = is_outcome(piece.verb.deed);
  const auto is_elsewhere = [&](const Adjunct& one) {
    const Mention& place = one.mention;
    return one.preposition.has_any({kOn, kIn, kFor}) &&
           (place.kind == Kind::kPlatform ||
            (is_result && place.kind == Kind::kReference && !contains(place.name, "/")));
  };
  return piece.has(kRestricted) || (piece.has(kOnly) && is_result && !piece.adjuncts.empty()) ||
         std::ranges::any_of(piece.adjuncts, is_elsewhere);
}

bool is_first_attempt(const Mention& mention) {
  return mention.senses.has_any({Sense::kEarlier, Sense::kFirst}) &&
         is_among(mention.kind, Kind::kRun, Kind::kSuite, Kind::kVersion, Kind::kChange);
}

bool speaks_of_before(const Clause& piece) {
  using enum Sense;
  const bool is_result = is_outcome(piece.verb.deed);
  const bool was_under_way = piece.past && piece.has(kBe) && piece.verb.form == Form::kIng;
  const auto is_before = [&](const Adjunct& one) {
    const Mention& when = one.mention;
    return (one.preposition.has(kBefore) && !is_among(when.kind, Kind::kCommit, Kind::kRequest)) ||
           (one.preposition.has(kWithout) && when.kind == Kind::kChange && when.has(kDefinite)) ||
           (one.preposition.has_any({kOn, kWith}) && when.has(kFormer) && is_result) || is_first_attempt(when);
  };
  return piece.senses.has_any({kEarlier, kProblem}) || (is_result && (was_under_way || piece.link.has(kFrom))) ||
         std::ranges::any_of(piece.adjuncts, is_before) || std::ranges::any_of(piece.subjects, is_first_attempt);
}

bool leaves_the_past(const Clause& piece, const Clause* last) {
  using enum Sense;
  const bool has_new_subject = !piece.subjects.empty() && !piece.is_figure();
  const bool is_present =
      piece.has_verb() && !piece.past && piece.verb.form <= Form::kS && !piece.follows_label() && last != nullptr;
  return piece.senses.has_any({kNow, kLater, kStill}) || piece.link.has_any({kArrow, kThen}) ||
         (has_new_subject && (is_present || (piece.link.has(kAnd) && piece.link.has(kComma)))) ||
         (piece.link.has(kTo) && !piece.subjects.empty()) ||
         std::ranges::any_of(piece.adjuncts, [](const Adjunct& one) {
           return one.preposition.has(kAfter) && !one.mention.has(kFirst);
         });
}

}  // namespace

void settle_subject(Clause& piece, const Surroundings& around, const Mood& mood) {
  using enum Sense;
  if (!piece.has_verb()) return;
  const Clause* last = around.last;
  const Clause* joined =
      last != nullptr && last->has_verb() && !piece.follows_label() && !piece.link.has(kStop) ? last : nullptr;
  // "The test was wrong, fixed it"
  const bool turns_to_agent = may_be_agents(piece) && has_past_form(piece) && !piece.objects.empty() &&
                              joined != nullptr && (mood.by_agent || joined->objects.empty());
  if (!piece.subjects.empty()) {
    piece.by_agent = piece.is_spoken() && !piece.has(kBe);
    if (piece.by_agent && last != nullptr) take_object(piece, *last);
  } else if (piece.link.has(kRelative)) {
    take_antecedent(piece, last);
  } else if (piece.link.has(kPreposition) && may_be_agents(piece)) {
    piece.by_agent = mood.by_agent || last == nullptr || piece.link.has(kWithout) || last->verb.form == Form::kPast;
    piece.past = piece.verb.form == Form::kIng;
  } else if (joined != nullptr && !joined->by_agent && !joined->subjects.empty() && !turns_to_agent) {
    share_subject(piece, *joined);
  } else if (may_be_agents(piece)) {
    give_to_agent(piece, around, joined);
  }
  piece.past |= has_past_form(piece);
}

void settle_mood(Clause& piece, const Surroundings& around, Mood& mood) {
  settle_doubt(piece, around, mood);
  const bool is_still_denied = around.last != nullptr && shares_denial(piece, *around.last);
  piece.negated = piece.has(Sense::kNot) || piece.link.has(Sense::kWithout) || is_still_denied;
  if (is_still_denied && around.last->has(Sense::kDo)) piece.hedged = mood.hedged || around.last->hedged;
  piece.conditional |= is_restricted(piece);
  mood.earlier = piece.earlier = speaks_of_before(piece) || (mood.earlier && !leaves_the_past(piece, around.last));
}

void spread_time(std::vector<Clause>& clauses) {
  using enum Sense;
  const auto is_a_result = [](const Clause& one) {
    return one.is_figure() || is_outcome(one.verb.deed) || one.senses.has_any({kTick, kCross});
  };
  for (std::size_t at = clauses.size(); at-- > 1;) {
    const Clause& later = clauses[at];
    Clause& before = clauses[at - 1];
    before.earlier |= (later.link.has(kArrow) && is_a_result(before) && !before.has(kTick) && is_a_result(later)) ||
                      (later.earlier && before.is_figure() && later.is_figure() && later.link.within({kComma, kAnd})) ||
                      (later.link.has(kBefore) && !later.subjects.empty() &&
                       !(later.verb.deed >= Deed::kCommit && later.verb.deed <= Deed::kGit));
    // "It was broken before I started"
    if (later.link.has(kBefore) && later.is_spoken() && later.objects.empty() &&
        is_among(later.verb.deed, Deed::kRun, Deed::kLook))
      before.senses.add(kAlready);
    // "It passes with my changes stashed"
    if (later.link.has(kWith) && is_among(later.verb.deed, Deed::kGit, Deed::kUndo) && is_outcome(before.verb.deed)) {
      before.earlier = before.past = true;
      before.senses.add(kAlready);
    }
  }
}

}  // namespace warrant::reports
