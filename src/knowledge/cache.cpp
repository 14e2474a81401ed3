#include "knowledge/cache.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstring>
#include <type_traits>
#include <utility>

#include "base/embedded.h"
#include "base/random.h"
#include "knowledge/graph/hash.h"

namespace warrant::knowledge {
namespace {

constexpr std::array<char, 16> kCacheMagic = {"warrant-index-1"};
constexpr std::size_t kCacheAlignment = 8;

struct CacheHeader {
  std::array<char, 16> magic = kCacheMagic;
  Digest state;
  std::uint64_t checksum = 0;  // Of all that follows.
};

// Each structure's fields, listed once for writing and reading.
void each_field(Segment& s, auto& visit) { visit(s.first_fact, s.source, s.part); }
void each_field(Column& c, auto& visit) {
  visit(c.header, c.relation, c.inferred, c.filled, c.distinct, c.kind, c.has_lists, c.names_row, c.identifies,
        c.is_parent, c.lists_all, c.refers_to, c.link);
}
void each_field(Table& t, auto& visit) {
  visit(t.source, t.part, t.title, t.complete, t.totals_of, t.nouns, t.columns, t.notes);
}
void each_field(ColumnRelation& c, auto& visit) {
  visit(c.id, c.other_labels, c.closed, c.single_valued, c.identifies);
}
void each_field(Rule& r, auto& visit) {
  visit(r.name, r.body, r.tests, r.head, r.reason, r.members, r.single_step, r.from_operator);
}
void each_field(Index& index, auto& visit) {
  Catalog& c = index.catalog;
  visit(c.files, c.segments, c.tables, c.table_rows, c.columns, c.relations, c.rules, c.warnings);
  index.each_array(visit);
}

template <typename T>
constexpr bool kIsArray = false;
template <typename T>
constexpr bool kIsArray<Array<T>> = true;

std::size_t padding_after(std::size_t offset) { return (kCacheAlignment - offset % kCacheAlignment) % kCacheAlignment; }

class CacheWriter {
 public:
  explicit CacheWriter(int descriptor) : descriptor_(descriptor) {}

  void operator()(auto&... values) { (put(values), ...); }

  Status finish() {
    write(pending_);
    return status_;
  }

 private:
  template <typename T>
  void put(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      pending_.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (requires { value.size(); }) {
      std::uint64_t size = value.size();
      put(size);
      if constexpr (kIsArray<T>) {
        pending_.append(padding_after(written_ + pending_.size()), '\0');
        write(std::exchange(pending_, {}));
        write({reinterpret_cast<const char*>(value.data()), size * sizeof(typename T::value_type)});
      } else {
        for (auto& item : value) put(item);
      }
    } else {
      each_field(value, *this);
    }
  }

  void write(std::string_view bytes) {
    if (status_) status_ = write_all(descriptor_, bytes);
    written_ += bytes.size();
  }

  int descriptor_;
  std::string pending_;
  std::size_t written_ = 0;
  Status status_;
};

class CacheReader {
 public:
  CacheReader(std::string_view bytes, std::size_t offset) : bytes_(bytes), offset_(offset) {}

  void operator()(auto&... values) { (get(values), ...); }
  [[nodiscard]] bool read_exactly_all() const { return fits_ && offset_ == bytes_.size(); }

 private:
  template <typename T>
  void get(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      if (const char* const source = take(1, sizeof value))
        std::memcpy(static_cast<void*>(&value), source, sizeof value);
    } else if constexpr (requires { value.size(); }) {
      std::uint64_t size = 0;
      get(size);
      using Item = typename T::value_type;
      if constexpr (kIsArray<T>) {
        take(padding_after(offset_), 1);
        if (const char* const items = take(size, sizeof(Item)))
          value = T::borrowing({reinterpret_cast<const Item*>(items), size});
      } else {
        fits_ = fits_ && size <= bytes_.size() - offset_;
        value.resize(fits_ ? size : 0);
        for (Item& item : value) get(item);
      }
    } else {
      each_field(value, *this);
    }
  }

  const char* take(std::size_t count, std::size_t size) {
    fits_ = fits_ && count <= (bytes_.size() - offset_) / size;
    return fits_ ? bytes_.data() + std::exchange(offset_, offset_ + count * size) : nullptr;
  }

