#include "serve/gateway.h"

#include <chrono>
#include <cmath>
#include <exception>
#include <filesystem>

namespace warrant::serve {
namespace {

std::string_view ending_label(const Result<broker::Reply>& reply) {
  using broker::Ending;
  if (!reply) return "unavailable";
  if (reply->repeated) return "repeated";
  switch (reply->ending) {
    case Ending::kOk:
      return "ok";
    case Ending::kRefused:
      return "refused";
    case Ending::kDenied:
      return "denied";
    case Ending::kBadArguments:
      return "bad_arguments";
    case Ending::kFailed:
      return "failed";
    case Ending::kIndeterminate:
      return "indeterminate";
    case Ending::kUnknownTool:
      return "unknown_tool";
    case Ending::kKeyInUse:
      return "key_in_use";
  }
  panic("unknown ending");
}

}  // namespace

template <typename T>
Result<T> Gateway::watch_store(Result<T> result) {
  if (!result && result.error().code == kLimitExceeded) return result;
  const bool away = !result;
  if (store_away_.load() == away || store_away_.exchange(away) == away) return result;
  if (away) {
    log_.write(LogLevel::kError, "store_away", "calls are refused until the store is back: " + result.error().message);
  } else {
    log_.write(LogLevel::kInfo, "store_back", "the store is back");
  }
  return result;
}

Result<broker::Authentication> Gateway::authenticate(std::string_view token) {
  auto authentication = broker::authenticate(ledger(), token);
  // Success proves little: a malformed token never reaches the store, and a full disk still reads.
  return authentication ? authentication : watch_store(std::move(authentication));
}

Result<broker::Authentication> Gateway::authenticate_scraper(std::string_view token) {
  constexpr auto kValid = broker::Authentication::Status::kValid;
  auto authentication = authenticate(token);
  const std::scoped_lock lock(scrapers_mutex_);
  if (!authentication) {
    if (scrapers_.contains(sha256(token)))
      return broker::Authentication{kValid, {.kind = broker::Caller::Kind::kToken}};
  } else if (authentication->status == kValid) {
    scrapers_.insert(sha256(token));
  } else {
    scrapers_.erase(sha256(token));
  }
  return authentication;
}

// Writes a row that is larger than a usual entry, and removes it.
Status Gateway::try_writing() {
  const std::scoped_lock lock(trial_mutex_);
  const auto put = [&](const std::optional<std::string>& value) {
    return broker_.ledger().transact([&](ledger::Transaction& transaction) -> Status {
      WARRANT_TRY(transaction.put({.space = "readiness", .key = "trial", .value = value}));
      return {};
    });
  };
  WARRANT_TRY(put(std::string(64 * kKiB, ' ')));
  return put(std::nullopt);
}

// A full disk still reads. Only a write tells, and no call will come to try one while the daemon says it is not ready.
Result<std::uint64_t> Gateway::probe() {
  const Result<ledger::Head> head = ledger().head();
  if (!head) return fail(watch_store(head).error());
  const ledger::Location& location = ledger().location();
  std::error_code ignored;
  const bool is_cramped = location.url.empty() && std::filesystem::space(location.folder, ignored).available < kMiB;
  if (store_away_ || is_cramped) WARRANT_TRY(watch_store(try_writing()));
  return head->size;
}

Result<broker::Reply> Gateway::call_guarded(const broker::Caller& caller, const broker::Request& request) {
  try {
    return watch_store(broker_.call(caller, request));
  } catch (const std::exception& error) {
    log_.write(LogLevel::kError, "call_failed", error.what());
    return fail("{}", error.what());
  }
}

Result<broker::Reply> Gateway::call(const broker::Caller& caller, const broker::Request& request) {
  const auto start = std::chrono::steady_clock::now();
  metrics_.begin_call();
  Result<broker::Reply> reply = call_guarded(caller, request);
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  const std::string_view tool =
      broker_.tools().find(request.tool) != nullptr ? std::string_view(request.tool) : "unknown";
  metrics_.end_call(tool, request.transport, ending_label(reply), seconds);
  if (reply && !reply->repeated) {
    const auto status = string_at(reply->body, "status");
    if (status == "verified" || status == "rejected") {
      metrics_.count_verdict(*status, string_at(reply->body, "reason").value_or("none"));
    } else if (const auto decision = string_at(reply->body, "decision")) {
      metrics_.count_verdict(*decision, "reply");
    }
  }
  if (log_.shows(LogLevel::kDebug)) {
    JsonObject fields{{"tool", tool},
                      {"transport", request.transport},
                      {"outcome", ending_label(reply)},
                      {"episode", caller.episode},
                      {"credential", caller.credential.substr(0, 12)},
                      {"microseconds", std::llround(seconds * 1e6)}};
    if (reply) fields["entry"] = reply->entry;
    log_.write(LogLevel::kDebug, "call", "call", fields);
  }
  return reply;
}

TokenRefusal explain(broker::Authentication::Status status) {
  using Token = broker::Authentication::Status;
  switch (status) {
    case Token::kAbsent:
      return {"SessionAbsent",
              "session credential is absent: send \"Authorization: Bearer TOKEN\", with a token from `warrant session "
              "mint`"};
    case Token::kMalformed:
      return {"InvalidSession", "malformed Authorization header: expected \"Bearer\" and a token of 64 hex digits"};
    case Token::kExpired:
      return {"SessionExpired", "session credential has expired"};
    case Token::kUnknown:
      return {"SessionUnknown", "unknown session credential"};
    case Token::kValid:
      break;
  }
  panic("a valid token needs no explanation");
}

JsonObject describe(const broker::Tool& tool) {
  JsonObject described{{"name", tool.name}};
  if (!tool.title.empty()) described["title"] = tool.title;
  described["description"] = tool.description;
  described["inputSchema"] = tool.input_schema;
  described["outputSchema"] = broker::published_output_schema(tool);
  described["annotations"] = JsonObject{{"readOnlyHint", tool.annotations.read_only},
                                        {"destructiveHint", tool.annotations.destructive},
                                        {"idempotentHint", tool.annotations.idempotent},
                                        {"openWorldHint", tool.annotations.open_world}};
  return described;
}

std::string refusal_of(const broker::Reply& reply) {
  return std::string(string_at(reply.body, "refused").value_or("the call failed"));
}

}  // namespace warrant::serve
