// The bytes of an entry and of its invocation record, and the checks that tie objects to them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/digest.h"
#include "base/json.h"
#include "base/result.h"
#include "ledger/record.h"

namespace warrant::ledger {

// The `writtenBy` of the entries that the ledger makes itself. No call can have one of these.
inline constexpr std::string_view kGenesisWriter = "operator:genesis";
inline constexpr std::string_view kErasureWriter = "operator:erase";
inline constexpr std::string_view kHandoverWriter = "operator:key";

[[nodiscard]] inline bool is_ledgers_own(const Entry& entry) {
  return entry.written_by == kGenesisWriter || entry.written_by == kErasureWriter ||
         entry.written_by == kHandoverWriter;
}

// The `interpreter` of new entries.
const Object& this_release();

// The flat JSON object whose SHA-256 is the entry's hash.
std::string encode_entry(const Entry& entry);
Result<Entry> decode_entry(std::string_view body);

std::string encode_effect(const Effect& effect, const Digest& request, const Digest& result);

// Holds a fresh salt, so that the entry's hash confirms no guess at the content.
std::string encode_invocation(const Invocation& invocation, const Draft& draft);

// Checks that `objects` are exactly those that the entry reaches, in order, and that each payload that is present has
// its hash. Bit N of `hashed` says that the hash of object N has just been made from its payload.
Result<Record> decode_record(Entry entry, std::vector<Object> objects, std::uint32_t hashed = 0);

// Stored objects may wrap a caller's deepest JSON in a few levels more, so this allows for them.
Result<JsonObject> parse_stored_json(std::string_view payload);

}  // namespace warrant::ledger
