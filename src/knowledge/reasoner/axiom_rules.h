// The rules that RDFS, OWL and tables bring with them.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "knowledge/graph/graph.h"
#include "knowledge/reasoner/rule.h"

namespace warrant::knowledge {

inline constexpr std::string_view kBuiltInRulesFile = "lib/knowledge/owl-rl.rules";
inline constexpr std::string_view kTableCellRule = "table-cell";
inline constexpr std::string_view kTableCellReason = "a cell is the whole truth, and has two values";

std::span<const Rule> built_in_rules();

// A rule for each axiom that holds an RDF list: chains, keys, intersections, unions and the like.
Result<std::vector<Rule>> rules_from_lists(const Graph& graph);

// For each of rdf:_1, rdf:_2 and so on that is in use: it is a kind of rdfs:member.
std::vector<Rule> rules_from_containers(Graph& graph);

// Columns of the same name give a row one value among them.
std::vector<Rule> rules_from_columns(const Terms& terms, std::span<const TermId> columns);

}  // namespace warrant::knowledge
