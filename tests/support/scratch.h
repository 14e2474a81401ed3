// A folder that lasts for one test, and the real binary run inside it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "base/json.h"
#include "os/process.h"

namespace warrant::test {

Path warrant_binary();
// A file of the repository, such as "examples/products.csv".
Path source_path(std::string_view relative);

class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const Path& path() const { return path_; }
  Path operator/(std::string_view relative) const { return path_ / relative; }

  // Makes missing folders.
  Path write(std::string_view relative, std::string_view content) const;
  [[nodiscard]] std::string read(std::string_view relative) const;

  // Any program, started here. Its home, cache and state ("state") lie here too, and git has an identity.
  [[nodiscard]] os::Program program(std::vector<std::string> argv) const;
  os::Finished run(std::vector<std::string> argv, std::string_view input = {}) const;

  os::Finished warrant(std::vector<std::string> arguments, std::string_view input = {}) const;
  // What it prints, which must be one JSON object.
  JsonObject warrant_json(std::vector<std::string> arguments, std::string_view input = {}) const;

 private:
  Path path_;
};

}  // namespace warrant::test
