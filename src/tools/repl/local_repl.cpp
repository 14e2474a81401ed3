#include "tools/repl/local_repl.h"

#include <utility>

#include "broker/call/access.h"
#include "broker/credentials.h"
#include "broker/episodes.h"
#include "knowledge/live_knowledge.h"
#include "ledger/store/store.h"

namespace warrant::tools {

Result<std::unique_ptr<LocalRepl>> LocalRepl::open(LocalReplOptions options) {
  std::unique_ptr<LocalRepl> repl(new LocalRepl(std::move(options)));
  const LocalReplOptions& given = repl->options_;
  // Whatever the user named is looked at now, so that a mistake is reported before the first request.
  const bool names_something = !given.runtime.knowledge.empty() || !given.runtime.program.empty() ||
                               !given.episode.empty() || !given.token.empty() || !given.name.empty();
  if (names_something) WARRANT_TRY(repl->connect());
  if (given.name.empty()) {
    repl->session_.emplace(static_cast<machine::Effects&>(*repl), given.session);
  } else {
    WARRANT_TRY(repl->resume());
  }
  return repl;
}

Result<Json> LocalRepl::perform(std::string_view /*effect*/, std::string_view operation, const Json& arguments) {
  WARRANT_TRY(connect());
  return door_->perform(caller_, operation, arguments);
}

Status LocalRepl::connect() {
  if (door_) return {};
  runtime_ = WARRANT_TRY(Runtime::open(options_.runtime));
  ledger_ = runtime_->ledger();
  caller_ = WARRANT_TRY(identify(*ledger_));
  ReplPlace place;
  if (options_.episode.empty() && options_.token.empty()) {
    place.own_folder = options_.folder;
    place.load_knowledge = [this](const std::string& source) { return load_knowledge(source); };
    place.load_program = [this](const Path& program) { return load_program(program); };
  } else {
    place.bench = std::make_shared<const Workbench>(options_.runtime.worktree);
  }
  door_.emplace(ledger_, place, [this]() -> broker::Broker& { return runtime_->broker(); });
  return {};
}

Result<broker::Caller> LocalRepl::identify(const ledger::Ledger& ledger) const {
  if (options_.token.empty()) {
    if (!options_.episode.empty()) WARRANT_TRY(broker::live_episode(ledger, options_.episode));
    return broker::Caller::the_operator(options_.episode);
  }
  broker::Authentication checked = WARRANT_TRY(broker::authenticate(ledger, options_.token));
  if (checked.status != broker::Authentication::Status::kValid) {
    return fail("the token in WORLD_SESSION is unknown, expired or revoked; mint another with `warrant session mint`");
  }
  if (!options_.episode.empty() && options_.episode != checked.caller.episode) {
    return fail("the token in WORLD_SESSION is not for the episode {}", options_.episode);
  }
  return std::move(checked.caller);
}

Status LocalRepl::load_knowledge(const std::string& source) {
  std::vector<std::string>& sources = options_.runtime.knowledge;
  if (std::ranges::count(sources, source) > 0) {
    WARRANT_TRY(runtime_->knowledge()->refresh());
    return {};
  }
  WARRANT_TRY(runtime_->knowledge()->add(source));
  sources.push_back(source);
  return {};
}

// A program brings tools and a policy of its own, so the runtime is made afresh.
Status LocalRepl::load_program(const Path& program) {
  RuntimeOptions changed = options_.runtime;
  changed.program = program;
  runtime_ = WARRANT_TRY(Runtime::open(changed));
  options_.runtime = std::move(changed);
  return {};
}

Status LocalRepl::resume() {
  WARRANT_TRY(broker::check_label("session's name", options_.name));
  const std::string owner = fmt::format("{} name {}", broker::account_of(caller_), options_.name);
  name_lock_ = WARRANT_TRY(ledger_->store().lock("repl " + owner, {}));
  if (!name_lock_.held())
    return fail("the session {} is open in another REPL; quit that one, or choose another name", options_.name);
  const SavedSession saved(owner);
  options_.session.journal = {
      .add = [=,
              this](const JsonObject& step) { return store({saved.addition(saved_steps_, step)}, saved_steps_ + 1); },
      .clear = [=, this] { return store(saved.removals(saved_steps_), 0); }};
  session_.emplace(static_cast<machine::Effects&>(*this), options_.session);
  for (;; ++saved_steps_) {
    const std::optional<std::string> row = WARRANT_TRY(saved.read(*ledger_, saved_steps_));
    if (!row) return {};
    const Status restored = session_->restore(WARRANT_TRY(SavedSession::decode(*row)));
    if (!restored) options_.runtime.warn(restored.error().message);
  }
}

Status LocalRepl::store(const std::vector<ledger::StateWrite>& writes, std::size_t steps) {
  WARRANT_TRY(ledger_->transact([&](ledger::Transaction& transaction) -> Status {
    for (const ledger::StateWrite& write : writes) WARRANT_TRY(transaction.put(write));
    return {};
  }));
  saved_steps_ = steps;
  return {};
}

}  // namespace warrant::tools
