// `read_record`: an episode's own entries and objects, for an agent that wants to know what really happened.
#include <algorithm>
#include <utility>

#include "base/clock.h"
#include "base/encoding.h"
#include "base/limit.h"
#include "base/unicode.h"
#include "tools/worktree/workbench.h"

namespace warrant::tools {
namespace {

constexpr std::int64_t kUsualEntryPage = 100;
constexpr std::int64_t kLargestEntryPage = 500;
constexpr std::size_t kObjectPageBytes = kMiB;

Result<JsonObject> own_entries(const broker::Call& call) {
  const auto size = static_cast<std::size_t>(
      std::min(integer_at(call.arguments(), "limit").value_or(kUsualEntryPage), kLargestEntryPage));
  ledger::Filter filter;
  filter.from = integer_at(call.arguments(), "from").value_or(0);
  filter.episode = call.caller().episode;
  filter.limit = size + 1;
  JsonObject result{{"ok", true}};
  JsonArray entries;
  for (const ledger::Summary& summary : WARRANT_TRY(call.ledger().list(filter))) {
    if (entries.size() == size) {
      result["next_from"] = summary.entry.index;
      break;
    }
    entries.emplace_back(JsonObject{{"index", summary.entry.index},
                                    {"time", format_timestamp(summary.time)},
                                    {"tool", summary.tool},
                                    {"status", summary.status}});
  }
  result["entries"] = std::move(entries);
  return result;
}

Result<JsonObject> own_entry(const broker::Call& call, ledger::Index index) {
  const std::optional<ledger::Record> record = WARRANT_TRY(call.ledger().read(index));
  // One answer for both, so that nothing is learnt about other episodes.
  if (!record || record->invocation.episode != call.caller().episode) {
    return broker::refusal(
        fmt::format("this episode has no entry {}; call read_record without arguments to list its entries", index));
  }
  JsonObject entry = ledger::entry_json(record->entry);
  entry["index"] = index;
  entry["time"] = format_timestamp(record->invocation.time);
  entry["tool"] = record->invocation.tool;
  entry["status"] = record->invocation.status;
  entry["facts"] = record->invocation.facts;
  for (const auto& [name, object] : {std::pair("input", &record->input), std::pair("output", &record->output)}) {
    entry[fmt::format("{}_ref", name)] = object->ref();
    if (WARRANT_TRY(call.ledger().payload(*object))->size() <= kObjectPageBytes) {
      JsonObject value = WARRANT_TRY(call.ledger().json(*object));
      entry[name] = std::move(value);
    }
  }
  JsonArray effects;
  for (const ledger::Object& effect : record->effects) effects.emplace_back(effect.ref());
  entry["effects"] = std::move(effects);
  JsonArray attachments;
  for (const ledger::Attachment& attachment : record->attachments) {
    attachments.emplace_back(JsonObject{{"name", attachment.name}, {"ref", attachment.object.ref()}});
  }
  entry["attachments"] = std::move(attachments);
  return JsonObject{{"ok", true}, {"entry", std::move(entry)}};
}

Result<JsonObject> own_object(const broker::Call& call, std::string_view ref) {
  const std::optional<Digest> hash = Digest::from_ref(ref);
  if (!hash) return broker::refusal(R"(argument "ref" must be "sha256:" and 64 hex digits)");
  const auto held = WARRANT_TRY(call.ledger().find(*hash, call.caller().episode));
  if (!held)
    return broker::refusal(fmt::format("this episode has no object {}; take a ref from one of its entries", ref));
  if (ledger::is_source(held->object.kind))
    return broker::refusal("the stored knowledge is the operator's; a verdict holds the facts that it cites");
  const auto payload = WARRANT_TRY(call.ledger().payload(held->object));
  const std::size_t offset = std::min<std::size_t>(integer_at(call.arguments(), "offset").value_or(0), payload->size());
  const std::string_view page = utf8_prefix(std::string_view(*payload).substr(offset), kObjectPageBytes);
  JsonObject object = ledger::object_json(held->object);
  object["entry"] = held->entry;
  object["size"] = payload->size();
  JsonObject result{{"ok", true}};
  const bool is_text = is_valid_utf8(page) && (!page.empty() || offset == payload->size());
  const std::string_view bytes = is_text ? page : std::string_view(*payload).substr(offset, kObjectPageBytes);
  object[is_text ? "text" : "base64"] = is_text ? std::string(bytes) : to_base64(bytes);
  if (offset + bytes.size() < payload->size()) result["next_offset"] = offset + bytes.size();
  result["object"] = std::move(object);
  return result;
}

}  // namespace

void add_record_tool(broker::ToolTable& table) {
  broker::Tool tool =
      worktree_tool("read_record", "Read the record", kWorkspaceRead,
                    "Reads this episode's own record. Without arguments it lists the entries; give entry for one call "
                    "in full, or ref for an object such as a file's earlier content.",
                    {{"entry", "integer", "An entry's index, as in provenance.entry_index"},
                     {"ref", "string", "An object's sha256: reference"},
                     {"from", "integer", "Where the list starts"},
                     {"limit", "integer", "The list's length; 100 by default, at most 500"},
                     {"offset", "integer", "Where to go on in a large object"}},
                    {{"ok", "boolean"},
                     {"entries", "array"},
                     {"next_from", "integer"},
                     {"entry", "object"},
                     {"object", "object"},
                     {"next_offset", "integer"}});
  for (const char* name : {"entry", "from", "offset"}) argument_schema(tool, name)["minimum"] = 0;
  argument_schema(tool, "limit")["minimum"] = 1;
  tool.plan = [](const JsonObject& arguments) -> std::optional<std::string> {
    if (arguments.contains("entry") && arguments.contains("ref")) return R"(give "entry" or "ref", not both)";
    return std::nullopt;
  };
  tool.handle = [](broker::Call& call) {
    if (const auto index = integer_at(call.arguments(), "entry")) return own_entry(call, *index);
    if (const auto ref = string_at(call.arguments(), "ref")) return own_object(call, *ref);
    return own_entries(call);
  };
  table.add(std::move(tool));
}

}  // namespace warrant::tools
