// Tables and paragraphs as lines of JSON: what is kept of a file of which only a part may have been read.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "base/result.h"
#include "knowledge/load.h"
#include "knowledge/readers/sink.h"

namespace warrant::knowledge {

using TextTest = std::function<bool(std::string_view)>;

// The tables that the file's options select.
Result<std::string> rows_of(const SourceFile& file);
// The file's sentences, and its tables once they are laid out, since only then do columns have the names that `rules`
// use. Private columns are left out.
struct Extract {
  std::string rows;
  bool has_withheld = false;
};
Result<Extract> extract_of(const SourceFile& file, std::span<const ColumnRule> rules);
Status read_rows(std::string_view rows, Sink& sink);

// Without the rows, tables and paragraphs whose text `is_erased` accepts. The other rows keep their lines.
std::string without_rows(std::string_view rows, const TextTest& is_erased);

}  // namespace warrant::knowledge
