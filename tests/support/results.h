// Assertions on Result.
#pragma once

#include <stdexcept>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/result.h"

namespace warrant::test {

// The value; a failure ends the test with its message.
template <typename T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return detail::unwrap(std::move(result));
}

// The message of a failure, to be matched with HasSubstr.
template <typename T>
std::string error_of(const Result<T>& result) {
  return result ? "(it succeeded)" : result.error().message;
}

}  // namespace warrant::test
