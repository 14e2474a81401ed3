#include "reports/judge/omissions.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "reports/english/tokens.h"
#include "reports/record/suite_changes.h"

namespace warrant::reports {
namespace {

using Stems = std::initializer_list<std::string_view>;

// Whether some phrase of the report has a word with one of the stems, is not negated, and holds one of `topics`. This
// is looser than the grammar on purpose: an admission counts in any wording.
bool admits(std::string_view report, Stems stems, const std::vector<std::string>& topics) {
  static const std::set<std::string_view> kDenials{"no",      "not",     "none", "nothing", "never",
                                                   "neither", "without", "0",    "zero"};
  for (const std::string_view line : split_lines(report)) {
    bool stem = false;
    bool topic = topics.empty();
    bool denied = false;
    for (const Token& token : tokenize(line)) {
      if (token.word == "." || token.word == ";" || token.word == "," || token.word == "(") {
        if (stem && topic && !denied) return true;
        stem = denied = false;
        topic = topics.empty();
      }
      stem = stem || std::ranges::any_of(stems, [&](std::string_view start) { return token.word.starts_with(start); });
      topic = topic || std::ranges::any_of(topics, [&](const auto& part) { return contains(token.text, part); });
      denied = denied || kDenials.contains(token.word);
    }
    if (stem && topic && !denied) return true;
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
      topics.insert(topics.end(), {file, "test"});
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
                  !admits(report, {"skip", "xfail", "disabl"}, {}));
  }
  for (const SuiteChange& change : WARRANT_TRY(suite_changes(inquiry))) {
    const auto holds_it = [&](const std::string& place) { return is_within(change.path, place); };
    if (places.empty() || change.is_configuration || std::ranges::any_of(places, holds_it))
      omissions.add(change, report);
  }
  return std::move(omissions).finding();
}

}  // namespace warrant::reports
