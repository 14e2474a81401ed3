// A child process that can compute and talk to its parent, and do nothing else.
//
// The child is this same program, started afresh. Before it reads its first message, a seccomp
// filter takes away files, sockets, processes and signals, and its memory is capped. Whatever it
// needs from outside it must ask for, and the parent treats every message as untrusted. Time and
// memory are observed by the parent, so a job cannot forge the report of a limit.
//
//   void echo(os::ParentChannel& parent) { while (true) parent.send(parent.receive()); }
//   const os::SandboxJob kEcho("echo", echo);
//   …
//   os::Sandbox child = WARRANT_TRY(os::Sandbox::start(kEcho, {}));
//   WARRANT_TRY(child.send("hello", deadline));
//   std::string answer = WARRANT_TRY(child.receive(deadline));
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "base/file.h"
#include "base/limit.h"
#include "base/result.h"

namespace warrant::os {

// The codes of Sandbox's errors. After any of them the child is gone.
inline constexpr std::string_view kSandboxTimeout = "timeout";
inline constexpr std::string_view kSandboxMemory = "memory";
inline constexpr std::string_view kSandboxCrashed = "crashed";
inline constexpr std::string_view kSandboxUnavailable = "sandbox_unavailable";

inline constexpr Limit kSandboxMessageBytes{"sandbox-message-size", 64 * kMiB, "bytes",
                                            "pass less data in one operation"};

// The sanitizers map terabytes of shadow memory before main, so under them no memory limit can hold.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool kSandboxCapsMemory = false;
#elif defined(__has_feature)
// NOLINTNEXTLINE(misc-redundant-expression): each side is 0 or 1, by the build.
inline constexpr bool kSandboxCapsMemory = !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer);
#else
inline constexpr bool kSandboxCapsMemory = true;
#endif

// The child's end. Both calls end the process once the parent has gone.
class ParentChannel {
 public:
  explicit ParentChannel(int socket) : socket_(socket) {}
  [[nodiscard]] std::string receive() const;
  void send(std::string_view message) const;

 private:
  int socket_;
};

// Something a child can do. Define one as a constant at namespace scope.
class SandboxJob {
 public:
  // `prepare` runs before the filter, to load a shared library for example, and sees no input.
  SandboxJob(std::string_view name, void (*run)(ParentChannel&), void (*prepare)() = nullptr) noexcept;
  [[nodiscard]] std::string_view name() const { return name_; }

 private:
  friend void become_sandbox_if_asked(int argc, char** argv);

  std::string_view name_;
  void (*run_)(ParentChannel&);
  void (*prepare_)();
  const SandboxJob* next_;
};

// The first call in main(). In a sandboxed child it runs the job and never returns.
void become_sandbox_if_asked(int argc, char** argv);

// Ends a job as having run out of memory. A failed `new` does this by itself.
[[noreturn]] void exit_out_of_memory();

struct SandboxOptions {
  std::uint64_t memory_bytes = 512 * kMiB;
  // The operator's override: go on where the kernel has no seccomp.
  bool allow_unguarded = false;
};

// The parent's end, for one thread at a time. The child dies with it, or with this process.
class Sandbox {
 public:
  using Deadline = std::chrono::steady_clock::time_point;

  static Result<Sandbox> start(const SandboxJob& job, const SandboxOptions& options);
  Sandbox(Sandbox&& other) noexcept;
  Sandbox& operator=(Sandbox&& other) noexcept;
  ~Sandbox();

  Status send(std::string_view message, Deadline deadline);
  Result<std::string> receive(Deadline deadline);

 private:
  Sandbox(pid_t child, FileDescriptor socket, FileDescriptor lifeline);

  Status transfer(char* bytes, std::size_t size, short direction, Deadline deadline);
  Error cause_of_death();
  int stop();

  pid_t child_;
  FileDescriptor socket_;
  FileDescriptor lifeline_;
};

// Keeps one child started ahead of need, which hides the time that starting takes. Each child is
// still used only once. Thread-safe.
class SandboxSupply {
 public:
  SandboxSupply(const SandboxJob& job, SandboxOptions options) : job_(&job), options_(options) {}
  Result<Sandbox> take();
  // Starts the next child, if none is waiting. Call it when the last one has done its work.
  void restock();

 private:
  const SandboxJob* job_;
  SandboxOptions options_;
  std::mutex mutex_;
  std::unique_ptr<Sandbox> spare_;
};

}  // namespace warrant::os
