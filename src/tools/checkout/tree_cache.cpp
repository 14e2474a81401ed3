#include "tools/checkout/tree_cache.h"

#include <zlib.h>

#include <cstring>
#include <filesystem>
#include <tuple>

#include "tools/checkout/checkout.h"

namespace warrant::tools {
namespace {

// The file is this line, the fields below in the machine's own byte order, and a CRC-32 of all that.
constexpr std::string_view kTreeCacheFormat = "warrant/tree-cache/v2\n";

Path tree_cache_path(const ledger::Ledger& ledger, const std::string& episode) {
  return ledger.location().folder / "trees" / episode;
}

// A CRC, because hashing megabytes would be a large part of what a snapshot costs.
std::string tree_cache_checksum(std::string_view bytes) {
  return fmt::format("{:08x}", ::crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

template <typename File, typename Visit>
void each_fixed_field(File& file, Visit visit) {
  visit(file.kind);
  visit(file.digest.bytes);
  visit(file.stamp.changed_ns);
  visit(file.stamp.modified_ns);
  visit(file.stamp.inode);
  visit(file.stamp.size);
  visit(file.stamp.kind);
}

bool is_in_the_log(const ledger::Ledger& ledger, const RecordedTree& tree) {
  ledger::Filter filter;
  filter.from = tree.entry;
  filter.limit = 1;
  const auto found = ledger.list(filter);
  return found && !found->empty() && found->front().entry.hash == tree.entry_hash;
}

}  // namespace

std::optional<RecordedTree> load_cached_tree(const ledger::Ledger& ledger, const std::string& episode) {
  constexpr std::size_t kChecksumSize = 8;
  const auto file = read_file(tree_cache_path(ledger, episode));
  if (!file || !file->starts_with(kTreeCacheFormat) || file->size() < kTreeCacheFormat.size() + kChecksumSize)
    return std::nullopt;
  std::string_view bytes = std::string_view(*file).substr(0, file->size() - kChecksumSize);
  if (!file->ends_with(tree_cache_checksum(bytes))) return std::nullopt;
  bytes.remove_prefix(kTreeCacheFormat.size());

  const auto take = [&](auto& field) {
    WARRANT_CHECK(bytes.size() >= sizeof field);
    bytes.copy(reinterpret_cast<char*>(&field), sizeof field);
    bytes.remove_prefix(sizeof field);
  };
  RecordedTree tree;
  std::size_t count = 0;
  take(tree.entry);
  take(tree.entry_hash.bytes);
  take(tree.known_digest.emplace().bytes);
  take(count);
  if (!is_in_the_log(ledger, tree)) return std::nullopt;
  tree.files.resize(count);
  for (ManifestFile& item : tree.files) {
    each_fixed_field(item, take);
    item.path = bytes.substr(0, bytes.find('\0'));
    bytes.remove_prefix(item.path.size() + 1);
  }
  return tree;
}

void cache_tree(const ledger::Ledger& ledger, const std::string& episode, const RecordedTree& tree) {
  constexpr std::size_t kUsualBytesOfAFile = 160;
  std::string bytes(kTreeCacheFormat);
  bytes.reserve(tree.files.size() * kUsualBytesOfAFile);
  const auto put = [&](const auto& field) { bytes.append(reinterpret_cast<const char*>(&field), sizeof field); };
  put(tree.entry);
  put(tree.entry_hash.bytes);
  put(tree.digest().bytes);
  put(tree.files.size());
  for (const ManifestFile& item : tree.files) {
    each_fixed_field(item, put);
    bytes.append(item.path).push_back('\0');
  }
  bytes += tree_cache_checksum(bytes);
  const Path path = tree_cache_path(ledger, episode);
  // Renaming a file over another makes ext4 write it out at once.
  forget_cached_tree(ledger, episode);
  if (make_folder(path.parent_path())) std::ignore = write_file(path, bytes, 0600);
}

void forget_cached_tree(const ledger::Ledger& ledger, const std::string& episode) {
  std::error_code ignored;
  std::filesystem::remove(tree_cache_path(ledger, episode), ignored);
}

}  // namespace warrant::tools
