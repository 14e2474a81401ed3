// Rules over triples. OWL's rules, the operator's Datalog and a table's own constraints all take
// this one form, so one engine runs them and one kind of derivation explains them.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "knowledge/fact.h"
#include "knowledge/graph/vocabulary.h"

namespace warrant::knowledge {

// A term, or a variable by its number.
struct Operand {
  std::uint32_t value = 0;
  bool is_variable = false;

  static Operand constant(TermId term) { return {static_cast<std::uint32_t>(term), false}; }
  static Operand variable(std::size_t number) { return {static_cast<std::uint32_t>(number), true}; }
  // kAny for a variable.
  [[nodiscard]] TermId term() const { return is_variable ? kAny : TermId{value}; }
};

using Atom = std::array<Operand, 3>;

struct Test {
  enum class Kind : std::uint8_t {
    kDistinct,  // Not the same term.
    kDiffer,    // Different named things or different values.
    kEqual,     // The same thing or value.
    kLess,
    kLessOrEqual,
    kZero,
    kOne,
    kStored,  // The closure of this transitive relation is stored.
    kMember,  // Among the rule's members.
    kIllTyped,
    kOutside,  // A literal that the datatype on the right cannot hold.
  };

  Kind kind = Kind::kDistinct;
  Operand left;
  Operand right;
};

struct Rule {
  std::string name;
  std::vector<Atom> body;
  std::vector<Test> tests;
  std::optional<Atom> head;                // With none, the body is a contradiction.
  std::string reason;                      // For that contradiction.
  std::vector<TermId> members;             // Sorted.
  std::optional<std::size_t> single_step;  // The premise that this rule's own results never match.
  bool from_operator = false;
};

// Which terms of the vocabulary occur in some facts. A rule that needs another cannot fire.
using VocabularyUse = std::bitset<vocabulary::kIdCount>;

// The order in which to join a rule's premises, and when each test can first be made.
struct JoinStep {
  std::size_t atom = 0;
  std::vector<Test> tests;
};
using JoinPlan = std::vector<JoinStep>;

struct PlannedRule : Rule {
  std::size_t variables = 0;
  VocabularyUse needs;
  std::vector<JoinPlan> plans;  // plans[i] starts with premise i.
  JoinPlan from_head;           // With the variables of the head already bound.
};

// A premise that a new fact may match.
struct Trigger {
  std::uint32_t rule = 0;
  std::uint32_t atom = 0;
};

// The built-in rules, followed by those that belong to one graph.
class RuleSet {
 public:
  explicit RuleSet(std::span<const Rule> own_rules);

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(rules_.size()); }
  [[nodiscard]] const PlannedRule& operator[](std::uint32_t rule) const { return rules_[rule]; }
  // The built-in rule that makes this relation transitive.
  [[nodiscard]] std::uint32_t transitive_rule(TermId relation) const;
  [[nodiscard]] std::array<std::span<const Trigger>, 3> triggers(const Triple& fact) const;

 private:
  void add(const Rule& rule);

  std::vector<PlannedRule> rules_;
  std::vector<Trigger> for_any_fact_;
  std::unordered_map<TermId, std::vector<Trigger>> by_predicate_;
  std::unordered_map<TermId, std::vector<Trigger>> by_class_;
};

}  // namespace warrant::knowledge
