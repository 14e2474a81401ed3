#include "claims/reading/sentence.h"

#include <algorithm>
#include <utility>

#include "claims/reading/draft.h"
#include "claims/reading/pieces.h"
#include "claims/reading/talk.h"
#include "claims/reading/tidy.h"

namespace warrant::claims {
namespace {

using Items = std::vector<Item>;
using Joint = Piece::Joint;
using PieceShape = Piece::Shape;

constexpr std::size_t kRememberedWords = 80;

Items operator+(Items left, const Items& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

Items carried(Items items) {
  for (Item& item : items) item.is_carried = true;
  return items;
}

Items said_word(std::string_view word) { return {{.word = word_for(word), .is_carried = true}}; }

TextSpan span_of_items(const Items& items) {
  return items.empty() ? TextSpan{} : TextSpan{items.front().span.begin, items.back().span.end};
}

bool has_amount(const Items& items) {
  return std::ranges::any_of(items, [](const Item& item) {
    return item.mention && item.mention->is_number() && item.mention->rows.empty() &&
           !item.mention->value->could_be_year;
  });
}

// A clause made whole, and how it reads.
struct Attempt {
  Items items;
  std::vector<Reading> readings;

  [[nodiscard]] float cost() const { return readings.empty() ? cost::kUnreadWord * 1000 : readings.front().cost; }
  [[nodiscard]] bool is_whole() const {
    return !readings.empty() && readings.front().is_whole() && !readings.front().claims.empty();
  }
};

class SentenceReader {
 public:
  SentenceReader(const Vocabulary& vocabulary, std::string_view text, Use use, Discourse& discourse)
      : vocabulary_(vocabulary), text_(text), use_(use), discourse_(discourse) {}

  ReadSentence run(Items items) && {
    sentence_.is_title = use_ == Use::kHeading || (!items.empty() && items.back().mark == ':');
    mood_ = tidy(items, sentence_);
    if (items.empty()) return std::move(sentence_);
    pieces_ = pieces_of(items);
    const std::string& speaker = vocabulary_.catalog().phrasings().speaker;
    if (!speaker.empty() && std::ranges::any_of(items, [](const Item& item) {
          return item.role() == Role::kSpeaker || item.role() == Role::kSpeakers;
        }))
      we_ = mention_of(speaker, vocabulary_);
    for (at_ = 0; at_ < pieces_.size(); ++at_) read_piece();
    for (const Items& subject : std::exchange(subjects_, {})) commit(attempt(subject), subject);
    for (const Items& phrase : std::exchange(deferred_, {})) read_phrase({.joint = Joint::kComma, .items = phrase});
    if (!fronted_.empty()) commit(attempt(fronted_), fronted_);
    remember_words(items);
    if (use_ == Use::kContext) read_question(items);
    if (use_ != Use::kContext && sentence_.is_title) read_lead_in(items);
    return std::move(sentence_);
  }

 private:
  [[nodiscard]] Attempt attempt(Items items, float extra = 0) const {
    Attempt made{std::move(items)};
    const Scene scene{vocabulary_, discourse_, text_,
                      !sentence_.is_title && !granted_ && !(use_ == Use::kContext && sentence_.is_question)};
    made.readings = read_clause(scene, made.items);
    // In a graph, what "she" stands for may be the value: "She directed Night Ferry."
    const auto pronoun = std::ranges::find_if(
        made.items, [](const Item& item) { return item.role() == Role::kPronoun && !item.referent; });
    const ReferentPtr meant = discourse_.referents.empty() ? nullptr : discourse_.referents.front();
    if (!made.is_whole() && pronoun != made.items.end() && meant && meant->name && meant->single &&
        !meant->has_companion && use_ != Use::kContext) {
      Items named = made.items;
      named[static_cast<std::size_t>(pronoun - made.items.begin())] = {.span = pronoun->span, .mention = meant->name};
      if (std::vector<Reading> readings = read_clause(scene, named); readings.front().is_whole())
        made.readings = std::move(readings);
    }
    for (Reading& reading : made.readings) {
      reading.cost += extra;
      if (sentence_.is_title || granted_) forgive_title_words(reading, made.items);
    }
    return made;
  }

  static void keep_better(Attempt& best, Attempt other) {
    if (other.cost() < best.cost()) best = std::move(other);
  }

  void forgive_title_words(Reading& reading, const Items& items) const {
    std::erase_if(reading.unread, [&](TextSpan span) {
      const auto is_within = [&](const Item& item) { return item.span.begin < span.end && span.begin < item.span.end; };
      if (!std::ranges::all_of(items,
                               [&](const Item& item) { return !is_within(item) || is_title_word(item, vocabulary_); }))
        return false;
      reading.cost -=
          (cost::kUnreadWord - cost::kBareWording) * static_cast<float>(std::ranges::count_if(items, is_within));
      return true;
    });
  }

  void read_piece() {
    Piece& piece = pieces_[at_];
    const bool goes_on = talking_ &&
                         (piece.shape != PieceShape::kClause || piece.joint == Joint::kOr ||
                          (sentence_.is_question && piece.joint != Joint::kBut)) &&
                         piece.joint != Joint::kRelative && piece.joint != Joint::kBecause &&
                         piece.joint != Joint::kColon;
    const bool asks = sentence_.is_question && piece.joint != Joint::kRelative && piece.joint != Joint::kBecause &&
                      (at_ + 1 == pieces_.size() || piece.shape != PieceShape::kClause || at_ == 0 || talking_);
    talking_ = use_ != Use::kContext && (goes_on || asks || is_talk(piece));
    if (talking_) return read_talk(piece);
    take_hedges(piece);
    name_the_speakers(piece.items, discourse_, we_);
    if (piece.items.empty()) return;
    // "Is not paid or gift wrapped" denies both.
    if (piece.joint == Joint::kOr && last_is_negated() && subjects_.empty() && piece.items.size() <= 3)
      piece.shape = PieceShape::kPhrase;
    const bool is_alternative =
        piece.joint == Joint::kOr && !last_is_negated() && !neither_ && !alternative_is_a_name(piece);
    if (is_alternative && sentence_.hedge.end == 0) sentence_.alternative = piece.opening.back().span;
    if (piece.joint == Joint::kBecause) {
      Attempt reason = attempt(piece.opening + piece.items);
      keep_better(reason, attempt(carried(last_.items) + piece.opening + piece.items));
      return commit(std::move(reason), piece.opening + piece.items);
    }
    if (piece.joint == Joint::kRelative || piece.joint == Joint::kWhose || piece.joint == Joint::kWhere)
      return read_relative(piece);
    if (piece.shape == PieceShape::kPhrase) return awaits_verb(piece) ? hold(piece) : read_phrase(piece);
    if (piece.shape == PieceShape::kPredicate) return read_predicate(piece);
    read_whole_clause(piece);
  }

  // "Harbour Pictures, or HPX, ..."
  [[nodiscard]] static bool alternative_is_a_name(const Piece& piece) {
    return piece.opening.front().mark == ',' && piece.items.size() == 1 && piece.items[0].mention &&
           !piece.items[0].mention->value;
  }

  // What a hedge wraps is still read, since it may be contradicted.
  void take_hedges(Piece& piece) {
    Items& items = piece.items;
    const auto hedge = std::ranges::find_if(items, [](const Item& item) {
      return !item.mention && (item.has(Tag::kHedge) || (item.has(Tag::kCondition) && item.role() != Role::kJoiner));
    });
    if (hedge == items.end()) return;
    is_hedged_ = true;
    conditional_ = conditional_ || hedge->has(Tag::kCondition) || hedge->role() == Role::kModal;
    const bool reports = hedge->is_content_word() && hedge->word->entry.verb > 0 &&
                         piece.shape == PieceShape::kClause && hedge + 2 < items.end() &&
                         !(hedge + 1)->word_is(Preposition::kTo);
    items.erase(reports ? items.begin() : hedge, hedge + (reports && (hedge + 1)->role() == Role::kRelative ? 2 : 1));
    if (!items.empty() && pieces_of(items).size() == 1) piece.shape = pieces_of(items).front().shape;
  }

  void read_talk(const Piece& piece) {
    Items granted = taken_for_granted(piece.items);
    if (makes_a_promise(piece.items)) {
      sentence_.clauses.push_back(
          {span_of_items(piece.items), {{.doubt = "This offers something that the data does not show."}}});
      return;
    }
    if (granted.empty()) return sentence_.clauses.push_back({span_of_items(piece.items), {}, Mood::kTalk});
    granted_ = true;
    commit(attempt(granted), granted);
    granted_ = false;
    sentence_.clauses.back().mood = Mood::kGranted;
  }

  [[nodiscard]] bool last_is_negated() const {
    return std::ranges::any_of(
        last_.items, [](const Item& item) { return item.role() == Role::kNot || item.role() == Role::kNone; });
  }

  // A phrase before the sentence's first verb is its subject, or describes it.
  [[nodiscard]] bool awaits_verb(const Piece& piece) const {
    const auto is_main = [](const Piece& later) {
      return later.shape != PieceShape::kPhrase && later.joint != Joint::kRelative && later.joint != Joint::kWhose &&
             later.joint != Joint::kWhere && later.joint != Joint::kAside &&
             std::ranges::count(later.items, ':', &Item::mark) == 0;
    };
    const auto next = std::find_if(pieces_.begin() + static_cast<std::ptrdiff_t>(at_) + 1, pieces_.end(), is_main);
    if (next == pieces_.end() || next->joint == Joint::kBut || next->joint == Joint::kColon) return false;
    if (!has_verb_ || piece.joint == Joint::kBut) return true;
    // ", and the Summit Tent ($310) has ..."
    return piece.joint == Joint::kAnd && next->shape == PieceShape::kPredicate && next->joint == Joint::kAfterAside;
  }

  void hold(const Piece& piece) {
    const Item& first = piece.items.front();
    if (piece.joint == Joint::kBut) has_verb_ = false;
    if (first.role() == Role::kNone && at_ + 1 < pieces_.size() && pieces_[at_ + 1].joint == Joint::kOr) {
      neither_ = true;
      return subjects_.emplace_back(piece.items.begin() + 1, piece.items.end()), void();
    }
    if (subjects_.empty() && first.role() == Role::kPreposition && !has_amount(piece.items)) {
      fronted_ = fronted_ + piece.items;
    } else if (subjects_.empty() &&
               (first.role() == Role::kPreposition || (first.is_content_word() && first.word->is_participle() &&
                                                       piece.items.size() > 1 && !piece.items[1].is_content_word()))) {
      deferred_.push_back(piece.items);
    } else if (subjects_.empty() ||
               (piece.joint == Joint::kAnd && !(first.is_content_word() && first.word->is_participle())) ||
               (piece.joint == Joint::kOr && !alternative_is_a_name(piece)) ||
               (piece.joint == Joint::kComma && continues_a_list())) {
      subjects_.push_back(piece.items);
    } else {
      // An aside between the subject and its verb.
      Attempt aside = attempt(carried(subjects_.back()) + said_word("is") + piece.items);
      if (!aside.is_whole()) keep_better(aside, attempt(carried(subjects_.back()) + piece.opening + piece.items));
      if (!aside.is_whole() && piece.items.size() == 1 && piece.items[0].mention && !piece.items[0].mention->value)
        keep_better(aside, attempt(carried(subjects_.back()) + said_word("is") + said_word("abbreviated") +
                                   said_word("as") + piece.items));
      if (aside.is_whole() || !joins_the_subject(piece)) commit(std::move(aside), piece.items);
    }
  }

  // "Your reservation (ID: M05KNL) is ..."
  bool joins_the_subject(const Piece& piece) {
    if (piece.joint != Joint::kAside) return false;
    Items inner = piece.items;
    std::erase_if(inner, [](const Item& item) { return item.mark == ':'; });
    subjects_.back() = subjects_.back() + inner;
    return true;
  }

  [[nodiscard]] bool continues_a_list() const {
    const auto after = std::find_if(
        pieces_.begin() + static_cast<std::ptrdiff_t>(at_) + 1, pieces_.end(),
        [](const Piece& later) { return later.joint != Joint::kComma || later.shape != PieceShape::kPhrase; });
    return after != pieces_.end() && after->joint == Joint::kAnd && pieces_[at_].items.size() <= 2 &&
           pieces_[at_].items.back().mention;
  }

  // The last name before the piece, and the subject so far.
  [[nodiscard]] std::vector<Items> hosts() const {
    std::vector<Items> found;
    const Items& before = at_ > 0 && at_ <= pieces_.size() ? pieces_[at_ - 1].items : fronted_;
    const auto name =
        std::find_if(before.rbegin(), before.rend(), [](const Item& item) { return item.mention != nullptr; });
    if (name != before.rend() && !name->mention->candidates.empty() && name - before.rbegin() <= 1)
      found.push_back(carried({*name}));
    if (!subjects_.empty()) {
      found.push_back(carried(subjects_.back()));
    } else if (!discourse_.referents.empty() && discourse_.referents.front() && !sentence_.clauses.empty()) {
      found.push_back(stand_in(discourse_.referents.front()));
    }
    return found;
  }

  // A name can be a value as well as a subject, so it is repeated where there is one.
  static Items stand_in(const ReferentPtr& referent) {
    if (referent->name && referent->single) return {{.mention = referent->name, .is_carried = true}};
    return {{.word = word_for("it"), .referent = referent, .is_carried = true}};
  }

  void read_relative(const Piece& piece) {
    Attempt best;
    float extra = 0;
    const ReferentPtr row =
        discourse_.referents.empty() || sentence_.clauses.empty() ? nullptr : discourse_.referents.front();
    // In a table, "where" and "when" say more of the same row.
    if (piece.joint == Joint::kWhere && row && row->table != nullptr && !row->single)
      return commit(
          attempt(piece.items + said_word("in") + Items{{.word = word_for("it"), .referent = row, .is_carried = true}}),
          piece.items);
    for (const Items& host : hosts()) {
      if (piece.joint == Joint::kWhose) {
        keep_better(best, attempt(host + Items{{.mark = '\'', .is_carried = true}} + piece.items, extra));
      } else if (piece.joint == Joint::kWhere) {
        keep_better(best, attempt(piece.items + said_word("in") + host, extra));
        keep_better(best, attempt(piece.items + said_word("of") + host, extra));
        keep_better(best, attempt(host + Items{{.mark = '\'', .is_carried = true}} + piece.items, extra));
      } else {
        keep_better(best, attempt(piece.shape == PieceShape::kClause ? piece.items + host : host + piece.items, extra));
      }
      // What follows a name is about that name, if it can be at all.
      if (best.is_whole() || (host.front().mention && !host.front().mention->rows.empty())) break;
      extra += cost::kBareWording;
    }
    if (!best.is_whole() && join_to_the_last(piece)) return;
    if (best.readings.empty()) best = attempt(piece.items);
    commit(std::move(best), piece.items);
  }

  void read_predicate(const Piece& piece) {
    if (!subjects_.empty()) return distribute(piece.items, piece.items);
    Attempt best;
    const bool is_about_a_set =
        !last_.readings.empty() && last_.readings.front().is_about_a_set && has_amount(last_.items);
    if (is_about_a_set && join_to_the_last(piece)) return;
    const bool is_in_a_relative =
        at_ > 0 && pieces_[at_ - 1].joint == Joint::kRelative && piece.opening.front().mark != ',';
    for (const Items& subject : is_in_a_relative ? std::vector<Items>{subject_of(last_.items)} : main_subjects_) {
      if (main_subjects_.size() > 1) commit(attempt(carried(subject) + piece.items), piece.items);
      if (!subject.empty() && main_subjects_.size() <= 1) best = attempt(carried(subject) + piece.items);
    }
    if (main_subjects_.size() > 1) return;
    if (!best.is_whole() ||
        (best.readings.front().subject && !best.readings.front().subject->name && last_introduces_)) {
      for (const Items& host : hosts())
        keep_better(best,
                    attempt(host + piece.items, best.is_whole() && host.front().referent ? -cost::kByUnitAlone : 0));
    }
    if (best.readings.empty()) best = attempt(said_word("it") + piece.items);
    has_verb_ = true;
    commit(std::move(best), piece.items);
  }

  static Items subject_of(const Items& items) {
    if (std::ssize(items) > kLongestClause) return {};
    const Clause clause = analyse(items);
    return {items.begin(), items.begin() + (last_of(clause.subject()) + 1)};
  }

  void read_whole_clause(const Piece& piece) {
    Items own = subject_of(piece.items);
    if (!subjects_.empty() && !own.empty() && (piece.joint == Joint::kAnd || piece.joint == Joint::kOr)) {
      const Items predicate(piece.items.begin() + std::ssize(own), piece.items.end());
      subjects_.push_back(std::move(own));
      return distribute(predicate, piece.items);
    }
    const bool is_label = std::ranges::count(piece.items, ':', &Item::mark) != 0;
    if (is_label && (piece.joint == Joint::kAside || piece.joint == Joint::kComma) &&
        (!subjects_.empty() || !last_.items.empty()))
      return subjects_.empty() ? read_phrase(piece) : hold(piece);
    for (const Items& subject : std::exchange(subjects_, {})) commit(attempt(subject), subject);
    main_subjects_ = {std::move(own)};
    conclude(piece.items, piece.items);
  }

  // Reads a main clause, with the phrases that stood before it.
  void conclude(const Items& items, const Items& own) {
    Attempt best = attempt(items + fronted_);
    if (!fronted_.empty() && !best.is_whole()) keep_better(best, attempt(fronted_ + items));
    // "visits in November and December" is one sum.
    while (at_ + 1 < pieces_.size() && take_alternative(best, pieces_[at_ + 1])) ++at_;
    fronted_.clear();
    has_verb_ = true;
    commit(std::move(best), own);
    for (const Items& phrase : std::exchange(deferred_, {}))
      commit(attempt(carried(main_subjects_.front()) + said_word("is") + phrase), phrase);
  }

  bool take_alternative(Attempt& clause, const Piece& next) {
    const Item& last = clause.items.back();
    const bool is_summed = clause.is_whole() && (clause.readings.front().is_sum ||
                                                 (clause.readings.front().is_about_a_set && has_amount(clause.items)));
    if (!is_summed || (next.joint != Joint::kAnd && next.joint != Joint::kOr) || next.items.size() != 1 ||
        !last.mention || !next.items[0].mention)
      return false;
    const MentionPtr either = either_of(*last.mention, *next.items[0].mention);
    if (!either) return false;
    Items items = clause.items;
    items.back() = {.span = {last.span.begin, next.items[0].span.end}, .mention = either};
    clause = attempt(std::move(items));
    return true;
  }

  // "A and B cost $5" says it of each, "A and B total $5" of their sum, and "respectively" pairs them off.
  void distribute(Items predicate, const Items& own) {
    main_subjects_ = std::exchange(subjects_, {});
    if (std::exchange(neither_, false)) predicate = said_word("not") + predicate;
    if (main_subjects_.size() == 1)
      return conclude(
          main_subjects_.front() + predicate,
          main_subjects_.front().front().span.begin + 80 > own.front().span.begin && sentence_.clauses.empty()
              ? main_subjects_.front() + own
              : own);
    has_verb_ = true;
    if (read_respectively(predicate) || read_jointly(predicate)) return;
    for (const Items& subject : main_subjects_) commit(attempt(subject + predicate + fronted_), subject + own);
    fronted_.clear();
    remember_all();
  }

  bool read_jointly(const Items& predicate) {
    const Items& first = main_subjects_.front();
    MentionPtr all = first.back().mention;
    for (const Items& subject : std::span(main_subjects_).subspan(1))
      all = all && subject.back().mention ? either_of(*all, *subject.back().mention) : nullptr;
    const bool each = std::ranges::any_of(main_subjects_.back() + predicate, [](const Item& item) {
      return item.has(Tag::kEach) || item.role() == Role::kEvery;
    });
    Attempt joint;
    if (all && has_amount(predicate) && !each)
      joint =
          attempt(Items(first.begin(), first.end() - 1) +
                  Items{{.span = {first.back().span.begin, main_subjects_.back().back().span.end}, .mention = all}} +
                  predicate + fronted_);
    // "Ann and Ben are married"
    if (!all && main_subjects_.size() == 2 &&
        std::ranges::none_of(predicate, [](const Item& item) { return item.mention != nullptr; }))
      joint = attempt(first + predicate + said_word("to") + main_subjects_.back());
    const bool has_total =
        std::ranges::any_of(first + predicate, [](const Item& item) { return item.has(Tag::kTotal); });
    if (joint.readings.empty() || !(all ? has_total || (joint.is_whole() && joint.readings.front().is_sum)
                                        : joint.is_whole() && joint.readings.front().subject->table == nullptr))
      return false;
    fronted_.clear();
    commit(std::move(joint), first + predicate);
    return true;
  }

  bool read_respectively(const Items& predicate) {
    const auto is_it = [](const Item& item) { return item.role() == Role::kRespectively; };
    const std::size_t count = main_subjects_.size();
    const bool stands_alone =
        at_ + count < pieces_.size() && pieces_[at_ + count].items.size() == 1 && is_it(pieces_[at_ + count].items[0]);
    if (at_ + count > pieces_.size() || (!stands_alone && !is_it(pieces_[at_ + count - 1].items.back())) ||
        !predicate.back().mention)
      return false;
    Items last = pieces_[at_ + count - 1].items;
    std::erase_if(last, is_it);
    if (last.empty()) return false;
    const Items before(predicate.begin(), predicate.end() - 1);
    const Items after(last.begin() + 1, last.end());
    for (std::size_t i = 0; i < count; ++i) {
      const Items value = i == 0           ? Items{predicate.back()}
                          : i + 1 == count ? Items{last.front()}
                                           : pieces_[at_ + i].items;
      commit(attempt(carried(main_subjects_[i] + before) + value + carried(after)), value);
    }
    at_ += count - (stands_alone ? 0 : 1);
    remember_all();
    return true;
  }

  // For "they".
  void remember_all() {
    if (discourse_.referents.empty() || !discourse_.referents.front() || !discourse_.referents.front()->name) return;
    Items names;
    for (const Items& subject : main_subjects_) names = names + subject;
    remember_together(names, discourse_.referents.front()->table);
  }

  void remember_together(const Items& items, const Table* table) {
    Referent all{.table = table, .base = {.op = Op::kNamed, .table = table}, .several = true};
    int names = 0;
    for (const Item& item : items) {
      if (!item.mention || item.is_optional || std::ranges::count(item.mention->rows, table, &NamedRow::table) == 0)
        continue;
      const ReferentPtr one = referent_named(vocabulary_, item.mention, table);
      if (std::ranges::find_first_of(all.terms, one->terms) != all.terms.end()) continue;
      all.terms.insert(all.terms.end(), one->terms.begin(), one->terms.end());
      all.base.literal.text += (names++ == 0 ? "" : " and ") + one->base.literal.text;
      all.name = item.mention;
    }
    all.base.literal.terms = all.terms;
    if (names > 1) discourse_.remember(std::make_shared<const Referent>(std::move(all)));
  }

  // A phrase with no verb takes the place of the last one, describes a name before it, or stands alone.
  void read_phrase(const Piece& piece) {
    const Items& own = piece.items;
    Attempt best;
    // "ORD to DEN on May 14, flight HAT238" describes one row.
    const bool names_a_row = std::ranges::any_of(own, [&](const Item& item) {
      return item.mention && last_introduces_ &&
             std::ranges::count(item.mention->rows, last_.readings.front().subject->table, &NamedRow::table) != 0;
    });
    if (names_a_row && piece.joint != Joint::kAnd && !last_.readings.front().is_about_a_set && join_to_the_last(piece))
      return;
    if (!last_.items.empty() && std::ssize(last_.items) <= kLongestClause &&
        (piece.joint == Joint::kAnd || piece.joint == Joint::kOr || piece.joint == Joint::kComma ||
         piece.joint == Joint::kBut)) {
      const Clause last = analyse(last_.items);
      const int end = last.size() - 1;
      const int phrase = last.position(end).place == Place::kVerb ? end : first_of(last.phrase_of(end));
      const int with_preposition = own.front().role() == Role::kPreposition || last.position(end).preposition < 0
                                       ? phrase
                                       : last.position(end).preposition + 1;
      // After a comma alone, a name more likely describes the one before it.
      const float extra = piece.joint == Joint::kComma && !continues_a_list() ? cost::kFromContext : 0;
      for (const int cut : {with_preposition,
                            last.verb() == nullptr ? with_preposition : std::min(last.verb()->end, with_preposition)}) {
        if (cut > 0 && (best.readings.empty() || cut != with_preposition))
          keep_better(best, attempt(carried({last_.items.begin(), last_.items.begin() + cut}) + own,
                                    extra + (cut == with_preposition ? 0 : cost::kTie * 2)));
      }
      // "and the Summit Tent $310"
      const auto name = std::ranges::find_if(own, [](const Item& item) { return item.mention != nullptr; });
      if (last.verb() != nullptr && name != own.end() && name + 1 != own.end() && !name->mention->value)
        keep_better(
            best,
            attempt(Items(own.begin(), name + 1) +
                        carried({last_.items.begin() + last.verb()->begin, last_.items.begin() + last.verb()->end}) +
                        Items(name + 1, own.end()),
                    cost::kDerivedWord));
    }
    const bool is_aside = piece.joint == Joint::kComma || piece.joint == Joint::kAside;
    const bool is_label = std::ranges::count(own, ':', &Item::mark) != 0;
    float extra = 0;
    for (const Items& host : piece.joint == Joint::kStart ? std::vector<Items>() : hosts()) {
      const bool is_near = host.front().span.end != 0 && host.front().mention;
      if (is_near && !is_aside) continue;
      const Items link = is_label ? Items{{.mark = '\'', .is_carried = true}} : said_word("is");
      keep_better(best, attempt(host + link + own, extra));
      if (is_near && host.front().mention->rows.size() == 1 && host.front().mention->rows.front().table == nullptr &&
          !is_label && own.size() == 1)
        keep_better(best, attempt(host + link + said_word("in") + own, extra));
      if (!is_label && (!is_near || !best.is_whole()))
        keep_better(best, attempt(host + own, extra + cost::kDerivedWord));
      // An aside on a thing of a graph is about that thing or nothing.
      if (is_near && piece.joint == Joint::kAside && !host.front().mention->rows.empty() &&
          host.front().mention->rows.front().table == nullptr)
        return commit(std::move(best), own);
      extra += cost::kDerivedWord;
    }
    keep_better(best, attempt(own, piece.joint == Joint::kStart ? 0 : cost::kUnsaidWord));
    const bool mends_the_last =
        !last_.items.empty() && !last_.is_whole() && piece.joint != Joint::kAnd && piece.joint != Joint::kOr;
    if ((!best.is_whole() || mends_the_last) && join_to_the_last(piece, best.cost())) return;
    // A bare amount is surely a row's own only right after its name.
    const bool follows_a_name =
        at_ > 0 && pieces_[at_ - 1].items.back().mention && !pieces_[at_ - 1].items.back().mention->value &&
        !pieces_[at_ - 1].items.back().mention->rows.empty() && std::ranges::none_of(own, &Item::is_content_word) &&
        own.size() == 1 && own[0].mention && own[0].mention->is_number() && !own[0].mention->value->units.empty() &&
        own[0].mention->value->units.front()->is_money();
    const bool is_bare =
        !is_label && piece.joint != Joint::kStart && !follows_a_name && has_amount(own) &&
        (std::ranges::none_of(
             own, [](const Item& item) { return item.is_content_word() || (item.mention && !item.mention->value); }) &&
         (piece.joint != Joint::kAnd || !best.items.front().is_carried ||
          last_.readings.front().column == best.readings.front().column));
    for (Reading& reading : best.readings) reading.is_unsure = reading.is_unsure || is_bare;
    // In "teaches A and B on Friday", the Friday may be A's too.
    const bool has_a_rider = piece.joint == Joint::kAnd && own.size() > 2 && own[0].mention && !own[0].mention->value &&
                             own[1].role() == Role::kPreposition && best.items.front().is_carried &&
                             last_.items.back().mention && !last_.items.back().mention->value && own.back().mention &&
                             !own.back().mention->is_number();
    Attempt shared = has_a_rider ? attempt(carried(last_.items) + Items(own.begin() + 1, own.end())) : Attempt();
    for (Reading& reading : shared.readings) reading.is_unsure = true;
    if (shared.is_whole() && shared.readings.front().subject->table != nullptr) commit(std::move(shared), own);
    commit(std::move(best), own);
  }

  // Reads the last clause again with this piece in it, if that accounts for more.
  bool join_to_the_last(const Piece& piece, float apart = cost::kUnreadWord) {
    if (last_.items.empty() || sentence_.clauses.empty() || sentence_.clauses.back().mood == Mood::kTalk) return false;
    Discourse after = std::exchange(discourse_, before_last_);
    Items inner = piece.items;
    std::erase_if(inner, [](const Item& item) { return item.mark == ':'; });
    Attempt joined = attempt(last_.items + piece.opening + inner);
    const bool is_better = joined.cost() + cost::kUntoldWord / 2 < last_.cost() + apart &&
                           joined.readings.front().unread.size() <= last_.readings.front().unread.size();
    if (!is_better) {
      discourse_ = std::move(after);
      return false;
    }
    const TextSpan first = sentence_.clauses.back().span;
    sentence_.clauses.pop_back();
    commit(std::move(joined), piece.items);
    sentence_.clauses.back().span.begin = first.begin;
    return true;
  }

  void commit(Attempt made, const Items& own) {
    before_last_ = discourse_;
    const bool names_its_row = std::ranges::any_of(made.items, [&](const Item& item) {
      return item.mention && made.readings.front().subject && item.mention == made.readings.front().subject->name &&
             !item.is_carried;
    });
    const bool has_its_row = names_its_row || (made.readings.front().subject && made.readings.front().subject->name &&
                                               sentence_.clauses.empty());
    const bool is_a_label = std::ranges::count(made.items, ':', &Item::mark) != 0;
    for (Reading& reading : made.readings) {
      // A title describes what was looked for as often as what was found.
      const bool only_describes =
          sentence_.is_title && !reading.claims.empty() && reading.claims.front().formula.op == Op::kSome;
      const bool says_it_again = reading.column != nullptr && reading.column == discourse_.column &&
                                 reading.column->kind == ColumnKind::kNumber && !is_a_label && reading.subject &&
                                 reading.subject->single && !discourse_.referents.empty() &&
                                 discourse_.referents.front() &&
                                 reading.subject->terms == discourse_.referents.front()->terms && !names_its_row &&
                                 !discourse_.amounts.empty();
      // Under "These have a waitlist:", "14 students" may be the waitlist.
      const bool strays = reading.column != nullptr && reading.column->kind == ColumnKind::kNumber &&
                          discourse_.listed != nullptr && discourse_.listed != reading.column;
      reading.is_unsure =
          reading.is_unsure || strays || (discourse_.is_lost && !has_its_row) || only_describes || says_it_again;
    }
    const Reading& best = made.readings.front();
    if (use_ != Use::kContext) discourse_.is_lost = !best.unread.empty() && !granted_;
    for (const ReferentPtr& other : best.others) discourse_.remember(other);
    const ReferentPtr& subject = best.subject;
    if (is_about_something_else(made)) {
      discourse_.remember(nullptr);
    } else if (subject && (best.is_whole() || subject->name || !subject->conditions.empty())) {
      discourse_.remember(subject);
    }
    if (best.column != nullptr && best.is_whole()) discourse_.column = best.column;
    if (best.is_sum) discourse_.amounts.clear();
    if (!best.is_sum) discourse_.amounts.insert(discourse_.amounts.end(), best.amounts.begin(), best.amounts.end());
    last_introduces_ = subject && subject->introduced;
    const bool says_nothing =
        best.unread.empty() && best.claims.empty() && best.doubt.empty() && (sentence_.is_title || granted_);
    sentence_.clauses.push_back({span_of_items(own), made.readings,
                                 says_nothing ? Mood::kTalk
                                 : is_hedged_ ? Mood::kHedged
                                              : mood_});
    if (conditional_) {
      for (ReadClause& clause : sentence_.clauses) {
        for (Reading& reading : clause.readings) reading.doubt = "It is only supposed.";
        clause.mood = clause.mood == Mood::kTalk ? clause.mood : Mood::kHedged;
      }
    }
    last_ = std::move(made);
  }

  // "The Falcon Drone's battery" and "the Falcon Drone Pro" are not the Falcon Drone.
  [[nodiscard]] static bool is_about_something_else(const Attempt& made) {
    const Reading& best = made.readings.front();
    const Items& items = made.items;
    const auto is_unread_thing = [&](std::size_t at) {
      if (at >= items.size() || std::ranges::none_of(best.unread, [&](TextSpan span) {
            return span.begin <= items[at].span.begin && items[at].span.begin < span.end;
          }))
        return false;
      return items[at].mention
                 ? items[at].mention->is_unknown()
                 : items[at].is_content_word() && !items[at].has(Tag::kSpeech) && !items[at].has(Tag::kQuestion) &&
                       !items[at].has(Tag::kVague) && items[at].word->entry.verb <= items[at].word->entry.noun &&
                       concepts_named(items[at].word->base).empty() && !items[at].has(Tag::kLeadIn);
    };
    const auto name = std::ranges::find_if(
        items, [&](const Item& item) { return best.subject && item.mention && item.mention == best.subject->name; });
    if (name == items.end())
      return !items.empty() && (is_unread_thing(0) || (items[0].role() == Role::kDefinite && is_unread_thing(1))) &&
             items[items[0].mention ? 0 : 1].mention;
    const auto at = static_cast<std::size_t>(name - items.begin());
    return is_unread_thing(at - 1) ||
           is_unread_thing(at + 1 < items.size() && items[at + 1].mark == '\'' ? at + 2 : at + 1);
  }

  void remember_words(const Items& items) {
    std::vector<WordPtr>& words = discourse_.words;
    for (const Item& item : items) {
      if (item.is_content_word()) words.push_back(item.word);
      for (const Item& piece : item.otherwise) {
        if (piece.is_content_word()) words.push_back(piece.word);
      }
    }
    if (words.size() > kRememberedWords) words.erase(words.begin(), words.end() - kRememberedWords);
  }

  // "Revenue by region:" says what the bare amounts below it are.
  void read_lead_in(const Items& items) {
    discourse_.listed = nullptr;
    for (const Table& table : vocabulary_.catalog().tables()) {
      const Column* column = asked_column({vocabulary_, discourse_, text_}, items, {.table = &table}).first;
      if (column != nullptr && column->role == ColumnRole::kMeasure &&
          (discourse_.listed == nullptr || (!discourse_.referents.empty() && discourse_.referents.front() &&
                                            discourse_.referents.front()->table == &table)))
        discourse_.listed = discourse_.column = column;
    }
  }

  // What a message asks about decides what a bare amount in the reply is.
  void read_question(const Items& items) {
    discourse_.asks_something_else = false;
    // A row that a message names is what it is about, however the rest of it was read.
    const auto name = std::ranges::find_if(items, [](const Item& item) {
      return item.mention && !item.word && !item.mention->rows.empty() && !item.mention->is_number();
    });
    if (name != items.end() &&
        (discourse_.referents.empty() ||
         (discourse_.referents.front() && !discourse_.referents.front()->name && sentence_.is_question)))
      discourse_.remember(referent_named(vocabulary_, name->mention, name->mention->rows.front().table));
    const ReferentPtr about = discourse_.referents.empty() ? nullptr : discourse_.referents.front();
    for (const Item& item : items) {
      const auto is_a_person = [](const Holding& holding) { return holding.column->traits.has(Trait::kPerson); };
      if (item.mention && !discourse_.you && !sentence_.is_question &&
          std::ranges::any_of(item.mention->holdings, is_a_person) && item.mention->rows.empty())
        discourse_.you = item.mention;
    }
    if (!about || sentence_.clauses.empty()) return;
    if (about->name && about->table != nullptr && sentence_.is_question) remember_together(items, about->table);
    if (!sentence_.is_question) return;
    const Column* column = nullptr;
    TextSpan named;
    std::tie(column, named) = asked_column({vocabulary_, discourse_, text_}, items, *about);
    discourse_.column = column;
    const bool asks_an_amount =
        std::ranges::any_of(items, [](const Item& item) { return item.word && item.word->key == "much"; });
    const std::vector<TextSpan>& unread = sentence_.clauses.back().readings.front().unread;
    discourse_.asks_something_else =
        (asks_an_amount || column != nullptr) && about->name && std::ranges::any_of(items, [&](const Item& item) {
          const auto covers = [&](TextSpan span) {
            return span.begin <= item.span.begin && item.span.begin < span.end;
          };
          const bool only_asks =
              item.word &&
              (item.has(Tag::kQuestion) || item.has(Tag::kSpeech) || item.has(Tag::kVague) || item.has(Tag::kYield) ||
               item.has(Tag::kLight) || item.has(Tag::kHedge) || item.has(Tag::kTotal) || !item.is_content_word());
          return std::ranges::any_of(unread, covers) && !covers(named) && !only_asks;
        });
    if (asks_an_amount && column != nullptr && !column->traits.has(Trait::kMain) &&
        column->kind == ColumnKind::kNumber && about->name)
      discourse_.asks_something_else = true;
  }

  const Vocabulary& vocabulary_;
  std::string_view text_;
  Use use_;
  Discourse& discourse_;
  ReadSentence sentence_;
  Mood mood_ = Mood::kAsserted;
  MentionPtr we_;

  std::vector<Piece> pieces_;
  std::size_t at_ = 0;
  std::vector<Items> subjects_;       // They still wait for their verb.
  std::vector<Items> main_subjects_;  // Of the last main clause.
  std::vector<Items> deferred_;       // Participles that stood before the subject.
  Items fronted_;
  Attempt last_;
  Discourse before_last_;
  bool has_verb_ = false;
  bool neither_ = false;
  bool talking_ = false;
  bool granted_ = false;
  bool is_hedged_ = false;
  bool conditional_ = false;
  bool last_introduces_ = false;
};

}  // namespace

ReadSentence read_sentence(const Vocabulary& vocabulary, std::string_view text, std::vector<Item> items, Use use,
                           Discourse& discourse) {
  return SentenceReader(vocabulary, text, use, discourse).run(std::move(items));
}

}  // namespace warrant::claims
