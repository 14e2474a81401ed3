// The agents of a program and the ways to find one: by parent and name, up the scope chain, or by
// the end of its path. None of them takes longer for the presence of unrelated agents.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_set.hpp>

#include "agents/tree/node.h"
#include "base/result.h"

namespace warrant::agents {

// References to nodes stay valid as the tree grows.
class Tree {
 public:
  // Agents' ids follow from `program_id` and their paths, so they survive a restart.
  explicit Tree(std::string program_id);
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;

  Node& operator[](NodeId id) { return nodes_[index_of(id)]; }
  const Node& operator[](NodeId id) const { return nodes_[index_of(id)]; }
  // One past the last node.
  [[nodiscard]] NodeId end() const { return NodeId{static_cast<std::uint32_t>(nodes_.size())}; }

  void reserve(std::size_t count);
  NodeId add(Node node);
  void remove_last();
  // Puts `node` in the place of one whose name no other has.
  void replace(NodeId id, Node node);

  [[nodiscard]] bool has_name(std::string_view name) const { return by_name_.contains(Key{kNoNode, name}); }
  [[nodiscard]] NodeId child(NodeId parent, std::string_view name) const;
  // The first part of a dotted path is sought in `scope` and then in each ancestor within its VM.
  [[nodiscard]] NodeId resolve(NodeId scope, std::string_view path) const;
  // A whole path, or an end of one that only one `eligible` agent has. A failure says what to write instead.
  Result<NodeId> find(std::string_view path, const std::function<bool(NodeId)>& eligible) const;

  // The declared ones, without error agents.
  void for_each_child(NodeId parent, const std::function<void(NodeId)>& visit) const;
  [[nodiscard]] bool within(NodeId id, NodeId scope) const;
  // An agent sees its own VM and those that it hosts.
  [[nodiscard]] bool sees(NodeId viewer, NodeId id) const { return within(id, (*this)[viewer].scope->vm->node); }

  [[nodiscard]] std::string path(NodeId id) const;
  [[nodiscard]] std::string path(NodeId parent, std::string_view name) const;
  // Its name, or its path if another has that name too.
  [[nodiscard]] std::string handle(NodeId id) const;
  // The 128-bit id, as a UUID.
  [[nodiscard]] std::string uuid(NodeId id) const { return uuid_of_path(path(id)); }
  [[nodiscard]] std::string uuid_of_path(std::string_view path) const;
  // {id, name} of each agent from the root down to this one.
  [[nodiscard]] JsonArray chain(NodeId id) const;

 private:
  struct Key {
    NodeId parent;
    std::string_view name;
  };
  // Lets a set of ids be searched by name, so that names are stored once.
  struct Naming {
    using is_transparent = void;
    const Tree* tree = nullptr;
    bool by_parent = false;

    [[nodiscard]] static Key key(Key given) { return given; }
    [[nodiscard]] Key key(NodeId id) const { return {by_parent ? (*tree)[id].parent : kNoNode, (*tree)[id].name}; }
    std::size_t operator()(const auto& item) const {
      return std::hash<std::string_view>()(key(item).name) + index_of(key(item).parent);
    }
    bool operator()(const auto& a, const auto& b) const {
      return key(a).parent == key(b).parent && key(a).name == key(b).name;
    }
  };
  using Index = boost::unordered_flat_set<NodeId, Naming, Naming>;

  void link(NodeId id);
  void unlink(NodeId id);
  [[nodiscard]] NodeId descend(NodeId from, std::string_view path) const;
  [[nodiscard]] bool path_ends_with(NodeId id, std::string_view ending) const;
  [[nodiscard]] std::string suggest(std::string_view name, const std::function<bool(NodeId)>& eligible) const;

  std::string program_id_;
  std::deque<Node> nodes_;
  Index by_parent_;
  Index by_name_;  // the last agent of each name
};

}  // namespace warrant::agents
