#include "claims/documents/phrases.h"

#include <algorithm>
#include <utility>

namespace warrant::claims::prose {
namespace {

Link link_of(const Term& term) {
  using enum Trait;
  if (term.has(kMarked)) return Link::kMarked;
  if (term.has(kPer)) return Link::kPer;
  if (term.has(kFor)) return Link::kFor;
  if (term.has(kWith)) return Link::kWith;
  if (term.has(kTo)) return Link::kTo;
  if (term.has(kFrom)) return Link::kFrom;
  return term.has(kBy) ? Link::kBy : Link::kPlace;
}

// Walks the words once. `next_` is the place that the next word will take.
class PhraseReader {
 public:
  PhraseReader(TermSpan terms, const std::optional<VerbGroup>& verb, bool attached, Statement& statement)
      : terms_(terms),
        verb_(verb),
        attached_(attached),
        statement_(statement),
        out_(statement.terms),
        first_(out_.size()) {
    next_.phrase = out_.empty() ? 0 : out_.back().phrase + 1;
    next_.slot = attached ? Slot::kAdjunct : verb ? Slot::kSubject : Slot::kComplement;
    next_.in_subject = verb.has_value();
  }

  void run() {
    for (std::size_t at = 0; at < terms_.size(); ++at) {
      if (at > 0 && terms_[at].bracketed != terms_[at - 1].bracketed) cross_bracket(terms_[at].bracketed);
      if (verb_ && at == verb_->begin) {
        read_verb();
        at = verb_->end - 1;
      } else if (terms_[at].is_content()) {
        read_content(at);
      } else {
        read_grammar(at);
      }
    }
    end_phrase();
    if (only_) mark_focus();
    share_modifiers();
  }

 private:
  struct Place {
    Zone zone = Zone::kMain;
    Slot slot = Slot::kAdjunct;
    Link link = Link::kNone;
    std::string marker;
    int phrase = 0;
    bool in_subject = false;
    bool negated = false;
    bool anchor = false;
  };

  [[nodiscard]] bool in_phrase() const { return out_.size() > first_ && out_.back().phrase == next_.phrase; }

  // Whether "and" or "or" comes before the phrases from here on end.
  [[nodiscard]] bool is_in_list(std::size_t at) const {
    const auto end =
        std::ranges::find_if(terms_.subspan(at), [](const Term& term) { return !term.is_word() && term.mark != ','; });
    return end != terms_.end() && end->has(Trait::kAnd, Trait::kOr);
  }

  void end_phrase() {
    if (!in_phrase()) return;
    if (!has_head_) out_.back().is_head = true;
    next_.negated = has_head_ = definite_ = universal_ = denied_phrase_ = focused_ = false;
    ++next_.phrase;
  }

  void start_part(Slot slot, Link link) {
    end_phrase();
    next_.slot = slot;
    next_.link = link;
    next_.marker.clear();
    next_.anchor = false;
    joined_.clear();
    list_ = -1;
  }

  void cross_bracket(bool opens) {
    if (opens) outside_ = next_;
    start_part(Slot::kAdjunct, Link::kNone);
    if (opens) return;
    outside_.phrase = next_.phrase;
    next_ = outside_;
  }

  Term& add(const Term& read) {
    if (!in_phrase() && read.is_content()) join_list();
    Term& term = out_.emplace_back(read);
    std::tie(term.zone, term.slot, term.link, term.marker) = std::tie(next_.zone, next_.slot, next_.link, next_.marker);
    std::tie(term.phrase, term.in_subject, term.anchor) = std::tie(next_.phrase, next_.in_subject, next_.anchor);
    was_denied_word_ = denied_word_;
    term.negated = (next_.negated || denied_phrase_) != std::exchange(denied_word_, false);
    term.fronted = attached_;
    term.definite = definite_;
    term.universal = universal_;
    if (only_ && only_leads_ && term.is_content()) focused_ = true, only_ = false;
    term.exclusive = focused_ || focused_zone_ || (list_ >= 0 && out_[static_cast<std::size_t>(list_)].exclusive);
    term.list = list_;
    term.member = member_;
    return term;
  }

