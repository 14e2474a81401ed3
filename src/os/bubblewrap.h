// Another program, run under bubblewrap: no network, none of the user's files or variables, and nothing writable but
// one confined folder and a private /tmp.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "base/limit.h"
#include "base/result.h"
#include "os/confined_folder.h"
#include "os/process.h"

namespace warrant::os {

inline constexpr std::string_view kOutboxInside = "/run/warrant";
// Bubblewrap takes 9000 arguments, and each mount needs three.
inline constexpr Limit kProtectedMounts{"protected-mounts", 2500, "paths",
                                        "anchor the deny list's patterns at the root, as in /.github"};

struct WrappedCommand {
  std::vector<std::string> argv;
  std::map<std::string, std::string> environment;  // On top of PATH, HOME and LANG.
  std::vector<Path> readable;                      // Besides /usr and what it takes to run a program.
  std::vector<Path> hidden;                        // Folders that stay out of sight even within those.
  Path outbox;                                     // Writable at kOutboxInside, for results.
  Path guard_note;                                 // See protected_paths.h.
};

// Fails, saying what to do, unless bubblewrap is installed and this machine lets it work.
Status check_bubblewrap();

// Protected paths are mounted read-only. No mount can stop one from being created, so once every process has ended
// those that were are removed again, and named in `undone`.
Result<Finished> run_wrapped(const ConfinedFolder& folder, const WrappedCommand& command, const RunOptions& options,
                             std::vector<std::string>& undone);

}  // namespace warrant::os
