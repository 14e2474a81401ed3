#include "knowledge/stored/pieces.h"

#include <zlib.h>

#include <cstdint>

#include "base/limit.h"

namespace warrant::knowledge {
namespace {

// An edit costs its piece and a new list of all the pieces. About 32 KiB balances the two for files of some megabytes.
constexpr std::size_t kSmallestPiece = 16 * kKiB;
constexpr std::size_t kLargestPiece = 128 * kKiB;
constexpr unsigned kCutBits = 14;

// Each step shifts the hash, so it depends on the last 64 bytes alone.
std::size_t first_cut(std::string_view text) {
  constexpr std::uint64_t kSpread = 0x9E3779B97F4A7C15;
  text = text.substr(0, kLargestPiece);
  std::uint64_t hash = 0;
  for (std::size_t at = kSmallestPiece - 64; at < text.size(); ++at) {
    hash = (hash << 1U) + ((static_cast<unsigned char>(text[at]) + 1U) * kSpread);
    if (at >= kSmallestPiece && hash >> (64 - kCutBits) == 0) return at + 1;
  }
  return text.size();
}

}  // namespace

std::vector<std::string> cut_into_pieces(std::string_view text) {
  std::vector<std::string> pieces;
  std::string buffer(::compressBound(kLargestPiece), '\0');
  while (!text.empty()) {
    const std::size_t cut = first_cut(text);
    uLongf size = buffer.size();
    WARRANT_CHECK(::compress2(reinterpret_cast<Bytef*>(buffer.data()), &size,
                              reinterpret_cast<const Bytef*>(text.data()), cut, Z_BEST_SPEED) == Z_OK);
    pieces.emplace_back(buffer, 0, size);
    text.remove_prefix(cut);
  }
  return pieces;
}

Status append_piece(std::string& text, std::string_view piece) {
  const std::size_t start = text.size();
  uLongf size = kLargestPiece;
  text.resize(start + size);
  const int outcome = ::uncompress(reinterpret_cast<Bytef*>(text.data() + start), &size,
                                   reinterpret_cast<const Bytef*>(piece.data()), piece.size());
  text.resize(start + size);
  if (outcome != Z_OK) return fail("a piece of the recorded knowledge is damaged");
  return {};
}

}  // namespace warrant::knowledge
