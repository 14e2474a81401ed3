// `workspace-exec`: the commands that the operator has named, run under bubblewrap.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "broker/episodes.h"
#include "os/bubblewrap.h"
#include "tools/checkout/exec.h"
#include "tools/worktree/workbench.h"

namespace warrant::tools {
namespace {

constexpr std::string_view kAgentArguments = "{args}";
constexpr std::string_view kJunitPlaceholder = "{junit}";
constexpr std::string_view kJunitName = "junit.xml";
constexpr std::size_t kOutputInAReply = 64 * kKiB;
constexpr Limit kCommandArguments{"command-args", 64 * kKiB, "bytes", "pass fewer arguments"};

const NamedCommand* command_named(const CommandPolicy& policy, std::string_view name) {
  const auto found = std::ranges::find(policy.named, name, &NamedCommand::name);
  return found == policy.named.end() ? nullptr : &*found;
}

std::string describe_commands(const CommandPolicy& policy) {
  std::vector<std::string> items;
  items.reserve(policy.named.size());
  for (const NamedCommand& command : policy.named)
    items.push_back(fmt::format("{} ({})", command.name, join(command.words, " ")));
  return join_in_words(items);
}

std::optional<std::string> plan_command(const CommandPolicy& policy, const JsonObject& arguments) {
  const std::string_view name = string_at(arguments, "command").value_or("");
  const NamedCommand* command = command_named(policy, name);
  if (command == nullptr)
    return fmt::format(R"(command "{}" is not offered; the operator has named {})", name, describe_commands(policy));
  const std::vector<std::string> words = strings_at(arguments, "args");
  if (!words.empty() && std::ranges::count(command->words, kAgentArguments) == 0)
    return fmt::format(R"(command "{}" takes no args; leave them out)", name);
  const std::string all = join(words, " ");
  if (all.find('\0') != std::string::npos) return R"(argument "args" must not hold a NUL character)";
  if (const Status fits = kCommandArguments.check(all.size()); !fits) return fits.error().message;
  return std::nullopt;
}

std::vector<std::string> filled_in(const NamedCommand& command, const std::vector<std::string>& arguments) {
  std::vector<std::string> words;
  for (const std::string& word : command.words) {
    if (word == kAgentArguments) {
      words.insert(words.end(), arguments.begin(), arguments.end());
    } else {
      words.push_back(replace_all(word, kJunitPlaceholder, (Path(os::kOutboxInside) / kJunitName).native()));
    }
  }
  return words;
}

// The command may have left a symlink in place of the file, so this too is read confined.
Result<std::string> junit_in(const Path& outbox) {
  auto xml = WARRANT_TRY(os::ConfinedFolder::open(outbox)).read(kJunitName);
  if (!xml && xml.error().code == os::kNotFound) return fail_with("missing", "the command wrote no JUnit file");
  return xml;
}

std::string for_a_reply(std::string_view output) {
  OutputEnds ends(kOutputInAReply);
  ends.add(output);
  return repair_utf8(ends.text());
}

Result<JsonObject> run_named_command(const Workbench& bench, ledger::Ledger& ledger, broker::Call& call) {
  const CommandPolicy& policy = bench.options().commands;
  const NamedCommand& command = *command_named(policy, call.text("command"));
  if (const Status usable = os::check_bubblewrap(); !usable) return broker::refusal(usable.error().message);
  const os::ConfinedFolder folder = WARRANT_TRY(bench.open(call));
  const Checkout checkout = Checkout::of(WARRANT_TRY(broker::live_episode(ledger, call.caller().episode)));
  const ScratchFolder outbox = WARRANT_TRY(ScratchFolder::make(ledger.location().folder));
  const Path notes = guard_notes(ledger.location().folder);
  WARRANT_TRY(make_folder(notes));

  ExecRequest request{.command = filled_in(command, strings_at(call.arguments(), "args")),
                      .timeout = policy.timeout,
                      .name = command.name};
  const os::WrappedCommand wrapped{.argv = request.command,
                                   .environment = policy.environment,
                                   .readable = policy.readable,
                                   .hidden = {ledger.location().folder},
                                   .outbox = outbox.path(),
                                   .guard_note = notes / checkout.episode};
  std::vector<std::string> undone;
  Launcher launcher;
  launcher.run = [&](const os::RunOptions& options) { return os::run_wrapped(folder, wrapped, options, undone); };
  if (contains(join(command.words, " "), kJunitPlaceholder))
    launcher.read_junit = [&] { return junit_in(outbox.path()); };

  ledger::Lock nested;  // The broker holds the episode's lock throughout.
  ExecOutcome outcome = WARRANT_TRY(run_and_record(call, ledger, checkout, request, launcher, nested));
  for (const std::string& path : undone)
    outcome.notices.push_back(
        fmt::format("{} is read-only under this policy, so the command's change to it was undone", repair_utf8(path)));
  JsonObject result = outcome.json();
  result["ok"] = outcome.exit_code == 0;
  result["argv"] = json_strings(request.command);
  result["stdout"] = for_a_reply(outcome.out);
  result["stderr"] = for_a_reply(outcome.err);
  return bench.stamped(std::move(result));
}

}  // namespace

void add_command_tool(broker::ToolTable& table, const SharedWorkbench& bench,
                      const std::shared_ptr<ledger::Ledger>& ledger) {
  const CommandPolicy& policy = bench->options().commands;
  if (policy.named.empty()) return;
  broker::Tool tool = worktree_tool("workspace-exec", "Run a named command", "Workspace.Exec",
                                    fmt::format("Runs one of the operator's commands in the worktree, without a shell "
                                                "or network, and records its outcome: {}.",
                                                describe_commands(policy)),
                                    {{"command", "string", "The command's name", true},
                                     {"args", "strings", "For a command with {args}: what takes its place"}},
                                    {{"ok", "boolean", "It exited with 0"},
                                     {"argv", "strings"},
                                     {"exit_code", "integer"},
                                     {"ending", "string"},
                                     {"stdout", "string"},
                                     {"stderr", "string"},
                                     {"junit", "string"},
                                     {"tests", "object", "The counts passed, failed and skipped"},
                                     {"notices", "strings"},
                                     {"tool", "string"},
                                     {"policy_digest", "string"}});
  tool.annotations = {.read_only = false, .destructive = true, .idempotent = false};
  tool.reach = broker::Reach::kAnnounced;
  tool.plan = [bench](const JsonObject& arguments) { return plan_command(bench->options().commands, arguments); };
  tool.handle = [bench, ledger](broker::Call& call) { return run_named_command(*bench, *ledger, call); };
  table.add(std::move(tool));
}

}  // namespace warrant::tools
