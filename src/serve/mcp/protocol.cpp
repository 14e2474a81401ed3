#include "serve/mcp/protocol.h"

#include <algorithm>
#include <array>

#include "base/embedded.h"
#include "base/encoding.h"
#include "base/text.h"
#include "serve/guide.h"
#include "serve/limits.h"

namespace warrant::serve {
namespace {

constexpr std::string_view kStatelessRevision = "2026-07-28";
// Newest first.
constexpr std::array<std::string_view, 4> kHandshakeRevisions{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};
constexpr std::string_view kLastRevisionWithBatches = "2025-03-26";

constexpr std::string_view kVersionKey = "io.modelcontextprotocol/protocolVersion";
constexpr std::string_view kCapabilitiesKey = "io.modelcontextprotocol/clientCapabilities";
constexpr std::string_view kServerInfoKey = "io.modelcontextprotocol/serverInfo";

constexpr int kResourceNotFound = -32002;
constexpr int kHeaderMismatch = -32020;
constexpr int kUnsupportedRevision = -32022;

constexpr std::string_view kGuideUri = "warrant://guide";
constexpr std::string_view kInstructions =
    "warrant checks claims against the operator's data and records every call. Check a statement with check_claim "
    "before you pass it on; when it is rejected, `detail` says what to change and lookup shows what is known. A result "
    "with `refused` will be refused again unless you change the call. On denied:budget, stop and tell the operator. "
    "The resource warrant://guide has the rest.";

bool is_handshake_revision(std::string_view revision) {
  return std::ranges::find(kHandshakeRevisions, revision) != kHandshakeRevisions.end();
}

tl::unexpected<RpcError> unsupported_revision(std::string_view requested) {
  return rpc_error(kUnsupportedRevision,
                   fmt::format("unsupported protocol version \"{}\"; use {}, or open with `initialize` and one of {}",
                               requested, kStatelessRevision, join(kHandshakeRevisions, ", ")),
                   JsonObject{{"supported", json_strings(std::array{kStatelessRevision})}, {"requested", requested}});
}

JsonObject server_info() { return {{"name", "warrant"}, {"version", version()}}; }

JsonObject server_capabilities() { return {{"tools", JsonObject()}, {"resources", JsonObject()}}; }

// A header value that is not plain ASCII travels as =?base64?...?=.
std::optional<std::string> decode_header(const std::optional<std::string>& header) {
  if (!header) return std::nullopt;
  constexpr std::string_view kOpening = "=?base64?";
  const std::string_view value = trim(*header);
  if (!value.starts_with(kOpening) || !value.substr(kOpening.size()).ends_with("?=")) return std::string(value);
  return from_base64(value.substr(kOpening.size(), value.size() - kOpening.size() - 2));
}

// One request and its answer.
// In a batch, a call may have waited for others since the token was checked.
enum class Sent : std::uint8_t { kAlone, kInBatch };

class McpExchange {
 public:
  McpExchange(Gateway& gateway, const broker::Caller& caller, RpcMessage request, const McpHeaders* headers, Sent sent)
      : gateway_(gateway), caller_(caller), request_(std::move(request)), headers_(headers), sent_(sent) {
    if (const JsonObject* meta = object_at(request_.params, "_meta")) meta_ = *meta;
    stateless_ = meta_.contains(kVersionKey) || request_.method == "server/discover" ||
                 (headers_ != nullptr && headers_->version == kStatelessRevision);
  }

  McpAnswer answer() && {
    if (auto admitted = admit(); !admitted) return {rpc_response(*request_.id, tl::unexpected(admitted.error())), 400};
    RpcResult<JsonObject> outcome = dispatch();
    if (outcome && stateless_) {
      (*outcome)["resultType"] = "complete";
      (*outcome)["_meta"] = JsonObject{{kServerInfoKey, server_info()}};
    }
    const int status = !outcome && stateless_ && outcome.error().code == kMethodNotFound ? 404 : 200;
    return {rpc_response(*request_.id, std::move(outcome)), status};
  }

