#include "tools/ailang/supervisor.h"

#include <map>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "tools/ailang/worker.h"

namespace warrant::tools::ailang {
namespace {

Failure garbled() { return fail_with(os::kSandboxCrashed, "the sandbox sent a malformed message"); }

Result<JsonObject> job_result(const Words& request) {
  Result<Json> result = parse_json(request.back());
  if (!result || !result->is_object()) return garbled();
  return std::move(result->get_object());
}

// Through the module, or through the builtins that need no import.
bool may_use_libzip(const std::string& source) {
  const std::string text = decode_text(source).value_or("");
  return contains(text, "std/zip") || contains(text, "_zip_");
}

os::SandboxOptions sandbox_options(const RunPolicy& policy) { return {policy.memory_bytes, policy.allow_unguarded}; }

}  // namespace

Failure stopped(std::string_view reason) { return fail_with(reason, "stopped: {}", reason); }

std::string describe_limit(std::string_view reason, const RunPolicy& policy) {
  const auto over = [](std::string_view name, std::uint64_t value, std::string_view unit, std::string_view remedy) {
    return fmt::format("over the {0} limit of {1} {2}: {3}, or ask the operator to raise --{0}", name, value, unit,
                       remedy);
  };
  if (reason == os::kSandboxTimeout) return over("run-timeout", policy.timeout.count(), "ms", "do less in one call");
  if (reason == os::kSandboxMemory) return over("run-memory", policy.memory_bytes / kMiB, "MiB", "hold less at once");
  if (reason == kOutputLimit) return over("run-output", policy.output_bytes / kKiB, "KiB", "print less");
  if (reason == kFileBudget) return over("run-file-operations", policy.file_operations, "operations", "use fewer");
  if (reason == kEffectLimit) return kRunEffects.refuse().value().message;
  if (reason == kDataLimit) return kJobData.refuse().value().message;
  return {};
}

Supervisor::Supervisor(const RunPolicy& policy)
    : memory_bytes_(policy.memory_bytes),
      plain_(plain_worker(), sandbox_options(policy)),
      archiving_(archiving_worker(), sandbox_options(policy)),
      proving_(proving_worker(), sandbox_options(policy)) {}

Result<JsonObject> Supervisor::perform(JsonObject job, Host& host) {
  job["memory_bytes"] = memory_bytes_;
  os::SandboxSupply* supply = bool_at(job, "prove") == true ? &proving_ : &plain_;
  const auto start = [&]() -> Result<os::Sandbox> {
    os::Sandbox started = WARRANT_TRY(supply->take());
    WARRANT_TRY(started.send(to_json(job), host.deadline()));
    supply->restock();
    return started;
  };
  os::Sandbox worker = WARRANT_TRY(start());
  // A sandbox can load no library, so a plain worker gives way to another at the first source that may need libzip.
  // Until then it has only asked for sources, and its successor gets the same ones without the host's being asked.
  bool may_give_way = supply == &plain_;
  std::map<Words, Result<Words>> sources;
  while (true) {
    const std::optional<Words> request = decode_words(WARRANT_TRY(worker.receive(host.deadline())));
    if (!request) return garbled();
    if (request->front() == kDone) return job_result(*request);
    const auto earlier = sources.find(*request);
    const Result<Words> answer = earlier != sources.end() ? earlier->second : host.answer(*request);
    if (!answer && !answer.error().code.empty()) return fail(answer.error());
    may_give_way = may_give_way && request->front() == kLoad;
    if (may_give_way) sources.emplace(*request, answer);
    if (may_give_way && answer && may_use_libzip(answer->at(0))) {
      may_give_way = false;
      supply = &archiving_;
      worker = WARRANT_TRY(start());
      continue;
    }
    if (is_printing(request->front())) continue;
    WARRANT_TRY(worker.send(answer ? encode_words(kGranted, {answer->begin(), answer->end()})
                                   : encode_words(kRefused, {answer.error().message}),
                            host.deadline()));
  }
}

}  // namespace warrant::tools::ailang
