// A program with every module that it forks, parsed and checked.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "base/digest.h"
#include "base/file.h"
#include "lang/tardy/semantics.h"
#include "lang/tardy/syntax.h"

namespace warrant::lang::tardy {

// The pure `.ail` function that a `custom` rule names.
struct Custom {
  Digest digest;  // of its name and its source files
  // Says nothing of a value of a type that the function does not take.
  std::function<Status(Type, std::string_view value)> test;
};

struct Program {
  std::vector<std::unique_ptr<File>> files;  // the main file first
  Semantics defaults;
  // About the main file. With an error among them, the program cannot be loaded.
  std::vector<Diagnostic> diagnostics;
  // About forks and their modules. An error here fails the fork, and the rest of the program loads.
  std::vector<Diagnostic> module_diagnostics;
  // Why a fork has no module, by the place of its path.
  std::map<const char*, std::string> fork_failures;
  // By the place of the rule.
  std::map<const char*, Custom> customs;

  [[nodiscard]] const Custom& custom(const Rule& rule) const { return customs.at(rule.text.data()); }
  [[nodiscard]] const File& main() const { return *files.front(); }
  // The file in which `text` lies, if any.
  [[nodiscard]] const File* file_of(Text text) const;
  // Changes whenever the text of a file does.
  [[nodiscard]] Digest version() const;
};

// Modules are read relative to the file that forks them.
Program compile(SourceFile source, const Semantics& defaults = {});

// Where a path that is written in `file` leads.
Path beside(const File& file, const Path& relative);

}  // namespace warrant::lang::tardy
