#include "warrant/verifier.h"

#include <stdexcept>

#include "base/json.h"
#include "claims/verifier.h"
#include "knowledge/load.h"

namespace warrant {
namespace {

template <typename T>
T or_throw(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return detail::unwrap(std::move(result));
}

std::vector<Evidence> published(const std::vector<claims::Evidence>& evidence) {
  std::vector<Evidence> copies;
  copies.reserve(evidence.size());
  for (const claims::Evidence& each : evidence) {
    const auto& [subject, relation, value] = each.triple;
    copies.push_back({subject, relation, value, each.source, each.line, each.rule, published(each.premises)});
  }
  return copies;
}

}  // namespace

struct Verifier::Loaded {
  claims::Verifier verifier;
  claims::Policy policy;
};

Verifier::Verifier(const std::string& source) : Verifier(Options{.knowledge = {source}}) {}

Verifier::Verifier(const Options& options) {
  claims::Policy policy;
  for (const auto& [key, value] : options.policy) or_throw(policy.set(key, parse_json(value).value_or(Json(value))));
  claims::Verifier verifier(or_throw(knowledge::load(options.knowledge)),
                            or_throw(claims::load_phrasings({options.phrasings.begin(), options.phrasings.end()})));
  loaded_ = std::make_shared<const Loaded>(Loaded{std::move(verifier), policy});
}

Verdict Verifier::verify(std::string_view claim, std::string_view context) const {
  const claims::Verdict found =
      or_throw(loaded_->verifier.verify(claim, loaded_->policy, {.context = std::string(context)}));
  Verdict verdict{.verified = found.verified(),
                  .reason = std::string(found.verified() ? "" : claims::name_of(found.reason)),
                  .detail = found.detail,
                  .confidence = found.confidence,
                  .json = to_json(claims::to_json(found))};
  for (const claims::Part& part : found.parts) {
    verdict.parts.push_back({part.text, part.span.begin, part.span.end, std::string(claims::name_of(part.status)),
                             published(part.evidence)});
  }
  return verdict;
}

}  // namespace warrant
