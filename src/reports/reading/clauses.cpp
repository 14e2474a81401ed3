// Gives each piece what it lacks: the verb of a list or label, and the things that a label names.
#include <algorithm>
#include <utility>

#include "reports/reading/clause.h"
#include "reports/reading/lists.h"
#include "reports/reading/mood.h"

namespace warrant::reports {
namespace {

// "No", "not yet", "❌", "skipped": it takes back what its label says.
bool says_no(const Clause& piece) {
  using enum Sense;
  if (piece.senses.has_any({kCross, kBox, kHedge}) ||
      (piece.senses.has_any({kStill, kAlready}) && piece.verb.deed != Deed::kPass))
    return true;
  if (piece.verb.form == Form::kState && piece.verb.deed == Deed::kPass && piece.verb.senses.has(kLoose) &&
      piece.subjects.empty())
    return true;
  if (piece.verb.deed == Deed::kCheck && piece.verb.form == Form::kPast && piece.mentions().empty()) return true;
  if (is_among(piece.verb.deed, Deed::kLook, Deed::kRead) && piece.subjects.empty() && piece.objects.empty() &&
      piece.verb.form != Form::kS && !piece.verb.senses.has(kLight))
    return true;
  const std::vector<const Mention*> mentions = piece.mentions();
  if (piece.has(kNot)) return !piece.has(kNow) && (piece.subjects.empty() || piece.is_spoken());
  if (is_among(piece.verb.deed, Deed::kSkip, Deed::kFail, Deed::kUndo, Deed::kKeep, Deed::kNeed))
    return piece.objects.empty() || piece.verb.deed >= Deed::kUndo;
  return !mentions.empty() && mentions[0]->has(kNo) &&
         (mentions[0]->kind == Kind::kNone || is_among(mentions[0]->kind, Kind::kChange, Kind::kNothing));
}

// "Renamed it in:", "Added it to three files:"
bool awaits_places(const Clause& clause) {
  const Adjunct* last = clause.adjuncts.empty() ? nullptr : &clause.adjuncts.back();
  return clause.senses.has_any({Sense::kIn, Sense::kTo}) ||
         (last != nullptr && last->preposition.has_any({Sense::kIn, Sense::kTo}) && last->mention.kind == Kind::kFile &&
          last->mention.name.empty());
}

class Joiner {
 public:
  Joiner(std::vector<Clause> pieces, const Setting& setting) : pieces_(std::move(pieces)), setting_(setting) {}

  std::vector<Clause> run() && {
    is_unasserted_ =
        setting_.reported ||
        (setting_.planned && std::ranges::none_of(pieces_, [](const Clause& one) { return one.has(Sense::kTick); }));
    gather_subjects(pieces_);
    is_ticked_row_ = std::ranges::any_of(pieces_, [](const Clause& cell) {
      return cell.link.has(Sense::kCell) && cell.senses.has_any({Sense::kTick, Sense::kYes});
    });
    Frame frame{.mood = {.hedged = is_unasserted_, .earlier = setting_.earlier}};
    if (!setting_.lead.empty()) open_label(setting_.lead[0], frame);
    const Frame outer = frame;
    read(pieces_, frame, outer);
    return std::move(clauses_);
  }

 private:
  // What the pieces so far hand on.
  struct Frame {
    std::optional<std::size_t> last;  // Among `clauses_`.
    std::vector<Clause> label;        // At most one: a clause whose things are yet to be named.
    Mentions topic;
    Mood mood;
  };

