// Makes each piece of a sentence a whole clause, and reads it. Only the sentence*.cpp files include this.
#pragma once

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "claims/reading/draft.h"
#include "claims/reading/pieces.h"
#include "claims/reading/sentence.h"

namespace warrant::claims::sentences {

using Items = std::vector<Item>;
using Joint = Piece::Joint;
using PieceShape = Piece::Shape;

inline Items operator+(Items left, const Items& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

inline Items carried(Items items) {
  for (Item& item : items) item.is_carried = true;
  return items;
}

inline Items said_word(std::string_view word) { return {{.word = word_for(word), .is_carried = true}}; }

inline TextSpan span_of_items(const Items& items) {
  return items.empty() ? TextSpan{} : TextSpan{items.front().span.begin, items.back().span.end};
}

inline bool has_amount(const Items& items) {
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

  ReadSentence run(Items items) &&;

 private:
  // sentence.cpp
  [[nodiscard]] Attempt attempt(Items items, float extra = 0) const;
  static void keep_better(Attempt& best, Attempt other);
  void forgive_title_words(Reading& reading, const Items& items) const;
  void read_piece();
  [[nodiscard]] static bool alternative_is_a_name(const Piece& piece);
  void take_hedges(Piece& piece);
  void read_talk(const Piece& piece);
  [[nodiscard]] bool last_is_negated() const;
  void commit(Attempt made, const Items& own);

  // sentence_subjects.cpp
  [[nodiscard]] bool awaits_verb(const Piece& piece) const;
  void hold(const Piece& piece);
  bool joins_the_subject(const Piece& piece);
  [[nodiscard]] bool continues_a_list() const;
  static Items subject_of(const Items& items);
  void read_whole_clause(const Piece& piece);
  void conclude(const Items& items, const Items& own);
  [[nodiscard]] Attempt compared_with_the_other(const Items& items) const;
  [[nodiscard]] Items shared_time(const Items& clause) const;
  bool take_alternative(Attempt& clause, const Piece& next);
  void distribute(Items predicate, const Items& own);
  bool read_jointly(const Items& predicate);
  bool read_respectively(const Items& predicate);
  void remember_all();
  void remember_together(const Items& items, const Table* table);

  // sentence_phrases.cpp
  [[nodiscard]] std::vector<Items> hosts() const;
  static Items stand_in(const ReferentPtr& referent);
  void read_relative(const Piece& piece);
  void read_predicate(const Piece& piece);
  void read_phrase(const Piece& piece);
  bool join_to_the_last(const Piece& piece, float apart = cost::kUnreadWord);

  // sentence_topic.cpp
  [[nodiscard]] static bool is_about_something_else(const Attempt& made);
  void look_ahead_for_the_row();
  void remember_words(const Items& items);
  void read_lead_in(const Items& items);
  void read_question(const Items& items);
  void remember_question(Items items);
  void answer_the_question(Attempt& made) const;

  const Vocabulary& vocabulary_;
  std::string_view text_;
  Use use_;
  Discourse& discourse_;
  ReadSentence sentence_;
  Mood mood_ = Mood::kAsserted;
  MentionPtr we_;
  MentionPtr named_here_;  // The row that this sentence named last.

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

}  // namespace warrant::claims::sentences
