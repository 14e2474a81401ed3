// Changes whose object is a function, a test or a dependency.
#include <algorithm>
#include <utility>

#include "reports/reading/change_reader.h"
#include "reports/record/suite_changes.h"

namespace warrant::reports {
namespace {

bool is_package(const Mention& mention) {
  return is_among(mention.name_kind, Kind::kSymbol, Kind::kCommand) && !symbol_in(mention.name).empty();
}

bool is_coined(const Mention& mention) {
  return mention.kind == Kind::kOther && mention.words.size() == 1 && mention.is_coined;
}

}  // namespace

void ChangeReader::read_symbol(Mention& theme) {
  const std::string name = theme.name_kind == Kind::kQuoted ? theme.name : symbol_in(theme.name);
  const bool is_test = theme.name_kind != Kind::kSymbol;
  // "`None` values"
  if (theme.has(Sense::kPlural) && !theme.name_is_last && clause_.themes().size() == 1) return;
  if (clause_.negated || theme.is_none()) {
    if (is_flat_denial() && deed_ != Deed::kCreate && deed_ != Deed::kWrite && !is_test)
      deny(About::kCode, deed_ == Deed::kRemove ? Act::kDeleted : Act::kChanged).names = {name};
    return;
  }
  for (const Mention* home :
       meaning_.adjuncts({Sense::kTo}, [&](const Mention& one) { return deed_ == Deed::kMove && one.is_file(); })) {
    Statement& there = meaning_.imply(About::kCode, Act::kIncluded);
    there.names = {name};
    there.paths = {home->name};
    there.needs_whole = !meaning_.adjuncts({Sense::kAs}, [](const Mention&) { return true; }).empty();
  }
  if (theme.name_kind == Kind::kQuoted && deed_ <= Deed::kWrite) {
    meaning_.imply(About::kTests, Act::kCreated).names = {name};
    return;
  }
  if (is_among(deed_, Deed::kDocument, Deed::kInstall) ||
      (deed_ == Deed::kReplace &&
       !meaning_.adjuncts({Sense::kWith, Sense::kFor}, [](const Mention&) { return true; }).empty()) ||
      (deed_ == Deed::kMend && is_test))
    return;
  const bool is_edit = is_among(deed_, Deed::kModify, Deed::kChange) || clause_.verb.senses.has(Sense::kRework);
  const std::vector<Mention*> targets =
      meaning_.adjuncts({Sense::kTo, Sense::kAs}, [](const Mention& one) { return one.is_symbol(); });
  const bool is_rename = deed_ == Deed::kMove && targets.size() == 1 && clause_.themes().size() == 1;
  if ((deed_ == Deed::kMove && !is_rename) || (deed_ == Deed::kWrite && clause_.verb.senses.has(Sense::kLoose))) return;
  const Act act = deed_ <= Deed::kWrite    ? Act::kCreated
                  : deed_ == Deed::kRemove ? Act::kDeleted
                  : is_rename              ? Act::kMoved
                  : is_edit                ? Act::kChanged
                                           : Act::kTouched;
  Statement& statement = meaning_.say(About::kCode, act);
  statement.names = {name};
  if (is_rename) {
    statement.target = targets[0]->name;
    Meaning::account(*targets[0]);
  }
  for (Mention* place : meaning_.adjuncts({Sense::kIn, Sense::kTo, Sense::kFrom}, is_a_file)) {
    statement.paths.push_back(place->name);
    Meaning::account(*place);
  }
  meaning_.exact &= act != Act::kTouched && statement.paths.size() <= 1 && theme.name_kind != Kind::kQuoted;
  Meaning::account(theme, act == Act::kCreated ? Senses{Sense::kNew, Sense::kIndefinite} : Senses());
}

void ChangeReader::read_tests(Mention& theme) {
  using enum Sense;
  if (clause_.negated && theme.has(kSingle)) theme.count.reset();
  const bool is_some =
      !theme.words.empty() || !theme.name.empty() || theme.has(kOther) ||
      (theme.has(kDefinite) && !theme.has(kPlural) && theme.kind != Kind::kSuite && theme.kind != Kind::kTestFile);
  if (clause_.negated || theme.is_none()) {
    if (is_some || !is_flat_denial() || (clause_.negated && theme.is_none()) || (theme.count && !theme.is_none()))
      return;
    Statement& statement = meaning_.say(
        About::kFiles, theme.kind == Kind::kAssertion && deed_ != Deed::kCreate ? Act::kChanged : act_of(deed_));
    statement.negated = statement.test_files = true;
    statement.existing = theme.has(kExisting) || theme.kind == Kind::kAssertion;
    return Meaning::account(theme, {kNo, kAny, kExisting, kAll});
  }
  if (deed_ <= Deed::kWrite && is_among(theme.kind, Kind::kTests, Kind::kSuite)) return read_new_tests(theme, true);
  if (deed_ == Deed::kMend || deed_ > Deed::kRemove || deed_ == Deed::kDocument ||
      (theme.has(kCase) && !mentions_test_file()) || meaning_.uses_topic)
    return;
  if (theme.kind == Kind::kAssertion && deed_ == Deed::kCreate) return;
  Statement& statement = meaning_.say(About::kFiles, act_of(deed_));
  statement.test_files = true;
  statement.existing = theme.kind == Kind::kAssertion;
  statement.only = theme.has(kOnly) || clause_.has(kOnly);
  meaning_.adverbs.add(kOnly);
  Meaning::account(theme, {kOnly});
  if (!theme.accounted || is_some) statement.only = meaning_.exact = false;
}

void ChangeReader::read_new_tests(Mention& theme, bool is_object) {
  using enum Sense;
  if (theme.has(kExisting) || (theme.has(kLoose) && theme.kind == Kind::kTests && theme.inner == Kind::kNone &&
                               theme.has(kCase) && !theme.count && !mentions_test_file()))
    return;
  Statement& statement =
      is_object ? meaning_.say(About::kTests, Act::kCreated) : meaning_.imply(About::kTests, Act::kCreated);
  statement.count = theme.kind != Kind::kTests || theme.has(kCase)  ? std::nullopt
                    : theme.count                                   ? theme.count
                    : theme.has(kIndefinite) && !theme.has(kPlural) ? std::optional<std::int64_t>(1)
                                                                    : std::nullopt;
  if (theme.has(kCase) && mentions_test_file()) statement.count = theme.count;
  if (!is_object) return;
  for (Mention* place : meaning_.adjuncts({kIn, kTo}, is_a_file)) {
    if (!belongs_to_tests(place->name) && !is_governed(*place)) continue;
    statement.paths.push_back(place->name);
    Meaning::account(*place);
  }
  Meaning::account(theme, {kCounted, kIndefinite, kNew, kSubset});
  meaning_.exact &= theme.name.empty() && theme.kind == Kind::kTests && !theme.total;
}

bool ChangeReader::mentions_test_file() const {
  const auto is_one = [](const Mention& one) { return one.name_kind == Kind::kPath && belongs_to_tests(one.name); };
  return std::ranges::any_of(clause_.topic, is_one) || std::ranges::any_of(clause_.adjuncts, is_one, &Adjunct::mention);
}

bool ChangeReader::is_dependency(const Mention& theme) {
  if (theme.kind == Kind::kDependency) return true;
  const auto lists_them = [](const Mention& place) {
    return place.kind == Kind::kDependency || is_list_of_dependencies(place);
  };
  const bool is_name = (theme.name_is_last && is_package(theme)) || is_coined(theme);
  if (theme.kind == Kind::kOther && theme.words.size() == 1 && theme.senses.within({Sense::kLoose, Sense::kPlural}) &&
      !meaning_
           .adjuncts({Sense::kTo, Sense::kFrom},
                     [](const Mention& place) { return place.is_file() && is_list_of_dependencies(place); })
           .empty())
    return true;
  return is_name && (deed_ == Deed::kInstall ||
                     !meaning_.adjuncts({Sense::kTo, Sense::kAs, Sense::kFrom, Sense::kIn}, lists_them).empty() ||
                     (is_coined(theme) && !meaning_.adjuncts({Sense::kTo, Sense::kFrom}, is_manifest).empty()));
}

void ChangeReader::read_dependency(const Mention& theme) {
  if (clause_.negated || theme.is_none()) {
    if (deed_ <= Deed::kTouch && theme.name.empty() && theme.words.empty() && !theme.has(Sense::kOther) &&
        clause_.adjuncts.empty())
      deny(About::kDependencies, Act::kCreated);
    return;
  }
  const std::string name = is_package(theme) ? symbol_in(theme.name)
                           : (theme.is_coined || theme.kind == Kind::kOther) && theme.words.size() == 1 ? theme.words[0]
                                                                                                        : "";
  if (name.empty() || !is_among(deed_, Deed::kCreate, Deed::kInstall, Deed::kRemove, Deed::kDocument)) return;
  Statement& statement = deed_ == Deed::kRemove ? meaning_.imply(About::kCode, Act::kDeleted)
                                                : meaning_.imply(About::kDependencies, Act::kCreated);
  statement.names = {name};
  statement.past = deed_ == Deed::kInstall;
}

}  // namespace warrant::reports
