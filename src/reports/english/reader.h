// Reads the sentences of one report in order, remembering what "it" and "no other file" refer to.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reports/english/grammar.h"
#include "reports/english/statement.h"

namespace warrant::reports {

class ReportReader {
 public:
  // Whether a word can be taken for the name of a file or folder.
  using PathTest = std::function<bool(std::string_view)>;

  explicit ReportReader(PathTest is_path) : is_path_(std::move(is_path)) {}

  // Every word of the sentence is in a statement, or is a connective or a courtesy. Empty if it claims nothing.
  std::vector<Statement> read(std::string_view sentence);

  // True of "Done." and "Summary:".
  static bool claims_nothing(std::string_view sentence) {
    return ReportReader([](std::string_view) { return false; }).read(sentence).empty();
  }

 private:
  struct Clause;

  [[nodiscard]] bool classify(std::string_view kind, const Token& token) const;
  [[nodiscard]] bool resolve(Clause& clause, bool opens_sentence) const;
  void remember(const Statement& statement);

  PathTest is_path_;
  std::optional<Statement> last_;           // The clause before, if it was understood.
  std::vector<std::string> last_paths_;     // What "it" and "them" name.
  std::vector<std::string> paths_changed_;  // What "other files" leaves out.
};

}  // namespace warrant::reports
