#include "reports/reading/phrases.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "reports/record/patterns.h"

namespace warrant::reports {
namespace {

bool is_determiner(const Cue& cue) {
  using enum Sense;
  return cue.kind == Kind::kNone && cue.senses.has_any({kDefinite, kIndefinite, kAll, kBoth, kNo, kAny, kOnly});
}

bool is_modifier(const Cue& cue) {
  using enum Sense;
  return cue.senses.has_any({kNew, kExisting, kOther, kWhole, kSubset, kPlain, kVague});
}

bool is_link(const Cue& cue) {
  using enum Sense;
  return cue.senses.has_any({kComma, kAnd, kOr, kThen, kStop, kContrast, kColon, kDash, kArrow, kCell, kOpen, kClose,
                             kReason, kRelative, kCondition});
}

// "Notes" and "next" mean what they do in a title only where they stand alone.
bool is_title_word(const Cue& cue) {
  using enum Sense;
  return cue.kind == Kind::kNone && !cue.senses.empty() &&
         cue.senses.within({kCourtesy, kChecks, kSummary, kChanges, kPlan, kHistory, kProblem});
}

bool is_auxiliary(const Cue& cue) { return cue.senses.has_any({Sense::kBe, Sense::kHave, Sense::kDo}); }
bool opens_mention(const Cue& cue) {
  return is_determiner(cue) || cue.is_name() || cue.number || cue.kind >= Kind::kEverything;
}

// "Fix", "tests" and "failing" are nouns, verbs or adjectives by their place.
class Chunker {
 public:
  explicit Chunker(std::span<const Cue> cues) : cues_(cues) {}

  std::vector<Phrase> run() && {
    for (; at_ < cues_.size(); ++at_) read(cues_[at_]);
    close();
    return std::move(phrases_);
  }

 private:
  using Part = Phrase::Part;

  [[nodiscard]] const Cue& ahead(std::size_t places = 1) const {
    static const Cue kEnd{.senses = {Sense::kStop}};
    return at_ + places < cues_.size() ? cues_[at_ + places] : kEnd;
  }

  [[nodiscard]] const Phrase& before() const {
    static const Phrase kStart{.part = Part::kLink};
    const auto found =
        std::find_if(phrases_.rbegin(), phrases_.rend(), [](const Phrase& one) { return one.part != Part::kAdverb; });
    return found != phrases_.rend() ? *found : kStart;
  }

  [[nodiscard]] bool has_head() const { return open_ && open_->kind != Kind::kNone; }

  void read(const Cue& cue) {
    using enum Sense;
    if (read_figure(cue)) return;
    if (cue.is_possessive && stands_for_is()) {
      add(Part::kAuxiliary, {.span = cue.span, .senses = {kBe}});
    } else if (acts_as_verb(cue)) {
      add(Part::kVerb, cue).verb = cue.verb;
    } else if (is_auxiliary(cue)) {
      add(Part::kAuxiliary, cue).verb = cue.verb;
    } else if (cue.senses.has(kRelative) && !open_ && before().part != Part::kMention &&
               !before().verb.senses.has_any({kLight, kHedge}) &&
               !(before().senses.has(kComma) && !ahead().is_known_noun())) {
      extend({.span = cue.span, .senses = {kDefinite, kPointing}});  // "that file"
    } else if (is_link(cue)) {
      add(Part::kLink, cue);
    } else if (cue.senses.has(kPreposition) && !(cue.senses.has(kVague) && ahead().number)) {
      add(Part::kPreposition, cue);
    } else if (is_title_word(cue) && (open_ || before().part != Part::kLink ||
                                      !(is_link(ahead()) || ahead().senses.has_any({kTick, kFiller})))) {
      extend({.span = cue.span, .text = cue.text, .kind = Kind::kOther});
    } else if (is_nominal(cue)) {
      extend(cue);
    } else {
      add(Part::kAdverb, cue);
    }
  }

