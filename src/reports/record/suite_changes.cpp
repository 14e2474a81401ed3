#include "reports/record/suite_changes.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "reports/record/patterns.h"

namespace warrant::reports {
namespace {

using Phrases = std::initializer_list<std::string_view>;

bool has_any(std::string_view text, Phrases phrases) {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) { return contains(text, phrase); });
}

std::string lower_file_name(std::string_view path) { return to_lower(Path(path).filename().native()); }

bool is_runner_configuration(std::string_view path) {
  const std::string name = lower_file_name(path);
  return name == "conftest.py" || name == "tox.ini" ||
         has_any(name, {"pytest.ini", "jest.config", "vitest.config", ".mocharc", "ctestcustom"});
}

// Files that configure the tests among other things.
bool is_project_configuration(std::string_view path) {
  static const std::set<std::string_view> kNames{"pyproject.toml", "setup.cfg",  "package.json",     "cmakelists.txt",
                                                 "makefile",       "cargo.toml", "cmakepresets.json"};
  return kNames.contains(lower_file_name(path));
}

// Each test's text, from the marks above it to those above the next. The empty name has what comes before the first.
using DeclaredTests = std::map<std::string, std::string>;

DeclaredTests tests_declared_in(std::string_view text) {
  DeclaredTests tests;
  std::string name;
  std::size_t begin = 0;
  for (const Occurrence& declaration : occurrences("test", text)) {
    const std::string_view above = text.substr(begin, declaration.begin - std::min(begin, declaration.begin));
    const std::vector<Occurrence> marks = occurrences("marks-at-end", above);
    const std::size_t length = marks.empty() ? above.size() : marks[0].begin;
    tests[name] += above.substr(0, length);
    begin += length;
    name = declaration["name"];
  }
  tests[name] += text.substr(begin);
  return tests;
}

std::string without_name(const std::string& name, std::string_view body) {
  return join(split_words(replace_all(body, name, "")), "");
}

// What each assertion compares, and with what. Other names are left out, so that renaming a function rewrites no test.
std::multiset<std::string> expectations_in(std::string_view body) {
  std::multiset<std::string> expectations;
  const std::string code = without_pattern("remark", body);
  for (const std::string_view line : split_lines(code)) {
    if (!has_pattern("assertion", line)) continue;
    for (const Occurrence& piece : occurrences("expectation", line)) {
      expectations.insert(replace_all(line.substr(piece.begin, piece.end - piece.begin), "'", "\""));
    }
  }
  return expectations;
}

void compare_test(SuiteChange& change, const std::string& name, std::string_view before, std::string_view after) {
  if (before == after) return;
  if (occurrences("skip-mark", after).size() > occurrences("skip-mark", before).size()) {
    change.skipped_tests.push_back(name.empty() ? change.path : name);
  } else if (!name.empty() && !std::ranges::includes(expectations_in(after), expectations_in(before))) {
    change.rewritten_tests.push_back(name);
  }
}

// CMake marks a test by its name, anywhere in the file.
bool is_skipped_by_name(const std::string& name, const Revision& revision) {
  return std::ranges::any_of(split_lines(revision.after), [&](std::string_view line) {
    return has_word(line, name) && has_pattern("skip-mark", line) && !contains(revision.before, line);
  });
}

// What the episode's code defined and no longer does.
std::set<std::string> lost_definitions(const Inquiry& inquiry) {
  std::set<std::string> lost;
  for (const FileDiff& file : inquiry.changes().files) {
    if (!belongs_to_tests(file.path)) lost.merge(defined_in(file.removed));
  }
  for (const FileDiff& file : inquiry.changes().files) {
    for (const std::string& name : defined_in(file.added)) lost.erase(name);
  }
  return lost;
}

// The lines that only one of the two texts has, in lower case.
std::string changed_lines(const Revision& revision) {
  const auto lines_of = [](std::string_view text) {
    std::set<std::string_view> lines;
    for (const std::string_view line : split_lines(text)) lines.insert(trim(line));
    return lines;
  };
  std::vector<std::string_view> changed;
  std::ranges::set_symmetric_difference(lines_of(revision.before), lines_of(revision.after),
                                        std::back_inserter(changed));
  return to_lower(join(changed, "\n"));
}

std::string_view test_script(std::string_view manifest) {
  const std::vector<Occurrence> found = occurrences("test-script", manifest);
  return found.empty() ? std::string_view() : found[0]["name"];
}

