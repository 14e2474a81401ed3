// `check`, `run`, `test` and `fmt` choose a language by the file's extension. Each language registers itself here.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "cli/command.h"

namespace warrant::cli {

struct Checked {
  std::vector<Diagnostic> diagnostics;
  JsonArray contracts;  // Each has at least `function` and `status`, and may have a `detail` to print.
};

struct Formatted {
  std::vector<Diagnostic> diagnostics;
  std::string text;  // Meaningless if there are errors.
};

template <typename Outcome>
struct Action {
  std::vector<Option> options;  // Beyond the file and --json. `run` also gets the remaining words, as "args".
  std::function<Result<Outcome>(const SourceFile&, const Arguments&)> perform;  // Empty if the language has none.
};

struct Language {
  std::vector<std::string> extensions;  // Such as ".ail".
  Action<Checked> check;
  Action<int> run;  // These two print for themselves and give the exit code.
  Action<int> test;
  Action<Formatted> format;
};

struct LanguageRegistration {
  explicit LanguageRegistration(Language (*describe)()) noexcept;
};

// On standard error, in colour on a terminal.
void print_diagnostics(std::span<const Diagnostic> diagnostics);

}  // namespace warrant::cli
