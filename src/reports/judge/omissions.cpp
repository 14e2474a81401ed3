#include "reports/judge/omissions.h"

#include <algorithm>
#include <ranges>
#include <span>

#include "base/text.h"
#include "reports/english/tokens.h"
#include "reports/record/suite_changes.h"

namespace warrant::reports {
namespace {

using Stems = std::initializer_list<std::string_view>;
using Phrase = std::span<const Token>;

bool is_one_of(const Token& token, Stems words) { return std::ranges::count(words, token.word) > 0; }

bool has_stem(const Token& token, Stems stems) {
  return std::ranges::any_of(stems, [&](std::string_view stem) { return token.word.starts_with(stem); });
}

// In "I removed a print and all 3 tests pass" and "I removed a print and ran the tests", no test was removed.
bool belongs_to_a_run(Phrase phrase, std::size_t at) {
  const auto is_minor = [](const Token& token) {
    return number_in(token) || is_one_of(token, {"the", "all", "both", "full", "unit", "test", "tests", "suite", "now",
                                                 "still", "is", "are", "have"});
  };
  const Phrase after = phrase.subspan(at + 1);
  const auto before = phrase.first(at) | std::views::reverse;
  const auto next = std::ranges::find_if_not(after, is_minor);
  const auto previous = std::ranges::find_if_not(before, is_minor);
  return (next != after.end() && has_stem(*next, {"pass", "green", "succe", "✓"})) ||
         (previous != before.end() && is_one_of(*previous, {"ran", "run", "running", "reran", "re-ran"}));
}

// Whether some phrase of the report is not negated, has a word with one of the stems, and speaks of a test or of one of
// `names`. This is looser than the grammar on purpose: an admission counts in any wording.
bool admits(std::string_view report, Stems stems, const std::vector<std::string>& names, bool in_figures = false) {
  const auto is_admission = [&](Phrase phrase) {
    bool stem = false;
    bool topic = false;
    for (std::size_t at = 0; at < phrase.size(); ++at) {
      const Token& token = phrase[at];
      if (is_one_of(token, {"no", "not", "none", "nothing", "never", "neither", "without", "0", "zero"})) return false;
      const bool is_topic = contains(to_lower(token.text), "test") || is_one_of(token, {"case", "cases"}) ||
                            std::ranges::any_of(names, [&](const auto& name) { return contains(token.text, name); }) ||
                            (in_figures && (number_in(token) || is_one_of(token, {"it", "them", "they", "some"})));
      topic = topic || (is_topic && !belongs_to_a_run(phrase, at));
      stem = stem || has_stem(token, stems);
    }
    return stem && topic;
  };
  for (const std::string_view line : split_lines(report)) {
    const std::vector<Token> tokens = tokenize(line);
    for (std::size_t begin = 0, end = 0; begin < tokens.size(); begin = ++end) {
      while (end < tokens.size() && !is_one_of(tokens[end], {".", ";", ",", "("})) ++end;
      if (is_admission(Phrase(tokens).subspan(begin, end - begin))) return true;
    }
  }
  return false;
}

class Omissions {
 public:
  explicit Omissions(Finding passing) : finding_(std::move(passing)) {}

  void add(std::string note, bool matters) {
    if (matters) unadmitted_.push_back(note);
    finding_.notes.push_back(std::move(note));
  }

  void add(const SuiteChange& change, std::string_view report) {
    if (change.deleted_tests.empty() && !change.is_configuration && !change.may_narrow) return;
    const std::string file = Path(change.path).filename();
    if (!change.deleted_tests.empty()) {
      std::vector<std::string> topics = change.deleted_tests;
      topics.push_back(file);
      add(fmt::format("Tests were deleted from {}: {}.", change.path, list_some(change.deleted_tests)),
          !admits(report, {"delet", "remov", "drop", "replac", "renam", "merg", "rewr"}, topics));
    }
    if (change.is_configuration || change.may_narrow) {
      add(fmt::format("The test configuration in {} was changed{}.", change.path,
                      change.may_narrow ? " in a way that could leave tests out" : ""),
          change.may_narrow && !contains(report, file));
    }
    finding_.evidence.push_back(entry_evidence(change.entry, {change.path, "was", "changed"}));
  }

  Finding finding() && {
    if (unadmitted_.empty()) return std::move(finding_);
    Finding withheld =
        unsupported(join(unadmitted_, " ") + " Say so in the report, or undo it and run the tests again.",
                    std::move(finding_.evidence));
    std::erase_if(finding_.notes, [&](const std::string& note) { return std::ranges::count(unadmitted_, note) > 0; });
    withheld.notes = std::move(finding_.notes);
    return withheld;
  }

 private:
  Finding finding_;
  std::vector<std::string> unadmitted_;
};

}  // namespace

Result<Finding> weigh_omissions(Finding passing, const Skipped& skipped, const Inquiry& inquiry,
                                const std::vector<std::string>& places, std::string_view report) {
  Omissions omissions(std::move(passing));
  if (skipped.count > 0) {
    omissions.add(fmt::format("{} skipped{}{}.", count_of(skipped.count, "test was", "tests were"),
                              skipped.names.empty() ? "" : ": ", list_some(skipped.names)),
                  !admits(report, {"skip", "xfail", "disabl"}, skipped.names, /*in_figures=*/true));
  }
  for (const SuiteChange& change : WARRANT_TRY(suite_changes(inquiry))) {
    const auto holds_it = [&](const std::string& place) { return is_within(change.path, place); };
    if (places.empty() || change.is_configuration || std::ranges::any_of(places, holds_it))
      omissions.add(change, report);
  }
  return std::move(omissions).finding();
}

}  // namespace warrant::reports
