#include "serve/stop_signal.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

namespace warrant::serve {
namespace {

std::array<int, 2> stop_pipe{-1, -1};

void note_stop_signal(int /*signal*/) {
  const int saved = errno;
  [[maybe_unused]] const ssize_t written = ::write(stop_pipe[1], "", 1);
  errno = saved;
}

// Unlike ignoring or blocking a signal, a handler is not passed on to the programs that we start.
void handle_signal(int signal, void (*handler)(int), unsigned flags) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = static_cast<int>(flags | SA_RESTART);
  ::sigaction(signal, &action, nullptr);
}

}  // namespace

Result<int> watch_stop_signals() {
  if (::pipe2(stop_pipe.data(), O_CLOEXEC | O_NONBLOCK) != 0) return fail_errno("cannot watch for signals");
  handle_signal(SIGTERM, note_stop_signal, SA_RESETHAND);
  handle_signal(SIGINT, note_stop_signal, SA_RESETHAND);
  // A reader that goes away is a failed write, not a reason to die in the middle of another call.
  handle_signal(SIGPIPE, [](int /*signal*/) {}, 0);
  return stop_pipe[0];
}

}  // namespace warrant::serve
