// From what a rule of the grammar captured to a statement.
#pragma once

#include <span>
#include <vector>

#include "reports/reading/grammar.h"
#include "reports/reading/statement.h"

namespace warrant::reports {

// A statement as the grammar gave it, before its pronouns are resolved.
struct Clause {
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

  void apply(const Capture& capture, std::span<const Term> terms);
  [[nodiscard]] bool is_sound() const;
};

inline claims::TextSpan span_of(std::span<const Term> terms, std::size_t begin, std::size_t end) {
  return {terms[begin].span.begin, terms[end - 1].span.end};
}

}  // namespace warrant::reports
