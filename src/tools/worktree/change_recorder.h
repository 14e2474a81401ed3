// Puts a call's changes to files on the record before they are made.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.h"
#include "broker/tool.h"
#include "os/confined_folder.h"
#include "tools/checkout/changes.h"

namespace warrant::tools {

// Each operation of the folder is announced, so that a crash leaves an entry that holds it. What the entry finally
// lists is the net change to each file over the whole call.
class ChangeRecorder {
 public:
  // If there is only one operation, its new contents need not wait for the end of the call.
  enum class Operations : bool { kOne, kMany };
  ChangeRecorder(broker::Call& call, os::ConfinedFolder& folder, Operations operations);
  ChangeRecorder(const ChangeRecorder&) = delete;
  ChangeRecorder& operator=(const ChangeRecorder&) = delete;

  Status write(std::string_view path, const os::ConfinedFolder::Rewrite& make_bytes);
  // As `write`, for one operation of many. The bytes are attached as they are given.
  Status write_piece(Piece piece, std::string_view path, const std::string& bytes);
  Status restore(std::string_view path, os::FileContent content);
  Status remove(std::string_view path, bool recursive);
  Status move(std::string_view from, std::string_view to,
              os::ConfinedFolder::Existing existing = os::ConfinedFolder::Existing::kRefuse);
  Status make_folders(std::string_view path);

  // Completes the record, whatever has gone wrong, and gives the number of files that changed.
  std::size_t finish();

  // The size of the old contents that have been attached.
  [[nodiscard]] std::uint64_t old_bytes() const { return old_bytes_; }
  // Set once the store has failed. That is a failure of the call rather than a refusal.
  [[nodiscard]] const std::optional<Error>& store_failure() const { return store_failure_; }

 private:
  struct NetChange {
    std::optional<Digest> before;
    std::optional<ledger::Object> after;
    os::FileKind kind_before = os::FileKind::kFile;
    os::FileKind kind = os::FileKind::kFile;
    std::string moved_from;
    std::string moved_to;
  };
  using NetChanges = std::map<std::string, NetChange>;

  Status announce(std::span<const os::FileChange> changes);
  void plan(const os::FileChange& change);
  static std::optional<RecordedChange> recorded(const std::string& path, const NetChange& net);
  std::size_t note(const NetChanges& changes);
  void note_update();
  template <typename T>
  Status settle(const Result<T>& outcome);

  broker::Call& call_;
  os::ConfinedFolder& folder_;
  Operations operations_;
  NetChanges done_;
  NetChanges planned_;                  // What the running operation adds to done_, if it succeeds.
  std::vector<std::string> announced_;  // The paths of the last operation, which may not have happened.
  std::optional<std::pair<Piece, std::string_view>> piece_;  // Of the running operation.
  bool moving_ = false;
  std::uint64_t old_bytes_ = 0;
  std::optional<Error> store_failure_;
};

}  // namespace warrant::tools
