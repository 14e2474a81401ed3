#include "lang/ail/syntax/problem.h"

#include <string>
#include <utility>

#include <fmt/core.h>

#include "lang/ail/limits.h"

namespace warrant::lang::ail {

Diagnostic limit_diagnostic(const SourceFile& source, const Limit& limit, Span span) {
  return source.error(span, "LIMIT", fmt::format("over the {} limit of {} {}", limit.name, limit.value, limit.unit),
                      std::string(limit.remedy));
}

bool Problems::full() const { return errors_ > kErrorCount.value; }

void Problems::error(std::string code, Span span, std::string message, std::string fix) {
  ++reports_;
  if (full() || !seen_.emplace(span.begin, message).second) return;
  ++errors_;
  diagnostics_.push_back(full() ? limit_diagnostic(source_, kErrorCount, span)
                                : source_.error(span, std::move(code), std::move(message), std::move(fix)));
}

void Problems::warning(std::string code, Span span, std::string message, std::string fix) {
  if (++warnings_ > kErrorCount.value) return;
  diagnostics_.push_back(source_.warning(span, std::move(code), std::move(message), std::move(fix)));
}

void Problems::abandon(const Limit& limit, Span span) {
  Diagnostic refusal = limit_diagnostic(source_, limit, span);
  error(std::move(refusal.code), span, std::move(refusal.message), std::move(refusal.fix));
  throw Abandoned{};
}

}  // namespace warrant::lang::ail
