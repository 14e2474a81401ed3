#include "ledger/store/insertion.h"

#include <algorithm>
#include <bit>
#include <span>

#include "base/limit.h"

namespace warrant::ledger {
namespace {

// A server takes only so much in one message, and a single row may come near that.
bool is_bulky(std::span<const Param> values) {
  std::size_t bytes = 0;
  for (const Param& value : values) {
    if (const auto* content = std::get_if<Content>(&value)) bytes += content->data.size();
  }
  return bytes > kMiB;
}

}  // namespace

const std::string& Insertion::sql_for(std::size_t rows) const {
  Statement& statement = statements_.at(static_cast<std::size_t>(std::countr_zero(rows)));
  std::call_once(statement.written, [&] {
    std::string sql = fmt::format("INSERT INTO {} VALUES ($1", table_);
    for (std::size_t i = 1; i < rows * columns_; ++i)
      sql += fmt::format("{}${}", i % columns_ == 0 ? "), (" : ", ", i + 1);
    statement.sql = fmt::format("{}){}", sql, tail_);
  });
  return statement.sql;
}

Status Insertion::run(Connection& connection, const Params& values) const {
  Params params;
  for (std::span rest(values); !rest.empty(); rest = rest.subspan(params.size())) {
    std::size_t rows = std::bit_floor(std::min(rest.size() / columns_, connection.rows_at_once()));
    while (rows > 1 && is_bulky(rest.first(rows * columns_))) rows /= 2;
    const auto taken = rest.first(rows * columns_);
    params.assign(taken.begin(), taken.end());
    WARRANT_TRY(connection.execute(sql_for(rows), params));
  }
  return {};
}

}  // namespace warrant::ledger
