#include "knowledge/readers/datalog/datalog.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.h"
#include "knowledge/limits.h"
#include "knowledge/names.h"
#include "knowledge/readers/datalog/syntax.h"

namespace warrant::knowledge {
namespace {

using datalog::Word;

// What the names in rules refer to. A name that nothing has yet makes something new.
class RuleNames {
 public:
  RuleNames(Sink& sink, std::span<const TermId> relations)
      : graph_(sink.index().graph), labels_(label_relations(graph_.terms)), things_(graph_, relations) {
    for (const TermId relation : relations) {
      for (const std::string& name : names_of(graph_, labels_, relation)) add_relation_name(name, relation);
    }
    for (const ColumnRelation& column : sink.index().catalog.columns) {
      for (const std::string& name : column.other_labels) add_relation_name(name, column.id);
    }
    for (const Table& table : sink.index().catalog.tables) {
      for (const Column& column : table.columns) add_relation_name(column.header, column.relation);
    }
    // A column that refers to rows gives those rows.
    for (const Table& table : sink.index().catalog.tables) {
      for (const Column& column : table.columns) {
        if (column.link == kAny) continue;
        std::erase_if(relations_[name_key(graph_.terms.text(column.link))], [&](TermId term) {
          return graph_.terms.kind(term) == TermKind::kColumn && graph_.terms.qualifier(term) == kAny;
        });
      }
    }
  }

  Result<TermId> relation(const Word& word) {
    if (word.kind == Word::Kind::kIri) return graph_.terms.add_iri(word.text);
    std::set<TermId>& found = relations_[key_of(word)];
    // A column called Type or Range is meant, rather than the term of RDF.
    const auto is_vocabulary = [&](TermId term) { return graph_.terms.is_vocabulary(term); };
    if (!std::ranges::all_of(found, is_vocabulary)) std::erase_if(found, is_vocabulary);
    if (found.empty()) found.insert(graph_.terms.add(TermKind::kColumn, identifier_words(word.text)));
    if (found.size() > 1)
      return fail("{} could be any of {} relations; write its IRI, or its whole header in quotes", word.text,
                  found.size());
    return *found.begin();
  }

  Result<TermId> thing(const Word& word) {
    if (word.kind == Word::Kind::kIri) return graph_.terms.add_iri(word.text);
    const std::string key = key_of(word);
    if (const TermId known = WARRANT_TRY(known_thing(word)); known != kAny) return known;
    return new_things_[key] = graph_.terms.add(
               TermKind::kNamed, word.kind == Word::Kind::kString ? word.text : identifier_words(word.text));
  }

  // In the place of an object, where a string that names nothing is a literal.
  Result<TermId> value(const Word& word) {
    if (word.kind == Word::Kind::kNumber) return graph_.terms.add(TermKind::kQuantity, word.text);
    if (word.kind == Word::Kind::kName && (word.text == "true" || word.text == "false")) {
      return graph_.terms.add(TermKind::kLiteral, word.text, "xsd:boolean"_term);
    }
    if (word.kind == Word::Kind::kString && WARRANT_TRY(known_thing(word)) == kAny)
      return graph_.terms.add(TermKind::kLiteral, word.text);
    return thing(word);
  }

  [[nodiscard]] std::vector<std::string> relations_near(std::string_view name) const {
    std::vector<std::string> known;
    for (const auto& [key, terms] : relations_) {
      if (!terms.empty() && graph_.has({kAny, *terms.begin(), kAny})) known.push_back(key);
    }
    return near_names(name, known);
  }

 private:
  static std::string key_of(const Word& word) {
    return name_key(word.kind == Word::Kind::kString ? word.text : identifier_words(word.text));
  }

  void add_relation_name(std::string_view name, TermId relation) { relations_[name_key(name)].insert(relation); }

  Result<TermId> known_thing(const Word& word) const {
    const std::string key = key_of(word);
    if (const auto made = new_things_.find(key); made != new_things_.end()) return made->second;
    std::vector<TermId> found;
    TermId cell = kAny;
    for (const TermId term : things_.with_key(key)) {
      const auto is_key = [&](const std::string& name) { return name_key(name) == key; };
      if (!std::ranges::any_of(names_of(graph_, labels_, term), is_key)) continue;
      if (!graph_.terms.is_literal(term)) found.push_back(term);
      if (graph_.terms.kind(term) == TermKind::kCellText && (cell == kAny || graph_.terms.text(term) == word.text))
        cell = term;
    }
    if (found.size() > 1)
      return fail("{} could be any of {} things; write its IRI, or a name that only one has", word.text, found.size());
    return found.empty() ? cell : found[0];
  }

  Graph& graph_;
  std::vector<TermId> labels_;
  NameIndex things_;
  std::map<std::string, std::set<TermId>> relations_;
  std::map<std::string, TermId> new_things_;
};

class ClauseCompiler {
 public:
  ClauseCompiler(RuleNames& names, const Terms& terms) : names_(names), terms_(terms) {}

  Result<Rule> compile(const datalog::Clause& clause) {
    WARRANT_TRY(kRuleSize.check(clause.body.size()));
    for (const datalog::Literal& literal : clause.body) add_premise(WARRANT_TRY(atom(literal)));
    if (clause.body.empty() && (!clause.head || !clause.comparisons.empty()))
      return fail("a rule needs a premise besides its comparisons");
    body_is_done_ = true;
    for (const datalog::Comparison& comparison : clause.comparisons) WARRANT_TRY(add_comparison(comparison));
    if (clause.head) rule_.head = WARRANT_TRY(atom(*clause.head));
    return std::move(rule_);
  }

