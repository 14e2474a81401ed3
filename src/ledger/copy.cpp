#include "ledger/copy.h"

#include <utility>

#include "ledger/commit/writer.h"
#include "ledger/store/keys.h"
#include "ledger/store/tables.h"

namespace warrant::ledger {
namespace {

Status copy_entries(Connection& from, Connection& to, const std::function<void(std::uint64_t)>& progress) {
  for (Filter filter{.limit = 128};;) {
    std::vector<EntryRow> page = WARRANT_TRY(read_entries(from, filter));
    if (page.empty()) return {};
    WARRANT_TRY(read_objects(from, page));
    WARRANT_TRY(insert_entries(to, page));
    filter.from = page.back().index + 1;
    progress(filter.from);
  }
}

Status copy_shared(Connection& from, Connection& to) {
  for (std::string last;;) {
    std::vector<Digest> hashes;
    WARRANT_TRY(
        from.query("SELECT hash FROM shared WHERE hash > $1 ORDER BY hash LIMIT 256", {Bytes{last}},
                   [&](const Row& row) { hashes.push_back(Digest::from_bytes(row.bytes(0)).value_or(Digest())); }));
    if (hashes.empty()) return {};
    for (const Digest& hash : hashes) {
      const auto payload = WARRANT_TRY(read_shared(from, hash));
      if (!payload) return fail_with(kDamaged, "the source's table of shared objects is damaged");
      WARRANT_TRY(insert_shared(to, {.hash = hash, .payload = payload}));
    }
    last = hashes.back().view();
  }
}

Result<AuditReport> audit_for_copy(const Ledger& ledger, std::string_view stage, AuditOptions options,
                                   const CopyProgress& progress) {
  if (progress) options.progress = [&](std::uint64_t done, std::uint64_t total) { progress(stage, done, total); };
  AuditReport report = WARRANT_TRY(audit(ledger, options));
  if (!report.ok())
    return fail_with(kDamaged, "{} fails its audit: {}", ledger.store().name(), report.problems.front().detail);
  return report;
}

// Returns the checkpoint that was copied.
Result<std::string> copy_snapshot(const Ledger& source, Store& target, const Path& key_folder,
                                  const CopyProgress& progress) {
  HeadRow head;
  WARRANT_TRY(target.write([&](Connection& to) -> Status {
    WARRANT_TRY(create_schema(target, to));
    WARRANT_TRY(source.store().snapshot([&](Connection& from) -> Status {
      head = WARRANT_TRY(read_head(from, source.store().name()));
      const std::uint64_t size = WARRANT_TRY(Checkpoint::peek(head.checkpoint)).size;
      WARRANT_TRY(write_head(to, head, /*first=*/true));
      WARRANT_TRY(
          copy_entries(from, to, [&](std::uint64_t done) { progress ? progress("copying", done, size) : void(); }));
      WARRANT_TRY(copy_shared(from, to));
      return for_each_cell(from, [&](const StateCell& cell) { return write_cell(to, cell); });
    }));
    const PublicKey key = WARRANT_TRY(PublicKey::parse(head.key));
    const Signer signer = WARRANT_TRY(Signer::load(source.location().folder, key));
    if (!has_key(key_folder, key)) WARRANT_TRY(signer.save_pending(key_folder));
    WARRANT_TRY(to.commit());
    return signer.confirm(key_folder);
  }));
  return std::move(head.checkpoint);
}

}  // namespace

Result<AuditReport> copy_state(const Ledger& source, const Location& destination, const CopyProgress& progress) {
  const AuditReport original = WARRANT_TRY(audit_for_copy(source, "auditing the source", {}, progress));
  WARRANT_TRY(make_private_folder(destination.folder));
  std::string checkpoint;
  {
    const auto target = WARRANT_TRY(destination.url.empty() ? open_sqlite(destination.folder, Access::kCreate)
                                                            : open_postgresql(destination.url));
    WARRANT_TRY(target->borrow([&](Connection& connection) -> Status {
      if (!WARRANT_TRY(has_schema(*target, connection))) return {};
      return fail("{} already holds a record, which is never overwritten; move it aside or choose an empty place",
                  target->name());
    }));
    target->accept();
    checkpoint = WARRANT_TRY(copy_snapshot(source, *target, destination.folder, progress));
  }
  const auto copy = WARRANT_TRY(Ledger::open(destination, Access::kWrite));
  return audit_for_copy(*copy, "auditing the copy", {.checkpoint = checkpoint, .key = original.key}, progress);
}

}  // namespace warrant::ledger
