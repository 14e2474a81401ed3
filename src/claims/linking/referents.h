// What names, pronouns and phrases such as "the company" may mean, in the light of the sentences before.
#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "claims/grounding/statement.h"
#include "claims/reading/tree.h"

namespace warrant::claims {

// The things that one name may mean. None when the knowledge lacks it.
using Topic = std::vector<Candidate>;

class Discourse {
 public:
  // `topics` come likeliest first. `group` is what "they" then means.
  void remember(const std::vector<Topic>& topics, std::vector<Topic> group = {});

  void remember_nouns(std::vector<WordPtr> nouns) { nouns_ = std::move(nouns); }

  // After "What is the shipping cost of X?", until the next sentence is read.
  void remember_asked(const RelationSense* sense) { asked_ = sense; }

  [[nodiscard]] const RelationSense* asked() const { return asked_; }
  [[nodiscard]] const std::vector<WordPtr>& nouns() const { return nouns_; }  // Those of the sentence before.
  [[nodiscard]] const std::vector<Topic>& topics() const { return topics_; }
  [[nodiscard]] const std::vector<Topic>& group() const { return group_; }

 private:
  std::vector<Topic> topics_;
  std::vector<Topic> group_;
  std::vector<WordPtr> nouns_;
  const RelationSense* asked_ = nullptr;
};

// The Texas of "Potter County, Texas", if the knowledge has it as a thing of its own. Else kAny.
TermId qualifier_of(const Domain& domain, const Mention& mention);

// Fills in Node::referents for names and pronouns.
void resolve_names(const Domain& domain, Tree& tree, std::span<const Item> items, const Discourse& discourse);
// Turns "X's manager" into whoever that is, and returns the fact that says so. The tree must have its names resolved.
std::optional<Statement> resolve_chain(const Domain& domain, Tree& tree, std::span<const Item> items);
// Then for "the company", and adds the pronouns that are left unsaid in "The price is $5" or "In stock."
void resolve_descriptions(const Domain& domain, Tree& tree, std::span<const Item> items, const Discourse& discourse);

}  // namespace warrant::claims
