// What an assistant says without claiming anything: requests, offers, apologies, and titles for what follows.
#pragma once

#include <span>

#include "claims/catalog/vocabulary.h"
#include "claims/reading/pieces.h"

namespace warrant::claims {

// "Please let me know ...", "I can help with ...", "I'm sorry for ...", "if you need ..."
bool is_talk(const Piece& piece);
// Whether the words give something away: "a free upgrade", "a refund".
bool makes_a_promise(std::span<const Item> items);
// Whether the word may stand in a heading or lead-in that only says what follows: "details", "available flights".
bool is_title_word(const Item& item, const Vocabulary& vocabulary);
// The phrases of a question or offer that name something, which it takes for granted.
std::vector<Item> taken_for_granted(const std::vector<Item>& items);

}  // namespace warrant::claims
