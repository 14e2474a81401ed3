#include "claims/spans/name_finder.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "base/text.h"
#include "claims/confidence.h"
#include "claims/english/dictionary.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace {

using knowledge::TermId;

constexpr std::size_t kLongestName = 60;  // In tokens.
constexpr std::size_t kLongestAlias = 5;
// A word that is in more names than this is no short form of any of them.
constexpr std::size_t kMostNamesakes = 48;

// A word of a name, or of the text. Initials are run together, so that "F.C." and "FC" are alike.
struct NameWord {
  std::string key;
  WordPtr word;
  std::size_t end = 0;  // In the text: the token after it.
  bool initials = false;
  bool qualifier = false;  // In a name: after a comma or in brackets.
};

void append_word(std::vector<NameWord>& words, NameWord word) {
  word.initials = word.key.size() == 1 && is_alpha(word.key[0]);
  if (word.initials && !words.empty() && words.back().initials && words.back().qualifier == word.qualifier) {
    words.back().key += word.key;
    words.back().end = word.end;
  } else {
    words.push_back(std::move(word));
  }
  if (!words.back().word || words.back().initials) words.back().word = word_for(words.back().key);
}

std::vector<NameWord> words_of_name(std::string_view name) {
  std::vector<NameWord> words;
  const std::size_t cut = std::min({name.find(", "), name.find(" ("), name.size()});
  for (const bool qualifier : {false, true}) {
    const std::string key = knowledge::name_key(qualifier ? name.substr(cut) : name.substr(0, cut));
    for (const std::string_view word : split_words(key))
      append_word(words, {.key = std::string(word), .qualifier = qualifier});
  }
  return words;
}

using NameForms = std::vector<std::vector<NameWord>>;

// Each thread remembers the names that it has taken apart, for the knowledge that it read last.
const NameForms& spellings_of(const knowledge::Knowledge& knowledge, TermId term) {
  constexpr std::size_t kRememberedNames = 20'000;
  thread_local std::weak_ptr<const knowledge::Knowledge> owner;
  thread_local std::unordered_map<TermId, NameForms> remembered;
  if (owner.lock().get() != &knowledge || remembered.size() >= kRememberedNames) {
    remembered.clear();
    owner = knowledge.weak_from_this();
  }
  const auto [entry, is_new] = remembered.try_emplace(term);
  if (is_new) {
    for (const std::string& name : knowledge.names(term)) entry->second.push_back(words_of_name(name));
  }
  return entry->second;
}

// "Germany" for "German", or empty.
std::string_view homeland(const Word& word) {
  const std::string_view first = word.entry.aliases.substr(0, word.entry.aliases.find(' '));
  return first.starts_with('~') ? first.substr(1) : "";
}

// "centre" and "harbour" as "center" and "harbor".
std::string in_american(std::string key) {
  if (key.ends_with("tre")) std::swap(key.back(), key[key.size() - 2]);
  if (key.ends_with("our")) key.erase(key.size() - 2, 1);
  return key;
}

bool alike(const NameWord& said, const NameWord& named) {
  if (said.key == named.key || (said.key == "junior" && named.key == "jr")) return true;
  if (said.word->has(Tag::kTitle) != named.word->has(Tag::kTitle) &&
      likeness(*said.word, *named.word) == Likeness::kSynonym)
    return said.key.front() == named.key.front();  // "Ave" and "Avenue"
  if (said.key.size() > 4 && in_american(said.key) == in_american(named.key)) return true;
  return said.key.size() > 2 && named.key.size() > 2 && said.word->plural != named.word->plural &&
         said.word->base == named.word->base;
}

bool has_digit(std::string_view text) { return std::ranges::any_of(text, is_digit); }

class NameFinder {
 public:
  NameFinder(const knowledge::Knowledge& knowledge, std::span<const Token> tokens, std::size_t at)
      : knowledge_(knowledge),
        tokens_(tokens.subspan(at, std::min(kLongestName, tokens.size() - at))),
        previous_(at > 0 ? &tokens[at - 1] : nullptr) {}

