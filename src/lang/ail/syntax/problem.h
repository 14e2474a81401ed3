// Collects what is wrong with one source file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/diagnostic.h"
#include "base/limit.h"

namespace warrant::lang::ail {

// Thrown, after the problem is reported, to give up on one declaration. It never leaves lang/ail.
struct Abandoned {};

class Problems {
 public:
  Problems(const SourceFile& source, std::vector<Diagnostic>& diagnostics)
      : source_(source), diagnostics_(diagnostics) {}

  void error(std::string code, Span span, std::string message, std::string fix);
  void warning(std::string code, Span span, std::string message, std::string fix);
  [[noreturn]] void abandon(const Limit& limit, Span span);

  // Also counts the errors that were repeated or past the limit.
  [[nodiscard]] std::size_t report_count() const { return reports_; }
  // Whether further errors go unreported.
  [[nodiscard]] bool full() const;

 private:
  const SourceFile& source_;
  std::vector<Diagnostic>& diagnostics_;
  std::size_t errors_ = 0;
  std::size_t reports_ = 0;
  std::size_t warnings_ = 0;
  std::set<std::pair<std::uint32_t, std::string>> seen_;  // A mistake in an alias is met wherever that is used.
};

Diagnostic limit_diagnostic(const SourceFile& source, const Limit& limit, Span span);

}  // namespace warrant::lang::ail
