#include "base/result.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

namespace warrant {

Failure fail_errno(std::string_view what) {
  const int number = errno;
  return fail("{}: {}", what, std::generic_category().message(number));
}

void panic(std::string_view what, std::source_location where) {
  fmt::print(stderr, "warrant: internal error at {}:{}: {}\n", where.file_name(), where.line(), what);
  std::abort();
}

}  // namespace warrant
