#include "knowledge/tables/words.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/embedded.h"
#include "base/text.h"
#include "knowledge/names.h"
#include "knowledge/tables/header.h"
#include "knowledge/tables/memo.h"

namespace warrant::knowledge {

const std::set<std::string_view>& entries_of(std::string_view list) {
  static const auto kLists = [] {
    std::map<std::string_view, std::set<std::string_view>> lists;
    for (const std::string_view line : split_lines(embedded("lib/knowledge/table-words.txt"))) {
      if (line.empty() || line[0] == '#') continue;
      const std::size_t colon = line.find(':');
      for (const std::string_view entry : split(line.substr(colon + 1), ','))
        lists[line.substr(0, colon)].insert(trim(entry));
    }
    return lists;
  }();
  return kLists.at(list);
}

bool is_listed(std::string_view list, std::string_view words) { return entries_of(list).contains(words); }

bool opens_with(std::string_view list, std::string_view key) {
  const std::set<std::string_view>& entries = entries_of(list);
  for (std::size_t gap = key.find(' '); gap != std::string_view::npos; gap = key.find(' ', gap + 1)) {
    if (entries.contains(key.substr(0, gap))) return true;
  }
  return entries.contains(key);
}

namespace {

std::string spell_header(std::string_view header) {
  // Part by part, since "charges_grandTotal" has both kinds of gap.
  std::string words;
  for (const std::string_view part : split(header, '_')) words.append(identifier_words(part)).append(" ");
  return name_key(words);
}

}  // namespace

std::string header_key(std::string_view header) { return remembered<spell_header>(header); }

std::string_view last_word(std::string_view key) { return key.substr(key.rfind(' ') + 1); }

std::string_view without_ending(std::string_view list, std::string_view key) {
  if (is_listed(list, key)) return {};
  for (std::size_t gap = key.find(' '); gap != std::string_view::npos; gap = key.find(' ', gap + 1)) {
    if (is_listed(list, key.substr(gap + 1))) return key.substr(0, gap);
  }
  return key;
}

bool has_listed_word(std::string_view list, std::string_view key) {
  return std::ranges::any_of(split_words(key), [&](std::string_view word) {
    return is_listed(list, word) || is_listed(list, singular_noun(word));
  });
}

}  // namespace warrant::knowledge
