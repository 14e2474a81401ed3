#include "claims/documents/vocabulary.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <unordered_map>

#include "base/embedded.h"
#include "base/result.h"
#include "base/text.h"
#include "claims/spans/value_reader.h"

namespace warrant::claims::prose {
namespace {

// In the order of the enumeration.
constexpr std::string_view kTraitNames =
    "determiner definite pointer universal we you asker pronoun plural there be have do will past nonfinite can might "
    "must need should please not no non and or but if unless relative yes only continuing filler aside preposition of "
    "to from by for per with within until before after marked plus at-most at-least more-than less-than question "
    "present "
    "free rate participle weekday light gain include price pay allow require either window able routine notice verb "
    "generic benefit means manner person restricting excepting section governing following calendar remark giving "
    "milestone venue contract kind minimum business maximum frame reckoning patron intent warning exacting days "
    "payable then colourless particle greeting without otherwise mild acquiring anybody proviso supplementary "
    "surcharge ordering possessive serving headcount supposing telling billing empty slight vague using act staff "
    "stake sanction cents pence taking handing night passing aged case hinging asking boilerplate headline topic "
    "restrictive place season "
    "withdrawn";

Trait trait_named(std::string_view name) {
  static const std::vector<std::string_view> kNames = split_words(kTraitNames);
  const auto found = std::ranges::find(kNames, name);
  WARRANT_CHECK(found != kNames.end() && kNames.size() == Traits().size());
  return static_cast<Trait>(found - kNames.begin());
}

std::vector<std::string_view> data_lines(std::string_view name) {
  std::vector<std::string_view> lines = split_lines(embedded("lib/english/policies/" + std::string(name)));
  std::erase_if(lines, [](std::string_view line) { return line.empty() || line == "#" || line.starts_with("# "); });
  return lines;
}

// One word of a pattern.
struct PatternWord {
  std::vector<std::string_view> words;
  Traits traits;
  bool (*fits_amount)(const Term&) = nullptr;
  std::optional<std::int64_t> number;
  bool any_word = false;
  bool optional = false;

  explicit PatternWord(std::string_view text) : optional(text.ends_with('?')) {
    for (const std::string_view choice : split(text.substr(0, text.size() - (optional ? 1 : 0)), '|')) {
      if (choice == "#word") {
        any_word = true;
      } else if (choice == "#any") {
        fits_amount = [](const Term& term) { return term.amount != nullptr; };
      } else if (choice == "#money") {
        fits_amount = [](const Term& term) { return term.is_money(); };
      } else if (choice == "#time") {
        fits_amount = [](const Term& term) { return term.is_duration(); };
      } else if (choice == "#date") {
        fits_amount = [](const Term& term) { return term.is_date(); };
      } else if (is_digit(choice.front())) {
        number = parse_integer(choice);
      } else if (choice.starts_with('@')) {
        traits.set(static_cast<std::size_t>(trait_named(choice.substr(1))));
      } else {
        words.push_back(choice);
      }
    }
  }

  [[nodiscard]] bool fits(const Term& term) const {
    if (term.amount && number)
      return !term.is_money() && !term.is_date() && term.amount->value.bound == Bound::kExact &&
             term.amount->value.number == knowledge::Decimal{*number, 0};
    if (term.amount) return fits_amount != nullptr && fits_amount(term);
    const auto is_listed = [&](std::string_view word) { return std::ranges::find(words, word) != words.end(); };
    if (!term.word) return is_listed({&term.mark, 1});
    return (any_word && term.is_word()) || (traits & term.traits).any() || is_listed(term.key) ||
           (term.word->degree == Degree::kPlain && std::ranges::any_of(term.word->lemmas, is_listed));
  }
};

struct Rewrite {
  std::vector<PatternWord> pattern;
  std::vector<std::string_view> result;

