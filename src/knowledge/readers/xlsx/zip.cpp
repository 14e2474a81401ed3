#include "knowledge/readers/xlsx/zip.h"

#include <zip.h>

#include "base/limit.h"
#include "knowledge/sources/inflater.h"
#include "os/shared_library.h"

namespace warrant::knowledge {
namespace {

struct Libzip {
  decltype(&zip_source_buffer_create) buffer;
  decltype(&zip_source_free) free_source;
  decltype(&zip_open_from_source) open;
  decltype(&zip_discard) discard;
  decltype(&zip_name_locate) locate;
  decltype(&zip_get_name) name;
  decltype(&zip_fopen) open_member;
  decltype(&zip_fread) read;
  decltype(&zip_fclose) close_member;
};

const Result<Libzip>& libzip() {
  static const auto kLoaded = []() -> Result<Libzip> {
    const auto library = WARRANT_TRY(os::SharedLibrary::open({"libzip.so.4", "libzip.so.5"}, "libzip4 or libzip5"));
    Libzip api{};
    WARRANT_TRY(library.bind(api.buffer, "zip_source_buffer_create"));
    WARRANT_TRY(library.bind(api.free_source, "zip_source_free"));
    WARRANT_TRY(library.bind(api.open, "zip_open_from_source"));
    WARRANT_TRY(library.bind(api.discard, "zip_discard"));
    WARRANT_TRY(library.bind(api.locate, "zip_name_locate"));
    WARRANT_TRY(library.bind(api.name, "zip_get_name"));
    WARRANT_TRY(library.bind(api.open_member, "zip_fopen"));
    WARRANT_TRY(library.bind(api.read, "zip_fread"));
    WARRANT_TRY(library.bind(api.close_member, "zip_fclose"));
    return api;
  }();
  return kLoaded;
}

Failure damaged_zip() {
  return fail("this is not an xlsx workbook or Word document, or it is damaged or has a password");
}

}  // namespace

Result<ZipArchive> ZipArchive::open(std::string_view bytes) {
  if (!libzip()) return fail(libzip().error());
  zip_source_t* const source = libzip()->buffer(bytes.data(), bytes.size(), 0, nullptr);
  zip_t* const opened = source == nullptr ? nullptr : libzip()->open(source, ZIP_RDONLY, nullptr);
  if (opened == nullptr) {
    libzip()->free_source(source);
    return damaged_zip();
  }
  ZipArchive archive;
  archive.archive_.reset(opened, libzip()->discard);
  archive.size_ = bytes.size();
  return archive;
}

bool ZipArchive::has(const std::string& name) const {
  return libzip()->locate(archive_.get(), name.c_str(), ZIP_FL_NOCASE) >= 0;
}

std::vector<std::string> ZipArchive::names() const {
  std::vector<std::string> all;
  while (const char* const name = libzip()->name(archive_.get(), all.size(), 0)) all.emplace_back(name);
  return all;
}

Status ZipArchive::read(const std::string& name, const std::function<Status(std::string_view)>& take) {
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> member(
      libzip()->open_member(archive_.get(), name.c_str(), ZIP_FL_NOCASE), libzip()->close_member);
  if (!member) return damaged_zip();
  std::string piece(256 * kKiB, '\0');
  for (;;) {
    const zip_int64_t size = libzip()->read(member.get(), piece.data(), piece.size());
    if (size < 0) return damaged_zip();
    if (size == 0) return {};
    WARRANT_TRY(check_inflation(size_, unpacked_ += static_cast<std::uint64_t>(size)));
    WARRANT_TRY(take({piece.data(), static_cast<std::size_t>(size)}));
  }
}

}  // namespace warrant::knowledge
