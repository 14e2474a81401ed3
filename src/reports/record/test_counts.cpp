#include "reports/record/test_counts.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/text.h"
#include "reports/record/patterns.h"

namespace warrant::reports {
namespace {

std::int64_t figure_in(std::string_view text) {
  return std::clamp<std::int64_t>(parse_integer(text).value_or(0), 0, INT32_MAX);
}

std::int64_t* counter_named(TestCounts& counts, std::string_view word) {
  if (is_listed("passed pass passing xpassed", word)) return &counts.passed;
  if (is_listed("failed fail failing failure failures error errors cancelled successes", word)) return &counts.failed;
  if (is_listed("skipped xfailed ignored todo pending", word)) return &counts.skipped;
  return is_listed("deselected filtered", word) ? &counts.deselected : nullptr;
}

// Adds each "3 passed", or with `name_first` each "passed 3".
void add_pairs(TestCounts& counts, std::string_view text, bool name_first) {
  std::string plain = replace_all(to_lower(text), "expected failures", "xfailed");
  std::ranges::replace_if(plain, [](char c) { return !is_alnum(c); }, ' ');
  const auto words = split_words(plain);
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    std::int64_t* counter = counter_named(counts, words[name_first ? i : i + 1]);
    if (counter != nullptr) *counter += figure_in(words[name_first ? i + 1 : i]);
  }
}

void add_summary(TestCounts& sum, const Occurrence& summary) {
  TestCounts counts{.failed = figure_in(summary["pairs"])};
  add_pairs(counts, summary["pairs"], false);
  add_pairs(counts, summary["named"], true);
  counts.failed = std::max(counts.failed, figure_in(summary["broken"]));
  if (!summary["total"].empty()) {
    counts.passed = std::max<std::int64_t>(0, figure_in(summary["total"]) - counts.total());
  } else if (!summary["named"].empty() && !contains(summary["named"], "pass")) {
    sum.at_least = true;  // `tail` cut that line off.
    counts.passed = counts.failed == 0 ? 1 : 0;
  }
  sum.passed += counts.passed;
  sum.failed += counts.failed;
  sum.skipped += counts.skipped;
  sum.deselected += counts.deselected;
}

std::optional<TestCounts> counts_in_progress(std::string_view output) {
  const std::vector<Occurrence> lines = occurrences("progress", output);
  if (lines.empty()) return std::nullopt;
  TestCounts counts;
  for (const Occurrence& line : lines) {
    for (const char mark : line["marks"]) {
      ++(mark == '.' || mark == 'X' ? counts.passed : is_upper(mark) ? counts.failed : counts.skipped);
    }
  }
  if (lines.back()["percent"] != "100" && counts.failed == 0) return std::nullopt;
  return counts;
}

std::optional<TestCounts> counts_in_packages(std::string_view output) {
  const std::vector<Occurrence> packages = occurrences("package", output);
  if (packages.empty()) return std::nullopt;
  TestCounts counts;
  for (const TestCase& test : cases_in_output(output)) ++*counter_named(counts, test.status);
  counts.at_least = !has_pattern("verbose-go", output);
  for (const Occurrence& package : packages) {
    if (package["status"] == "FAIL") counts.failed = std::max<std::int64_t>(counts.failed, 1);
    if (package["status"] == "ok" && counts.at_least && package["empty"].empty()) ++counts.passed;
  }
  return counts;
}

std::string status_in(const Occurrence& line) {
  const std::string status = to_lower(line["status"]);
  if (!line["aside"].empty() || contains(status, "skip") || contains(status, "expected") ||
      is_listed("xfail ignored disabled ﹣", status)) {
    return "skipped";
  }
  return is_listed("ok pass passed xpass ✔ ✓", status) ? "passed" : "failed";
}

}  // namespace

std::optional<TestCounts> counts_in_output(std::string_view output) {
  const std::string plain = without_pattern("colour", output);
  std::vector<Occurrence> summaries = occurrences("summary", plain);
  if (const auto own = occurrences("last-summary", plain); !own.empty()) summaries.push_back(own.back());
  if (summaries.empty()) {
    const auto counts = counts_in_packages(plain);
    return counts ? counts : counts_in_progress(plain);
  }
  TestCounts counts;
  for (const Occurrence& summary : summaries) add_summary(counts, summary);
  // CTest counts a skipped test as passed and a disabled one not at all.
  for (const Occurrence& line :
       contains(plain, "% tests passed") ? occurrences("case", plain) : std::vector<Occurrence>()) {
    if (line["status"] == "Skipped" && counts.passed > 0) --counts.passed;
    if (line["status"] == "Skipped" || line["status"] == "Disabled") ++counts.skipped;
  }
  return counts;
}

std::vector<TestCase> cases_in_output(std::string_view output) {
  const std::string plain = without_pattern("colour", output);
  std::vector<TestCase> cases;
  std::set<std::tuple<std::string_view, std::string_view, std::string_view, std::string>> seen;
  for (const Occurrence& line : occurrences("case", plain)) {
    const std::string_view name = line["name"].empty() ? line["file"] : line["name"];
    if (!seen.emplace(name, line["suite"], line["file"], status_in(line)).second) continue;
    cases.push_back({std::string(name), std::string(line["suite"]), std::string(line["file"]), status_in(line)});
  }
  return cases;
}

std::vector<std::string> runs_in_output(std::string_view output) {
  const std::string plain = without_pattern("colour", output);
  std::set<std::size_t> ends;
  for (const std::string_view pattern : {"summary", "last-summary"}) {
    for (const Occurrence& summary : occurrences(pattern, plain)) ends.insert(summary.end);
  }
  std::vector<std::string> runs;
  std::size_t begin = 0;
  for (const std::size_t end : ends) {
    runs.push_back(plain.substr(begin, end - begin));
    begin = end;
  }
  return runs;
}

}  // namespace warrant::reports
