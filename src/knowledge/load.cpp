#include "knowledge/load.h"

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <optional>

#include "base/json.h"
#include "base/terminal.h"
#include "base/text.h"
#include "knowledge/build.h"
#include "knowledge/cache.h"
#include "knowledge/contents.h"
#include "knowledge/evidence.h"
#include "knowledge/limits.h"
#include "knowledge/readers/readers.h"
#include "knowledge/remote/address.h"

namespace warrant::knowledge {
namespace {

// Below this, reading the sources is as quick as checking a cache.
constexpr std::uint64_t kSmallestCached = kMiB;
// Sources up to this size stay in memory, so that a version can be recorded after its files change.
constexpr std::uint64_t kLargestKept = 8 * kMiB;
constexpr std::size_t kConflictsListed = 10;
constexpr std::string_view kPackMagic = "warrant-knowledge-1\n";

Result<std::shared_ptr<const std::string>> stored_bytes(const SourceFile& file) {
  if (file.bytes) return file.bytes;
  if (file.format == "sqlite" && file.is_regular && file.path.extension() != ".gz") {
    Result<std::string> image = snapshot_sqlite(file.path);
    if (!image) return failure_in(file.name, image.error());
    return std::make_shared<const std::string>(std::move(*image));
  }
  return std::make_shared<const std::string>(WARRANT_TRY(read_file(file.path, kDocumentSize)));
}

Status keep_bytes(Sources& sources) {
  const bool keep_all = sources.total_size() <= kLargestKept;
  for (SourceFile& file : sources.files) {
    if (keep_all || !file.is_regular || file.format == "sqlite") file.bytes = WARRANT_TRY(stored_bytes(file));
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
  return load_sources(WARRANT_TRY(Sources::find(specs)), options);
}

Result<KnowledgePtr> load_from_memory(std::vector<MemoryFile> files) {
  Sources sources;
  for (MemoryFile& file : files) WARRANT_TRY(sources.add_from_memory(file.name, std::move(file.bytes)));
  return load_sources(std::move(sources), {});
}

Result<std::string> pack(const Knowledge& knowledge) {
  const Sources& sources = knowledge.contents().sources;
  JsonArray files;
  JsonArray remotes;
  std::string body;
  for (const SourceFile& file : sources.files) {
    const std::shared_ptr<const std::string> bytes = WARRANT_TRY(stored_bytes(file));
    if (sha256(*bytes) != file.digest) return fail("{} has changed since it was loaded", file.name);
    files.push_back(JsonObject{
        {"source", file.source}, {"name", file.name}, {"options", file.options.text}, {"size", bytes->size()}});
    body += *bytes;
  }
  for (const SourceSpec& remote : sources.remotes)
    remotes.push_back(JsonObject{{"source", remote.name}, {"spec", public_spec(remote)}});
  return body.insert(0, fmt::format("{}{}\n", kPackMagic, to_json(JsonObject{{"files", files}, {"remotes", remotes}})));
}

std::vector<FileVersion> files_of(const Knowledge& knowledge) {
  std::vector<FileVersion> versions;
  for (const SourceFile& file : knowledge.contents().sources.files) {
    std::error_code error;
    const Path path = std::filesystem::absolute(file.path, error).lexically_normal();
    if (!error && file.is_regular && file.digest) versions.push_back({path, file.format, file.digest->ref()});
  }
  return versions;
}

bool is_current(const FileVersion& version) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(version.path, error)) return false;
  const auto bytes = stored_bytes({.path = version.path, .format = version.format});
  return bytes && sha256(**bytes).ref() == version.digest;
}

Result<KnowledgePtr> unpack(std::string_view packed, const LoadOptions& options) {
  const auto damaged = [] { return fail("the recorded knowledge is damaged, or from a later release"); };
  const std::size_t list_end = packed.find('\n', kPackMagic.size());
  if (!packed.starts_with(kPackMagic) || list_end == std::string_view::npos) return damaged();
  const Json list = WARRANT_TRY(parse_json(packed.substr(kPackMagic.size(), list_end - kPackMagic.size())));
  const JsonArray* const files = list.is_object() ? array_at(list.get_object(), "files") : nullptr;
  const JsonArray* const remotes = list.is_object() ? array_at(list.get_object(), "remotes") : nullptr;
  if (files == nullptr || remotes == nullptr) return damaged();
  const auto text_at = [](const Json& entry, std::string_view key) {
    return std::string(entry.is_object() ? string_at(entry.get_object(), key).value_or("") : "");
  };
  packed.remove_prefix(list_end + 1);
  Sources sources{.offline = true};
  for (const Json& entry : *files) {
    SourceFile file{.source = text_at(entry, "source"), .name = text_at(entry, "name"), .may_be_empty = true};
    file.size =
        static_cast<std::uint64_t>(entry.is_object() ? integer_at(entry.get_object(), "size").value_or(-1) : -1);
    if (file.size > packed.size()) return damaged();
    file.options = WARRANT_TRY(SourceOptions::parse(text_at(entry, "options")));
    file.format = WARRANT_TRY(format_of(file.name, file.options));
    file.bytes = std::make_shared<const std::string>(packed.substr(0, file.size));
    packed.remove_prefix(file.size);
    sources.files.push_back(std::move(file));
  }
  for (const Json& entry : *remotes) {
    sources.remotes.push_back(WARRANT_TRY(SourceSpec::parse(text_at(entry, "spec"))));
    sources.remotes.back().name = text_at(entry, "source");
  }
  return load_sources(std::move(sources), options);
}

}  // namespace warrant::knowledge
