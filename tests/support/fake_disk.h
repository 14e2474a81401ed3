// A disk under SQLite that can fill up, fail or lose power. It wraps the default VFS while it lives.
#pragma once

#include <sqlite3.h>

#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "base/file.h"

namespace warrant::test {

class FakeDisk {
 public:
  FakeDisk();
  FakeDisk(const FakeDisk&) = delete;
  FakeDisk& operator=(const FakeDisk&) = delete;
  ~FakeDisk();

  // After so many more writes and syncs, each one fails with `code`, until `heal`.
  void fail_after(std::int64_t operations, int code);
  void heal() { operations_left_.reset(); }

  // Leaves the files as a power cut might: what was synced, and any of the 512-byte sectors written since.
  // The store must have been closed, with the disk failing.
  void lose_power(std::mt19937& random);

  std::int64_t syncs = 0;

 private:
  struct Change {
    std::size_t offset = 0;
    std::optional<std::string> bytes;  // None for a truncation.
  };
  struct Image {
    std::string synced;
    std::vector<Change> changes;
  };

  static int open(sqlite3_vfs* vfs, const char* name, sqlite3_file* file, int flags, int* out_flags);
  static int remove(sqlite3_vfs* vfs, const char* name, int sync_folder);
  static int write(sqlite3_file* file, const void* data, int size, sqlite3_int64 offset);
  static int truncate(sqlite3_file* file, sqlite3_int64 size);
  static int sync(sqlite3_file* file, int flags);
  static void apply(const Change& change, std::string& content);
  [[nodiscard]] bool fails();

  sqlite3_vfs* real_;
  sqlite3_vfs vfs_;
  // SQLite has one table of methods for the database and another for its logs.
  std::map<const sqlite3_io_methods*, sqlite3_io_methods> methods_;
  struct OpenFile {
    const sqlite3_io_methods* real;
    std::string name;
  };
  std::map<sqlite3_file*, OpenFile> files_;
  std::map<std::string, Image> images_;
  std::optional<std::int64_t> operations_left_;
  int code_ = SQLITE_OK;
};

}  // namespace warrant::test