  // A phrase after "and" or "or" joins the one before it, and those that commas set before that.
  void join_list() {
    const bool is_joined = std::exchange(conjunction_, nullptr) != nullptr;
    if (!is_joined || joined_.empty()) return void(list_ = -1);
    const auto first = std::ranges::find(out_, joined_.front(), &Term::phrase);
    list_ = static_cast<int>(first - out_.begin());
    for (auto term = first; term != out_.end(); ++term) {
      if (std::ranges::count(joined_, term->phrase) == 0) continue;
      term->list = list_;
      term->member = term->phrase;
      term->exclusive = first->exclusive;
      term->alternative = alternative_;
    }
    member_ = next_.phrase;
  }

  void read_verb() {
    start_part(Slot::kVerb, Link::kNone);
    next_ = {.slot = Slot::kVerb, .phrase = next_.phrase};
    focused_zone_ = false;
    for (std::size_t at = verb_->begin; at < verb_->end; ++at) {
      const Term& term = terms_[at];
      if (term.has(Trait::kOnly)) only_ = statement_.has_loose_only = true, only_leads_ = false;
      const bool is_modal = term.has(Trait::kAllow, Trait::kRequire) && at != verb_->head;
      if (term.is_word() && !is_modal) add(term).is_verb = at == verb_->head;
    }
    if (verb_->end < terms_.size() && terms_[verb_->end].has(Trait::kAnd, Trait::kOr)) return;
    const bool has_object = verb_->head ? !verb_->passive : !verb_->copula;
    start_part(has_object ? Slot::kPatient : Slot::kComplement, Link::kNone);
  }

  void read_content(std::size_t at) {
    const Term& term = terms_[at];
    const bool is_verb = is_inner_verb(terms_, at);
    const bool after_of = at > 0 && terms_[at - 1].has(Trait::kOf) && !next_.anchor;
    const bool is_adverb = term.has(Trait::kManner) && !(at + 1 < terms_.size() && terms_[at + 1].is_content());
    const bool stands_alone =
        is_verb || term.has(Trait::kRate) || term.is_date() || (term.amount && !after_of && in_phrase());
    if (stands_alone && in_phrase() && !term.has(Trait::kRate)) {
      const bool keeps_link =
          is_verb ? next_.link == Link::kMarked || next_.anchor : term.is_date() && out_.back().is_date();
      keeps_link ? end_phrase()
                 : start_part(term.is_date() || is_verb ? Slot::kAdjunct : next_.slot,
                              term.is_date() || is_verb ? Link::kNone : next_.link);
    }
    if (next_.zone == Zone::kAside &&
        (term.amount || is_verb || (at > 0 && terms_[at - 1].mark == ',' && !is_in_list(at))) && !term.bracketed)
      next_.zone = Zone::kMain;
    const bool keeps_head =
        term.has(Trait::kRate) && in_phrase() && !(at + 1 < terms_.size() && terms_[at + 1].is_word());
    if (keeps_head || (is_adverb && in_phrase())) start_part(Slot::kAdjunct, Link::kNone);
    Term& added = add(term);
    added.alternative = list_ >= 0 && alternative_;
    if (is_verb) {
      added.is_verb = true;
      if (added.link == Link::kTo) added.link = next_.link = Link::kFor;  // "to return it" is "for a return".
      added.doer = terms_[at - 1].party;
      if (at + 1 == terms_.size() || !terms_[at + 1].has(Trait::kAnd, Trait::kOr)) {
        end_phrase();
        list_ = -1;
        joined_.clear();
        if (next_.link != Link::kMarked) next_.link = Link::kNone;
      }
    }
  }

