// Text to syntax tree, and text to tidy text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lang/ail/syntax/ast.h"
#include "lang/ail/syntax/problem.h"
#include "lang/ail/syntax/token.h"

namespace warrant::lang::ail {

// Adds the declarations of `source` to `tree`. A declaration with a syntax error is reported and
// left out, and parsing resumes at the next one. Returns the tokens, with their layout noted.
std::vector<Token> parse_module(std::string_view source, SyntaxTree& tree, Problems& problems);

// The same for declarations that were generated from the text at `origin`, which becomes the span of every node.
void parse_generated(std::string_view source, Span origin, SyntaxTree& tree, Problems& problems);

// Re-spaces and re-indents a file that parsed. Comments and the author's line breaks are kept.
[[nodiscard]] std::string format_tokens(std::string_view source, const std::vector<Token>& tokens);

}  // namespace warrant::lang::ail
