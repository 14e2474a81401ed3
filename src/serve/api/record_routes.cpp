#include "serve/api/record_routes.h"

#include <algorithm>

#include "base/clock.h"
#include "base/encoding.h"
#include "base/text.h"
#include "broker/versions.h"

namespace warrant::serve {
namespace {

constexpr std::int64_t kUsualItems = 100;
constexpr std::int64_t kMostItems = 500;

// Nothing if the parameter is there and is not a whole number.
std::optional<std::int64_t> integer_parameter(const Visit& visit, std::string_view name) {
  const std::string text = visit.request.parameter(name).value_or("");
  return text.empty() ? 0 : parse_integer(text);
}

std::optional<std::uint64_t> page_limit(const Visit& visit) {
  const auto asked = integer_parameter(visit, "limit");
  if (!asked) return std::nullopt;
  return *asked < 1 ? kUsualItems : std::min(*asked, kMostItems);
}

HttpResponse malformed_ref(std::string_view what) {
  return bad_request(fmt::format("{} must be \"sha256:\" and 64 hex digits", what));
}

JsonObject entry_to_json(const ledger::Summary& summary) {
  JsonObject shown = ledger::entry_json(summary.entry);
  shown["tool"] = summary.tool;
  shown["status"] = summary.status;
  shown["time"] = format_timestamp(summary.time);
  return shown;
}

JsonObject held_to_json(const ledger::Ledger::Held& held) {
  JsonObject shown = ledger::object_json(held.object);
  shown["provenance"] = fmt::format("entry:{}", held.entry);
  return shown;
}

Result<HttpResponse> object_response(const Visit& visit, const ledger::Object& object, JsonObject shown) {
  if (const auto payload = visit.request.parameter("payload"); payload == "true" || payload == "1") {
    if (ledger::is_source(object.kind))
      return error_response(403, "Forbidden",
                            "no token reads the stored knowledge; a verdict holds the facts that it cites");
    const auto bytes = WARRANT_TRY(visit.gateway.ledger().payload(object));
    shown["payload"] = to_base64(*bytes);
  }
  return json_response(std::move(shown));
}

HttpResponse items_response(JsonArray items) { return json_response(JsonObject{{"items", std::move(items)}}); }

// The world rows of the caller's episode, newest first, up to the first that `wanted` accepts.
// They are not indexed, because an index of them would outlive an erasure.
Result<std::optional<JsonObject>> find_world(const Visit& visit, const std::function<bool(const JsonObject&)>& wanted,
                                             std::optional<std::uint64_t> limit = {}) {
  constexpr std::string_view kFound = "found";
  std::optional<JsonObject> found;
  const Status scanned =
      visit.gateway.ledger().scan({.episode = visit.caller.episode, .newest_first = true, .limit = limit},
                                  [&](const ledger::Record& record) -> Status {
                                    JsonObject world = ledger::world_row(record.entry, record.output.hash);
                                    if (!wanted(world)) return {};
                                    found = std::move(world);
                                    return fail_with(kFound, "the scan can stop");
                                  });
  if (!scanned && !found) return fail(scanned.error());
  return found;
}

}  // namespace

Result<HttpResponse> get_head(const Visit& visit) {
  const auto world = WARRANT_TRY(find_world(visit, [](const JsonObject&) { return true; }, 1));
  if (!world) return not_found("this episode has no entry yet");
  return text_response(std::string(string_at(*world, "ref").value_or("")));
}

Result<HttpResponse> get_world(const Visit& visit) {
  const auto hash = Digest::from_ref(visit.name);
  if (!hash) return malformed_ref("a world's ref");
  const std::string ref = hash->ref();
  const auto world =
      WARRANT_TRY(find_world(visit, [&](const JsonObject& row) { return string_at(row, "ref") == ref; }));
  return world ? json_response(*world) : not_found("this episode has no such world");
}

Result<HttpResponse> get_log(const Visit& visit) {
  const auto from = integer_parameter(visit, "from");
  const auto limit = page_limit(visit);
  if (!from || *from < 0 || !limit) return bad_request("from and limit must be whole numbers, and from not negative");
  const ledger::Filter filter{
      .from = static_cast<ledger::Index>(*from), .episode = visit.caller.episode, .limit = limit};
  JsonArray items;
  for (const ledger::Summary& each : WARRANT_TRY(visit.gateway.ledger().list(filter))) {
    items.emplace_back(entry_to_json(each));
  }
  return items_response(std::move(items));
}

Result<HttpResponse> get_entry(const Visit& visit) {
  const auto number = parse_integer(visit.name);
  if (!number || *number < 0) return bad_request("an entry's index must be a whole number, zero or more");
  const auto index = static_cast<ledger::Index>(*number);
  ledger::Filter filter{.from = index, .before = index + 1};
  // The genesis belongs to no episode, and every chain starts there.
  if (index != 0) filter.episode = visit.caller.episode;
  const auto found = WARRANT_TRY(visit.gateway.ledger().list(filter));
  if (found.empty()) return not_found(fmt::format("this episode has no entry {}", index));
  return json_response(entry_to_json(found.front()));
}

Result<HttpResponse> get_object(const Visit& visit) {
  const auto hash = Digest::from_ref(visit.name);
  if (!hash) return malformed_ref("an object's ref");
  if (const auto held = WARRANT_TRY(visit.gateway.ledger().find(*hash, visit.caller.episode))) {
    return object_response(visit, held->object, held_to_json(*held));
  }
  const broker::Broker& door = visit.gateway.broker();
  const auto version = broker::find_version(door.tools(), door.visible_tools(visit.caller), *hash);
  if (!version) return not_found("this episode has no such object");
  JsonObject shown = ledger::object_json(*version);
  shown["provenance"] = "daemon";
  return object_response(visit, *version, std::move(shown));
}

Result<HttpResponse> get_objects_of_kind(const Visit& visit) {
  const auto limit = page_limit(visit);
  if (!limit) return bad_request("limit must be a whole number");
  const std::string cursor = visit.request.parameter("after").value_or("");
  const auto after = Digest::from_ref(cursor);
  if (!after && !cursor.empty()) return malformed_ref("after");
  JsonArray items;
  for (const auto& held :
       WARRANT_TRY(visit.gateway.ledger().of_kind(visit.name, after, *limit, visit.caller.episode))) {
    items.emplace_back(held_to_json(held));
  }
  return items_response(std::move(items));
}

Result<HttpResponse> get_receipt(const Visit& visit) {
  constexpr std::string_view kWorldPrefix = "rest:";
  const std::string_view key = visit.name.substr(visit.name.starts_with(kWorldPrefix) ? kWorldPrefix.size() : 0);
  JsonObject receipt{{"invocationId", visit.name}, {"state", "not-started"}};
  if (const auto reply = WARRANT_TRY(visit.gateway.broker().stored_reply(visit.caller, key))) {
    const auto record = WARRANT_TRY(visit.gateway.ledger().read(reply->entry));
    receipt["state"] = reply->ending == broker::Ending::kIndeterminate ? "indeterminate" : "resolved";
    receipt["entryIndex"] = reply->entry;
    if (record && !record->erased_by) receipt["resultRef"] = record->output.ref();
  }
  return json_response(std::move(receipt));
}

}  // namespace warrant::serve
