// What pronouns and relative words may go back to.
#include <algorithm>

#include "base/text.h"
#include "claims/reading/parser/parser.h"

namespace warrant::claims::parsing {

// A name that is also a word for a person: "President", "Painter".
bool Parser::is_title(NodeId id) {
  if (!node(id).mention) return false;
  const std::vector<WordPtr> words = words_of(node(id).mention->text);
  const auto is_common = [](const WordPtr& word) { return word->entry.common; };
  return !words.empty() && words.back()->entry.person && std::ranges::all_of(words, is_common) &&
         (words.size() == 1 || words.front()->entry.adjective > 0);
}

bool Parser::is_place(const NounPhrase& phrase) {
  const MentionPtr& mention = node(phrase.head()).mention;
  const auto entry = mention ? look_up(replace_all(to_lower(mention->text), " ", "_")) : std::nullopt;
  return entry && entry->place;
}

void Parser::offer(std::vector<NodeId>& list, NodeId id) {
  if (id != kNothing && list.size() < kMostAttachments && std::ranges::find(list, id) == list.end()) list.push_back(id);
}

void Parser::offer_recent_names(std::vector<NodeId>& list) {
  for (std::size_t i = 0; i < std::min(names_.size(), kMostAttachments); ++i)
    offer(list, names_[names_.size() - 1 - i]);
}

// In "X is an engineer who" and "X, an engineer who", the clause is about X, also where Engineer is a name.
NodeId Parser::whom_it_describes(NodeId id) {
  if (id == kNothing || node(id).kind != Node::Kind::kName || node(id).determiner != Role::kIndefinite ||
      node(id).parent() == kNothing)
    return kNothing;
  const Node& above = node(node(id).parent());
  if (node(id).attachments.front().tie == Tie::kBeside) return node(id).parent();
  return node(id).attachments.front().tie == Tie::kObject && above.copula && !above.negated ? above.parent() : kNothing;
}

// The X of "X's price" and "the price of X".
NodeId Parser::owner_of(NodeId noun) {
  if (noun == kNothing) return kNothing;
  for (NodeId id = noun - std::min(noun, kMostAttachments); id < std::min(tree_.nodes.size(), noun + kMostAttachments);
       ++id) {
    if (node(id).is_named() && node(id).parent() == noun && node(id).attachments.front().tie == Tie::kOwner) return id;
  }
  return kNothing;
}

// What a pronoun may go back to when this is the subject: itself, or the name that it belongs to.
void Parser::offer_subject(std::vector<NodeId>& list, NodeId subject) {
  if (subject == kNothing || is_value(subject)) return;
  const NodeId owner = node(subject).is_named() ? kNothing : owner_of(subject);
  offer(list, owner == kNothing ? subject : owner);
}

// What a relative word may mean: the phrase before it, or else an earlier name.
std::vector<NodeId> Parser::antecedents() {
  std::vector<NodeId> list;
  offer(list, whom_it_describes(last_.top));
  if (last_.top != kNothing && !is_value(last_.head())) offer(list, last_.head());
  offer_recent_names(list);
  return list;
}

// What a pronoun may mean: a subject, or else a name.
std::vector<NodeId> Parser::topics() {
  std::vector<NodeId> list;
  for (const NodeId id : setting_) {
    if (list.empty()) offer(list, id);
  }
  for (auto open = clauses_.rbegin(); open != clauses_.rend() && list.size() < kMostAttachments; ++open)
    offer_subject(list, open->subject.head());
  offer_subject(list, earlier_subject_);
  offer_recent_names(list);
  return list;
}

}  // namespace warrant::claims::parsing
