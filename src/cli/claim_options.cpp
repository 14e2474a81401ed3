#include "cli/claim_options.h"

#include "base/text.h"

namespace warrant::cli {
namespace {

Result<claims::Policy> read_policy(const Arguments& arguments) {
  claims::Policy policy;
  for (const std::string_view setting : arguments.list("policy")) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string_view::npos) {
      return fail("--policy {}: expected KEY=VALUE, such as truth.min_confidence=0.9", setting);
    }
    const std::string_view value = setting.substr(equals + 1);
    const Status set = policy.set(trim(setting.substr(0, equals)), parse_json(value).value_or(Json(value)));
    if (!set) return fail("--policy {}: {}", setting, set.error().message);
  }
  return policy;
}

}  // namespace

Option phrasings_option() {
  return list_option("--phrasings", "FILE", "Your own wordings, and your dictionary of the data");
}

Result<claims::Phrasings> read_phrasings(const Arguments& arguments) {
  const std::vector<std::string> files = arguments.list("phrasings");
  claims::Phrasings phrasings = WARRANT_TRY(claims::load_phrasings({files.begin(), files.end()}));
  if (const auto speaker = arguments.value("we")) {
    if (trim(*speaker).empty() || contains(*speaker, "\n")) return fail("--we takes one name");
    WARRANT_TRY(phrasings.parse("we: " + *speaker, "--we"));
  }
  return phrasings;
}

std::vector<Option> with_claim_options(std::vector<Option> options) {
  options.push_back(list_option("-k,--knowledge", "[NAME=]SOURCE", "What claims are checked against"));
  options.push_back(phrasings_option());
  options.push_back(value_option("--we", "NAME", R"(Whom "we" and "our" mean)"));
  options.push_back(list_option("--policy", "KEY=VALUE", "A setting for judging, such as truth.min_confidence=0.9"));
  return options;
}

Result<tools::RuntimeOptions> read_claim_options(const Arguments& arguments) {
  tools::RuntimeOptions options;
  options.knowledge = arguments.list("knowledge");
  options.phrasings = WARRANT_TRY(read_phrasings(arguments));
  options.policy = WARRANT_TRY(read_policy(arguments));
  options.warn = [](std::string_view message) { print_notice(fmt::format("warning: {}", message)); };
  return options;
}

void warn_of_idle_policy(const Arguments& arguments, const tools::RuntimeOptions& options, PolicyReach reach) {
  for (const std::string_view setting : arguments.list("policy")) {
    const std::string_view key = trim(setting.substr(0, setting.find('=')));
    const bool for_agents = key == "truth.min_consensus_agents" || key == "truth.min_agreement_ratio";
    const std::string_view lack = for_agents && !reach.agents                   ? "without a .tardy program"
                                  : key.starts_with("laziness.") && !reach.work ? "without an episode"
                                                                                : "";
    if (!lack.empty()) options.warn(fmt::format("--policy {} has no effect {}", key, lack));
  }
}

}  // namespace warrant::cli
