#include <algorithm>
#include <utility>

#include "reports/reading/clause.h"

namespace warrant::reports {
namespace {

bool is_floating(const Mention& mention) {
  return mention.kind == Kind::kNone && !mention.count && !mention.senses.empty() &&
         mention.senses.within({Sense::kAll, Sense::kBoth});
}

class Cutter {
 public:
  explicit Cutter(std::span<const Phrase> phrases) : phrases_(phrases) {}

  std::vector<Clause> run() && {
    for (; at_ < phrases_.size(); ++at_) read(phrases_[at_]);
    finish({});
    // "It passes, unless"
    if (!pieces_.empty() && piece_.link.has_any({Sense::kCondition, Sense::kContrast, Sense::kOr, Sense::kReason}))
      pieces_.back().senses.add(Sense::kLoose);
    return std::move(pieces_);
  }

 private:
  using Part = Phrase::Part;

  void read(const Phrase& phrase) {
    if (phrase.part == Part::kLink) return phrase.senses.has(Sense::kOpen) ? read_aside() : read_link(phrase);
    if (phrase.part == Part::kMention) read_mention(phrase.mention);
    if (phrase.part == Part::kVerb) read_verb(phrase.verb);
    if (phrase.part == Part::kAuxiliary) read_auxiliary(phrase);
    if (phrase.part == Part::kAdverb) read_adverb(phrase);
    if (phrase.part == Part::kPreposition) {
      drop_preposition();
      preposition_ = phrase.senses;
      preposition_span_ = phrase.span;
    }
    if (std::exchange(is_empty_, false)) piece_.span.begin = std::min(phrase.span.begin, carried_begin_);
    carried_begin_ = SIZE_MAX;
    if (phrase.part != Part::kPreposition) piece_.span.end = phrase.span.end;
  }

  [[nodiscard]] bool has_auxiliary() const { return piece_.senses.has_any({Sense::kBe, Sense::kHave, Sense::kDo}); }
  [[nodiscard]] bool is_complete() const {
    return piece_.has_verb() || (has_auxiliary() && ((!piece_.objects.empty() && !is_fronted()) || has_complement_));
  }
  // "A file that I did not touch"
  [[nodiscard]] bool is_fronted() const {
    return !piece_.objects.empty() && piece_.is_spoken() &&
           piece_.objects[0].span.begin < piece_.subjects[0].span.begin;
  }

  void read_link(const Phrase& link) {
    // "I confirmed that they pass", "everything but a.py"
    if (link.senses.has(Sense::kRelative) && piece_.verb.senses.has(Sense::kLight) && piece_.objects.empty()) return;
    const Mention* last = piece_.last_mention();
    if (link.senses.has(Sense::kContrast) && last != nullptr &&
        is_among(last->kind, Kind::kNothing, Kind::kEverything) && last->span.end == piece_.span.end) {
      preposition_ = {Sense::kExcept};
      return;
    }
    if (link.senses.has(Sense::kArrow) && is_change(piece_.verb.deed) && !piece_.objects.empty()) {
      preposition_ = {Sense::kPreposition, Sense::kTo};
      return;
    }
    // "After the fix, both pass"
    const bool opens_sentence =
        piece_.link.empty() || piece_.link.has_any({Sense::kStop, Sense::kContrast, Sense::kThen});
    if (link.senses.within({Sense::kComma}) && opens_sentence && !is_complete() && !has_auxiliary() &&
        piece_.subjects.empty() &&
        !piece_.senses.has_any({Sense::kNot, Sense::kYes, Sense::kCourtesy, Sense::kTick, Sense::kCross, Sense::kPlan}))
      return drop_preposition();
    const bool is_relative_gap = link.senses.has(Sense::kRelative) && at_ + 1 < phrases_.size() &&
                                 phrases_[at_ + 1].mention.kind == Kind::kSpeaker;
    if (!is_relative_gap) finish(link.senses);
  }

  void read_aside() {
    const std::size_t opening = phrases_[at_].span.begin;
    std::size_t end = at_ + 1;
    for (int depth = 1; end < phrases_.size(); ++end) {
      if (phrases_[end].part != Part::kLink) continue;
      depth += phrases_[end].senses.has(Sense::kOpen) ? 1 : phrases_[end].senses.has(Sense::kClose) ? -1 : 0;
      if (depth == 0) break;
    }
    std::vector<Clause> inner = pieces_of(phrases_.subspan(at_ + 1, end - at_ - 1));
    at_ = end;
    if (inner.empty()) return;
    inner[0].link.add(Sense::kOpen);
    if (inner.size() == 1 && end < phrases_.size()) inner[0].span = {opening, phrases_[end].span.end};
    if (const Mention* host = piece_.last_mention(); host != nullptr && host->span.end == piece_.span.end)
      inner[0].topic = {*host};
    std::ranges::move(inner, std::back_inserter(is_empty_ ? pieces_ : piece_.asides));
  }

