// Judges what an operator types into the page. It has no ledger, so it cannot record anything.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "claims/verifier.h"

namespace warrant::knowledge {
class LiveKnowledge;
}

namespace warrant::serve {

struct TrialOptions {
  std::vector<std::string> knowledge;
  std::vector<std::string> phrasing_files;
  std::function<Result<claims::Phrasings>()> read_phrasings;
  claims::Policy policy;
};

// Any thread may use it.
class Trials {
 public:
  explicit Trials(TrialOptions options) : options_(std::move(options)) {}

  // Over the data and the dictionary as their files are now, so that a line can be added and tried at once.
  Result<claims::Verifier> verifier();
  // Takes the JSON of `{text, context?, you?, now?}`. Gives `{decision, corrected?, unsupported_values?, claims,
  // tables}`.
  Result<JsonObject> judge(std::string_view request);
  // As `describe_knowledge` gives it, with the warnings of the load.
  Result<JsonObject> catalog(std::string_view table);

 private:
  TrialOptions options_;
  std::mutex mutex_;
  std::vector<std::string> dictionary_;  // The text of the files that `verifier_` was made from.
  std::shared_ptr<knowledge::LiveKnowledge> knowledge_;
  std::optional<claims::Verifier> verifier_;
};

}  // namespace warrant::serve
