#include "claims/documents/library.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.h"
#include "claims/documents/cell_sentences.h"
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
  std::uint32_t first = 0;
  for (const knowledge::Sentence& sentence : sentences_) {
    const std::uint32_t end = sentence.number + 1;
    if (end == sentences_.size() || sentences_[end].origin.source != sentence.origin.source ||
        sentences_[end].paragraph < sentence.paragraph)
      add_page(std::exchange(first, end), end);
  }
  for (const knowledge::Table& table : knowledge.tables()) add_table(knowledge, table);

  std::unordered_map<std::string, std::vector<std::string>, StringHash, std::equal_to<>> stems;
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
  }
}

// A table knows only its nearest heading, so it is read as prose only where a sentence shows those above that.
void Library::add_table(const knowledge::Knowledge& knowledge, const knowledge::Table& table) {
  const auto page =
      std::ranges::find(pages_, table.source, [&](const Page& each) { return sentences_[each.first].origin.source; });
  if (page == pages_.end()) return;
  Page cells{.first = static_cast<std::uint32_t>(sentences_.size()),
             .title = page->title,
             .voice = page->voice,
             .table = &table};
  const auto own = std::span(sentences_).first(page->end).subspan(page->first);
  const auto beside =
      std::ranges::find_if(own, [&](const knowledge::Sentence& each) { return each.origin.part == table.part; });
  if (beside == own.end() || std::ranges::any_of(own, [&](const knowledge::Sentence& each) {
        return each.origin.part == table.part && each.headings != beside->headings;
      }))
    return;
  const std::string_view headings = beside->headings;
  const std::uint32_t last_paragraph = sentences_.back().paragraph + own.back().paragraph;
  for (CellSentence& cell : cell_sentences(knowledge, table)) {
    sentences_.push_back({.text = cell_texts_.emplace_back(std::move(cell.text)),
                          .headings = headings,
                          .origin = cell.origin,
                          .paragraph = last_paragraph + cell.row,
                          .number = static_cast<std::uint32_t>(sentences_.size())});
  }
  cells.end = static_cast<std::uint32_t>(sentences_.size());
  if (cells.end > cells.first) pages_.push_back(std::move(cells));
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

  page.voice = std::make_shared<const Voice>(voice_of(std::span(sentences_).first(end).subspan(first), page.title));
}

std::vector<Passage> Library::read(const Page& page, std::uint32_t number) const {
  if (page.table == nullptr)
    return passages_of(std::span(sentences_).first(page.end).subspan(page.first), number - page.first, page.title,
                       *page.voice);
  std::vector<Passage> passages = passages_of(std::span(sentences_).subspan(number, 1), 0, page.title, *page.voice);
  for (Passage& passage : passages)
    append(passage.around.topics, phrases_of(terms_of(page.table->columns.front().header, *page.voice)));
  return passages;
}

SourcePtr Library::source(std::uint32_t number) const {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = read_.find(number); known != read_.end()) return known->second;
  }
  const Page& page = *std::ranges::upper_bound(pages_, number, {}, &Page::end);
  auto fresh = std::make_shared<const Source>(Source{sentences_[number], page.voice.get(), read(page, number)});
  const std::scoped_lock lock(mutex_);
  if (read_.size() >= kRememberedSentences) read_.clear();
  return read_[number] = std::move(fresh);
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
