// The little of SQL that the ledger needs from a database. Statements number their parameters
// $1, $2 and so on, and are written in what SQLite and PostgreSQL have in common.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <variant>
#include <vector>

#include "base/result.h"
#include "ledger/location.h"

namespace warrant::ledger {

// The code of the error from a commit that may have gone through all the same.
inline constexpr std::string_view kCommitUnknown = "commit-unknown";

struct Bytes {
  std::string_view data;
};

// Bytes that are often text, which SQLite then stores as text so that `sqlite3` can search them.
struct Content {
  std::string_view data;
};

using Param = std::variant<std::monostate, std::int64_t, std::string_view, Bytes, Content>;
using Params = std::vector<Param>;

// Valid only while it is being visited.
class Row {
 public:
  Row() = default;
  Row(const Row&) = delete;
  Row& operator=(const Row&) = delete;
  virtual ~Row() = default;

  [[nodiscard]] virtual bool null(int column) const = 0;
  [[nodiscard]] virtual std::int64_t integer(int column) const = 0;
  [[nodiscard]] virtual std::string_view bytes(int column) const = 0;
};

using RowVisitor = std::function<void(const Row&)>;

// What a transaction is for.
enum class Purpose : std::uint8_t {
  kRead,   // All reads until `rollback` see one state.
  kWrite,  // It begins once no other connection, in any process, is writing.
};

// Used by one thread at a time.
class Connection {
 public:
  Connection() = default;
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  virtual ~Connection() = default;

  virtual Status query(std::string_view sql, const Params& params, const RowVisitor& visit) = 0;
  // Inside a transaction only. Its failure may be reported by a later query or by `commit`.
  virtual Status execute(std::string_view sql, const Params& params) = 0;

  virtual Status begin(Purpose purpose) = 0;
  // Returns once the changes are durable.
  virtual Status commit() = 0;
  virtual void rollback() = 0;

  // How many rows one statement should name. Only where a statement costs far more than a row is that more than one.
  [[nodiscard]] virtual std::size_t rows_at_once() const { return 1; }

  // False once the server has gone away.
  [[nodiscard]] virtual bool usable() = 0;
};

}  // namespace warrant::ledger
