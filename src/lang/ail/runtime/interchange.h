// Values to and from JSON. Like builtins, these run inside the machine.
#pragma once

#include <string>

#include "base/json.h"
#include "base/result.h"
#include "lang/ail/types/type.h"
#include "machine/machine.h"

namespace warrant::lang::ail {

// Records are objects; lists, arrays and tuples are arrays; a map is an array of pairs; bytes are base64. A constructor
// is {"tag": name, "fields": [...]}, or its name if it has no fields, and an Option may also be null or the bare value.
// A failure names the part, within `where`, that does not fit the type.
Result<machine::Value> value_from_json(machine::Machine& machine, const TypeView& type, const Json& json,
                                       const std::string& where);
Json value_to_json(machine::Machine& machine, machine::Value value);

// The same for the type Json of std/json, which mirrors any JSON.
machine::Value json_value(machine::Machine& machine, const Json& json);
std::string encode_json_value(machine::Machine& machine, machine::Value value);

bool is_standard_type(const Type& type, std::string_view name);

}  // namespace warrant::lang::ail
