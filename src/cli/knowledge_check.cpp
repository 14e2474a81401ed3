// `warrant knowledge check`: fails on knowledge that contradicts itself, and audits the reasoner.
#include <fmt/core.h>

#include "base/terminal.h"
#include "base/text.h"
#include "claims/dictionary/dictionary.h"
#include "cli/claim_options.h"
#include "cli/command.h"
#include "knowledge/checker/check_derivation.h"
#include "knowledge/evidence.h"
#include "knowledge/load.h"

namespace warrant::cli {
namespace {

std::vector<std::string> knowledge_problems(const knowledge::Knowledge& known) {
  std::vector<std::string> problems;
  for (std::size_t i = 0; i < known.conflict_count(); ++i) {
    const knowledge::Conflict conflict = known.conflict(i);
    const Status checked = check_contradiction(known, conflict.derivation);
    problems.push_back(describe(known, conflict) + (checked ? "" : "; but " + checked.error().message));
  }
  for (const knowledge::Fact& fact : derived_facts(known)) {
    if (const Status checked = check_derivation(known, known.explain(fact), fact); !checked) {
      problems.push_back(
          fmt::format("in the derivation of \"{}\", {}", describe(known, fact), checked.error().message));
    }
  }
  return problems;
}

Result<int> check_knowledge(const Arguments& arguments) {
  const claims::Phrasings phrasings = WARRANT_TRY(read_phrasings(arguments));
  const knowledge::KnowledgePtr known =
      WARRANT_TRY(claims::load_described(arguments.list("knowledge"), phrasings, knowledge::default_load_options()));
  const std::vector<std::string> problems = knowledge_problems(*known);
  if (arguments.has("json")) {
    print_json(JsonObject{{"passed", problems.empty()},
                          {"derivations", known->derived_count()},
                          {"conflicts", known->conflict_count()},
                          {"problems", json_strings(problems)}});
  } else {
    for (const std::string& problem : problems) fmt::print("{}\n", terminal_safe(problem));
    fmt::print("{} checked, {}\n", count_of(known->derived_count(), "derivation"),
               count_of(problems.size(), "problem"));
  }
  return problems.empty() ? kExitSuccess : kExitNegative;
}

const Registration kKnowledgeCheck([] {
  return Command{.name = "knowledge check",
                 .summary = "Fail if the knowledge contradicts itself, and re-check every derivation",
                 .example = "warrant knowledge check -k products.csv -k shop.rules",
                 .options = {required(list_option("-k,--knowledge", "[NAME=]SOURCE", "A file or a folder")),
                             phrasings_option(), json_option()},
                 .run = check_knowledge};
});

}  // namespace
}  // namespace warrant::cli
