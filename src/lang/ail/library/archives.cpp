// The builtins of std/zip and std/gzip, on libzip and zlib. They work on bytes in memory, and never open a file.
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <tuple>

#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/sources/inflater.h"
#include "knowledge/sources/libzip.h"
#include "lang/ail/library/library.h"
#include "lang/ail/runtime/runtime.h"

namespace warrant::lang::ail {
namespace {

constexpr std::size_t kArchivePiece = 64 * kKiB;
// Of libzip's directory, at worst, for each byte of an archive.
constexpr std::size_t kDirectoryGrowth = 2;
// An archive with no entries is its end record alone.
constexpr std::string_view kEmptyZip("PK\5\6\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0", 22);
// 2 January 1980 at noon, as MS-DOS writes it. A fixed time makes the same entries give the same archive.
constexpr zip_uint16_t kEntryDate = (1U << 5U) | 2U;
constexpr zip_uint16_t kEntryTime = 12U << 11U;

using knowledge::libzip;
using knowledge::open_zip;
using knowledge::OpenZip;
using knowledge::zip_source_of;
using knowledge::ZipSource;

Result<OpenZip> zip_to_read(Machine& m, std::string_view bytes) {
  m.heap().require_room(kDirectoryGrowth * bytes.size());
  charge_bytes(m, bytes.size());
  if (bytes.empty()) return fail("the file is empty");
  return open_zip(WARRANT_TRY(zip_source_of(bytes)), ZIP_RDONLY);
}

void append_metered(Machine& m, std::string& out, std::string_view piece) {
  charge_bytes(m, piece.size());
  append_checked(m, out, piece);
}

Result<Value> zip_names(Machine& m, Args a) {
  const OpenZip archive = WARRANT_TRY(zip_to_read(m, a[0].text()));
  ListBuilder names(m);
  for (zip_uint64_t index = 0; const char* name = libzip()->get_name(archive.get(), index, 0); ++index)
    names.add(make_string(m, repair_utf8(name)));
  return names.list();
}

Result<Value> zip_unpack(Machine& m, Args a) {
  const OpenZip archive = WARRANT_TRY(zip_to_read(m, a[0].text()));
  const std::string_view wanted = a[1].text();
  zip_uint64_t index = 0;
  for (;; ++index) {
    const char* name = libzip()->get_name(archive.get(), index, 0);
    if (name == nullptr) return fail("there is no entry {}", wanted);
    if (name == wanted) break;
  }
  const knowledge::ZipEntry entry = knowledge::open_zip_entry(archive.get(), index);
  if (!entry) return fail("{} cannot be read: {}", wanted, libzip()->strerror(archive.get()));
  std::string content;
  std::string piece(kArchivePiece, '\0');
  while (const zip_int64_t size = libzip()->fread(entry.get(), piece.data(), piece.size())) {
    if (size < 0) return fail("{} is damaged", wanted);
    append_metered(m, content, {piece.data(), static_cast<std::size_t>(size)});
    WARRANT_TRY(knowledge::check_inflation(a[0].text().size(), content.size()));
  }
  return m.heap().string(content, Kind::kBytes);
}

// Whoever unpacks the archive must get nothing outside the folder that they chose.
Status check_entry_name(std::string_view name) {
  if (name.empty() || name.starts_with('/') || name.find_first_of(std::string_view("\\\0", 2)) != std::string::npos ||
      name.substr(1).starts_with(':') || std::ranges::count(split(name, '/'), "..") > 0 || name.size() > UINT16_MAX) {
    return fail(R"(an entry cannot be called "{}": give a relative path, with / and without ..)", name);
  }
  return {};
}

Status add_zip_entry(zip_t* archive, const std::string& name, std::string_view content) {
  WARRANT_TRY(check_entry_name(name));
  ZipSource source = WARRANT_TRY(zip_source_of(content));
  const zip_int64_t index = libzip()->file_add(archive, name.c_str(), source.get(), ZIP_FL_ENC_UTF_8);
  if (index < 0) return fail("{} cannot be added: {}", name, libzip()->strerror(archive));
  std::ignore = source.release();  // The archive has it now.
  libzip()->file_set_dostime(archive, static_cast<zip_uint64_t>(index), kEntryTime, kEntryDate, 0);
  // Readers of epub and OpenDocument files look for this entry's content at a fixed place.
  if (index == 0 && name == "mimetype") libzip()->set_file_compression(archive, 0, ZIP_CM_STORE, 0);
  return {};
}

Result<Value> zip_pack(Machine& m, Args a) {
  if (a[0].as_list() == nullptr) return m.heap().string(kEmptyZip, Kind::kBytes);
  const ZipSource target = WARRANT_TRY(zip_source_of({}));
  OpenZip archive = WARRANT_TRY(open_zip(target, ZIP_TRUNCATE));
  std::size_t room = 0;
  for (const machine::Cons* cell = a[0].as_list(); cell != nullptr; cell = cell->tail) {
    const std::string_view name = cell->head().slot(0).text();
    const std::string_view content = cell->head().slot(1).text();
    m.heap().require_room(room += content.size() + (3 * name.size()) + kKiB);
    charge_bytes(m, content.size() + kKiB);
    WARRANT_TRY(add_zip_entry(archive.get(), std::string(name), content));
  }
  if (libzip()->close(archive.get()) != 0) return fail("{}", libzip()->strerror(archive.get()));
  std::ignore = archive.release();  // Closing freed it.
  std::string packed;
  std::string piece(kArchivePiece, '\0');
  libzip()->source_open(target.get());
  while (const zip_int64_t size = libzip()->source_read(target.get(), piece.data(), piece.size())) {
    if (size < 0) return fail("the archive could not be read back");
    append_metered(m, packed, {piece.data(), static_cast<std::size_t>(size)});
  }
  return m.heap().string(packed, Kind::kBytes);
}

Result<Value> gzip_inflate(Machine& m, Args a) {
  knowledge::Inflater inflater;
  std::string_view packed = a[0].text();
  charge_bytes(m, packed.size());
  std::string content;
  for (;;) {
    const std::string_view piece = WARRANT_TRY(inflater.inflate(packed));
    if (piece.empty()) break;
    append_metered(m, content, piece);
  }
  if (!inflater.is_complete()) return fail("the compressed data is cut short");
  return m.heap().string(content, Kind::kBytes);
}

Result<Value> gzip_deflate(Machine& m, Args a) {
  constexpr int kWithGzipHeader = MAX_WBITS + 16;
  constexpr int kUsualMemoryLevel = 8;
  const std::int64_t level = a[1].as_int();
  if (level < Z_DEFAULT_COMPRESSION || level > Z_BEST_COMPRESSION)
    return fail("the level must be from 0 to 9, or -1, not {}", level);
  z_stream stream{};
  if (deflateInit2(&stream, static_cast<int>(level), Z_DEFLATED, kWithGzipHeader, kUsualMemoryLevel,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    return fail("there is no memory left for packing");
  }
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> owner(&stream, deflateEnd);
  std::string_view content = a[0].text();
  std::string packed;
  std::string piece(kArchivePiece, '\0');
  for (int outcome = Z_OK; outcome != Z_STREAM_END;) {
    const auto offered = static_cast<uInt>(std::min(content.size(), kArchivePiece));
    stream.next_in = reinterpret_cast<const Bytef*>(content.data());
    stream.avail_in = offered;
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = static_cast<uInt>(piece.size());
    outcome = deflate(&stream, offered == content.size() ? Z_FINISH : Z_NO_FLUSH);
    content.remove_prefix(offered - stream.avail_in);
    charge_bytes(m, offered);
    append_checked(m, packed, {piece.data(), piece.size() - stream.avail_out});
  }
  return m.heap().string(packed, Kind::kBytes);
}

constexpr std::array kArchiveBuiltins = {
    builtin("std/zip", "_names", "(archive: bytes) -> Result[[string], string]", "The names of the entries.",
            [](Machine& m, Args a) { return result_value(m, zip_names(m, a)); }),
    builtin("std/zip", "_unpack", "(archive: bytes, entry: string) -> Result[bytes, string]", "One entry's content.",
            [](Machine& m, Args a) { return result_value(m, zip_unpack(m, a)); }),
    builtin("std/zip", "_pack", "(entries: [(string, bytes)]) -> Result[bytes, string]", "An archive of the entries.",
            [](Machine& m, Args a) { return result_value(m, zip_pack(m, a)); }),
    builtin("std/gzip", "_inflate", "(packed: bytes) -> Result[bytes, string]", "Unpacks gzip.",
            [](Machine& m, Args a) { return result_value(m, gzip_inflate(m, a)); }),
    builtin("std/gzip", "_deflate", "(content: bytes, level: int) -> Result[bytes, string]", "Packs as gzip.",
            [](Machine& m, Args a) { return result_value(m, gzip_deflate(m, a)); }),
};

}  // namespace

std::span<const machine::Builtin> archive_builtins() { return kArchiveBuiltins; }
void preload_libzip() { std::ignore = libzip(); }

}  // namespace warrant::lang::ail
