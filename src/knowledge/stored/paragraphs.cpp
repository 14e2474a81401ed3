#include "knowledge/stored/paragraphs.h"

#include <algorithm>
#include <utility>

namespace warrant::knowledge {

std::string paragraphs_of(const Index& index) {
  const auto words = [&](TermId term) { return term == kAny ? std::string_view() : index.graph.terms.text(term); };
  std::string lines;
  JsonArray sentences;
  for (std::size_t i = 0; i < index.quotes.size(); ++i) {
    const QuotedSentence& quote = index.quotes[i];
    sentences.emplace_back(JsonObject{{"text", words(quote.text)},
                                      {"lead_in", quote.lead_in},
                                      {"after", words(quote.after)},
                                      {"headings", words(quote.headings)},
                                      {"line", quote.line}});
    if (i + 1 < index.quotes.size() && index.quotes[i + 1].paragraph == quote.paragraph) continue;
    const JsonObject paragraph{{"paragraph", quote.paragraph},
                               {"section", index.catalog.segments[quote.segment].part},
                               {"sentences", std::exchange(sentences, {})}};
    lines.append(to_json(paragraph)).push_back('\n');
  }
  return lines;
}

bool read_paragraph(const JsonObject& line, Sink& sink) {
  const JsonArray* const sentences = array_at(line, "sentences");
  if (sentences == nullptr) return false;
  const auto number = [](const JsonObject& object, std::string_view key) {
    return static_cast<std::uint32_t>(integer_at(object, key).value_or(0));
  };
  const std::string_view section = string_at(line, "section").value_or("");
  if (section != sink.index().catalog.segments.back().part) sink.begin(sink.file_number(), std::string(section));
  for (const Json& each : *sentences) {
    if (!each.is_object()) continue;
    const JsonObject& sentence = each.get_object();
    const std::string_view text = string_at(sentence, "text").value_or("");
    if (text.empty()) continue;
    sink.add_sentence({.text = text,
                       .lead_in = std::min<std::size_t>(number(sentence, "lead_in"), text.size()),
                       .after = string_at(sentence, "after").value_or(""),
                       .headings = string_at(sentence, "headings").value_or(""),
                       .origin = {.line = number(sentence, "line")},
                       .paragraph = number(line, "paragraph")});
  }
  return true;
}

}  // namespace warrant::knowledge
