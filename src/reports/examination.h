// The record of an episode as a source for the verifier, for the length of one report.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "claims/verifier.h"
#include "reports/english/reader.h"
#include "reports/record/inquiry.h"
#include "reports/work_check.h"

namespace warrant::reports {

// A change that no sentence of the report names.
struct UnmentionedChange {
  std::string path;
  std::string change;  // "created", "modified" or "deleted".
  ledger::Index entry = 0;
};

// Always held by a shared_ptr, and used by one thread.
class Examination : public std::enable_shared_from_this<Examination> {
 public:
  Examination(Inquiry inquiry, std::string report);

  // The witness and the work check. If the verifier has knowledge, a sentence that is not about work is left to that.
  claims::VerifyOptions verify_options(const claims::Verifier& verifier);

  // Every statement that the witness has seen, in order, with the sentence that made it.
  struct Heard {
    std::string sentence;
    std::vector<JudgedStatement> statements;
  };
  [[nodiscard]] const std::vector<Heard>& heard() const { return heard_; }

  std::vector<UnmentionedChange> unmentioned_changes();
  Inquiry& inquiry() { return inquiry_; }

 private:
  std::optional<std::vector<claims::Part>> hear(std::string_view sentence, bool has_other_sources);
  Finding find(const Statement& statement);
  claims::LayerReport inspect_work(std::string_view claim, const claims::Policy& policy);

  Inquiry inquiry_;
  std::string report_;
  ReportReader reader_;
  std::vector<Heard> heard_;
  std::size_t inspected_ = 0;  // How much of `heard_` the work check has dealt with.
};

}  // namespace warrant::reports
