// A sentence's grammar: who did what to whom, under which negation.
//
// Each name, pronoun, run of nouns and verb group is a node that hangs from another. Where English leaves that open
// ("a lamp by Brightwell in Leeds"), a node lists its possible attachments, the likeliest first, and the judge takes
// the first that makes sense in the knowledge.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "claims/reading/items.h"

namespace warrant::claims {

using NodeId = std::size_t;
inline constexpr std::size_t kNothing = static_cast<std::size_t>(-1);

// How a node hangs from its parent.
enum class Tie : std::uint8_t {
  kPredicate,    // A verb, from its subject.
  kObject,       // From a verb, with no preposition.
  kPreposition,  // Any but "of".
  kOwner,        // "the price of X", "X's price"
  kSame,         // "the architect X"
  kModifier,     // "an Italian sauce", "a 2-year warranty"
  kBeside,       // "Lyon, France"
  kImplied,      // To something mentioned earlier: "The price is $5."
};

struct Attachment {
  NodeId parent = kNothing;
  Tie tie = Tie::kSame;
  std::size_t preposition = kNothing;  // Its item.
};

// A thing that a name or pronoun may mean.
struct Referent {
  knowledge::TermId term = knowledge::kAny;
  double confidence = 0;
  std::size_t rank = 0;      // Lower is likelier.
  NodeId source = kNothing;  // The name in this sentence that a pronoun takes it from.
};

struct Node {
  enum class Kind : std::uint8_t { kName, kPronoun, kNoun, kVerb };

  Kind kind = Kind::kNoun;
  std::size_t first = 0;  // Its items, determiners and auxiliaries included.
  std::size_t last = 0;
  MentionPtr mention;              // kName
  std::vector<std::size_t> words;  // kNoun and kVerb: the items that a reading must account for.
  std::vector<Attachment> attachments;

  std::vector<NodeId> partners;     // The other subjects in "A, B and C", of each of which the same is said.
  std::size_t place_in_list = 0;    // Among the objects in such a list.
  std::vector<NodeId> antecedents;  // What a pronoun or "the company" may mean within the sentence, likeliest first.
  bool relative = false;            // A pronoun that cannot reach into earlier sentences.

  Role determiner = Role::kContent;  // Or the pronoun itself.
  bool negated = false;
  bool copula = false;  // "is", "is called", "serves as"
  bool have = false;
  bool passive = false;
  bool past = false;
  bool finite = false;           // The verb of a main clause.
  std::size_t where = kNothing;  // The item of the "where" that opens its clause.

  // Set after parsing.
  std::vector<Referent> referents;
  bool implied = false;   // It need not be accounted for: a pronoun that nobody wrote, or the verb of "there is".
  bool variable = false;  // It stands for each member of a set in turn.
  bool dropped = false;   // Already accounted for.

  [[nodiscard]] bool is_named() const { return kind == Kind::kName || kind == Kind::kPronoun; }
  [[nodiscard]] NodeId parent() const { return attachments.empty() ? kNothing : attachments.front().parent; }
};

struct Tree {
  std::vector<Node> nodes;
  std::vector<NodeId> subjects;     // Of the main clauses, in order.
  std::vector<std::size_t> unread;  // Items that the grammar has no place for.
  bool respectively = false;
  bool question = false;               // The verb comes before its subject.
  std::size_t alternative = kNothing;  // An "or" outside any negation, which asserts neither side.
};

// `speaker` is whom "our" means, or null.
Tree parse(std::span<const Item> items, const MentionPtr& speaker);

}  // namespace warrant::claims
