#include "claims/documents/library.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.h"
#include "claims/documents/vocabulary.h"
#include "knowledge/names.h"

namespace warrant::claims::prose {
namespace {

constexpr std::size_t kStemLength = 4;  // Enough for "cancel" to find "cancellation".
constexpr std::size_t kNearSentences = 16;
constexpr std::size_t kRememberedSentences = 2000;

void add_stems(const Term& term, std::vector<std::string>& stems) {
  if (!term.is_word()) return;
  for (const std::string& lemma : term.word->lemmas) stems.push_back(lemma.substr(0, kStemLength));
  for (const int set : term.synonym_sets) stems.push_back("=" + std::to_string(set));
}

// The stems of a term's own words too, since the index is of words as they are written.
std::vector<std::string> stems_of(const Term& term) {
  std::vector<std::string> stems;
  add_stems(term, stems);
  const std::string key = knowledge::name_key(term.written);
  for (const std::string_view word : split_words(key)) add_stems(term_for(word), stems);
  return stems;
}

}  // namespace

Library::Library(const knowledge::Knowledge& knowledge) : sentences_(knowledge.sentences()) {
  std::unordered_map<std::string, std::vector<std::string>, StringHash, std::equal_to<>> stems;
  std::uint32_t first = 0;
  for (const knowledge::Sentence& sentence : sentences_) {
    const std::string_view heading = sentence.headings.substr(sentence.headings.rfind('\n') + 1);
    const std::string key = knowledge::name_key(fmt::format("{} {} {}", heading, sentence.after, sentence.text));
    for (const std::string_view word : split_words(key)) {
      auto known = stems.find(word);
      if (known == stems.end()) {
        known = stems.emplace(word, std::vector<std::string>()).first;
        add_stems(term_for(word), known->second);
      }
      for (const std::string& stem : known->second) {
        std::vector<std::uint32_t>& numbers = by_stem_[stem];
        if (numbers.empty() || numbers.back() != sentence.number) numbers.push_back(sentence.number);
      }
    }
    const std::uint32_t end = sentence.number + 1;
    if (end == sentences_.size() || sentences_[end].origin.source != sentence.origin.source ||
        sentences_[end].paragraph < sentence.paragraph)
      add_page(std::exchange(first, end), end);
  }
}

void Library::add_page(std::uint32_t first, std::uint32_t end) {
  Page& page = pages_.emplace_back(Page{first, end, {}, {}});
  // The title is the outermost heading, if all but a preamble stands under it.
  const auto outermost = [&](std::uint32_t number) {
    return sentences_[number].headings.substr(0, sentences_[number].headings.find('\n'));
  };
  std::set<std::string_view> titles;
  for (std::uint32_t number = first; number < end; ++number) {
    if (!sentences_[number].origin.part.empty() || sentences_[end - 1].origin.part.empty())
      titles.insert(outermost(number));
  }
  titles.erase("");
  if (titles.size() == 1 && !titles.begin()->ends_with('?')) page.title = *titles.begin();

  Terms title = terms_of(page.title.empty() ? outermost(first) : page.title, {});
  for (const Term& term : title) {
    if (term.is_word() && !page.title.empty() && term.key.size() > 3 && is_alpha(term.key.front()) &&
        !term.word->entry.common && !term.word->entry.place && term.traits.none())
      page.voice.names.push_back(term.key);
  }
  for (const Term& term : page.title.empty() ? TermSpan() : TermSpan(title)) {
    const bool is_common = term.has(Trait::kTopic, Trait::kRestrictive, Trait::kPerson, Trait::kWithdrawn) ||
                           (term.is_word() && is_noun_of_action(term));
    if (!term.is_word() || (is_common && (page.voice.title.empty() || term.has(Trait::kRestrictive, Trait::kPerson))))
      break;
    page.voice.title.push_back(term.key);
  }
  append(title, terms_of(knowledge::name_key(sentences_[first].origin.source), {}));
  page.voice.readers = readers_of(title);
}

SourcePtr Library::source(std::uint32_t number) const {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = read_.find(number); known != read_.end()) return known->second;
  }
  const Page& page = *std::ranges::upper_bound(pages_, number, {}, &Page::end);
  const auto sentences = std::span(sentences_).first(page.end).subspan(page.first);
  auto read = std::make_shared<const Source>(
      Source{sentences_[number], &page.voice, passages_of(sentences, number - page.first, page.title, page.voice)});
  const std::scoped_lock lock(mutex_);
  if (read_.size() >= kRememberedSentences) read_.clear();
  return read_[number] = std::move(read);
}

std::vector<SourcePtr> Library::near(TermSpan terms) const {
  std::unordered_map<std::uint32_t, double> scores;
  for (const Term& term : terms) {
    std::vector<std::uint32_t> numbers;
    for (const std::string& stem : stems_of(term)) {
      if (const auto found = by_stem_.find(stem); found != by_stem_.end())
        numbers.insert(numbers.end(), found->second.begin(), found->second.end());
    }
    std::ranges::sort(numbers);
    numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
    // A rare word counts for more.
    for (const std::uint32_t number : numbers)
      scores[number] += std::log(1 + (static_cast<double>(sentences_.size()) / static_cast<double>(numbers.size())));
  }
  std::vector<std::pair<double, std::uint32_t>> ranked;
  ranked.reserve(scores.size());
  for (const auto& [number, score] : scores) ranked.emplace_back(-score, number);
  const std::size_t count = std::min(ranked.size(), kNearSentences);
  std::ranges::partial_sort(ranked, ranked.begin() + static_cast<std::ptrdiff_t>(count));
  std::vector<SourcePtr> found;
  for (const auto& [score, number] : std::span(ranked).first(count)) found.push_back(source(number));
  return found;
}

}  // namespace warrant::claims::prose
