#include "ledger/proof/receipt_check.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/encoding.h"
#include "ledger/proof/encoding.h"
#include "ledger/proof/merkle.h"
#include "ledger/proof/own_entries.h"

namespace warrant::ledger {
namespace {

Result<Proof> proof_in(const JsonObject& holder) {
  const JsonArray* hashes = array_at(holder, "proof");
  if (hashes == nullptr) return fail("it has no proof");
  Proof proof;
  for (const Json& text : *hashes) {
    const auto hash = text.is_string() ? Digest::from_bytes(from_base64(text.get_string()).value_or("")) : std::nullopt;
    if (!hash) return fail("its proof is malformed");
    proof.push_back(*hash);
  }
  return proof;
}

class ReceiptChecker {
 public:
  ReceiptChecker(const JsonObject& receipt, ReceiptReport& report)
      : report_(report), may_omit_(string_at(receipt, "attachments") == "omitted") {
    const JsonObject* objects = object_at(receipt, "objects");
    if (objects == nullptr) return;
    for (const auto& member : *objects) load_object(member.key(), member.value());
  }

  void check_entry(const Json& listed) {
    const JsonObject none;
    const JsonObject& holder = listed.is_object() ? listed.get_object() : none;
    const Result<Entry> entry = decode_entry(string_at(holder, "entry").value_or(""));
    if (!entry) return problem({}, "an entry's header is malformed");
    if (!report_.records.empty() && entry->index <= report_.records.back().entry.index) {
      return problem(entry->index, "it is repeated or out of order");
    }
    Result<Record> record = open_entry(*entry, holder);
    if (!record) return problem(entry->index, record.error().message);
    report_.records.push_back(*std::move(record));
  }

  void check_leftovers() {
    std::map<Index, IndexSet> erasures;
    for (const Record& record : report_.records) {
      if (record.entry.written_by != kErasureWriter || !record.input.payload) continue;
      erasures[record.entry.index] =
          IndexSet::of_erasure(parse_stored_json(*record.input.payload).value_or(JsonObject()));
    }
    for (const Record& record : report_.records) {
      if (record.erased_by && !erasures[*record.erased_by].contains(record.entry.index)) {
        problem(record.entry.index, "its content is missing, and no erasure accounts for it");
      }
    }
    // A reader would take any object in the receipt for vouched.
    if (report_.ok() && used_.size() != payloads_.size())
      problem({}, "it holds an object that none of its entries names");
  }

 private:
  void problem(std::optional<Index> entry, const std::string& detail) {
    report_.problems.push_back({entry, "changed", entry ? fmt::format("entry {}: {}", *entry, detail) : detail});
  }

  void load_object(std::string_view ref, const Json& form) {
    std::optional<std::string> bytes;
    if (const JsonObject* members = form.if_object(); members != nullptr && members->size() == 1) {
      if (const auto text = string_at(*members, "text")) bytes = std::string(*text);
      if (const auto base64 = string_at(*members, "base64")) bytes = from_base64(*base64);
    }
    const Digest hash = sha256(bytes.value_or(""));
    if (!bytes || hash.ref() != ref) return problem({}, fmt::format("the object {} has been changed", ref));
    payloads_[hash] = std::make_shared<const std::string>(*std::move(bytes));
  }

  Result<Record> open_entry(const Entry& entry, const JsonObject& holder) {
    const Checkpoint& tree = report_.checkpoint;
    if (!verify_inclusion(leaf_hash(entry.hash.view()), entry.index, tree.size, WARRANT_TRY(proof_in(holder)),
                          tree.root)) {
      return fail("it is not in the signed tree");
    }
    const JsonArray* links = array_at(holder, "objects");
    if (links == nullptr) return fail("it has no list of objects");
    if (const auto erasure = integer_at(holder, "erasedBy"); erasure && links->empty()) {
      return Record{.entry = entry, .erased_by = static_cast<Index>(*erasure)};
    }
    // The payloads have been hashed once, however many entries share them. Only those that name others go along.
    std::vector<Object> objects;
    for (const Json& link : *links) {
      if (!link.is_object()) return fail("its list of objects is malformed");
      Object& object = objects.emplace_back();
      object.kind = string_at(link.get_object(), "semanticId").value_or("");
      object.hash = Digest::from_ref(string_at(link.get_object(), "ref").value_or("")).value_or(Digest());
      if (object.kind == kInvocationKind || object.kind == kEffectKind) object.payload = payload_of(object);
    }
    Record record = WARRANT_TRY(decode_record(entry, std::move(objects)));
    WARRANT_TRY(fill_payloads(record));
    return record;
  }

