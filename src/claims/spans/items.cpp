#include "claims/spans/items.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/confidence.h"
#include "claims/english/lexicon.h"
#include "claims/limits.h"
#include "claims/spans/calendar.h"
#include "claims/spans/value_reader.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace {

constexpr std::size_t kLongestSpelling = 4;  // In tokens.
constexpr std::size_t kMostDescribed = 8;    // Words that more cells have describe none of them.
constexpr std::size_t kLongestUnknownName = 10;

// It is in no class that gives it a part in the grammar. The classes from kHandling on only say what it may refer to.
bool is_plain_word(const Word& word) {
  return (word.tags << (word.tags.size() - static_cast<std::size_t>(Tag::kHandling))).none();
}

// Where the catalog has the things that a name may mean.
void locate(Mention& mention, const Catalog& catalog) {
  const knowledge::Knowledge& knowledge = catalog.knowledge();
  for (const Candidate& candidate : mention.candidates) {
    const TermId term = candidate.term;
    const std::vector<const Table*> tables = catalog.tables_of(term);
    for (const Table* table : tables) mention.rows.push_back({table, term});
    if (tables.empty() && (!catalog.predicates().empty() || catalog.tables().empty()) && !knowledge.is_literal(term))
      mention.rows.push_back({nullptr, term});
    for (const TermId relation : knowledge.relations_to(term)) {
      if (const Column* predicate = catalog.predicate(relation)) mention.holdings.push_back({predicate, term});
      for (const Table& table : catalog.tables()) {
        for (const Column& column : table.columns) {
          if (column.relation->id == relation && !column.is_private &&
              knowledge.occurs_in(*table.source, relation, term))
            mention.holdings.push_back({&column, term});
        }
      }
    }
  }
}

class ItemFinder {
 public:
  ItemFinder(std::span<const Token> tokens, const Vocabulary& vocabulary, const knowledge::Date& now)
      : tokens_(tokens),
        vocabulary_(vocabulary),
        now_(now),
        tells_of_a_multiple_(std::ranges::any_of(tokens, is_a_multiple)),
        tells_of_change_(std::ranges::any_of(tokens, [](const Token& token) {
          if (is_a_multiple(token)) return true;
          return token.word && (token.word->has(Tag::kRise) || token.word->has(Tag::kFall)) &&
                 token.word->entry.verb > 0 &&
                 (token.word->inflection != Inflection::kBase || token.word->entry.adverb > 0);
        })) {}

  [[nodiscard]] std::vector<Item> run() const {
    std::vector<Item> items;
    for (std::size_t at = 0; at < tokens_.size();) at = read(at, items, true);
    return items;
  }

  [[nodiscard]] MentionPtr whole() const {
    Mention mention{.text = std::string(text_between(tokens_.front(), tokens_.back()))};
    const std::size_t first =
        tokens_.size() > 1 && tokens_[0].role_is(Role::kDefinite) && name_at(0).length != tokens_.size() ? 1 : 0;
    if (NameMatch name = name_at(first); first + name.length == tokens_.size())
      mention.candidates = std::move(name.candidates);
    if (const auto value = read_value(tokens_, 0); value && value->length == tokens_.size())
      mention.value = value->value;
    locate(mention, vocabulary_.catalog());
    return std::make_shared<const Mention>(std::move(mention));
  }

 private:
  [[nodiscard]] TextSpan span_of(std::size_t at, std::size_t length) const {
    return {tokens_[at].span.begin, tokens_[at + length - 1].span.end};
  }

  // Gives the place after what it added.
  std::size_t read(std::size_t at, std::vector<Item>& items, bool with_unknown_names) const {
    std::vector<Item> known;
    std::size_t end = read_known(at, known);
    const std::size_t run = with_unknown_names ? unknown_name_at(at) : 0;
    const bool is_found = known.size() == 1 && known[0].mention && end >= at + run;
    if (run == 0 || is_found) {
      std::ranges::move(known, std::back_inserter(items));
      return end;
    }
    if (is_a_namesake(known, end - at, run)) {
      items.push_back({.span = span_of(at, run),
                       .mention = std::make_shared<const Mention>(
                           Mention{std::string(text_between(tokens_[at], tokens_[at + run - 1]))})});
      return at + run;
    }
    while (end < at + run) end = read(end, known, false);
    if (end == at + run) {
      items.push_back({.span = span_of(at, run),
                       .mention = std::make_shared<const Mention>(
                           Mention{std::string(text_between(tokens_[at], tokens_[end - 1]))}),
                       .otherwise = std::move(known)});
    } else {
      std::ranges::move(known, std::back_inserter(items));
    }
    return end;
  }