 private:
  [[nodiscard]] RpcResult<void> admit() const {
    if (!stateless_) {
      const bool named = headers_ != nullptr && headers_->version && request_.method != "initialize";
      if (named && !is_handshake_revision(*headers_->version)) return unsupported_revision(*headers_->version);
      return {};
    }
    const auto revision = string_at(meta_, kVersionKey);
    if (!revision) return rpc_error(kInvalidParams, fmt::format("params._meta needs the string \"{}\"", kVersionKey));
    if (headers_ != nullptr && headers_->version != *revision) return mismatch("MCP-Protocol-Version", *revision);
    if (*revision != kStatelessRevision) return unsupported_revision(*revision);
    if (object_at(meta_, kCapabilitiesKey) == nullptr) {
      return rpc_error(kInvalidParams, fmt::format("params._meta needs the object \"{}\"", kCapabilitiesKey));
    }
    if (headers_ == nullptr) return {};
    if (headers_->method != request_.method) return mismatch("Mcp-Method", request_.method);
    const auto name = subject();
    if (name && decode_header(headers_->name) != *name) return mismatch("Mcp-Name", *name);
    return {};
  }

  static tl::unexpected<RpcError> mismatch(std::string_view header, std::string_view expected) {
    return rpc_error(kHeaderMismatch, fmt::format("the {} header must match the body: \"{}\"", header, expected));
  }

  [[nodiscard]] std::optional<std::string_view> subject() const {
    if (request_.method == "tools/call") return string_at(request_.params, "name");
    if (request_.method == "resources/read") return string_at(request_.params, "uri");
    return std::nullopt;
  }

  RpcResult<JsonObject> dispatch() {
    const std::string& method = request_.method;
    if (method == "tools/call") return call_tool();
    if (method == "tools/list") return list("tools", tools());
    if (method == "resources/list") return list("resources", resources());
    if (method == "resources/templates/list") return list("resourceTemplates", {});
    if (method == "resources/read") return read_resource();
    if (method == "server/discover") return discover();
    if (method == "initialize" && !stateless_) return initialize();
    if (method == "ping" && !stateless_) return JsonObject();
    return rpc_error(kMethodNotFound, fmt::format("method not found: {}", method));
  }

  [[nodiscard]] JsonObject initialize() const {
    const std::string_view asked = string_at(request_.params, "protocolVersion").value_or("");
    return {{"protocolVersion", is_handshake_revision(asked) ? asked : kHandshakeRevisions.front()},
            {"capabilities", server_capabilities()},
            {"serverInfo", server_info()},
            {"instructions", kInstructions}};
  }

  [[nodiscard]] JsonObject discover() const {
    return uncached({{"supportedVersions", json_strings(std::array{kStatelessRevision})},
                     {"capabilities", server_capabilities()},
                     {"instructions", kInstructions}});
  }

  // What a client sees depends on its token, which can be revoked at any moment.
  [[nodiscard]] JsonObject uncached(JsonObject result) const {
    if (stateless_) {
      result["ttlMs"] = 0;
      result["cacheScope"] = "private";
    }
    return result;
  }

  // Everything goes on one page, because older clients never ask for a second.
  [[nodiscard]] RpcResult<JsonObject> list(std::string_view member, JsonArray items) const {
    const Json* cursor = request_.params.if_contains("cursor");
    if (cursor != nullptr && !cursor->is_null() && *cursor != "") {
      return rpc_error(kInvalidParams, "unknown cursor: the list has one page");
    }
    return uncached({{member, std::move(items)}});
  }

  [[nodiscard]] JsonArray tools() const {
    JsonArray described;
    for (const broker::Tool* tool : gateway_.broker().visible_tools(caller_)) described.emplace_back(describe(*tool));
    return described;
  }

  static JsonArray resources() {
    JsonArray described;
    described.emplace_back(JsonObject{{"uri", kGuideUri},
                                      {"name", "AGENTS.md"},
                                      {"description", "How to work through warrant, and your tools"},
                                      {"mimeType", "text/markdown"}});
    return described;
  }

  [[nodiscard]] RpcResult<JsonObject> read_resource() const {
    const auto uri = subject();
    if (!uri) return rpc_error(kInvalidParams, R"("uri" must be a string)");
    if (*uri != kGuideUri) {
      return rpc_error(stateless_ ? kInvalidParams : kResourceNotFound, "resource not found",
                       JsonObject{{"uri", *uri}});
    }
    JsonArray contents;
    contents.emplace_back(JsonObject{{"uri", kGuideUri},
                                     {"mimeType", "text/markdown"},
                                     {"text", agent_guide(gateway_.broker().visible_tools(caller_), "")}});
    return uncached({{"contents", std::move(contents)}});
  }

