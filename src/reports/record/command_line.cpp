#include "reports/record/command_line.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "base/file.h"
#include "base/text.h"
#include "reports/record/patterns.h"
#include "reports/record/shell_steps.h"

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

constexpr std::string_view kCargoTestFlags =
    "run --workspace --all --all-features --all-targets --release --locked --offline --frozen --no-fail-fast "
    "--nocapture --no-capture --show-output --include-ignored --test-threads= --features= -j=";
constexpr std::string_view kScriptRunners = "npm pnpm yarn bun make just mvn gradle gradlew dotnet";
constexpr std::string_view kPlumbing =
    ": [ awk break cat cd chmod column cp cut date diff echo env exit export false find for git grep head jq less ls "
    "mkdir mv nl "
    "patch printenv printf pwd rg rm rmdir sed set sleep sort source stat tail tee test touch tr tree true uniq wc "
    "which";

constexpr std::array kKnownTools{
    KnownTool{
        "pytest", kForTests, ".py",
        "-x -s -l -ra -rA -rs -rf --exitfirst --no-header --strict-markers --disable-warnings --cov --junitxml= "
        "--junit-xml= --tb= --maxfail= --durations= --cov= --cov-report= --color= --capture= --timeout= "
        "--basetemp= -n= -p= -W= -r= --import-mode= --rootdir= --showlocals --no-cov --cov-branch --strict-config "
        "--cov-fail-under= --doctest-modules --cache-clear --ff --failed-first --no-summary --log-level= --dist="},
    KnownTool{"unittest", kForTests, ".py", "discover -b -f -t= --buffer --failfast"},
    KnownTool{"node --test", kForTests, kScriptFiles,
              "--test-reporter= --test-reporter-destination= --test-concurrency= --test-timeout= --import= "
              "--experimental-strip-types --experimental-test-coverage --no-warnings"},
    KnownTool{
        "jest", kForTests, kScriptFiles,
        "--ci --watchAll=false --forceExit --detectOpenHandles --coverage --runInBand -i --reporters= --maxWorkers="},
    KnownTool{"vitest", kForTests, kScriptFiles, "run --run --coverage --reporter= --outputFile="},
    KnownTool{"mocha", kForTests, kScriptFiles, "--recursive --exit --reporter= --reporter-option= --timeout="},
    KnownTool{"ctest", kForTests, "",
              "-V -VV -Q --output-on-failure --progress --stop-on-failure --schedule-random -j --test-dir= "
              "--output-junit= --parallel= --timeout= --no-tests= -j= -C="},
    KnownTool{"cargo test", kForTests, ".rs", kCargoTestFlags},
    KnownTool{"cargo nextest", kForTests, ".rs", kCargoTestFlags},
    KnownTool{"rspec", kForTests, ".rb", "--format= -f= --order= --fail-fast --out="},
    KnownTool{"phpunit", kForTests, ".php", "--testdox --log-junit="},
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
    KnownTool{"flake8", kForLint, ".py", "--max-line-length="},
    KnownTool{"pyflakes", kForLint, ".py", ""},
    KnownTool{"pycodestyle", kForLint, ".py", ""},
    KnownTool{"golangci-lint", kForLint, ".go", "run ./..."},
    KnownTool{"rubocop", kForLint, ".rb", ""},
    KnownTool{"biome", kForLint, kScriptFiles, "check lint"},
    KnownTool{"pylint", kForLint, ".py", ""},
    KnownTool{"eslint", kForLint, kScriptFiles, "--cache --max-warnings= --format="},
    KnownTool{"shellcheck", kForLint, ".sh", "-x --external-sources"},
    KnownTool{"clang-tidy", kForLint, ".c .cc .cpp", "-p="},
};

using ArgumentSpan = std::span<const std::string>;

std::string program_name(std::string_view path) { return std::string(path.substr(path.rfind('/') + 1)); }

