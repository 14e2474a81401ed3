// Takes a text out of stored knowledge, with the rows that hold it, and leaves the rest fit for a replay.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "knowledge/stored/pack.h"

namespace warrant::knowledge {

using TextTest = std::function<bool(std::string_view)>;

struct Redacted {
  Packed packed;
  std::vector<std::string> files;  // The names of those that held the text.
};

// Nothing if the text is not there.
Result<std::optional<Redacted>> without_text(std::string_view manifest, const PieceSource& pieces,
                                             const TextTest& holds_text);

// Looks inside a gzip file, a zip archive such as a workbook, a database or a document. False for other bytes.
[[nodiscard]] bool is_packed_within(std::string_view bytes, const TextTest& holds_text);

}  // namespace warrant::knowledge
