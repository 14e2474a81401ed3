#include "lang/tardy/program.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <set>
#include <system_error>
#include <utility>
#include <variant>

#include "base/text.h"
#include "lang/tardy/checker.h"
#include "lang/tardy/customs.h"
#include "lang/tardy/limits.h"
#include "lang/tardy/parser.h"
#include "lang/tardy/report.h"

namespace warrant::lang::tardy {
namespace {

Path identity_of(const Path& path) {
  std::error_code error;
  const Path canonical = std::filesystem::weakly_canonical(path, error);
  return error ? path : canonical;
}

void list_exports(File& file) {
  std::set<Text> names;
  for (const Statement& statement : file.top.body) {
    if (const Text name = declared_name(statement); !name.empty()) {
      names.insert(name);
    } else if (const auto* fork = std::get_if<Fork>(&statement); fork != nullptr && fork->module != nullptr) {
      names.insert(fork->module->exports.begin(), fork->module->exports.end());
    }
  }
  file.exports.assign(names.begin(), names.end());
}

class Compiler {
 public:
  explicit Compiler(Program& program) : program_(program) {}

  // The result is the file, or the first reason why it cannot be forked.
  Result<const File*> compile(SourceFile source, Unit unit) {
    File& file = *program_.files.emplace_back(std::make_unique<File>(std::move(source)));
    Report report(file);
    Report forks(file);
    const Text start = Text(file.source.text()).substr(0, 0);
    if (report.within(kProgramSize, file.source.text().size(), start)) parse(file, report);
    if (file.top.body.empty() && !report.failed()) {
      report.error("empty_program", start, "the file declares no agent", "start with `agent Name { }`");
    }
    open_.push_back(identity_of(file.source.name()));
    link(file.top, forks);
    open_.pop_back();
    check(file, unit, program_.defaults, report);
    link_customs(file, program_, report);
    list_exports(file);

    std::vector<Diagnostic> own = report.take();
    std::vector<Diagnostic> about_forks = forks.take();
    Result<const File*> outcome = &file;
    for (const auto* found : {&about_forks, &own}) {
      const auto first = std::ranges::find(*found, Severity::kError, &Diagnostic::severity);
      if (first != found->end()) outcome = fail("{}:{}: {}", first->file, first->position.line, first->message);
    }
    std::ranges::move(own,
                      std::back_inserter(unit == Unit::kProgram ? program_.diagnostics : program_.module_diagnostics));
    std::ranges::move(about_forks, std::back_inserter(program_.module_diagnostics));
    return outcome;
  }

 private:
  void link(Agent& agent, Report& forks) {
    for (Statement& statement : agent.body) {
      if (auto* child = std::get_if<std::unique_ptr<Agent>>(&statement)) link(**child, forks);
      auto* fork = std::get_if<Fork>(&statement);
      if (fork == nullptr) continue;
      const Result<const File*> found = module_at(beside(*agent.file, unquote(fork->path)));
      if (found) {
        fork->module = *found;
        continue;
      }
      forks.error(found.error().code.empty() ? "fork_failed" : found.error().code, fork->path, found.error().message);
      program_.fork_failures[fork->path.data()] = found.error().message;
    }
  }

  Result<const File*> module_at(const Path& path) {
    const Path identity = identity_of(path);
    if (const auto again = std::ranges::find(open_, identity); again != open_.end()) {
      std::vector<std::string> cycle;
      std::transform(again, open_.end(), std::back_inserter(cycle),
                     [](const Path& p) { return p.filename().string(); });
      return fail_with("fork_cycle", "the forks form a cycle: {} -> {}", join(cycle, " -> "), cycle.front());
    }
    WARRANT_TRY(kNestingDepth.check(open_.size()));
    if (const auto known = modules_.find(identity); known != modules_.end()) return known->second;
    std::error_code ignored;
    if (std::filesystem::exists(identity, ignored) && !std::filesystem::is_regular_file(identity, ignored)) {
      return fail("{} is not a file", path.string());
    }
    std::string text = WARRANT_TRY(read_text_file(path, kProgramSize));
    Result<const File*> module = compile(SourceFile(path.string(), std::move(text)), Unit::kModule);
    return modules_.emplace(identity, std::move(module)).first->second;
  }

  Program& program_;
  std::vector<Path> open_;
  std::map<Path, Result<const File*>> modules_;
};

}  // namespace

const File* Program::file_of(Text text) const {
  const auto found = std::ranges::find_if(files, [&](const auto& file) { return file->holds(text); });
  return found == files.end() ? nullptr : found->get();
}

Digest Program::version() const {
  if (files.size() == 1 && customs.empty()) return main().digest;
  Sha256 hash;
  for (const auto& file : files) hash.update(file->digest.view());
  std::set<Digest> functions;
  for (const auto& [place, custom] : customs) functions.insert(custom.digest);
  for (const Digest& digest : functions) hash.update(digest.view());
  return hash.finish();
}

Program compile(SourceFile source, const Semantics& defaults) {
  Program program{.defaults = defaults};
  // The main file's errors are in its diagnostics; nobody forks it.
  [[maybe_unused]] const auto outcome = Compiler(program).compile(std::move(source), Unit::kProgram);
  return program;
}

Path beside(const File& file, const Path& relative) {
  const Path folder = Path(file.source.name()).parent_path();
  // The leading dot keeps a file called "-" from meaning standard input.
  return folder.empty() && relative == "-" ? Path(".") / relative : folder / relative;
}

}  // namespace warrant::lang::tardy
