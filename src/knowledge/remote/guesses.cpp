#include "knowledge/remote/guesses.h"

#include <algorithm>
#include <set>

#include "base/embedded.h"
#include "base/text.h"
#include "knowledge/limits.h"
#include "knowledge/names.h"
#include "knowledge/readers/sentences.h"
#include "knowledge/remote/phrases.h"
#include "knowledge/values/date.h"

namespace warrant::knowledge {
namespace {

using Spellings = std::set<std::string>;
using LooseWords = std::span<const LooseWord>;

struct UsualPredicate {
  std::string_view name;
  std::vector<std::string_view> cues;  // How the words that call for it begin.
  std::string_view wordings;
};

std::span<const UsualPredicate> usual_predicates() {
  static const std::vector<UsualPredicate> kPredicates = [] {
    std::vector<UsualPredicate> predicates;
    for (const std::string_view line : split_lines(embedded("lib/knowledge/socket-predicates.tsv"))) {
      if (line.empty() || line[0] == '#') continue;
      const std::vector<std::string_view> fields = split(line, '\t');
      predicates.push_back({fields.at(0), split_words(fields.at(1)), fields.size() > 2 ? fields[2] : ""});
    }
    return predicates;
  }();
  return kPredicates;
}

// The server pastes terms into its own queries as they are.
void add_spelling(Spellings& spellings, std::string term) {
  if (!term.empty() && std::ranges::all_of(term, fits_in_iri) && !contains(term, "'"))
    spellings.insert(std::move(term));
}

void add_name(Spellings& spellings, std::string_view name) {
  for (std::string& spelled : local_names(join(split_words(name), " "))) add_spelling(spellings, std::move(spelled));
  const std::optional<Date> date = parse_date(name, DateOrder::kDayFirst);
  if (date && date == parse_date(name, DateOrder::kMonthFirst)) add_spelling(spellings, date->to_string());
}

// "located in" is locatedIn or located_in.
void add_predicate(Spellings& spellings, std::string_view words) {
  for (std::string& spelled : local_names(name_key(words))) {
    if (!spelled.empty()) spelled[0] = to_lower(spelled[0]);
    add_spelling(spellings, std::move(spelled));
  }
}

void add_usual_predicates(Spellings& spellings, std::string_view word) {
  const std::string key = name_key(word);
  for (const UsualPredicate& predicate : usual_predicates()) {
    const auto calls_for_it = [&](std::string_view cue) { return cue.size() < 3 ? key == cue : key.starts_with(cue); };
    if (std::ranges::any_of(predicate.cues, calls_for_it)) spellings.emplace(predicate.name);
  }
}

// One sentence, as its names and the words between them.
class SentenceGuesser {
 public:
  explicit SentenceGuesser(LooseWords words) {
    for (std::size_t first = 0; first < words.size();) {
      const bool is_name = words[first].is_capitalised() && (first != 0 || !words[0].is_function_word());
      std::size_t end = first + 1;
      while (end < words.size() && words[end - 1].next == ' ' && words[end].is_capitalised() == is_name) ++end;
      if (is_name) {
        read_name(words, first, end);
      } else {
        read_plain(words.subspan(first, end - first), end == words.size() || words[end - 1].next != ' ');
      }
      first = end;
    }
  }

  // `topic` is the first name of an earlier sentence, which "it" may stand for.
  Status guess(Spellings& topic, std::set<Guess>& guesses) {
    if (has_pronoun_ && !topic.empty()) names_.insert(names_.begin(), topic);
    if (!names_.empty()) topic = names_[0];
    for (const Spellings& subjects : names_) {
      WARRANT_TRY(add(subjects, {std::string(kGuessedType)}, classes_, guesses));
      WARRANT_TRY(add(subjects, predicates_, values_, guesses));
      for (const Spellings& objects : names_) {
        if (objects != subjects) WARRANT_TRY(add(subjects, predicates_, objects, guesses));
      }
    }
    return {};
  }

 private:
  static Status add(const Spellings& subjects, const Spellings& predicates, const Spellings& objects,
                    std::set<Guess>& guesses) {
    for (const std::string& subject : subjects) {
      for (const std::string& predicate : predicates) {
        for (const std::string& object : objects) guesses.insert({subject, predicate, object});
        WARRANT_TRY(kRemoteGuesses.check(guesses.size()));
      }
    }
    return {};
  }

