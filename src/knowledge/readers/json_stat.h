// JSON-stat, in which many statistical offices publish: one list of figures for all combinations of some dimensions.
#pragma once

#include "base/json.h"
#include "base/result.h"
#include "knowledge/readers/records.h"
#include "knowledge/readers/sink.h"

namespace warrant::knowledge {

// The dataset that the document is or holds as its only member, or null.
const JsonObject* json_stat_in(const Json& root);

// A row for each figure, with a column for each dimension.
Status add_json_stat(const JsonObject& dataset, const RecordTables::LineOf& line_of, Sink& sink);

}  // namespace warrant::knowledge
