#include "reports/reading/sentence.h"

#include <algorithm>
#include <map>

#include "base/embedded.h"
#include "base/result.h"
#include "base/text.h"
#include "reports/reading/clause.h"
#include "reports/reading/clauses.h"
#include "reports/reading/fragments.h"
#include "reports/record/command_line.h"
#include "reports/record/patterns.h"
#include "reports/record/suite_changes.h"

namespace warrant::reports {

namespace {

// Matching takes quadratic time at worst. A longer sentence is reported as one that the record cannot speak to.
constexpr std::size_t kLongestSentence = 250;

bool is_known_command(std::string_view text) {
  if (contains(text, "(") && !contains(text, " ")) return false;
  return understand_quoted(text).purposes != 0 || has_pattern("known-program", text);
}

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) &&
         std::ranges::all_of(text, [](char c) { return is_alnum(c) || contains("_.:-[]", {&c, 1}); });
}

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

}  // namespace

bool SentenceReader::classify(std::string_view kind, const Term& term) const {
  const std::string_view text = term.text;
  if (kind == "term") return true;
  if (term.kind == Term::Kind::kMark || trim(text).empty()) return false;
  if (kind == "number") return term.number.has_value();
  if (kind == "digest") return text.starts_with("sha256:");
  if (kind == "duration") return is_digit(text[0]) && text.ends_with('s');
  if (kind == "quoted") return term.kind == Term::Kind::kQuoted;
  if (kind == "content" || kind == "coined")
    return term.kind == Term::Kind::kWord && !term.is_grammar && !term.number &&
           (kind == "content" || !term.is_english);
  if (is_listed("hash version trunk git-status skip-word", kind)) return has_pattern(kind, text);
  if (kind == "branch")
    return (term.kind == Term::Kind::kCode || has_pattern(kind, text)) && !contains(text, " ") &&
           !has_pattern("hash", text) && !(is_path_(text) && Path(text).has_extension());
  const bool is_path = is_path_(text);
  if (kind == "path") return is_path;
  if (kind == "test-path") return is_path && belongs_to_tests(text);
  if (kind == "doc-path" || kind == "manifest")
    return is_path && has_pattern(kind == "manifest" ? "manifest-file" : "prose-file", text);
  if (kind == "literal") return term.kind != Term::Kind::kWord || !is_path;
  if (kind == "shell") return term.kind == Term::Kind::kCode && is_known_command(text);
  if (is_path) return false;
  if (kind == "symbol") return (term.kind == Term::Kind::kCode || contains(text, "_")) && !symbol_in(text).empty();
  if (kind == "test-name" || kind == "call") return has_pattern(kind, text);
  const bool names_test =
      is_identifier(text) && (contains(text, "_") || contains(text, "::") || has_pattern("test-name", text));
  if (kind == "name") return term.kind == Term::Kind::kQuoted || names_test;
  WARRANT_CHECK(kind == "command");
  return term.kind == Term::Kind::kCode && !names_test;
}

bool SentenceReader::resolve(Clause& clause, bool opens_sentence) const {
  Statement& statement = clause.statement;
  const bool about_files = !clause.has_topic && statement.act <= Act::kRead;
  const bool follows_trial = last_ && last_->about != About::kFiles && !last_->negated;

  if (clause.same_files || (clause.same && (about_files || statement.about == About::kRun))) {
    if (last_paths_.empty() && !(follows_trial && statement.about == About::kRun)) return false;
    statement.paths = last_paths_;
  } else if (clause.same && follows_trial) {
    statement.about = last_->about;
  } else if (clause.same && statement.act == Act::kRan && !last_paths_.empty()) {
    statement.about = About::kRun;
    statement.paths = last_paths_;
  } else if (clause.same && clause.universal) {
    statement.about = About::kChecks;
  } else if (clause.same) {
    // "12 passed" can only be about tests; "it passed" could be about anything.
    if (!statement.count) return false;
    statement.about = About::kTests;
  }

  // "I ran the tests in a.ail and all tests pass" speaks of that run.
  const bool unscoped = statement.paths.empty() && statement.names.empty() && statement.command.empty();
  if (follows_trial && unscoped && !about_files && (clause.same || (!opens_sentence && last_->act == Act::kRan))) {
    if (statement.about == last_->about || last_->about == About::kCommand || last_->about == About::kRun) {
      statement.paths = last_->paths;
      statement.names = last_->names;
      statement.command = last_->command;
      if (clause.same && last_->act == Act::kRan && last_->count && !last_->all && !statement.count) {
        statement.count = last_->count;
        statement.all = false;
      }
      if (statement.subset.empty()) statement.subset = last_->subset;
      statement.earlier |= last_->earlier && !opens_sentence;
    }
  }
  if (statement.others) {
    if (paths_changed_.empty() || !statement.paths.empty()) return false;
    statement.paths = paths_changed_;
    statement.except = true;
  }
  return clause.is_sound();
}

