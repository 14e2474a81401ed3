#include "tools/hooks/transcript.h"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <thread>

#include "base/limit.h"
#include "base/text.h"

namespace warrant::tools {
namespace {

constexpr std::streamoff kTranscriptTail = 64 * kKiB;
constexpr std::streamoff kLongestTranscriptTail = 16 * kMiB;

std::ifstream open_transcript(const JsonObject& event) {
  return std::ifstream(std::string(string_at(event, "transcript_path").value_or("")), std::ios::binary);
}

// The last line that holds `mark` and in which `pick` finds something. Transcripts grow long, and it is near the end.
template <typename Pick>
std::optional<JsonObject> last_in_transcript(const JsonObject& event, std::string_view mark, Pick pick) {
  std::ifstream file = open_transcript(event);
  const std::streamoff size = file.seekg(0, std::ios::end).tellg();
  for (std::streamoff length = kTranscriptTail; file && length <= kLongestTranscriptTail; length *= 4) {
    std::string tail(std::min(length, size), '\0');
    file.seekg(size - std::ssize(tail)).read(tail.data(), std::ssize(tail));
    const std::vector<std::string_view> lines = split_lines(tail);
    for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
      if (!contains(*line, mark)) continue;
      const Result<Json> parsed = parse_json(*line);
      const JsonObject* found = parsed && parsed->is_object() ? pick(parsed->get_object()) : nullptr;
      if (found != nullptr) return *found;
    }
    if (length >= size) break;
  }
  return std::nullopt;
}

}  // namespace

std::optional<JsonObject> codex_execution(const JsonObject& event, std::chrono::milliseconds patience) {
  using namespace std::chrono_literals;
  const std::string_view call = string_at(event, "tool_use_id").value_or("");
  const auto pick = [&](const JsonObject& line) -> const JsonObject* {
    const JsonObject* payload = object_at(line, "payload");
    const JsonObject* item = payload != nullptr ? object_at(*payload, "item") : nullptr;
    return item != nullptr && string_at(*item, "id") == call && integer_at(*item, "exit_code") ? item : nullptr;
  };
  if (!open_transcript(event)) return std::nullopt;
  // Codex writes it on another thread, which may be behind.
  for (auto pause = 1ms; pause < patience; pause *= 2) {
    if (auto item = last_in_transcript(event, call, pick)) return item;
    std::this_thread::sleep_for(pause);
  }
  return std::nullopt;
}

bool is_codex_exec(const JsonObject& event) {
  std::string line;
  std::getline(open_transcript(event), line);
  const Result<Json> first = parse_json(line);
  const JsonObject* session = first && first->is_object() ? object_at(first->get_object(), "payload") : nullptr;
  return session != nullptr && string_at(*session, "source") == "exec";
}

std::string last_message(const JsonObject& event) {
  const auto whole_turn = string_at(event, "prompt_response");
  if (!whole_turn) return std::string(trim(string_at(event, "last_assistant_message").value_or("")));
  const auto said = last_in_transcript(
      event, "gemini", [](const JsonObject& line) { return string_at(line, "type") == "gemini" ? &line : nullptr; });
  const std::string_view last = said ? trim(string_at(*said, "content").value_or("")) : "";
  return std::string(!last.empty() && trim(*whole_turn).ends_with(last) ? last : trim(*whole_turn));
}

}  // namespace warrant::tools
