// AILANG source, through the formatter, the parser and the type checker.
#include "lang/ail/ail.h"

#include "fuzz/fuzz.h"

namespace warrant::fuzz {

void try_input(std::string_view input) {
  namespace ail = lang::ail;
  const auto only_the_input = [&](const std::string& path) -> Result<std::string> {
    if (path != "main.ail") return fail("no such file");
    return std::string(input);
  };
  const auto program = ail::Program::load("main.ail", only_the_input, {.relax_modules = true});
  if (!program) return;
  std::ignore = render(program->diagnostics());
  const ail::Formatted once = ail::format({"main.ail", std::string(input)});
  if (!once.errors.empty()) return;
  const ail::Formatted twice = ail::format({"main.ail", once.text});
  WARRANT_CHECK(twice.errors.empty() && twice.text == once.text);
}

}  // namespace warrant::fuzz
