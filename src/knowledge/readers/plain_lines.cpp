#include "knowledge/readers/plain_lines.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace warrant::knowledge {
namespace {

constexpr std::array<bool, 256> kPlainInIri = [] {
  std::array<bool, 256> plain = {};
  for (std::size_t byte = '!'; byte < plain.size(); ++byte) {
    plain.at(byte) = std::string_view("<>\"{}|^`\\\x7F").find(static_cast<char>(byte)) == std::string_view::npos;
  }
  return plain;
}();

class PlainLine {
 public:
  PlainLine(std::string_view line, RdfTerms& terms) : rest_(line), terms_(terms) {}

  std::optional<Triple> read(bool may_name_graph) {
    Triple triple;
    const auto take_term = [&](TermId& place, TermId term) { return (place = term) != kAny && take(" "); };
    if (!take_term(triple.subject, resource()) || !take_term(triple.predicate, iri()) ||
        !take_term(triple.object, rest_.starts_with('"') ? literal() : resource())) {
      return std::nullopt;
    }
    if (may_name_graph && rest_.starts_with('<') && (iri() == kAny || !take(" "))) return std::nullopt;
    return rest_ == "." || rest_ == ".\r" ? std::optional(triple) : std::nullopt;
  }

 private:
  bool take(std::string_view mark) {
    if (!rest_.starts_with(mark)) return false;
    rest_.remove_prefix(mark.size());
    return true;
  }

  std::string_view take_while(const auto& belongs) {
    const std::string_view taken(rest_.begin(), std::find_if_not(rest_.begin(), rest_.end(), belongs));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  // Each of these gives kAny where the text is not plain.
  TermId iri() {
    if (!take("<")) return kAny;
    const std::string_view text = take_while([](char c) { return kPlainInIri.at(static_cast<unsigned char>(c)); });
    const auto* const scheme_end = std::ranges::find_if_not(text, is_alpha);
    const bool is_absolute = scheme_end != text.begin() && scheme_end != text.end() && *scheme_end == ':';
    return is_absolute && take(">") ? terms_.iri(text).value_or(kAny) : kAny;
  }

  TermId resource() {
    if (!take("_:")) return iri();
    const std::string_view label = take_while([](char c) { return is_alnum(c) || c == '_'; });
    return label.empty() ? kAny : terms_.blank(label);
  }

  TermId literal() {
    take("\"");
    const std::string_view text =
        take_while([](char c) { return c != '"' && c != '\\' && static_cast<unsigned char>(c) >= ' '; });
    if (!take("\"")) return kAny;
    if (take("^^")) {
      const TermId datatype = iri();
      return datatype == kAny ? kAny : terms_.literal(text, datatype, {}).value_or(kAny);
    }
    const bool is_tagged = take("@");
    const std::string_view language = is_tagged ? take_while(is_alpha) : "";
    if (!rest_.starts_with(' ') || (is_tagged && language.empty())) return kAny;
    return terms_.literal(text, kAny, language).value_or(kAny);
  }

  std::string_view rest_;
  RdfTerms& terms_;
};

}  // namespace

std::optional<Triple> read_plain_line(std::string_view line, bool may_name_graph, RdfTerms& terms) {
  return PlainLine(line, terms).read(may_name_graph);
}

}  // namespace warrant::knowledge
