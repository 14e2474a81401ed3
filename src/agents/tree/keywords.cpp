#include "agents/tree/keywords.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "agents/limits.h"
#include "base/text.h"
#include "knowledge/names.h"

namespace warrant::agents {
namespace {

constexpr auto kCommonWords = std::to_array<std::string_view>(
    {"about", "an", "and", "are",  "as",  "at",   "by", "did", "do",   "does", "for",  "from",  "in",    "is",
     "of",    "on", "or",  "that", "the", "this", "to", "was", "were", "what", "when", "where", "which", "with"});

void add_words(std::string_view text, Words& words) {
  const std::string key = knowledge::name_key(text);
  for (std::string_view word : split_words(key)) {
    if (std::ranges::binary_search(kCommonWords, word)) continue;
    // "city" and "cities" meet at "citi", "UK" and "UK's" at "uk".
    if (word.size() > 2 && word.ends_with('s') && !word.ends_with("ss")) word.remove_suffix(1);
    std::string stem(word.size() > 3 && word.ends_with("ie") ? word.substr(0, word.size() - 1) : word);
    if (stem.size() > 2 && stem.back() == 'y') stem.back() = 'i';
    words.push_back(std::hash<std::string>()(stem));
  }
}

}  // namespace

Words keywords_of(std::string_view text) {
  Words words;
  add_words(text, words);
  const auto hump = [](char a, char b) { return is_alpha(a) && is_upper(b); };
  if (std::ranges::adjacent_find(text, hump) != text.end()) add_words(knowledge::identifier_words(text), words);
  std::ranges::sort(words);
  words.erase(std::unique(words.begin(), words.end()), words.end());
  return words;
}

Words Keywords::add(NodeId id, Words words) {
  std::erase_if(words, [&](std::uint64_t word) {
    const auto [entry, is_new] = entries_.try_emplace(word, id);
    if (is_new) return false;
    if ((index_of(entry->second) & kListBit) == 0) {
      lists_.push_back({entry->second});
      entry->second = NodeId{kListBit | static_cast<std::uint32_t>(lists_.size() - 1)};
    }
    std::vector<NodeId>& list = lists_[index_of(entry->second) & ~kListBit];
    const auto place = list.empty() || list.back() < id ? list.end() : std::ranges::lower_bound(list, id);
    if (place != list.end() && *place == id) return true;
    list.insert(place, id);
    return false;
  });
  return words;
}

void Keywords::remove(NodeId id, const Words& words) {
  for (const std::uint64_t word : words) {
    const auto entry = entries_.find(word);
    if (entry == entries_.end()) continue;
    if (entry->second == id) {
      entries_.erase(entry);
    } else if ((index_of(entry->second) & kListBit) != 0) {
      std::vector<NodeId>& list = lists_[index_of(entry->second) & ~kListBit];
      if (const auto place = std::ranges::lower_bound(list, id); place != list.end() && *place == id) list.erase(place);
    }
  }
}

std::span<const NodeId> Keywords::holders(std::uint64_t word) const {
  const auto entry = entries_.find(word);
  if (entry == entries_.end()) return {};
  if ((index_of(entry->second) & kListBit) == 0) return {&entry->second, 1};
  return lists_[index_of(entry->second) & ~kListBit];
}

std::vector<Match> Keywords::search(const Words& words, NodeId first, NodeId end) const {
  std::vector<std::span<const NodeId>> lists;
  for (const std::uint64_t word : words) {
    const std::span<const NodeId> all = holders(word);
    lists.emplace_back(std::ranges::lower_bound(all, first), std::ranges::lower_bound(all, std::max(first, end)));
  }
  // Rare words first: an agent that has none of the earlier words has at most the later ones, so
  // the long lists seldom need more than a glance.
  std::ranges::sort(lists, {}, &std::span<const NodeId>::size);
  std::vector<Match> best;
  for (auto list = lists.begin(); list != lists.end(); ++list) {
    for (const NodeId id : *list) {
      if (best.size() == kQueryResults && std::cmp_greater_equal(best.back().shared, lists.end() - list)) return best;
      const auto has = [id](std::span<const NodeId> other) { return std::ranges::binary_search(other, id); };
      if (std::any_of(lists.begin(), list, has)) continue;
      rank(best, {id, 1 + static_cast<std::size_t>(std::count_if(list + 1, lists.end(), has))});
    }
  }
  return best;
}

void rank(std::vector<Match>& best, Match match) {
  best.insert(std::ranges::upper_bound(best, match.shared, std::greater(), &Match::shared), match);
  if (best.size() > kQueryResults) best.pop_back();
}

}  // namespace warrant::agents
