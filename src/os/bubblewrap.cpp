#include "os/bubblewrap.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <set>
#include <utility>

#include "base/json.h"
#include "base/text.h"
#include "os/confined_paths.h"
#include "os/protected_paths.h"

namespace warrant::os {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

void append_words(Words& words, std::initializer_list<std::string> more) { words.insert(words.end(), more); }

// Of /etc only what programs need in order to start, since the rest can hold secrets.
constexpr std::array kSystemPaths = {"/usr",
                                     "/bin",
                                     "/sbin",
                                     "/lib",
                                     "/lib32",
                                     "/lib64",
                                     "/etc/alternatives",
                                     "/etc/ld.so.cache",
                                     "/etc/ld.so.conf",
                                     "/etc/ld.so.conf.d",
                                     "/etc/passwd",
                                     "/etc/group",
                                     "/etc/nsswitch.conf",
                                     "/etc/hosts",
                                     "/etc/localtime",
                                     "/etc/os-release",
                                     "/etc/ssl/openssl.cnf"};

Words bare_sandbox() {
  Words words = {"bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL", "--proc", "/proc",
                 "--dev", "/dev",          "--tmpfs",           "/tmp"};
  for (const char* path : kSystemPaths) append_words(words, {"--ro-bind-try", path, path});
  // A root without capabilities still owns the kernel's settings.
  append_words(words, {"--remount-ro", "/proc"});
  return words;
}

// Folders on the way are mounted too, because a mount point cannot be renamed.
Status mount_read_only(const ConfinedFolder& folder, const ProtectedPaths& found, Words& words) {
  std::set<std::string> paths;
  const auto add_target_of = [&](const std::string& path) {
    if (const auto target = folder.stat(path)) paths.insert(target->path);
  };
  for (const auto& [path, link] : found) {
    if (folder.deny_list().objection(path)) add_target_of(path);
  }
  std::ranges::for_each(folder.deny_list().literal_paths(), add_target_of);

  std::map<std::string, const char*> mounts;
  for (const std::string& path : paths) {
    std::vector<std::string> above;
    for (std::string parent = path; !parent.empty();) above.push_back(parent = parent_path(parent));
    if (std::ranges::any_of(above, [&](const std::string& parent) { return paths.contains(parent); })) continue;
    for (const std::string& parent : above) mounts.emplace(parent, "--bind");
    mounts[path] = "--ro-bind";
  }
  mounts.emplace("", "--bind");
  WARRANT_TRY(kProtectedMounts.check(mounts.size()));
  for (const auto& [path, how] : mounts) append_words(words, {how, folder.root() / path, folder.root() / path});
  return {};
}

// Bubblewrap can return while processes inside are still alive. They all end with the first one, which this holds on
// to.
class FirstProcess {
 public:
  FirstProcess() = default;
  FirstProcess(const FirstProcess&) = delete;
  FirstProcess& operator=(const FirstProcess&) = delete;
  ~FirstProcess() {
    if (!process_) return;
    ::syscall(SYS_pidfd_send_signal, process_.get(), SIGKILL, nullptr, 0);
    pollfd ended{.fd = process_.get(), .events = POLLIN, .revents = 0};
    while (::poll(&ended, 1, -1) < 0 && errno == EINTR) {
    }
  }

  // The sandbox reports the process on one pipe, and waits until the other is closed.
  Status prepare(Program& program) {
    WARRANT_TRY(open(report_, their_report_));
    WARRANT_TRY(open(their_gate_, gate_));
    program.descriptors.insert(program.descriptors.begin(), {their_report_.get(), their_gate_.get()});
    append_words(program.argv, {"--info-fd", "3", "--block-fd", "4"});
    return {};
  }

  void catch_and_release() {
    their_report_.reset();
    const auto report = parse_json(read_all(report_.get()).value_or(""));
    const auto pid = report && report->is_object() ? integer_at(report->get_object(), "child-pid") : std::nullopt;
    if (pid) process_.reset(static_cast<int>(::syscall(SYS_pidfd_open, *pid, 0)));
    gate_.reset();
  }

 private:
  static Status open(FileDescriptor& reading, FileDescriptor& writing) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) return fail_errno("cannot make a pipe");
    // Out of the way of the numbers that the program is given.
    reading.reset(::fcntl(FileDescriptor(ends[0]).get(), F_DUPFD_CLOEXEC, 6));
    writing.reset(::fcntl(FileDescriptor(ends[1]).get(), F_DUPFD_CLOEXEC, 6));
    if (!reading || !writing) return fail_errno("cannot make a pipe");
    return {};
  }

  FileDescriptor report_;
  FileDescriptor their_report_;
  FileDescriptor gate_;
  FileDescriptor their_gate_;
  FileDescriptor process_;
};

