// Counters in Prometheus's text format. Every label comes from a table of ours, so a client can
// neither add series nor learn of another's episode.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "base/clock.h"

namespace warrant::serve {

// Any thread may use it.
class Metrics {
 public:
  void begin_call();
  void end_call(std::string_view tool, std::string_view transport, std::string_view outcome, double seconds);
  void count_verdict(std::string_view status, std::string_view reason);
  void count_request(std::string_view route, int status);

  // `log_entries` is absent while the store cannot be reached.
  [[nodiscard]] std::string render(std::optional<std::uint64_t> log_entries) const;

 private:
  static constexpr std::array kBucketSeconds{0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 2.5, 10.0};

  struct Histogram {
    std::array<std::uint64_t, kBucketSeconds.size()> at_most{};
    std::uint64_t count = 0;
    double sum = 0;
  };
  // From the text between a series's braces to its value.
  using Counters = std::map<std::string, std::uint64_t>;

  const Timestamp started_ = now();
  mutable std::mutex mutex_;
  std::uint64_t in_flight_ = 0;
  Counters calls_;
  Counters verdicts_;
  Counters requests_;
  std::map<std::string, Histogram> durations_;
};

}  // namespace warrant::serve
