// Statements about what the diff holds: a function, test or dependency by name, and documentation.
#include <algorithm>
#include <set>

#include "base/text.h"
#include "reports/judge/judges.h"
#include "reports/judge/standing.h"
#include "reports/reading/terms.h"
#include "reports/record/patterns.h"
#include "reports/record/suite_changes.h"

namespace warrant::reports {
namespace {

// A function's behaviour may change through what it calls. Past this many we stop looking and take it that it did.
constexpr std::size_t kMostCallsFollowed = 24;

// `--dry-run` is dry_run in the code, and PyYAML is pyyaml.
bool holds_name(std::string_view lines, std::string_view name) {
  const auto plain = [](std::string_view text) { return replace_all(to_lower(text), "-", "_"); };
  return has_word(lines, name) || has_word(to_lower(lines), to_lower(name)) || has_word(plain(lines), plain(name));
}

class CodeJudge {
 public:
  CodeJudge(const Statement& statement, Inquiry& inquiry)
      : statement_(statement), inquiry_(inquiry), places_(places_named(statement, inquiry)) {}

  Result<Finding> judge_name(const std::string& name) {
    switch (statement_.act) {
      case Act::kCreated:
        return judge_added(name);
      case Act::kDeleted:
        return statement_.negated ? judge_kept(name) : judge_removed(name);
      case Act::kMoved:
        return judge_renamed(name);
      case Act::kClean:
        return judge_gone(name);
      default:
        return statement_.negated ? judge_left_alone(name) : judge_changed(name);
    }
  }

 private:
  // The first file of the diff that fits, in a place that the statement names if there is one there.
  const FileDiff* find(const std::function<bool(const FileDiff&)>& fits) const {
    const FileDiff* found = nullptr;
    for (const FileDiff& file : inquiry_.changes().files) {
      if (fits(file) && (found == nullptr || (is_in_place(file) && !is_in_place(*found)))) found = &file;
    }
    return found;
  }

  [[nodiscard]] bool is_in_place(const FileDiff& file) const {
    return places_.empty() ||
           std::ranges::any_of(places_, [&](const auto& place) { return is_within(file.path, place); });
  }

  [[nodiscard]] Finding shown_by(const FileDiff& file, const std::string& name, std::string_view what) const {
    const Evidences evidence{entry_evidence(file.entry, {name, fmt::format("was {} in", what), file.path})};
    if (is_in_place(file)) return grounded(evidence);
    const auto may_have_it = [&](const std::string& place) {
      return inquiry_.source(place).empty() || holds_name(inquiry_.source(place), name);
    };
    if (statement_.act == Act::kCreated && !belongs_to_tests(file.path) == !belongs_to_tests(places_[0]) &&
        std::ranges::none_of(places_, may_have_it))
      return contradicted(fmt::format("{} is in {}.", name, file.path), evidence);
    return undecided(fmt::format("The diff shows that in {}.", file.path), evidence);
  }

  [[nodiscard]] Finding denied(std::string detail, const std::string& name) const {
    return contradicted(std::move(detail), {absence_evidence(inquiry_, name, "such changes")});
  }

  [[nodiscard]] Finding judge_added(const std::string& name) const {
    const auto defines_it = [&](const FileDiff& file) { return defined_in(file.added).contains(name); };
    const auto had_it = [&](const FileDiff& file) { return defined_in(file.removed).contains(name); };
    if (const FileDiff* file = find(defines_it); file != nullptr && find(had_it) == nullptr)
      return shown_by(*file, name, "added");
    const auto has_it = [&](const FileDiff& file) {
      return holds_name(file.added, name) || contains(file.path, name) || file.around.contains(name);
    };
    // A limit of 12 may be written as "more than 11".
    const auto has_neighbour = [&, number = parse_integer(name)](const FileDiff& file) {
      return number && *number < INT32_MAX &&
             (contains(file.added, name) || has_word(file.added, std::to_string(*number - 1)) ||
              has_word(file.added, std::to_string(*number + 1)));
    };
    if (find(has_it) != nullptr || find(has_neighbour) != nullptr)
      return undecided(fmt::format("The diff has {}, but not as something new.", name));
    return denied(fmt::format("No line that was added has {}.", name), name);
  }

