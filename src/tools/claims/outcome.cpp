#include "tools/claims/outcome.h"

#include <algorithm>

namespace warrant::tools {

bool has_same_outcome(const JsonObject& recorded, const JsonObject& fresh) {
  for (const std::string_view name : {"status", "reason", "decision", "value"}) {
    const Json* then = recorded.if_contains(name);
    const Json* today = fresh.if_contains(name);
    if (then != nullptr && (today == nullptr || to_canonical_json(*then) != to_canonical_json(*today))) return false;
  }
  const JsonArray* then = array_at(recorded, "sentences");
  const JsonArray* today = array_at(fresh, "sentences");
  if (then == nullptr || today == nullptr) return then == today;
  return std::ranges::equal(*then, *today, [](const Json& a, const Json& b) {
    return a.is_object() && b.is_object() && has_same_outcome(a.get_object(), b.get_object());
  });
}

}  // namespace warrant::tools
