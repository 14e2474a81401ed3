// What a sentence leaves behind for later ones: its topic, and the column that it asks about.
#include "claims/reading/sentence_reader.h"
#include "claims/reading/tidy.h"

namespace warrant::claims::sentences {

constexpr std::size_t kWordsOfTheTopic = 80;

// "The Falcon Drone's battery" and "the Falcon Drone Pro" are not the Falcon Drone.
bool SentenceReader::is_about_something_else(const Attempt& made) {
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
           (items[0].mention || (items.size() > 1 && items[1].mention));
  const auto at = static_cast<std::size_t>(name - items.begin());
  return is_unread_thing(at - 1) ||
         is_unread_thing(at + 1 < items.size() && items[at + 1].mark == '\'' ? at + 2 : at + 1);
}

// "IAH to ORD on May 25, flight HAT138" is about that flight from its first word, and not about the line before.
void SentenceReader::look_ahead_for_the_row() {
  const auto names_a_row = [](const Item& item) {
    return item.mention && !item.mention->rows.empty() && !item.mention->is_number() && !item.word;
  };
  const auto is_a_key = [](const Holding& holding) { return holding.column->role == ColumnRole::kKey; };
  const auto has_no_verb = [](const Piece& piece) {
    return piece.shape == PieceShape::kPhrase || std::ranges::count(piece.items, ':', &Item::mark) != 0;
  };
  if (pieces_.size() < 2 || !std::ranges::all_of(pieces_, has_no_verb) ||
      std::ranges::any_of(pieces_.front().items, names_a_row))
    return;
  std::vector<MentionPtr> names;
  for (const Piece& piece : pieces_) {
    for (const Item& item : piece.items) {
      if (names_a_row(item)) names.push_back(item.mention);
    }
  }
  if (names.size() != 1 || std::ranges::none_of(names[0]->holdings, is_a_key)) return;
  const ReferentPtr earlier = discourse_.referents.empty() ? nullptr : discourse_.referents.front();
  const bool is_alike =
      earlier && earlier->name && std::ranges::count(names[0]->rows, earlier->table, &NamedRow::table) != 0;
  if (is_alike) discourse_.remember(referent_named(vocabulary_, names[0], earlier->table));
}

void SentenceReader::remember_words(const Items& items) {
  std::vector<WordPtr>& words = discourse_.words;
  for (const Item& item : items) {
    if (item.is_content_word()) words.push_back(item.word);
    for (const Item& piece : item.otherwise) {
      if (piece.is_content_word()) words.push_back(piece.word);
    }
  }
  if (words.size() > kWordsOfTheTopic) words.erase(words.begin(), words.end() - kWordsOfTheTopic);
}

// "Revenue by region:" says what the bare amounts below it are.
void SentenceReader::read_lead_in(const Items& items) {
  discourse_.listed = nullptr;
  for (const Table& table : vocabulary_.catalog().tables()) {
    const Column* column = asked_column({vocabulary_, discourse_, text_}, items, {.table = &table}).first;
    if (column != nullptr && column->role == ColumnRole::kMeasure &&
        (discourse_.listed == nullptr || (!discourse_.referents.empty() && discourse_.referents.front() &&
                                          discourse_.referents.front()->table == &table)))
      discourse_.listed = discourse_.column = column;
  }
}

// "Which plan has roaming?" and "What's the lightest frame?" are statements that lack their subject.
void SentenceReader::remember_question(Items items) {
  if (!sentence_.is_question) return;
  discourse_.question.reset();
  if (items.size() <= 2 || std::ssize(items) > kLongestClause / 2 || !items.front().has(Tag::kChoosing)) return;
  items.erase(items.begin());
  if (items.front().mark == '\'') items.front() = said_word("is").front();
  std::erase_if(items, [](const Item& item) { return item.mark == '?'; });
  // The one who asks is "you" in the answer.
  for (Item& item : items) {
    item.span = {};
    for (Item& piece : item.otherwise) piece.span = {};
    const bool is_one_speaker = item.has(Tag::kOneSpeaker);
    if (item.role() == Role::kListener || item.role() == Role::kListeners || is_one_speaker)
      item.word = word_for(is_one_speaker                   ? (item.role() == Role::kSpeaker ? "you" : "your")
                           : item.role() == Role::kListener ? "we"
                                                            : "our");
  }
  name_the_speakers(items, discourse_, nullptr);
  discourse_.question = std::make_shared<const Items>(carried(std::move(items)));
}

// A reply that opens with a bare name, or with "That would be" and a name, says that it is what was asked for.
void SentenceReader::answer_the_question(Attempt& made) const {
  const Reading& best = made.readings.front();
  const auto is_a_name = [](const Item& item) { return item.mention && !item.mention->value && !item.is_optional; };
  const auto name = std::ranges::find_if(made.items, is_a_name);
  if (!discourse_.question || use_ == Use::kContext || granted_ || sentence_.is_title || name == made.items.end() ||
      std::ranges::any_of(
          made.items, [&](const Item& item) { return &item != &*name && (item.mention || item.is_content_word()); }) ||
      (!best.is_whole() && name->mention->candidates.empty()))
    return;
  // "It's 625 Nelson Road" gives a cell of the row that was asked about.
  if (best.is_whole() && best.subject && best.subject->single && best.subject->name != name->mention) return;
  const Items& asked = *discourse_.question;
  const Clause clause = analyse(asked, true);
  const auto verb = asked.begin() + (clause.verb() == nullptr ? 0 : clause.verb()->begin);
  // The name takes the place of a noun after "which", but not of words that choose among the rows.
  Attempt whole = attempt(Items(asked.begin(), verb - asked.begin() > 1 ? verb : asked.begin()) + Items{*name} +
                          Items(verb, asked.end()));
  const Reading& answer = whole.readings.front();
  if (whole.is_whole() && answer.doubt.empty() && !says_only_that_it_exists(answer)) {
    // It may have been put in the wrong place, and other names may follow with which it shares a rank.
    for (Reading& reading : whole.readings)
      reading.is_unsure = reading.is_unsure || verb - asked.begin() > 1 ||
                          (at_ + 1 < pieces_.size() && pieces_[at_ + 1].joint == Joint::kAnd);
    made = std::move(whole);
  } else if (best.doubt.empty()) {
    made.readings.front().doubt = kOnlyAName;
  }
}

// What a message asks about decides what a bare amount in the reply is.
void SentenceReader::read_question(const Items& items) {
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
        const auto covers = [&](TextSpan span) { return span.begin <= item.span.begin && item.span.begin < span.end; };
        const bool only_asks = item.word && (item.has(Tag::kQuestion) || item.has(Tag::kSpeech) ||
                                             item.has(Tag::kVague) || item.has(Tag::kYield) || item.has(Tag::kLight) ||
                                             item.has(Tag::kHedge) || item.has(Tag::kTotal) || !item.is_content_word());
        // "How much are two?" and "how much is a charger?" do not ask for its price.
        const bool is_several = item.mention && item.mention->is_number() && item.mention->value->units.empty() &&
                                item.mention->rows.empty();
        return is_several || (item.word && item.word->agent && covers(named)) ||
               (std::ranges::any_of(unread, covers) && !covers(named) && !only_asks);
      });
  if (asks_an_amount && column != nullptr && !column->traits.has(Trait::kMain) && column->kind == ColumnKind::kNumber &&
      about->name)
    discourse_.asks_something_else = true;
}

}  // namespace warrant::claims::sentences
