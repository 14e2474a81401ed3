#include "claims/matching/paths.h"

#include <algorithm>
#include <utility>

namespace warrant::claims {
namespace {

constexpr std::size_t kMostHops = 4;
constexpr std::size_t kMostPathsPerNode = 60;

struct Edge {
  NodeId other = kNothing;
  Use use;
};

class PathFinder {
 public:
  PathFinder(const Tree& tree, std::span<const Item> items) : nodes_(tree.nodes), items_(items), edges_(nodes_.size()) {
    for (NodeId id = 0; id < nodes_.size(); ++id) {
      for (std::size_t choice = 0; choice < nodes_[id].attachments.size(); ++choice) {
        const NodeId parent = nodes_[id].attachments[choice].parent;
        if (parent == kNothing || parent == id || nodes_[id].dropped || nodes_[parent].dropped) continue;
        edges_[id].push_back({parent, {id, choice}});
        edges_[parent].push_back({id, {id, choice}});
      }
    }
  }

  std::optional<std::vector<Path>> run() && {
    for (NodeId id = 0; id < nodes_.size(); ++id) {
      if (nodes_[id].is_named()) extend({.stops = {id}});
    }
    if (is_exhausted()) return std::nullopt;
    return std::move(paths_);
  }

 private:
  [[nodiscard]] bool is_exhausted() const { return steps_ > kMostPathsPerNode * (nodes_.size() + 10); }
  [[nodiscard]] const Attachment& attachment(Use use) const { return nodes_[use.node].attachments[use.choice]; }

  [[nodiscard]] const Word* preposition_of(Use use) const {
    return attachment(use).preposition == kNothing ? nullptr : items_[attachment(use).preposition].word.get();
  }

  static bool visits(const Path& path, NodeId id) {
    return std::ranges::count(path.stops, id) != 0 || std::ranges::count(path.hops, id, &Hop::verb) != 0;
  }

  static bool may_take(const Path& path, const Edge& edge) {
    return !visits(path, edge.other) && std::ranges::count(path.uses, edge.use.node, &Use::node) == 0;
  }

  void extend(const Path& path) {
    if (path.hops.size() == kMostHops || is_exhausted()) return;
    for (const Edge& edge : edges_[path.stops.back()]) {
      if (!may_take(path, edge)) continue;
      Path longer = path;
      longer.uses.push_back(edge.use);
      if (nodes_[edge.other].kind == Node::Kind::kVerb) {
        cross_verb(longer, edge);
      } else {
        arrive(std::move(longer), plain_hop(edge), edge.other);
      }
    }
  }

  [[nodiscard]] Hop plain_hop(const Edge& edge) const {
    Hop hop{.kind = Hop::Kind::kPreposition,
            .forward = edge.use.node == edge.other,
            .preposition = preposition_of(edge.use)};
    if (hop.preposition != nullptr) return hop;
    const Tie tie = attachment(edge.use).tie;
    hop.kind = tie == Tie::kOwner      ? Hop::Kind::kOwner
               : tie == Tie::kModifier ? Hop::Kind::kModifier
               : tie == Tie::kBeside   ? Hop::Kind::kBeside
               : tie == Tie::kImplied  ? Hop::Kind::kImplied
                                       : Hop::Kind::kSame;
    return hop;
  }

  void cross_verb(const Path& path, const Edge& in) {
    const NodeId verb = in.other;
    if (in.use.node == verb && !nodes_[verb].words.empty()) {
      arrive(path, {.kind = Hop::Kind::kVerb, .verb = verb}, verb);
    }
    for (const Edge& out : edges_[verb]) {
      if (!may_take(path, out)) continue;
      if (const std::optional<Hop> hop = verb_hop(verb, in.use, out.use)) {
        Path longer = path;
        longer.uses.push_back(out.use);
        arrive(std::move(longer), *hop, out.other);
      }
    }
  }

