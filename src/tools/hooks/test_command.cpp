#include "tools/hooks/test_command.h"

#include <algorithm>

#include "base/json.h"
#include "base/text.h"
#include "tools/hooks/clients.h"

namespace warrant::tools {
namespace {

// Each gives an empty command if the project has no such suite.
class TestFinder {
 public:
  TestFinder(const Path& top, const std::vector<std::string_view>& files) : top_(top), files_(files) {}

  [[nodiscard]] std::string recipe() const {
    if (has_rule("Makefile") || has_rule("GNUmakefile")) return "make test";
    return has_rule("justfile") || has_rule("Justfile") ? "just test" : "";
  }

  [[nodiscard]] std::string node() const {
    const Result<Json> package = parse_json(text("package.json"));
    if (!package || !package->is_object()) return "";
    const JsonObject* scripts = object_at(package->get_object(), "scripts");
    const std::string_view script = scripts != nullptr ? string_at(*scripts, "test").value_or("") : "";
    // The last two wait for changes for ever.
    if (script.empty() || contains(script, "no test specified") || contains(script, "react-scripts") ||
        (contains(script, "--watch") && !contains(script, "=false")))
      return "";
    if (has("pnpm-lock.yaml")) return "pnpm test";
    if (has("yarn.lock")) return "yarn test";
    return has("bun.lock") || has("bun.lockb") ? "bun run test" : "npm test";
  }

  [[nodiscard]] std::string python() const {
    const auto first = std::ranges::find_if(files_, [](std::string_view file) {
      return file.ends_with("_test.py") ||
             (file.ends_with(".py") && Path(file).filename().native().starts_with("test_"));
    });
    if (first == files_.end()) return "";
    const std::string environment = has(".venv/bin/python") ? ".venv/bin/" : has("venv/bin/python") ? "venv/bin/" : "";
    const std::string launcher = !environment.empty() ? environment
                                 : has("uv.lock")     ? "uv run "
                                 : has("poetry.lock") ? "poetry run "
                                                      : "";
    const std::string interpreter = launcher.empty() ? "python3" : launcher + "python";
    if (has("manage.py") && !names_pytest()) return interpreter + " manage.py test";
    if (names_pytest() || !contains(text(*first), "unittest")) return launcher + "pytest -q --junitxml={junit}";
    const Path folder = Path(*first).parent_path();
    if (folder.empty() || has((folder / "__init__.py").native())) return interpreter + " -m unittest";
    return folder == "tests" || folder == "test" ? interpreter + " -m unittest discover -s " + folder.native() : "";
  }

  [[nodiscard]] std::string cargo() const { return has("Cargo.toml") ? "cargo test --workspace --no-fail-fast" : ""; }
  [[nodiscard]] std::string go() const { return has("go.mod") ? "go test -v ./..." : ""; }
  [[nodiscard]] std::string ruby() const {
    return !has(".rspec") ? "" : has("Gemfile") ? "bundle exec rspec" : "rspec";
  }

  [[nodiscard]] std::string java() const {
    if (has("pom.xml")) return has("mvnw") ? "./mvnw -B test" : "mvn -B test";
    return has("gradlew") ? "./gradlew test" : has("build.gradle") || has("build.gradle.kts") ? "gradle test" : "";
  }

  // CTest alone would run whatever was built last.
  [[nodiscard]] std::string cmake() const {
    constexpr std::string_view kGenerator = "CMAKE_GENERATOR:INTERNAL=";
    if (!has("CMakeLists.txt") || !has("build/CTestTestfile.cmake")) return "";
    const std::string cache = text("build/CMakeCache.txt");
    for (const std::string_view line : split_lines(cache)) {
      if (!line.starts_with(kGenerator)) continue;
      return fmt::format(
          "ctest --build-and-test . build --build-generator \"{}\" --build-noclean --test-command ctest --output-junit "
          "{{junit}}",
          line.substr(kGenerator.size()));
    }
    return "";
  }

  [[nodiscard]] bool can_start(std::string_view command) const {
    const std::string_view program = command.substr(0, command.find(' '));
    return !program.empty() && (contains(program, "/") ? has(program) : is_on_path(program));
  }

 private:
  [[nodiscard]] bool has(std::string_view file) const {
    std::error_code error;
    return exists(top_ / file, error);
  }
  [[nodiscard]] std::string text(std::string_view file) const { return read_text_file(top_ / file).value_or(""); }
  [[nodiscard]] bool has_rule(std::string_view file) const { return contains("\n" + text(file), "\ntest:"); }
  [[nodiscard]] bool names_pytest() const {
    return has("pytest.ini") || has("conftest.py") || has("tests/conftest.py") ||
           std::ranges::any_of(split_words("pyproject.toml setup.cfg tox.ini requirements.txt requirements-dev.txt"),
                               [&](std::string_view file) { return contains(text(file), "pytest"); });
  }

  const Path& top_;
  const std::vector<std::string_view>& files_;
};

}  // namespace

std::vector<std::string> find_test_commands(const Path& top, const std::vector<std::string_view>& files) {
  const TestFinder finder(top, files);
  if (finder.can_start(finder.recipe())) return {finder.recipe()};
  std::vector<std::string> commands{finder.node(), finder.python(), finder.cargo(), finder.go(),
                                    finder.ruby(), finder.java(),   finder.cmake()};
  std::erase(commands, "");
  if (commands.size() == 1 && !finder.can_start(commands[0])) commands.clear();
  return commands;
}

}  // namespace warrant::tools
