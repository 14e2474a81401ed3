// The bytes of one source file, piece by piece: hashed as they pass, and unpacked if they are gzip.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/digest.h"
#include "base/file.h"
#include "base/result.h"
#include "base/unicode.h"
#include "knowledge/sources/inflater.h"
#include "knowledge/sources/source.h"

namespace warrant::knowledge {

class Input {
 public:
  // `on_read` hears how many more bytes of the file itself have been read.
  Input(const SourceFile& file, std::function<void(std::uint64_t)> on_read)
      : file_(file), on_read_(std::move(on_read)) {}

  // Empty at the end. It lasts until the next call.
  Result<std::string_view> next();
  // What next() will give.
  Result<std::string_view> peek();
  Result<std::string> all();
  Result<std::string> all_as_text(LegacyText legacy);

  // Of the file as stored, once next() has reached the end.
  [[nodiscard]] Digest digest() { return hash_.finish(); }

 private:
  Result<std::string_view> next_stored();

  const SourceFile& file_;
  std::function<void(std::uint64_t)> on_read_;
  FileDescriptor descriptor_;
  std::uint64_t offset_ = 0;
  std::string buffer_;
  Sha256 hash_;
  std::optional<Inflater> inflater_;
  std::string_view packed_;
  std::optional<std::string_view> peeked_;
};

}  // namespace warrant::knowledge
