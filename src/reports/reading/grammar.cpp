#include "reports/reading/grammar.h"

#include <algorithm>
#include <utility>

#include "base/embedded.h"
#include "base/result.h"
#include "base/text.h"

namespace warrant::reports {
namespace {

using Node = Grammar::Node;

class RuleParser {
 public:
  explicit RuleParser(std::string_view body) : rest_(body) {}

  Node whole() {
    Node node = choice();
    WARRANT_CHECK(rest_.empty());
    return node;
  }

 private:
  bool take(char mark) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(mark)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view take_until(std::string_view stops) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_of(stops));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view name() { return take_until(" \n|()[]"); }

  Node choice() {
    Node node{.kind = Node::Kind::kChoice};
    do {
      node.children.push_back(sequence());
    } while (take('|'));
    return node;
  }

  Node sequence() {
    Node node{.kind = Node::Kind::kSequence};
    while (!(rest_ = trim(rest_)).empty() && !contains("|)]", rest_.substr(0, 1))) node.children.push_back(item());
    return node.children.size() == 1 ? std::move(node.children[0]) : std::move(node);
  }

  Node item() {
    if (take('&')) return {.kind = Node::Kind::kAhead, .children = {item()}};
    if (take('!')) return {.kind = Node::Kind::kNotAhead, .children = {item()}};
    if (take('(')) return group();
    if (take('[')) {
      Node node = choice();
      WARRANT_CHECK(take(']'));
      node.children.push_back({.kind = Node::Kind::kSequence});
      return node;
    }
    if (take('<')) {
      Node node{.kind = Node::Kind::kRule, .text = take_until(">")};
      WARRANT_CHECK(take('>'));
      return node;
    }
    if (take('$')) {
      const auto halves = split(name(), ':');
      return {.kind = Node::Kind::kTerm, .text = halves.front(), .key = halves.back()};
    }
    if (take('@')) {
      const auto halves = split(name(), '=');
      return {.kind = Node::Kind::kMeaning, .text = halves.size() > 1 ? halves[1] : "", .key = halves[0]};
    }
    if (rest_.size() > 2 && rest_[0] == '\'' && rest_[2] == '\'') {
      return {.kind = Node::Kind::kWord, .text = std::exchange(rest_, rest_.substr(3)).substr(1, 1)};
    }
    return {.kind = Node::Kind::kWord, .text = name()};
  }

  Node group() {
    Node node = choice();
    WARRANT_CHECK(take(')'));
    if (rest_.starts_with(':')) node.key = name().substr(1);
    return node;
  }

  std::string_view rest_;
};

void keep_best(std::vector<Match>& matches, Match match) {
  const auto rival = std::ranges::find(matches, match.end, &Match::end);
  if (rival == matches.end()) {
    matches.push_back(std::move(match));
  } else if (match.unread < rival->unread) {
    *rival = std::move(match);
  }
}

}  // namespace

Grammar::Grammar(std::string_view text) {
  while (!text.empty()) {
    std::size_t end = text.find('\n');
    while (end != std::string_view::npos && text.substr(end + 1).starts_with(' ')) end = text.find('\n', end + 1);
    const std::string_view definition = text.substr(0, end);
    text.remove_prefix(std::min(definition.size() + 1, text.size()));
    if (definition.empty() || definition.starts_with('#')) continue;
    const std::size_t colon = definition.find(':');
    const bool fresh =
        rules_.emplace(definition.substr(0, colon), RuleParser(definition.substr(colon + 1)).whole()).second;
    WARRANT_CHECK(fresh);
  }
}

const Node& Grammar::rule(std::string_view name) const {
  const auto found = rules_.find(name);
  if (found == rules_.end()) panic(fmt::format("the report grammar has no rule <{}>", name));
  return found->second;
}

const Grammar& report_grammar() {
  static const std::string text = fmt::format("{}\n{}\n{}", embedded("lib/reports/grammar.txt"),
                                              embedded("lib/reports/fragments.txt"), embedded("lib/reports/moods.txt"));
  static const Grammar grammar(text);
  return grammar;
}

Chart::Chart(const Grammar& grammar, std::span<const Term> terms, Classifier classify)
    : grammar_(grammar), terms_(terms), classify_(std::move(classify)), known_(terms.size() + 1) {}

const std::vector<Match>& Chart::matches(std::string_view rule, std::size_t begin) {
  auto& known = known_[begin];
  if (const auto found = known.find(rule); found != known.end()) return found->second;
  std::vector<Match> found = match(grammar_.rule(rule), begin);
  return known[rule] = std::move(found);
}

std::vector<Match> Chart::match(const Node& node, std::size_t begin) {
  std::vector<Match> found;
  switch (node.kind) {
    case Node::Kind::kWord:
      if (begin < terms_.size() && terms_[begin].word == node.text) found.push_back({.end = begin + 1});
      return found;
    case Node::Kind::kMeaning:
      return {{.end = begin, .captures = {{node.key, node.text}}}};
    case Node::Kind::kAhead:
    case Node::Kind::kNotAhead:
      if (match(node.children[0], begin).empty() == (node.kind == Node::Kind::kNotAhead))
        found.push_back({.end = begin});
      return found;
    case Node::Kind::kRule:
      return matches(node.text, begin);
    case Node::Kind::kSequence:
      return match_sequence(node, begin);
    case Node::Kind::kTerm:
      found = match_term(node, begin);
      break;
    case Node::Kind::kChoice:
      for (const Node& child : node.children) {
        for (Match& option : match(child, begin)) keep_best(found, std::move(option));
      }
      break;
  }
  if (node.key.empty()) return found;
  for (Match& covered : found) {
    covered.captures.push_back({node.key, {}, begin, covered.end});
    if (node.key == "rest") covered.unread = covered.end - begin;
  }
  return found;
}

std::vector<Match> Chart::match_term(const Node& node, std::size_t begin) {
  std::vector<Match> found;
  if (node.text == "rest") {
    for (std::size_t end = begin + 1; end <= terms_.size(); ++end) found.push_back({.end = end});
  } else if (begin < terms_.size() && classify_(node.text, begin)) {
    found.push_back({.end = begin + 1});
  }
  return found;
}

std::vector<Match> Chart::match_sequence(const Node& node, std::size_t begin) {
  std::vector<Match> so_far{{.end = begin}};
  for (const Node& child : node.children) {
    std::vector<Match> extended;
    for (const Match& head : so_far) {
      for (Match& tail : match(child, head.end)) {
        tail.captures.insert(tail.captures.begin(), head.captures.begin(), head.captures.end());
        tail.unread += head.unread;
        keep_best(extended, std::move(tail));
      }
    }
    if (extended.empty()) return extended;
    so_far = std::move(extended);
  }
  return so_far;
}

}  // namespace warrant::reports
