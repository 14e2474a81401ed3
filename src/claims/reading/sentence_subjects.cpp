// Main clauses, and subjects that wait for their verb or share one.
#include "claims/reading/sentence_reader.h"

namespace warrant::claims::sentences {

// A phrase before the sentence's first verb is its subject, or describes it.
bool SentenceReader::awaits_verb(const Piece& piece) const {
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

void SentenceReader::hold(const Piece& piece) {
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
bool SentenceReader::joins_the_subject(const Piece& piece) {
  if (piece.joint != Joint::kAside) return false;
  Items inner = piece.items;
  std::erase_if(inner, [](const Item& item) { return item.mark == ':'; });
  subjects_.back() = subjects_.back() + inner;
  return true;
}

bool SentenceReader::continues_a_list() const {
  const auto after = std::find_if(
      pieces_.begin() + static_cast<std::ptrdiff_t>(at_) + 1, pieces_.end(),
      [](const Piece& later) { return later.joint != Joint::kComma || later.shape != PieceShape::kPhrase; });
  return after != pieces_.end() && after->joint == Joint::kAnd && pieces_[at_].items.size() <= 2 &&
         pieces_[at_].items.back().mention;
}

Items SentenceReader::subject_of(const Items& items) {
  if (std::ssize(items) > kLongestClause) return {};
  const Clause clause = analyse(items);
  return {items.begin(), items.begin() + (last_of(clause.subject()) + 1)};
}

void SentenceReader::read_whole_clause(const Piece& piece) {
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
void SentenceReader::conclude(const Items& items, const Items& own) {
  fronted_ = fronted_ + shared_time(items);
  Attempt best = attempt(items + fronted_);
  if (!fronted_.empty() && !best.is_whole()) keep_better(best, attempt(fronted_ + items));
  if (!best.is_whole()) keep_better(best, compared_with_the_other(items + fronted_));
  // "visits in November and December" is one sum.
  while (at_ + 1 < pieces_.size() && take_alternative(best, pieces_[at_ + 1])) ++at_;
  fronted_.clear();
  has_verb_ = true;
  // "36 visits across May and June" is said of neither month.
  if (at_ + 1 < pieces_.size() && pieces_[at_ + 1].joint == Joint::kAnd && pieces_[at_ + 1].items.size() == 1 &&
      has_amount(items) && items.size() > 1 && items[items.size() - 2].word &&
      items[items.size() - 2].word->key == "across") {
    best = attempt(best.items + pieces_[at_ + 1].opening + pieces_[at_ + 1].items);
    for (Reading& reading : best.readings) reading.doubt = "The data does not give the two together.";
    ++at_;
  }
  commit(std::move(best), own);
  for (const Items& phrase : std::exchange(deferred_, {}))
    commit(attempt(carried(main_subjects_.front()) + said_word("is") + phrase), phrase);
}

// After two things have been set side by side, "the Marlow is $30 cheaper" says than which.
Attempt SentenceReader::compared_with_the_other(const Items& items) const {
  const auto compares = [](const Item& item) { return item.word && item.word->degree == Degree::kComparative; };
  const auto says_than = [](const Item& item) { return item.word_is(Preposition::kThan); };
  const std::vector<ReferentPtr>& pair = discourse_.gathered;
  if (pair.size() != 2 || std::ranges::none_of(items, compares) || std::ranges::any_of(items, says_than)) return {};
  const auto is_named = [&](const ReferentPtr& row) {
    return std::ranges::any_of(items, [&](const Item& item) {
      return item.mention && std::ranges::count(item.mention->rows, row->terms.front(), &NamedRow::term) != 0;
    });
  };
  if (is_named(pair.front()) == is_named(pair.back())) return {};
  return attempt(items + said_word("than") + stand_in(is_named(pair.front()) ? pair.back() : pair.front()));
}

// In "spent $5 on labour and $3 on food in May", May is said of both.
Items SentenceReader::shared_time(const Items& clause) const {
  const auto is_a_date = [](const Item& item) {
    return item.mention && item.mention->value && (item.mention->value->is_date || item.mention->value->could_be_year);
  };
  std::size_t last = at_;
  while (last + 1 < pieces_.size() && pieces_[last + 1].shape == PieceShape::kPhrase &&
         pieces_[last].joint != Joint::kAnd)
    ++last;
  if (last >= pieces_.size() || last == at_ || pieces_[last].joint != Joint::kAnd || !has_amount(clause) ||
      std::ranges::any_of(clause + fronted_, is_a_date))
    return {};
  const Items& tail = pieces_[last].items;
  const auto date = std::ranges::find_if(tail, is_a_date);
  auto opening = date;
  while (opening != tail.begin() && date != tail.end() && opening->role() != Role::kPreposition) --opening;
  return date != tail.end() && has_amount({tail.begin(), opening}) ? carried({opening, date + 1}) : Items();
}

bool SentenceReader::take_alternative(Attempt& clause, const Piece& next) {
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
void SentenceReader::distribute(Items predicate, const Items& own) {
  main_subjects_ = std::exchange(subjects_, {});
  if (std::exchange(neither_, false)) predicate = said_word("not") + predicate;
  if (main_subjects_.size() == 1)
    return conclude(main_subjects_.front() + predicate,
                    main_subjects_.front().front().span.begin + 80 > own.front().span.begin && sentence_.clauses.empty()
                        ? main_subjects_.front() + own
                        : own);
  has_verb_ = true;
  if (read_respectively(predicate) || read_jointly(predicate)) return;
  if (main_subjects_.size() == 2) std::erase_if(predicate, [](const Item& item) { return item.role() == Role::kBoth; });
  // "A and B each beat their goal"
  if (main_subjects_.back().size() > 1 && main_subjects_.back().back().role() == Role::kEvery)
    main_subjects_.back().pop_back();
  if (predicate.size() > 1 && predicate.front().role() == Role::kEvery) predicate.erase(predicate.begin());
  for (const Items& subject : main_subjects_) commit(attempt(subject + predicate + fronted_), subject + own);
  fronted_.clear();
  remember_all();
}

bool SentenceReader::read_jointly(const Items& predicate) {
  const Items& first = main_subjects_.front();
  MentionPtr all = first.back().mention;
  for (const Items& subject : std::span(main_subjects_).subspan(1))
    all = all && subject.back().mention ? either_of(*all, *subject.back().mention) : nullptr;
  const bool each = std::ranges::any_of(main_subjects_.back() + predicate, [](const Item& item) {
    return item.has(Tag::kEach) || item.role() == Role::kEvery;
  });
  Attempt joint;
  if (all && has_amount(predicate) && !each)
    joint = attempt(Items(first.begin(), first.end() - 1) +
                    Items{{.span = {first.back().span.begin, main_subjects_.back().back().span.end}, .mention = all}} +
                    predicate + fronted_);
  // "Ann and Ben are married"
  if (!all && main_subjects_.size() == 2 &&
      std::ranges::none_of(predicate, [](const Item& item) { return item.mention != nullptr; }))
    joint = attempt(first + predicate + said_word("to") + main_subjects_.back());
  const bool has_total = std::ranges::any_of(first + main_subjects_.back() + predicate,
                                             [](const Item& item) { return item.has(Tag::kTotal); });
  // Said of each, a sum would be false.
  if (joint.readings.empty() && has_total && has_amount(predicate) && !each)
    joint = attempt(first + said_word("and") + main_subjects_.back() + predicate);
  for (Reading& reading : joint.readings) reading.is_unsure = reading.is_unsure || (has_total && !reading.is_sum);
  if (joint.readings.empty() ||
      !(all || has_total ? has_total || (joint.is_whole() && joint.readings.front().is_sum)
                         : joint.is_whole() && joint.readings.front().subject->table == nullptr))
    return false;
  fronted_.clear();
  commit(std::move(joint), first + predicate);
  return true;
}

bool SentenceReader::read_respectively(const Items& predicate) {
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
void SentenceReader::remember_all() {
  if (discourse_.referents.empty() || !discourse_.referents.front() || !discourse_.referents.front()->name) return;
  Items names;
  for (const Items& subject : main_subjects_) names = names + subject;
  remember_together(names, discourse_.referents.front()->table);
}

void SentenceReader::remember_together(const Items& items, const Table* table) {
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

}  // namespace warrant::claims::sentences
