// The protocol's messages as EDN. Inside the program they are JSON, whatever the encoding.
#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "lang/lisp/runtime.h"

namespace warrant::lang::lisp {

// A stand-in that `to_edn` replaces by the value's own EDN, so that keywords and sets stay what
// they are. A part that EDN cannot hold, such as a function, becomes its printed text.
Json verbatim_edn(Runtime& rt, Value value);

// One line. Members' names become keywords.
std::string to_edn(const Json& message);

// The one map in the text. Its :request-id is kept verbatim, and a :form that is no string is printed.
Result<Json> read_edn_request(Runtime& rt, std::string_view text);

}  // namespace warrant::lang::lisp
