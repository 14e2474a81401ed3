#include "base/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/random.h"
#include "base/unicode.h"

namespace warrant {
namespace {

template <typename T>
Result<T> naming(const Path& path, Result<T> result) {
  if (!result) result.error().message = fmt::format("{}: {}", path.string(), result.error().message);
  return result;
}

Status fill_and_rename(int file, const Path& temporary, const Path& path, std::string_view bytes, mode_t mode,
                       Durability durability) {
  const bool is_private = (mode & (S_IRWXG | S_IRWXO)) == 0;
  struct stat existing{};
  if (!is_private && ::stat(path.c_str(), &existing) == 0 && ::fchmod(file, existing.st_mode & 07777U) != 0) {
    return fail_errno("cannot keep its mode");
  }
  WARRANT_TRY(write_all(file, bytes));
  if (durability == Durability::kSynced && ::fsync(file) != 0) return fail_errno("cannot sync");
  if (::rename(temporary.c_str(), path.c_str()) != 0) return fail_errno("cannot replace");
  if (durability == Durability::kCached) return {};
  const FileDescriptor folder(::open(path.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!folder || ::fsync(folder.get()) != 0) return fail_errno("cannot sync its folder");
  return {};
}

}  // namespace

void FileDescriptor::reset(int number) {
  if (number_ >= 0) ::close(number_);
  number_ = number;
}

Result<std::string> read_all(int descriptor, const Limit& limit) {
  struct stat status{};
  const bool sized = ::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
  if (sized) WARRANT_TRY(limit.check(static_cast<std::uint64_t>(status.st_size)));
  // One spare byte lets the read that finds the end happen without growing the buffer.
  std::string bytes(sized ? static_cast<std::size_t>(status.st_size) + 1 : 16 * kKiB, '\0');
  for (std::size_t filled = 0;;) {
    if (filled == bytes.size()) bytes.resize(2 * filled);
    const ssize_t count = ::read(descriptor, bytes.data() + filled, bytes.size() - filled);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return fail_errno("cannot read");
    if (count == 0) {
      bytes.resize(filled);
      return bytes;
    }
    filled += static_cast<std::size_t>(count);
    WARRANT_TRY(limit.check(filled));
  }
}

Status write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return fail_errno("cannot write");
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return {};
}

Result<std::string> read_file(const Path& path, const Limit& limit) {
  const FileDescriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return fail_errno(path.native());
  return naming(path, read_all(file.get(), limit));
}

Result<std::string> read_text_file(const Path& path, const Limit& limit) {
  const Path name = path == "-" ? "standard input" : path;
  std::string bytes = WARRANT_TRY(path == "-" ? naming(name, read_all(STDIN_FILENO, limit)) : read_file(path, limit));
  return naming(name, decode_text(std::move(bytes)));
}

Status write_file(const Path& path, std::string_view bytes, mode_t mode, Durability durability) {
  std::error_code error;
  // A device or pipe, such as /dev/stdout, must be written to and not replaced.
  if (std::filesystem::is_other(path, error)) {
    const FileDescriptor device(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!device) return fail_errno(path.native());
    return naming(path, write_all(device.get(), bytes));
  }
  const Path target = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  if (error) return fail("{}: {}", path.string(), error.message());
  const Path temporary = target.parent_path() / (".warrant-" + random_hex(8));
  const FileDescriptor file(::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (!file) return fail_errno(path.native());
  Status written = fill_and_rename(file.get(), temporary, target, bytes, mode, durability);
  if (!written) ::unlink(temporary.c_str());
  return naming(path, std::move(written));
}

}  // namespace warrant