  // What each word of the pattern takes from the start of `terms`, or null. Empty if the pattern does not fit.
  [[nodiscard]] std::vector<const Term*> match(TermSpan terms) const {
    std::vector<const Term*> taken;
    taken.reserve(pattern.size());
    std::size_t at = 0;
    for (const PatternWord& slot : pattern) {
      const bool gives_way = slot.any_word && slot.optional && at < terms.size() && pattern.back().fits(terms[at]);
      const bool fits = at < terms.size() && slot.fits(terms[at]) && !gives_way;
      if (!fits && !slot.optional) return {};
      taken.push_back(fits ? &terms[at++] : nullptr);
    }
    return taken;
  }
};

constexpr std::string_view kAmountKey = "#";

struct Readers {
  std::vector<std::string_view> nouns;
  std::vector<std::string_view> hints;
};

struct Vocabulary {
  std::unordered_map<std::string_view, Traits> traits;
  std::array<std::string_view, Traits().size()> first_of_class;
  std::unordered_map<std::string_view, std::vector<int>> synonym_sets;
  std::unordered_map<std::string_view, std::vector<int>> near_sets;
  std::vector<Rewrite> rewrites;
  // Those that can start with a word or a mark, under kAmountKey with an amount, and under "" with any word.
  std::unordered_map<std::string_view, std::vector<std::size_t>> rewrites_by_word;
  std::vector<std::string_view> negative_prefixes;
  std::vector<Readers> readers;
  std::vector<std::string_view> action_endings;
  std::vector<std::string_view> concrete_kinds;
  std::vector<std::string_view> abstract_kinds;

  Vocabulary() {
    for (const std::string_view file : {"classes.txt", "headings.txt"}) {
      for (const std::string_view line : data_lines(file)) add_class(line);
    }
    int set = 0;
    for (const std::string_view line : data_lines("synonyms.txt")) {
      for (const std::string_view word : split_words(line)) synonym_sets[word].push_back(set);
      ++set;
    }
    for (const std::string_view line : data_lines("near.txt")) {
      for (const std::string_view word : split_words(line)) near_sets[word].push_back(set);
      ++set;
    }
    for (const std::string_view line : data_lines("phrases.txt")) add_rewrite(line);
  }

  void add_class(std::string_view line) {
    const std::string_view name = line.substr(0, line.find(':'));
    const std::string_view words = line.substr(name.size() + 1);
    if (const std::size_t hints = words.find('<'); hints != std::string_view::npos)
      return readers.push_back({split_words(words.substr(0, hints)), split_words(words.substr(hints + 1))});
    if (name == "negative-prefix") return void(negative_prefixes = split_words(words));
    if (name == "abstract") return void(abstract_kinds = split_words(words));
    if (name == "concrete") return void(concrete_kinds = split_words(words));
    if (name == "action-ending") return void(action_endings = split_words(words));
    const auto index = static_cast<std::size_t>(trait_named(name));
    for (const std::string_view word : split_words(words)) {
      traits[word].set(index);
      if (first_of_class.at(index).empty()) first_of_class.at(index) = word;
    }
  }

