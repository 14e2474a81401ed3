// TCP sockets on which every wait has a deadline.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/file.h"
#include "base/result.h"

namespace warrant::serve {

using Deadline = std::chrono::steady_clock::time_point;

// Where to listen. The host is always a numeric address, so no name server decides what is exposed.
struct ListenAddress {
  std::string host = "127.0.0.1";
  std::uint16_t port = 0;

  // HOST:PORT, [IPV6]:PORT, or a port alone for 127.0.0.1. "localhost" means 127.0.0.1.
  static Result<ListenAddress> parse(std::string_view text);

  [[nodiscard]] bool is_loopback() const;
  // "http://127.0.0.1:7644"
  [[nodiscard]] std::string origin() const;
};

// Whether `host` is a numeric IPv4 or IPv6 address, without brackets, and one of this machine alone.
[[nodiscard]] bool is_numeric_host(const std::string& host);
[[nodiscard]] bool is_loopback_host(const std::string& host);

class Listener {
 public:
  static Result<Listener> open(const ListenAddress& address);

  // With the port that was chosen, if 0 was asked for.
  [[nodiscard]] const ListenAddress& address() const { return address_; }
  // The next connection, or nothing once `stop` can be read.
  [[nodiscard]] std::optional<FileDescriptor> accept(int stop) const;

 private:
  Listener(FileDescriptor socket, ListenAddress address) : socket_(std::move(socket)), address_(std::move(address)) {}

  FileDescriptor socket_;
  ListenAddress address_;
};

enum class Received : std::uint8_t { kBytes, kClosed, kTimedOut };

// Appends what has arrived to `buffer`.
Received receive_some(int socket, std::string& buffer, Deadline deadline);
// Whether the other side has closed the connection, or its own half of it.
[[nodiscard]] bool has_hung_up(int socket);
[[nodiscard]] bool send_all(int socket, std::string_view bytes, Deadline deadline);

}  // namespace warrant::serve
