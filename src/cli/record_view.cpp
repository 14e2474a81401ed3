#include "cli/record_view.h"

#include "base/text.h"
#include "base/unicode.h"
#include "ledger/proof/encoding.h"

namespace warrant::cli {
namespace {

// Large objects are not fetched for the sake of one line.
JsonObject json_at_hand(const ledger::Object& object) {
  return object.payload ? ledger::parse_stored_json(*object.payload).value_or(JsonObject()) : JsonObject();
}

// What the call was about.
std::string subject_of(const ledger::Record& record) {
  JsonObject input = json_at_hand(record.input);
  const std::vector<std::string> words = strings_at(input, "command");
  const bool is_shell = words.size() == 3 && words[0] == "bash" && words[1] == "-c";
  if (!words.empty()) input["command"] = is_shell ? words[2] : join(words, " ");
  for (const char* name :
       {"command", "claim", "path", "agent", "query", "op", "reason", "code", "report", "credential_id"}) {
    auto text = string_at(input, name);
    if (!text) text = string_at(record.invocation.facts, name);
    if (!text) continue;
    const std::string_view start = utf8_prefix(*text, 72);
    return std::string(start) + (start.size() < text->size() ? "..." : "");
  }
  return "";
}

// The tool's own answer where it gives one, such as a verdict; else how the call ended.
std::string outcome_of(const ledger::Record& record) {
  const JsonObject output = json_at_hand(record.output);
  if (const auto denial = string_at(output, "denial")) return std::string(*denial);
  if (record.invocation.status != "ok") return record.invocation.status;
  if (const auto passed = bool_at(output, "passed")) return *passed ? "passed" : "not passed";
  if (const auto code = integer_at(output, "exit_code"); code && *code != 0) return fmt::format("exit {}", *code);
  return std::string(string_at(output, "status").value_or("ok"));
}

}  // namespace

std::string entry_line(const ledger::Record& record, const Painter& paint) {
  if (record.erased_by)
    return fmt::format("{:>6}  {}", record.entry.index,
                       paint(Colour::kDim, fmt::format("erased by entry {}", *record.erased_by)));
  const ledger::Invocation& call = record.invocation;
  const std::string outcome = outcome_of(record);
  const bool good = outcome == "ok" || outcome == "verified" || outcome == "passed";
  std::string line =
      fmt::format("{:>6}  {}  {:<15}  {}", record.entry.index, paint(Colour::kDim, format_timestamp(call.time)),
                  terminal_safe(call.tool),
                  paint(good ? Colour::kGreen : Colour::kYellow, fmt::format("{:<8}", terminal_safe(outcome))));
  if (!call.episode.empty()) line += "  " + paint(Colour::kCyan, terminal_safe(call.episode));
  if (!call.reference.empty()) line += fmt::format("  [{}]", terminal_safe(call.reference));
  if (const std::string subject = subject_of(record); !subject.empty()) line += "  " + terminal_safe(subject);
  line.erase(line.find_last_not_of(' ') + 1);
  return line;
}

JsonObject entry_summary_json(const ledger::Record& record) {
  JsonObject summary{{"entry", record.entry.index}};
  const ledger::Invocation& call = record.invocation;
  if (record.erased_by) {
    summary.insert({{"status", "erased"}, {"erased_by", *record.erased_by}});
  } else {
    summary.insert({{"time", format_timestamp(call.time)},
                    {"tool", call.tool},
                    {"status", call.status},
                    {"outcome", outcome_of(record)},
                    {"subject", subject_of(record)},
                    {"episode", call.episode},
                    {"reference", call.reference},
                    {"credential", call.credential},
                    {"invocation_id", call.id}});
  }
  for (const auto& member : ledger::entry_json(record.entry)) summary.insert(member);
  return summary;
}

}  // namespace warrant::cli
