#include "support/fake_disk.h"

#include <fstream>

#include "support/results.h"

namespace warrant::test {
namespace {

FakeDisk* mounted = nullptr;

}  // namespace

FakeDisk::FakeDisk() : real_(sqlite3_vfs_find(nullptr)), vfs_(*real_) {
  mounted = this;
  vfs_.zName = "fake-disk";
  vfs_.xOpen = open;
  vfs_.xDelete = remove;
  sqlite3_vfs_register(&vfs_, 1);
}

FakeDisk::~FakeDisk() {
  sqlite3_vfs_unregister(&vfs_);
  sqlite3_vfs_register(real_, 1);
}

void FakeDisk::fail_after(std::int64_t operations, int code) {
  operations_left_ = operations;
  code_ = code;
}

bool FakeDisk::fails() { return operations_left_ && (*operations_left_)-- <= 0; }

int FakeDisk::open(sqlite3_vfs* /*vfs*/, const char* name, sqlite3_file* file, int flags, int* out_flags) {
  const int code = mounted->real_->xOpen(mounted->real_, name, file, flags, out_flags);
  if (code != SQLITE_OK || name == nullptr) return code;
  if (!mounted->images_.contains(name)) {
    // Reading the file through a descriptor of our own would drop the locks of other connections, but there are none.
    mounted->images_[name].synced = test::must(read_file(name));
  }
  mounted->files_[file] = {file->pMethods, name};
  sqlite3_io_methods& methods = mounted->methods_.try_emplace(file->pMethods, *file->pMethods).first->second;
  methods.xWrite = write;
  methods.xTruncate = truncate;
  methods.xSync = sync;
  file->pMethods = &methods;
  return code;
}

int FakeDisk::remove(sqlite3_vfs* /*vfs*/, const char* name, int sync_folder) {
  if (mounted->fails()) return SQLITE_IOERR_DELETE;
  mounted->images_.erase(name);
  return mounted->real_->xDelete(mounted->real_, name, sync_folder);
}

int FakeDisk::write(sqlite3_file* file, const void* data, int size, sqlite3_int64 offset) {
  if (mounted->fails()) return mounted->code_;
  const OpenFile& open_file = mounted->files_.at(file);
  mounted->images_[open_file.name].changes.push_back(
      {static_cast<std::size_t>(offset), std::string(static_cast<const char*>(data), size)});
  return open_file.real->xWrite(file, data, size, offset);
}

int FakeDisk::truncate(sqlite3_file* file, sqlite3_int64 size) {
  if (mounted->fails()) return mounted->code_;
  const OpenFile& open_file = mounted->files_.at(file);
  mounted->images_[open_file.name].changes.push_back({static_cast<std::size_t>(size), std::nullopt});
  return open_file.real->xTruncate(file, size);
}

int FakeDisk::sync(sqlite3_file* file, int /*flags*/) {
  if (mounted->fails()) return mounted->code_;
  ++mounted->syncs;
  Image& image = mounted->images_[mounted->files_.at(file).name];
  for (const Change& change : std::exchange(image.changes, {})) apply(change, image.synced);
  return SQLITE_OK;
}

void FakeDisk::apply(const Change& change, std::string& content) {
  if (!change.bytes) return content.resize(change.offset);
  content.resize(std::max(content.size(), change.offset + change.bytes->size()));
  content.replace(change.offset, change.bytes->size(), *change.bytes);
}

void FakeDisk::lose_power(std::mt19937& random) {
  constexpr std::size_t kSector = 512;
  std::bernoulli_distribution reached(std::vector{0.0, 0.5, 0.97, 1.0}[random() % 4]);
  for (auto& [name, image] : std::exchange(images_, {})) {
    for (const Change& change : image.changes) {
      if (!change.bytes && reached(random)) apply(change, image.synced);
      for (std::size_t at = 0; change.bytes && at < change.bytes->size();) {
        const std::size_t size = kSector - ((change.offset + at) % kSector);
        if (reached(random)) apply({change.offset + at, change.bytes->substr(at, size)}, image.synced);
        at += size;
      }
    }
    std::ofstream(name, std::ios::binary) << image.synced;
    std::filesystem::remove(name + "-shm");
  }
  heal();
}

}  // namespace warrant::test
