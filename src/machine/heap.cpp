#include "machine/heap.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

#include "machine/function.h"
#include "machine/meter.h"

#if defined(__SANITIZE_ADDRESS__)
#define WARRANT_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define WARRANT_ADDRESS_SANITIZER
#endif
#endif

#ifdef WARRANT_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#endif

namespace warrant::machine {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{16} << 10;
constexpr std::size_t kBlocksPerChunk = 64;
// Allocation between collections of a small heap: little enough to stay in the processor's cache.
constexpr std::size_t kLeastGrowth = std::size_t{1} << 20;
// Lets a heap that is full of live data still run the small program that would release it.
constexpr std::size_t kHeadroom = std::size_t{16} << 20;

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

// A large map or array is read at random. In small pages nearly every read would also miss the cache of addresses.
void prefer_huge_pages(Object* object, std::size_t bytes) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  const std::size_t before = -address_of(object) % kHugePage;
  if (bytes < before + kHugePage) return;
  ::madvise(reinterpret_cast<std::byte*>(object) + before, (bytes - before) / kHugePage * kHugePage, MADV_HUGEPAGE);
}

}  // namespace

// Cells of one size. Blocks are aligned to their size, so a cell's address leads to its block.
struct alignas(kBlockBytes) Heap::Block {
  std::uint32_t cell_bytes;  // 0 while the block is spare
  std::uint32_t marked;
  alignas(16) std::array<std::byte, kBlockBytes - 16> cells;

  [[nodiscard]] std::size_t capacity() const { return cells.size() / cell_bytes; }
  Object* cell(std::size_t index) { return reinterpret_cast<Object*>(&cells[index * cell_bytes]); }
  static Block* of(std::uintptr_t address) {
    return reinterpret_cast<Block*>(address & ~(kBlockBytes - 1));  // NOLINT(performance-no-int-to-ptr)
  }
};

struct Heap::Chunk {
  std::array<Block, kBlocksPerChunk> blocks;
};

std::size_t String::length() {
  if (code_points == kNotCounted) {
    code_points =
        static_cast<std::uint32_t>(std::ranges::count_if(view(), [](char byte) { return (byte & 0xC0) != 0x80; }));
  }
  return code_points;
}

Heap::Heap(Meter& meter, std::size_t limit)
    : meter_(meter),
      limit_(limit),
      allowed_(limit),
      ceiling_(limit + (limit / 2) + kHeadroom),
      threshold_(std::min(kLeastGrowth, limit)) {}

Heap::~Heap() {
  for (const HostBox* box : hosts_) delete box->host;
  for (const LargeObject& large : large_) ::operator delete(large.object);
}

String* Heap::blank_string(std::size_t size) {
  if (size >= UINT32_MAX) refuse();
  auto* text = static_cast<String*>(allocate(sizeof(String) + size, Layout::kBytes, 0, size));
  text->hash = 0;
  text->code_points = String::kNotCounted;
  return text;
}

Value Heap::string(std::string_view text, Kind kind) {
  String* copy = blank_string(text.size());
  text.copy(copy->data(), text.size());
  return Value::object(kind, copy);
}

Value Heap::concat(std::span<const Value> strings) {
  std::size_t size = 0;
  for (const Value part : strings) size += part.text().size();
  String* whole = blank_string(size);
  char* end = whole->data();
  for (const Value part : strings) end += part.text().copy(end, size);
  return Value::object(Kind::kString, whole);
}

Value Heap::list(std::span<const Value> items, const Cons* tail) {
  for (std::size_t i = items.size(); i > 0; --i) tail = cons(items[i - 1], tail);
  return Value::list(tail);
}

Value Heap::nil_slots(Kind kind, std::size_t count, std::uint16_t tag) {
  Slots* object = blank_slots(count, tag);
  std::fill_n(object->data(), count, Value());
  return Value::object(kind, object);
}

Value Heap::closure(const Function& function, std::span<const Value> captures) {
  auto* object =
      static_cast<Closure*>(allocate(sizeof(Closure) + captures.size_bytes(), Layout::kClosure, 0, captures.size()));
  object->function = &function;
  for (std::size_t i = 0; i < captures.size(); ++i) object->captures()[i].assign(captures[i]);
  return Value::object(Kind::kClosure, object);
}

Value Heap::adopt(std::unique_ptr<HostObject> host, std::size_t footprint, Kind kind) {
  charge(footprint);
  auto* box =
      static_cast<HostBox*>(allocate(sizeof(HostBox), Layout::kHost, 0, std::min<std::size_t>(footprint, UINT32_MAX)));
  hosts_.push_back(box);
  box->host = host.release();
  return Value::object(kind, box);
}

