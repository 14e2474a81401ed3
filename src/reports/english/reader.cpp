#include "reports/english/reader.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/digest.h"
#include "base/embedded.h"
#include "base/result.h"
#include "base/text.h"
#include "reports/english/segments.h"

namespace warrant::reports {

// A statement as the grammar gave it, before its pronouns are resolved.
struct ReportReader::Clause {
  Statement statement;
  std::vector<claims::TextSpan> unread;
  bool has_topic = false;
  bool has_act = false;
  bool same = false;        // "It" or "they", for whatever the clause before was about.
  bool same_files = false;  // "It" or "they", for files.
  bool alternatives = false;
  bool universal = false;
  bool nor_deleted = false;  // "No tests were skipped or deleted" is two statements.
  bool conflicting = false;  // Two negations, two counts or two commands.

  void apply(const Capture& capture, std::span<const Token> tokens);
  [[nodiscard]] bool is_sound() const;
};

namespace {

// Matching takes quadratic time at worst. A longer sentence is reported as one that the record cannot speak to.
constexpr std::size_t kLongestSentence = 250;

const Grammar& report_grammar() {
  static const Grammar grammar(embedded("lib/reports/grammar.txt"));
  return grammar;
}

template <typename Enum, std::size_t N>
Enum enumerator(const std::array<std::string_view, N>& names, std::string_view name) {
  const auto* found = std::ranges::find(names, name);
  WARRANT_CHECK(found != names.end());
  return static_cast<Enum>(found - names.begin());
}

constexpr std::array<std::string_view, 11> kAboutNames{"files", "tests",     "types",   "check", "checks", "build",
                                                       "lint",  "contracts", "command", "run",   "file"};
constexpr std::array<std::string_view, 18> kActNames{
    "created", "wrote",  "modified", "changed", "touched",  "deleted",  "moved",  "read",      "ran",
    "passed",  "failed", "skipped",  "printed", "included", "returned", "exited", "timed-out", "cited"};

claims::TextSpan span_of(std::span<const Token> tokens, std::size_t begin, std::size_t end) {
  return {tokens[begin].span.begin, tokens[end - 1].span.end};
}

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) &&
         std::ranges::all_of(text, [](char c) { return is_alnum(c) || contains("_.:-[]", {&c, 1}); });
}

bool changes_files(const Statement& statement) { return statement.act <= Act::kMoved && !statement.negated; }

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

void ReportReader::Clause::apply(const Capture& capture, std::span<const Token> tokens) {
  static const std::map<std::string_view, bool Statement::*> kFlags{
      {"only", &Statement::only},         {"all", &Statement::all},       {"any", &Statement::any},
      {"except", &Statement::except},     {"others", &Statement::others}, {"new", &Statement::is_new},
      {"existing", &Statement::existing}, {"past", &Statement::past},     {"test-files", &Statement::test_files},
      {"earlier", &Statement::earlier}};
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
      {"entry", &Statement::citations},
      {"digest", &Statement::citations}};

  const std::string_view key = capture.key;
  std::string value(capture.value);
  for (std::size_t i = capture.begin; i < capture.end; ++i) value += (value.empty() ? "" : " ") + tokens[i].text;

  if (kFlags.contains(key)) {
    statement.*kFlags.at(key) = true;
  } else if (kMarkers.contains(key)) {
    this->*kMarkers.at(key) = true;
  } else if (kTexts.contains(key)) {
    conflicting |= key == "command" && !statement.command.empty();
    statement.*kTexts.at(key) = value;
  } else if (kLists.contains(key)) {
    (statement.*kLists.at(key)).push_back(value);
  } else if (key == "not") {
    conflicting |= std::exchange(statement.negated, true);
  } else if (key == "count" || key == "total") {
    auto& number = key == "count" ? statement.count : statement.total;
    conflicting |= number.has_value();
    number = capture.value.empty() ? number_in(tokens[capture.begin]) : parse_integer(capture.value);
  } else if (key == "about") {
    statement.about = enumerator<About>(kAboutNames, value);
    has_topic = true;
  } else if (key == "act") {
    // "Ran it successfully" says more than "ran it", in whichever order the grammar meets the two.
    const auto act = enumerator<Act>(kActNames, value);
    if (!std::exchange(has_act, true) || act != Act::kRan) statement.act = act;
  } else if (key != "duration") {  // The record keeps no durations, so the grammar also marks one as unread.
    WARRANT_CHECK(key == "rest");
    const claims::TextSpan span = span_of(tokens, capture.begin, capture.end);
    if (!unread.empty() && unread.back().end == tokens[capture.begin - 1].span.end) {
      unread.back().end = span.end;
    } else {
      unread.push_back(span);
    }
  }
}