  void read_adverb(const Phrase& adverb) {
    using enum Sense;
    // "Tests ✅ Lint ✅"
    const bool is_sign = adverb.senses.has_any({kTick, kCross, kBox});
    if (is_sign && !is_empty_ && piece_.senses.has_any({kTick, kCross, kBox})) finish({kStop});
    if (adverb.senses.has(kNot) && piece_.has(kNot)) piece_.senses.add({kLoose, kHedge});
    // "Fixed a.py not b.py"
    if (adverb.senses.has(kNot) && !piece_.objects.empty() && (!is_fronted() || piece_.has_verb())) {
      const bool verb_follows = at_ + 1 < phrases_.size() && phrases_[at_ + 1].part == Part::kVerb;
      verb_follows ? embed() : finish({kContrast});
    }
    const bool ends_piece = is_sign && !is_empty_ && !piece_.subjects.empty() && at_ + 1 < phrases_.size() &&
                            phrases_[at_ + 1].mention.is_trial() && !phrases_[at_ + 1].mention.count;
    piece_.senses.add(adverb.senses);
    if (ends_piece) finish({kStop});
  }

  void read_auxiliary(const Phrase& auxiliary) {
    if (gap_ && !piece_.objects.empty() && piece_.has_verb() && auxiliary.senses.has(Sense::kBe) &&
        is_among(piece_.objects[0].kind, Kind::kFile, Kind::kOther, Kind::kChange)) {
      // "The only file that I changed is a.py"
      if (piece_.objects[0].has(Sense::kOnly)) piece_.senses.add(Sense::kOnly);
      if (piece_.objects[0].kind != Kind::kFile || !piece_.objects[0].words.empty()) piece_.senses.add(Sense::kLoose);
      piece_.objects.clear();
      gap_ = false;
      return;
    }
    if (!is_complete()) drop_preposition();
    if (is_complete() && !raise()) embed();
    preposition_ = {};
    piece_.senses.add(auxiliary.senses);
    piece_.past |= auxiliary.verb.form == Form::kPast;
  }

  void read_mention(Mention mention) {
    // "Had I changed it"
    if (mention.kind == Kind::kSpeaker && has_auxiliary() && piece_.mentions().empty() && !piece_.has_verb())
      piece_.senses.add(Sense::kHedge);
    if (!preposition_.empty()) {
      has_complement_ |= has_auxiliary() || piece_.has_verb();
      piece_.adjuncts.push_back({std::exchange(preposition_, {}), std::move(mention), preposition_span_.begin});
    } else if (is_floating(mention) && !piece_.subjects.empty() && piece_.subjects.back().kind != Kind::kSpeaker &&
               piece_.objects.empty()) {
      piece_.subjects.back().senses.add(mention.senses);
    } else if (mention.kind == Kind::kSpeaker && (is_complete() || !piece_.subjects.empty()) &&
               !(piece_.verb.senses.has(Sense::kLight) && piece_.objects.empty())) {
      open_gap();
      piece_.subjects = {std::move(mention)};
    } else if (piece_.has_verb() || has_auxiliary()) {
      if (!piece_.objects.empty() || has_complement_) piece_.senses.add(Sense::kLoose);
      piece_.objects.push_back(std::move(mention));
    } else {
      if (!piece_.subjects.empty()) finish({Sense::kColon, Sense::kLoose});
      piece_.subjects.push_back(std::move(mention));
    }
  }

  // "The tests I added", and "a.py is the only file I changed".
  void open_gap() {
    const Mention* last = piece_.last_mention();
    if (last == nullptr) return finish({Sense::kReason});
    const bool is_cleft = !piece_.has_verb() && piece_.has(Sense::kBe) && piece_.objects.size() == 1 &&
                          last->kind == Kind::kFile && last->words.empty();
    if (is_cleft) {
      if (last->has(Sense::kOnly)) piece_.senses.add(Sense::kOnly);
      piece_.senses.remove(Sense::kBe);
      piece_.objects = std::exchange(piece_.subjects, {});
      return;
    }
    Mention object = *last;
    // "Nothing that I changed" denies no change.
    if (object.is_none()) {
      object.senses.remove(Sense::kNo);
      object.kind = Kind::kOther;
    }
    const bool is_subject = !is_complete() && piece_.adjuncts.empty();
    if (is_subject) {
      piece_.subjects.clear();
    } else {
      finish({Sense::kRelative});
    }
    piece_.objects = {std::move(object)};
    gap_ = is_subject;
  }