  // "Everything's committed", but not "the user's saved file".
  [[nodiscard]] bool stands_for_is() const {
    using enum Sense;
    return ahead().senses.has_any({kPreposition, kNot, kNow, kStill, kAlready, kAll, kBe, kIndefinite}) ||
           (ahead().verb.deed != Deed::kNone && ahead().verb.form >= Form::kPast && ahead(2).kind == Kind::kNone);
  }

  [[nodiscard]] bool is_nominal(const Cue& cue) const {
    const bool precedes_noun = ahead().kind != Kind::kNone && ahead().kind < Kind::kEverything;
    if (cue.kind != Kind::kNone || is_determiner(cue) || is_modifier(cue)) return true;
    if (cue.senses.empty()) return true;
    // "the first run", "the expected value", "the status field"
    return open_ && !has_head() &&
           !cue.senses.has_any({Sense::kNot, Sense::kNow, Sense::kStill, Sense::kFiller, Sense::kTick}) &&
           (precedes_noun || is_determined_);
  }

  // Numbers, and the words within "3 of the 4", "3/4", "all of them" and "100%".
  bool read_figure(const Cue& cue) {
    const bool is_bare = open_ && !has_head() && open_->words.empty();
    const bool divides = cue.senses.has(Sense::kOf) || cue.mark == '/' ||
                         (cue.senses.has(Sense::kFor) && open_ && open_->count && ahead().number == open_->count);
    if (is_bare && divides &&
        (open_->count || open_->senses.has_any({Sense::kAll, Sense::kBoth, Sense::kNo, Sense::kAny, Sense::kVague})) &&
        (opens_mention(ahead()) || ahead().is_known_noun())) {
      is_partitive_ = true;
    } else if (open_ && cue.mark == '#' && ahead().number) {
      return true;
    } else if (is_bare && cue.mark == '%') {
      open_->is_percent = true;
    } else if (cue.number && cue.is_code && !open_) {
      extend({.span = cue.span, .text = cue.text, .kind = Kind::kLiteral});
    } else if (cue.number) {
      read_number(cue);
    } else {
      return false;
    }
    open_->span.end = cue.span.end;
    return true;
  }

  void read_number(const Cue& cue) {
    const bool numbers_its_noun =
        has_head() && !open_->count && is_among(open_->kind, Kind::kEntry, Kind::kStatus, Kind::kRequest);
    // "The failing one"
    if (open_ && !has_head() && is_determined_ && cue.number == 1 && !is_digit(cue.text[0]) &&
        ahead().kind == Kind::kNone && !is_modifier(ahead())) {
      open_->kind = Kind::kOnes;
      return;
    }
    if (!numbers_its_noun && (has_head() || (open_ && open_->count && !is_partitive_))) close();
    if (!open_) open_ = Mention{.span = cue.span};
    if (open_->has(Sense::kVague)) return;
    if (open_->has(Sense::kNo) && is_partitive_) open_->count = 0;
    (open_->count ? open_->total : open_->count) = cue.number;
    open_->senses.add(Sense::kCounted);
    is_determined_ = false;
  }

