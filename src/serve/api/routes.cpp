#include "serve/api/routes.h"

#include <algorithm>
#include <array>

#include "base/digest.h"
#include "base/embedded.h"
#include "ledger/proof/encoding.h"
#include "serve/a2a/card.h"
#include "serve/a2a/endpoint.h"
#include "serve/api/record_routes.h"
#include "serve/api/tool_routes.h"
#include "serve/guide.h"
#include "serve/json_rpc.h"
#include "serve/mcp/endpoint.h"

namespace warrant::serve {
namespace {

using TokenStatus = broker::Authentication::Status;

// Answers without the store, so that an outage of the database does not get the daemon restarted.
Result<HttpResponse> get_health(const Visit& visit) {
  const ledger::Location& location = visit.gateway.ledger().location();
  return json_response(
      JsonObject{{"status", "ok"},
                 {"daemon_version", version()},
                 {"db_path", location.url.empty() ? location.folder.string() : std::string("postgresql")},
                 {"interpreter_ref", ledger::this_release().ref()},
                 {"interpreter_version", version()}});
}

Result<HttpResponse> get_readiness(const Visit& visit) {
  WARRANT_TRY(visit.gateway.probe());
  if (visit.gateway.knowledge_is_stale()) {
    return error_response(503, "Stale", "the knowledge is stale: a change cannot be loaded; the daemon's log says why");
  }
  return json_response(JsonObject{{"status", "ready"}});
}

Result<HttpResponse> get_metrics(const Visit& visit) {
  const auto entries = visit.gateway.probe();
  return HttpResponse{200, "text/plain; version=0.0.4; charset=utf-8",
                      visit.gateway.metrics().render(entries ? std::optional(*entries) : std::nullopt)};
}

// Needs no token, so it leaves out the tools that are named after a program's values.
Result<HttpResponse> get_guide(const Visit& visit) {
  std::vector<const broker::Tool*> tools;
  for (const broker::Tool& tool : visit.gateway.broker().tools().tools()) {
    if (!tool.from_program) tools.push_back(&tool);
  }
  return text_response(agent_guide(tools, visit.base_url));
}

Result<HttpResponse> get_card(const Visit& visit) {
  if (!visit.request.header("Authorization")) return json_response(public_agent_card(visit.base_url));
  return json_response(agent_card(visit.gateway.broker().visible_tools(visit.caller), visit.base_url));
}

Result<HttpResponse> route_mcp(const Visit& visit) { return post_mcp(visit.gateway, visit.caller, visit.request); }
Result<HttpResponse> route_a2a(const Visit& visit) {
  return post_a2a(visit.gateway, visit.caller, visit.request, visit.base_url);
}

enum class Needs : std::uint8_t { kNothing, kTokenIfGiven, kScraper, kToken, kEpisode };
// Each protocol's clients expect to be turned away in its own words.
enum class Speaks : std::uint8_t { kJson, kMcp, kA2a };

struct Route {
  std::string_view method;
  std::string_view path;  // A final "*" stands for the rest. The first route that fits is taken.
  Needs needs;
  Result<HttpResponse> (*handle)(const Visit&);
  Speaks speaks = Speaks::kJson;
};

constexpr std::array kRoutes{
    Route{"POST", "/mcp", Needs::kToken, route_mcp, Speaks::kMcp},
    Route{"POST", "/a2a", Needs::kToken, route_a2a, Speaks::kA2a},
    Route{"POST", "/v1/tools/*", Needs::kToken, post_tool},
    Route{"GET", "/v1/tools", Needs::kToken, get_tools},
    Route{"GET", "/v1/session", Needs::kToken, get_session},
    Route{"GET", "/v1/registry/*", Needs::kToken, get_registry},
    Route{"GET", "/v1/receipts/*", Needs::kToken, get_receipt},
    Route{"GET", "/v1/head", Needs::kEpisode, get_head},
    Route{"GET", "/v1/log", Needs::kEpisode, get_log},
    Route{"GET", "/v1/log/*", Needs::kEpisode, get_entry},
    Route{"GET", "/v1/objects/by-semantic-id/*", Needs::kEpisode, get_objects_of_kind},
    Route{"GET", "/v1/objects/*", Needs::kEpisode, get_object},
    Route{"GET", "/v1/worlds/*", Needs::kEpisode, get_world},
    Route{"GET", "/.well-known/agent-card.json", Needs::kTokenIfGiven, get_card},
    Route{"GET", "/.well-known/agent.json", Needs::kTokenIfGiven, get_card},
    Route{"GET", "/metrics", Needs::kScraper, get_metrics},
    Route{"GET", "/v1/health", Needs::kNothing, get_health},
    Route{"GET", "/v1/ready", Needs::kNothing, get_readiness},
    Route{"GET", "/AGENTS.md", Needs::kNothing, get_guide},
};

// The route, and what the path has in place of its "*".
std::pair<const Route*, std::string_view> find_route(std::string_view path) {
  if (path.ends_with('/')) path.remove_suffix(1);
  for (const Route& route : kRoutes) {
    if (route.path == path) return {&route, {}};
    const std::string_view prefix = route.path.substr(0, route.path.size() - 1);
    if (route.path.ends_with('*') && path.starts_with(prefix)) return {&route, path.substr(prefix.size())};
  }
  return {};
}

Result<broker::Authentication> authenticate_request(Gateway& gateway, const Route& route, const HttpRequest& request) {
  const auto header = request.header("Authorization");
  if (!header) return broker::Authentication{.status = TokenStatus::kAbsent};
  const auto token = bearer_token(*header);
  if (!token) return broker::Authentication{.status = TokenStatus::kMalformed};
  return route.needs == Needs::kScraper ? gateway.authenticate_scraper(*token) : gateway.authenticate(*token);
}

HttpResponse unauthorized(const Route& route, const HttpRequest& request, TokenStatus status) {
  const TokenRefusal why = explain(status);
  if (route.speaks == Speaks::kMcp) return text_response(fmt::format("{}\n", why.message), 401);
  if (route.speaks == Speaks::kA2a) return json_response(a2a_token_error(request, status), 401);
  return error_response(status == TokenStatus::kMalformed ? 400 : 401, why.error_class, why.message);
}

HttpResponse unavailable(const Route& route, const HttpRequest& request, const Error& error) {
  if (route.speaks == Speaks::kJson) return error_response(503, "Unavailable", error.message);
  return json_response(rpc_response(RpcIdFinder().feed(request.body).id(), host_failure(error)), 503);
}

HttpResponse follow_route(const Route& route, std::string_view name, Gateway& gateway, const Site& site,
                          const HttpRequest& request) {
  if (request.method != route.method) return wrong_method(route.method);
  broker::Caller caller{.kind = broker::Caller::Kind::kToken};
  // Strangers are told that the store is away, but not where it is or why.
  const Error away{"the store cannot be reached, so nothing was done; try again later"};
  const bool is_open =
      route.needs == Needs::kNothing || (route.needs == Needs::kTokenIfGiven && !request.header("Authorization"));
  if (!is_open) {
    auto authentication = authenticate_request(gateway, route, request);
    if (!authentication) return unavailable(route, request, away);
    if (authentication->status != TokenStatus::kValid) {
      return unauthorized(route, request, authentication->status).with_header("WWW-Authenticate", "Bearer");
    }
    caller = std::move(authentication->caller);
  }
  if (route.needs == Needs::kEpisode && caller.episode.empty()) {
    return error_response(403, "Forbidden",
                          "a token reads the record of its own episode, and a service token has none");
  }
  auto response = route.handle({gateway, request, caller, name, site.base_url(request)});
  if (response) return *std::move(response);
  return unavailable(route, request, is_open ? away : response.error());
}

void note_response(Gateway& gateway, std::string_view route, const HttpResponse& response) {
  gateway.metrics().count_request(route, response.status);
  if (response.status < 400 || !gateway.log().shows(LogLevel::kDebug)) return;
  gateway.log().write(LogLevel::kDebug, "turned_away", "turned away", {{"route", route}, {"status", response.status}});
}

HttpResponse answer_request(Gateway& gateway, const Site& site, const HttpRequest& request) {
  const auto [route, name] = find_route(request.path);
  std::optional<HttpResponse> response = site.refusal(request);
  if (!response && route == nullptr)
    response = not_found("there is no such route; GET /AGENTS.md explains this server");
  if (!response) response = follow_route(*route, name, gateway, site, request);
  note_response(gateway, route != nullptr ? route->path : "none", *response);
  return *std::move(response);
}

}  // namespace

HttpService daemon_service(Gateway& gateway, const Site& site) {
  return {.answer = [&](const HttpRequest& request) { return answer_request(gateway, site, request); },
          .turned_away = [&](const HttpResponse& response) { note_response(gateway, "none", response); }};
}

}  // namespace warrant::serve
