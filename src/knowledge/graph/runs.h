// A sequence in which a value often repeats the one before, as the subject and the line of a row's facts do.
#pragma once

#include <bit>
#include <cstdint>

#include "knowledge/graph/array.h"

namespace warrant::knowledge {

// Keeps one value for each run, and two bits for each place.
template <typename T>
class Runs {
 public:
  // `place` is the number of values so far.
  void add(std::uint32_t place, T value) {
    if (place % kBlockSize == 0) blocks_.push_back({0, static_cast<std::uint32_t>(values_.size())});
    if (!values_.empty() && values_[values_.size() - 1] == value) return;
    blocks_.writable().back().starts |= 1U << (place % kBlockSize);
    values_.push_back(value);
  }

  [[nodiscard]] T operator[](std::uint32_t place) const {
    const Block& block = blocks_[place / kBlockSize];
    const std::uint32_t so_far = block.starts << (kBlockSize - 1 - (place % kBlockSize));
    return values_[block.before + static_cast<std::uint32_t>(std::popcount(so_far)) - 1];
  }

  void each_array(auto&& visit) { visit(values_, blocks_); }

 private:
  // For 32 places: which of them start a run, and how many runs start before them.
  struct Block {
    std::uint32_t starts;
    std::uint32_t before;
  };
  static constexpr std::uint32_t kBlockSize = 32;

  Array<T> values_;
  Array<Block> blocks_;
};

}  // namespace warrant::knowledge
