#include "knowledge/supplied/supplied.h"

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "base/text.h"
#include "knowledge/contents.h"
#include "knowledge/supplied/mentioned.h"
#include "knowledge/tables/series.h"

namespace warrant::knowledge {
namespace {

// Of the operator's files, this much is read again for each call that brings files of its own.
constexpr std::uint64_t kReadAgain = 256 * kKiB;

bool is_packed_document(const SourceFile& file) { return file.format == "pdf" || file.format == "docx"; }

Result<SourceFile> source_file_of(const SuppliedFile& given) {
  Result<SourceOptions> options = SourceOptions::parse(given.options);
  if (!options) return fail("{}: {}", given.name, options.error().message);
  SourceFile file{.source = stem_of(given.name), .name = given.name, .options = *std::move(options)};
  file.format = WARRANT_TRY(format_of(file.name, file.options));
  if (is_packed_document(file) || file.format == "sqlite" || file.format == "xlsx" ||
      to_lower(file.name).ends_with(".gz"))
    return fail("{}: only files of text can come with a call; load this one with -k", file.name);
  file.size = given.bytes.size();
  file.bytes = std::make_shared<const std::string>(given.bytes);
  file.may_be_empty = file.is_supplied = true;
  file.is_partial = given.is_partial;
  file.after_change = given.after_change;
  return file;
}

// Files of one kind are one table, so they are read again together or not at all. Rules are always read again.
std::set<std::string, std::less<>> large_files(const Contents& contents) {
  const auto kind_of = [](const SourceFile& file) { return without_serial_number(stem_of(file.name)); };
  std::map<std::string, std::uint64_t> sizes;
  std::vector<const SourceFile*> candidates;
  for (const SourceFile& file : contents.sources.files) {
    if (file.format == "datalog") continue;
    sizes[kind_of(file)] += is_packed_document(file) ? kReadAgain + 1 : file.size;
    candidates.push_back(&file);
  }
  std::vector<std::pair<std::uint64_t, std::string>> by_size;
  by_size.reserve(sizes.size());
  for (const auto& [kind, size] : sizes) by_size.emplace_back(size, kind);
  std::ranges::sort(by_size);
  std::uint64_t total = 0;
  for (const auto& [size, kind] : by_size) {
    total += size;
    if (total <= kReadAgain) sizes.erase(kind);
  }
  std::set<std::string, std::less<>> names;
  for (const SourceFile* file : candidates) {
    if (sizes.contains(kind_of(*file))) names.insert(file->name);
  }
  return names;
}

LoadOptions options_for_a_call(const Knowledge& base) { return {.column_rules = base.contents().options.column_rules}; }

}  // namespace

Result<KnowledgePtr> with_supplied(const KnowledgePtr& base, const std::vector<SuppliedFile>& files,
                                   std::string_view text) {
  const Contents& contents = base->contents();
  std::set<std::string_view> replaced;
  for (const SuppliedFile& file : files) replaced.insert(file.name);
  std::set<std::string, std::less<>> large = large_files(contents);
  std::erase_if(large, [&](const std::string& name) { return replaced.contains(name); });

  Sources sources{.remotes = contents.sources.remotes, .offline = contents.sources.offline};
  for (const SourceFile& file : contents.sources.files) {
    if (replaced.contains(file.name)) continue;
    // An empty file keeps the place of a large one, for evidence to cite.
    sources.files.push_back(!large.contains(file.name) ? file
                                                       : SourceFile{.source = file.source,
                                                                    .name = file.name,
                                                                    .format = "jsonl",
                                                                    .may_be_empty = true,
                                                                    .bytes = std::make_shared<const std::string>()});
  }
  for (const SuppliedFile& file : files) sources.files.push_back(WARRANT_TRY(source_file_of(file)));
  if (!large.empty()) {
    std::string mentions(text);
    for (const SuppliedFile& file : files) mentions.append("\n").append(file.bytes);
    sources.before_reading = [base, large, all = std::move(mentions)](Sink& sink) {
      return copy_mentioned(*base, large, all, sink);
    };
  }
  KnowledgePtr known = WARRANT_TRY(load_sources(std::move(sources), options_for_a_call(*base)));
  for (const SourceFile& file : contents.sources.files) {
    if (file.bytes || replaced.contains(file.name) || large.contains(file.name)) continue;
    const std::vector<SourceFile>& read = known->contents().sources.files;
    if (std::ranges::find(read, file.path, &SourceFile::path)->digest != file.digest)
      return fail("{} has changed since it was loaded; try again once it has been reloaded", file.name);
  }
  return known->with_stale_files(base->stale_files());
}

Status check_supplied(const Knowledge& base, const SuppliedFile& file) {
  WARRANT_TRY(load_sources({.files = {WARRANT_TRY(source_file_of(file))}}, options_for_a_call(base)));
  return {};
}

}  // namespace warrant::knowledge
