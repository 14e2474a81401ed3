#include "knowledge/sources/unfinished.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <ctime>
#include <utility>

#include "base/text.h"
#include "knowledge/limits.h"

namespace warrant::knowledge {
namespace {

// Up to this size a changed file is read in one go, so that a later write cannot reach the version being built.
constexpr std::uint64_t kLargestReadAtOnce = 64 * kMiB;
constexpr std::uint64_t kSizeOfAnEdit = 4 * kKiB;

// The kernel refuses a read lease while anyone has the file open for writing. Only the file's owner may ask, and
// network file systems refuse for reasons of their own.
bool is_open_for_writing(int file) {
  struct statfs system = {};
  constexpr auto kNetworks = std::to_array<std::uint32_t>({NFS_SUPER_MAGIC, CIFS_SUPER_MAGIC, SMB2_SUPER_MAGIC});
  if (::fstatfs(file, &system) != 0 || std::ranges::count(kNetworks, static_cast<std::uint32_t>(system.f_type)) != 0)
    return false;
  ::fcntl(file, F_SETSIG, SIGURG);  // A writer who comes meanwhile would otherwise end this process with SIGIO.
  if (::fcntl(file, F_SETLEASE, F_RDLCK) != 0) return errno == EAGAIN;
  ::fcntl(file, F_SETLEASE, F_UNLCK);
  return false;
}

bool is_delimited(const SourceFile& file) { return file.format == "csv" || file.format == "tsv"; }

// The other formats show a cut by not parsing.
bool may_be_cut_unnoticed(const SourceFile& file) {
  return (is_delimited(file) || file.format == "text" || file.format == "markdown") && file.path.extension() != ".gz";
}

bool ends_a_line(std::string_view bytes) {
  if (bytes.ends_with('\0')) bytes.remove_suffix(1);  // UTF-16
  return bytes.ends_with('\n') || bytes.ends_with('\r');
}

bool file_ends_a_line(int file, const struct stat& status) {
  std::string last(2, '\0');
  return status.st_size < 2 || ::pread(file, last.data(), 2, status.st_size - 2) != 2 || ends_a_line(last);
}

bool has_only_grown(std::string_view bytes, const SourceFile* before) {
  if (before == nullptr || bytes.size() < before->size) return false;
  const std::string_view start = bytes.substr(0, before->size);
  return ends_a_line(start) && sha256(start) == before->digest;
}

// One that was moved into place is whole.
bool was_changed_in_place(const struct stat& status, const SourceFile* before) {
  return before != nullptr && before->stamp.starts_with(fmt::format("{} ", status.st_ino));
}

bool changed_within(const struct stat& status, const Limit& wait) {
  return std::cmp_less(std::time(nullptr) - status.st_mtim.tv_sec, wait.value);
}

// A writer may close the file between two writes.
bool has_just_lost_its_line_end(int descriptor, const struct stat& status, const SourceFile* before) {
  if (!was_changed_in_place(status, before) || (before->bytes && !ends_a_line(*before->bytes))) return false;
  return !file_ends_a_line(descriptor, status) && changed_within(status, kUnendedLineWait);
}

std::uint64_t count_lines(std::string_view bytes) {
  return static_cast<std::uint64_t>(std::ranges::count(bytes, '\n')) + (ends_a_line(bytes) ? 0 : 1);
}

std::string_view last_line_of(std::string_view bytes) {
  bytes = bytes.substr(0, bytes.find_last_not_of(std::string_view("\r\n\0", 3)) + 1);
  return bytes.substr(bytes.rfind('\n') + 1);
}

// An export in batches closes its file after whole rows, and only the rows that it used to have show that more may
// come. Marks such a file. Where the bytes are too many to keep, sizes stand in for lines.
void await_lost_lines(SourceFile& file, const struct stat& status, const SourceFile* before) {
  const bool ends_anywhere = may_be_cut_unnoticed(file) || file.format == "jsonl" || file.format == "yaml";
  if (!ends_anywhere || !was_changed_in_place(status, before) || !changed_within(status, kShortenedFileWait)) return;
  const Extent now{file.size, file.bytes ? count_lines(*file.bytes) : 0};
  const Extent whole =
      before->is_partial ? before->awaited : Extent{before->size, before->bytes ? count_lines(*before->bytes) : 0};
  if (now.lines != 0 && whole.lines != 0 ? now.lines >= whole.lines : now.bytes + kSizeOfAnEdit >= whole.bytes) return;
  const bool ends_as_before =
      !before->is_partial && file.bytes && before->bytes && last_line_of(*file.bytes) == last_line_of(*before->bytes);
  if (ends_as_before) return;
  file.is_partial = true;
  file.awaited = whole;
  file.stamp += " partial";
}

// A later paragraph may limit an earlier one, so the start of a document cannot stand for it.
bool is_start_of_former_document(const SourceFile& file, const SourceFile* before) {
  return file.is_partial && (file.format == "text" || file.format == "markdown") && before->bytes &&
         before->bytes->starts_with(*file.bytes);
}

Failure still_being_written(const SourceFile& file) {
  return fail("{} is still being written; its writer must close it, or move a finished file into its place", file.name);
}

}  // namespace

Status check_no_row_is_being_written(const SourceFile& file) {
  if (!file.is_regular || !is_delimited(file) || !may_be_cut_unnoticed(file)) return {};
  const FileDescriptor descriptor(::open(file.path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status = {};
  if (!descriptor || ::fstat(descriptor.get(), &status) != 0) return {};  // Reading it will say what is wrong.
  if (file_ends_a_line(descriptor.get(), status) || !is_open_for_writing(descriptor.get())) return {};
  return still_being_written(file);
}

Result<bool> read_if_finished(SourceFile& file, const SourceFile* before) {
  const FileDescriptor descriptor(::open(file.path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat first = {};
  if (!descriptor || ::fstat(descriptor.get(), &first) != 0) return fail_errno(file.path.native());
  bool busy = is_open_for_writing(descriptor.get());
  if (!busy && may_be_cut_unnoticed(file) && has_just_lost_its_line_end(descriptor.get(), first, before)) {
    return fail("{} now ends within a line, so it may be half written; {}, or wait {} seconds ({})", file.name,
                kUnendedLineWait.remedy, kUnendedLineWait.value, kUnendedLineWait.name);
  }
  if (std::cmp_greater(first.st_size, kLargestReadAtOnce)) {
    if (busy) return still_being_written(file);
    await_lost_lines(file, first, before);
    return !file.is_partial;
  }

  std::string bytes = WARRANT_TRY(read_all(descriptor.get(), kDocumentSize));
  struct stat second = {};
  ::fstat(descriptor.get(), &second);
  busy = busy || is_open_for_writing(descriptor.get()) || std::cmp_not_equal(bytes.size(), first.st_size) ||
         first.st_mtim.tv_sec != second.st_mtim.tv_sec || first.st_mtim.tv_nsec != second.st_mtim.tv_nsec;
  if (busy && !has_only_grown(bytes, before)) return still_being_written(file);
  const bool is_cut = busy && !ends_a_line(bytes);
  if (is_cut) {
    bytes.resize(std::max<std::size_t>(bytes.rfind('\n') + 1, before->size));
    file.stamp += " cut";
  }
  file.size = bytes.size();
  file.bytes = std::make_shared<const std::string>(std::move(bytes));
  await_lost_lines(file, second, before);
  if (is_start_of_former_document(file, before)) {
    return fail("{} has lost its end, so it may be half written; {}, or wait {} seconds ({})", file.name,
                kShortenedFileWait.remedy, kShortenedFileWait.value, kShortenedFileWait.name);
  }
  return !is_cut && !file.is_partial;
}

}  // namespace warrant::knowledge
