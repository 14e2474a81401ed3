#include <algorithm>

#include "base/text.h"
#include "reports/reading/meaning.h"

namespace warrant::reports {
namespace {

bool names_branch(const Mention& mention) {
  const bool is_name = is_among(mention.name_kind, Kind::kReference, Kind::kSymbol, Kind::kLiteral, Kind::kRelease) &&
                       !contains(mention.name, " ");
  // Most tags are not git's.
  if (mention.kind == Kind::kBranch && mention.has(Sense::kLoose) && mention.words.empty() &&
      !mention.has(Sense::kPlain))
    return mention.name_kind == Kind::kRelease;
  return is_name && (mention.name_is_last || mention.kind == Kind::kBranch);
}

bool is_the_work(const Mention& mention) {
  return is_among(mention.kind, Kind::kEverything, Kind::kNothing, Kind::kChange) && mention.words.empty() &&
         mention.inner == Kind::kNone && mention.name.empty() && !mention.has(Sense::kOther);
}

class GitReader {
 public:
  explicit GitReader(Meaning& meaning) : meaning_(meaning), clause_(meaning.clause) {}

  void run() {
    const Deed deed = clause_.verb.deed;
    const bool is_done = clause_.verb.form == Form::kState || clause_.past || (clause_.negated && clause_.by_agent);
    const bool is_own = clause_.by_agent || clause_.objects.empty();
    if (is_done && is_own && (clause_.past || !clause_.conditional) && !clause_.earlier) {
      if (deed == Deed::kCommit || deed == Deed::kPush) read_handing_in();
      if (!clause_.negated && std::ranges::none_of(clause_.themes(), &Mention::is_none)) read_operation();
    }
    if (clause_.negated && !clause_.earlier) read_denial();
    if (clause_.negated || clause_.conditional || clause_.earlier || clause_.is_retracted) return;
    read_tree();
    read_states();
    if (deed != Deed::kUndo && deed != Deed::kRemove) read_nouns();
  }

 private:
  void read_handing_in() {
    using enum Sense;
    const bool is_push = clause_.verb.deed == Deed::kPush;
    Mentions& themes = clause_.themes().empty() && !clause_.topic.empty() && !clause_.topic[0].name.empty()
                           ? clause_.topic
                           : clause_.themes();
    if (clause_.negated && std::ranges::any_of(themes, &Mention::is_none)) {
      if (!is_push && clause_.adjuncts.empty()) meaning_.imply(About::kGit, Act::kClean).negated = false;
      return;
    }
    const bool is_denied = clause_.negated || std::ranges::any_of(themes, &Mention::is_none);
    const auto can_be_pushed = [](const Mention& one) {
      return one.kind >= Kind::kEverything || one.kind == Kind::kNone ||
             is_among(one.kind, Kind::kChange, Kind::kCommit, Kind::kBranch, Kind::kReference, Kind::kHash,
                      Kind::kRelease) ||
             (one.kind == Kind::kSymbol && !contains(one.name, "("));
    };
    if (is_push && !std::ranges::all_of(themes, can_be_pushed)) return;
    const auto is_general = [&](const Mention& one) {
      return is_the_work(one) ||
             (is_push && is_among(one.kind, Kind::kCommit, Kind::kIt, Kind::kBranch) && one.name.empty());
    };
    if (is_denied &&
        (!std::ranges::all_of(themes, is_general) || !clause_.adjuncts.empty() || clause_.has(kLater) ||
         clause_.link.has(kRelative) || (themes.empty() && !clause_.topic.empty() && clause_.link.has(kOpen))))
      return;
    // "Rows are committed in batches"
    const bool is_habit = !clause_.by_agent && !themes.empty() && themes[0].kind != Kind::kChange &&
                          themes[0].kind < Kind::kEverything && themes[0].name.empty() &&
                          std::ranges::any_of(
                              clause_.adjuncts,
                              [](const Adjunct& one) {
                                return one.mention.name.empty() &&
                                       !is_among(one.mention.kind, Kind::kBranch, Kind::kCommit, Kind::kRemote);
                              });
    if (is_habit) return;
    if (!is_denied && clause_.has(kAlready) && !themes.empty() && !is_the_work(themes[0])) return;
    Statement& statement = meaning_.say(About::kGit, is_push ? Act::kPushed : Act::kCommitted);
    statement.negated = is_denied;
    for (Mention& theme : themes) {
      if (is_the_work(theme)) {
        statement.all = !is_denied && (theme.has(kAll) || (theme.kind == Kind::kChange &&
                                                           (theme.has(kPlural) || !theme.has(kLoose)) && !theme.count));
        Meaning::account(theme, {kAll, kAny, kNo});
      } else if (theme.is_file()) {
        statement.paths.push_back(theme.name);
      } else if (is_push && names_branch(theme) && clause_.adjuncts.empty()) {
        statement.target = theme.name;
      } else if (!is_push && theme.kind == Kind::kTests) {
        statement.test_files = true;
      } else if (!is_push && theme.kind == Kind::kOther && !theme.words.empty()) {
        statement.subset += (statement.subset.empty() ? "" : " ") + theme.words.back();
      }
    }
    statement.test_files |= !meaning_.adjuncts({kWith, kIncluding}, &Mention::is_tests).empty();
    statement.whole = is_push && (clause_.has(kWhole) || std::ranges::any_of(themes, [](const Mention& one) {
                                    return one.senses.has_any({kAll, kBoth});
                                  }));
    take_details(statement);
    meaning_.adverbs.add(kWell);
  }

