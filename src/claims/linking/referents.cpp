#include "claims/linking/referents.h"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "claims/confidence.h"
#include "claims/matching/fit.h"
#include "claims/matching/kinds.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace {

constexpr std::size_t kMostTopics = 10;

class Resolver {
 public:
  Resolver(const Domain& domain, Tree& tree, std::span<const Item> items, const Discourse& discourse)
      : domain_(domain), nodes_(tree.nodes), items_(items), discourse_(discourse) {}

  void names() {
    for (Node& node : nodes_) {
      if (node.kind == Node::Kind::kName) resolve_name(node);
    }
    for (Node& node : nodes_) {
      if (node.relative && !node.antecedents.empty()) node.antecedents.front() = name_for(node.antecedents.front());
      if (node.kind == Node::Kind::kPronoun) node.referents = inherited(node.antecedents, !node.relative);
    }
  }

  void descriptions() {
    const std::size_t written = nodes_.size();
    for (NodeId id = 0; id < written; ++id) {
      Node& node = nodes_[id];
      if (node.dropped || node.variable) continue;
      if (node.kind == Node::Kind::kPronoun) node.referents = inherited(node.antecedents, !node.relative);
      if (node.kind == Node::Kind::kPronoun && is_personal(node)) {
        drop(node.referents, Sort::kPlace);
        doubt_gender(node);
      }
      if (node.kind == Node::Kind::kPronoun && items_[node.last].word && items_[node.last].word->key == "it")
        drop(node.referents, Sort::kPerson);
      if (node.kind == Node::Kind::kNoun && !resolve_description(id)) imply_owner(id);
      if (nodes_[id].kind == Node::Kind::kVerb) imply_for_verb(id);
    }
  }

