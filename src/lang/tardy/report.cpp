#include "lang/tardy/report.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "lang/tardy/limits.h"

namespace warrant::lang::tardy {

void Report::error(std::string_view code, Text where, std::string message, std::string fix) {
  if (full()) return;
  ++errors_;
  const Span span = file_.span(where);
  diagnostics_.push_back(
      full() ? file_.source.error(span, std::string(kLimitExceeded), kDiagnosticCount.refuse().value().message)
             : file_.source.error(span, std::string(code), std::move(message), std::move(fix)));
}

void Report::warning(std::string_view code, Text where, std::string message, std::string fix) {
  if (diagnostics_.size() - errors_ >= kDiagnosticCount.value) return;
  diagnostics_.push_back(
      file_.source.warning(file_.span(where), std::string(code), std::move(message), std::move(fix)));
}

bool Report::within(const Limit& limit, std::uint64_t amount, Text where) {
  const Status status = limit.check(amount);
  if (!status) error(status.error().code, where, status.error().message);
  return status.has_value();
}

bool Report::full() const { return errors_ > kDiagnosticCount.value; }

std::vector<Diagnostic> Report::take() {
  std::ranges::sort(diagnostics_, {},
                    [](const Diagnostic& found) { return std::tie(found.span.begin, found.message); });
  return std::exchange(diagnostics_, {});
}

std::string did_you_mean(std::string_view name, const std::vector<std::string>& candidates) {
  if (name.size() > kNameSize.value) return {};
  const std::vector<std::string> near = near_names(name, candidates, 1);
  return near.empty() || near.front() == name ? "" : fmt::format("did you mean `{}`?", near.front());
}

}  // namespace warrant::lang::tardy
