// Whole files, for paths that the operator chose. An agent's paths go through os/confined_folder.h.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "base/limit.h"
#include "base/result.h"

namespace warrant {

using Path = std::filesystem::path;

// Owns a descriptor and closes it.
class FileDescriptor {
 public:
  FileDescriptor() = default;
  explicit FileDescriptor(int number) : number_(number) {}
  FileDescriptor(FileDescriptor&& other) noexcept : number_(other.release()) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept {
    reset(other.release());
    return *this;
  }
  ~FileDescriptor() { reset(); }

  [[nodiscard]] int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }
  int release() { return std::exchange(number_, -1); }
  void reset(int number = -1);

 private:
  int number_ = -1;
};

inline constexpr Limit kFileSize{"file-size", 256 * kMiB, "bytes", "split the file"};

// These two go on after an interruption or a short transfer.
Result<std::string> read_all(int descriptor, const Limit& limit = kFileSize);
Status write_all(int descriptor, std::string_view bytes);

// Failures of the rest name the path.
Result<std::string> read_file(const Path& path, const Limit& limit = kFileSize);
// read_file and decode_text. The path "-" is standard input.
Result<std::string> read_text_file(const Path& path, const Limit& limit = kFileSize);

enum class Durability { kCached, kSynced };

// Readers see the old content or the new, never a mixture. A file that exists keeps its mode, unless `mode`
// is for the owner alone.
Status write_file(const Path& path, std::string_view bytes, mode_t mode = 0666,
                  Durability durability = Durability::kCached);

}  // namespace warrant