  void read(std::vector<Clause>& pieces, Frame& frame, Frame outer) {
    using enum Sense;
    for (std::size_t at = 0; at < pieces.size(); ++at) {
      Clause piece = std::move(pieces[at]);
      const Clause* next = at + 1 < pieces.size() ? &pieces[at + 1] : nullptr;
      const bool is_later_cell = is_in_row_ || piece.link.has(kCell);
      const bool labels_next = next != nullptr && next->follows_label() && !(is_later_cell && next->link.has(kCell));
      // A header that was lent to a cell has no span.
      const bool is_lent = next != nullptr && next->span.begin == next->span.end && at + 2 < pieces.size();
      piece.is_retracted =
          (labels_next && says_no(pieces[at + (is_lent ? 2 : 1)])) ||
          (!piece.asides.empty() && says_no(piece.asides[0])) ||
          (at == 0 && labels_next && std::ranges::any_of(pieces, [](const Clause& cell) {
             return (cell.link.has(kCell) && cell.senses.has_any({kCross, kBox})) ||
                    (cell.has(kNot) && is_change(cell.verb.deed) && cell.mentions().empty() && cell.link.has(kComma));
           }));
      const bool after_label = frame.last && clauses_[*frame.last].is_label;
      if (piece.link.has(kCell)) {
        if (at > 0 && !is_in_row_) outer = frame;
        is_in_row_ = true;
        frame = outer;
      } else if (piece.link.has_any({kStop, kContrast}) ||
                 (piece.link.has(kDash) && !after_label && frame.label.empty())) {
        frame = {.last = frame.last,
                 .topic = piece.link.has(kDash) ? Mentions() : frame.topic,
                 .mood = {.hedged = outer.mood.hedged, .earlier = outer.mood.earlier, .by_agent = frame.mood.by_agent}};
      }
      std::vector<Clause> asides = std::exchange(piece.asides, {});
      const bool is_answered = labels_next && !next->has_verb() && says_no(*next) && !next->link.has(kDash);
      if (!continue_list(piece, frame, labels_next)) add_clause(std::move(piece), frame, labels_next, is_answered);
      if (next != nullptr && next->link.has(kCondition)) clauses_[*frame.last].conditional = true;
      if (asides.empty()) continue;
      Frame inner = frame;
      const Clause host = clauses_[*frame.last];
      if (!asides[0].topic.empty() || !host.by_agent)
        inner.topic = asides[0].topic.empty() ? host.subjects : asides[0].topic;
      inner.mood.hedged |= host.negated && host.has_verb() && !host.objects.empty() && !asides[0].has_verb();
      if (!host.has_verb()) clauses_[*frame.last].is_label = true;
      inner.label.clear();
      if (host.by_agent && !asides[0].topic.empty() && asides[0].topic[0].name.empty()) inner.label = {host};
      asides[0].follows_change = host.by_agent && host.past && is_change(host.verb.deed) && !host.negated &&
                                 !host.is_implied && host.adjuncts.size() <= 1 && !(host.verb.deed == Deed::kDocument);
      for (Clause& aside : asides) aside.is_aside = true;
      gather_subjects(asides);
      read(asides, inner, inner);
    }
  }

  // A piece with no verb may name more things for the verb before it.
  bool continue_list(const Clause& piece, Frame& frame, bool labels_next) {
    using enum Sense;
    if (piece.has_verb() || !frame.last || !piece.is_coordinated() ||
        piece.senses.has_any({kNot, kHedge, kTick, kCross, kBox}))
      return false;
    Clause& last = clauses_[*frame.last];
    if (!last.has_verb() && (last.subjects.empty() || piece.subjects.empty())) return false;
    if (piece.subjects.empty()) {
      if (piece.adjuncts.empty()) return false;
      std::ranges::copy(piece.adjuncts, std::back_inserter(last.adjuncts));
    } else {
      const Mention& mention = piece.subjects[0];
      const Mention* before = last.last_mention();
      if (before == nullptr || is_result(mention) || (labels_next && !are_alike(*before, mention) && !last.by_agent))
        return false;
      const bool is_open = !last.has_verb() ? are_alike(*before, mention)
                                            : !last.objects.empty() || !last.adjuncts.empty() || last.is_implied;
      if (!is_open || (last.has_verb() && before->span.end < last.span.end && !last.is_implied && !last.negated &&
                       piece.link.has(kComma)))
        return false;
      const bool ends_in_adjunct = !last.adjuncts.empty() && before == &last.adjuncts.back().mention;
      if (ends_in_adjunct && take_name(last.adjuncts.back().mention, mention, piece.link)) {
        std::ranges::copy(piece.adjuncts, std::back_inserter(last.adjuncts));
      } else if (ends_in_adjunct && piece.adjuncts.empty() && are_alike(*before, mention)) {
        last.adjuncts.push_back({last.adjuncts.back().preposition, mention});
      } else if (last.has_verb() &&
                 (ends_in_adjunct || (!piece.adjuncts.empty() && !are_alike(*before, mention)) || piece.is_retracted)) {
        if (!last.by_agent && last.verb.deed < Deed::kBe && !last.is_implied) return false;
        add_like(last, piece, frame);
        return true;
      } else {
        append_mention(last.has_verb() && !last.objects.empty() ? last.objects : last.subjects, mention, piece.link);
        std::ranges::copy(piece.adjuncts, std::back_inserter(last.adjuncts));
      }
    }
    last.senses.add(piece.senses);
    if (piece.link.has(kOr)) last.senses.add(kOr);
    last.span.end = piece.span.end;
    return true;
  }

