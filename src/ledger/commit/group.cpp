#include "ledger/commit/group.h"

#include <algorithm>
#include <set>

#include "base/random.h"
#include "base/unicode.h"
#include "ledger/limits.h"
#include "ledger/proof/encoding.h"
#include "ledger/stored_knowledge.h"

namespace warrant::ledger {
namespace {

// Larger payloads go to the shared table, where equal ones are stored once and a scan of the log passes them by.
constexpr std::size_t kInlineSize = 4096;
constexpr std::size_t kRememberedAsStored = 8;

// JSON, SQLite and PostgreSQL each alter or refuse other text in a way of their own.
Status check_storable(std::string_view what, std::string_view text) {
  if (is_valid_utf8(text) && text.find('\0') == std::string_view::npos) return {};
  return fail("cannot record {} that is not UTF-8 or holds a NUL character", what);
}

}  // namespace

Group::Group(Connection& connection, Tip tip) : connection_(connection), tip_(std::move(tip)) {
  for (const Digest& hash : std::exchange(tip_.stored, {})) stored_.emplace(hash, true);
}

void Group::read_ahead(const std::vector<const StateKey*>& keys) {
  if (connection_.rows_at_once() == 1) return;
  std::map<std::string_view, std::set<std::string_view>> by_space;
  for (const StateKey* key : keys) {
    if (check_storable("a key", key->key)) by_space[key->space].insert(key->key);
  }
  for (const auto& [space, wanted] : by_space) {
    // After a failure each transaction reads for itself, so that a damaged row fails only those that need it.
    auto cells = read_cells_at(connection_, space, {wanted.begin(), wanted.end()});
    if (!cells) continue;
    for (StateCell& cell : *cells) {
      CellKey key(space, cell.row.key);
      seen_.emplace(std::move(key), std::move(cell));
    }
    for (const std::string_view key : wanted) seen_.try_emplace(CellKey(space, key));
  }
}

Result<std::optional<StateRow>> Group::get(std::string_view space, std::string_view key) {
  const CellKey wanted(space, key);
  for (const Cells* cells : {&changing_, &changed_, &seen_}) {
    if (const auto found = cells->find(wanted); found != cells->end()) {
      return found->second ? std::optional(found->second->row) : std::nullopt;
    }
  }
  WARRANT_TRY(check_storable("a key", key));
  auto cell = WARRANT_TRY(read_cell(connection_, space, key));
  seen_.emplace(wanted, std::move(cell));
  return get(space, key);
}

Result<bool> Group::put(StateWrite write) {
  const auto old = WARRANT_TRY(get(write.space, write.key));
  const std::uint64_t version = old ? old->version : 0;
  if (write.expected && *write.expected != version) return false;
  if (write.value) WARRANT_TRY(kObjectSize.check(write.value->size()));
  std::optional<StateCell>& cell = changing_[{write.space, write.key}];
  cell.reset();
  if (write.value) {
    cell = StateCell{std::move(write.space),
                     {std::move(write.key), *std::move(write.value), version + 1, next_index() - 1},
                     write.content};
  }
  return true;
}

Status Group::hold(const Object& object, bool shared, EntryRow& row) {
  WARRANT_TRY(check_storable("a semantic id", object.kind));
  if (object.payload) WARRANT_TRY(kObjectSize.check(object.payload->size()));
  row.objects.push_back(object);
  if (!shared && object.payload) return {};
  row.objects.back().payload = nullptr;
  return share(object);
}

Status Group::share(const Object& object) {
  if (!stored_.contains(object.hash)) {
    // What an erasure has replaced counts as stored, or the next verdict of a running daemon would bring it back.
    const bool stored = WARRANT_TRY(has_shared(connection_, object.hash)) ||
                        (is_knowledge(object.kind) && WARRANT_TRY(get(kReplacedSpace, object.hash.hex())));
    stored_.emplace(object.hash, stored);
  }
  if (stored_.at(object.hash)) return {};
  if (!object.payload || (object.kind == kKnowledgeKind && !object.pieces))
    return fail("the object {} is no longer stored", object.ref());
  shared_.push_back(object);
  if (object.pieces) {
    for (const Object& piece : *object.pieces) WARRANT_TRY(share(piece));
  }
  return {};
}

Result<Entry> Group::append(const Draft& draft) {
  Invocation invocation = draft.invocation;
  invocation.time = now();
  if (invocation.id.empty()) invocation.id = fmt::format("cli:{}:{}", invocation.episode, random_hex(8));
  for (const auto* label : {&invocation.episode, &invocation.reference, &invocation.tool, &invocation.status}) {
    WARRANT_TRY(check_storable("a label", *label));
  }
  WARRANT_CHECK(draft.input.kind == kInputKind && draft.output.kind == kOutputKind && draft.plan.kind == kPlanKind);
  WARRANT_TRY(kObjectsPerEntry.check(4 + draft.effects.size() + draft.attachments.size()));

  EntryRow row{.index = next_index(), .labels = Labels::of(invocation)};
  const auto hold_part = [&](const Object& object) {
    return hold(object, object.kind != kEffectKind && object.payload && object.payload->size() > kInlineSize, row);
  };
  const Object record = Object::of(kInvocationKind, encode_invocation(invocation, draft));
  WARRANT_TRY(hold(record, /*shared=*/false, row));
  for (const Object* object : {&draft.input, &draft.output, &draft.plan}) WARRANT_TRY(hold_part(*object));
  for (const Object& object : draft.effects) WARRANT_TRY(hold_part(object));
  for (const Attachment& attachment : draft.attachments) WARRANT_TRY(hold(attachment.object, /*shared=*/true, row));

  Entry entry{.index = row.index,
              .tool_version = draft.tool_version,
              .interpreter = this_release().hash,
              .previous = tip_.last,
              .written_by = draft.written_by,
              .invocation = record.hash};
  row.body = encode_entry(entry);
  tip_.last = row.hash = entry.hash = sha256(row.body);
  row.tree = tip_.tree.append(leaf_hash(entry.hash.view()));
  entries_.push_back(std::move(row));
  return entry;
}

Status Group::apply(const std::function<Status(Transaction&)>& change) {
  const Frontier tree = tip_.tree;
  const Digest last = tip_.last;
  const std::size_t entries = entries_.size();
  const std::size_t shared = shared_.size();
  Status status = change(*this);
  if (status) {
    for (auto& [key, cell] : changing_) changed_[key] = std::move(cell);
  } else {
    tip_.tree = tree;
    tip_.last = last;
    entries_.resize(entries);
    shared_.resize(shared);
  }
  changing_.clear();
  return status;
}

Result<Tip> Group::commit() && {
  for (const Object& object : shared_) {
    if (!std::exchange(stored_.at(object.hash), true)) WARRANT_TRY(insert_shared(connection_, object));
  }
  if (!entries_.empty()) {
    const PublicKey& key = tip_.signer.key;
    const std::string text = Checkpoint{key.name, tip_.tree.size(), tip_.tree.root()}.text();
    const std::string& signature = entries_.back().signature = tip_.signer.secret.sign(text);
    tip_.head = {signed_note(text, key, signature), key.text(), tip_.tree.peaks(),
                 fold_signature(tip_.head.signatures, signature)};
    WARRANT_TRY(insert_entries(connection_, entries_));
    WARRANT_TRY(write_head(connection_, tip_.head, /*first=*/entries_.front().index == 0));
  }
  std::vector<const StateCell*> written;
  for (const auto& [key, cell] : changed_) {
    if (cell) {
      written.push_back(&*cell);
    } else {
      WARRANT_TRY(delete_cell(connection_, key.first, key.second));
    }
  }
  WARRANT_TRY(write_cells(connection_, written));
  WARRANT_TRY(connection_.commit());
  for (const auto& [hash, stored] : stored_) {
    if (stored && stored_.size() <= kRememberedAsStored) tip_.stored.push_back(hash);
  }
  return std::move(tip_);
}

}  // namespace warrant::ledger
