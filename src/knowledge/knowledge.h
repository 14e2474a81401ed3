// One version of everything that the operator knows: immutable, and safe to share among threads.
// It comes from load() in knowledge/load.h. Queries see stated and derived facts alike.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "knowledge/fact.h"
#include "knowledge/values/value.h"

namespace warrant::knowledge {

// A predicate of a graph, or a column. Columns with the same header and unit are one relation.
struct Relation {
  TermId id = kAny;
  std::string name;                        // For people: "Price", "first aired".
  std::vector<std::string> labels;         // The name and every other label, as words, without the unit.
  std::string unit;                        // From the header: a symbol, unknown words, or empty.
  Value::Kind kind = Value::Kind::kThing;  // What most of its objects are.
  bool from_table = false;                 // A filled cell is the whole truth for its row.
  bool identifies = false;                 // A column whose cells are also names of their rows.
  bool functional = false;                 // By an axiom, as are the next two.
  bool symmetric = false;
  bool transitive = false;
  bool vocabulary = false;  // Part of RDF, RDFS, OWL or a label: not about the world.
};

struct Column {
  std::string header;  // As written.
  TermId relation = kAny;
  std::string inferred;    // For people: "number in USD, decimal comma".
  std::size_t filled = 0;  // Cells that are not empty.
  std::size_t distinct = 0;
  Value::Kind kind = Value::Kind::kText;
  bool has_lists = false;   // A cell may hold several values.
  bool names_row = false;   // Alone or with others, it gives the row's name, which several rows may share.
  bool identifies = false;  // It holds the row's own identifier.
  bool is_parent = false;   // It was added to rows that were nested in those to which it refers.
  bool lists_all = false;   // Of such a column: each of those has all its rows here, even if the table is incomplete.
  int refers_to = -1;       // The table whose rows its cells name.
  TermId link = kAny;       // The relation that leads to those rows.
};

// Counts and superlatives range over a table's rows.
struct Table {
  std::string source;        // The file's name.
  std::string part;          // The sheet, database table or heading, if any.
  std::string title;         // What the table is called: "orders".
  bool complete = true;      // False for one page of results.
  bool is_supplied = false;  // All of it came with the call, so its rows are those under discussion, complete or not.
  int totals_of = -1;        // The table from which these rows were set apart, since they sum or compare its rows.
  std::vector<std::string> nouns;  // What a row is, from the key's header and the file: "product".
  std::vector<Column> columns;
  std::span<const TermId> rows;
  std::vector<std::string> notes;  // How it was read: encoding, delimiter, lines that are no row.
};

// A sentence of a document. The views live as long as the knowledge.
struct Sentence {
  std::string_view text;    // An item of a list comes after the words that introduce the list.
  std::size_t lead_in = 0;  // The length of those words.
  // The sentence before it, if it opens with a word such as "It". After any other sentence of a
  // claim it would say something that the document does not.
  std::string_view after;
  std::string_view headings;  // The headings, labels and questions over it, outermost first, one a line.
  Origin origin;
  std::uint32_t paragraph = 0;  // Counted within its file.
  std::uint32_t number = 0;     // Its place in sentences().
};

struct SourceInfo {
  std::string name;      // NAME of NAME=SOURCE, else the file's name up to its first dot.
  std::string location;  // The path or address.
  std::string format;    // "csv", "turtle", "sparql", ...
  std::size_t facts = 0;
  std::size_t sentences = 0;
};

class Knowledge;
using KnowledgePtr = std::shared_ptr<const Knowledge>;
struct Contents;

class Knowledge : public std::enable_shared_from_this<Knowledge> {
 public:
  static constexpr std::size_t kAll = std::numeric_limits<std::size_t>::max();

  explicit Knowledge(std::shared_ptr<const Contents> contents, std::vector<std::string> stale_files = {});
  ~Knowledge();
  Knowledge(const Knowledge&) = delete;
  Knowledge& operator=(const Knowledge&) = delete;

  // Names. Things, classes and short text literals have them; relations are under relations().
  // `key` and `word` are spelled as name_key() spells them. Things that are the same appear once.
  [[nodiscard]] std::vector<TermId> named(std::string_view key) const;
  // False when no longer name starts with these words, so a scan of a text can stop.
  [[nodiscard]] bool may_begin_name(std::string_view key) const;
  // Terms with this word in a name, for short forms. Sorted. Check the names: it may hold others.
  [[nodiscard]] std::span<const TermId> with_word(std::string_view word) const;
  [[nodiscard]] std::vector<std::string> names(TermId term) const;  // The preferred one first.
  [[nodiscard]] std::string display(TermId term) const;             // "Summit Tent", "Price", "310 USD"

