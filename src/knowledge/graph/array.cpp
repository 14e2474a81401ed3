#include "knowledge/graph/array.h"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <new>

namespace warrant::knowledge {
namespace {

// On the heap, large blocks are copied as they grow, and leave holes that still count as memory in use.
constexpr std::size_t kOwnPages = std::size_t{1} << 20U;

}  // namespace

// NOLINTBEGIN(*-no-malloc)
void* resize_block(void* block, std::size_t bytes, std::size_t wanted) {
  void* resized = nullptr;
  if (wanted < kOwnPages) {
    resized = std::realloc(bytes < kOwnPages ? block : nullptr, wanted);
  } else if (bytes < kOwnPages) {
    resized = ::mmap(nullptr, wanted, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  } else {
    resized = ::mremap(block, bytes, wanted, MREMAP_MAYMOVE);
  }
  if (resized == nullptr || resized == MAP_FAILED) throw std::bad_alloc();
  if (block != nullptr && (wanted < kOwnPages) != (bytes < kOwnPages)) {
    std::memcpy(resized, block, std::min(bytes, wanted));
    free_block(block, bytes);
  }
  return resized;
}

void free_block(void* block, std::size_t bytes) {
  if (bytes < kOwnPages) return std::free(block);
  ::munmap(block, bytes);
}
// NOLINTEND(*-no-malloc)

}  // namespace warrant::knowledge
