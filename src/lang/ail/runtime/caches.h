// Programs index lists and strings in loops, as if that took constant time. These make it nearly so.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "machine/heap.h"
#include "machine/regex.h"
#include "machine/value.h"

namespace warrant::lang::ail {

// Remembers each cell's distance from the end in its header, so only cells that are new are walked.
std::size_t list_length(machine::Machine& machine, machine::Value list);

class Caches {
 public:
  // The cell at `index`, or null past the end.
  const machine::Cons* list_cell(machine::Machine& machine, machine::Value list, std::size_t index);
  // Where code point number `index` starts, or the size of the string past its end.
  std::size_t byte_offset(machine::Machine& machine, machine::Value string, std::size_t index);
  // A string of one character. Each ASCII one is made once.
  machine::Value character(machine::Machine& machine, std::string_view text);
  // Valid until the next call.
  Result<const machine::Regex*> regex(std::string_view pattern);

  void drop_unmarked(const machine::Tracer& tracer);

 private:
  // A list gets its table once walking it has cost as much as the table would.
  struct ListTable {
    machine::Value list;
    std::size_t walked = 0;
    std::vector<const machine::Cons*> cells{};
  };
  struct StringCursor {
    machine::Value string;
    std::size_t index = 0;
    std::size_t offset = 0;
  };

  std::array<ListTable, 4> lists_;  // The most recently used is first.
  std::array<StringCursor, 2> strings_;
  std::array<machine::Value, 128> characters_;
  std::map<std::string, std::unique_ptr<machine::Regex>, std::less<>> regexes_;
};

}  // namespace warrant::lang::ail
