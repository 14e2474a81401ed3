// A Unix stream socket that carries one message on each line.
#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <utility>

#include "base/file.h"
#include "base/limit.h"
#include "base/result.h"

namespace warrant::knowledge {

using Deadline = std::chrono::steady_clock::time_point;

// The `code` of the failure when the other side has hung up.
inline constexpr std::string_view kHungUp = "hung-up";

class LineSocket {
 public:
  explicit LineSocket(FileDescriptor socket) : socket_(std::move(socket)) {}

  static Result<LineSocket> connect(const std::string& path, Deadline deadline);
  // Takes over a socket file that nobody listens on, and nothing else.
  static Result<FileDescriptor> listen(const std::string& path);

  Status send_line(std::string_view line, Deadline deadline);
  // Without its line break. A line past the limit is refused, and the next call passes over its rest.
  Result<std::string> read_line(const Limit& limit, Deadline deadline);
  // What has come of a line that never ended.
  [[nodiscard]] const std::string& unfinished() const { return received_; }
  // Ends the reading of any thread.
  void stop_reading() const;
  void hang_up() const;

 private:
  Status wait_for(short event, Deadline deadline) const;

  FileDescriptor socket_;
  std::string received_;
  bool passing_over_ = false;
};

}  // namespace warrant::knowledge