  void add_rewrite(std::string_view line) {
    const std::size_t arrow = line.find("=>");
    WARRANT_CHECK(arrow != std::string_view::npos);
    Rewrite& rewrite = rewrites.emplace_back(Rewrite{.result = split_words(line.substr(arrow + 2))});
    for (const std::string_view word : split_words(line.substr(0, arrow))) rewrite.pattern.emplace_back(word);
    for (const PatternWord& slot : rewrite.pattern) {
      std::vector<std::string_view> keys = slot.words;
      if (slot.any_word) keys.emplace_back();
      if (slot.fits_amount != nullptr || slot.number) keys.push_back(kAmountKey);
      if (slot.traits.any()) {
        for (const auto& [word, classes] : traits) {
          if ((classes & slot.traits).any()) keys.push_back(word);
        }
      }
      for (const std::string_view key : keys) rewrites_by_word[key].push_back(rewrites.size() - 1);
      if (!slot.optional) break;
    }
  }
};

const Vocabulary& vocabulary() {
  static const Vocabulary kVocabulary;
  return kVocabulary;
}

// The longest that fits, and of those the first that has the word in this very form.
const Rewrite* rewrite_at(TermSpan terms, std::size_t& length) {
  const Vocabulary& all = vocabulary();
  std::vector<std::string_view> keys{terms.front().key, ""};
  if (!terms.front().word || terms.front().amount)
    keys = {terms.front().amount ? kAmountKey : std::string_view(&terms.front().mark, 1)};
  if (terms.front().word && !terms.front().amount) {
    std::ranges::copy_if(terms.front().word->lemmas, std::back_inserter(keys),
                         [&](const std::string& lemma) { return lemma != terms.front().key; });
  }
  const Rewrite* best = nullptr;
  bool was_exact = false;
  length = 0;
  for (const std::string_view key : keys) {
    const auto found = all.rewrites_by_word.find(key);
    if (found == all.rewrites_by_word.end()) continue;
    for (const std::size_t index : found->second) {
      const Rewrite& rewrite = all.rewrites[index];
      const std::vector<const Term*> taken = rewrite.match(terms);
      const std::size_t count = taken.size() - static_cast<std::size_t>(std::ranges::count(taken, nullptr));
      const auto& own = rewrite.pattern.front().words;
      const bool is_exact = std::ranges::find(own, terms.front().key) != own.end();
      if (count == 0 ||
          (best != nullptr && std::tuple(count, is_exact, best) <= std::tuple(length, was_exact, &rewrite)))
        continue;
      was_exact = is_exact;
      best = &rewrite;
      length = count;
    }
  }
  return best;
}

// "Holds on to" is "keeps", and "gift cards" are several.
void keep_form(Term& made, TermSpan matched, bool is_first) {
  const Term& first = matched.front();
  const bool is_verb =
      is_first && first.is_word() && first.word->entry.verb > 0 && made.word->inflection == Inflection::kBase &&
      (made.word->entry.verb > 0 || made.has(Trait::kVerb)) && first.word->inflection != Inflection::kBase;
  if (!is_verb && !matched.back().is_plural()) return;
  Word form = *made.word;
  form.plural = matched.back().is_plural() || first.is_plural();
  if (is_verb) form.inflection = first.word->inflection;
  made.word = std::make_shared<const Word>(std::move(form));
}

void add_result(const Rewrite& rewrite, TermSpan matched, Terms& to) {
  const std::vector<const Term*> taken = rewrite.match(matched);
  Terms words;
  std::ranges::copy_if(matched, std::back_inserter(words), [](const Term& term) { return !term.amount; });
  for (const std::string_view word : rewrite.result) {
    if (word == "#") {
      to.push_back(*std::ranges::find_if(matched, [](const Term& term) { return term.amount != nullptr; }));
    } else if (is_digit(word.front())) {
      const std::string figure = replace_all(word, "_", " ");
      const StatedValue value = read_value(tokenise(figure, {0, figure.size()}, figure.size()), 0).value().value;
      to.push_back({.amount = std::make_shared<const Amount>(Amount{value}),
                    .span = {matched.front().span.begin, matched.front().span.end},
                    .written = matched.front().written,
                    .bracketed = matched.front().bracketed});
    } else if (word.starts_with('$')) {
      if (const Term* const copied = taken.at(static_cast<std::size_t>(word[1] - '1')))
        to.emplace_back(*copied).hyphenated = copied->hyphenated && word.data() != rewrite.result.front().data();
    } else {
      Term& made = to.emplace_back(is_alpha(word.front()) ? term_for(word) : Term{.mark = word.front()});
      made.span = {matched.front().span.begin, matched.back().span.end};
      made.written = written(words);
      made.bracketed = matched.front().bracketed;
      made.is_name = matched.back().is_name && made.has(Trait::kWe) && rewrite.result.size() == 1;
      if (made.is_word() && has_trait(matched, Trait::kExcepting)) made.set(Trait::kExcepting);
      if (made.is_word() && std::ranges::any_of(matched, [](const Term& term) {
            return term.has(Trait::kRestricting) && term.is_word();
          }))
        made.set(Trait::kRestricting);
      // The country, which is written as the pronoun is.
      if (made.has(Trait::kWe) && rewrite.result.size() == 1)
        made.traits = Traits().set(static_cast<std::size_t>(Trait::kRestrictive));
      if (made.is_word()) keep_form(made, matched, word.data() == rewrite.result.front().data());
    }
  }
}

}  // namespace

Term term_for(std::string_view key) {
  const Vocabulary& all = vocabulary();
  Term term{.key = std::string(key), .word = word_for(key)};
  const auto take = [&](std::string_view form, const Traits& wanted) {
    if (const auto found = all.traits.find(form); found != all.traits.end()) term.traits |= found->second & wanted;
    if (const auto found = all.synonym_sets.find(form); found != all.synonym_sets.end())
      term.synonym_sets.insert(term.synonym_sets.end(), found->second.begin(), found->second.end());
    if (const auto found = all.near_sets.find(form); found != all.near_sets.end())
      term.near_sets.insert(term.near_sets.end(), found->second.begin(), found->second.end());
  };
  take(key, ~Traits());
  if (!term.is_word()) return term;
  for (const std::string& lemma : term.word->lemmas) {
    if (lemma != key && !term.has(Trait::kPresent)) take(lemma, ~Traits() << static_cast<std::size_t>(Trait::kWeekday));
  }
  // A word is near to its synonyms, and to those of what it is derived from: "collection" to "fetch".
  term.near_sets.insert(term.near_sets.end(), term.synonym_sets.begin(), term.synonym_sets.end());
  if (term.word->agent || term.has(Trait::kPerson) || !term.near_sets.empty()) return term;
  for (const std::string_view relative : term.word->kin) {
    for (const auto* const sets : {&all.synonym_sets, &all.near_sets}) {
      if (const auto found = sets->find(relative); found != sets->end() && !word_for(relative)->agent)
        term.near_sets.insert(term.near_sets.end(), found->second.begin(), found->second.end());
    }
  }
  return term;
}

Term term_of_class(Trait trait) { return term_for(vocabulary().first_of_class.at(static_cast<std::size_t>(trait))); }

bool is_noun_of_action(const Term& term) {
  const Word& word = *term.word;
  const auto is_verb = [](std::string_view relative) { return word_for(relative)->entry.verb > 0; };
  const auto ends_it = [&](std::string_view ending) {
    return word.base.ends_with(ending) || word.key.ends_with(ending);
  };
  return std::ranges::any_of(vocabulary().action_endings, ends_it) &&
         (word.inflection == Inflection::kIng || std::ranges::any_of(word.kin, is_verb));
}

std::optional<Term> denied_by_prefix(const Term& term) {
  // "Unlocked" is a verb of its own, and a listed word has its own synonyms.
  if (!term.is_word() || term.is_name || term.traits.any() || !term.synonym_sets.empty() || term.word->entry.verb > 0)
    return std::nullopt;
  for (const std::string_view prefix : vocabulary().negative_prefixes) {
    if (!term.key.starts_with(prefix) || term.key.size() == prefix.size()) continue;
    Term rest = term_for(std::string_view(term.key).substr(prefix.size()));
    if (rest.is_word() && (rest.has(Trait::kAble) || (rest.is_past_form() && rest.word->entry.verb > 0))) return rest;
  }
  return std::nullopt;
}

bool is_concrete(const Term& term) {
  const DictionaryEntry entry = word_for(term.word->base)->entry;
  return entry.noun == 0 || std::ranges::any_of(vocabulary().concrete_kinds, [&](std::string_view kind) {
           return is_kind_of(entry.above, *word_for(kind));
         });
}

bool is_abstract(const Term& term) {
  const DictionaryEntry entry = word_for(term.word->base)->entry;
  return entry.noun > 0 && std::ranges::any_of(vocabulary().abstract_kinds, [&](std::string_view kind) {
           return is_kind_of(entry.above, *word_for(kind));
         });
}

Terms with_phrases_rewritten(TermSpan terms) {
  Terms result;
  while (!terms.empty()) {
    std::size_t length = 0;
    const Rewrite* const rewrite = rewrite_at(terms, length);
    // "A day pass" has no rate.
    const bool is_no_rate = rewrite != nullptr && terms.front().has(Trait::kDeterminer) && length == 2 &&
                            (result.empty() || !result.back().is_content() ||
                             (terms.size() > 2 && terms[2].is_word() && terms[2].word->entry.noun > 0 &&
                              std::ranges::none_of(result, [](const Term& term) { return term.amount != nullptr; }))) &&
                            rewrite->result.size() == 1 && term_for(rewrite->result.front()).has(Trait::kRate);
    if (is_no_rate) length = 1;
    if (rewrite != nullptr && !is_no_rate) {
      add_result(*rewrite, terms.first(length), result);
    } else {
      result.push_back(terms.front());
    }
    terms = terms.subspan(std::max<std::size_t>(length, 1));
  }
  return result;
}

std::span<const std::string_view> readers_of(TermSpan title) {
  for (const Readers& readers : vocabulary().readers) {
    const auto is_hint = [&](const Term& term) {
      return term.word &&
             (std::ranges::count(readers.hints, term.key) + std::ranges::count(readers.hints, term.word->base)) != 0;
    };
    if (std::ranges::any_of(title, is_hint)) return readers.nouns;
  }
  return vocabulary().readers.front().nouns;
}

}  // namespace warrant::claims::prose
