// A connection to a PostgreSQL server, through libpq, which is loaded on first use.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "base/result.h"
#include "ledger/store/sql.h"

struct pg_conn;

namespace warrant::ledger {

struct Libpq;

// Where the server is, read once from a URL.
struct ServerAddress {
  std::string url;
  std::string name;  // With no password.

  static Result<ServerAddress> parse(const std::string& url);
};

// Statements are pipelined: a commit of any size takes one round trip.
class PostgresqlConnection final : public Connection {
 public:
  static Result<std::unique_ptr<PostgresqlConnection>> open(const ServerAddress& address);
  PostgresqlConnection(const Libpq& pq, const ServerAddress& address) : pq_(pq), address_(address) {}
  ~PostgresqlConnection() override;

  Status query(std::string_view sql, const Params& params, const RowVisitor& visit) override;
  Status execute(std::string_view sql, const Params& params) override;
  Status begin(Purpose purpose) override;
  Status commit() override;
  void rollback() override;
  [[nodiscard]] std::size_t rows_at_once() const override { return 32; }
  bool usable() override;

 private:
  Status send(std::string_view sql, const Params& params);
  // Waits for all that was sent. `visit` gets the rows of the last statement.
  Status receive(const RowVisitor& visit);
  [[nodiscard]] Failure failure(std::string_view what, std::string_view reason) const;
  Failure lose();

  const Libpq& pq_;
  const ServerAddress& address_;
  pg_conn* connection_ = nullptr;
  std::map<std::string, std::string, std::less<>> statements_;  // From SQL to the prepared statement's name.
  std::size_t prepared_ = 0;
  std::size_t unanswered_ = 0;
  bool in_transaction_ = false;
  bool broken_ = false;
};

}  // namespace warrant::ledger