  void read_preposition(std::size_t at) {
    using enum Trait;
    const Term& term = terms_[at];
    const Term* const time = in_phrase() ? duration_in_phrase() : nullptr;
    const bool has_limit = time != nullptr && (time->amount->within || time->link == Link::kFor ||
                                               time->amount->value.bound == Bound::kAtMost);
    const bool anchors =
        time != nullptr && (term.has(kFrom, kBefore, kAfter) || (term.has(kOf) && has_limit && &out_.back() == time));
    if (term.has(kOf) && !anchors && in_phrase()) {
      if (!has_head_ && out_.back().is_word()) out_.back().is_head = has_head_ = true;
      return;
    }
    const bool continues_list = conjunction_ != nullptr;
    const bool in_anchor = next_.anchor && term.has(kOf);
    if (continues_list) {
      next_.link = link_of(term);
      next_.marker.clear();
    } else {
      start_part(Slot::kAdjunct, link_of(term));
    }
    if (next_.zone == Zone::kAside && !term.bracketed) next_.zone = Zone::kMain;
    // "Within 5 days after" is "within 5 days of".
    if (anchors && !term.has(kBefore) && (has_limit || term.has(kFrom))) {
      next_.link = Link::kPlace;
    } else if (term.has(kMarked)) {
      const Term* const waiting = std::exchange(conjunction_, nullptr);
      add(term).link = Link::kNone;
      end_phrase();
      conjunction_ = waiting;
      next_.marker = term.has(kUntil) ? term_of_class(kUntil).key : term.key;
    }
    next_.anchor = anchors || in_anchor;
  }

  [[nodiscard]] const Term* duration_in_phrase() const {
    const auto found =
        std::ranges::find_if(out_, [&](const Term& term) { return term.phrase == next_.phrase && term.is_duration(); });
    return found == out_.end() ? nullptr : &*found;
  }

  void read_joint(const Term& term) {
    if (in_phrase()) joined_.push_back(next_.phrase);
    end_phrase();
    if (term.mark != 0 && term.mark != '/') {
      list_ = -1;
      return;
    }
    conjunction_ = &term;
    alternative_ = !term.has(Trait::kAnd);
    // "If it is not worn or washed"
    next_.negated = alternative_ && out_.size() > first_ && out_.back().negated &&
                    (out_.back().is_head || out_.back().is_verb) && !was_denied_word_;
  }

  void open_zone(Zone zone, const Term& marker) {
    start_part(Slot::kAdjunct, Link::kNone);
    conjunction_ = nullptr;
    next_.zone = next_.zone == Zone::kUnless && marker.has(Trait::kRelative) ? Zone::kUnless : zone;
    next_.negated = false;
    if (only_ && zone == Zone::kIf && !marker.has(Trait::kRelative)) focused_zone_ = true, only_ = false;
  }

  void read_negation(std::size_t at) {
    using enum Trait;
    const Term& term = terms_[at];
    const bool opens_clause = !attached_ && next_.zone == Zone::kMain && conjunction_ == nullptr && !term.bracketed &&
                              (at == 0 || (verb_ && at == verb_->end));
    if (term.has(kNon)) {
      denied_word_ = true;
    } else if (at + 1 < terms_.size() && terms_[at + 1].has(kUniversal, kOnly)) {
      add(term);
    } else if (opens_clause || (term.has(kNot) && is_denied_ending(at))) {
      statement_.negated = !statement_.negated;
    } else if (term.has(kNo)) {
      end_phrase();
      denied_phrase_ = true;
    } else if (at > 0 && terms_[at - 1].has(kBut)) {
      open_zone(Zone::kUnless, term);
    } else {
      end_phrase();
      next_.negated = true;
    }
  }

  // The "not" of "Cancelled not because of price", which the clause splitter makes.
  [[nodiscard]] bool is_denied_ending(std::size_t at) const {
    return !attached_ && terms_[at].span.begin == statement_.clause.span.begin;
  }

