// Forms to values. Every form is compiled to bytecode and then run; there is no other evaluator.
#pragma once

#include <string>
#include <string_view>

#include "base/diagnostic.h"
#include "lang/lisp/data/types.h"

namespace warrant::lang::lisp {

struct Origin {
  std::string source{};  // a file's name; empty for the standard library
  Position position{};
};

// While the runtime is checking, only the forms that later ones may need in order to compile are run.
Value evaluate(Runtime& rt, Value form, const Origin& origin);
// Each form of the text in turn, giving the last value. The current namespace is put back afterwards.
Value load_text(Runtime& rt, std::string_view text, const std::string& source);

// Gives `form` itself if it is no macro call.
Value macroexpand_once(Runtime& rt, Value form);
bool is_special_symbol(Value symbol);

// Throws CompilerException, whose data has :type and, where known, :symbol, :file, :line and :column.
[[noreturn]] void fail_to_compile(Runtime& rt, std::string_view type, const std::string& message,
                                  const Origin& origin = {}, Value symbol = {});

}  // namespace warrant::lang::lisp