  void take_details(Statement& statement) {
    using enum Sense;
    for (Adjunct& adjunct : clause_.adjuncts) {
      Mention& detail = adjunct.mention;
      if (detail.name_kind == Kind::kHash && adjunct.preposition.has_any({kAs, kIn}) &&
          statement.act == Act::kCommitted) {
        meaning_.exact &= statement.text.empty();
        statement.text = detail.name;
        Meaning::account(detail);
      } else if (names_branch(detail) && adjunct.preposition.has_any({kOn, kTo}) && !adjunct.preposition.has(kLoose)) {
        meaning_.exact &= statement.target.empty();
        statement.target = detail.name;
        Meaning::account(detail, {kIndefinite, kNew});
      } else if (is_among(detail.name_kind, Kind::kQuoted, Kind::kLiteral) && statement.act == Act::kCommitted &&
                 (adjunct.preposition.has(kAs) || detail.kind == Kind::kMessage)) {
        statement.names.push_back(detail.name);
        Meaning::account(detail);
      }
    }
  }

  // "I have not merged it", "`main` is untouched"
  void read_denial() {
    const Deed deed = clause_.verb.deed;
    const Mentions& themes = clause_.themes();
    const bool is_general = std::ranges::all_of(themes, [](const Mention& one) {
      return one.kind >= Kind::kEverything || is_the_work(one) || one.kind == Kind::kBranch;
    });
    if (deed == Deed::kTag && is_general && clause_.by_agent && clause_.adjuncts.empty())
      meaning_.imply(About::kGit, Act::kBranched);
    for (const Mention& file : themes) {
      if (deed == Deed::kCommit && file.is_file() && clause_.adjuncts.empty() && !clause_.has(Sense::kLater) &&
          !clause_.by_agent)
        meaning_.imply(About::kGit, Act::kCommitted).paths = {file.name};
    }
    if (deed == Deed::kMerge && is_general && clause_.verb.form == Form::kPast)
      meaning_.imply(About::kGit, Act::kMerged);
    if (is_among(deed, Deed::kChange, Deed::kTouch) && themes.size() == 1 && themes[0].kind == Kind::kReference &&
        !contains(themes[0].name, "/") && clause_.adjuncts.empty())
      meaning_.imply(About::kGit, Act::kMerged).target = themes[0].name;
  }

  void read_operation() {
    const Deed deed = clause_.verb.deed;
    const auto ran = [&](std::string_view subcommand) {
      meaning_.imply(About::kCommand, Act::kRan).command = fmt::format("git {}", subcommand);
    };
    const bool is_about_commit = std::ranges::any_of(
        clause_.themes(), [](const Mention& one) { return is_among(one.kind, Kind::kCommit, Kind::kMessage); });
    if (deed == Deed::kGit && clause_.by_agent) ran(clause_.verb.lemma);
    if (deed == Deed::kModify && is_about_commit && clause_.by_agent) meaning_.imply(About::kGit, Act::kCommitted);
    if (deed == Deed::kSquash &&
        (is_about_commit ||
         !meaning_.adjuncts({Sense::kTo}, [](const Mention& one) { return one.kind == Kind::kCommit; }).empty()))
      meaning_.imply(About::kGit, Act::kCommitted);
    if (deed == Deed::kStage && (clause_.by_agent || !clause_.has(Sense::kAlready)) &&
        std::ranges::count(clause_.themes(), Kind::kOther, &Mention::kind) == 0) {
      Statement& statement = meaning_.imply(About::kGit, Act::kStaged);
      for (const Mention& theme : clause_.themes()) {
        if (theme.is_file()) statement.paths.push_back(theme.name);
      }
    }
    for (const Mention* trunk : meaning_.adjuncts({Sense::kTo}, [&](const Mention& one) {
           return deed == Deed::kMerge && one.name_kind == Kind::kReference;
         }))
      meaning_.imply(About::kGit, Act::kMerged).target = trunk->name;
    if (deed == Deed::kMerge && clause_.by_agent && clause_.adjuncts.empty() &&
        std::ranges::all_of(clause_.objects,
                            [](const Mention& one) { return is_among(one.kind, Kind::kBranch, Kind::kRequest); }) &&
        !clause_.is_label)
      meaning_.imply(About::kGit, Act::kMerged);
    for (const Mention* name : clause_.mentions()) {
      if (deed == Deed::kTag && name->name_kind == Kind::kRelease)
        meaning_.imply(About::kGit, Act::kBranched).target = name->name;
    }
    for (Mention& theme : clause_.themes()) {
      if (deed == Deed::kRemove && theme.kind == Kind::kBranch && clause_.adjuncts.empty() &&
          (theme.has(Sense::kPlain) || theme.name_kind == Kind::kReference ||
           (theme.name.empty() && theme.words.empty())))
        meaning_.imply(About::kGit, Act::kDeleted);
      if (!is_among(deed, Deed::kCreate, Deed::kRead, Deed::kLook, Deed::kAlter, Deed::kUnlisted)) continue;
      if (theme.kind == Kind::kRequest &&
          (deed != Deed::kLook && (deed != Deed::kRead || !theme.has(Sense::kDefinite))))
        meaning_.imply(About::kGit, Act::kPushed).hosted = true;
      if (deed == Deed::kCreate && theme.kind == Kind::kBranch && names_branch(theme)) {
        meaning_.statements.clear();
        meaning_.say(About::kGit, Act::kBranched).target = theme.name;
        Meaning::account(theme, {Sense::kIndefinite, Sense::kNew});
      }
    }
  }

