// What the judges share: which trials still count, and how the record is cited.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reports/judge/finding.h"
#include "reports/record/inquiry.h"

namespace warrant::reports {

using Trials = std::vector<const Trial*>;

// The trials that bear on a statement. Each list is newest first.
struct Standing {
  Trials all;
  Trials current;   // Not superseded, and made on the files as they are now.
  Trials outdated;  // Not superseded, but a file that they cover has changed since.
};

bool is_outdated(const Inquiry& inquiry, const Trial& trial);
// Comments, blank lines and a version number. The trial is stale all the same, but not worth sending an agent back for.
bool only_remarks_changed_since(const Inquiry& inquiry, const Trial& trial);
Standing standing_of(const Inquiry& inquiry, const std::function<bool(const Trial&)>& bears);

// Whether a trial looked at the file, or into the folder.
bool covers(const Trial& trial, std::string_view path);
// Whether the trial is one that the statement's command, if it names one, could mean.
bool fits_command(const Trial& trial, const Statement& statement);

// Every file or folder that the statement's names could mean.
std::vector<std::string> places_named(const Statement& statement, Inquiry& inquiry);

claims::Evidence trial_evidence(const Trial& trial);
Evidences trial_evidence(const Trials& trials);
claims::Evidence change_evidence(std::string_view path, const FileChange& change);
// That the episode, up to its last entry, holds nothing of some kind.
claims::Evidence absence_evidence(const Inquiry& inquiry, std::string_view subject, std::string_view what);

// A contradiction, if the record shows that this was tried and refused. An empty path stands for any.
std::optional<Finding> refusal_of(const Inquiry& inquiry, Attempt::Aim aim, std::string_view path);
// Names the change that came after an outdated trial.
Finding stale_trial(const Inquiry& inquiry, const Trial& trial);
// For want of a current trial that settles the matter: stale, inconclusive, or never seen. `what` is "test run" or
// such.
Finding unsettled(const Inquiry& inquiry, const Standing& standing, std::string_view what);

// CTest runs whatever was last built, so its run is stale if a source has changed since then.
std::optional<Finding> unbuilt_source(const Inquiry& inquiry, const Trial& run);

// "I ran it" and "I did not run it".
Finding judge_having_run(const Statement& statement, Inquiry& inquiry, Standing standing, Attempt::Aim aim,
                         std::string_view what);
// "It fails", and "it failed", which stays true after a repair.
Finding judge_failure(const Statement& statement, const Inquiry& inquiry, const Standing& standing,
                      std::string_view what);

}  // namespace warrant::reports
