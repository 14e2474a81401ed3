#include "claims/reading/sentence.h"

#include "claims/reading/reasons.h"
#include "claims/reading/sentence_reader.h"
#include "claims/reading/talk.h"
#include "claims/reading/tidy.h"

namespace warrant::claims {
namespace sentences {
namespace {

bool names_two_rows(const Items& items) {
  std::vector<NamedRow> named;
  for (const Item& item : items) {
    if (!item.mention || item.mention->rows.empty() || item.mention->is_number() || item.word) continue;
    const NamedRow row = item.mention->rows.front();
    const auto is_another = [&](const NamedRow& other) { return other.table == row.table && other.term != row.term; };
    if (row.table != nullptr && std::ranges::any_of(named, is_another)) return true;
    named.push_back(row);
  }
  return false;
}

}  // namespace

ReadSentence SentenceReader::run(Items items) && {
  sentence_.is_title = use_ == Use::kHeading || (!items.empty() && items.back().mark == ':');
  join_reasons(vocabulary_, text_, items);
  mood_ = tidy(vocabulary_, items, sentence_);
  if (items.empty()) return std::move(sentence_);
  pieces_ = pieces_of(items);
  const std::string& speaker = vocabulary_.catalog().phrasings().speaker;
  if (!speaker.empty() && std::ranges::any_of(items, [](const Item& item) {
        return item.role() == Role::kSpeaker || item.role() == Role::kSpeakers;
      }))
    we_ = mention_of(speaker, vocabulary_);
  look_ahead_for_the_row();
  for (at_ = 0; at_ < pieces_.size(); ++at_) read_piece();
  for (const Items& subject : std::exchange(subjects_, {})) commit(attempt(subject), subject);
  for (const Items& phrase : std::exchange(deferred_, {})) read_phrase({.joint = Joint::kComma, .items = phrase});
  if (!fronted_.empty()) commit(attempt(fronted_), fronted_);
  remember_words(items);
  discourse_.has_two_of_a_kind = names_two_rows(items);
  if (use_ == Use::kContext) {
    read_question(items);
    remember_question(items);
  }
  if (use_ != Use::kContext && sentence_.is_title) read_lead_in(items);
  return std::move(sentence_);
}

Attempt SentenceReader::attempt(Items items, float extra) const {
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

void SentenceReader::keep_better(Attempt& best, Attempt other) {
  if (other.cost() < best.cost()) best = std::move(other);
}

void SentenceReader::forgive_title_words(Reading& reading, const Items& items) const {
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

void SentenceReader::read_piece() {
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
bool SentenceReader::alternative_is_a_name(const Piece& piece) {
  return piece.opening.front().mark == ',' && piece.items.size() == 1 && piece.items[0].mention &&
         !piece.items[0].mention->value;
}

// What a hedge wraps is still read, since it may be contradicted.
void SentenceReader::take_hedges(Piece& piece) {
  Items& items = piece.items;
  const auto hedge = std::ranges::find_if(items, [](const Item& item) {
    return !item.mention && (item.has(Tag::kHedge) || (item.has(Tag::kCondition) && item.role() != Role::kJoiner));
  });
  if (hedge == items.end()) return;
  is_hedged_ = true;
  conditional_ = conditional_ || hedge->has(Tag::kCondition) || hedge->role() == Role::kModal;
  const bool reports = hedge->is_content_word() && hedge->word->entry.verb > 0 && piece.shape == PieceShape::kClause &&
                       hedge + 2 < items.end() && !(hedge + 1)->word_is(Preposition::kTo);
  items.erase(reports ? items.begin() : hedge, hedge + (reports && (hedge + 1)->role() == Role::kRelative ? 2 : 1));
  if (!items.empty() && pieces_of(items).size() == 1) piece.shape = pieces_of(items).front().shape;
}

void SentenceReader::read_talk(const Piece& piece) {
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

bool SentenceReader::last_is_negated() const {
  return std::ranges::any_of(last_.items,
                             [](const Item& item) { return item.role() == Role::kNot || item.role() == Role::kNone; });
}

void SentenceReader::commit(Attempt made, const Items& own) {
  answer_the_question(made);
  before_last_ = discourse_;
  const bool names_its_row = std::ranges::any_of(made.items, [&](const Item& item) {
    return item.mention && made.readings.front().subject && item.mention == made.readings.front().subject->name &&
           !item.is_carried;
  });
  const bool repeats_its_row = made.readings.front().subject && made.readings.front().subject->name &&
                               std::ranges::count(made.items, made.readings.front().subject->name, &Item::mention) != 0;
  if (names_its_row) named_here_ = made.readings.front().subject->name;
  const bool has_its_row =
      made.readings.front().subject && made.readings.front().subject->name &&
      (sentence_.clauses.empty() || (repeats_its_row && made.readings.front().subject->name == named_here_));
  // "That invoice", after a sentence that named two.
  const bool may_be_the_other = !repeats_its_row && discourse_.has_two_of_a_kind;
  const bool is_a_label = std::ranges::count(made.items, ':', &Item::mark) != 0;
  for (Reading& reading : made.readings) {
    // A title describes what was looked for as often as what was found.
    const bool only_describes =
        sentence_.is_title && !reading.claims.empty() && reading.claims.front().formula.op == Op::kSome;
    const bool says_it_again = reading.column != nullptr && reading.column == discourse_.column &&
                               reading.column->kind == ColumnKind::kNumber && !is_a_label && reading.subject &&
                               (reading.subject->single || made.items.front().role() == Role::kPronoun ||
                                made.items.front().role() == Role::kDefinite) &&
                               !discourse_.referents.empty() && discourse_.referents.front() &&
                               reading.subject->terms == discourse_.referents.front()->terms && !names_its_row &&
                               !discourse_.amounts.empty();
    // Under "These have a waitlist:", "14 students" may be the waitlist.
    const bool strays = reading.column != nullptr && reading.column->kind == ColumnKind::kNumber &&
                        discourse_.listed != nullptr && discourse_.listed != reading.column;
    for (const ReferentPtr& earlier : repeats_its_row ? std::span<ReferentPtr>() : std::span(discourse_.referents)) {
      if (earlier && earlier->single) std::ranges::copy(earlier->terms, std::back_inserter(reading.could_be_about));
    }
    if (discourse_.lists_something_else && !has_its_row && reading.doubt.empty())
      reading.doubt = "The list is about something that the data does not have yet.";
    // A sum after words that were not understood may be over other rows than were read.
    reading.may_be_no_cell = reading.may_be_no_cell || may_be_the_other || (discourse_.is_lost && reading.is_sum);
    reading.is_unsure =
        reading.is_unsure || strays || may_be_the_other ||
        (discourse_.has_lost_its_lead_in && !has_its_row && !(reading.subject && reading.subject->single)) ||
        (discourse_.is_lost && !has_its_row) || only_describes || says_it_again;
  }
  const Reading& best = made.readings.front();
  if (use_ != Use::kContext) discourse_.is_lost = !best.unread.empty() && !granted_;
  if (use_ != Use::kContext && !granted_) discourse_.question.reset();
  for (const ReferentPtr& other : best.others) discourse_.remember(other);
  discourse_.remember_clues(vocabulary_.catalog(), made.items);
  const ReferentPtr& subject = best.subject;
  if (is_about_something_else(made)) {
    discourse_.remember(nullptr);
  } else if (subject && !subject->is_inferred && (best.is_whole() || subject->name || !subject->conditions.empty())) {
    discourse_.remember(subject);
  }
  if (best.column != nullptr && best.is_whole()) discourse_.column = best.column;
  discourse_.counted = best.is_about_a_set && best.is_whole() && has_amount(made.items) ? subject->table : nullptr;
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

}  // namespace sentences

ReadSentence read_sentence(const Vocabulary& vocabulary, std::string_view text, std::vector<Item> items, Use use,
                           Discourse& discourse) {
  return sentences::SentenceReader(vocabulary, text, use, discourse).run(std::move(items));
}

}  // namespace warrant::claims
