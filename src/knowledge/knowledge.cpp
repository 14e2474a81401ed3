// The queries of Knowledge. Derivations and contradictions are in explain.cpp.
#include "knowledge/knowledge.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "knowledge/contents.h"
#include "knowledge/graph/literals.h"
#include "knowledge/graph/walk.h"
#include "knowledge/names.h"
#include "knowledge/readers/sentences.h"

namespace warrant::knowledge {
namespace {

// Adds the facts that only a walk along `pattern.predicate` finds, up to `limit` in all.
void add_walked(const Graph& graph, const Triple& pattern, std::size_t limit, std::vector<Fact>& facts) {
  if (facts.size() >= limit) return;
  const Overlay view(graph);
  if (pattern.subject != kAny && pattern.object != kAny) {
    if (!graph.has(pattern) && !find_path(pattern, view.edges()).empty()) facts.push_back({pattern});
    return;
  }
  const auto add = [&](const Triple& triple) {
    facts.push_back({triple});
    return facts.size() < limit;
  };
  if (pattern.subject != kAny || pattern.object != kAny) return walk_beyond(pattern, view.edges(), add);
  TermId previous = kAny;
  for (const FactId id : graph.candidates(pattern)) {
    const TermId subject = graph.triple(id).subject;
    if (std::exchange(previous, subject) != subject) walk_beyond({subject, pattern.predicate, kAny}, view.edges(), add);
    if (facts.size() >= limit) return;
  }
}

Sentence sentence_of(const Contents& contents, const QuotedSentence& quote) {
  const Terms& terms = contents.graph.terms;
  const Segment& segment = contents.catalog.segments[quote.segment];
  return {.text = terms.text(quote.text),
          .lead_in = quote.lead_in,
          .after = terms.text(quote.after),
          .headings = terms.text(quote.headings),
          .origin = {segment.source, quote.line, segment.part},
          .paragraph = quote.paragraph,
          .number = quote.number};
}

}  // namespace

Knowledge::Knowledge(std::shared_ptr<const Contents> contents, std::vector<std::string> stale_files)
    : contents_(std::move(contents)), stale_files_(std::move(stale_files)) {}

Knowledge::~Knowledge() = default;

std::vector<TermId> Knowledge::named(std::string_view key) const {
  const auto is_key = [&](const std::string& name) { return name_key(name) == key; };
  std::vector<TermId> found;
  for (const TermId term : contents_->names.with_key(key)) {
    if (std::ranges::any_of(names(term), is_key)) found.push_back(representative(term));
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

bool Knowledge::may_begin_name(std::string_view key) const { return contents_->names.may_begin(key); }

std::span<const TermId> Knowledge::with_word(std::string_view word) const { return contents_->names.with_word(word); }

std::vector<std::string> Knowledge::names(TermId term) const {
  const Graph& graph = contents_->graph;
  std::vector<std::string> found = names_of(graph, contents_->labels, term);
  for (const FactId id : graph.candidates({term, "owl:sameAs"_term, kAny})) {
    for (std::string& name : names_of(graph, contents_->labels, graph.triple(id).object)) {
      if (std::ranges::find(found, name) == found.end()) found.push_back(std::move(name));
    }
  }
  return found;
}

std::string Knowledge::display(TermId term) const {
  const Terms& terms = contents_->graph.terms;
  if (!terms.contains(term)) return "another value";
  if (terms.is_literal(term)) {
    const bool is_string = terms.kind(term) == TermKind::kTagged ||
                           (terms.kind(term) == TermKind::kLiteral && terms.qualifier(term) == kAny);
    return is_string ? std::string(terms.text(term)) : to_string(value(term));
  }
  if (const Relation* const known = relation(term)) return known->name;
  if (terms.kind(term) == TermKind::kUnnamed) return std::string(terms.text(term));
  std::vector<std::string> all = names(term);
  if (!all.empty()) return std::move(all.front());
  return terms.kind(term) == TermKind::kIri ? terms.iri(term) : fmt::format("_:{}", terms.text(term));
}

bool Knowledge::is_literal(TermId term) const { return contents_->graph.terms.is_literal(term); }

bool Knowledge::is_class(TermId term) const {
  const Graph& graph = contents_->graph;
  const auto is_linked_by = [&](TermId axiom) {
    return graph.has({term, axiom, kAny}) || graph.has({kAny, axiom, term});
  };
  return graph.has({kAny, type_relation(), term}) || is_linked_by(subclass_relation()) ||
         is_linked_by("owl:disjointWith"_term) || is_linked_by("owl:complementOf"_term) ||
         graph.has({term, type_relation(), "owl:Class"_term}) || graph.has({term, type_relation(), "rdfs:Class"_term});
}

Value Knowledge::value(TermId term) const { return value_of(contents_->graph.terms, term); }

std::string Knowledge::iri(TermId term) const { return contents_->graph.terms.iri(term); }

std::optional<TermId> Knowledge::find_iri(std::string_view iri) const { return contents_->graph.terms.find_iri(iri); }

TermId Knowledge::representative(TermId term) const {
  const Graph& graph = contents_->graph;
  const FactRun same = graph.candidates({term, "owl:sameAs"_term, kAny});
  for (const FactId id : same) {
    const TermId other = graph.triple(id).object;
    if (other < term && !is_literal(other)) return other;
  }
  return term;
}

TermId Knowledge::type_relation() { return "rdf:type"_term; }

TermId Knowledge::subclass_relation() { return "rdfs:subClassOf"_term; }

std::span<const Relation> Knowledge::relations() const { return contents_->relations; }

const Relation* Knowledge::relation(TermId term) const {
  const auto found = std::ranges::lower_bound(contents_->relations, term, {}, &Relation::id);
  return found != contents_->relations.end() && found->id == term ? &*found : nullptr;
}

std::vector<TermId> Knowledge::relations_from(TermId subject) const {
  return contents_->graph.predicates({subject, kAny, kAny});
}

std::vector<TermId> Knowledge::relations_to(TermId object) const {
  return contents_->graph.predicates({kAny, kAny, object});
}

std::span<const Table> Knowledge::tables() const { return contents_->catalog.tables; }

std::vector<const Table*> Knowledge::tables_of(TermId row) const {
  std::vector<const Table*> found;
  for (const Table& table : tables()) {
    if (std::ranges::binary_search(table.rows, row)) found.push_back(&table);
  }
  return found;
}

bool Knowledge::occurs_in(const Table& table, TermId relation, TermId value) const {
  if (table.rows.empty()) return false;
  const Graph& graph = contents_->graph;
  const FactRun facts = graph.candidates({kAny, relation, value});
  const auto subject = [&](FactId id) { return graph.triple(id).subject; };
  for (auto at = std::ranges::lower_bound(facts, table.rows.front(), {}, subject);
       at != facts.end() && subject(*at) <= table.rows.back(); ++at) {
    if (std::ranges::binary_search(table.rows, subject(*at))) return true;
  }
  return false;
}

std::optional<Fact> Knowledge::find(const Triple& triple) const {
  const std::vector<Fact> facts = match(triple, 1);
  return facts.empty() ? std::nullopt : std::optional(facts.front());
}

std::vector<Fact> Knowledge::match(const Triple& pattern, std::size_t limit) const {
  const Graph& graph = contents_->graph;
  std::vector<Fact> facts;
  for (const FactId id : graph.candidates(pattern)) {
    if (facts.size() >= limit) return facts;
    if (matches(pattern, graph.triple(id))) facts.push_back({graph.triple(id), id});
  }
  for (const TermId relation : contents_->findings.walked) {
    if (pattern.predicate != kAny && pattern.predicate != relation) continue;
    if (graph.has({pattern.subject, relation, kAny}) && graph.has({kAny, relation, pattern.object})) {
      add_walked(graph, {pattern.subject, relation, pattern.object}, limit, facts);
    }
  }
  return facts;
}

std::optional<Origin> Knowledge::origin(const Fact& fact) const {
  if (!contents_->graph.is_stated(fact.id)) return std::nullopt;
  const Segment& segment =
      *std::prev(std::ranges::upper_bound(contents_->catalog.segments, index_of(fact.id), {}, &Segment::first_fact));
  return Origin{segment.source, contents_->graph.line(fact.id), segment.part};
}

std::optional<Sentence> Knowledge::find_quote(std::string_view sentence) const {
  if (!has_quotes()) return std::nullopt;
  const Terms& terms = contents_->graph.terms;
  for (const std::string& text : {std::string(sentence), without_markup(sentence)}) {
    const TermId key = terms.find(TermKind::kSentence, sentence_key(text)).value_or(kAny);
    const auto* const found = std::ranges::lower_bound(contents_->quotes, key, {}, &QuotedSentence::key);
    if (found == contents_->quotes.end() || found->key != key) continue;
    return sentence_of(*contents_, *found);
  }
  return std::nullopt;
}

std::vector<Sentence> Knowledge::sentences() const {
  std::vector<Sentence> all(contents_->quotes.size());
  for (const QuotedSentence& quote : contents_->quotes) all.at(quote.number) = sentence_of(*contents_, quote);
  return all;
}

bool Knowledge::has_quotes() const { return !contents_->quotes.empty(); }

std::span<const SourceInfo> Knowledge::sources() const { return contents_->source_infos; }

bool Knowledge::has_source(std::string_view name) const {
  return std::ranges::count(sources(), name, &SourceInfo::name) != 0;
}

bool Knowledge::has_remote_sources() const { return !contents_->sources.remotes.empty(); }

Result<KnowledgePtr> Knowledge::only(std::string_view name) const {
  const auto count = static_cast<std::size_t>(std::ranges::count(sources(), name, &SourceInfo::name));
  if (count == 0) return fail("there is no knowledge called {}; give it with -k {}=FILE", name, name);
  if (count == sources().size()) return shared_from_this();
  const std::scoped_lock lock(contents_->selections_mutex);
  if (const auto known = contents_->selections.find(name); known != contents_->selections.end())
    return known->second->with_stale_files(stale_files_);

  Sources chosen = contents_->sources;
  std::erase_if(chosen.files, [&](const SourceFile& file) { return file.source != name; });
  std::erase_if(chosen.remotes, [&](const SourceSpec& remote) { return remote.name != name; });
  KnowledgePtr selection = WARRANT_TRY(load_sources(chosen, contents_->options));
  if (!std::ranges::equal(chosen.files, selection->contents().sources.files, {}, &SourceFile::digest,
                          &SourceFile::digest)) {
    return fail("{} has changed since it was loaded", name);
  }
  contents_->selections[std::string(name)] = selection;
  return selection->with_stale_files(stale_files_);
}

KnowledgePtr Knowledge::with_stale_files(std::vector<std::string> files) const {
  return files == stale_files_ ? shared_from_this() : std::make_shared<const Knowledge>(contents_, std::move(files));
}

std::span<const std::string> Knowledge::warnings() const { return contents_->warnings; }

std::size_t Knowledge::stated_count() const { return contents_->graph.distinct_size() - derived_count(); }

std::size_t Knowledge::derived_count() const { return contents_->graph.derived_size(); }

const std::string& Knowledge::version() const { return contents_->version; }

}  // namespace warrant::knowledge
