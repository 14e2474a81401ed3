// What a coding agent must put right before it stops. Sending back an honest report does harm too, so whatever could be
// true of a run that we did not see, or of the last turn alone, is let through.
#pragma once

#include <string>
#include <vector>

#include "reports/examination.h"

namespace warrant::reports {

struct Correction {
  std::string claim;
  std::string detail;
};

// Whether no run speaks for all the tests as they are now, while the report says that they pass or code has changed.
bool awaits_test_run(Examination& examination);

// For the user: what the last turn did to the tests, or found of them, and the report does not say.
Result<std::vector<std::string>> notices_for(Examination& examination);

// `last_turn` is the same episode with only the changes since the user's last prompt.
std::vector<Correction> corrections_for(Examination& examination, Inquiry& last_turn);

}  // namespace warrant::reports
