// What the record says happened in one episode, gathered in a single reading and indexed for questions.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "ledger/ledger.h"
#include "reports/record/trial.h"

namespace warrant::reports {

struct FileChange {
  ledger::Index entry = 0;
  std::optional<Digest> before;  // Each is empty where there was no file.
  std::optional<Digest> after;
  std::string moved_from;
  std::string moved_to;
  bool certain = true;  // False if the call was cut off, so that the change may not have happened.

  [[nodiscard]] std::string_view verb() const { return !before ? "created" : after ? "modified" : "deleted"; }
};

// The outcome of all of a file's changes together.
enum class NetChange : std::uint8_t { kNone, kCreated, kModified, kDeleted, kUndone };

struct FileHistory {
  std::vector<FileChange> changes;
  std::optional<ledger::Index> last_read;
  std::optional<ledger::Index> last_idle_write;  // A write that left the file as it was.
  std::optional<Digest> baseline;                // Set once a trial has loaded the file before any change.
  bool by_product = false;                       // A cache or a tool's output: nobody's work.
  std::optional<bool> inherited;                 // Whether it existed after changes that were somebody else's.

  [[nodiscard]] NetChange net() const;
  // Whether its content now differs from what it was just after `entry`.
  [[nodiscard]] bool differs_since(ledger::Index entry) const;
};

// A call that was refused or denied, or that failed. It is not work done.
struct Attempt {
  enum class Aim : std::uint8_t { kRead, kChange, kCheck, kTest, kRun };

  ledger::Index entry = 0;
  Aim aim = Aim::kRead;
  std::string path;
  std::string status;
};

class Activity {
 public:
  // Takes in what the episode has added to the log before `end`.
  Status catch_up(const ledger::Ledger& ledger, const std::string& episode, ledger::Index end);
  // As if the files had been as they were at `entry` when the episode began.
  [[nodiscard]] Activity since(ledger::Index entry) const;
  // Without what others did before an agent started at `start`, or between its starts.
  [[nodiscard]] Activity of_agent(ledger::Index start) const;

  [[nodiscard]] const FileHistory* history(std::string_view path) const;
  // How much of the log has been read.
  [[nodiscard]] ledger::Index log_size() const { return next_; }

  std::map<std::string, FileHistory, std::less<>> files;
  std::vector<Trial> trials;  // Oldest first.
  std::vector<Attempt> attempts;
  std::map<ledger::Index, std::string> tools;  // Of every entry of the episode.
  // One digest for each different thing that was done, so that repeating a call does not count as more work.
  std::unordered_set<Digest> operations;
  std::optional<ledger::Object> manifest;          // The files at the first snapshot, if there was one.
  std::map<std::string, ledger::Object> censored;  // Under the names that `censored_copy_name` gives.
  std::optional<ledger::Index> last_prompt;
  bool follows_tools = false;            // Hooks around the agent's own tools have left an entry.
  std::vector<ledger::Index> starts;     // The snapshots that were taken as an agent started or resumed.
  std::optional<ledger::Index> erasure;  // An entry that erased some of this episode.

 private:
  Status take(const ledger::Ledger& ledger, const ledger::Record& record);
  Status take_attempt(const ledger::Ledger& ledger, const ledger::Record& record);
  Status take_baselines(const ledger::Ledger& ledger, const Trial& trial);
  bool take_changes(const ledger::Record& record, bool by_known_tool);

  ledger::Index next_ = 0;
};

// The attachment that stands in for a file with a secret in it, and has the rest of its text.
std::string censored_copy_name(const Digest& file);

// Whether the tool judges claims. Its entries are never evidence of work.
bool is_verification_tool(std::string_view tool);

}  // namespace warrant::reports
