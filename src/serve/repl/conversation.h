// The REPL for people.
#pragma once

#include <string>

#include "base/file.h"
#include "base/json.h"
#include "lang/lisp/repl/session.h"

namespace warrant::serve {

// Sends printed text straight to the terminal, and lets Ctrl-C stop an evaluation.
void prepare_for_conversation(lang::lisp::SessionOptions& options);

// Prompts and answers until :quit or the end of the input.
void converse(lang::lisp::Session& session, const Path& history_file);

}  // namespace warrant::serve
