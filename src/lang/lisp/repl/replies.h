// Values and faults as the members `result` and `error` of a reply.
#pragma once

#include <cstdint>

#include "base/json.h"
#include "lang/lisp/compiler/evaluate.h"
#include "lang/lisp/runtime.h"

namespace warrant::lang::lisp {

enum class Encoding : std::uint8_t { kJson, kEdn };

// {type, value, printed}, and `name` for a var. Call it inside the machine: it realises the value.
JsonObject result_json(Runtime& rt, Value value, Encoding encoding);

// {type, message} and whatever else is known. `form` is where the failed top-level form began, and
// `line` and `column` are within its source unless `file` names another. Call it outside the machine.
JsonObject error_json(Runtime& rt, const machine::Fault& fault, const Origin& form, Encoding encoding);

}  // namespace warrant::lang::lisp
