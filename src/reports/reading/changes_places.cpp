// Where a change was made, and what it put there.
#include <algorithm>
#include <utility>

#include "reports/reading/change_reader.h"
#include "reports/record/patterns.h"
#include "reports/record/suite_changes.h"

namespace warrant::reports {

// Whether the place is where the verb acted, and not where something else that is spoken of lies.
bool ChangeReader::is_governed(const Mention& place) const {
  using enum Sense;
  const Adjunct* before = nullptr;
  for (const Adjunct& adjunct : clause_.adjuncts) {
    if (&adjunct.mention != &place) {
      if (!adjunct.mention.is_file() && !(adjunct.preposition.has(kIn) && adjunct.mention.is_symbol()))
        before = &adjunct;
      continue;
    }
    const bool is_source = has_pattern("source-file", place.name) && !belongs_to_tests(place.name);
    if (adjunct.preposition.has(kFrom))
      return before == nullptr && (deed_ == Deed::kRemove || (deed_ == Deed::kAlter && clause_.verb.senses.has(kFrom)));
    if (adjunct.preposition.has(kTo) && (deed_ == Deed::kRemove || names_use())) return false;
    if (adjunct.preposition.has(kTo) && clause_.verb.senses.has(kTo)) return true;
    if (adjunct.preposition.has(kTo))
      return deed_ != Deed::kUnlisted &&
             !(is_among(deed_, Deed::kReplace, Deed::kSet, Deed::kChange, Deed::kAlter) && !is_prose(place));
    if (deed_ == Deed::kDocument) return !is_source;
    if (deed_ == Deed::kMend) return before == nullptr && !belongs_to_tests(place.name) && !mends_symptom();
    if (before == nullptr || !is_source)
      return !(is_source && !clause_.themes().empty() && clause_.themes()[0].kind == Kind::kDocs &&
               deed_ > Deed::kWrite);
    return before->preposition.has_any({kTo, kFrom})
               ? !before->mention.has(kDefinite)
               : before->mention.senses.has_any({kIndefinite, kNew}) ||
                     ((before->mention.name.empty() || deed_ == Deed::kReplace) && !before->mention.has(kDefinite) &&
                      !clause_.themes().empty() && !clause_.themes()[0].is_tests());
  }
  return false;
}

// "A call to `parse`" is not in it.
bool ChangeReader::names_use() const {
  return !clause_.themes().empty() && clause_.themes().back().kind == Kind::kCallers;
}

// A crash in one file may be mended in another.
bool ChangeReader::mends_symptom() const {
  return std::ranges::any_of(clause_.themes(), [](const Mention& one) {
    return one.is_trial() || is_among(one.kind, Kind::kFailure, Kind::kError, Kind::kSymptom, Kind::kOutput);
  });
}

void ChangeReader::read_places() {
  using enum Sense;
  if (deed_ == Deed::kInstall || std::ranges::any_of(clause_.themes(), &Mention::is_none)) return;
  // "I added a guard to a.py": the file is judged, and the guard is beyond the record.
  const bool is_content = meaning_.statements.empty() && clause_.by_agent && clause_.objects.size() == 1 &&
                          clause_.objects[0].name.empty() && !clause_.has(kLoose) && deed_ != Deed::kMove;
  for (Mention* place : meaning_.adjuncts({kIn, kTo, kFrom}, is_a_file)) {
    if (!is_governed(*place)) continue;
    (is_content ? meaning_.say(About::kFiles, Act::kChanged) : meaning_.imply(About::kFiles, Act::kChanged)).paths = {
        place->name};
    if (!is_content) continue;
    Meaning::account(*place);
    if (!std::exchange(clause_.objects[0].accounted, true)) meaning_.unread.push_back(clause_.objects[0].span);
  }
  for (const Adjunct& adjunct : clause_.adjuncts) read_detail(adjunct);
  const bool names_thing = std::ranges::none_of(clause_.themes(), is_a_file) && !clause_.is_retracted;
  if (clause_.by_agent && names_thing && !clause_.link.has_any({kReason, kRelative}) &&
      meaning_.adjuncts({kIn, kTo, kFrom}, is_a_file).empty()) {
    for (const Mention& label : clause_.topic) {
      if (label.is_file() && !(deed_ == Deed::kMend && belongs_to_tests(label.name)))
        meaning_.imply(About::kFiles, Act::kChanged).paths = {label.name};
    }
  }
  set_rest_apart();
}

void ChangeReader::read_detail(const Adjunct& adjunct) {
  using enum Sense;
  const Mention& mention = adjunct.mention;
  const bool is_goal = adjunct.preposition.has(kTo) && !adjunct.preposition.has(kLoose);
  const bool is_call = mention.is_symbol() && mention.name_kind == Kind::kSymbol && !is_list_of_dependencies(mention);
  if (is_call && adjunct.preposition.has_any({kIn, kTo}) && !adjunct.preposition.has(kLoose) &&
      std::all_of(std::as_const(clause_.adjuncts).data(), &adjunct,
                  [](const Adjunct& one) { return one.mention.is_symbol(); }) &&
      !mends_symptom() && !is_among(deed_, Deed::kDocument, Deed::kMove, Deed::kWrite) &&
      !(is_goal && (deed_ != Deed::kCreate || names_use())))
    meaning_.imply(About::kCode, Act::kTouched).names = {symbol_in(mention.name)};
  const bool sets_value =
      is_goal && is_among(deed_, Deed::kSet, Deed::kChange, Deed::kAlter, Deed::kModify, Deed::kCreate);
  const std::string value =
      mention.name_kind == Kind::kRelease ? mention.name
      : mention.kind == Kind::kNone && mention.count && mention.count < 1000 && !mention.total && !mention.is_percent
          ? std::to_string(*mention.count)
          : "";
  if (sets_value && !value.empty() && !std::ranges::any_of(clause_.themes(), [](const Mention& one) {
        return one.is_trial() ||
               is_among(one.kind, Kind::kCoverage, Kind::kError, Kind::kFailure, Kind::kLines, Kind::kTimes) ||
               one.is_file();
      }))
    meaning_.imply(About::kCode, Act::kCreated).names = {value};
  if (is_call && is_goal && deed_ == Deed::kMove && clause_.verb.senses.has(kRework) && meaning_.statements.empty())
    meaning_.imply(About::kCode, Act::kCreated).names = {symbol_in(mention.name)};
  if (is_goal && deed_ == Deed::kCreate && is_list_of_dependencies(mention) && meaning_.statements.empty())
    meaning_.imply(About::kDependencies, Act::kCreated);
  if (is_call && (mention.has(kIndefinite) || (is_goal && deed_ == Deed::kAlter && clause_.verb.senses.has(kRework))) &&
      adjunct.preposition.has_any({kTo, kWith}) && !adjunct.preposition.has(kLoose))
    meaning_.imply(About::kCode, Act::kIncluded).names = {symbol_in(mention.name)};
  const bool is_means = adjunct.preposition.has(kWith) || (is_goal && deed_ == Deed::kCreate);
  if (is_call && is_means && !adjunct.preposition.has(kLoose) && mention.name_is_last &&
      has_pattern("call", mention.name) && deed_ != Deed::kRemove) {
    Statement& means = meaning_.imply(About::kCode, Act::kIncluded);
    means.names = {symbol_in(mention.name)};
    means.seen = true;
  }
  if (is_call && deed_ == Deed::kReplace && adjunct.preposition.has_any({kTo, kWith, kFor}))
    meaning_.imply(About::kCode, Act::kIncluded).names = {mention.name};
  if (adjunct.preposition.has(kWith) && mention.kind == Kind::kTests &&
      !mention.senses.has_any({kDefinite, kAll, kNo, kNew}) && mention.state == Deed::kNone) {
    Mention tests = mention;
    read_new_tests(tests, false);
  }
}

// "I edited a.py for clarity"
void ChangeReader::set_rest_apart() {
  const auto rest = std::ranges::find_if(clause_.adjuncts, [](const Adjunct& one) { return !one.mention.accounted; });
  if (rest == clause_.adjuncts.end() ||
      !rest->preposition.has_any({Sense::kWith, Sense::kFor, Sense::kBy, Sense::kAs}) || !clause_.by_agent ||
      rest->mention.is_trial())
    return;
  meaning_.unread.push_back({rest->begin, clause_.span.end});
  for (auto adjunct = rest; adjunct != clause_.adjuncts.end(); ++adjunct) adjunct->mention.accounted = true;
}

}  // namespace warrant::reports
