#include "claims/decomposers.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <utility>

#include "claims/matching/fit.h"

namespace warrant::claims {
namespace {

void add_parts(const SentenceReading& reading, Decomposition& decomposition) {
  for (const Judged& judged : reading.parts) {
    if (judged.about.subject != kAny && !judged.incidental) decomposition.add(judged.about);
  }
  decomposition.complete = decomposition.complete && !reading.has(PartStatus::kNotUnderstood);
}

bool ends_clause(const Item& item) {
  return item.mark == ',' || item.mark == ';' || item.role() == Role::kAnd || item.role() == Role::kJoiner ||
         item.role() == Role::kRelative;
}

// Cuts at commas and conjunctions, and reads each piece as a sentence about the subject so far.
void cut_by_clause(const Domain& domain, std::string_view text, const SentenceReading& whole, Discourse discourse,
                   Decomposition& decomposition) {
  const std::vector<Item>& items = whole.items;
  for (auto begin = items.begin(); begin != items.end();) {
    const auto end = std::find_if(begin, items.end(), ends_clause);
    if (begin != end) {
      SentenceReading piece = read_clauses(domain, text, {.items = {begin, end}}, discourse);
      add_parts(piece, decomposition);
      discourse.remember(piece.topics);
    }
    begin = end == items.end() ? end : std::next(end);
  }
}

// Cuts at each name, and knows no grammar: the words since the name before say how it relates to that or the first.
class NeighbourCutter {
 public:
  NeighbourCutter(const Domain& domain, const Discourse& discourse, Decomposition& decomposition)
      : domain_(domain), decomposition_(decomposition) {
    if (!discourse.topics().empty()) topic_ = discourse.topics().front();
  }

  void run(std::span<const Item> items) {
    for (std::size_t at = 0; at < items.size(); ++at) {
      const Item& item = items[at];
      if (item.is_content_word()) words_.push_back({at, item.word.get()});
      if (item.role() == Role::kPronoun && !first_)
        first_ = previous_ = std::make_shared<Mention>(Mention{.candidates = topic_});
      if (!item.mention) continue;
      const bool linked = first_ && (link(previous_, item.mention) || link(first_, item.mention));
      decomposition_.complete = decomposition_.complete && (linked || !first_);
      if (first_) words_.clear();
      previous_ = item.mention;
      if (!first_) first_ = previous_;
    }
    decomposition_.complete = decomposition_.complete && words_.empty();
  }

 private:
  bool link(const MentionPtr& earlier, const MentionPtr& later) {
    if (!earlier->candidates.empty() && link_from(earlier->candidates.front().term, later)) return true;
    return !later->candidates.empty() && link_from(later->candidates.front().term, earlier);
  }

  bool link_from(TermId subject, const MentionPtr& value) {
    for (const RelationSense* sense : domain_.senses_from(subject)) {
      Statement statement{.subject = subject, .sense = sense, .said = value};
      for (const Candidate& candidate : value->candidates) statement.objects.push_back(candidate.term);
      if (!words_.empty() && !fit_words(words_, *sense)) continue;
      const Finding finding = examine(domain_, statement, Effort::kQuick);
      if (finding.truth != Truth::kTrue && (words_.empty() || !finding.comparable)) continue;
      decomposition_.add(
          {subject, sense->relation->id,
           finding.object != kAny || statement.objects.empty() ? finding.object : statement.objects.front()});
      return true;
    }
    return false;
  }

  const Domain& domain_;
  Decomposition& decomposition_;
  Topic topic_;
  MentionPtr first_;
  MentionPtr previous_;
  std::vector<Slot> words_;
};

}  // namespace

void Decomposition::add(const knowledge::Triple& triple) {
  const auto place = std::ranges::lower_bound(triples, triple);
  if (place == triples.end() || *place != triple) triples.insert(place, triple);
}

void decompose(const Domain& domain, std::string_view text, const SentenceReading& reading, const Discourse& discourse,
               Decompositions& all) {
  add_parts(reading, all[0]);
  if (std::ranges::any_of(reading.items, ends_clause)) {
    cut_by_clause(domain, text, reading, discourse, all[1]);
  } else {
    add_parts(reading, all[1]);  // With nowhere to cut, its one piece is the sentence.
  }
  NeighbourCutter(domain, discourse, all[2]).run(reading.items);
}

double overlap(const Decomposition& one, const Decomposition& other) {
  std::vector<knowledge::Triple> shared;
  std::ranges::set_intersection(one.triples, other.triples, std::back_inserter(shared));
  const std::size_t total = one.triples.size() + other.triples.size();
  return total == 0 ? 1 : 2 * static_cast<double>(shared.size()) / static_cast<double>(total);
}

}  // namespace warrant::claims
