#include "lang/ail/ail.h"
#include "lang/ail/types/module.h"

namespace warrant::lang::ail {

void preload_libraries() {}

CheckReport Program::check(const CheckOptions& /*options*/) const {
  CheckReport report{checked_->main().source.name(), diagnostics(), {}};
  for (const Global& global : checked_->main().globals) {
    if (ok() && global.has_contract())
      report.contracts.push_back({.function = global.name(), .reason = "no proof was tried"});
  }
  return report;
}

}  // namespace warrant::lang::ail