  // "Union Station" is not short for Union Plaza. `length` tokens of the `run` of capitals were found as `known`.
  [[nodiscard]] bool is_a_namesake(std::span<const Item> known, std::size_t length, std::size_t run) const {
    const Mention* name = known.size() == 1 ? known.front().mention.get() : nullptr;
    const auto goes_on_otherwise = [&](const Candidate& candidate) {
      return candidate.confidence == confidence::kShortName &&
             words_of(vocabulary_.knowledge().display(candidate.term)).size() == run;
    };
    return name != nullptr && !name->value && name->rows.empty() && length + 1 == run &&
           std::ranges::all_of(name->candidates, goes_on_otherwise);
  }

  std::size_t read_known(std::size_t at, std::vector<Item>& items) const {
    NameMatch name = name_at(at);
    if (const std::size_t length = read_multiple(at, name.length, items); length != 0) return at + length;
    Mention mention;
    std::size_t length = read_stated(at, mention);
    if (name.length <= length) find_quarter(mention, length, name);
    // "1002" in "Order 1002" is part of a name; "8 inch" is a name and an amount at once.
    if (name.length > length) mention = {};
    if (name.length >= length && name.length > 0) {
      length = name.length;
      mention.candidates = std::move(name.candidates);
      locate(mention, vocabulary_.catalog());
    }
    // "The hotel" is no short name of all that have the word.
    const bool is_a_common_noun = length == 1 && !tokens_[at].is_capitalised() && mention.candidates.size() > 2 &&
                                  mention.candidates.front().confidence < confidence::kListed;
    if (const std::size_t described = length == 0 && idiom_at(at) == nullptr ? read_description(at, items) : 0;
        described != 0)
      return at + described;
    if (length == 0 || is_a_common_noun || (!mention.value && are_only_words(at, length, mention)))
      return read_words(at, items);
    mention.text = text_between(tokens_[at], tokens_[at + length - 1]);
    const Token& last = tokens_[at + length - 1];
    mention.is_plural =
        last.word && last.word->plural && !mention.candidates.empty() &&
        !knowledge::name_key(vocabulary_.knowledge().display(mention.candidates.front().term)).ends_with(last.key);
    Item item{.span = span_of(at, length)};
    // "Five weeks" is a length of time, and a number of a table's weeks.
    const bool counts_periods = length == 2 && mention.is_number() && !mention.value->units.empty() &&
                                mention.value->units.front()->dimension == "time" && last.word &&
                                vocabulary_.has_word(*last.word) && mention.candidates.empty();
    if (const auto number = counts_periods ? read_value(tokens_.first(at + 1), at) : std::nullopt) {
      item.otherwise = {{.span = tokens_[at].span,
                         .mention = std::make_shared<const Mention>(
                             Mention{.text = std::string(tokens_[at].text), .value = number->value})},
                        {last.span, last.word}};
    } else if (may_be_words(at, length, mention)) {
      std::size_t end = at;
      while (end < at + length) end = read_words(end, item.otherwise);
      if (end != at + length) return read_words(at, items);
    }
    if (length == 1 && !item.otherwise.empty() && !last.is_capitalised()) item.word = last.word;
    item.mention = std::make_shared<const Mention>(std::move(mention));
    items.push_back(std::move(item));
    return at + length;
  }

