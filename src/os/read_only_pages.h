// Bytes that this process can read but has no address to write through. They live in a memory file
// that is only ever mapped read-only and is filled with pwrite, so there is no moment at which a
// stray store could succeed, and many small values share a page.
#pragma once

#include <cstddef>
#include <map>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/file.h"
#include "base/result.h"

namespace warrant::os {

// Not safe to change from several threads at once.
class ReadOnlyPages {
 public:
  ReadOnlyPages() = default;
  ReadOnlyPages(const ReadOnlyPages&) = delete;
  ReadOnlyPages& operator=(const ReadOnlyPages&) = delete;
  ~ReadOnlyPages();

  // Returns the address of a copy, aligned to 8 bytes. Different lanes never share a page.
  Result<const char*> store(std::string_view bytes, std::size_t lane);
  // Zeroes what `store` returned and keeps the room for reuse. Whole pages go back to the system.
  void release(std::string_view stored, std::size_t lane);

 private:
  struct Mapping {
    std::size_t size = 0;
    std::size_t file_offset = 0;
  };
  struct Lane {
    const char* next = nullptr;
    std::size_t left = 0;
    std::size_t mapped = 0;
    std::unordered_map<std::size_t, std::vector<const char*>> released;  // by room
  };

  Result<const char*> allocate(std::size_t room, Lane& lane);
  Result<const char*> map(std::size_t size);
  [[nodiscard]] off_t file_offset(const char* address) const;

  FileDescriptor file_;
  std::size_t file_size_ = 0;
  std::map<const char*, Mapping> mappings_;
  std::vector<Lane> lanes_;
};

}  // namespace warrant::os