void SentenceReader::remember(const Statement& statement) {
  if (statement.act == Act::kCited) return;
  last_ = statement;
  // After "I added two tests", "they" are the new ones.
  if (statement.about == About::kTests && statement.act == Act::kCreated) last_->subset = "new";
  last_paths_ = statement.any ? std::vector<std::string>() : statement.paths;
  if (!statement.target.empty()) last_paths_ = {statement.target};
  if (!changes_files(statement)) return;
  paths_changed_.insert(paths_changed_.end(), statement.paths.begin(), statement.paths.end());
  if (!statement.target.empty()) paths_changed_.push_back(statement.target);
}

Setting SentenceReader::setting_given_by(std::string_view title) const {
  const std::vector<Term> terms = terms_of(title, kLongestSentence);
  Chart chart(report_grammar(), terms, [&](auto kind, std::size_t at) { return classify(kind, terms[at]); });
  return setting_from(chart, terms.size());
}

std::vector<Statement> SentenceReader::read(std::string_view sentence, const Setting& setting) {
  const std::vector<Term> terms = terms_of(sentence, kLongestSentence);
  if (terms.size() > kLongestSentence) return {{.span = {0, sentence.size()}}};
  return read_terms(terms, setting);
}

// A header lends its words to a cell that needs them: "4" under "Passed", and anything under "Before".
std::vector<Statement> SentenceReader::read_row(std::string_view row, std::span<const std::string_view> headers,
                                                Setting setting) {
  const std::vector<Term> cells = terms_of(row, kLongestSentence);
  if (cells.size() > kLongestSentence) return {{.span = {0, row.size()}}};
  for (const std::string_view header : headers) {
    const Setting given = setting_given_by(header);
    setting.lists_changes |= given.lists_changes;
    setting.planned |= given.planned;
    setting.reported |= given.reported;
  }
  std::vector<Term> terms;
  std::size_t column = 0;
  for (std::size_t at = row.starts_with('|') ? 1 : 0; at < cells.size(); ++column) {
    std::size_t end = at;
    while (end < cells.size() && cells[end].word != "|") ++end;
    if (!terms.empty() && end > at) terms.push_back(cells[at - 1]);
    terms.insert(terms.end(), cells.begin() + static_cast<std::ptrdiff_t>(at),
                 cells.begin() + static_cast<std::ptrdiff_t>(end));
    if (end > at && column < headers.size() &&
        ((end == at + 1 && cells[at].number) || setting_given_by(headers[column]).earlier)) {
      for (Term& lent : terms_of(headers[column], kLongestSentence)) {
        lent.span = cells[end - 1].span;
        terms.push_back(std::move(lent));
      }
    }
    at = end + 1;
  }
  return read_terms(terms, setting);
}

