// How values print. Like builtins, these run inside the machine and count against its limits.
#pragma once

#include <string>

#include "machine/heap.h"
#include "machine/machine.h"
#include "machine/value.h"

namespace warrant::lang::ail {

// A string is bare, unless it is inside another value.
std::string show(machine::Machine& machine, machine::Value value);
// As it would be inside another value.
std::string show_quoted(machine::Machine& machine, machine::Value value);
std::string show_float(double number);

// Pairs of key and value, in the order of the text of the keys.
machine::ValueList sorted_entries(machine::Machine& machine, machine::Value map);

}  // namespace warrant::lang::ail