 private:
  // 310 in a premise also matches 310.00 USD.
  void add_premise(Atom premise) {
    if (!premise[2].is_variable && terms_.is_literal(premise[2].term())) {
      const Operand found = Operand::variable(variable_count_++);
      rule_.tests.push_back({Test::Kind::kEqual, found, std::exchange(premise[2], found)});
    }
    rule_.body.push_back(premise);
  }

  Status add_comparison(const datalog::Comparison& comparison) {
    Test test;
    test.left = WARRANT_TRY(operand(comparison.left, true));
    test.right = WARRANT_TRY(operand(comparison.right, true));
    if (comparison.sign.starts_with('>')) std::swap(test.left, test.right);
    test.kind = comparison.sign.ends_with('=') ? Test::Kind::kLessOrEqual : Test::Kind::kLess;
    if (comparison.sign == "=") test.kind = Test::Kind::kEqual;
    if (comparison.sign == "!=") test.kind = Test::Kind::kDiffer;
    rule_.tests.push_back(test);
    return {};
  }

  Result<Operand> operand(const Word& word, bool may_be_literal) {
    if (word.kind != Word::Kind::kVariable)
      return Operand::constant(WARRANT_TRY(may_be_literal ? names_.value(word) : names_.thing(word)));
    if (const auto known = variables_.find(word.text); known != variables_.end()) return known->second;
    if (body_is_done_)
      return fail("the variable {} occurs in no premise; put quotes around a name that starts with a capital",
                  word.text);
    const Operand fresh = Operand::variable(variable_count_++);
    if (word.text != "_") variables_[word.text] = fresh;
    return fresh;
  }

  Result<Atom> atom(const datalog::Literal& literal) {
    const bool is_class = literal.arguments.size() == 1;
    const Operand subject = WARRANT_TRY(operand(literal.arguments[0], false));
    const TermId predicate = is_class ? "rdf:type"_term : WARRANT_TRY(names_.relation(literal.predicate));
    const Operand object = WARRANT_TRY(operand(is_class ? literal.predicate : literal.arguments[1], !is_class));
    return Atom{subject, Operand::constant(predicate), object};
  }

  RuleNames& names_;
  const Terms& terms_;
  Rule rule_{.from_operator = true};
  std::map<std::string, Operand> variables_;
  std::size_t variable_count_ = 0;
  bool body_is_done_ = false;
};

// The relation that an atom uses, or its class.
TermId topic_of(const Atom& atom) {
  return atom[atom[1].term() == "rdf:type"_term && !atom[2].is_variable ? 2 : 1].term();
}

Status read_rule_file(Sink& sink, RuleNames& names, std::string_view text, std::set<TermId>& concluded) {
  const std::vector<datalog::Clause> clauses = WARRANT_TRY(datalog::parse(text));
  if (clauses.empty() && !sink.file().may_be_empty) return fail("line 1: the file is empty: it holds no rule");
  for (const datalog::Clause& clause : clauses) {
    Result<Rule> rule = ClauseCompiler(names, sink.terms()).compile(clause);
    if (!rule) return fail_with(rule.error().code, "line {}: {}", clause.line, rule.error().message);
    if (rule->head) concluded.insert(topic_of(*rule->head));
    if (rule->body.empty()) {
      const Atom& fact = *rule->head;
      WARRANT_TRY(sink.state({fact[0].term(), fact[1].term(), fact[2].term()}, clause.line));
      continue;
    }
    rule->name = fmt::format("{}:{}", sink.file().name, clause.line);
    if (!rule->head) rule->reason = fmt::format("the rule at {} forbids it", rule->name);
    sink.index().catalog.rules.push_back(std::move(*rule));
  }
  return {};
}

// A misspelled name would silently keep a rule from ever firing.
void warn_of_unknown_names(Index& index, const RuleNames& names, const std::set<TermId>& concluded) {
  const Graph& graph = index.graph;
  for (const Rule& rule : index.catalog.rules) {
    for (const Atom& premise : rule.body) {
      const TermId topic = topic_of(premise);
      if (concluded.contains(topic) || graph.has({kAny, topic, kAny}) || graph.has({kAny, kAny, topic}) ||
          graph.has({topic, kAny, kAny}) || graph.terms.is_vocabulary(topic)) {
        continue;
      }
      const std::vector<std::string> near = names.relations_near(graph.terms.text(topic));
      index.catalog.warnings.push_back(fmt::format(
          "{}: no fact or rule gives \"{}\", so this rule never applies{}", rule.name, graph.terms.text(topic),
          near.empty() ? "" : "; did you mean " + join_in_words(near, "or") + "?"));
    }
  }
}

}  // namespace

Status read_datalog(Sink& sink, std::span<const TermId> relations) {
  RuleNames names(sink, relations);
  std::set<TermId> concluded;
  for (const Sink::RuleFile& file : sink.rule_files()) {
    sink.begin(file.file);
    if (const Status read = read_rule_file(sink, names, file.text, concluded); !read)
      return failure_in(sink.file().name, read.error());
  }
  warn_of_unknown_names(sink.index(), names, concluded);
  return {};
}

}  // namespace warrant::knowledge
