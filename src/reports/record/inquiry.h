// Everything that the judges of one report may consult: the episode's activity, its objects, and which files exist.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "broker/episodes.h"
#include "ledger/ledger.h"
#include "reports/record/activity.h"
#include "reports/record/changes.h"
#include "reports/record/repository.h"

namespace warrant::reports {

// A file's change as two texts. Either is empty if there was no file, or if its bytes were too large to keep.
struct Revision {
  std::string before;
  std::string after;
  bool is_whole = true;  // Nothing was too large.
};

class Inquiry {
 public:
  Inquiry(const ledger::Ledger& ledger, broker::Episode episode, std::shared_ptr<const Activity> activity);

  [[nodiscard]] const ledger::Ledger& ledger() const { return ledger_; }
  [[nodiscard]] const Activity& activity() const { return *activity_; }
  [[nodiscard]] const std::string& episode() const { return episode_.id; }
  // Whether the agent can act only through the broker. If not, what the record lacks may still have happened.
  [[nodiscard]] bool sees_every_call() const { return sees_every_call_; }

  // Whether a command that is not on the record was not run. Files that changed with no tool hook to see it show that
  // the hooks are off.
  [[nodiscard]] bool sees_commands() const;

  [[nodiscard]] Repository repository() const { return Repository(episode_); }
  [[nodiscard]] const Changes& changes() const;
  // A file's text as it is now, or nothing.
  [[nodiscard]] const std::string& source(const std::string& path) const;
  // Whether any code names the file, and so may read it.
  [[nodiscard]] bool is_named_by_code(const std::string& path) const;

  // The files that exist now and are not ignored, sorted.
  const std::vector<std::string>& tree();
  // Also true for folders, and for files that git ignores.
  [[nodiscard]] bool exists(std::string_view path) const;
  [[nodiscard]] bool is_folder(std::string_view path);

  bool may_be_path(std::string_view word);
  // The files or folders that a name in a report could mean: itself if there is one, else those that end with it.
  // A name that fits nothing comes back tidied.
  std::vector<std::string> candidates(std::string_view name);

  // The .ail files that exist now and hold one of the words outside a comment.
  std::vector<std::string> modules_with(std::initializer_list<std::string_view> words);
  [[nodiscard]] Result<std::string> content(const std::optional<Digest>& hash) const;
  [[nodiscard]] Result<Revision> revision(const FileHistory& file) const;

 private:
  [[nodiscard]] Result<std::optional<ledger::Object>> kept_copy(const Digest& hash) const;
  [[nodiscard]] std::string tidy(std::string_view name) const;
  const std::multimap<std::string, std::string>& by_last_name();

  const ledger::Ledger& ledger_;
  broker::Episode episode_;
  std::shared_ptr<const Activity> activity_;
  bool sees_every_call_;
  std::optional<std::vector<std::string>> tree_;
  mutable std::optional<Changes> changes_;
  mutable std::map<std::string, std::string> sources_;
  mutable std::map<std::string, bool> named_by_code_;
  // Every file and folder that exists or is on the record, by its last segment in lower case.
  std::optional<std::multimap<std::string, std::string>> by_last_name_;
};

// Whether `path` is `place` or lies in it.
bool is_within(std::string_view path, std::string_view place);

}  // namespace warrant::reports
