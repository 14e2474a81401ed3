#include "ledger/store/pack.h"

#include <zstd.h>

#include <algorithm>
#include <charconv>
#include <mutex>
#include <optional>
#include <utility>

#include "base/embedded.h"
#include "base/limit.h"
#include "ledger/location.h"

namespace warrant::ledger {
namespace {

constexpr std::size_t kLargestPacked = 16 * kKiB;
// Leaves room for the line before each object.
constexpr std::size_t kLargestPack = kPackedPositions * (kLargestPacked + 64);
constexpr int kPackLevel = 1;

// No pack can be read without these very bytes, so a build with any others must not write one.
std::string_view pack_dictionary() {
  static const std::string_view dictionary = [] {
    const std::string_view bytes = embedded("lib/record/pack-dictionary");
    WARRANT_CHECK(sha256(bytes).hex() == "c69041aae2d5cf525bf89187b42baf4319ee4c36bbf70725748d557a8d237749");
    return bytes;
  }();
  return dictionary;
}

// Commits come one at a time, so one context serves the process.
class PackCompressor {
 public:
  Result<std::string> compress(std::string_view content) {
    const std::scoped_lock lock(mutex_);
    if (!context_) context_.reset(ZSTD_createCCtx());
    if (!dictionary_)
      dictionary_.reset(ZSTD_createCDict(pack_dictionary().data(), pack_dictionary().size(), kPackLevel));
    if (!context_ || !dictionary_) return fail("there is no memory left to compress the entry");
    std::string frame(ZSTD_compressBound(content.size()), '\0');
    const std::size_t size = ZSTD_compress_usingCDict(context_.get(), frame.data(), frame.size(), content.data(),
                                                      content.size(), dictionary_.get());
    if (ZSTD_isError(size) != 0) return fail("cannot compress the entry: {}", ZSTD_getErrorName(size));
    frame.resize(size);
    return frame;
  }

 private:
  std::mutex mutex_;
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{nullptr, ZSTD_freeCCtx};
  std::unique_ptr<ZSTD_CDict, decltype(&ZSTD_freeCDict)> dictionary_{nullptr, ZSTD_freeCDict};
};

// Takes what stands before the next `end`, and that too.
std::optional<std::string_view> take_until(std::string_view& rest, char end) {
  const std::size_t at = rest.find(end);
  if (at == std::string_view::npos) return std::nullopt;
  return std::exchange(rest, rest.substr(at + 1)).substr(0, at);
}

std::optional<std::size_t> take_number_until(std::string_view& rest, char end) {
  const std::string_view digits = take_until(rest, end).value_or("");
  std::size_t number = 0;
  const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return error == std::errc() && stop == digits.data() + digits.size() ? std::optional(number) : std::nullopt;
}

Failure changed_pack() { return fail_with(kDamaged, "its pack of objects has been changed"); }

}  // namespace

bool is_packed_kind(std::string_view kind) {
  return kind == kInvocationKind || kind == kOutputKind || kind == kPlanKind || kind == kEffectKind ||
         kind == kRequestKind || kind == kResultKind;
}

bool is_packed(std::span<const Object> objects, std::size_t position) {
  const auto fits = [](const Object& object) {
    return object.payload && object.payload->size() <= kLargestPacked && is_packed_kind(object.kind);
  };
  // The pack takes the row of the first object, so without that one there is none.
  return position < std::min(objects.size(), kPackedPositions) && fits(objects[0]) && fits(objects[position]);
}

Result<Pack> make_pack(std::span<const Object> objects) {
  // Never destroyed, since a thread may still commit while the process exits.
  static auto& compressor = *new PackCompressor();
  std::string content;
  content.reserve(8 * kKiB);
  std::string marks;
  for (std::size_t position = 0; position < kPackedPositions; ++position) {
    if (!is_packed(objects, position)) continue;
    const Object& object = objects[position];
    content.append(std::to_string(position)).append(1, ' ').append(object.kind).append(1, ' ');
    content.append(std::to_string(object.payload->size())).append(1, '\n').append(*object.payload);
    marks += mark_of(object.hash);
  }
  std::string frame = WARRANT_TRY(compressor.compress(content));
  return Pack{marks.insert(0, mark_of(sha256(frame))), std::move(frame)};
}

Unpacker::Unpacker() : context_(nullptr, ZSTD_freeDCtx) {}

Result<std::vector<PackedObject>> Unpacker::unpack(std::string_view marks, std::string_view frame) {
  const auto take_mark = [&](const Digest& hash) {
    return std::exchange(marks, marks.substr(std::min(marks.size(), mark_of(hash).size()))).starts_with(mark_of(hash));
  };
  const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (!take_mark(sha256(frame)) || size > kLargestPack) return changed_pack();
  if (!context_) context_.reset(ZSTD_createDCtx());
  if (!context_) return fail("there is no memory left to read the entry");
  if (content_.size() < size) content_.resize(size);
  if (ZSTD_decompress_usingDict(context_.get(), content_.data(), size, frame.data(), frame.size(),
                                pack_dictionary().data(), pack_dictionary().size()) != size) {
    return changed_pack();
  }
  std::vector<PackedObject> objects;
  objects.reserve(8);
  for (std::string_view rest(content_.data(), size); !rest.empty();) {
    const auto position = take_number_until(rest, ' ');
    const auto kind = take_until(rest, ' ');
    const auto length = take_number_until(rest, '\n');
    if (!position || !kind || !length || *length > rest.size() || *position >= kPackedPositions ||
        (!objects.empty() && *position <= objects.back().position)) {
      return changed_pack();
    }
    objects.push_back({*position, Object::of(*kind, std::string(rest.substr(0, *length)))});
    if (!take_mark(objects.back().object.hash)) return changed_pack();
    rest.remove_prefix(*length);
  }
  if (!marks.empty()) return changed_pack();
  return objects;
}

}  // namespace warrant::ledger
