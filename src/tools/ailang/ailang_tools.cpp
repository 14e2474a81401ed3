#include "tools/ailang/ailang_tools.h"

#include <algorithm>
#include <filesystem>
#include <utility>

namespace warrant::tools {
namespace {

Result<std::vector<lang::ail::Example>> read_examples(const Path& folder) {
  std::vector<Path> paths;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry->path().extension() == ".ail" && entry->is_regular_file(error)) paths.push_back(entry->path());
  }
  if (error) return fail("cannot read the examples in {}: {}", folder.native(), error.message());
  std::ranges::sort(paths);
  std::vector<lang::ail::Example> examples;
  for (const Path& path : paths) {
    std::string source = WARRANT_TRY(read_text_file(path));
    examples.push_back(lang::ail::read_example(path.native(), std::move(source)));
  }
  return examples;
}

}  // namespace

const std::vector<lang::ail::Example>& ailang::Kit::examples() const {
  return bench->options().examples_folder.empty() ? lang::ail::examples() : own_examples;
}

Status add_ail_tools(broker::ToolTable& table, const SharedWorkbench& bench) {
  const auto kit = std::make_shared<ailang::Kit>(bench);
  if (const Path& folder = bench->options().examples_folder; !folder.empty()) {
    kit->own_examples = WARRANT_TRY(read_examples(folder));
  }
  table.add(ailang::check_tool(kit));
  table.add(ailang::run_tool(kit));
  table.add(ailang::builtins_tool());
  table.add(ailang::examples_tool(kit));
  table.add(ailang::cli_tool(kit));
  return {};
}

}  // namespace warrant::tools
