// Finds the values of a text that come from nowhere, also in sentences that were not understood.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "claims/decision/discussion.h"
#include "claims/layers.h"

namespace warrant::claims {

class Origins;

// For one text. It does no work until some part is not grounded.
class Tracer {
 public:
  Tracer(const Domain& domain, std::string_view text, const VerifyOptions& options, Circumstances circumstances)
      : domain_(domain), text_(text), options_(options), circumstances_(std::move(circumstances)) {}

  // The numbers, dates, identifiers and names of the parts that are neither in the rows under discussion, nor computed
  // from them, nor repeated from the user. A part that was only suspected of such a value becomes a contradiction.
  std::vector<Excerpt> trace(std::span<Judged> parts);

 private:
  bool is_supported(const Discussion::Line& line, const Item& item, const Origins& origins);
  [[nodiscard]] bool is_a_known_name(const Item& item, const Origins& origins) const;
  bool is_anywhere_in_a_table(const Mention& mention);
  bool holds(const Formula& claim);
  [[nodiscard]] bool is_spelled_in_a_cell(std::string_view text) const;
  [[nodiscard]] bool is_spelled_in_a_document(std::string_view text) const;

  const Domain& domain_;
  std::string_view text_;
  const VerifyOptions& options_;
  Circumstances circumstances_;
  std::optional<Discussion> discussion_;
};

}  // namespace warrant::claims
