#include "ledger/store/keys.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "base/encoding.h"
#include "base/text.h"

namespace warrant::ledger {
namespace {

constexpr std::string_view kKeyFilePrefix = "signing-";

Path pending_file(const Path& folder, const PublicKey& key) { return key_file(folder, key) += ".pending"; }

// The form of Go's sumdb/note package, so that other transparency-log tools can use the key.
std::string secret_prefix(const PublicKey& key) {
  return fmt::format("PRIVATE+KEY+{}+{}+", key.name, to_hex(key.id()));
}

}  // namespace

Path key_file(const Path& folder, const PublicKey& key) {
  return folder / fmt::format("{}{}.key", kKeyFilePrefix, to_hex(key.id()));
}

bool has_key(const Path& folder, const PublicKey& key) {
  return ::access(pending_file(folder, key).c_str(), F_OK) == 0 || ::access(key_file(folder, key).c_str(), F_OK) == 0;
}

void remove_key(const Path& folder, const PublicKey& key) {
  ::unlink(pending_file(folder, key).c_str());
  ::unlink(key_file(folder, key).c_str());
}

std::vector<Path> key_files(const Path& folder) {
  std::vector<Path> files;
  std::error_code error;
  for (std::filesystem::directory_iterator file(folder, error), end; file != end; file.increment(error)) {
    const std::string name = file->path().filename();
    if (name.starts_with(kKeyFilePrefix) && name.ends_with(".key")) files.push_back(file->path());
  }
  return files;
}

Result<Signer> Signer::generate(const Path& folder, std::string origin) {
  const SigningKey secret = SigningKey::generate();
  Signer signer{{std::move(origin), secret.public_key()}, secret};
  WARRANT_TRY(signer.save_pending(folder));
  return signer;
}

Status Signer::save_pending(const Path& folder) const {
  return write_file(pending_file(folder, key), secret_prefix(key) + to_base64('\1' + secret.seed()) + '\n', 0600,
                    Durability::kSynced);
}

Status Signer::confirm(const Path& folder) const {
  // Another process may have been quicker.
  if (::rename(pending_file(folder, key).c_str(), key_file(folder, key).c_str()) != 0 && errno != ENOENT) {
    return fail_errno(key_file(folder, key).string());
  }
  return {};
}

Result<Signer> Signer::load(const Path& folder, const PublicKey& key) {
  const Path file = key_file(folder, key);
  ::rename(pending_file(folder, key).c_str(), file.c_str());
  struct stat status{};
  if (::stat(file.c_str(), &status) != 0) {
    return fail("the signing key {} is missing; copy it from a backup, or from a machine that writes to this record",
                file.string());
  }
  if ((status.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
    return fail("others can read the signing key; run `chmod 600 {}`, then consider `warrant key rotate`",
                file.string());
  }
  const std::string saved = WARRANT_TRY(read_text_file(file));
  const std::string prefix = secret_prefix(key);
  const std::string typed =
      saved.starts_with(prefix) ? from_base64(trim(saved).substr(prefix.size())).value_or("") : "";
  const auto secret = SigningKey::from_seed(typed.empty() ? "" : typed.substr(1));
  if (!secret || secret->public_key() != key.bytes) {
    return fail("the signing key {} is damaged; restore it from a backup", file.string());
  }
  return Signer{key, *secret};
}

}  // namespace warrant::ledger