  void read_name(LooseWords words, std::size_t first, std::size_t end) {
    const auto add = [&](std::size_t from, std::size_t to) {
      add_name(is_digit(words[from].text[0]) ? values_ : names_.emplace_back(),
               text_of(words.subspan(from, to - from)));
    };
    add(first, end);
    if (first == 1 && words[0].text == "The") add(0, end);
    if (first > 0 && (words[first - 1].text == "a" || words[first - 1].text == "an")) read_class(words.subspan(first));
    // "Bank of England", "June 30, 2024"
    std::size_t next = end;
    if (next < words.size() && words[end - 1].next == ' ' && words[next].text == "of") ++next;
    const bool goes_on =
        next < words.size() && (next > end || (words[end - 1].next == ',' && is_digit(words[next].text[0])));
    if (!goes_on || !words[next].is_capitalised()) return;
    while (next + 1 < words.size() && words[next].next == ' ' && words[next + 1].is_capitalised()) ++next;
    add(first, next + 1);
  }

  void read_plain(LooseWords words, bool ends_clause) {
    static const std::set<std::string, std::less<>> kPronouns = {"it",  "its", "he",   "his",
                                                                 "she", "her", "they", "their"};
    for (std::size_t i = 0; i < words.size(); ++i) {
      has_pronoun_ = has_pronoun_ || kPronouns.contains(to_lower(words[i].text));
      add_usual_predicates(predicates_, words[i].text);
      if (words[i].text == "a" || words[i].text == "an") read_class(words.subspan(i + 1));
      if (words[i].is_function_word()) continue;
      for (std::size_t count = 1; count <= 3 && i + count <= words.size(); ++count) {
        add_predicate(predicates_, text_of(words.subspan(i, count)));
      }
      add_predicate(predicates_, fmt::format("has {}", words[i].text));
      if (i + 1 == words.size() && ends_clause) add_name(values_, words[i].text);
    }
  }

  void read_class(LooseWords words) {
    for (std::size_t count = 1; count <= std::min<std::size_t>(3, words.size()); ++count) {
      if (words[count - 1].is_function_word()) return;
      std::string name(text_of(words.first(count)));
      add_name(classes_, name);
      name[0] = to_upper(name[0]);
      add_name(classes_, name);
    }
  }

  std::vector<Spellings> names_;
  Spellings values_;
  Spellings classes_;
  Spellings predicates_;
  bool has_pronoun_ = false;
};

void guess_from_triple(const WordTriple& triple, std::set<Guess>& guesses) {
  Spellings subjects;
  Spellings predicates;
  Spellings objects;
  add_name(subjects, triple[0]);
  add_name(objects, triple[2]);
  const std::string words = identifier_words(triple[1]);
  add_spelling(predicates, triple[1]);
  add_predicate(predicates, words);
  for (const std::string_view word : split_words(words)) add_usual_predicates(predicates, word);
  if (name_key(words) == "is a") predicates.emplace(kGuessedType);
  for (const std::string& subject : subjects) {
    for (const std::string& predicate : predicates) {
      for (const std::string& object : objects) guesses.insert({subject, predicate, object});
    }
  }
}

}  // namespace

Result<std::vector<Guess>> guess_triples(const Question& question) {
  std::set<Guess> guesses;
  for (const WordTriple& triple : question.triples) guess_from_triple(triple, guesses);
  Spellings topic;
  for (const std::string_view sentence : split_sentences(question.text)) {
    WARRANT_TRY(SentenceGuesser(loose_words(sentence)).guess(topic, guesses));
  }
  WARRANT_TRY(kRemoteGuesses.check(guesses.size()));
  return std::vector<Guess>(guesses.begin(), guesses.end());
}

std::vector<std::string> wordings_of(std::string_view predicate) {
  std::vector<std::string> wordings;
  for (const UsualPredicate& usual : usual_predicates()) {
    if (usual.name != predicate || usual.wordings.empty()) continue;
    for (const std::string_view wording : split(usual.wordings, ',')) wordings.emplace_back(trim(wording));
  }
  return wordings;
}

}  // namespace warrant::knowledge
