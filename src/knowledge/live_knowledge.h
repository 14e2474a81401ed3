// The current version of the knowledge in a process that outlives changes to its files.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "base/result.h"
#include "knowledge/knowledge.h"
#include "knowledge/load.h"

namespace warrant::knowledge {

// Every member may be called from any thread.
class LiveKnowledge {
 public:
  // Gets the new version, or the reason why the old one stays and is stale.
  using Listener = std::function<void(const Result<KnowledgePtr>&)>;

  static Result<std::shared_ptr<LiveKnowledge>> open(std::vector<std::string> specs, LoadOptions options = {});
  // Holds `knowledge` as it is, with no files to watch.
  explicit LiveKnowledge(KnowledgePtr knowledge);

  // Take it once per request, so that a verdict rests on one version.
  [[nodiscard]] KnowledgePtr current() const;
  // Whether a change could not be loaded.
  [[nodiscard]] bool is_stale() const;

  // Loads again if a file has changed. True when there is a new version. A failure keeps the old, in which
  // the files that changed are then stale.
  Result<bool> refresh();
  // Adds a source for the operator. A failure leaves everything as it was.
  Result<KnowledgePtr> add(const std::string& spec);

  // Listeners run on the thread that reloaded, after current() has changed.
  void on_reload(Listener listener);
  // Refreshes in the background, once changed files have kept still for one interval, or been busy for three.
  void watch(std::chrono::milliseconds interval = std::chrono::milliseconds(250));
  // Returns once no listener runs in the background any more. The destructor does the same.
  void stop_watching();

 private:
  Result<bool> reload(const std::string& stamp);
  void publish(KnowledgePtr knowledge, const Result<KnowledgePtr>& news);

  mutable std::mutex current_mutex_;
  KnowledgePtr current_;
  KnowledgePtr overtaken_;  // While a change is being loaded: the same, with the changed files stale.
  std::chrono::steady_clock::time_point overtaken_at_;

  std::recursive_mutex reload_mutex_;  // Guards the next five.
  std::vector<std::string> specs_;
  LoadOptions options_;
  std::string stamp_;
  std::string last_failure_;
  std::vector<Listener> listeners_;

  std::mutex watcher_mutex_;
  std::jthread watcher_;  // Last, so that it stops before the rest is destroyed.
};

}  // namespace warrant::knowledge
