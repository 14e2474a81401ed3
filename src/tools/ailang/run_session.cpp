#include "tools/ailang/run_session.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "broker/call/access.h"
#include "tools/ailang/admission.h"
#include "tools/ailang/sources.h"

namespace warrant::tools::ailang {
namespace {

constexpr std::string_view kNotAdmitted = "not-admitted";
constexpr int kExitAtLimit = 3;

class RunSession : public Host {
 public:
  RunSession(const JsonObject& arguments, const RunPolicy& policy, const Digest& digest, Surroundings& surroundings)
      : arguments_(arguments),
        policy_(policy),
        surroundings_(surroundings),
        allowed_(capabilities_for(arguments, policy)),
        input_(string_at(arguments, "stdin").value_or("")),
        summary_{{"digest", digest.hex()},
                 {"security_mode", "restricted"},
                 {"caps", json_strings(allowed_)},
                 {"net_allow", JsonArray()}} {}

  Result<Words> answer(const Words& request) override {
    const std::string& name = request.front();
    if (!decision_ && name == kLoad) {
      std::string source = WARRANT_TRY(surroundings_.source(request.back()));
      return Words{std::move(source)};
    }
    if (!decision_ && name == kAdmit) return admit(request.back());
    // Anything may log or give a value. For the rest the worker has checked capabilities, but is not believed.
    const bool is_free = name == kPrintError || name == kPrintValue;
    if (!admitted() || (!is_free && std::ranges::count(allowed_, name.substr(0, name.find('.'))) == 0)) {
      return fail_with(os::kSandboxCrashed, "the sandbox asked for an effect that was not admitted");
    }
    if (is_printing(name)) return print(name == kPrintError ? kPrintError : kPrint, request.back());
    if (name == kReadLine) return read_line();
    if (name == "Env.get" && !sees_variables_) return Words();
    return surroundings_.perform(request);
  }

  [[nodiscard]] os::Sandbox::Deadline deadline() const override { return surroundings_.deadline(); }

  Result<JsonObject> conclude(const Result<JsonObject>& ending) {
    if (!ending && ending.error().code == kNotAdmitted) {
      out_ = to_json(*decision_) + "\n";
      return result(exit_code_of(*decision_), nullptr);
    }
    if (!ending) {
      const std::string message = describe_limit(ending.error().code, policy_);
      if (message.empty()) return fail(ending.error());
      return at_limit(ending.error().code, message);
    }
    if (!admitted()) return fail("the sandbox ended before the program was admitted");
    const std::string errors = text_of(*ending, "errors");
    if (const auto limit = string_at(*ending, "limit")) {
      if (contains(*limit, os::kSandboxMemory)) return conclude(stopped(os::kSandboxMemory));
      return at_limit(*limit, errors.substr(0, errors.find('\n')));
    }
    add_error_lines(utf8_prefix(errors, policy_.output_bytes));
    return result(integer_at(*ending, "exit_code").value_or(1), nullptr);
  }

 private:
  [[nodiscard]] bool admitted() const { return decision_ && bool_at(*decision_, "ok") == true; }

  Result<Words> admit(std::string_view entry_text) {
    const Result<Json> entry = parse_json(entry_text);
    if (!entry || !entry->is_object()) return fail_with(os::kSandboxCrashed, "the sandbox named no entry");
    decision_ = decide(entry->get_object(), allowed_);
    if (admitted()) WARRANT_TRY(settle_variables());
    if (admitted()) return allowed_;
    add_error_lines(string_at(entry->get_object(), "text").value_or(text_of(*decision_, "message")));
    return stopped(kNotAdmitted);
  }

  // Env opens two things: `argv`, which is the caller's own, and the operator's variables, which cost a grant.
  Status settle_variables() {
    if (!policy_.allows("Env") || std::ranges::count(strings_at(*decision_, "declared_effects"), "Env") == 0) return {};
    const std::string denial = WARRANT_TRY(surroundings_.unlock_variables());
    sees_variables_ = denial.empty();
    const bool for_argv = arguments_.contains("argv") && std::ranges::count(strings_at(arguments_, "caps"), "Env") == 0;
    if (denial.empty() || (for_argv && denial == broker::kDeniedEffect)) return {};
    (*decision_)["ok"] = false;
    (*decision_)["error_kind"] = "denied";
    (*decision_)["message"] =
        fmt::format("Env needs a unit of the grant {} ({}); stop and tell the operator", kRunEnv, denial);
    return {};
  }

  Result<Words> print(std::string_view effect, std::string_view text) {
    const std::string_view kept = text.substr(0, policy_.output_bytes - out_.size() - err_.size());
    WARRANT_TRY(surroundings_.console(effect, kept));
    (effect == kPrint ? out_ : err_) += kept;
    if (kept.size() < text.size()) return stopped(kOutputLimit);
    return Words();
  }

  Result<Words> read_line() {
    const std::size_t end = input_.find('\n');
    const std::string_view taken = input_.substr(0, end == std::string_view::npos ? end : end + 1);
    WARRANT_TRY(surroundings_.console(kReadLine, taken));
    input_.remove_prefix(taken.size());
    const std::vector<std::string_view> lines = split_lines(taken);
    return Words(lines.begin(), lines.end());
  }

  void add_error_lines(std::string_view text) {
    if (text.empty()) return;
    if (!err_.empty() && !err_.ends_with('\n')) err_ += '\n';
    err_ += text;
    if (!err_.ends_with('\n')) err_ += '\n';
  }

  JsonObject at_limit(std::string_view reason, std::string_view message) {
    const JsonObject limit{{"reason", reason}, {"stage", admitted() ? "execute" : "check"}, {"message", message}};
    if (!decision_) decision_ = {{"ok", false}, {"error_kind", "limit"}, {"message", message}};
    add_error_lines("policy-result: " + to_json(limit));
    return result(kExitAtLimit, limit);
  }

  JsonObject result(std::int64_t exit_code, const Json& limit) {
    if (admitted()) add_error_lines("policy: " + to_json(summary_));
    return {{"admitted", admitted()},      {"exit_code", exit_code},      {"decision", *decision_}, {"limit", limit},
            {"stdout", repair_utf8(out_)}, {"stderr", repair_utf8(err_)}, {"policy", summary_}};
  }

  const JsonObject& arguments_;
  const RunPolicy& policy_;
  Surroundings& surroundings_;
  Words allowed_;
  std::string_view input_;
  JsonObject summary_;
  std::optional<JsonObject> decision_;
  bool sees_variables_ = false;
  std::string out_;
  std::string err_;
};

}  // namespace

Result<JsonObject> run_program(Supervisor& supervisor, const JsonObject& arguments, const RunPolicy& policy,
                               const Digest& policy_digest, Surroundings& surroundings) {
  JsonObject job{{"task", "run"}, {"path", plain_path(text_of(arguments, "path"))}};
  if (const auto argument = string_at(arguments, "args_json")) job["args_json"] = *argument;
  RunSession session(arguments, policy, policy_digest, surroundings);
  return session.conclude(supervisor.perform(std::move(job), session));
}

}  // namespace warrant::tools::ailang
