#include "agents/tree/tree.h"

#include <algorithm>
#include <utility>

#include "base/encoding.h"
#include "base/text.h"
#include "base/unicode.h"
#include "lang/tardy/limits.h"
#include "lang/tardy/report.h"

namespace warrant::agents {
namespace {

constexpr std::size_t kNamesakesShown = 5;
// A suggestion compares against each of these, so in a huge program it looks at the first only.
constexpr std::uint32_t kNamesCompared = 2000;

std::string_view last_part(std::string_view path) { return path.substr(path.rfind('.') + 1); }

}  // namespace

Tree::Tree(std::string program_id)
    : program_id_(std::move(program_id)),
      by_parent_(0, Naming{this, true}, Naming{this, true}),
      by_name_(0, Naming{this, false}, Naming{this, false}) {}

void Tree::reserve(std::size_t count) {
  by_parent_.reserve(count);
  by_name_.reserve(count);
}

NodeId Tree::add(Node node) {
  const NodeId id = end();
  nodes_.push_back(std::move(node));
  if (id != kRoot) link(id);
  return id;
}

void Tree::remove_last() {
  unlink(NodeId{index_of(end()) - 1});
  nodes_.pop_back();
}

void Tree::replace(NodeId id, Node node) {
  unlink(id);
  (*this)[id] = std::move(node);
  link(id);
}

void Tree::link(NodeId id) {
  by_parent_.insert(id);
  const auto [namesake, is_first] = by_name_.insert(id);
  if (is_first) return;
  (*this)[id].namesake = *namesake;
  by_name_.erase(namesake);
  by_name_.insert(id);
}

void Tree::unlink(NodeId id) {
  by_parent_.erase(id);
  by_name_.erase(id);
  if ((*this)[id].namesake != kNoNode) by_name_.insert((*this)[id].namesake);
}

NodeId Tree::child(NodeId parent, std::string_view name) const {
  const auto found = by_parent_.find(Key{parent, name});
  return found == by_parent_.end() ? kNoNode : *found;
}

NodeId Tree::descend(NodeId from, std::string_view path) const {
  while (true) {
    const std::size_t dot = path.find('.');
    from = child(from, path.substr(0, dot));
    if (from == kNoNode || dot == std::string_view::npos) return from;
    path.remove_prefix(dot + 1);
  }
}

NodeId Tree::resolve(NodeId scope, std::string_view path) const {
  const std::string_view first = path.substr(0, path.find('.'));
  const NodeId edge = (*this)[scope].scope->vm->node;
  while (child(scope, first) == kNoNode) {
    if (scope == edge) return kNoNode;
    scope = (*this)[scope].parent;
  }
  return descend(scope, path);
}

bool Tree::path_ends_with(NodeId id, std::string_view ending) const {
  for (; id != kRoot && (*this)[id].name == last_part(ending); id = (*this)[id].parent) {
    if (ending.size() == (*this)[id].name.size()) return true;
    ending.remove_suffix((*this)[id].name.size() + 1);
  }
  return false;
}

Result<NodeId> Tree::find(std::string_view path, const std::function<bool(NodeId)>& eligible) const {
  if (const NodeId exact = descend(kRoot, path); exact != kNoNode && eligible(exact)) return exact;
  std::vector<NodeId> found;
  const auto last = by_name_.find(Key{kNoNode, last_part(path)});
  for (NodeId id = last == by_name_.end() ? kNoNode : *last; id != kNoNode && found.size() < kNamesakesShown;
       id = (*this)[id].namesake) {
    if (path_ends_with(id, path) && eligible(id)) found.push_back(id);
  }
  if (found.size() == 1) return found.front();
  if (found.empty()) {
    return fail("there is no agent `{}`; {}", utf8_prefix(path, 2 * lang::tardy::kNameSize.value),
                suggest(last_part(path), eligible));
  }
  std::vector<std::string> paths;
  for (auto id = found.rbegin(); id != found.rend(); ++id) paths.push_back(this->path(*id));
  return fail("several agents are called `{}`; write a path, such as {}", path, join_in_words(paths, "or"));
}

std::string Tree::suggest(std::string_view name, const std::function<bool(NodeId)>& eligible) const {
  std::vector<std::string> names;
  for (NodeId id = following(kRoot); id < std::min(end(), NodeId{kNamesCompared}); id = following(id)) {
    if (eligible(id)) names.emplace_back((*this)[id].name);
  }
  const std::string near = lang::tardy::did_you_mean(name, names);
  return near.empty() ? "list_agents shows them" : near;
}

void Tree::for_each_child(NodeId parent, const std::function<void(NodeId)>& visit) const {
  const NodeId last = std::min((*this)[parent].end, end());
  for (NodeId id = following(parent); id < last; id = (*this)[id].end) visit(id);
}

bool Tree::within(NodeId id, NodeId scope) const {
  if (id == scope) return true;
  const NodeId placed = (*this)[id].type == Type::kError ? (*this)[id].parent : id;
  return placed >= scope && placed < (*this)[scope].end;
}

std::string Tree::path(NodeId id) const { return id == kRoot ? "" : path((*this)[id].parent, (*this)[id].name); }

std::string Tree::path(NodeId parent, std::string_view name) const {
  return parent == kRoot ? std::string(name) : path(parent).append(".").append(name);
}

std::string Tree::handle(NodeId id) const {
  const bool alone = id != kRoot && (*this)[id].namesake == kNoNode && *by_name_.find(id) == id;
  return alone ? std::string((*this)[id].name) : path(id);
}

std::string Tree::uuid_of_path(std::string_view path) const {
  Digest hash = Sha256().update(program_id_).update("\n").update(path).finish();
  // RFC 9562, version 8.
  hash.bytes[6] = (hash.bytes[6] & 0x0F) | 0x80;
  hash.bytes[8] = (hash.bytes[8] & 0x3F) | 0x80;
  std::string text = to_hex(hash.view().substr(0, 16));
  for (const std::size_t dash : {8, 13, 18, 23}) text.insert(dash, 1, '-');
  return text;
}

JsonArray Tree::chain(NodeId id) const {
  JsonArray links = id == kRoot ? JsonArray() : chain((*this)[id].parent);
  links.push_back(JsonObject{{"id", uuid(id)}, {"name", (*this)[id].name}});
  return links;
}

}  // namespace warrant::agents
