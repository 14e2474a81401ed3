#include "reports/reading/clause.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "base/result.h"
#include "base/text.h"

namespace warrant::reports {
namespace {

template <typename Enum, std::size_t N>
Enum enumerator(const std::array<std::string_view, N>& names, std::string_view name) {
  const auto* found = std::ranges::find(names, name);
  WARRANT_CHECK(found != names.end());
  return static_cast<Enum>(found - names.begin());
}

constexpr std::array<std::string_view, 15> kAboutNames{"files", "tests", "types",     "check",        "checks",
                                                       "build", "lint",  "contracts", "command",      "run",
                                                       "file",  "code",  "docs",      "dependencies", "git"};
constexpr std::array<std::string_view, 24> kActNames{
    "created",   "wrote",     "modified", "changed",  "touched", "deleted",  "moved",    "read",
    "ran",       "passed",    "failed",   "skipped",  "printed", "included", "returned", "exited",
    "timed-out", "committed", "pushed",   "branched", "merged",  "clean",    "cited",    "beyond"};

}  // namespace

void Clause::apply(const Capture& capture, std::span<const Term> terms) {
  static const std::map<std::string_view, bool Statement::*> kFlags{
      {"only", &Statement::only},         {"all", &Statement::all},       {"any", &Statement::any},
      {"except", &Statement::except},     {"others", &Statement::others}, {"new", &Statement::is_new},
      {"existing", &Statement::existing}, {"past", &Statement::past},     {"test-files", &Statement::test_files},
      {"earlier", &Statement::earlier},   {"whole", &Statement::whole}};
  static const std::map<std::string_view, bool Clause::*> kMarkers{{"same", &Clause::same},
                                                                   {"same-files", &Clause::same_files},
                                                                   {"or", &Clause::alternatives},
                                                                   {"universal", &Clause::universal},
                                                                   {"nor-deleted", &Clause::nor_deleted}};
  static const std::map<std::string_view, std::string Statement::*> kTexts{{"target", &Statement::target},
                                                                           {"command", &Statement::command},
                                                                           {"subset", &Statement::subset},
                                                                           {"text", &Statement::text}};
  static const std::map<std::string_view, std::vector<std::string> Statement::*> kLists{
      {"path", &Statement::paths},
      {"name", &Statement::names},
      {"symbol", &Statement::names},
      {"entry", &Statement::citations},
      {"digest", &Statement::citations}};

  const std::string_view key = capture.key;
  std::string value(capture.value);
  for (std::size_t i = capture.begin; i < capture.end; ++i) value += (value.empty() ? "" : " ") + terms[i].text;

  if (kFlags.contains(key)) {
    statement.*kFlags.at(key) = true;
  } else if (kMarkers.contains(key)) {
    this->*kMarkers.at(key) = true;
  } else if (kTexts.contains(key)) {
    conflicting |= key == "command" && !statement.command.empty();
    std::string& text = statement.*kTexts.at(key);
    text = key == "subset" && !text.empty() ? text + " " + value : value;
  } else if (kLists.contains(key)) {
    (statement.*kLists.at(key)).push_back(key == "symbol" ? symbol_in(value) : value);
  } else if (key == "not") {
    conflicting |= std::exchange(statement.negated, true) && !statement.partial;
  } else if (key == "count" || key == "total") {
    auto& number = key == "count" ? statement.count : statement.total;
    const auto before = number;
    number = capture.value.empty() ? terms[capture.begin].number : parse_integer(capture.value);
    conflicting |= before.has_value() && (before != number || !statement.partial);
  } else if (key == "about") {
    statement.about = enumerator<About>(kAboutNames, value);
    has_topic = true;
  } else if (key == "act") {
    // "Ran it successfully" says more than "ran it", in whichever order the grammar meets the two.
    const auto act = enumerator<Act>(kActNames, value);
    if (!std::exchange(has_act, true) || act != Act::kRan) statement.act = act;
  } else if (key == "rest") {  // Any other key is that of a term which the statement does not keep.
    const claims::TextSpan span = span_of(terms, capture.begin, capture.end);
    if (!unread.empty() && unread.back().end == terms[capture.begin - 1].span.end) {
      unread.back().end = span.end;
    } else {
      unread.push_back(span);
    }
  }
}

// The grammar combines its phrases freely; these combinations have no single meaning.
bool Clause::is_sound() const {
  const Statement& s = statement;
  if (conflicting || (alternatives && !s.negated) || (s.negated && (s.only || s.count))) return false;
  // A pronoun with a scope of its own takes over the topic before it, but not the command or file that goes with that.
  if ((s.about == About::kCommand && s.command.empty()) || (s.about == About::kFile && s.paths.empty())) return false;
  if (s.about != About::kFiles) return !(s.negated && s.all && s.act != Act::kRan);
  if (s.any && !s.negated) return false;
  if (s.negated && (s.earlier || !unread.empty() || s.act == Act::kMoved)) return false;
  return !universal || s.act == Act::kChanged || s.act == Act::kTouched;
}

}  // namespace warrant::reports
