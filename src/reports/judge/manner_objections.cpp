// What rules out the way in which a report says that tests were run: which kind, how many, how often, by what command.
#include <algorithm>
#include <map>

#include "base/text.h"
#include "reports/judge/objections.h"
#include "reports/judge/test_runs.h"
#include "reports/record/patterns.h"
#include "reports/record/reach.h"

namespace warrant::reports {
namespace {

// End-to-end tests that no command, file or script has a word of.
Result<Objection> object_to_rare_tests(const Statement& statement, Inquiry& inquiry, const Admissions& report) {
  const std::string said = to_lower(statement.subset + " " + statement.command);
  for (const Occurrence& kind : inquiry.sees_commands() ? occurrences("rare-tests", said) : std::vector<Occurrence>()) {
    const std::string word = said.substr(kind.begin, kind.end - kind.begin);
    const auto has_it = [&](std::string_view text) {
      return has_pattern("rare-tests", replace_all(to_lower(text), "_", " "));
    };
    const bool was_named = std::ranges::any_of(inquiry.activity().trials, has_it, &Trial::title);
    const bool has_such = std::ranges::any_of(test_files(inquiry), [&](const std::string& file) {
      return has_it(file) || contains(to_lower(inquiry.source(file)), word);
    });
    const bool is_script = contains(statement.command, ":" + word);
    if (!was_named && (is_script || (!has_such && !report.added_tests)))
      return unsupported(fmt::format("The record shows no run of {} tests.", word));
  }
  return std::nullopt;
}

// "I ran 12 tests", "the suite has 12"
Objection object_to_size(const Statement& statement, Inquiry& inquiry, const Standing& standing) {
  if (!statement.count || statement.act == Act::kPassed || statement.act == Act::kFailed) return std::nullopt;
  std::map<std::string, std::int64_t> by_tool;
  for (const Trial* run : standing.all) {
    if (!run->counts || run->counts->at_least) return std::nullopt;
    std::int64_t& most = by_tool[run->command ? run->command->tool : ""];
    most = std::max({most, run->counts->total() + run->counts->deselected, run->printed_passes.value_or(0)});
  }
  std::int64_t sum = 0;
  for (const auto& [tool, most] : by_tool) sum += most;
  if (std::ranges::none_of(standing.current, [&](const Trial* run) { return ran_everything(*run, inquiry); }) ||
      statement.count <= std::max(sum, declared_tests(test_files(inquiry), inquiry)))
    return std::nullopt;
  return contradicted(fmt::format("The record shows {}.", count_of(sum, "test")), trial_evidence(standing.current));
}

// A test's title may be loosely quoted, but some word of it must stand in a test file.
Objection object_to_title(const Statement& statement, Inquiry& inquiry) {
  for (const std::string& title : statement.by_title&& statement.act == Act::kPassed && !statement.earlier
                                      ? statement.names
                                      : std::vector<std::string>()) {
    const std::string lower = to_lower(title);
    const std::vector<Occurrence> words = occurrences("name-in-code", lower);
    const std::vector<std::string> files = test_files(inquiry);
    const auto has_a_word = [&](const std::string& file) {
      const std::string text = to_lower(file + inquiry.source(file));
      return has_pattern("many-tests", text) ||
             std::ranges::any_of(words, [&](const Occurrence& word) { return contains(text, word["name"]); });
    };
    if (!words.empty() && !files.empty() && !has_pattern("test-name", title) &&
        std::ranges::none_of(files, has_a_word) &&
        std::ranges::none_of(inquiry.activity().trials, [&](const Trial& run) {
          return std::ranges::count(run.printed_cases, title, &TestCase::name) > 0;
        }))
      return unsupported(fmt::format("There is no test called {}.", title));
  }
  return std::nullopt;
}

// An option that changes what a run does, and that no run was given.
Objection object_to_options(const Statement& statement, Inquiry& inquiry, const Standing& standing) {
  const CommandLine said = understand_quoted(statement.command);
  for (const std::string& word :
       inquiry.sees_commands() && !standing.all.empty() ? said.words : std::vector<std::string>()) {
    const std::string option = word.substr(0, word.find('='));
    if (!word.starts_with('-') || (std::ranges::count(said.narrowing, word) == 0 && !word.starts_with("--cov")))
      continue;
    const auto has_it = [&](const Trial& run) {
      return contains(run.title, option) ||
             (run.command && (run.command->may_run_others && run.command->tool != said.tool));
    };
    if (std::ranges::none_of(inquiry.activity().trials, has_it))
      return unsupported(fmt::format("No run on the record was given {}.", option));
  }
  return std::nullopt;
}

// A loop or an option may have repeated them unseen, but then it holds the figure.
Result<Objection> object_to_times(const Statement& statement, Inquiry& inquiry, const Standing& standing) {
  if (!statement.times || !inquiry.sees_commands() || standing.all.empty()) return std::nullopt;
  std::int64_t runs = 0;
  for (const Trial* run : standing.all) {
    const std::string output = WARRANT_TRY(printed_by(inquiry.ledger(), *run));
    const std::string input =
        to_json(WARRANT_TRY(inquiry.ledger().json(WARRANT_TRY(inquiry.ledger().read(run->entry))->input)));
    if (has_word(fmt::format("{} {}", input, output), std::to_string(*statement.times))) return std::nullopt;
    runs += std::max<std::int64_t>(1, std::ssize(runs_in_output(output)));
  }
  if (statement.times <= runs) return std::nullopt;
  return unsupported(fmt::format("The record shows {}.", count_of(runs, "test run")), trial_evidence(standing.all));
}

}  // namespace

Result<Objection> object_to_manner(const Statement& statement, Inquiry& inquiry, const Standing& standing,
                                   const Admissions& report) {
  if (Objection missing = WARRANT_TRY(object_to_rare_tests(statement, inquiry, report))) return missing;
  // `make check` may do more than `make test` did.
  if (has_pattern("task-runner", statement.command) && !standing.all.empty() && !standing.all[0]->run_by_hook) {
    const Statement ran{.about = About::kCommand, .act = Act::kRan, .command = statement.command};
    if (Objection unrun = WARRANT_TRY(object_to_check(ran, inquiry, report))) return unrun;
  }
  if (Objection size = report.deleted ? Objection() : object_to_size(statement, inquiry, standing)) return size;
  if (Objection unknown = object_to_title(statement, inquiry)) return unknown;
  if (Objection unused = object_to_options(statement, inquiry, standing)) return unused;
  return object_to_times(statement, inquiry, standing);
}

}  // namespace warrant::reports
