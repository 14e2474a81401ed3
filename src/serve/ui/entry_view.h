// An entry of the log as the operator's page shows it.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "ledger/ledger.h"
#include "serve/ui/change_view.h"
#include "serve/ui/claim_view.h"

namespace warrant::serve {

// What the timeline can be narrowed to, by the names that the page uses.
enum Topic : std::uint8_t { kClaimsTopic, kChangesTopic, kRunsTopic, kProblemsTopic, kRejectedTopic };
inline constexpr std::array<std::string_view, 5> kTopicNames{"claims", "changes", "runs", "problems", "rejected"};
using Topics = std::bitset<kTopicNames.size()>;

// What is kept of each entry, so that counting, searching and the overview need not read the log again.
struct EntrySummary {
  ledger::Index index = 0;
  Timestamp time{};
  std::string episode;
  Topics topics;
  std::string words;     // What a search looks through, with its case folded.
  std::string decision;  // Of a reply.
  std::vector<Finding> findings;
};

// An entry that cannot be read is shown as broken, in its place: it must not hide the others.
class EntryView {
 public:
  EntryView(const ledger::Ledger& ledger, ledger::Index index, Result<ledger::Record> record);

  [[nodiscard]] ledger::Index index() const { return index_; }
  [[nodiscard]] const std::string& tool() const { return record_.invocation.tool; }
  [[nodiscard]] EntrySummary summary() const;
  // One line of the timeline.
  [[nodiscard]] JsonObject row() const;
  // The row, and all that is shown when it is opened.
  [[nodiscard]] JsonObject detail(Diffs diffs) const;
  [[nodiscard]] std::optional<JsonObject> change(std::size_t position) const;

 private:
  void classify();
  [[nodiscard]] JsonObject load(const ledger::Object& object) const;
  [[nodiscard]] JsonArray texts() const;

  const ledger::Ledger& ledger_;
  ledger::Index index_;
  ledger::Record record_;
  JsonObject input_;
  JsonObject output_;
  std::string outcome_;
  std::string note_;
  Topics topics_;
};

}  // namespace warrant::serve
