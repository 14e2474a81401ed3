#include "tools/checkout/changes.h"

#include <map>
#include <utility>

#include "base/encoding.h"
#include "base/unicode.h"

namespace warrant::tools {

void put_path(JsonObject& item, std::string_view path) {
  item["path"] = repair_utf8(path);
  if (!is_valid_utf8(path)) item["path_hex"] = to_hex(path);
}

std::string path_in(const JsonObject& item) {
  if (const auto hex = string_at(item, "path_hex")) return from_hex(*hex).value_or("");
  return std::string(string_at(item, "path").value_or(""));
}

JsonArray changes_json(const std::vector<RecordedChange>& changes) {
  JsonArray items;
  for (const RecordedChange& change : changes) {
    JsonObject item;
    put_path(item, change.path);
    item["change"] = !change.before ? "created" : !change.after ? "deleted" : "modified";
    if (change.before) item["before"] = change.before->ref();
    if (change.after) item["after"] = change.after->ref();
    if (change.kind == os::FileKind::kExecutable) item["mode"] = "executable";
    if (change.kind == os::FileKind::kSymlink) item["mode"] = "symlink";
    if (!change.moved_from.empty()) item["moved_from"] = repair_utf8(change.moved_from);
    if (!change.moved_to.empty()) item["moved_to"] = repair_utf8(change.moved_to);
    items.emplace_back(std::move(item));
  }
  return items;
}

std::vector<RecordedChange> changes_in(const JsonObject& facts) {
  std::vector<RecordedChange> changes;
  const JsonArray* items = array_at(facts, "changes");
  if (items == nullptr) return changes;
  for (const Json& value : *items) {
    const JsonObject* item = value.if_object();
    if (item == nullptr) continue;
    RecordedChange& change = changes.emplace_back();
    change.path = path_in(*item);
    change.before = Digest::from_ref(string_at(*item, "before").value_or(""));
    change.after = Digest::from_ref(string_at(*item, "after").value_or(""));
    if (string_at(*item, "mode") == "executable") change.kind = os::FileKind::kExecutable;
    if (string_at(*item, "mode") == "symlink") change.kind = os::FileKind::kSymlink;
  }
  return changes;
}

ledger::Attachment old_content(std::string_view path, ledger::Object object) {
  return {"old:" + repair_utf8(path), std::move(object)};
}

ledger::Attachment new_content(std::string_view path, ledger::Object object) {
  return {"new:" + repair_utf8(path), std::move(object)};
}

ledger::Attachment piece_of_content(Piece piece, std::string_view path, std::string bytes) {
  return {(piece == Piece::kWritten ? "written:" : "appended:") + repair_utf8(path),
          ledger::Object::of(kFileObject, std::move(bytes))};
}

Result<std::unordered_map<Digest, std::string>> join_pieces(const ledger::Ledger& ledger,
                                                            const ledger::Record& record) {
  std::map<std::string, std::string> files;
  for (const auto& [name, object] : record.attachments) {
    const std::string kind = name.substr(0, name.find(':') + 1);
    if (kind != "old:" && kind != "written:" && kind != "appended:") continue;
    std::string& content = files[name.substr(kind.size())];
    if (kind != "appended:") content.clear();
    content += *WARRANT_TRY(ledger.payload(object));
  }
  std::unordered_map<Digest, std::string> contents;
  for (auto& [path, content] : files) {
    const Digest digest = sha256(content);
    contents.emplace(digest, std::move(content));
  }
  return contents;
}

}  // namespace warrant::tools
