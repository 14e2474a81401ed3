#include "claims/verdict.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/json.h"
#include "base/text.h"

namespace warrant::claims {
namespace {

template <typename Enum, std::size_t Count>
std::string_view wire_name(Enum value, const std::array<std::string_view, Count>& names) {
  return names.at(static_cast<std::size_t>(value));
}

double three_places(double value) { return std::round(value * 1000) / 1000; }

template <typename Item>
JsonArray json_list(const std::vector<Item>& items) {
  JsonArray list;
  for (const Item& item : items) list.emplace_back(to_json(item));
  return list;
}

JsonArray layers_json(const Verdict& verdict) {
  JsonArray layers;
  for (std::size_t i = 0; i < kLayerCount; ++i) {
    const LayerReport& report = verdict.layers.at(i);
    JsonObject layer;
    layer["name"] = name_of(static_cast<Layer>(i));
    layer["outcome"] = name_of(report.outcome);
    if (!report.detail.empty()) layer["detail"] = report.detail;
    layers.emplace_back(std::move(layer));
  }
  return layers;
}

}  // namespace

std::string_view name_of(Status status) { return wire_name<Status, 3>(status, {"verified", "rejected", "pending"}); }

std::string_view name_of(Reason reason) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"none", "decomposition_error", "contradiction", "ontology_gap", "no_evidence", "inconsistency", "low_confidence",
       "protocol_error", "cross_rep_conflict", "laziness", "ambiguity", "not_asserted", "off_topic", "stale"});
  return wire_name(reason, kNames);
}

std::string_view name_of(PartStatus status) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"grounded", "contradicted", "unknown", "not_understood", "not_asserted", "ambiguous", "stale"});
  return wire_name(status, kNames);
}

std::string_view name_of(Layer layer) {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"decompose", "grounding", "consistency", "probabilistic", "protocol",
                                       "certification", "cross_representation", "work_verification"});
  return wire_name(layer, kNames);
}

std::string_view name_of(Outcome outcome) {
  return wire_name<Outcome, 4>(outcome, {"passed", "failed", "skipped", "off"});
}

JsonObject to_json(const Evidence& evidence) {
  JsonObject json;
  json["triple"] = json_strings(evidence.triple);
  if (!evidence.source.empty()) json["source"] = evidence.source;
  if (evidence.line != 0) json["line"] = evidence.line;
  if (!evidence.section.empty()) json["section"] = evidence.section;
  if (evidence.entry) json["entry"] = *evidence.entry;
  if (!evidence.rule.empty()) json["rule"] = evidence.rule;
  if (!evidence.premises.empty()) json["premises"] = json_list(evidence.premises);
  if (evidence.supplied) json["supplied"] = true;
  return json;
}

JsonObject to_json(const Excerpt& excerpt) {
  return {{"text", excerpt.text}, {"span", JsonArray{excerpt.span.begin, excerpt.span.end}}};
}

JsonObject to_json(const Part& part) {
  JsonObject json;
  json["text"] = part.text;
  json["span"] = JsonArray{part.span.begin, part.span.end};
  json["status"] = part.contested && part.status == PartStatus::kGrounded ? "contested" : name_of(part.status);
  if (part.triple != TextTriple{}) json["triple"] = json_strings(part.triple);
  if (part.negated) json["negated"] = true;
  if (!part.formula.is_null()) json["formula"] = part.formula;
  if (!part.reading.empty()) json["reading"] = part.reading;
  json["confidence"] = three_places(part.confidence);
  json["evidence"] = json_list(part.evidence);
  if (!part.detail.empty()) json["detail"] = part.detail;
  if (part.correction) json["correction"] = to_json(*part.correction);
  if (!part.notes.empty()) json["notes"] = json_strings(part.notes);
  if (!part.candidates.empty()) json["candidates"] = json_strings(part.candidates);
  if (!part.teach.empty()) json["teach"] = part.teach;
  if (part.contested) json["contested"] = true;
  if (part.hedged_conflict) json["hedged_conflict"] = true;
  return json;
}

JsonObject to_json(const Verdict& verdict) {
  JsonObject json;
  json["status"] = name_of(verdict.status);
  json["reason"] = name_of(verdict.reason);
  if (verdict.failed_at) json["failed_at"] = name_of(*verdict.failed_at);
  json["strength"] = verdict.strength;
  json["confidence"] = three_places(verdict.confidence);
  json["detail"] = verdict.detail;
  json["parts"] = json_list(verdict.parts);
  if (!verdict.unsupported_values.empty()) json["unsupported_values"] = json_list(verdict.unsupported_values);
  json["layers"] = layers_json(verdict);
  return json;
}

}  // namespace warrant::claims
