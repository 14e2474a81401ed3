// From `-k [NAME=]SOURCE` to Knowledge, and from Knowledge to bytes and back.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "knowledge/knowledge.h"

namespace warrant::knowledge {

// From the operator's dictionary.
struct ColumnRule {
  std::string table;  // Empty for any.
  std::string header;
  std::string refers_to;    // A table.
  bool is_private = false;  // It is not loaded.
  bool must_exist = false;  // Loading fails without it, so that a renamed column does not become public.
  std::string place;
};

struct LoadOptions {
  // Where the index of large sources is kept between runs. Empty means no cache.
  std::filesystem::path cache_folder;
  // Called now and then with the stage and how much of it is done. `total` is 0 when unknown.
  std::function<void(std::string_view stage, std::uint64_t done, std::uint64_t total)> progress;
  std::vector<ColumnRule> column_rules;
};

// The user's cache folder, and a progress bar when stderr is a terminal.
LoadOptions default_load_options();

// A spec is `[NAME=]SOURCE[?OPTION=VALUE&...]`, and SOURCE is a file, a folder, `unix:PATH` or
// the URL of a SPARQL endpoint. No specs give empty knowledge. An error names file, line and cause.
Result<KnowledgePtr> load(const std::vector<std::string>& specs, const LoadOptions& options = {});

// A file that is already in memory. Its name gives the format and may carry options, as a spec does.
struct MemoryFile {
  std::string name;
  std::string bytes;
};
Result<KnowledgePtr> load_from_memory(std::vector<MemoryFile> files);

// A file on disk as it was loaded, so that a later process can tell whether it has changed.
struct FileVersion {
  std::filesystem::path path;  // Absolute.
  std::string format;
  std::string digest;  // Of what was read.
  std::string options;
};
std::vector<FileVersion> files_of(const Knowledge& knowledge);
// Where its index is cached, as an absolute path. Empty if it is not.
std::filesystem::path cache_folder_of(const Knowledge& knowledge);
[[nodiscard]] bool is_current(const FileVersion& version);

}  // namespace warrant::knowledge
