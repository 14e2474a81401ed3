#include "lang/ail/types/coverage.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "base/text.h"
#include "lang/ail/limits.h"
#include "lang/ail/types/type.h"

namespace warrant::lang::ail {
namespace {

constexpr std::size_t kMissingCasesShown = 5;

// A pattern, or what is left of a list pattern after its first `skipped` items. Null matches anything.
struct Cell {
  const Pattern* pattern = nullptr;
  std::size_t skipped = 0;
};

Cell cell_for(const Pattern* pattern, std::size_t skipped = 0) {
  while (pattern->kind == Pattern::Kind::kList && pattern->open && skipped + 1 == pattern->parts.size()) {
    pattern = pattern->parts.back();
    skipped = 0;
  }
  if (pattern->kind == Pattern::Kind::kAny || pattern->kind == Pattern::Kind::kBind) return {};
  return {pattern, skipped};
}

struct ArmRow {
  std::size_t arm;
  std::vector<Cell> cells;  // The next column is last.
};

// One way to build a value of a column's type.
struct Form {
  std::string head;
  std::size_t arity = 0;
};

// The name of the form that a cell asks for.
std::string head_of(const Cell& cell) {
  const Pattern& pattern = *cell.pattern;
  if (pattern.kind == Pattern::Kind::kConstructor) return pattern.constructor->name;
  if (pattern.kind == Pattern::Kind::kList) return cell.skipped == pattern.parts.size() ? "[]" : "::";
  if (pattern.kind != Pattern::Kind::kLiteral) return "";
  const Expr& literal = *pattern.literal;
  if (literal.kind == Expr::Kind::kBool) return literal.integer != 0 ? "true" : "false";
  if (literal.kind == Expr::Kind::kString) return '"' + literal.name.text + '"';
  return literal.kind == Expr::Kind::kInt ? std::to_string(literal.integer) : fmt::format("{}", literal.real);
}

// Splits the values of the first column by form, as a decision tree would, and notes where each branch ends.
class CoverageSearch {
 public:
  CoverageSearch(std::span<const Arm> arms, Problems& problems, Span where)
      : arms_(arms), problems_(problems), where_(where), reached_(arms.size()) {}

  Coverage run() && {
    std::vector<ArmRow> rows;
    rows.reserve(arms_.size());
    for (std::size_t arm = 0; arm < arms_.size(); ++arm) rows.push_back({arm, {cell_for(arms_[arm].pattern)}});
    explore(rows);
    for (std::size_t arm = 0; arm < arms_.size(); ++arm) {
      if (!reached_[arm]) coverage_.unreachable.push_back(arm);
    }
    return std::move(coverage_);
  }

 private:
  struct Choice {
    Form form;
    std::vector<std::string> labels;
  };

  void explore(std::span<const ArmRow> rows) {
    const auto matches_all = [](const ArmRow& row) {
      return std::ranges::all_of(row.cells, [](const Cell& cell) { return cell.pattern == nullptr; });
    };
    for (; !rows.empty() && matches_all(rows[0]); rows = rows.subspan(1)) {
      reached_[rows[0].arm] = true;
      if (arms_[rows[0].arm].guard == nullptr) return;
    }
    if (!rows.empty()) return split(rows);
    std::size_t next = 0;
    if (coverage_.missing.size() < kMissingCasesShown) coverage_.missing.push_back(spell(next));
  }

