#include "reports/record/suite_changes.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"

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

// The name of the test that the line declares, or nothing.
std::string_view declared_test(std::string_view line) {
  for (const std::string_view opening : {"def test", "async def test", "func Test", "fn test"}) {
    if (line.starts_with(opening)) return line.substr(opening.size() - 4, line.find('(') - (opening.size() - 4));
  }
  for (const std::string_view opening : {"TEST(", "TEST_F(", "TEST_P(", "TEST_CASE("}) {
    if (line.starts_with(opening)) return line.substr(opening.size(), line.find(')') - opening.size());
  }
  if (line.starts_with("add_test(")) {
    const auto words = split_words(line.substr(line.find('(') + 1));
    const std::size_t name = !words.empty() && words[0] == "NAME" ? 1 : 0;
    return name < words.size() ? words[name] : "";
  }
  const std::size_t quote = line.find_first_of("\"'`");
  const std::string_view call = trim(line.substr(0, quote));
  const std::string_view head = call.substr(0, call.find_first_of("(."));
  if (quote == std::string_view::npos || contains(call, " ")) return {};
  if (head != "test" && head != "it" && head != "property") return {};
  return line.substr(quote + 1, line.find(line[quote], quote + 1) - quote - 1);
}

// Each test's name, and its text without that name or any white space.
std::map<std::string, std::string> tests_declared_in(std::string_view text) {
  std::map<std::string, std::string> tests;
  std::string* body = nullptr;
  for (const std::string_view line : split_lines(text)) {
    const std::string_view name = declared_test(trim(line));
    if (!name.empty()) body = &tests[std::string(name)];
    if (body != nullptr) *body += join(split_words(replace_all(line, name, "")), "");
  }
  return tests;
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

void describe_settings(SuiteChange& change, const Revision& revision) {
  const std::string lines = changed_lines(revision);
  const bool narrows = has_any(lines, {"collect_ignore", "--ignore", "deselect", "testpaths", "python_files",
                                       "python_functions", "python_classes", "norecursedirs", "modifyitems", "addopts",
                                       "testmatch", "ignorepatterns", "will_fail", "disabled", "\"test\":"});
  if (is_runner_configuration(change.path)) {
    change.is_configuration = true;
    change.may_narrow = narrows || has_any(lines, {"skip", "xfail", "exclude", "ignore"});
  } else if (is_project_configuration(change.path)) {
    change.is_configuration = narrows || contains(lines, "test");
    change.may_narrow = narrows;
  } else {
    const Phrases focus = {".only(", "__test__ = False"};
    change.may_narrow = has_any(revision.after, focus) && !has_any(revision.before, focus);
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
  std::vector<std::map<std::string, std::string>> missing;                  // For each of `changes`.
  std::multimap<std::string, std::pair<std::size_t, std::string>> arrived;  // From a test's text to its file and name.
  for (const auto& [path, file] : inquiry.activity().files) {
    const bool runs = is_test_file(path) || path.ends_with(".ail") || is_project_configuration(path);
    if (file.changes.empty() || file.by_product || !(runs || is_runner_configuration(path))) continue;
    const Revision revision = WARRANT_TRY(inquiry.revision(file));
    describe_settings(changes.emplace_back(SuiteChange{path, file.changes.back().entry}), revision);
    auto& before = missing.emplace_back(tests_declared_in(revision.before));
    for (const auto& [name, body] : tests_declared_in(revision.after)) {
      if (before.erase(name) == 0) arrived.emplace(body, std::pair(changes.size() - 1, name));
    }
  }
  // A test whose text turns up under another name or in another file was moved, not deleted.
  for (std::size_t i = 0; i < changes.size(); ++i) {
    for (const auto& [name, body] : missing[i]) {
      if (arrived.extract(body).empty()) changes[i].deleted_tests.push_back(name);
    }
  }
  for (const auto& [body, test] : arrived) changes[test.first].added_tests.push_back(test.second);
  std::erase_if(changes, [](const SuiteChange& change) {
    return change.deleted_tests.empty() && change.added_tests.empty() && !change.is_configuration && !change.may_narrow;
  });
  return changes;
}

}  // namespace warrant::reports