  // "More than doubled" as "grew", "more than 2" and "times", unless a name is as long. Gives how many tokens it took.
  std::size_t read_multiple(std::size_t at, std::size_t name, std::vector<Item>& items) const {
    const std::optional<ValueMatch> match = tells_of_a_multiple_ ? read_value(tokens_, at, false) : std::nullopt;
    if (!match || match->form == ValueMatch::Form::kPlain || match->length <= name) return 0;
    const TextSpan span = span_of(at, match->length);
    if (match->form == ValueMatch::Form::kChange) items.push_back({span, word_for("grew")});
    const std::string text(text_between(tokens_[at], tokens_[at + match->length - 1]));
    items.push_back({.span = span,
                     .mention = std::make_shared<const Mention>(
                         Mention{.text = text, .value = match->value, .is_in_words = true})});
    items.push_back({span, word_for("times")});
    return match->length;
  }

  // "Q1 2026" and "the first quarter" for a cell "2026-Q1".
  void find_quarter(const Mention& mention, std::size_t length, NameMatch& name) const {
    constexpr int kMonthsInQuarter = 3;
    if (std::ssize(mention.months) != kMonthsInQuarter || mention.value->date.month % kMonthsInQuarter != 1) return;
    const knowledge::Knowledge& knowledge = vocabulary_.knowledge();
    const std::string quarter = fmt::format("q{}", (mention.value->date.month / kMonthsInQuarter) + 1);
    const std::string year = std::to_string(mention.value->date.year);
    NameMatch found{.length = length};
    const auto consider = [&](TermId cell) {
      const std::string key = knowledge::name_key(knowledge.display(cell));
      const std::string rest = replace_all(replace_all(replace_all(key, quarter, ""), "fy", ""), " ", "");
      const bool is_its_year = mention.value->date.year == 0 ? rest.size() <= 4 && std::ranges::all_of(rest, is_digit)
                                                             : rest == year || rest == year.substr(2);
      if (is_its_year && std::ranges::count(found.candidates, cell, &Candidate::term) == 0)
        found.candidates.push_back({cell, confidence::kListed});
    };
    for (const std::string& word : {quarter, year + quarter})
      std::ranges::for_each(knowledge.with_word(word), consider);
    std::ranges::for_each(knowledge.named(quarter), consider);
    // Without a year, the first quarter of one year is not that of all of them.
    if (!found.candidates.empty() && (found.candidates.size() == 1 || mention.value->date.year != 0))
      name = std::move(found);
  }

  // Words that a few cells of text have, and that mean nothing else here. Gives how many tokens it took.
  std::size_t read_description(std::size_t at, std::vector<Item>& items) const {
    const knowledge::Knowledge& knowledge = vocabulary_.knowledge();
    const auto describes = [&](std::size_t i) {
      const WordPtr& word = tokens_[i].word;
      return word && word->is_content() && word->key.size() > 2 &&
             (word->entry.noun > 0 || word->entry.adjective > 0 || !word->is_english() ||
              word->inflection == Inflection::kIng) &&
             (is_plain_word(*word) || tokens_[i].is_capitalised() ||
              (word->inflection == Inflection::kIng && i > 0 && tokens_[i - 1].is_grammar() &&
               !tokens_[i - 1].role_is(Role::kBe))) &&
             (i > at || !vocabulary_.has_word(*word));
    };
    std::vector<TermId> cells;
    std::size_t end = at;
    for (; end < tokens_.size() && !knowledge.tables().empty() && describes(end); ++end) {
      std::span<const TermId> having = knowledge.with_word(tokens_[end].key);
      if (having.empty())
        having = knowledge.with_word(tokens_[end].word->plural ? tokens_[end].word->base : tokens_[end].key + "s");
      std::vector<TermId> both;
      if (end > at) std::ranges::set_intersection(cells, having, std::back_inserter(both));
      if (having.size() > kMostDescribed * kMostDescribed || (end > at ? both.empty() : having.empty())) break;
      cells = end > at ? std::move(both) : std::vector(having.begin(), having.end());
    }
    if (end == at || cells.size() > kMostDescribed) return 0;
    Mention mention{.text = std::string(text_between(tokens_[at], tokens_[end - 1])), .is_description = true};
    for (const TermId cell : cells) {
      // "No towel service" is no description of a towel service.
      const std::vector<WordPtr> words = words_of(knowledge.display(cell));
      const auto first =
          std::ranges::find_if(words, [&](const WordPtr& word) { return same_lemma(*word, *tokens_[at].word); });
      const auto denies = [](const WordPtr& word) {
        return word->role == Role::kNone || word->role == Role::kNot || word->has(Tag::kNegative);
      };
      // Nor is "Spanish with English subtitles" English.
      const bool is_a_rider = first != words.end() && tokens_[at].is_capitalised() &&
                              first + static_cast<std::ptrdiff_t>(end - at) < words.end() &&
                              std::ranges::count(words.begin(), first, Preposition::kWith, &Word::preposition) != 0;
      if (first != words.end() && !is_a_rider && std::none_of(words.begin(), first, denies) &&
          knowledge.is_literal(cell))
        mention.candidates.push_back({cell, confidence::kAssumed});
    }
    locate(mention, vocabulary_.catalog());
    std::erase_if(mention.holdings, [](const Holding& holding) {
      return holding.column->table == nullptr || holding.column->role == ColumnRole::kStatus ||
             holding.column->role == ColumnRole::kKey;
    });
    if (mention.holdings.empty()) return 0;
    Item item{.span = span_of(at, end - at),
              .word = end == at + 1 && !tokens_[at].is_capitalised() ? tokens_[at].word : nullptr};
    for (std::size_t i = at; i < end; ++i) item.otherwise.push_back({tokens_[i].span, tokens_[i].word});
    item.mention = std::make_shared<const Mention>(std::move(mention));
    items.push_back(std::move(item));
    return end - at;
  }