  // "With 3 passing", "with the tests left alone"
  [[nodiscard]] bool is_said_of_adjunct(const Verb& verb) const {
    if (piece_.adjuncts.empty()) return false;
    const auto& [preposition, mention, begin] = piece_.adjuncts.back();
    return (mention.kind == Kind::kNone && mention.count) ||
           (piece_.subjects.empty() && (is_outcome(verb.deed) || preposition.has(Sense::kWith)) &&
            mention.span.end == piece_.span.end);
  }

  void read_verb(const Verb& verb) {
    using enum Sense;
    const Senses preposition = preposition_;
    const bool is_under_way = is_complete() || (has_auxiliary() && !preposition.empty());
    if (is_under_way && raise(&verb)) {
      preposition_ = {};
    } else if (!preposition.empty()) {
      preposition_ = {};
      const bool is_result = is_outcome(verb.deed) && verb.form != Form::kBase;
      carried_begin_ = preposition_span_.begin;
      if (piece_.span.begin < carried_begin_) finish({});
      piece_.link.add(preposition.has(kTo) && is_result ? Senses{kArrow} : preposition);
    } else if (is_under_way || is_said_of_adjunct(verb)) {
      embed();
    }
    if (verb.senses.has(kNot) && piece_.has(kNot)) piece_.senses.add(kHedge);
    // "The tests that I did not touch" are only some.
    if (is_fronted() && piece_.has(kNot) && piece_.objects[0].name.empty()) {
      piece_.objects[0].words.push_back(verb.lemma);
      piece_.objects[0].senses.add(kLoose);
    }
    piece_.verb = verb;
    Senses shared = verb.senses;
    for (const Sense own : {kLight, kSeen, kWell}) shared.remove(own);
    piece_.senses.add(shared);
  }

  // A light verb hands its object to the next as a subject: "got the tests to pass", "left a.py alone".
  bool raise(const Verb* next = nullptr) {
    using enum Sense;
    const Verb& verb = piece_.verb;
    const bool is_infinitive = preposition_.has(kTo) && (next == nullptr || next->form == Form::kBase);
    if (!preposition_.empty() && !is_infinitive && !preposition_.has(kAs)) return false;
    if (has_complement_ && piece_.adjuncts.back().mention.count && !is_infinitive) return false;
    if (verb.deed == Deed::kFail && is_infinitive && piece_.objects.empty()) {
      piece_.senses.add({kNot, kSetback});
    } else if (!piece_.has_verb()) {
      // "There are 3 tests passing", "I had to change it"
      if (is_infinitive ? !piece_.has(kHave) : piece_.objects.empty() || !piece_.adjuncts.empty() || next == nullptr)
        return false;
      if (is_infinitive && !piece_.past && !piece_.has(kNot)) piece_.senses.add(kHedge);
      if (is_infinitive) piece_.senses.add(kLoose);
    } else if (!verb.senses.has(kLight) || (is_infinitive && is_among(verb.deed, Deed::kCheck, Deed::kReport))) {
      return false;
    } else if (verb.deed == Deed::kNeed ? !piece_.past && verb.form != Form::kPast && !piece_.has(kNot)
                                        : piece_.has(kNot) && !piece_.objects.empty()) {
      piece_.senses.add(kHedge);
    }
    if ((verb.deed == Deed::kKeep && is_infinitive) ||
        (verb.form == Form::kBase && piece_.subjects.empty() && !has_auxiliary()))
      piece_.senses.add(kHedge);
    if (piece_.objects.empty()) {
      if (verb.senses.has(kSeen) && next == nullptr) piece_.senses.add(kSeen);
      piece_.past |= verb.form == Form::kPast && (is_infinitive || is_among(verb.deed, Deed::kReport, Deed::kNeed));
    } else {
      const bool is_agents = piece_.subjects.empty() || piece_.subjects[0].kind >= Kind::kThere;
      if (!is_agents) piece_.topic = piece_.subjects;
      if (is_agents && verb.senses.has(kCausing) && verb.form == Form::kPast) piece_.senses.add(kNow);
      if (is_agents && verb.senses.has(kSeen)) piece_.senses.add(kSeen);
      piece_.subjects = std::exchange(piece_.objects, {});
      piece_.senses.remove(kDo);
      piece_.past = false;
    }
    piece_.verb = {};
    has_complement_ = gap_ = false;
    return true;
  }

