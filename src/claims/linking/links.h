// Every statement that a path through a sentence could be making.
#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "claims/grounding/statement.h"
#include "claims/matching/fit.h"

namespace warrant::claims {

struct Link {
  Statement statement;
  Finding finding;
  const Path* path = nullptr;
  NodeId subject = kNothing;
  Few<Use> uses;
  Few<std::size_t> words;                   // The items that it accounts for.
  Few<Slot> spare;                          // Asides that it accounts for if no other link needs them.
  Few<std::pair<NodeId, TermId>> bindings;  // What it takes names and pronouns to mean.
  std::size_t cost = 0;                     // How far it departs from the likeliest attachments and referents.
  std::size_t referent_cost = 0;
  int weight = 0;
  double confidence = 1;
  bool bare = false;
  bool of_variable = false;
  std::vector<std::string> notes;
  std::vector<TermId> rivals;  // When the name at `doubtful` fits several things.
  NodeId doubtful = kNothing;

  [[nodiscard]] std::size_t reach() const { return words.size() + spare.size(); }
  // What is said of each member of a set is judged later, so it is enough that it is understood.
  [[nodiscard]] bool holds() const { return of_variable || (finding.truth == Truth::kTrue && rivals.empty()); }
};

// kWide also tries the relations that the subject does not have.
enum class Search : std::uint8_t { kNarrow, kWide };

void add_links(const Domain& domain, const Sentence& sentence, const Path& path, Search search,
               std::vector<Link>& links);

}  // namespace warrant::claims