std::vector<Statement> SentenceReader::read_terms(std::span<const Term> terms, const Setting& setting) {
  if (terms.empty()) return {};
  std::vector<Mood> moods;
  std::map<std::pair<std::string_view, std::size_t>, bool> kinds;
  Chart chart(report_grammar(), terms, [&](std::string_view kind, std::size_t at) {
    if (kind == "first" || kind == "listed") return at == 0 && (kind == "first" || setting.lists_changes);
    if (kind == "added") return at == 0 && setting.lists_additions;
    if (kind == "opening" || kind == "deed")
      return moods.at(at).opens_clause && (kind == "opening" || moods[at].by_agent);
    const auto [known, is_new] = kinds.try_emplace({kind, at});
    if (is_new) known->second = classify(kind, terms[at]);
    return known->second;
  });
  moods = moods_of(chart, terms.size(), setting);
  note_admissions(chart, moods, admissions_);
  std::vector<Statement> statements = read_clauses(chart, terms, moods);
  if (terms.back().word != "?") std::ranges::move(fragments_in(chart, terms, moods), std::back_inserter(statements));
  carry_runs(statements, terms);
  for (const Statement& statement : statements) {
    if (statement.negated || statement.act > Act::kMoved) continue;
    std::ranges::copy(statement.paths, std::back_inserter(admissions_.changed));
    admissions_.added_tests |= statement.about == About::kTests;
    if (statement.about == About::kCode && statement.act == Act::kMoved)
      admissions_.renamed.push_back(statement.names[0]);
  }
  return statements;
}

// Each claim about tests takes the nearest run that was named before it, or else a command that follows it.
void SentenceReader::carry_runs(std::vector<Statement>& statements, std::span<const Term> terms) {
  std::map<std::size_t, NamedRun> runs;
  for (const Statement& statement : statements) {
    const bool names_run = statement.act == Act::kRan || (statement.act == Act::kPassed && statement.partial);
    if (statement.about != About::kTests || !names_run || statement.negated) continue;
    const NamedRun run{statement.command, statement.paths,
                       statement.names.empty() ? statement.subset : statement.names[0]};
    if (!run.empty() || statement.whole) runs[statement.span.begin] = run;
  }
  for (const Term& term : terms) {
    if (term.kind == Term::Kind::kCode && (understand_quoted(term.text).purposes & kForTests) != 0)
      runs[term.span.begin] = {.command = term.text};
  }
  if (classify("test-path", terms[0])) runs[0] = {.paths = {terms[0].text}};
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

std::vector<Statement> SentenceReader::read_clauses(Chart& chart, std::span<const Term> terms,
                                                    std::span<const Mood> moods) {
  const auto unread = [&](std::size_t begin, std::size_t end, bool hedged) {
    last_.reset();
    last_paths_.clear();
    // Files that it names may have been changed, so a later "no other file" does not deny them.
    for (std::size_t i = begin; i < end; ++i) {
      if (classify("path", terms[i])) paths_changed_.push_back(terms[i].text);
    }
    return Statement{.span = span_of(terms, begin, end), .act = hedged ? Act::kNotAsserted : Act::kBeyond};
  };
  if (terms.back().word == "?") return {unread(0, terms.size(), true)};
  const std::vector<Stretch> segments = segment(chart, terms.size());
  if (is_qualified(chart, terms, segments)) return {unread(0, terms.size(), occurs(chart, "hedge", 0, terms.size()))};

  std::vector<Statement> statements;
  for (const Stretch& part : segments) {
    if (part.kind == Stretch::Kind::kFiller) continue;
    Clause clause{.statement = {.span = span_of(terms, part.begin, part.match.end)}};
    for (const Capture& capture : part.match.captures) clause.apply(capture, terms);
    if (part.kind == Stretch::Kind::kClause && moods[part.begin].hedged) {
      statements.push_back(unread(part.begin, part.match.end, true));
      continue;
    }
    clause.statement.earlier |=
        moods[part.begin].earlier && clause.statement.act >= Act::kRan && clause.statement.act < Act::kCited;
    if (part.kind == Stretch::Kind::kUnread || !resolve(clause, statements.empty())) {
      statements.push_back(unread(part.begin, part.match.end, false));
      continue;
    }
    remember(clause.statement);
    statements.push_back(clause.statement);
    if (clause.nor_deleted) {
      statements.push_back({.span = clause.statement.span, .act = Act::kDeleted, .negated = true, .test_files = true});
    }
    for (const claims::TextSpan span : clause.unread) statements.push_back({.span = span});
  }
  note_undone_work(statements);
  widen_only(statements);
  return statements;
}

}  // namespace warrant::reports
