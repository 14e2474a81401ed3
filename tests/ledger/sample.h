// Entries to fill a log with, and ways to meddle with one.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/text.h"
#include "ledger/audit.h"
#include "ledger/ledger.h"
#include "ledger/store/store.h"
#include "support/results.h"

namespace warrant::ledger {

using test::error_of;
using test::must;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

inline Draft sample(std::string_view claim, std::string episode = "", std::string reference = "") {
  Draft draft = Draft::of("check_claim", {{"claim", claim}}, {{"status", "verified"}, {"said", claim}});
  draft.written_by = "coordinator:mcp";
  draft.invocation.episode = std::move(episode);
  draft.invocation.reference = std::move(reference);
  draft.add_effect(
      {.name = "Claims.Check", .scope = "worktree", .cost = 1, .request = std::string(claim), .result = "verified"});
  draft.attachments.push_back({"knowledge", Object::of("test/knowledge", "name,price\ntent,310\n")});
  return draft;
}

// Each in a commit of its own.
inline void append_samples(Ledger& ledger, int count) {
  for (int i = 0; i < count; ++i) must(ledger.append(sample(fmt::format("claim {}", i), i % 2 == 0 ? "even" : "odd")));
}

inline Record read_entry(const Ledger& ledger, Index index) { return must(ledger.read(index)).value(); }

// Behind the ledger's back.
inline void run_sql(const Ledger& ledger, std::string_view statements, const Params& params = {}) {
  must(ledger.store().write([&](Connection& connection) -> Status {
    for (const std::string_view sql : split(statements, ';')) WARRANT_TRY(connection.execute(sql, params));
    return connection.commit();
  }));
}

// Empty for a sound log.
inline std::string audit_problems(const Ledger& ledger, const AuditOptions& options = {}) {
  std::string details;
  for (const Problem& problem : must(audit(ledger, options)).problems) details += problem.detail + '\n';
  return details;
}

inline std::map<std::string, std::string> files_in(const Path& folder) {
  std::map<std::string, std::string> files;
  for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
    if (file.is_regular_file()) files[file.path().filename()] = must(read_file(file.path()));
  }
  return files;
}

}  // namespace warrant::ledger
