// Finds the phrase of a sentence that speaks of a set.
#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>

#include "claims/confidence.h"
#include "claims/linking/sets.h"
#include "claims/matching/kinds.h"

namespace warrant::claims {
namespace {

using QuantifierKind = Quantifier::Kind;

class QuantifierFinder {
 public:
  QuantifierFinder(const Domain& domain, Tree& tree, std::span<const Item> items)
      : domain_(domain), knowledge_(domain.knowledge()), nodes_(tree.nodes), items_(items) {}

  // Leaves the tree half changed when it returns nothing.
  std::optional<Quantifier> run(NodeId id) && {
    const Node& node = nodes_[id];
    const bool found = is_superlative(node)              ? read_extreme(id)
                       : node.determiner == Role::kOnly  ? read_only(id)
                       : node.determiner == Role::kEvery ? read_plain(id, QuantifierKind::kAll)
                       : node.determiner == Role::kNone  ? read_plain(id, QuantifierKind::kNone)
                       : node.determiner == Role::kBoth  ? read_all_of(id, 2)
                       : is_described(id)                ? read_all_of(id, 1)
                                                         : read_count(id);
    if (!found) return std::nullopt;
    Node& variable = nodes_[made_.variable];
    variable.kind = Node::Kind::kPronoun;
    variable.variable = true;
    variable.negated = false;
    variable.determiner = Role::kContent;
    variable.referents = {{sample(), confidence::kExact}};
    return std::move(made_);
  }

  [[nodiscard]] bool may_quantify(NodeId id) const {
    const Node& node = nodes_[id];
    if (node.dropped || node.kind == Node::Kind::kVerb) return false;
    if (node.determiner == Role::kEvery || node.determiner == Role::kOnly || node.determiner == Role::kNone)
      return true;
    return node.determiner == Role::kBoth || is_superlative(node) || is_described(id) || number_of(id) != kNothing;
  }

 private:
  [[nodiscard]] const Word& word(std::size_t item) const { return *items_[item].word; }

  [[nodiscard]] bool is_superlative(const Node& node) const {
    return std::ranges::any_of(node.words, [&](std::size_t item) {
      return word(item).degree == Degree::kSuperlative && !domain_.vocabulary().words.contains(word(item).key);
    });
  }

  [[nodiscard]] NodeId child(NodeId id, auto wanted) const {
    const auto found = std::ranges::find_if(
        nodes_, [&](const Node& other) { return !other.dropped && other.parent() == id && wanted(other); });
    return found == nodes_.end() ? kNothing : static_cast<NodeId>(found - nodes_.begin());
  }

  static bool is_tied(const Node& node, Tie tie) {
    return !node.attachments.empty() && node.attachments.front().tie == tie;
  }

  // "The flight to Rome" names a row by its values.
  [[nodiscard]] bool is_described(NodeId id) const {
    const Node& node = nodes_[id];
    if (node.kind != Node::Kind::kNoun || node.determiner != Role::kDefinite || !node.attachments.empty() ||
        node.words.empty() || word(node.words.back()).plural || knowledge_.tables().empty())
      return false;
    const auto is_a_row = [&](const Node& other) {
      return is_tied(other, Tie::kSame) ||
             (!other.referents.empty() && !knowledge_.tables_of(other.referents.front().term).empty());
    };
    const auto is_a_value = [](const Node& other) {
      return other.kind == Node::Kind::kName && !other.referents.empty() && !is_count(other);
    };
    return child(id, is_a_value) != kNothing && child(id, is_a_row) == kNothing;
  }

  static bool is_count(const Node& node) {
    return node.mention && node.mention->value && !node.mention->value->is_date && node.mention->value->units.empty() &&
           !node.mention->value->could_be_year;
  }

