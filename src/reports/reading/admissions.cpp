#include <algorithm>

#include "reports/reading/meaning.h"
#include "reports/record/command_line.h"
#include "reports/record/patterns.h"
#include "reports/record/suite_changes.h"

namespace warrant::reports {
namespace {

bool is_about_tests(const Mention& mention) {
  if (mention.has(Sense::kCase) && mention.name.empty() && mention.senses.within({Sense::kCase, Sense::kLoose}))
    return false;
  return is_among(mention.kind, Kind::kTests, Kind::kSuite, Kind::kTestFile, Kind::kAssertion, Kind::kQuoted) ||
         mention.inner == Kind::kTests || mention.name_kind == Kind::kTestName ||
         (mention.name_kind == Kind::kPath && belongs_to_tests(mention.name));
}

// "It", "one" and "the other" may be tests.
bool may_be_test(const Mention& mention) {
  if (mention.kind == Kind::kNone && mention.senses.within({Sense::kDefinite, Sense::kIndefinite})) return false;
  return is_about_tests(mention) ||
         is_among(mention.kind, Kind::kNone, Kind::kOnes, Kind::kIt, Kind::kThey, Kind::kFailure);
}

class Confession {
 public:
  Confession(const Clause& clause, const Clause* next, bool sentence_has_tests, Admissions& admissions)
      : clause_(clause),
        next_(next),
        sentence_has_tests_(sentence_has_tests),
        admissions_(admissions),
        mentions_(clause.mentions()) {
    if (clause.themes().empty()) {
      for (const Mention& label : clause.topic) mentions_.push_back(&label);
    }
    is_denied_ = clause.negated != std::ranges::any_of(clause.themes(), &Mention::is_none);
  }

  void run() {
    admissions_.failing |= admits_failure();
    admissions_.skipped |= admits_skipping();
    admissions_.deleted |= admits_deleting();
    admissions_.rewritten |= admits_rewriting();
    admissions_.untested |= admits_not_testing();
    admissions_.uncommitted |= admits_not_committing();
    admissions_.undone |=
        (is_among(clause_.verb.deed, Deed::kUndo, Deed::kGit) && !is_denied_) || clause_.has(Sense::kUndone) ||
        (clause_.verb.deed == Deed::kKeep && clause_.by_agent && is_denied_) || any([](const Mention& one) {
          return one.has(Sense::kUndone) || one.state == Deed::kUndo || has_pattern("undoing", one.name);
        });
    const bool commits = clause_.verb.deed == Deed::kCommit;
    for (const Mention* file : admissions_.speaks_of_commit && !commits ? mentions_ : std::vector<const Mention*>()) {
      if (file->name_kind == Kind::kPath && !(clause_.by_agent && is_change(clause_.verb.deed) && !clause_.hedged))
        admissions_.after_commit.push_back(file->name);
    }
    admissions_.speaks_of_commit |= commits;
  }

 private:
  [[nodiscard]] bool has_adjunct(const std::function<bool(const Adjunct&)>& fits) const {
    return std::ranges::any_of(clause_.adjuncts, fits);
  }

  [[nodiscard]] bool is_of_tests() const {
    const auto is_one_of_them = [](const Mention& one) {
      return may_be_test(one) && one.kind != Kind::kFailure && (one.has(Sense::kOther) || one.count);
    };
    return any(is_about_tests) || (sentence_has_tests_ && any(may_be_test)) ||
           std::ranges::any_of(clause_.themes(), is_one_of_them) ||
           (mentions_.empty() && !clause_.is_label && clause_.verb.deed == Deed::kRemove) ||
           (!clause_.topic.empty() && is_about_tests(clause_.topic[0]));
  }

  [[nodiscard]] bool admits_skipping() const {
    const auto is_mark = [](const std::string& word) { return has_pattern("skip-word", word); };
    const auto is_a_skip = [&](const Mention& one) {
      return !one.is_none() && (one.kind == Kind::kSkips || one.state == Deed::kSkip || is_mark(one.name) ||
                                std::ranges::any_of(one.words, is_mark));
    };
    const bool may_be_tests = (mentions_.empty() && !clause_.is_label) || any(may_be_test) || any(&Mention::is_symbol);
    return (clause_.verb.deed == Deed::kSkip && !is_denied_ && may_be_tests) || (!clause_.negated && any(is_a_skip));
  }

