// Random inputs for a function, and the search for the smallest that fail. Values are JSON, as interchange.h reads it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "base/json.h"
#include "lang/ail/syntax/ast.h"
#include "lang/ail/types/type.h"

namespace warrant::lang::ail {

enum class CaseOutcome : std::uint8_t {
  kHolds,
  kFails,
  kDiscarded,  // It says nothing: the inputs break a precondition, for instance.
};

Json constructor_json(const Constructor& constructor, JsonArray fields);
// The one that is likeliest to end a recursive value.
const Constructor& simplest_constructor(const DataType& data);

struct Search {
  std::string obstacle;  // Why there could be no cases, if so.
  int held = 0;
  std::optional<JsonArray> failing;  // Shrunk.
};

// Tries inputs for the parameters of `function`, small ones first, until `cases` have held or one fails.
Search search_inputs(const Function& function, std::uint64_t seed, int cases,
                     const std::function<CaseOutcome(const JsonArray&)>& attempt);

// Simpler inputs that still fail.
JsonArray shrink_inputs(const Function& function, JsonArray inputs,
                        const std::function<CaseOutcome(const JsonArray&)>& attempt);

}  // namespace warrant::lang::ail