  [[nodiscard]] std::optional<Hop> verb_hop(NodeId id, Use in, Use out) const {
    // The subject governs the object, and both govern the rest.
    const auto rank = [&](Use use) { return use.node == id ? 0 : attachment(use).tie == Tie::kObject ? 1 : 2; };
    if (rank(in) == rank(out)) return std::nullopt;
    const Node& verb = nodes_[id];
    const bool forward = rank(in) < rank(out);
    const Use dependent = forward ? out : in;
    Hop hop{Hop::Kind::kVerb, forward, id, preposition_of(dependent), rank(in) != 0 && rank(out) != 0};
    if (attachment(dependent).tie == Tie::kImplied) hop.preposition = preposition_in().get();
    if (hop.from_object) return verb.copula || verb.have ? std::nullopt : std::optional(hop);
    if (hop.preposition == nullptr && verb.copula) hop.kind = Hop::Kind::kSame;
    if (hop.preposition == nullptr && verb.have) hop.kind = Hop::Kind::kHas;
    if (hop.preposition != nullptr && (verb.have || (verb.copula && !has_main_verb(verb))))
      hop.kind = Hop::Kind::kPreposition;
    return hop;
  }

  [[nodiscard]] bool has_main_verb(const Node& verb) const {
    return std::ranges::any_of(verb.words, [&](std::size_t item) { return items_[item].word->entry.verb > 0; });
  }

  void arrive(Path path, const Hop& hop, NodeId stop) {
    ++steps_;
    path.hops.push_back(hop);
    path.stops.push_back(stop);
    if (nodes_[stop].kind == Node::Kind::kNoun) extend(path);
    // Each path between two names is found from both ends.
    if (nodes_[stop].is_named() && stop < path.stops.front()) return;
    finish(path);
    paths_.push_back(std::move(path));
  }

  void finish(Path& path) const {
    Few<NodeId> all = path.stops;
    for (const Hop& hop : path.hops) {
      if (hop.verb != kNothing && hop.verb != path.stops.back()) all.push_back(hop.verb);
      if (hop.preposition != nullptr && hop.preposition->key == "without") ++path.negations;
    }
    for (const NodeId id : all) {
      // "Not Brightwell" denies only what it hangs from.
      const bool reaches = nodes_[id].attachments.empty() || !nodes_[id].is_named() ||
                           std::ranges::count(path.uses, id, &Use::node) != 0;
      path.negations += nodes_[id].negated && reaches ? 1 : 0;
      for (const std::size_t item : nodes_[id].words) path.slots.push_back({item, items_[item].word.get(), id});
    }
    for (const NodeId id : all) add_asides(path, id);
  }

  // "the language spoken"
  [[nodiscard]] bool is_lone_participle(NodeId id) const {
    return nodes_[id].kind == Node::Kind::kVerb && (!nodes_[id].finite || nodes_[id].passive) &&
           std::ranges::all_of(edges_[id],
                               [&](const Edge& edge) { return edge.use.node == id || nodes_[edge.other].implied; });
  }

  // The "user" of "1 user" is about that number alone.
  [[nodiscard]] bool has_its_own_name(NodeId noun) const {
    return std::ranges::any_of(edges_[noun], [&](const Edge& edge) {
      return edge.use.node != noun && edge.use.choice == 0 && nodes_[edge.other].kind == Node::Kind::kName &&
             attachment(edge.use).tie == Tie::kModifier;
    });
  }

  void add_asides(Path& path, NodeId host) const {
    for (const Edge& edge : edges_[host]) {
      const Node& aside = nodes_[edge.other];
      if (edge.use.node != edge.other || aside.negated ||
          (aside.kind != Node::Kind::kNoun && !is_lone_participle(edge.other)))
        continue;
      if (std::ranges::count(path.slots, edge.other, &Slot::node) != 0 || has_its_own_name(edge.other)) continue;
      for (const std::size_t item : aside.words)
        path.slots.push_back({item, items_[item].word.get(), edge.other, edge.use});
    }
  }

  const std::vector<Node>& nodes_;
  std::span<const Item> items_;
  std::vector<Few<Edge>> edges_;
  std::vector<Path> paths_;
  std::size_t steps_ = 0;

  static const WordPtr& preposition_in() {
    static const WordPtr kIn = word_for("in");
    return kIn;
  }
};

}  // namespace

Path Path::reversed() const {
  Path back = *this;
  std::ranges::reverse(back.stops);
  std::ranges::reverse(back.hops);
  for (Hop& hop : back.hops) hop.forward = !hop.forward;
  return back;
}

std::optional<std::vector<Path>> paths_of(const Tree& tree, std::span<const Item> items) {
  return PathFinder(tree, items).run();
}

}  // namespace warrant::claims
