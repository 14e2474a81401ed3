#include "serve/ui/diff.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <span>
#include <unordered_set>
#include <vector>

#include <fmt/core.h>

#include "base/file.h"
#include "os/git.h"

namespace warrant::serve {
namespace {

using Lines = std::span<const std::string_view>;

constexpr std::size_t kContextLines = 3;
constexpr std::chrono::seconds kDiffPatience(20);

// Each line keeps its line break, so that a change to that alone shows.
std::vector<std::string_view> whole_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

// Most edits replace one stretch with lines that it did not have. There is then nothing to search for, and a report
// of thousands of them need not start git for each.
std::optional<std::string> single_hunk(Lines before, Lines after) {
  const auto head = static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
  Lines removed = before.subspan(head);
  Lines added = after.subspan(head);
  const auto tail = static_cast<std::size_t>(
      std::mismatch(removed.rbegin(), removed.rend(), added.rbegin(), added.rend()).first - removed.rbegin());
  removed = removed.first(removed.size() - tail);
  added = added.first(added.size() - tail);
  if (removed.empty() && added.empty()) return "";
  const std::unordered_set<std::string_view> gone(removed.begin(), removed.end());
  if (std::ranges::any_of(added, [&](std::string_view line) { return gone.contains(line); })) return std::nullopt;

  const Lines above = before.first(head).last(std::min(head, kContextLines));
  const Lines below = before.last(tail).first(std::min(tail, kContextLines));
  const auto range = [&](Lines changed) {
    const std::size_t count = above.size() + changed.size() + below.size();
    return fmt::format("{},{}", head - above.size() + (count > 0 ? 1 : 0), count);
  };
  std::string hunk = fmt::format("@@ -{} +{} @@\n", range(removed), range(added));
  for (const auto& [sign, lines] : {std::pair(' ', above), {'-', removed}, {'+', added}, {' ', below}}) {
    for (const std::string_view line : lines) {
      hunk.append(1, sign).append(line);
      if (!line.ends_with('\n')) hunk += "\n\\ No newline at end of file\n";
    }
  }
  return hunk;
}

Result<std::string> hunks_in_folder(const Path& folder, std::string_view before, std::string_view after) {
  WARRANT_TRY(write_file(folder / "before", before, 0600));
  WARRANT_TRY(write_file(folder / "after", after, 0600));
  // No setting of the user's may change the form of the answer.
  const os::GitOptions options{.environment = {{"GIT_CONFIG_GLOBAL", "/dev/null"},
                                               {"GIT_CONFIG_NOSYSTEM", "1"},
                                               {"GIT_CEILING_DIRECTORIES", folder.parent_path().native()}},
                               .timeout = kDiffPatience};
  const os::Finished git = WARRANT_TRY(os::run_git(
      folder, {"diff", "--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "--text", "before", "after"},
      options));
  const std::size_t start = git.out.find("\n@@ ");
  if (start == std::string::npos) return fail("git could not compare the two versions: {}", git.err);
  return git.out.substr(start + 1);
}

Result<std::string> hunks_from_git(std::string_view before, std::string_view after) {
  std::error_code ignored;
  std::string folder = std::filesystem::temp_directory_path(ignored) / "warrant-diff-XXXXXX";
  if (::mkdtemp(folder.data()) == nullptr) return fail_errno(folder);
  Result<std::string> hunks = hunks_in_folder(folder, before, after);
  std::filesystem::remove_all(folder, ignored);
  return hunks;
}

}  // namespace

Result<TextDiff> diff_lines(std::string_view before, std::string_view after) {
  std::optional<std::string> hunks = single_hunk(whole_lines(before), whole_lines(after));
  TextDiff diff{hunks ? *std::move(hunks) : WARRANT_TRY(hunks_from_git(before, after))};
  for (const std::string_view line : whole_lines(diff.hunks)) {
    diff.added += line.starts_with('+') ? 1 : 0;
    diff.removed += line.starts_with('-') ? 1 : 0;
  }
  return diff;
}

}  // namespace warrant::serve
