#include "support/scratch.h"

#include <cstdlib>

#include "support/results.h"

namespace warrant::test {

Path warrant_binary() { return WARRANT_BINARY; }

Path source_path(std::string_view relative) { return Path(WARRANT_SOURCE_DIR) / relative; }

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "warrant-test-XXXXXX";
  WARRANT_CHECK(::mkdtemp(pattern.data()) != nullptr);
  path_ = std::filesystem::canonical(pattern);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Path Scratch::write(std::string_view relative, std::string_view content) const {
  Path file = path_ / relative;
  std::filesystem::create_directories(file.parent_path());
  must(write_file(file, content));
  return file;
}

std::string Scratch::read(std::string_view relative) const { return must(read_file(path_ / relative)); }

os::Program Scratch::program(std::vector<std::string> argv) const {
  return {.argv = std::move(argv),
          .directory = path_,
          .environment = {{"HOME", path_ / "home"},
                          {"XDG_CACHE_HOME", path_ / "cache"},
                          {"XDG_CONFIG_HOME", std::nullopt},
                          {"XDG_STATE_HOME", std::nullopt},
                          {"WARRANT_STATE", path_ / "state"},
                          {"WORLD_SESSION", std::nullopt},
                          {"FORCE_COLOR", std::nullopt},
                          {"GIT_CONFIG_NOSYSTEM", "1"},
                          {"GIT_AUTHOR_NAME", "Test"},
                          {"GIT_AUTHOR_EMAIL", "test@example.org"},
                          {"GIT_COMMITTER_NAME", "Test"},
                          {"GIT_COMMITTER_EMAIL", "test@example.org"}}};
}

os::Finished Scratch::run(std::vector<std::string> argv, std::string_view input) const {
  return must(os::run(program(std::move(argv)), {.input = input, .timeout = std::chrono::minutes(5)}));
}

os::Finished Scratch::warrant(std::vector<std::string> arguments, std::string_view input) const {
  arguments.insert(arguments.begin(), warrant_binary());
  return run(std::move(arguments), input);
}

JsonObject Scratch::warrant_json(std::vector<std::string> arguments, std::string_view input) const {
  const os::Finished finished = warrant(std::move(arguments), input);
  const auto json = parse_json(finished.out);
  if (!json || !json->is_object()) throw std::runtime_error("no JSON object in: " + finished.out + finished.err);
  return json->get_object();
}

}  // namespace warrant::test
