#include "ledger/store/wal.h"

#include <bit>
#include <cstddef>
#include <cstring>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

// The layout is that of section 4 of SQLite's "Database File Format".
namespace warrant::ledger {
namespace {

constexpr std::size_t kWalHeaderSize = 32;
constexpr std::size_t kFrameHeaderSize = 24;
constexpr std::uint32_t kBigEndianMagic = 0x377f0683;
// The size that the store is made with. The header's own copy could be the byte that is damaged.
constexpr std::size_t kWalPageSize = 4096;

std::uint32_t word_at(std::string_view bytes, std::size_t offset, bool big_endian = true) {
  std::uint32_t word = 0;
  std::memcpy(&word, &bytes[offset], sizeof word);
  return big_endian == (std::endian::native == std::endian::big) ? word : __builtin_bswap32(word);
}

struct WalChecksum {
  std::uint32_t first = 0;
  std::uint32_t second = 0;

  static WalChecksum stored_at(std::string_view bytes, std::size_t offset) {
    return {word_at(bytes, offset), word_at(bytes, offset + 4)};
  }

  [[nodiscard]] WalChecksum over(std::string_view bytes, bool big_endian) const {
    WalChecksum sum = *this;
    for (std::size_t i = 0; i < bytes.size(); i += 8) {
      sum.first += word_at(bytes, i, big_endian) + sum.second;
      sum.second += word_at(bytes, i + 4, big_endian) + sum.first;
    }
    return sum;
  }

  bool operator==(const WalChecksum&) const = default;
};

}  // namespace

WalState inspect_wal(const Path& file) {
  std::ifstream in(file, std::ios::binary);
  std::string header(kWalHeaderSize, '\0');
  if (!in.read(header.data(), kWalHeaderSize)) {
    return {};
  }
  const bool big_endian = word_at(header, 0) == kBigEndianMagic;
  WalChecksum previous = WalChecksum::stored_at(header, 24);
  const bool sound_header = WalChecksum().over(header.substr(0, 24), big_endian) == previous;

  std::optional<std::uint64_t> first_bad;
  if (!sound_header) {
    first_bad = 0;
  }
  bool unfinished = false;      // Frames of this log follow its last sound commit.
  bool follows_commit = false;  // Every frame since the last commit frame continues from it.
  std::string buffer(kFrameHeaderSize + kWalPageSize, '\0');
  for (std::uint64_t offset = kWalHeaderSize;; offset += buffer.size()) {
    in.read(buffer.data(), static_cast<std::streamsize>(buffer.size()));
    const std::string_view frame = buffer;
    // Frames with another salt are left over from before the log was last started again.
    const bool ours = static_cast<std::size_t>(in.gcount()) >= kFrameHeaderSize &&
                      (!sound_header || frame.substr(8, 8) == header.substr(16, 8));
    if (!in) {
      return {unfinished || ours ? WalState::Kind::kTorn : WalState::Kind::kSound, first_bad.value_or(offset)};
    }
    const WalChecksum stored = WalChecksum::stored_at(frame, 16);
    const bool chained =
        ours && word_at(frame, 0) != 0 &&
        previous.over(frame.substr(0, 8), big_endian).over(frame.substr(kFrameHeaderSize), big_endian) == stored;
    const bool commits = ours && word_at(frame, 4) != 0;
    if (!chained && !first_bad) {
      first_bad = offset;
    }
    if (first_bad && follows_commit && chained && commits) {
      return {WalState::Kind::kBroken, *first_bad};
    }
    if (ours) {
      unfinished = first_bad || !commits;
    }
    follows_commit = commits || (follows_commit && chained);
    previous = stored;
  }
}

}  // namespace warrant::ledger
