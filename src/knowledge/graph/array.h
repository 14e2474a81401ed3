// A flat array of plain values that is either being built or read straight from a mapped file.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

namespace warrant::knowledge {

// `bytes` is what the block was last given.
void* resize_block(void* block, std::size_t bytes, std::size_t wanted);
void free_block(void* block, std::size_t bytes);

// Growing moves the pages of a large block instead of copying them. A vector
// would hold the old and the new block at once, and that peak is what a large load is judged by.
template <typename T>
class Array {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;

  Array() = default;
  Array(std::size_t size, T fill) {
    reserve(size);
    std::fill_n(owned_, size, fill);
    size_ = size;
  }
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  Array(Array&& other) noexcept { swap(other); }
  Array& operator=(Array&& other) noexcept {
    Array(std::move(other)).swap(*this);
    return *this;
  }
  ~Array() { free_block(owned_, bytes_for(capacity_)); }

  // Read-only. `values` must outlive the array.
  static Array borrowing(std::span<const T> values) {
    Array array;
    array.data_ = values.data();
    array.size_ = values.size();
    return array;
  }

  void push_back(T value) {
    if (size_ == capacity_) reserve(size_ + size_ / 2 + 16);
    owned_[size_++] = value;
  }
  void append(std::span<const T> values) {
    if (size_ + values.size() > capacity_) reserve(size_ + size_ / 2 + values.size());
    std::ranges::copy(values, owned_ + size_);
    size_ += values.size();
  }
  // Also gives the memory back.
  void truncate(std::size_t size) {
    size_ = size;
    reserve(size);
  }
  [[nodiscard]] std::span<T> writable() { return {owned_, size_}; }

  [[nodiscard]] const T& operator[](std::size_t index) const { return data_[index]; }
  [[nodiscard]] const T* data() const { return data_; }
  [[nodiscard]] const T* begin() const { return data_; }
  [[nodiscard]] const T* end() const { return data_ + size_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] std::span<const T> slice(std::size_t from, std::size_t to) const { return {data_ + from, to - from}; }

 private:
  static std::size_t bytes_for(std::size_t capacity) { return (capacity + 1) * sizeof(T); }

  void reserve(std::size_t capacity) {
    data_ = owned_ = static_cast<T*>(resize_block(owned_, bytes_for(capacity_), bytes_for(capacity)));
    capacity_ = capacity;
  }

  void swap(Array& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(owned_, other.owned_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  const T* data_ = nullptr;
  T* owned_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace warrant::knowledge
