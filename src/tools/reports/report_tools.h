// `verify_report`, with which an agent holds its own summary against the record before handing it in.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "broker/broker.h"
#include "reports/document.h"
#include "reports/examiner.h"
#include "tools/claims/grounds.h"

namespace warrant::tools {

// Takes a snapshot before each report, so that the report is held against the files as they are now.
std::shared_ptr<reports::Examiner> make_examiner(const std::shared_ptr<ledger::Ledger>& ledger);

// `listener` sees each judged report before it is turned into JSON.
void add_report_tools(broker::ToolTable& tools, std::shared_ptr<reports::Examiner> examiner,
                      std::shared_ptr<LiveGrounds> grounds, const claims::Policy& policy,
                      std::function<void(const reports::JudgedDocument&)> listener);

// Calls `verify_report` as the operator, and gives its reply.
Result<JsonObject> record_report(broker::Broker& broker, const std::string& episode, const std::string& report,
                                 const std::string& reference = {});

// Judges a recorded report again, against the episode as far as it had come.
Result<broker::Replayed> replay_report(const ledger::Ledger& ledger, const ledger::Record& record);

}  // namespace warrant::tools
