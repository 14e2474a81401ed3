#include "ledger/proof/note.h"

#include <algorithm>
#include <optional>

#include "base/encoding.h"
#include "base/limit.h"
#include "base/signature.h"
#include "base/text.h"
#include "base/unicode.h"

namespace warrant::ledger {
namespace {

constexpr char kEd25519 = 1;
constexpr std::size_t kKeyIdSize = 4;
constexpr std::string_view kSignatureMark = "\u2014";
constexpr std::string_view kHandoverTitle = "warrant key handover";
constexpr Limit kNoteSize{"note-size", 128 * kKiB, "bytes", "give a checkpoint as `warrant key checkpoint` prints it"};

// Without a sign or leading zeros.
std::optional<std::uint64_t> parse_size(std::string_view text) {
  const auto size = parse_integer(text);
  if (!size || *size < 0 || std::to_string(*size) != text) return std::nullopt;
  return *size;
}

}  // namespace

Result<PublicKey> PublicKey::parse(std::string_view text) {
  const std::size_t name_size = text.find('+');
  const std::size_t key_start = name_size + (2 * kKeyIdSize) + 2;
  if (name_size != std::string_view::npos && name_size > 0 && key_start < text.size()) {
    const std::string typed = from_base64(text.substr(key_start)).value_or("");
    if (typed.size() == 1 + kPublicKeySize) {
      PublicKey key{std::string(text.substr(0, name_size)), typed.substr(1)};
      if (key.text() == text) return key;
    }
  }
  return fail("not a public key of the form NAME+ID+BASE64, as `warrant key show` prints it");
}

std::string PublicKey::text() const { return fmt::format("{}+{}+{}", name, to_hex(id()), to_base64(kEd25519 + bytes)); }

std::string PublicKey::id() const {
  return std::string(sha256(name + '\n' + kEd25519 + bytes).view().substr(0, kKeyIdSize));
}

std::string signed_note(std::string_view text, const PublicKey& key, std::string_view signature) {
  return fmt::format("{}\n{} {} {}\n", text, kSignatureMark, key.name, to_base64(key.id().append(signature)));
}

Result<std::string_view> note_text(std::string_view note) {
  WARRANT_TRY(kNoteSize.check(note.size()));
  const std::size_t gap = note.rfind("\n\n");
  const bool printable = std::ranges::none_of(note, [](unsigned char byte) { return byte < ' ' && byte != '\n'; });
  if (gap == std::string_view::npos || !note.ends_with('\n') || !printable || !is_valid_utf8(note)) {
    return fail("it is not a signed note: text, an empty line, then signatures");
  }
  return note.substr(0, gap + 1);
}

Result<std::string_view> open_note(std::string_view note, const PublicKey& key) {
  const std::string_view text = WARRANT_TRY(note_text(note));
  const std::string id = key.id();
  bool verified = false;
  for (const std::string_view line : split_lines(note.substr(text.size() + 1))) {
    const auto words = split(line, ' ');
    const auto signature = words.size() == 3 && words[0] == kSignatureMark ? from_base64(words[2]) : std::nullopt;
    if (!signature) return fail("it has a malformed signature line");
    if (words[1] != key.name || !signature->starts_with(id)) continue;
    verified = verify_signature(key.bytes, text, signature->substr(kKeyIdSize));
    if (!verified) return fail("its signature does not match its text");
  }
  if (!verified) return fail("it is not signed by the key {}+{}", key.name, to_hex(id));
  return text;
}

Result<Checkpoint> Checkpoint::peek(std::string_view note) {
  const auto lines = split_lines(WARRANT_TRY(note_text(note)));
  if (lines.size() >= 3 && std::ranges::none_of(lines, &std::string_view::empty)) {
    const auto size = parse_size(lines[1]);
    const auto root = Digest::from_bytes(from_base64(lines[2]).value_or(""));
    if (size && root) return Checkpoint{std::string(lines[0]), *size, *root};
  }
  return fail("it is not a checkpoint: an origin, a size and a root hash");
}

Result<Checkpoint> Checkpoint::open(std::string_view note, const PublicKey& key) {
  Checkpoint checkpoint = WARRANT_TRY(peek(note));
  if (checkpoint.origin != key.name) return fail("it is of the log {}, not of {}", checkpoint.origin, key.name);
  WARRANT_TRY(open_note(note, key));
  return checkpoint;
}

std::string Checkpoint::text() const { return fmt::format("{}\n{}\n{}\n", origin, size, to_base64(root.view())); }

Result<Handover> Handover::open(std::string_view note, const PublicKey& key) {
  const auto lines = split_lines(WARRANT_TRY(open_note(note, key)));
  const auto entry = lines.size() == 3 && lines[0] == kHandoverTitle ? parse_size(lines[1]) : std::nullopt;
  if (!entry) return fail("it is not a handover from one key to the next");
  PublicKey successor = WARRANT_TRY(PublicKey::parse(lines[2]));
  return Handover{*entry, std::move(successor)};
}

std::string Handover::text() const { return fmt::format("{}\n{}\n{}\n", kHandoverTitle, entry, successor.text()); }

}  // namespace warrant::ledger
