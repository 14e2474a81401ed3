// What verdicts rest on, and how the record keeps it so that they can be judged again.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "broker/tool.h"
#include "claims/verifier.h"

namespace warrant::knowledge {
class LiveKnowledge;
}

namespace warrant::tools {

// One version of the knowledge, with the operator's phrasings. Safe to share among threads.
class Grounds {
 public:
  Grounds(const knowledge::KnowledgePtr& knowledge, claims::Phrasings phrasings)
      : verifier_(knowledge, std::move(phrasings)) {}

  // For one call, whose remote answers keep() then attaches too.
  explicit Grounds(std::shared_ptr<const Grounds> shared)
      : verifier_(shared->verifier_.with_transcript(std::make_shared<knowledge::Transcript>())),
        shared_(std::move(shared)) {}

  [[nodiscard]] const claims::Verifier& verifier() const { return verifier_; }

  // Attaches both to the call's entry. The store holds each version once, however many entries use it.
  Status keep(broker::Call& call) const;

 private:
  Result<std::vector<ledger::Attachment>> attachments() const;

  claims::Verifier verifier_;
  std::shared_ptr<const Grounds> shared_;
  mutable std::mutex mutex_;
  mutable std::vector<ledger::Attachment> attachments_;  // Made for the first recorded verdict.
};

// The grounds of a process whose knowledge can change.
class LiveGrounds {
 public:
  LiveGrounds(std::shared_ptr<knowledge::LiveKnowledge> knowledge, claims::Phrasings phrasings)
      : knowledge_(std::move(knowledge)), phrasings_(std::move(phrasings)) {}

  // Take it once per call, so that a verdict rests on one version.
  [[nodiscard]] std::shared_ptr<const Grounds> current() const;

 private:
  std::shared_ptr<knowledge::LiveKnowledge> knowledge_;
  claims::Phrasings phrasings_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const Grounds> current_;
};

// The clock's day, which the call's entry then keeps for a replay.
knowledge::Date current_day(broker::Call& call);

// What an entry that went through Grounds::keep was judged by.
struct RecordedGrounds {
  claims::Verifier verifier;
  claims::Policy policy;
  knowledge::Date now;
  std::vector<std::string> changed_files;  // Those that differ now, or are gone.
  std::string version;
  bool redacted = false;

  static Result<RecordedGrounds> read(const ledger::Ledger& ledger, const ledger::Record& record);

  // Holds a fresh outcome against the recorded one, and says what has changed since.
  Result<broker::Replayed> compare(const ledger::Ledger& ledger, const ledger::Record& record, JsonObject fresh) const;
};

}  // namespace warrant::tools
