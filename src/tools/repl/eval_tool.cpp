#include "tools/repl/eval_tool.h"

#include <algorithm>
#include <list>
#include <mutex>
#include <optional>
#include <utility>

#include "base/text.h"
#include "tools/repl/door.h"
#include "tools/repl/lisp_worker.h"
#include "tools/repl/replay.h"
#include "tools/repl/saved_session.h"

namespace warrant::tools {
namespace {

// A session that has been put out is rebuilt from its steps when it is next used.
constexpr std::size_t kIdleLispSessions = 16;

struct LiveLispSession {
  std::string owner;
  LispWorker worker;
  std::size_t steps = 0;    // Of the saved session, that the child has seen.
  std::string last_step{};  // Tells whether the store still agrees, since another daemon may have changed it.
};

class LispSessions {
 public:
  LispSessions(const std::shared_ptr<ledger::Ledger>& ledger, const WorktreeOptions& options,
               std::function<broker::Broker&()> product)
      : policy_(options.run),
        door_(ledger, {.bench = std::make_shared<const Workbench>(options)}, std::move(product)) {}

  // The broker runs one call of an episode at a time, so no two threads want the same session.
  Result<JsonObject> answer(broker::Call& call) {
    const std::string owner = fmt::format("episode {} credential {}", call.caller().episode, call.caller().credential);
    const SavedSession saved(owner);
    LiveLispSession live = WARRANT_TRY(take(owner, saved, call.ledger()));
    const JsonObject request = lisp_request(call.arguments());
    const bool clears = request.at("op") == "clear";
    const std::vector<std::string> warnings = WARRANT_TRY(catch_up(live, saved, call.ledger(), !clears));
    JsonObject ending = WARRANT_TRY(
        live.worker.exchange({{"request", request}}, [&](std::string_view operation, const Json& arguments) {
          return door_.perform(call.caller(), operation, arguments);
        }));
    save(call, saved, live, ending);
    put_back(std::move(live));
    attach_evaluation(call, policy_, ending);
    JsonObject reply = tool_result_of(std::move(ending));
    if (!warnings.empty()) reply["warning"] = join(warnings, "; ");
    return reply;
  }

 private:
  Result<LiveLispSession> take(const std::string& owner, const SavedSession& saved, const ledger::Ledger& ledger) {
    std::optional<LiveLispSession> live;
    {
      const std::lock_guard lock(mutex_);
      if (const auto found = std::ranges::find(idle_, owner, &LiveLispSession::owner); found != idle_.end()) {
        live.emplace(std::move(*found));
        idle_.erase(found);
      }
    }
    if (live && (live->steps == 0 || WARRANT_TRY(saved.read(ledger, live->steps - 1)) == live->last_step))
      return *std::move(live);
    LispWorker worker = WARRANT_TRY(LispWorker::start(policy_));
    return LiveLispSession{owner, std::move(worker)};
  }

  void put_back(LiveLispSession live) {
    const std::lock_guard lock(mutex_);
    idle_.push_front(std::move(live));
    if (idle_.size() > kIdleLispSessions) idle_.pop_back();
  }

  // Gives a warning for each step that could not be restored.
  static Result<std::vector<std::string>> catch_up(LiveLispSession& live, const SavedSession& saved,
                                                   const ledger::Ledger& ledger, bool restore) {
    std::vector<std::string> warnings;
    for (;; ++live.steps) {
      std::optional<std::string> row = WARRANT_TRY(saved.read(ledger, live.steps));
      if (!row) return warnings;
      live.last_step = *std::move(row);
      if (!restore) continue;
      const JsonObject step = WARRANT_TRY(SavedSession::decode(live.last_step));
      if (std::string warning = WARRANT_TRY(live.worker.restore(step)); !warning.empty()) {
        warnings.push_back(std::move(warning));
      }
    }
  }

  // The steps go into the same commit as the call's entry, and are erased with it.
  static void save(broker::Call& call, const SavedSession& saved, LiveLispSession& live, const JsonObject& ending) {
    if (bool_at(ending, "cleared") == true) {
      for (ledger::StateWrite& write : saved.removals(std::exchange(live.steps, 0))) call.put(std::move(write));
    }
    const JsonObject* step = object_at(ending, "step");
    if (step == nullptr || bool_at(ending, "kept") != true) return;
    ledger::StateWrite write = saved.addition(live.steps++, *step);
    write.content = true;
    live.last_step = *write.value;
    call.put(std::move(write));
  }

  RunPolicy policy_;
  ReplDoor door_;
  std::mutex mutex_;
  std::list<LiveLispSession> idle_;  // The most recently used first.
};

}  // namespace

void add_repl_tool(broker::ToolTable& table, const std::shared_ptr<ledger::Ledger>& ledger,
                   const WorktreeOptions& options, std::function<broker::Broker&()> product) {
  broker::Tool tool =
      worktree_tool(kReplEvalTool, "Evaluate Clojure", "Repl.Eval",
                    "Evaluates Clojure, keeping your definitions from one call to the next. (apropos \"text\") and "
                    "(doc name) say what "
                    "there is. file/read, file/write and the like act on the worktree, each charged to its own grant.",
                    {{"code", "string", "Source text; of several forms, the last gives the result"},
                     {"form", "string", "The same as code"},
                     {"ns", "string", "A namespace to evaluate in, for this call only"},
                     {"mode", "string", "check compiles without running"},
                     {"op", "string", "eval by default; get-defs lists your definitions, and clear forgets them"}},
                    {{"ok", "boolean"},
                     {"status", "string"},
                     {"result", "object"},
                     {"error", "object"},
                     {"out", "string"},
                     {"meta", "object"},
                     {"defs", "strings"},
                     {"cleared", "boolean"},
                     {"warning", "string"}});
  argument_schema(tool, "mode")["enum"] = JsonArray{"eval", "compile", "check"};
  argument_schema(tool, "op")["enum"] = JsonArray{"eval", "get-defs", "clear"};
  tool.annotations = {.read_only = false, .destructive = true, .idempotent = false};
  tool.reach = broker::Reach::kOutside;
  tool.plan = [](const JsonObject& arguments) -> std::optional<std::string> {
    if (string_at(arguments, "op").value_or("eval") != "eval" ||
        arguments.contains("code") != arguments.contains("form"))
      return std::nullopt;
    return R"x(give the source text as "code", such as "(+ 1 2)")x";
  };
  tool.handle = [sessions = std::make_shared<LispSessions>(ledger, options, std::move(product))](broker::Call& call) {
    Result<JsonObject> reply = sessions->answer(call);
    return reply ? reply : lost_worker_result(reply.error());
  };
  table.add(std::move(tool));
}

}  // namespace warrant::tools
