#include "ledger/ledger.h"

#include <algorithm>
#include <utility>

#include "ledger/commit/writer.h"
#include "ledger/proof/encoding.h"
#include "ledger/proof/note.h"
#include "ledger/store/pages.h"
#include "ledger/store/state_reader.h"
#include "ledger/store/store.h"
#include "ledger/store/tables.h"

namespace warrant::ledger {
namespace {

Failure damaged_entry(Index index, const Error& error) {
  return fail_with(kDamaged, "entry {} is damaged: {}; `warrant audit` says more", index, error.message);
}

}  // namespace

Result<std::unique_ptr<Ledger>> Ledger::open(const Location& location, Access access) {
  auto ledger = std::make_unique<Ledger>(WARRANT_TRY(open_store(location, access)), location);
  Store& store = ledger->store();
  bool exists = false;
  WARRANT_TRY(store.borrow([&](Connection& connection) -> Status {
    exists = WARRANT_TRY(has_schema(store, connection));
    return {};
  }));
  if (!exists && access != Access::kCreate) return no_record(location, store.name());
  if (!exists) WARRANT_TRY(ledger->writer().create());
  // Reading needs no key, and goes as far as it can, so that an audit can say where the damage is.
  WARRANT_TRY(access == Access::kRead ? store.borrow([&](Connection& connection) -> Status {
    WARRANT_TRY(read_head(connection, store.name()));
    return {};
  })
                                      : ledger->writer().check());
  store.accept();
  return ledger;
}

Ledger::Ledger(std::unique_ptr<Store> store, Location location)
    : location_(std::move(location)),
      store_(std::move(store)),
      writer_(std::make_unique<Writer>(*store_, location_)),
      reader_(location_.url.empty() ? nullptr : std::make_unique<StateReader>(*store_)) {}

Ledger::~Ledger() = default;

Status Ledger::transact(const std::function<Status(Transaction&)>& change, std::span<const StateKey> reads) {
  return writer_->transact(change, reads);
}

Result<Entry> Ledger::append(const Draft& draft) {
  Entry entry;
  WARRANT_TRY(transact([&](Transaction& transaction) -> Status {
    entry = WARRANT_TRY(transaction.append(draft));
    return {};
  }));
  return entry;
}

Result<Head> Ledger::head() const {
  HeadRow row;
  WARRANT_TRY(store_->borrow([&](Connection& connection) -> Status {
    row = WARRANT_TRY(read_head(connection, store_->name()));
    return {};
  }));
  const auto checkpoint = Checkpoint::peek(row.checkpoint);
  if (!checkpoint) return fail_with(kDamaged, "{} is damaged: its checkpoint is malformed", store_->name());
  return Head{checkpoint->size, std::move(row.checkpoint), std::move(row.key)};
}

Result<std::optional<Record>> Ledger::read(Index index) const {
  std::optional<Record> found;
  const auto look = [&] {
    return scan({.from = index, .before = index + 1}, [&](Record& record) {
      found = std::move(record);
      return Status();
    });
  };
  WARRANT_TRY(look());
  if (found || index >= WARRANT_TRY(head()).size) return found;
  // It may have been written in between.
  WARRANT_TRY(look());
  if (!found) return damaged_entry(index, {.message = "it is missing"});
  return found;
}

Status Ledger::scan(const Filter& filter, const std::function<Status(Record&)>& visit) const {
  return for_each_page(*store_, filter, [&](std::vector<EntryRow>& page) -> Status {
    for (EntryRow& row : page) {
      Result<Record> record = check_row(row);
      if (!record) return damaged_entry(row.index, record.error());
      WARRANT_TRY(visit(*record));
    }
    return {};
  });
}

Result<std::vector<Summary>> Ledger::list(const Filter& filter) const {
  std::vector<Summary> summaries;
  WARRANT_TRY(store_->borrow([&](Connection& connection) -> Status {
    for (EntryRow& row : WARRANT_TRY(read_entries(connection, filter))) {
      Result<Entry> entry = decode_entry(row.body);
      if (!entry) return damaged_entry(row.index, entry.error());
      Labels& labels = row.labels;
      summaries.push_back({*std::move(entry), row.erased_by, labels.time, std::move(labels.episode),
                           std::move(labels.reference), std::move(labels.tool), std::move(labels.status)});
    }
    return {};
  }));
  return summaries;
}

Result<std::uint64_t> Ledger::count(const Filter& filter) const {
  std::uint64_t total = 0;
  WARRANT_TRY(store_->borrow([&](Connection& connection) -> Status {
    total = WARRANT_TRY(count_entries(connection, filter));
    return {};
  }));
  return total;
}

Result<std::shared_ptr<const std::string>> Ledger::payload(const Object& object) const {
  if (object.payload) return object.payload;
  std::shared_ptr<const std::string> bytes;
  WARRANT_TRY(store_->borrow([&](Connection& connection) -> Status {
    bytes = WARRANT_TRY(read_shared(connection, object.hash));
    return {};
  }));
  if (!bytes) return fail_with(kDamaged, "the object {} is missing", object.ref());
  if (sha256(*bytes) != object.hash) return fail_with(kDamaged, "the object {} has been changed", object.ref());
  return bytes;
}

Result<JsonObject> Ledger::json(const Object& object) const { return parse_stored_json(*WARRANT_TRY(payload(object))); }

Result<std::vector<Effect>> Ledger::effects(const Record& record) const {
  std::vector<Effect> decoded;
  // Each effect record is followed by its request and, if it was allowed, its result.
  auto object = record.objects.begin();
  for (const Object& effect_record : record.effects) {
    object = std::find_if(object, record.objects.end(), [](const Object& next) { return next.kind == kEffectKind; });
    const JsonObject fields = WARRANT_TRY(json(effect_record));
    Effect effect{.name = std::string(string_at(fields, "effect").value_or("")),
                  .scope = std::string(string_at(fields, "scope").value_or("")),
                  .cost = integer_at(fields, "cost").value_or(0),
                  .budget_before = integer_at(fields, "budgetBefore").value_or(0),
                  .budget_after = integer_at(fields, "budgetAfter").value_or(0),
                  .failed = bool_at(fields, "failed").value_or(false),
                  .denial = std::string(string_at(fields, "denial").value_or(""))};
    effect.request = *WARRANT_TRY(payload(*++object));
    if (!string_at(fields, "resultRef").value_or("").empty()) effect.result = *WARRANT_TRY(payload(*++object));
    decoded.push_back(std::move(effect));
  }
  return decoded;
}

Result<std::optional<StateRow>> Ledger::get(std::string_view space, std::string_view key) const {
  if (reader_) return reader_->get(space, key);
  std::optional<StateRow> row;
  WARRANT_TRY(store_->borrow([&](Connection& connection) -> Status {
    if (auto cell = WARRANT_TRY(read_cell(connection, space, key))) row = std::move(cell->row);
    return {};
  }));
  return row;
}

Result<std::vector<StateRow>> Ledger::rows(std::string_view space, std::string_view prefix) const {
  const std::string beyond = std::string(prefix) + "\U0010FFFF";
  std::vector<StateRow> found;
  WARRANT_TRY(store_->borrow([&](Connection& connection) -> Status {
    const Params params{space, prefix, std::string_view(beyond)};
    for (StateCell& cell :
         WARRANT_TRY(read_cells(connection, "space = $1 AND key >= $2 AND key < $3 ORDER BY key", params))) {
      found.push_back(std::move(cell.row));
    }
    return {};
  }));
  return found;
}

}  // namespace warrant::ledger