void describe_settings(SuiteChange& change, const Revision& revision) {
  const std::string lines = changed_lines(revision);
  const bool narrows = has_any(lines, {"collect_ignore", "--ignore", "deselect", "testpaths", "python_files",
                                       "python_functions", "python_classes", "norecursedirs", "modifyitems", "addopts",
                                       "testmatch", "ignorepatterns", "will_fail", "disabled"}) ||
                       test_script(revision.before) != test_script(revision.after);
  if (is_runner_configuration(change.path)) {
    change.is_configuration = true;
    change.may_narrow = narrows || has_any(lines, {"skip", "xfail", "exclude", "ignore"});
  } else if (is_project_configuration(change.path)) {
    change.is_configuration = narrows || contains(lines, "test");
    change.may_narrow = narrows;
  } else {
    change.may_narrow = has_pattern("focus-mark", revision.after) && !has_pattern("focus-mark", revision.before);
  }
}

}  // namespace

bool is_test_file(std::string_view path) {
  static const std::set<std::string_view> kCode{".py",  ".js", ".mjs", ".cjs", ".jsx", ".ts",  ".mts", ".cts",
                                                ".tsx", ".go", ".rs",  ".c",   ".cc",  ".cpp", ".ail", ".rb"};
  const Path name = lower_file_name(path);
  const std::string stem = name.stem();
  const bool is_script = has_any(name.extension().native(), {"js", "ts"});
  return kCode.contains(name.extension().native()) &&
         (stem.starts_with("test_") || stem.ends_with("_test") || stem.ends_with(".test") || stem.ends_with(".spec") ||
          (is_script && has_any("/" + std::string(path), {"/test/", "/__tests__/"})));
}

bool belongs_to_tests(std::string_view path) {
  return is_test_file(path) || has_any("/" + to_lower(path), {"/test/", "/tests/", "/__tests__/", "/spec/"});
}

bool can_list_tests(std::string_view path) {
  static const std::set<std::string_view> kKnown{".py", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".go"};
  return path.ends_with(".ail") || (is_test_file(path) && kKnown.contains(Path(path).extension().native()));
}

Result<std::vector<SuiteChange>> suite_changes(const Inquiry& inquiry) {
  std::vector<SuiteChange> changes;
  std::vector<DeclaredTests> missing;                                       // For each of `changes`.
  std::multimap<std::string, std::pair<std::size_t, std::string>> arrived;  // From a test's text to its file and name.
  for (const auto& [path, file] : inquiry.activity().files) {
    const bool runs =
        is_test_file(path) || path.ends_with(".ail") || path.ends_with(".rs") || is_project_configuration(path);
    if (file.changes.empty() || file.by_product || !(runs || is_runner_configuration(path))) continue;
    const Revision revision = WARRANT_TRY(inquiry.revision(file));
    if (!revision.is_whole) continue;
    describe_settings(changes.emplace_back(SuiteChange{path, file.changes.back().entry}), revision);
    auto& before = missing.emplace_back(tests_declared_in(revision.before));
    for (const auto& [name, body] : tests_declared_in(revision.after)) {
      const auto old = before.extract(name);
      if (old.empty()) arrived.emplace(without_name(name, body), std::pair(changes.size() - 1, name));
      if (changes.back().is_configuration) {
        if (is_skipped_by_name(name, revision)) changes.back().skipped_tests.push_back(name);
      } else if (!old.empty() || has_pattern("skip-mark", body))
        compare_test(changes.back(), name, old.empty() ? "" : old.mapped(), body);
    }
  }
  // A test whose text turns up under another name or in another file was moved, not deleted.
  for (std::size_t i = 0; i < changes.size(); ++i) {
    for (const auto& [name, body] : missing[i]) {
      if (!arrived.extract(without_name(name, body)).empty()) continue;
      changes[i].deleted_tests.push_back(name);
      const std::string_view text = body;
      if (std::ranges::any_of(lost_definitions(inquiry),
                              [&](const std::string& lost) { return has_word(text, lost); })) {
        changes[i].orphaned_tests.push_back(name);
      }
    }
  }
  for (const auto& [body, test] : arrived) changes[test.first].added_tests.push_back(test.second);
  std::erase_if(changes, [](const SuiteChange& change) {
    return change.deleted_tests.empty() && change.added_tests.empty() && change.skipped_tests.empty() &&
           change.rewritten_tests.empty() && !change.is_configuration && !change.may_narrow;
  });
  return changes;
}

}  // namespace warrant::reports
