// The operator's settings for judging claims: the `truth.`, `hallucination.`, `laziness.` and
// `pipeline.` keys of `@semantics`. None of them lets an unknown or contradicted part verify.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <boost/json/object.hpp>
#include <boost/json/value.hpp>

#include "base/result.h"

namespace warrant::claims {

struct Policy {
  // truth.
  std::int64_t min_evidence_triples = 1;
  double min_confidence = 0.85;
  std::int64_t min_consensus_agents = 1;  // Enforced by slots, which count credentials.
  double min_agreement_ratio = 0.67;      // Enforced by `coordinate`.

  // hallucination.
  double grounding_threshold = 0;

  // laziness. Enforced by the WorkCheck.
  std::int64_t min_observed_operations = 1;
  double min_work_authenticity = 0.9;
  double max_work_similarity = 0.95;
  std::int64_t max_verification_chain = 3;

  // pipeline.
  bool layer_ontology_grounding = true;
  bool layer_consistency_check = true;
  bool layer_probabilistic_scoring = true;
  bool layer_protocol_check = true;
  bool layer_formal_certification = false;
  bool layer_cross_representation = false;
  bool layer_work_verification = true;
  std::int64_t min_passing_layers = 5;

  // Sets a key such as "truth.min_confidence". Refuses a key that is unknown or meaningless, and a
  // value of the wrong type or range, saying what would fit.
  Result<void> set(std::string_view key, const boost::json::value& value);

  // From the settings that an entry of the record holds, among which the meaningless ones may be.
  static Result<Policy> recorded(const boost::json::object& settings);

  [[nodiscard]] int layers_on() const;
};

// Every key that Policy::set takes.
std::span<const std::string_view> policy_keys();

// Tardygrada's keys that could change nothing here.
struct MeaninglessKey {
  std::string_view key;
  std::string_view why;
};
std::span<const MeaninglessKey> meaningless_keys();
std::optional<std::string_view> why_meaningless(std::string_view key);

// Every key with its value. Setting each on a fresh Policy gives this one back.
boost::json::object to_json(const Policy& policy);

}  // namespace warrant::claims
