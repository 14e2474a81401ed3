#include "tools/checkout/unfollowed.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/text.h"
#include "os/git.h"
#include "tools/checkout/ignore_rules.h"

namespace warrant::tools {
namespace {

// Files, and folders with a final slash.
Result<std::set<std::string>> unfollowed_places(const Checkout& checkout) {
  std::set<std::string> places;
  const auto add = [&](std::string_view listing, const std::string& prefix, bool folders_only) {
    for (const std::string_view path : split(listing, '\0')) {
      if (!path.empty() && (!folders_only || path.ends_with('/'))) places.insert(prefix + std::string(path));
    }
  };
  const std::vector<std::string> ignored{"--others", "--ignored", "--directory"};
  add(WARRANT_TRY(checkout.git(listing_arguments(checkout, ignored))), "", false);
  add(WARRANT_TRY(checkout.git(listing_arguments(checkout, {"--others"}))), "", true);
  for (const auto& rules : checkout.ignore_rules) {
    const std::string submodule(rules.key());
    if (submodule.empty()) continue;
    add(os::git_output(checkout.root / submodule, listing_arguments(checkout, ignored, submodule)).value_or(""),
        submodule + "/", false);
  }
  return places;
}

}  // namespace

Result<std::vector<std::string>> unfollowed_changes(const Checkout& checkout, Timestamp since,
                                                    const Manifest& followed) {
  using Step = os::ConfinedFolder::Step;
  const os::ConfinedFolder folder = WARRANT_TRY(os::ConfinedFolder::open(checkout.root));
  std::vector<std::string> paths;
  for (std::string place : WARRANT_TRY(unfollowed_places(checkout))) {
    const bool is_folder = place.ends_with('/');
    if (is_folder) place.pop_back();
    paths.push_back(place);
    if (!is_folder) continue;
    // A folder that cannot be read still shows by its own time.
    std::ignore = folder.walk(place, [&](const os::FileInfo& info) {
      if (info.name() == ".git") return Step::kSkipFolder;
      paths.push_back(info.path);
      return Step::kContinue;
    });
  }
  const std::vector<os::FileStamp> stamps = folder.stamps({paths.begin(), paths.end()});
  std::set<std::string> changed;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (std::chrono::nanoseconds(stamps[i].changed_ns) > since.time_since_epoch())
      changed.insert(paths[i] + (stamps[i].kind == os::FileKind::kFolder ? "/" : ""));
  }
  std::vector<std::string> told;
  for (auto path = changed.begin(); path != changed.end(); ++path) {
    const auto next = std::next(path);
    const bool is_explained = path->ends_with('/') && next != changed.end() && next->starts_with(*path);
    if (!is_explained && !std::ranges::binary_search(followed, *path, {}, &ManifestFile::path)) told.push_back(*path);
  }
  return told;
}

std::string summary_of_paths(const std::vector<std::string>& paths) {
  constexpr std::size_t kNamedInAFolder = 3;
  std::map<std::string_view, std::vector<std::string_view>> by_top;
  for (const std::string_view path : paths) by_top[path.substr(0, path.find('/'))].push_back(path);
  std::vector<std::string> items;
  items.reserve(by_top.size());
  for (const auto& [top, inside] : by_top) {
    items.push_back(inside.size() <= kNamedInAFolder ? join(inside, ", ")
                                                     : fmt::format("{}/ ({})", top, count_of(inside.size(), "file")));
  }
  return join(items, ", ");
}

}  // namespace warrant::tools
