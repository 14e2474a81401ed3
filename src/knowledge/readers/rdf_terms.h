// Terms as every RDF reader makes them.
#pragma once

#include <string>
#include <string_view>

#include "base/result.h"
#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/graph/vocabulary.h"
#include "knowledge/readers/sink.h"

namespace warrant::knowledge {

// The file's name and not its path, so that knowledge means the same wherever it lies.
inline std::string base_iri(const SourceFile& file) {
  return file.options.base.empty() ? "file:///" + replace_all(file.name, " ", "%20") : file.options.base;
}

class RdfTerms {
 public:
  explicit RdfTerms(Sink& sink) : terms_(sink.terms()), scope_(static_cast<TermId>(sink.file_number())) {}

  Result<TermId> iri(std::string_view text) {
    const std::uint32_t known = terms_.size();
    const TermId term = terms_.add_iri(text);
    if (terms_.size() != known && !is_valid_utf8(text)) return not_utf8();
    return term;
  }

  TermId blank(std::string_view label) { return terms_.add(TermKind::kBlank, label, scope_); }

  Result<TermId> literal(std::string_view text, TermId datatype, std::string_view language) {
    if (!is_valid_utf8(text)) return not_utf8();
    if (!language.empty()) return terms_.add(TermKind::kTagged, text, terms_.add(TermKind::kTag, to_lower(language)));
    return terms_.add(TermKind::kLiteral, text, datatype == "xsd:string"_term ? kAny : datatype);
  }

 private:
  static Failure not_utf8() { return fail("the text is not valid UTF-8; save it as UTF-8"); }

  Terms& terms_;
  TermId scope_;
};

}  // namespace warrant::knowledge
