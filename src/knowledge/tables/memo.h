// Remembers what a function of a header gave. The tool results of one call repeat the same few headers in every file.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/text.h"

namespace warrant::knowledge {

// `Function` depends on its argument alone.
template <auto Function>
auto remembered(std::string_view header) {
  constexpr std::size_t kLongestHeader = 64;
  constexpr std::size_t kMostHeaders = 1024;
  using Answer = decltype(Function(header));
  thread_local std::unordered_map<std::string, Answer, StringHash, std::equal_to<>> answers;
  if (const auto found = answers.find(header); found != answers.end()) return found->second;
  Answer answer = Function(header);
  if (answers.size() == kMostHeaders) answers.clear();
  if (header.size() <= kLongestHeader) answers.emplace(header, answer);
  return answer;
}

}  // namespace warrant::knowledge
