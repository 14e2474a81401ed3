#include "knowledge/readers/xlsx/zip.h"

#include <utility>

#include "base/limit.h"
#include "knowledge/sources/inflater.h"
#include "knowledge/sources/libzip.h"

namespace warrant::knowledge {
namespace {

Failure damaged_zip() {
  return fail("this is not an xlsx workbook or Word document, or it is damaged or has a password");
}

}  // namespace

Result<ZipArchive> ZipArchive::open(std::string_view bytes) {
  Result<OpenZip> opened = open_zip(WARRANT_TRY(zip_source_of(bytes)), ZIP_RDONLY);
  if (!opened) return damaged_zip();
  ZipArchive archive;
  archive.archive_ = std::move(*opened);
  archive.size_ = bytes.size();
  return archive;
}

bool ZipArchive::has(const std::string& name) const {
  return libzip()->name_locate(archive_.get(), name.c_str(), ZIP_FL_NOCASE) >= 0;
}

std::vector<std::string> ZipArchive::names() const {
  std::vector<std::string> all;
  while (const char* const name = libzip()->get_name(archive_.get(), all.size(), 0)) all.emplace_back(name);
  return all;
}

Status ZipArchive::read(const std::string& name, const std::function<Status(std::string_view)>& take) {
  const zip_int64_t index = libzip()->name_locate(archive_.get(), name.c_str(), ZIP_FL_NOCASE);
  if (index < 0) return damaged_zip();
  const ZipEntry member = open_zip_entry(archive_.get(), static_cast<zip_uint64_t>(index));
  if (!member) return damaged_zip();
  std::string piece(256 * kKiB, '\0');
  for (;;) {
    const zip_int64_t size = libzip()->fread(member.get(), piece.data(), piece.size());
    if (size < 0) return damaged_zip();
    if (size == 0) return {};
    WARRANT_TRY(check_inflation(size_, unpacked_ += static_cast<std::uint64_t>(size)));
    WARRANT_TRY(take({piece.data(), static_cast<std::size_t>(size)}));
  }
}

}  // namespace warrant::knowledge
