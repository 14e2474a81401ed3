#include "tools/checkout/contents.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "base/limit.h"
#include "base/text.h"
#include "os/git.h"
#include "tools/checkout/changes.h"

namespace warrant::tools {
namespace {

constexpr std::uint64_t kBlobBatchBytes = 32 * kMiB;

struct BaseBlob {
  std::string id;
  std::uint64_t size = 0;
};

// By path from the episode's root. Empty if the repository or the commit is gone.
std::unordered_map<std::string, BaseBlob> base_blobs(const Checkout& checkout) {
  std::unordered_map<std::string, BaseBlob> blobs;
  if (checkout.base.empty()) return blobs;
  const std::string listing =
      os::git_output(checkout.repository, {"ls-tree", "-r", "-z", "--long", checkout.base + ":" + checkout.prefix})
          .value_or("");
  for (const std::string_view item : split(listing, '\0')) {
    const std::size_t tab = item.find('\t');
    const std::vector<std::string_view> fields = split_words(item.substr(0, tab));  // Mode, type, id and size.
    if (fields.size() != 4 || fields[1] != "blob") continue;
    blobs[std::string(item.substr(tab + 1))] = {std::string(fields[2]),
                                                static_cast<std::uint64_t>(parse_integer(fields[3]).value_or(0))};
  }
  return blobs;
}

class BlobFetcher {
 public:
  using Use = std::function<Status(const ManifestFile&, std::string_view)>;
  BlobFetcher(const Checkout& checkout, const Use& use) : checkout_(checkout), use_(use) {}

  Result<std::vector<std::string>> fetch(const std::vector<const ManifestFile*>& files) {
    // Listing the whole commit would cost far more than one file, which is what an edit asks for.
    if (files.size() == 1 && !checkout_.base.empty()) {
      const auto stored = os::git_output(
          checkout_.repository, {"cat-file", "blob", checkout_.base + ":" + checkout_.prefix + files[0]->path});
      if (stored && sha256(*stored) == files[0]->digest) {
        WARRANT_TRY(use_(*files[0], *stored));
        return std::vector<std::string>();
      }
    }
    const auto blobs = base_blobs(checkout_);
    std::uint64_t bytes = 0;
    for (const ManifestFile* file : files) {
      const auto blob = blobs.find(file->path);
      if (blob == blobs.end()) {
        missing_.push_back(file->path);
        continue;
      }
      batch_.emplace_back(file, blob->second);
      bytes += blob->second.size;
      if (bytes < kBlobBatchBytes) continue;
      WARRANT_TRY(flush());
      bytes = 0;
    }
    if (!batch_.empty()) WARRANT_TRY(flush());
    return std::move(missing_);
  }

 private:
  Status flush() {
    std::string ids;
    for (const auto& [file, blob] : batch_) ids.append(blob.id).append("\n");
    const std::string output =
        WARRANT_TRY(os::git_output(checkout_.repository, {"cat-file", "--batch"}, {.input = ids}));
    std::string_view rest = output;
    for (const auto& [file, blob] : batch_) {
      const std::string header = fmt::format("{} blob {}\n", blob.id, blob.size);
      if (!rest.starts_with(header) || rest.size() <= header.size() + blob.size)
        return fail("git cannot read {} at {}", file->path, checkout_.base);
      WARRANT_TRY(deliver(*file, blob, rest.substr(header.size(), blob.size)));
      rest.remove_prefix(header.size() + blob.size + 1);
    }
    batch_.clear();
    return {};
  }

  Status deliver(const ManifestFile& file, const BaseBlob& blob, std::string_view stored) {
    if (sha256(stored) == file.digest) return use_(file, stored);
    // A checkout can differ from its blobs, by its line endings or by a filter such as LFS.
    if (const std::string crlf = replace_all(stored, "\n", "\r\n"); sha256(crlf) == file.digest)
      return use_(file, crlf);
    const auto filtered = os::git_output(checkout_.repository,
                                         {"cat-file", "--filters", "--path=" + checkout_.prefix + file.path, blob.id});
    if (filtered && sha256(*filtered) == file.digest) return use_(file, *filtered);
    missing_.push_back(file.path);
    return {};
  }

  const Checkout& checkout_;
  const Use& use_;
  std::vector<std::pair<const ManifestFile*, BaseBlob>> batch_;
  std::vector<std::string> missing_;
};

}  // namespace

Result<std::vector<std::string>> fetch_contents(
    const ledger::Ledger& ledger, const Checkout& checkout, std::span<const ManifestFile> files,
    const std::function<Status(const ManifestFile&, std::string_view bytes)>& use) {
  std::vector<const ManifestFile*> unrecorded;
  for (const ManifestFile& file : files) {
    if (const auto held = WARRANT_TRY(ledger.find_attachment(file.digest, checkout.episode))) {
      const auto bytes = WARRANT_TRY(ledger.payload(held->object));
      WARRANT_TRY(use(file, *bytes));
    } else {
      unrecorded.push_back(&file);
    }
  }
  if (unrecorded.empty()) return std::vector<std::string>();
  const ledger::Filter cut_off{.episode = checkout.episode, .status = "indeterminate"};
  WARRANT_TRY(ledger.scan(cut_off, [&](const ledger::Record& record) -> Status {
    const auto contents = WARRANT_TRY(join_pieces(ledger, record));
    for (const ManifestFile* file : std::exchange(unrecorded, {})) {
      const auto found = contents.find(file->digest);
      if (found == contents.end()) {
        unrecorded.push_back(file);
      } else {
        WARRANT_TRY(use(*file, found->second));
      }
    }
    return {};
  }));
  return BlobFetcher(checkout, use).fetch(unrecorded);
}

Result<Manifest> files_beyond_base(const Checkout& checkout, const Manifest& files) {
  auto unchanged = base_blobs(checkout);
  if (!unchanged.empty()) {
    const std::string changed = WARRANT_TRY(
        checkout.git({"diff-index", "-z", "--name-only", "--relative", "--ignore-submodules", checkout.base}));
    for (const std::string_view path : split(changed, '\0')) unchanged.erase(std::string(path));
  }
  Manifest beyond;
  std::ranges::copy_if(files, std::back_inserter(beyond),
                       [&](const ManifestFile& file) { return !unchanged.contains(file.path); });
  return beyond;
}

}  // namespace warrant::tools
