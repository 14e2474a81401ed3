// A sentence as terms: amounts read, phrases in their common form, and "we" and "you" known.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "claims/documents/term.h"

namespace warrant::claims::prose {

// Who speaks on a page, and to whom.
struct Voice {
  std::span<const std::string_view> readers;
  std::vector<std::string> names;  // Words of the title that can only be the name of the business.
  std::vector<std::string> title;  // Its first words, which are that name where they are written with capitals.
};

// Empty for a sentence over the limit on length.
Terms terms_of(std::string_view text, TextSpan span, const Voice& voice);
inline Terms terms_of(std::string_view text, const Voice& voice) { return terms_of(text, {0, text.size()}, voice); }

}  // namespace warrant::claims::prose
