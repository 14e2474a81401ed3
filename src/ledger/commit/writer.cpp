#include "ledger/commit/writer.h"

#include <utility>

#include "base/random.h"
#include "ledger/proof/encoding.h"

namespace warrant::ledger {

Result<bool> has_schema(const Store& store, Connection& connection) {
  bool found = false;
  WARRANT_TRY(connection.query(store.dialect().has_schema, {}, [&](const Row&) { found = true; }));
  return found;
}

Status create_schema(const Store& store, Connection& connection) {
  for (const std::string_view statement : store.dialect().schema) WARRANT_TRY(connection.execute(statement, {}));
  return {};
}

Status Writer::create() {
  return store_.write([&](Connection& connection) -> Status {
    if (WARRANT_TRY(has_schema(store_, connection))) return {};
    WARRANT_TRY(check_never_used(location_, store_.name()));
    WARRANT_TRY(create_schema(store_, connection));
    const Signer signer = WARRANT_TRY(Signer::generate(location_.folder, "warrant/" + random_hex(8)));
    Group group(connection, {.signer = signer});
    Draft genesis = Draft::of("genesis", {{"format", kFormatVersion}, {"key", signer.key.text()}}, {{"ok", true}});
    genesis.written_by = kGenesisWriter;
    WARRANT_TRY(group.append(genesis));
    WARRANT_TRY(std::move(group).commit());
    return signer.confirm(location_.folder);
  });
}

Status Writer::check() {
  return store_.snapshot([&](Connection& connection) -> Status {
    tip_ = WARRANT_TRY(load_tip(connection, std::nullopt));
    return {};
  });
}

// Our signature vouches for all that came before, so it goes only on a tree that our key signed.
Result<Tip> Writer::load_tip(Connection& connection, const std::optional<Tip>& known) const {
  HeadRow head = WARRANT_TRY(read_head(connection, store_.name()));
  if (known && known->head == head) return *known;
  const auto damaged = [&](std::string_view what) {
    return fail_with(kDamaged, "{} is damaged: {}; nothing was changed; `warrant audit` says more", store_.name(),
                     what);
  };
  const auto key = PublicKey::parse(head.key);
  if (!key) return damaged("its public key is malformed");
  const auto checkpoint = Checkpoint::open(head.checkpoint, *key);
  if (!checkpoint) return damaged("its checkpoint does not verify");
  const auto tree = Frontier::restore(checkpoint->size, head.peaks);
  if (!tree || tree->root() != checkpoint->root) return damaged("its tree does not match its checkpoint");
  if (known && tree->size() < known->tree.size()) return damaged("it has lost entries since this process last wrote");
  const auto last = WARRANT_TRY(read_entries(connection, {.newest_first = true, .limit = 1}));
  if (last.empty() || last[0].index + 1 != tree->size() || sha256(last[0].body) != last[0].hash) {
    return damaged("its last entry does not match its checkpoint");
  }
  const Signer signer =
      known && known->signer.key == *key ? known->signer : WARRANT_TRY(Signer::load(location_.folder, *key));
  return Tip{std::move(head), *tree, last[0].hash, signer};
}

Status Writer::commit_jobs(std::span<Job* const> jobs) {
  if (!connection_ || !connection_->usable()) connection_ = WARRANT_TRY(store_.connect());
  const Lock transaction([&] { connection_->rollback(); });
  WARRANT_TRY(connection_->begin(Purpose::kWrite));
  Group group(*connection_, WARRANT_TRY(load_tip(*connection_, tip_)));
  std::vector<const StateKey*> reads;
  for (const Job* job : jobs) {
    for (const StateKey& key : job->reads) reads.push_back(&key);
  }
  group.read_ahead(reads);
  for (Job* job : jobs) job->status = group.apply(job->change);
  tip_ = WARRANT_TRY(std::move(group).commit());
  return {};
}

Status Writer::transact(const std::function<Status(Transaction&)>& change, std::span<const StateKey> reads) {
  Job own{.change = change, .reads = reads};
  std::future<Turn> turn = own.turn.get_future();
  std::unique_lock guard(mutex_);
  waiting_.push_back(&own);
  if (std::exchange(committing_, true)) {
    guard.unlock();
    if (turn.get() == Turn::kDone) return std::move(own.status);
    guard.lock();
  }
  const std::vector<Job*> jobs = std::exchange(waiting_, {});
  guard.unlock();
  const Status committed = commit_jobs(jobs);

  // The next commit starts before this one's callers are woken. Each promise is moved out of its job, which may end
  // the moment that it is kept.
  guard.lock();
  committing_ = !waiting_.empty();
  if (committing_) std::promise(std::move(waiting_.front()->turn)).set_value(Turn::kCommit);
  guard.unlock();
  for (Job* job : jobs) {
    // A transaction that failed may have seen the changes of one that is now lost, so it too gets the store's error.
    if (!committed) job->status = committed;
    if (job != &own) std::promise(std::move(job->turn)).set_value(Turn::kDone);
  }
  return std::move(own.status);
}

std::size_t Writer::waiting() {
  const std::lock_guard guard(mutex_);
  return waiting_.size();
}

Status Writer::alone(const std::function<Status(Group&)>& change) {
  return store_.write([&](Connection& connection) -> Status {
    Group group(connection, WARRANT_TRY(load_tip(connection, std::nullopt)));
    WARRANT_TRY(group.apply([&](Transaction&) { return change(group); }));
    WARRANT_TRY(std::move(group).commit());
    return {};
  });
}

}  // namespace warrant::ledger
