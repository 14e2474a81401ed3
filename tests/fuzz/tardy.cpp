// `.tardy` source, through the parser, the formatter and the checker.
#include <optional>

#include "base/text.h"
#include "base/unicode.h"
#include "fuzz/fuzz.h"
#include "lang/tardy/formatter.h"
#include "lang/tardy/program.h"

namespace warrant::fuzz {
namespace {

namespace tardy = lang::tardy;

std::optional<std::string> formatted(std::string_view text) {
  tardy::File file({"main.tardy", std::string(text)});
  tardy::Report report(file);
  tardy::Outline outline;
  tardy::parse(file, report, &outline);
  return report.failed() ? std::nullopt : std::optional(tardy::format(file, outline));
}

}  // namespace

void try_input(std::string_view input) {
  if (!is_valid_utf8(input)) return;  // Reading the file has refused it.
  if (const auto once = formatted(input)) WARRANT_CHECK(formatted(*once) == once);
  // Checking these two would read whatever files the input names.
  if (contains(input, "fork") || contains(input, "custom")) return;
  std::ignore = render(tardy::compile({"main.tardy", std::string(input)}).diagnostics);
}

}  // namespace warrant::fuzz
