// Collects the diagnostics of one file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "base/limit.h"
#include "lang/tardy/syntax.h"

namespace warrant::lang::tardy {

class Report {
 public:
  explicit Report(const File& file) : file_(file) {}

  void error(std::string_view code, Text where, std::string message, std::string fix = {});
  void warning(std::string_view code, Text where, std::string message, std::string fix = {});
  // Reports an error unless `amount` is within the limit.
  bool within(const Limit& limit, std::uint64_t amount, Text where);

  // Whether there are so many errors that looking for more is pointless.
  [[nodiscard]] bool full() const;
  [[nodiscard]] bool failed() const { return errors_ > 0; }
  // In the order of the text.
  std::vector<Diagnostic> take();

 private:
  const File& file_;
  std::vector<Diagnostic> diagnostics_;
  std::size_t errors_ = 0;
};

// "did you mean `NAME`?", or nothing if no candidate is near.
std::string did_you_mean(std::string_view name, const std::vector<std::string>& candidates);

}  // namespace warrant::lang::tardy
