// A real PostgreSQL server in a scratch folder, on a free loopback port.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "os/process.h"
#include "support/scratch.h"

namespace warrant::test {

class PostgresqlServer {
 public:
  static constexpr std::string_view kPassword = "tiger-lily-42";

  PostgresqlServer();
  PostgresqlServer(const PostgresqlServer&) = delete;
  PostgresqlServer& operator=(const PostgresqlServer&) = delete;
  ~PostgresqlServer();

  // Makes an empty database and gives its URL.
  std::string new_database();
  [[nodiscard]] std::string url(std::string_view database, std::string_view password = kPassword) const;

  void start();
  // As in a power cut: nothing is flushed, and the next start recovers.
  void crash();

 private:
  [[nodiscard]] os::Program tool(std::string_view name, std::vector<std::string> arguments) const;

  Scratch scratch_;
  FileDescriptor reservation_;
  std::string port_;
  std::optional<os::Child> server_;
  int databases_ = 0;
};

}  // namespace warrant::test
