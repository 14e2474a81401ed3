#include "knowledge/remote/ontology_service.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "knowledge/contents.h"
#include "knowledge/evidence.h"
#include "knowledge/graph/literals.h"
#include "knowledge/limits.h"
#include "knowledge/names.h"
#include "knowledge/reasoner/comparison.h"
#include "knowledge/remote/excerpt.h"
#include "knowledge/remote/fetch.h"

namespace warrant::knowledge {
namespace {

constexpr int kStatedConfidence = 99;

bool spells_value(const Value& known, const std::string& text) {
  if (name_key(text) == name_key(known.text) && known.kind == Value::Kind::kText) return true;
  if (known.kind == Value::Kind::kBoolean) return parse_boolean(text) == known.truth;
  Terms scratch;
  const Value given = value_of(scratch, scratch.add(TermKind::kLiteral, replace_all(text, "_", " ")));
  if (known.kind == Value::Kind::kDate && given.kind == Value::Kind::kNumber) {
    return given.unit_text.empty() && given.number == Decimal{known.date.year, 0};
  }
  if (known.kind != given.kind || known.kind == Value::Kind::kText) return known.text == text;
  if (known.kind == Value::Kind::kDate) return given.date.contains(known.date);
  const bool comparable = given.unit_text.empty() || given.unit_text == known.unit_text ||
                          (given.unit != nullptr && known.unit != nullptr && convert(1, *given.unit, *known.unit));
  return comparable && !values_differ(known, given);
}

// Whether the text is surely not this value. 1963-11-23 may well be the known 1963.
bool spells_other_value(const Value& known, const std::string& text) {
  Terms scratch;
  return values_differ(known, value_of(scratch, scratch.add(TermKind::kLiteral, replace_all(text, "_", " "))));
}

// What the words of a request refer to.
class TripleResolver {
 public:
  explicit TripleResolver(const Knowledge& knowledge) : knowledge_(knowledge) {}

  // Every way to read it. A term that the knowledge lacks is a stranger, the same for the same words.
  std::vector<Triple> readings(const WordTriple& words) {
    std::vector<Triple> found;
    for (const TermId subject : things(words[0])) {
      for (const TermId predicate : relations(words[1])) {
        for (const TermId object : objects(subject, predicate, words[2])) found.push_back({subject, predicate, object});
      }
    }
    // Of namesakes, those of which the relation says something are meant.
    const auto is_silent = [&](const Triple& triple) {
      return !knowledge_.find({triple.subject, triple.predicate, kAny});
    };
    if (!std::ranges::all_of(found, is_silent)) std::erase_if(found, is_silent);
    return found;
  }

 private:
  std::vector<TermId> things(const std::string& words) {
    if (const auto term = knowledge_.find_iri(words)) return {*term};
    std::vector<TermId> found = knowledge_.named(name_key(words));
    if (found.empty()) found = knowledge_.named(name_key(identifier_words(words)));
    std::erase_if(found, [&](TermId term) { return knowledge_.is_literal(term); });
    if (found.empty()) found.push_back(strangers_.try_emplace(words, stranger(strangers_.size())).first->second);
    return found;
  }

  [[nodiscard]] std::vector<TermId> relations(const std::string& words) const {
    if (const auto term = knowledge_.find_iri(words)) return {*term};
    const std::string key = name_key(identifier_words(words));
    std::vector<TermId> found;
    if (key == "type" || key == "a" || key == "is a") found.push_back(Knowledge::type_relation());
    for (const Relation& relation : knowledge_.relations()) {
      const auto is_key = [&](const std::string& label) { return name_key(label) == key; };
      if (relation.id != Knowledge::type_relation() && std::ranges::any_of(relation.labels, is_key))
        found.push_back(relation.id);
    }
    return found;
  }

  std::vector<TermId> objects(TermId subject, TermId predicate, const std::string& words) {
    bool may_be_known = false;
    for (const Fact& fact : knowledge_.match({subject, predicate, kAny}, kRemoteFacts.value)) {
      if (!knowledge_.is_literal(fact.object)) continue;
      if (spells_value(knowledge_.value(fact.object), words)) return {fact.object};
      may_be_known = may_be_known || !spells_other_value(knowledge_.value(fact.object), words);
    }
    if (may_be_known) return {};
    std::vector<TermId> found = things(words);
    const auto holds = std::ranges::find_if(
        found, [&](TermId object) { return knowledge_.find({subject, predicate, object}).has_value(); });
    return holds == found.end() ? found : std::vector{*holds};
  }

