// The linker sends here the four calls that would need a glibc later than 2.34, which is what RHEL 9 and Amazon Linux
// 2023 have. Three of them are made by the archives of libstdc++, libgcc and Expat.
#include <dlfcn.h>
#include <link.h>
#include <sodium.h>

#include <cstddef>
#include <cstdint>
#include <span>

namespace {

struct FrameSearch {
  std::uintptr_t address;
  std::uintptr_t frames = 0;
};

int search_object(dl_phdr_info* object, std::size_t /*size*/, void* data) {
  FrameSearch& search = *static_cast<FrameSearch*>(data);
  bool holds_address = false;
  std::uintptr_t frames = 0;
  for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    const std::uintptr_t start = object->dlpi_addr + segment.p_vaddr;
    if (segment.p_type == PT_GNU_EH_FRAME) frames = start;
    if (segment.p_type == PT_LOAD && search.address - start < segment.p_memsz) holds_address = true;
  }
  if (holds_address) search.frames = frames;
  return holds_address ? 1 : 0;
}

}  // namespace

// NOLINTBEGIN(*-reserved-identifier,cert-dcl*,readability-identifier-naming,performance-no-int-to-ptr)
extern "C" {

std::uint32_t __wrap_arc4random() { return randombytes_random(); }
void __wrap_arc4random_buf(void* bytes, std::size_t size) { randombytes_buf(bytes, size); }

double __wrap_hypot(double x, double y) {
  static const auto kHypot = reinterpret_cast<double (*)(double, double)>(::dlsym(RTLD_DEFAULT, "hypot"));
  return kHypot(x, y);
}

// The unwinder reads only the table of frames.
int __wrap__dl_find_object(void* address, dl_find_object* found) {
  FrameSearch search{.address = reinterpret_cast<std::uintptr_t>(address)};
  if (::dl_iterate_phdr(search_object, &search) == 0) return -1;
  *found = {};
  found->dlfo_eh_frame = reinterpret_cast<void*>(search.frames);
  return 0;
}
}
// NOLINTEND(*-reserved-identifier,cert-dcl*,readability-identifier-naming,performance-no-int-to-ptr)
