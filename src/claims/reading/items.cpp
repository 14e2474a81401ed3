#include "claims/reading/items.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>
#include <utility>

#include "claims/confidence.h"
#include "claims/english/lexicon.h"
#include "claims/reading/spelling.h"
#include "claims/reading/tidy.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace {

// How many mentions either side of a doubtful name may vouch for it.
constexpr std::size_t kVouchers = 6;

// Some tokens that make one mention.
struct Run {
  std::size_t begin = 0;
  std::size_t end = 0;
  MentionPtr mention;
  bool doubtful = false;
};

std::optional<Run> run_at(std::span<const Token> tokens, std::size_t at, const knowledge::Knowledge& knowledge) {
  NameMatch name = find_name(knowledge, tokens, at);
  const std::optional<ValueMatch> value = read_value(tokens, at);
  const std::size_t length = std::max(name.length, value ? value->length : 0);
  if (length == 0) return std::nullopt;
  Run run{at, at + length, std::make_shared<Mention>()};
  run.mention->text = text_between(tokens[at], tokens[run.end - 1]);
  if (name.length == length) run.mention->candidates = std::move(name.candidates);
  if (value && value->length == length) run.mention->value = value->value;
  return run;
}

class ItemReader {
 public:
  ItemReader(std::span<const Token> tokens, const knowledge::Knowledge& knowledge, const Vocabulary& vocabulary,
             const Variation& variation)
      : tokens_(tokens), knowledge_(knowledge), vocabulary_(vocabulary), variation_(variation) {}

