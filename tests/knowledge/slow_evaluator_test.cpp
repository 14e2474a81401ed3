// The reasoner against an evaluator that applies every rule to every fact until nothing changes.
// Its rules are written out here from the OWL 2 RL tables, apart from the reasoner's own file.
#include <array>
#include <map>
#include <random>

#include "base/text.h"
#include "knowledge/checker/check_derivation.h"
#include "knowledge/graph/vocabulary.h"
#include "knowledge/known.h"

namespace warrant::knowledge {
namespace {

using Spo = std::array<std::string, 3>;
using SlowFacts = std::set<Spo>;
using Bindings = std::map<std::string, std::string>;

// "premise, premise => conclusion", where "!" is a contradiction and "?x differs ?y" a test.
const std::vector<std::string> kOwlRules = {
    "?x owl:sameAs ?y => ?y owl:sameAs ?x",
    "?x owl:sameAs ?y, ?x ?p ?o => ?y ?p ?o",
    "?x owl:sameAs ?y, ?s ?p ?x => ?s ?p ?y",
    "?x owl:differentFrom ?y, ?x owl:sameAs ?y => !",
    "?x owl:differentFrom ?x => !",
    "?p rdfs:domain ?c, ?x ?p ?y => ?x rdf:type ?c",
    "?p rdfs:range ?c, ?x ?p ?y => ?y rdf:type ?c",
    "?p rdf:type owl:FunctionalProperty, ?x ?p ?y, ?x ?p ?z, ?y differs ?z => !",
    "?p rdf:type owl:InverseFunctionalProperty, ?x ?p ?z, ?y ?p ?z => ?x owl:sameAs ?y",
    "?p rdf:type owl:IrreflexiveProperty, ?x ?p ?x => !",
    "?p rdf:type owl:SymmetricProperty, ?x ?p ?y => ?y ?p ?x",
    "?p rdf:type owl:AsymmetricProperty, ?x ?p ?y, ?y ?p ?x => !",
    "?p rdf:type owl:TransitiveProperty, ?x ?p ?y, ?y ?p ?z => ?x ?p ?z",
    "?p rdfs:subPropertyOf ?q, ?x ?p ?y => ?x ?q ?y",
    "?p rdfs:subPropertyOf ?q, ?q rdfs:subPropertyOf ?r => ?p rdfs:subPropertyOf ?r",
    "?p owl:equivalentProperty ?q => ?p rdfs:subPropertyOf ?q",
    "?p owl:equivalentProperty ?q => ?q rdfs:subPropertyOf ?p",
    "?p owl:propertyDisjointWith ?q, ?x ?p ?y, ?x ?q ?y => !",
    "?p owl:inverseOf ?q, ?x ?p ?y => ?y ?q ?x",
    "?p owl:inverseOf ?q, ?x ?q ?y => ?y ?p ?x",
    "?c rdfs:subClassOf ?d, ?x rdf:type ?c => ?x rdf:type ?d",
    "?c owl:equivalentClass ?d => ?c rdfs:subClassOf ?d",
    "?c owl:equivalentClass ?d => ?d rdfs:subClassOf ?c",
    "?c owl:disjointWith ?d, ?x rdf:type ?c, ?x rdf:type ?d => !",
    "?c owl:complementOf ?d, ?x rdf:type ?c, ?x rdf:type ?d => !",
    "?r owl:someValuesFrom ?c, ?r owl:onProperty ?p, ?x ?p ?y, ?y rdf:type ?c => ?x rdf:type ?r",
    "?r owl:allValuesFrom ?c, ?r owl:onProperty ?p, ?x rdf:type ?r, ?x ?p ?y => ?y rdf:type ?c",
    "?r owl:hasValue ?y, ?r owl:onProperty ?p, ?x rdf:type ?r => ?x ?p ?y",
    "?r owl:hasValue ?y, ?r owl:onProperty ?p, ?x ?p ?y => ?x rdf:type ?r",
    "?r owl:maxCardinality 0, ?r owl:onProperty ?p, ?x rdf:type ?r, ?x ?p ?y => !",
    "?r owl:maxCardinality 1, ?r owl:onProperty ?p, ?x rdf:type ?r, ?x ?p ?y, ?x ?p ?z, ?y differs ?z => !",
    "?c rdfs:subClassOf ?d, ?d rdfs:subClassOf ?e => ?c rdfs:subClassOf ?e",
    // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): long rules continue on the next line.
    "?r owl:someValuesFrom ?c, ?t owl:someValuesFrom ?d, ?c rdfs:subClassOf ?d, ?r owl:onProperty ?p, ?t "
    "owl:onProperty ?p => ?r rdfs:subClassOf ?t",
    "?r owl:allValuesFrom ?c, ?t owl:allValuesFrom ?d, ?c rdfs:subClassOf ?d, ?r owl:onProperty ?p, ?t owl:onProperty "
    "?p => ?r rdfs:subClassOf ?t",
    "?r owl:allValuesFrom ?c, ?t owl:allValuesFrom ?c, ?r owl:onProperty ?p, ?t owl:onProperty ?q, ?p "
    "rdfs:subPropertyOf ?q => ?t rdfs:subClassOf ?r",
};

Spo spo_of(std::string_view text) {
  const std::vector<std::string_view> words = split_words(text);
  return {std::string(words.at(0)), std::string(words.at(1)), std::string(words.at(2))};
}

class SlowEvaluator {
 public:
  SlowEvaluator(SlowFacts stated, const std::vector<std::string>& rules) : facts(std::move(stated)) {
    for (std::size_t before = 0; std::exchange(before, facts.size()) != facts.size();) {
      for (const std::string& rule : rules) {
        if (!rule.ends_with('!')) apply(rule);
      }
    }
    for (const std::string& rule : rules) {
      if (rule.ends_with('!')) apply(rule);
    }
  }

