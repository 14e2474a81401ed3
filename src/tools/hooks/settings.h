// A client's file of settings. Our hooks come and go, and all else in it stays, in its order.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "base/json.h"
#include "base/result.h"

namespace warrant::tools {

struct InstalledHook {
  std::string event;
  std::string command;
};

// Whether the line does nothing but run one of our hooks, from wherever the program lay at the time.
bool is_warrant_hook(std::string_view command);

// Empty if there is no file. Fails on one that is not JSON, or not of the form that the clients read.
Result<JsonObject> read_client_settings(const Path& file);

std::vector<InstalledHook> installed_hooks(const JsonObject& settings);

// Puts `hooks` in the place of those that we had there; give none to remove them. A file that is left empty goes.
// Gives whether anything changed.
Result<bool> replace_hooks(const Path& file, const JsonObject& hooks);

// Our hooks name a program on this machine, so a file that holds them is not for committing. These list and unlist
// it in the repository's info/exclude. The first gives false for a file that git already tracks.
Result<bool> keep_out_of_git(const Path& top, std::string_view file);
Status stop_keeping_out_of_git(const Path& top, std::string_view file);

}  // namespace warrant::tools
