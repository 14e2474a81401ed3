// The signing key's file in the state folder.
//
// A new key is first saved as pending, and gets its final name once the store has committed to it. So a crash at any
// point leaves the key that the store names, and a key under its final name proves that a record once existed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "base/result.h"
#include "base/signature.h"
#include "ledger/proof/note.h"

namespace warrant::ledger {

struct Signer {
  PublicKey key;
  SigningKey secret;

  // Makes a key and saves it as pending.
  static Result<Signer> generate(const Path& folder, std::string origin);
  // Refuses a file that anyone but its owner can read.
  static Result<Signer> load(const Path& folder, const PublicKey& key);

  Status save_pending(const Path& folder) const;
  Status confirm(const Path& folder) const;
  [[nodiscard]] std::string note(std::string_view text) const { return signed_note(text, key, secret.sign(text)); }
};

Path key_file(const Path& folder, const PublicKey& key);
// Whether the folder has the key, confirmed or pending.
bool has_key(const Path& folder, const PublicKey& key);
// Removes it in either form.
void remove_key(const Path& folder, const PublicKey& key);
// The files of confirmed keys.
std::vector<Path> key_files(const Path& folder);

}  // namespace warrant::ledger
