#include "tools/hooks/stop_answer.h"

#include "base/terminal.h"
#include "base/text.h"
#include "tools/hooks/transcript.h"

namespace warrant::tools {
namespace {

// Clients cut what a hook says at 10,000 characters, which could take its last line.
constexpr std::size_t kListedBytes = 4000;

std::string listed_findings(const std::vector<std::string>& items) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (text.size() > kListedBytes) return text + fmt::format("\n- and {} more", items.size() - i);
    text += "\n- " + terminal_safe(items[i], LineBreaks::kKeep);
  }
  return text;
}

JsonObject sending_back(const std::string& reason) { return {{"decision", "block"}, {"reason", reason}}; }

}  // namespace

JsonObject answer_to_stop(const JsonObject& event, const TurnFindings& findings) {
  std::vector<std::string> quoted;
  quoted.reserve(findings.corrections.size());
  for (const auto& [claim, detail] : findings.corrections) quoted.push_back(fmt::format("\"{}\": {}", claim, detail));
  const std::string wrong = listed_findings(quoted);
  const std::string unsaid = listed_findings(findings.unsaid);

  if (findings.gap.empty() && !findings.is_interim && bool_at(event, "stop_hook_active") != true) {
    if (!wrong.empty())
      return sending_back(
          fmt::format("{}{}\nDo what is missing, or change the report so that it is true.", kObjection, wrong));
    // There, the agent's last message is all that the user sees.
    if (!unsaid.empty() && is_codex_exec(event))
      return sending_back(fmt::format(
          "The user should know what your report leaves out:{}\nGive the whole report again, with that in it.",
          unsaid));
  }

  std::vector<std::string> lines;
  if (!findings.gap.empty()) lines.push_back("warrant: " + terminal_safe(findings.gap));
  if (!wrong.empty()) {
    const std::string_view why = !findings.gap.empty() ? "the agent was not sent back, though the record does not"
                                 : findings.is_interim ? "a subagent is still at work, and the record does not yet"
                                                       : "the record still does not";
    lines.push_back(fmt::format("warrant: {} bear out the agent's report:{}", why, wrong));
  }
  if (!unsaid.empty()) lines.push_back("warrant: the agent's report does not say:" + unsaid);
  return lines.empty() ? JsonObject() : JsonObject{{"systemMessage", join(lines, "\n")}};
}

}  // namespace warrant::tools
