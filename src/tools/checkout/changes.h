// How a change to a file appears on the record, whoever made it: an item of the fact `changes`, and the file's old and
// new bytes as attachments.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/digest.h"
#include "base/json.h"
#include "base/result.h"
#include "ledger/ledger.h"
#include "ledger/object.h"
#include "os/confined_folder.h"

namespace warrant::tools {

inline constexpr std::string_view kFileObject = "warrant/file/v1";

struct RecordedChange {
  std::string path;
  std::optional<Digest> before;
  std::optional<Digest> after;
  os::FileKind kind = os::FileKind::kFile;  // After the change or, for a deleted file, before it.
  std::string moved_from{};
  std::string moved_to{};
};

JsonArray changes_json(const std::vector<RecordedChange>& changes);
// The changes among an entry's facts.
std::vector<RecordedChange> changes_in(const JsonObject& facts);

// A path as a fact. One that is not UTF-8 cannot pass through JSON, so its exact bytes go beside it, in hex.
void put_path(JsonObject& item, std::string_view path);
std::string path_in(const JsonObject& item);

ledger::Attachment old_content(std::string_view path, ledger::Object object);
ledger::Attachment new_content(std::string_view path, ledger::Object object);

// What a running program gave to one write or append. Its files' new contents are attached only at its end, so these
// are what is left of a run that was cut off.
enum class Piece : bool { kWritten, kAppended };
ledger::Attachment piece_of_content(Piece piece, std::string_view path, std::string bytes);
// What each file that such a run wrote to held last, by its digest.
Result<std::unordered_map<Digest, std::string>> join_pieces(const ledger::Ledger& ledger, const ledger::Record& record);

}  // namespace warrant::tools