  SlowFacts facts;
  bool consistent = true;

 private:
  static Spo filled(Spo pattern, const Bindings& bound) {
    for (std::string& word : pattern) {
      if (bound.contains(word)) word = bound.at(word);
    }
    return pattern;
  }

  void apply(const std::string& rule) {
    const std::size_t arrow = rule.find(" => ");
    std::vector<Bindings> ways(1);
    for (const std::string_view premise : split(std::string_view(rule).substr(0, arrow), ',')) {
      std::vector<Bindings> longer;
      for (const Bindings& bound : ways) extend(filled(spo_of(premise), bound), bound, longer);
      ways = std::move(longer);
    }
    if (rule.ends_with('!')) {
      consistent = consistent && ways.empty();
      return;
    }
    for (const Bindings& bound : ways) facts.insert(filled(spo_of(rule.substr(arrow + 4)), bound));
  }

  void extend(const Spo& pattern, const Bindings& bound, std::vector<Bindings>& ways) const {
    if (pattern[1] == "differs") {
      if (pattern[0] != pattern[2] && !facts.contains({pattern[0], "owl:sameAs", pattern[2]})) ways.push_back(bound);
      return;
    }
    for (const Spo& fact : facts) {
      const auto fits = [&](std::size_t i) { return pattern[i][0] == '?' || pattern[i] == fact[i]; };
      if (!fits(1) || !fits(0) || !fits(2)) continue;
      Bindings more = bound;
      for (std::size_t i = 0; i < 3; ++i) {
        if (pattern[i][0] == '?') more.emplace(pattern[i], fact[i]);
      }
      if (filled(pattern, more) == fact) ways.push_back(std::move(more));
    }
  }
};

constexpr int kThings = 5;
constexpr int kKinds = 3;

// One small world, written for both sides.
class World {
 public:
  explicit World(unsigned seed) : random_(seed) {
    for (int i = 0; i < kThings; ++i) turtle_lines.push_back(fmt::format(":x{} a owl:NamedIndividual .", i));
    for (int i = 0; i < kKinds; ++i)
      turtle_lines.push_back(fmt::format(":C{0} a owl:Class . :p{0} a rdf:Property .", i));
    for (int i = 2 + pick(6); i > 0; --i) state(thing(), property(), thing());
    for (int i = pick(4); i > 0; --i) state(thing(), "rdf:type", kind());
    for (int i = 1 + pick(5); i > 0; --i) add_axiom();
    for (int i = pick(3); i > 0; --i) add_datalog();
  }

  [[nodiscard]] KnowledgePtr load() const {
    std::vector<MemoryFile> files = {{"world.ttl", kPrefixLine + join(turtle_lines, "\n")}};
    if (!datalog.empty()) files.push_back({"world.rules", "@prefix : <http://example.org/> .\n" + datalog});
    return known(files);
  }

  void shuffle() { std::ranges::shuffle(turtle_lines, random_); }
  Spo any_claim() { return pick(3) == 0 ? Spo{thing(), "rdf:type", kind()} : Spo{thing(), property(), thing()}; }

  SlowFacts facts;
  std::vector<std::string> rules = kOwlRules;
  std::vector<std::string> turtle_lines;
  std::string datalog;

