#include "serve/ui/timeline.h"

#include <algorithm>
#include <ranges>

#include "base/clock.h"
#include "base/text.h"
#include "broker/credentials.h"
#include "broker/episodes.h"
#include "ledger/erase.h"
#include "serve/session.h"
#include "serve/ui/insights.h"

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

bool is_wanted(const EntrySummary& entry, const RowQuery& query) {
  return (!query.topic || entry.topics[*query.topic]) && (query.episode.empty() || entry.episode == query.episode) &&
         std::ranges::all_of(query.words, [&](const std::string& word) { return contains(entry.words, word); });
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

void Tally::add(const EntrySummary& entry) {
  for (Counts* counts : {&whole_, &episodes_[entry.episode]}) {
    ++counts->all;
    for (std::size_t topic = 0; topic < kTopicNames.size(); ++topic)
      counts->by_topic[topic] += entry.topics[topic] ? 1 : 0;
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

Status Timeline::index_range(ledger::Index from, ledger::Index before) {
  return visit_entries(ledger_, {.from = from, .before = before},
                       [&](const EntryView& entry) { summaries_[entry.index()] = entry.summary(); });
}

Status Timeline::index_newer() {
  const auto newest = WARRANT_TRY(ledger_.list({.newest_first = true, .limit = 1}));
  const ledger::Index size = newest.empty() ? 0 : newest.front().entry.index + 1;
  const ledger::Index known = summaries_.size();
  if (known == 0) {
    summaries_.resize(size);
    oldest_ = size;
    return index_step();
  }
  if (size <= known) return {};
  // Nothing is kept until all has been read, so that a failure cannot make it pass over an erasure.
  std::vector<EntrySummary> fresh(size - known);
  std::vector<ledger::Index> erasures;
  WARRANT_TRY(visit_entries(ledger_, {.from = known, .before = size}, [&](const EntryView& entry) {
    fresh[entry.index() - known] = entry.summary();
    if (entry.tool() == "erase") erasures.push_back(entry.index());
  }));
  summaries_.insert(summaries_.end(), std::move_iterator(fresh.begin()), std::move_iterator(fresh.end()));
  for (const ledger::Index erasure : erasures) {
    last_erasure_ = erasure;
    const auto erased = ledger::entries_erased_by(ledger_, erasure);
    Status forgotten = erased ? Status() : fail(erased.error());
    for (std::size_t run = 0; forgotten && run < erased->runs().size(); ++run)
      forgotten = index_range(erased->runs()[run].first, std::min(erased->runs()[run].second + 1, size));
    if (forgotten) continue;
    summaries_.resize(known);
    return forgotten;
  }
  return {};
}

Status Timeline::index_step() {
  const ledger::Index from = oldest_ - std::min(oldest_, kEntriesInAStep);
  WARRANT_TRY(index_range(from, oldest_));
  oldest_ = from;
  return {};
}

Result<bool> Timeline::index_older() {
  const std::scoped_lock lock(mutex_);
  WARRANT_TRY(summaries_.empty() ? index_newer() : index_step());
  return oldest_ > 0;
}

Result<JsonObject> Timeline::overview() {
  const std::scoped_lock lock(mutex_);
  WARRANT_TRY(index_newer());
  Tally tally;
  for (const EntrySummary& entry : std::span(summaries_).subspan(oldest_)) tally.add(entry);
  JsonObject shown = WARRANT_TRY(tally.overview(ledger_, std::nullopt));
  shown["counting"] = oldest_ > 0;
  shown["size"] = summaries_.size();
  shown["last_erasure"] = last_erasure_;
  return shown;
}

Result<JsonObject> Timeline::insights(const std::string& episode, Timestamp since) {
  const std::scoped_lock lock(mutex_);
  WARRANT_TRY(index_newer());
  return insights_of(std::span(summaries_).subspan(oldest_), episode, since);
}

Result<std::vector<ledger::Index>> Timeline::find_in_index(const RowQuery& query) {
  const std::scoped_lock lock(mutex_);
  WARRANT_TRY(index_newer());
  const ledger::Index size = summaries_.size();
  const ledger::Index start = std::min(query.start, size);
  const ledger::Index steps = query.newer ? size - std::min(start + 1, size) : start;
  std::vector<ledger::Index> found;
  for (ledger::Index step = 1; step <= steps && found.size() <= query.limit; ++step) {
    const ledger::Index index = query.newer ? start + step : start - step;
    while (index < oldest_) WARRANT_TRY(index_step());
    if (is_wanted(summaries_[index], query)) found.push_back(index);
  }
  return found;
}

Result<JsonObject> Timeline::rows(const RowQuery& query) {
  // One row more than is asked for tells whether there are more.
  JsonArray items;
  // The store has an index of references, so such a query is answered at once however long the log is.
  if (query.reference.empty() && (query.topic || !query.words.empty())) {
    for (const ledger::Index index : WARRANT_TRY(find_in_index(query))) {
      items.emplace_back(EntryView(ledger_, index, read_existing(ledger_, index)).row());
    }
  } else {
    ledger::Filter filter{.newest_first = !query.newer};
    if (query.newer) filter.from = query.start + 1;
    if (!query.newer) filter.before = query.start;
    if (!query.topic && query.words.empty()) filter.limit = query.limit + 1;
    if (!query.episode.empty()) filter.episode = query.episode;
    if (!query.reference.empty()) filter.reference = query.reference;
    WARRANT_TRY(visit_entries(ledger_, filter, [&](const EntryView& entry) {
      if (items.size() <= query.limit && (filter.limit || is_wanted(entry.summary(), query)))
        items.emplace_back(entry.row());
    }));
  }
  const bool more = items.size() > query.limit;
  if (more) items.pop_back();
  if (query.newer) std::ranges::reverse(items);
  return JsonObject{{"items", std::move(items)}, {"more", more}};
}

}  // namespace warrant::serve
