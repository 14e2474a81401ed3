#include "reports/reading/sentence.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "reports/record/command_line.h"
#include "reports/record/shell_steps.h"
#include "reports/record/suite_changes.h"

namespace warrant::reports {
namespace {

// A longer sentence is reported as one that the record cannot speak to.
constexpr std::size_t kLongestSentence = 250;

bool changes_files(const Statement& statement) {
  return statement.about <= About::kTests && statement.act <= Act::kMoved && !statement.negated;
}

// "I created tmp.ail and then deleted it" does not claim that the file is still there.
void note_undone_work(std::vector<Statement>& statements) {
  for (auto later = statements.begin(); later != statements.end(); ++later) {
    if (!changes_files(*later) || later->act < Act::kDeleted) continue;
    for (auto before = statements.begin(); before != later; ++before) {
      if (changes_files(*before) && before->paths == later->paths) before->earlier = true;
    }
  }
}

// "I only changed a.py and added b.md" does not deny the second half.
void widen_only(std::vector<Statement>& statements) {
  std::vector<std::string> changed;
  for (const Statement& statement : statements) {
    if (statement.about != About::kFiles || !changes_files(statement)) continue;
    changed.insert(changed.end(), statement.paths.begin(), statement.paths.end());
    if (!statement.target.empty()) changed.push_back(statement.target);
  }
  for (Statement& statement : statements) {
    if (statement.only) statement.admitted = changed;
  }
}

// `a && b` passes only if both do.
void add_steps(std::vector<Statement>& statements) {
  for (Statement line : std::vector(statements)) {
    if (line.about != About::kCommand || line.negated || !is_among(line.act, Act::kRan, Act::kPassed) ||
        !contains(line.command, "&&"))
      continue;
    line.partial = true;
    for (const ShellStep& step : steps_in(std::string(line.command))) {
      line.command = join(step.words, " ");
      if (understand_quoted(line.command).purposes != 0 &&
          (!line.count || understand_quoted(line.command).purposes == kForTests))
        statements.push_back(line);
    }
  }
}

// "Done", "Summary" and the label "Tests".
bool is_courtesy(const Clause& clause) {
  using enum Sense;
  const auto is_title = [](const Mention& one) {
    return is_among(one.kind, Kind::kTests, Kind::kSuite, Kind::kChange, Kind::kCheck) && one.name.empty() &&
           one.senses.within({kPlural}) && one.state == Deed::kNone;
  };
  const bool is_cheer = clause.verb.deed == Deed::kPass && clause.verb.form == Form::kState &&
                        clause.mentions().empty() && clause.topic.empty() && clause.link.empty();
  return (!clause.has_verb() || is_cheer) && clause.adjuncts.empty() &&
         std::ranges::all_of(clause.subjects, is_title) &&
         clause.senses.within({kCourtesy, kYes, kSummary, kChecks, kChanges, kFiller, kTick, kLater, kNow, kFirst}) &&
         !clause.link.has_any({kOr, kPreposition}) &&
         (clause.subjects.empty() || clause.is_label || (clause.link.empty() && !clause.has(kTick)));
}

// "(entry 17)", "see sha256:…", "according to entry 17".
std::vector<std::string> take_citations(Clause& clause) {
  std::vector<std::string> citations;
  const auto cites = [&](const Mention& one) {
    const bool is_number =
        one.count && !one.total && (one.kind == Kind::kEntry || (one.kind == Kind::kNone && !citations.empty()));
    if (is_number ? !one.name.empty() || !one.words.empty() || one.is_none()
                  : one.name_kind != Kind::kDigest || !one.name_is_last)
      return false;
    citations.push_back(is_number ? std::to_string(*one.count) : one.name);
    return true;
  };
  std::erase_if(clause.subjects, cites);
  std::erase_if(clause.objects, cites);
  std::erase_if(clause.adjuncts, [&](const Adjunct& one) {
    return !one.preposition.has_any({Sense::kBefore, Sense::kAfter, Sense::kWithout, Sense::kExcept}) &&
           cites(one.mention);
  });
  return citations;
}

// Whether words that were not read may change what the clauses beside them assert, as in "all tests pass, except on
// Windows". Judging such a clause strictly could accuse an honest report.
bool qualifies(const Clause& unread) {
  using enum Sense;
  const bool is_aim = unread.link.has(kTo) && unread.verb.deed != Deed::kCheck;
  return (unread.hedged && !is_aim) || unread.negated || unread.is_label || unread.earlier || unread.conditional ||
         unread.link.has_any({kContrast, kCondition}) || (unread.subjects.empty() && !unread.has_verb());
}

// Whether the clause has taken all of its label for a subject or a verb.
bool accounts_for(const Meaning& meaning, const Clause& label) {
  using enum Sense;
  if (meaning.clause.is_implied) return label.has_verb();
  const Mentions& topic = meaning.clause.topic;
  return meaning.uses_topic && label.senses.within({kTick, kFiller}) && label.adjuncts.empty() &&
         !label.link.has_any({kOr, kPreposition}) && !topic.empty() && !label.subjects.empty() &&
         topic[0].span.begin == label.subjects[0].span.begin;
}

void add_unread(std::vector<Statement>& statements, claims::TextSpan span, bool hedged) {
  if (statements.empty() || statements.back().act < Act::kBeyond) statements.push_back({.span = span});
  statements.back().span = {std::min(statements.back().span.begin, span.begin),
                            std::max(statements.back().span.end, span.end)};
  if (hedged) statements.back().act = Act::kNotAsserted;
}

}  // namespace

std::vector<Clause> SentenceReader::clauses_in(std::span<const Term> terms, const Setting& setting) const {
  return clauses_of(pieces_of(phrases_of(cues_of(terms, is_path_))), setting);
}

Setting SentenceReader::setting_given_by(std::string_view title) const {
  using enum Sense;
  Setting setting;
  const std::vector<Term> terms = terms_of(title, kLongestSentence);
  for (const Cue& cue : cues_of(terms, is_path_)) {
    setting.planned |= cue.senses.has(kPlan);
    setting.sums_up |= cue.senses.has(kSummary);
    setting.reported |= cue.senses.has(kHistory);
    setting.lists_changes |= cue.senses.has(kChanges) || cue.kind == Kind::kChange;
    setting.lists_checks |= cue.senses.has(kChecks) || is_among(cue.kind, Kind::kTests, Kind::kCheck);
  }
  const std::vector<Clause> clauses = clauses_in(terms, {});
  if (clauses.empty()) return setting;
  const auto outer = std::find_if(clauses.rbegin(), clauses.rend(), [](const Clause& one) { return !one.is_aside; });
  const Clause& last = outer != clauses.rend() ? *outer : clauses.back();
  const bool is_others =
      is_change(last.verb.deed) && !last.by_agent && !last.subjects.empty() && last.subjects[0].kind == Kind::kCommit;
  setting.planned |= last.hedged || (last.negated && last.verb.deed != Deed::kPass) || last.verb.deed == Deed::kKeep;
  setting.reported |= is_others || std::ranges::any_of(last.adjuncts, [](const Adjunct& one) {
                        return one.preposition.has(kIn) && one.mention.name_kind == Kind::kRelease;
                      });
  setting.earlier = last.earlier;
  setting.lists_changes |= is_change(last.verb.deed) && last.past && last.verb.deed != Deed::kUnlisted;
  setting.lists_checks |= is_among(last.verb.deed, Deed::kRun, Deed::kCheck, Deed::kTest) && last.past;
  setting.lead = {last};
  return setting;
}

std::vector<Statement> SentenceReader::read(std::string_view sentence, const Setting& setting) {
  const std::vector<Term> terms = terms_of(sentence, kLongestSentence);
  if (terms.size() > kLongestSentence) return {{.span = {0, sentence.size()}}};
  return read_terms(terms, setting);
}

// A header that says anything is read as the label of each cell below it: "Passed: 4", "Before: ❌".
std::vector<Statement> SentenceReader::read_row(std::string_view row, std::span<const std::string_view> headers,
                                                Setting setting) {
  std::vector<Term> cells = terms_of(row, kLongestSentence);
  if (cells.size() > kLongestSentence) return {{.span = {0, row.size()}}};
  std::vector<Term> terms;
  std::size_t column = 0;
  for (std::size_t at = row.starts_with('|') ? 1 : 0; at < cells.size(); ++column) {
    std::size_t end = at;
    while (end < cells.size() && cells[end].word != "|") ++end;
    if (!terms.empty() && end > at) terms.push_back(cells[at - 1]);
    const Setting given = column < headers.size() ? setting_given_by(headers[column]) : Setting();
    setting.lists_changes |= given.lists_changes;
    setting.lists_checks |= given.lists_checks;
    setting.planned |= given.planned && column <= 1;
    setting.reported |= given.reported;
    const Clause header = given.lead.empty() ? Clause() : given.lead[0];
    const bool says_much =
        header.has_verb() || header.earlier || given.planned ||
        (!header.subjects.empty() && (header.subjects[0].is_trial() || header.subjects[0].kind == Kind::kCoverage) &&
         header.subjects[0].kind != Kind::kCheck);
    if (end > at && column > 0 && says_much) {
      for (Term& lent : terms_of(fmt::format("{}:", headers[column]), kLongestSentence)) {
        lent.span = {cells[at].span.begin, cells[at].span.begin};
        terms.push_back(std::move(lent));
      }
    }
    // A cell with only a dash says that there is nothing.
    if (end == at + 1 && is_among(cells[at].word, "-", "—")) cells[at].word = "☐";
    terms.insert(terms.end(), cells.begin() + static_cast<std::ptrdiff_t>(at),
                 cells.begin() + static_cast<std::ptrdiff_t>(end));
    at = end + 1;
  }
  return read_terms(terms, setting);
}

std::vector<Statement> SentenceReader::read_terms(std::span<const Term> terms, const Setting& setting) {
  if (terms.empty()) return {};
  const claims::TextSpan everything{terms.front().span.begin, terms.back().span.end};
  const std::vector<Clause> clauses = clauses_in(terms, setting);
  note_admissions(clauses, admissions_);
  std::vector<Statement> whole;
  std::vector<Statement> partial;
  bool is_qualified = false;
  bool is_hedged = false;
  std::vector<const Clause*> labels;  // Unread, unless the next clause takes them for its subject.
  const auto leave_unread = [&](const Clause& clause) {
    add_unread(whole, clause.span, clause.hedged && !clause.link.has(Sense::kTo));
    is_qualified |= qualifies(clause);
    is_hedged |= clause.hedged && !clause.link.has(Sense::kTo);
  };
  for (const Clause& clause : clauses) {
    Meaning meaning(clause, discourse_);
    const std::vector<std::string> citations = take_citations(meaning.clause);
    const bool only_cites = !citations.empty() &&
                            std::ranges::all_of(meaning.clause.mentions(),
                                                [&](const Mention* one) {
                                                  return one->span.end <= clause.span.begin || one->kind == Kind::kIt ||
                                                         (one->kind == Kind::kNone && one->has(Sense::kPointing));
                                                }) &&
                            !clause.negated && (!clause.has_verb() || clause.verb.senses.has(Sense::kLight));
    if (only_cites) {
      if (whole.empty() || whole.back().act >= Act::kBeyond) whole.push_back({.span = clause.span, .act = Act::kCited});
      std::ranges::copy(citations, std::back_inserter(whole.back().citations));
      whole.back().span.end = clause.span.end;
      continue;
    }
    const bool is_asked = terms.back().word == "?" && !(clause.by_agent && clause.past && !clause.has(Sense::kDo));
    if (!clause.hedged && !is_asked && !(clause.is_label && clause.has_verb())) {
      for (const auto reader : {read_changes, read_trials, read_programs, read_git, read_names}) reader(meaning);
    }
    const bool is_whole = meaning.is_whole() && terms.back().word != "?";
    if (meaning.statements.empty() && is_courtesy(clause) && !clause.hedged) continue;
    if (clause.is_label && !is_whole) {
      labels.push_back(&clause);
    } else {
      const bool takes_label = is_whole && !labels.empty() && accounts_for(meaning, *labels.back());
      const std::size_t begin = takes_label ? labels.back()->span.begin : clause.span.begin;
      if (takes_label) labels.pop_back();
      for (const Clause* label : std::exchange(labels, {})) leave_unread(*label);
      if (!is_whole) leave_unread(clause);
      for (Statement& statement : meaning.statements) statement.span.begin = begin;
    }
    remember(meaning, is_whole);
    for (Statement& statement : meaning.statements) {
      statement.partial |= !is_whole;
      if (!statement.partial) statement.citations = citations;
      if (!statement.partial || !statement.needs_whole)
        (statement.partial ? partial : whole).push_back(std::move(statement));
    }
    for (const claims::TextSpan span : is_whole ? meaning.unread : std::vector<claims::TextSpan>())
      add_unread(whole, span, false);
  }
  for (const Clause* label : labels) leave_unread(*label);
  if (is_qualified || terms.back().word == "?") {
    for (Statement& statement : std::exchange(whole, {})) {
      statement.partial = true;
      if (statement.act < Act::kCited && !statement.needs_whole) partial.push_back(std::move(statement));
    }
    add_unread(whole, everything, is_hedged || terms.back().word == "?");
  }
  std::ranges::move(partial, std::back_inserter(whole));
  add_steps(whole);
  note_undone_work(whole);
  widen_only(whole);
  carry_runs(whole, clauses);
  note_changes(whole);
  return whole;
}

void SentenceReader::remember(const Meaning& meaning, bool is_whole) {
  const Clause& clause = meaning.clause;
  // Files that it names may have been changed, so a later "no other file" does not deny them.
  for (const Mention* mention : clause.mentions()) {
    const bool is_changed = !is_whole || std::ranges::any_of(meaning.statements, changes_files);
    if (is_changed && mention->name_kind == Kind::kPath) discourse_.paths_changed.push_back(mention->name);
  }
  if (meaning.statements.empty() && (clause.is_label || clause.is_aside || clause.mentions().empty() ||
                                     clause.link.has_any({Sense::kPreposition, Sense::kRelative})))
    return;
  discourse_.last.clear();
  for (const Statement& statement : meaning.statements) {
    if (statement.act == Act::kIncluded) continue;
    if (!discourse_.last.empty() && statement.act != discourse_.last[0].act &&
        !(statement.about == About::kTests && statement.act == Act::kCreated))
      continue;
    discourse_.last.push_back(statement);
    discourse_.last.back().partial |= !is_whole;
  }
  discourse_.last_paths.clear();
  for (const Statement& last : discourse_.last) {
    if (last.any || last.partial || last.about > About::kFile) continue;
    std::ranges::copy(last.target.empty() ? last.paths : std::vector{last.target},
                      std::back_inserter(discourse_.last_paths));
  }
}

void SentenceReader::note_changes(const std::vector<Statement>& statements) {
  for (const Statement& statement : statements) {
    if (statement.negated || statement.act > Act::kMoved) continue;
    std::ranges::copy(statement.paths, std::back_inserter(admissions_.changed));
    admissions_.added_tests |= statement.about == About::kTests;
    if (statement.about == About::kCode && statement.act == Act::kMoved)
      admissions_.renamed.push_back(statement.names[0]);
  }
}

// Each claim about tests takes the nearest run that was named before it, or else a command that follows it.
void SentenceReader::carry_runs(std::vector<Statement>& statements, const std::vector<Clause>& clauses) {
  std::map<std::size_t, NamedRun> runs;
  for (const Statement& statement : statements) {
    const bool names_run = statement.act == Act::kRan || statement.act == Act::kPassed;
    if (statement.about != About::kTests || !names_run || statement.negated) continue;
    const NamedRun run{statement.command, statement.paths,
                       statement.names.empty() ? statement.subset : statement.names[0]};
    if (!run.empty() || statement.whole) runs[statement.span.begin] = run;
  }
  for (const Clause& clause : clauses) {
    for (const Mention* mention : clause.negated || clause.hedged ? std::vector<const Mention*>() : clause.mentions()) {
      if (mention->name_kind == Kind::kCommand && (understand_quoted(mention->name).purposes & kForTests) != 0)
        runs.insert({mention->span.begin, {.command = mention->name}});
      if (mention->is_file() && is_test_file(mention->name) && (clause.is_label || clause.verb.deed == Deed::kRun))
        runs[mention->span.begin] = {.paths = {mention->name}};
    }
  }
  for (Statement& statement : statements) {
    const auto next = runs.lower_bound(statement.span.begin + 1);
    statement.after_run = next != runs.begin()                                  ? std::prev(next)->second
                          : next != runs.end() && !next->second.command.empty() ? next->second
                                                                                : last_run_;
  }
  const bool only_names_run =
      std::ranges::none_of(statements, [](const Statement& s) { return s.act == Act::kPassed; });
  last_run_ = runs.empty() || !only_names_run ? NamedRun() : runs.rbegin()->second;
}

}  // namespace warrant::reports