  std::optional<Statement> chain() {
    for (Node& owner : nodes_) {
      const bool is_sole = !owner.referents.empty() && (owner.referents.size() == 1 || owner.referents[1].rank > 0);
      if (owner.dropped || owner.negated || !is_sole || owner.attachments.empty() ||
          owner.attachments.front().tie != Tie::kOwner)
        continue;
      Node& noun = nodes_[owner.parent()];
      if (noun.kind != Node::Kind::kNoun || noun.negated || noun.determiner == Role::kIndefinite ||
          is_equated(owner.parent()))
        continue;
      std::optional<Statement> statement = sole_value(owner.referents.front().term, noun);
      if (!statement) continue;
      noun.kind = Node::Kind::kName;
      noun.mention =
          std::make_shared<Mention>(Mention{.text = domain_.knowledge().display(statement->objects.front())});
      noun.referents = {
          {statement->objects.front(), std::min(owner.referents.front().confidence, confidence::kListed)}};
      noun.words.clear();
      owner.attachments.clear();
      owner.implied = true;
      return statement;
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] std::optional<Statement> sole_value(TermId owner, const Node& noun) const {
    std::vector<Slot> slots;
    slots.reserve(noun.words.size());
    for (const std::size_t item : noun.words) slots.push_back({item, items_[item].word.get()});
    for (const RelationSense* sense : domain_.senses_from(owner)) {
      const std::optional<Fit> fit = fit_words(slots, *sense);
      if (!fit || fit->wording != sense->wordings.data() || fit->slots.size() != slots.size()) continue;
      const Word& head = *fit->wording->terms[fit->wording->head].word;
      const bool doer = slots.back().word->agent;
      if (fit->wording->form == Wording::Form::kNoun ? doer != head.agent
                                                     : !doer || !fit->wording->takes(Preposition::kBy))
        continue;
      const std::vector<knowledge::Fact> facts = domain_.knowledge().match({owner, sense->relation->id, kAny}, 2);
      if (facts.size() == 1) return Statement{.subject = owner, .sense = sense, .objects = {facts.front().object}};
    }
    return std::nullopt;
  }

  [[nodiscard]] bool is_established(TermId term, const Node& asking) const {
    const auto is_sole = [&](const Topic& topic) {
      return !topic.empty() && topic.front().term == term &&
             (topic.size() == 1 || topic[1].confidence < topic[0].confidence);
    };
    return std::ranges::any_of(discourse_.topics(), is_sole) || std::ranges::any_of(nodes_, [&](const Node& other) {
             return &other != &asking && other.mention && is_sole(other.mention->candidates);
           });
  }

  // "Albany is in Oregon" says which Albany it means.
  [[nodiscard]] bool is_qualified(TermId term, const Node& asking) const {
    const std::string name = domain_.knowledge().display(term);
    const std::size_t cut = std::min(name.find(", "), name.find(" ("));
    if (cut == std::string::npos) return false;
    const std::string qualifier = " " + knowledge::name_key(name.substr(cut)) + " ";
    constexpr std::size_t kNearby = 8;
    const std::size_t from = asking.first - std::min(asking.first, kNearby / 2);
    return std::ranges::any_of(
        items_.subspan(from, std::min(asking.last + kNearby, items_.size()) - from), [&](const Item& item) {
          if (item.mention == asking.mention || (!item.mention && !item.is_content_word())) return false;
          const std::string key = item.mention ? knowledge::name_key(item.mention->text) : item.word->key;
          return contains(qualifier, " " + key + " ") || contains(" " + key + " ", qualifier);
        });
  }

  void resolve_name(Node& node) const {
    const Topic& candidates = node.mention->candidates;
    for (const Candidate& candidate : candidates) {
      node.referents.push_back(
          {candidate.term, candidate.confidence, candidate.confidence < candidates.front().confidence ? 1U : 0U});
    }
    if (candidates.size() < 2 || candidates.front().confidence == confidence::kExact) return;
    for (const auto picks : {&Resolver::is_qualified, &Resolver::is_established}) {
      const auto picked = std::partition(node.referents.begin(), node.referents.end(),
                                         [&](const Referent& each) { return (this->*picks)(each.term, node); });
      if (picked == node.referents.begin()) continue;
      for (auto each = node.referents.begin(); each != node.referents.end(); ++each) each->rank = each < picked ? 0 : 1;
      return;
    }
  }

  // A name that the knowledge lacks ends the search: the pronoun may well mean that.
  [[nodiscard]] std::vector<Referent> inherited(const std::vector<NodeId>& antecedents, bool from_discourse) const {
    std::vector<Referent> found;
    std::size_t rank = 0;
    const auto offer = [&](TermId term, double sureness, NodeId source, std::size_t later = 0) {
      if (std::ranges::count(found, term, &Referent::term) == 0)
        found.push_back({term, std::min(sureness, confidence::kListed), rank + later, source});
    };
    for (const NodeId id : antecedents) {
      const Node& node = nodes_[id];
      if (node.variable ||
          (node.kind == Node::Kind::kName && !node.dropped && node.referents.empty() && !node.mention->value))
        return found;
      if (node.dropped) continue;
      for (const Referent& referent : node.referents) {
        if (referent.rank == 0 || node.kind == Node::Kind::kPronoun || node.referents.size() <= 2)
          offer(referent.term, referent.confidence, id, referent.rank);
      }
      rank = found.size();
      if (const TermId place = node.mention ? qualifier_of(domain_, *node.mention) : kAny; place != kAny) {
        offer(place, confidence::kListed, kNothing);
        rank = found.size();
      }
    }
    for (const Topic& topic : discourse_.topics()) {
      if (topic.empty() || !from_discourse) break;
      for (const Candidate& candidate : topic) offer(candidate.term, candidate.confidence, kNothing);
      rank = found.size();
    }
    return found;
  }

  [[nodiscard]] bool has_child(NodeId id, auto wanted) const {
    return std::ranges::any_of(nodes_, [&](const Node& other) {
      return other.parent() == id && wanted(other, other.attachments.front().tie);
    });
  }

  static bool is_thing(const Node& node) { return node.is_named() && !(node.mention && node.mention->is_value()); }

  [[nodiscard]] bool is_personal(const Node& pronoun) const {
    const WordPtr& word = items_[pronoun.last].word;
    return word && !pronoun.relative &&
           (word->key == "he" || word->key == "she" || word->key == "his" || word->key == "her" || word->key == "him");
  }

  void drop(std::vector<Referent>& referents, Sort sort) const {
    std::erase_if(referents, [&](const Referent& each) { return sort_of(domain_, each.term) == sort; });
    const std::size_t first_rank = referents.empty() ? 0 : referents.front().rank;
    for (Referent& referent : referents) referent.rank -= std::min(referent.rank, first_rank);
  }

  // After "Anna reports to Tom", "he" need not be the subject, and nothing here says who is a he.
  void doubt_gender(Node& pronoun) const {
    std::vector<Referent>& referents = pronoun.referents;
    if (referents.size() < 2 || referents.front().source != referents[1].source) return;
    const TermId one = referents[0].term;
    const TermId other = referents[1].term;
    const knowledge::Knowledge& knowledge = domain_.knowledge();
    const bool linked =
        !knowledge.match({one, kAny, other}, 1).empty() || !knowledge.match({other, kAny, one}, 1).empty();
    if (linked && are_alike(domain_, one, other)) referents[1].rank = referents[0].rank;
  }

  // The name that a noun is said to be, in "the league that X plays in is Y". Else the noun itself.
  [[nodiscard]] NodeId name_for(NodeId id) const {
    const auto found = std::ranges::find_if(nodes_, [&](const Node& other) {
      if (other.kind != Node::Kind::kName || other.attachments.empty() || other.attachments.front().tie != Tie::kObject)
        return false;
      const Node& verb = nodes_[other.parent()];
      return verb.copula && !verb.negated && verb.parent() == id;
    });
    return nodes_[id].is_named() || found == nodes_.end() ? id : static_cast<NodeId>(found - nodes_.begin());
  }

  // As in "The capital is Paris".
  [[nodiscard]] bool is_equated(NodeId id) const {
    const Node& node = nodes_[id];
    // "X is the name of the owner"
    const Node* above = node.parent() == kNothing ? nullptr : &nodes_[node.parent()];
    if (above != nullptr && above->words.size() == 1 && items_[above->words.front()].word->has(Tag::kTransparent))
      return true;
    if (!node.attachments.empty() && (node.attachments.front().tie == Tie::kSame ||
                                      (node.attachments.front().tie == Tie::kObject && nodes_[node.parent()].copula)))
      return true;
    for (NodeId verb = 0; verb < nodes_.size(); ++verb) {
      const auto is_named_object = [](const Node& object, Tie tie) { return tie == Tie::kObject && is_thing(object); };
      if (nodes_[verb].copula && nodes_[verb].parent() == id && has_child(verb, is_named_object)) return true;
    }
    return false;
  }

  // The B of "A and B" before `id`, if there is one.
  [[nodiscard]] std::vector<NodeId> last_listed(NodeId id) const {
    while (id-- > 0) {
      if (nodes_[id].kind == Node::Kind::kName && nodes_[id].place_in_list > 0) return {id};
    }
    return {};
  }

  // "the same maker as X"
  [[nodiscard]] bool is_compared(NodeId id) const {
    const std::size_t next = nodes_[id].last + 1;
    return items_[nodes_[id].words.front()].word->key == "same" &&
           (nodes_[id].words.size() == 1 || std::ranges::any_of(items_.subspan(next), [](const Item& item) {
              return item.word && item.word->preposition == Preposition::kAs;
            }));
  }

  // "The company" is whichever thing that was named before is one.
  bool resolve_description(NodeId id) {
    Node& node = nodes_[id];
    const auto says_which = [](const Node& child, Tie tie) {
      return tie == Tie::kOwner || tie == Tie::kModifier || (tie == Tie::kSame && child.is_named());
    };
    const Word* before = node.first > 0 ? items_[node.first - 1].word.get() : nullptr;
    const bool possessor = !node.attachments.empty() && node.attachments.front().tie == Tie::kOwner &&
                           before != nullptr && (before->role == Role::kDefinite || before->key == "one-of-the");
    const bool definite = node.determiner == Role::kDefinite || node.determiner == Role::kSpeakers || possessor ||
                          items_[node.first].role() == Role::kDefinite;
    if (!definite || node.words.empty() || has_child(id, says_which) || is_compared(id)) return false;
    const Kinship needed = is_equated(id) ? Kinship::kNamed : Kinship::kImplied;
    const bool is_latter = items_[node.words.front()].word->key == "latter";
    std::vector<Referent> found = is_latter ? inherited(last_listed(id), false) : inherited(node.antecedents, true);
    std::erase_if(found, [&](const Referent& referent) {
      if (!is_latter && needed == Kinship::kNamed && domain_.knowledge().tables_of(referent.term).empty()) return true;
      return std::ranges::any_of(node.words, [&](std::size_t item) {
        const Word& word = *items_[item].word;
        return word.key != "same" && word.key != "latter" &&
               kinship(domain_, referent.term, word, item == node.words.back()) < needed;
      });
    });
    if (found.empty() || (needed == Kinship::kNamed && !node.attachments.empty())) return false;
    const std::size_t first_rank = found.front().rank;
    for (Referent& referent : found) referent.rank -= first_rank;
    node.kind = Node::Kind::kPronoun;
    node.referents = std::move(found);
    node.words.clear();
    return true;
  }

  // For "there" and "where".
  void put_places_first(std::vector<Referent>& referents) const {
    const auto is_place = [&](const Referent& each) { return sort_of(domain_, each.term) == Sort::kPlace; };
    if (referents.empty() || is_place(referents.front()) ||
        !domain_.knowledge().tables_of(referents.front().term).empty())
      return;
    const auto place = std::ranges::find_if(referents, is_place);
    if (place == referents.end()) return;
    for (Referent& other : std::span(referents.begin(), place)) other.rank += place->rank + 1;
    std::rotate(referents.begin(), place, std::next(place));
  }

  void imply(NodeId parent, Tie tie, const std::vector<NodeId>& antecedents) {
    Node pronoun{.kind = Node::Kind::kPronoun,
                 .first = nodes_[parent].first,
                 .last = nodes_[parent].last,
                 .referents = inherited(antecedents, true),
                 .implied = true};
    if (nodes_[parent].kind == Node::Kind::kVerb && tie == Tie::kImplied) put_places_first(pronoun.referents);
    if (pronoun.referents.empty()) return;
    if (tie == Tie::kPredicate) {
      nodes_[parent].attachments.push_back({nodes_.size(), tie});
    } else {
      pronoun.attachments.push_back({parent, tie});
    }
    nodes_.push_back(std::move(pronoun));
  }

  void imply_owner(NodeId id) {
    const Node& node = nodes_[id];
    const auto is_owner = [](const Node& child, Tie tie) { return tie == Tie::kOwner && is_thing(child); };
    const Tie tie = node.attachments.empty() ? Tie::kSame : node.attachments.front().tie;
    const bool stands_alone = tie == Tie::kSame || (tie == Tie::kObject && nodes_[node.parent()].copula);
    if (stands_alone && !has_child(id, is_owner)) imply(id, Tie::kImplied, node.antecedents);
  }

  void imply_for_verb(NodeId id) {
    if (!nodes_[id].antecedents.empty()) imply(id, Tie::kImplied, nodes_[id].antecedents);
    if (nodes_[id].attachments.empty() && !nodes_[id].implied) imply(id, Tie::kPredicate, {});
  }

  const Domain& domain_;
  std::vector<Node>& nodes_;
  std::span<const Item> items_;
  const Discourse& discourse_;
};

}  // namespace

