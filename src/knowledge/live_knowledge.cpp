#include "knowledge/live_knowledge.h"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "knowledge/contents.h"
#include "knowledge/sources/unfinished.h"

namespace warrant::knowledge {
namespace {

// A missing file is a state like any other: it is reported once, and noticed when it ends.
std::string current_stamp(const std::vector<std::string>& specs) {
  const Result<Sources> sources = Sources::find(specs);
  return sources ? sources->stamp() : sources.error().message;
}

// A source that never keeps still is read all the same after this many looks.
constexpr int kLooksAtABusySource = 3;
// While a change takes longer than this to load, the values that it replaces are stale.
constexpr std::chrono::milliseconds kReloadGrace(900);

// The sources as they are now, held against a version that was loaded.
class NextVersion {
 public:
  NextVersion(const std::vector<std::string>& specs, const Knowledge& previous)
      : previous_(previous.contents().sources) {
    find_sources(specs);
    std::map<std::pair<std::string_view, std::string_view>, const SourceFile*> earlier;
    for (const SourceFile& old : previous_.files) {
      if (old.path.empty()) {
        sources_.files.push_back(old);
      } else {
        earlier.emplace(std::pair<std::string_view, std::string_view>(old.path.native(), old.options.text), &old);
      }
    }
    std::set<std::string> present;
    for (SourceFile& file : sources_.files) {
      present.insert(file.path.native());
      if (file.path.empty()) continue;
      const auto old = earlier.find({file.path.native(), file.options.text});
      read(file, old == earlier.end() ? nullptr : old->second);
    }
    for (const SourceFile& old : previous_.files) {
      if (!present.contains(old.path.native())) outdated_.insert(old.name);
    }
  }

  [[nodiscard]] bool differs() const { return !outdated_.empty() || !readable_; }
  // Whether looking again may give more, even if no file's stamp changes.
  [[nodiscard]] bool is_provisional() const { return !readable_ || !whole_; }
  [[nodiscard]] std::vector<std::string> outdated_files() const { return {outdated_.begin(), outdated_.end()}; }

  Result<KnowledgePtr> build(const LoadOptions& options) const {
    WARRANT_TRY(readable_);
    return load_sources(sources_, options);
  }

 private:
  // One source that is gone says nothing about the others.
  void find_sources(const std::vector<std::string>& specs) {
    Result<Sources> all = Sources::find(specs);
    if (all) {
      sources_ = *std::move(all);
      return;
    }
    readable_ = fail(all.error());
    for (const std::string& spec : specs) {
      const Sources one = Sources::find({&spec, 1}).value_or(Sources());
      sources_.files.insert(sources_.files.end(), one.files.begin(), one.files.end());
    }
  }

  void read(SourceFile& file, const SourceFile* old) {
    // A pipe can be read only once.
    if (old != nullptr && (!old->is_regular || old->stamp == file.stamp)) {
      file.bytes = old->bytes;
      file.size = old->size;
      file.as_rows = old->as_rows;
      return;
    }
    const Status taken = take(file, old);
    if (!taken && readable_) readable_ = taken;
    if (taken && old != nullptr && file.bytes && sha256(*file.bytes) == old->digest &&
        file.is_partial == old->is_partial)
      return;
    if (taken && old != nullptr && !file.bytes && file.stamp == old->stamp) return;
    outdated_.insert(file.name);
    // A new file may add to the tables of the others in its folder.
    if (old == nullptr && grown_sources_.insert(file.source).second) {
      for (const SourceFile& sibling : previous_.files) {
        if (sibling.source == file.source) outdated_.insert(sibling.name);
      }
    }
  }

  Status take(SourceFile& file, const SourceFile* old) {
    if (file.format == "sqlite" || !file.is_regular) return keep_in_memory(file);
    whole_ = WARRANT_TRY(read_if_finished(file, old)) && whole_;
    return {};
  }

  const Sources& previous_;
  Sources sources_;
  std::set<std::string> outdated_;
  std::set<std::string> grown_sources_;
  Status readable_;
  bool whole_ = true;
};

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
  return overtaken_ && std::chrono::steady_clock::now() >= overtaken_at_ ? overtaken_ : current_;
}

bool LiveKnowledge::is_stale() const {
  const std::scoped_lock lock(current_mutex_);
  return !current_->stale_files().empty();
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
  KnowledgePtr knowledge = WARRANT_TRY(NextVersion(specs, *current()).build(options_));
  specs_ = std::move(specs);
  stamp_ = std::move(stamp);
  publish(knowledge, knowledge);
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
    int restless_looks = 0;
    while (!alarm.wait_for(waiting, stop, interval, [&] { return stop.stop_requested(); })) {
      const std::scoped_lock reloading(reload_mutex_);
      const std::string stamp = current_stamp(specs_);
      // A pause between two writes cannot be told from the end, so a writer gets a moment to finish.
      if (std::exchange(last_seen, stamp) != stamp && ++restless_looks < kLooksAtABusySource) continue;
      restless_looks = 0;
      std::ignore = reload(stamp);
    }
  });
}

void LiveKnowledge::stop_watching() {
  const std::scoped_lock lock(watcher_mutex_);
  watcher_ = {};
}

Result<bool> LiveKnowledge::reload(const std::string& stamp) {
  if (std::exchange(stamp_, stamp) == stamp) return false;
  const KnowledgePtr before = current();
  const NextVersion next(specs_, *before);
  if (next.is_provisional()) stamp_.clear();
  if (!next.differs() && before->stale_files().empty()) return false;
  const KnowledgePtr outdated = before->with_stale_files(next.outdated_files());
  {
    const std::scoped_lock lock(current_mutex_);
    overtaken_ = outdated;
    overtaken_at_ = std::chrono::steady_clock::now() + kReloadGrace;
  }
  const Result<KnowledgePtr> loaded = next.differs() ? next.build(options_) : outdated;
  publish(loaded.value_or(outdated), loaded);
  if (!loaded) return fail(loaded.error());
  return true;
}

void LiveKnowledge::publish(KnowledgePtr knowledge, const Result<KnowledgePtr>& news) {
  const std::string failure = news ? "" : news.error().message;
  bool is_new = std::exchange(last_failure_, failure) != failure;
  {
    const std::scoped_lock lock(current_mutex_);
    is_new = is_new || knowledge != current_;
    // The old one is freed outside the lock, since a large one takes a while.
    std::swap(current_, knowledge);
    overtaken_.reset();
  }
  if (!is_new) return;
  for (const Listener& listener : listeners_) listener(news);
}

}  // namespace warrant::knowledge