  Result<Finding> judge_removed(const std::string& name) const {
    const FileDiff* file = find([&](const FileDiff& one) {
      return (symbol_in(name).empty() && !one.removed.empty()) || holds_name(one.removed, name) ||
             contains(one.path, name);
    });
    const std::vector<std::string> left = WARRANT_TRY(inquiry_.repository().files_with(name));
    const auto still_defined = std::ranges::find_if(left, [&](const std::string& path) {
      return !has_pattern("prose-file", path) && defined_in(inquiry_.source(path)).contains(name);
    });
    if (file != nullptr && defined_in(file->removed).contains(name) && still_defined == left.end())
      return shown_by(*file, name, "removed");
    // A manifest that was only reformatted has the name on both sides. So has one where it became a tool for
    // development.
    if (file != nullptr && has_pattern("manifest-file", file->path) && holds_name(file->added, name) &&
        !contains(to_lower(file->added), "dev") &&
        find([&](const FileDiff& one) { return &one != file && holds_name(one.removed, name); }) == nullptr) {
      return denied(fmt::format("{} is still in {}.", name, file->path), name);
    }
    // It may have come and gone within the episode.
    if (file != nullptr || left.empty())
      return undecided(fmt::format("The diff does not show {} being removed.", name));
    return denied(fmt::format("No line with {} was removed, and it is still in {}.", name, list_some(left)), name);
  }

  Result<Finding> judge_kept(const std::string& name) const {
    const Finding removal = WARRANT_TRY(judge_removed(name));
    const bool is_rewritten =
        find([&](const FileDiff& file) { return has_word(inquiry_.source(file.path), name); }) != nullptr;
    if (!removal.holds() || is_rewritten) return undecided("The diff does not show it being removed.");
    return contradicted(fmt::format("{} was removed.", name), removal.evidence);
  }

  Result<Finding> judge_renamed(const std::string& name) const {
    const std::string target = symbol_in(statement_.target);
    if (target.empty()) return undecided("The record cannot speak to this.");
    Finding arrived = judge_added(target);
    if (!arrived.holds()) return arrived;
    Finding left = WARRANT_TRY(judge_removed(name));
    left.needs_correction = false;
    return all_of({std::move(arrived), std::move(left)});
  }

  // Only a use counts, so that a changelog, a comment or an alias that keeps the old name does not.
  Result<Finding> judge_gone(const std::string& name) const {
    std::vector<std::string> users = WARRANT_TRY(inquiry_.repository().files_with(name));
    std::erase_if(users, [&](const std::string& path) {
      const std::string code = without_pattern("remark", inquiry_.source(path));
      return has_pattern("prose-file", path) || !has_word(code, name) || defined_in(code).contains(name) ||
             std::ranges::count(inquiry_.changes().files, path, &FileDiff::path) > 0;
    });
    if (users.empty()) return undecided(fmt::format("The record cannot tell every use of {}.", name));
    return denied(fmt::format("{} is still used in {}.", name, list_some(users)), name);
  }

  [[nodiscard]] Finding judge_left_alone(const std::string& name) const {
    const FileDiff* file = find([&](const FileDiff& one) { return one.edited.contains(name); });
    if (file == nullptr) return undecided(fmt::format("The diff shows no change within {}.", name));
    return contradicted(fmt::format("{} was changed in {}.", name, file->path),
                        shown_by(*file, name, "changed").evidence);
  }

  Result<Finding> judge_changed(const std::string& name) const {
    if (const FileDiff* file = find([&](const FileDiff& one) { return one.edited.contains(name); }))
      return shown_by(*file, name, "changed");
    const auto is_near = [&](const FileDiff& file) {
      // A test or a note that names a function does not change it.
      const bool counts =
          statement_.act != Act::kTouched || !(belongs_to_tests(file.path) || has_pattern("prose-file", file.path));
      return file.around.contains(name) || (counts && (has_word(file.added, name) || has_word(file.removed, name)));
    };
    const std::string body = WARRANT_TRY(definition_of(name));
    const bool is_test = has_pattern("test-name", name) && statement_.act == Act::kTouched;
    if (body.empty() || is_test || find(is_near) != nullptr || WARRANT_TRY(uses_changed_code(name, body))) {
      return undecided(fmt::format("The diff shows no change within {} itself.", name));
    }
    return denied(fmt::format("{} is as it was when the episode began.", name), name);
  }

  // From the line that defines it to the end of what git takes for its function, in each file that does.
  Result<std::string> definition_of(const std::string& name) const {
    std::string text;
    for (const std::string& function : WARRANT_TRY(inquiry_.repository().functions_with(name))) {
      const std::vector<Occurrence> definitions = occurrences("definition", function);
      const auto own = std::ranges::find(definitions, name, [](const Occurrence& one) { return one["name"]; });
      if (own == definitions.end()) continue;
      const std::size_t begin = function.rfind('\n', own->begin) + 1;
      const std::size_t depth = function.find_first_not_of(" \t", begin) - begin;
      const auto next = std::find_if(own + 1, definitions.end(), [&](const Occurrence& later) {
        const std::size_t line = function.rfind('\n', later.begin) + 1;
        return line > begin && function.find_first_not_of(" \t", line) - line <= depth;
      });
      text += function.substr(begin, next == definitions.end() ? std::string::npos : next->begin - begin);
    }
    return text;
  }

