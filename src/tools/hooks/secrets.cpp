#include "tools/hooks/secrets.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <fnmatch.h>
#include <pcre2.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "base/embedded.h"
#include "base/result.h"
#include "base/text.h"

namespace warrant::tools {
namespace {

constexpr std::string_view kSecretMark = "[secret]";
// A shorter value, such as "test" or "true", would take innocent words with it.
constexpr std::size_t kShortestSecretVariable = 12;
// Compiling to machine code takes longer than reading less than this without.
constexpr std::size_t kTextWorthCompiling = 16384;

using SecretPattern = std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)>;
using SecretSpans = std::vector<std::pair<std::size_t, std::size_t>>;

// Each thread has its own, since compiling to machine code changes them.
const std::vector<SecretPattern>& secret_patterns() {
  thread_local const auto kPatterns = [] {
    std::vector<SecretPattern> patterns;
    for (const std::string_view line : split_lines(embedded("lib/hooks/secrets.txt"))) {
      if (line.empty() || line.starts_with('#')) continue;
      int error = 0;
      PCRE2_SIZE offset = 0;
      patterns.emplace_back(
          pcre2_compile(reinterpret_cast<PCRE2_SPTR>(line.data()), line.size(), 0, &error, &offset, nullptr),
          pcre2_code_free);
      WARRANT_CHECK(patterns.back() != nullptr);
    }
    return patterns;
  }();
  return kPatterns;
}

void find_secret_pattern(const SecretPattern& pattern, std::string_view text, SecretSpans& spans) {
  if (text.size() > kTextWorthCompiling) pcre2_jit_compile(pattern.get(), PCRE2_JIT_COMPLETE);
  const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(
      pcre2_match_data_create_from_pattern(pattern.get(), nullptr), pcre2_match_data_free);
  for (std::size_t from = 0; from < text.size();) {
    const auto search = [&](std::uint32_t options) {
      return pcre2_match(pattern.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), from, options,
                         match.get(), nullptr);
    };
    int found = search(0);
    if (found == PCRE2_ERROR_JIT_STACKLIMIT) found = search(PCRE2_NO_JIT);
    if (found == PCRE2_ERROR_NOMATCH) return;
    // Text that could not be searched is not known to be harmless.
    const PCRE2_SIZE* const ends = pcre2_get_ovector_pointer(match.get());
    spans.emplace_back(found < 0 ? from : ends[0], found < 0 ? text.size() : ends[1]);
    from = std::max(from + 1, spans.back().second);
  }
}

bool names_a_secret(std::string_view variable) {
  static const auto kWords =
      split_words("TOKEN SECRET PASSWORD PASSWD PASSPHRASE PASS KEY APIKEY CREDENTIALS PGPASSWORD");
  return std::ranges::any_of(split(variable, '_'),
                             [](std::string_view word) { return std::ranges::count(kWords, word) > 0; });
}

void find_secret_variables(std::string_view text, SecretSpans& spans) {
  for (char** item = environ; *item != nullptr; ++item) {
    const std::string_view setting(*item);
    const std::string_view value = setting.substr(setting.find('=') + 1);
    // A path says only where a secret is kept.
    if (value.size() < kShortestSecretVariable || value.starts_with('/')) continue;
    if (!names_a_secret(to_upper(setting.substr(0, setting.find('='))))) continue;
    for (std::size_t at = text.find(value); at != std::string_view::npos; at = text.find(value, at + value.size()))
      spans.emplace_back(at, at + value.size());
  }
}

}  // namespace

bool is_file_of_secrets(std::string_view path) {
  const std::string name = to_lower(path.substr(path.rfind('/') + 1));
  for (const std::string_view line : split_lines(embedded("lib/hooks/secret_files.txt"))) {
    const bool is_exception = line.starts_with('!');
    if (::fnmatch(std::string(line.substr(is_exception ? 1 : 0)).c_str(), name.c_str(), 0) == 0) return !is_exception;
  }
  return false;
}

std::string without_secrets(std::string_view text) {
  if (text.empty()) return {};
  SecretSpans spans;
  for (const SecretPattern& pattern : secret_patterns()) find_secret_pattern(pattern, text, spans);
  find_secret_variables(text, spans);
  std::ranges::sort(spans);
  std::string kept;
  std::size_t next = 0;
  for (const auto& [begin, end] : spans) {
    if (begin > next || kept.empty()) kept.append(text.substr(next, begin - next)).append(kSecretMark);
    next = std::max(next, end);
  }
  return kept.append(text.substr(next));
}

}  // namespace warrant::tools
