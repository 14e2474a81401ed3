// Reads a text from top to bottom, keeping track of what it is about.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "claims/domain.h"
#include "claims/layers.h"
#include "claims/layout/segments.h"
#include "claims/reading/sentence.h"

namespace warrant::claims {

// What the options say of today and of the currency.
Circumstances circumstances_of(const VerifyOptions& options);

class TextReader {
 public:
  // In a reply, questions and offers claim nothing. As a claim by itself, one is refused.
  enum class Kind : std::uint8_t { kClaim, kReply };

  TextReader(const Domain& domain, std::string_view text, const VerifyOptions& options, Kind kind);

  // Adds the parts of the next segment. Gives false for one that claims nothing, such as a heading that is a name.
  // Fails only past the limit on work.
  Result<bool> read(const Segment& segment, Decomposed& into);

 private:
  using Parts = std::vector<Judged>;

  void read_context(std::string_view context);
  [[nodiscard]] Parts ask_witness(TextSpan span, Parts parts) const;
  Result<Parts> read_row(const Segment& row);
  Result<Parts> judge_sentence(const Segment& segment, const std::vector<Item>& items);
  Result<Parts> judge_clauses(const ReadSentence& sentence);
  Result<Parts> read_otherwise(TextSpan span, Parts parts, bool is_a_bare_item);
  [[nodiscard]] std::optional<Part> find_in_prose(TextSpan span, const ReferentPtr& about) const;
  [[nodiscard]] std::vector<Item> items_at(TextSpan span) const;
  void refuse(TextSpan span, std::string why, Decomposed& into) const;

  const Domain& domain_;
  std::string_view text_;
  const VerifyOptions& options_;
  Kind kind_;
  Circumstances circumstances_;
  Discourse discourse_;
};

}  // namespace warrant::claims