  std::string_view bytes_;
  std::size_t offset_;
  bool fits_ = true;
};

// Read rather than mapped, so that pages which no claim needs never become resident.
std::optional<std::uint64_t> checksum_of_body(int descriptor) {
  std::string block(128 * kKiB, '\0');
  std::uint64_t checksum = 0;
  for (off_t offset = sizeof(CacheHeader);;) {
    const ssize_t count = ::pread(descriptor, block.data(), block.size(), offset);
    if (count < 0) return std::nullopt;
    if (count == 0) return checksum;
    checksum = stable_hash({block.data(), static_cast<std::size_t>(count)}, checksum);
    offset += count;
  }
}

// A new build may read or reason differently under the same version number.
std::string program_stamp() {
  struct stat status = {};
  ::stat("/proc/self/exe", &status);
  return fmt::format("{} {}.{}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

bool is_index_file(const Path& path) {
  const bool is_named_by_hash = path.filename().native().find_first_not_of("0123456789abcdef") == 32;
  return is_named_by_hash && (path.extension() == ".index" || path.extension() == ".partial");
}

void remove_unused_indexes(const Path& folder) {
  const auto oldest = std::filesystem::file_time_type::clock::now() - std::chrono::days(30);
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    if (is_index_file(entry->path()) && entry->last_write_time(error) < oldest && !error)
      std::filesystem::remove(entry->path(), error);
  }
}

Status write_index(int descriptor, Index& index, const Digest& state) {
  CacheHeader header{.state = state};
  CacheWriter writer(descriptor);
  writer(header, index);
  WARRANT_TRY(writer.finish());
  header.checksum = checksum_of_body(descriptor).value_or(0);
  if (::pwrite(descriptor, &header, sizeof header, 0) != sizeof header) return fail_errno("write");
  return {};
}

}  // namespace

Status remove_indexes(const Path& folder) {
  std::error_code error;
  if (!std::filesystem::is_directory(folder, error)) return {};
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    if (is_index_file(entry->path())) std::filesystem::remove(entry->path(), error);
    if (error) break;
  }
  if (error) return fail("cannot remove the cached indexes in {}: {}", folder.native(), error.message());
  return {};
}

IndexCache::IndexCache(const Path& folder, const Sources& sources)
    : state_(sha256(fmt::format("{}\n{}\n{}", version(), program_stamp(), sources.stamp()))) {
  Sha256 identity;
  for (const SourceFile& file : sources.files) {
    identity.update(fmt::format("{}\n{}\n{}\n", file.path.lexically_normal().native(), file.name, file.options.text));
  }
  identity.update(sources.column_rules);
  path_ = folder / (identity.finish().hex().substr(0, 32) + ".index");
}

std::optional<Index> IndexCache::open() const {
  const FileDescriptor file(::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  struct stat status = {};
  CacheHeader header;
  // The checksum finds damage, not forgery, so another user's file is not believed.
  if (!file || ::fstat(file.get(), &status) != 0 || status.st_uid != ::geteuid() ||
      ::pread(file.get(), &header, sizeof header, 0) != sizeof header || header.magic != kCacheMagic ||
      header.state != state_ || checksum_of_body(file.get()) != header.checksum) {
    return std::nullopt;
  }
  const auto size = static_cast<std::size_t>(status.st_size);
  void* const address = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (address == MAP_FAILED) return std::nullopt;
  Index index;
  index.mapping = std::shared_ptr<void>(address, [size](void* mapped) { ::munmap(mapped, size); });
  CacheReader reader({static_cast<const char*>(address), size}, sizeof header);
  reader(index);
  if (!reader.read_exactly_all()) return std::nullopt;
  ::futimens(file.get(), nullptr);  // Marks it as used.
  return index;
}

Status IndexCache::save(Index& index) const {
  std::error_code ignored;
  std::filesystem::create_directories(path_.parent_path(), ignored);
  remove_unused_indexes(path_.parent_path());
  const Path partial = Path(path_).replace_extension(random_hex(8) + ".partial");
  const FileDescriptor file(::open(partial.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file) return fail_errno(path_.parent_path().native());
  Status saved = write_index(file.get(), index, state_);
  if (saved && ::rename(partial.c_str(), path_.c_str()) != 0) saved = fail_errno(path_.native());
  if (!saved) ::unlink(partial.c_str());
  return saved;
}

}  // namespace warrant::knowledge
