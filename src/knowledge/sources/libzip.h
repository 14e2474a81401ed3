// libzip, loaded on first use, for archives in memory.
#pragma once

#include <zip.h>

#include <memory>
#include <string_view>

#include "base/result.h"

namespace warrant::knowledge {

// Each member has the name of its function without "zip_".
struct Libzip {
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
  decltype(&zip_name_locate) name_locate;
  decltype(&zip_fopen_index) fopen_index;
  decltype(&zip_fread) fread;
  decltype(&zip_fclose) fclose;
  decltype(&zip_file_add) file_add;
  decltype(&zip_file_set_dostime) file_set_dostime;
  decltype(&zip_set_file_compression) set_file_compression;
};

const Result<Libzip>& libzip();

using ZipSource = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;
using OpenZip = std::unique_ptr<zip_t, decltype(&zip_discard)>;
using ZipEntry = std::unique_ptr<zip_file_t, decltype(&zip_fclose)>;

// `bytes` must outlive it, and any archive that is opened from it.
Result<ZipSource> zip_source_of(std::string_view bytes);
Result<OpenZip> open_zip(const ZipSource& source, int flags);
// Null if it cannot be read.
ZipEntry open_zip_entry(zip_t* archive, zip_uint64_t index);

}  // namespace warrant::knowledge
