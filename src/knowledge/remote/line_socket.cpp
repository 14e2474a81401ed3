#include "knowledge/remote/line_socket.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include <climits>

namespace warrant::knowledge {
namespace {

Result<sockaddr_un> socket_address(const std::string& path) {
  sockaddr_un address = {.sun_family = AF_UNIX};
  if (path.empty() || path.size() >= sizeof address.sun_path) {
    return fail("the path of a socket takes 1 to {} bytes", sizeof address.sun_path - 1);
  }
  std::ranges::copy(path, std::begin(address.sun_path));
  return address;
}

int milliseconds_until(Deadline deadline) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
  return static_cast<int>(std::clamp<std::int64_t>(left.count(), 0, INT_MAX));
}

}  // namespace

Result<LineSocket> LineSocket::connect(const std::string& path, Deadline deadline) {
  const sockaddr_un address = WARRANT_TRY(socket_address(path));
  FileDescriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  // Connecting waits while the listener's backlog is full, for as long as sending may.
  const int wait = std::max(1, milliseconds_until(deadline));
  const timeval timeout = {.tv_sec = wait / 1000, .tv_usec = wait % 1000 * 1000L};
  ::setsockopt(socket.get(), SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
  if (::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    return fail_errno("cannot connect");
  }
  return LineSocket(std::move(socket));
}

Result<FileDescriptor> LineSocket::listen(const std::string& path) {
  const sockaddr_un address = WARRANT_TRY(socket_address(path));
  if (struct stat status = {}; ::lstat(path.c_str(), &status) == 0) {
    if (!S_ISSOCK(status.st_mode)) return fail("{} exists and is no socket; choose another path", path);
    const FileDescriptor probe(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    const bool is_abandoned =
        ::connect(probe.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 &&
        errno == ECONNREFUSED;
    if (!is_abandoned) return fail("another server listens on {}", path);
    ::unlink(path.c_str());
  }
  FileDescriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (::bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      ::listen(socket.get(), SOMAXCONN) != 0) {
    return fail_errno("cannot listen on " + path);
  }
  return socket;
}

Status LineSocket::send_line(std::string_view line, Deadline deadline) {
  const std::string whole = std::string(line) + '\n';
  for (std::string_view rest = whole; !rest.empty();) {
    WARRANT_TRY(wait_for(POLLOUT, deadline));
    const ssize_t sent = ::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent < 0 && errno != EAGAIN && errno != EINTR) return fail_with(kHungUp, "it closed the connection");
    rest.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(sent, 0)));
  }
  return {};
}

Result<std::string> LineSocket::read_line(const Limit& limit, Deadline deadline) {
  std::array<char, 16 * kKiB> block = {};
  for (std::size_t searched = 0;;) {
    if (const std::size_t end = received_.find('\n', searched); end != std::string::npos) {
      std::string line = received_.substr(0, end);
      received_.erase(0, end + 1);
      searched = 0;
      if (std::exchange(passing_over_, false)) continue;
      WARRANT_TRY(limit.check(line.size()));
      return line;
    }
    if (passing_over_ || received_.size() > limit.value) {
      received_.clear();
      if (!std::exchange(passing_over_, true)) return limit.refuse();
    }
    searched = received_.size();
    WARRANT_TRY(wait_for(POLLIN, deadline));
    const ssize_t count = ::recv(socket_.get(), block.data(), block.size(), MSG_DONTWAIT);
    if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) {
      return fail_with(kHungUp, "it closed the connection");
    }
    received_.append(block.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  }
}

void LineSocket::stop_reading() const { ::shutdown(socket_.get(), SHUT_RD); }

void LineSocket::hang_up() const { ::shutdown(socket_.get(), SHUT_RDWR); }

Status LineSocket::wait_for(short event, Deadline deadline) const {
  pollfd watched = {.fd = socket_.get(), .events = event};
  while (std::chrono::steady_clock::now() < deadline) {
    if (::poll(&watched, 1, milliseconds_until(deadline)) > 0) return {};
  }
  return fail("it did not answer in time");
}

}  // namespace warrant::knowledge
