// Lisp source, through the formatter, the reader and the compiler, and the same text as an EDN request.
#include "base/unicode.h"
#include "fuzz/fuzz.h"
#include "lang/lisp/layout.h"
#include "lang/lisp/repl/edn.h"
#include "lang/lisp/repl/session.h"

namespace warrant::fuzz {
namespace {

class Shut final : public machine::Effects {
 public:
  Result<Json> perform(std::string_view /*effect*/, std::string_view /*operation*/,
                       const Json& /*arguments*/) override {
    return fail("there is no outside");
  }
};

}  // namespace

void try_input(std::string_view input) {
  namespace lisp = lang::lisp;
  if (!is_valid_utf8(input)) return;  // Reading the file or the request has refused it.
  if (const auto once = lisp::lay_out({"main.clj", std::string(input)}))
    WARRANT_CHECK(lisp::lay_out({"main.clj", *once}).value_or("") == *once);
  // Checking keeps no definitions, so one session serves every input.
  static Shut outside;
  static lisp::Session session(outside, {.limits = {.steps = 100'000, .depth = 200, .memory = 64 * kMiB}});
  std::ignore = session.needs_more(input);
  std::ignore = lisp::read_edn_request(session.runtime(), input);
  session.check("main.clj", input);
}

}  // namespace warrant::fuzz
