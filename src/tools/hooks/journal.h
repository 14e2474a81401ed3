// When each client last called the hooks, and what they last had to tell the user. `hook status` shows both, because
// a client that runs unattended shows neither.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"

namespace warrant::tools {

inline constexpr std::size_t kHookNoticesKept = 10;

struct HookNotice {
  std::string time;
  std::string text;
};

// Of one checkout. Writing never fails: there would be nobody to tell.
class HookJournal {
 public:
  HookJournal(const Path& state, const Path& top);

  void note_call(std::string_view client) const;
  [[nodiscard]] std::optional<std::string> last_call(std::string_view client) const;

  void add_notice(std::string_view text) const;
  // Oldest first.
  [[nodiscard]] std::vector<HookNotice> notices() const;

 private:
  void write(std::string_view name, std::string_view content) const;

  Path state_;
  Path folder_;
};

// Notices quote reports, and notes hold commands, so an erasure from the record takes them all along.
void forget_hook_texts(const Path& state);

}  // namespace warrant::tools
