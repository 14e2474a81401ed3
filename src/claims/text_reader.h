// Reads a text from top to bottom, keeping track of what it is about.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "claims/english/segments.h"
#include "claims/layers.h"

namespace warrant::claims {

class TextReader {
 public:
  TextReader(const Domain& domain, std::string_view text, const VerifyOptions& options);

  // Adds the parts of the next segment. Returns false for one that claims nothing, such as a heading that is a name.
  bool read(const Segment& segment, Decomposed& into);

 private:
  bool read_quotation(TextSpan span, Decomposed& into);
  bool read_witnessed(TextSpan span, Decomposed& into) const;
  bool read_title(std::span<const Token> tokens, Segment::Kind kind);
  void read_row(const Segment& row, Decomposed& into);
  void refuse(TextSpan span, std::string why, Decomposed& into) const;

  const Domain& domain_;
  std::string_view text_;
  const VerifyOptions& options_;
  Discourse discourse_;
  std::string previous_quotation_;
};

}  // namespace warrant::claims
