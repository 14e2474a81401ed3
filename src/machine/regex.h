// Regular expressions over UTF-8, by PCRE2. Matching is metered, so that a pattern which backtracks
// for ever ends like any other endless loop.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "machine/value.h"

namespace warrant::machine {

class Machine;

class Regex final : public HostObject {
 public:
  // The whole match, then each group: a part of the subject, or nothing where it took no part.
  using Groups = std::vector<std::optional<std::string_view>>;
  enum class Extent : std::uint8_t { kAnywhere, kWhole };

  // A failure says what is wrong with the pattern, and where.
  [[nodiscard]] static Result<std::unique_ptr<Regex>> compile(std::string_view pattern);
  ~Regex() override;

  [[nodiscard]] const std::string& pattern() const { return pattern_; }
  // For a pattern that was translated from another syntax.
  void show_as(std::string_view pattern) { pattern_ = pattern; }
  [[nodiscard]] std::size_t footprint() const;
  [[nodiscard]] std::optional<std::size_t> group_number(const std::string& name) const;

  // The first match at or after the byte offset `from`. Faults if matching runs away.
  [[nodiscard]] std::optional<Groups> find(Machine& machine, std::string_view subject, std::size_t from = 0,
                                           Extent extent = Extent::kAnywhere) const;
  // Where to search next: after the match, or one character on if it was empty. May pass the end.
  [[nodiscard]] static std::size_t resume_at(std::string_view subject, std::string_view match);

 private:
  struct Compiled;
  explicit Regex(std::string_view pattern);

  std::string pattern_;
  std::unique_ptr<Compiled> compiled_;
};

}  // namespace warrant::machine
