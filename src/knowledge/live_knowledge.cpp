#include "knowledge/live_knowledge.h"

#include <algorithm>
#include <condition_variable>
#include <tuple>
#include <utility>

#include "knowledge/contents.h"

namespace warrant::knowledge {
namespace {

// A missing file is a state like any other: it is reported once, and noticed when it ends.
std::string current_stamp(const std::vector<std::string>& specs) {
  const Result<Sources> sources = Sources::find(specs);
  return sources ? sources->stamp() : sources.error().message;
}

// A pipe can be read only once, so later versions take its bytes from the one before.
Result<KnowledgePtr> load_again(const std::vector<std::string>& specs, const LoadOptions& options,
                                const Knowledge& previous) {
  Sources sources = WARRANT_TRY(Sources::find(specs));
  for (const SourceFile& old : previous.contents().sources.files) {
    if (old.path.empty()) sources.files.push_back(old);
    for (SourceFile& file : sources.files) {
      if (!old.is_regular && file.path == old.path) file.bytes = old.bytes;
    }
  }
  return load_sources(std::move(sources), options);
}

}  // namespace

Result<std::shared_ptr<LiveKnowledge>> LiveKnowledge::open(std::vector<std::string> specs, LoadOptions options) {
  KnowledgePtr knowledge = WARRANT_TRY(load(specs, options));
  auto live = std::make_shared<LiveKnowledge>(knowledge);
  live->specs_ = std::move(specs);
  live->options_.cache_folder = std::move(options.cache_folder);  // No bar is drawn behind a prompt.
  live->options_.column_rules = std::move(options.column_rules);
  live->stamp_ = knowledge->contents().sources.stamp();
  return live;
}

LiveKnowledge::LiveKnowledge(KnowledgePtr knowledge) : current_(std::move(knowledge)) {}

KnowledgePtr LiveKnowledge::current() const {
  const std::scoped_lock lock(current_mutex_);
  return current_;
}

Result<bool> LiveKnowledge::refresh() {
  const std::scoped_lock lock(reload_mutex_);
  return reload(current_stamp(specs_));
}

Result<KnowledgePtr> LiveKnowledge::add(const std::string& spec) {
  const std::scoped_lock lock(reload_mutex_);
  std::vector<std::string> specs = specs_;
  if (std::ranges::count(specs, spec) == 0) specs.push_back(spec);
  std::string stamp = current_stamp(specs);
  KnowledgePtr knowledge = WARRANT_TRY(load_again(specs, options_, *current()));
  specs_ = std::move(specs);
  stamp_ = std::move(stamp);
  publish(knowledge);
  return knowledge;
}

void LiveKnowledge::on_reload(Listener listener) {
  const std::scoped_lock lock(reload_mutex_);
  listeners_.push_back(std::move(listener));
}

void LiveKnowledge::watch(std::chrono::milliseconds interval) {
  const std::scoped_lock lock(watcher_mutex_);
  watcher_ = std::jthread([this, interval](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock waiting(mutex);
    std::condition_variable_any alarm;
    std::string last_seen;
    while (!alarm.wait_for(waiting, stop, interval, [&] { return stop.stop_requested(); })) {
      const std::scoped_lock reloading(reload_mutex_);
      const std::string stamp = current_stamp(specs_);
      // Half a file may parse, and its missing rows would change counts.
      if (std::exchange(last_seen, stamp) == stamp) std::ignore = reload(stamp);
    }
  });
}

void LiveKnowledge::stop_watching() {
  const std::scoped_lock lock(watcher_mutex_);
  watcher_ = {};
}

Result<bool> LiveKnowledge::reload(const std::string& stamp) {
  if (std::exchange(stamp_, stamp) == stamp) return false;
  const Result<KnowledgePtr> loaded = load_again(specs_, options_, *current());
  if (loaded && (*loaded)->version() == current()->version()) return false;
  publish(loaded);
  if (!loaded) return fail(loaded.error());
  return true;
}

void LiveKnowledge::publish(const Result<KnowledgePtr>& loaded) {
  KnowledgePtr retired;  // Freed outside the lock, since a large one takes a while.
  if (loaded) {
    const std::scoped_lock lock(current_mutex_);
    retired = std::exchange(current_, *loaded);
  }
  for (const Listener& listener : listeners_) listener(loaded);
}

}  // namespace warrant::knowledge