  // The "three" of "three products", "three gas giants" or "three of the products".
  [[nodiscard]] NodeId number_of(NodeId id) const {
    const Node& node = nodes_[id];
    if ((is_tied(node, Tie::kBeside) || is_tied(node, Tie::kOwner)) && is_count(nodes_[node.parent()]) &&
        !is_count(node))
      return node.parent();
    return child(id, [&](const Node& other) {
      // "A 20 floor building" counts no buildings.
      const bool describes =
          node.determiner == Role::kIndefinite && !node.words.empty() && !word(node.words.back()).plural;
      return is_tied(other, Tie::kModifier) && is_count(other) && other.first <= node.last && !describes;
    });
  }

  [[nodiscard]] TermId sample() const {
    return made_.table != nullptr
               ? made_.table->rows.front()
               : knowledge_.match({kAny, knowledge::Knowledge::type_relation(), made_.of_class}, 1).front().subject;
  }

  bool range_over(const knowledge::Table* table) {
    if (made_.table != nullptr && made_.table != table) return false;
    made_.table = table;
    return true;
  }

  // Takes the words that name the set off the end of the noun.
  bool take_set_noun(Node& node) {
    std::vector<const Word*> words;
    words.reserve(node.words.size());
    for (const std::size_t item : node.words) words.push_back(&word(item));
    for (std::size_t begin = 0; begin < words.size(); ++begin) {
      if (!names_a_set(std::span(words).subspan(begin))) continue;
      node.words.resize(begin);
      return true;
    }
    return false;
  }

  bool names_a_set(std::span<const Word* const> words) {
    std::vector<const knowledge::Table*> tables;
    for (const knowledge::Table& table : knowledge_.tables()) {
      const auto is_its_noun = [&](const std::string& noun) {
        return std::ranges::equal(words_of(noun), words,
                                  [](const WordPtr& own, const Word* said) { return same_lemma(*own, *said); });
      };
      if (std::ranges::any_of(table.nouns, is_its_noun)) tables.push_back(&table);
    }
    if (!tables.empty()) return tables.size() == 1 && range_over(tables.front());
    if (words.size() == 1 && (words.front()->has(Tag::kAnything) || words.front()->key == "people") &&
        !domain_.vocabulary().has(*words.front())) {
      if (made_.table != nullptr) return true;
      if (knowledge_.tables().size() == 1) return range_over(&knowledge_.tables().front());
    }
    const std::optional<TermId> kind = class_named(domain_, words);
    if (!kind || made_.table != nullptr ||
        knowledge_.match({kAny, knowledge::Knowledge::type_relation(), *kind}, 1).empty())
      return false;
    made_.of_class = *kind;
    return true;
  }

  // "gas giants" are the rows that have that value.
  bool take_set_name(Node& node) {
    if (node.kind != Node::Kind::kName || node.referents.size() != 1) return false;
    const TermId value = node.referents.front().term;
    const std::vector<const RelationSense*> senses = domain_.senses_to(value);
    if (senses.size() != 1 || !senses.front()->relation->from_table) return false;
    const std::vector<const knowledge::Table*> tables =
        knowledge_.tables_of(knowledge_.match({kAny, senses.front()->relation->id, value}, 1).front().subject);
    if (tables.size() != 1 || !range_over(tables.front())) return false;
    made_.conditions.push_back(
        {.sense = senses.front(), .objects = {value}, .said = std::exchange(node.mention, nullptr)});
    return true;
  }

  bool take_set(NodeId id) {
    made_.variable = id;
    if (nodes_[id].kind == Node::Kind::kName) return take_set_name(nodes_[id]);
    const NodeId name =
        child(id, [&](const Node& other) { return is_tied(other, Tie::kSame) && other.last == nodes_[id].last; });
    if (name == kNothing) return take_set_noun(nodes_[id]);
    if (!take_set_name(nodes_[name])) return false;
    absorb(name, id);
    return true;
  }

  // What hung from `id` hangs from `heir` from now on.
  void absorb(NodeId id, NodeId heir) {
    nodes_[id].dropped = true;
    for (NodeId other = 0; other < nodes_.size(); ++other) {
      for (Attachment& attachment : nodes_[other].attachments) {
        if (attachment.parent == id && other != heir) attachment.parent = heir;
      }
    }
  }

