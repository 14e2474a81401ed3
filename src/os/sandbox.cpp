// The parent's side of a sandbox. The child's is in sandbox_child.cpp.
#include "os/sandbox.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "os/sandbox_wire.h"

namespace warrant::os {
namespace {

Failure cannot_start_sandbox(int number) {
  return fail_with(kSandboxUnavailable, "cannot start the sandbox: {}", std::generic_category().message(number));
}

// Out of the way of the numbers that the child's descriptors are given.
FileDescriptor renumbered(const FileDescriptor& descriptor) {
  return FileDescriptor(::fcntl(descriptor.get(), F_DUPFD_CLOEXEC, sandbox_wire::kLifeline + 1));
}

// The child needs to find its libraries, and must not see the operator's secrets.
std::vector<char*> sandbox_environment() {
  std::vector<char*> kept;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (std::string_view(*variable).starts_with("LD_LIBRARY_PATH=")) kept.push_back(*variable);
  }
  kept.push_back(nullptr);
  return kept;
}

Result<pid_t> spawn_sandbox(std::array<std::string, sandbox_wire::kArgumentCount> words, const FileDescriptor& socket,
                            const FileDescriptor& lifeline) {
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDWR, 0);
  ::posix_spawn_file_actions_adddup2(&actions, STDIN_FILENO, STDOUT_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, STDIN_FILENO, STDERR_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, socket.get(), sandbox_wire::kSocket);
  ::posix_spawn_file_actions_adddup2(&actions, lifeline.get(), sandbox_wire::kLifeline);
  ::posix_spawn_file_actions_addclosefrom_np(&actions, sandbox_wire::kLifeline + 1);

  // A group of its own keeps the terminal's Ctrl-C from looking like a crash.
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::array<char*, sandbox_wire::kArgumentCount + 1> argv{};
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  const int failure =
      ::posix_spawn(&child, "/proc/self/exe", &actions, &attributes, argv.data(), sandbox_environment().data());
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) return cannot_start_sandbox(failure);
  return child;
}

}  // namespace

Sandbox::Sandbox(pid_t child, FileDescriptor socket, FileDescriptor lifeline)
    : child_(child), socket_(std::move(socket)), lifeline_(std::move(lifeline)) {}

Sandbox::Sandbox(Sandbox&& other) noexcept
    : child_(std::exchange(other.child_, 0)),
      socket_(std::move(other.socket_)),
      lifeline_(std::move(other.lifeline_)) {}

Sandbox& Sandbox::operator=(Sandbox&& other) noexcept {
  std::swap(child_, other.child_);
  std::swap(socket_, other.socket_);
  std::swap(lifeline_, other.lifeline_);
  return *this;
}

Sandbox::~Sandbox() { stop(); }

Result<Sandbox> Sandbox::start(const SandboxJob& job, const SandboxOptions& options) {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return cannot_start_sandbox(errno);
  }
  FileDescriptor socket(ends[0]);
  const FileDescriptor child_socket = renumbered(FileDescriptor(ends[1]));
  if (!child_socket || ::pipe2(ends.data(), O_CLOEXEC) != 0) return cannot_start_sandbox(errno);
  FileDescriptor lifeline(ends[1]);
  const FileDescriptor child_lifeline = renumbered(FileDescriptor(ends[0]));
  if (!child_lifeline) return cannot_start_sandbox(errno);

  const std::string_view guard = options.allow_unguarded ? "if-possible" : sandbox_wire::kGuarded;
  const pid_t child = WARRANT_TRY(spawn_sandbox({std::string(sandbox_wire::kProgramName), std::string(job.name()),
                                                 std::to_string(options.memory_bytes), std::string(guard)},
                                                child_socket, child_lifeline));
  return Sandbox(child, std::move(socket), std::move(lifeline));
}

// A child that is already on its way out keeps the status that it chose.
int Sandbox::stop() {
  int status = 0;
  if (child_ == 0) return status;
  ::kill(child_, SIGKILL);
  while (::waitpid(child_, &status, 0) < 0 && errno == EINTR) {
  }
  child_ = 0;
  return status;
}

Error Sandbox::cause_of_death() {
  const int status = stop();
  if (WIFSIGNALED(status)) {
    return fail_with(kSandboxCrashed, "the sandbox ended with signal {}", WTERMSIG(status)).value();
  }
  switch (WEXITSTATUS(status)) {
    case sandbox_wire::kExitOutOfMemory:
      return fail_with(kSandboxMemory, "the sandbox ran out of memory").value();
    case sandbox_wire::kExitNoGuard:
      return fail_with(kSandboxUnavailable,
                       "this kernel has no seccomp filters, so an agent's code cannot be confined; the "
                       "operator can set allow_unguarded = true in the run policy")
          .value();
    default:
      return fail_with(kSandboxCrashed, "the sandbox ended without an answer").value();
  }
}

Status Sandbox::transfer(char* bytes, std::size_t size, short direction, Deadline deadline) {
  while (size > 0) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    if (left.count() <= 0) {
      stop();
      return fail_with(kSandboxTimeout, "the sandbox ran out of time");
    }
    const ssize_t count = direction == POLLIN ? ::recv(socket_.get(), bytes, size, MSG_DONTWAIT)
                                              : ::send(socket_.get(), bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count > 0) {
      bytes += count;
      size -= static_cast<std::size_t>(count);
    } else if (count < 0 && (errno == EAGAIN || errno == EINTR)) {
      pollfd wait{.fd = socket_.get(), .events = direction, .revents = 0};
      ::poll(&wait, 1, static_cast<int>(std::min<std::int64_t>(left.count(), 60'000)));
    } else {
      return fail(cause_of_death());
    }
  }
  return {};
}

Status Sandbox::send(std::string_view message, Deadline deadline) {
  WARRANT_TRY(kSandboxMessageBytes.check(message.size()));
  const auto length = static_cast<sandbox_wire::Length>(message.size());
  std::string frame(sizeof length, '\0');
  std::memcpy(frame.data(), &length, sizeof length);
  frame += message;
  return transfer(frame.data(), frame.size(), POLLOUT, deadline);
}

Result<std::string> Sandbox::receive(Deadline deadline) {
  sandbox_wire::Length length = 0;
  WARRANT_TRY(transfer(reinterpret_cast<char*>(&length), sizeof length, POLLIN, deadline));
  if (const auto allowed = kSandboxMessageBytes.check(length); !allowed) {
    stop();
    return fail_with(kSandboxMemory, "{}", allowed.error().message);
  }
  std::string message(length, '\0');
  WARRANT_TRY(transfer(message.data(), message.size(), POLLIN, deadline));
  return message;
}

Result<Sandbox> SandboxSupply::take() {
  std::unique_lock lock(mutex_);
  const std::unique_ptr<Sandbox> spare = std::move(spare_);
  lock.unlock();
  if (spare) return std::move(*spare);
  return Sandbox::start(*job_, options_);
}

void SandboxSupply::restock() {
  const std::scoped_lock lock(mutex_);
  if (spare_) return;
  // A failure here is met again, and reported, by the next take().
  if (auto child = Sandbox::start(*job_, options_)) {
    spare_ = std::make_unique<Sandbox>(std::move(*child));
  }
}

}  // namespace warrant::os
