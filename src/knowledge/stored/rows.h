// Tables as lines of JSON: what is kept of a database or a workbook, of which only a part may have been read.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "knowledge/readers/sink.h"

namespace warrant::knowledge {

using TextTest = std::function<bool(std::string_view)>;

// The tables that the file's options select.
Result<std::string> rows_of(const SourceFile& file);
Status read_rows(std::string_view rows, Sink& sink);

// Without the rows, and the tables, whose text `is_erased` accepts. The other rows keep their lines.
std::string without_rows(std::string_view rows, const TextTest& is_erased);

}  // namespace warrant::knowledge
