// The standard layout of Clojure source: the community style guide's indentation. Line breaks,
// comments and the text of every token stay as they were written.
#pragma once

#include <string>

#include <tl/expected.hpp>

#include "base/diagnostic.h"

namespace warrant::lang::lisp {

// Fails where brackets or quotes do not match.
tl::expected<std::string, Diagnostic> lay_out(const SourceFile& source);

}  // namespace warrant::lang::lisp
