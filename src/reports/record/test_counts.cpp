#include "reports/record/test_counts.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/text.h"

namespace warrant::reports {
namespace {

using LineWords = std::vector<std::string_view>;

// Colour codes and punctuation become spaces.
std::string plain_line(std::string_view line) {
  std::string plain;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const bool is_gap = contains("\x1b,;:=()|", line.substr(i, 1));
    plain += is_gap ? ' ' : line[i];
    if (line[i] == '\x1b') i = std::min(line.find('m', i), line.size());
  }
  return plain;
}

std::int64_t* counter_named(TestCounts& counts, std::string_view word) {
  const auto among = [&](std::initializer_list<std::string_view> words) { return std::ranges::count(words, word) > 0; };
  if (among({"passed", "pass", "xpassed"})) return &counts.passed;
  if (among({"failed", "fail", "failures", "error", "errors", "cancelled"})) return &counts.failed;
  if (among({"skipped", "xfailed", "ignored", "todo"})) return &counts.skipped;
  return among({"deselected", "filtered"}) ? &counts.deselected : nullptr;
}

// Adds each "3 passed", or with `name_first` each "passed 3". Returns whether there was one.
bool add_pairs(TestCounts& counts, const LineWords& words, bool name_first) {
  bool found = false;
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    const auto number = parse_integer(words[name_first ? i + 1 : i]);
    std::int64_t* counter = counter_named(counts, words[name_first ? i : i + 1]);
    if (!number || counter == nullptr || *number < 0 || *number > INT32_MAX) continue;
    *counter += *number;
    found = true;
  }
  return found;
}

// A later summary replaces an earlier one, so that a test which prints one is not believed.
class SummaryScanner {
 public:
  void take(const LineWords& words) {
    if (words.empty()) return;
    const auto starts = [&](std::initializer_list<std::string_view> opening) {
      return words.size() >= opening.size() && std::equal(opening.begin(), opening.end(), words.begin());
    };
    const bool is_timed = words.size() > 3 && is_digit(words[0][0]) && std::ranges::count(words, "in") == 1;
    if (words.size() == 3 && (words[0] == "#" || words[0] == "ℹ")) {
      take_node(words);
    } else if (words.size() == 9 && words[0].ends_with('%') && words[6] == "out") {
      take_ctest(words);
    } else if (starts({"test", "result"})) {
      add_pairs(counts_ ? *counts_ : counts_.emplace(), words, false);  // Cargo prints one for each binary.
    } else if (starts({"no", "tests", "ran"}) || starts({"No", "tests", "were", "found!!!"})) {
      counts_.emplace();
    } else if (words[0] == "Ran" && words.size() == 5) {
      unittest_total_ = parse_integer(words[1]);
    } else if (unittest_total_ && (words[0] == "OK" || words[0] == "FAILED")) {
      add_pairs(counts_.emplace(), words, true);
      counts_->passed = *std::exchange(unittest_total_, std::nullopt) - counts_->total();
    } else if (TestCounts counts; (is_timed || words[0] == "Tests") && add_pairs(counts, words, false)) {
      counts_ = counts;
    } else if (counts_ && words.size() > 3 && words[1] == "-") {
      take_ctest_omission(words.back());
    }
  }

  [[nodiscard]] std::optional<TestCounts> counts() const { return counts_; }

 private:
  void take_node(const LineWords& words) {
    if (words[1] == "tests") counts_.emplace();
    if (counts_) add_pairs(*counts_, words, true);
  }

  // "50% tests passed, 1 tests failed out of 2"
  void take_ctest(const LineWords& words) {
    const auto failed = parse_integer(words[3]);
    const auto total = parse_integer(words[8]);
    if (failed && total) counts_ = TestCounts{.passed = *total - *failed, .failed = *failed};
  }

  // CTest counts a skipped test as passed and a disabled one not at all, and lists both afterwards.
  void take_ctest_omission(std::string_view reason) {
    if (reason == "Skipped") --counts_->passed;
    if (reason == "Skipped" || reason == "Disabled") ++counts_->skipped;
  }

  std::optional<TestCounts> counts_;
  std::optional<std::int64_t> unittest_total_;
};

}  // namespace

std::optional<TestCounts> counts_in_output(std::string_view output) {
  SummaryScanner scanner;
  for (const std::string_view line : split_lines(output)) scanner.take(split_words(plain_line(line)));
  return scanner.counts();
}

}  // namespace warrant::reports
