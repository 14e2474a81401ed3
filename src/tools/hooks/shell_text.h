// The little of a shell's syntax that the hooks read.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warrant::tools {

// Takes one word off the front, without its quotes. Gives nothing if only a shell could work it out.
std::optional<std::string> take_literal_word(std::string_view& text);

// Whether no part of the command does more than show files, which the record and git already have.
bool only_looks(std::string_view command);

}  // namespace warrant::tools
