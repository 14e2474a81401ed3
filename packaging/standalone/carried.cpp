// md4c and serd, of which Debian has no archives. The binary carries the shared libraries, and these functions load
// them on first use.
#include <dlfcn.h>
#include <fcntl.h>
#include <md4c.h>
#include <serd/serd.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "base/embedded.h"
#include "base/file.h"

namespace warrant {

std::span<const EmbeddedFile> carried_libraries();

namespace {

void* load_through(const std::string& path, int file, std::string_view image) {
  return file >= 0 && write_all(file, image) ? ::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL) : nullptr;
}

// dlopen takes only a path. Where /proc is not mounted, a file in memory has none.
void* load_carried(std::string_view name) {
  const std::string_view image = std::ranges::find(carried_libraries(), name, &EmbeddedFile::path)->content;
  // It stays open, because the loader would take another library under the same number for this one.
  const int memory = ::memfd_create("warrant-library", MFD_CLOEXEC);
  if (void* library = load_through(fmt::format("/proc/self/fd/{}", memory), memory, image)) return library;

  std::string path = "/tmp/warrant-library-XXXXXX";
  const FileDescriptor file(::mkostemp(path.data(), O_CLOEXEC));
  void* library = load_through(path, file.get(), image);
  if (file) ::unlink(path.c_str());
  if (library != nullptr) return library;
  fmt::print(stderr, "warrant: cannot load its own copy of {}; mount /proc, or let it write and run files in /tmp\n",
             name);
  std::_Exit(2);
}

void* in_md4c(const char* symbol) {
  static void* const kLibrary = load_carried("md4c");
  return ::dlsym(kLibrary, symbol);
}

void* in_serd(const char* symbol) {
  static void* const kLibrary = load_carried("serd");
  return ::dlsym(kLibrary, symbol);
}

}  // namespace
}  // namespace warrant

#define WARRANT_FORWARD(library, function, ...)                                                            \
  static const auto kFunction = reinterpret_cast<decltype(&(function))>(warrant::in_##library(#function)); \
  return kFunction(__VA_ARGS__)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the names differ between releases.
int md_parse(const MD_CHAR* text, MD_SIZE size, const MD_PARSER* parser, void* handle) {
  WARRANT_FORWARD(md4c, md_parse, text, size, parser, handle);
}

SerdEnv* serd_env_new(const SerdNode* base) { WARRANT_FORWARD(serd, serd_env_new, base); }
void serd_env_free(SerdEnv* env) { WARRANT_FORWARD(serd, serd_env_free, env); }
SerdStatus serd_env_expand(const SerdEnv* env, const SerdNode* name, SerdChunk* prefix, SerdChunk* suffix) {
  WARRANT_FORWARD(serd, serd_env_expand, env, name, prefix, suffix);
}
const SerdNode* serd_env_get_base_uri(const SerdEnv* env, SerdURI* parsed) {
  WARRANT_FORWARD(serd, serd_env_get_base_uri, env, parsed);
}
SerdStatus serd_env_set_base_uri(SerdEnv* env, const SerdNode* iri) {
  WARRANT_FORWARD(serd, serd_env_set_base_uri, env, iri);
}
SerdStatus serd_env_set_prefix(SerdEnv* env, const SerdNode* name, const SerdNode* iri) {
  WARRANT_FORWARD(serd, serd_env_set_prefix, env, name, iri);
}

SerdReader* serd_reader_new(SerdSyntax syntax, void* handle, void (*free_handle)(void*), SerdBaseSink on_base,
                            SerdPrefixSink on_prefix, SerdStatementSink on_statement, SerdEndSink on_end) {
  WARRANT_FORWARD(serd, serd_reader_new, syntax, handle, free_handle, on_base, on_prefix, on_statement, on_end);
}
void serd_reader_free(SerdReader* reader) { WARRANT_FORWARD(serd, serd_reader_free, reader); }
SerdStatus serd_reader_read_source(SerdReader* reader, SerdSource source, SerdStreamErrorFunc has_failed, void* stream,
                                   const uint8_t* name, size_t page_size) {
  WARRANT_FORWARD(serd, serd_reader_read_source, reader, source, has_failed, stream, name, page_size);
}
void serd_reader_set_error_sink(SerdReader* reader, SerdErrorSink on_error, void* handle) {
  WARRANT_FORWARD(serd, serd_reader_set_error_sink, reader, on_error, handle);
}
void serd_reader_set_strict(SerdReader* reader, bool strict) {
  WARRANT_FORWARD(serd, serd_reader_set_strict, reader, strict);
}

SerdNode serd_node_from_string(SerdType type, const uint8_t* text) {
  WARRANT_FORWARD(serd, serd_node_from_string, type, text);
}
const uint8_t* serd_strerror(SerdStatus status) { WARRANT_FORWARD(serd, serd_strerror, status); }
bool serd_uri_string_has_scheme(const uint8_t* text) { WARRANT_FORWARD(serd, serd_uri_string_has_scheme, text); }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
