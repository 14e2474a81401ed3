#include "claims/catalog/life_cycles.h"

#include "knowledge/names.h"

namespace warrant::claims {

Truth in_state(std::string_view cell, std::string_view said, bool reached) {
  if (knowledge::name_key(cell) == knowledge::name_key(said)) return Truth::kTrue;
  return reached ? Truth::kUnknown : Truth::kFalse;
}

}  // namespace warrant::claims