void Heap::grow(Value host, std::size_t bytes) {
  std::uint32_t& footprint = host.as<HostBox>()->size;
  if (bytes > UINT32_MAX - footprint) refuse();
  charge(bytes);
  footprint += static_cast<std::uint32_t>(bytes);
}

void Heap::charge(std::size_t bytes) {
  require_room(bytes);
  used_ += bytes;
  if (collection_due()) meter_.pause();
}

void Heap::refuse() const { throw Unwind{limit_fault(FaultKind::kMemoryLimit, limit_)}; }

Object* Heap::allocate_large(std::size_t bytes) {
  charge(bytes);
  auto* object = static_cast<Object*>(::operator new(bytes, std::nothrow));
  if (object == nullptr) refuse();
  prefer_huge_pages(object, bytes);
  large_.push_back({object, bytes});
  return object;
}

// Free cells are charged when they join a free list, which keeps counting out of allocate().
Heap::FreeCell* Heap::refill(std::size_t index) {
  SizeClass& size_class = classes_[index];
  const std::size_t cell_bytes = index * kGranule;
  while (!size_class.unswept.empty()) {
    Block* block = size_class.unswept.back();
    size_class.unswept.pop_back();
    if (const std::size_t freed = sweep(*block, size_class.free); freed > 0) {
      charge(freed * cell_bytes);
      return size_class.free;
    }
  }
  charge(kBlockBytes);
  Block* block = take_block();
  block->cell_bytes = static_cast<std::uint32_t>(cell_bytes);
  FreeCell* free = nullptr;
  for (std::size_t i = block->capacity(); i > 0; --i) {
    auto* cell = static_cast<FreeCell*>(block->cell(i - 1));
    cell->layout = Layout::kFree;
    cell->next = free;
    free = cell;
  }
  return free;
}

Heap::Block* Heap::take_block() {
  if (spare_blocks_.empty()) {
    // Left uninitialised, so that pages are touched only when they are used.
    std::unique_ptr<Chunk> chunk(new (std::nothrow) Chunk);
    if (chunk == nullptr) refuse();
    for (Block& block : chunk->blocks) {
      block.cell_bytes = 0;
      spare_blocks_.push_back(&block);
    }
    const auto place = std::ranges::upper_bound(chunks_, chunk);
    chunks_.insert(place, std::move(chunk));
  }
  Block* block = spare_blocks_.back();
  spare_blocks_.pop_back();
  block->marked = 0;
  blocks_.push_back(block);
  return block;
}

std::size_t Heap::sweep(Block& block, FreeCell*& free) const {
  std::size_t freed = 0;
  for (std::size_t i = block.capacity(); i > 0; --i) {
    Object* object = block.cell(i - 1);
    if (object->layout != Layout::kFree && object->mark == tracer_.epoch_) continue;
    auto* cell = static_cast<FreeCell*>(object);
    cell->layout = Layout::kFree;
    cell->next = free;
    free = cell;
    ++freed;
  }
  return freed;
}

bool Heap::collect(const void* stack_base, const std::function<void(Tracer&)>& mark_roots,
                   const std::function<void(const Tracer&)>& drop_weak) {
  finish_sweeping();
  tracer_.epoch_ = tracer_.epoch_ == 1 ? 2 : 1;
  std::ranges::sort(large_, {}, &LargeObject::object);
  for (const Value root : roots_) tracer_.mark(root);
  mark_roots(tracer_);
  mark_native_stack(stack_base);
  drain();
  drop_weak(tracer_);
  release_unmarked();
  live_ = used_;

  const std::size_t room = limit_ + (limit_ / 8) > used_ ? limit_ + (limit_ / 8) - used_ : 0;
  threshold_ = used_ + std::max(kLeastGrowth, std::min(used_, room));
  ceiling_ = std::max(limit_ + (limit_ / 2), used_) + kHeadroom;
  return used_ <= allowed_;
}

// An earlier run may have left more than the limit in globals. That must not fail the runs after it.
void Heap::begin_run() { allowed_ = live_ <= limit_ ? limit_ : std::min(live_, limit_ + (limit_ / 4)) + kHeadroom; }

// A stale word on the stack must not revive a dead object whose parts have been reused.
void Heap::finish_sweeping() {
  for (SizeClass& size_class : classes_) {
    for (Block* block : size_class.unswept) sweep(*block, size_class.free);
    size_class.unswept.clear();
    size_class.free = nullptr;
  }
}

