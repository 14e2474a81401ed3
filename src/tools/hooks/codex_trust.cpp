#include "tools/hooks/codex_trust.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <tuple>

#include "base/embedded.h"
#include "base/json.h"
#include "base/text.h"
#include "os/process.h"
#include "tools/hooks/settings.h"

namespace warrant::tools {
namespace {

constexpr Limit kCodexWait{"codex-wait", 60, "seconds", "check that `codex app-server` starts"};

// The server drops open requests when its input ends, so each answer is waited for.
class CodexServer {
 public:
  explicit CodexServer(os::Child child) : child_(std::move(child)) {}

  Status tell(const JsonObject& message) const { return write_all(child_.input.get(), to_json(message) + "\n"); }

  Result<JsonObject> call(std::string_view method, const JsonObject& parameters) {
    WARRANT_TRY(tell({{"id", method}, {"method", method}, {"params", parameters}}));
    for (;;) {
      const Result<Json> message = parse_json(WARRANT_TRY(next_line()));
      if (!message || !message->is_object() || string_at(message->get_object(), "id") != method) continue;
      if (const JsonObject* result = object_at(message->get_object(), "result")) return *result;
      const JsonObject* error = object_at(message->get_object(), "error");
      return fail("Codex refused {}: {}", method, error != nullptr ? string_at(*error, "message").value_or("") : "");
    }
  }

 private:
  Result<std::string> next_line() {
    while (!contains(said_, "\n")) {
      if (std::chrono::steady_clock::now() > deadline_) return kCodexWait.refuse();
      std::array<pollfd, 2> streams{{{child_.errors.get(), POLLIN, 0}, {child_.output.get(), POLLIN, 0}}};
      ::poll(streams.data(), streams.size(), 100);
      if (streams[0].revents != 0 && !read_into(child_.errors, complaints_)) child_.errors.reset();
      if (streams[1].revents != 0 && !read_into(child_.output, said_))
        return fail("`codex app-server` ended without an answer: {}", trim(complaints_));
    }
    std::string line = said_.substr(0, said_.find('\n'));
    said_.erase(0, line.size() + 1);
    return line;
  }

  static bool read_into(const FileDescriptor& stream, std::string& text) {
    std::array<char, 4096> buffer{};
    const ssize_t length = ::read(stream.get(), buffer.data(), buffer.size());
    if (length > 0) text.append(buffer.data(), length);
    return length > 0;
  }

  os::Child child_;
  std::string said_;
  std::string complaints_;
  std::chrono::steady_clock::time_point deadline_ =
      std::chrono::steady_clock::now() + std::chrono::seconds(kCodexWait.value);
};

Result<JsonObject> ask_codex(const Path& top, std::string_view method, const JsonObject& parameters) {
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  CodexServer server(WARRANT_TRY(os::Child::start({.argv = {"codex", "app-server"}, .directory = top})));
  WARRANT_TRY(server.call("initialize", {{"clientInfo", JsonObject{{"name", "warrant"}, {"version", version()}}}}));
  WARRANT_TRY(server.tell({{"method", "initialized"}}));
  return server.call(method, parameters);
}

std::vector<const JsonObject*> objects_listed_at(const JsonObject& object, std::string_view key) {
  std::vector<const JsonObject*> objects;
  if (const JsonArray* items = array_at(object, key)) {
    for (const Json& item : *items) {
      if (item.is_object()) objects.push_back(&item.get_object());
    }
  }
  return objects;
}

}  // namespace

Result<std::vector<CodexHook>> ask_codex_for_hooks(const Path& top) {
  const JsonObject listing = WARRANT_TRY(ask_codex(top, "hooks/list", {{"cwds", JsonArray(1, Json(top.native()))}}));
  std::vector<CodexHook> hooks;
  for (const JsonObject* folder : objects_listed_at(listing, "data")) {
    for (const JsonObject* hook : objects_listed_at(*folder, "hooks")) {
      const auto text = [&](std::string_view key) { return std::string(string_at(*hook, key).value_or("")); };
      if (!is_warrant_hook(text("command"))) continue;
      hooks.push_back({text("key"), text("currentHash"), text("command"), bool_at(*hook, "enabled") == true,
                       text("trustStatus") == "trusted" || bool_at(*hook, "isManaged") == true});
    }
  }
  return hooks;
}

Status trust_in_codex(const Path& top, const std::vector<CodexHook>& hooks) {
  JsonObject state;
  for (const CodexHook& hook : hooks) state[hook.key] = JsonObject{{"trusted_hash", hook.hash}};
  const JsonObject edit{{"keyPath", "hooks.state"}, {"value", state}, {"mergeStrategy", "upsert"}};
  WARRANT_TRY(ask_codex(top, "config/batchWrite", {{"edits", JsonArray(1, edit)}}));
  return {};
}

}  // namespace warrant::tools
