// No mount can stop a command from creating a protected path, so what it did to them is undone afterwards. A note on
// disk and a process of its own see to that even if ours dies first.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/file.h"
#include "base/result.h"
#include "os/confined_folder.h"
#include "os/process.h"

namespace warrant::os {

// The protected paths in a folder in which nothing is running, each with its target if it is a symlink.
using ProtectedPaths = std::map<std::string, Path>;
ProtectedPaths protected_paths_in(const ConfinedFolder& folder);

class ProtectionGuard {
 public:
  // `note` must lie out of the command's reach.
  static Result<ProtectionGuard> start(const ConfinedFolder& folder, const Path& note);

  [[nodiscard]] const ProtectedPaths& paths() const { return paths_; }
  // The watching process acts once everyone has closed this, so the sandbox must hold it too.
  [[nodiscard]] int lifeline() const { return lifeline_.get(); }
  // Once the command has ended. Gives the paths that it had to put right.
  std::vector<std::string> finish(const ConfinedFolder& folder);

 private:
  ProtectedPaths paths_;
  Path note_;
  FileDescriptor lock_;
  FileDescriptor lifeline_;
  std::optional<Child> watcher_;
};

// Does the work of a guard that never finished, if `note` is left of one. Its owner may have made a protected path
// since, so these are renamed to undone-NAME-XXXX and not deleted.
Status finish_abandoned_guard(const Path& note);

// For the start of the process. Returns unless this is the watching process.
void become_watcher_if_asked(int argc, char** argv);

}  // namespace warrant::os