  std::size_t read_stated(std::size_t at, Mention& mention) const {
    std::size_t length = 0;
    if (const auto value = read_value(tokens_, at, !tells_of_change_)) {
      mention.value = value->value;
      length = value->length;
      if (value->value.is_date && value->value.bound == Bound::kBetween)
        mention.months = months_between(value->value.date, value->value.upper_date);
    }
    if (auto period = read_period(tokens_, at, now_); period && period->length > length) {
      mention.value = period->dates.front();
      if (period->dates.size() > 1) mention.months = std::move(period->dates);
      mention.is_relative = period->is_relative;
      return period->length;
    }
    if (const int place = length == 0 && tokens_[at].word ? ordinal_of(*tokens_[at].word) : 0; place > 0) {
      mention.value = StatedValue{.number = {place, 0}};
      mention.is_ordinal = true;
      return 1;
    }
    return length;
  }

  // The longest name, in the knowledge's spelling or another.
  [[nodiscard]] NameMatch name_at(std::size_t at) const {
    NameMatch best = find_name(vocabulary_.knowledge(), tokens_, at);
    std::string key;
    for (std::size_t i = at;
         i < std::min(at + kLongestSpelling, tokens_.size()) && !vocabulary_.catalog().tables().empty(); ++i) {
      if (tokens_[i].is_mark('-') && i > at) continue;
      if (!tokens_[i].word ||
          (i == at && !tokens_[i].is_acronym() && (tokens_[i].is_grammar() || tokens_[i].key.size() < 3)))
        break;
      const std::string before = std::exchange(key, key + (key.empty() ? "" : " ") + tokens_[i].key);
      std::vector<std::string_view> spellings = other_spellings(key);
      if (spellings.empty() && tokens_[i].word->plural)
        spellings = other_spellings(before + (before.empty() ? "" : " ") + tokens_[i].word->base);
      // A row of that very name is what is meant.
      if (best.length >= i + 1 - at && best.candidates.front().confidence == confidence::kExact &&
          !vocabulary_.knowledge().is_literal(best.candidates.front().term))
        spellings.clear();
      add_codes(key, spellings);
      for (const std::string_view spelling : spellings) {
        for (const TermId term : vocabulary_.knowledge().named(knowledge::name_key(spelling))) {
          if (i + 1 - at > best.length) best = {.length = i + 1 - at};
          if (i + 1 - at == best.length && std::ranges::count(best.candidates, term, &Candidate::term) == 0)
            best.candidates.push_back({term, confidence::kListed});
        }
      }
    }
    return best;
  }

