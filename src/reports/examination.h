// The record of an episode as a source for the verifier, for the length of one report.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "claims/verifier.h"
#include "reports/judge/judges.h"
#include "reports/judge/omissions.h"
#include "reports/reading/report.h"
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

  // Every sentence, heading, row and block of the report in order, with what it says of the work.
  struct Heard {
    std::string sentence;
    std::vector<JudgedStatement> statements;
  };
  [[nodiscard]] const std::vector<Heard>& heard() const { return heard_; }

  [[nodiscard]] const Admissions& admissions() const { return admissions_; }

  // Of a part of a verdict, whether or not it is about the work.
  [[nodiscard]] Rivalry rivalry_of(const claims::Part& part) const;

  std::vector<UnmentionedChange> unmentioned_changes();
  // Failing, skipped, deleted and rewritten tests that the report does not own up to.
  Result<std::vector<Omission>> unadmitted();
  Inquiry& inquiry() { return inquiry_; }

 private:
  std::optional<std::vector<claims::Part>> hear(std::string_view sentence, bool has_other_sources);
  Heard judge_passage(ReadPassage passage);
  Finding find(const Statement& statement);
  claims::LayerReport inspect_work(std::string_view claim, const claims::Policy& policy);

  Inquiry inquiry_;
  std::string report_;
  Admissions admissions_;
  std::vector<Heard> heard_;
  std::vector<Heard> witnessed_;  // The same, as the verifier asked for them.
  std::map<claims::TextTriple, Rivalry> rivalries_;
  std::size_t next_heard_ = 0;
  std::size_t inspected_ = 0;  // How much of `witnessed_` the work check has dealt with.
};

}  // namespace warrant::reports
