#include "lang/ail/runtime/caches.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "lang/ail/runtime/runtime.h"

namespace warrant::lang::ail {
namespace {

constexpr std::size_t kShortWalk = 16;
constexpr std::size_t kCachedRegexes = 64;

bool continues_a_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80; }

const machine::Cons* walk_list(const machine::Cons* cell, std::size_t steps) {
  for (; cell != nullptr && steps > 0; --steps) cell = cell->tail;
  return cell;
}

// Moves the entry for `value` to the front, or else puts a new one there in place of the oldest.
template <typename Entry, std::size_t kSize>
Entry& most_recent(std::array<Entry, kSize>& entries, Value Entry::* key, Value value) {
  const auto found =
      std::find_if(entries.begin(), entries.end() - 1, [&](const Entry& entry) { return value.identical(entry.*key); });
  std::rotate(entries.begin(), found, found + 1);
  if (!value.identical(entries[0].*key)) entries[0] = {value};
  return entries[0];
}

}  // namespace

std::size_t list_length(Machine& machine, Value list) {
  std::uint32_t unknown = 0;
  const machine::Cons* known = list.as_list();
  for (; known != nullptr && known->size == 0; known = known->tail) ++unknown;
  const std::uint32_t length = unknown + (known == nullptr ? 0 : known->size);
  std::uint32_t left = length;
  for (Value rest = list; rest.as_list() != known; rest = Value::list(rest.as_list()->tail))
    rest.as<machine::Cons>()->size = left--;
  machine.poll(unknown);
  return length;
}

const machine::Cons* Caches::list_cell(Machine& machine, Value list, std::size_t index) {
  if (index < kShortWalk) return walk_list(list.as_list(), index);
  const std::size_t length = list_length(machine, list);
  if (index >= length) return nullptr;
  ListTable& table = most_recent(lists_, &ListTable::list, list);
  if (!table.cells.empty()) return table.cells[index];
  table.walked += index;
  if (table.walked > length) {
    for (const machine::Cons* cell = list.as_list(); cell != nullptr; cell = cell->tail) table.cells.push_back(cell);
  }
  machine.poll(static_cast<std::int64_t>(index));
  return walk_list(list.as_list(), index);
}

std::size_t Caches::byte_offset(Machine& machine, Value string, std::size_t index) {
  const std::string_view text = string.text();
  const std::size_t length = string.as<machine::String>()->length();
  if (index >= length) return text.size();
  if (length == text.size()) return index;
  StringCursor& cursor = most_recent(strings_, &StringCursor::string, string);
  if (index < cursor.index / 2) cursor = {string};
  const std::size_t distance = std::max(index, cursor.index) - std::min(index, cursor.index);
  for (; cursor.index < index; ++cursor.index) {
    ++cursor.offset;
    while (cursor.offset < text.size() && continues_a_character(text[cursor.offset])) ++cursor.offset;
  }
  for (; cursor.index > index; --cursor.index) {
    --cursor.offset;
    while (cursor.offset > 0 && continues_a_character(text[cursor.offset])) --cursor.offset;
  }
  const std::size_t offset = cursor.offset;
  charge_bytes(machine, distance);
  return offset;
}

Value Caches::character(Machine& machine, std::string_view text) {
  const auto code = static_cast<unsigned char>(text[0]);
  if (code >= characters_.size()) return machine.heap().string(text);
  if (characters_[code].is_nil()) characters_[code] = machine.heap().string(text);
  return characters_[code];
}

Result<const machine::Regex*> Caches::regex(std::string_view pattern) {
  if (const auto found = regexes_.find(pattern); found != regexes_.end()) return found->second.get();
  if (regexes_.size() >= kCachedRegexes) regexes_.clear();
  std::unique_ptr<machine::Regex> compiled = WARRANT_TRY(machine::Regex::compile(pattern));
  return regexes_.emplace(pattern, std::move(compiled)).first->second.get();
}

void Caches::drop_unmarked(const machine::Tracer& tracer) {
  for (ListTable& table : lists_) {
    if (table.list.is_object() && !tracer.is_marked(table.list)) table = {};
  }
  for (Value& character : characters_) {
    if (character.is_object() && !tracer.is_marked(character)) character = {};
  }
  for (StringCursor& cursor : strings_) {
    if (cursor.string.is_object() && !tracer.is_marked(cursor.string)) cursor = {};
  }
}

}  // namespace warrant::lang::ail
