// What a checked module offers, as data for people and search tools.
#pragma once

#include "lang/ail/ail.h"
#include "lang/ail/types/module.h"

namespace warrant::lang::ail {

Symbol symbol_of(const Global& global);
Interface interface_of(const Module& module);

}  // namespace warrant::lang::ail