  const Knowledge& knowledge_;
  std::map<std::string, TermId> strangers_;
};

JsonObject ground_result(std::string_view status, std::string_view explanation) {
  const bool holds = status == "grounded";
  JsonObject result{
      {"status", status}, {"confidence", holds ? kStatedConfidence : 0}, {"evidence_count", holds ? 1 : 0}};
  if (!explanation.empty()) result["explanation"] = explanation;
  return result;
}

JsonObject ground_reading(const Knowledge& knowledge, const Triple& triple) {
  const std::optional<Fact> fact = knowledge.find(triple);
  if (!fact) {
    const std::optional<Conflict> conflict = knowledge.refute(triple);
    return conflict ? ground_result("contradicted", describe(knowledge, *conflict)) : ground_result("unknown", "");
  }
  if (const auto conflict = knowledge.contested(*fact)) {
    return ground_result("unknown", "contested, because " + describe(knowledge, *conflict));
  }
  return ground_result("grounded", source_of(knowledge, *fact));
}

JsonObject ground_triples(const Knowledge& knowledge, const std::vector<WordTriple>& triples) {
  TripleResolver resolver(knowledge);
  JsonArray results;
  for (const WordTriple& words : triples) {
    std::optional<JsonObject> agreed;
    for (const Triple& reading : resolver.readings(words)) {
      JsonObject result = ground_reading(knowledge, reading);
      if (agreed && (*agreed)["status"] != result["status"]) {
        agreed = ground_result("unknown", "the words fit several things; use their IRIs");
        break;
      }
      if (!agreed) agreed = std::move(result);
    }
    results.push_back(agreed.value_or(ground_result("unknown", "")));
  }
  return {{"results", std::move(results)}, {"actions", JsonArray{"ground", "check_consistency", "about"}}};
}

JsonObject check_consistency(const Knowledge& knowledge, const std::vector<WordTriple>& triples) {
  TripleResolver resolver(knowledge);
  std::vector<Triple> supposed;
  for (const WordTriple& words : triples) {
    if (const std::vector<Triple> readings = resolver.readings(words); readings.size() == 1)
      supposed.push_back(readings[0]);
  }
  std::vector<std::string> reasons;
  for (const Conflict& conflict : conflicts_with(knowledge, supposed)) reasons.push_back(describe(knowledge, conflict));
  JsonObject reply{{"consistent", reasons.empty()}, {"contradiction_count", reasons.size()}};
  if (!reasons.empty()) reply["explanation"] = join(reasons, "; ");
  return reply;
}

Result<std::vector<WordTriple>> triples_in(const JsonObject& request) {
  const JsonArray* const list = array_at(request, "triples");
  if (list == nullptr) return fail("triples must be a list");
  WARRANT_TRY(kRemoteGuesses.check(list->size()));
  std::vector<WordTriple> triples;
  for (const Json& item : *list) {
    WordTriple& triple = triples.emplace_back();
    for (std::size_t i = 0; i < triple.size(); ++i) {
      const auto term =
          item.is_object() ? string_at(item.get_object(), std::string_view("spo").substr(i, 1)) : std::nullopt;
      if (!term) return fail("each triple needs the strings s, p and o");
      triple.at(i) = *term;
    }
  }
  return triples;
}

Result<JsonObject> answer_request(const Knowledge& knowledge, std::string_view line) {
  const Json request = WARRANT_TRY(parse_json(line));
  const auto action = request.is_object() ? string_at(request.get_object(), "action") : std::nullopt;
  if (!action) return fail("expected an object with an action and triples");
  if (action != "ground" && action != "check_consistency" && action != "about") {
    return JsonObject{{"error", fmt::format("unknown action: {}", *action)}};
  }
  const std::vector<WordTriple> triples = WARRANT_TRY(triples_in(request.get_object()));
  if (action == "ground") return ground_triples(knowledge, triples);
  if (action == "check_consistency") return check_consistency(knowledge, triples);
  const std::vector<Statement> facts =
      WARRANT_TRY(excerpt_for(knowledge, string_at(request.get_object(), "text").value_or("")));
  return JsonObject{{"facts", rows_for(facts)}};
}

}  // namespace

JsonObject answer_ontology_request(const Knowledge& knowledge, std::string_view line) {
  Result<JsonObject> reply = answer_request(knowledge, line);
  if (!reply) return {{"error", "bad request: " + reply.error().message}};
  return std::move(*reply);
}

}  // namespace warrant::knowledge
