// Sentences of documents, and the form in which a quotation is compared with them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warrant::knowledge {

// The sentences of running text, plain or with Markdown emphasis, as views of it.
// Where it is unclear whether a full stop ends a sentence, it does not: half a sentence must never
// count as a quotation.
std::vector<std::string_view> document_sentences(std::string_view paragraph);

// Without regard to case, spacing, the style of quotation marks and dashes, or a final full stop.
std::string sentence_key(std::string_view sentence);

// Without a bullet, enclosing quotation marks, or Markdown emphasis.
std::string without_markup(std::string_view sentence);

// Whether it opens with a word such as "It" or "Otherwise", and so means something else elsewhere.
bool leans_on_previous(std::string_view sentence);

// Whether text that introduces a list, such as "Our policy:", sets no condition on the items.
bool is_neutral_lead_in(std::string_view text);

}  // namespace warrant::knowledge
