#include "claims/english/dictionary.h"

#include <cstddef>
#include <span>

#include "base/embedded.h"
#include "base/text.h"

namespace warrant::claims {

std::span<const EmbeddedFile> wordnet_files();  // Defined by build.cmake.

namespace {

std::string_view take_field(std::string_view& line) {
  const std::size_t end = line.find('\t');
  const std::string_view field = line.substr(0, end);
  line.remove_prefix(end == std::string_view::npos ? line.size() : end + 1);
  return field;
}

DictionaryEntry parse_entry(std::string_view fields) {
  const std::string_view marks = take_field(fields);
  DictionaryEntry entry{.noun = marks[0] - '0',
                        .verb = marks[1] - '0',
                        .adjective = marks[2] - '0',
                        .adverb = marks[3] - '0',
                        .common = contains(marks, "c"),
                        .person = contains(marks, "h"),
                        .place = contains(marks, "l")};
  for (std::string_view* list :
       {&entry.irregular, &entry.kin, &entry.noun_senses, &entry.verb_sense, &entry.above, &entry.aliases}) {
    *list = take_field(fields);
  }
  return entry;
}

}  // namespace

std::optional<DictionaryEntry> look_up(std::string_view key) {
  std::string_view lines = wordnet_files().front().content;
  while (!lines.empty()) {
    const std::size_t end = lines.find('\n', lines.size() / 2);
    const std::size_t begin = lines.rfind('\n', end - 1) + 1;  // npos + 1 is the first line.
    std::string_view line = lines.substr(begin, end - begin);
    const int order = key.compare(take_field(line));
    if (order == 0) return parse_entry(line);
    lines = order < 0 ? lines.substr(0, begin) : lines.substr(end + 1);
  }
  return std::nullopt;
}

}  // namespace warrant::claims
