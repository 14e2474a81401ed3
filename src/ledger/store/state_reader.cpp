#include "ledger/store/state_reader.h"

#include <algorithm>
#include <utility>

namespace warrant::ledger {
namespace {

std::optional<StateRow> row_among(const std::vector<StateCell>& cells, std::string_view key) {
  const auto found = std::ranges::find_if(cells, [&](const StateCell& cell) { return cell.row.key == key; });
  return found == cells.end() ? std::nullopt : std::optional(found->row);
}

}  // namespace

StateReader::Cells StateReader::read(std::string_view space, const std::set<std::string>& keys) {
  std::vector<StateCell> cells;
  WARRANT_TRY(store_.borrow([&](Connection& connection) -> Status {
    cells = WARRANT_TRY(read_cells_at(connection, space, {keys.begin(), keys.end()}));
    return {};
  }));
  return cells;
}

Result<std::optional<StateRow>> StateReader::get(std::string_view space, std::string_view key) {
  std::unique_lock guard(mutex_);
  Space& queue = spaces_.try_emplace(std::string(space)).first->second;
  std::shared_ptr<Batch> batch = queue.gathering;
  if (batch) {
    batch->keys.emplace(key);
    guard.unlock();
  } else {
    std::promise<Cells> answer;
    queue.gathering = batch = std::make_shared<Batch>(Batch{{std::string(key)}, answer.get_future().share()});
    guard.unlock();
    // Others join for as long as the read before this one takes.
    std::unique_lock turn(queue.reading);
    guard.lock();
    queue.gathering.reset();
    guard.unlock();
    Cells cells = read(space, batch->keys);
    turn.unlock();
    answer.set_value(std::move(cells));
  }
  const std::shared_future<Cells> answer = batch->cells;
  const Cells& cells = answer.get();
  if (cells) return row_among(*cells, key);
  if (batch->keys.size() == 1) return fail(cells.error());
  // The fault may lie in another's key or row.
  return row_among(WARRANT_TRY(read(space, {std::string(key)})), key);
}

}  // namespace warrant::ledger
