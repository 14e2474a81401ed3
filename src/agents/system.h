// A running `.tardy` program: the door to its agents. Any number of threads may use it at once.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "agents/client.h"
#include "agents/operations/operations.h"
#include "agents/options.h"
#include "lang/tardy/program.h"

namespace warrant::agents {

struct World;

class System {
 public:
  // The program must have passed its check. What fails while it loads becomes an error agent.
  static Result<std::unique_ptr<System>> load(lang::tardy::Program program, Options options);
  explicit System(std::unique_ptr<World> world);
  System(const System&) = delete;
  System& operator=(const System&) = delete;
  ~System();

  // For example `perform(read_agent, {{"agent", "origin"}})`. A failure is kOvertaken or one of the store.
  Result<Outcome> perform(Request request, const JsonObject& arguments, const Client& client = {});

  [[nodiscard]] const std::string& version() const;
  // What failed while loading, a line each.
  [[nodiscard]] std::vector<std::string> failures() const;
  // The paths of the values, or nothing if there are more than `at_most`.
  [[nodiscard]] std::vector<std::string> values(std::size_t at_most) const;

  // Visits every agent, parents first, with what `list_agents` says of it, its value and its depth.
  Status walk(const std::function<void(const JsonObject& agent, std::size_t depth)>& visit);

  // These two put what they repair or find contested on the log themselves.
  // Holds each fact against the knowledge, if that has changed.
  void reground();
  // One round of the collector.
  void collect();
  // Runs the collector on a thread of its own, until the system is destroyed.
  void start_collector();

  [[nodiscard]] World& world() const { return *world_; }

 private:
  Status restore();
  void maintain(const std::function<void(Operation&)>& work);

  std::unique_ptr<World> world_;
  std::jthread collector_;
};

}  // namespace warrant::agents