 private:
  int pick(int count) { return static_cast<int>(random_() % static_cast<unsigned>(count)); }
  std::string one_of(const std::vector<std::string>& choices) { return choices[random_() % choices.size()]; }
  std::string thing() { return fmt::format(":x{}", pick(kThings)); }
  std::string kind() { return fmt::format(":C{}", pick(kKinds)); }
  std::string property() { return fmt::format(":p{}", pick(kKinds)); }

  void state(const std::string& s, const std::string& p, const std::string& o) {
    facts.insert({s, p, o});
    turtle_lines.push_back(fmt::format("{} {} {} .", s, p, o));
  }

  void add_axiom() {
    const std::string p = property();
    const std::string c = kind();
    switch (pick(10)) {
      case 0:
      case 1:
        return state(p, "rdf:type", "owl:TransitiveProperty");
      case 2:
        return state(p, "rdf:type",
                     "owl:" + one_of({"Symmetric", "Asymmetric", "Irreflexive", "Functional", "InverseFunctional"}) +
                         "Property");
      case 3:
        return state(
            p, one_of({"rdfs:subPropertyOf", "owl:inverseOf", "owl:equivalentProperty", "owl:propertyDisjointWith"}),
            property());
      case 4:
        return state(p, one_of({"rdfs:domain", "rdfs:range"}), c);
      case 5:
        return state(c,
                     one_of({"rdfs:subClassOf", "rdfs:subClassOf", "owl:equivalentClass", "owl:disjointWith",
                             "owl:complementOf"}),
                     kind());
      case 6:
        return state(thing(), one_of({"owl:sameAs", "owl:sameAs", "owl:differentFrom"}), thing());
      case 7:
        return add_restriction(c, p);
      default:
        return add_list_axiom(c, p);
    }
  }

  void add_restriction(const std::string& c, const std::string& p) {
    const std::string restriction = fmt::format(":R{}", turtle_lines.size());
    state(c, one_of({"rdfs:subClassOf", "owl:equivalentClass"}), restriction);
    state(restriction, "owl:onProperty", p);
    const std::string what = one_of({"owl:someValuesFrom", "owl:allValuesFrom", "owl:hasValue", "owl:maxCardinality"});
    state(restriction, what, what == "owl:hasValue" ? thing() : what.ends_with("From") ? kind() : one_of({"0", "1"}));
  }

  void add_list_axiom(const std::string& c, const std::string& p) {
    const std::string d = kind();
    const std::string e = kind();
    const std::string q = property();
    const std::string r = property();
    const auto add = [&](const std::string& axiom, const std::vector<std::string>& meaning) {
      turtle_lines.push_back(axiom);
      rules.insert(rules.end(), meaning.begin(), meaning.end());
    };
    switch (pick(5)) {
      case 0:
        return add(fmt::format("{} owl:propertyChainAxiom ({} {}) .", p, q, r),
                   {fmt::format("?x {} ?y, ?y {} ?z => ?x {} ?z", q, r, p)});
      case 1:
        facts.insert({{c, "rdfs:subClassOf", d}, {c, "rdfs:subClassOf", e}});
        return add(fmt::format("{} owl:intersectionOf ({} {}) .", c, d, e),
                   {fmt::format("?x rdf:type {}, ?x rdf:type {} => ?x rdf:type {}", d, e, c)});
      case 2:
        facts.insert({{d, "rdfs:subClassOf", c}, {e, "rdfs:subClassOf", c}});
        return add(fmt::format("{} owl:unionOf ({} {}) .", c, d, e), {});
      case 3:
        return add(fmt::format("{} owl:hasKey ({}) .", c, p),
                   {fmt::format("?x rdf:type {0}, ?y rdf:type {0}, ?x {1} ?k, ?y {1} ?k => ?x owl:sameAs ?y", c, p)});
      default:
        return add("[] a owl:AllDisjointClasses ; owl:members (:C0 :C2) .", {"?x rdf:type :C0, ?x rdf:type :C2 => !"});
    }
  }

  void add_datalog() {
    std::vector<std::string> variables;
    std::vector<std::string> ours;
    std::vector<std::string> theirs;
    const auto add_atom = [&](const auto& argument) {
      const std::string x = argument();
      const std::string y = pick(4) == 0 ? "" : argument();
      const std::string name = y.empty() ? kind() : property();
      ours.push_back(y.empty() ? fmt::format("{} rdf:type {}", x, name) : fmt::format("{} {} {}", x, name, y));
      theirs.push_back(y.empty() ? fmt::format("{}({})", name, x) : fmt::format("{}({}, {})", name, x, y));
    };
    for (int i = 1 + pick(3); i > 0; --i) add_atom([&] { return variables.emplace_back(one_of({"?a", "?b", "?c"})); });
    const std::string our_body = join(ours, ", ");
    const std::string their_body = join(theirs, ", ");
    add_atom([&] { return one_of(variables); });
    const bool forbids = pick(8) == 0;
    rules.push_back(fmt::format("{} => {}", our_body, forbids ? "!" : ours.back()));
    datalog += fmt::format("{} :- {}.\n", forbids ? "" : theirs.back(), their_body);
  }

