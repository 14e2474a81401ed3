// zlib's unpacking of gzip, held to the inflation limit.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/result.h"

struct z_stream_s;

namespace warrant::knowledge {

// Refuses when `packed` bytes have grown to `unpacked`, and that is more than real data does.
Status check_inflation(std::uint64_t packed, std::uint64_t unpacked);

class Inflater {
 public:
  Inflater();
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater();

  // Consumes some of `packed`. The result lasts until the next call, and is empty only when more
  // input is needed or the data has ended.
  Result<std::string_view> inflate(std::string_view& packed);
  [[nodiscard]] bool is_complete() const { return complete_; }

 private:
  std::unique_ptr<z_stream_s> stream_;
  std::string buffer_;
  std::uint64_t packed_ = 0;
  std::uint64_t unpacked_ = 0;
  bool complete_ = false;
};

}  // namespace warrant::knowledge