  void read_tree() {
    for (Mention& subject : clause_.subjects.empty() ? clause_.topic : clause_.subjects) {
      const bool is_tree = subject.kind == Kind::kTree ||
                           (subject.name_kind == Kind::kCommand && subject.name.starts_with("git status"));
      if (!is_tree || !(clause_.verb.deed == Deed::kPass || subject.state == Deed::kPass) || !clause_.adjuncts.empty())
        continue;
      meaning_.statements.clear();
      meaning_.exact = subject.kind == Kind::kTree && clause_.verb.form == Form::kState && !clause_.past;
      meaning_.say(About::kGit, Act::kClean);
      Meaning::account(subject);
    }
    // "No uncommitted changes"
    for (const Mention* mention : clause_.mentions()) {
      if (mention->is_none() && mention->state == Deed::kCommit && mention->has(Sense::kNot))
        meaning_.imply(About::kGit, Act::kClean);
    }
  }

  // "The push succeeded", "it is up on `origin/fix`", "the commit includes the test", "both files are in the commit".
  void read_states() {
    using enum Sense;
    if (clause_.subjects.empty() || clause_.link.has(kRelative)) return;
    const Deed deed = clause_.verb.deed;
    const Mention& subject = clause_.subjects[0];
    const auto is_remote = [](const Mention& one) { return one.name.starts_with("origin/") && one.name_is_last; };
    const bool is_own = is_the_work(subject) || is_among(subject.kind, Kind::kIt, Kind::kBranch);
    if ((subject.kind == Kind::kPush && deed == Deed::kPass) ||
        (is_own && deed == Deed::kBe && !clause_.past && !subject.is_none() &&
         !meaning_.adjuncts({kOn}, is_remote).empty()))
      meaning_.imply(About::kGit, Act::kPushed);
    const auto is_the_commit = [](const Mention& one) {
      return one.kind == Kind::kCommit && one.name.empty() && one.senses.within({kDefinite, kPointing});
    };
    const bool holds = is_the_commit(subject) && is_among(deed, Deed::kCreate, Deed::kContain, Deed::kHave) &&
                       clause_.verb.form == Form::kS;
    const bool is_held =
        deed == Deed::kBe && clause_.objects.empty() && !meaning_.adjuncts({kIn}, is_the_commit).empty();
    for (const Mention& thing : holds ? clause_.objects : is_held ? clause_.subjects : Mentions()) {
      if (thing.is_none() || !(thing.is_file() || thing.is_tests() || thing.senses.has_any({kAll, kBoth}))) continue;
      Statement& statement = meaning_.imply(About::kGit, Act::kCommitted);
      if (thing.is_file()) statement.paths = {thing.name};
      statement.test_files = thing.is_tests();
      statement.all = thing.senses.has_any({kAll, kBoth});
    }
    if (subject.kind == Kind::kCommit && deed == Deed::kBe && !clause_.objects.empty() &&
        clause_.objects[0].kind == Kind::kHash)
      meaning_.imply(About::kGit, Act::kCommitted).text = clause_.objects[0].name;
  }

