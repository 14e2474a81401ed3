#include "ledger/audit.h"

#include <algorithm>
#include <future>
#include <map>
#include <unordered_set>
#include <utility>

#include "base/text.h"
#include "ledger/erase.h"
#include "ledger/examine.h"
#include "ledger/proof/encoding.h"
#include "ledger/proof/merkle.h"
#include "ledger/proof/note.h"
#include "ledger/proof/own_entries.h"
#include "ledger/store/keys.h"
#include "ledger/store/pages.h"
#include "ledger/stored_knowledge.h"

namespace warrant::ledger {

struct AuditPosition {
  Index next = 0;
  Frontier tree;
  Digest last{};
  Digest signatures{};
  KeyChain keys;
  std::uint64_t erased = 0;
  std::uint64_t objects = 0;
};

namespace {

constexpr std::size_t kProblemsShown = 100;
// Bounds on what is remembered to save work; past them an audit is slower, and no less thorough.
constexpr std::size_t kRememberedObjects = 65536;
constexpr std::size_t kRememberedErasures = 256;

std::string name_entries(Index first, Index last) {
  return first == last ? fmt::format("entry {}", first) : fmt::format("entries {} to {}", first, last);
}

Result<std::vector<std::string>> check_storage(Store& store) {
  std::vector<std::string> faults = WARRANT_TRY(store.check_pages());
  // Reading a row checks it.
  WARRANT_TRY(store.borrow(
      [](Connection& connection) { return for_each_cell(connection, [](StateCell&) { return Status(); }); }));
  return faults;
}

class Auditor {
 public:
  Auditor(const Ledger& ledger, const AuditOptions& options, std::optional<Checkpoint> kept)
      : ledger_(ledger),
        options_(options),
        kept_(std::move(kept)),
        at_(options.resume ? *options.resume : AuditPosition()) {}

  Status check_log() {
    // An erasure that is made while we read lies past the checkpoint that we began with.
    do {
      WARRANT_TRY(check_up_to_head());
    } while (report_.ok() && newest_erasure_ >= at_.next);
    if (!at_.keys.empty()) check_known_keys();
    if (kept_) check_kept_checkpoint();
    return {};
  }

  void problem(std::optional<Index> entry, std::string kind, std::string detail) {
    if (report_.problems.size() < kProblemsShown) {
      report_.problems.push_back({entry, std::move(kind), std::move(detail)});
    } else {
      ++unshown_;
    }
  }

  AuditReport finish() && {
    report_.entries = at_.next;
    report_.erased = at_.erased;
    report_.objects = at_.objects;
    if (unshown_ > 0) report_.notes.push_back(fmt::format("{} not shown", count_of(unshown_, "more problem")));
    if (report_.ok()) report_.resume = std::make_shared<const AuditPosition>(std::move(at_));
    return std::move(report_);
  }

 private:
  Status check_up_to_head() {
    HeadRow head;
    Index stored = 0;
    WARRANT_TRY(ledger_.store().snapshot([&](Connection& connection) -> Status {
      head = WARRANT_TRY(read_head(connection, ledger_.store().name()));
      const auto last = WARRANT_TRY(read_entries(connection, {.newest_first = true, .limit = 1}));
      stored = last.empty() ? 0 : last[0].index + 1;
      return {};
    }));
    report_.checkpoint = head.checkpoint;
    report_.key = head.key;
    WARRANT_TRY(check_entries(stored));
    const auto claimed = Checkpoint::peek(head.checkpoint);
    const std::uint64_t size = std::max(claimed ? claimed->size : stored, at_.next);
    if (size > stored) {
      problem(stored, "missing", fmt::format("the log is cut short: it lacks {}", name_entries(stored, size - 1)));
    } else if (tree_known_) {
      WARRANT_TRY(check_head(head));
    }
    return {};
  }

  Status check_entries(Index end) {
    const auto check_stretch = [&](const Stretch& stretch) -> Status {
      for (const Examined& entry : stretch) WARRANT_TRY(check_entry(entry));
      if (options_.progress) options_.progress(at_.next, end);
      return {};
    };
    Status status = examine_log(ledger_.store(), at_.next, end, check_stretch);
    if (status || status.error().code != kDamaged) return status;
    // The database cannot read one of its pages. Going on singly finds the first entry that is lost with it.
    for (Index before = end; at_.next < end && at_.next != before;) {
      before = at_.next;
      if (!examine_log(ledger_.store(), before, before + 1, check_stretch)) break;
    }
    problem(at_.next, "storage",
            fmt::format("the log cannot be read from entry {} on: {}", at_.next, status.error().message));
    tree_known_ = false;
    return {};
  }

