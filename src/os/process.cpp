#include "os/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>

#include "os/foreground.h"

namespace warrant::os {
namespace {

struct PipeEnds {
  FileDescriptor read;
  FileDescriptor write;
};

Result<PipeEnds> open_pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) return fail_errno("cannot make a pipe");
  return PipeEnds{FileDescriptor(ends[0]), FileDescriptor(ends[1])};
}

std::vector<std::string> environment_of(const Program& program) {
  std::vector<std::string> entries;
  for (char** entry = environ; program.inherit_environment && *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (!program.environment.contains(std::string(text.substr(0, text.find('='))))) entries.emplace_back(text);
  }
  for (const auto& [name, value] : program.environment) {
    if (value) entries.push_back(name + "=" + *value);
  }
  return entries;
}

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

Result<pid_t> spawn_program(const Program& program, int input, int output, int errors,
                            short session = POSIX_SPAWN_SETSID) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (!program.inherit_input) posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
  int next = STDERR_FILENO + 1;
  for (const int descriptor : program.descriptors) posix_spawn_file_actions_adddup2(&actions, descriptor, next++);
  posix_spawn_file_actions_addclosefrom_np(&actions, next);
  if (!program.directory.empty()) posix_spawn_file_actions_addchdir_np(&actions, program.directory.c_str());

  // Signals that we block or ignore would otherwise stay so in the child.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, static_cast<short>(session | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF));

  const auto environment = environment_of(program);
  pid_t pid = -1;
  const int error = ::posix_spawnp(&pid, program.argv[0].c_str(), &actions, &attributes, c_strings(program.argv).data(),
                                   c_strings(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error == 0) return pid;
  const std::string what = "cannot run " + program.argv[0];
  errno = error;
  return fail_errno(what);
}

std::atomic<pid_t> foreground_child = 0;
std::atomic<int> early_signal = 0;  // One that came while the child was being started.

void pass_to_foreground(int signal) {
  // The terminal sends the other two to the whole group.
  if (signal == SIGINT || signal == SIGQUIT) return;
  if (const pid_t child = foreground_child; child > 0) {
    ::kill(child, signal);
  } else {
    early_signal = signal;
  }
}

// Moves bytes to and from a child until it has ended and its pipes are empty.
class ChildPump {
 public:
  ChildPump(Child& child, const RunOptions& options)
      : child_(child),
        options_(options),
        pending_(options.input),
        ending_(static_cast<int>(::syscall(SYS_pidfd_open, child.pid(), 0))) {
    if (options.timeout) deadline_ = std::chrono::steady_clock::now() + *options.timeout;
    if (child.input) ::fcntl(child.input.get(), F_SETFL, O_NONBLOCK);
  }

  Finished finish() && {
    while (child_.output || child_.errors || ending_) {
      if (!step()) break;
    }
    if (finished_.timed_out) child_.send_signal(SIGKILL);
    const Exit exit = child_.wait();
    finished_.exit_code = exit.code;
    finished_.signal = exit.signal;
    return std::move(finished_);
  }

 private:
  // How long output is awaited from descendants that outlive the child and hold its pipes open.
  static constexpr std::chrono::milliseconds kGrace{250};
  static constexpr int kTick = 100;  // Milliseconds.

  bool step() {
    if (pending_.empty()) child_.input.reset();
    std::array<pollfd, 4> watched{{{child_.input.get(), POLLOUT, 0},
                                   {child_.output.get(), POLLIN, 0},
                                   {child_.errors.get(), POLLIN, 0},
                                   {ending_.get(), POLLIN, 0}}};
    const int wait = milliseconds_left();
    const bool ticks = options_.on_tick && (wait < 0 || wait > kTick);
    if (::poll(watched.data(), watched.size(), ticks ? kTick : wait) < 0) return errno == EINTR;
    if (options_.on_tick && !ended_) options_.on_tick();
    if (watched[0].revents != 0) feed();
    if (watched[1].revents != 0) drain(child_.output, Stream::kOutput, finished_.out);
    if (watched[2].revents != 0) drain(child_.errors, Stream::kErrors, finished_.err);
    if (watched[3].revents != 0) {
      ending_.reset();
      ended_ = true;
      deadline_ = std::chrono::steady_clock::now() + kGrace;
    } else if (wait == 0) {
      // Only after one more look: it may have been this process that was slow, and not the child.
      finished_.timed_out = !ended_;
      return false;
    }
    return true;
  }

