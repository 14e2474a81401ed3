#include "tools/claims/brief.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "base/text.h"

namespace warrant::tools {
namespace {

constexpr std::size_t kCitedFacts = 3;

std::string_view brief_text(const JsonObject& object, std::string_view key) {
  return string_at(object, key).value_or("");
}

std::vector<const JsonObject*> objects_at(const JsonObject& object, std::string_view key) {
  std::vector<const JsonObject*> objects;
  if (const JsonArray* list = array_at(object, key)) {
    for (const Json& each : *list) {
      if (each.is_object()) objects.push_back(&each.get_object());
    }
  }
  return objects;
}

std::string brief_value(const Json& value) {
  return value.is_string() ? std::string(value.get_string()) : to_json(value);
}

std::string brief_column(const JsonObject& column) {
  std::string text = fmt::format("{}: {}", brief_text(column, "name"), brief_text(column, "kind"));
  for (const auto& member : column) {
    if (member.key() != "name" && member.key() != "kind")
      text += fmt::format("; {} {}", std::string_view(member.key()), brief_value(member.value()));
  }
  return text;
}

class Brief {
 public:
  // No text from the data can pass for a line of ours.
  void line(std::string_view label, std::string_view text) {
    if (!text.empty()) lines_.push_back(fmt::format("{}{}", label, join(split_words(text), " ")));
  }

  void fact(std::string_view label, const JsonObject& evidence) {
    std::string place(evidence.contains("source") ? brief_text(evidence, "source") : "derived");
    if (const auto number = integer_at(evidence, "line")) place += fmt::format(":{}", *number);
    if (evidence.contains("supplied")) place += ", supplied";
    if (evidence.contains("contested")) place += ", contested";
    line(label, fmt::format("{} ({})", join(strings_at(evidence, "triple"), " | "), place));
  }

  void evidence(const std::vector<const JsonObject*>& facts) {
    for (std::size_t i = 0; i < std::min(facts.size(), kCitedFacts); ++i) fact("evidence: ", *facts[i]);
    if (facts.size() > kCitedFacts) line("evidence: ", fmt::format("and {} more", facts.size() - kCitedFacts));
  }

  void faults(const JsonObject& verdict) {
    const std::size_t before = lines_.size();
    for (const JsonObject* part : objects_at(verdict, "parts")) {
      if (brief_text(*part, "status") == "grounded") continue;
      std::string text = fmt::format("{} \"{}\": {}", brief_text(*part, "status"), brief_text(*part, "text"),
                                     brief_text(*part, "detail"));
      if (const JsonObject* correction = object_at(*part, "correction"))
        text += fmt::format(" Correction: {}", brief_text(*correction, "text"));
      line("- ", text);
    }
    if (lines_.size() == before) line("- ", brief_text(verdict, "detail"));
  }

  std::string finish(const JsonObject& result) && {
    std::vector<std::string_view> values;
    for (const JsonObject* value : objects_at(result, "unsupported_values"))
      values.push_back(brief_text(*value, "text"));
    line("not in the data: ", join(values, "; "));
    for (const std::string& note : strings_at(result, "set_aside")) line("set aside: ", note);
    const JsonObject* provenance = object_at(result, "provenance");
    if (provenance != nullptr && provenance->contains("entry_index"))
      line("entry ", to_json(provenance->at("entry_index")));
    // Last, and with its own line breaks, so that it can be sent as it stands.
    if (const auto corrected = string_at(result, "corrected"))
      lines_.push_back(fmt::format("corrected reply:\n{}", *corrected));
    return join(lines_, "\n");
  }

 private:
  std::vector<std::string> lines_;
};

}  // namespace

std::string brief_verdict(const JsonObject& verdict) {
  Brief brief;
  if (brief_text(verdict, "status") != "verified") {
    brief.line("", fmt::format("{} ({})", brief_text(verdict, "status"), brief_text(verdict, "reason")));
    brief.faults(verdict);
    return std::move(brief).finish(verdict);
  }
  brief.line("", "verified");
  std::vector<const JsonObject*> facts;
  for (const JsonObject* part : objects_at(verdict, "parts")) {
    for (const JsonObject* fact : objects_at(*part, "evidence")) facts.push_back(fact);
  }
  brief.evidence(facts);
  return std::move(brief).finish(verdict);
}

std::string brief_reply(const JsonObject& reply) {
  Brief brief;
  brief.line("", brief_text(reply, "decision"));
  for (const JsonObject* sentence : objects_at(reply, "sentences")) {
    if (brief_text(*sentence, "decision") != "send") brief.faults(*sentence);
  }
  return std::move(brief).finish(reply);
}

std::string brief_computation(const JsonObject& computed) {
  Brief brief;
  if (const Json* value = computed.if_contains("value")) brief.line("value: ", to_json(*value));
  for (const std::string_view key : {"unit", "sentence", "detail"})
    brief.line(fmt::format("{}: ", key), brief_text(computed, key));
  brief.evidence(objects_at(computed, "evidence"));
  return std::move(brief).finish(computed);
}

std::string brief_lookup(const JsonObject& found) {
  Brief brief;
  const std::vector<const JsonObject*> facts = objects_at(found, "facts");
  for (const JsonObject* fact : facts) brief.fact("", *fact);
  brief.line("", brief_text(found, "detail"));
  if (facts.empty()) brief.line("relations: ", join(strings_at(found, "relations"), ", "));
  if (const Json* next = found.if_contains("next_offset")) brief.line("next_offset: ", to_json(*next));
  return std::move(brief).finish(found);
}

std::string brief_description(const JsonObject& described) {
  Brief brief;
  for (const JsonObject* table : objects_at(described, "tables")) {
    const auto rows = static_cast<std::uint64_t>(integer_at(*table, "rows").value_or(0));
    brief.line("table ", fmt::format("{}: {}{}", brief_text(*table, "name"), count_of(rows, "row"),
                                     bool_at(*table, "complete") == false ? ", and there may be more" : ""));
    brief.line("  ", join(strings_at(*table, "columns"), ", "));
    for (const JsonObject* column : objects_at(*table, "columns")) brief.line("  ", brief_column(*column));
  }
  for (const JsonObject* predicate : objects_at(described, "predicates"))
    brief.line("predicate ", brief_column(*predicate));
  for (const auto& member : described) {
    static constexpr std::array<std::string_view, 5> kElsewhere{"tables", "predicates", "world", "provenance",
                                                                "set_aside"};
    if (std::ranges::count(kElsewhere, std::string_view(member.key())) == 0)
      brief.line(fmt::format("{}: ", std::string_view(member.key())), brief_value(member.value()));
  }
  return std::move(brief).finish(described);
}

}  // namespace warrant::tools
