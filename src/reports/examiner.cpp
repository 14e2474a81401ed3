#include "reports/examiner.h"

#include <future>

#include "base/text.h"

namespace warrant::reports {
namespace {

// A daemon sees episodes come and go. Forgetting one costs only a second reading.
constexpr std::size_t kEpisodesKept = 64;

Result<broker::Episode> known_episode(const ledger::Ledger& ledger, std::string_view id) {
  if (auto episode = WARRANT_TRY(broker::find_episode(ledger, id))) return std::move(*episode);
  std::vector<std::string> ids;
  for (broker::Episode& episode : WARRANT_TRY(broker::list_episodes(ledger))) ids.push_back(std::move(episode.id));
  const auto near = near_names(id, ids, 1);
  return fail("there is no episode \"{}\"; {}", id,
              near.empty() ? "see `warrant episode list`" : fmt::format("did you mean \"{}\"?", near[0]));
}

}  // namespace

Result<std::shared_ptr<Examination>> Examiner::examine(std::string_view id, std::string report, Period period) {
  broker::Episode episode = WARRANT_TRY(known_episode(ledger_, id));
  if (refresh_ && !period.before && !episode.removed) WARRANT_TRY(refresh_(episode));
  std::shared_ptr<const Activity> activity = WARRANT_TRY(audited_activity(episode.id, period));
  if (period.agent_start) activity = std::make_shared<const Activity>(activity->of_agent(*period.agent_start));
  if (period.since_last_prompt && activity->last_prompt) {
    activity = std::make_shared<const Activity>(activity->since(*activity->last_prompt));
  }
  return std::make_shared<Examination>(Inquiry(ledger_, std::move(episode), std::move(activity)), std::move(report));
}

Result<std::shared_ptr<const Activity>> Examiner::audited_activity(const std::string& episode, const Period& period) {
  const std::scoped_lock lock(mutex_);
  const ledger::Index end = period.before.value_or(WARRANT_TRY(ledger_.head()).size);
  auto audit = std::async(std::launch::async, [&] { return ledger::audit(ledger_, {.resume = audited_}); });

  const bool continues = !period.before && known_.contains(episode);
  auto activity = continues ? std::make_shared<Activity>(*known_.at(episode)) : std::make_shared<Activity>();
  const Status read = activity->catch_up(ledger_, episode, end);

  const ledger::AuditReport report = WARRANT_TRY(audit.get());
  if (!report.ok()) {
    return fail_with(kBrokenLog, "the log fails its audit, so it verifies nothing: {}; see `warrant audit`",
                     report.problems[0].detail);
  }
  WARRANT_TRY(read);
  audited_ = report.resume;
  if (!continues && known_.size() == kEpisodesKept) known_.clear();
  if (!period.before) known_[episode] = activity;
  return activity;
}

}  // namespace warrant::reports
