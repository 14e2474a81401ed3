#include "tools/ailang/run_record.h"

#include <span>

#include "base/digest.h"
#include "base/json.h"
#include "base/text.h"
#include "broker/caller.h"
#include "tools/ailang/supervisor.h"
#include "tools/worktree/workbench.h"

namespace warrant::tools::ailang {
namespace {

constexpr std::string_view kDenialPrefix = "denied:";

// Other answers are lists of names, each of which is ended by a NUL.
bool answers_with_bytes(std::string_view effect) {
  return effect == "FS.read" || effect == "FS.kind" || effect == "Clock.now" || effect == "Rand.bytes";
}

bool carries_content(const Words& request) {
  return request.size() == 3 && (request[0] == "FS.write" || request[0] == "FS.append");
}

}  // namespace

std::string request_text(const Words& request) {
  JsonArray arguments =
      json_strings(std::span(request).subspan(1, request.size() - (carries_content(request) ? 2 : 1)));
  if (carries_content(request)) arguments.emplace_back(sha256(request.back()).ref());
  return fmt::format("{}\n{}\n{}", request[0], kWorktreeScope, to_json(Json(std::move(arguments))));
}

ledger::Effect recorded_effect(const Words& request, const Result<Words>& answer) {
  ledger::Effect effect{.name = request[0],
                        .scope = std::string(kWorktreeScope),
                        .budget_before = broker::kUnlimited,
                        .budget_after = broker::kUnlimited,
                        .request = request_text(request)};
  if (answer) {
    for (const std::string& word : *answer) {
      effect.result += word;
      if (!answers_with_bytes(effect.name)) effect.result += '\0';
    }
  } else if (answer.error().code.empty()) {
    effect.failed = true;
    effect.result = answer.error().message;
  } else {
    effect.denial = std::string(kDenialPrefix) + answer.error().code;
  }
  return effect;
}

Result<Words> recorded_answer(const ledger::Effect& effect) {
  if (effect.denial.starts_with(kDenialPrefix)) return stopped(effect.denial.substr(kDenialPrefix.size()));
  if (effect.failed) return fail("{}", effect.result);
  if (answers_with_bytes(effect.name)) return Words{effect.result};
  const std::vector<std::string_view> words = split(effect.result, '\0');
  return Words(words.begin(), words.end() - (words.empty() ? 0 : 1));
}

}  // namespace warrant::tools::ailang
