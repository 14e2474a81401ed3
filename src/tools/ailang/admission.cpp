#include "tools/ailang/admission.h"

#include <algorithm>

#include "base/text.h"
#include "lang/ail/ail.h"
#include "tools/ailang/supervisor.h"

namespace warrant::tools::ailang {
namespace {

constexpr Limit kInputSize{"run-stdin", 64 * kKiB, "bytes", "put the input into a file and read that"};
constexpr Limit kArgumentCount{"run-argv", 32, "arguments", "pass the rest on stdin"};
constexpr Limit kArgumentSize{"run-argument", kKiB, "bytes", "pass it on stdin"};

Status check_run_input(const JsonObject& arguments) {
  WARRANT_TRY(kInputSize.check(string_at(arguments, "stdin").value_or("").size()));
  const Words argv = strings_at(arguments, "argv");
  WARRANT_TRY(kArgumentCount.check(argv.size()));
  for (const std::string& argument : argv) {
    WARRANT_TRY(kArgumentSize.check(argument.size()));
    if (argument.find('\0') != std::string::npos) return fail(R"(argument "argv" must not hold a NUL character)");
  }
  return {};
}

}  // namespace

std::optional<std::string> run_objection(const JsonObject& arguments, const RunPolicy& policy) {
  if (const Status fits = check_run_input(arguments); !fits) return fits.error().message;
  for (const std::string& name : strings_at(arguments, "caps")) {
    if (name == "Net") return "the capability Net is never offered; leave it out of caps";
    if (name == lang::ail::kEffectRefusedOnUse) continue;
    if (policy.allows(name) || (name == "Env" && arguments.contains("argv"))) continue;
    return fmt::format(R"(the capability "{}" is not allowed; choose from {}, or ask the operator for --run-caps)",
                       name, join(policy.allowed_caps, ", "));
  }
  return std::nullopt;
}

std::vector<std::string> capabilities_for(const JsonObject& arguments, const RunPolicy& policy) {
  Words names = arguments.contains("caps") ? strings_at(arguments, "caps") : policy.allowed_caps;
  if (arguments.contains("argv")) names.emplace_back("Env");
  std::erase(names, lang::ail::kEffectRefusedOnUse);
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

JsonObject decide(const JsonObject& entry, const std::vector<std::string>& allowed) {
  if (entry.contains("error_kind")) {
    return {{"ok", false}, {"error_kind", text_of(entry, "error_kind")}, {"message", text_of(entry, "message")}};
  }
  const Words declared = strings_at(entry, "effects");
  Words missing = declared;
  std::erase_if(missing, [&](const std::string& name) {
    return name == "Debug" || name == lang::ail::kEffectRefusedOnUse || std::ranges::count(allowed, name) > 0;
  });
  JsonObject decision{{"ok", missing.empty()},
                      {"function", text_of(entry, "function")},
                      {"declared_effects", json_strings(declared)},
                      {"allowed_caps", json_strings(allowed)}};
  if (missing.empty()) return decision;
  decision["error_kind"] = "policy_violation";
  decision["missing_from_policy"] = json_strings(missing);
  decision["message"] = fmt::format("the program declares {}, which the policy does not allow; keep to {}",
                                    join_in_words(missing), allowed.empty() ? "pure code" : join_in_words(allowed));
  return decision;
}

int exit_code_of(const JsonObject& decision) { return string_at(decision, "error_kind") == "read_failed" ? 1 : 2; }

}  // namespace warrant::tools::ailang