  // The verb of `model` with the things of `piece`.
  void add_like(Clause model, const Clause& piece, Frame& frame) {
    if (awaits_places(model)) {
      model.objects.clear();
      model.adjuncts.clear();
      for (const Mention& place : piece.subjects) model.adjuncts.push_back({{Sense::kIn}, place});
    } else {
      (model.by_agent || !model.objects.empty() ? model.objects : model.subjects) = piece.subjects;
      model.adjuncts = piece.adjuncts;
    }
    model.span = piece.span;
    model.senses.add(piece.senses);
    model.hedged |= frame.mood.hedged ||
                    piece.senses.has_any({Sense::kHedge, Sense::kCross, Sense::kBox, Sense::kNot}) ||
                    piece.is_retracted;
    model.is_label = model.is_retracted = false;
    frame.last = clauses_.size();
    clauses_.push_back(std::move(model));
  }

  // "Removed:", "Files changed:", "Added two helpers:" and "Renamed it in:" await their things.
  static bool awaits_things(const Clause& clause) {
    if (!clause.has_verb() || clause.verb.deed >= Deed::kUse || clause.verb.deed == Deed::kUnlisted) return false;
    return awaits_places(clause) || std::ranges::all_of(clause.themes(), [](const Mention& one) {
             return one.name.empty() && !one.is_none() &&
                    (one.kind == Kind::kNone || one.kind == Kind::kSpeaker ||
                     (one.kind >= Kind::kTests && one.kind <= Kind::kDependency));
           });
  }

  static void open_label(const Clause& label, Frame& frame) {
    frame.label.clear();
    if (awaits_things(label)) frame.label = {label};
    const Mentions& named = label.by_agent ? label.objects : label.subjects;
    // In a row, the first cell says more than the header "Tests" does.
    if (!named.empty() && (frame.topic.empty() || !named[0].name.empty() || !frame.topic[0].is_trial())) {
      const Mentions wider = std::exchange(frame.topic, named);
      if (!wider.empty() && named[0].name.empty() && named[0].is_tests() && label.link.has(Sense::kCell))
        narrow(frame.topic[0], wider[0]);
    }
  }

  static void narrow(Mention& tests, const Mention& row) {
    tests.name = row.name;
    tests.name_kind = row.name_kind;
    tests.words = row.words;
    tests.senses.add({Sense::kSubset, Sense::kLoose});
  }

  // "Removed: a.py"
  void fill_label(Clause piece, Frame& frame, bool labels_next) {
    Clause model = std::exchange(frame.label, {})[0];
    const Mention noun = model.themes().empty() ? Mention() : model.themes()[0];
    const bool names_files =
        model.themes().size() == 1 && noun.kind == Kind::kFile && noun.words.empty() && model.adjuncts.empty();
    const bool is_bare = model.mentions().size() == (model.is_spoken() ? 1 : 0) || (names_files && !noun.count);
    if (frame.last && is_bare) clauses_[*frame.last].is_label = true;
    if (!(is_bare || names_files) || !frame.last) model.senses.add(Sense::kLoose);
    if (noun.has(Sense::kOnly)) model.senses.add(Sense::kOnly);
    // Under "New tests:", a name is that of a test.
    Mention& thing = piece.subjects[0];
    if (!model.themes().empty() && noun.kind != Kind::kFile && thing.kind <= Kind::kLiteral &&
        !is_among(thing.kind, Kind::kPath, Kind::kOther))
      thing.kind = noun.kind;
    model.is_implied = true;
    model.earlier |= frame.mood.earlier;
    add_like(std::move(model), piece, frame);
    if (labels_next) frame.topic = piece.subjects;
  }

