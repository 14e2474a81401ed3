// What the log holds for one call: the entry, its invocation record and the objects behind it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"
#include "base/digest.h"
#include "base/json.h"
#include "base/result.h"
#include "ledger/object.h"

namespace warrant::ledger {

using Index = std::uint64_t;

// The part of an entry that is never erased. It says nothing of the call's content.
struct Entry {
  Index index = 0;
  Digest tool_version{};  // `transitionFn`
  Digest interpreter{};   // Names the release of warrant that wrote the entry.
  Digest previous{};
  std::string written_by;  // "coordinator:mcp", "operator:erase" and so on.
  Digest invocation{};     // `transitionRef`
  Digest hash{};
};

// One effect of a call. The first is the one that was planned; any others happened inside it.
struct Effect {
  std::string name;  // Such as "Workspace.Write".
  std::string scope;
  std::int64_t cost = 0;
  std::int64_t budget_before = 0;  // Units left; -1 where no budget applies.
  std::int64_t budget_after = 0;
  bool failed = false;
  std::string denial;  // Such as "denied:budget"; empty if the effect was allowed.
  std::string request;
  std::string result;
};

// Who called what, when, and how it ended.
struct Invocation {
  std::string id;
  std::string episode;
  std::string tool;
  // "ok", "refused", "denied", "failed", or "indeterminate" for a call that was cut off while it
  // acted. A rejected claim and a failed check are "ok": the tool did its job.
  std::string status = "ok";
  Timestamp time{};  // The ledger sets it.
  std::string credential;
  std::string reference;
  std::string program;  // The version of the `.tardy` program, if one was loaded.
  JsonObject policy;
  JsonObject facts;  // Whatever the tool noted for later readers; see broker::Call::note.
};

// An entry as it is read back. Every hash in it has been checked.
struct Record {
  Entry entry;
  // The entry that erased this one. If it is set, all that follows is empty.
  std::optional<Index> erased_by;
  Invocation invocation;
  Object input;
  Object output;
  Object plan;
  std::vector<Object> effects;  // Effect records; Ledger::effects decodes them.
  std::vector<Attachment> attachments;
  std::vector<Object> objects;  // All of the entry's objects, the invocation record first.

  // The first attachment of that name, or null.
  [[nodiscard]] const Object* attachment(std::string_view name) const;
};

// An entry without its objects, for lists. Only `entry` and `erased_by` outlive an erasure.
struct Summary {
  Entry entry;
  std::optional<Index> erased_by;
  Timestamp time{};
  std::string episode;
  std::string reference;
  std::string tool;
  std::string status;
};

// Selects entries. An erased entry has lost its labels, so only a filter without any matches it.
struct Filter {
  Index from = 0;
  std::optional<Index> before;
  std::optional<std::string> episode;
  std::optional<std::string> reference;
  std::optional<std::string> tool;
  std::optional<std::string> status;
  std::optional<Timestamp> since;  // Inclusive.
  std::optional<Timestamp> until;  // Exclusive.
  bool newest_first = false;
  std::optional<std::uint64_t> limit;
};

// A call that is ready for the log. The ledger adds the time, the salt and the links.
struct Draft {
  Invocation invocation;
  std::string written_by = "operator:cli";
  Digest tool_version{};
  Object input;
  Object output;
  Object plan;
  std::vector<Object> effects;  // Each effect's record, request and result; see `add_effect`.
  std::vector<Attachment> attachments;

  // A draft with no effect and an empty plan, as for something that the operator did.
  [[nodiscard]] static Draft of(std::string_view tool, const JsonObject& input, const JsonObject& output);

  // Returns the hash of the effect's record.
  Digest add_effect(const Effect& effect);
};

// `{header, entryHash, transitionRef}`, as AILANG World's clients read it.
[[nodiscard]] JsonObject entry_json(const Entry& entry);

// World's `{ref, revision, stateRoot, logHead}` after `entry`, whose output has the given hash.
[[nodiscard]] JsonObject world_row(const Entry& entry, const Digest& output);

// World's `{hash, interfaceHash, semanticId}`.
[[nodiscard]] JsonObject object_json(const Object& object);

}  // namespace warrant::ledger