  void read_grammar(std::size_t at) {
    using enum Trait;
    const Term& term = terms_[at];
    const bool follows_noun =
        at > 0 && (terms_[at - 1].is_content() || terms_[at - 1].mark == ',') && at + 1 < terms_.size();
    if (term.is_preposition()) {
      read_preposition(at);
    } else if (term.has(kAnd, kOr) || term.mark != 0) {
      read_joint(term);
    } else if (term.has(kIf, kUnless) || (term.has(kRelative) && (follows_noun || !term.has(kPointer)))) {
      open_zone(term.has(kUnless) ? Zone::kUnless : Zone::kIf, term);
    } else if (term.has(kAside)) {
      open_zone(Zone::kAside, term);
    } else if (term.has(kNot, kNo, kNon)) {
      read_negation(at);
    } else if (term.has(kOnly)) {
      only_ = true;
      if (verb_ && at + 1 == verb_->begin) {
        statement_.has_loose_only = true;
        return void(only_leads_ = false);
      }
      only_leads_ = at + 1 < terms_.size() && terms_[at + 1].mark == 0 &&
                    !(in_phrase() && next_.link != Link::kNone && !terms_[at + 1].has(kIf));
      if (!only_leads_) mark_focus();
    } else if (term.has(kDeterminer, kUniversal)) {
      if (at > 0 && !terms_[at - 1].has(kOf) && in_phrase())
        next_.anchor ? end_phrase() : start_part(next_.slot, Link::kNone);
      definite_ = term.has(kDefinite);
      universal_ = universal_ || term.has(kUniversal);
    } else if (term.has(kPronoun) && !term.has(kGeneric)) {
      statement_.has_pronoun = statement_.has_pronoun || next_.zone == Zone::kMain;
      end_phrase();
    } else if (term.has(kBe, kHave, kDo, kWill, kThere, kContinuing, kPlease, kBut)) {
      end_phrase();
      if (term.has(kBe, kHave) && next_.link != Link::kMarked && !next_.anchor) next_.link = Link::kNone;
    } else {
      // "We", "you", and grammar that is out of its place and must be on both sides.
      if (!term.has(kPointer)) end_phrase();
      add(term);
      if (!term.has(kPointer)) end_phrase();
    }
  }

  // An "only" that leads nothing is about the last phrase.
  void mark_focus() {
    only_ = false;
    if (out_.size() == first_) return;
    const Term last = out_.back();
    for (Term& term : out_) {
      if (term.phrase == last.phrase || (last.list >= 0 && term.list == last.list)) term.exclusive = true;
    }
  }

  // In "opened software and games" the games may be opened too, so the word is no part of the list.
  void share_modifiers() {
    for (std::size_t at = first_; at < out_.size(); ++at) {
      Term& term = out_[at];
      const bool is_first = term.list >= 0 && out_[static_cast<std::size_t>(term.list)].member == term.member;
      const bool is_demanded =
          verb_ && verb_->stance == Stance::kMust && !term.in_subject && term.slot == Slot::kPatient;
      if (!is_first || term.is_head || !term.is_word() || is_demanded) continue;
      const bool others_are_bare = std::ranges::all_of(out_, [&](const Term& other) {
        return other.list != term.list || other.member == term.member ||
               (other.is_head && !other.has(Trait::kRestrictive) && !other.is_name);
      });
      const auto members =
          std::ranges::count_if(out_, [&](const Term& other) { return other.list == term.list && other.is_head; });
      const bool is_adjective = members == 2 && term.word->entry.adjective >= std::max(term.word->entry.noun, 1);
      if (others_are_bare && (is_adjective || term.is_past_form() || term.has(Trait::kRestrictive)))
        shared_.push_back(at);
    }
    for (const std::size_t at : shared_) out_[at].list = -1;
  }

  TermSpan terms_;
  const std::optional<VerbGroup>& verb_;
  bool attached_;
  Statement& statement_;
  Terms& out_;
  std::size_t first_;  // The first of `out_` that is from these words.

  Place next_;
  Place outside_;  // Of the brackets.
  bool has_head_ = false;
  bool definite_ = false;
  bool universal_ = false;
  bool denied_word_ = false;
  bool was_denied_word_ = false;
  bool denied_phrase_ = false;

  bool only_ = false;  // An "only" is waiting for what it is about.
  bool only_leads_ = false;
  bool focused_ = false;
  bool focused_zone_ = false;

  const Term* conjunction_ = nullptr;
  std::vector<int> joined_;  // Phrases that a list may start with.
  int list_ = -1;
  int member_ = 0;
  bool alternative_ = false;
  std::vector<std::size_t> shared_;
};

}  // namespace

void add_phrases(TermSpan terms, const std::optional<VerbGroup>& verb, bool attached, Statement& statement) {
  PhraseReader(terms, verb, attached, statement).run();
}

}  // namespace warrant::claims::prose
