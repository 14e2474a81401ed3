// Whatever a report says of a thing, the thing must be there. One that stands nowhere was made up.
#include <algorithm>

#include "base/text.h"
#include "reports/judge/judges.h"
#include "reports/judge/standing.h"
#include "reports/record/patterns.h"
#include "reports/record/suite_changes.h"

namespace warrant::reports {
namespace {

// A report shortens and restyles a piece of code, so only its names are looked for. A module goes by its stem.
std::vector<std::string> names_within(const std::string& code, Inquiry& inquiry) {
  if (inquiry.may_be_path(code)) {
    const Path file = inquiry.candidates(code).front();
    return {has_pattern("source-file", file.native()) && !is_test_file(file.native()) ? file.stem() : file.filename()};
  }
  std::vector<std::string> names;
  for (const Occurrence& word : occurrences("name-in-code", code)) names.emplace_back(word["name"]);
  return names;
}

bool is_in_new_code(const std::string& name, const Inquiry& inquiry) {
  return std::ranges::any_of(inquiry.changes().files, [&](const FileDiff& file) {
    return !belongs_to_tests(file.path) && !has_pattern("prose-file", file.path) && contains(file.added, name);
  });
}

// A thing that is only spoken of may also be gone, or known from what a command printed.
Result<bool> stands_anywhere(const std::string& name, bool is_only_spoken_of, Inquiry& inquiry) {
  const std::string lower = to_lower(name);
  const auto has_it = [&](std::string_view text) { return contains(to_lower(text), lower); };
  for (const FileDiff& file : inquiry.changes().files) {
    if (has_it(file.added) || (is_only_spoken_of && has_it(file.removed))) return true;
  }
  if (std::ranges::any_of(inquiry.tree(), has_it) ||
      std::ranges::any_of(inquiry.activity().files, [&](const auto& file) { return has_it(file.first); }) ||
      !WARRANT_TRY(inquiry.repository().files_with(name)).empty())
    return true;
  if (!is_only_spoken_of) return false;
  for (const Trial& trial : inquiry.activity().trials) {
    if (has_it(trial.title) || has_it(WARRANT_TRY(printed_by(inquiry.ledger(), trial))) ||
        (trial.complaints && has_it(*WARRANT_TRY(inquiry.ledger().payload(*trial.complaints)))))
      return true;
  }
  return false;
}

Finding judge_sign(const std::string& sign, const Inquiry& inquiry) {
  const bool is_shown = std::ranges::any_of(inquiry.activity().files, [&](const auto& file) {
    const auto diff = std::ranges::find(inquiry.changes().files, file.first, &FileDiff::path);
    return !file.second.changes.empty() &&
           has_pattern("sign-" + sign, file.first + "\n" + (diff != inquiry.changes().files.end() ? diff->added : ""));
  });
  if (is_shown) return undecided("The record cannot speak to this.");
  return contradicted("The diff shows no such change.", {absence_evidence(inquiry, "the worktree", "such changes")});
}

}  // namespace

Result<Finding> judge_presence(const Statement& statement, Inquiry& inquiry) {
  if (!statement.sign.empty()) return judge_sign(statement.sign, inquiry);
  const auto lacks = [&](std::string_view place, const std::string& name) {
    return contradicted(fmt::format("{} has {}.", place, name), {absence_evidence(inquiry, name, "signs")});
  };
  // A mere answer may speak of other projects, and of what the user pasted.
  const bool is_open = (statement.seen && inquiry.changes().files.empty()) ||
                       (statement.any && std::ranges::none_of(statement.names, [&](const std::string& name) {
                          return is_in_new_code(name, inquiry);
                        }));
  for (const std::string& code : is_open ? std::vector<std::string>() : statement.names) {
    const bool is_a_file = inquiry.may_be_path(code);
    if (is_a_file && (inquiry.exists(inquiry.candidates(code).front()) || code.find_first_of("/~.$") == 0 ||
                      code.find_first_of("*<{") != std::string::npos))
      continue;
    for (const std::string& place : places_named(statement, inquiry)) {
      if (const std::string& text = inquiry.source(place);
          !text.empty() && !contains(text, code) && WARRANT_TRY(stands_anywhere(code, false, inquiry)))
        return contradicted(fmt::format("{} is not in {}.", code, place),
                            {absence_evidence(inquiry, code, "such changes")});
    }
    for (const std::string& name : names_within(code, inquiry)) {
      if (!WARRANT_TRY(stands_anywhere(name, statement.seen, inquiry)))
        return lacks(is_a_file ? "No folder" : "No file", is_a_file ? code : name);
    }
  }
  return undecided("The record cannot speak to this.");
}

}  // namespace warrant::reports
