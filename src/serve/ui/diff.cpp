// Myers, "An O(ND) Difference Algorithm and Its Variations" (1986), in its basic form.
#include "serve/ui/diff.h"

#include <algorithm>
#include <span>
#include <vector>

#include <fmt/core.h>

namespace warrant::serve {
namespace {

using Lines = std::span<const std::string_view>;
using Offset = std::ptrdiff_t;

// Memory grows with the square of this.
constexpr Offset kMostEdits = 1000;
constexpr std::size_t kContextLines = 3;

// Each line keeps its line break, so that a change to that alone shows.
std::vector<std::string_view> whole_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

// An edit script has one character for each line of the diff: ' ' keeps, '-' removes and '+' adds.
class ShortestScript {
 public:
  ShortestScript(Lines before, Lines after) : before_(before), after_(after) {}

  std::string find() {
    for (Offset edits = 0; edits <= kMostEdits; ++edits) {
      reach_.emplace_back(edits + 1);
      for (Offset diagonal = -edits; diagonal <= edits; diagonal += 2) {
        Offset x = start(edits, diagonal);
        while (x < std::ssize(before_) && x - diagonal < std::ssize(after_) && before_[x] == after_[x - diagonal]) ++x;
        reach(edits, diagonal) = x;
        if (x == std::ssize(before_) && x - diagonal == std::ssize(after_)) return trace_back(edits, diagonal);
      }
    }
    return std::string(before_.size(), '-') + std::string(after_.size(), '+');
  }

 private:
  // How many lines of `before` a path with so many edits can use up on a diagonal (removed less added).
  Offset& reach(Offset edits, Offset diagonal) { return reach_[edits][(diagonal + edits) / 2]; }

  bool ends_by_adding(Offset edits, Offset diagonal) {
    return diagonal == -edits || (diagonal != edits && reach(edits - 1, diagonal - 1) < reach(edits - 1, diagonal + 1));
  }

  Offset start(Offset edits, Offset diagonal) {
    if (edits == 0) return 0;
    return ends_by_adding(edits, diagonal) ? reach(edits - 1, diagonal + 1) : reach(edits - 1, diagonal - 1) + 1;
  }

  std::string trace_back(Offset edits, Offset diagonal) {
    std::string script;
    for (;; --edits) {
      script.append(reach(edits, diagonal) - start(edits, diagonal), ' ');
      if (edits == 0) break;
      const bool added = ends_by_adding(edits, diagonal);
      script += added ? '+' : '-';
      diagonal += added ? 1 : -1;
    }
    std::ranges::reverse(script);
    return script;
  }

  Lines before_;
  Lines after_;
  std::vector<std::vector<Offset>> reach_;
};

std::string edit_script(Lines before, Lines after) {
  const auto same_start = std::ranges::mismatch(before, after).in1 - before.begin();
  before = before.subspan(same_start);
  after = after.subspan(same_start);
  const auto same_end =
      std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first - before.rbegin();
  return std::string(same_start, ' ') +
         ShortestScript(before.first(before.size() - same_end), after.first(after.size() - same_end)).find() +
         std::string(same_end, ' ');
}

// Where the hunk that holds the change at `position` ends.
std::size_t hunk_end(std::string_view script, std::size_t position) {
  const std::size_t gap = script.find(std::string(2 * kContextLines + 1, ' '), position);
  const std::size_t last_change = script.substr(0, gap).find_last_not_of(' ');
  return std::min(script.size(), last_change + 1 + kContextLines);
}

}  // namespace

TextDiff diff_lines(std::string_view before, std::string_view after) {
  const auto old_lines = whole_lines(before);
  const auto new_lines = whole_lines(after);
  const std::string script = edit_script(old_lines, new_lines);
  TextDiff diff;
  std::size_t done = 0;
  for (std::size_t change = 0; (change = script.find_first_not_of(' ', done)) != std::string::npos;) {
    const std::size_t begin = change - std::min(change, kContextLines);
    done = hunk_end(script, change);
    const std::size_t old_start = begin - diff.added;
    const std::size_t new_start = begin - diff.removed;
    std::size_t old_count = 0;
    std::size_t new_count = 0;
    std::string body;
    for (const char step : std::string_view(script).substr(begin, done - begin)) {
      body.append(1, step).append(step == '+' ? new_lines[new_start + new_count] : old_lines[old_start + old_count]);
      if (!body.ends_with('\n')) body += "\n\\ No newline at end of file\n";
      ++(step == '+' ? new_count : old_count);
      if (step == ' ') {
        ++new_count;
      } else {
        ++(step == '+' ? diff.added : diff.removed);
      }
    }
    diff.hunks += fmt::format("@@ -{},{} +{},{} @@\n{}", old_start + (old_count > 0 ? 1 : 0), old_count,
                              new_start + (new_count > 0 ? 1 : 0), new_count, body);
  }
  return diff;
}

}  // namespace warrant::serve
