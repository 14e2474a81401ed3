#include "serve/http/socket.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <limits>
#include <memory>
#include <thread>

#include "base/text.h"

namespace warrant::serve {
namespace {

bool wait_until_ready(int socket, short events, Deadline deadline) {
  while (true) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    if (left.count() <= 0) return false;
    pollfd wanted{socket, events, 0};
    if (::poll(&wanted, 1, static_cast<int>(left.count())) > 0) return true;
  }
}

void switch_on(int socket, int level, int option) {
  const int on = 1;
  ::setsockopt(socket, level, option, &on, sizeof on);
}

std::uint16_t bound_port(int socket) {
  sockaddr_storage bound{};
  socklen_t size = sizeof bound;
  ::getsockname(socket, reinterpret_cast<sockaddr*>(&bound), &size);
  return ntohs(bound.ss_family == AF_INET6 ? reinterpret_cast<const sockaddr_in6&>(bound).sin6_port
                                           : reinterpret_cast<const sockaddr_in&>(bound).sin_port);
}

}  // namespace

bool is_numeric_host(const std::string& host) {
  in6_addr address{};
  return ::inet_pton(AF_INET, host.c_str(), &address) == 1 || ::inet_pton(AF_INET6, host.c_str(), &address) == 1;
}

bool is_loopback_host(const std::string& host) {
  in_addr four{};
  if (::inet_pton(AF_INET, host.c_str(), &four) == 1) return ntohl(four.s_addr) >> 24 == IN_LOOPBACKNET;
  in6_addr six{};
  return ::inet_pton(AF_INET6, host.c_str(), &six) == 1 && IN6_IS_ADDR_LOOPBACK(&six);
}

Result<ListenAddress> ListenAddress::parse(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  const bool has_host = colon != std::string_view::npos;
  const auto number = parse_integer(has_host ? text.substr(colon + 1) : text);
  if (!number || *number < 0 || *number > std::numeric_limits<std::uint16_t>::max()) {
    return fail("\"{}\" is no address to listen on; write HOST:PORT, such as 127.0.0.1:7644", text);
  }
  ListenAddress address{.port = static_cast<std::uint16_t>(*number)};
  std::string_view name = has_host ? text.substr(0, colon) : "";
  if (name.starts_with('[') && name.ends_with(']')) name = name.substr(1, name.size() - 2);
  if (!name.empty() && name != "localhost") address.host = name;
  if (!is_numeric_host(address.host)) {
    return fail("cannot listen on the name \"{}\"; give a numeric address, such as 127.0.0.1 or [::1]", name);
  }
  return address;
}

bool ListenAddress::is_loopback() const { return is_loopback_host(host); }

std::string ListenAddress::origin() const {
  return contains(host, ":") ? fmt::format("http://[{}]:{}", host, port) : fmt::format("http://{}:{}", host, port);
}

Result<Listener> Listener::open(const ListenAddress& address) {
  const std::string what = "cannot listen on " + address.origin();
  addrinfo hints{};
  hints.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV;
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (const int code = ::getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &found)) {
    return fail("{}: {}", what, ::gai_strerror(code));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, ::freeaddrinfo);
  FileDescriptor socket(::socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (!socket) return fail_errno(what);
  switch_on(socket.get(), SOL_SOCKET, SO_REUSEADDR);
  if (::bind(socket.get(), found->ai_addr, found->ai_addrlen) != 0 || ::listen(socket.get(), SOMAXCONN) != 0) {
    return fail_errno(what);
  }
  const std::uint16_t port = bound_port(socket.get());
  return Listener(std::move(socket), {address.host, port});
}

std::optional<FileDescriptor> Listener::accept(int stop) const {
  while (true) {
    std::array<pollfd, 2> wanted{{{stop, POLLIN, 0}, {socket_.get(), POLLIN, 0}}};
    if (::poll(wanted.data(), wanted.size(), -1) <= 0) continue;
    if (wanted[0].revents != 0) return std::nullopt;
    FileDescriptor connection(::accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
    if (connection) {
      switch_on(connection.get(), IPPROTO_TCP, TCP_NODELAY);
      return connection;
    }
    // The connection stays queued until a descriptor comes free; trying again at once would spin.
    if (errno == EMFILE || errno == ENFILE) std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

Received receive_some(int socket, std::string& buffer, Deadline deadline) {
  std::array<char, 32 * kKiB> chunk;
  while (wait_until_ready(socket, POLLIN, deadline)) {
    const ssize_t count = ::recv(socket, chunk.data(), chunk.size(), 0);
    if (count > 0) {
      buffer.append(chunk.data(), static_cast<std::size_t>(count));
      return Received::kBytes;
    }
    if (count == 0 || (errno != EAGAIN && errno != EINTR)) return Received::kClosed;
  }
  return Received::kTimedOut;
}

bool has_hung_up(int socket) {
  pollfd wanted{socket, POLLRDHUP, 0};
  return ::poll(&wanted, 1, 0) > 0;
}

bool send_all(int socket, std::string_view bytes, Deadline deadline) {
  while (!bytes.empty()) {
    const ssize_t count = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if ((errno != EAGAIN && errno != EINTR) || !wait_until_ready(socket, POLLOUT, deadline)) {
      return false;
    }
  }
  return true;
}

}  // namespace warrant::serve
