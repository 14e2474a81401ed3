// Values to and from JSON. Like builtins, these run inside the machine.
#pragma once

#include <span>
#include <string>

#include "base/json.h"
#include "base/result.h"
#include "lang/ail/syntax/ast.h"
#include "lang/ail/types/type.h"
#include "machine/machine.h"

namespace warrant::lang::ail {

// Records are objects; lists, arrays and tuples are arrays; a map is an array of pairs; bytes are base64. A constructor
// is {"tag": name, "fields": [...]}, or its name if it has no fields, and an Option may also be null or the bare value.
// A failure names the part that does not fit its type.
//
// A value for each parameter of a checked function. No arguments at all stand for unit.
Result<machine::ValueList> arguments_from_json(machine::Machine& machine, const Function& function,
                                               std::span<const Json> arguments);
// "price", or for a pattern "argument 2".
std::string parameter_name(const Function& function, std::size_t index);
Json value_to_json(machine::Machine& machine, machine::Value value);

// The same for the type Json of std/json, which mirrors any JSON.
machine::Value json_value(machine::Machine& machine, const Json& json);
std::string encode_json_value(machine::Machine& machine, machine::Value value);

bool is_standard_type(const Type& type, std::string_view name);

}  // namespace warrant::lang::ail
