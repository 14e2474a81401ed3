#include "claims/decision/stated_triples.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/confidence.h"
#include "claims/reading/draft.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace {

std::string relation_key(std::string_view name) { return knowledge::name_key(knowledge::identifier_words(name)); }

// By its own name, or else by a wording that has its direction.
std::pair<const Column*, double> column_called(const Domain& domain, const Referent& subject, std::string_view name) {
  const Catalog& catalog = *domain.catalog;
  if (const Column* by_iri = catalog.predicate(catalog.knowledge().find_iri(name).value_or(kAny)))
    return {by_iri, confidence::kExact};
  std::vector<const Column*> columns;
  for (const Table* table : catalog.tables_of(subject.terms.front())) {
    for (const Column& column : table->columns) columns.push_back(column.is_private ? nullptr : &column);
  }
  for (const TermId relation : catalog.knowledge().relations_from(subject.terms.front()))
    columns.push_back(catalog.predicate(relation));
  std::erase(columns, nullptr);
  const std::size_t own = columns.size();
  for (const Column& predicate : catalog.predicates()) columns.push_back(&predicate);
  const std::string key = relation_key(name);
  for (const Column* column : columns) {
    if (relation_key(column->name) == key || std::ranges::count(column->senses, key, &HeaderSense::written) != 0)
      return {column, confidence::kExact};
  }
  const std::vector<WordPtr> said = phrase_words(key);
  const auto says_the_same = [&](const Wording& wording) {
    std::vector<WordPtr> words = said;
    std::erase_if(words, [](const WordPtr& word) { return !word->is_content(); });
    const auto is_same = [](const WordPtr& word, const Wording::Term& term) { return word->key == term.word->key; };
    return !wording.inverse && wording.polarity == 0 && !words.empty() && wording.takes(said.back()->preposition) &&
           wording.marked.empty() && std::ranges::equal(words, wording.terms, is_same);
  };
  for (const Column* column : std::span(columns).first(said.empty() ? 0 : own)) {
    if (std::ranges::any_of(domain.vocabulary.of(*column).wordings, says_the_same))
      return {column, confidence::kListed};
  }
  return {};
}

Judged left_open(const TextTriple& triple, PartStatus status, std::string detail) {
  return {{.status = status, .triple = triple, .detail = std::move(detail)}};
}

}  // namespace

Result<Judged> judge_triple(const Domain& domain, const TextTriple& triple, Circumstances& circumstances) {
  const knowledge::Knowledge& knowledge = domain.catalog->knowledge();
  const auto& [subject_name, relation, value_text] = triple;
  auto name = std::make_shared<Mention>(*mention_of(subject_name, domain.vocabulary));
  for (const Candidate& candidate : name->rows.empty() ? name->candidates : std::vector<Candidate>()) {
    if (!knowledge.is_literal(candidate.term) && name->holdings.empty())
      name->rows.push_back({nullptr, candidate.term});
  }
  if (name->rows.empty())
    return left_open(triple, PartStatus::kUnknown,
                     fmt::format("The knowledge has nothing called \"{}\".", subject_name));
  const ReferentPtr subject = referent_named(domain.vocabulary, name, name->rows.front().table);
  if (!subject->single && name->candidates.front().confidence != confidence::kExact) {
    std::vector<std::string> names;
    for (const TermId term : subject->terms) names.push_back(knowledge.display(term));
    std::ranges::sort(names);
    Judged judged = left_open(triple, PartStatus::kAmbiguous,
                              fmt::format("\"{}\" could be {}; say which.", subject_name, join_in_words(names, "or")));
    judged.part.candidates = std::move(names);
    return judged;
  }
  const MentionPtr value = mention_of(value_text, domain.vocabulary);
  Literal literal{.text = value_text, .value = value->value};
  for (const Candidate& candidate : value->candidates) literal.terms.push_back(candidate.term);
  const auto [column, sureness] = column_called(domain, *subject, relation);
  Formula test;
  const std::string key = knowledge::name_key(relation);
  const bool of_class = key == "is a" || key == "a" || key == "is" || key == "rdf type" ||
                        (column == nullptr && key == "type") ||
                        knowledge.find_iri(relation) == knowledge::Knowledge::type_relation();
  std::vector<TermId> classes = of_class ? knowledge.named(relation_key(value_text)) : std::vector<TermId>();
  if (of_class) classes.insert(classes.end(), literal.terms.begin(), literal.terms.end());
  std::erase_if(classes, [&](TermId term) { return !knowledge.is_class(term); });
  if (!classes.empty()) {
    test = {.op = Op::kIsA, .literal = {.text = knowledge.display(classes.front()), .terms = {classes.front()}}};
  } else if (column == nullptr) {
    return left_open(triple, PartStatus::kUnknown,
                     fmt::format("The knowledge has no relation called \"{}\".", relation));
  } else {
    if (column->kind == ColumnKind::kFlag && knowledge::parse_boolean(value_text))
      literal = {.text = value_text, .flag = knowledge::parse_boolean(value_text)};
    test = formula(Op::kIs, formula(Op::kCell, column), literal_of(std::move(literal)));
  }
  Judgement judged =
      WARRANT_TRY(domain.evaluator.judge(formula(Op::kThe, subject->base, std::move(test)), circumstances));
  judged.part.confidence =
      std::min({judged.part.confidence, name->candidates.front().confidence, column == nullptr ? 1 : sureness,
                value->candidates.empty() || value->value ? 1 : value->candidates.front().confidence});
  return Judged{std::move(judged.part), judged.about};
}

}  // namespace warrant::claims
