#include "claims/conversation/setting.h"

#include <ctime>
#include <optional>
#include <string>

#include "base/clock.h"
#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/values/units.h"

namespace warrant::claims {
namespace {

Result<std::optional<std::string_view>> optional_text(const JsonObject& arguments, std::string_view name) {
  const Json* member = arguments.if_contains(name);
  if (member == nullptr || member->is_null()) return std::nullopt;
  if (!member->is_string()) return fail("\"{}\" must be a string", name);
  if (!is_valid_utf8(member->get_string())) return fail("the {} is not valid UTF-8", name);
  return std::string_view(member->get_string());
}

// A symbol such as "$" stands for several currencies, so only the code will do.
Result<std::string> parse_currency(std::string_view text) {
  for (const knowledge::Unit* unit : knowledge::units_named(to_upper(trim(text)))) {
    if (unit->is_money() && equals_ignoring_case(unit->symbol, trim(text))) return std::string(unit->symbol);
  }
  return fail("\"currency\" must be the code of a known currency, such as USD or EUR");
}

}  // namespace

knowledge::Date today() {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(now());
  std::tm local{};
  ::localtime_r(&seconds, &local);
  return {.year = local.tm_year + 1900, .month = local.tm_mon + 1, .day = local.tm_mday};
}

Result<knowledge::Date> parse_now(std::string_view text) {
  const auto date = knowledge::parse_date(trim(text), knowledge::DateOrder::kDayFirst);
  if (!date || date->day == 0 || date != knowledge::parse_date(trim(text), knowledge::DateOrder::kMonthFirst)) {
    return fail("\"now\" must be a date, such as 2026-03-01 or 2026-03-01T09:30:00Z");
  }
  return *date;
}

Result<void> read_setting(const JsonObject& arguments, VerifyOptions& options) {
  if (const auto text = WARRANT_TRY(optional_text(arguments, "context"))) options.context = *text;
  if (const auto text = WARRANT_TRY(optional_text(arguments, "now"))) options.now = WARRANT_TRY(parse_now(*text));
  if (const auto text = WARRANT_TRY(optional_text(arguments, "currency")))
    options.currency = WARRANT_TRY(parse_currency(*text));
  // An id is often a number in the caller's own data.
  if (const Json* you = arguments.if_contains("you"); you != nullptr && (you->is_int64() || you->is_uint64())) {
    options.you = warrant::to_json(*you);
  } else if (const auto text = WARRANT_TRY(optional_text(arguments, "you"))) {
    WARRANT_TRY(kYouSize.check(text->size()));
    if (trim(*text).empty()) return fail("\"you\" is empty; give a name or an id, or leave it out");
    options.you = trim(*text);
  }
  return {};
}

}  // namespace warrant::claims
