// The builtins of std/zip and std/gzip, on libzip and zlib. They work on bytes in memory, and never open a file.
#include <zip.h>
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
#include "lang/ail/library/library.h"
#include "lang/ail/runtime/runtime.h"
#include "os/shared_library.h"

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

// Each member has the name of its function without "zip_".
struct ZipApi {
  decltype(&zip_source_buffer_create) source_buffer_create;
  decltype(&zip_source_keep) source_keep;
  decltype(&zip_source_free) source_free;
  decltype(&zip_source_open) source_open;
  decltype(&zip_source_read) source_read;
  decltype(&zip_open_from_source) open_from_source;
  decltype(&zip_close) close;
  decltype(&zip_discard) discard;
  decltype(&zip_strerror) strerror;
  decltype(&zip_get_name) get_name;
  decltype(&zip_fopen_index) fopen_index;
  decltype(&zip_fread) fread;
  decltype(&zip_fclose) fclose;
  decltype(&zip_file_add) file_add;
  decltype(&zip_file_set_dostime) file_set_dostime;
  decltype(&zip_set_file_compression) set_file_compression;
};

const Result<ZipApi>& zip_api() {
  static const auto kLoaded = []() -> Result<ZipApi> {
    const auto library = WARRANT_TRY(os::SharedLibrary::open({"libzip.so.4", "libzip.so.5"}, "libzip4 or libzip5"));
    ZipApi api{};
    WARRANT_TRY(library.bind(api.source_buffer_create, "zip_source_buffer_create"));
    WARRANT_TRY(library.bind(api.source_keep, "zip_source_keep"));
    WARRANT_TRY(library.bind(api.source_free, "zip_source_free"));
    WARRANT_TRY(library.bind(api.source_open, "zip_source_open"));
    WARRANT_TRY(library.bind(api.source_read, "zip_source_read"));
    WARRANT_TRY(library.bind(api.open_from_source, "zip_open_from_source"));
    WARRANT_TRY(library.bind(api.close, "zip_close"));
    WARRANT_TRY(library.bind(api.discard, "zip_discard"));
    WARRANT_TRY(library.bind(api.strerror, "zip_strerror"));
    WARRANT_TRY(library.bind(api.get_name, "zip_get_name"));
    WARRANT_TRY(library.bind(api.fopen_index, "zip_fopen_index"));
    WARRANT_TRY(library.bind(api.fread, "zip_fread"));
    WARRANT_TRY(library.bind(api.fclose, "zip_fclose"));
    WARRANT_TRY(library.bind(api.file_add, "zip_file_add"));
    WARRANT_TRY(library.bind(api.file_set_dostime, "zip_file_set_dostime"));
    WARRANT_TRY(library.bind(api.set_file_compression, "zip_set_file_compression"));
    return api;
  }();
  return kLoaded;
}

using ZipSource = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;
using OpenZip = std::unique_ptr<zip_t, decltype(&zip_discard)>;

// `bytes` must outlive it.
Result<ZipSource> zip_source_of(std::string_view bytes) {
  if (!zip_api()) return fail(zip_api().error());
  ZipSource source(zip_api()->source_buffer_create(bytes.data(), bytes.size(), 0, nullptr), zip_api()->source_free);
  if (!source) return fail("there is no memory left for the archive");
  return source;
}

Result<OpenZip> open_zip(const ZipSource& source, int flags) {
  OpenZip archive(zip_api()->open_from_source(source.get(), flags, nullptr), zip_api()->discard);
  if (!archive) return fail("this is not a zip archive, or it is damaged");
  zip_api()->source_keep(source.get());  // The archive frees it too.
  return archive;
}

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
  for (zip_uint64_t index = 0; const char* name = zip_api()->get_name(archive.get(), index, 0); ++index)
    names.add(make_string(m, repair_utf8(name)));
  return names.list();
}

Result<Value> zip_unpack(Machine& m, Args a) {
  const OpenZip archive = WARRANT_TRY(zip_to_read(m, a[0].text()));
  const std::string_view wanted = a[1].text();
  zip_uint64_t index = 0;
  for (;; ++index) {
    const char* name = zip_api()->get_name(archive.get(), index, 0);
    if (name == nullptr) return fail("there is no entry {}", wanted);
    if (name == wanted) break;
  }
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> entry(zip_api()->fopen_index(archive.get(), index, 0),
                                                                 zip_api()->fclose);
  if (!entry) return fail("{} cannot be read: {}", wanted, zip_api()->strerror(archive.get()));
  std::string content;
  std::string piece(kArchivePiece, '\0');
  while (const zip_int64_t size = zip_api()->fread(entry.get(), piece.data(), piece.size())) {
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
  const zip_int64_t index = zip_api()->file_add(archive, name.c_str(), source.get(), ZIP_FL_ENC_UTF_8);
  if (index < 0) return fail("{} cannot be added: {}", name, zip_api()->strerror(archive));
  std::ignore = source.release();  // The archive has it now.
  zip_api()->file_set_dostime(archive, static_cast<zip_uint64_t>(index), kEntryTime, kEntryDate, 0);
  // Readers of epub and OpenDocument files look for this entry's content at a fixed place.
  if (index == 0 && name == "mimetype") zip_api()->set_file_compression(archive, 0, ZIP_CM_STORE, 0);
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
  if (zip_api()->close(archive.get()) != 0) return fail("{}", zip_api()->strerror(archive.get()));
  std::ignore = archive.release();  // Closing freed it.
  std::string packed;
  std::string piece(kArchivePiece, '\0');
  zip_api()->source_open(target.get());
  while (const zip_int64_t size = zip_api()->source_read(target.get(), piece.data(), piece.size())) {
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
void preload_libzip() { std::ignore = zip_api(); }

}  // namespace warrant::lang::ail