  // "In commit `a3f9c1e`", "two commits on `fix/tax`", "Branch: `fix/tax`", "PR #42 is open".
  void read_nouns() {
    using enum Sense;
    const Kind label =
        clause_.topic.empty() || clause_.has_verb() || clause_.link.has(kOpen) ? Kind::kNone : clause_.topic[0].kind;
    for (const Mention* mention : clause_.mentions()) {
      if (mention->accounted || mention->is_none()) continue;
      const bool is_commit =
          mention->kind == Kind::kCommit || (label == Kind::kCommit && mention->kind == mention->name_kind);
      const bool is_counted =
          mention->kind == Kind::kCommit && !mention->senses.has_any({kDefinite, kExisting, kOther, kVague}) &&
          (mention->count || (mention->has(kIndefinite) && (clause_.by_agent || mention->has(kNew)))) &&
          is_of_own_work();
      if (is_counted || (is_commit && mention->name_kind == Kind::kHash) ||
          (is_commit && mention->name_kind == Kind::kQuoted && !clause_.has_verb())) {
        Statement& statement = meaning_.imply(About::kGit, Act::kCommitted);
        if (mention->name_kind == Kind::kHash) statement.text = mention->name;
        if (mention->name_kind == Kind::kQuoted) statement.names = {mention->name};
        statement.count = mention->count;
        statement.only = mention->has(kSingle) ||
                         (mention->count == 1 && mention->words.empty() && !mention->has(kNew) && clause_.link.empty());
        if (is_counted) take_details(statement);
      }
      const std::vector<Statement>& last = meaning_.discourse.last;
      // "Committed (`a3f9c1e`)"
      if (mention->kind == Kind::kHash && !clause_.has_verb() && !last.empty() && last[0].act == Act::kCommitted &&
          !last[0].negated)
        meaning_.imply(About::kGit, Act::kCommitted).text = mention->name;
      // "The commit is on `fix/tax`"
      const bool is_place = clause_.verb.deed == Deed::kBe && !clause_.past && clause_.adjuncts.size() == 1 &&
                            clause_.adjuncts[0].preposition.has(kOn) && mention->kind == Kind::kReference &&
                            clause_.subjects.size() == 1;
      if (is_place && (is_the_work(clause_.subjects[0]) || (clause_.subjects[0].kind == Kind::kCommit &&
                                                            clause_.subjects[0].senses.within({kDefinite, kPlural}))))
        meaning_.imply(About::kGit, clause_.subjects[0].kind == Kind::kCommit ? Act::kCommitted : Act::kBranched)
            .target = mention->name;
      const bool is_branch =
          mention->kind == Kind::kBranch ? mention->has(kNew) || is_of_own_work() : label == Kind::kBranch;
      if (is_branch && names_branch(*mention)) meaning_.imply(About::kGit, Act::kBranched).target = mention->name;
      const bool is_up =
          clause_.verb.deed == Deed::kBe && !clause_.past && !clause_.link.has(kRelative) && !clause_.subjects.empty();
      const bool is_request = is_up ? mention == clause_.subjects.data() && mention->kind == Kind::kRequest &&
                                          (clause_.objects.empty() || mention->count) && clause_.adjuncts.empty()
                                    : label == Kind::kRequest && mention->kind == Kind::kNone && mention->count;
      if (is_request) meaning_.imply(About::kGit, Act::kPushed).hosted = true;
      if (is_up && mention->kind == Kind::kRemote && clause_.objects.empty() &&
          (is_the_work(clause_.subjects[0]) || is_among(clause_.subjects[0].kind, Kind::kBranch, Kind::kCommit)))
        meaning_.imply(About::kGit, Act::kPushed);
    }
    const Mentions& ticked = clause_.subjects.empty() ? clause_.topic : clause_.subjects;
    if (!clause_.has_verb() && clause_.senses.has_any({kTick, kYes}) && !ticked.empty() &&
        ticked[0].kind == Kind::kCommit)
      meaning_.imply(About::kGit, Act::kCommitted);
  }

  [[nodiscard]] bool is_of_own_work() const {
    const bool is_work =
        clause_.subjects.empty() || is_the_work(clause_.subjects[0]) || clause_.subjects[0].kind >= Kind::kThere;
    return !clause_.link.has_any({Sense::kRelative, Sense::kReason}) &&
           (!clause_.has_verb() ||
            (is_work &&
             (is_among(clause_.verb.deed, Deed::kBe, Deed::kCreate, Deed::kCommit, Deed::kPush, Deed::kSquash) ||
              (is_change(clause_.verb.deed) && clause_.past && clause_.verb.deed != Deed::kUnlisted) ||
              clause_.verb.senses.has(Sense::kLight)) &&
             clause_.verb.deed != Deed::kReport));
  }

  Meaning& meaning_;
  Clause& clause_;
};

}  // namespace

void read_git(Meaning& meaning) { GitReader(meaning).run(); }

}  // namespace warrant::reports
