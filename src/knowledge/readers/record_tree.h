// Nested records with the line of each value, for formats that are read as JSON would be.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/result.h"
#include "knowledge/readers/sink.h"

namespace warrant::knowledge {

struct RecordTree {
  enum class Kind : std::uint8_t { kText, kNumber, kObject, kList };

  Kind kind = Kind::kText;
  std::uint32_t line = 0;
  std::string name;  // As a member of an object.
  std::string text;
  std::vector<RecordTree> children;
};

Status add_tables_of(const RecordTree& tree, Sink& sink);

}  // namespace warrant::knowledge
