// The operator's page as one HTML document that loads nothing else.
#pragma once

#include <optional>
#include <string>

#include "base/result.h"
#include "ledger/ledger.h"

namespace warrant::serve {

// The page that asks `warrant ui` for the record.
[[nodiscard]] std::string live_page();

struct HtmlReport {
  std::string html;
  bool intact = false;  // Whether the log passed its audit.
};

// The page with the record inside it: all of it, or one episode's and nothing else.
Result<HtmlReport> html_report(const ledger::Ledger& ledger, const std::optional<std::string>& episode);

}  // namespace warrant::serve