  Status check_entry(const Examined& examined) {
    const EntryRow& row = examined.row;
    const Result<Entry>& entry = examined.entry;
    if (row.index != at_.next) {
      problem(at_.next, "missing", fmt::format("the log lacks {}", name_entries(at_.next, row.index - 1)));
      tree_known_ = last_known_ = false;
    }
    at_.next = row.index + 1;
    if (!entry) {
      const bool moved = entry.error().code == kOutOfOrder;
      problem(row.index, moved ? "reordered" : "changed",
              fmt::format("entry {}: {}", row.index, entry.error().message));
      if (moved || sha256(row.body) != row.hash) {
        tree_known_ = last_known_ = false;
        return {};
      }
    } else if (last_known_ && entry->previous != at_.last) {
      const Index earlier = row.index == 0 ? 0 : row.index - 1;
      problem(earlier, "rewritten",
              fmt::format("entry {} is not the one that entry {} was written after", earlier, row.index));
      tree_known_ = false;
    }
    extend_tree(row);
    if (!entry) return {};
    Status content = row.erased_by ? check_erasure(*entry, *row.erased_by) : check_content(examined);
    if (content || (content.error().code != kDamaged && content.error().code != kUnaccounted)) return content;
    problem(row.index, "changed", fmt::format("entry {}: {}", row.index, content.error().message));
    return {};
  }

  void extend_tree(const EntryRow& row) {
    at_.last = row.hash;
    last_known_ = true;
    if (!tree_known_) return;
    // A forger's tree differs from the stored one from here on, and the signatures will say where the forgery is.
    if (at_.tree.append(leaf_hash(row.hash.view())) != row.tree && !stale_node_) stale_node_ = row.index;
    if (!row.signature.empty()) at_.signatures = fold_signature(at_.signatures, row.signature);
    if (kept_ && kept_->size == at_.tree.size()) root_at_kept_ = at_.tree.root();
  }

  Status check_content(const Examined& examined) {
    const Entry& entry = *examined.entry;
    at_.objects += examined.objects;
    for (const Object& object : examined.shared) {
      if (sound_.size() >= kRememberedObjects) sound_.clear();
      if (const Status stored = check_stored(ledger_, object, sound_); !stored) {
        const auto again = WARRANT_TRY(ledger_.read(entry.index));
        return again && again->erased_by ? check_erasure(entry, *again->erased_by) : fail(stored.error());
      }
    }
    if (entry.index != 0 && entry.written_by != kHandoverWriter) return {};
    const auto input = ledger_.json(WARRANT_TRY(ledger_.read(entry.index)).value_or(Record()).input);
    const Status extended = input ? at_.keys.extend(entry, *input) : fail(input.error());
    return extended ? extended : fail_with(kUnaccounted, "{}", extended.error().message);
  }

  Status check_erasure(const Entry& entry, Index by) {
    if (!erasures_.contains(by)) {
      IndexSet covered = WARRANT_TRY(entries_erased_by(ledger_, by));
      if (erasures_.size() == kRememberedErasures) erasures_.clear();
      erasures_.emplace(by, std::move(covered));
    }
    if (by <= entry.index || is_ledgers_own(entry) || !erasures_.at(by).contains(entry.index)) {
      return fail_with(kUnaccounted, "its content is missing, and no erasure accounts for it");
    }
    ++at_.erased;
    newest_erasure_ = std::max(newest_erasure_, by);
    return {};
  }

  Status check_head(const HeadRow& head) {
    if (at_.keys.empty()) {
      problem(0, "signature", "the first entry names no key, so no signature can be checked");
      return {};
    }
    const PublicKey& key = at_.keys.key_at(at_.next);
    const auto checkpoint = Checkpoint::open(head.checkpoint, key);
    const bool signed_tree = checkpoint && checkpoint->size == at_.next && checkpoint->root == at_.tree.root();
    const bool whole = signed_tree && head.signatures == at_.signatures;
    if (!whole && WARRANT_TRY(locate_forgery())) return {};
    if (!whole || head.key != key.text() || head.peaks != at_.tree.peaks()) {
      problem(
          at_.next - 1, "signature",
          fmt::format("the checkpoint after entry {} is damaged: {}", at_.next - 1,
                      checkpoint ? "what is stored with it does not match the entries" : checkpoint.error().message));
    } else if (stale_node_) {
      problem(stale_node_, "changed", fmt::format("entry {}: its nodes of the tree have been changed", *stale_node_));
    }
    return {};
  }

  // Verifies every stored signature. The first that fails, with the last that held, brackets the forgery.
  Result<bool> locate_forgery() {
    Frontier tree;
    Index vouched = 0;
    std::optional<Index> failed;
    WARRANT_TRY(for_each_page(ledger_.store(), {.before = at_.next}, [&](std::vector<EntryRow>& page) {
      for (auto row = page.begin(); row != page.end() && !failed; ++row) {
        tree.append(leaf_hash(row->hash.view()));
        if (row->signature.empty()) continue;
        const PublicKey& key = at_.keys.key_at(row->index);
        if (verify_signature(key.bytes, Checkpoint{key.name, tree.size(), tree.root()}.text(), row->signature)) {
          vouched = tree.size();
        } else {
          failed = row->index;
        }
      }
      return Status();
    }));
    if (vouched == at_.next) return false;
    problem(
        vouched, "signature",
        fmt::format("the log's key has not signed {}: rewritten, signed by another key, or the signature is damaged",
                    name_entries(vouched, failed.value_or(at_.next - 1))));
    return true;
  }