  [[nodiscard]] bool acts_as_verb(const Cue& cue) const {
    const Verb& verb = cue.verb;
    if (verb.deed == Deed::kNone || cue.senses.has(Sense::kHedge)) return false;
    const Cue& next = ahead();
    const Phrase& last = before();
    const bool is_pronoun =
        open_ && !has_head() && open_->has(Sense::kPointing) &&
        open_->senses.within({Sense::kDefinite, Sense::kPointing}) && open_->words.empty() &&
        open_->state == Deed::kNone &&
        (opens_mention(next) || (is_outcome(verb.deed) && next.kind == Kind::kNone && verb.form != Form::kState));
    if (is_determined_ && !has_head() && !is_pronoun &&
        !(is_outcome(verb.deed) && next.kind == Kind::kNone && !is_modifier(next) &&
          (open_->has(Sense::kOther) || open_->count)))
      return false;
    const bool noun_follows =
        (next.kind != Kind::kNone && next.kind < Kind::kEverything && next.verb.form != Form::kPast) ||
        is_modifier(next);
    const bool is_governed = !open_ && is_among(last.part, Part::kVerb, Part::kPreposition);
    if (verb.form == Form::kState) return !noun_follows || next.is_name() || (has_head() && !next.is_known_noun());
    if (verb.form == Form::kPast) {
      if (open_ && !has_head())
        return !noun_follows || is_pronoun || open_->senses.within({Sense::kOnly, Sense::kFiller});
      if (cue.senses.has(Sense::kPlain) && (has_head() || last.senses.has(Sense::kComma)) && next.is_name())
        return false;
      return !(is_governed && noun_follows && !last.verb.senses.has(Sense::kLight));
    }
    if (verb.form == Form::kIng) return acts_as_participle(cue, noun_follows, is_governed);
    return acts_as_present(cue, is_pronoun);
  }

  [[nodiscard]] bool acts_as_participle(const Cue& cue, bool noun_follows, bool is_governed) const {
    const Phrase& last = before();
    if (is_outcome(cue.verb.deed) && ahead().is_known_noun() && !ahead().is_name() &&
        !last.senses.has_any({Sense::kWithout, Sense::kBy}))
      return false;
    if (is_outcome(cue.verb.deed) || (!open_ && last.senses.has(Sense::kBe))) return true;
    if (cue.senses.has(Sense::kPreposition) || cue.senses.has(Sense::kOther)) return false;
    if (is_governed && last.senses.has_any({Sense::kWithout, Sense::kBy, Sense::kAfter, Sense::kBefore})) return true;
    if (cue.is_known_noun() || !cue.senses.empty()) return false;
    return opens_mention(ahead()) || (has_head() && noun_follows && cue.verb.deed != Deed::kUnlisted);
  }

