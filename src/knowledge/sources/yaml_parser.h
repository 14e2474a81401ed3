// The events of a YAML text, from libyaml, which is loaded on first use.
#pragma once

#include <yaml.h>

#include <string>
#include <string_view>

#include "base/result.h"

namespace warrant::knowledge {

Status load_libyaml();

class YamlParser {
 public:
  // Only after load_libyaml() has succeeded. `text` must outlive the parser.
  explicit YamlParser(std::string_view text);
  YamlParser(const YamlParser&) = delete;
  YamlParser& operator=(const YamlParser&) = delete;
  ~YamlParser();

  // Replaces event() by the next one, and gives its type.
  Result<yaml_event_type_t> advance();
  [[nodiscard]] const yaml_event_t& event() const { return event_; }

 private:
  yaml_parser_t parser_{};
  yaml_event_t event_{};
};

// Empty for an anchor or tag that is not there.
std::string yaml_text(const yaml_char_t* text);

}  // namespace warrant::knowledge
