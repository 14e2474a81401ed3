// The machine's memory: a mark-and-sweep heap of cells in size classes.
//
// Allocation never collects. A collection happens only inside Machine::call, poll, run or protect.
// It keeps what is reachable from registers, globals, Roots and the C++ stack below
// Machine::protect, so a builtin's local variables are safe as they are. Memory from malloc is not
// searched: across a call, hold values in a ValueList and not in a std::vector.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <list>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "machine/value.h"

namespace warrant::machine {

class Meter;

class Tracer {
 public:
  void mark(Value value) {
    if (value.is_object()) mark(value.as<Object>());
  }
  void mark(Object* object) {
    if (object->mark == epoch_) return;
    object->mark = epoch_;
    pending_.push_back(object);
  }
  [[nodiscard]] bool is_marked(Value value) const { return value.as<Object>()->mark == epoch_; }

 private:
  friend class Heap;
  std::uint8_t epoch_ = 1;  // alternates between 1 and 2; new objects have 0
  std::vector<Object*> pending_;
};

class Heap {
 public:
  // Asks the meter for a pause when a collection is due.
  Heap(Meter& meter, std::size_t limit);
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  Value string(std::string_view text, Kind kind = Kind::kString);
  // The caller fills in the bytes.
  String* blank_string(std::size_t size);
  Value concat(std::span<const Value> strings);

  Cons* cons(Value head, const Cons* tail) {
    auto* cell = static_cast<Cons*>(allocate(sizeof(Cons), Layout::kCons, static_cast<std::uint16_t>(head.kind()), 0));
    cell->head_bits = head.bits();
    cell->tail = tail;
    return cell;
  }
  Value list(std::span<const Value> items, const Cons* tail = nullptr);

  Value slots(Kind kind, std::span<const Value> items, std::uint16_t tag = 0) {
    Slots* object = blank_slots(items.size(), tag);
    for (std::size_t i = 0; i < items.size(); ++i) object->data()[i].assign(items[i]);
    return Value::object(kind, object);
  }
  Value nil_slots(Kind kind, std::size_t count, std::uint16_t tag = 0);
  // The caller fills in every slot before the next collection.
  Slots* blank_slots(std::size_t count, std::uint16_t tag = 0) {
    if (count > kMostSlots) refuse();
    return static_cast<Slots*>(allocate(sizeof(Slots) + (count * sizeof(Value)), Layout::kSlots, tag, count));
  }

  Value closure(const Function& function, std::span<const Value> captures = {});
  // `footprint` is roughly what the object holds outside the heap; it counts against the limit.
  Value adopt(std::unique_ptr<HostObject> host, std::size_t footprint, Kind kind = Kind::kHost);

  // Adds to the footprint of a host object that is about to grow.
  void grow(Value host, std::size_t bytes);

  // Faults unless that many more bytes would fit. Call it before building something large outside
  // the heap, such as a std::string.
  void require_room(std::size_t bytes) const {
    if (bytes > limit_ || used_ + bytes > ceiling_) refuse();
  }

  [[nodiscard]] std::size_t used() const { return used_; }
  [[nodiscard]] bool collection_due() const { return used_ >= threshold_; }

 private:
  friend class Machine;
  friend class Root;

  static constexpr std::size_t kGranule = 8;
  static constexpr std::size_t kLargestCell = 1152;
  static constexpr std::size_t kMostSlots = UINT32_MAX;

  struct FreeCell : Object {
    FreeCell* next;
  };
  struct Block;
  struct Chunk;
  struct SizeClass {
    FreeCell* free = nullptr;
    std::vector<Block*> unswept;
  };
  struct LargeObject {
    Object* object;
    std::size_t bytes;
  };

  Object* allocate(std::size_t bytes, Layout layout, std::uint16_t tag, std::size_t size) {
    Object* object = nullptr;
    if (bytes > kLargestCell) [[unlikely]] {
      object = allocate_large(bytes);
    } else {
      const std::size_t index = class_of(bytes);
      FreeCell* cell = classes_[index].free;
      if (cell == nullptr) [[unlikely]]
        cell = refill(index);
      // Read as bytes, since the caller is about to write another type over the link.
      std::memcpy(static_cast<void*>(&classes_[index].free), static_cast<const void*>(&cell->next), sizeof(void*));
      object = cell;
    }
    *object = {layout, 0, tag, static_cast<std::uint32_t>(size)};
    return object;
  }
  static constexpr std::size_t class_of(std::size_t bytes) {
    return bytes < sizeof(FreeCell) ? sizeof(FreeCell) / kGranule : (bytes + kGranule - 1) / kGranule;
  }

  FreeCell* refill(std::size_t index);
  Block* take_block();
  std::size_t sweep(Block& block, FreeCell*& free) const;
  Object* allocate_large(std::size_t bytes);
  void charge(std::size_t bytes);
  [[noreturn]] void refuse() const;

  void begin_run();
  // Collects, and says whether what survives is within the limit.
  bool collect(const void* stack_base, const std::function<void(Tracer&)>& mark_roots,
               const std::function<void(const Tracer&)>& drop_weak);
  void finish_sweeping();
  void mark_native_stack(const void* base);
  void mark_words(const void* begin, const void* end);
  void mark_if_object(std::uintptr_t address);
  void drain();
  void release_unmarked();

  Meter& meter_;
  std::size_t limit_;
  std::size_t allowed_;    // live bytes in this run; see begin_run
  std::size_t ceiling_;    // of live data and garbage together
  std::size_t threshold_;  // at which the next collection is due
  std::size_t used_ = 0;
  std::size_t live_ = 0;  // after the last collection
  std::array<SizeClass, (kLargestCell / kGranule) + 1> classes_;
  std::vector<std::unique_ptr<Chunk>> chunks_;  // by address
  std::vector<Block*> blocks_;
  std::vector<Block*> spare_blocks_;
  std::vector<LargeObject> large_;
  std::vector<HostBox*> hosts_;
  std::list<Value> roots_;
  Tracer tracer_;
};

// Keeps one value alive from outside the machine.
class Root {
 public:
  explicit Root(Heap& heap, Value value = {}) : heap_(heap), place_(heap.roots_.insert(heap.roots_.end(), value)) {}
  Root(const Root&) = delete;
  Root& operator=(const Root&) = delete;
  ~Root() { heap_.roots_.erase(place_); }

  [[nodiscard]] Value get() const { return *place_; }
  void set(Value value) { *place_ = value; }

 private:
  Heap& heap_;
  std::list<Value>::iterator place_;
};

// A growing sequence for use as a local variable. Its items are metered, and survive collections.
class ValueList {
 public:
  explicit ValueList(Heap& heap) : heap_(&heap) {}

  void push_back(Value value) {
    if (size_ == capacity_) grow();
    data_[size_++] = value;
  }
  void pop_back() { --size_; }
  void clear() { size_ = 0; }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] Value* data() const { return data_; }
  [[nodiscard]] Value* begin() const { return data_; }
  [[nodiscard]] Value* end() const { return data_ + size_; }
  [[nodiscard]] Value& back() const { return data_[size_ - 1]; }
  Value& operator[](std::size_t index) const { return data_[index]; }
  [[nodiscard]] std::span<Value> span() const { return {data_, size_}; }

 private:
  void grow();

  Heap* heap_;
  Value* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace warrant::machine
