#include "claims/decision/discussion.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "base/text.h"
#include "claims/decision/figures.h"
#include "claims/limits.h"

namespace warrant::claims {
namespace {

constexpr std::ptrdiff_t kLinesAround = 12;
constexpr std::size_t kContextLines = 6;
constexpr float kNearTheBestSource = 0.45F;

namespace weight {
constexpr float kSameStretch = 4;  // With no comma or conjunction between.
constexpr float kSameLine = 1.8F;
constexpr float kYours = 2;
constexpr float kAsked = 1;
constexpr float kEarlier = 1;
constexpr float kLater = 0.4F;
constexpr float kSibling = 0.15F;  // Another item of the list is about another row.
constexpr float kFading = 0.85F;
}  // namespace weight

void add_items(Discussion::Line& line, const Domain& domain, std::string_view text, TextSpan span,
               const knowledge::Date& now) {
  const std::vector<Token> tokens = tokenise(text, span, kSentenceLength.value);
  if (tokens.size() > kSentenceLength.value) return;
  for (Item& item : items_of(tokens, domain.vocabulary, now)) {
    if (is_a_clue(item)) line.clues.push_back(std::make_shared<const Clue>(*domain.catalog, item));
    line.items.push_back(std::move(item));
  }
}

bool is_within(TextSpan span, TextSpan whole) { return whole.begin <= span.begin && span.begin < whole.end; }

// Whether nothing parts the two. In a table, a cell goes with its header and its row's first cell.
bool stand_together(const Discussion::Line& line, TextSpan clue, TextSpan item) {
  const Segment& segment = line.segment;
  if (segment.kind == Segment::Kind::kTableRow) {
    const auto cell = std::ranges::find_if(segment.cells, [&](TextSpan each) { return is_within(item, each); });
    return cell != segment.cells.end() && (is_within(clue, *cell) || is_within(clue, segment.cells.front()));
  }
  const TextSpan between{std::min(clue.end, item.end), std::max(clue.begin, item.begin)};
  return std::ranges::none_of(line.items, [&](const Item& other) {
    return is_within(other.span, between) &&
           (other.mark == ',' || other.mark == ';' || other.role() == Role::kAnd || other.role() == Role::kOr ||
            other.role() == Role::kJoiner || other.word_is(Preposition::kThan) || other.word_is(Preposition::kMarked));
  });
}

}  // namespace

Discussion::Discussion(const Domain& domain, std::string_view text, const VerifyOptions& options,
                       const knowledge::Date& now)
    : domain_(domain) {
  const knowledge::Knowledge& knowledge = domain.catalog->knowledge();
  for (Segment& segment : segments_of(text, knowledge)) {
    Line& line = lines_.emplace_back(Line{std::move(segment)});
    if (line.segment.kind != Segment::Kind::kTableRow) add_items(line, domain, text, line.segment.span, now);
    for (const TextSpan cell : line.segment.cells) add_items(line, domain, text, cell, now);
    for (const TextSpan header : line.segment.headers) add_items(line, domain, text, header, now);
  }
  const std::vector<Segment> earlier = segments_of(options.context, knowledge);
  for (const Segment& segment : std::span(earlier).last(std::min(earlier.size(), kContextLines)))
    add_items(asked_, domain, options.context, segment.span, now);
  if (!options.you.empty())
    yours_ = std::make_shared<const Clue>(*domain.catalog, Item{.mention = mention_of(options.you, domain.vocabulary)});
}

const Discussion::Line* Discussion::line_at(TextSpan span) const {
  const auto line =
      std::ranges::upper_bound(lines_, span.begin, {}, [](const Line& each) { return each.segment.span.end; });
  return line == lines_.end() ? nullptr : &*line;
}

std::span<const Discussion::Line> Discussion::lines_around(const Line& line) const {
  const std::ptrdiff_t at = &line - lines_.data();
  return {lines_.begin() + std::max<std::ptrdiff_t>(at - kLinesAround, 0),
          lines_.begin() + std::min(at + kLinesAround + 1, std::ssize(lines_))};
}

std::vector<WeighedClue> Discussion::clues_for(const Line& line, const Item& item) const {
  std::vector<WeighedClue> clues;
  // A thing that is named twice is one clue, as near as its nearer place.
  const auto add = [&](const CluePtr& clue, float own) {
    const auto is_it = [&](const WeighedClue& other) {
      return clue->mention() && other.clue->mention() && other.clue->mention()->text == clue->mention()->text;
    };
    if (clue->mention() && clue->mention()->text == item.mention->text) return;
    const auto known = std::ranges::find_if(clues, is_it);
    if (known == clues.end()) return clues.push_back({clue, own});
    known->weight = std::max(known->weight, own);
  };
  const auto is_listed = [](const Line& each) {
    return each.segment.in_list || each.segment.kind == Segment::Kind::kTableRow;
  };
  const Segment& segment = line.segment;
  const auto column = static_cast<std::size_t>(
      std::ranges::find_if(segment.cells, [&](TextSpan cell) { return is_within(item.span, cell); }) -
      segment.cells.begin());
  for (const CluePtr& clue : line.clues) {
    if (is_within(clue->span(), segment.span)) {
      add(clue, stand_together(line, clue->span(), item.span) ? weight::kSameStretch : weight::kSameLine);
    } else if (column < segment.headers.size() && is_within(clue->span(), segment.headers[column])) {
      add(clue, weight::kSameStretch);
    }
  }
  for (const Line& other : lines_around(line)) {
    const float fading = std::pow(weight::kFading, static_cast<float>(std::abs(&other - &line) - 1));
    const float own = is_listed(line) && is_listed(other) ? weight::kSibling
                      : &other > &line                    ? weight::kLater * fading
                      : is_listed(line)                   ? weight::kEarlier
                                                          : weight::kEarlier * fading;
    for (const CluePtr& clue : other.clues) {
      if (&other != &line && is_within(clue->span(), other.segment.span)) add(clue, own);
    }
  }
  for (const CluePtr& clue : asked_.clues) add(clue, weight::kAsked);
  if (yours_) add(yours_, weight::kYours);
  return clues;
}

bool Discussion::says(const Line& line, std::string_view value) const {
  const MentionPtr wanted = mention_of(value, domain_.vocabulary);
  const auto is_it = [&](const Item& item) {
    if (!item.mention) return false;
    if (item.mention->value && wanted->value) return is_the_same(*item.mention->value, *wanted->value);
    const std::vector<Candidate>& own = item.mention->candidates;
    return std::ranges::find_first_of(own, wanted->candidates, {}, &Candidate::term, &Candidate::term) != own.end();
  };
  return std::ranges::any_of(asked(), is_it) || std::ranges::any_of(lines_around(line), [&](const Line& each) {
           return std::ranges::any_of(each.items, is_it);
         });
}

const std::vector<StatedValue>& Discussion::values_in_prose(const Line& line) const {
  const auto [found, is_new] = in_prose_.try_emplace(&line);
  if (!is_new) return found->second;
  std::vector<std::pair<WordPtr, float>> said;
  const auto learn = [&](const Line& each, float own) {
    for (const Item& item : each.items) {
      if (item.mention && item.mention->value) continue;
      for (WordPtr& word : item.mention ? words_of(item.mention->text) : std::vector{item.word}) {
        if (word && word->is_content() && !word->has(Tag::kFiller)) said.emplace_back(std::move(word), own);
      }
    }
  };
  learn(line, weight::kSameLine);
  learn(asked_, weight::kAsked);
  for (const Line& other : lines_around(line)) {
    if (&other < &line && !other.segment.in_list) learn(other, weight::kLater);
  }
  const std::vector<SourceWords>& sources = domain_.source_words();
  std::vector<float> scores;
  scores.reserve(sources.size());
  for (const SourceWords& source : sources) {
    float score = 0;
    for (const auto& [word, own] : said) {
      const auto is_alike = [&, &mine = *word](const WordPtr& other) {
        return likeness(mine, *other) != Likeness::kNone;
      };
      score += std::ranges::any_of(source.words, is_alike) ? own : 0;
    }
    scores.push_back(score);
  }
  const float least = scores.empty() ? 0 : kNearTheBestSource * std::ranges::max(scores);
  for (std::size_t at = 0; at < scores.size(); ++at) {
    if (scores[at] > 0 && scores[at] >= least) std::ranges::copy(sources[at].values, std::back_inserter(found->second));
  }
  return found->second;
}

}  // namespace warrant::claims