  // Terms.
  [[nodiscard]] bool is_literal(TermId term) const;
  [[nodiscard]] bool is_class(TermId term) const;  // Something has it as its type or superclass.
  [[nodiscard]] Value value(TermId term) const;
  [[nodiscard]] std::string iri(TermId term) const;  // Empty for all but IRIs.
  [[nodiscard]] std::optional<TermId> find_iri(std::string_view iri) const;
  [[nodiscard]] TermId representative(TermId term) const;  // One term for all that are sameAs it.
  [[nodiscard]] static TermId type_relation();             // rdf:type
  [[nodiscard]] static TermId subclass_relation();         // rdfs:subClassOf

  // Relations and tables.
  [[nodiscard]] std::span<const Relation> relations() const;
  [[nodiscard]] const Relation* relation(TermId term) const;  // Null when it is none.
  [[nodiscard]] std::vector<TermId> relations_from(TermId subject) const;
  [[nodiscard]] std::vector<TermId> relations_to(TermId object) const;
  [[nodiscard]] std::span<const Table> tables() const;
  [[nodiscard]] std::vector<const Table*> tables_of(TermId row) const;
  // Whether some row of the table has this value for the relation.
  [[nodiscard]] bool occurs_in(const Table& table, TermId relation, TermId value) const;

  // Facts. Any part of a pattern may be kAny; {a, kAny, b} gives all that links a to b.
  [[nodiscard]] std::optional<Fact> find(const Triple& triple) const;
  [[nodiscard]] std::vector<Fact> match(const Triple& pattern, std::size_t limit = kAll) const;
  [[nodiscard]] std::optional<Origin> origin(const Fact& fact) const;  // Nothing when derived.
  [[nodiscard]] Derivation explain(const Fact& fact) const;

  // The contradiction that `triple` would cause, by any axiom or rule, or because a filled cell
  // says otherwise. An object of kAny stands for a value unlike every known one, which suits a
  // number or date that the caller has compared itself. Nothing means unknown, not true.
  [[nodiscard]] std::optional<Conflict> refute(const Triple& triple) const;

  // Where the knowledge contradicts itself. A claim that rests on a contested fact is contested.
  [[nodiscard]] std::size_t conflict_count() const;
  [[nodiscard]] Conflict conflict(std::size_t index) const;
  [[nodiscard]] std::optional<Conflict> contested(const Fact& fact) const;

  // The place where a document has this sentence whole. Spacing, emphasis, the style of quotation
  // marks and the final full stop do not matter; every word does.
  [[nodiscard]] std::optional<Sentence> find_quote(std::string_view sentence) const;
  [[nodiscard]] bool has_quotes() const;
  [[nodiscard]] std::vector<Sentence> sentences() const;  // Of all documents, as they are read.

  // Sources.
  [[nodiscard]] std::span<const SourceInfo> sources() const;
  [[nodiscard]] bool has_source(std::string_view name) const;
  [[nodiscard]] bool has_remote_sources() const;  // See knowledge/remote/consult.h.
  // What the source called `name` knows by itself. Built on first use, then kept.
  [[nodiscard]] Result<KnowledgePtr> only(std::string_view name) const;
  [[nodiscard]] std::span<const std::string> warnings() const;  // For stderr, conflicts included.
  [[nodiscard]] std::size_t stated_count() const;
  [[nodiscard]] std::size_t derived_count() const;
  // SHA-256, in hex, over the names, options and bytes of all sources.
  [[nodiscard]] const std::string& version() const;

  // The files, as evidence cites them, that have changed in a way that this version does not have.
  [[nodiscard]] const std::vector<std::string>& stale_files() const { return stale_files_; }
  [[nodiscard]] KnowledgePtr with_stale_files(std::vector<std::string> files) const;

  // For the rest of knowledge/.
  [[nodiscard]] const Contents& contents() const { return *contents_; }

 private:
  std::shared_ptr<const Contents> contents_;
  std::vector<std::string> stale_files_;
};

}  // namespace warrant::knowledge
