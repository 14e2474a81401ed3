#include "claims/linking/distribution.h"

#include <algorithm>
#include <memory>
#include <tuple>
#include <utility>

namespace warrant::claims {

namespace {

class Distributor {
 public:
  Distributor(Tree tree, const Discourse& discourse) : tree_(std::move(tree)), discourse_(discourse) {}

  std::vector<Tree> run() && {
    for (NodeId id = 0; id < tree_.nodes.size(); ++id) gather(id);
    std::size_t longest = 1;
    for (const auto& [id, members] : groups_) longest = std::max(longest, members.size());
    std::vector<Tree> trees;
    for (std::size_t turn = 1; turn < longest; ++turn) trees.push_back(variant(tree_, turn));
    trees.insert(trees.begin(), variant(std::move(tree_), 0));
    return trees;
  }

 private:
  void gather(NodeId id) {
    Node& node = tree_.nodes[id];
    std::vector<Node> members;
    if (!node.partners.empty()) members.push_back(node);
    for (const NodeId partner : node.partners) {
      members.push_back(tree_.nodes[partner]);
      tree_.nodes[partner].dropped = true;
    }
    if (node.kind == Node::Kind::kPronoun && node.determiner == Role::kPluralPronoun && groups_.empty()) {
      for (const Topic& topic : discourse_.group()) {
        Node& member = members.emplace_back(node);
        member.kind = Node::Kind::kName;
        member.mention = std::make_shared<Mention>(Mention{.text = "they", .candidates = topic});
      }
    }
    if (members.empty()) return;
    if (node.determiner == Role::kBoth && members.size() == 2) node.determiner = Role::kContent;
    groups_.emplace_back(id, std::move(members));
  }

  [[nodiscard]] Tree variant(Tree tree, std::size_t turn) const {
    for (const auto& [id, members] : groups_) {
      const Node& member = members[std::min(turn, members.size() - 1)];
      Node& node = tree.nodes[id];
      std::tie(node.kind, node.mention, node.first, node.last) =
          std::tie(member.kind, member.mention, member.first, member.last);
      node.negated = node.negated || member.negated;
      if (member.determiner == Role::kOnly || member.determiner == Role::kEvery) tree.unread.push_back(member.first);
    }
    if (tree.respectively && !tree.nodes.empty()) keep_place(tree, turn);
    return tree;
  }

  void keep_place(Tree& tree, std::size_t turn) const {
    const auto last = std::ranges::max_element(tree.nodes, {}, &Node::place_in_list);
    if (groups_.size() != 1 || last->place_in_list + 1 != groups_.front().second.size())
      return tree.unread.push_back(last->last);
    const NodeId host = last->parent();
    const Tie tie = last->attachments.empty() ? Tie::kSame : last->attachments.front().tie;
    for (NodeId id = 0; id < tree.nodes.size(); ++id) {
      Node& node = tree.nodes[id];
      const bool listed = node.parent() == host && host != kNothing && node.attachments.front().tie == tie &&
                          id != groups_.front().first;
      if (listed && node.place_in_list != turn) node.dropped = true;
    }
    for (Node& node : tree.nodes) {
      if (node.parent() != kNothing && tree.nodes[node.parent()].dropped) node.dropped = true;
    }
  }

  Tree tree_;
  const Discourse& discourse_;
  std::vector<std::pair<NodeId, std::vector<Node>>> groups_;
};

}  // namespace

std::vector<Tree> distribute(Tree tree, const Discourse& discourse) {
  return Distributor(std::move(tree), discourse).run();
}

}  // namespace warrant::claims