  // The coded values that the operator's dictionary words so.
  void add_codes(std::string_view key, std::vector<std::string_view>& spellings) const {
    for (const Phrasings::ColumnNote& note : vocabulary_.catalog().phrasings().columns) {
      for (const auto& [code, meaning] : note.codes) {
        if (knowledge::name_key(meaning) == key) spellings.emplace_back(code);
      }
    }
  }

  [[nodiscard]] bool all_tokens(std::size_t at, std::size_t length, const auto& test) const {
    return std::ranges::all_of(tokens_.subspan(at, length),
                               [&](const Token& token) { return token.is_mark('-') || test(token); });
  }

  // A status is read by its words, which have tenses; and "a" or "in" is no grade or state.
  [[nodiscard]] bool are_only_words(std::size_t at, std::size_t length, const Mention& mention) const {
    if (all_tokens(at, length, [&](const Token& token) {
          return token.is_grammar() && (token.word->key.size() > 2 || !token.is_acronym()) &&
                 (at == 0 || !token.is_capitalised());
        }))
      return true;
    const auto is_worded = [](const Holding& holding) {
      return holding.column->table != nullptr &&
             (holding.column->role == ColumnRole::kStatus || holding.column->role == ColumnRole::kText);
    };
    const auto is_a_note = [](const Holding& holding) { return holding.column->role == ColumnRole::kText; };
    // A whole subject line, as it is written, is a value.
    if (length > 1 && tokens_[at].is_capitalised() && mention.candidates.front().confidence == confidence::kExact &&
        std::ranges::all_of(mention.holdings, is_a_note))
      return false;
    return mention.rows.empty() && std::ranges::all_of(mention.holdings, is_worded) &&
           vocabulary_.catalog().predicates().empty() &&
           all_tokens(at, length, [](const Token& token) { return token.word && token.word->is_english(); });
  }

  // "Team" is a plan and a noun, and "2025" a year and a word of a header.
  [[nodiscard]] bool may_be_words(std::size_t at, std::size_t length, const Mention& mention) const {
    const auto in_a_header = [&](const Token& token) {
      return !token.key.empty() && vocabulary_.has_word(*word_for(token.key));
    };
    if (mention.is_ordinal || (mention.is_relative && (length == 1 || in_a_header(tokens_[at + length - 1]))))
      return true;
    if (mention.value)
      return length == 1 && (mention.value->is_date || mention.value->could_be_year) && in_a_header(tokens_[at]);
    if (!all_tokens(at, length,
                    [&](const Token& token) { return token.word && (token.word->is_english() || in_a_header(token)); }))
      return false;
    const bool is_exact = mention.candidates.front().confidence == confidence::kExact;
    return !tokens_[at].is_capitalised() || (length == 1 && (at == 0 || !is_exact)) ||
           all_tokens(at, length, [&](const Token& token) { return token.is_grammar() || in_a_header(token); }) ||
           std::ranges::any_of(mention.holdings,
                               [](const Holding& holding) { return holding.column->role == ColumnRole::kStatus; });
  }

  // The length of a run of capitals or of a code, which may name something that the knowledge lacks.
  [[nodiscard]] std::size_t unknown_name_at(std::size_t at) const {
    const auto has_figures = [&](std::size_t i) { return std::ranges::any_of(tokens_[i].text, is_digit); };
    const auto is_capital = [&](std::size_t i) {
      return i < tokens_.size() && tokens_[i].is_capitalised() && !tokens_[i].is_grammar();
    };
    const bool opens_address = tokens_[at].kind == Token::Kind::kNumber && is_capital(at + 1) && is_capital(at + 2);
    std::size_t end = at + 1;
    if (opens_address || (is_capital(at) && (at > 0 || !tokens_[at].word->is_english() || is_capital(at + 1)))) {
      while (end < at + kLongestUnknownName && is_capital(end) && !read_value(tokens_, end)) ++end;
    } else if (!has_figures(at) && !(tokens_[at].word && at + 1 < tokens_.size() && tokens_[at + 1].glued)) {
      return 0;
    }
    // "408-247-8880", "dep-4801", "ada@example.org"
    const std::size_t words_end = end;
    bool is_code = false;
    while (end < tokens_.size() && tokens_[end].glued && end < at + kLongestUnknownName) {
      const bool joins = tokens_[end].mark != 0 && contains("-.@_", tokens_[end].text) && end + 1 < tokens_.size() &&
                         tokens_[end + 1].glued && !tokens_[end + 1].key.empty();
      if (!joins && (tokens_[end].key.empty() || tokens_[end].kind == Token::Kind::kPossessive)) break;
      is_code = is_code || tokens_[end].is_mark('@') || has_figures(joins ? end + 1 : end);
      end += joins ? 2 : 1;
    }
    if (is_code) return end - at;
    return is_capital(at) || opens_address || (tokens_[at].word && has_figures(at)) ? words_end - at : 0;
  }

