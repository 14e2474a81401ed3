// A sentence's terms with all that they could mean, from their shape, lib/reports/words.txt and the claims reader.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reports/reading/senses.h"
#include "reports/reading/terms.h"

namespace warrant::reports {

// Whether a word can be taken for the name of a file or folder.
using PathTest = std::function<bool(std::string_view)>;

struct Verb {
  Deed deed = Deed::kNone;
  Form form = Form::kBase;
  Senses senses;
  std::string lemma;
  bool may_be_past = false;  // "set", "put", "read"
};

// One term, or a phrase of the lexicon.
struct Cue {
  claims::TextSpan span;
  std::string text;
  Senses senses;
  Kind kind = Kind::kNone;  // kOther for any word that could be a noun.
  Verb verb;
  std::optional<std::int64_t> number;
  std::string_view sign;  // What a diff shows if it makes such a thing.
  char mark = 0;
  bool is_code = false;
  bool is_possessive = false;
  bool mostly_verb = false;
  bool is_coined = false;  // No word of English.

  [[nodiscard]] bool is_name() const { return kind >= Kind::kPath && kind <= Kind::kPage; }
  [[nodiscard]] bool is_known_noun() const { return kind > Kind::kOther && kind < Kind::kEverything; }
};

std::vector<Cue> cues_of(std::span<const Term> terms, const PathTest& is_path);

}  // namespace warrant::reports