  [[nodiscard]] int milliseconds_left() const {
    if (!deadline_) return -1;
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(*deadline_ - std::chrono::steady_clock::now());
    return static_cast<int>(std::clamp<std::int64_t>(left.count(), 0, INT32_MAX));
  }

  void feed() {
    const ssize_t count = ::write(child_.input.get(), pending_.data(), pending_.size());
    if (count >= 0) pending_.remove_prefix(static_cast<std::size_t>(count));
    if (count < 0 && errno != EAGAIN && errno != EINTR) pending_ = {};
  }

  void drain(FileDescriptor& pipe, Stream stream, std::string& kept) {
    std::array<char, 64 * kKiB> buffer;
    const ssize_t count = ::read(pipe.get(), buffer.data(), buffer.size());
    if (count < 0 && errno == EINTR) return;
    if (count <= 0) return pipe.reset();
    const std::string_view bytes(buffer.data(), static_cast<std::size_t>(count));
    if (options_.on_output) options_.on_output(stream, bytes);
    const std::size_t room = options_.output_limit - kept.size();
    kept.append(bytes.substr(0, room));
    finished_.truncated = finished_.truncated || bytes.size() > room;
  }

  Child& child_;
  const RunOptions& options_;
  std::string_view pending_;
  FileDescriptor ending_;
  bool ended_ = false;
  std::optional<std::chrono::steady_clock::time_point> deadline_;
  Finished finished_;
};

}  // namespace

Result<Child> Child::start(const Program& program) {
  if (program.argv.empty()) return fail("no command to run");
  // Writing to a child that has ended must be an error that we can handle.
  std::signal(SIGPIPE, SIG_IGN);
  PipeEnds input = WARRANT_TRY(open_pipe());
  PipeEnds output = WARRANT_TRY(open_pipe());
  PipeEnds errors = WARRANT_TRY(open_pipe());
  Child child;
  child.pid_ = WARRANT_TRY(spawn_program(program, input.read.get(), output.write.get(), errors.write.get()));
  child.input = std::move(input.write);
  child.output = std::move(output.read);
  child.errors = std::move(errors.read);
  return child;
}

Child::Child(Child&& other) noexcept
    : input(std::move(other.input)),
      output(std::move(other.output)),
      errors(std::move(other.errors)),
      pid_(std::exchange(other.pid_, -1)) {}

Child::~Child() {
  if (pid_ < 0) return;
  send_signal(SIGKILL);
  wait();
}

void Child::send_signal(int signal) const {
  if (pid_ > 0) ::kill(-pid_, signal);
}

Exit Child::wait() {
  WARRANT_CHECK(pid_ > 0);
  int status = 0;
  while (::waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  pid_ = -1;
  return WIFSIGNALED(status) ? Exit{128 + WTERMSIG(status), WTERMSIG(status)} : Exit{WEXITSTATUS(status), 0};
}

Result<Exit> run_in_foreground(const Program& program, ForegroundOutput output) {
  const int out = output == ForegroundOutput::kToErrors ? STDERR_FILENO : STDOUT_FILENO;
  std::map<int, void (*)(int)> former;
  for (const int signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP}) former[signal] = std::signal(signal, pass_to_foreground);
  const Result<pid_t> child = spawn_program(program, STDIN_FILENO, out, STDERR_FILENO, 0);
  foreground_child = child.value_or(0);
  if (const int early = early_signal.exchange(0); early != 0) pass_to_foreground(early);
  int status = 0;
  while (child && ::waitpid(*child, &status, 0) < 0 && errno == EINTR) {
  }
  foreground_child = 0;
  for (const auto& [signal, handler] : former) std::signal(signal, handler);
  if (!child) return fail(child.error());
  return WIFSIGNALED(status) ? Exit{128 + WTERMSIG(status), WTERMSIG(status)} : Exit{WEXITSTATUS(status), 0};
}

Result<Finished> run(const Program& program, const RunOptions& options) {
  Child child = WARRANT_TRY(Child::start(program));
  if (options.on_start) options.on_start(child.pid());
  return ChildPump(child, options).finish();
}

}  // namespace warrant::os
