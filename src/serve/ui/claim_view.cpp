#include "serve/ui/claim_view.h"

#include <algorithm>

#include "base/text.h"
#include "base/unicode.h"
#include "serve/ui/members.h"

namespace warrant::serve {
namespace {

constexpr std::size_t kExampleBytes = 400;

JsonObject claim_card(std::string_view text, const JsonObject& verdict, const Json& offset) {
  return {{"text", text},
          {"offset", offset},
          {"verdict", only_members(verdict, {"status", "decision", "detail", "parts", "unsupported_values"})}};
}

// What follows the words that a detail quotes is about one row, and would part sentences that fail alike.
std::string gist_of(std::string_view detail) {
  const std::size_t end = detail.find("\". ");
  return std::string(end == std::string_view::npos ? detail : detail.substr(0, end + 2));
}

Finding finding_of_part(const JsonObject& part) {
  Finding finding{.kind = std::string(first_string(part, {"status"})),
                  .teach = std::string(first_string(part, {"teach"}))};
  if (!finding.teach.empty()) return finding;
  const std::vector<std::string> triple = strings_at(part, "triple");
  const bool names_column = triple.size() == 3 && !triple[1].empty() && finding.kind != "not_asserted";
  finding.about = names_column ? triple[1] : gist_of(first_string(part, {"detail"}));
  return finding;
}

void add_findings(std::string_view text, const JsonObject& verdict, std::vector<Finding>& findings) {
  if (string_at(verdict, "status") != "rejected") return;
  std::vector<Finding> found;
  for (const JsonObject* part : objects_at(verdict, "parts")) {
    if (string_at(*part, "status") == "grounded") continue;
    Finding finding = finding_of_part(*part);
    const auto is_same = [&](const Finding& other) {
      return other.kind == finding.kind && other.about == finding.about && other.teach == finding.teach;
    };
    if (std::ranges::none_of(found, is_same)) found.push_back(std::move(finding));
  }
  if (found.empty()) {
    found.push_back(
        {.kind = std::string(first_string(verdict, {"reason"})), .about = gist_of(first_string(verdict, {"detail"}))});
  }
  for (Finding& finding : found) {
    finding.sentence = utf8_prefix(text, kExampleBytes);
    if (finding.sentence.size() < text.size()) finding.sentence += "…";
    findings.push_back(std::move(finding));
  }
}

}  // namespace

bool is_verdict(const JsonObject& output) {
  return !first_string(output, {"status", "decision"}).empty() &&
         (array_at(output, "parts") != nullptr || array_at(output, "sentences") != nullptr);
}

std::string claim_in_words(const JsonObject& input) {
  if (const Json* formula = input.if_contains("formula"))
    return formula->is_string() ? std::string(formula->get_string()) : to_json(*formula);
  const JsonArray* triples = array_at(input, "triples");
  if (triples == nullptr) return std::string(first_string(input, {"claim"}));
  std::vector<std::string> lines;
  for (const Json& triple : *triples) lines.push_back(join(strings_at({{"terms", triple}}, "terms"), " | "));
  return join(lines, "\n");
}

JsonArray claim_cards(const JsonObject& input, const JsonObject& output) {
  JsonArray cards;
  for (const JsonObject* verdict : objects_at(output, "sentences")) {
    if (!is_verdict(*verdict)) continue;
    const JsonArray* span = array_at(*verdict, "span");
    cards.emplace_back(claim_card(first_string(*verdict, {"text"}), *verdict,
                                  span != nullptr && !span->empty() ? span->front() : Json(0)));
  }
  if (!output.contains("sentences") && is_verdict(output)) {
    const std::string asked = claim_in_words(input);
    const bool is_text = !input.contains("triples") && !input.contains("formula");
    cards.emplace_back(claim_card(asked.empty() ? first_string(output, {"claim"}) : std::string_view(asked), output,
                                  is_text ? Json(0) : Json()));
  }
  return cards;
}

std::vector<Finding> findings_in(const JsonObject& input, const JsonObject& output) {
  std::vector<Finding> findings;
  for (const JsonObject* verdict : objects_at(output, "sentences"))
    add_findings(first_string(*verdict, {"text"}), *verdict, findings);
  if (!output.contains("sentences")) {
    const std::string asked = claim_in_words(input);
    add_findings(asked.empty() ? first_string(output, {"claim"}) : std::string_view(asked), output, findings);
  }
  return findings;
}

}  // namespace warrant::serve
