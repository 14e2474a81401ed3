#include "knowledge/sources/libzip.h"

#include "os/shared_library.h"

namespace warrant::knowledge {

const Result<Libzip>& libzip() {
  static const auto kLoaded = []() -> Result<Libzip> {
    const auto library = WARRANT_TRY(os::SharedLibrary::open({"libzip.so.4", "libzip.so.5"}, "libzip4 or libzip5"));
    Libzip api{};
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
    WARRANT_TRY(library.bind(api.name_locate, "zip_name_locate"));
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

Result<ZipSource> zip_source_of(std::string_view bytes) {
  if (!libzip()) return fail(libzip().error());
  ZipSource source(libzip()->source_buffer_create(bytes.data(), bytes.size(), 0, nullptr), libzip()->source_free);
  if (!source) return fail("there is no memory left for the archive");
  return source;
}

Result<OpenZip> open_zip(const ZipSource& source, int flags) {
  OpenZip archive(libzip()->open_from_source(source.get(), flags, nullptr), libzip()->discard);
  if (!archive) return fail("this is not a zip archive, or it is damaged");
  libzip()->source_keep(source.get());  // The archive frees it too.
  return archive;
}

ZipEntry open_zip_entry(zip_t* archive, zip_uint64_t index) {
  return {libzip()->fopen_index(archive, index, 0), libzip()->fclose};
}

}  // namespace warrant::knowledge
