// Runs the W3C's RDF 1.1 test suites. Usage: bench_w3c CHECKOUT, a copy of github.com/w3c/rdf-tests.
#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "base/file.h"
#include "base/text.h"
#include "knowledge/contents.h"
#include "knowledge/graph/vocabulary.h"
#include "measure.h"

namespace warrant::knowledge {
namespace {

using bench::must;

constexpr std::string_view kManifest = "http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#";

// Looks for the stated facts of `wanted` in `given`, with its blank nodes standing for anything.
class GraphMatch {
 public:
  // An exact match is one to one, and sees no derived fact.
  GraphMatch(const Knowledge& wanted, const Knowledge& given, bool exact)
      : wanted_(wanted), given_(given), exact_(exact) {
    facts_ = wanted.match({});
    std::erase_if(facts_, [&](const Fact& fact) { return !wanted.origin(fact); });
    std::ranges::sort(facts_, {}, &Fact::id);
    candidates_ = given.match({});
    if (exact) std::erase_if(candidates_, [&](const Fact& fact) { return !given.origin(fact); });
  }

  bool holds() { return (!exact_ || facts_.size() == candidates_.size()) && extends(0, {}); }

 private:
  using Blanks = std::map<TermId, TermId>;

  [[nodiscard]] bool extends(std::size_t next, const Blanks& blanks) const {
    if (next == facts_.size()) return true;
    const Fact& fact = facts_[next];
    return std::ranges::any_of(candidates_, [&](const Fact& candidate) {
      Blanks more = blanks;
      return fits(fact.predicate, candidate.predicate, more) && fits(fact.subject, candidate.subject, more) &&
             fits(fact.object, candidate.object, more) && extends(next + 1, more);
    });
  }

  bool fits(TermId one, TermId other, Blanks& blanks) const {
    const Terms& ours = wanted_.contents().graph.terms;
    const Terms& theirs = given_.contents().graph.terms;
    if (ours.kind(one) == TermKind::kBlank) {
      if (blanks.contains(one)) return blanks[one] == other;
      const bool is_taken = std::ranges::count(blanks, other, &Blanks::value_type::second) != 0;
      blanks[one] = other;
      return !exact_ || (theirs.kind(other) == TermKind::kBlank && !is_taken);
    }
    if (!exact_ && is_typed_number(wanted_, one) && is_typed_number(given_, other)) {
      return !values_differ(wanted_.value(one), given_.value(other));
    }
    const TermId our_qualifier = ours.qualifier(one);
    const TermId their_qualifier = theirs.qualifier(other);
    return ours.kind(one) == theirs.kind(other) && ours.text(one) == theirs.text(other) &&
           ours.text(our_qualifier) == theirs.text(their_qualifier) &&
           ours.iri(our_qualifier) == theirs.iri(their_qualifier);
  }

  static bool is_typed_number(const Knowledge& knowledge, TermId term) {
    const Terms& terms = knowledge.contents().graph.terms;
    return knowledge.value(term).kind == Value::Kind::kNumber && terms.kind(terms.qualifier(term)) == TermKind::kIri;
  }

  const Knowledge& wanted_;
  const Knowledge& given_;
  bool exact_;
  std::vector<Fact> facts_;
  std::vector<Fact> candidates_;
};

class Suite {
 public:
  Suite(const Path& checkout, std::string name)
      : name_(std::move(name)),
        folder_(checkout / "rdf/rdf11" / name_),
        base_(fmt::format("https://w3c.github.io/rdf-tests/rdf/rdf11/{}/", name_)),
        manifest_(must(read(base_ + "manifest.ttl"))) {}

  void run() const {
    std::size_t passed = 0;
    std::size_t count = 0;
    TermId node = manifest_->find({kAny, property("entries"), kAny}).value().object;
    for (; node != "rdf:nil"_term; node = object_of(node, "rdf:rest"_term), ++count) {
      const TermId test = object_of(node, "rdf:first"_term);
      const std::string failure = failure_of(test);
      passed += failure.empty() ? 1 : 0;
      if (!failure.empty()) fmt::print("  {}: {}\n", manifest_->display(object_of(test, property("name"))), failure);
    }
    fmt::print("{}: {} of {} pass\n", name_, passed, count);
  }

 private:
  [[nodiscard]] TermId property(std::string_view name) const {
    return manifest_->find_iri(std::string(kManifest).append(name)).value_or("rdf:nil"_term);
  }

  [[nodiscard]] TermId object_of(TermId subject, TermId relation) const {
    return manifest_->find({subject, relation, kAny}).value_or(Fact{}).object;
  }

  // As one file of a folder is read, which may hold no statement.
  [[nodiscard]] Result<KnowledgePtr> read(const std::string& iri) const {
    const std::string file = iri.substr(base_.size());
    Sources sources;
    WARRANT_TRY(sources.add_from_memory(fmt::format("{}?base={}", file, iri), must(read_file(folder_ / file))));
    sources.files[0].may_be_empty = true;
    return load_sources(std::move(sources), {});
  }

  [[nodiscard]] std::string failure_of(TermId test) const {
    const std::string kind = manifest_->iri(object_of(test, "rdf:type"_term));
    const bool is_negative = contains(kind, "Negative");
    const Result<KnowledgePtr> given = read(manifest_->iri(object_of(test, property("action"))));
    if (is_negative && !contains(kind, "Entailment")) return given ? "accepted" : "";
    if (!given) return given.error().message;
    if (kind.ends_with("Syntax")) return "";
    const std::string result = manifest_->iri(object_of(test, property("result")));
    if (result.empty()) {
      if (((*given)->conflict_count() != 0) != is_negative) return "";
      return is_negative ? "found inconsistent" : "not found inconsistent";
    }
    const Result<KnowledgePtr> wanted = read(result);
    if (!wanted) return wanted.error().message;
    const bool exact = !contains(kind, "Entailment");
    if (GraphMatch(**wanted, **given, exact).holds() != is_negative) return "";
    if (exact) return "read as another graph";
    return is_negative ? "entailed" : "not entailed";
  }

  std::string name_;
  Path folder_;
  std::string base_;
  KnowledgePtr manifest_;
};

}  // namespace
}  // namespace warrant::knowledge

int main(int count, char** arguments) {
  if (count != 2) {
    fmt::print(stderr, "usage: bench_w3c CHECKOUT, a copy of github.com/w3c/rdf-tests\n");
    return 2;
  }
  for (const char* name : {"rdf-n-triples", "rdf-n-quads", "rdf-turtle", "rdf-trig", "rdf-xml", "rdf-mt"}) {
    warrant::knowledge::Suite(arguments[1], name).run();
  }
}