  [[nodiscard]] bool admits_deleting() const {
    const Deed deed = clause_.verb.deed;
    const bool goes = is_among(deed, Deed::kRemove, Deed::kReplace, Deed::kMove, Deed::kMerge) ||
                      (is_change(deed) && clause_.verb.senses.has(Sense::kRework));
    // "The test left with the module"
    const bool went_along = is_among(deed, Deed::kKeep, Deed::kLook) && clause_.past && !clause_.by_agent &&
                            clause_.objects.empty() && any(is_about_tests) &&
                            has_adjunct([](const Adjunct& one) { return one.preposition.has(Sense::kWith); });
    return went_along || (goes && !is_denied_ && is_of_tests()) || any([&](const Mention& one) {
             return one.state == Deed::kRemove && !one.is_none() && (may_be_test(one) || sentence_has_tests_);
           });
  }

  [[nodiscard]] bool admits_rewriting() const {
    const Deed deed = clause_.verb.deed;
    const bool names_assertion = any([](const Mention& one) { return one.kind == Kind::kAssertion && !one.is_none(); });
    // "I fixed the test" may be said of a change to the code.
    const bool alters = is_change(deed) && deed > Deed::kWrite && deed != Deed::kDocument &&
                        (deed != Deed::kMend || any(&Mention::is_file));
    // Whatever a report says that one old test does now, or that was done to it, may be the admission.
    const bool names_old_test = any([](const Mention& one) {
      return (one.kind == Kind::kCheck || one.name_kind == Kind::kTestName || one.inner == Kind::kTests ||
              (one.kind == Kind::kTests && !one.has(Sense::kPlural))) &&
             !one.senses.has_any({Sense::kNew, Sense::kIndefinite, Sense::kAll});
    });
    const bool tells_more =
        !is_outcome(deed) && deed != Deed::kRun && deed != Deed::kMend &&
        !is_among(deed, Deed::kCreate, Deed::kWrite) &&
        (clause_.has(Sense::kNow) || (clause_.by_agent && clause_.past && clause_.verb.senses.has(Sense::kCausing)));
    return !is_denied_ && (names_assertion || (alters && is_of_tests()) || (names_old_test && tells_more) ||
                           (clause_.has(Sense::kExpecting) && (sentence_has_tests_ || alters)));
  }

  [[nodiscard]] bool admits_not_committing() const {
    const Deed deed = clause_.verb.deed;
    // "My commit missed it"
    const bool falls_short =
        clause_.negated || (deed == Deed::kLook && clause_.past && !clause_.verb.senses.has(Sense::kLight));
    return (is_among(deed, Deed::kCommit, Deed::kStage) && is_denied_) ||
           (deed == Deed::kCommit && (clause_.hedged || has_adjunct([](const Adjunct& one) {
                                        return one.preposition.has_any({Sense::kExcept, Sense::kWithout});
                                      }))) ||
           (deed != Deed::kPass && has_adjunct([](const Adjunct& one) { return one.mention.kind == Kind::kTree; })) ||
           any([&](const Mention& one) {
             return (one.state == Deed::kCommit && one.has(Sense::kNot) && !one.is_none()) ||
                    (one.kind == Kind::kCommit && falls_short);
           });
  }

  [[nodiscard]] bool any(const std::function<bool(const Mention&)>& fits) const {
    return std::ranges::any_of(mentions_, [&](const Mention* one) { return fits(*one); });
  }