Result<Words> sandbox_words(const ConfinedFolder& folder, const WrappedCommand& command,
                            const ProtectedPaths& guarded) {
  Words words = bare_sandbox();
  std::vector<Path> visible(kSystemPaths.begin(), kSystemPaths.end());
  for (const Path& path : command.readable) {
    append_words(words, {"--ro-bind", path, path});
    visible.push_back(path);
  }
  std::error_code ignored;
  for (const Path& secret : command.hidden) {
    for (const Path& mount : visible) {
      const Path below =
          fs::weakly_canonical(fs::absolute(secret), ignored).lexically_relative(fs::weakly_canonical(mount, ignored));
      if (!below.empty() && *below.begin() != "..") append_words(words, {"--tmpfs", mount / below});
    }
  }
  WARRANT_TRY(mount_read_only(folder, guarded, words));
  append_words(words,
               {"--bind", command.outbox, std::string(kOutboxInside), "--remount-ro", "/", "--chdir", folder.root()});
  std::map<std::string, std::string> environment = command.environment;
  environment.insert({{"PATH", "/usr/local/bin:/usr/bin:/bin"}, {"HOME", "/tmp"}, {"LANG", "C.UTF-8"}});
  for (const auto& [name, value] : environment) append_words(words, {"--setenv", name, value});
  return words;
}

Result<Finished> run_until_all_have_ended(Program program, const Words& command, const RunOptions& options) {
  FirstProcess first;
  WARRANT_TRY(first.prepare(program));
  program.argv.emplace_back("--");
  program.argv.insert(program.argv.end(), command.begin(), command.end());
  std::string complaint;
  RunOptions watching = options;
  watching.on_start = [&](pid_t pid) {
    first.catch_and_release();
    if (options.on_start) options.on_start(pid);
  };
  watching.on_output = [&](Stream stream, std::string_view bytes) {
    if (stream == Stream::kErrors) complaint += bytes.substr(0, kKiB - complaint.size());
    if (options.on_output) options.on_output(stream, bytes);
  };
  Finished finished = WARRANT_TRY(run(program, watching));
  if (finished.exit_code != 1 || !complaint.starts_with("bwrap: ")) return finished;
  return fail("{}; the sandbox sees /usr and what the operator adds with --command-read and --command-env",
              trim(complaint));
}

constexpr std::string_view kAppArmorAdvice =
    "AppArmor restricts user namespaces, so the operator must put `abi <abi/4.0>, profile bwrap /usr/bin/bwrap "
    "flags=(unconfined) { userns, }` into /etc/apparmor.d/bwrap and run `apparmor_parser -r /etc/apparmor.d/bwrap`";

}  // namespace

Status check_bubblewrap() {
  static std::atomic<bool> known_to_work = false;
  if (known_to_work) return {};
  Words words = bare_sandbox();
  append_words(words, {"--", "/usr/bin/true"});
  const auto trial = run({.argv = words, .inherit_environment = false}, {.timeout = std::chrono::seconds(30)});
  if (!trial)
    return fail(
        "commands run only under bubblewrap, which is missing; the operator must install the package bubblewrap");
  if (!trial->succeeded()) {
    // Ubuntu sets this since 24.04.
    const bool is_apparmor =
        trim(read_file("/proc/sys/kernel/apparmor_restrict_unprivileged_userns").value_or("")) == "1";
    return fail("commands run only under bubblewrap, which cannot work here ({}); {}", trim(trial->err),
                is_apparmor ? kAppArmorAdvice : "the operator must allow user namespaces");
  }
  known_to_work = true;
  return {};
}

Result<Finished> run_wrapped(const ConfinedFolder& folder, const WrappedCommand& command, const RunOptions& options,
                             std::vector<std::string>& undone) {
  ProtectionGuard guard = WARRANT_TRY(ProtectionGuard::start(folder, command.guard_note));
  Result<Words> words = sandbox_words(folder, command, guard.paths());
  if (words) append_words(*words, {"--sync-fd", "5"});
  // Bubblewrap's own environment can be read from inside, so it gets none.
  auto finished =
      words ? run_until_all_have_ended(
                  {.argv = *std::move(words), .inherit_environment = false, .descriptors = {guard.lifeline()}},
                  command.argv, options)
            : fail(words.error());
  undone = guard.finish(folder);
  return finished;
}

}  // namespace warrant::os
