#include "claims/conversation/tool_words.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "base/embedded.h"
#include "base/text.h"
#include "knowledge/tables/header.h"
#include "knowledge/tables/words.h"

namespace warrant::claims {
namespace {

const std::set<std::string_view>& tool_words(std::string_view list) {
  static const auto kLists = [] {
    std::map<std::string_view, std::set<std::string_view>> lists;
    for (const std::string_view line : split_lines(embedded("lib/english/tools.txt"))) {
      if (line.empty() || line.starts_with('#')) continue;
      const std::size_t colon = line.find(':');
      for (const std::string_view phrase : split(line.substr(colon + 1), ','))
        lists[line.substr(0, colon)].insert(trim(phrase));
    }
    return lists;
  }();
  return kLists.at(list);
}

Deed deed_of(std::string_view word) {
  static constexpr std::array<std::pair<std::string_view, Deed>, 5> kDeeds{{{"reads", Deed::kReads},
                                                                            {"searches", Deed::kSearches},
                                                                            {"moves", Deed::kMoves},
                                                                            {"changes", Deed::kChanges},
                                                                            {"echoes", Deed::kEchoes}}};
  const auto* found = std::ranges::find_if(kDeeds, [&](const auto& each) { return is_tool_word(each.first, word); });
  return found == kDeeds.end() ? Deed::kUnknown : found->second;
}

// Most verbs are nouns too: `book_search` searches, `refund_status` changes nothing, and `plan_details` is no echo.
std::vector<std::string_view>::const_iterator find_verb(const std::vector<std::string_view>& words) {
  const auto asks = [](std::string_view word) {
    return deed_of(word) == Deed::kReads || deed_of(word) == Deed::kSearches;
  };
  if (words.empty() || asks(words.front())) return words.begin();
  if (words.size() > 1 && deed_of(words.front()) == Deed::kUnknown && asks(words.back())) return words.end() - 1;
  if (words.size() == 2) {
    if (deed_of(words[1]) == Deed::kSearches) return words.end() - 1;
    if (is_tool_word("also nouns", words[0]) &&
        (is_tool_word("aspects", words[1]) || is_tool_word("padding", words[1])))
      return words.end();
  }
  return std::ranges::find_if(words, [&](std::string_view word) {
    return deed_of(word) != Deed::kUnknown && (deed_of(word) != Deed::kEchoes || words.size() == 1);
  });
}

}  // namespace

std::string field_words(std::string_view name) { return knowledge::header_key(name); }

bool is_tool_word(std::string_view list, std::string_view words) { return tool_words(list).contains(words); }

bool opens_with_tool_word(std::string_view list, std::string_view words) {
  return std::ranges::any_of(tool_words(list), [&](std::string_view phrase) {
    return words.starts_with(phrase) && (words.size() == phrase.size() || words[phrase.size()] == ' ');
  });
}

bool holds_tool_word(std::string_view list, std::string_view words) {
  while (!opens_with_tool_word(list, words)) {
    const std::size_t space = words.find(' ');
    if (space == std::string_view::npos) return false;
    words.remove_prefix(space + 1);
  }
  return true;
}

ToolName::ToolName(std::string_view name) {
  // Hosts put the server's name first, as in mcp__shop__get_order.
  if (const std::size_t last = name.rfind("__"); last != std::string_view::npos) name.remove_prefix(last + 2);
  const std::string spelled = field_words(name);
  const std::vector<std::string_view> words = split_words(spelled);
  const auto found = find_verb(words);
  if (found != words.end()) {
    deed = deed_of(*found);
    verb = *found;
  }
  // So they do in shop_get_order, but in orders_get the noun comes first.
  const bool leads = found != words.end() && found + 1 != words.end();
  for (auto word = leads ? found + 1 : words.begin(); word != words.end(); ++word) {
    if (is_tool_word("joints", *word) && !nouns.empty()) break;
    if (word == found || is_tool_word("joints", *word) || is_tool_word("padding", *word)) continue;
    nouns.push_back(knowledge::singular_noun(*word));
    asks_for_many = nouns.back() != *word;
  }
}

}  // namespace warrant::claims
