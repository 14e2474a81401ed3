// Reads the sentences of one report in order, remembering what "it" and "no other file" refer to.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "reports/reading/meaning.h"

namespace warrant::reports {

class SentenceReader {
 public:
  explicit SentenceReader(PathTest is_path) : is_path_(std::move(is_path)) {}

  // Every word of the sentence is in a statement that is not partial, or is a link or a courtesy. The partial ones come
  // last. Empty if it claims nothing.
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
  [[nodiscard]] std::vector<Clause> clauses_in(std::span<const Term> terms, const Setting& setting) const;
  std::vector<Statement> read_terms(std::span<const Term> terms, const Setting& setting);
  void remember(const Meaning& meaning, bool is_whole);
  void carry_runs(std::vector<Statement>& statements, const std::vector<Clause>& clauses);
  void note_changes(const std::vector<Statement>& statements);

  PathTest is_path_;
  Discourse discourse_;
  NamedRun last_run_;  // Of the sentence before.
  Admissions admissions_;
};

}  // namespace warrant::reports
