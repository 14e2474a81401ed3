// Loading and running AILANG programs without a process.
#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "lang/ail/ail.h"
#include "support/results.h"
#include "support/scratch.h"

namespace warrant::lang::ail {

inline Program program_from(const std::string& source) {
  return test::must(Program::load("test.ail", [&](const std::string& path) -> Result<std::string> {
    if (path == "test.ail") return source;
    return fail("no such file");
  }));
}

// `path` is relative to the repository, like the names in the program's diagnostics.
inline Program program_at(const std::string& path) {
  return test::must(Program::load(path, [](const std::string& file) { return read_file(test::source_path(file)); }));
}

inline std::vector<std::string> ail_files_in(const std::string& folder) {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::directory_iterator(test::source_path(folder))) {
    if (entry.path().extension() == ".ail") paths.push_back(folder + "/" + entry.path().filename().string());
  }
  std::ranges::sort(paths);
  return paths;
}

inline std::string text_at(const std::string& path) { return test::must(read_file(test::source_path(path))); }

// What the program prints is added to `output`.
inline RunOutcome run_with_io(const Program& program, std::string& output, RunOptions options = {}) {
  options.capabilities = {"IO"};
  return test::must(program.run(options, [&](const Effect& effect) -> Result<std::vector<std::string>> {
    if (effect.operation == "print") output += effect.arguments[0];
    return std::vector<std::string>();
  }));
}

}  // namespace warrant::lang::ail
