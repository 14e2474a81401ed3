#include "claims/documents/library.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.h"
#include "claims/documents/vocabulary.h"
#include "claims/documents/voice.h"
#include "knowledge/names.h"

namespace warrant::claims::prose {
namespace {

constexpr std::size_t kNearSentences = 16;
constexpr std::size_t kRememberedSentences = 2000;

// Those of a term's own words too, since the index is of words as they are written.
std::vector<std::string> all_stems_of(const Term& term) {
  std::vector<std::string> stems = stems_of(term);
  const std::string key = knowledge::name_key(term.written);
  for (const std::string_view word : split_words(key))
    std::ranges::move(stems_of(term_for(word)), std::back_inserter(stems));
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
      if (known == stems.end()) known = stems.emplace(word, stems_of(term_for(word))).first;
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

  page.voice = voice_of(std::span(sentences_).first(end).subspan(first), page.title);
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
    for (const std::string& stem : all_stems_of(term)) {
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
