#include "warrant/verifier.h"

#include <stdexcept>

#include "base/json.h"
#include "base/text.h"
#include "claims/conversation/inquiry.h"
#include "claims/dictionary/dictionary.h"
#include "claims/queries.h"
#include "claims/verifier.h"

namespace warrant {
namespace {

template <typename T>
T or_throw(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return detail::unwrap(std::move(result));
}

Json json_input(std::string_view text, std::string_view what) {
  Result<Json> parsed = parse_json(text);
  if (!parsed) throw std::runtime_error(fmt::format("{} must be JSON: {}", what, parsed.error().message));
  return *std::move(parsed);
}

claims::Inquiry inquiry_for(const claims::Verifier& verifier, const Inputs& inputs, std::string_view text) {
  JsonObject arguments{{"context", inputs.context}};
  if (!inputs.now.empty()) arguments["now"] = inputs.now;
  if (!inputs.you.empty()) arguments["you"] = inputs.you;
  if (!inputs.currency.empty()) arguments["currency"] = inputs.currency;
  if (!inputs.messages.empty()) arguments["messages"] = json_input(inputs.messages, "the messages");
  JsonObject& data = arguments["data"].emplace_object();
  for (const auto& [name, content] : inputs.data) {
    if (!data.emplace(name, content).second) throw std::runtime_error(fmt::format("the data holds {} twice", name));
  }
  return or_throw(claims::Inquiry::open(verifier, arguments, text));
}

// The published structures are read off the JSON, so that the two cannot differ.
template <typename Answer>
JsonObject answer_json(Answer answer, const claims::Inquiry& inquiry) {
  inquiry.mark(answer);
  JsonObject json;
  if constexpr (std::is_same_v<Answer, JsonObject>) {
    json = std::move(answer);
  } else {
    json = claims::to_json(answer);
  }
  if (!inquiry.set_aside.empty()) json["set_aside"] = json_strings(inquiry.set_aside);
  return json;
}

std::string text_of(const JsonObject& json, std::string_view key) {
  return std::string(string_at(json, key).value_or(""));
}

template <typename T>
std::vector<T> each_of(const JsonObject& json, std::string_view key, T (*publish)(const JsonObject&)) {
  std::vector<T> published;
  if (const JsonArray* list = array_at(json, key)) {
    for (const Json& each : *list) published.push_back(publish(each.as_object()));
  }
  return published;
}

Evidence published_evidence(const JsonObject& json) {
  const std::vector<std::string> triple = strings_at(json, "triple");
  return {.subject = triple.at(0),
          .relation = triple.at(1),
          .value = triple.at(2),
          .source = text_of(json, "source"),
          .line = static_cast<std::size_t>(integer_at(json, "line").value_or(0)),
          .rule = text_of(json, "rule"),
          .premises = each_of(json, "premises", published_evidence),
          .supplied = bool_at(json, "supplied") == true};
}

Excerpt published_excerpt(const JsonObject& json) {
  const Json& span = json.at("span");
  return {text_of(json, "text"), span.at(0).to_number<std::size_t>(), span.at(1).to_number<std::size_t>()};
}

Part published_part(const JsonObject& json) {
  Excerpt words = published_excerpt(json);
  Part part{std::move(words.text), words.begin, words.end, text_of(json, "status"),
            each_of(json, "evidence", published_evidence)};
  if (const Json* formula = json.if_contains("formula")) part.formula = to_json(*formula);
  if (const JsonObject* correction = object_at(json, "correction")) part.correction = published_excerpt(*correction);
  return part;
}

Verdict published_verdict(const JsonObject& json) {
  const bool verified = string_at(json, "status") == "verified";
  return {.verified = verified,
          .reason = verified ? "" : text_of(json, "reason"),
          .detail = text_of(json, "detail"),
          .confidence = number_at(json, "confidence").value_or(0),
          .parts = each_of(json, "parts", published_part),
          .json = to_json(json),
          .unsupported_values = each_of(json, "unsupported_values", published_excerpt),
          .set_aside = strings_at(json, "set_aside")};
}

Decision published_decision(const JsonObject& json) {
  if (string_at(json, "decision") == name_of(claims::Decision::kSend)) return Decision::kSend;
  return string_at(json, "decision") == name_of(claims::Decision::kBlock) ? Decision::kBlock : Decision::kReview;
}

Sentence published_sentence(const JsonObject& json) {
  Sentence sentence{published_excerpt(json), published_decision(json)};
  if (json.contains("parts")) sentence.verdict = published_verdict(json);
  return sentence;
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
  claims::Phrasings phrasings = or_throw(claims::load_phrasings({options.phrasings.begin(), options.phrasings.end()}));
  if (!trim(options.we).empty()) phrasings.speaker = trim(options.we);
  const knowledge::KnowledgePtr known = or_throw(claims::load_described(options.knowledge, phrasings));
  loaded_ = std::make_shared<const Loaded>(Loaded{claims::Verifier(known, std::move(phrasings)), policy});
}

Verdict Verifier::verify(std::string_view claim, std::string_view context) const {
  return check_claim(claim, {.context = std::string(context)});
}

Verdict Verifier::check_claim(std::string_view claim, const Inputs& inputs) const {
  const claims::Inquiry inquiry = inquiry_for(loaded_->verifier, inputs, claim);
  return published_verdict(
      answer_json(or_throw(inquiry.verifier.verify(claim, loaded_->policy, inquiry.options)), inquiry));
}

Verdict Verifier::check_formula(std::string_view formula, const Inputs& inputs) const {
  const claims::Inquiry inquiry = inquiry_for(loaded_->verifier, inputs, formula);
  const Json parsed = json_input(formula, "the formula");
  return published_verdict(
      answer_json(or_throw(verify_formula(inquiry.verifier, parsed, loaded_->policy, inquiry.options)), inquiry));
}

ReplyVerdict Verifier::check_reply(std::string_view text, const Inputs& inputs) const {
  const claims::Inquiry inquiry = inquiry_for(loaded_->verifier, inputs, text);
  const JsonObject json =
      answer_json(or_throw(claims::check_reply(inquiry.verifier, text, inquiry.options, loaded_->policy)), inquiry);
  return {.decision = published_decision(json),
          .detail = text_of(json, "detail"),
          .sentences = each_of(json, "sentences", published_sentence),
          .unsupported_values = each_of(json, "unsupported_values", published_excerpt),
          .corrected = std::optional<std::string>(string_at(json, "corrected")),
          .set_aside = inquiry.set_aside,
          .json = to_json(json)};
}

Computation Verifier::compute(std::string_view formula, const Inputs& inputs) const {
  const claims::Inquiry inquiry = inquiry_for(loaded_->verifier, inputs, formula);
  const Json parsed = json_input(formula, "the formula");
  const JsonObject json = answer_json(or_throw(claims::compute(inquiry.verifier, parsed, inquiry.options)), inquiry);
  return {.value = to_json(json.at("value")),
          .sentence = text_of(json, "sentence"),
          .detail = text_of(json, "detail"),
          .evidence = each_of(json, "evidence", published_evidence),
          .json = to_json(json)};
}

std::string Verifier::describe_knowledge(std::string_view table, const Inputs& inputs) const {
  const claims::Inquiry inquiry = inquiry_for(loaded_->verifier, inputs, "");
  return to_json(answer_json(or_throw(claims::describe_knowledge(inquiry.verifier, table)), inquiry));
}

}  // namespace warrant