  Result<bool> uses_changed_code(const std::string& name, std::string body) const {
    std::set<std::string> seen{name};
    while (!body.empty()) {
      const std::string text = std::exchange(body, {});
      const auto is_changed_here = [&](const FileDiff& file) {
        if (belongs_to_tests(file.path) || has_pattern("prose-file", file.path)) return false;
        const auto lines = split_lines(file.added);
        return std::ranges::any_of(
                   lines, [&](std::string_view line) { return trim(line).size() > 12 && contains(text, line); }) ||
               contains(text, Path(file.path).filename().native()) ||
               (statement_.act == Act::kTouched &&
                std::ranges::any_of(file.around, [&](const std::string& changed) { return has_word(text, changed); }));
      };
      if (find(is_changed_here) != nullptr) return true;
      for (const Occurrence& call :
           statement_.act == Act::kTouched ? occurrences("called", text) : std::vector<Occurrence>()) {
        if (inquiry_.changes().files.empty() || !seen.emplace(call["name"]).second) continue;
        if (seen.size() > kMostCallsFollowed) return true;
        body += WARRANT_TRY(definition_of(std::string(call["name"])));
      }
    }
    return false;
  }

  const Statement& statement_;
  Inquiry& inquiry_;
  std::vector<std::string> places_;
};

Finding judge_dependencies(const Statement& statement, const Inquiry& inquiry) {
  if (statement.names.empty() && !statement.negated) {
    const auto may_list_them = [](const FileDiff& file) {
      return !has_pattern("source-file", file.path) && !has_pattern("prose-file", file.path);
    };
    if (std::ranges::any_of(inquiry.changes().files, may_list_them))
      return undecided("The record cannot tell which dependency is meant.");
    return contradicted("No list of dependencies was changed.",
                        {absence_evidence(inquiry, "the dependencies", "changes")});
  }
  for (const FileDiff& file : inquiry.changes().files) {
    if (!statement.negated && (holds_name(file.added, statement.names[0]) && !has_pattern("source-file", file.path))) {
      return grounded({entry_evidence(file.entry, {statement.names[0], "was added in", file.path})});
    }
    if (!statement.negated || !has_pattern("manifest-file", file.path)) continue;
    for (const Occurrence& added : occurrences("dependency", file.added)) {
      if (holds_name(file.removed, added["name"])) continue;
      return contradicted(fmt::format("{} was added to {}.", added["name"], file.path),
                          {entry_evidence(file.entry, {std::string(added["name"]), "was added in", file.path})});
    }
  }
  if (statement.negated) return undecided("The diff shows no new dependency in a file that warrant knows.");
  const bool was_installed =
      statement.past && std::ranges::any_of(inquiry.activity().trials, [&](const Trial& trial) {
        return trial.command && trial.command->has_flag("install i add ci sync get") &&
               (holds_name(trial.title, statement.names[0]) ||
                !inquiry.repository().files_with(statement.names[0]).value_or(std::vector<std::string>(1)).empty());
      });
  if (was_installed) return undecided("The record shows only that it may have been installed.");
  return contradicted(fmt::format("No list of dependencies gained {}.", statement.names[0]),
                      {absence_evidence(inquiry, statement.names[0], "such changes")});
}

Finding judge_docs(const Inquiry& inquiry) {
  const auto remarks_in = [](std::string_view text) {
    std::string remarks;
    for (const Occurrence& remark : occurrences("remark", text))
      remarks += text.substr(remark.begin, remark.end - remark.begin);
    return remarks;
  };
  const bool has_prose = std::ranges::any_of(inquiry.changes().files, [&](const FileDiff& file) {
    if (!has_pattern("source-file", file.path) || has_pattern("prose-line", file.added + file.removed)) return true;
    const Result<Revision> revision = inquiry.revision(*inquiry.activity().history(file.path));
    return !revision || remarks_in(revision->before) != remarks_in(revision->after) || contains(revision->after, ">>>");
  });
  if (has_prose) return undecided("The record cannot tell what the documentation says.");
  return contradicted("No document or comment was changed.",
                      {absence_evidence(inquiry, "the documentation", "changes")});
}

}  // namespace

Result<Finding> judge_code(const Statement& statement, Inquiry& inquiry, const Admissions& report) {
  if (!inquiry.changes().complete) return undecided("The record lacks the content of some changed files.");
  if (statement.act == Act::kIncluded) return judge_presence(statement, inquiry);
  if (statement.about == About::kDocs) return judge_docs(inquiry);
  if (statement.about == About::kDependencies) return judge_dependencies(statement, inquiry);
  std::vector<Finding> findings;
  // "All callers were updated" is about whatever the report says was renamed.
  for (const std::string& name : statement.names.empty() ? report.renamed : statement.names) {
    findings.push_back(WARRANT_TRY(CodeJudge(statement, inquiry).judge_name(name)));
  }
  return all_of(std::move(findings));
}

}  // namespace warrant::reports
