#include "serve/telemetry/metrics.h"

#include <fmt/format.h>

#include "base/embedded.h"
#include "os/process_usage.h"

namespace warrant::serve {
namespace {

class Exposition {
 public:
  void describe(std::string_view name, std::string_view type, std::string_view help) {
    text_ += fmt::format("# HELP {0} {2}\n# TYPE {0} {1}\n", name, type, help);
  }

  void sample(std::string_view name, std::string_view labels, auto value) {
    text_ += fmt::format("{}{{{}}} {}\n", name, labels, value);
  }

  void single(std::string_view name, std::string_view type, std::string_view help, auto value) {
    describe(name, type, help);
    text_ += fmt::format("{} {}\n", name, value);
  }

  void counters(std::string_view name, std::string_view help, const std::map<std::string, std::uint64_t>& series) {
    describe(name, "counter", help);
    for (const auto& [labels, value] : series) sample(name, labels, value);
  }

  std::string text() && { return std::move(text_); }

 private:
  std::string text_;
};

}  // namespace

void Metrics::begin_call() {
  const std::scoped_lock lock(mutex_);
  ++in_flight_;
}

void Metrics::end_call(std::string_view tool, std::string_view transport, std::string_view outcome, double seconds) {
  const std::string tool_label = fmt::format(R"(tool="{}")", tool);
  const std::string labels = fmt::format(R"({},transport="{}",outcome="{}")", tool_label, transport, outcome);
  const std::scoped_lock lock(mutex_);
  --in_flight_;
  ++calls_[labels];
  Histogram& histogram = durations_[tool_label];
  ++histogram.count;
  histogram.sum += seconds;
  for (std::size_t i = 0; i < kBucketSeconds.size(); ++i) histogram.at_most[i] += seconds <= kBucketSeconds[i] ? 1 : 0;
}

void Metrics::count_verdict(std::string_view status, std::string_view reason) {
  const std::string labels = fmt::format(R"(status="{}",reason="{}")", status, reason);
  const std::scoped_lock lock(mutex_);
  ++verdicts_[labels];
}

void Metrics::count_request(std::string_view route, int status) {
  const std::string labels = fmt::format(R"(route="{}",status="{}")", route, status);
  const std::scoped_lock lock(mutex_);
  ++requests_[labels];
}

std::string Metrics::render(std::optional<std::uint64_t> log_entries) const {
  Exposition out;
  const os::ProcessUsage usage = os::process_usage();
  out.single("process_cpu_seconds_total", "counter", "Processor time used.", usage.cpu_seconds);
  out.single("process_resident_memory_bytes", "gauge", "Memory in use.", usage.resident_bytes);
  out.single("process_open_fds", "gauge", "Open file descriptors.", usage.open_files);
  out.single("process_start_time_seconds", "gauge", "When the daemon started.",
             started_.time_since_epoch().count() / 1000);
  out.describe("warrant_build_info", "gauge", "The release.");
  out.sample("warrant_build_info", fmt::format(R"(version="{}")", version()), 1);
  out.single("warrant_store_up", "gauge", "Whether the store can be reached.", log_entries ? 1 : 0);
  if (log_entries) out.single("warrant_log_entries", "gauge", "Entries in the log, from all daemons.", *log_entries);

  const std::scoped_lock lock(mutex_);
  out.single("warrant_calls_in_flight", "gauge", "Tool calls that have not been answered yet.", in_flight_);
  out.counters("warrant_calls_total", "Tool calls, by how they ended.", calls_);
  out.counters("warrant_verdicts_total", "Verdicts on claims and reports.", verdicts_);
  out.counters("warrant_http_requests_total", "HTTP requests.", requests_);
  out.describe("warrant_call_seconds", "histogram", "Time from the start of a call until its record is durable.");
  for (const auto& [tool, histogram] : durations_) {
    for (std::size_t i = 0; i < kBucketSeconds.size(); ++i) {
      out.sample("warrant_call_seconds_bucket", fmt::format(R"({},le="{}")", tool, kBucketSeconds[i]),
                 histogram.at_most[i]);
    }
    out.sample("warrant_call_seconds_bucket", tool + R"(,le="+Inf")", histogram.count);
    out.sample("warrant_call_seconds_sum", tool, histogram.sum);
    out.sample("warrant_call_seconds_count", tool, histogram.count);
  }
  return std::move(out).text();
}

}  // namespace warrant::serve
