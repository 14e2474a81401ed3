#include "knowledge/readers/record_tree.h"

#include <unordered_map>

#include "base/json.h"
#include "base/text.h"
#include "knowledge/readers/records.h"

namespace warrant::knowledge {
namespace {

using ValueLines = std::unordered_map<const Json*, std::uint32_t>;

// Room is reserved first, so that no value moves once its line is noted.
Status fill_json(const RecordTree& tree, Json& value, ValueLines& lines) {
  lines[&value] = tree.line;
  if (tree.kind == RecordTree::Kind::kList) {
    JsonArray& list = value.emplace_array();
    list.reserve(tree.children.size());
    for (const RecordTree& child : tree.children) WARRANT_TRY(fill_json(child, list.emplace_back(nullptr), lines));
  } else if (tree.kind == RecordTree::Kind::kObject) {
    JsonObject& object = value.emplace_object();
    object.reserve(tree.children.size());
    for (const RecordTree& child : tree.children) {
      if (object.contains(child.name)) return fail("line {}: \"{}\" is given twice", child.line, child.name);
      WARRANT_TRY(fill_json(child, object[child.name], lines));
    }
  } else if (tree.kind == RecordTree::Kind::kNumber) {
    value = parse_double(tree.text).value_or(0);
  } else if (!tree.text.empty()) {
    value = tree.text;
  }
  return {};
}

}  // namespace

Status add_tables_of(const RecordTree& tree, Sink& sink) {
  Json root;
  ValueLines lines;
  WARRANT_TRY(fill_json(tree, root, lines));
  RecordTables tables(sink);
  WARRANT_TRY(tables.add_document(root, [&](const Json& value) {
    const auto found = lines.find(&value);
    return found == lines.end() ? 0 : found->second;
  }));
  return tables.finish();
}

}  // namespace warrant::knowledge
