// What a column's header says: the relation's name, its unit, and whether it holds identifiers.
#pragma once

#include <string>
#include <string_view>

namespace warrant::knowledge {

struct Header {
  std::string name;
  std::string other_label;  // "vacation days" beside the name "vacation".
  std::string unit;
  int exponent = 0;       // 6 for "Revenue (USD millions)".
  bool is_minor = false;  // In cents or the like.
};

// Only a column of numbers has a unit. Brackets that hold anything else stay in the name, so that
// "Price (net)" and "Price (gross)" remain two relations.
Header read_header(std::string_view text, bool holds_numbers);

// "USD millions", "1000 tonnes", "thousand barrels a day": the scale, the unit if it is known, and as `name` the
// words that are neither.
Header read_scaled_unit(std::string_view text);
// Whether it has no such other words.
bool is_unit_note(std::string_view text);

// The header as a name_key() without its words for an identifier: "customer" for "Customer ID",
// and "" for "SKU".
std::string without_identifier_words(std::string_view header);
bool has_identifier_word(std::string_view header);

// "order line" for "order_lines".
std::string singular_noun(std::string_view name);

}  // namespace warrant::knowledge
