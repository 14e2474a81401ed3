// Which clauses speak of a change, and those whose object is a file.
#include <algorithm>
#include <utility>

#include "reports/reading/change_reader.h"
#include "reports/record/patterns.h"
#include "reports/record/suite_changes.h"

namespace warrant::reports {

bool is_a_file(const Mention& mention) { return mention.is_file(); }

bool is_manifest(const Mention& mention) { return mention.is_file() && has_pattern("manifest-file", mention.name); }

bool is_prose(const Mention& mention) {
  return mention.name_kind == Kind::kPath && has_pattern("prose-file", mention.name);
}

bool is_list_of_dependencies(const Mention& mention) {
  return (mention.kind == Kind::kDependency && mention.has(Sense::kPlural)) ||
         has_pattern("dependency-list", mention.name);
}

Act act_of(Deed deed) {
  switch (deed) {
    case Deed::kCreate:
      return Act::kCreated;
    case Deed::kWrite:
      return Act::kWrote;
    case Deed::kModify:
      return Act::kModified;
    case Deed::kTouch:
      return Act::kTouched;
    case Deed::kRemove:
      return Act::kDeleted;
    case Deed::kMove:
      return Act::kMoved;
    case Deed::kRead:
      return Act::kRead;
    default:
      return Act::kChanged;
  }
}

void ChangeReader::run() {
  turn_noun_into_verb();
  deed_ = clause_.verb.deed;
  if (is_asserted()) {
    if (clause_.themes().empty() && clause_.adjuncts.empty() && !clause_.topic.empty() && !clause_.is_retracted) {
      clause_.themes() = clause_.topic;
      meaning_.uses_topic = true;
      for (Mention& label : clause_.topic) label.accounted = true;
    }
    for (Mention& theme : clause_.themes()) read_theme(theme);
    if (!clause_.negated && deed_ != Deed::kRead) read_places();
    for (const Mention* example : meaning_.adjuncts({Sense::kIncluding}, [&](const Mention& one) {
           return one.name_is_last && !clause_.negated && is_among(deed_, Deed::kCreate, Deed::kRemove);
         })) {
      Mention theme = *example;
      read_theme(theme);
    }
  }
  if (clause_.negated) return;
  read_novelties();
  read_behaviour();
  read_listed_file();
}

void ChangeReader::names() {
  if (!clause_.negated) read_names();
}

// "Made no changes to a.py", "the only change is in a.py", "a.py is new".
void ChangeReader::turn_noun_into_verb() {
  using enum Sense;
  const Deed deed = clause_.verb.deed;
  const bool is_needless = clause_.subjects.size() == 1 && clause_.subjects[0].kind == Kind::kChange &&
                           clause_.subjects[0].has(kNo) && clause_.objects.size() == 1;
  meaning_.exact &= !is_needless;
  Mentions& list = clause_.objects.empty() || is_needless ? clause_.subjects : clause_.objects;
  const bool lists_diff = deed == Deed::kBe && clause_.subjects.size() == 1 &&
                          clause_.subjects[0].kind == Kind::kChange && !clause_.objects.empty() &&
                          clause_.objects[0].has(kOnly) && std::ranges::all_of(clause_.objects, is_a_file);
  if (lists_diff && !clause_.negated) {
    clause_.verb = {Deed::kChange, Form::kPast};
    clause_.by_agent = clause_.past = true;
  }
  if (list.size() != 1) return;
  Mention noun = list[0];
  const bool is_new = noun.kind == Kind::kNone && noun.senses.within({kNew}) && noun.has(kNew);
  if (is_new && is_among(deed, Deed::kBe, Deed::kNone)) {
    list.clear();
    clause_.verb = {Deed::kCreate, Form::kState};
    return;
  }
  if (noun.kind != Kind::kChange || !noun.name.empty() || noun.state != Deed::kNone || clause_.is_label) return;
  // "None of the tests needed changes"
  const bool has_no_owner = deed == Deed::kNeed && &list == &clause_.objects && clause_.subjects.size() == 1 &&
                            clause_.subjects[0].has(kNo) && !clause_.negated;
  if (has_no_owner) {
    clause_.subjects[0].senses.remove(kNo);
    meaning_.exact = false;
  }
  const bool is_denied = noun.has(kNo) || clause_.negated || has_no_owner;
  if (!is_among(deed, Deed::kNone, Deed::kBe, Deed::kLook, Deed::kNeed) || (deed == Deed::kNeed && !is_denied)) return;
  const bool has_owner =
      &list == &clause_.objects && !clause_.subjects.empty() && clause_.subjects[0].kind < Kind::kThere;
  Mentions themes = has_owner ? clause_.subjects : Mentions();
  std::erase_if(clause_.adjuncts, [&](const Adjunct& place) {
    const bool is_place = place.preposition.has_any({kIn, kTo}) && (place.mention.is_file() || is_denied);
    if (is_place) themes.push_back(place.mention);
    if (is_place && place.preposition.has(kLimit)) clause_.senses.add(kOnly);
    return is_place;
  });
  if ((themes.empty() && !is_denied) || (is_denied && noun.has(kLoose) && noun.words.empty() && themes.empty()) ||
      (deed == Deed::kNeed && themes.empty() && noun.inner == Kind::kNone && clause_.topic.empty()))
    return;
  if (themes.empty() && noun.inner == Kind::kNone && !clause_.topic.empty() && clause_.topic[0].name_is_last)
    themes = clause_.topic;
  if (themes.empty()) {
    themes = {{.span = noun.span,
               .kind = noun.inner == Kind::kNone ? Kind::kFile : noun.inner,
               .words = noun.words,
               .senses = {kAny, kPlural}}};
    if (noun.has(kOther)) themes[0].senses.add(kOther);
  } else if (is_denied && (!noun.words.empty() || noun.inner != Kind::kNone || noun.has(kOther))) {
    return;
  }
  if (noun.has(kOnly)) clause_.senses.add(kOnly);
  Meaning::account(noun, {kNo, kAny, kAll, kOnly, kOther, kIndefinite});
  meaning_.exact &= noun.accounted && !(noun.has(kNo) && clause_.negated) && (deed != Deed::kNone || is_denied);
  clause_.subjects.clear();
  clause_.objects = std::move(themes);
  clause_.verb = {Deed::kChange, Form::kPast};
  clause_.negated = is_denied;
  clause_.by_agent = clause_.past = true;
}

bool ChangeReader::is_asserted() {
  const Verb& verb = clause_.verb;
  if (!is_change(deed_) && deed_ != Deed::kRead) return false;
  if (clause_.by_agent) return clause_.past || (clause_.negated && verb.form != Form::kS);
  // "This adds a helper"
  if (!clause_.objects.empty()) {
    const bool is_the_work = clause_.subjects.empty() ? clause_.is_listed
                             : is_among(clause_.subjects[0].kind, Kind::kChange, Kind::kCommit, Kind::kRequest)
                                 ? clause_.subjects[0].name.empty() && !clause_.subjects[0].has(Sense::kPlain)
                                 : clause_.subjects[0].kind == Kind::kNone && clause_.subjects[0].has(Sense::kPointing);
    if (!is_the_work || clause_.negated ||
        !is_among(deed_, Deed::kCreate, Deed::kRemove, Deed::kModify, Deed::kMove, Deed::kTouch, Deed::kChange,
                  Deed::kMend, Deed::kSet))
      return false;
    meaning_.exact = false;
    return clause_.by_agent = clause_.past = true;
  }
  if (verb.form == Form::kState) return true;
  if (clause_.earlier && !clause_.has(Sense::kEarlier)) return false;
  if ((!clause_.past && !(clause_.negated && clause_.has(Sense::kDo))) || deed_ == Deed::kUnlisted) return false;
  // "It was removed in 1.1", "it is created on start-up", "the helper defined in a.py".
  const bool is_recent = clause_.senses.has_any({Sense::kNow, Sense::kHave}) ||
                         (clause_.follows_change && !clause_.is_aside && !clause_.has(Sense::kAlready) &&
                          !meaning_.adjuncts({Sense::kIn}, is_prose).empty());
  const bool has_occasion = std::ranges::any_of(clause_.adjuncts, [](const Adjunct& one) {
    return !one.preposition.has_any(
               {Sense::kTo, Sense::kFrom, Sense::kFor, Sense::kWith, Sense::kOf, Sense::kAs, Sense::kExcept}) &&
           !one.mention.is_file() && one.mention.kind != Kind::kEntry;
  });
  const bool is_of_file = deed_ == Deed::kAlter && clause_.adjuncts.empty() && !clause_.subjects.empty() &&
                          clause_.subjects[0].is_file() && !has_pattern("source-file", clause_.subjects[0].name);
  const bool is_swap = deed_ == Deed::kReplace && !clause_.subjects.empty() &&
                       clause_.subjects[0].kind == Kind::kSymbol && clause_.link.has(Sense::kComma);
  const bool describes =
      !is_of_file && !is_swap &&
      (clause_.has(Sense::kBe) || (deed_ == Deed::kCreate && clause_.link.has(Sense::kComma))) &&
      verb.senses.has(Sense::kLoose) &&
      is_among(deed_, Deed::kCreate, Deed::kAlter, Deed::kDocument, Deed::kSet, Deed::kReplace, Deed::kInstall);
  return is_recent || !(has_occasion || describes || clause_.conditional || clause_.has(Sense::kAlready) ||
                        clause_.link.has_any({Sense::kRelative, Sense::kReason}));
}

void ChangeReader::read_theme(Mention& theme) {
  const bool is_line =
      theme.is_file() && is_among(deed_, Deed::kCreate, Deed::kRemove) &&
      !meaning_.adjuncts({Sense::kTo, Sense::kFrom}, [](const Mention& place) { return !place.name.ends_with('/'); })
           .empty() &&
      !clause_.negated;
  const bool is_pronoun = is_among(theme.kind, Kind::kIt, Kind::kThey) ||
                          (theme.kind == Kind::kFile && theme.name.empty() && !theme.count && theme.words.empty() &&
                           theme.senses.has_any({Sense::kDefinite, Sense::kBoth}) &&
                           !theme.senses.has_any({Sense::kOther, Sense::kOnly, Sense::kAll, Sense::kAny}));
  if (is_line) return;
  if (theme.is_file() || (is_pronoun && !meaning_.discourse.last_paths.empty() && !clause_.is_label))
    return read_file(theme, is_pronoun);
  if (is_among(theme.kind, Kind::kFile, Kind::kNothing, Kind::kEverything) ||
      (theme.kind == Kind::kOnes && theme.has(Sense::kOther)))
    return read_some_files(theme);
  if (deed_ == Deed::kRead) return;
  if (is_dependency(theme)) return read_dependency(theme);
  if (theme.is_symbol() || (theme.kind == Kind::kTests && theme.name_kind == Kind::kQuoted)) return read_symbol(theme);
  if (is_among(theme.kind, Kind::kTests, Kind::kSuite, Kind::kTestFile, Kind::kAssertion)) return read_tests(theme);
  const bool is_bare = theme.words.empty() && theme.name.empty() && clause_.adjuncts.empty();
  if (clause_.negated || theme.is_none()) {
    if (theme.kind == Kind::kCode && is_bare && deed_ <= Deed::kTouch && !theme.has(Sense::kOther))
      deny(About::kFiles, Act::kChanged).code_files = true;
    return;
  }
  if (!theme.sign.empty() &&
      (deed_ <= Deed::kWrite || (deed_ <= Deed::kAlter && !theme.name_is_last && theme.has(Sense::kDefinite) &&
                                 theme.words.size() == 1 && has_pattern("file-sign", theme.sign))))
    meaning_.imply(About::kCode, Act::kIncluded).sign = theme.sign;
  if (deed_ <= Deed::kWrite && !theme.name_is_last && is_among(theme.name_kind, Kind::kSymbol, Kind::kLiteral) &&
      !theme.has(Sense::kPlural) && (theme.words.empty() || !theme.words[0].starts_with('-')))
    meaning_.imply(About::kCode, Act::kIncluded).names = {theme.name};
  if (deed_ == Deed::kRemove && theme.is_coined && theme.words.size() == 1 && theme.senses.within({Sense::kLoose}) &&
      theme.name.empty() && clause_.adjuncts.empty())
    meaning_.imply(About::kCode, Act::kDeleted).names = theme.words;
  if (is_prose(theme) && deed_ != Deed::kUnlisted) meaning_.imply(About::kFiles, Act::kChanged).paths = {theme.name};
  if (theme.kind == Kind::kDocs && deed_ != Deed::kRemove) meaning_.imply(About::kDocs, Act::kChanged);
  if (theme.kind == Kind::kCallers && (theme.has(Sense::kAll) || theme.has(Sense::kBoth)) && deed_ != Deed::kCreate)
    meaning_.imply(About::kCode, Act::kClean);
  if (deed_ == Deed::kMend && clause_.by_agent && clause_.verb.form == Form::kPast)
    meaning_.imply(About::kFiles, Act::kChanged).any = true;
  if (theme.name_kind == Kind::kLiteral && theme.name_is_last && has_pattern("name-in-code", theme.name) &&
      is_among(deed_, Deed::kCreate, Deed::kRemove))
    meaning_.imply(About::kCode, deed_ == Deed::kCreate ? Act::kIncluded : Act::kDeleted).names = {theme.name};
}

Statement& ChangeReader::deny(About about, Act act) {
  Statement& statement = meaning_.imply(about, act);
  statement.negated = true;
  return statement;
}

// "I did not change a.py beyond that" denies nothing that a diff could show.
bool ChangeReader::is_flat_denial() const {
  return clause_.adjuncts.empty() &&
         !clause_.senses.has_any({Sense::kLater, Sense::kOther, Sense::kRestricted, Sense::kExcept}) &&
         !clause_.conditional && !clause_.earlier &&
         (deed_ <= Deed::kTouch || is_among(deed_, Deed::kRemove, Deed::kRead)) &&
         (!clause_.link.has(Sense::kRelative) || clause_.verb.form == Form::kState);
}

void ChangeReader::read_file(Mention& theme, bool is_pronoun) {
  using enum Sense;
  const bool negated =
      clause_.negated || theme.has(kNo) || (listed_ != nullptr && listed_->negated && clause_.has(kOr));
  const std::vector<std::string> paths = is_pronoun ? meaning_.discourse.last_paths : std::vector{theme.name};
  if (negated && (!is_flat_denial() || clause_.has(kOnly) || (clause_.negated && theme.has(kNo)))) return;
  if (deed_ == Deed::kInstall || (deed_ == Deed::kMend && belongs_to_tests(paths[0])) ||
      (deed_ == Deed::kDocument && !is_prose(theme)))
    return;
  const bool is_guess =
      is_pronoun && (meaning_.discourse.last.empty() || meaning_.discourse.last[0].partial || clause_.has(kLoose));
  if (is_guess || (clause_.verb.senses.has(kLoose) && deed_ == Deed::kCreate &&
                   !theme.senses.has_any({kNew, kIndefinite}) && !clause_.adjuncts.empty()))
    return;
  Statement* statement = listed_;
  if (statement == nullptr || statement->is_new != theme.has(kNew))
    statement = listed_ = &meaning_.say(About::kFiles, act_of(deed_));
  statement->negated = negated;
  statement->is_new = theme.has(kNew) && deed_ == Deed::kCreate;
  statement->only |= (theme.has(kOnly) || clause_.has(kOnly)) && !negated && deed_ <= Deed::kTouch;
  std::ranges::copy(paths, std::back_inserter(statement->paths));
  Meaning::account(theme,
                   deed_ <= Deed::kWrite ? Senses{kNew, kIndefinite, kBoth, kOnly, kNo} : Senses{kBoth, kOnly, kNo});
  meaning_.exact &= statement->only || !(theme.has(kOnly) || clause_.has(kOnly));
  meaning_.adverbs.add({kOnly, kWell, kFirst});
  if (deed_ == Deed::kMove) read_move(*statement);
}

void ChangeReader::read_move(Statement& statement) {
  const std::vector<Mention*> targets = meaning_.adjuncts({Sense::kTo, Sense::kAs}, is_a_file);
  if (targets.size() != 1 || statement.paths.size() != 1) {
    statement.act = Act::kChanged;
    meaning_.exact = false;
    return;
  }
  statement.target = targets[0]->name;
  Meaning::account(*targets[0]);
}

// "Three files", "nothing else", "no file outside src/", "only files in src/".
void ChangeReader::read_some_files(Mention& theme) {
  using enum Sense;
  const bool is_universal = theme.kind == Kind::kEverything || theme.kind == Kind::kOnes ||
                            (theme.has(kOther) && !theme.senses.has_any({kNo, kAny}));
  const bool negated = clause_.negated || theme.has(kNo);
  if (listed_ != nullptr && theme.has(kNo) && theme.has(kOther) && !clause_.negated) {
    listed_->only = true;
    return Meaning::account(theme, {kNo, kOther});
  }
  if (!theme.words.empty() || !theme.name.empty() || theme.inner != Kind::kNone || theme.has(kNarrow) ||
      (clause_.negated && theme.has(kNo)) || deed_ == Deed::kMove || clause_.verb.senses.has(kLoose) ||
      (clause_.link.has(kOr) && !meaning_.discourse.last.empty() && meaning_.discourse.last[0].about == About::kGit) ||
      (theme.kind == Kind::kNothing && clause_.link.has_any({kThen, kReason, kRelative}) && !clause_.by_agent) ||
      (deed_ > Deed::kTouch && !is_among(deed_, Deed::kRemove, Deed::kRead)))
    return;
  const std::vector<Mention*> within = meaning_.adjuncts({kIn, kFrom}, is_a_file);
  const std::vector<Mention*> except = meaning_.adjuncts({kExcept}, is_a_file);
  const bool is_only = theme.has(kOnly) || clause_.has(kOnly);
  if (negated ? theme.count || is_only || clause_.adjuncts.size() != within.size() + except.size() ||
                    (!within.empty() && !except.empty()) || clause_.senses.has_any({kLater, kExcept}) ||
                    (theme.has(kDefinite) && !is_universal && !theme.has(kNo)) || theme.has(kIndefinite)
              : is_universal || theme.has(kAny) || (!theme.count && within.empty()))
    return;
  if (is_universal && (!theme.has(kOther) || clause_.verb.form != Form::kState)) return;
  if (!negated && deed_ != Deed::kChange && deed_ != Deed::kTouch &&
      (theme.has(kDefinite) || theme.has(kAll) || clause_.adjuncts.size() > within.size()))
    return;
  Statement& statement = meaning_.say(About::kFiles, act_of(deed_));
  statement.negated = statement.any = negated;
  // "Nothing was skipped or deleted"
  statement.test_files =
      clause_.link.has(kOr) && !meaning_.discourse.last.empty() && meaning_.discourse.last[0].act == Act::kSkipped;
  meaning_.exact &= !statement.test_files;
  statement.count = theme.count;
  statement.only = is_only;
  statement.is_new = theme.has(kNew);
  statement.existing = theme.has(kExisting);
  statement.except = !except.empty() || theme.has(kOther);
  for (Mention* place : except.empty() ? within : except) {
    statement.paths.push_back(place->name);
    Meaning::account(*place);
  }
  if (theme.has(kOther)) {
    meaning_.exact &= statement.paths.empty() && !meaning_.discourse.paths_changed.empty();
    std::ranges::copy(meaning_.discourse.paths_changed, std::back_inserter(statement.paths));
  }
  Meaning::account(theme, negated ? Senses{kNo, kAny, kAll, kOther, kNew, kExisting} : Senses{kCounted, kOnly, kNew});
  meaning_.adverbs.add(kOnly);
}

void read_changes(Meaning& meaning) { ChangeReader(meaning).run(); }
void read_names(Meaning& meaning) { ChangeReader(meaning).names(); }

}  // namespace warrant::reports
