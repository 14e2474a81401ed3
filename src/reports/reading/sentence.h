// Reads the sentences of one report in order, remembering what "it" and "no other file" refer to.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reports/reading/grammar.h"
#include "reports/reading/mood.h"
#include "reports/reading/statement.h"

namespace warrant::reports {

struct Clause;

class SentenceReader {
 public:
  // Whether a word can be taken for the name of a file or folder.
  using PathTest = std::function<bool(std::string_view)>;

  explicit SentenceReader(PathTest is_path) : is_path_(std::move(is_path)) {}

  // Every word of the sentence is in a statement that is not partial, or is a connective or a courtesy. The partial
  // ones come last. Empty if it claims nothing.
  std::vector<Statement> read(std::string_view sentence, const Setting& setting = {});
  std::vector<Statement> read_row(std::string_view row, std::span<const std::string_view> headers, Setting setting);
  [[nodiscard]] Setting setting_given_by(std::string_view title) const;

  // What the sentences so far own up to.
  Admissions& admissions() { return admissions_; }

  // True of "Done." and "Summary:".
  static bool claims_nothing(std::string_view sentence) {
    return SentenceReader([](std::string_view) { return false; }).read(sentence).empty();
  }

 private:
  std::vector<Statement> read_terms(std::span<const Term> terms, const Setting& setting);
  std::vector<Statement> read_clauses(Chart& chart, std::span<const Term> terms, std::span<const Mood> moods);
  [[nodiscard]] bool classify(std::string_view kind, const Term& term) const;
  [[nodiscard]] bool resolve(Clause& clause, bool opens_sentence) const;
  void remember(const Statement& statement);
  void carry_runs(std::vector<Statement>& statements, std::span<const Term> terms);

  PathTest is_path_;
  std::optional<Statement> last_;           // The clause before, if it was understood.
  std::vector<std::string> last_paths_;     // What "it" and "them" name.
  std::vector<std::string> paths_changed_;  // What "other files" leaves out.
  NamedRun last_run_;                       // Of the sentence before.
  Admissions admissions_;
};

}  // namespace warrant::reports
