// A typed tool, and the table of them that feeds dispatch, schemas, the agent card and the docs.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"
#include "broker/caller.h"
#include "ledger/ledger.h"
#include "ledger/object.h"
#include "ledger/record.h"
#include "ledger/state.h"

namespace warrant::broker {

// What a handler knows of its call, and how it adds to the call's record. Nothing that it adds is
// stored until `announce` or the end of the call.
class Call {
 public:
  Call() = default;
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  virtual ~Call() = default;

  [[nodiscard]] virtual const Caller& caller() const = 0;
  // They fit the tool's input schema.
  [[nodiscard]] virtual const JsonObject& arguments() const = 0;
  // For reading entries and state rows.
  [[nodiscard]] virtual const ledger::Ledger& ledger() const = 0;

  // Sets a member of the invocation record's `facts`, which readers get without loading objects.
  virtual void note(std::string_view name, Json value) = 0;
  virtual void attach(std::string name, ledger::Object object) = 0;
  // Records an effect that happened inside this call, such as a program's file operation.
  virtual void record(ledger::Effect effect) = 0;

  // Charges one unit of another grant for an inner effect, and returns that effect's record for
  // the handler to complete and pass to `record`. If its `denial` is set, do not act. For a token this also announces.
  virtual Result<ledger::Effect> spend(std::string_view effect) = 0;

  // Makes the charge and everything noted, attached and recorded so far durable, so that a crash
  // leaves an `indeterminate` entry that holds them. A tool of Reach::kAnnounced calls this before
  // each change to the outside, and does not act if it fails.
  virtual Status announce() = 0;

  // Writes a row in the same commit as the entry. If the row does not have the expected version,
  // nothing is committed and the handler runs again, so it should read the row afresh each time.
  virtual void put(ledger::StateWrite write) = 0;
  // Runs on the caller's thread once the entry is durable, before the reply.
  virtual void after_commit(std::function<void(const ledger::Entry&)> action) = 0;

  // A string argument, or `fallback` if it is absent.
  [[nodiscard]] std::string_view text(std::string_view name, std::string_view fallback = {}) const;
};

// What a tool can change besides the store.
enum class Reach : std::uint8_t {
  kInside,     // Nothing. One sync.
  kOutside,    // The broker commits the intent and the charge before the handler runs.
  kAnnounced,  // The handler calls Call::announce before it acts.
};

struct Annotations {
  bool read_only = true;
  bool destructive = false;
  bool idempotent = true;
  bool open_world = false;
};

struct Replayed {
  bool same = false;
  JsonObject output;   // What the tool answers now.
  std::string detail;  // What differs, or anything else worth saying.
};

// Repeats a recorded call from the record alone, changing nothing.
using Replayer = std::function<Result<Replayed>(const ledger::Ledger&, const ledger::Record&)>;

// Plans and handlers run on many threads at once.
struct Tool {
  std::string name;
  std::string title;
  std::string description;
  // JSON Schema. The broker enforces type, properties, required, additionalProperties, items,
  // enum, minimum, maximum, and a contentMediaType of application/json. An argument named
  // `reference` becomes the entry's reference.
  JsonObject input_schema;
  // The tool's own members. `published_output_schema` adds those of the broker.
  JsonObject output_schema;
  Annotations annotations;

  std::string effect;  // The grant that a token needs, such as "Workspace.Read".
  std::string scope;   // The scope that the grant must have; empty admits any.
  bool open = false;   // Offered on stdio without a token.
  // Needs an episode, in which such calls run one at a time across all processes.
  bool in_episode = false;
  bool from_program = false;  // Named after a value of the operator's program, so not shown without a token.
  Reach reach = Reach::kInside;
  bool finish = false;  // The `finish` of World's plan: the result is worked out from the effect's.

  // Optional. Looks at the arguments alone, and returns a refusal that costs nothing.
  std::function<std::optional<std::string>(const JsonObject& arguments)> plan;
  // Returns the result or a `refusal`. An error is a failure of the handler. All three cost one
  // unit. The broker adds `world`, and adds the entry's own members to `provenance`.
  std::function<Result<JsonObject>(Call&)> handle;
  // Optional. A result in a few lines, which an MCP client shows its model in place of the JSON.
  std::function<std::string(const JsonObject& result)> brief;
};

// `{"ok":false,"refused":why}`
[[nodiscard]] JsonObject refusal(std::string_view why);

// The output schema for clients, which also admits refusals and denials.
[[nodiscard]] JsonObject published_output_schema(const Tool& tool);

// The tool's `transitionFn`: a digest of its name, effect, schemas and this release.
[[nodiscard]] Digest version_of(const Tool& tool);

class ToolTable {
 public:
  // A tool replaces an earlier one of the same name.
  void add(Tool tool);
  [[nodiscard]] const Tool* find(std::string_view name) const;
  // As `version_of`, for a tool of this table.
  [[nodiscard]] const Digest& version(const Tool& tool) const { return versions_.find(tool.name)->second; }
  // In the order of adding.
  [[nodiscard]] const std::deque<Tool>& tools() const { return tools_; }

 private:
  std::deque<Tool> tools_;
  std::map<std::string, Digest> versions_;
};

}  // namespace warrant::broker
