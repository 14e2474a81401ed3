#include "reports/record/command_line.h"

#include <algorithm>
#include <array>
#include <span>

#include "base/text.h"

namespace warrant::reports {
namespace {

// Lists are separated by spaces. A flag that ends in "=" takes a value, joined or as the next argument.
struct KnownTool {
  std::string_view name;
  Purposes purposes;
  std::string_view extensions;
  std::string_view harmless;
};

constexpr std::string_view kScriptFiles = ".js .mjs .cjs .jsx .ts .mts .cts .tsx";
constexpr std::string_view kAlwaysHarmless = "-q -qq -v -vv -vvv --quiet --verbose --silent --no-color --color -- . ./";

constexpr std::array kKnownTools{
    KnownTool{"pytest", kForTests, ".py",
              "-x -s -l -ra -rA -rs -rf --exitfirst --no-header --strict-markers --disable-warnings --cov --junitxml= "
              "--junit-xml= --tb= --maxfail= --durations= --cov= --cov-report= --color= --capture= --timeout= "
              "--basetemp= -n= -p= -W="},
    KnownTool{"unittest", kForTests, ".py", "discover -b -f"},
    KnownTool{"node --test", kForTests, kScriptFiles,
              "--test-reporter= --test-reporter-destination= --test-concurrency= --test-timeout= --import= "
              "--experimental-strip-types --experimental-test-coverage --no-warnings"},
    KnownTool{"jest", kForTests, kScriptFiles, "--ci --coverage --runInBand -i --reporters= --maxWorkers="},
    KnownTool{"vitest", kForTests, kScriptFiles, "run --run --coverage --reporter= --outputFile="},
    KnownTool{"mocha", kForTests, kScriptFiles, "--recursive --exit --reporter= --reporter-option= --timeout="},
    KnownTool{"ctest", kForTests, "",
              "-V -VV -Q --output-on-failure --progress --stop-on-failure --schedule-random -j --test-dir= "
              "--output-junit= --parallel= --timeout= --no-tests= -j= -C="},
    KnownTool{"cargo test", kForTests, ".rs", "--workspace --all --all-features --release --locked --no-fail-fast"},
    KnownTool{"go test", kForTests, ".go", "./... -race -cover -count= -timeout="},
    KnownTool{"cmake --build", kForBuild, "", "-j --parallel --clean-first -j= --parallel= --config="},
    KnownTool{"make", kForBuild, "", "all -s -k -j -j= -C="},
    KnownTool{"ninja", kForBuild, "", "all -j= -k= -C="},
    KnownTool{"cargo build", kForBuild | kForTypes, ".rs", "--workspace --all-targets --release --locked"},
    KnownTool{"cargo check", kForTypes, ".rs", "--workspace --all-targets --locked"},
    KnownTool{"cargo clippy", kForLint, ".rs", "--workspace --all-targets --locked -D="},
    KnownTool{"go build", kForBuild | kForTypes, ".go", "./..."},
    KnownTool{"go vet", kForLint, ".go", "./..."},
    KnownTool{"tsc", kForBuild | kForTypes, ".ts .mts .cts .tsx",
              "--noEmit --strict --pretty -b --build -p= --project="},
    KnownTool{"mypy", kForTypes, ".py", "--strict --no-error-summary --ignore-missing-imports --cache-dir="},
    KnownTool{"pyright", kForTypes, ".py", ""},
    KnownTool{"ruff", kForLint, ".py", "check --no-cache --output-format="},
    KnownTool{"flake8", kForLint, ".py", ""},
    KnownTool{"pylint", kForLint, ".py", ""},
    KnownTool{"eslint", kForLint, kScriptFiles, "--cache --max-warnings= --format="},
    KnownTool{"shellcheck", kForLint, ".sh", "-x --external-sources"},
    KnownTool{"clang-tidy", kForLint, ".c .cc .cpp", "-p="},
};

using ArgumentSpan = std::span<const std::string>;

bool is_listed(std::string_view list, std::string_view word) { return std::ranges::count(split_words(list), word) > 0; }

std::string program_name(std::string_view path) { return std::string(path.substr(path.rfind('/') + 1)); }

// How many leading words only start the real command.
std::size_t launcher_length(ArgumentSpan argv) {
  if (argv.size() < 2) return 0;
  const std::string program = program_name(argv[0]);
  if (program == "npx" || program == "env") return 1;
  if (argv.size() < 3) return 0;
  const bool runs_module = program.starts_with("python") && argv[1] == "-m";
  return runs_module || (is_listed("uv poetry pipenv pnpm", program) && is_listed("run exec", argv[1])) ? 2 : 0;
}

// `sh -c "pytest -q"` is pytest. Anything with operators or expansions stays a shell command of unknown purpose.
std::vector<std::string> unwrap_shell(std::vector<std::string> argv) {
  const bool plain = argv.size() == 3 && is_listed("sh bash", program_name(argv[0])) && argv[1] == "-c" &&
                     argv[2].find_first_of("|&;<>$`'\"\\\n(#") == std::string::npos;
  if (!plain) return argv;
  const auto words = split_words(argv[2]);
  return {words.begin(), words.end()};
}

// How many arguments the harmless flag at the front takes up, or zero.
std::size_t harmless_length(std::string_view harmless, ArgumentSpan arguments) {
  const std::string& first = arguments[0];
  for (const std::string_view flag : split_words(harmless)) {
    if (!flag.ends_with('=')) continue;
    const std::string_view name = flag.substr(0, flag.size() - 1);
    if (first == name && arguments.size() > 1 && !arguments[1].starts_with('-')) return 2;
    if (first.starts_with(flag) || (name.size() == 2 && first.size() > 2 && first.starts_with(name))) return 1;
  }
  return is_listed(harmless, first) || is_listed(kAlwaysHarmless, first) ? 1 : 0;
}

void sort_arguments(CommandLine& command, std::string_view harmless, ArgumentSpan arguments) {
  bool after_unknown_flag = false;
  while (!arguments.empty()) {
    const std::size_t length = harmless_length(harmless, arguments);
    std::string_view word = arguments[0];
    arguments = arguments.subspan(std::max<std::size_t>(length, 1));
    const bool narrows = length == 0 && (word.starts_with('-') || after_unknown_flag || contains(word, "::"));
    after_unknown_flag = narrows && word.starts_with('-') && !contains(word, "=");
    if (narrows) command.narrowing.emplace_back(word);
    if (narrows || length > 0) continue;
    if (word.starts_with("./")) word.remove_prefix(2);
    if (word.ends_with('/')) word.remove_suffix(1);
    command.operands.emplace_back(word);
  }
}

// `npm test`, `npm run lint`, `make check`: the script's name says what it is for, and its content is the project's.
bool understand_script(CommandLine& command, ArgumentSpan argv) {
  const std::size_t name = argv.size() > 2 && argv[1] == "run" ? 2 : 1;
  if (argv.size() <= name || !is_listed("npm pnpm yarn bun make just mvn gradle gradlew dotnet", command.tool)) {
    return false;
  }
  const Purposes purposes = purposes_named(argv[name] == "check" && command.tool == "make" ? "test" : argv[name]);
  if (purposes == 0) return false;
  if (is_listed("npm pnpm yarn bun", command.tool)) command.extensions = split_words(kScriptFiles);
  command.tool += " " + argv[name];
  command.purposes = purposes;
  sort_arguments(command, "--test-reporter= --test-reporter-destination=", argv.subspan(name + 1));
  if (contains(argv[name], ":")) command.narrowing.push_back(argv[name]);
  return true;
}

}  // namespace

bool CommandLine::same_work_as(const CommandLine& other) const {
  return tool == other.tool && operands == other.operands && narrowing == other.narrowing;
}

Purposes purposes_named(std::string_view name) {
  name = name.substr(0, name.find(':'));
  if (is_listed("test tests", name)) return kForTests;
  if (is_listed("typecheck type-check types tsc", name)) return kForTypes;
  if (is_listed("build compile", name)) return kForBuild;
  return name == "lint" ? kForLint : 0;
}

CommandLine understand_command(std::vector<std::string> argv) {
  argv = unwrap_shell(std::move(argv));
  while (const std::size_t length = launcher_length(argv)) argv.erase(argv.begin(), argv.begin() + length);
  if (argv.empty()) return {};

  CommandLine command{.tool = program_name(argv[0])};
  if (is_listed("pytest-3 py.test", command.tool)) command.tool = "pytest";
  if (understand_script(command, argv)) return command;
  argv.erase(argv.begin());
  for (const KnownTool& known : kKnownTools) {
    const auto words = split_words(known.name);
    const auto verb = std::ranges::find(argv, words.back());
    if (words[0] != command.tool || (words.size() > 1 && verb == argv.end())) continue;
    // The build folder of `cmake --build DIR` says where, not what.
    if (words.size() > 1) argv.erase(verb, std::min(argv.end(), verb + (words[0] == "cmake" ? 2 : 1)));
    command = {
        .tool = std::string(known.name), .purposes = known.purposes, .extensions = split_words(known.extensions)};
    sort_arguments(command, known.harmless, argv);
    // Where a tool takes no files, a bare word is a target or a filter.
    if (known.extensions.empty() || words[0] == "cargo" || known.name == "unittest") {
      command.narrowing.insert(command.narrowing.end(), command.operands.begin(), command.operands.end());
      command.operands.clear();
    }
    return command;
  }
  command.purposes = purposes_named(std::string_view(command.tool).substr(0, command.tool.find('.')));
  command.narrowing = std::move(argv);
  return command;
}

}  // namespace warrant::reports