  template <typename Test>
  [[nodiscard]] bool any_key(Test test) const {
    return std::ranges::any_of(at_.keys.keys(), test, &Handover::successor);
  }

  void check_known_keys() {
    if (options_.key && !any_key([&](const PublicKey& key) { return key.text() == *options_.key; })) {
      problem(0, "signature",
              "the given key has never signed this log: it is another log, or all of it was signed anew");
    }
    const Location& location = ledger_.location();
    if (location.url.empty() && !key_files(location.folder).empty() &&
        !any_key([&](const PublicKey& key) { return has_key(location.folder, key); })) {
      problem(0, "signature", "the signing key in the state folder is not this log's: all of the log was signed anew");
    }
  }

  void check_kept_checkpoint() {
    if (!any_key([&](const PublicKey& key) { return Checkpoint::open(*options_.checkpoint, key).has_value(); })) {
      problem({}, "checkpoint",
              "no key of this log has signed the kept checkpoint: it is of another log, or has been changed");
    } else if (kept_->size > at_.next) {
      problem(at_.next, "truncated",
              fmt::format("the log has been truncated: the kept checkpoint also covers {}",
                          name_entries(at_.next, kept_->size - 1)));
    } else if (root_at_kept_ != kept_->root) {
      problem({}, "rewritten",
              fmt::format("the first {} are not those that the kept checkpoint covers",
                          count_of(kept_->size, "entry", "entries")));
    }
  }

  static constexpr std::string_view kUnaccounted = "unaccounted";

  const Ledger& ledger_;
  const AuditOptions& options_;
  std::optional<Checkpoint> kept_;
  AuditPosition at_;
  AuditReport report_;
  std::uint64_t unshown_ = 0;

  // After a gap or a broken header the tree cannot be rebuilt, and the next entry's link has nothing to be held
  // against.
  bool tree_known_ = true;
  bool last_known_ = true;
  std::optional<Index> stale_node_;
  std::optional<Digest> root_at_kept_;
  std::unordered_set<Digest> sound_;
  std::map<Index, IndexSet> erasures_;
  Index newest_erasure_ = 0;
};

}  // namespace

Result<AuditReport> audit(const Ledger& ledger, const AuditOptions& options) {
  if (options.checkpoint && options.resume)
    return fail("an audit against a kept checkpoint must start at the beginning");
  std::optional<Checkpoint> kept;
  if (options.checkpoint) kept = WARRANT_TRY(Checkpoint::peek(*options.checkpoint));
  std::future<Result<std::vector<std::string>>> storage;
  if (options.storage && !options.resume)
    storage = std::async(std::launch::async, check_storage, std::ref(ledger.store()));

  Auditor auditor(ledger, options, std::move(kept));
  const auto note_damage = [&](const Error& error) -> Status {
    if (error.code != kDamaged) return fail(error);
    auditor.problem({}, "storage", error.message);
    return {};
  };
  if (const Status log = auditor.check_log(); !log) WARRANT_TRY(note_damage(log.error()));
  if (storage.valid()) {
    const auto faults = storage.get();
    if (!faults) WARRANT_TRY(note_damage(faults.error()));
    for (const std::string& fault : faults.value_or(std::vector<std::string>())) {
      auditor.problem({}, "storage",
                      fmt::format("{} is damaged: {}", ledger.store().name(), join(split_words(fault), " ")));
    }
  }
  AuditReport report = std::move(auditor).finish();
  for (std::string& note : ledger.store().notes()) report.notes.push_back(std::move(note));
  if (is_scrub_pending(ledger).value_or(false)) {
    report.notes.emplace_back(
        "an erasure has not finished, so erased bytes may remain in the files; run the `erase` again");
  }
  return report;
}

JsonObject audit_json(const AuditReport& report) {
  JsonArray problems;
  for (const Problem& problem : report.problems) {
    problems.push_back(
        {{"entry", problem.entry ? Json(*problem.entry) : Json()}, {"kind", problem.kind}, {"detail", problem.detail}});
  }
  return {{"ok", report.ok()},         {"entries", report.entries},       {"erased", report.erased},
          {"objects", report.objects}, {"problems", std::move(problems)}, {"notes", json_strings(report.notes)},
          {"key", report.key},         {"checkpoint", report.checkpoint}};
}

}  // namespace warrant::ledger
