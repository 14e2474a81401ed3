#include "lang/tardy/customs.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <variant>
#include <vector>

#include "base/text.h"
#include "lang/ail/ail.h"
#include "lang/tardy/limits.h"

namespace warrant::lang::tardy {
namespace {

struct Library {
  ail::Program program;
  Digest digest;
};

Result<Library> load_library(const Path& path) {
  Sha256 sources;
  const ail::Loader loader = [&](const std::string& name) -> Result<std::string> {
    std::string bytes = WARRANT_TRY(read_file(path.parent_path() / name, kProgramSize));
    sources.update(sha256(bytes).view());
    return bytes;
  };
  ail::Program program = WARRANT_TRY(ail::Program::load(path.filename().string(), loader, {.relax_modules = true}));
  return Library{std::move(program), sources.finish()};
}

std::optional<Type> parameter_of(const ail::Symbol& function) {
  std::string signature = function.type;
  std::erase_if(signature, [](char c) { return c == '(' || c == ')' || is_space(c); });
  for (const Type type : {Type::kInt, Type::kFloat, Type::kBool, Type::kStr}) {
    if (signature == fmt::format("{}->bool", type == Type::kStr ? "string" : spelling(type))) return type;
  }
  return std::nullopt;
}

bool takes(Type parameter, Type type) {
  return parameter == type || (parameter == Type::kStr && type == Type::kFact) ||
         (parameter == Type::kFloat && type == Type::kInt);
}

class CustomLinker {
 public:
  CustomLinker(const File& file, Program& program, Report& report) : file_(file), program_(program), report_(report) {}

  // `only` is the type of the one value that the rules are about, if they are.
  void link(const std::vector<Rule>& rules, std::optional<Type> only) {
    for (const Rule& rule : rules) {
      if (rule.kind != Rule::Kind::kCustom || report_.full()) continue;
      if (Result<Custom> found = find(rule.function, only)) {
        program_.customs.emplace(rule.text.data(), *std::move(found));
      } else {
        report_.error("bad_custom", rule.function, found.error().message);
      }
    }
  }

 private:
  [[nodiscard]] Result<Path> file_for(Text name) const {
    const std::size_t dot = name.rfind('.');
    std::vector<std::string> stems{replace_all(name.substr(0, dot), ".", "/")};
    if (dot == Text::npos) stems.insert(stems.begin(), Path(file_.source.name()).stem().string());
    for (std::string& stem : stems) {
      std::error_code ignored;
      if (Path path = beside(file_, stem += ".ail"); std::filesystem::is_regular_file(path, ignored)) return path;
    }
    return fail("there is no {} beside this file; `custom: FILE.FUNCTION` names a function of FILE.ail",
                join_in_words(stems, "or"));
  }

  Result<Custom> find(Text qualified, std::optional<Type> only) {
    const Path path = WARRANT_TRY(file_for(qualified));
    auto known = libraries_.find(path);
    if (known == libraries_.end()) known = libraries_.emplace(path, load_library(path)).first;
    const Library library = WARRANT_TRY(known->second);
    const std::string name(qualified.substr(qualified.rfind('.') + 1));
    const ail::Symbol symbol = WARRANT_TRY(library.program.pure_function(name));
    const std::optional<Type> parameter = parameter_of(symbol);
    if (!parameter) {
      return fail("`{}` has the type {}, but an invariant takes one int, float, bool or string and gives a bool", name,
                  symbol.type);
    }
    if (only && *only != Type::kAgent && !takes(*parameter, *only)) {
      return fail("`{}` has the type {}, so it says nothing about a value of type {}", name, symbol.type,
                  spelling(*only));
    }
    const auto test = [code = library.program, name, taken = *parameter](Type type, std::string_view value) -> Status {
      if (!takes(taken, type)) return {};
      const std::array arguments{native_value(taken, value)};
      const Json answer = WARRANT_TRY(code.call(name, arguments, {.steps = kCustomSteps.value}));
      if (answer != Json(true)) return fail("the function gives false");
      return {};
    };
    return Custom{Sha256().update(library.digest.view()).update(name).finish(), test};
  }

  const File& file_;
  Program& program_;
  Report& report_;
  std::map<Path, Result<Library>> libraries_;
};

}  // namespace

void link_customs(const File& file, Program& program, Report& report) {
  CustomLinker linker(file, program, report);
  visit_agents(file.top, [&](const Agent& agent) {
    linker.link(agent.rules, std::nullopt);
    for (const Statement& statement : agent.body) {
      if (const auto* binding = std::get_if<Binding>(&statement)) linker.link(binding->ensures, binding->type);
    }
  });
}

}  // namespace warrant::lang::tardy
