// The ways in which files spell a character other than as itself.
#pragma once

#include <string>
#include <string_view>

namespace warrant::ledger {

// Undoes the escapes of JSON, RDF, C, XML, URLs and CSV, all at once. The result is for searching, not for reading.
std::string unescaped(std::string_view text);

}  // namespace warrant::ledger