  // A further verb speaks of the last mention: "added a test covering it", "down from 2 failed".
  void embed() {
    Senses link{Sense::kRelative};
    Mentions subjects;
    Mentions topic;
    if (const Mention* last = piece_.last_mention()) subjects = {*last};
    const bool is_figure =
        !subjects.empty() && subjects[0].count && (subjects[0].kind == Kind::kNone || subjects[0].is_tests());
    if (gap_ && !piece_.objects.empty()) {
      subjects = piece_.objects;
      subjects[0].senses.add(is_among(piece_.verb.deed, Deed::kCreate, Deed::kWrite)
                                 ? Senses{Sense::kNew, Sense::kLoose}
                                 : Senses{Sense::kSubset, Sense::kLoose});
      link = {Sense::kStop};
    } else if (!piece_.adjuncts.empty() && subjects[0].span.begin == piece_.adjuncts.back().mention.span.begin &&
               (is_figure || piece_.adjuncts.back().preposition.has_any(
                                 {Sense::kWith, Sense::kAfter, Sense::kBefore, Sense::kAs}))) {
      link = piece_.adjuncts.back().preposition;
      piece_.adjuncts.pop_back();
      if (!piece_.subjects.empty() && piece_.subjects[0].is_trial()) topic = piece_.subjects;
    }
    if (!subjects.empty() && !link.has(Sense::kRelative) && !gap_) carried_begin_ = subjects[0].span.begin;
    const bool is_hollow = piece_.mentions().empty() && !is_complete();
    if (!is_hollow) finish({});
    piece_.link.add(link);
    piece_.subjects = std::move(subjects);
    piece_.topic = std::move(topic);
  }

  // One with no noun is an adverb: "it failed before".
  void drop_preposition() {
    if (preposition_.empty()) return;
    piece_.span.end = std::max(piece_.span.end, preposition_span_.end);
    piece_.senses.add(preposition_.has(Sense::kBefore)  ? Senses{Sense::kEarlier}
                      : preposition_.has(Sense::kAfter) ? Senses{Sense::kLater}
                                                        : Senses{Sense::kLoose});
    if (preposition_.has_any({Sense::kExcept, Sense::kIn, Sense::kTo})) piece_.senses.add(preposition_);
    preposition_ = {};
  }

  void finish(const Senses& link) {
    drop_preposition();
    if (is_empty_ && piece_.mentions().empty() && piece_.senses.empty()) {
      piece_.link.add(link);
      return;
    }
    if (!piece_.has_verb() && piece_.senses.has_any({Sense::kBe, Sense::kHave}))
      piece_.verb = {piece_.has(Sense::kBe) ? Deed::kBe : Deed::kHave, Form::kS};
    // "I took the test out"
    if (piece_.has(Sense::kRemoved) && !piece_.objects.empty() && piece_.verb.senses.has(Sense::kTaking))
      piece_.verb.deed = Deed::kRemove;
    // "I did the same in b.py"
    if (!piece_.has_verb() && piece_.has(Sense::kDo) && piece_.past && !piece_.objects.empty() &&
        !piece_.has(Sense::kNot)) {
      piece_.verb = {Deed::kUnlisted, Form::kPast, {Sense::kLoose}};
      piece_.senses.add(Sense::kLoose);
    }
    pieces_.push_back(std::exchange(piece_, {.link = link}));
    is_empty_ = true;
    gap_ = has_complement_ = false;
  }

  std::span<const Phrase> phrases_;
  std::size_t at_ = 0;
  std::vector<Clause> pieces_;
  Clause piece_;
  Senses preposition_;  // It awaits its noun.
  claims::TextSpan preposition_span_;
  std::size_t carried_begin_ = SIZE_MAX;
  bool is_empty_ = true;
  bool has_complement_ = false;
  bool gap_ = false;  // The piece is a relative clause, whose object is the subject of a verb to come.
};

}  // namespace

std::vector<const Mention*> Clause::mentions() const {
  std::vector<const Mention*> all;
  for (const Mentions* list : {&subjects, &objects}) {
    for (const Mention& mention : *list) all.push_back(&mention);
  }
  for (const Adjunct& adjunct : adjuncts) all.push_back(&adjunct.mention);
  return all;
}

const Mention* Clause::last_mention() const {
  const std::vector<const Mention*> all = mentions();
  return all.empty() ? nullptr : *std::ranges::max_element(all, {}, [](const Mention* one) { return one->span.end; });
}

std::vector<Clause> pieces_of(std::span<const Phrase> phrases) { return Cutter(phrases).run(); }

}  // namespace warrant::reports
