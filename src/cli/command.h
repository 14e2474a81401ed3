// The table of subcommands. Each is declared once, as data, and that feeds parsing, help, the man page and the shell
// completions. A file adds one like this:
//
//   const Registration kEpisodeList([] {
//     return Command{.name = "episode list", .summary = "List the episodes", .example = "warrant episode list",
//                    .options = {json_option()}, .run = list_episodes};
//   });
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"

namespace warrant::cli {

inline constexpr int kExitSuccess = 0;
inline constexpr int kExitNegative = 1;  // Rejected, failed a check, broken log.
inline constexpr int kExitUsage = 2;     // Bad usage or unreadable input.

struct Option {
  enum class Kind { kFlag, kValue, kList };

  // "--json" or "-k,--knowledge"; with no dash, a positional such as "claim". Arguments knows it by the last name,
  // without dashes.
  std::string names;
  Kind kind = Kind::kFlag;
  std::string placeholder;
  std::string help;
  bool required = false;
  std::string implied;  // If not empty, the value may be left out, and is then this.

  [[nodiscard]] std::string key() const;
  [[nodiscard]] bool is_positional() const { return !names.starts_with('-'); }
};

Option flag_option(std::string names, std::string help);
Option value_option(std::string names, std::string placeholder, std::string help);
// Repeatable; as a positional, all remaining words.
Option list_option(std::string names, std::string placeholder, std::string help);
Option required(Option option);
Option implying(Option option, std::string value);
Option json_option();
Option config_option();

class Arguments {
 public:
  void set(const std::string& key, std::vector<std::string> values) { values_[key] = std::move(values); }

  [[nodiscard]] bool has(std::string_view key) const { return values_.contains(key); }
  [[nodiscard]] std::optional<std::string> value(std::string_view key) const;
  [[nodiscard]] std::string value_or(std::string_view key, std::string_view fallback) const;
  [[nodiscard]] std::vector<std::string> list(std::string_view key) const;
  // A whole number that is not negative.
  Result<std::uint64_t> count_or(std::string_view key, std::uint64_t fallback) const;

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

struct Command {
  std::string name;  // One word or two, such as "episode new".
  std::string summary;
  std::string example;
  std::vector<Option> options;
  // Gives the exit code. A failure is printed for it and exits with kExitUsage.
  std::function<Result<int>(const Arguments&)> run;
  // Adds `--config FILE`: TOML whose keys are the long flags. The command line wins over the file.
  bool configurable = false;
  // Takes over the reporting of a failure, bad usage included, and gives the exit code.
  std::function<int(const Error&)> on_failure;
};

struct Registration {
  explicit Registration(Command (*describe)()) noexcept;
};

// Sorted by name.
std::vector<Command> all_commands();

// One line on standard output.
void print_json(const Json& value);
// "warrant: MESSAGE" on standard error.
void print_notice(std::string_view message);

}  // namespace warrant::cli
