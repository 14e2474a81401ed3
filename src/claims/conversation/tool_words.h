// What the names of a tool and of its fields say. The words are in lib/english/tools.txt.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warrant::claims {

// "order id" for "orderId", "order_id" and "Order ID".
std::string field_words(std::string_view name);

// Each takes words as field_words() spells them.
bool is_tool_word(std::string_view list, std::string_view words);
bool opens_with_tool_word(std::string_view list, std::string_view words);
bool holds_tool_word(std::string_view list, std::string_view words);

enum class Deed : std::uint8_t { kUnknown, kReads, kSearches, kMoves, kChanges, kEchoes };

struct ToolName {
  Deed deed = Deed::kUnknown;
  std::string verb;
  bool asks_for_many = false;      // Its last noun is a plural.
  std::vector<std::string> nouns;  // In the singular: "pending", "order" and "item" for modify_pending_order_items.

  explicit ToolName(std::string_view name);
  [[nodiscard]] bool acts() const { return deed == Deed::kMoves || deed == Deed::kChanges; }
};

}  // namespace warrant::claims
