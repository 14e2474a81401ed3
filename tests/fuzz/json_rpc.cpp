// A JSON-RPC message, as MCP and as A2A, through the real broker to a tool that only repeats its arguments.
#include "serve/json_rpc.h"

#include "base/random.h"
#include "fuzz/fuzz.h"
#include "serve/a2a/endpoint.h"
#include "serve/mcp/protocol.h"

namespace warrant::fuzz {
namespace {

broker::ToolTable repeating_tool() {
  constexpr std::string_view kSchema = R"({"type": "object", "additionalProperties": false, "properties": {
    "claim": {"type": "string"}, "reference": {"type": "string"}, "limit": {"type": "integer", "minimum": 1},
    "triples": {"type": "array", "items": {"type": "array", "minItems": 3, "items": {"type": "string"}}},
    "flags": {"type": "object", "additionalProperties": {"type": "string"}},
    "args_json": {"type": "string", "contentMediaType": "application/json"}}})";
  broker::ToolTable table;
  table.add({.name = "check_claim",
             .input_schema = must(parse_json(kSchema)).as_object(),
             .open = true,
             .handle = [](broker::Call& call) { return call.arguments(); }});
  return table;
}

struct Daemon {
  // NOLINTNEXTLINE(cppcoreguidelines-special-member-functions): there is one, and it is never copied.
  ~Daemon() { std::filesystem::remove_all(state); }

  Path state = std::filesystem::temp_directory_path() / ("warrant-fuzz-" + random_hex(8));
  std::unique_ptr<broker::Broker> door =
      must(broker::Broker::open(must(ledger::Ledger::open({state})), repeating_tool()));
  serve::EventLog log{serve::LogLevel::kError, serve::LogFormat::kText};
  serve::Gateway gateway{*door, log};
};

}  // namespace

void try_input(std::string_view input) {
  static Daemon daemon;
  const broker::Caller caller = broker::Caller::anonymous();
  const Json id = serve::RpcIdFinder().feed(input).id();
  const std::size_t half = input.size() / 2;
  WARRANT_CHECK(serve::RpcIdFinder().feed(input.substr(0, half)).feed(input.substr(half)).id() == id);
  if (auto message = serve::parse_rpc_text(input)) {
    const Json answer = serve::answer_mcp(daemon.gateway, caller, *std::move(message), nullptr).message;
    WARRANT_CHECK(!answer.is_object() ||
                  answer.get_object().contains("result") != answer.get_object().contains("error"));
  }
  const serve::HttpRequest request{
      .method = "POST", .path = "/a2a/", .headers = {{"Content-Type", "application/json"}}, .body = std::string(input)};
  WARRANT_CHECK(serve::post_a2a(daemon.gateway, caller, request, "http://127.0.0.1").status < 500);
}

}  // namespace warrant::fuzz
