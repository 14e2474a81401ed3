#include "tools/checkout/exec.h"

#include <sys/stat.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <set>
#include <tuple>
#include <utility>

#include "base/clock.h"
#include "base/interruption.h"
#include "base/unicode.h"
#include "broker/broker.h"
#include "broker/episodes.h"
#include "tools/checkout/snapshot.h"
#include "tools/checkout/test_results.h"

namespace warrant::tools {
namespace {

constexpr int kExitTimedOut = 124;
constexpr int kExitNotStarted = 127;

// Tells a file that the command wrote from one that was lying there.
class JunitWatch {
 public:
  explicit JunitWatch(Path path) : path_(std::move(path)), before_(status()) {
    for (const Path& file : files_within()) within_.emplace_back(file);
  }

  Result<std::string> read() const {
    const std::optional<struct stat> after = status();
    if (!after) return fail_with("missing", "the command did not write {}", path_.native());
    if (S_ISDIR(after->st_mode)) return read_folder();
    if (!S_ISREG(after->st_mode)) return fail("{} is not a file", path_.native());
    const auto identity = [](const struct stat& file) {
      return std::tuple(file.st_ino, file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
    };
    // Some file systems round a time down by as much as two seconds.
    const bool older = Timestamp(std::chrono::seconds(after->st_mtim.tv_sec + 3)) < started_;
    if (older || (before_ && identity(*before_) == identity(*after)))
      return fail_with("stale", "{} is stale: it is older than this run", path_.native());
    return read_file(path_);
  }

 private:
  [[nodiscard]] std::set<Path> files_within() const {
    std::set<Path> files;
    std::error_code error;
    for (std::filesystem::recursive_directory_iterator walk(path_, error), end; !error && walk != end;
         walk.increment(error)) {
      if (walk->path().extension() == ".xml" && walk->is_regular_file(error)) files.insert(walk->path());
    }
    return files;
  }

  // Maven and Gradle write a file for each class, and leave those of earlier runs lying there.
  Result<std::string> read_folder() const {
    std::string suites;
    for (const Path& file : files_within()) {
      const auto known = std::ranges::find(within_, file, &JunitWatch::path_);
      JunitWatch watch = known != within_.end() ? *known : JunitWatch(file);
      if (known == within_.end()) watch.before_.reset();
      watch.started_ = started_;
      Result<std::string> xml = watch.read();
      if (!xml && xml.error().code == "stale") continue;
      if (!xml) return xml;
      if (const std::size_t root = xml->find("<testsuite"); root != std::string::npos) suites += xml->substr(root);
      WARRANT_TRY(kFileSize.check(suites.size()));
    }
    if (suites.empty()) return fail_with("missing", "the command wrote no JUnit file in {}", path_.native());
    return "<testsuites>" + suites + "</testsuites>";
  }

  [[nodiscard]] std::optional<struct stat> status() const {
    struct stat found{};
    return ::stat(path_.c_str(), &found) == 0 ? std::optional(found) : std::nullopt;
  }

  Path path_;
  std::optional<struct stat> before_;
  Timestamp started_ = now();
  std::vector<JunitWatch> within_;  // If the path is a folder.
};

// Runs the command to its end, and gives whether any output was left out.
bool watch_command(const ExecRequest& request, const Launcher& launcher, ExecOutcome& outcome) {
  OutputEnds out(kRecordedOutputBytes);
  OutputEnds err(kRecordedOutputBytes);
  std::uint64_t printed = 0;
  pid_t group = 0;
  os::RunOptions options{.input = {}, .timeout = request.timeout, .output_limit = 0};
  options.on_start = [&](pid_t pid) {
    group = pid;
    if (request.on_start) request.on_start(pid);
  };
  options.on_output = [&](os::Stream stream, std::string_view bytes) {
    printed += bytes.size();
    if (printed > kCommandOutput.value) {
      ::kill(-group, SIGKILL);
      return;
    }
    (stream == os::Stream::kOutput ? out : err).add(bytes);
    if (request.on_output) request.on_output(stream, bytes);
  };
  Status wanted;
  options.on_tick = [&] {
    wanted = InterruptionScope::check();
    if (!wanted) ::kill(-group, SIGKILL);
  };
  const Result<os::Finished> finished = launcher.run(options);

  const auto end = [&](std::string_view ending, int exit_code, std::string notice) {
    outcome.ending = ending;
    outcome.exit_code = exit_code;
    if (!notice.empty()) outcome.notices.push_back(std::move(notice));
  };
  if (!finished) {
    end("not_started", kExitNotStarted, finished.error().message);
  } else if (printed > kCommandOutput.value) {
    end("flood", 128 + SIGKILL, "the command was stopped, " + kCommandOutput.refuse().value().message);
  } else if (!wanted) {
    end("interrupted", 128 + SIGKILL, "the command was stopped: " + wanted.error().message);
  } else if (finished->timed_out) {
    end("timeout", kExitTimedOut,
        fmt::format("the command was stopped at its timeout of {} s",
                    std::chrono::duration<double>(request.timeout).count()));
  } else {
    end(finished->signal != 0 ? "signal" : "exited", finished->exit_code, "");
  }
  outcome.out = request.censor ? request.censor(out.text()) : out.text();
  outcome.err = request.censor ? request.censor(err.text()) : err.text();
  return out.cut() || err.cut();
}

void note_junit(broker::Call& call, const ExecRequest& request, const Launcher& launcher, ExecOutcome& outcome) {
  outcome.junit = "none";
  if (!launcher.read_junit) return;
  Result<std::string> xml = launcher.read_junit();
  Result<TestResults> results = xml ? parse_junit(*xml) : fail(xml.error());
  if (xml && request.censor) xml = request.censor(*xml);
  if (xml) call.attach("junit", ledger::Object::of("warrant/junit-xml/v1", std::move(*xml)));
  if (!results) {
    const std::string& code = results.error().code;
    outcome.junit = code == "missing" || code == "stale" ? code : "invalid";
    outcome.notices.push_back(fmt::format("no test results are recorded: {}{}",
                                          outcome.junit == "invalid" ? "the JUnit file is invalid: " : "",
                                          results.error().message));
    return;
  }
  results->complete = results->complete && outcome.ending == "exited";
  outcome.junit = "ok";
  outcome.tests = results->summary();
  call.note("tests", *outcome.tests);
  call.attach("cases", results->object());
}

// Relative to the root, or nothing for a path outside it.
std::optional<Path> place_in(const Path& root, const Path& path) {
  std::error_code error;
  Path relative = std::filesystem::weakly_canonical(path, error).lexically_relative(root);
  if (path.empty() || relative.empty() || *relative.begin() == "..") return std::nullopt;
  return relative;
}

JsonObject exec_fact(const Checkout& checkout, const ExecRequest& request, const Snapshot& before) {
  JsonObject fact{{"command", json_strings(request.command)},
                  {"folder", place_in(checkout.root, request.folder).value_or(".").native()},
                  {"tree_before", before.tree.ref()},
                  {"started_after", before.entry}};
  if (!request.name.empty()) fact["name"] = request.name;
  if (!request.reason.empty()) fact["reason"] = request.reason;
  if (const auto junit = place_in(checkout.root, request.junit)) fact["junit_path"] = junit->native();
  return fact;
}

}  // namespace

void OutputEnds::add(std::string_view bytes) {
  total_ += bytes.size();
  const std::string_view start = bytes.substr(0, head_capacity_ - head_.size());
  head_ += start;
  tail_ += bytes.substr(start.size());
  if (tail_.size() > 2 * tail_capacity_) tail_.erase(0, tail_.size() - tail_capacity_);
}

std::string OutputEnds::text() const {
  if (!cut()) return head_ + tail_;
  return fmt::format("{}\n[{} bytes left out]\n{}", head_, total_ - head_capacity_ - tail_capacity_,
                     tail_.substr(tail_.size() - tail_capacity_));
}

JsonObject ExecOutcome::json() const {
  JsonObject result{{"exit_code", exit_code}, {"ending", ending}, {"junit", junit}, {"notices", json_strings(notices)}};
  if (tests) result["tests"] = *tests;
  return result;
}

Result<ExecOutcome> run_and_record(broker::Call& call, ledger::Ledger& ledger, const Checkout& checkout,
                                   const ExecRequest& request, const Launcher& launcher, ledger::Lock& lock) {
  JsonObject fact = exec_fact(checkout, request, WARRANT_TRY(take_snapshot(ledger, checkout.episode, "exec")));
  call.note("exec", fact);
  WARRANT_TRY(call.announce());

  ExecOutcome outcome;
  fact["output_cut"] = watch_command(request, launcher, outcome);
  note_junit(call, request, launcher, outcome);
  fact["exit_code"] = outcome.exit_code;
  fact["ending"] = outcome.ending;
  fact["junit"] = outcome.junit;
  call.attach("stdout", ledger::Object::of(kCommandOutputObject, outcome.out));
  call.attach("stderr", ledger::Object::of(kCommandOutputObject, outcome.err));
  call.note("exec", fact);

  lock = WARRANT_TRY(broker::lock_episode(ledger, checkout.episode));
  SnapshotParts after = WARRANT_TRY(snapshot_parts(ledger, checkout));
  fact["tree_after"] = after.tree.ref();
  call.note("exec", std::move(fact));
  for (auto& member : after.facts) call.note(member.key(), std::move(member.value()));
  for (ledger::Attachment& attachment : after.attachments)
    call.attach(std::move(attachment.name), std::move(attachment.object));
  return outcome;
}

Result<ExecOutcome> exec_recorded(const std::shared_ptr<ledger::Ledger>& ledger, std::string_view episode,
                                  const ExecRequest& request) {
  if (request.command.empty()) return fail("no command to run; give one after --");
  const Checkout checkout = Checkout::of(WARRANT_TRY(broker::live_episode(*ledger, episode)));
  ExecRequest placed = request;
  if (!place_in(checkout.root, request.folder)) placed.folder = checkout.root;
  Launcher launcher;
  launcher.run = [&](const os::RunOptions& options) {
    return os::run({.argv = placed.command,
                    .directory = placed.folder,
                    .environment = {{"PWD", placed.folder.native()}},
                    .inherit_input = placed.inherit_input},
                   options);
  };
  if (!request.junit.empty()) {
    placed.junit = placed.folder / request.junit;
    launcher.read_junit = [watch = JunitWatch(placed.junit)] { return watch.read(); };
  }

  ledger::Lock lock;
  Result<ExecOutcome> outcome = fail("the command was not run");
  broker::Tool tool;
  tool.name = "exec";
  tool.input_schema = {{"type", "object"}};
  tool.effect = "Workspace.Exec";
  tool.reach = broker::Reach::kAnnounced;
  tool.handle = [&](broker::Call& call) -> Result<JsonObject> {
    outcome = run_and_record(call, *ledger, checkout, placed, launcher, lock);
    if (!outcome) return fail(outcome.error());
    return outcome->json();
  };
  broker::ToolTable table;
  table.add(std::move(tool));
  const auto door = WARRANT_TRY(broker::Broker::open(ledger, std::move(table)));
  broker::Request call;
  call.tool = "exec";
  call.arguments = {{"command", json_strings(request.command)}};
  const broker::Reply reply = WARRANT_TRY(door->call(broker::Caller::the_operator(checkout.episode), call));
  if (outcome) outcome->entry = reply.entry;
  return outcome;
}

}  // namespace warrant::tools
