#include <expat.h>

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "base/text.h"
#include "knowledge/limits.h"
#include "knowledge/readers/readers.h"
#include "knowledge/readers/record_tree.h"
#include "knowledge/tables/header.h"
#include "knowledge/tables/words.h"

namespace warrant::knowledge {
namespace {

// Elements and attributes alike become the children of a tree, under their names without a prefix.
class XmlElements {
 public:
  Result<RecordTree> read(std::string_view text) {
    const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(XML_ParserCreate("UTF-8"),
                                                                              XML_ParserFree);
    parser_ = parser.get();
    XML_SetUserData(parser_, this);
    XML_SetElementHandler(parser_, on_open, on_close);
    XML_SetCharacterDataHandler(parser_, on_text);
    XML_SetEntityDeclHandler(parser_, on_entity);
    XML_SetSkippedEntityHandler(parser_, on_skipped_entity);
    open_.emplace_back();
    if (XML_Parse(parser_, text.data(), static_cast<int>(text.size()), 1) == XML_STATUS_OK)
      return std::move(open_[0].children[0]);
    if (!status_) return fail(status_.error());
    return fail("line {}: this is not XML: {}", line(), XML_ErrorString(XML_GetErrorCode(parser_)));
  }

 private:
  [[nodiscard]] std::uint32_t line() const { return static_cast<std::uint32_t>(XML_GetCurrentLineNumber(parser_)); }

  void note(Status outcome) {
    if (outcome || !status_) return;
    status_ = std::move(outcome);
    XML_StopParser(parser_, XML_FALSE);
  }

  static std::string local_name(std::string_view name) { return std::string(name.substr(name.find(':') + 1)); }

  static void on_open(void* handle, const char* name, const char** attributes) {
    auto& reader = *static_cast<XmlElements*>(handle);
    RecordTree& element = reader.open_.emplace_back(RecordTree{.line = reader.line(), .name = local_name(name)});
    for (; *attributes != nullptr; attributes += 2) {
      const std::string_view key = attributes[0];
      if (key.starts_with("xml") || key.starts_with("xsi:")) continue;
      element.children.push_back({.line = element.line, .name = local_name(key), .text = attributes[1]});
    }
    reader.note(kNesting.check(reader.open_.size()));
  }

  static void on_close(void* handle, const char* /*name*/) {
    std::vector<RecordTree>& open = static_cast<XmlElements*>(handle)->open_;
    RecordTree element = std::move(open.back());
    open.pop_back();
    element.text = std::string(trim(element.text));
    open.back().children.push_back(std::move(element));
  }

  static void on_text(void* handle, const char* text, int size) {
    static_cast<XmlElements*>(handle)->open_.back().text.append(text, static_cast<std::size_t>(size));
  }

  static void on_skipped_entity(void* handle, const char* /*name*/, int /*is_parameter*/) {
    auto& reader = *static_cast<XmlElements*>(handle);
    reader.note(fail("line {}: an entity is never expanded; write its text in place", reader.line()));
  }

  static void on_entity(void* handle, const char* name, int is_parameter, const char*, int, const char*, const char*,
                        const char*, const char*) {
    on_skipped_entity(handle, name, is_parameter);
  }

  XML_Parser parser_ = nullptr;
  std::vector<RecordTree> open_;
  Status status_;
};

// XML has no lists, so an element is an item of one if it ever comes twice in such a parent.
class XmlLists {
 public:
  explicit XmlLists(const RecordTree& root) { find_repeats(root); }

  [[nodiscard]] RecordTree shaped(RecordTree element) const {
    if (element.children.empty()) return element;
    RecordTree object{RecordTree::Kind::kObject, element.line, element.name};
    std::map<std::string, std::size_t> lists;
    for (RecordTree& child : element.children) {
      if (is_item(element, child)) {
        const auto [entry, is_new] = lists.try_emplace(child.name, object.children.size());
        if (is_new) object.children.push_back({RecordTree::Kind::kList, child.line, child.name});
        object.children[entry->second].children.push_back(shaped(std::move(child)));
      } else if (!child.text.empty()) {
        // <price currency="EUR">10</price> gives price and price_currency.
        std::vector<RecordTree> attributes = std::exchange(child.children, {});
        for (RecordTree& attribute : attributes) attribute.name = child.name + "_" + attribute.name;
        object.children.push_back(std::move(child));
        for (RecordTree& attribute : attributes) object.children.push_back(shaped(std::move(attribute)));
      } else {
        object.children.push_back(shaped(std::move(child)));
      }
    }
    if (!element.text.empty()) object.children.push_back({.line = element.line, .name = "value", .text = element.text});
    // <offers><offer/><offer/></offers> is the list itself.
    if (object.children.size() != 1 || lists.empty()) return object;
    object.children[0].name = element.name;
    return std::move(object.children[0]);
  }

 private:
  void find_repeats(const RecordTree& element) {
    std::set<std::string_view> seen;
    for (const RecordTree& child : element.children) {
      if (!seen.insert(child.name).second) repeated_.emplace(element.name, child.name);
      find_repeats(child);
    }
  }

  [[nodiscard]] bool is_item(const RecordTree& parent, const RecordTree& child) const {
    if (repeated_.contains({parent.name, child.name})) return true;
    if (child.children.empty()) return false;
    const std::string key = header_key(child.name);
    return is_listed("row element", key) || (key == singular_noun(parent.name) && key != header_key(parent.name));
  }

  std::set<std::pair<std::string, std::string>> repeated_;
};

}  // namespace

Status read_xml_records(std::string_view text, Sink& sink) {
  if (trim(text).empty()) return {};
  RecordTree root = WARRANT_TRY(XmlElements().read(text));
  if (root.children.empty()) return fail("line {}: the XML holds no records", root.line);
  const XmlLists lists(root);
  return add_tables_of(lists.shaped(std::move(root)), sink);
}

}  // namespace warrant::knowledge
