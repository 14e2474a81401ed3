// Codex skips a hook, without a word, until the user has trusted it. Its own app server says where each one stands.
#pragma once

#include <string>
#include <vector>

#include "base/file.h"
#include "base/result.h"

namespace warrant::tools {

struct CodexHook {
  std::string key;
  std::string hash;
  std::string command;
  bool enabled = false;
  bool trusted = false;
};

// Those of our hooks that Codex finds for the checkout: none, if it does not trust the folder.
Result<std::vector<CodexHook>> ask_codex_for_hooks(const Path& top);

// Has Codex note in the user's settings that exactly these are trusted, as its /hooks does.
Status trust_in_codex(const Path& top, const std::vector<CodexHook>& hooks);

}  // namespace warrant::tools
