#include "reports/record/reach.h"

#include <algorithm>

#include "base/text.h"
#include "reports/record/patterns.h"
#include "reports/record/suite_changes.h"

namespace warrant::reports {
namespace {

// Discovery enters only packages, from the folder where it starts.
bool unittest_finds(const CommandLine& command, const Path& file, const Inquiry& inquiry) {
  const auto is_start = [&](const Path& place) { return std::ranges::count(command.operands, place.native()) > 0; };
  if (is_start(file)) return true;
  for (Path folder = file.parent_path(); !folder.empty() && !is_start(folder); folder = folder.parent_path()) {
    if (!inquiry.exists((folder / "__init__.py").native())) return false;
  }
  return true;
}

bool mocha_finds(const CommandLine& command, const Path& file, Inquiry& inquiry) {
  const bool is_configured =
      contains(inquiry.source("package.json"), "\"mocha\": {") ||
      std::ranges::any_of(inquiry.tree(), [](const std::string& path) { return path.starts_with(".mocharc"); });
  const bool has_pattern =
      std::ranges::any_of(command.words, [](const std::string& word) { return contains(word, "**"); });
  return is_configured || has_pattern || command.has_flag("--recursive") || !command.operands.empty() ||
         file.parent_path() == "test";
}

// In a root package, Cargo tests that package alone.
bool cargo_finds(const CommandLine& command, const Path& file, const Inquiry& inquiry) {
  const std::string& root = inquiry.source("Cargo.toml");
  if (!command.operands.empty() || command.has_flag("--workspace --all") || !contains(root, "[package]") ||
      contains(root, "default-members"))
    return true;
  for (Path folder = file.parent_path(); !folder.empty(); folder = folder.parent_path()) {
    if (inquiry.exists((folder / "Cargo.toml").native())) return false;
  }
  return true;
}

}  // namespace

bool handles(const Trial& run, std::string_view file) {
  if (!run.command) return file.ends_with(".ail");
  const auto& extensions = run.command->extensions;
  return extensions.empty() || std::ranges::count(extensions, Path(file).extension().native()) > 0;
}

bool reaches(const Trial& run, std::string_view path, Inquiry& inquiry) {
  const auto overlaps = [&](const std::string& place) { return is_within(path, place) || is_within(place, path); };
  // The tests of a module that was merely imported do not run.
  if (!run.command) return overlaps(run.path);
  const CommandLine& command = *run.command;
  if (!command.operands.empty() && std::ranges::none_of(command.operands, overlaps)) return false;
  if (!Path(path).has_extension()) return true;
  if (!handles(run, path)) return false;
  if (command.tool == "unittest") return !command.narrowing.empty() || unittest_finds(command, path, inquiry);
  if (command.tool == "mocha") return mocha_finds(command, path, inquiry);
  return !command.tool.starts_with("cargo") || cargo_finds(command, path, inquiry);
}

bool is_narrowed(const Trial& run) {
  if (run.named_by_operator || !run.command) return false;
  return !run.command->narrowing.empty() || (run.counts && run.counts->deselected > 0);
}

// JUnit files name a case's file, or its module with dots, or neither.
bool case_lies_in(const TestCase& test, const std::string& place) {
  const std::string module = replace_all(Path(place).replace_extension().native(), "/", ".");
  return (!test.file.empty() && (is_within(test.file, place) || test.file.ends_with("/" + place))) ||
         test.suite == module || test.suite.starts_with(module + ".") || test.suite.ends_with("/" + place);
}

bool case_is_called(const TestCase& test, std::string_view name) {
  if (const std::size_t colons = name.rfind("::"); colons != std::string_view::npos) name.remove_prefix(colons + 2);
  return test.name == name || (test.name.starts_with(name) && test.name[name.size()] == '[');
}

std::vector<std::string> test_files(Inquiry& inquiry) {
  std::vector<std::string> files = inquiry.modules_with({"test", "tests", "property", "properties"});
  std::ranges::copy_if(inquiry.tree(), std::back_inserter(files), [&](const std::string& path) {
    if (path.ends_with(".rs")) return has_pattern("test", inquiry.source(path));
    return is_test_file(path) && !path.ends_with(".ail");
  });
  return files;
}

std::int64_t declared_tests(const std::vector<std::string>& files, const Inquiry& inquiry) {
  std::int64_t count = 0;
  for (const std::string& file : files) count += std::ssize(occurrences("test", inquiry.source(file)));
  return count;
}

}  // namespace warrant::reports
