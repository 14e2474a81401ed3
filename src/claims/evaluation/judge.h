// From a formula to a part of a verdict: whether it holds, the cells that decide it, and what to change.
#pragma once

#include <cstdint>
#include <memory>

#include "base/result.h"
#include "claims/catalog/catalog.h"
#include "claims/formula/formula.h"
#include "claims/verdict.h"

namespace warrant::claims {

// What the formulas of one call share, beside the knowledge.
struct Circumstances {
  knowledge::Date now;
  const knowledge::Unit* currency = nullptr;  // Of money that states none. Null leaves it to the catalog, then dollars.
  std::uint64_t steps = 0;                    // The work done so far, which has a limit.
};

// Immutable but for its caches, and safe to share among threads.
class Evaluator {
 public:
  explicit Evaluator(std::shared_ptr<const Catalog> catalog);
  ~Evaluator();
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;

  // Fills in all but the text and the span. Fails only past the limit on work.
  [[nodiscard]] Result<Part> judge(const Formula& claim, Circumstances& circumstances) const;
};

}  // namespace warrant::claims
