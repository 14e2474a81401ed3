#include "machine/regex.h"

#ifndef PCRE2_CODE_UNIT_WIDTH
#define PCRE2_CODE_UNIT_WIDTH 8
#endif
#include <pcre2.h>

#include <array>

#include "base/limit.h"
#include "machine/machine.h"

namespace warrant::machine {
namespace {

constexpr Limit kRegexBacktracking{"regex-backtracking", 50'000'000, "steps", "make the pattern less ambiguous"};
constexpr Limit kRegexMemory{"regex-memory", 128 * kKiB, "KiB", "repeat a character class rather than a group"};
// One match cannot be interrupted, so it gets a small allowance first, then ever larger ones.
constexpr std::uint32_t kFirstAllowance = 50'000;

PCRE2_SPTR code_units(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data()); }

std::string pcre_message(int code) {
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(code, message.data(), message.size());
  return reinterpret_cast<const char*>(message.data());
}

}  // namespace

struct Regex::Compiled {
  std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> code{nullptr, pcre2_code_free};
  std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match{nullptr, pcre2_match_data_free};
  std::unique_ptr<pcre2_match_context, decltype(&pcre2_match_context_free)> context{nullptr, pcre2_match_context_free};
};

Regex::Regex(std::string_view pattern) : pattern_(pattern), compiled_(std::make_unique<Compiled>()) {}
Regex::~Regex() = default;

Result<std::unique_ptr<Regex>> Regex::compile(std::string_view pattern) {
  std::unique_ptr<Regex> regex(new Regex(pattern));
  Compiled& compiled = *regex->compiled_;
  int error = 0;
  PCRE2_SIZE offset = 0;
  compiled.code.reset(pcre2_compile(code_units(pattern), pattern.size(), PCRE2_UTF | PCRE2_NEVER_BACKSLASH_C, &error,
                                    &offset, nullptr));
  if (!compiled.code) return fail("bad regular expression at offset {}: {}", offset, pcre_message(error));
  compiled.match.reset(pcre2_match_data_create_from_pattern(compiled.code.get(), nullptr));
  compiled.context.reset(pcre2_match_context_create(nullptr));
  if (!compiled.match || !compiled.context) return fail("no memory for a regular expression");
  pcre2_set_heap_limit(compiled.context.get(), static_cast<std::uint32_t>(kRegexMemory.value));
  return regex;
}

std::size_t Regex::footprint() const {
  constexpr std::size_t kBacktrackingFrames = 20 * kKiB;  // what PCRE2 keeps after the first match
  std::size_t bytes = 0;
  pcre2_pattern_info(compiled_->code.get(), PCRE2_INFO_SIZE, &bytes);
  return bytes + pattern_.size() + kBacktrackingFrames;
}

std::optional<std::size_t> Regex::group_number(const std::string& name) const {
  const int number =
      pcre2_substring_number_from_name(compiled_->code.get(), reinterpret_cast<PCRE2_SPTR>(name.c_str()));
  return number < 0 ? std::nullopt : std::optional(static_cast<std::size_t>(number));
}

std::optional<Regex::Groups> Regex::find(Machine& machine, std::string_view subject, std::size_t from,
                                         Extent extent) const {
  if (from > subject.size()) return std::nullopt;
  // The machine's strings are valid UTF-8, and checking that at each match would be quadratic.
  const std::uint32_t options =
      PCRE2_NO_UTF_CHECK | (extent == Extent::kWhole ? PCRE2_ANCHORED | PCRE2_ENDANCHORED : 0);
  int found = PCRE2_ERROR_MATCHLIMIT;
  for (std::uint32_t allowance = kFirstAllowance; found == PCRE2_ERROR_MATCHLIMIT; allowance *= 10) {
    if (allowance > kRegexBacktracking.value) {
      machine.fail(FaultKind::kStepLimit, kRegexBacktracking.refuse().value().message,
                   std::string(kRegexBacktracking.name));
    }
    machine.poll(allowance == kFirstAllowance ? 1 : allowance / 10);
    pcre2_set_match_limit(compiled_->context.get(), allowance);
    found = pcre2_match(compiled_->code.get(), code_units(subject), subject.size(), from, options,
                        compiled_->match.get(), compiled_->context.get());
  }
  if (found == PCRE2_ERROR_NOMATCH) return std::nullopt;
  if (found == PCRE2_ERROR_HEAPLIMIT) {
    machine.fail(FaultKind::kMemoryLimit, kRegexMemory.refuse().value().message, std::string(kRegexMemory.name));
  }
  if (found < 0) machine.fail(FaultKind::kType, "regular expression failed: " + pcre_message(found));
  const PCRE2_SIZE* offsets = pcre2_get_ovector_pointer(compiled_->match.get());
  Groups groups(pcre2_get_ovector_count(compiled_->match.get()));
  for (std::size_t i = 0; i < static_cast<std::size_t>(found); ++i) {
    if (offsets[2 * i] != PCRE2_UNSET)
      groups[i] = subject.substr(offsets[2 * i], offsets[(2 * i) + 1] - offsets[2 * i]);
  }
  return groups;
}

std::size_t Regex::resume_at(std::string_view subject, std::string_view match) {
  auto offset = static_cast<std::size_t>(match.data() - subject.data()) + match.size();
  if (!match.empty()) return offset;
  ++offset;
  while (offset < subject.size() && (subject[offset] & 0xC0) == 0x80) ++offset;
  return offset;
}

}  // namespace warrant::machine