  // The words before the set's noun describe each member: "encrypted servers".
  void split_off_adjectives() {
    Node& variable = nodes_[made_.variable];
    if (variable.words.empty()) return;
    Node adjectives{.first = variable.words.front(),
                    .last = variable.words.back(),
                    .words = std::exchange(variable.words, {}),
                    .attachments = {{made_.variable, Tie::kSame}}};
    nodes_.push_back(std::move(adjectives));
  }

  // "There are", and "we have" where nobody has said who we are, only introduce the set.
  void drop_existential() {
    const NodeId id = made_.variable;
    const NodeId verb = child(
        id, [&](const Node& other) { return other.copula && other.words.empty() && other.last < nodes_[id].first; });
    if (verb == kNothing) return;
    made_.negated = nodes_[verb].negated;
    absorb(verb, id);
  }

  bool read_plain(NodeId id, QuantifierKind kind) {
    made_.kind = kind;
    if (!take_set(id)) return false;
    // "Not all", or "all ... are not", which can mean either.
    made_.negated = kind == QuantifierKind::kAll && nodes_[id].negated;
    if (child(id, [](const Node& other) { return other.finite && other.negated; }) != kNothing) return false;
    if (kind == QuantifierKind::kNone) drop_existential();
    split_off_adjectives();
    return true;
  }

  bool read_all_of(NodeId id, std::size_t size) {
    made_.size = size;
    return !nodes_[id].negated && read_plain(id, QuantifierKind::kAll) && made_.table != nullptr;
  }

  bool read_count(NodeId id) {
    const NodeId number = number_of(id);
    if (nodes_[id].negated || nodes_[number].negated || !take_set(id)) return false;
    made_.count = nodes_[number].mention;
    if (nodes_[id].parent() == number) {
      nodes_[id].attachments = nodes_[number].attachments;
      nodes_[id].first = nodes_[number].first;
    }
    // "Does not make three products" denies the number, not the making.
    if (nodes_[id].parent() != kNothing && nodes_[nodes_[id].parent()].negated) return false;
    absorb(number, id);
    drop_existential();
    split_off_adjectives();
    return true;
  }

  bool take_holder(NodeId id) {
    const std::vector<Referent>& referents = nodes_[id].referents;
    if (referents.empty() || (referents.size() > 1 && referents[1].rank == 0)) return false;
    made_.holder = referents.front();
    const std::vector<const knowledge::Table*> tables = knowledge_.tables_of(made_.holder.term);
    if (tables.size() == 1) range_over(tables.front());
    return true;
  }

  // The verb and the name across from the phrase in "X is the ...", "the ... is X" or "X has the ...".
  [[nodiscard]] std::pair<NodeId, NodeId> across_from(NodeId id) const {
    const auto is_thing = [&](NodeId other) {
      return other != kNothing && nodes_[other].is_named() && !nodes_[other].referents.empty();
    };
    const NodeId above = nodes_[id].parent();
    if (is_tied(nodes_[id], Tie::kSame) && is_thing(above)) return {kNothing, above};
    if (is_tied(nodes_[id], Tie::kObject) && is_thing(nodes_[above].parent())) return {above, nodes_[above].parent()};
    const NodeId verb = child(id, [](const Node& other) { return other.copula && other.finite; });
    const NodeId name =
        verb == kNothing ? kNothing : child(verb, [](const Node& other) { return is_tied(other, Tie::kObject); });
    return is_thing(name) && !domain_.senses_from(nodes_[name].referents.front().term).empty()
               ? std::pair(verb, name)
               : std::pair(kNothing, kNothing);
  }

