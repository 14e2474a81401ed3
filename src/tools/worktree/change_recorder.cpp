#include "tools/worktree/change_recorder.h"

#include <utility>
#include <vector>

#include "base/encoding.h"
#include "broker/recovery.h"

namespace warrant::tools {
namespace {

void attach_to(broker::Call& call, ledger::Attachment attachment) {
  call.attach(std::move(attachment.name), std::move(attachment.object));
}

}  // namespace

ChangeRecorder::ChangeRecorder(broker::Call& call, os::ConfinedFolder& folder, Operations operations)
    : call_(call), folder_(folder), operations_(operations) {
  folder_.announce_changes_to([this](std::span<const os::FileChange> changes) { return announce(changes); });
}

void ChangeRecorder::plan(const os::FileChange& change) {
  NetChange& net = planned_[change.path];
  if (const auto earlier = done_.find(change.path); earlier != done_.end()) {
    net = earlier->second;
  } else if (change.before) {
    ledger::Object old = ledger::Object::of(kFileObject, change.before->bytes);
    net.before = old.hash;
    net.kind = net.kind_before = change.before->kind;
    old_bytes_ += change.before->bytes.size();
    attach_to(call_, old_content(change.path, std::move(old)));
  }
  net.after.reset();
  if (!change.after) return;
  net.after = ledger::Object::of(kFileObject, change.after->bytes);
  net.kind = change.after->kind;
  if (operations_ == Operations::kOne) attach_to(call_, new_content(change.path, *net.after));
  if (piece_) attach_to(call_, piece_of_content(piece_->first, change.path, std::string(piece_->second)));
}

Status ChangeRecorder::announce(std::span<const os::FileChange> changes) {
  for (const os::FileChange& change : changes) plan(change);
  // A move comes as pairs: the file that goes, then the file that comes.
  for (std::size_t i = 0; moving_ && i + 1 < changes.size(); i += 2) {
    planned_[changes[i].path].moved_to = changes[i + 1].path;
    planned_[changes[i + 1].path].moved_from = changes[i].path;
  }
  if (operations_ == Operations::kOne) {
    note(planned_);
  } else {
    note_update();
  }
  Status durable = call_.announce();
  if (!durable) store_failure_ = durable.error();
  return durable;
}

std::optional<RecordedChange> ChangeRecorder::recorded(const std::string& path, const NetChange& net) {
  const std::optional<Digest> after = net.after ? std::optional(net.after->hash) : std::nullopt;
  if (after == net.before && (!after || net.kind == net.kind_before)) return std::nullopt;
  return RecordedChange{path, net.before, after, net.kind, after ? net.moved_from : "", after ? "" : net.moved_to};
}

// Announcing the whole list at each step would make a call's cost grow with the square of its changes.
void ChangeRecorder::note_update() {
  JsonObject items;
  const auto update = [&](const std::string& path, const NetChanges& changes) {
    const auto found = changes.find(path);
    const auto change = found != changes.end() ? recorded(path, found->second) : std::nullopt;
    items[to_hex(path)] = change ? changes_json({*change}).at(0) : Json();
  };
  for (const std::string& path : std::exchange(announced_, {})) update(path, done_);
  for (const auto& [path, net] : planned_) update(announced_.emplace_back(path), planned_);
  call_.note("changes", broker::list_update(std::move(items)));
}

std::size_t ChangeRecorder::note(const NetChanges& changes) {
  std::vector<RecordedChange> listed;
  for (const auto& [path, net] : changes) {
    if (auto change = recorded(path, net)) listed.push_back(std::move(*change));
  }
  call_.note("changes", changes_json(listed));
  return listed.size();
}

template <typename T>
Status ChangeRecorder::settle(const Result<T>& outcome) {
  NetChanges planned = std::exchange(planned_, {});
  if (!outcome) return fail(outcome.error());
  for (auto& [path, net] : planned) done_[path] = std::move(net);
  return {};
}

Status ChangeRecorder::write(std::string_view path, const os::ConfinedFolder::Rewrite& make_bytes) {
  return settle(folder_.rewrite(path, make_bytes));
}

Status ChangeRecorder::write_piece(Piece piece, std::string_view path, const std::string& bytes) {
  piece_.emplace(piece, bytes);
  const auto written = piece == Piece::kAppended ? folder_.append(path, bytes) : folder_.write(path, bytes);
  piece_.reset();
  return settle(written);
}

Status ChangeRecorder::restore(std::string_view path, os::FileContent content) {
  return settle(folder_.restore(path, std::move(content)));
}

Status ChangeRecorder::make_folders(std::string_view path) { return settle(folder_.make_folders(path)); }

Status ChangeRecorder::move(std::string_view from, std::string_view to, os::ConfinedFolder::Existing existing) {
  moving_ = true;
  const auto moved = folder_.move(from, to, existing);
  moving_ = false;
  return settle(moved);
}

Status ChangeRecorder::remove(std::string_view path, bool recursive) {
  std::vector<os::FileChange> removed;
  const Status outcome = folder_.remove(path, recursive, removed);
  for (const os::FileChange& change : removed) done_[change.path] = planned_.at(change.path);
  return settle(outcome);
}

std::size_t ChangeRecorder::finish() {
  for (const auto& [path, net] : done_) {
    if (operations_ == Operations::kMany && net.after) attach_to(call_, new_content(path, *net.after));
  }
  return note(done_);
}

}  // namespace warrant::tools