  NameMatch run() && {
    find_exact(false);
    if (tokens_.front().is_acronym() || is_initial(0)) find_exact(true);
    if (tokens_.front().is_capitalised()) find_aliases();
    if (best_.length < 2) find_compound();
    const bool marked_out =
        tokens_.front().is_capitalised() && previous_ != nullptr && previous_->word && !tokens_.front().is("the");
    if (!tokens_.front().is_grammar() || is_initial(0) || tokens_.front().is_acronym() || marked_out)
      find_short_forms();
    std::ranges::sort(best_.candidates, {}, [&](const Candidate& each) {
      return std::tuple(-each.confidence, knowledge_.is_literal(each.term), each.term);
    });
    return std::move(best_);
  }

 private:
  [[nodiscard]] bool is_initial(std::size_t i) const {
    return i < tokens_.size() && tokens_[i].text.size() == 1 && tokens_[i].is_capitalised();
  }

  // Marks that end a thought also end a name, unless the name itself has them.
  [[nodiscard]] bool keeps_its_marks(TermId term, std::size_t length) const {
    const std::string_view text = text_between(tokens_.front(), tokens_[length - 1]);
    const bool figures = std::ranges::none_of(text, is_alpha);
    const std::string_view marks = figures ? ".:/" : ";?!";
    if (!figures && text.find_first_of(marks) == std::string_view::npos) return true;
    return std::ranges::any_of(knowledge_.names(term), [&](const std::string& name) {
      return std::ranges::all_of(
          marks, [&](char mark) { return std::ranges::count(name, mark) >= std::ranges::count(text, mark); });
    });
  }

  void offer(TermId term, std::size_t length, double sureness) {
    if (length < best_.length || is_only_a_class(term) || !keeps_its_marks(term, length)) return;
    // In "Ann Lee, architect of" the noun is no part of the name "Ann Lee (architect)".
    if (length > 2 && length < tokens_.size() && tokens_[length - 2].is_mark(',') && tokens_[length].is("of") &&
        !tokens_[length - 1].is_capitalised())
      return;
    if (length > best_.length) best_ = {.length = length};
    const auto known = std::ranges::find(best_.candidates, term, &Candidate::term);
    if (known == best_.candidates.end()) best_.candidates.push_back({term, sureness});
  }

  // Classes are read as the nouns that they are.
  [[nodiscard]] bool is_only_a_class(TermId term) const {
    return knowledge_.is_class(term) && std::ranges::all_of(knowledge_.relations_to(term), [&](TermId id) {
             return id == knowledge::Knowledge::type_relation() || knowledge_.relation(id)->vocabulary;
           });
  }

