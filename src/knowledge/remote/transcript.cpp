#include "knowledge/remote/transcript.h"

#include "base/text.h"

namespace warrant::knowledge {
namespace {

constexpr std::string_view kTranscriptMagic = "warrant-transcript-1\n";

}  // namespace

// Not JSON, which could not hold an answer that is not UTF-8.
std::string pack_transcript(const Transcript& transcript) {
  std::string packed(kTranscriptMagic);
  for (const Exchange& exchange : transcript) {
    for (const std::string* field : {&exchange.source, &exchange.request, &exchange.answer, &exchange.failure}) {
      packed += fmt::format("{}\n{}\n", field->size(), *field);
    }
  }
  return packed;
}

Result<Transcript> unpack_transcript(std::string_view packed) {
  const auto damaged = [] { return fail("the recorded remote answers are damaged, or from a later release"); };
  if (!packed.starts_with(kTranscriptMagic)) return damaged();
  packed.remove_prefix(kTranscriptMagic.size());
  Transcript transcript;
  while (!packed.empty()) {
    Exchange& exchange = transcript.emplace_back();
    for (std::string* field : {&exchange.source, &exchange.request, &exchange.answer, &exchange.failure}) {
      const std::size_t start = packed.find('\n') + 1;
      const auto size = static_cast<std::size_t>(parse_integer(packed.substr(0, start - 1)).value_or(-1));
      if (start == 0 || size >= packed.size() - start) return damaged();
      *field = packed.substr(start, size);
      packed.remove_prefix(start + size + 1);
    }
  }
  return transcript;
}

}  // namespace warrant::knowledge