// The grammar combines its phrases freely; these combinations have no single meaning.
bool ReportReader::Clause::is_sound() const {
  const Statement& s = statement;
  if (conflicting || (alternatives && !s.negated) || (s.negated && (s.only || s.count))) return false;
  // A pronoun with a scope of its own takes over the topic before it, but not the command or file that goes with that.
  if ((s.about == About::kCommand && s.command.empty()) || (s.about == About::kFile && s.paths.empty())) return false;
  if (s.about != About::kFiles) return !(s.negated && s.all && s.act != Act::kRan);
  if (s.any && !s.negated) return false;
  if (s.negated && (s.earlier || !unread.empty() || s.act == Act::kMoved)) return false;
  return !universal || s.act == Act::kChanged || s.act == Act::kTouched;
}

bool ReportReader::classify(std::string_view kind, const Token& token) const {
  const std::string_view text = token.text;
  if (token.kind == Token::Kind::kMark || trim(text).empty()) return false;
  if (kind == "number") return number_in(token).has_value();
  if (kind == "digest") return text.starts_with("sha256:");
  if (kind == "duration") return is_digit(text[0]) && text.ends_with('s');
  if (kind == "path") return is_path_(text);
  if (kind == "literal") return token.kind != Token::Kind::kWord || !is_path_(text);
  if (is_path_(text)) return false;
  const bool names_test = is_identifier(text) && (contains(text, "_") || contains(text, "::"));
  if (kind == "name") return token.kind == Token::Kind::kQuoted || names_test;
  WARRANT_CHECK(kind == "command");
  return token.kind == Token::Kind::kCode && !names_test;
}

bool ReportReader::resolve(Clause& clause, bool opens_sentence) const {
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

void ReportReader::remember(const Statement& statement) {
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

std::vector<Statement> ReportReader::read(std::string_view sentence) {
  const std::vector<Token> tokens = tokenize(sentence);
  if (tokens.empty()) return {};
  const auto unread = [&](std::size_t begin, std::size_t end, bool hedged) {
    last_.reset();
    last_paths_.clear();
    // Files that it names may have been changed, so a later "no other file" does not deny them.
    for (std::size_t i = begin; i < end; ++i) {
      if (classify("path", tokens[i])) paths_changed_.push_back(tokens[i].text);
    }
    return Statement{.span = span_of(tokens, begin, end), .act = hedged ? Act::kNotAsserted : Act::kBeyond};
  };
  const bool is_question = tokens.back().word == "?";
  if (is_question || tokens.size() > kLongestSentence) return {unread(0, tokens.size(), is_question)};

  Chart chart(report_grammar(), tokens, [this](auto kind, const Token& token) { return classify(kind, token); });
  const std::vector<Segment> segments = segment(chart, tokens.size());
  if (is_qualified(chart, tokens, segments))
    return {unread(0, tokens.size(), occurs(chart, "hedge", 0, tokens.size()))};

  std::vector<Statement> statements;
  for (const Segment& part : segments) {
    if (part.kind == Segment::Kind::kFiller) continue;
    Clause clause{.statement = {.span = span_of(tokens, part.begin, part.match.end)}};
    for (const Capture& capture : part.match.captures) clause.apply(capture, tokens);
    if (part.kind == Segment::Kind::kUnread || !resolve(clause, statements.empty())) {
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
