#include "knowledge/readers/xlsx/zip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <utility>

#include "knowledge/sources/inflater.h"

namespace warrant::knowledge {
namespace {

// A record of the archive. The offsets used below are those of PKWARE's APPNOTE, section 4.3.
struct ZipRecord {
  std::string_view bytes;

  ZipRecord(std::string_view archive, std::size_t offset) : bytes(archive.substr(std::min(offset, archive.size()))) {}

  [[nodiscard]] bool is(std::string_view signature, std::size_t size) const {
    return bytes.starts_with(signature) && bytes.size() >= size;
  }
  [[nodiscard]] std::size_t u16(std::size_t offset) const {
    return static_cast<unsigned char>(bytes[offset]) | std::size_t{static_cast<unsigned char>(bytes[offset + 1])} << 8U;
  }
  [[nodiscard]] std::size_t u32(std::size_t offset) const { return u16(offset) | u16(offset + 2) << 16U; }
};

Failure damaged_zip() { return fail("this is not an xlsx workbook, or it is damaged or has a password"); }

}  // namespace

Result<ZipArchive> ZipArchive::open(std::string_view bytes) {
  constexpr std::string_view kEnd = "PK\5\6";
  constexpr std::size_t kEntrySize = 46;
  constexpr std::size_t kLocalSize = 30;
  const ZipRecord end(bytes, bytes.rfind(kEnd));
  if (!end.is(kEnd, 22)) return damaged_zip();
  ZipArchive archive;
  archive.size_ = bytes.size();
  std::size_t offset = end.u32(16);
  for (std::size_t remaining = end.u16(10); remaining > 0; --remaining) {
    const ZipRecord entry(bytes, offset);
    if (!entry.is("PK\1\2", kEntrySize)) return damaged_zip();
    const ZipRecord local(bytes, entry.u32(42));
    const std::size_t method = entry.u16(10);
    if (!local.is("PK\3\4", kLocalSize) || (method != 0 && method != Z_DEFLATED)) return damaged_zip();
    const ZipRecord data(local.bytes, kLocalSize + local.u16(26) + local.u16(28));
    archive.members_[std::string(entry.bytes.substr(kEntrySize, entry.u16(28)))] = {
        data.bytes.substr(0, entry.u32(20)), static_cast<std::uint32_t>(entry.u32(16)), method == Z_DEFLATED};
    offset += kEntrySize + entry.u16(28) + entry.u16(30) + entry.u16(32);
  }
  return archive;
}

Status ZipArchive::read(const std::string& name, const std::function<Status(std::string_view)>& take) {
  if (!has(name)) return damaged_zip();
  Member member = members_.at(name);
  Inflater inflater(Inflater::Wrapper::kNone);
  uLong checksum = 0;
  for (;;) {
    const std::string_view piece =
        member.is_deflated ? WARRANT_TRY(inflater.inflate(member.packed)) : std::exchange(member.packed, {});
    if (piece.empty()) break;
    WARRANT_TRY(check_inflation(size_, unpacked_ += piece.size()));
    checksum = crc32_z(checksum, reinterpret_cast<const Bytef*>(piece.data()), piece.size());
    WARRANT_TRY(take(piece));
  }
  if (checksum != member.checksum) return damaged_zip();
  return {};
}

}  // namespace warrant::knowledge
