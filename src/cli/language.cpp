#include "cli/language.h"

#include <algorithm>
#include <cstdio>

#include "base/file.h"
#include "base/text.h"

namespace warrant::cli {
namespace {

constexpr Limit kSourceFileSize{"source-size", 64 * kMiB, "bytes", "split the program into modules"};

std::vector<Language (*)()>& registered_languages() {
  static std::vector<Language (*)()> languages;
  return languages;
}

Result<Language> language_of(const Path& path) {
  std::vector<std::string> known;
  for (const auto describe : registered_languages()) {
    Language language = describe();
    if (std::ranges::count(language.extensions, to_lower(path.extension().string())) > 0) return language;
    known.insert(known.end(), language.extensions.begin(), language.extensions.end());
  }
  std::ranges::sort(known);
  return fail("{}: the name must end in {}", path.string(), join_in_words(known, "or"));
}

template <typename Outcome>
std::vector<Option> with_language_options(Action<Outcome> Language::* action, std::vector<Option> options) {
  options.push_back(json_option());
  for (const auto describe : registered_languages()) {
    Language language = describe();
    for (Option& option : (language.*action).options) {
      if (std::ranges::count(options, option.key(), &Option::key) > 0) continue;
      option.help += fmt::format(" ({})", language.extensions.front());
      options.push_back(std::move(option));
    }
  }
  return options;
}

template <typename Outcome>
Result<Outcome> perform_on(const std::string& path, Action<Outcome> Language::* action, const Arguments& arguments) {
  const Language language = WARRANT_TRY(language_of(path));
  const auto& perform = (language.*action).perform;
  if (!perform) return fail("{}: this command does not apply to {} files", path, language.extensions.front());
  std::string text = WARRANT_TRY(read_text_file(path, kSourceFileSize));
  return perform(SourceFile(path, std::move(text)), arguments);
}

void print_contracts(const JsonArray& contracts) {
  for (const Json& entry : contracts) {
    const JsonObject& contract = entry.as_object();
    const auto detail = string_at(contract, "detail");
    fmt::print("  {}: {}{}\n", terminal_safe(string_at(contract, "function").value_or("")),
               string_at(contract, "status").value_or(""), detail ? " (" + terminal_safe(*detail) + ")" : "");
  }
}

Result<int> check_files(const Arguments& arguments) {
  int exit_code = kExitSuccess;
  for (const std::string& path : arguments.list("files")) {
    const Checked checked = WARRANT_TRY(perform_on(path, &Language::check, arguments));
    const bool passed = !has_errors(checked.diagnostics);
    if (!passed) exit_code = kExitNegative;
    if (arguments.has("json")) {
      print_json({{"file", path},
                  {"passed", passed},
                  {"errors", diagnostics_json(checked.diagnostics, Severity::kError)},
                  {"warnings", diagnostics_json(checked.diagnostics, Severity::kWarning)},
                  {"contracts", checked.contracts}});
      continue;
    }
    print_diagnostics(checked.diagnostics);
    const auto errors = std::ranges::count(checked.diagnostics, Severity::kError, &Diagnostic::severity);
    fmt::print("{}: {}\n", terminal_safe(path), passed ? "ok" : count_of(errors, "error"));
    print_contracts(checked.contracts);
  }
  return exit_code;
}

Result<int> format_file(const std::string& path, const Arguments& arguments) {
  const Formatted formatted = WARRANT_TRY(perform_on(path, &Language::format, arguments));
  const bool json = arguments.has("json");
  if (has_errors(formatted.diagnostics)) {
    if (json) print_json({{"file", path}, {"errors", diagnostics_json(formatted.diagnostics, Severity::kError)}});
    if (!json) print_diagnostics(formatted.diagnostics);
    return kExitNegative;
  }
  const bool changed = formatted.text != WARRANT_TRY(read_file(path));
  if (changed && arguments.has("write")) WARRANT_TRY(write_file(path, formatted.text));
  if (json) {
    print_json({{"file", path}, {"changed", changed}, {"text", formatted.text}});
  } else if (!arguments.has("write") && !arguments.has("check")) {
    fmt::print("{}", formatted.text);
  } else if (changed) {
    fmt::print("{}: {}\n", terminal_safe(path), arguments.has("write") ? "formatted" : "not formatted");
  }
  return changed && arguments.has("check") ? kExitNegative : kExitSuccess;
}

Result<int> format_files(const Arguments& arguments) {
  int exit_code = kExitSuccess;
  for (const std::string& path : arguments.list("files")) {
    const int code = WARRANT_TRY(format_file(path, arguments));
    exit_code = std::max(exit_code, code);
  }
  return exit_code;
}

Option source_file_option() { return required(value_option("file", "FILE", "A .tardy, .ail or .clj file")); }
Option source_files_option() { return required(list_option("files", "FILE", ".tardy, .ail or .clj files")); }

const Registration kCheckCommand([] {
  return Command{.name = "check",
                 .summary = "Report a program's errors and prove its contracts",
                 .example = "warrant check examples/receive.tardy",
                 .options = with_language_options(&Language::check, {source_files_option()}),
                 .run = check_files};
});

const Registration kRunCommand([] {
  return Command{.name = "run",
                 .summary = "Run a program",
                 .example = "warrant run examples/receive.tardy",
                 .options = with_language_options(
                     &Language::run, {source_file_option(), list_option("args", "ARG", "Arguments for the program")}),
                 .run = [](const Arguments& arguments) {
                   return perform_on(*arguments.value("file"), &Language::run, arguments);
                 }};
});

const Registration kTestCommand([] {
  return Command{.name = "test",
                 .summary = "Run the tests in a program",
                 .example = "warrant test sort.ail",
                 .options = with_language_options(&Language::test, {source_file_option()}),
                 .run = [](const Arguments& arguments) {
                   return perform_on(*arguments.value("file"), &Language::test, arguments);
                 }};
});

const Registration kFormatCommand([] {
  return Command{.name = "fmt",
                 .summary = "Print a program in the standard layout",
                 .example = "warrant fmt --write examples/receive.tardy",
                 .options = with_language_options(
                     &Language::format, {source_files_option(), flag_option("-w,--write", "Rewrite the file instead"),
                                         flag_option("--check", "Exit 1 if the layout differs")}),
                 .run = format_files};
});

}  // namespace

LanguageRegistration::LanguageRegistration(Language (*describe)()) noexcept {
  registered_languages().push_back(describe);
}

void print_diagnostics(std::span<const Diagnostic> diagnostics) {
  fmt::print(stderr, "{}", render(diagnostics, Painter(stderr)));
}

}  // namespace warrant::cli
