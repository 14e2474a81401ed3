// From a formula to a part of a verdict: whether it holds, the cells that decide it, and what to change.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "base/limit.h"
#include "base/result.h"
#include "claims/catalog/catalog.h"
#include "claims/formula/formula.h"
#include "claims/verdict.h"

namespace warrant::claims {

namespace evaluation {
class ColumnStore;
}

// A step is about one cell of a column that is read whole.
inline constexpr Limit kFormulaSteps{"formula-steps", 100'000'000, "steps",
                                     "make fewer claims about whole tables in one call"};

struct Judgement {
  Part part;
  knowledge::Triple about;  // The subject, relation and object where the part is one fact, and otherwise kAny.
};

// What the formulas of one call share, beside the knowledge.
struct Circumstances {
  knowledge::Date now;
  const knowledge::Unit* currency = nullptr;  // Of money that states none. Null leaves it to the catalog, then dollars.
  std::uint64_t steps = 0;                    // The work done so far, which has a limit.

  // The evaluator's own: costly formulas that it has judged.
  struct Remembered {
    Judgement judgement;
    std::size_t corrected = 0;  // Which of the literals the correction is for.
  };
  std::map<std::string, Remembered> remembered;
};

// What a set, value or claim comes to.
struct Computed {
  boost::json::value value;  // Null where the knowledge does not decide, and then `part.detail` says why.
  std::string unit;
  Part part;  // Of a claim that states the value, and holds.
};

// Immutable but for its caches, and safe to share among threads.
class Evaluator {
 public:
  explicit Evaluator(std::shared_ptr<const Catalog> catalog);
  ~Evaluator();
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;

  // Fills in all but the text and the span. Fails only past the limit on work.
  // A correction follows the style of `Literal::text`, where that is as long as the literal's span.
  [[nodiscard]] Result<Judgement> judge(const Formula& claim, Circumstances& circumstances) const;

  [[nodiscard]] Result<Computed> compute(const Formula& asked, Circumstances& circumstances) const;

 private:
  std::shared_ptr<const Catalog> catalog_;
  std::unique_ptr<evaluation::ColumnStore> columns_;
};

}  // namespace warrant::claims
