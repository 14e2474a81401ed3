// Regular expressions in the syntax of java.util.regex.
#pragma once

#include <string_view>

#include "base/result.h"
#include "lang/lisp/data/types.h"

namespace warrant::lang::lisp {

Result<Value> compile_java_regex(Runtime& rt, std::string_view pattern);

}  // namespace warrant::lang::lisp