void Discourse::remember(const std::vector<Topic>& topics, std::vector<Topic> group) {
  if (topics.empty()) return;
  asked_ = nullptr;
  std::vector<Topic> merged;
  const auto keep = [&](const Topic& topic) {
    const auto same = [&](const Topic& other) {
      return std::ranges::equal(topic, other, {}, &Candidate::term, &Candidate::term);
    };
    if (merged.size() < kMostTopics && std::ranges::none_of(merged, same)) merged.push_back(topic);
  };
  std::ranges::for_each(topics, keep);
  std::ranges::for_each(topics_, keep);
  topics_ = std::move(merged);
  group_ = std::move(group);
}

TermId qualifier_of(const Domain& domain, const Mention& mention) {
  const std::size_t comma = mention.text.rfind(',');
  if (comma == std::string::npos || mention.value || mention.candidates.empty()) return kAny;
  const knowledge::Knowledge& knowledge = domain.knowledge();
  for (const TermId term : knowledge.named(knowledge::name_key(mention.text.substr(comma)))) {
    if (!knowledge.is_literal(term)) return term;
  }
  return kAny;
}

void resolve_names(const Domain& domain, Tree& tree, std::span<const Item> items, const Discourse& discourse) {
  Resolver(domain, tree, items, discourse).names();
}

std::optional<Statement> resolve_chain(const Domain& domain, Tree& tree, std::span<const Item> items) {
  return Resolver(domain, tree, items, {}).chain();
}

void resolve_descriptions(const Domain& domain, Tree& tree, std::span<const Item> items, const Discourse& discourse) {
  Resolver(domain, tree, items, discourse).descriptions();
}

}  // namespace warrant::claims