  void split(std::span<const ArmRow> rows) {
    if (path_.size() >= kSyntaxDepth.value) problems_.abandon(kSyntaxDepth, where_);
    std::map<std::string, std::vector<const ArmRow*>> asking;
    std::vector<const ArmRow*> taking_any;
    std::set<std::string> labels;
    const Pattern* sample = nullptr;
    for (const ArmRow& row : rows) {
      const Cell& cell = row.cells.back();
      (cell.pattern == nullptr ? taking_any : asking[head_of(cell)]).push_back(&row);
      if (cell.pattern == nullptr) continue;
      sample = cell.pattern;
      for (const Name& label : sample->labels) labels.insert(label.text);
    }
    std::vector<Form> forms = forms_of(sample, labels.size());
    if (forms.empty()) {
      forms.push_back({"_"});
      for (const auto& entry : asking) forms.push_back({entry.first});
    }
    for (Form& form : forms) {
      std::vector<const ArmRow*> chosen;
      std::ranges::merge(asking[form.head], taking_any, std::back_inserter(chosen));
      path_.push_back({std::move(form), {labels.begin(), labels.end()}});
      std::vector<ArmRow> narrowed;
      narrowed.reserve(chosen.size());
      for (const ArmRow* row : chosen) narrowed.push_back(narrow(*row, path_.back()));
      explore(narrowed);
      path_.pop_back();
    }
  }

  // Every form of the type that `sample` matches, or none if they are endless.
  static std::vector<Form> forms_of(const Pattern* sample, std::size_t labels) {
    if (sample == nullptr) return {};
    std::vector<Form> forms;
    switch (sample->kind) {
      case Pattern::Kind::kConstructor:
        for (const Constructor& each : sample->constructor->data->constructors)
          forms.push_back({each.name, each.fields.size()});
        return forms;
      case Pattern::Kind::kList:
        return {{"[]", 0}, {"::", 2}};
      case Pattern::Kind::kTuple:
        return {{"", sample->parts.size()}};
      case Pattern::Kind::kRecord:
        return {{"", labels}};
      default:
        if (sample->literal->kind == Expr::Kind::kBool) forms = {{"true"}, {"false"}};
        return forms;
    }
  }

  // The row with its next column replaced by the parts of the chosen form.
  ArmRow narrow(ArmRow row, const Choice& choice) {
    const auto [pattern, skipped] = row.cells.back();
    row.cells.pop_back();
    std::vector<Cell> parts(choice.form.arity);
    if (pattern != nullptr && choice.form.head == "::") {
      parts = {cell_for(pattern->parts[skipped]), cell_for(pattern, skipped + 1)};
    } else if (pattern != nullptr && !parts.empty()) {
      for (std::size_t i = 0; i < pattern->parts.size(); ++i) {
        const std::size_t place =
            pattern->labels.empty()
                ? i
                : static_cast<std::size_t>(std::ranges::lower_bound(choice.labels, pattern->labels[i].text) -
                                           choice.labels.begin());
        if (place < parts.size()) parts[place] = cell_for(pattern->parts[i]);
      }
    }
    row.cells.insert(row.cells.end(), parts.rbegin(), parts.rend());
    work_ += 1 + row.cells.size();
    if (work_ > kCoverageWork.value) problems_.abandon(kCoverageWork, where_);
    return row;
  }

  // The choices made so far, as a pattern.
  std::string spell(std::size_t& next) const {
    if (next == path_.size()) return "_";
    const Choice& choice = path_[next++];
    std::vector<std::string> parts;
    parts.reserve(choice.form.arity);
    for (std::size_t i = 0; i < choice.form.arity; ++i) {
      parts.push_back((choice.labels.empty() ? "" : choice.labels[i] + ": ") + spell(next));
    }
    if (choice.form.head == "::")
      return fmt::format(fmt::runtime(contains(parts[0], "::") ? "({}) :: {}" : "{} :: {}"), parts[0], parts[1]);
    if (!choice.labels.empty()) return "{" + join(parts, ", ") + ", ...}";
    return parts.empty() && !choice.form.head.empty() ? choice.form.head
                                                      : choice.form.head + "(" + join(parts, ", ") + ")";
  }

  std::span<const Arm> arms_;
  Problems& problems_;
  Span where_;
  std::vector<bool> reached_;
  std::vector<Choice> path_;
  std::size_t work_ = 0;
  Coverage coverage_;
};

}  // namespace

Coverage find_coverage(std::span<const Arm> arms, Problems& problems, Span where) {
  return CoverageSearch(arms, problems, where).run();
}

}  // namespace warrant::lang::ail
