// The notation of lib/reports/grammar.txt, and a chart that finds every way in which its rules cover some terms.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "reports/reading/terms.h"

namespace warrant::reports {

class Grammar {
 public:
  struct Node {
    enum class Kind : std::uint8_t { kWord, kTerm, kMeaning, kRule, kSequence, kChoice, kAhead, kNotAhead };

    Kind kind = Kind::kSequence;
    std::string_view text;  // The word, kind of term, value or rule.
    std::string_view key;   // Under which what the node covers, or its value, is kept.
    std::vector<Node> children;
  };

  // The text is ours, so a fault in it stops the process. It must outlive the grammar.
  explicit Grammar(std::string_view text);

  [[nodiscard]] const Node& rule(std::string_view name) const;

 private:
  std::map<std::string_view, Node> rules_;
};

// The rules of lib/reports.
const Grammar& report_grammar();

// A key with either the terms that it covers or a value from the grammar.
struct Capture {
  std::string_view key;
  std::string_view value;
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct Match {
  std::size_t end = 0;
  std::vector<Capture> captures;
  std::size_t unread = 0;  // How many of its terms are kept as "rest".
};

class Chart {
 public:
  // Whether the term at some place is of a kind such as "path".
  using Classifier = std::function<bool(std::string_view kind, std::size_t at)>;

  Chart(const Grammar& grammar, std::span<const Term> terms, Classifier classify);

  // The best match for each end: the one that leaves fewest terms unread, and then the first in the grammar.
  const std::vector<Match>& matches(std::string_view rule, std::size_t begin);

 private:
  std::vector<Match> match(const Grammar::Node& node, std::size_t begin);
  std::vector<Match> match_term(const Grammar::Node& node, std::size_t begin);
  std::vector<Match> match_sequence(const Grammar::Node& node, std::size_t begin);

  const Grammar& grammar_;
  std::span<const Term> terms_;
  Classifier classify_;
  std::vector<std::unordered_map<std::string_view, std::vector<Match>>> known_;  // By first term, then by rule.
};

}  // namespace warrant::reports
