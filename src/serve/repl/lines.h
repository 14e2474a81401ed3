// The REPL protocol on a pair of streams: one request a line, and one reply a line.
#pragma once

#include "base/result.h"
#include "lang/lisp/repl/session.h"

namespace warrant::serve {

// Returns at `quit`, at the end of the input, or when the output has been closed.
Status serve_repl_lines(lang::lisp::Session& session, lang::lisp::Encoding encoding, int input, int output);

}  // namespace warrant::serve