// How many leading words only start the real command.
std::size_t launcher_length(ArgumentSpan argv) {
  if (argv.size() < 2) return 0;
  const std::string program = program_name(argv[0]);
  const std::size_t equals = argv[0].find('=');
  if (equals != std::string::npos && equals < argv[0].find('/')) return 1;
  std::size_t at = 1;
  if (program.starts_with("python") || program == "coverage") {
    while (at < argv.size() && argv[at] != "-m" && argv[at] != "-c" &&
           (argv[at].starts_with('-') || argv[at] == "run")) {
      at += is_listed("-W -X", argv[at]) ? 2 : 1;
    }
    return at + 1 < argv.size() && argv[at] == "-m" ? at + 1 : 0;
  }
  if (is_listed("uv poetry pipenv pdm hatch bundle", program) || (program == "pnpm" && argv[1] == "exec")) {
    if (!is_listed("run exec", argv[at++])) return 0;
  } else if (!is_listed("npx bunx uvx env timeout nice command exec stdbuf xvfb-run c8 nyc", program)) {
    return 0;
  }
  while (at < argv.size() && !argv[at].empty() && (argv[at].starts_with('-') || is_digit(argv[at][0]))) ++at;
  return at < argv.size() ? at : 0;
}

bool edits_files(const CommandLine& command) {
  if (command.tool == "git")
    return command.has_flag("stash checkout switch restore reset apply revert merge rebase pull mv rm");
  return is_listed("cp mv rm patch touch", command.tool) ||
         (is_listed("sed perl", command.tool) && command.has_flag("-i -pi -i.bak")) ||
         command.has_flag("--fix --write");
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
  const auto is_harmless = [&](const std::string& flag) {
    return is_listed(harmless, flag) || is_listed(kAlwaysHarmless, flag);
  };
  const bool is_cluster = first.size() > 2 && first[0] == '-' &&
                          std::ranges::all_of(first.substr(1), [&](char c) { return is_harmless({'-', c}); });
  return is_cluster || is_harmless(first) ? 1 : 0;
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
    // A pattern stands for the folder that it searches.
    if (const std::size_t star = std::min(word.find('*'), word.find("...")); star != std::string_view::npos) {
      const std::size_t name = word.rfind('/', star) + 1;
      if (name != star && word.substr(name, star - name) != "test_") command.narrowing.emplace_back(word);
      word = word.substr(0, name);
    }
    if (word.starts_with("./")) word.remove_prefix(2);
    if (word.empty()) continue;
    if (word.ends_with('/')) word.remove_suffix(1);
    command.operands.emplace_back(word);
  }
}

// `npm test`, `npm run lint`, `make check`: the script's name says what it is for, and its content is the project's.
bool understand_script(CommandLine& command, ArgumentSpan argv) {
  std::size_t name = 1;
  while (name < argv.size() && is_listed("run -s --silent -q -r", argv[name])) ++name;
  if (argv.size() <= name || !is_listed(kScriptRunners, command.tool)) {
    return false;
  }
  const Purposes purposes = purposes_named(argv[name] == "check" && command.tool == "make" ? "test" : argv[name]);
  if (purposes == 0) return false;
  if (is_listed("npm pnpm yarn bun", command.tool)) command.extensions = split_words(kScriptFiles);
  command.tool += " " + argv[name];
  command.purposes = purposes;
  sort_arguments(command,
                 "--test-reporter= --test-reporter-destination= --workspaces -ws --if-present -s --run --ci --coverage",
                 argv.subspan(name + 1));
  // The other words of `make test lint` are targets too.
  if (is_listed("make just", program_name(argv[0]))) {
    for (const std::string& target : std::exchange(command.operands, {})) {
      command.purposes |= purposes_named(target);
      if (contains(target, "=")) command.narrowing.push_back(target);
    }
  }
  if (contains(argv[name], ":")) command.narrowing.push_back(argv[name]);
  return true;
}