  [[nodiscard]] const Idiom* idiom_at(std::size_t at) const {
    return lexicon().idiom_at([&](std::size_t ahead) {
      return at + ahead < tokens_.size() && tokens_[at + ahead].word ? std::string_view(tokens_[at + ahead].word->key)
                                                                     : std::string_view();
    });
  }

  std::size_t read_words(std::size_t at, std::vector<Item>& items) const {
    const Token& token = tokens_[at];
    if (token.kind == Token::Kind::kMark || token.kind == Token::Kind::kPossessive) return read_mark(at, items);
    const Idiom* idiom = idiom_at(at);
    if (idiom != nullptr && !holds_a_name(at + 1, at + idiom->words.size())) {
      for (const std::string_view meaning : idiom->replacement)
        items.push_back({span_of(at, idiom->words.size()), word_for(meaning)});
      return at + idiom->words.size();
    }
    const bool is_joined = token.glued && at > 1 && tokens_[at - 1].is_mark('-') && tokens_[at - 1].glued;
    for (WordPtr& word : spelled_out(token.word ? token.word : word_for(token.key)))
      items.push_back({.span = token.span, .word = std::move(word), .is_joined = is_joined});
    return at + 1;
  }

  [[nodiscard]] bool holds_a_name(std::size_t begin, std::size_t end) const {
    for (std::size_t at = begin; at < end; ++at) {
      if (tokens_[at].is_capitalised() && at + find_name(vocabulary_.knowledge(), tokens_, at).length > end)
        return true;
    }
    return false;
  }

  std::size_t read_mark(std::size_t at, std::vector<Item>& items) const {
    const Token& token = tokens_[at];
    const Token* next = at + 1 < tokens_.size() ? &tokens_[at + 1] : nullptr;
    if (token.is_mark('/') && next != nullptr && !next->key.empty()) {
      const std::vector<WordPtr> rate = phrase_words("per " + next->key);
      if (next->word && rate.size() == 1) return items.push_back({span_of(at, 2), rate.front()}), at + 2;
    }
    const bool joins = token.glued && next != nullptr && next->glued && token.text != "—";
    // The "+" of a telephone number.
    if (token.is_mark('+') && next != nullptr && next->glued) return at + 1;
    const std::string_view symbol = symbol_word(token.text);
    if (token.kind == Token::Kind::kPossessive) {
      items.push_back({.span = token.span, .mark = '\''});
    } else if (!symbol.empty()) {
      if (symbol != "-") items.push_back({token.span, word_for(symbol)});
    } else if (token.is_mark('-')) {
      if (!joins) items.push_back({.span = token.span, .mark = token.text == "—" ? ';' : ':'});
    } else if (token.mark != '.' && token.mark != '!' && token.mark != '#') {
      items.push_back(
          {.span = token.span, .mark = token.mark != 0 && contains(",;:()?", token.text) ? token.mark : '*'});
    }
    return at + 1;
  }

  std::span<const Token> tokens_;
  const Vocabulary& vocabulary_;
  knowledge::Date now_;
  bool tells_of_a_multiple_;
  bool tells_of_change_;  // Then "from 5 to 8" is a before and an after.
};

bool share_a_term(const Mention& one, const Mention& other) {
  return std::ranges::find_first_of(one.candidates, other.candidates, {}, &Candidate::term, &Candidate::term) !=
         one.candidates.end();
}