[[gnu::noinline]] void Heap::mark_native_stack(const void* base) {
  __builtin_unwind_init();  // spills the processor's registers into this frame
  const auto scan_callers = [&]() __attribute__((noinline)) { mark_words(__builtin_frame_address(0), base); };
  scan_callers();
  asm volatile("" ::: "memory");  // a tail call would take the spilled registers away
}

[[gnu::no_sanitize_address]] void Heap::mark_words(const void* begin, const void* end) {
  for (const auto* word = static_cast<void* const*>(begin); word < static_cast<void* const*>(end); ++word) {
    mark_if_object(address_of(*word));
#ifdef WARRANT_ADDRESS_SANITIZER
    // The sanitizer keeps some local variables in frames of its own.
    void* first = nullptr;
    void* last = nullptr;
    if (__asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(), *word, &first, &last) != nullptr) {
      for (const auto* local = static_cast<void* const*>(first); local < last; ++local)
        mark_if_object(address_of(*local));
    }
#endif
  }
}

// The address may point into the middle of an object.
void Heap::mark_if_object(std::uintptr_t address) {
  const auto chunk =
      std::ranges::upper_bound(chunks_, address, {}, [](const auto& each) { return address_of(each.get()); });
  if (chunk != chunks_.begin() && address < address_of(std::prev(chunk)->get()) + sizeof(Chunk)) {
    Block* block = Block::of(address);
    if (block->cell_bytes == 0 || address < address_of(block->cells.data())) return;
    const std::size_t index = (address - address_of(block->cells.data())) / block->cell_bytes;
    if (index < block->capacity() && block->cell(index)->layout != Layout::kFree) tracer_.mark(block->cell(index));
    return;
  }
  const auto large =
      std::ranges::upper_bound(large_, address, {}, [](const LargeObject& each) { return address_of(each.object); });
  if (large != large_.begin() && address <= address_of(std::prev(large)->object) + std::prev(large)->bytes) {
    tracer_.mark(std::prev(large)->object);
  }
}

void Heap::drain() {
  while (!tracer_.pending_.empty()) {
    Object* object = tracer_.pending_.back();
    tracer_.pending_.pop_back();
    std::size_t bytes = 0;  // only needed to tell large objects, which have no block
    switch (object->layout) {
      case Layout::kBytes:
        bytes = sizeof(String) + object->size;
        break;
      case Layout::kSlots:
        bytes = sizeof(Slots) + (object->size * sizeof(Value));
        for (const Value item : std::span(static_cast<Slots*>(object)->data(), object->size)) tracer_.mark(item);
        break;
      case Layout::kCons:
        tracer_.mark(Value::list(static_cast<Cons*>(object)->tail));
        tracer_.mark(static_cast<Cons*>(object)->head());
        break;
      case Layout::kClosure:
        bytes = sizeof(Closure) + (object->size * sizeof(Value));
        tracer_.mark(static_cast<Closure*>(object)->function->box);
        for (const Value item : std::span(static_cast<Closure*>(object)->captures(), object->size)) tracer_.mark(item);
        break;
      case Layout::kHost:
        static_cast<HostBox*>(object)->host->trace(tracer_);
        break;
      case Layout::kFree:
        std::abort();  // something held a value where the collector does not look
    }
    if (bytes <= kLargestCell) ++Block::of(address_of(object))->marked;
  }
}

void Heap::release_unmarked() {
  used_ = 0;
  std::erase_if(hosts_, [&](const HostBox* box) {
    const bool dead = box->mark != tracer_.epoch_;
    if (dead) delete box->host;
    used_ += dead ? 0 : box->size;
    return dead;
  });
  std::erase_if(large_, [&](const LargeObject& large) {
    const bool dead = large.object->mark != tracer_.epoch_;
    if (dead) ::operator delete(large.object);
    used_ += dead ? 0 : large.bytes;
    return dead;
  });
  std::erase_if(blocks_, [&](Block* block) {
    const std::size_t marked = std::exchange(block->marked, 0);
    used_ += marked * block->cell_bytes;
    if (marked == 0) {
      block->cell_bytes = 0;
      spare_blocks_.push_back(block);
    } else if (marked < block->capacity()) {
      classes_[block->cell_bytes / kGranule].unswept.push_back(block);
    }
    return marked == 0;
  });
}

void ValueList::grow() {
  const std::size_t capacity = std::max<std::size_t>(8, capacity_ * 2);
  Value* larger = heap_->nil_slots(Kind::kArray, capacity).slots().data();
  std::copy_n(data_, size_, larger);
  data_ = larger;
  capacity_ = capacity;
}

}  // namespace warrant::machine