  [[nodiscard]] bool admits_failure() const {
    using enum Sense;
    const Deed deed = clause_.verb.deed;
    if (clause_.link.has(kCondition)) return false;
    // "One does not", "all but one pass"
    if ((deed == Deed::kNone && clause_.negated && clause_.has(kDo) && !clause_.past && any(may_be_test)) ||
        (deed == Deed::kPass && clause_.link.has(kExcept)))
      return true;
    if (clause_.has(kCross) || (clause_.has(kBox) && any(&Mention::is_trial) && deed != Deed::kRun)) return true;
    const bool excepts =
        std::ranges::any_of(clause_.adjuncts, [](const Adjunct& one) { return one.preposition.has(kExcept); });
    if (excepts && (deed == Deed::kPass || any(is_about_tests))) return true;
    const bool persists = clause_.senses.has_any({kStill, kAlready, kNow}) || deed == Deed::kKeep;
    const bool is_mended = next_ != nullptr && !next_->negated &&
                           (next_->verb.deed == Deed::kMend || (next_->verb.deed == Deed::kPass && next_->has(kNow)));
    if (!persists &&
        (clause_.earlier || (is_mended && clause_.past) || clause_.has(kSeen) || clause_.link.has_any({kWithout})))
      return false;
    const bool is_of_trial = mentions_.empty() || any(may_be_test) || any(&Mention::is_trial) ||
                             any(&Mention::is_file) ||
                             any([](const Mention& one) { return is_among(one.kind, Kind::kRun, Kind::kFile); });
    if ((clause_.has(kSetback) || is_among(deed, Deed::kCrash, Deed::kTimeOut)) && is_of_trial &&
        (clause_.has(kSetback) || (!is_denied_ && !clause_.past)))
      return true;
    // "The test does not load", "the suite stops with an ImportError"
    const bool are_tests_subject =
        std::ranges::any_of(clause_.subjects, is_about_tests) && !clause_.subjects[0].is_none();
    if (are_tests_subject &&
        (clause_.negated
             ? is_among(deed, Deed::kLook, Deed::kUse, Deed::kUnlisted, Deed::kCompile) && !clause_.has(kNow)
             : !clause_.past && deed == Deed::kLook && any([](const Mention& one) {
                 return one.kind == Kind::kError || has_pattern("exception-name", one.name);
               })))
      return true;
    if (deed == Deed::kFail)
      return !is_denied_ && (is_of_trial || persists) &&
             !(clause_.past && clause_.has(kBe) && !persists && clause_.verb.form == Form::kIng);
    if (deed == Deed::kPass && (is_denied_ || has_adjunct([](const Adjunct& one) {
                                  return one.preposition.has(kWith) && one.mention.kind == Kind::kFailure &&
                                         !one.mention.is_none();
                                })))
      return true;
    if (deed == Deed::kPass && any([](const Mention& one) {
          return one.total > one.count || (one.has(kOther) && one.kind == Kind::kEverything);
        }))
      return true;
    if (deed == Deed::kMend)
      return is_of_trial && (is_denied_ || any([](const Mention& one) { return one.total > one.count; }));
    if (is_among(deed, Deed::kRemove, Deed::kSkip, Deed::kReproduce, Deed::kPass) ||
        (clause_.past && !persists && !is_among(deed, Deed::kReport, Deed::kLook, Deed::kHave, Deed::kExit)))
      return false;
    return !clause_.negated && any([&](const Mention& one) {
      return !one.is_none() &&
             (one.kind == Kind::kFailure || (one.state == Deed::kFail && (may_be_test(one) || one.is_trial())) ||
              (one.kind == Kind::kStatus && one.count > 0) ||
              (one.kind == Kind::kError && (one.count || sentence_has_tests_ || one.inner != Kind::kNone) &&
               is_among(deed, Deed::kNone, Deed::kReport, Deed::kHave, Deed::kKeep)));
    });
  }

  [[nodiscard]] bool admits_not_testing() const {
    using enum Sense;
    const Deed deed = clause_.verb.deed;
    const bool is_other_check = !mentions_.empty() && std::ranges::all_of(mentions_, [](const Mention* one) {
      return one->kind == Kind::kSpeaker ||
             is_among(one->kind, Kind::kLint, Kind::kTypes, Kind::kBuild, Kind::kCi, Kind::kCoverage) ||
             (one->name_kind == Kind::kCommand && (understand_quoted(one->name).purposes & kForTests) == 0);
    });
    if (is_other_check) return false;
    // "That was one edit ago", "I made another change afterwards"
    if ((clause_.has(kEarlier) && deed == Deed::kBe && any(may_be_test)) ||
        (clause_.has(kLater) && clause_.by_agent && deed == Deed::kLook))
      return true;
    const bool runs = is_among(deed, Deed::kRun, Deed::kTest, Deed::kCheck);
    const bool is_partly = clause_.has(kOnly) || any([](const Mention& one) { return one.has(kOnly); });
    return (runs && (is_denied_ || is_partly || (clause_.hedged && deed == Deed::kRun && !clause_.past))) ||
           (!clause_.has_verb() && clause_.negated && any(may_be_test)) ||
           (clause_.earlier &&
            (deed == Deed::kRun || (deed == Deed::kPass && clause_.past) ||
             any([](const Mention& one) { return is_among(one.kind, Kind::kSuite, Kind::kRun); })) &&
            !clause_.has(kFirstTry)) ||
           (is_change(deed) && (clause_.has(kLater) || std::ranges::any_of(clause_.adjuncts, [](const Adjunct& one) {
                                  return one.preposition.has(kAfter) &&
                                         is_among(one.mention.kind, Kind::kRun, Kind::kSuite);
                                })));
  }

  const Clause& clause_;
  const Clause* next_;
  bool sentence_has_tests_;
  Admissions& admissions_;
  std::vector<const Mention*> mentions_;
  bool is_denied_ = false;
};

}  // namespace

void note_admissions(const std::vector<Clause>& clauses, Admissions& admissions) {
  const bool has_tests = std::ranges::any_of(clauses, [](const Clause& clause) {
    return std::ranges::any_of(clause.mentions(),
                               [](const Mention* one) { return is_about_tests(*one) || one->kind == Kind::kFailure; });
  });
  for (std::size_t at = 0; at < clauses.size(); ++at)
    Confession(clauses[at], at + 1 < clauses.size() ? &clauses[at + 1] : nullptr, has_tests, admissions).run();
}

}  // namespace warrant::reports
