// The JSON form of a formula, which docs/formulas.md describes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/limit.h"
#include "base/result.h"
#include "claims/catalog/catalog.h"
#include "claims/formula/formula.h"
#include "claims/formula/operations.h"

namespace warrant::claims {

inline constexpr Limit kFormulaDepth{"formula-depth", 32, "levels", "split the formula"};
inline constexpr Limit kFormulaSize{"formula-size", 2000, "operations and values", "split the formula"};

// An object with one member, as every operation is.
Json one_key_object(std::string_view key, Json value);

Json formula_to_json(const Catalog& catalog, const Formula& formula);

// Finds its tables, columns and names, and checks its types. An error names the place and what exists.
Result<Formula> formula_from_json(const Catalog& catalog, const Json& json, std::optional<FormulaSort> wanted = {});

// The message for a name that is no table's, with those that are.
std::string no_such_table(const Catalog& catalog, std::string_view name);

// What a string in a formula means: a number or date if it spells one, and whatever the knowledge calls so.
Literal literal_from_text(const Catalog& catalog, std::string_view text);

}  // namespace warrant::claims
