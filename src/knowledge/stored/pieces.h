// Cuts a text into compressed pieces. Where it cuts depends only on the bytes nearby, so an edit changes only the
// pieces that it touches.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace warrant::knowledge {

std::vector<std::string> cut_into_pieces(std::string_view text);
Status append_piece(std::string& text, std::string_view piece);

}  // namespace warrant::knowledge
