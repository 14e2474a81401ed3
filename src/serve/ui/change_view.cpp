#include "serve/ui/change_view.h"

#include <algorithm>

#include "base/text.h"
#include "serve/ui/diff.h"

namespace warrant::serve {
namespace {

constexpr std::size_t kUnfoldedDiffs = 30;
constexpr std::size_t kUnfoldedDiffBytes = 48 * kKiB;
// A browser takes seconds to lay out more.
constexpr std::size_t kShownDiffBytes = 2 * kMiB;

bool only_mode_differs(const JsonObject& change) {
  return change.contains("before") && string_at(change, "before") == string_at(change, "after");
}

bool has_diff(const JsonObject& change) {
  return !change.contains("moved_from") && !change.contains("moved_to") && !only_mode_differs(change);
}

std::string kind_of_change(const JsonObject& change) {
  if (const auto source = string_at(change, "moved_from")) return fmt::format("moved from {}", *source);
  if (const auto target = string_at(change, "moved_to")) return fmt::format("moved to {}", *target);
  const auto mode = string_at(change, "mode");
  if (only_mode_differs(change)) return fmt::format("mode changed to {}", mode.value_or("plain file"));
  const std::string_view kind = string_at(change, "change").value_or("");
  return mode ? fmt::format("{}, {}", kind, *mode) : std::string(kind);
}

// One side of a change. A side that does not exist is empty.
Result<std::string> content_of(const ledger::Ledger& ledger, const ledger::Record& record,
                               std::optional<std::string_view> ref) {
  if (!ref) return std::string();
  const auto hash = Digest::from_ref(*ref);
  const auto found =
      std::ranges::find_if(record.attachments, [&](const auto& each) { return each.object.hash == hash; });
  if (found == record.attachments.end()) return fail("The record has only the hash of this file.");
  const auto bytes = WARRANT_TRY(ledger.payload(found->object));
  if (bytes->find('\0') != std::string::npos) return fail("This is a binary file.");
  return *bytes;
}

Result<TextDiff> diff_of(const ledger::Ledger& ledger, const ledger::Record& record, const JsonObject& change) {
  const std::string before = WARRANT_TRY(content_of(ledger, record, string_at(change, "before")));
  const std::string after = WARRANT_TRY(content_of(ledger, record, string_at(change, "after")));
  return diff_lines(before, after);
}

JsonObject bare_card(const JsonObject& change) {
  return {{"path", string_at(change, "path").value_or("")}, {"kind", kind_of_change(change)}};
}

JsonObject card_with_diff(const ledger::Ledger& ledger, const ledger::Record& record, const JsonObject& change) {
  JsonObject card = bare_card(change);
  if (!has_diff(change)) return card;
  const auto diff = diff_of(ledger, record, change);
  if (!diff) {
    card["note"] = diff.error().message;
    return card;
  }
  std::string_view hunks = diff->hunks;
  if (hunks.size() > kShownDiffBytes) {
    hunks = hunks.substr(0, hunks.rfind('\n', kShownDiffBytes) + 1);
    card["note"] = fmt::format("{} of this diff are not shown.", count_of(diff->hunks.size() - hunks.size(), "byte"));
  }
  card["diff"] = hunks;
  card["added"] = diff->added;
  card["removed"] = diff->removed;
  return card;
}

}  // namespace

JsonArray change_cards(const ledger::Ledger& ledger, const ledger::Record& record, Diffs diffs) {
  JsonArray cards;
  const JsonArray* changes = array_at(record.invocation.facts, "changes");
  if (changes == nullptr) return cards;
  for (const Json& each : *changes) {
    const JsonObject change = each.is_object() ? each.get_object() : JsonObject();
    const bool is_late = cards.size() >= kUnfoldedDiffs && has_diff(change);
    JsonObject card = is_late && diffs == Diffs::kSmall ? bare_card(change) : card_with_diff(ledger, record, change);
    if (is_late || string_at(card, "diff").value_or("").size() > kUnfoldedDiffBytes) {
      card["folded"] = true;
      if (diffs == Diffs::kSmall) card.erase("diff");
    }
    cards.emplace_back(std::move(card));
  }
  return cards;
}

std::optional<JsonObject> change_card(const ledger::Ledger& ledger, const ledger::Record& record,
                                      std::size_t position) {
  const JsonArray* changes = array_at(record.invocation.facts, "changes");
  if (changes == nullptr || position >= changes->size() || !(*changes)[position].is_object()) return std::nullopt;
  return card_with_diff(ledger, record, (*changes)[position].get_object());
}

}  // namespace warrant::serve
