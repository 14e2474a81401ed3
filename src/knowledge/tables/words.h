// The word lists of lib/knowledge/table-words.txt.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace warrant::knowledge {

const std::set<std::string_view>& entries_of(std::string_view list);
bool is_listed(std::string_view list, std::string_view words);
// Whether the first words of `key`, or all of them, are an entry.
bool opens_with(std::string_view list, std::string_view key);

// A header or member as the lists spell it: "qty on hand" for "qtyOnHand".
std::string header_key(std::string_view header);
std::string_view last_word(std::string_view key);
// What stands before the longest entry of the list that ends `key`; all of `key` if none does.
std::string_view without_ending(std::string_view list, std::string_view key);
bool has_listed_word(std::string_view list, std::string_view key);

}  // namespace warrant::knowledge