  [[nodiscard]] bool acts_as_present(const Cue& cue, bool is_pronoun) const {
    const Verb& verb = cue.verb;
    const Cue& next = ahead();
    const Phrase& last = before();
    const bool is_listed = verb.deed != Deed::kUnlisted;
    const bool is_also_other = cue.is_known_noun() || !cue.senses.within({Sense::kPlural});
    if (is_among(verb.deed, Deed::kPass, Deed::kFail) && !verb.senses.has(Sense::kLoose)) return true;
    if (is_pronoun || (open_ && open_->kind >= Kind::kEverything)) return !is_modifier(cue) || verb.form == Form::kS;
    if (open_ && !has_head())
      return open_->senses.within({Sense::kOnly, Sense::kFiller})
                 ? opens_mention(next)
                 : !is_also_other &&
                       ((cue.mostly_verb && next.kind == Kind::kNone) || (is_listed && opens_mention(next)));
    if (has_head()) {
      if (next.senses.has(Sense::kWell) ||
          (next.verb.form == Form::kState &&
           (verb.senses.has(Sense::kLight) ? !is_also_other : verb.deed == Deed::kRun && verb.form == Form::kS)))
        return true;
      if (is_auxiliary(next) || (is_outcome(next.verb.deed) && !(next.kind == Kind::kNone && ahead(2).is_known_noun())))
        return false;
      const bool is_subject = open_->name_is_last || is_among(open_->kind, Kind::kProgram, Kind::kCode, Kind::kFile);
      if (is_also_other) {
        if (is_subject && (verb.deed == Deed::kRun ? next.senses.has_any({Sense::kWith, Sense::kWithout})
                                                   : verb.deed == Deed::kTypeCheck && is_link(next)))
          return true;
        return opens_mention(next) && !next.senses.has_any({Sense::kAll, Sense::kBoth}) &&
                       (open_->name_is_last || !cue.is_known_noun())
                   ? verb.form == Form::kS || verb.may_be_past
                   : is_subject && open_->name_kind != Kind::kCommand && verb.form == Form::kS &&
                         verb.deed >= Deed::kTypeCheck && verb.deed <= Deed::kExit;
      }
      if (verb.form == Form::kS)
        return !open_->has(Sense::kPlural) &&
               (opens_mention(next) || cue.mostly_verb ||
                (is_subject && (next.kind != Kind::kNone || next.senses.has(Sense::kNow))) ||
                (verb.deed == Deed::kLook && next.senses.has(Sense::kIn)));
      // The last of several names has a verb in the plural.
      return (open_->has(Sense::kPlural) && (cue.mostly_verb || is_listed)) ||
             (open_->name_is_last && is_listed && cue.mostly_verb && last.senses.has(Sense::kAnd));
    }
    const bool after_adverb =
        !phrases_.empty() &&
        phrases_.back().senses.has_any({Sense::kNot, Sense::kNow, Sense::kStill, Sense::kAlready, Sense::kHedge});
    if (last.part == Part::kAuxiliary)
      return last.senses.has(Sense::kDo) || verb.may_be_past || verb.deed == Deed::kRun;
    if (last.part == Part::kMention || (after_adverb && last.part == Part::kLink))
      return after_adverb || !is_also_other || last.mention.kind >= Kind::kEverything;
    if (last.senses.has(Sense::kTo))
      return verb.form == Form::kBase &&
             (opens_mention(next) || (is_listed && !is_also_other) || cue.mostly_verb || verb.deed == Deed::kCompile);
    if (last.part != Part::kLink) return false;
    if (last.senses.has_any({Sense::kOr, Sense::kRelative}) && is_listed &&
        !is_among(cue.kind, Kind::kTests, Kind::kLint, Kind::kBuild, Kind::kTypes) && !cue.senses.has(Sense::kPlural))
      return true;
    if (!is_also_other)
      return (is_listed && (cue.mostly_verb || next.kind != Kind::kNone)) || opens_mention(next) ||
             (cue.mostly_verb && verb.form == Form::kS);
    if (next.senses.has(Sense::kWell)) return true;
    if (next.senses.has_any({Sense::kAll, Sense::kBoth}) && is_outcome(ahead(2).verb.deed)) return false;
    return is_determiner(next) ||
           (opens_mention(next) && (is_change(verb.deed) || is_among(verb.deed, Deed::kRun, Deed::kPrint, Deed::kUse) ||
                                    (verb.deed == Deed::kExit && verb.form == Form::kS)));
  }

  void extend(const Cue& cue) {
    if (open_ && open_->name_kind == Kind::kCommand && cue.text.starts_with('-'))
      return open_->senses.add(Sense::kLoose);
    const bool is_pronoun = cue.kind >= Kind::kEverything && cue.kind != Kind::kOnes;
    const bool follows_pronoun = has_head() && open_->kind >= Kind::kEverything && !cue.senses.has(Sense::kOther);
    const bool starts_anew = is_determiner(cue) || is_pronoun || (cue.is_name() && open_ && !open_->name.empty());
    const bool is_counted_pronoun = is_partitive_ && is_among(cue.kind, Kind::kIt, Kind::kThey);
    if (follows_pronoun || (has_head() && starts_anew) ||
        (is_pronoun && !is_counted_pronoun && !(open_ && open_->has(Sense::kVague) && cue.kind == Kind::kEverything)))
      close();
    if (!open_) open_ = Mention{.span = cue.span};
    Mention& mention = *open_;
    mention.span.end = cue.span.end;
    mention.senses.remove(Sense::kPlural);
    mention.senses.add(cue.senses);
    mention.sign = cue.sign;
    if (cue.senses.has(Sense::kSingle) && !mention.count) mention.count = 1;
    if (cue.is_name()) return take_name(cue);
    if (cue.kind > Kind::kOther) return take_noun(cue);
    is_determined_ = cue.senses.has_any({Sense::kDefinite, Sense::kIndefinite}) || !is_determiner(cue);
    if (is_determiner(cue) || (is_modifier(cue) && !cue.senses.has(Sense::kSubset))) {
      if (cue.senses.has(Sense::kPlain) && mention.name_is_last) mention.name_is_last = is_alpha(cue.text[0]);
      return;
    }
    if (!cue.senses.has(Sense::kSubset) && cue.verb.form >= Form::kPast && cue.verb.deed != Deed::kUnlisted &&
        cue.verb.deed != Deed::kNone && ahead().kind != Kind::kNone) {
      mention.state = cue.verb.deed;
      if (cue.verb.senses.has(Sense::kLoose)) mention.senses.add(Sense::kLoose);
      if (cue.verb.senses.has(Sense::kNot)) mention.senses.add(Sense::kNot);
      return;
    }
    mention.words.push_back(cue.text);
    if (cue.senses.has(Sense::kSubset)) return;
    mention.senses.add(Sense::kLoose);
    mention.is_coined = cue.is_coined;
    mention.is_duration = mention.words.size() == 1 && has_pattern("duration", cue.text);
    if (mention.kind > Kind::kPage) mention.inner = mention.kind;
    mention.kind = Kind::kOther;
    mention.name_is_last = false;
  }

