#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"
#include "knowledge/limits.h"
#include "knowledge/readers/readers.h"
#include "knowledge/readers/record_tree.h"
#include "knowledge/sources/inflater.h"
#include "knowledge/sources/yaml_parser.h"

namespace warrant::knowledge {
namespace {

// Scalars stay as written and are typed by their column, so that Norway's NO is not false.
class YamlTree {
 public:
  explicit YamlTree(std::size_t file_size) : file_size_(file_size) {
    open_.push_back({{.kind = RecordTree::Kind::kList}});
  }

  Status take(const yaml_event_t& event) {
    const auto line = static_cast<std::uint32_t>(event.start_mark.line + 1);
    switch (event.type) {
      case YAML_SEQUENCE_START_EVENT:
        open_.push_back({{RecordTree::Kind::kList, line}, yaml_text(event.data.sequence_start.anchor)});
        return kNesting.check(open_.size());
      case YAML_MAPPING_START_EVENT:
        open_.push_back({{RecordTree::Kind::kObject, line}, yaml_text(event.data.mapping_start.anchor)});
        return kNesting.check(open_.size());
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT: {
        Open done = std::move(open_.back());
        open_.pop_back();
        merge_defaults(done.tree);
        return add(std::move(done.tree), done.anchor);
      }
      case YAML_SCALAR_EVENT:
        return add(scalar(event, line), yaml_text(event.data.scalar.anchor));
      case YAML_ALIAS_EVENT: {
        const auto known = anchors_.find(yaml_text(event.data.alias.anchor));
        if (known == anchors_.end()) return fail("line {}: the alias names no anchor", line);
        WARRANT_TRY(count_copy(known->second, open_.size()));
        return add(known->second, "");
      }
      default:
        return {};
    }
  }

  // One item for each document.
  RecordTree& documents() { return open_[0].tree; }

 private:
  struct Open {
    RecordTree tree;
    std::string anchor;
    std::optional<std::string> key;
  };

  static RecordTree scalar(const yaml_event_t& event, std::uint32_t line) {
    RecordTree tree{.line = line, .text = yaml_text(event.data.scalar.value)};
    if (event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE) return tree;
    if (tree.text == "~" || equals_ignoring_case(tree.text, "null")) tree.text.clear();
    // Only here would a column be in doubt whether the point groups thousands.
    if (tree.text.size() > 4 && tree.text[tree.text.size() - 4] == '.' && parse_double(tree.text))
      tree.kind = RecordTree::Kind::kNumber;
    return tree;
  }

  // "<<: *defaults"
  static void merge_defaults(RecordTree& object) {
    const auto merged = std::ranges::find(object.children, "<<", &RecordTree::name);
    if (merged == object.children.end()) return;
    RecordTree defaults = std::move(*merged);
    object.children.erase(merged);
    const bool is_list = defaults.kind == RecordTree::Kind::kList;
    for (RecordTree& source : is_list ? std::span(defaults.children) : std::span(&defaults, 1)) {
      for (RecordTree& member : source.children) {
        if (std::ranges::count(object.children, member.name, &RecordTree::name) == 0)
          object.children.push_back(std::move(member));
      }
    }
  }

  // Aliases of aliases can grow without bound, in size and in depth.
  Status count_copy(const RecordTree& tree, std::size_t depth) {
    WARRANT_TRY(kNesting.check(depth));
    WARRANT_TRY(check_inflation(file_size_, copied_ += sizeof tree + tree.name.size() + tree.text.size()));
    for (const RecordTree& child : tree.children) WARRANT_TRY(count_copy(child, depth + 1));
    return {};
  }

  Status add(RecordTree tree, const std::string& anchor) {
    if (!anchor.empty()) {
      WARRANT_TRY(count_copy(tree, 0));
      anchors_[anchor] = tree;
    }
    Open& parent = open_.back();
    if (parent.tree.kind == RecordTree::Kind::kObject && !parent.key) {
      if (tree.kind > RecordTree::Kind::kNumber) return fail("line {}: a key must be plain text", tree.line);
      parent.key = std::move(tree.text);
      return {};
    }
    tree.name = std::exchange(parent.key, std::nullopt).value_or("");
    parent.tree.children.push_back(std::move(tree));
    return {};
  }

  std::size_t file_size_;
  std::uint64_t copied_ = 0;
  std::vector<Open> open_;
  std::map<std::string, RecordTree> anchors_;
};

}  // namespace

Status read_yaml(std::string_view text, Sink& sink) {
  WARRANT_TRY(load_libyaml());
  YamlParser parser(text);
  YamlTree tree(text.size());
  while (WARRANT_TRY(parser.advance()) != YAML_STREAM_END_EVENT) WARRANT_TRY(tree.take(parser.event()));
  std::vector<RecordTree>& documents = tree.documents().children;
  std::erase_if(documents,
                [](const RecordTree& each) { return each.kind == RecordTree::Kind::kText && each.text.empty(); });
  if (documents.empty()) return {};
  return add_tables_of(documents.size() == 1 ? documents[0] : tree.documents(), sink);
}

}  // namespace warrant::knowledge