  // The holder stays in the sentence only if more is said of it.
  void detach_holder(NodeId id, NodeId verb, NodeId name) {
    if (nodes_[id].parent() == verb || nodes_[id].parent() == name) nodes_[id].attachments.clear();
    if (verb != kNothing) {
      made_.negated = nodes_[verb].negated;
      if (nodes_[name].parent() == verb) nodes_[name].attachments.clear();
      absorb(verb, id);
    }
    for (Node& other : nodes_) {
      // What describes the set cannot be read as describing the holder instead.
      if (other.parent() != id) continue;
      other.attachments.resize(1);
      const std::size_t preposition = other.attachments.front().preposition;
      // "X is the lightest, at 8 kg"
      if (other.mention && other.mention->is_value() && preposition != kNothing && word(preposition).key == "at")
        other.attachments = {{name, Tie::kBeside}};
    }
    if (nodes_[name].attachments.empty()) nodes_[name].implied = true;
  }

  bool read_only(NodeId id) {
    made_.kind = QuantifierKind::kOnly;
    made_.variable = id;
    if (nodes_[id].negated) return false;
    if (nodes_[id].is_named()) return nodes_[id].attachments.empty() && take_holder(id) && made_.table != nullptr;
    const auto [verb, name] = across_from(id);
    if (name == kNothing || (verb != kNothing && !nodes_[verb].words.empty()) || !take_holder(name) || !take_set(id))
      return false;
    detach_holder(id, verb, name);
    split_off_adjectives();
    return true;
  }

  // "of all the planets"
  void take_set_after(NodeId id) {
    const NodeId set = child(id, [&](const Node& other) {
      return other.kind == Node::Kind::kNoun && other.attachments.front().preposition != kNothing;
    });
    if (set == kNothing) return;
    const Preposition sense = word(nodes_[set].attachments.front().preposition).preposition;
    Node rest = nodes_[set];
    if ((sense == Preposition::kOf || sense == Preposition::kAmong) && take_set_noun(rest) && rest.words.empty())
      absorb(set, id);
  }

  // "The invoice with the highest amount" is "the highest-amount invoice".
  NodeId join_to_host(NodeId id) {
    const Node& node = nodes_[id];
    const NodeId host = node.parent();
    if (!is_tied(node, Tie::kPreposition) || node.negated || nodes_[host].kind != Node::Kind::kNoun ||
        word(node.attachments.front().preposition).preposition != Preposition::kWith)
      return id;
    nodes_[host].words.insert(nodes_[host].words.begin(), node.words.begin(), node.words.end());
    absorb(id, host);
    return host;
  }

  bool read_extreme(NodeId id) {
    made_.kind = QuantifierKind::kExtreme;
    id = join_to_host(id);
    const auto [verb, name] = across_from(id);
    if (nodes_[id].negated || (name != kNothing && !take_holder(name))) return false;
    const bool has_set = take_set(id);
    take_set_after(id);
    if ((made_.table == nullptr && made_.of_class == kAny) || (!has_set && name == kNothing)) return false;
    std::vector<Slot> slots;
    for (const NodeId owner : {id, verb}) {
      if (owner == kNothing) continue;
      for (const std::size_t item : nodes_[owner].words) slots.push_back({item, &word(item), owner});
    }
    const std::optional<Measure> measure = measure_for(domain_, sample(), slots);
    if (!measure) return false;
    made_.measure = *measure;
    nodes_[id].words.clear();
    if (name != kNothing) detach_holder(id, verb, name);
    return true;
  }

  const Domain& domain_;
  const knowledge::Knowledge& knowledge_;
  std::vector<Node>& nodes_;
  std::span<const Item> items_;
  Quantifier made_;
};

}  // namespace

std::optional<Quantifier> take_quantifier(const Domain& domain, Tree& tree, std::span<const Item> items) {
  for (NodeId id = 0; id < tree.nodes.size(); ++id) {
    if (!QuantifierFinder(domain, tree, items).may_quantify(id)) continue;
    Tree changed = tree;
    if (std::optional<Quantifier> found = QuantifierFinder(domain, changed, items).run(id)) {
      tree = std::move(changed);
      return found;
    }
  }
  return std::nullopt;
}

}  // namespace warrant::claims
