// The table that gives every IRI, literal and table cell one small id.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "knowledge/fact.h"
#include "knowledge/graph/array.h"

namespace warrant::knowledge {

constexpr std::uint32_t index_of(TermId term) { return static_cast<std::uint32_t>(term); }
constexpr std::uint32_t index_of(FactId fact) { return static_cast<std::uint32_t>(fact); }

// A term is a kind, a text and a qualifier, whose meaning each kind gives.
enum class TermKind : std::uint8_t {
  kNamespace,  // What IRIs share, stored once.
  kTag,        // A language or a unit.
  kSentence,   // A sentence of a document.
  kIri,        // The local name; its namespace.
  kBlank,      // The label; a number for its file.
  kNamed,      // A thing of a table, by name; itself, if it is a row.
  kNumbered,   // As kNamed, where the last word is a name by itself: "order 1001".
  kUnnamed,    // A row that has no name: how it is shown; itself.
  kColumn,     // A relation of a table or a rule, by name; its unit.
  kLiteral,    // The lexical form; its datatype, or kAny for a plain string.
  kTagged,     // The string; its language.
  kQuantity,   // A number from a cell; its unit.
  kCellText,   // Text from a cell, which is not read again as a number or date.
};

class Terms {
 public:
  Terms();  // With the vocabulary.

  TermId add(TermKind kind, std::string_view text, TermId qualifier = kAny);
  // A row, which is like no other whatever its text, and which find() does not give.
  TermId add_row(TermKind kind, std::string_view text);
  // Makes room at once for so many more.
  void reserve(std::size_t rows, std::size_t others);
  // Called some time before add(), it spares that a wait for memory.
  void fetch(TermKind kind, std::string_view text, TermId qualifier) const;
  TermId add_iri(std::string_view iri);
  [[nodiscard]] std::optional<TermId> find(TermKind kind, std::string_view text, TermId qualifier = kAny) const;
  [[nodiscard]] std::optional<TermId> find_iri(std::string_view iri) const;

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(kinds_.size()); }
  [[nodiscard]] std::size_t text_bytes() const { return text_.size(); }
  [[nodiscard]] bool contains(TermId term) const { return index_of(term) < size(); }
  // An id from outside the table stands for something unnamed.
  [[nodiscard]] TermKind kind(TermId term) const { return contains(term) ? kinds_[index_of(term)] : TermKind::kBlank; }
  [[nodiscard]] bool is_literal(TermId term) const { return kind(term) >= TermKind::kLiteral; }
  [[nodiscard]] TermId qualifier(TermId term) const { return contains(term) ? qualifiers_[index_of(term)] : kAny; }
  [[nodiscard]] std::string_view text(TermId term) const {
    if (!contains(term)) return {};
    const std::uint32_t start = starts_[index_of(term)];
    return {text_.data() + start, starts_[index_of(term) + 1] - start};
  }
  [[nodiscard]] std::string iri(TermId term) const;
  // An IRI of RDF, RDFS, OWL or XSD, or a SKOS label.
  [[nodiscard]] bool is_vocabulary(TermId term) const;

  void each_array(auto&& visit) { visit(text_, starts_, qualifiers_, kinds_, slots_, slots_used_, term_bits_); }

 private:
  // A slot holds a term in its `term_bits_`, and its hash in those above. 0 is empty.
  [[nodiscard]] std::uint32_t mask() const { return static_cast<std::uint32_t>(slots_.size() - 1); }
  [[nodiscard]] std::uint32_t slot_for(std::uint32_t hash, TermId term) const {
    return (hash & ~term_bits_) | (index_of(term) + 1);
  }
  [[nodiscard]] TermId term_in(std::uint32_t slot) const { return TermId{(slot & term_bits_) - 1}; }
  [[nodiscard]] std::size_t probe(std::uint32_t hash, TermKind kind, std::string_view text, TermId qualifier) const;
  TermId append(TermKind kind, std::string_view text, TermId qualifier);
  void make_room(std::size_t terms, std::size_t used);

  Array<char> text_;
  Array<std::uint32_t> starts_;
  Array<TermId> qualifiers_;
  Array<TermKind> kinds_;
  Array<std::uint32_t> slots_;
  std::uint32_t slots_used_ = 0;  // Rows take none.
  std::uint32_t term_bits_;
  TermId last_namespace_{0};
};

}  // namespace warrant::knowledge
