// Inferring what each column holds, and reading its cells accordingly.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "knowledge/sources/source.h"
#include "knowledge/tables/grid.h"
#include "knowledge/tables/header.h"
#include "knowledge/values/value.h"

namespace warrant::knowledge {

struct TypedColumn {
  std::string written;  // The header as it stands.
  Header header;
  Value::Kind kind = Value::Kind::kText;
  DecimalMark mark = DecimalMark::kPoint;
  DateOrder order = DateOrder::kDayFirst;
  std::size_t filled = 0;
  std::size_t distinct = 0;
  bool has_lists = false;
  std::string inferred;

  // Each gives nothing for a cell that does not fit, which then counts as text.
  [[nodiscard]] std::optional<Quantity> quantity(const Cell& cell) const;
  [[nodiscard]] std::optional<Date> date(const Cell& cell) const;
  [[nodiscard]] std::optional<bool> truth(const Cell& cell) const;
};

// Also removes the cells that only say "unknown", such as N/A. Fails on a number or date that can
// be read in two ways when neither its table nor the options decide.
Result<std::vector<TypedColumn>> type_columns(Grid& grid, std::span<const std::string> headers,
                                              const SourceOptions& options);

}  // namespace warrant::knowledge
