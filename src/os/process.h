// Other programs, started with posix_spawn and never through a shell.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "base/result.h"

namespace warrant::os {

struct Program {
  std::vector<std::string> argv;  // The first is looked up on our PATH.
  Path directory;                 // Empty for our own.
  // Set, or with no value removed, on top of our own environment.
  std::map<std::string, std::optional<std::string>> environment;
  bool inherit_environment = true;
  bool inherit_input = false;
  std::vector<int> descriptors;  // Ours, which it gets as 3, 4 and so on. They must be higher than those.
};

struct Exit {
  int code = 0;    // 128 plus the signal if there was one, as in a shell.
  int signal = 0;  // Zero unless a signal ended it.
};

// A running program that leads a process group of its own, with pipes for its three streams and no other descriptor.
// Destroying it kills the group, unless it was waited for.
class Child {
 public:
  static Result<Child> start(const Program& program);

  Child(Child&& other) noexcept;
  Child& operator=(Child&&) = delete;
  ~Child();

  [[nodiscard]] pid_t pid() const { return pid_; }
  // Reaches the whole group.
  void send_signal(int signal) const;
  Exit wait();

  FileDescriptor input;
  FileDescriptor output;
  FileDescriptor errors;

 private:
  Child() = default;

  pid_t pid_ = -1;
};

enum class Stream { kOutput, kErrors };

struct RunOptions {
  std::string_view input;
  std::optional<std::chrono::milliseconds> timeout;
  std::size_t output_limit = 256 * kMiB;  // For each stream. The program runs on, and the excess is dropped.
  std::function<void(Stream, std::string_view)> on_output;  // Sees everything, also past the limit.
  std::function<void(pid_t)> on_start;
  std::function<void()> on_tick;  // Runs at least ten times a second.
};

struct Finished {
  int exit_code = 0;
  int signal = 0;
  bool timed_out = false;
  bool truncated = false;
  std::string out;
  std::string err;

  [[nodiscard]] bool succeeded() const { return exit_code == 0 && !timed_out; }
};

// Runs the program to its end. Fails only if it cannot be started.
Result<Finished> run(const Program& program, const RunOptions& options = {});

}  // namespace warrant::os