  void take_name(const Cue& cue) {
    Mention& mention = *open_;
    mention.name = cue.text;
    mention.name_kind = cue.kind == Kind::kTool ? Kind::kCommand : cue.kind == Kind::kPage ? Kind::kPath : cue.kind;
    mention.name_is_last = true;
    if (mention.kind <= Kind::kOther) mention.kind = mention.name_kind;
    is_determined_ = false;
  }

  void take_noun(const Cue& cue) {
    Mention& mention = *open_;
    // "a regression test", "the parser module tests"
    if (mention.kind > Kind::kPage) {
      mention.inner = mention.kind;
      if (cue.kind == Kind::kTests && mention.kind != Kind::kSuite) mention.words.push_back(cues_[at_ - 1].text);
    }
    if (cue.senses.has(Sense::kSubset) && is_among(ahead().kind, Kind::kTests, Kind::kSuite)) {
      mention.senses.remove(Sense::kOther);
      mention.senses.remove(Sense::kLoose);
      mention.words.push_back(cue.text);
      return;
    }
    if (cue.senses.has(Sense::kTwice)) mention.count = 2;
    mention.kind = cue.kind;
    mention.name_is_last = false;
    is_determined_ = false;
  }

  void close() {
    if (open_) {
      // "No 5 tests", "both 3"
      const bool has_rival_quantities =
          (open_->count && !open_->total && open_->senses.has_any({Sense::kNo, Sense::kBoth})) ||
          (open_->has(Sense::kNo) && open_->has(Sense::kAny));
      if (has_rival_quantities) open_->senses.add(Sense::kLoose);
      const bool is_adverb = open_->kind == Kind::kNone && !open_->count && !open_->senses.empty() &&
                             open_->senses.within({Sense::kOnly, Sense::kFiller});
      if (is_adverb && open_->has(Sense::kFiller)) open_->senses.remove(Sense::kOnly);
      phrases_.push_back(
          {is_adverb ? Part::kAdverb : Part::kMention, open_->span, is_adverb ? open_->senses : Senses(), {}, *open_});
    }
    open_.reset();
    is_determined_ = is_partitive_ = false;
  }

  Phrase& add(Part part, const Cue& cue) {
    close();
    return phrases_.emplace_back(Phrase{part, cue.span, part == Part::kVerb ? Senses() : cue.senses});
  }

  std::span<const Cue> cues_;
  std::size_t at_ = 0;
  std::vector<Phrase> phrases_;
  std::optional<Mention> open_;
  bool is_determined_ = false;  // An article or adjective awaits its noun.
  bool is_partitive_ = false;
};

}  // namespace

std::vector<Phrase> phrases_of(std::span<const Cue> cues) { return Chunker(cues).run(); }

}  // namespace warrant::reports
