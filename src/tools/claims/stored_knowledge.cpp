#include "tools/claims/stored_knowledge.h"

#include <map>
#include <utility>

#include "base/text.h"
#include "knowledge/cache.h"
#include "knowledge/stored/erasure.h"
#include "knowledge/stored/pack.h"
#include "ledger/stored_knowledge.h"

namespace warrant::tools {
namespace {

// Versions that are held at the same time share their pieces in memory too.
using PiecePool = std::map<Digest, ledger::Object>;

ledger::Object packed_object(knowledge::Packed packed, PiecePool& pool) {
  std::vector<ledger::Object> pieces;
  pieces.reserve(packed.pieces.size());
  for (std::string& bytes : packed.pieces) {
    const ledger::Object piece = ledger::Object::of("", std::move(bytes));
    pieces.push_back(pool.emplace(piece.hash, piece).first->second);
  }
  ledger::Object object = ledger::Object::of(ledger::kKnowledgeKind, std::move(packed.manifest));
  object.pieces = std::make_shared<const std::vector<ledger::Object>>(std::move(pieces));
  return object;
}

knowledge::PieceSource pieces_in(const ledger::Ledger& ledger) {
  return [&ledger](const Digest& hash) { return ledger.payload({.hash = hash}); };
}

Status erase_from_history(const Path& file, const ledger::TextSearch& search) {
  const std::string history = read_file(file).value_or("");
  std::string kept;
  for (const std::string_view line : split_lines(history)) {
    // The first line only names the format.
    if (kept.empty() || !search.in_text(line)) kept.append(line).push_back('\n');
  }
  return kept.size() < history.size() ? write_file(file, kept, 0600) : Status();
}

}  // namespace

Result<ledger::Object> knowledge_object(const knowledge::Knowledge& known) {
  PiecePool pool;
  return packed_object(WARRANT_TRY(knowledge::pack(known)), pool);
}

Result<RestoredKnowledge> restore_knowledge(const ledger::Ledger& ledger, const ledger::Object& object,
                                            const knowledge::LoadOptions& options) {
  const ledger::Object stored = WARRANT_TRY(ledger::current_form(ledger, object));
  const bool redacted = stored.hash != object.hash;
  Result<knowledge::KnowledgePtr> known = knowledge::unpack(*stored.payload, pieces_in(ledger), options);
  if (known) return RestoredKnowledge{*std::move(known), redacted};
  if (!redacted || known.error().code == ledger::kDamaged) return fail(known.error());
  return fail("what an erasure has left of the stored knowledge cannot be loaded: {}", known.error().message);
}

Result<ErasedEverywhere> erase_everywhere(ledger::Ledger& ledger, ledger::EraseRequest request) {
  ErasedEverywhere done;
  PiecePool pool;
  // The daemon may keep its indexes elsewhere than this process would.
  std::set<Path> caches{knowledge::default_load_options().cache_folder};
  request.unpack = knowledge::is_packed_within;
  request.redact = [&](const ledger::Record& record, const ledger::Object& stored,
                       const ledger::TextSearch& search) -> Result<std::optional<ledger::Object>> {
    auto redacted = WARRANT_TRY(knowledge::without_text(*stored.payload, pieces_in(ledger),
                                                        [&](std::string_view text) { return search.in_text(text); }));
    if (!redacted) return std::optional<ledger::Object>();
    if (const ledger::Object* grounds = record.attachment("grounds"))
      caches.emplace(string_at(WARRANT_TRY(ledger.json(*grounds)), "cache").value_or(""));
    done.sources.insert(redacted->files.begin(), redacted->files.end());
    return std::optional(packed_object(std::move(redacted->packed), pool));
  };
  done.erased = WARRANT_TRY(ledger::erase(ledger, request));
  if (request.dry_run || request.text.empty()) return done;
  // An index holds values in forms that no search would find, and is rebuilt when it is needed.
  for (const Path& folder : caches) WARRANT_TRY(knowledge::remove_indexes(folder));
  WARRANT_TRY(erase_from_history(ledger.location().folder / "repl-history", ledger::TextSearch(request.text)));
  return done;
}

}  // namespace warrant::tools
