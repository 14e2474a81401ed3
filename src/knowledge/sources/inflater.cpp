#include "knowledge/sources/inflater.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>

#include "knowledge/limits.h"

namespace warrant::knowledge {

Status check_inflation(std::uint64_t packed, std::uint64_t unpacked) {
  if (unpacked > kFreeInflation && unpacked > packed * kInflation.value) return kInflation.refuse();
  return {};
}

Inflater::Inflater() : stream_(std::make_unique<z_stream>()), buffer_(256 * kKiB, '\0') {
  constexpr int kGzipHeader = 16;
  WARRANT_CHECK(inflateInit2(stream_.get(), MAX_WBITS + kGzipHeader) == Z_OK);
}

Inflater::~Inflater() { inflateEnd(stream_.get()); }

Result<std::string_view> Inflater::inflate(std::string_view& packed) {
  for (;;) {
    if (complete_) {
      if (packed.empty()) return std::string_view();
      inflateReset(stream_.get());  // A gzip file may be several joined together.
    }
    const auto offered = static_cast<uInt>(std::min<std::size_t>(packed.size(), kMiB));
    stream_->next_in = reinterpret_cast<const Bytef*>(packed.data());
    stream_->avail_in = offered;
    stream_->next_out = reinterpret_cast<Bytef*>(buffer_.data());
    stream_->avail_out = static_cast<uInt>(buffer_.size());
    const int outcome = ::inflate(stream_.get(), Z_NO_FLUSH);
    if (outcome != Z_OK && outcome != Z_STREAM_END && outcome != Z_BUF_ERROR) {
      return fail("the compressed data is damaged: {}", stream_->msg != nullptr ? stream_->msg : "unreadable");
    }
    complete_ = outcome == Z_STREAM_END;
    const std::size_t made = buffer_.size() - stream_->avail_out;
    packed.remove_prefix(offered - stream_->avail_in);
    packed_ += offered - stream_->avail_in;
    unpacked_ += made;
    WARRANT_TRY(check_inflation(packed_, unpacked_));
    if (made != 0 || packed.empty()) return std::string_view(buffer_.data(), made);
  }
}

}  // namespace warrant::knowledge