  std::mt19937 random_;
};

Triple triple_for(const KnowledgePtr& fast, const Spo& words) {
  const auto id = [&](const std::string& word) {
    return word[0] == ':' ? term(fast, word.substr(1)) : vocabulary::find(word);
  };
  return {id(words[0]), id(words[1]), id(words[2])};
}

std::vector<Spo> every_claim() {
  std::vector<Spo> claims;
  for (int x = 0; x < kThings; ++x) {
    const std::string subject = fmt::format(":x{}", x);
    for (int k = 0; k < kKinds; ++k) claims.push_back({subject, "rdf:type", fmt::format(":C{}", k)});
    for (int y = 0; y < kThings; ++y) {
      for (int k = 0; k < kKinds; ++k) claims.push_back({subject, fmt::format(":p{}", k), fmt::format(":x{}", y)});
      if (x != y) claims.push_back({subject, "owl:sameAs", fmt::format(":x{}", y)});
    }
  }
  return claims;
}

class GeneratedWorlds : public testing::Test {
 protected:
  static void each_world(unsigned first_seed, unsigned count, const auto& check) {
    for (unsigned seed = first_seed; seed < first_seed + count && !HasFailure(); ++seed) {
      World world(seed);
      SCOPED_TRACE(fmt::format("seed {}\n{}\n{}", seed, join(world.turtle_lines, "\n"), world.datalog));
      check(world, world.load());
    }
  }
};

TEST_F(GeneratedWorlds, TheSlowEvaluatorAgreesAndEveryDerivationChecks) {
  int derived = 0;
  int inconsistent = 0;
  each_world(1, 400, [&](World& world, const KnowledgePtr& fast) {
    const SlowEvaluator slow(world.facts, world.rules);
    EXPECT_EQ(fast->conflict_count() == 0, slow.consistent);
    inconsistent += slow.consistent ? 0 : 1;
    for (std::size_t i = 0; i < fast->conflict_count(); ++i)
      must(check_contradiction(*fast, fast->conflict(i).derivation));
    for (const Spo& claim : every_claim()) {
      const std::optional<Fact> fact = fast->find(triple_for(fast, claim));
      EXPECT_EQ(fact.has_value(), slow.facts.contains(claim)) << join(claim, " ");
      if (!fact) continue;
      must(check_derivation(*fast, fast->explain(*fact), *fact));
      derived += fast->origin(*fact) ? 0 : 1;
    }
  });
  EXPECT_GT(derived, 1000);
  EXPECT_GT(inconsistent, 30);
}

TEST_F(GeneratedWorlds, ARefutedTripleWouldMakeTheWorldInconsistent) {
  int refuted = 0;
  each_world(1000, 400, [&](World& world, const KnowledgePtr& fast) {
    for (int i = 0; i < 6 && fast->conflict_count() == 0; ++i) {
      const Spo claim = world.any_claim();
      const std::optional<Conflict> conflict = fast->refute(triple_for(fast, claim));
      if (!conflict) continue;
      must(check_contradiction(*fast, conflict->derivation, triple_for(fast, claim)));
      if (conflict->rule == "unique-names") continue;
      SlowFacts supposed = world.facts;
      supposed.insert(claim);
      EXPECT_FALSE(SlowEvaluator(supposed, world.rules).consistent) << join(claim, " ");
      ++refuted;
    }
  });
  EXPECT_GT(refuted, 50);
}

TEST_F(GeneratedWorlds, TheOrderOfFactsDoesNotDecideWhatHoldsOrIsContested) {
  const auto standing = [](const KnowledgePtr& fast) {
    std::set<std::string> found;
    for (const Spo& claim : every_claim()) {
      const std::optional<Fact> fact = fast->find(triple_for(fast, claim));
      if (fact) found.insert(join(claim, " ") + (fast->contested(*fact) ? " contested" : ""));
    }
    return found;
  };
  each_world(2000, 200, [&](World& world, const KnowledgePtr& fast) {
    world.shuffle();
    EXPECT_EQ(standing(fast), standing(world.load()));
  });
}

}  // namespace
}  // namespace warrant::knowledge
