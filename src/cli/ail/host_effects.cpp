#include "cli/ail/host_effects.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <thread>
#include <utility>

#include "base/clock.h"
#include "base/file.h"
#include "base/random.h"
#include "base/text.h"

namespace warrant::cli {
namespace {

using HostReply = std::vector<std::string>;
using lang::ail::Effect;

constexpr Limit kInputLine{"ail-input-line", 256 * kMiB, "bytes", "break the input into lines"};
constexpr Limit kCapturedOutput{"ail-json-output", 256 * kMiB, "bytes", "run without --json"};

Result<HostReply> read_input_line() {
  std::fflush(stdout);  // A prompt must show before the wait.
  std::string line;
  int next = 0;
  while ((next = getc_unlocked(stdin)) != EOF && next != '\n') {
    WARRANT_TRY(kInputLine.check(line.size()));
    line += static_cast<char>(next);
  }
  if (next == EOF && line.empty()) return HostReply();
  if (line.ends_with('\r')) line.pop_back();
  return HostReply{std::move(line)};
}

Result<HostReply> use_streams(const Effect& effect, std::string* captured) {
  if (effect.operation == "read_line") return read_input_line();
  if (effect.operation != "print") std::fflush(stdout);
  if (effect.operation == "flush") return HostReply();
  const std::string_view text = effect.arguments[0];
  if (effect.operation == "print" && captured != nullptr) {
    WARRANT_TRY(kCapturedOutput.check(captured->size() + text.size()));
    captured->append(text);
  } else if (std::fwrite(text.data(), 1, text.size(), effect.operation == "print" ? stdout : stderr) != text.size()) {
    return fail_errno("cannot write the output");
  }
  return HostReply();
}

Result<HostReply> write_host_file(const Path& path, std::string_view content, int mode) {
  const FileDescriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | mode, 0666));
  if (!file) return fail_errno(path.string());
  WARRANT_TRY(write_all(file.get(), content));
  return HostReply();
}

Result<HostReply> use_files(const Effect& effect) {
  namespace fs = std::filesystem;
  const std::string_view operation = effect.operation;
  const Path path(effect.arguments[0]);
  if (effect.arguments[0].find('\0') != std::string_view::npos) return fail("a path cannot hold a NUL character");
  if (operation == "read") {
    std::string content = WARRANT_TRY(read_file(path));
    return HostReply{std::move(content)};
  }
  if (operation == "write" || operation == "append")
    return write_host_file(path, effect.arguments[1], operation == "write" ? O_TRUNC : O_APPEND);
  std::error_code error;
  HostReply reply;
  if (operation == "kind")
    return HostReply{fs::is_directory(path, error) ? "directory" : fs::exists(path, error) ? "file" : "none"};
  if (operation == "list") {
    for (fs::directory_iterator entry(path, error); entry != fs::directory_iterator(); entry.increment(error)) {
      reply.push_back(entry->path().filename().string());
    }
  }
  if (operation == "mkdir_all") fs::create_directories(path, error);
  if (operation == "rename") fs::rename(path, effect.arguments[1], error);
  if (operation == "mkdir" && ::mkdir(path.c_str(), 0777) != 0) return fail_errno(path.string());
  if (operation == "remove" && std::remove(path.c_str()) != 0) return fail_errno(path.string());
  if (error) return fail("{}: {}", path.string(), error.message());
  return reply;
}

HostReply use_clock(const Effect& effect) {
  if (effect.operation == "now") return {std::to_string(now().time_since_epoch().count())};
  std::fflush(stdout);
  std::this_thread::sleep_for(std::chrono::milliseconds(parse_integer(effect.arguments[0]).value_or(0)));
  return {};
}

}  // namespace

lang::ail::EffectHandler host_effects(std::vector<std::string> program_arguments, std::string* captured) {
  return [words = std::move(program_arguments), captured](const Effect& effect) -> Result<HostReply> {
    if (effect.capability == "IO" || effect.capability == "Debug") return use_streams(effect, captured);
    if (effect.capability == "FS") return use_files(effect);
    if (effect.capability == "Clock") return use_clock(effect);
    if (effect.capability == "Rand") return HostReply{random_bytes(parse_integer(effect.arguments[0]).value_or(0))};
    if (effect.operation == "args") return words;
    const char* value = std::getenv(std::string(effect.arguments[0]).c_str());
    return value == nullptr ? HostReply() : HostReply{value};
  };
}

}  // namespace warrant::cli
