#include "knowledge/load.h"

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <optional>

#include "base/terminal.h"
#include "base/text.h"
#include "knowledge/build.h"
#include "knowledge/cache.h"
#include "knowledge/contents.h"
#include "knowledge/evidence.h"
#include "knowledge/limits.h"
#include "knowledge/readers/readers.h"
#include "knowledge/sources/unfinished.h"
#include "knowledge/stored/rows.h"

namespace warrant::knowledge {
namespace {

// Below this, reading the sources is as quick as checking a cache.
constexpr std::uint64_t kSmallestCached = kMiB;
// Sources up to this size stay in memory, so that a version can be recorded after its files change.
constexpr std::uint64_t kLargestKept = 8 * kMiB;
constexpr std::size_t kConflictsListed = 10;

Status keep_bytes(Sources& sources) {
  const bool keep_all = sources.total_size() <= kLargestKept;
  for (SourceFile& file : sources.files) {
    if (keep_all || !file.is_regular || file.format == "sqlite") WARRANT_TRY(keep_in_memory(file));
  }
  return {};
}

bool matches_kept_bytes(const Index& index, const Sources& sources) {
  return std::ranges::equal(sources.files, index.catalog.files, [](const SourceFile& file, const FileSummary& summary) {
    return !file.bytes || sha256(*file.bytes) == summary.digest;
  });
}

Result<Index> cached_or_built(Sources& sources, const LoadOptions& options) {
  WARRANT_TRY(keep_bytes(sources));
  const auto is_on_disk = [](const SourceFile& file) { return file.is_regular && !file.path.empty(); };
  if (options.cache_folder.empty() || sources.total_size() < kSmallestCached ||
      !std::ranges::all_of(sources.files, is_on_disk)) {
    return build_index(sources, options);
  }
  const IndexCache cache(options.cache_folder, sources);
  if (std::optional<Index> cached = cache.open(); cached && matches_kept_bytes(*cached, sources))
    return std::move(*cached);
  Index index = WARRANT_TRY(build_index(sources, options));
  if (const Status saved = cache.save(index); !saved) {
    sources.warnings.push_back("the index could not be cached, so the next start is no faster: " +
                               saved.error().message);
  }
  return index;
}

Path user_cache_folder() {
  const auto variable = [](const char* name) {
    const char* const value = std::getenv(name);
    return std::string(value == nullptr ? "" : value);
  };
  if (const std::string chosen = variable("WARRANT_CACHE"); !chosen.empty()) return chosen == "off" ? "" : chosen;
  if (const std::string cache = variable("XDG_CACHE_HOME"); !cache.empty()) return Path(cache) / "warrant";
  const std::string home = variable("HOME");
  return home.empty() ? Path() : Path(home) / ".cache/warrant";
}

// One bar for each stage, erased when the stage is done.
class StageBars {
 public:
  void show(std::string_view stage, std::uint64_t done, std::uint64_t total) {
    const std::scoped_lock lock(mutex_);
    if (!bar_ || stage != stage_) bar_.emplace(fmt::format("{} knowledge", stage), total);
    stage_ = stage;
    bar_->update(done);
    if (done >= total) bar_.reset();
  }

 private:
  std::mutex mutex_;
  std::string stage_;
  std::optional<ProgressBar> bar_;
};

}  // namespace

Status keep_in_memory(SourceFile& file) {
  if (file.bytes) return {};
  file.as_rows = file.format == "sqlite" && file.is_regular && file.path.extension() != ".gz";
  Result<std::string> bytes = file.as_rows ? rows_of(file) : read_file(file.path, kDocumentSize);
  if (!bytes) return file.as_rows ? failure_in(file.name, bytes.error()) : fail(bytes.error());
  file.bytes = std::make_shared<const std::string>(*std::move(bytes));
  if (file.as_rows) file.size = file.bytes->size();
  return {};
}

Result<KnowledgePtr> load_sources(Sources sources, const LoadOptions& options) {
  sources.column_rules.clear();
  for (const ColumnRule& rule : options.column_rules)
    sources.column_rules += fmt::format("{}\n{}\n{}\n{}\n", rule.table, rule.header, rule.refers_to, rule.is_private);
  Result<Index> index = cached_or_built(sources, options);
  if (options.progress) options.progress("done", 1, 1);
  if (!index) return fail(std::move(index.error()));
  auto contents = std::make_unique<Contents>(std::move(*index), std::move(sources), options);
  // These options load parts of the sources from now on.
  for (ColumnRule& rule : contents->options.column_rules) rule.must_exist = false;
  std::vector<std::string>& warnings = contents->warnings;
  KnowledgePtr knowledge = std::make_shared<const Knowledge>(std::move(contents));
  const std::size_t conflicts = knowledge->conflict_count();
  for (std::size_t i = 0; i < std::min(conflicts, kConflictsListed); ++i) {
    warnings.push_back("the knowledge contradicts itself: " + describe(*knowledge, knowledge->conflict(i)));
  }
  if (conflicts > kConflictsListed) {
    warnings.push_back(fmt::format("`warrant knowledge describe` lists all {} conflicts", conflicts));
  }
  return knowledge;
}

LoadOptions default_load_options() {
  return {.cache_folder = user_cache_folder(),
          .progress = [bars = std::make_shared<StageBars>()](auto... progress) { bars->show(progress...); }};
}

Result<KnowledgePtr> load(const std::vector<std::string>& specs, const LoadOptions& options) {
  Sources sources = WARRANT_TRY(Sources::find(specs));
  for (const SourceFile& file : sources.files) WARRANT_TRY(check_no_row_is_being_written(file));
  return load_sources(std::move(sources), options);
}

Result<KnowledgePtr> load_from_memory(std::vector<MemoryFile> files) {
  Sources sources;
  for (MemoryFile& file : files) WARRANT_TRY(sources.add_from_memory(file.name, std::move(file.bytes)));
  return load_sources(std::move(sources), {});
}

std::vector<FileVersion> files_of(const Knowledge& knowledge) {
  std::vector<FileVersion> versions;
  for (const SourceFile& file : knowledge.contents().sources.files) {
    std::error_code error;
    const Path path = std::filesystem::absolute(file.path, error).lexically_normal();
    if (!error && file.is_regular && file.digest)
      versions.push_back({path, file.format, file.digest->ref(), file.options.text});
  }
  return versions;
}

Path cache_folder_of(const Knowledge& knowledge) {
  const Contents& contents = knowledge.contents();
  std::error_code ignored;
  if (contents.options.cache_folder.empty() || contents.sources.total_size() < kSmallestCached) return {};
  return std::filesystem::absolute(contents.options.cache_folder, ignored);
}

bool is_current(const FileVersion& version) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(version.path, error)) return false;
  SourceFile file{.path = version.path,
                  .options = SourceOptions::parse(version.options).value_or(SourceOptions()),
                  .format = version.format};
  if (keep_in_memory(file) && sha256(*file.bytes).ref() == version.digest) return true;
  // Entries of the first format name a database by the hash of all of it.
  return file.as_rows && sha256(snapshot_sqlite(file.path).value_or("")).ref() == version.digest;
}

}  // namespace warrant::knowledge
