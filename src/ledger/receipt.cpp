#include "ledger/receipt.h"

#include <map>
#include <set>
#include <utility>

#include "base/encoding.h"
#include "base/text.h"
#include "base/unicode.h"
#include "ledger/erase.h"
#include "ledger/limits.h"
#include "ledger/proof/encoding.h"
#include "ledger/proof/merkle.h"
#include "ledger/proof/note.h"
#include "ledger/proof/receipt_check.h"
#include "ledger/rotate.h"
#include "ledger/store/store.h"
#include "ledger/store/tables.h"
#include "ledger/stored_knowledge.h"

namespace warrant::ledger {
namespace {

Result<EntryRow> read_row(const Ledger& ledger, Index index) {
  std::vector<EntryRow> rows;
  WARRANT_TRY(ledger.store().borrow([&](Connection& connection) -> Status {
    rows = WARRANT_TRY(read_entries(connection, {.from = index, .before = index + 1}));
    return {};
  }));
  if (rows.empty()) return fail_with(kDamaged, "entry {} is missing", index);
  return std::move(rows.front());
}

// Neighbouring entries share most of their proofs, so nodes are remembered.
NodeSource stored_nodes(const Ledger& ledger) {
  auto known = std::make_shared<std::map<std::pair<unsigned, Index>, Digest>>();
  return [&ledger, known](unsigned level, Index last) -> Result<Digest> {
    if (const auto found = known->find({level, last}); found != known->end()) return found->second;
    const EntryRow row = WARRANT_TRY(read_row(ledger, last));
    if (row.tree.size() < level * sizeof(Digest))
      return fail_with(kDamaged, "entry {} has lost its nodes of the tree", last);
    const Digest node = level == 0 ? leaf_hash(row.hash.view())
                                   : *Digest::from_bytes(row.tree.substr((level - 1) * sizeof(Digest), sizeof(Digest)));
    return known->emplace(std::pair(level, last), node).first->second;
  };
}

JsonArray proof_json(const Proof& proof) {
  JsonArray hashes;
  for (const Digest& hash : proof) hashes.emplace_back(to_base64(hash.view()));
  return hashes;
}

class ReceiptWriter {
 public:
  ReceiptWriter(const Ledger& ledger, const ReceiptRequest& request)
      : ledger_(ledger), request_(request), omits_(!request.attachments) {}

  Status add(const Record& record) {
    if (entries_.contains(record.entry.index)) return {};
    JsonArray links;
    const std::size_t shown = record.objects.size() - (request_.attachments ? 0 : record.attachments.size());
    for (const Object& object : record.objects) {
      if (links.size() < shown) WARRANT_TRY(is_source(object.kind) ? add_source(object) : add_object(object));
      links.push_back({{"semanticId", object.kind}, {"ref", object.ref()}});
    }
    JsonObject& entry = entries_[record.entry.index];
    entry = {{"entry", encode_entry(record.entry)}, {"objects", std::move(links)}};
    constexpr std::size_t kHeaderAndProof = 2048;
    WARRANT_TRY(kReceiptSize.check(size_ += kHeaderAndProof));
    if (!record.erased_by) return {};
    entry["erasedBy"] = *record.erased_by;
    const auto erasure = WARRANT_TRY(ledger_.read(*record.erased_by));
    return erasure ? add(*erasure) : Status();
  }

  Result<JsonObject> finish(const std::optional<std::string>& kept) && {
    if (entries_.empty())
      return fail("no entry matches; `warrant log` takes the same filters and shows what they select");
    const Head head = WARRANT_TRY(ledger_.head());
    if (entries_.rbegin()->first >= head.size)
      return fail_with(kDamaged, "the log has entries that its checkpoint does not cover");
    const NodeSource nodes = stored_nodes(ledger_);
    JsonObject receipt{{"format", kReceiptFormat}, {"checkpoint", head.checkpoint}};
    receipt["handovers"] = json_strings(WARRANT_TRY(handover_notes(ledger_)));
    if (kept) {
      const Checkpoint old = WARRANT_TRY(Checkpoint::peek(*kept));
      if (old.size == 0 || old.size > head.size)
        return fail("the log is shorter than the kept checkpoint; run `warrant audit --checkpoint`");
      const Proof proof = WARRANT_TRY(prove_consistency(old.size, head.size, nodes));
      if (!verify_consistency(old.size, old.root, head.size, WARRANT_TRY(Checkpoint::peek(head.checkpoint)).root,
                              proof)) {
        return fail("the log does not extend the kept checkpoint; run `warrant audit --checkpoint`");
      }
      receipt["consistency"] = {{"from", old.size}, {"proof", proof_json(proof)}};
    }
    if (omits_) receipt["attachments"] = "omitted";
    JsonArray entries;
    for (auto& [index, entry] : entries_) {
      entry["proof"] = proof_json(WARRANT_TRY(prove_inclusion(index, head.size, nodes)));
      entries.emplace_back(std::move(entry));
    }
    receipt["entries"] = std::move(entries);
    receipt["objects"] = std::move(objects_);
    // Nothing is handed out that its reader would reject.
    const PublicKey key = WARRANT_TRY(PublicKey::parse(head.key));
    const ReceiptReport report = WARRANT_TRY(check_receipt(receipt, key));
    if (!report.ok())
      return fail_with(kDamaged, "the log is damaged: {}; run `warrant audit`", report.problems.front().detail);
    return receipt;
  }

