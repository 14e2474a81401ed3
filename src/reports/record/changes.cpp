#include "reports/record/changes.h"

#include <sys/stat.h>

#include <algorithm>

#include "base/embedded.h"
#include "base/random.h"
#include "base/text.h"
#include "os/git.h"
#include "reports/record/inquiry.h"
#include "reports/record/patterns.h"

namespace warrant::reports {
namespace {

constexpr std::size_t kMostFilesCompared = 2000;

struct Hunk {
  std::size_t file = 0;
  std::string_view heading;  // The line that opens the function before it.
  std::string removed;
  std::string added;
};

std::size_t indentation(std::string_view line) { return line.find_first_not_of(" \t"); }

// Each file lies in the folders a/ and b/ under its number, with its own ending.
std::vector<Hunk> hunks_in(std::string_view diff) {
  std::vector<Hunk> hunks;
  std::size_t file = 0;
  bool in_hunk = false;
  for (const std::string_view line : split_lines(diff)) {
    if (line.starts_with("diff ")) {
      file = parse_integer(Path(line.substr(line.rfind('/') + 1)).stem().native()).value_or(0);
      in_hunk = false;
    } else if (line.starts_with("@@ ")) {
      hunks.push_back({.file = file, .heading = line.substr(std::min(line.find("@@", 2) + 3, line.size()))});
      in_hunk = true;
    } else if (in_hunk && (line.starts_with('+') || line.starts_with('-'))) {
      (line[0] == '+' ? hunks.back().added : hunks.back().removed).append(line.substr(1)).push_back('\n');
    }
  }
  return hunks;
}

// A hunk that follows a function, as a new one does, has the same heading as one within it.
bool lies_under_heading(const Hunk& hunk) {
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{hunk.removed, hunk.added}, [](std::string_view text) {
        const auto lines = split_lines(text);
        const auto first = std::ranges::find_if(lines, [](std::string_view line) { return !trim(line).empty(); });
        return first != lines.end() && indentation(*first) > 0 && defined_in(*first).empty() &&
               !trim(*first).starts_with('@');
      });
}

Status lay_out(const Inquiry& inquiry, const Path& folder, Changes& changes) {
  for (const char* side : {"a", "b"}) {
    if (::mkdir((folder / side).c_str(), S_IRWXU) != 0) return fail("cannot make a folder in {}", folder.native());
  }
  for (const auto& [path, file] : inquiry.activity().files) {
    if (file.by_product || file.net() == NetChange::kNone || file.net() == NetChange::kUndone) continue;
    if (changes.files.size() == kMostFilesCompared) return fail("too many files");
    const Revision revision = WARRANT_TRY(inquiry.revision(file));
    changes.complete &= revision.is_whole;
    const std::string extension = Path(path).extension();
    const std::string name =
        std::to_string(changes.files.size()) +
        (std::ranges::all_of(extension, [](char c) { return c == '.' || is_alnum(c); }) ? extension : "");
    WARRANT_TRY(write_file(folder / "a" / name, revision.before));
    WARRANT_TRY(write_file(folder / "b" / name, revision.after));
    changes.files.push_back({.path = path, .entry = file.changes.back().entry});
  }
  return {};
}

// With a driver for the language git names the innermost function, and without one the outermost.
Result<std::string> diff_in(const Path& folder, const Path& attributes) {
  os::Finished diff = WARRANT_TRY(os::run_git(
      folder,
      {"-c", "core.attributesFile=" + attributes.native(), "-c",
       R"(diff.script.xfuncname=^[ 	]*((export |async |function |class |static |get |set ).*|[A-Za-z_][A-Za-z0-9_.]* ?(=.*[{>]|\([^;]*\) ?\{) *)$)",
       "diff", "--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "--no-renames", "--inter-hunk-context=0",
       "-U0", "a", "b"},
      {.environment = {{"GIT_CEILING_DIRECTORIES", folder.parent_path().native()}}}));
  if (diff.exit_code > 1) return fail("git diff: {}", diff.err);
  return std::move(diff.out);
}

Status compare_files(const Inquiry& inquiry, const Path& folder, Changes& changes) {
  WARRANT_TRY(lay_out(inquiry, folder, changes));
  if (changes.files.empty()) return {};
  WARRANT_TRY(write_file(folder / "attributes", embedded("lib/reports/attributes.txt")));
  const std::string inner_diff = WARRANT_TRY(diff_in(folder, folder / "attributes"));
  const std::string outer_diff = WARRANT_TRY(diff_in(folder, "/dev/null"));
  const std::vector<Hunk> hunks = hunks_in(inner_diff);
  const std::vector<Hunk> outers = hunks_in(outer_diff);
  if (hunks.size() != outers.size()) return fail("git gave two different diffs");
  for (std::size_t i = 0; i < hunks.size(); ++i) {
    const Hunk& hunk = hunks[i];
    FileDiff& file = changes.files.at(hunk.file);
    file.added += hunk.added;
    file.removed += hunk.removed;
    const bool is_within_one = lies_under_heading(hunk);
    const bool is_indented = std::ranges::any_of(split_lines(hunk.removed + hunk.added), [](std::string_view line) {
      return indentation(line) > 0 && !trim(line).empty();
    });
    if (is_within_one || (is_indented && defined_in(hunk.added).empty()))
      file.around.merge(defined_in(outers[i].heading));
    if (!is_within_one) continue;
    // A table that follows a function has that function's heading too.
    if (outers[i].heading == hunk.heading || has_pattern("container", outers[i].heading))
      file.edited.merge(defined_in(hunk.heading));
    if (has_pattern("container", outers[i].heading) || defined_in(outers[i].heading).empty())
      file.around.merge(defined_in(hunk.heading));
  }
  return {};
}

}  // namespace

std::set<std::string> defined_in(std::string_view lines) {
  std::set<std::string> names;
  for (const Occurrence& definition : occurrences("definition", lines)) names.emplace(definition["name"]);
  return names;
}

Changes changes_of(const Inquiry& inquiry) {
  Changes changes;
  std::error_code error;
  const Path folder = std::filesystem::temp_directory_path(error) / ("warrant-diff-" + random_hex(8));
  if (error || ::mkdir(folder.c_str(), S_IRWXU) != 0) return {.complete = false};
  if (!compare_files(inquiry, folder, changes)) changes.complete = false;
  std::filesystem::remove_all(folder, error);
  for (FileDiff& file : changes.files) {
    file.around.merge(defined_in(file.added + file.removed));
    for (const std::string_view lines : {std::string_view(file.added), std::string_view(file.removed)}) {
      for (const Occurrence& member : occurrences("member", lines)) file.around.emplace(member["name"]);
    }
  }
  return changes;
}

}  // namespace warrant::reports
