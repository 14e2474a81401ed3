#include "serve/ui/timeline.h"

#include <algorithm>
#include <ranges>

#include "base/clock.h"
#include "base/text.h"
#include "broker/credentials.h"
#include "broker/episodes.h"
#include "serve/session.h"

namespace warrant::serve {
namespace {

// Small enough that a request hardly notices waiting for one step.
constexpr ledger::Index kEntriesInAStep = 250;

Result<ledger::Record> read_existing(const ledger::Ledger& ledger, ledger::Index index) {
  auto record = WARRANT_TRY(ledger.read(index));
  if (!record) return fail("entry {} is missing", index);
  return *std::move(record);
}

// For each effect, the grant of the newest token, which is the one an agent is likely to be using.
Result<JsonArray> episode_budgets(const ledger::Ledger& ledger, const std::vector<broker::Credential>& credentials,
                                  const std::string& episode) {
  broker::Caller merged{.kind = broker::Caller::Kind::kToken, .episode = episode};
  for (const broker::Credential& credential : credentials) {
    if (credential.caller.episode != episode) continue;
    for (const broker::Grant& grant : credential.caller.grants) {
      std::erase_if(merged.grants,
                    [&](const auto& older) { return older.effect == grant.effect && older.scope == grant.scope; });
      merged.grants.push_back(grant);
    }
  }
  JsonArray shown;
  for (const broker::Budget& budget : WARRANT_TRY(broker::budgets(ledger, merged)))
    shown.emplace_back(describe(budget));
  return shown;
}

}  // namespace

Status visit_entries(const ledger::Ledger& ledger, const ledger::Filter& filter,
                     const std::function<void(const EntryView&)>& visit) {
  std::size_t visited = 0;
  const Status scanned = ledger.scan(filter, [&](ledger::Record& record) -> Status {
    const ledger::Index index = record.entry.index;
    visit(EntryView(ledger, index, std::move(record)));
    ++visited;
    return {};
  });
  if (scanned) return {};
  // A scan stops at damage, so the rest are read one at a time.
  const auto summaries = WARRANT_TRY(ledger.list(filter));
  for (; visited < summaries.size(); ++visited) {
    const ledger::Index index = summaries[visited].entry.index;
    visit(EntryView(ledger, index, read_existing(ledger, index)));
  }
  return {};
}

void Tally::add(const EntryView& entry) {
  for (Counts* counts : {&whole_, &episodes_[entry.episode()]}) {
    ++counts->all;
    for (std::size_t topic = 0; topic < kTopicNames.size(); ++topic)
      counts->by_topic[topic] += entry.topics()[topic] ? 1 : 0;
  }
}

JsonObject Tally::Counts::json() const {
  JsonObject shown{{"all", all}};
  for (std::size_t topic = 0; topic < kTopicNames.size(); ++topic) shown[kTopicNames[topic]] = by_topic[topic];
  return shown;
}

Result<JsonObject> Tally::overview(const ledger::Ledger& ledger, const std::optional<std::string>& only) const {
  const auto credentials = WARRANT_TRY(broker::list_credentials(ledger));
  auto episodes = WARRANT_TRY(broker::list_episodes(ledger));
  std::ranges::sort(episodes, std::greater{}, &broker::Episode::created);
  JsonArray shown;
  for (const broker::Episode& episode : episodes) {
    if (only && episode.id != *only) continue;
    JsonArray budgets = WARRANT_TRY(episode_budgets(ledger, credentials, episode.id));
    const auto counts = episodes_.find(episode.id);
    shown.emplace_back(JsonObject{{"id", episode.id},
                                  {"location", episode.removed ? std::string("Removed") : episode.worktree.string()},
                                  {"counts", (counts != episodes_.end() ? counts->second : Counts()).json()},
                                  {"budgets", std::move(budgets)}});
  }
  JsonObject overview{{"episodes", std::move(shown)}};
  if (only) return overview;
  const ledger::Location& location = ledger.location();
  overview["whole"] =
      JsonObject{{"id", ""},
                 {"location", location.url.empty() ? location.folder.string() : std::string("PostgreSQL")},
                 {"counts", whole_.json()},
                 {"budgets", JsonArray()}};
  return overview;
}

JsonObject describe_audit(const Result<ledger::AuditReport>& report) {
  if (!report) return {{"status", "unchecked"}, {"detail", report.error().message}};
  if (!report->ok()) {
    const ledger::Problem& first = report->problems.front();
    const std::string place = first.entry ? fmt::format("Entry #{}: ", *first.entry) : "";
    return {{"status", "broken"}, {"detail", place + first.detail + ". Run `warrant audit`."}, {"key", report->key}};
  }
  return {{"status", "intact"},
          {"entries", report->entries},
          {"time", now().time_since_epoch().count()},
          {"key", report->key}};
}

std::uint32_t Timeline::episode_number(const std::string& episode) {
  return episode_numbers_.try_emplace(episode, static_cast<std::uint32_t>(episode_numbers_.size())).first->second;
}

Status Timeline::index_range(ledger::Index from, ledger::Index before) {
  // Counted only once the whole range has been read, so that trying again counts nothing twice.
  Tally tally = tally_;
  WARRANT_TRY(visit_entries(ledger_, {.from = from, .before = before}, [&](const EntryView& entry) {
    if (entry.index() >= marks_.size()) marks_.resize(entry.index() + 1);
    marks_[entry.index()] = {episode_number(entry.episode()), entry.topics()};
    tally.add(entry);
  }));
  tally_ = std::move(tally);
  return {};
}

Status Timeline::index_newer() {
  const auto newest = WARRANT_TRY(ledger_.list({.newest_first = true, .limit = 1}));
  const ledger::Index size = newest.empty() ? 0 : newest.front().entry.index + 1;
  const ledger::Index known = marks_.size();
  if (known == 0) {
    marks_.resize(size);
    oldest_ = size;
    return index_step();
  }
  Status indexed = size > known ? index_range(known, size) : Status();
  if (!indexed) marks_.resize(known);
  return indexed;
}

Status Timeline::index_step() {
  const ledger::Index from = oldest_ - std::min(oldest_, kEntriesInAStep);
  WARRANT_TRY(index_range(from, oldest_));
  oldest_ = from;
  return {};
}

Result<bool> Timeline::index_older() {
  const std::scoped_lock lock(mutex_);
  WARRANT_TRY(marks_.empty() ? index_newer() : index_step());
  return oldest_ > 0;
}

Result<JsonObject> Timeline::overview() {
  const std::scoped_lock lock(mutex_);
  WARRANT_TRY(index_newer());
  JsonObject shown = WARRANT_TRY(tally_.overview(ledger_, std::nullopt));
  shown["counting"] = oldest_ > 0;
  return shown;
}

Result<std::vector<ledger::Index>> Timeline::find_by_topic(const RowQuery& query) {
  const std::scoped_lock lock(mutex_);
  WARRANT_TRY(index_newer());
  const std::uint32_t episode = episode_number(query.episode);
  std::vector<ledger::Index> found;
  for (ledger::Index end = std::min<ledger::Index>(query.before, marks_.size()); end > 0 && found.size() <= query.limit;
       --end) {
    while (end <= oldest_) WARRANT_TRY(index_step());
    const Mark& mark = marks_[end - 1];
    if (mark.topics[*query.topic] && (query.episode.empty() || mark.episode == episode)) found.push_back(end - 1);
  }
  return found;
}

Result<JsonObject> Timeline::rows(const RowQuery& query) {
  // One row more than is asked for tells whether there are more.
  JsonArray items;
  if (query.topic) {
    for (const ledger::Index index : WARRANT_TRY(find_by_topic(query))) {
      items.emplace_back(EntryView(ledger_, index, read_existing(ledger_, index)).row());
    }
  } else {
    ledger::Filter filter{.before = query.before, .newest_first = true, .limit = query.limit + 1};
    if (!query.episode.empty()) filter.episode = query.episode;
    WARRANT_TRY(visit_entries(ledger_, filter, [&](const EntryView& entry) { items.emplace_back(entry.row()); }));
  }
  const bool more = items.size() > query.limit;
  if (more) items.pop_back();
  return JsonObject{{"items", std::move(items)}, {"more", more}};
}

}  // namespace warrant::serve
