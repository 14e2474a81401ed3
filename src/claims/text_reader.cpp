#include "claims/text_reader.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/text.h"
#include "base/unicode.h"
#include "claims/confidence.h"
#include "claims/limits.h"
#include "claims/linking/context.h"
#include "claims/linking/parts.h"
#include "claims/linking/stated_triples.h"

namespace warrant::claims {
namespace {

constexpr std::size_t kShownBytes = 200;  // Of a text that is no sentence.

// Why a sentence that was not understood is no English, or nothing if it may be.
std::string foreignness(std::span<const Token> tokens, const SentenceReading& reading) {
  const auto is_code = [](const Token& token) {
    return token.kind == Token::Kind::kMark && token.mark != 0 && contains("{}[]<>=\\|^;", token.text);
  };
  if (std::ranges::count_if(tokens, is_code) >= 2)
    return "This looks like code or markup; state the claim as an English sentence.";
  if (std::ranges::all_of(tokens, [](const Token& token) { return token.kind == Token::Kind::kMark; }))
    return "There are only symbols here; state the claim as an English sentence.";
  const auto is_foreign = [](const Item& item) { return item.word && !item.word->is_english(); };
  const auto foreign = std::ranges::count_if(reading.items, is_foreign);
  const auto english =
      std::ranges::count_if(reading.items, [](const Item& item) { return item.word != nullptr; }) - foreign;
  const bool has_grammar = std::ranges::any_of(reading.items, [](const Item& item) {
    return item.word && !item.word->is_content() && item.word->key.size() > 2;
  });
  return foreign > 0 && (has_grammar ? foreign > english : 2 * foreign >= english)
             ? "This does not look like English, which is the only language that is read."
             : "";
}

}  // namespace

TextReader::TextReader(const Domain& domain, std::string_view text, const VerifyOptions& options)
    : domain_(domain), text_(text), options_(options) {
  if (!options.prompt.empty()) read_context(domain, options.prompt, discourse_);
  if (!options.context.empty()) read_context(domain, options.context, discourse_);
}

bool TextReader::read(const Segment& segment, Decomposed& into) {
  const TextSpan span = segment.span;
  if (read_quotation(span, into)) return true;
  const std::vector<Token> tokens = tokenise(text_, span, kSentenceLength.value);
  if (segment.kind == Segment::Kind::kCode) {
    refuse(span, "A block of code is no claim; state it as an English sentence.", into);
  } else if (tokens.size() > kSentenceLength.value) {
    refuse(span, "A sentence is " + kSentenceLength.refuse().value().message + ".", into);
  } else if (segment.kind == Segment::Kind::kTableRow) {
    read_row(segment, into);
  } else if (read_title(tokens, segment.kind)) {
    return false;
  } else {
    SentenceReading reading = read_sentence(domain_, text_, tokens, discourse_);
    if (!reading.holds() && read_witnessed(span, into)) return true;
    const std::string foreign = (reading.has(PartStatus::kNotUnderstood) || reading.has(PartStatus::kNotAsserted)) &&
                                        !reading.has(PartStatus::kContradicted) && !reading.has(PartStatus::kGrounded)
                                    ? foreignness(tokens, reading)
                                    : "";
    if (!foreign.empty()) {
      refuse(span, foreign, into);
      return true;
    }
    if (reading.parts.empty())
      reading.parts.push_back(failed_part(text_, span, PartStatus::kNotUnderstood, "These words state no fact."));
    into.is_prose = true;
    decompose(domain_, text_, reading, discourse_, into.decompositions);
    discourse_.remember(reading.topics, std::move(reading.group));
    discourse_.remember_nouns(std::move(reading.nouns));
    std::ranges::move(reading.parts, std::back_inserter(into.parts));
  }
  return true;
}

// A sentence that a document has word for word.
bool TextReader::read_quotation(TextSpan span, Decomposed& into) {
  const std::string previous = std::exchange(previous_quotation_, {});
  const std::optional<knowledge::Sentence> quote = domain_.knowledge().find_quote(slice(text_, span));
  if (!quote || (!quote->after.empty() && quote->after != previous)) return false;
  previous_quotation_ = quote->text;
  const TextTriple triple{std::string(quote->origin.source), "says", std::string(quote->text)};
  Evidence evidence{triple, std::string(quote->origin.source), quote->origin.line, std::string(quote->origin.part)};
  into.parts.push_back({{.text = std::string(slice(text_, span)),
                         .span = span,
                         .status = PartStatus::kGrounded,
                         .triple = triple,
                         .confidence = confidence::kExact,
                         .evidence = {std::move(evidence)}}});
  discourse_.remember({Topic{}});  // What it is about is not known.
  return true;
}

bool TextReader::read_witnessed(TextSpan span, Decomposed& into) const {
  std::optional<std::vector<Part>> parts = options_.witness ? options_.witness(slice(text_, span)) : std::nullopt;
  if (!parts || parts->empty()) return false;
  for (Part& part : *parts) {
    part.span = {part.span.begin + span.begin, part.span.end + span.begin};
    into.parts.push_back({std::move(part)});
  }
  return true;
}

// A heading, a line of its own or the lead-in to a list that is only a name says what the lines below are about.
bool TextReader::read_title(std::span<const Token> tokens, Segment::Kind kind) {
  if (tokens.empty()) return true;
  const bool leads_in = tokens.back().is_mark(':');
  const bool more_follows = !trim(text_.substr(tokens.back().span.end, kShownBytes)).empty();
  if (kind != Segment::Kind::kHeading && !leads_in && (!more_follows || tokens.back().kind == Token::Kind::kMark))
    return false;
  const MentionPtr mention = read_mention(tokens.first(tokens.size() - (leads_in ? 1 : 0)), domain_.knowledge());
  if (mention->candidates.empty() || domain_.senses_from(mention->candidates.front().term).empty()) return false;
  discourse_.remember({mention->candidates});
  return true;
}

// The first cell names the thing, and each header a relation.
void TextReader::read_row(const Segment& row, Decomposed& into) {
  if (row.cells.size() < 2 || row.cells.size() > row.headers.size()) {
    return into.parts.push_back(failed_part(text_, row.span, PartStatus::kNotUnderstood,
                                            "A row needs a name, a value, and a header for each cell."));
  }
  const std::string_view first = slice(text_, row.cells.front());
  for (std::size_t at = 1; at < row.cells.size(); ++at) {
    if (row.cells[at].end == row.cells[at].begin) continue;
    std::string_view header = slice(text_, row.headers[at]);
    std::string value(slice(text_, row.cells[at]));
    const std::size_t bracket = header.rfind(" (");
    if (bracket != std::string_view::npos && header.ends_with(')') &&
        knowledge::find_unit(header.substr(bracket + 2, header.size() - bracket - 3)) != nullptr) {
      if (knowledge::parse_number(value)) value += header.substr(bracket);
      header = header.substr(0, bracket);
    }
    Judged judged = judge_triple(domain_, first, header, value);
    // A table may also have the things across the top.
    if (judged.about.subject == kAny && judged.part.status == PartStatus::kUnknown) {
      if (Judged turned = judge_triple(domain_, header, first, value); turned.about.subject != kAny)
        judged = std::move(turned);
    }
    judged.part.span = row.cells[at];
    judged.part.text = slice(text_, row.cells[at]);
    into.parts.push_back(std::move(judged));
  }
  discourse_.remember({Topic{}});
}

void TextReader::refuse(TextSpan span, std::string why, Decomposed& into) const {
  const std::string_view whole = slice(text_, span);
  const std::string_view shown = utf8_prefix(whole, kShownBytes);
  if (into.unreadable.empty()) into.unreadable = why;
  into.parts.push_back({{.text = std::string(shown) + (shown.size() < whole.size() ? "…" : ""),
                         .span = span,
                         .status = PartStatus::kNotUnderstood,
                         .detail = std::move(why)}});
}

}  // namespace warrant::claims
