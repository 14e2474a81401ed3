#include "lang/tardy/semantics.h"

#include <algorithm>
#include <array>

#include "base/json.h"
#include "base/text.h"

namespace warrant::lang::tardy {
namespace {

constexpr std::int64_t kFewestReplicas = 3;  // the smallest number that can outvote one bad copy
constexpr std::int64_t kMostReplicas = 15;
constexpr std::int64_t kLongestWait = std::int64_t{366} * 24 * 60 * 60 * 1000;

Json setting_value(const Literal& literal) {
  if (literal.type == Type::kBool) return literal.text == "true";
  if (const auto whole = parse_integer(literal.text)) return *whole;
  if (const auto number = parse_double(literal.text)) return *number;
  return Json(literal.text);
}

template <typename Field>
Status set_whole(Field& field, const Json& value, std::int64_t low, std::int64_t high) {
  if (!value.is_int64() || value.get_int64() < low || value.get_int64() > high) {
    return fail("takes a whole number from {} to {}", low, high);
  }
  field = static_cast<Field>(value.get_int64());
  return {};
}

Status set_switch(bool& field, const Json& value) {
  if (!value.is_bool()) return fail("takes true or false");
  field = value.get_bool();
  return {};
}

Status set_quorum(double& field, const Json& value) {
  const double ratio = value.is_number() ? value.to_number<double>() : 0;
  if (ratio <= 0.5 || ratio > 1) return fail("takes a number above 0.5 and at most 1");
  field = ratio;
  return {};
}

struct OwnKey {
  std::string_view name;
  Status (*set)(Semantics&, const Json&);
};

constexpr std::array<OwnKey, 9> kOwnKeys = {{
    {"immutability.hardened_replica_count",
     [](Semantics& s, const Json& v) {
       return set_whole(s.hardened_replica_count, v, kFewestReplicas, kMostReplicas);
     }},
    {"immutability.sovereign_replica_count",
     [](Semantics& s, const Json& v) {
       return set_whole(s.sovereign_replica_count, v, kFewestReplicas, kMostReplicas);
     }},
    {"immutability.sovereign_quorum_ratio",
     [](Semantics& s, const Json& v) { return set_quorum(s.sovereign_quorum_ratio, v); }},
    {"lifecycle.demotion_idle_ms",
     [](Semantics& s, const Json& v) { return set_whole(s.demotion_idle, v, 0, kLongestWait); }},
    {"lifecycle.temp_ttl_ms", [](Semantics& s, const Json& v) { return set_whole(s.temp_ttl, v, 0, kLongestWait); }},
    {"lifecycle.sovereign_dump_idle_ms",
     [](Semantics& s, const Json& v) { return set_whole(s.sovereign_dump_idle, v, 0, kLongestWait); }},
    {"lifecycle.gc_interval_ms",
     [](Semantics& s, const Json& v) { return set_whole(s.gc_interval, v, 1, kLongestWait); }},
    {"pipeline.skip_for_literals", [](Semantics& s, const Json& v) { return set_switch(s.skip_for_literals, v); }},
    {"pipeline.skip_for_internal_routing",
     [](Semantics& s, const Json& v) { return set_switch(s.skip_for_internal_routing, v); }},
}};

}  // namespace

Status Semantics::apply(const Setting& setting) {
  // Programs for Tardygrada must load, so the checker only warns of these.
  if (claims::why_meaningless(setting.key)) return {};
  const Json value = setting_value(setting.value);
  const auto* own = std::ranges::find(kOwnKeys, setting.key, &OwnKey::name);
  if (own == kOwnKeys.end()) {
    return policy.set(setting.key, value);
  }
  if (const Status status = own->set(*this, value); !status) return fail("{} {}", setting.key, status.error().message);
  return {};
}

const std::vector<std::string>& semantics_keys() {
  static const std::vector<std::string> kKeys = [] {
    std::vector<std::string> keys(claims::policy_keys().begin(), claims::policy_keys().end());
    for (const OwnKey& key : kOwnKeys) keys.emplace_back(key.name);
    for (const claims::MeaninglessKey& each : claims::meaningless_keys()) keys.emplace_back(each.key);
    return keys;
  }();
  return kKeys;
}

}  // namespace warrant::lang::tardy
