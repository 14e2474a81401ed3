#include "os/shared_library.h"

#include <dlfcn.h>

namespace warrant::os {

Result<SharedLibrary> SharedLibrary::open(std::initializer_list<const char*> names, std::string_view package) {
  for (const char* name : names) {
    if (void* handle = ::dlopen(name, RTLD_LAZY | RTLD_LOCAL)) return SharedLibrary(handle);
  }
  return fail("{}; install the package {}", ::dlerror(), package);
}

Result<void*> SharedLibrary::find(const char* name) const {
  if (void* symbol = ::dlsym(handle_, name)) return symbol;
  return fail("the installed library is too old: it lacks {}", name);
}

}  // namespace warrant::os
