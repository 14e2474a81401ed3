// An episode's folder, as git knows it.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/file.h"
#include "base/json.h"
#include "base/result.h"
#include "broker/episodes.h"

namespace warrant::tools {

struct Checkout {
  std::string episode;
  Path root;
  Path repository;  // The user's own checkout or bare repository, which outlives the episode.
  Path git_folder;
  std::string prefix;       // Where the root lies in the repository: empty, or a path with a final slash.
  std::string base;         // The commit at the start. Empty if there was none yet.
  std::string branch;       // The one made for the episode. Empty if the checkout was attached.
  JsonObject ignore_rules;  // See ignore_rules.h.

  static Checkout of(const broker::Episode& episode);
  // The members of Episode::details.
  [[nodiscard]] JsonObject details() const;
  [[nodiscard]] bool attached() const { return branch.empty(); }

  // Runs git in the root. The repository is named outright, so that no file in the root can pose as one.
  Result<std::string> git(const std::vector<std::string>& arguments, std::string_view input = {}) const;
};

// Fails if `path` lies in `root`, where an agent could reach it. `what` names it in the message.
Status check_outside(const Path& root, const Path& path, std::string_view what);

// Holds a note, under the episode's id, for each named command that is running or was cut off.
inline Path guard_notes(const Path& state) { return state / "commands"; }

// A new folder under the state, removed with all that it holds when this goes.
class ScratchFolder {
 public:
  static Result<ScratchFolder> make(const Path& state);
  ScratchFolder(ScratchFolder&& other) noexcept : path_(std::exchange(other.path_, {})) {}
  ScratchFolder& operator=(ScratchFolder&&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const Path& path() const { return path_; }

 private:
  explicit ScratchFolder(Path path) : path_(std::move(path)) {}

  Path path_;
};

// With its parents.
Status make_folder(const Path& path);

}  // namespace warrant::tools
