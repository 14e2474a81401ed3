// Signed notes and checkpoints, as in c2sp.org/signed-note and c2sp.org/tlog-checkpoint.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/digest.h"
#include "base/result.h"

namespace warrant::ledger {

// An Ed25519 key, named after the log that it signs.
struct PublicKey {
  std::string name;
  std::string bytes;

  // Reads and writes NAME+ID+BASE64.
  static Result<PublicKey> parse(std::string_view text);
  [[nodiscard]] std::string text() const;
  // Four bytes.
  [[nodiscard]] std::string id() const;

  bool operator==(const PublicKey&) const = default;
};

// `text` ends with a line break.
std::string signed_note(std::string_view text, const PublicKey& key, std::string_view signature);
// The text of a note, whoever signed it.
Result<std::string_view> note_text(std::string_view note);
// The text of a note that `key` has signed. Signatures by other keys are ignored.
Result<std::string_view> open_note(std::string_view note, const PublicKey& key);

struct Checkpoint {
  std::string origin;
  std::uint64_t size = 0;
  Digest root{};

  // Reads a note without looking at its signatures.
  static Result<Checkpoint> peek(std::string_view note);
  static Result<Checkpoint> open(std::string_view note, const PublicKey& key);
  [[nodiscard]] std::string text() const;
};

// What a key signs to name its successor, which signs the log from the given entry on.
struct Handover {
  std::uint64_t entry = 0;
  PublicKey successor;

  static Result<Handover> open(std::string_view note, const PublicKey& key);
  [[nodiscard]] std::string text() const;
};

}  // namespace warrant::ledger
