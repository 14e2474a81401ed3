// Expected failures are return values. A broken invariant stops the process.
#pragma once

#include <source_location>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>
#include <tl/expected.hpp>

namespace warrant {

struct Error {
  std::string message;  // For people: names the cause and, where there is one, the remedy.
  std::string code;     // For programs: empty unless a caller needs to tell this failure from others.
};

template <typename T>
class [[nodiscard]] Result : public tl::expected<T, Error> {
 public:
  using tl::expected<T, Error>::expected;
};

using Status = Result<void>;
using Failure = tl::unexpected<Error>;

[[nodiscard]] inline Failure fail(Error error) { return Failure(std::move(error)); }

template <typename... Args>
[[nodiscard]] Failure fail(fmt::format_string<Args...> format, Args&&... args) {
  return fail(Error{fmt::format(format, std::forward<Args>(args)...), {}});
}

template <typename... Args>
[[nodiscard]] Failure fail_with(std::string_view code, fmt::format_string<Args...> format, Args&&... args) {
  return fail(Error{fmt::format(format, std::forward<Args>(args)...), std::string(code)});
}

// "WHAT: No such file or directory", from errno.
[[nodiscard]] Failure fail_errno(std::string_view what);

[[noreturn]] void panic(std::string_view what, std::source_location where = std::source_location::current());

namespace detail {
template <typename T>
T unwrap(Result<T>&& result) {
  return *std::move(result);
}
inline void unwrap(Status&& /*result*/) {}
}  // namespace detail

}  // namespace warrant

#define WARRANT_JOIN_EXPANDED(a, b) a##b
#define WARRANT_JOIN(a, b) WARRANT_JOIN_EXPANDED(a, b)
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is being declared.
#define WARRANT_TRY_AS(name, ...)                               \
  ({                                                            \
    auto name = (__VA_ARGS__);                                  \
    if (!name) return ::warrant::fail(std::move(name.error())); \
    ::warrant::detail::unwrap(std::move(name));                 \
  })
// NOLINTEND(bugprone-macro-parentheses)

// Yields the value of a Result, or returns its error from the enclosing function. Keep it out of braced initialisers:
// g++ does not destroy the members that were already built when it returns from one.
#define WARRANT_TRY(...) WARRANT_TRY_AS(WARRANT_JOIN(tried_, __COUNTER__), __VA_ARGS__)

// An invariant of our own, never a test of input. It stays in release builds.
#define WARRANT_CHECK(...) \
  (__builtin_expect(static_cast<bool>(__VA_ARGS__), 1) ? void() : ::warrant::panic(#__VA_ARGS__))
