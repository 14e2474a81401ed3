// What a coding agent must put right before it stops. Sending back an honest report does harm too, so whatever could be
// true of a run that we did not see, or of the last turn alone, is let through.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reports/examination.h"

namespace warrant::reports {

struct Correction {
  std::string claim;
  std::string detail;
};

// Whether a fresh run of the tests could settle something that the examined report says.
bool awaits_test_run(Examination& examination);

// `last_turn` is the same episode with only the changes since the user's last prompt.
std::vector<Correction> corrections_for(Examination& examination, Inquiry& last_turn, std::string_view report);

}  // namespace warrant::reports
