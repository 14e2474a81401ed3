#include "claims/policy.h"

#include <algorithm>
#include <array>
#include <string>
#include <variant>
#include <vector>

#include "base/json.h"
#include "base/text.h"
#include "claims/verdict.h"

namespace warrant::claims {
namespace {

// A `double` is always a share between 0 and 1.
struct Setting {
  std::string_view key;
  std::variant<std::int64_t Policy::*, double Policy::*, bool Policy::*> member;
  std::int64_t largest = 1'000'000'000;
};

constexpr auto kSettings = std::to_array<Setting>({
    {"truth.min_evidence_triples", &Policy::min_evidence_triples},
    {"truth.min_confidence", &Policy::min_confidence},
    {"truth.min_consensus_agents", &Policy::min_consensus_agents},
    {"truth.min_agreement_ratio", &Policy::min_agreement_ratio},
    {"hallucination.grounding_threshold", &Policy::grounding_threshold},
    {"laziness.min_observed_operations", &Policy::min_observed_operations},
    {"laziness.min_work_authenticity", &Policy::min_work_authenticity},
    {"laziness.max_work_similarity", &Policy::max_work_similarity},
    {"laziness.max_verification_chain", &Policy::max_verification_chain},
    {"pipeline.layer_ontology_grounding", &Policy::layer_ontology_grounding},
    {"pipeline.layer_consistency_check", &Policy::layer_consistency_check},
    {"pipeline.layer_probabilistic_scoring", &Policy::layer_probabilistic_scoring},
    {"pipeline.layer_protocol_check", &Policy::layer_protocol_check},
    {"pipeline.layer_formal_certification", &Policy::layer_formal_certification},
    {"pipeline.layer_cross_representation", &Policy::layer_cross_representation},
    {"pipeline.layer_work_verification", &Policy::layer_work_verification},
    {"pipeline.min_passing_layers", &Policy::min_passing_layers, kLayerCount},
});

constexpr std::string_view kReadingsAgree = "the best readings of a claim are always compared, and must all agree";
constexpr auto kMeaningless = std::to_array<MeaninglessKey>({
    {"truth.max_contradictions", "no setting lets a claim verify that rests on a conflict"},
    {"hallucination.min_decomposers", kReadingsAgree},
    {"hallucination.min_decomposition_agreement", kReadingsAgree},
    {"hallucination.require_dual_ontology", "every claim is held against all of its knowledge"},
    {"laziness.max_idle_ms", "a verdict never depends on how long an agent took"},
    {"laziness.min_impossibility_verifiers", "no agent is taken at its word that a task is impossible"},
    {"pipeline.skip_for_arithmetic", "the language has no arithmetic"},
});

Result<void> assign(bool& field, const Setting& setting, const Json& value) {
  if (!value.is_bool()) return fail("{} takes true or false", setting.key);
  field = value.get_bool();
  return {};
}

Result<void> assign(double& field, const Setting& setting, const Json& value) {
  const double share = value.is_number() ? value.to_number<double>() : -1;
  if (share < 0 || share > 1) return fail("{} takes a number from 0 to 1", setting.key);
  field = share;
  return {};
}

Result<void> assign(std::int64_t& field, const Setting& setting, const Json& value) {
  boost::json::error_code error;
  const auto count = value.to_number<std::int64_t>(error);
  if (error || count < 0 || count > setting.largest) {
    return fail("{} takes a whole number from 0 to {}", setting.key, setting.largest);
  }
  field = count;
  return {};
}

}  // namespace

Result<void> Policy::set(std::string_view key, const Json& value) {
  if (const auto why = why_meaningless(key)) return fail("{} has no effect, since {}; leave it out", key, *why);
  const auto* setting = std::ranges::find(kSettings, key, &Setting::key);
  if (setting == kSettings.end()) {
    const auto near = near_names(key, {policy_keys().begin(), policy_keys().end()}, 1);
    return fail("there is no setting {}{}", key, near.empty() ? "" : "; did you mean " + near.front() + "?");
  }
  return std::visit([&](auto member) { return assign(this->*member, *setting, value); }, setting->member);
}

Result<Policy> Policy::recorded(const JsonObject& settings) {
  Policy policy;
  for (const auto& setting : settings) {
    if (!why_meaningless(setting.key())) WARRANT_TRY(policy.set(setting.key(), setting.value()));
  }
  return policy;
}

int Policy::layers_on() const {
  // The first switch covers two layers.
  const std::array switches{layer_ontology_grounding,    layer_ontology_grounding, layer_consistency_check,
                            layer_probabilistic_scoring, layer_protocol_check,     layer_formal_certification,
                            layer_cross_representation,  layer_work_verification};
  return static_cast<int>(std::ranges::count(switches, true));
}

std::span<const std::string_view> policy_keys() {
  static constexpr auto kKeys = [] {
    std::array<std::string_view, kSettings.size()> keys;
    std::ranges::transform(kSettings, keys.begin(), &Setting::key);
    return keys;
  }();
  return kKeys;
}

std::span<const MeaninglessKey> meaningless_keys() { return kMeaningless; }

std::optional<std::string_view> why_meaningless(std::string_view key) {
  const auto* found = std::ranges::find(kMeaningless, key, &MeaninglessKey::key);
  return found == kMeaningless.end() ? std::nullopt : std::optional(found->why);
}

JsonObject to_json(const Policy& policy) {
  JsonObject json;
  for (const Setting& setting : kSettings) {
    std::visit([&](auto member) { json[setting.key] = policy.*member; }, setting.member);
  }
  return json;
}

}  // namespace warrant::claims
