// Who hears of what was found at the end of a turn: the agent, which is then sent back, or the user.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "reports/corrections.h"

namespace warrant::tools {

// How the reason for a false report begins.
inline constexpr std::string_view kObjection = "The record does not bear out your report:";

struct TurnFindings {
  std::vector<reports::Correction> corrections;
  std::vector<std::string> unsaid;  // What the user should know, and the report leaves out.
  std::string gap;                  // Why the record of the turn is not whole, if the user is to hear of it.
  bool is_interim = false;          // A subagent is still at work.
};

// An empty object lets the agent stop in silence.
JsonObject answer_to_stop(const JsonObject& event, const TurnFindings& findings);

}  // namespace warrant::tools
