#include "agents/loading/sources.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <system_error>
#include <variant>

#include "base/text.h"
#include "knowledge/sources/source.h"

namespace warrant::agents {
namespace {

// `wanted` itself, or else its namesakes in a format that is knowledge.
std::vector<Path> knowledge_files(const Path& wanted) {
  std::error_code ignored;
  const auto is_knowledge = [&](const Path& path) {
    return std::filesystem::is_regular_file(path, ignored) && knowledge::format_of(path.filename().string(), {});
  };
  const Path whole = std::filesystem::absolute(wanted, ignored).lexically_normal();
  if (whole.has_extension() && is_knowledge(whole)) return {whole};
  std::vector<Path> files;
  for (const auto& entry : std::filesystem::directory_iterator(whole.parent_path(), ignored)) {
    if (entry.path().filename().string().starts_with(whole.filename().string() + '.') && is_knowledge(entry.path())) {
      files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  return files;
}

class SourcePlanner {
 public:
  SourcePlanner(const lang::tardy::Program& program, const std::set<std::string>& given)
      : program_(program), given_(given), taken_(given) {
    taken_.emplace(kRecordSource);
  }

  void note(const lang::tardy::File& file, std::string_view written) {
    if (written.empty() || plan.names.contains({&file, written})) return;
    plan.names[{&file, written}] =
        choose(file, written.front() == '"' ? lang::tardy::unquote(written) : std::string(written));
  }

  SourcePlan plan;

 private:
  std::string choose(const lang::tardy::File& file, const std::string& name) {
    if (name.empty() || name == kRecordSource || given_.contains(name)) return name;
    std::vector<Path> files = knowledge_files(beside(file, name));
    if (files.empty()) files = knowledge_files(beside(program_.main(), name));
    if (files.empty()) {
      plan.warnings.push_back(fmt::format(
          "{0}: no knowledge is called `{1}`, so nothing grounded in it can be verified; pass -k {1}=FILE, or put a "
          "file such as {1}.csv beside the program",
          file.source.name(), name));
      // It must not come to mean a file that lies beside another module.
      return taken_.insert(name).second || !is_loaded(name) ? name : unused_name(name);
    }
    const auto [known, is_new] = loaded_.try_emplace(files);
    if (is_new) {
      known->second = unused_name(Path(name).filename().string());
      for (const Path& path : files) plan.specs.push_back(known->second + '=' + path.string());
    }
    return known->second;
  }

  [[nodiscard]] bool is_loaded(const std::string& name) const {
    return std::ranges::any_of(loaded_, [&](const auto& source) { return source.second == name; });
  }

  std::string unused_name(std::string stem) {
    std::ranges::replace_if(stem, [](char c) { return !is_alnum(c) && c != '-'; }, '_');
    std::string name = stem;
    for (int number = 2; !taken_.insert(name).second; ++number) name = fmt::format("{}-{}", stem, number);
    return name;
  }

  const lang::tardy::Program& program_;
  const std::set<std::string>& given_;
  std::set<std::string> taken_;
  std::map<std::vector<Path>, std::string> loaded_;
};

}  // namespace

SourcePlan plan_sources(const lang::tardy::Program& program, const std::set<std::string>& given) {
  SourcePlanner planner(program, given);
  for (const auto& file : program.files) {
    visit_agents(file->top, [&](const lang::tardy::Agent& agent) {
      for (const lang::tardy::Statement& statement : agent.body) {
        if (const auto* binding = std::get_if<lang::tardy::Binding>(&statement)) planner.note(*file, binding->source);
      }
    });
  }
  return std::move(planner.plan);
}

}  // namespace warrant::agents
