#include "os/read_only_pages.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <iterator>

namespace warrant::os {
namespace {

// A multiple of every page size in use. Mappings double, since a process may have only so many.
constexpr std::size_t kSmallestMapping = 64 * kKiB;

std::size_t rounded_up(std::size_t size, std::size_t step) { return (size + step - 1) / step * step; }

// Few distinct sizes make released room reusable, and these waste at most an eighth.
std::size_t room_for(std::size_t size) {
  return rounded_up(std::max<std::size_t>(size, 1), std::max<std::size_t>(8, std::bit_floor(size) / 8));
}

}  // namespace

ReadOnlyPages::~ReadOnlyPages() {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): munmap takes a pointer to non-const.
  for (const auto& [address, mapping] : mappings_) munmap(const_cast<char*>(address), mapping.size);
}

Result<const char*> ReadOnlyPages::store(std::string_view bytes, std::size_t lane) {
  if (lane >= lanes_.size()) lanes_.resize(lane + 1);
  const char* address = WARRANT_TRY(allocate(room_for(bytes.size()), lanes_[lane]));
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t written = pwrite(file_.get(), bytes.data() + done, bytes.size() - done, file_offset(address + done));
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) {
      Failure failure = fail_errno("cannot fill protected memory");
      release({address, bytes.size()}, lane);
      return failure;
    }
    done += static_cast<std::size_t>(written);
  }
  return address;
}

void ReadOnlyPages::release(std::string_view stored, std::size_t lane) {
  const std::size_t room = room_for(stored.size());
  const char* const start = stored.data();
  // If this fails the old bytes stay until they are overwritten, and nothing points at them.
  fallocate(file_.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, file_offset(start), static_cast<off_t>(room));
  lanes_.at(lane).released[room].push_back(start);
}

Result<const char*> ReadOnlyPages::allocate(std::size_t room, Lane& lane) {
  if (const auto found = lane.released.find(room); found != lane.released.end() && !found->second.empty()) {
    const char* address = found->second.back();
    found->second.pop_back();
    return address;
  }
  if (lane.left < room) {
    const std::size_t size = rounded_up(std::max(room, lane.mapped), kSmallestMapping);
    lane.next = WARRANT_TRY(map(size));
    lane.left = size;
    lane.mapped += size;
  }
  const char* address = lane.next;
  lane.next += room;
  lane.left -= room;
  return address;
}

Result<const char*> ReadOnlyPages::map(std::size_t size) {
  if (!file_) file_.reset(memfd_create("warrant-values", MFD_CLOEXEC));
  if (!file_ || ftruncate(file_.get(), static_cast<off_t>(file_size_ + size)) != 0) {
    return fail_errno("cannot reserve protected memory");
  }
  void* address = mmap(nullptr, size, PROT_READ, MAP_SHARED, file_.get(), static_cast<off_t>(file_size_));
  if (address == MAP_FAILED) return fail_errno("cannot map protected memory");
  mappings_[static_cast<const char*>(address)] = {.size = size, .file_offset = file_size_};
  file_size_ += size;
  return static_cast<const char*>(address);
}

off_t ReadOnlyPages::file_offset(const char* address) const {
  const auto& [start, mapping] = *std::prev(mappings_.upper_bound(address));
  return static_cast<off_t>(mapping.file_offset) + (address - start);
}

}  // namespace warrant::os
