#include "reports/record/inquiry.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "reports/record/patterns.h"

namespace warrant::reports {
namespace {

namespace fs = std::filesystem;

constexpr Limit kModuleSize{"module-size", 16 * kMiB, "bytes", "split the module"};

// A word with one of these endings names a file even if there is none. `config.timeout` does not.
constexpr std::string_view kFileEndings =
    ".ail .c .cc .cfg .clj .cjs .cmake .cpp .cs .css .csv .go .h .hpp .html .ini .java .js .json .jsx .kt .lock .log "
    ".md .mjs .php .py .rb .rs .rst .sh .sql .swift .tardy .toml .ts .tsx .txt .xml .yaml .yml";

std::string_view last_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::set<std::string> files_on_disk(const Path& root) {
  std::set<std::string> files;
  std::error_code error;
  for (fs::recursive_directory_iterator walk(root, error), end; !error && walk != end; walk.increment(error)) {
    if (walk->path().filename() == ".git") {
      walk.disable_recursion_pending();
    } else if (walk->is_symlink(error) || !walk->is_directory(error)) {
      files.insert(walk->path().native().substr(root.native().size() + 1));
    }
  }
  return files;
}

// Items are "MODE HEX PATH", each ended by a NUL.
std::set<std::string> files_in_manifest(std::string_view manifest) {
  std::set<std::string> files;
  for (const std::string_view item : split(manifest, '\0')) {
    if (!item.empty()) files.emplace(item.substr(item.find(' ', item.find(' ') + 1) + 1));
  }
  return files;
}

bool has_word_in_code(std::string_view text, std::initializer_list<std::string_view> words) {
  for (std::string_view line : split_lines(text)) {
    if (trim(line).starts_with("--") || trim(line).starts_with("//")) continue;
    while (!line.empty()) {
      const auto length = static_cast<std::size_t>(
          std::ranges::find_if(line, [](char c) { return !is_alnum(c) && c != '_' && c != '/'; }) - line.begin());
      const std::string_view after = trim(line.substr(length));
      const bool opens = after.empty() || contains("\"[{", after.substr(0, 1));
      if (opens && std::ranges::count(words, line.substr(0, length)) > 0) return true;
      line.remove_prefix(std::min(length + 1, line.size()));
    }
  }
  return false;
}

}  // namespace

bool is_within(std::string_view path, std::string_view place) {
  return place.empty() || place == "." ||
         (path.starts_with(place) && (path.size() == place.size() || path[place.size()] == '/'));
}

Inquiry::Inquiry(const ledger::Ledger& ledger, broker::Episode episode, std::shared_ptr<const Activity> activity)
    : ledger_(ledger),
      episode_(std::move(episode)),
      activity_(std::move(activity)),
      sees_every_call_(bool_at(episode_.details, "attached") != true) {}

bool Inquiry::sees_commands() const {
  return sees_every_call_ || activity_->follows_tools ||
         std::ranges::all_of(activity_->files, [](const auto& file) { return file.second.changes.empty(); });
}

const Changes& Inquiry::changes() const {
  if (!changes_) changes_ = changes_of(*this);
  return *changes_;
}

const std::string& Inquiry::source(const std::string& path) const {
  const auto [known, is_new] = sources_.try_emplace(path);
  std::error_code error;
  if (is_new && exists(path) && fs::is_regular_file(fs::symlink_status(episode_.worktree / path, error))) {
    known->second = read_file(episode_.worktree / path, kModuleSize).value_or("");
  }
  return known->second;
}

bool Inquiry::is_named_by_code(const std::string& path) const {
  const auto [known, is_new] = named_by_code_.try_emplace(path, true);
  if (!is_new) return known->second;
  // A module is imported without its ending.
  const Path name = has_pattern("prose-file", path) ? Path(path).filename() : Path(path).stem();
  if (const auto files = repository().files_with(name.native())) {
    known->second = std::ranges::any_of(*files, [](const std::string& file) {
      return !has_pattern("prose-file", file) && !has_pattern("manifest-file", file);
    });
  }
  return known->second;
}

const std::vector<std::string>& Inquiry::tree() {
  if (tree_) return *tree_;
  const auto manifest = activity_->manifest ? ledger_.payload(*activity_->manifest) : fail("no snapshot");
  std::set<std::string> files = manifest ? files_in_manifest(**manifest) : files_on_disk(episode_.worktree);
  for (const auto& [path, file] : activity_->files) {
    if (file.changes.empty() && !file.inherited) continue;
    if (file.changes.empty() ? *file.inherited : file.changes.back().after && !file.by_product) {
      files.insert(path);
    } else {
      files.erase(path);
    }
  }
  return tree_.emplace(files.begin(), files.end());
}

bool Inquiry::exists(std::string_view path) const {
  std::error_code error;
  return !path.starts_with('/') && !path.starts_with("..") &&
         fs::exists(fs::symlink_status(episode_.worktree / path, error));
}

bool Inquiry::is_folder(std::string_view path) {
  const std::string prefix = std::string(path) + "/";
  const auto present = std::ranges::lower_bound(tree(), prefix);
  const auto recorded = activity_->files.lower_bound(prefix);
  return (present != tree().end() && present->starts_with(prefix)) ||
         (recorded != activity_->files.end() && recorded->first.starts_with(prefix));
}

const std::multimap<std::string, std::string>& Inquiry::by_last_name() {
  if (by_last_name_) return *by_last_name_;
  std::set<std::string_view> known;
  const auto add = [&](std::string_view path) {
    while (known.insert(path).second && contains(path, "/")) path = path.substr(0, path.rfind('/'));
  };
  for (const std::string& path : tree()) add(path);
  for (const auto& [path, file] : activity_->files) add(path);
  for (const Attempt& attempt : activity_->attempts) add(attempt.path);
  auto& index = by_last_name_.emplace();
  for (const std::string_view path : known) index.emplace(to_lower(last_name_of(path)), path);
  return index;
}

// Drops a line number, and the worktree's own path.
std::string Inquiry::tidy(std::string_view name) const {
  const std::size_t mark = std::min(name.find(':'), name.find("#L"));
  if (mark != std::string_view::npos && name.find_first_not_of(":#L-0123456789", mark) == std::string_view::npos) {
    name = name.substr(0, mark);
  }
  std::string path = Path(name).lexically_normal();
  if (path.starts_with(episode_.worktree.native() + "/")) path.erase(0, episode_.worktree.native().size() + 1);
  if (path.size() > 1 && path.ends_with('/')) path.pop_back();
  return path;
}

std::vector<std::string> Inquiry::candidates(std::string_view name) {
  const std::string path = tidy(name);
  std::vector<std::string> found;
  const auto [first, last] = by_last_name().equal_range(to_lower(last_name_of(path)));
  for (auto entry = first; entry != last; ++entry) {
    if (entry->second == path) return {path};
    if (("/" + to_lower(entry->second)).ends_with("/" + to_lower(path))) found.push_back(entry->second);
  }
  // People call README.md "the README".
  for (const char* ending : {".md", ".rst", ".txt"}) {
    if (found.empty() && exists(to_upper(path) + ending)) return {to_upper(path) + ending};
  }
  return found.empty() ? std::vector{path} : found;
}

bool Inquiry::may_be_path(std::string_view word) {
  const std::string path = tidy(word);
  const bool is_marked = word.find_first_of("./") != std::string_view::npos;
  if (path == "." || contains(word, "://") || contains(word, "::") || path.size() > 4096) return false;
  // A bare word is a file only with its capitals, as in "Makefile", so that "the tests" never means tests/.
  if (!is_marked) return is_upper(path[0]) && path.size() > 2 && (exists(path) || exists(path + ".md"));
  const std::string known = candidates(word).front();
  if (exists(known) || activity_->history(known) != nullptr || is_folder(known)) return true;
  const bool is_product = is_upper(path[0]) && path.ends_with(".js") && !contains(path, "/");  // Node.js
  return !is_product && std::ranges::none_of(path, is_space) &&
         (word.ends_with('/') || std::ranges::count(split_words(kFileEndings), Path(path).extension().native()) > 0);
}

std::vector<std::string> Inquiry::modules_with(std::initializer_list<std::string_view> words) {
  std::vector<std::string> modules;
  for (const std::string& path : tree()) {
    std::error_code error;
    const Path file = episode_.worktree / path;
    if (!path.ends_with(".ail") || fs::is_symlink(file, error) || fs::is_other(file, error)) continue;
    // One that cannot be read might hold them.
    const auto text = read_file(file, kModuleSize);
    if (!text || has_word_in_code(*text, words)) modules.push_back(path);
  }
  return modules;
}

Result<std::optional<ledger::Object>> Inquiry::kept_copy(const Digest& hash) const {
  if (const auto held = WARRANT_TRY(ledger_.find_attachment(hash, episode_.id))) return held->object;
  const auto censored = activity_->censored.find(censored_copy_name(hash));
  return censored != activity_->censored.end() ? std::optional(censored->second) : std::nullopt;
}

Result<std::string> Inquiry::content(const std::optional<Digest>& hash) const {
  if (!hash) return std::string();
  const auto copy = WARRANT_TRY(kept_copy(*hash));
  if (!copy) return std::string();
  return *WARRANT_TRY(ledger_.payload(*copy));
}

Result<Revision> Inquiry::revision(const FileHistory& file) const {
  Revision revision;
  revision.before = WARRANT_TRY(content(file.changes.front().before));
  revision.after = WARRANT_TRY(content(file.changes.back().after));
  for (const auto& hash : {file.changes.front().before, file.changes.back().after}) {
    if (hash && !WARRANT_TRY(kept_copy(*hash))) revision.is_whole = false;
  }
  // Only a secret has changed.
  if (revision.before == revision.after && file.changes.front().before && file.changes.back().after &&
      file.changes.front().before != file.changes.back().after)
    revision.is_whole = false;
  return revision;
}

}  // namespace warrant::reports
