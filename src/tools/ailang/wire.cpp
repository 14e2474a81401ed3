#include "tools/ailang/wire.h"

#include <cstdint>
#include <cstring>

namespace warrant::tools::ailang {
namespace {

using WordLength = std::uint32_t;

void append_word(std::string& bytes, std::string_view word) {
  const auto length = static_cast<WordLength>(word.size());
  bytes.append(reinterpret_cast<const char*>(&length), sizeof length).append(word);
}

}  // namespace

std::string encode_words(std::string_view first, const std::vector<std::string_view>& rest) {
  std::string bytes;
  append_word(bytes, first);
  for (const std::string_view word : rest) append_word(bytes, word);
  return bytes;
}

std::optional<Words> decode_words(std::string_view bytes) {
  Words words;
  while (bytes.size() >= sizeof(WordLength)) {
    WordLength length = 0;
    std::memcpy(&length, bytes.data(), sizeof length);
    bytes.remove_prefix(sizeof length);
    if (length > bytes.size()) return std::nullopt;
    words.emplace_back(bytes.substr(0, length));
    bytes.remove_prefix(length);
  }
  if (!bytes.empty() || words.empty()) return std::nullopt;
  return words;
}

}  // namespace warrant::tools::ailang
