#include "ledger/stored_knowledge.h"

#include <map>
#include <set>

#include "ledger/proof/encoding.h"
#include "ledger/store/tables.h"

namespace warrant::ledger {
namespace {

// The row only points the way. What counts is the signed entry.
Result<Digest> vouched_replacement(const Ledger& ledger, const StateRow& row) {
  const auto erasure = WARRANT_TRY(ledger.read(row.entry));
  const bool is_erasure = erasure && !erasure->erased_by && erasure->entry.written_by == kErasureWriter;
  const JsonObject input = is_erasure ? WARRANT_TRY(ledger.json(erasure->input)) : JsonObject();
  const JsonObject* replaced = object_at(input, "replaced");
  const auto hash = Digest::from_ref(replaced != nullptr ? string_at(*replaced, "sha256:" + row.key).value_or("") : "");
  if (!hash || hash->hex() != row.value)
    return fail_with(kDamaged, "the object sha256:{} has been replaced, and no erasure accounts for it", row.key);
  return *hash;
}

Result<std::set<Digest>> hashes_from(Connection& connection, std::string_view sql, const Params& params) {
  std::set<Digest> hashes;
  WARRANT_TRY(connection.query(
      sql, params, [&](const Row& row) { hashes.insert(Digest::from_bytes(row.bytes(0)).value_or(Digest())); }));
  return hashes;
}

Status drop_shared(Connection& connection, const Digest& hash) {
  return connection.execute("DELETE FROM shared WHERE hash = $1", {Bytes{hash.view()}});
}

Status check_once(const Ledger& ledger, const Object& object, std::unordered_set<Digest>& sound) {
  for (const Digest& piece : WARRANT_TRY(pieces_listed_in(WARRANT_TRY(current_form(ledger, object))))) {
    if (!sound.contains(piece)) WARRANT_TRY(ledger.payload({.hash = piece}));
    sound.insert(piece);
  }
  return {};
}

}  // namespace

Result<std::vector<Digest>> pieces_listed_in(const Object& object) {
  std::vector<Digest> pieces;
  if (object.kind != kKnowledgeKind || !object.payload) return pieces;
  for (const std::string& ref : strings_at(WARRANT_TRY(parse_stored_json(*object.payload)), "pieces"))
    pieces.push_back(Digest::from_ref(ref).value_or(Digest()));
  return pieces;
}

Result<Object> current_form(const Ledger& ledger, Object object) {
  for (std::set<Digest> seen; is_knowledge(object.kind) && seen.insert(object.hash).second;) {
    const auto row = WARRANT_TRY(ledger.get(kReplacedSpace, object.hash.hex()));
    if (!row) break;
    const Digest hash = WARRANT_TRY(vouched_replacement(ledger, *row));
    object = {.kind = std::string(kKnowledgeKind), .hash = hash};
  }
  object.payload = WARRANT_TRY(ledger.payload(object));
  return object;
}

Status check_stored(const Ledger& ledger, const Object& object, std::unordered_set<Digest>& sound) {
  if (sound.contains(object.hash)) return {};
  // An erasure may have replaced it between two reads.
  if (!check_once(ledger, object, sound)) WARRANT_TRY(check_once(ledger, object, sound));
  sound.insert(object.hash);
  return {};
}

Status replace_object(Connection& connection, const Digest& old, const Object& replacement, Index erasure) {
  if (WARRANT_TRY(read_cell(connection, kReplacedSpace, old.hex())))
    return fail("another erasure has changed the stored knowledge meanwhile; run the same command again");
  if (!WARRANT_TRY(read_cell(connection, kReplacedSpace, replacement.hash.hex()))) {
    WARRANT_TRY(insert_shared(connection, replacement));
    for (const Object& piece : *replacement.pieces) {
      if (!WARRANT_TRY(has_shared(connection, piece.hash))) WARRANT_TRY(insert_shared(connection, piece));
    }
  }
  WARRANT_TRY(drop_shared(connection, old));
  return write_cell(connection, {std::string(kReplacedSpace), {old.hex(), replacement.hash.hex(), 1, erasure}});
}

Status drop_unheld_objects(Connection& connection) {
  std::map<Digest, Digest> replaced;
  for (const StateCell& cell : WARRANT_TRY(read_cells(connection, "space = $1", {kReplacedSpace})))
    replaced[Digest::from_hex(cell.row.key).value_or(Digest())] = Digest::from_hex(cell.row.value).value_or(Digest());
  std::set<Digest> held;
  for (const std::string_view kind : {kKnowledgeKind, kWholeKnowledgeKind}) {
    for (const Digest& hash :
         WARRANT_TRY(hashes_from(connection, "SELECT DISTINCT hash FROM objects WHERE kind = $1", {kind}))) {
      Object object{.kind = std::string(kind), .hash = hash};
      while (held.insert(object.hash).second && replaced.contains(object.hash))
        object = {.kind = std::string(kKnowledgeKind), .hash = replaced.at(object.hash)};
      if (object.kind == kKnowledgeKind) object.payload = WARRANT_TRY(read_shared(connection, object.hash));
      // Going on would delete the pieces of a version that a backup of this one object could still restore.
      if (object.payload && sha256(*object.payload) != object.hash)
        return fail_with(kDamaged, "the object {} has been changed", object.ref());
      for (const Digest& piece : WARRANT_TRY(pieces_listed_in(object))) held.insert(piece);
    }
  }
  for (const Digest& hash : WARRANT_TRY(hashes_from(
           connection, "SELECT hash FROM shared EXCEPT SELECT hash FROM objects WHERE payload IS NULL", {}))) {
    if (!held.contains(hash)) WARRANT_TRY(drop_shared(connection, hash));
  }
  for (const auto& [old, replacement] : replaced) {
    if (!held.contains(old)) WARRANT_TRY(delete_cell(connection, kReplacedSpace, old.hex()));
  }
  return {};
}

}  // namespace warrant::ledger
