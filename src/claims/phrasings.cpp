#include "claims/phrasings.h"

#include <cstddef>

#include "base/file.h"
#include "base/text.h"

namespace warrant::claims {

Result<void> Phrasings::parse(std::string_view lines, std::string_view file) {
  std::size_t number = 0;
  const std::string unified = replace_all(replace_all(lines, "\r\n", "\n"), "\r", "\n");
  for (const std::string_view raw : split_lines(unified)) {
    ++number;
    const std::string_view line = trim(raw);
    if (line.empty() || line.starts_with('#')) continue;
    const std::size_t colon = line.rfind(": ") == std::string_view::npos ? line.find(':') : line.find(": ");
    const std::string_view key = trim(line.substr(0, colon));
    const std::string_view value = colon == std::string_view::npos ? "" : trim(line.substr(colon + 1));
    if (key.empty() || value.empty()) {
      return fail("{}:{}: expected `RELATION: PHRASE, ...`, `we: NAME` or `courtesy: SENTENCE`", file, number);
    }
    if (equals_ignoring_case(key, "we")) {
      speaker = value;
    } else if (equals_ignoring_case(key, "courtesy")) {
      courtesies.emplace_back(value);
    } else {
      for (const std::string_view phrase : split(value, ',')) {
        if (!trim(phrase).empty()) wordings.push_back({std::string(key), std::string(trim(phrase))});
      }
    }
    text.append(line).append("\n");
  }
  return {};
}

Result<Phrasings> load_phrasings(const std::vector<std::filesystem::path>& files) {
  Phrasings phrasings;
  for (const auto& file : files) {
    const std::string lines = WARRANT_TRY(read_text_file(file));
    WARRANT_TRY(phrasings.parse(lines, file.string()));
  }
  return phrasings;
}

}  // namespace warrant::claims
