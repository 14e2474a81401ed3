#include "knowledge/tables/cells.h"

#include <algorithm>

#include "knowledge/graph/hash.h"

namespace warrant::knowledge {
namespace {

// It stays in the processor's cache.
constexpr std::uint32_t kSmallPool = 4096;

}  // namespace

std::uint32_t TextPool::add(std::string_view text) {
  if (size() >= slots_.size() / 4 * 3) grow();
  const auto hash = static_cast<std::uint32_t>(stable_hash(text));
  std::uint32_t& slot = slots_.writable()[probe(hash, text)];
  if (slot == 0) {
    text_.append(text);
    ends_.push_back(static_cast<std::uint32_t>(text_.size()));
    slot = (hash & ~mask()) | size();
  }
  return (slot & mask()) - 1;
}

std::uint32_t TextPool::find(std::string_view text) const {
  if (slots_.empty()) return kAbsent;
  return (slots_[probe(static_cast<std::uint32_t>(stable_hash(text)), text)] & mask()) - 1;
}

void TextPool::fetch_slot(std::string_view text) const {
  if (size() >= kSmallPool) __builtin_prefetch(&slots_[stable_hash(text) & mask()]);
}

void TextPool::fetch_text(std::string_view text) const {
  if (size() < kSmallPool) return;
  const auto hash = static_cast<std::uint32_t>(stable_hash(text));
  const std::uint32_t slot = slots_[hash & mask()];
  if (slot != 0 && (slot ^ hash) <= mask()) __builtin_prefetch((*this)[(slot & mask()) - 1].data());
}

std::uint32_t TextPool::probe(std::uint32_t hash, std::string_view text) const {
  for (std::uint32_t place = hash & mask();; place = (place + 1) & mask()) {
    const std::uint32_t slot = slots_[place];
    if (slot == 0 || ((slot ^ hash) <= mask() && (*this)[(slot & mask()) - 1] == text)) return place;
  }
}

void TextPool::grow() {
  const std::size_t count = std::max<std::size_t>(16, slots_.size() * 2);
  slots_ = {};
  slots_ = Array<std::uint32_t>(count, 0);
  for (std::uint32_t number = 0; number < size(); ++number) {
    const auto hash = static_cast<std::uint32_t>(stable_hash((*this)[number]));
    std::uint32_t place = hash & mask();
    while (slots_[place] != 0) place = (place + 1) & mask();
    slots_.writable()[place] = (hash & ~mask()) | (number + 1);
  }
}

std::uint32_t Cells::enter(std::string_view text, bool is_typed) {
  const std::uint32_t number = values_.add(text);
  if (is_typed) {
    typed_.resize(values_.size());
    typed_[number] = true;
  }
  return number;
}

std::uint32_t& Cells::place(std::uint32_t row) {
  while (of_row_.size() <= row) of_row_.push_back(kAbsent);
  return of_row_.writable()[row];
}

void Cells::add(std::uint32_t row, std::string_view text, bool is_typed, std::uint32_t line) {
  const std::uint32_t number = enter(text, is_typed);
  std::uint32_t& first = place(row);
  if (first != kAbsent) return items_.push_back({row, number, line});
  first = number;
  if (line == 0) return;
  lines_.resize(of_row_.size());
  lines_[row] = line;
}

void Cells::set(std::uint32_t row, std::string_view text, bool is_typed) {
  place(row) = text.empty() ? kAbsent : enter(text, is_typed);
}

void Cells::copy(std::uint32_t from, std::uint32_t to, std::uint32_t line) {
  const std::uint32_t number = value(from);
  const std::uint32_t origin = this->line(from) == 0 ? line : this->line(from);
  place(to) = number;
  lines_.resize(of_row_.size());
  lines_[to] = origin;
}

Cells Cells::of_rows(std::span<const std::uint32_t> rows) const {
  Cells kept;
  for (std::uint32_t i = 0; i < rows.size(); ++i) {
    if (value(rows[i]) != kAbsent) kept.add(i, text(rows[i]), is_typed(value(rows[i])), line(rows[i]));
  }
  for (const Item& item : items_) {
    const auto row = std::ranges::lower_bound(rows, item.row);
    if (row == rows.end() || *row != item.row) continue;
    kept.add(static_cast<std::uint32_t>(row - rows.begin()), values_[item.value], is_typed(item.value), item.line);
  }
  return kept;
}

void Cells::replace(std::span<const std::uint32_t> values) {
  for (std::uint32_t& first : of_row_.writable()) {
    if (first != kAbsent) first = values[first];
  }
  for (Item& item : items_) item.value = values[item.value];
  std::erase_if(items_, [&](const Item& item) {
    if (item.value == kAbsent) return true;
    if (value(item.row) != kAbsent) return false;
    place(item.row) = item.value;
    return true;
  });
}

std::vector<std::uint32_t> Cells::uses() const {
  std::vector<std::uint32_t> counts(values_.size());
  for (const std::uint32_t first : of_row_) {
    if (first != kAbsent) ++counts[first];
  }
  for (const Item& item : items_) ++counts[item.value];
  return counts;
}

std::uint32_t Cells::first_row_with(std::uint32_t value) const {
  if (const auto* const found = std::ranges::find(of_row_, value); found != of_row_.end())
    return static_cast<std::uint32_t>(found - of_row_.begin());
  return std::ranges::find(items_, value, &Item::value)->row;
}

}  // namespace warrant::knowledge
