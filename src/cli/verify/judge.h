// How `warrant verify` reaches a verdict: straight from the verifier or, under --record, through the broker.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "claims/verifier.h"
#include "cli/command.h"
#include "tools/claims/judgement.h"
#include "tools/runtime.h"

namespace warrant::cli {

struct Judged {
  tools::Judgement judgement;
  std::optional<JsonObject> recorded;  // The broker's reply, which names the entry.

  [[nodiscard]] JsonObject json() const { return recorded ? *recorded : tools::judgement_json(judgement); }
};

// The `code` of a failure that concerns one claim alone, after which a batch goes on.
inline constexpr std::string_view kBadClaim = "bad-claim";

// Takes the name of a claim tool and its arguments.
using Judge = std::function<Result<Judged>(std::string_view tool, JsonObject arguments)>;

// Loads the knowledge and prints its warnings. It does not touch the state.
Result<claims::Verifier> load_verifier(const tools::RuntimeOptions& options);

// Null without --episode.
Result<std::shared_ptr<reports::Examiner>> open_examiner(const Arguments& arguments);

// `options`, then --messages, --now, --you and --currency.
std::vector<Option> with_setting_options(std::vector<Option> options);
// Those four as arguments of a claim tool.
Result<JsonObject> setting_of(const Arguments& arguments);

Result<Judge> open_judge(const Arguments& arguments);

// Prints the answer to one request, and gives the exit code.
Result<int> answer_once(const Arguments& arguments, std::string_view tool, JsonObject request);

// Names the entry of a broker's reply, for people.
void print_recorded(const JsonObject& reply);

}  // namespace warrant::cli
