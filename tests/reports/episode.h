// Real episodes for the tests of work reports, driven through the binary.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "support/scratch.h"

namespace warrant::test {

using Files = std::map<std::string, std::string>;

// Makes the git repository "repo" with one commit.
void make_repository(const Scratch& scratch, const Files& files);

// The confined episode "work", with a token.
class ToolEpisode {
 public:
  explicit ToolEpisode(const Files& files, const std::vector<std::string>& grants = {});

  // The result's `structuredContent`.
  JsonObject call(std::string_view tool, const JsonObject& arguments);
  // Calls, and gives the number of the entry.
  std::string entry_of(std::string_view tool, const JsonObject& arguments);
  [[nodiscard]] JsonObject verify(const std::string& claim, std::vector<std::string> options = {}) const;

  Scratch scratch;

 private:
  std::string token_;
};

inline std::string member(const JsonObject& object, std::string_view key) {
  return std::string(string_at(object, key).value_or(""));
}

}  // namespace warrant::test
