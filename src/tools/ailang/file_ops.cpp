// The operations of `ailang-cli` that look at the worktree.
#include <algorithm>
#include <utility>

#include "base/clock.h"
#include "base/text.h"
#include "base/unicode.h"
#include "tools/ailang/admission.h"
#include "tools/ailang/cli_ops.h"
#include "tools/ailang/inspection.h"
#include "tools/worktree/visible_files.h"

namespace warrant::tools::ailang {
namespace {

namespace ail = lang::ail;

constexpr std::size_t kMostTreeLines = 2000;

// One line of JSON for each file.
std::string json_lines(const Findings& findings, std::string_view part) {
  std::string lines;
  for (const JsonObject& report : findings.reports) {
    if (const JsonObject* object = object_at(report, part)) lines += to_json(*object) + "\n";
  }
  return lines;
}

std::string report_texts(const Findings& findings) {
  std::string text;
  for (const JsonObject& report : findings.reports) text += text_of(report, "text");
  return text;
}

bool proves_enough(const JsonObject& report) {
  const JsonObject* whole = object_at(report, "ai_check");
  const JsonObject* verify = whole != nullptr ? object_at(*whole, "verify") : nullptr;
  const std::string outcome = verify != nullptr ? text_of(*verify, "outcome") : "";
  return outcome == "no_obligations" || outcome == "verified" || outcome == "partial";
}

Result<JsonObject> inspect_file(const OpRequest& request, std::string_view task, std::string_view path,
                                JsonObject job = {}) {
  job["task"] = task;
  job["path"] = plain_path(path);
  return Inspection(request.kit, request.call, request.folder).perform(std::move(job));
}

Result<Printed> describe_module(const OpRequest& request, bool compact) {
  std::string path(request.subject);
  if (!path.ends_with(".ail")) path += ".ail";
  const Result<os::FileInfo> own = request.folder.stat(path);
  if (request.subject.starts_with("std/") || (!own && own.error().code == os::kNotFound)) {
    const Result<ail::Interface> standard = ail::standard_module(request.subject);
    if (standard) return Printed{standard->text(compact)};
    return Printed::complaint(fmt::format("the worktree has no {}, and {}", path, standard.error().message));
  }
  const JsonObject result = WARRANT_TRY(inspect_file(request, "interface", path, {{"compact", compact}}));
  return Printed{text_of(result, "text"), text_of(result, "errors"), result.contains("errors") ? 1 : 0};
}

Result<Printed> import_tree(const OpRequest& request) {
  const std::string path = plain_path(request.subject);
  Inspection inspection(request.kit, request.call, request.folder);
  WARRANT_TRY(inspection.perform({{"task", "interface"}, {"path", path}}));
  Printed printed{path + "\n"};
  for (const std::string& file : inspection.files()) {
    if (file != path) printed.out += fmt::format("  {}{}\n", file, request.folder.stat(file) ? "" : " (missing)");
  }
  return printed;
}

}  // namespace

Result<Printed> op_check(const OpRequest& request) {
  const Findings findings =
      WARRANT_TRY(Inspection(request.kit, request.call, request.folder).check(request.subject, std::nullopt));
  Printed printed{.exit_code = findings.passed ? 0 : 1};
  if (request.has("json")) {
    printed.out = json_lines(findings, "check");
  } else if (!findings.passed || !request.has("quiet")) {
    (findings.passed ? printed.out : printed.err) = report_texts(findings);
  }
  return printed;
}

Result<Printed> op_ai_check(const OpRequest& request) {
  const auto goal_time =
      request.has("timeout") ? parse_duration(request.value("timeout")) : request.kit.policy().timeout;
  if (!goal_time) return fail(R"(flag --timeout takes a duration such as "2s" or "500ms")");
  const Findings findings =
      WARRANT_TRY(Inspection(request.kit, request.call, request.folder).check(request.subject, goal_time));
  const bool passed = findings.passed && std::ranges::all_of(findings.reports, proves_enough);
  return Printed{.out = json_lines(findings, "ai_check"), .exit_code = passed ? 0 : 1};
}

Result<Printed> op_test(const OpRequest& request) {
  const std::string_view package = request.call.text("package", request.value("package"));
  const std::string_view path = request.call.text("path", package.empty() ? "." : package);
  // A package names its modules from its own folder.
  const TestRequest options{request.has("allow-skips"), !package.empty() || request.has("package")};
  const Findings findings = WARRANT_TRY(Inspection(request.kit, request.call, request.folder).test(path, options));
  return Printed{.out = request.has("json") ? json_lines(findings, "test") : report_texts(findings),
                 .exit_code = findings.passed ? 0 : 1};
}

Result<Printed> op_fmt(const OpRequest& request) {
  const JsonObject result = WARRANT_TRY(inspect_file(request, "format", request.subject));
  if (result.contains("errors")) return Printed{.err = text_of(result, "errors"), .exit_code = 1};
  if (!request.has("check")) return Printed{text_of(result, "text")};
  if (bool_at(result, "changed") == false) return Printed();
  return Printed{.out = fmt::format("{} is not formatted\n", request.subject), .exit_code = 1};
}

Result<Printed> op_policy_check(const OpRequest& request) {
  const JsonObject entry = WARRANT_TRY(inspect_file(request, "entry", request.subject));
  const JsonObject decision = decide(entry, request.kit.policy().allowed_caps);
  return Printed{to_json(decision) + "\n", text_of(entry, "text"),
                 bool_at(decision, "ok") == true ? 0 : exit_code_of(decision)};
}

Result<Printed> op_tree(const OpRequest& request) {
  const Result<os::FileInfo> top = request.folder.stat(request.subject);
  if (!top) return fail("{}", top.error().message);
  if (top->kind != os::FileKind::kFolder) return import_tree(request);
  Printed printed{plain_path(request.subject) + "/\n"};
  const std::size_t top_depth = os::path_segments(top->path).size();
  std::size_t lines = 0;
  const Status walked = visit_visible(request.folder, {.path = request.subject}, [&](const os::FileInfo& info) {
    printed.out += fmt::format("{:{}}{}{}\n", "", 2 * (os::path_segments(info.path).size() - top_depth),
                               repair_utf8(info.name()), info.kind == os::FileKind::kFolder ? "/" : "");
    return ++lines <= kMostTreeLines;
  });
  if (!walked) return fail("{}", walked.error().message);
  if (lines > kMostTreeLines) {
    return fail("it holds over {} entries; name a subfolder, or page through it with workspace-list", kMostTreeLines);
  }
  return printed;
}

Result<Printed> op_iface(const OpRequest& request) { return describe_module(request, request.has("compact")); }

Result<Printed> op_pkg_docs(const OpRequest& request) {
  if (request.subject != "std") return describe_module(request, false);
  Printed printed;
  for (const ail::Interface& module : ail::standard_library()) {
    printed.out += fmt::format("{:<14}{}\n", module.module, module.doc.substr(0, module.doc.find('\n')));
  }
  return printed;
}

}  // namespace warrant::tools::ailang
