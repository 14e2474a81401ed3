// An entry of the log as the operator's page shows it.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string_view>

#include "base/json.h"
#include "base/result.h"
#include "ledger/ledger.h"

namespace warrant::serve {

// What the timeline can be narrowed to, by the names that the page uses.
enum Topic : std::uint8_t { kClaimsTopic, kChangesTopic, kRunsTopic, kProblemsTopic, kRejectedTopic };
inline constexpr std::array<std::string_view, 5> kTopicNames{"claims", "changes", "runs", "problems", "rejected"};
using Topics = std::bitset<kTopicNames.size()>;

// An entry that cannot be read is shown as broken, in its place: it must not hide the others.
class EntryView {
 public:
  EntryView(const ledger::Ledger& ledger, ledger::Index index, Result<ledger::Record> record);

  [[nodiscard]] ledger::Index index() const { return index_; }
  [[nodiscard]] const std::string& episode() const { return record_.invocation.episode; }
  [[nodiscard]] Topics topics() const { return topics_; }
  // One line of the timeline.
  [[nodiscard]] JsonObject row() const;
  // The row, and all that is shown when it is opened.
  [[nodiscard]] JsonObject detail() const;

 private:
  void classify();
  [[nodiscard]] JsonObject load(const ledger::Object& object) const;
  [[nodiscard]] JsonArray changes() const;
  [[nodiscard]] JsonArray texts(const JsonObject& output) const;

  const ledger::Ledger& ledger_;
  ledger::Index index_;
  ledger::Record record_;
  std::string outcome_;
  std::string note_;
  Topics topics_;
};

}  // namespace warrant::serve