 private:
  Status add_source(const Object& object) {
    if (objects_.contains(object.ref())) return {};
    const Object stored = request_.sources ? WARRANT_TRY(current_form(ledger_, object)) : Object();
    // The entry does not vouch for a replacement.
    if (stored.hash != object.hash) {
      omits_ = true;
      return {};
    }
    for (const Digest& piece : WARRANT_TRY(pieces_listed_in(stored))) WARRANT_TRY(add_object({.hash = piece}));
    return add_object(stored);
  }

  Status add_object(const Object& object) {
    if (objects_.contains(object.ref())) return {};
    const auto payload = WARRANT_TRY(ledger_.payload(object));
    JsonObject form =
        is_valid_utf8(*payload) ? JsonObject{{"text", *payload}} : JsonObject{{"base64", to_base64(*payload)}};
    WARRANT_TRY(kReceiptSize.check(size_ += to_json(form).size()));
    objects_[object.ref()] = std::move(form);
    return {};
  }

  const Ledger& ledger_;
  const ReceiptRequest& request_;
  bool omits_;
  std::map<Index, JsonObject> entries_;
  JsonObject objects_;
  std::uint64_t size_ = 0;
};

Status check_objects(const Ledger& ledger, Index index) {
  const Record record = *WARRANT_TRY(ledger.read(index));
  std::unordered_set<Digest> sound;
  for (const Object& object : record.objects) WARRANT_TRY(check_stored(ledger, object, sound));
  if (record.erased_by && !WARRANT_TRY(entries_erased_by(ledger, *record.erased_by)).contains(index)) {
    return fail("its content is missing, and no erasure accounts for it");
  }
  return {};
}

Status check_follows(const Ledger& ledger, Index index) {
  const Entry entry = WARRANT_TRY(decode_entry(WARRANT_TRY(read_row(ledger, index)).body));
  if (entry.previous == sha256(WARRANT_TRY(read_row(ledger, index - 1)).body)) return {};
  return fail("it was written after another entry {}", index - 1);
}

Status check_included(const Ledger& ledger, Index index, const Head& head) {
  const Proof proof = WARRANT_TRY(prove_inclusion(index, head.size, stored_nodes(ledger)));
  const Digest leaf = leaf_hash(sha256(WARRANT_TRY(read_row(ledger, index)).body).view());
  if (verify_inclusion(leaf, index, head.size, proof, WARRANT_TRY(Checkpoint::peek(head.checkpoint)).root)) return {};
  return fail("its proof does not lead to the checkpoint's root");
}

// By the key that the first entry names, or by one that it has handed over to.
Status check_signed(const Ledger& ledger, const Head& head) {
  const Record genesis = *WARRANT_TRY(ledger.read(0));
  const PublicKey first =
      WARRANT_TRY(PublicKey::parse(string_at(WARRANT_TRY(ledger.json(genesis.input)), "key").value_or("")));
  WARRANT_TRY(check_included(ledger, 0, head));
  WARRANT_TRY(open_by_succession(head.checkpoint, first, WARRANT_TRY(handover_notes(ledger))));
  return {};
}

}  // namespace

Result<JsonObject> make_receipt(const Ledger& ledger, const ReceiptRequest& request) {
  ReceiptWriter writer(ledger, request);
  WARRANT_TRY(ledger.scan(request.filter, [&](const Record& record) { return writer.add(record); }));
  return std::move(writer).finish(request.checkpoint);
}

Result<std::vector<LinkCheck>> check_links(const Ledger& ledger, Index index) {
  const Head head = WARRANT_TRY(ledger.head());
  if (index >= head.size) return fail("there is no entry {}", index);
  std::vector<LinkCheck> checks;
  const auto add = [&](std::string what, const Status& status) {
    checks.push_back({std::move(what), status.has_value(), status ? "" : status.error().message});
  };
  add("its header and every object match their hashes, or were erased on the record", check_objects(ledger, index));
  if (index > 0) add(fmt::format("it follows entry {}", index - 1), check_follows(ledger, index));
  add(fmt::format("it is in the tree of {}", count_of(head.size, "entry", "entries")),
      check_included(ledger, index, head));
  add("the log's key has signed that tree", check_signed(ledger, head));
  return checks;
}

}  // namespace warrant::ledger