  RpcResult<broker::Request> read_call() {
    const auto name = subject();
    if (!name) return rpc_error(kInvalidParams, R"("name" must be a string that names a tool)");
    broker::Request call{.tool = std::string(*name), .transport = "mcp", .just_authenticated = sent_ == Sent::kAlone};
    if (Json* arguments = request_.params.if_contains("arguments"); arguments != nullptr && !arguments->is_null()) {
      if (!arguments->is_object()) return rpc_error(kInvalidParams, R"("arguments" must be an object)");
      call.arguments = std::move(arguments->get_object());
    }
    if (headers_ != nullptr) call.idempotency_key = headers_->idempotency_key.value_or("");
    // A key that went unnoticed would let a retry act twice, so both common spellings count.
    for (const std::string_view spelling : {"idempotency_key", "idempotencyKey"}) {
      if (!meta_.contains(spelling)) continue;
      const auto key = string_at(meta_, spelling);
      if (!key) return rpc_error(kInvalidParams, fmt::format("_meta.{} must be a string", spelling));
      call.idempotency_key = *key;
    }
    call.reference = string_at(meta_, "reference").value_or("");
    return call;
  }

  RpcResult<JsonObject> call_tool() {
    const auto call = read_call();
    if (!call) return tl::unexpected(call.error());
    auto reply = gateway_.call(caller_, *call);
    if (!reply) return host_failure(reply.error());
    if (reply->ending == broker::Ending::kUnknownTool) {
      return rpc_error(kInvalidParams, fmt::format("unknown tool \"{}\"", call->tool));
    }
    if (reply->ending == broker::Ending::kKeyInUse) return rpc_error(kInvalidParams, refusal_of(*reply));

    const broker::Tool* tool = gateway_.broker().tools().find(call->tool);
    const bool is_brief = reply->ending == broker::Ending::kOk && tool != nullptr && tool->brief;
    const std::string text = is_brief ? tool->brief(reply->body) : to_json(reply->body);
    JsonObject result;
    result["content"].emplace_array().emplace_back(JsonObject{{"type", "text"}, {"text", text}});
    if (reply->is_error()) result["isError"] = true;
    if (const Json* provenance = reply->body.if_contains("provenance")) result["provenance"] = *provenance;
    result["structuredContent"] = std::move(reply->body);
    return result;
  }

  Gateway& gateway_;
  const broker::Caller& caller_;
  RpcMessage request_;
  const McpHeaders* headers_;
  Sent sent_;
  JsonObject meta_;
  bool stateless_ = false;
};

McpAnswer malformed(Json id, RpcError error) {
  return {rpc_response(std::move(id), tl::unexpected(std::move(error))), 400};
}

McpAnswer answer_one(Gateway& gateway, const broker::Caller& caller, Json message, const McpHeaders* headers,
                     Sent sent) {
  Json id = rpc_id_of(message);
  auto request = read_rpc_message(std::move(message));
  if (!request) return malformed(std::move(id), std::move(request.error()));
  if (!request->id) return {nullptr, 202};
  return McpExchange(gateway, caller, *std::move(request), headers, sent).answer();
}

}  // namespace

McpAnswer answer_mcp(Gateway& gateway, const broker::Caller& caller, Json message, const McpHeaders* headers) {
  JsonArray* batch = message.if_array();
  if (batch == nullptr) return answer_one(gateway, caller, std::move(message), headers, Sent::kAlone);
  if (batch->empty()) return malformed(nullptr, {kInvalidRequest, "the batch is empty"});
  if (headers != nullptr && headers->version > kLastRevisionWithBatches) {
    return malformed(nullptr, {kInvalidRequest, "this protocol version has no batches; send one message at a time"});
  }
  if (const auto fits = kBatchSize.check(batch->size()); !fits) {
    return malformed(nullptr, {kInvalidRequest, fits.error().message});
  }
  JsonArray answers;
  for (Json& each : *batch) {
    McpAnswer answer = answer_one(gateway, caller, std::move(each), headers, Sent::kInBatch);
    if (!answer.message.is_null()) answers.push_back(std::move(answer.message));
  }
  if (answers.empty()) return {nullptr, 202};
  return {std::move(answers), 200};
}

}  // namespace warrant::serve
