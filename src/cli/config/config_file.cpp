#include "cli/config/config_file.h"

#include <algorithm>

#include "base/file.h"
#include "base/text.h"

#define TOML_ENABLE_FORMATTERS 0
#define TOML_EXCEPTIONS 0
#include <toml++/toml.h>

namespace warrant::cli {
namespace {

// A value as it would be typed after its flag.
std::optional<std::string> as_argument(const toml::node& value) {
  if (const auto* text = value.as_string()) return text->get();
  if (const auto* integer = value.as_integer()) return std::to_string(integer->get());
  if (const auto* number = value.as_floating_point()) return fmt::format("{}", number->get());
  return std::nullopt;
}

// Empty for a flag that is off.
Result<std::vector<std::string>> read_setting(const Option& option, const toml::node& value) {
  using Values = std::vector<std::string>;
  const auto* on = value.as_boolean();
  if (on != nullptr && (option.kind == Option::Kind::kFlag || !option.implied.empty())) {
    return on->get() ? Values{option.implied} : Values();
  }
  if (option.kind == Option::Kind::kFlag) return fail("{} takes true or false, without quotes", option.key());
  if (auto single = as_argument(value)) return Values{*std::move(single)};
  if (option.kind == Option::Kind::kValue) return fail("{} takes one value: {}", option.key(), option.placeholder);
  const auto misfit = [&] { return fail("{} takes a list of strings, each {}", option.key(), option.placeholder); };
  if (!value.is_array()) return misfit();
  Values values;
  for (const toml::node& item : *value.as_array()) {
    auto text = as_argument(item);
    if (!text) return misfit();
    values.push_back(*std::move(text));
  }
  return values;
}

Status apply_setting(std::string_view name, const toml::node& value, const std::vector<Option>& options,
                     Arguments& arguments) {
  const std::string key = replace_all(name, "_", "-");
  const auto option = std::ranges::find(options, key, &Option::key);
  if (option == options.end()) {
    if (value.is_table())
      return fail("the file has no [sections] or dotted keys; write each setting at the top, by its flag's name");
    std::vector<std::string> keys(options.size());
    std::ranges::transform(options, keys.begin(), &Option::key);
    const auto near = near_names(key, keys, 1);
    return fail("unknown setting \"{}\"; {}", name,
                near.empty() ? "the settings are " + join(keys, ", ") : "did you mean \"" + near[0] + "\"?");
  }
  std::vector<std::string> values = WARRANT_TRY(read_setting(*option, value));
  if (!values.empty() && !arguments.has(key)) arguments.set(key, std::move(values));
  return {};
}

}  // namespace

Status apply_config_file(const std::string& path, const std::vector<Option>& options, Arguments& arguments) {
  const std::string text = WARRANT_TRY(read_text_file(path));
  const toml::parse_result parsed = toml::parse(text);
  if (!parsed) {
    // The parser quotes what it saw, which could be the start of a secret.
    const std::string_view cause = parsed.error().description();
    return fail("{}:{}: {}; a line is written key = \"value\"", path, parsed.error().source().begin.line,
                cause.substr(0, cause.find(", saw")));
  }
  for (const auto& [name, value] : parsed.table()) {
    if (const Status applied = apply_setting(name.str(), value, options, arguments); !applied) {
      return fail("{}:{}: {}", path, name.source().begin.line, applied.error().message);
    }
  }
  return {};
}

}  // namespace warrant::cli
