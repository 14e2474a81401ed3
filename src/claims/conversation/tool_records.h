// The records in one tool result: what kind of thing they are, which one, and what the call's arguments add to them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "claims/conversation/tool_words.h"

namespace warrant::claims {

// A string's own text, and any other value as JSON.
std::string scalar_text(const Json& value);

// "order" for the result of get_order_details. `record` is the first one, or empty.
std::string kind_of_result(const ToolName& name, const JsonObject& arguments, const JsonObject& record);

// The list of rows within a result, or null for one record.
JsonArray* rows_in(Json& result, const ToolName& name);

// The member that says which thing of its kind the record is, or null.
const JsonObject::value_type* own_id(const JsonObject& record, std::string_view kind);

// Adds the ids and the date that were asked for, where the record does not give them itself.
void add_asked_fields(JsonObject& record, const JsonObject& arguments, const ToolName& name, std::string_view kind,
                      bool is_one_of_many);

// The arguments that give a day, under their names.
JsonObject asked_dates(const JsonObject& arguments);

// Whether the arguments narrow a list by more than whose it is.
bool narrows_list(const JsonObject& arguments, std::string_view kind);

// {"balance": 120} for the 120 that get_account_balance gives.
JsonObject record_of_value(Json value, const ToolName& name, std::string_view kind);

}  // namespace warrant::claims
