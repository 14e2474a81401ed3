#include "worktree/episode_fixture.h"

#include <filesystem>
#include <stdexcept>
#include <utility>

#include "broker/credentials.h"
#include "tools/worktree/worktree_tools.h"

namespace warrant::test {

EpisodeTest::EpisodeTest() {
  options.run.timeout = std::chrono::minutes(5);
  scratch.write("repo/README.md", "hello\n");
  scratch.write("repo/.gitignore", "build/\n*.log\n");
  git({"init", "--quiet", "--initial-branch=main"});
  commit_all();
}

std::string EpisodeTest::git(std::vector<std::string> arguments, std::string_view folder) const {
  arguments.insert(arguments.begin(), {"git", "-C", std::string(folder)});
  const os::Finished finished = scratch.run(arguments);
  if (!finished.succeeded()) throw std::runtime_error(finished.err);
  return finished.out;
}

void EpisodeTest::commit_all() const {
  git({"add", "--all"});
  git({"commit", "--quiet", "-m", "Add files"});
}

void EpisodeTest::start_episode() {
  root = text_at(scratch.warrant_json({"episode", "new", "ep", "--repo", "repo", "--json"}), "worktree");
  open_broker();
}

void EpisodeTest::attach_episode() {
  root = text_at(scratch.warrant_json({"episode", "attach", "ep", "--dir", "repo", "--json"}), "worktree");
  open_broker();
}

void EpisodeTest::open_broker() {
  if (!ledger) ledger = must(ledger::Ledger::open({scratch / "state"}));
  broker::ToolTable table;
  must(tools::add_worktree_tools(table, ledger, options));
  door = must(broker::Broker::open(ledger, std::move(table)));
}

broker::Caller EpisodeTest::token(const std::vector<std::string>& grants, std::string episode) const {
  broker::MintRequest request;
  request.episode = std::move(episode);
  for (const std::string& grant : grants) request.grants.push_back(must(broker::Grant::parse(grant)));
  return must(broker::mint(*ledger, request)).credential.caller;
}

JsonObject EpisodeTest::call(std::string tool, JsonObject arguments) {
  return must(door->call(caller, {.tool = std::move(tool), .arguments = std::move(arguments)})).body;
}

std::string EpisodeTest::refusal(std::string tool, JsonObject arguments) {
  const JsonObject result = call(std::move(tool), std::move(arguments));
  return std::string(string_at(result, "refused").value_or("(it was not refused)"));
}

bool EpisodeTest::has(std::string_view path) const {
  return std::filesystem::exists(std::filesystem::symlink_status(root / path));
}

ledger::Record EpisodeTest::last_record() const { return must(ledger->read(must(ledger->head()).size - 1)).value(); }

JsonObject EpisodeTest::last_fact(std::string_view name) const {
  return last_record().invocation.facts.at(name).as_object();
}

std::string EpisodeTest::attachment(const ledger::Record& record, std::string_view name) const {
  const ledger::Object* object = record.attachment(name);
  return object == nullptr ? "(not attached)" : *must(ledger->payload(*object));
}

std::vector<std::string> EpisodeTest::changes_of(const JsonObject& facts) {
  std::vector<std::string> changes;
  if (const JsonArray* items = array_at(facts, "changes")) {
    for (const Json& item : *items)
      changes.push_back(text_at(item.as_object(), "change") + " " + text_at(item.as_object(), "path"));
  }
  return changes;
}

}  // namespace warrant::test