  Clauses run() && {
    find_runs();
    std::size_t at = 0;
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      const Run& found = runs_[i];
      if (found.doubtful && is_linked(i) == is_recut(found)) continue;
      add_words(at, found.begin);
      at = add_mention(found);
    }
    add_words(at, tokens_.size());
    tidy(clauses_.items, variation_.liberties);
    leave_differences_unread();
    return std::move(clauses_);
  }

 private:
  // In "$50 cheaper than" or "2 more gears than", the amount is a difference and no value of the thing itself.
  void leave_differences_unread() {
    const std::vector<Item>& items = clauses_.items;
    const auto is_than = [](const Item& item) { return item.word && item.word->preposition == Preposition::kThan; };
    for (std::size_t at = 0; at + 2 < items.size(); ++at) {
      const WordPtr& next = items[at + 1].word;
      if (!items[at].mention || !items[at].mention->value || !next) continue;
      const bool compares = next->degree == Degree::kComparative || next->has(Tag::kMore) || next->has(Tag::kLess);
      if (compares && std::ranges::any_of(std::span(items).subspan(at + 2), is_than)) {
        clauses_.unread.push_back(items[at].span);
      }
    }
  }

  void find_runs() {
    for (std::size_t at = 0; at < tokens_.size();) {
      std::optional<Run> found = run_at(tokens_, at, knowledge_);
      if (found && is_its_verb(*found)) found.reset();
      if (found && !found->mention->value && !is_grammar_alone(*found)) {
        found->doubtful = is_ordinary_words(*found);
        if (found->doubtful || is_short_or_compound(*found))
          clauses_.unsure_names.push_back({tokens_[at].span.begin, tokens_[found->end - 1].span.end});
        if (!found->doubtful && is_recut(*found)) found = shorter(*found);
      }
      if (!found || (!found->mention->value && is_grammar_alone(*found))) {
        ++at;
        continue;
      }
      at = found->end;
      runs_.push_back(std::move(*found));
    }
  }

  // A cell may say Delivered, but in "was delivered on" and "Ann delivered the order" the word is a verb.
  [[nodiscard]] bool is_its_verb(const Run& found) const {
    const Token& token = tokens_[found.begin];
    if (found.end != found.begin + 1 || found.end == tokens_.size() || !token.word || token.is_capitalised() ||
        token.word->inflection != Inflection::kPast || knowledge_.tables().empty())
      return false;
    const Token& next = tokens_[found.end];
    const bool follows_a_name = !runs_.empty() && runs_.back().end == found.begin;
    return next.word && (next.word->role == Role::kPreposition ||
                         (follows_a_name && (next.is_capitalised() || next.word->role == Role::kDefinite)));
  }

  [[nodiscard]] bool is_recut(const Run& found) const {
    return std::ranges::count(variation_.recut, tokens_[found.begin].span.begin) != 0;
  }

  [[nodiscard]] std::size_t first_comma(const Run& found) const {
    const std::span<const Token> tokens = tokens_of(found);
    return found.begin + static_cast<std::size_t>(std::ranges::find(tokens, ',', &Token::mark) - tokens.begin());
  }

  // "Lyon, France" may also be two names.
  [[nodiscard]] bool is_short_or_compound(const Run& found) const {
    return found.mention->candidates.front().confidence < confidence::kExact || first_comma(found) < found.end;
  }

  [[nodiscard]] std::optional<Run> shorter(const Run& found) const {
    const std::size_t end = std::min(first_comma(found), found.end - 1);
    return end == found.begin ? std::nullopt : run_at(tokens_.first(end), found.begin, knowledge_);
  }

  [[nodiscard]] std::span<const Token> tokens_of(const Run& found) const {
    return tokens_.subspan(found.begin, found.end - found.begin);
  }

  [[nodiscard]] bool is_grammar_alone(const Run& found) const {
    const bool marked_out =
        tokens_[found.begin].is_acronym() || (found.begin > 0 && tokens_[found.begin].is_capitalised());
    return !marked_out && std::ranges::all_of(tokens_of(found), &Token::is_grammar);
  }

  [[nodiscard]] bool is_ordinary_words(const Run& found) const {
    const Token& first = tokens_[found.begin];
    // A capital says little at the start of a sentence.
    const bool opens = found.begin == 0 && found.mention->candidates.front().confidence <= confidence::kShortName &&
                       knowledge_.tables().empty();
    const bool plain =
        found.end == found.begin + 1 && first.word && first.word->entry.common && (!first.is_capitalised() || opens);
    return plain || std::ranges::all_of(tokens_of(found), [&](const Token& token) {
             return token.word && (token.is_grammar() || vocabulary_.has(*token.word));
           });
  }

  // Whether a fact joins it to a name nearby, or it is a row or a cell of a table.
  [[nodiscard]] bool is_linked(std::size_t index) const {
    const Token& first = tokens_[runs_[index].begin];
    const bool tabular = !knowledge_.tables().empty() && !vocabulary_.has(*first.word);
    if (tabular) return true;
    const Token* before = runs_[index].begin > 0 ? &first - 1 : nullptr;
    if (before != nullptr && before->word &&
        (before->word->role == Role::kDefinite || before->word->role == Role::kIndefinite) && !first.is_capitalised() &&
        runs_[index].end == runs_[index].begin + 1 &&
        runs_[index].mention->candidates.front().confidence < confidence::kExact && first.word->has(Tag::kPlaceNoun))
      return false;
    for (std::size_t i = index - std::min(index, kVouchers); i < std::min(runs_.size(), index + kVouchers + 1); ++i) {
      if (i == index) continue;
      for (const Candidate& mine : runs_[index].mention->candidates) {
        for (const Candidate& other : runs_[i].mention->candidates) {
          if (!knowledge_.match({other.term, knowledge::kAny, mine.term}, 1).empty()) return true;
          if (!knowledge_.match({mine.term, knowledge::kAny, other.term}, 1).empty()) return true;
        }
      }
    }
    return false;
  }

  // "The Starter plan" and "invoice INV-17" are names. If so, keeps only the candidates that are such rows.
  bool is_row_noun(const WordPtr& word, Mention& mention, bool may_be_plural) const {
    if (!word || word->is_participle() || (word->plural && !may_be_plural) || !vocabulary_.has(*word)) return false;
    const auto is_the_word = [&](const std::string& name) { return knowledge::name_key(name) == word->base; };
    const auto is_other = [&](const Candidate& each) {
      const bool names_relation = std::ranges::any_of(knowledge_.relations_to(each.term), [&](knowledge::TermId id) {
        return is_the_word(knowledge_.display(id));
      });
      return names_relation ||
             std::ranges::none_of(knowledge_.tables_of(each.term), [&](const knowledge::Table* table) {
               return std::ranges::any_of(table->nouns, is_the_word);
             });
    };
    if (std::ranges::all_of(mention.candidates, is_other)) return false;
    std::erase_if(mention.candidates, is_other);
    return true;
  }

  static bool is_legal_form(const Word& word) { return word.has(Tag::kTitle) && word.has(Tag::kGeneric); }

  // Acme Inc is not Acme Ltd.
  [[nodiscard]] bool has_another_form(const Mention& mention, const Word& form) const {
    return std::ranges::any_of(mention.candidates, [&](const Candidate& each) {
      const std::vector<WordPtr> words = words_of(knowledge_.display(each.term));
      return !words.empty() && is_legal_form(*words.back()) && likeness(*words.back(), form) == Likeness::kNone;
    });
  }

  // Takes in the brackets that belong to the name, and returns the next token.
  std::size_t add_mention(Run found) {
    const auto count = [&](char mark) {
      return std::ranges::count_if(tokens_of(found), [&](const Token& token) { return token.is_mark(mark); });
    };
    if (count('(') > count(')') && found.end < tokens_.size() && tokens_[found.end].is_mark(')')) ++found.end;
    const Token* next = found.end < tokens_.size() ? &tokens_[found.end] : nullptr;
    if (next != nullptr && next->is_capitalised() && is_legal_form(*next->word) &&
        !has_another_form(*found.mention, *next->word))
      ++found.end;  // "Ltd"
    if (found.end < tokens_.size() &&
        is_row_noun(tokens_[found.end].word, *found.mention, found.begin > 0 && tokens_[found.begin - 1].is("and"))) {
      ++found.end;
    } else if (!items().empty() && found.begin > 0 && items().back().word == tokens_[found.begin - 1].word &&
               is_row_noun(items().back().word, *found.mention, false)) {
      items().pop_back();
      --found.begin;
    }
    // "up to 5 users" may be the column "Max users".
    if (variation_.liberties.slips && found.mention->value && found.mention->value->ceiling)
      items().push_back({.span = tokens_[found.begin].span, .word = word_for("maximum")});
    if (count(')') > count('(') && !items().empty() && items().back().mark == '(') items().pop_back();
    items().push_back(
        {.span = {tokens_[found.begin].span.begin, tokens_[found.end - 1].span.end}, .mention = found.mention});
    return found.end;
  }

  std::vector<Item>& items() { return clauses_.items; }

  void add_words(std::size_t at, std::size_t end) {
    while (at < end) {
      const Token& token = tokens_[at];
      if (token.kind == Token::Kind::kPossessive) {
        items().push_back({.span = token.span, .mark = '\''});
      } else if (token.kind == Token::Kind::kNumber) {
        add_unknown_name(at, at + 1);
      } else if (const std::size_t after = add_idiom(at, end); after != at) {
        at = after - 1;
      } else if (token.is("non") && at + 2 < end && tokens_[at + 1].is_mark('-') && tokens_[at + 2].word &&
                 vocabulary_.has(*tokens_[at + 2].word) && !vocabulary_.has(*token.word)) {
        add_word(word_for("not"), token.span, at + 1);
      } else if (const std::optional<StatedValue> place = place_in_order(at, end)) {
        add_word(tokens_[at + 1].word, tokens_[at + 1].span, at + 2);
        items().push_back(
            {.span = token.span,
             .mention = std::make_shared<Mention>(Mention{.text = std::string(token.text), .value = place})});
        ++at;
      } else if (token.text == "I" && at + 2 < end && text_between(token, tokens_[at + 2]) == "I.D") {
        add_word(word_for("id"), {token.span.begin, tokens_[at + 2].span.end}, at + 3);
        at += 2;
      } else if (token.kind == Token::Kind::kMark) {
        add_mark(at);
      } else if (const std::size_t name_end = unknown_name_end(at, end); name_end != at) {
        add_unknown_name(at, name_end);
        at = name_end - 1;
      } else if (!adds_nothing(at)) {
        add_word(as_meant(token), token.span, at + 1);
      } else if (token.is("can") && tokens_[at + 1].word->has(Tag::kAbility)) {
        add_word(word_for("does"), token.span, at + 1);
      }
      ++at;
    }
  }

  // "The third floor" is floor 3.
  [[nodiscard]] std::optional<StatedValue> place_in_order(std::size_t at, std::size_t end) const {
    static constexpr auto kOrdinals = std::to_array<std::string_view>(
        {"first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"});
    const WordPtr noun = at + 1 < end ? tokens_[at + 1].word : nullptr;
    if (!noun || !tokens_[at].word || !noun->has(Tag::kPosition) || !vocabulary_.has(*noun) ||
        vocabulary_.has(*tokens_[at].word))
      return std::nullopt;
    const std::string_view key = tokens_[at].word->key;
    const auto* spelled = std::ranges::find(kOrdinals, key);
    const std::optional<std::int64_t> place = spelled != kOrdinals.end()
                                                  ? std::optional<std::int64_t>(spelled - kOrdinals.begin() + 1)
                                              : key.size() > 2 ? parse_integer(key.substr(0, key.size() - 2))
                                                               : std::nullopt;
    return place ? std::optional(StatedValue{.number = {*place, 0}}) : std::nullopt;
  }

  // What "can seat" or "can be served" says is what such a relation means. And to die is always later.
  [[nodiscard]] bool adds_nothing(std::size_t at) const {
    if (!tokens_[at].is("can") && !tokens_[at].word->has(Tag::kSequence)) return false;
    std::size_t next = at + 1;
    while (next < tokens_.size() && (tokens_[next].is("also") || tokens_[next].is("be"))) ++next;
    if (next == tokens_.size() || !tokens_[next].word) return false;
    return tokens_[next].word->has(tokens_[at].is("can") ? Tag::kAbility : Tag::kFinal);
  }

  WordPtr as_meant(const Token& token) {
    constexpr std::size_t kMostSlips = 2;
    const bool may_slip = variation_.liberties.slips && clauses_.respelled.size() < kMostSlips;
    const WordPtr meant = may_slip ? respelled(*token.word, vocabulary_) : nullptr;
    if (meant) clauses_.respelled.push_back({token.span, meant});
    return meant ? meant : token.word;
  }

  std::size_t add_idiom(std::size_t at, std::size_t end) {
    const auto word_at = [&](std::size_t i) -> std::string_view {
      return tokens_[i].word ? std::string_view(tokens_[i].word->key) : tokens_[i].is_mark('/') ? "per" : "";
    };
    for (const Idiom& idiom : lexicon().idioms_starting(word_at(at))) {
      std::size_t i = 0;
      std::size_t matched = 0;
      for (; matched < idiom.words.size() && at + i < end; ++i) {
        if (word_at(at + i) == idiom.words[matched]) {
          ++matched;
        } else if (!tokens_[at + i].is("also")) {
          break;
        }
      }
      if (matched < idiom.words.size()) continue;
      const TextSpan span{tokens_[at].span.begin, tokens_[at + i - 1].span.end};
      for (const std::string_view word : idiom.replacement) add_word(word_for(word), span, at + i);
      return at + i;
    }
    return at;
  }

  // "MS" is no form of address.
  static bool is_initialism(const Token& token) { return token.is_acronym() && token.word->has(Tag::kTitle); }

  [[nodiscard]] std::size_t unknown_name_end(std::size_t at, std::size_t end) const {
    const auto in_name = [&](const Token& token) {
      return token.is_capitalised() && (!token.is_grammar() || (token.text == "A" && at > 0)) &&
             !vocabulary_.has(*token.word) && token.text != "I";
    };
    std::size_t after = at;
    const auto is_dotted = [&](std::size_t i) {
      return i > at && i + 1 < end && tokens_[i].is_mark('.') && tokens_[i - 1].text.size() <= 2 &&
             tokens_[i + 1].glued && tokens_[i + 1].text.size() == 1;
    };
    while (after < end && (in_name(tokens_[after]) || is_dotted(after) || (after > at && is_dotted(after - 1))))
      ++after;
    if (after == at) return at;
    // A capital says little at the start of a sentence, or on one everyday word.
    const bool stands_alone = at > 0 && !tokens_[at].word->has(Tag::kTitle) && tokens_[at - 1].word &&
                              tokens_[at - 1].word->role == Role::kPreposition &&
                              (after == tokens_.size() || !tokens_[after].word || tokens_[after].is_grammar());
    return tokens_[at].word->is_english() && !is_initialism(tokens_[at]) && (at == 0 || after == at + 1) &&
                   !stands_alone
               ? at
               : after;
  }

  void add_unknown_name(std::size_t begin, std::size_t end) {
    const auto mention =
        std::make_shared<Mention>(Mention{.text = std::string(text_between(tokens_[begin], tokens_[end - 1]))});
    add_mention({begin, end, mention});
  }

  // "Paris-Berlin"
  [[nodiscard]] bool joins_names(std::size_t dash) const {
    const auto before = std::ranges::find(runs_, dash, &Run::end);
    return before != runs_.end() && before + 1 != runs_.end() && before[1].begin == dash + 1 &&
           !before->mention->value && !before[1].mention->value && !before->doubtful && !before[1].doubtful;
  }

  void add_mark(std::size_t at) {
    const Token& token = tokens_[at];
    const Token* next = at + 1 < tokens_.size() ? &tokens_[at + 1] : nullptr;
    const bool within_word = token.glued && next != nullptr && next->glued && token.text != "—";
    if (token.mark == '?') {
      set_mood(Mood::kQuestion, token.span);
    } else if (token.mark == '.' || token.mark == '!') {
      const bool abbreviation = at > 0 && tokens_[at - 1].word && tokens_[at - 1].word->has(Tag::kTitle) &&
                                !items().empty() && !items().back().mention;
      // "the U.S. Navy"
      const bool ends_initials = variation_.liberties.slips && at > 0 && tokens_[at - 1].text.size() == 1 &&
                                 next != nullptr && !next->is_grammar();
      if (next != nullptr && next->is_capitalised() && !abbreviation && !ends_initials)
        items().push_back({.span = token.span, .mark = '.'});
    } else if (std::string_view(",;:()").find(token.mark) != std::string_view::npos ||
               (token.mark == '-' && (!within_word || joins_names(at)))) {
      items().push_back({.span = token.span, .mark = token.mark});
    } else if (token.mark != '-' && (token.mark != '#' || next == nullptr || next->kind != Token::Kind::kNumber)) {
      clauses_.unread.push_back(token.span);
    }
  }

  void add_word(const WordPtr& word, TextSpan span, std::size_t next) {
    const bool set_off = next + 1 < tokens_.size() && (tokens_[next].is_mark(',') || tokens_[next].is_mark('-'));
    if (items().empty() && set_off && word->has(Tag::kOpener) && !tokens_[next + 1].is("and") &&
        !tokens_[next + 1].is("but"))
      return;
    if (word->role == Role::kSpeaker || word->role == Role::kSpeakers) return add_speaker(word, span);
    if (!vocabulary_.has(*word) || !word->is_content()) {
      // "Just after" says more than "after".
      const bool is_degree =
          word->key == "just" && next < tokens_.size() && (tokens_[next].is("after") || tokens_[next].is("before"));
      if ((word->has(Tag::kFiller) && !is_degree) ||
          (word->key == "that" && items().empty() && clauses_.mood != Mood::kAsserted))
        return;
      if (word->key == "untrue")
        return set_mood(items().empty() && clauses_.mood == Mood::kAsserted ? Mood::kDenied : Mood::kHedged, span);
      if (word->has(Tag::kHedge)) return add_hedge(*word, span);
      if (word->has(Tag::kCondition)) set_mood(Mood::kConditional, span);
      if (word->has(Tag::kQuestion) && items().empty()) set_mood(Mood::kQuestion, span);
    }
    const bool compound = !items().empty() && items().back().is_content_word() && vocabulary_.has(*word) &&
                          vocabulary_.pairs.contains(items().back().word->base + " " + word->base);
    items().push_back({.span = span, .word = word, .compound = compound});
  }

  // What a hedge wraps is still read, since a reply may not misquote even there.
  void add_hedge(const Word& word, TextSpan span) {
    set_mood(Mood::kHedged, span);
    const bool frames_a_clause =
        std::ranges::none_of(items(), [](const Item& item) { return item.mention != nullptr; });
    const bool of_pronoun = items().size() <= 2 && !items().empty() && items().front().role() == Role::kPronoun &&
                            word.key != "possible" && word.entry.verb == 0;
    if (frames_a_clause && !of_pronoun && (word.entry.verb > 2 || word.key == "possible")) items().clear();
  }

  void add_speaker(const WordPtr& word, TextSpan span) {
    if (!vocabulary_.speaker) {
      // Nobody has said who "we" are, but "our tent" is still the tent.
      items().push_back({.span = span, .word = word->role == Role::kSpeakers ? word_for("the") : word});
      return;
    }
    items().push_back({.span = span, .word = word->role == Role::kSpeakers ? word : nullptr});
    if (!items().back().word) items().back().mention = std::make_shared<Mention>(*vocabulary_.speaker);
  }

  void set_mood(Mood mood, TextSpan span) {
    if (mood <= clauses_.mood) return;
    clauses_.mood = mood;
    clauses_.mood_word = span;
  }

  std::span<const Token> tokens_;
  const knowledge::Knowledge& knowledge_;
  const Vocabulary& vocabulary_;
  const Variation& variation_;
  std::vector<Run> runs_;
  Clauses clauses_;
};

}  // namespace

Clauses read_items(std::span<const Token> tokens, const knowledge::Knowledge& knowledge, const Vocabulary& vocabulary,
                   const Variation& variation) {
  return ItemReader(tokens, knowledge, vocabulary, variation).run();
}

MentionPtr read_mention(std::span<const Token> tokens, const knowledge::Knowledge& knowledge) {
  if (tokens.empty()) return std::make_shared<Mention>();
  for (std::size_t at = 0; at < tokens.size() && (at == 0 || tokens[at - 1].is("the") || tokens[at - 1].is_mark('('));
       ++at) {
    const std::optional<Run> found = run_at(tokens, at, knowledge);
    const auto closes = [](const Token& token) { return token.is_mark(')') || token.is_mark('.'); };
    if (found && std::ranges::all_of(tokens.subspan(found->end), closes)) return found->mention;
  }
  return std::make_shared<Mention>(Mention{.text = std::string(text_between(tokens.front(), tokens.back()))});
}

}  // namespace warrant::claims