  Status fill_payloads(Record& record) {
    const std::size_t needed = record.objects.size() - (may_omit_ ? record.attachments.size() : 0);
    for (std::size_t position = 0; position < record.objects.size(); ++position) {
      Object& object = record.objects[position];
      object.payload = payload_of(object);
      if (!object.payload && position < needed) return fail("its object {} is missing", object.ref());
      report_.omitted += object.payload ? 0 : 1;
      if (!object.payload || object.kind != kKnowledgeKind) continue;
      for (const std::string& ref : strings_at(WARRANT_TRY(parse_stored_json(*object.payload)), "pieces")) {
        if (!payload_of({.hash = Digest::from_ref(ref).value_or(Digest())}))
          return fail("its piece {} is missing", ref);
      }
    }
    for (Object* object : {&record.input, &record.output, &record.plan}) object->payload = payload_of(*object);
    return {};
  }

  std::shared_ptr<const std::string> payload_of(const Object& object) {
    const auto found = payloads_.find(object.hash);
    if (found == payloads_.end()) return nullptr;
    used_.insert(object.hash);
    return found->second;
  }

  ReceiptReport& report_;
  bool may_omit_;
  std::map<Digest, std::shared_ptr<const std::string>> payloads_;
  std::set<Digest> used_;
};

Result<bool> extends(const JsonObject& receipt, const Checkpoint& now, std::string_view kept) {
  const Checkpoint old = WARRANT_TRY(Checkpoint::peek(kept));
  if (old.origin != now.origin) return false;
  if (old.size == now.size) return old.root == now.root;
  const JsonObject* consistency = object_at(receipt, "consistency");
  if (consistency == nullptr || integer_at(*consistency, "from") != static_cast<std::int64_t>(old.size)) {
    return fail("the receipt has no proof from that checkpoint; ask for one made with `warrant receipt --checkpoint`");
  }
  return verify_consistency(old.size, old.root, now.size, now.root, proof_in(*consistency).value_or(Proof()));
}

}  // namespace

Result<Checkpoint> open_by_succession(std::string_view note, PublicKey key, const std::vector<std::string>& handovers) {
  const Checkpoint claimed = WARRANT_TRY(Checkpoint::peek(note));
  for (const std::string& text : handovers) {
    const auto handover = Handover::open(text, key);
    if (handover && handover->entry < claimed.size) key = handover->successor;
  }
  return Checkpoint::open(note, key);
}

Result<ReceiptReport> check_receipt(const JsonObject& receipt, const PublicKey& key,
                                    const std::optional<std::string>& kept) {
  const std::string_view format = string_at(receipt, "format").value_or("");
  if (format != kReceiptFormat && format.starts_with("warrant/receipt/")) {
    return fail("the receipt is of the format {}, which needs a newer version of warrant", format);
  }
  const JsonArray* entries = array_at(receipt, "entries");
  if (format != kReceiptFormat || entries == nullptr || entries->empty()) {
    return fail("this is not a receipt; `warrant receipt` makes one");
  }
  ReceiptReport report;
  const auto checkpoint =
      open_by_succession(string_at(receipt, "checkpoint").value_or(""), key, strings_at(receipt, "handovers"));
  if (!checkpoint) {
    report.problems.push_back(
        {{}, "signature", "the receipt's checkpoint does not verify: " + checkpoint.error().message});
    return report;
  }
  report.checkpoint = *checkpoint;
  if (kept && !WARRANT_TRY(extends(receipt, *checkpoint, *kept))) {
    report.problems.push_back({{}, "rewritten", "the receipt's log does not extend the kept checkpoint"});
  }
  ReceiptChecker checker(receipt, report);
  for (const Json& entry : *entries) checker.check_entry(entry);
  checker.check_leftovers();
  return report;
}

}  // namespace warrant::ledger
