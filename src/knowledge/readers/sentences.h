// Where sentences end, and the form in which a quotation is compared with one.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace warrant::knowledge {

// Whether a sentence goes on past a stop that is no abbreviation's, given views of it so far and of what follows.
using GoesOn = std::function<bool(std::string_view before, std::string_view after)>;

// The sentences of running text, plain or with Markdown emphasis, as views of it. By default a stop before a small
// letter ends none: half a sentence must never count as a quotation.
std::vector<std::string_view> split_sentences(std::string_view paragraph, const GoesOn& goes_on = {});

// Without regard to case, spacing, the style of quotation marks and dashes, or a final full stop.
std::string sentence_key(std::string_view sentence);

// Without a bullet, enclosing quotation marks, or Markdown emphasis.
std::string without_markup(std::string_view sentence);

// Whether it opens with a word such as "It" or "Otherwise", and so means something else elsewhere.
bool leans_on_previous(std::string_view sentence);

// Whether text that introduces a list, such as "Our policy:", sets no condition on the items.
bool is_neutral_lead_in(std::string_view text);

}  // namespace warrant::knowledge