  void add_clause(Clause piece, Frame& frame, bool labels_next, bool is_answered) {
    using enum Sense;
    std::vector<Clause> previous;
    if (frame.last) previous = {clauses_[*frame.last]};
    const bool names_things = !piece.has_verb() && !piece.subjects.empty();
    if (names_things && piece.link.has(kLikewise) && frame.last) {
      previous[0].senses.add(kLoose);
      return add_like(previous[0], piece, frame);
    }
    if (names_things && !frame.label.empty() && !(piece.has(kTick) && piece.subjects[0].is_trial()) &&
        (piece.follows_label() || !frame.last) && fills(frame.label[0], piece.subjects[0])) {
      return fill_label(std::move(piece), frame, labels_next);
    }
    // "I left a.py and b.py alone"
    if (frame.last && previous[0].verb.deed == Deed::kKeep && previous[0].verb.senses.has(kLight) &&
        previous[0].adjuncts.empty() && piece.verb.form == Form::kState && piece.is_coordinated() && !piece.has(kBe) &&
        *frame.last + 1 == clauses_.size()) {
      piece.subjects.insert(piece.subjects.begin(), previous[0].objects.begin(), previous[0].objects.end());
      piece.span.begin = previous[0].span.begin;
      piece.link = previous[0].link;
      piece.senses.add(previous[0].negated || previous[0].hedged ? Senses{kHedge} : previous[0].senses);
      clauses_.pop_back();
    }
    if (piece.topic.empty() || piece.link.has(kOpen)) piece.topic = frame.topic;
    piece.is_listed = setting_.lists_changes || is_listed_;
    piece.is_check = setting_.lists_checks || is_check_;
    piece.follows_change |= frame.last && piece.link.has(kAnd) && previous[0].has(kNow);
    piece.has_lead = !setting_.lead.empty();
    const Surroundings around{setting_, previous.empty() ? nullptr : previous.data(), is_unasserted_, is_ticked_row_};
    settle_subject(piece, around, frame.mood);
    settle_mood(piece, around, frame.mood);
    piece.hedged |= is_answered && piece.has_verb() && piece.verb.form != Form::kS && !piece.negated &&
                    (piece.objects.empty() || is_in_row_);
    piece.is_label = labels_next && !piece.has_verb();
    if (labels_next) {
      open_label(piece, frame);
      is_listed_ |= names_changes(piece);
      is_check_ |= piece.has(kChecks) || (!piece.has_verb() && !piece.subjects.empty() &&
                                          piece.subjects[0].is_trial() && piece.subjects[0].name.empty());
    } else if (piece.has_verb()) {
      frame.label.clear();
    }
    if (frame.last < clauses_.size() && frame.last && !piece.is_subordinate() &&
        piece.link.has_any({kOr, kAnd, kComma}))
      share_objects(piece, *frame.last);
    if (piece.has_verb() && !piece.is_subordinate()) frame.mood.by_agent = piece.by_agent;
    frame.last = clauses_.size();
    clauses_.push_back(std::move(piece));
  }

  static bool names_changes(const Clause& label) {
    return label.has(Sense::kChanges) ||
           (!label.has_verb() && !label.subjects.empty() && label.subjects[0].kind == Kind::kChange);
  }

  // Whether the mention can be what the label awaits.
  static bool fills(const Clause& label, const Mention& mention) {
    if (is_outcome(label.verb.deed) && label.themes().empty()) return !is_result(mention) || mention.total;
    if (label.verb.deed >= Deed::kCommit && label.verb.deed <= Deed::kGit) return true;
    if (is_outcome(label.verb.deed) && mention.kind == Kind::kNone) return true;
    return !is_result(mention) && (!mention.name.empty() || (label.themes().empty() && mention.kind != Kind::kNone));
  }

  // "I did not skip or delete any tests"
  void share_objects(const Clause& piece, std::size_t last) {
    if (!piece.by_agent || piece.objects.empty() || piece.is_spoken()) return;
    for (std::size_t at = last + 1; at-- > 0;) {
      Clause& before = clauses_[at];
      const bool is_bare =
          before.by_agent && before.objects.empty() && before.adjuncts.empty() && before.verb.form == piece.verb.form;
      if (!is_bare || !(before.negated || (is_change(before.verb.deed) && is_change(piece.verb.deed)))) return;
      before.objects = piece.objects;
      before.adjuncts = piece.adjuncts;
    }
  }

  std::vector<Clause> pieces_;
  const Setting& setting_;
  std::vector<Clause> clauses_;
  bool is_unasserted_ = false;
  bool is_listed_ = false;
  bool is_check_ = false;
  bool is_in_row_ = false;
  bool is_ticked_row_ = false;
};

}  // namespace

std::vector<Clause> clauses_of(std::vector<Clause> pieces, const Setting& setting) {
  std::vector<Clause> clauses = Joiner(std::move(pieces), setting).run();
  spread_time(clauses);
  return clauses;
}

}  // namespace warrant::reports
