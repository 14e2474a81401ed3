#include "claims/phrasings.h"

#include <cstddef>

#include "base/file.h"
#include "base/text.h"
#include "claims/dictionary/notation.h"

namespace warrant::claims {
namespace {

Result<void> read_wording_line(std::string_view line, Phrasings& phrasings) {
  const std::size_t colon = line.rfind(": ") == std::string_view::npos ? line.find(':') : line.find(": ");
  std::string_view key = trim(line.substr(0, colon));
  const std::string_view value = colon == std::string_view::npos ? "" : trim(line.substr(colon + 1));
  if (key.empty() || value.empty()) {
    return fail("expected `RELATION: PHRASE, ...`, `we: NAME`, `courtesy: SENTENCE` or `column NAME: ...`");
  }
  if (equals_ignoring_case(key, "we")) {
    phrasings.speaker = value;
  } else if (equals_ignoring_case(key, "courtesy")) {
    phrasings.courtesies.emplace_back(value);
  } else {
    if (key.size() > 2 && key.starts_with('"') && key.ends_with('"')) key = key.substr(1, key.size() - 2);
    for (const std::string_view phrase : split(value, ',')) {
      if (!trim(phrase).empty()) phrasings.wordings.push_back({std::string(key), std::string(trim(phrase))});
    }
  }
  return {};
}

// As a word processor leaves it, with curly quotation marks and spaces that do not break.
std::string as_typed(std::string_view line) {
  return replace_all(replace_all(replace_all(line, "“", "\""), "”", "\""), "\u00a0", " ");
}

}  // namespace

Result<void> Phrasings::parse(std::string_view lines, std::string_view file, Lines kinds) {
  std::size_t number = 0;
  const std::string unified = replace_all(replace_all(lines, "\r\n", "\n"), "\r", "\n");
  for (const std::string_view raw : split_lines(unified)) {
    ++number;
    const std::string plain = as_typed(raw);
    if (trim(plain).empty() || trim(plain).starts_with('#')) continue;
    const std::string place = fmt::format("{}:{}", file, number);
    const Result<void> read = kinds == Lines::kAll && is_dictionary_line(plain)
                                  ? read_dictionary_line(plain, place, *this)
                                  : read_wording_line(trim(raw), *this);
    if (!read) return fail("{}: {}", place, read.error().message);
    text.append(trim(raw)).append("\n");
  }
  columns = gathered_notes(column_lines);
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