  // With `respelled`, "AFC" is tried as "A.F.C." and the reverse.
  void find_exact(bool respelled) {
    std::string key;
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      const Token& token = tokens_[i];
      if (token.key.empty()) continue;
      const bool joined =
          i > 0 && token.glued && !tokens_[i - 1].key.empty() && token.key != "and" && tokens_[i - 1].key != "and";
      const bool run_of_initials =
          respelled && is_initial(i) && i > 0 && (is_initial(i - 1) || (i > 1 && is_initial(i - 2)));
      if (!key.empty() && !joined && !run_of_initials) {
        if (!knowledge_.may_begin_name(key)) return;
        key += ' ';
      }
      key += respelled && i == 0 && token.is_acronym() ? spaced(token.key) : token.key;
      const bool cuts_a_word = i + 1 < tokens_.size() && tokens_[i + 1].glued && token.kind == Token::Kind::kNumber &&
                               tokens_[i + 1].kind == Token::Kind::kWord;
      if (cuts_a_word) continue;
      for (const TermId term : knowledge_.named(key)) {
        // "Northpeak's" is not "Northpeaks".
        if (token.kind != Token::Kind::kPossessive || knowledge_.display(term).ends_with(token.text)) {
          offer(term, i + 1, confidence::kExact);
        }
      }
    }
  }

  // "hard cover" and "bi-monthly" for a name that is written as one word.
  void find_compound() {
    const std::size_t second = tokens_.size() > 2 && tokens_[1].is_mark('-') && tokens_[1].glued ? 2 : 1;
    if (second >= tokens_.size() || !tokens_[0].word || !tokens_[second].word || tokens_[0].is_grammar() ||
        tokens_[second].is_grammar())
      return;
    for (const TermId term : knowledge_.named(tokens_[0].key + tokens_[second].key))
      offer(term, second + 1, confidence::kListed);
  }

  static std::string spaced(std::string_view letters) {
    std::string key;
    for (const char letter : letters) key.append(key.empty() ? "" : " ").push_back(letter);
    return key;
  }

  void find_aliases() {
    std::string key;
    for (std::size_t i = 0; i < std::min(kLongestAlias, tokens_.size()); ++i) {
      const Token& token = tokens_[i];
      if (token.is_mark('.') && is_initial(i - 1)) continue;
      if (!token.is_capitalised() && !token.is("of")) return;
      key.append(key.empty() || (is_initial(i) && is_initial(0) && key.size() == (i + 1) / 2) ? "" : "_")
          .append(token.key);
      if (i + 1 < best_.length || (i > 0 && i + 1 == best_.length && !knowledge_.tables().empty()) ||
          (i == 0 && token.is_grammar() && !token.is_acronym()))
        continue;
      const auto entry = i == 0 ? std::optional(token.word->entry) : look_up(key);
      std::string_view aliases = entry ? entry->aliases : "";
      if (aliases.empty() && i == 0 && token.word->plural) aliases = word_for(token.word->base)->entry.aliases;
      // "In" and "Me" are words before they are states.
      if (i == 0 && token.word->entry.common && !token.is_acronym() && !aliases.starts_with('~')) continue;
      // What the knowledge has under this very name is not what WordNet takes it for.
      const bool is_named = best_.length == i + 1 && !knowledge_.is_literal(best_.candidates.front().term);
      for (const std::string_view alias : split_words(aliases)) {
        if (!is_named || alias.starts_with('~')) offer_alias(alias, i + 1);
      }
    }
  }

  void offer_alias(std::string_view alias, std::size_t length) {
    for (const TermId term : knowledge_.named(replace_all(alias.substr(1), "_", " ")))
      offer(term, length, confidence::kListed);
    if (!alias.starts_with('~')) return;
    const auto place = look_up(alias.substr(1));
    for (const std::string_view other : split_words(place && place->place ? place->aliases : "")) {
      if (other.starts_with('=')) offer_alias(other, length);
    }
  }

  [[nodiscard]] std::vector<NameWord> said_words(std::size_t most) const {
    std::vector<NameWord> words;
    for (std::size_t i = 0; i < tokens_.size() && words.size() < most; ++i) {
      const Token& token = tokens_[i];
      if (token.kind == Token::Kind::kPossessive) break;
      for (const std::string_view key : split_words(token.key))
        append_word(words, {.key = std::string(key),
                            .word = token.word && token.word->key == key ? token.word : nullptr,
                            .end = i + 1});
    }
    return words;
  }

  // The terms whose names hold the first word that is no initial, and as many of the next as it takes to be few.
  [[nodiscard]] std::vector<TermId> namesakes() const {
    std::size_t at = 0;
    while (at + 1 < tokens_.size() && (is_initial(at) || (at > 0 && tokens_[at].is_mark('.')))) ++at;
    const Token& anchor = tokens_[at];
    if (anchor.key.empty()) return {};
    std::vector<TermId> terms = namesakes(anchor.key, at);
    if (anchor.is_acronym() && at + 1 < tokens_.size() && tokens_[at + 1].is_capitalised()) {
      std::ranges::copy(namesakes(tokens_[at + 1].key, at + 1), std::back_inserter(terms));
    }
    if (!anchor.word) return terms;
    for (const std::string& other :
         {anchor.word->plural ? anchor.word->base : anchor.key + "s", std::string(homeland(*anchor.word))}) {
      if (!other.empty()) std::ranges::copy(namesakes(other, at), std::back_inserter(terms));
    }
    return terms;
  }

  [[nodiscard]] std::vector<TermId> namesakes(std::string_view word, std::size_t i) const {
    std::span<const TermId> all = knowledge_.with_word(word);
    std::vector<TermId> few;
    for (++i; i < tokens_.size() && !all.empty() && (all.size() > kMostNamesakes || i < best_.length); ++i) {
      if (tokens_[i].key.empty() || tokens_[i].is_grammar()) continue;
      std::span<const TermId> next = knowledge_.with_word(tokens_[i].key);
      if (next.size() < all.size()) std::swap(all, next);
      std::vector<TermId> both;
      std::ranges::copy_if(all, std::back_inserter(both),
                           [&](TermId term) { return std::ranges::binary_search(next, term); });
      few = std::move(both);
      all = few;
    }
    return all.size() > kMostNamesakes ? std::vector<TermId>() : std::vector(all.begin(), all.end());
  }

  void find_short_forms() {
    std::vector<NameWord> said;
    for (const TermId term : namesakes()) {
      const auto found = std::ranges::find(best_.candidates, term, &Candidate::term);
      if (found != best_.candidates.end() && found->confidence == confidence::kExact) continue;
      for (const std::vector<NameWord>& name : spellings_of(knowledge_, term)) {
        if (said.size() < name.size() + 3) said = said_words(name.size() + 4);
        align(term, said, name);
      }
    }
  }

  // The "US" of "US Navy".
  [[nodiscard]] bool spells_initials(const NameWord& word, std::span<const NameWord> name) const {
    if ((!word.initials && !tokens_[word.end - 1].is_acronym()) || word.key.size() < 2 || word.key.size() > name.size())
      return false;
    return std::ranges::equal(word.key, name.first(word.key.size()), {}, {},
                              [](const NameWord& named) { return named.initials ? ' ' : named.key.front(); });
  }

  // Matches the text's words to the name's in order, and offers each prefix that may stand for the whole.
  void align(TermId term, const std::vector<NameWord>& said, const std::vector<NameWord>& name) {
    std::vector<bool> matched(name.size());
    std::size_t next = 0;
    for (std::size_t i = 0; i < said.size(); ++i) {
      const NameWord& word = said[i];
      if (spells_initials(word, std::span(name).subspan(next)) && word.key.size() < name.size()) {
        std::fill_n(matched.begin() + static_cast<std::ptrdiff_t>(next), word.key.size(), true);
        next += word.key.size();
        const auto sureness = i == 0 ? std::nullopt : stands_for(term, name, matched, word.end);
        if (sureness) offer(term, word.end, *sureness);
        continue;
      }
      const auto fits = [&](const NameWord& named) {
        return alike(word, named) || (name.size() > 2 && homeland(*word.word) == named.key) ||
               (word.key.size() == 1 && word.initials && named.key.starts_with(word.key));
      };
      const auto found = std::find_if(name.begin() + static_cast<std::ptrdiff_t>(next), name.end(), fits);
      const bool grammar = !word.initials && !word.word->is_content();
      if (found == name.end()) {
        if (i > 0 && (word.key == "the" || word.key == "a" || word.key == "of" || word.key == "in")) continue;
        if (i > 1 && word.key == "and" && next < name.size() && name[next].qualifier && knowledge_.is_literal(term))
          continue;
        return;
      }
      next = static_cast<std::size_t>(found - name.begin()) + 1;
      matched[next - 1] = true;
      if (grammar || (i == 0 && !alike(word, *found)) || (word.initials && word.key != found->key)) continue;
      if (const auto sureness = stands_for(term, name, matched, word.end)) offer(term, word.end, *sureness);
    }
  }

  [[nodiscard]] std::optional<double> stands_for(TermId term, const std::vector<NameWord>& name,
                                                 const std::vector<bool>& matched, std::size_t length) const {
    std::optional<std::size_t> first;
    std::size_t last = 0;
    bool shortened = false;
    bool says_something = false;
    for (std::size_t i = 0; i < name.size() && !name[i].qualifier; ++i) {
      const WordPtr& word = name[i].word;
      // A number in front is often left off, as in "1. FC Example".
      const bool numbers_it = i == 0 && std::ranges::all_of(word->key, is_digit) && word->key.size() != 4 &&
                              std::ranges::count(matched, false) == 1 && name.size() > 2;
      if (!matched[i] && (word->has(Tag::kDistinctive) || (has_digit(word->key) && !numbers_it))) return std::nullopt;
      // A letter at the end tells things apart: "Serie A", "Vitamin D".
      const bool ends_name = i + 1 == name.size() || name[i + 1].qualifier;
      if (!matched[i] && ends_name && word->key.size() == 1) return std::nullopt;
      if (!word->is_content() || word->has(Tag::kGeneric) || (name[i].initials && !matched[i])) continue;
      first = first.value_or(i);
      last = i;
      shortened = shortened || !matched[i];
      says_something = says_something || matched[i];
    }
    if (!says_something) return std::nullopt;
    const bool whole = std::ranges::count(matched, false) == 0;
    const bool beside_another = best_.length == length && best_.candidates.front().confidence == confidence::kExact;
    if (!shortened) return whole || !beside_another ? confidence::kListed : confidence::kShortName;
    // "The youth team" is any youth team, whatever name ends so.
    if (!matched[*first] && !tokens_.front().is_capitalised() && knowledge_.tables_of(term).empty())
      return std::nullopt;
    if (beside_another || !(matched[last] || matched[*first]) || !may_be_shortened(term, length)) return std::nullopt;
    return confidence::kShortName;
  }

  [[nodiscard]] bool may_be_shortened(TermId term, std::size_t length) const {
    const Token& first = tokens_.front();
    // The text of a cell may be a name, while a graph's names are things.
    if (knowledge_.is_literal(term) &&
        (knowledge_.tables().empty() || !first.is_capitalised() || !is_a_proper_name(term)))
      return false;
    // "Virginia" is a place of its own, whatever else has the word in its name.
    const auto entry = look_up(replace_all(knowledge::name_key(text_between(first, tokens_[length - 1])), " ", "_"));
    if (entry && (entry->place || !entry->aliases.empty()) && !entry->common) return false;
    if (first.is_capitalised())
      return length > 1 || previous_ != nullptr || !first.word->plural || !first.word->entry.common ||
             knowledge_.tables().empty();
    // "the mayor" for the Mayor of Leeds
    if (knowledge_.tables_of(term).empty())
      return first.kind == Token::Kind::kWord && (length > 1 || (first.word->entry.person && !first.word->plural));
    if (first.kind == Token::Kind::kNumber)
      return previous_ != nullptr && (previous_->is_mark('#') || names_rows(term));
    if (length > 1) return !tokens_[length - 1].word || !tokens_[length - 1].word->plural;
    return previous_ != nullptr && !first.word->plural && previous_->is_grammar() &&
           (previous_->word->role == Role::kDefinite || previous_->word->role == Role::kSpeakers);
  }

  [[nodiscard]] bool is_a_proper_name(TermId term) const {
    constexpr std::size_t kLongestProperName = 5;
    const std::string text = knowledge_.display(term);
    const std::vector<std::string_view> words = split_words(text);
    return words.size() <= kLongestProperName && std::ranges::all_of(words, [](std::string_view word) {
             return !is_lower(word.front()) || word.size() <= 3;
           });
  }

  // "Invoice 1042" may be INV-1042.
  [[nodiscard]] bool names_rows(TermId term) const {
    return std::ranges::any_of(knowledge_.tables_of(term), [&](const knowledge::Table* table) {
      return std::ranges::any_of(table->nouns,
                                 [&](const std::string& noun) { return knowledge::name_key(noun) == previous_->key; });
    });
  }

  const knowledge::Knowledge& knowledge_;
  std::span<const Token> tokens_;
  const Token* previous_;
  NameMatch best_;
};

}  // namespace

NameMatch find_name(const knowledge::Knowledge& knowledge, std::span<const Token> tokens, std::size_t at) {
  if (tokens[at].key.empty() || tokens[at].kind == Token::Kind::kPossessive) return {};
  return NameFinder(knowledge, tokens, at).run();
}

}  // namespace warrant::claims
