// A broker with one tool of each reach, and what the tests ask of its record.
#pragma once

#include <fcntl.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/text.h"
#include "broker/broker.h"
#include "broker/credentials.h"
#include "broker/episodes.h"
#include "ledger/audit.h"
#include "ledger/store/store.h"
#include "support/results.h"

namespace warrant::broker {

using test::error_of;
using test::must;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

inline Tool text_tool(std::string name, std::string effect, std::function<Result<JsonObject>(Call&)> handle) {
  const JsonObject text{{"type", "string"}};
  return {.name = std::move(name),
          .input_schema = {{"type", "object"},
                           {"properties", {{"text", text}, {"reference", text}}},
                           {"required", JsonArray{"text"}},
                           {"additionalProperties", false}},
          .effect = std::move(effect),
          .scope = "worktree",
          .handle = std::move(handle)};
}

// `echo` changes nothing. `post` adds a line to a file, in an episode; `mail` does so without one.
inline ToolTable desk_tools(const Path& outbox) {
  Tool echo = text_tool("echo", "Echo", [](Call& call) -> Result<JsonObject> {
    if (call.text("text") == "refuse") return refusal("as asked");
    if (call.text("text") == "fail") return fail("as asked");
    if (call.text("text") == "throw") throw std::runtime_error("as asked");
    return JsonObject{{"said", call.text("text")}};
  });
  echo.open = true;
  echo.plan = [](const JsonObject& arguments) {
    return string_at(arguments, "text") == "" ? std::optional<std::string>("say something") : std::nullopt;
  };
  Tool mail = text_tool("mail", "Post", [outbox](Call& call) -> Result<JsonObject> {
    const FileDescriptor file(::open(outbox.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
    WARRANT_TRY(write_all(file.get(), fmt::format("{}\n", call.text("text"))));
    return JsonObject{{"ok", true}};
  });
  mail.reach = Reach::kOutside;
  Tool post = mail;
  post.name = "post";
  post.in_episode = true;
  ToolTable table;
  for (Tool* tool : {&echo, &mail, &post}) table.add(std::move(*tool));
  return table;
}

inline Request saying(std::string tool, std::string_view text, std::string key = "") {
  return {
      .tool = std::move(tool), .arguments = {{"text", text}}, .transport = "mcp", .idempotency_key = std::move(key)};
}

// A token of the episode "e", which is made if need be.
inline Minted mint_for_episode(ledger::Ledger& ledger, const std::vector<std::string>& grants) {
  if (!must(find_episode(ledger, "e"))) must(add_episode(ledger, {.id = "e", .worktree = "/worktree"}));
  MintRequest request{.episode = "e"};
  for (const std::string& grant : grants) request.grants.push_back(must(Grant::parse(grant)));
  return must(mint(ledger, request));
}

inline Caller granted(ledger::Ledger& ledger, const std::vector<std::string>& grants) {
  return mint_for_episode(ledger, grants).credential.caller;
}

// Of the caller's first grant.
inline std::int64_t spent(const ledger::Ledger& ledger, const Caller& caller) {
  return must(budgets(ledger, caller)).at(0).spent;
}

inline std::vector<std::string> lines_of(const Path& file) {
  const std::string text = read_file(file).value_or("");
  const auto lines = split_lines(text);
  return {lines.begin(), lines.end()};
}

inline void execute_sql(const ledger::Ledger& ledger, std::string_view sql) {
  must(ledger.store().write([&](ledger::Connection& connection) -> Status {
    WARRANT_TRY(connection.execute(sql, {}));
    return connection.commit();
  }));
}

}  // namespace warrant::broker
