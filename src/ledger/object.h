// Content-addressed objects: the bytes that an entry of the log points to.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/digest.h"

namespace warrant::ledger {

// The semantic ids of the objects that every call leaves.
inline constexpr std::string_view kInvocationKind = "world/invocation-record/v2";
inline constexpr std::string_view kInputKind = "world/invocation-input/v1";
inline constexpr std::string_view kOutputKind = "world/invocation-output/v1";
inline constexpr std::string_view kPlanKind = "world/effect-plan/v1";
inline constexpr std::string_view kEffectKind = "world/effect-record/v1";
inline constexpr std::string_view kRequestKind = "world/effect-request/v1";
inline constexpr std::string_view kResultKind = "world/effect-result/v1";

// What verdicts rest on. The first is JSON that lists `pieces`, which lie in the store beside it; the second is whole.
inline constexpr std::string_view kKnowledgeKind = "warrant/knowledge/v2";
inline constexpr std::string_view kWholeKnowledgeKind = "warrant/knowledge/v1";
inline constexpr std::string_view kGroundsKind = "warrant/grounds/v1";
inline constexpr std::string_view kTranscriptKind = "warrant/transcript/v1";

constexpr bool is_knowledge(std::string_view kind) { return kind == kKnowledgeKind || kind == kWholeKnowledgeKind; }
// The operator's own data, of which a verdict shows only what it cites. No token gets these, nor a receipt unasked.
constexpr bool is_source(std::string_view kind) {
  return is_knowledge(kind) || kind == kGroundsKind || kind == kTranscriptKind;
}

// Copies share the bytes and the hash, so keep an Object that is attached again and again (a
// version of the knowledge, say) rather than making it anew.
struct Object {
  std::string kind;  // The semantic id, such as "warrant/file/v1".
  Digest hash{};
  // Null in an object that was read from the store without its bytes; see Ledger::payload.
  std::shared_ptr<const std::string> payload;
  // Those that the payload lists, in an object that is to be stored.
  std::shared_ptr<const std::vector<Object>> pieces;

  [[nodiscard]] static Object of(std::string_view kind, std::string payload);
  [[nodiscard]] static Object of(std::string_view kind, std::shared_ptr<const std::string> payload);

  // "sha256:" and 64 hex digits.
  [[nodiscard]] std::string ref() const;
};

// An object that a tool keeps with its entry. Equal bytes are stored once for the whole log.
struct Attachment {
  std::string name;  // Chosen by the tool, such as "old:src/main.ail". Need not be unique.
  Object object;
};

}  // namespace warrant::ledger
