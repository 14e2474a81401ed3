// The signed, append-only log and the objects and state rows that are stored with it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/digest.h"
#include "base/json.h"
#include "base/result.h"
#include "ledger/location.h"
#include "ledger/object.h"
#include "ledger/record.h"
#include "ledger/state.h"

namespace warrant::ledger {

class StateReader;
class Store;
class Writer;

struct Head {
  std::uint64_t size = 0;
  std::string checkpoint;  // A signed note.
  std::string key;         // The public key that signed it, as NAME+ID+BASE64.
};

// Any number of threads may use one Ledger, and any number of processes one location.
class Ledger {
 public:
  static Result<std::unique_ptr<Ledger>> open(const Location& location, Access access = Access::kCreate);
  Ledger(std::unique_ptr<Store> store, Location location);
  Ledger(const Ledger&) = delete;
  Ledger& operator=(const Ledger&) = delete;
  ~Ledger();

  // Runs `change` and returns once its changes are durable and signed; if it fails, they are
  // dropped. Concurrent transactions share one sync, so `change` may run on another thread. It
  // must be quick, and must reach the ledger only through its argument. Naming the rows that it
  // `reads` only saves round trips.
  Status transact(const std::function<Status(Transaction&)>& change, std::span<const StateKey> reads = {});
  Result<Entry> append(const Draft& draft);

  // Also serves as a probe of whether the store can be reached.
  Result<Head> head() const;

  // Empty past the end of the log. Damage is an error.
  Result<std::optional<Record>> read(Index index) const;
  // Works in constant memory, and stops at the first error. `visit` may use the ledger.
  Status scan(const Filter& filter, const std::function<Status(Record&)>& visit) const;
  Result<std::vector<Summary>> list(const Filter& filter) const;
  Result<std::uint64_t> count(const Filter& filter) const;

  // Attachments and large objects are read without their bytes; these fetch them when needed.
  Result<std::shared_ptr<const std::string>> payload(const Object& object) const;
  Result<JsonObject> json(const Object& object) const;
  Result<std::vector<Effect>> effects(const Record& record) const;

  // Look-ups by content. With an episode, they see only what that episode's entries hold.
  struct Held {
    Object object;
    Index entry = 0;  // An entry that holds it.
  };
  Result<std::optional<Held>> find(const Digest& hash, const std::optional<std::string>& episode) const;
  // The same for an object that is known to be an attachment. Where there is none, `find` goes through every entry.
  Result<std::optional<Held>> find_attachment(const Digest& hash, const std::optional<std::string>& episode) const;
  // In hash order, each hash once, without payloads.
  Result<std::vector<Held>> of_kind(std::string_view kind, const std::optional<Digest>& after, std::size_t limit,
                                    const std::optional<std::string>& episode) const;

  Result<std::optional<StateRow>> get(std::string_view space, std::string_view key) const;
  // The rows whose key starts with `prefix`, in key order.
  Result<std::vector<StateRow>> rows(std::string_view space, std::string_view prefix = {}) const;

  [[nodiscard]] const Location& location() const { return location_; }
  // For the ledger's own tools (audit, erasure, copying) and the broker's locks.
  [[nodiscard]] Store& store() const { return *store_; }
  [[nodiscard]] Writer& writer() const { return *writer_; }

 private:
  Location location_;
  std::unique_ptr<Store> store_;
  std::unique_ptr<Writer> writer_;
  std::unique_ptr<StateReader> reader_;  // Null unless the store is a server.
};

}  // namespace warrant::ledger
