// The small objects of one entry, compressed together in one row. They repeat each other and the same few hundred
// words, so a pack takes a fifth of their size. docs/formats.md gives the bytes.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/digest.h"
#include "base/result.h"
#include "ledger/object.h"

struct ZSTD_DCtx_s;

namespace warrant::ledger {

inline constexpr std::string_view kPackKind = "warrant/pack/v1";
// Later objects keep rows of their own, so a pack is never large.
inline constexpr std::size_t kPackedPositions = 16;

// Arguments are left out, so that an operator can search them with SQL.
[[nodiscard]] bool is_packed_kind(std::string_view kind);
// Whether the object at `position` among those of an entry goes into its pack.
[[nodiscard]] bool is_packed(std::span<const Object> objects, std::size_t position);

// The start of a hash, by which an object is found without opening any pack that lacks it.
[[nodiscard]] inline std::string_view mark_of(const Digest& hash) { return hash.view().substr(0, 4); }

struct Pack {
  std::string marks;  // That of the frame, and then that of each object.
  std::string frame;
};

Result<Pack> make_pack(std::span<const Object> objects);

struct PackedObject {
  std::size_t position = 0;
  Object object;  // Its hash has been made from its bytes.
};

// Used by one thread at a time.
class Unpacker {
 public:
  Unpacker();

  // In the order of their positions. A pack with any byte changed is an error.
  Result<std::vector<PackedObject>> unpack(std::string_view marks, std::string_view frame);

 private:
  std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> context_;
  std::string content_;
};

}  // namespace warrant::ledger
