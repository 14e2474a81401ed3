// An INSERT of any number of rows, in as few statements as suit the database.
#pragma once

#include <array>
#include <cstddef>
#include <mutex>
#include <string>
#include <string_view>

#include "base/result.h"
#include "ledger/store/sql.h"

namespace warrant::ledger {

class Insertion {
 public:
  // Both texts must outlive it. `tail` follows the rows, such as an ON CONFLICT clause.
  Insertion(std::string_view table, std::size_t columns, std::string_view tail = {})
      : table_(table), tail_(tail), columns_(columns) {}

  // `values` holds row after row.
  Status run(Connection& connection, const Params& values) const;

 private:
  struct Statement {
    std::once_flag written;
    std::string sql;
  };

  // `rows` is a power of two, so that few statements are prepared.
  [[nodiscard]] const std::string& sql_for(std::size_t rows) const;

  std::string_view table_;
  std::string_view tail_;
  std::size_t columns_;
  mutable std::array<Statement, 8> statements_;
};

}  // namespace warrant::ledger
