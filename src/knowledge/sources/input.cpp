#include "knowledge/sources/input.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "knowledge/limits.h"

namespace warrant::knowledge {

Result<std::string_view> Input::next() {
  if (peeked_) return *std::exchange(peeked_, std::nullopt);
  if (!inflater_) {
    const bool is_first = offset_ == 0;
    packed_ = WARRANT_TRY(next_stored());
    if (!is_first || !packed_.starts_with("\x1F\x8B")) return packed_;
    inflater_.emplace();
  }
  for (;;) {
    const std::string_view piece = WARRANT_TRY(inflater_->inflate(packed_));
    if (!piece.empty()) return piece;
    packed_ = WARRANT_TRY(next_stored());
    if (!packed_.empty()) continue;
    if (!inflater_->is_complete()) return fail("the gzip data ends too soon");
    return packed_;
  }
}

Result<std::string_view> Input::peek() {
  peeked_ = WARRANT_TRY(next());
  return *peeked_;
}

Result<std::string> Input::all() {
  WARRANT_TRY(kDocumentSize.check(file_.size));
  std::string bytes;
  bytes.reserve(file_.size);
  for (;;) {
    const std::string_view piece = WARRANT_TRY(next());
    if (piece.empty()) return bytes;
    WARRANT_TRY(kDocumentSize.check(bytes.size() + piece.size()));
    bytes += piece;
  }
}

Result<std::string> Input::all_as_text(LegacyText legacy) { return decode_text(WARRANT_TRY(all()), legacy); }

Result<std::string_view> Input::next_stored() {
  constexpr std::size_t kPiece = 256 * kKiB;
  std::string_view piece;
  if (file_.bytes) {
    piece = std::string_view(*file_.bytes).substr(offset_, kPiece);
  } else {
    if (!descriptor_) descriptor_.reset(::open(file_.path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!descriptor_) return fail_errno("cannot open it");
    buffer_.resize(kPiece);
    const ssize_t count = TEMP_FAILURE_RETRY(::read(descriptor_.get(), buffer_.data(), kPiece));
    if (count < 0) return fail_errno("cannot read it");
    piece = {buffer_.data(), static_cast<std::size_t>(count)};
  }
  offset_ += piece.size();
  hash_.update(piece);
  if (on_read_) on_read_(piece.size());
  return piece;
}

}  // namespace warrant::knowledge
