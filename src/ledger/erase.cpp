#include "ledger/erase.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.h"
#include "ledger/commit/writer.h"
#include "ledger/proof/encoding.h"
#include "ledger/store/tables.h"
#include "ledger/stored_knowledge.h"
#include "ledger/text_search.h"

namespace warrant::ledger {
namespace {

constexpr std::string_view kErasureSpace = "erasure";
constexpr std::string_view kUnscrubbed = "unscrubbed";

struct Selection {
  Erased erased;
  std::set<std::string> episodes;
  std::set<Digest> shared;
  std::set<Digest> searched;  // Versions of the knowledge.
  std::map<Digest, Object> replacements;

  [[nodiscard]] bool empty() const { return erased.entries.size() == 0 && replacements.empty(); }
};

Status redact_knowledge(const Ledger& ledger, const EraseRequest& request, const TextSearch& search,
                        const Record& record, Selection& selection) {
  for (const auto& [name, object] : record.attachments) {
    if (!is_knowledge(object.kind) || !selection.searched.insert(object.hash).second) continue;
    const Object stored = WARRANT_TRY(current_form(ledger, object));
    if (auto replacement = WARRANT_TRY(request.redact(record, stored, search)))
      selection.replacements.emplace(stored.hash, *std::move(replacement));
  }
  return {};
}

Result<Selection> select(const Ledger& ledger, const EraseRequest& request, Index from) {
  Selection selection;
  TextSearch search(request.text, request.unpack);
  const auto consider = [&](Record& record) -> Status {
    const Index index = record.entry.index;
    if (record.erased_by) return {};
    if (is_ledgers_own(record.entry)) {
      if (!request.entries.empty()) {
        return fail("entry {} ({}) is needed to check the log, and cannot be erased", index, record.invocation.tool);
      }
      if (record.entry.written_by == kErasureWriter && !request.text.empty() &&
          search.in_text(string_at(WARRANT_TRY(ledger.json(record.input)), "reason").value_or(""))) {
        selection.erased.remains.push_back(fmt::format("the reason given in entry {}", index));
      }
      return {};
    }
    if (!request.text.empty() && request.redact)
      WARRANT_TRY(redact_knowledge(ledger, request, search, record, selection));
    if (!request.text.empty() && !WARRANT_TRY(search.in_record(ledger, record))) return {};
    selection.erased.entries.add(index);
    if (!record.invocation.episode.empty()) selection.episodes.insert(record.invocation.episode);
    for (const Object& object : record.objects) {
      if (!object.payload) selection.shared.insert(object.hash);
    }
    if (request.on_match) request.on_match(record);
    return {};
  };
  Filter filter = request.filter;
  filter.newest_first = false;
  filter.from = std::max(filter.from, from);
  if (request.entries.empty()) WARRANT_TRY(ledger.scan(filter, consider));
  for (const Index index : std::set(request.entries.begin(), request.entries.end())) {
    filter.from = index;
    filter.before = index + 1;
    WARRANT_TRY(ledger.scan(filter, consider));
  }
  selection.erased.redacted = selection.replacements.size();
  return selection;
}

Status remove_content(Connection& connection, const IndexSet& entries, Index erasure) {
  for (const auto& [first, last] : entries.runs()) {
    WARRANT_TRY(connection.execute(
        "UPDATE entries SET erased_by = $1, time = NULL, episode = NULL, reference = NULL, tool = NULL, status = NULL"
        " WHERE number >= $2 AND number <= $3 AND erased_by IS NULL",
        {static_cast<std::int64_t>(erasure), static_cast<std::int64_t>(first), static_cast<std::int64_t>(last)}));
    WARRANT_TRY(connection.execute("DELETE FROM objects WHERE id >= $1 AND id < $2",
                                   {first_object_id(first), first_object_id(last + 1)}));
  }
  WARRANT_TRY(drop_unheld_objects(connection));
  return for_each_cell(connection, [&](StateCell& cell) -> Status {
    if (!cell.content || cell.row.erased || !entries.contains(cell.row.entry)) return {};
    cell.row.value.clear();
    cell.row.erased = true;
    ++cell.row.version;
    return write_cell(connection, cell);
  });
}

Status commit_erasure(Ledger& ledger, const std::string& reason, Selection& selection) {
  Erased& erased = selection.erased;
  // What the entries were selected by is left out, since that may be the very secret.
  JsonObject input{{"reason", reason}, {"entries", erased.entries.json()}};
  JsonObject replaced;
  for (const auto& [old, replacement] : selection.replacements) replaced[old.ref()] = replacement.ref();
  if (!replaced.empty()) input["replaced"] = std::move(replaced);
  Draft draft = Draft::of("erase", input, {{"ok", true}, {"erased", erased.entries.size()}});
  draft.written_by = kErasureWriter;
  draft.invocation.facts["episodes"] = json_strings(selection.episodes);
  return ledger.writer().alone([&](Group& group) -> Status {
    for (const auto& [old, replacement] : selection.replacements)
      WARRANT_TRY(replace_object(group.connection(), old, replacement, group.next_index()));
    WARRANT_TRY(remove_content(group.connection(), erased.entries, group.next_index()));
    for (const Digest& hash : selection.shared)
      erased.shared_objects += WARRANT_TRY(has_shared(group.connection(), hash)) ? 1 : 0;
    erased.entry = WARRANT_TRY(group.append(draft)).index;
    WARRANT_TRY(group.put({.space = std::string(kErasureSpace), .key = std::string(kUnscrubbed), .value = ""}));
    return {};
  });
}

Status scrub_if_pending(Ledger& ledger) {
  const auto pending = WARRANT_TRY(ledger.get(kErasureSpace, kUnscrubbed));
  if (!pending) return {};
  std::error_code error;
  // These are caches of agents' values and of episodes' file names, which are rebuilt from the record.
  for (const char* cache : {"dumps", "trees"}) {
    if (!error) std::filesystem::remove_all(ledger.location().folder / cache, error);
  }
  const Status scrubbed = error ? fail("cannot remove a cache: {}", error.message()) : ledger.store().scrub();
  if (!scrubbed) {
    return fail("the erasure is on the log, but its bytes may remain in the files: {}; run the same command again",
                scrubbed.error().message);
  }
  return ledger.transact([&](Transaction& transaction) -> Status {
    WARRANT_TRY(transaction.put(
        {.space = std::string(kErasureSpace), .key = std::string(kUnscrubbed), .expected = pending->version}));
    return {};
  });
}

Status list_remains(const Ledger& ledger, const TextSearch& search, Erased& erased) {
  return ledger.store().borrow([&](Connection& connection) {
    return for_each_cell(connection, [&](const StateCell& cell) {
      const bool goes = cell.content && erased.entries.contains(cell.row.entry);
      if (!goes && cell.space != kReplacedSpace && (search.in_text(cell.row.key) || search.in_text(cell.row.value))) {
        erased.remains.push_back(fmt::format("the stored {} \"{}\"", cell.space, join(split_words(cell.row.key), " ")));
      }
      return Status();
    });
  });
}

// A call may have read the text before the erasure, or brought it along, and commit after it. Gives whether all such
// calls have ended.
Result<bool> erase_latecomers(Ledger& ledger, const EraseRequest& request, Index from, Erased& erased) {
  const bool ended = WARRANT_TRY(ledger.store().await_calls_under_way(request.patience));
  Selection late = WARRANT_TRY(select(ledger, request, from));
  if (late.empty()) return ended;
  WARRANT_TRY(commit_erasure(ledger, request.reason, late));
  for (const auto& [first, last] : late.erased.entries.runs()) {
    for (Index index = first; index <= last; ++index) erased.entries.add(index);
  }
  erased.entry = late.erased.entry;
  erased.redacted += late.erased.redacted;
  erased.shared_objects += late.erased.shared_objects;
  return ended;
}

}  // namespace

Result<Erased> erase(Ledger& ledger, const EraseRequest& request) {
  const TextSearch search(request.text);
  if (!request.dry_run && trim(request.reason).empty())
    return fail("an erasure needs a reason, which stays on the log");
  if (!request.text.empty() && search.is_blank()) return fail("the text to erase is blank");
  if (!request.text.empty() && search.in_text(request.reason)) {
    return fail("the reason stays on the log for ever, so it must not hold the text that is being erased");
  }
  const Index size = WARRANT_TRY(ledger.head()).size;
  Selection selection = WARRANT_TRY(select(ledger, request, 0));
  Erased& erased = selection.erased;
  bool calls_ended = true;
  if (!request.dry_run) {
    if (!selection.empty()) WARRANT_TRY(commit_erasure(ledger, request.reason, selection));
    if (!request.text.empty() && request.entries.empty())
      calls_ended = WARRANT_TRY(erase_latecomers(ledger, request, size, erased));
    WARRANT_TRY(scrub_if_pending(ledger));
  }
  if (!calls_ended) {
    return fail("{} erased, but calls that were under way may still record the text; they are {}",
                count_of(erased.entries.size(), "entry was", "entries were"), kEraseWait.refuse().value().message);
  }
  if (!request.text.empty()) WARRANT_TRY(list_remains(ledger, search, erased));
  return std::move(erased);
}

Result<IndexSet> entries_erased_by(const Ledger& ledger, Index erasure) {
  const auto record = WARRANT_TRY(ledger.read(erasure));
  if (!record || record->erased_by || record->entry.written_by != kErasureWriter) return IndexSet();
  return IndexSet::of_erasure(WARRANT_TRY(ledger.json(record->input)));
}

Result<bool> is_scrub_pending(const Ledger& ledger) {
  return WARRANT_TRY(ledger.get(kErasureSpace, kUnscrubbed)).has_value();
}

}  // namespace warrant::ledger
