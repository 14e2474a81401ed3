// A whole text judged sentence by sentence, against knowledge, an episode or both.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/terminal.h"
#include "claims/verifier.h"
#include "reports/examination.h"

namespace warrant::reports {

struct JudgedDocument {
  struct Sentence {
    std::string text;
    claims::TextSpan span;
    std::size_t line = 0;
    bool claims_nothing = false;  // A heading or courtesy. It has no verdict.
    bool is_at_fault = false;     // Contradicted, stale, lazy, or lacking evidence that the record would hold.
    claims::Verdict verdict;
  };
  // Two sentences, by their positions, that cannot both be true.
  struct Conflict {
    std::size_t first = 0;
    std::size_t second = 0;
    std::string subject;
  };

  std::vector<Sentence> sentences;
  std::vector<Conflict> conflicts;
  std::optional<std::vector<UnmentionedChange>> unmentioned;  // Only against an episode.
  std::vector<Omission> unadmitted;

  // Something is claimed, and all of it is verified.
  [[nodiscard]] bool verified() const;
  [[nodiscard]] bool has_faults() const;
};

// `examination` may be null, and `setting` gives `now`, `you` and `currency`. Fails for a text that is empty or
// oversized.
Result<JudgedDocument> judge_document(std::string_view text, const claims::Verifier& verifier,
                                      const claims::Policy& policy, Examination* examination,
                                      const claims::VerifyOptions& setting = {});

JsonObject document_json(const JudgedDocument& document);
std::string render_document(const JudgedDocument& document, std::string_view name, const Painter& paint);

}  // namespace warrant::reports
