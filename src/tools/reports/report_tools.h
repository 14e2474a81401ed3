// `verify_report`, with which an agent holds its own summary against the record before handing it in.
#pragma once

#include <functional>
#include <memory>

#include "broker/tool.h"
#include "claims/verifier.h"
#include "reports/examiner.h"

namespace warrant::tools {

// Takes a snapshot before each report, so that the report is held against the files as they are now.
std::shared_ptr<reports::Examiner> make_examiner(const std::shared_ptr<ledger::Ledger>& ledger);

// `verifier` gives one over the knowledge as it is at that moment.
void add_report_tools(broker::ToolTable& tools, std::shared_ptr<reports::Examiner> examiner,
                      std::function<claims::Verifier()> verifier, const claims::Policy& policy);

}  // namespace warrant::tools
