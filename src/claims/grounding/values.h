// A stated number or date against a known one.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "claims/formula/truth.h"
#include "claims/matching/wording.h"
#include "claims/spans/value_reader.h"
#include "knowledge/knowledge.h"

namespace warrant::claims {

struct Agreement {
  Truth truth = Truth::kUnknown;
  double confidence = 0;
  bool comparable = false;  // The two measure the same, whether or not that settles it.
  bool assumed_unit = false;
  std::string note;
};

// The number or date that a term is. A text such as "9:30" or "Monday" is one too.
std::optional<StatedValue> known_value(const knowledge::Knowledge& knowledge, knowledge::TermId term,
                                       const RelationSense& sense);

Agreement compare(const StatedValue& stated, const StatedValue& known, const RelationSense& sense);

// -1, 0 or 1, or nothing when the two cannot be put in order.
std::optional<int> order_of(const StatedValue& left, const StatedValue& right);

// Whether `text`, such as "10-20 days" or "May 2020 - June 2021", is the very range that is stated.
bool is_same_range(const StatedValue& stated, std::string_view text, const RelationSense& sense);

}  // namespace warrant::claims
