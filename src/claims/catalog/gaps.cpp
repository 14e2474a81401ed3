#include "claims/catalog/gaps.h"

#include <algorithm>
#include <map>

namespace warrant::claims {
namespace {

constexpr std::size_t kMostRowsCompared = 4096;
constexpr std::size_t kOneInSoMany = 5;

// Whether the rows of each status all have the cell or all lack it, as an unreleased film has no views.
bool follows_the_status(const Column& column, const Column& status, const knowledge::Knowledge& knowledge) {
  std::map<TermId, bool> is_filled;
  return std::ranges::all_of(column.table->rows(), [&](TermId row) {
    const std::vector<knowledge::Fact> state = knowledge.match({row, status.relation->id, kAny}, 1);
    const bool filled = !knowledge.match({row, column.relation->id, kAny}, 1).empty();
    return state.empty() ? filled : is_filled.try_emplace(state.front().object, filled).first->second == filled;
  });
}

}  // namespace

void explain_gaps(Table& table, const knowledge::Knowledge& knowledge) {
  const std::size_t rows = table.rows().size();
  for (Column& column : table.columns) {
    const std::size_t empty = rows - std::min(rows, column.source->filled);
    if (empty == 0 || empty == rows || column.role == ColumnRole::kName) continue;
    const auto explains = [&](const Column& status) {
      return status.role == ColumnRole::kStatus && &status != &column && !status.is_private &&
             status.source->distinct * 2 <= rows + 1 && follows_the_status(column, status, knowledge);
    };
    const bool is_somebody = column.kind == ColumnKind::kText && column.traits.has(Trait::kPerson);
    if (is_somebody || (rows <= kMostRowsCompared && std::ranges::any_of(table.columns, explains))) {
      column.gaps = Gaps::kNone;
    } else if (empty > 1 && empty * kOneInSoMany >= rows) {
      column.gaps = Gaps::kLikelyNone;
    }
  }
}

}  // namespace warrant::claims
