// Libraries that few commands need are loaded on first use, so that the rest do not pay for them at start-up.
#pragma once

#include <initializer_list>
#include <string_view>

#include "base/result.h"

namespace warrant::os {

// Stays loaded for the life of the process.
class SharedLibrary {
 public:
  // Takes the first of `names` that loads. The failure tells the user to install the Debian `package`.
  static Result<SharedLibrary> open(std::initializer_list<const char*> names, std::string_view package);

  // For example: WARRANT_TRY(library.bind(api.finish, "PQfinish")), with `decltype(&PQfinish) finish`.
  template <typename Pointer>
  Status bind(Pointer& pointer, const char* name) const {
    pointer = reinterpret_cast<Pointer>(WARRANT_TRY(find(name)));
    return {};
  }

 private:
  explicit SharedLibrary(void* handle) : handle_(handle) {}
  Result<void*> find(const char* name) const;

  void* handle_;
};

}  // namespace warrant::os
