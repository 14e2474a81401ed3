// Randomness fit for keys, tokens and salts.
#pragma once

#include <cstddef>
#include <string>

namespace warrant {

std::string random_bytes(std::size_t count);
// Twice `count` hex digits.
std::string random_hex(std::size_t count);

}  // namespace warrant