// "January 15–18" is from one day to another.
void open_day_ranges(std::vector<Item>& items, std::span<const Token> tokens) {
  constexpr int kLongestMonth = 31;
  for (std::size_t at = 0; at + 1 < items.size(); ++at) {
    const MentionPtr first = items[at].mention;
    const MentionPtr last = items[at + 1].mention;
    const auto is_the_dash = [&](const Token& token) {
      return token.is_mark('-') && token.span.begin == items[at].span.end && token.span.end == items[at + 1].span.begin;
    };
    if (!first || !first->value || !last || !last->is_number() || !last->value->units.empty() ||
        first->value->date.day == 0 || last->value->number.exponent != 0 ||
        last->value->number.digits <= first->value->date.day || last->value->number.digits > kLongestMonth ||
        std::ranges::none_of(tokens, is_the_dash))
      continue;
    Mention end{
        .text = last->text, .value = StatedValue{.is_date = true, .date = first->value->date}, .is_in_words = true};
    end.value->date.day = static_cast<int>(last->value->number.digits);
    items[at + 1].mention = std::make_shared<const Mention>(std::move(end));
    const auto place = items.begin() + static_cast<std::ptrdiff_t>(at);
    const bool is_led_to =
        at > 0 && (items[at - 1].word_is(Preposition::kIn) || items[at - 1].word_is(Preposition::kFor) ||
                   items[at - 1].word_is(Preposition::kFrom));
    const TextSpan span = items[at].span;
    items.insert(place + 1, {items[at + 1].span, word_for("to")});
    if (is_led_to) {
      items[at - 1].word = word_for("from");
    } else {
      items.insert(items.begin() + static_cast<std::ptrdiff_t>(at), {span, word_for("from")});
    }
  }
}

// "Atlanta (ATL)" names one thing once.
void join_second_names(std::vector<Item>& items) {
  for (std::size_t at = 0; at + 3 < items.size(); ++at) {
    if (!items[at].mention || items[at + 1].mark != '(' || !items[at + 2].mention || items[at + 3].mark != ')' ||
        !share_a_term(*items[at].mention, *items[at + 2].mention))
      continue;
    Item& kept =
        items[at + 2].mention->candidates.size() <= items[at].mention->candidates.size() ? items[at + 2] : items[at];
    items[at] = {.span = {items[at].span.begin, items[at + 3].span.end}, .mention = kept.mention};
    const auto first = items.begin() + static_cast<std::ptrdiff_t>(at);
    items.erase(first + 1, first + 4);
  }
}

}  // namespace

std::vector<Item> items_of(std::span<const Token> tokens, const Vocabulary& vocabulary, const knowledge::Date& now) {
  std::vector<Item> items = ItemFinder(tokens, vocabulary, now).run();
  // What is surely no name is read as its words from the start, so that the grammar sees its verbs and nouns.
  std::vector<Item> settled;
  for (Item& item : items) {
    const auto is_plain = [&](const Item& piece) {
      return piece.mention ? !piece.mention->is_unknown()
                           : !piece.word || vocabulary.has_word(*piece.word) ||
                                 (!is_plain_word(*piece.word) && std::ranges::any_of(item.mention->text, is_lower));
    };
    if (item.mention && item.mention->is_unknown() && std::ranges::all_of(item.otherwise, is_plain) &&
        std::ranges::any_of(item.otherwise, &Item::is_content_word)) {
      std::ranges::move(item.otherwise, std::back_inserter(settled));
    } else {
      settled.push_back(std::move(item));
    }
  }
  join_second_names(settled);
  open_day_ranges(settled, tokens);
  return settled;
}

MentionPtr mention_of(std::string_view text, const Vocabulary& vocabulary) {
  Mention mention{.text = std::string(text)};
  if (const std::optional<TermId> term = vocabulary.knowledge().find_iri(text)) {
    mention.candidates = {{*term, confidence::kExact}};
    locate(mention, vocabulary.catalog());
  } else if (const std::vector<Token> tokens = tokenise(text, {0, text.size()}, kSentenceLength.value);
             !tokens.empty() && tokens.size() <= kSentenceLength.value) {
    return ItemFinder(tokens, vocabulary, {}).whole();
  }
  return std::make_shared<const Mention>(std::move(mention));
}

}  // namespace warrant::claims
