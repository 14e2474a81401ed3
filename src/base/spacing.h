// The spaces and line ends that editors, word processors and web pages write in place of the plain ones.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace warrant {

// The bytes of the white-space character that `text` starts with, or 0. No-break and other Unicode spaces count.
std::size_t leading_space_size(std::string_view text);

// Turns each carriage return that no line feed follows into a line feed. Every offset stays as it was.
std::string with_line_feeds(std::string_view text);

}  // namespace warrant