// unittest takes files, modules with dots, and classes or tests within them. Only the last narrow the run.
std::vector<std::string> unittest_places(std::vector<std::string> arguments) {
  std::erase(arguments, "-s");
  for (std::string& word : arguments) {
    if (word.starts_with('-') || word.ends_with(".py") || word == "." || contains(word, "/")) continue;
    const auto names = split(word, '.');
    const auto module = std::ranges::find_if(names, [](std::string_view name) { return name.starts_with("test_"); });
    if (module == names.end()) continue;
    word = module + 1 == names.end() ? join(names, "/") + ".py" : join(names, "::");
  }
  return arguments;
}

CommandLine understand_tool(std::vector<std::string> argv) {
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
    if (known.name == "unittest") argv = unittest_places(std::move(argv));
    sort_arguments(command, known.harmless, argv);
    // Where a tool takes no files, a bare word is a target or a filter.
    if (known.extensions.empty() || words[0] == "cargo") {
      command.narrowing.insert(command.narrowing.end(), command.operands.begin(), command.operands.end());
      command.operands.clear();
    }
    return command;
  }
  // `bash run_tests.sh` and `python test_cart.py` are what their scripts are.
  const bool interprets = command.tool.starts_with("python") || is_listed("node sh bash ruby", command.tool);
  const std::string stem = Path(interprets && !argv.empty() ? argv[0] : command.tool).stem();
  if (interprets && (stem.starts_with("test_") || stem.ends_with("_test") || stem.ends_with(".test"))) {
    command.purposes = kForTests;
    sort_arguments(command, "", argv);
    return command;
  }
  command.purposes = purposes_named(stem);
  if (interprets && command.purposes != 0) argv.erase(argv.begin());
  command.narrowing = std::move(argv);
  return command;
}

}  // namespace

bool CommandLine::has_flag(std::string_view list) const {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_listed(list, word); });
}

bool CommandLine::same_work_as(const CommandLine& other) const {
  return tool == other.tool && operands == other.operands && narrowing == other.narrowing;
}

Purposes purposes_named(std::string_view name) {
  name = name.substr(0, name.find(':'));
  if (is_listed("test tests run_tests run-tests runtests", name)) return kForTests;
  if (is_listed("typecheck type-check types tsc", name)) return kForTypes;
  if (is_listed("build compile", name)) return kForBuild;
  return name == "lint" ? kForLint : 0;
}

CommandLine understand_command(std::vector<std::string> argv) {
  if (std::vector<ShellStep> steps = steps_of(argv); steps.size() == 1) argv = std::move(steps[0].words);
  std::vector<std::string> settings;
  while (const std::size_t length = launcher_length(argv)) {
    // PYTEST_ADDOPTS=... holds further arguments.
    if (const std::size_t at = argv[0].find("ADDOPTS="); at != std::string::npos) {
      for (const std::string_view word : split_words(std::string_view(argv[0]).substr(argv[0].find('=') + 1)))
        settings.emplace_back(word);
    }
    argv.erase(argv.begin(), argv.begin() + static_cast<std::ptrdiff_t>(length));
  }
  if (argv.empty()) return {};
  argv.insert(argv.end(), settings.begin(), settings.end());
  CommandLine command = understand_tool(argv);
  command.words = std::move(argv);
  const std::string program = program_name(command.words[0]);
  command.is_plumbing = command.words[0] == program && is_listed(kPlumbing, program);
  if (command.is_plumbing || command.has_flag("--version --help --collect-only --co")) command.purposes = 0;
  command.edits = edits_files(command);
  command.may_run_others = !command.is_plumbing && (command.extensions.empty() || is_listed(kScriptRunners, program)) &&
                           !command.has_flag("-c -e -p --version --help") && program != "pip";
  return command;
}

CommandLine understand_quoted(std::string_view line) {
  CommandLine best;
  for (ShellStep& step : steps_in(line.substr(line.starts_with("$ ") ? 2 : 0))) {
    CommandLine command = understand_command(std::move(step.words));
    if (best.tool.empty() || (best.is_plumbing && !command.is_plumbing) || command.purposes == kForTests)
      best = std::move(command);
  }
  return best;
}

}  // namespace warrant::reports
