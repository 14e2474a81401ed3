#include "claims/linking/sentence.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "claims/confidence.h"
#include "claims/english/segments.h"
#include "claims/linking/parts.h"
#include "claims/linking/sets.h"

namespace warrant::claims {
namespace {

// "A and B are gas giants" is read once for each of them.
class Distributor {
 public:
  Distributor(Tree tree, const Discourse& discourse) : tree_(std::move(tree)), discourse_(discourse) {}

  std::vector<Tree> run() && {
    for (NodeId id = 0; id < tree_.nodes.size(); ++id) gather(id);
    std::size_t longest = 1;
    for (const auto& [id, members] : groups_) longest = std::max(longest, members.size());
    std::vector<Tree> trees;
    for (std::size_t turn = 1; turn < longest; ++turn) trees.push_back(variant(tree_, turn));
    trees.insert(trees.begin(), variant(std::move(tree_), 0));
    return trees;
  }

 private:
  void gather(NodeId id) {
    Node& node = tree_.nodes[id];
    std::vector<Node> members;
    if (!node.partners.empty()) members.push_back(node);
    for (const NodeId partner : node.partners) {
      members.push_back(tree_.nodes[partner]);
      tree_.nodes[partner].dropped = true;
    }
    if (node.kind == Node::Kind::kPronoun && node.determiner == Role::kPluralPronoun && groups_.empty()) {
      for (const Topic& topic : discourse_.group()) {
        Node& member = members.emplace_back(node);
        member.kind = Node::Kind::kName;
        member.mention = std::make_shared<Mention>(Mention{.text = "they", .candidates = topic});
      }
    }
    if (members.empty()) return;
    if (node.determiner == Role::kBoth && members.size() == 2) node.determiner = Role::kContent;
    groups_.emplace_back(id, std::move(members));
  }

  [[nodiscard]] Tree variant(Tree tree, std::size_t turn) const {
    for (const auto& [id, members] : groups_) {
      const Node& member = members[std::min(turn, members.size() - 1)];
      Node& node = tree.nodes[id];
      std::tie(node.kind, node.mention, node.first, node.last) =
          std::tie(member.kind, member.mention, member.first, member.last);
      node.negated = node.negated || member.negated;
      if (member.determiner == Role::kOnly || member.determiner == Role::kEvery) tree.unread.push_back(member.first);
    }
    if (tree.respectively && !tree.nodes.empty()) keep_place(tree, turn);
    return tree;
  }

  void keep_place(Tree& tree, std::size_t turn) const {
    const auto last = std::ranges::max_element(tree.nodes, {}, &Node::place_in_list);
    if (groups_.size() != 1 || last->place_in_list + 1 != groups_.front().second.size())
      return tree.unread.push_back(last->last);
    const NodeId host = last->parent();
    const Tie tie = last->attachments.empty() ? Tie::kSame : last->attachments.front().tie;
    for (NodeId id = 0; id < tree.nodes.size(); ++id) {
      Node& node = tree.nodes[id];
      const bool listed = node.parent() == host && host != kNothing && node.attachments.front().tie == tie &&
                          id != groups_.front().first;
      if (listed && node.place_in_list != turn) node.dropped = true;
    }
    for (Node& node : tree.nodes) {
      if (node.parent() != kNothing && tree.nodes[node.parent()].dropped) node.dropped = true;
    }
  }

  Tree tree_;
  const Discourse& discourse_;
  std::vector<std::pair<NodeId, std::vector<Node>>> groups_;
};

struct ClauseOptions {
  bool follows_chains = false;  // "X's manager" stands for whoever that is.
  Search search = Search::kWide;
};

class ClauseReader {
 public:
  ClauseReader(const Domain& domain, std::string_view text, Clauses clauses, const Discourse& discourse,
               ClauseOptions options = {})
      : domain_(domain), text_(text), clauses_(std::move(clauses)), discourse_(discourse), options_(options) {}

  SentenceReading run() && {
    if (!clauses_.items.empty()) {
      Tree tree = parse(clauses_.items, domain_.vocabulary().speaker);
      note_mood(tree);
      std::vector<Tree> trees = Distributor(std::move(tree), discourse_).run();
      for (Tree& variant : trees) read_tree(variant);
      if (trees.size() < 2) reading_.group.clear();
    }
    for (const TextSpan span : clauses_.unread) {
      add(failed_part(text_, span, PartStatus::kNotUnderstood,
                      fmt::format("The symbol \"{}\" was not understood.", slice(text_, span))));
    }
    note_slips();
    doubt_never();
    apply_mood();
    std::ranges::sort(reading_.parts, {}, [](const Judged& each) {
      return std::tie(each.part.span.end, each.part.span.begin, each.part.triple);
    });
    reading_.items = std::move(clauses_.items);
    return std::move(reading_);
  }

 private:
  [[nodiscard]] TextSpan whole() const {
    TextSpan span = clauses_.items.empty() ? clauses_.mood_word : extent(clauses_.items);
    if (clauses_.mood != Mood::kAsserted)
      span = {std::min(span.begin, clauses_.mood_word.begin), std::max(span.end, clauses_.mood_word.end)};
    return span;
  }

  void note_mood(Tree& tree) {
    if (clauses_.mood == Mood::kDenied) {
      // Only one plain clause can be denied as a whole.
      const auto main = std::ranges::find(tree.nodes, true, &Node::finite);
      const auto is_plain = [&](const Node& node) {
        return !node.negated && node.partners.empty() && node.determiner <= Role::kIndefinite &&
               (!node.finite || &node == &*main);
      };
      const bool plain = main != tree.nodes.end() && std::ranges::all_of(tree.nodes, is_plain);
      clauses_.mood = plain ? Mood::kAsserted : Mood::kHedged;
      if (plain) main->negated = true;
    }
    if (clauses_.mood != Mood::kAsserted || (!tree.question && tree.alternative == kNothing)) return;
    clauses_.mood = tree.question ? Mood::kQuestion : Mood::kConditional;
    clauses_.mood_word = clauses_.items[tree.question ? 0 : tree.alternative].span;
    alternatives_ = !tree.question;
  }

  void apply_mood() {
    // "A or B" is surely true when both are.
    if (clauses_.mood == Mood::kAsserted || (alternatives_ && reading_.holds())) return;
    const std::string_view word = slice(text_, clauses_.mood_word);
    Judged all = failed_part(
        text_, whole(), PartStatus::kNotAsserted,
        clauses_.mood == Mood::kQuestion
            ? "A question asserts nothing; state it as a fact."
            : fmt::format("With \"{}\" the sentence does not assert what it says; state it as a fact.", word));
    for (Judged& wrapped : reading_.parts) {
      if (wrapped.part.status != PartStatus::kContradicted || clauses_.mood == Mood::kQuestion ||
          all.part.hedged_conflict)
        continue;
      const auto stands_in = [&](const Judged& other) {
        return other.part.status == PartStatus::kGrounded && other.about.predicate == wrapped.about.predicate;
      };
      if (alternatives_ && std::ranges::any_of(reading_.parts, stands_in)) continue;
      all.part.hedged_conflict = true;
      all.part.triple = wrapped.part.triple;
      all.part.evidence = std::move(wrapped.part.evidence);
      all.part.detail += " " + wrapped.part.detail;
    }
    reading_.parts = {std::move(all)};
  }

  void add(Judged judged) {
    const auto repeats = [&](const Judged& other) {
      return other.part.status == judged.part.status && other.part.triple == judged.part.triple &&
             other.part.negated == judged.part.negated &&
             (judged.part.triple != TextTriple{} || other.part.span.end == judged.part.span.end);
    };
    if (std::ranges::none_of(reading_.parts, repeats)) reading_.parts.push_back(std::move(judged));
  }

  void read_tree(Tree& tree) {
    resolve_names(domain_, tree, clauses_.items, discourse_);
    const std::optional<Quantifier> quantifier = take_quantifier(domain_, tree, clauses_.items);
    if (options_.follows_chains) follow_chains(tree);
    resolve_descriptions(domain_, tree, clauses_.items, discourse_);
    const std::optional<std::vector<Path>> paths = paths_of(tree, clauses_.items);
    if (!paths)
      return add(failed_part(text_, whole(), PartStatus::kNotUnderstood,
                             "The sentence can be read in too many ways; split it."));
    reading_.nouns = nouns_of(tree);
    std::vector<WordPtr> in_mind = discourse_.nouns();
    in_mind.insert(in_mind.end(), reading_.nouns.begin(), reading_.nouns.end());
    const Sentence sentence{tree, clauses_.items, in_mind};
    Cover cover = cover_of(domain_, sentence, *paths, options_.search);
    std::vector<Link> conditions;
    for (Link& link : cover.links) {
      if (link.of_variable) {
        conditions.push_back(std::move(link));
      } else {
        add(part_for(domain_, text_, sentence, link));
      }
    }
    if (quantifier && cover.unread.empty()) {
      Judged judged = judge_quantifier(domain_, tree, *quantifier, conditions);
      judged.part.span = whole();
      judged.part.text = slice(text_, whole());
      add(std::move(judged));
    }
    for (Judged& unread : unread_parts(domain_, text_, sentence, *paths, cover)) add(std::move(unread));
    if (quantifier && quantifier->holder.term != kAny)
      reading_.topics.push_back({{quantifier->holder.term, quantifier->holder.confidence}});
    note_topics(tree, cover);
  }

  // Those that name a thing or a part of one, and are in the name of some relation.
  [[nodiscard]] std::vector<WordPtr> nouns_of(const Tree& tree) const {
    std::vector<WordPtr> nouns;
    for (const Node& node : tree.nodes) {
      if (node.kind != Node::Kind::kNoun || node.words.empty()) continue;
      // The last word, or the "screen" of "screen name".
      std::size_t head = node.words.size() - 1;
      if (head > 0 && clauses_.items[node.words[head]].word->has(Tag::kTransparent)) --head;
      const WordPtr& noun = clauses_.items[node.words[head]].word;
      if (noun->entry.noun > noun->entry.adjective && domain_.vocabulary().has(*noun)) nouns.push_back(noun);
    }
    return nouns;
  }

  void follow_chains(Tree& tree) {
    while (const std::optional<Statement> step = resolve_chain(domain_, tree, clauses_.items)) {
      Judged judged = judge(domain_, *step, examine(domain_, *step, Effort::kQuick), confidence::kListed);
      judged.incidental = true;
      judged.part.span = whole();
      judged.part.text = slice(text_, whole());
      add(std::move(judged));
    }
  }

  void note_slips() {
    for (const Item& slip : clauses_.respelled) {
      for (Judged& judged : reading_.parts) {
        Part& part = judged.part;
        if (slip.span.begin < part.span.begin || slip.span.end > part.span.end) continue;
        part.confidence = std::min(part.confidence, confidence::kAssumed);
        part.notes.push_back(fmt::format("\"{}\" is read as \"{}\"", slice(text_, slip.span), slip.word->key));
      }
    }
  }

  // The knowledge says how things are, not how they always were.
  void doubt_never() {
    if (std::ranges::none_of(clauses_.items, [](const Item& item) { return item.word && item.word->key == "never"; }))
      return;
    for (Judged& judged : reading_.parts) {
      Part& part = judged.part;
      if (part.status != PartStatus::kGrounded || (!part.negated && part.triple[2] != "no")) continue;
      part = {part.text, part.span, PartStatus::kUnknown, part.triple, part.negated};
      part.detail = "The knowledge does not say that it was never so; use \"not\".";
    }
  }

  static std::optional<Topic> topic_of(const Node& node, TermId meaning) {
    if (!node.is_named() || node.dropped || (node.mention && node.mention->is_value())) return std::nullopt;
    // After a set, "it" means none of the things before it.
    if (node.variable) return Topic{};
    Topic topic;
    for (const Referent& referent : node.referents) {
      if (meaning == kAny ? referent.rank == 0 && !node.implied : referent.term == meaning)
        topic.push_back({referent.term, referent.confidence});
    }
    return topic.empty() && node.kind == Node::Kind::kPronoun ? std::nullopt : std::optional(topic);
  }

  // The subject first, then the other names from the last to the first.
  void note_topics(const Tree& tree, const Cover& cover) {
    const auto note = [&](NodeId id) {
      std::optional<Topic> topic = topic_of(tree.nodes[id], cover.meanings[id]);
      if (topic) reading_.topics.push_back(std::move(*topic));
    };
    const std::size_t before = reading_.topics.size();
    std::ranges::for_each(tree.subjects, note);
    // "The price of X" is about X.
    if (reading_.topics.size() == before && !cover.links.empty()) note(cover.links.front().subject);
    if (reading_.topics.size() > before) reading_.group.push_back(reading_.topics[before]);
    for (NodeId id = tree.nodes.size(); id > 0; --id) note(id - 1);
    for (const Node& node : tree.nodes) {
      const TermId place = node.mention ? qualifier_of(domain_, *node.mention) : kAny;
      if (place != kAny) reading_.topics.push_back({{place, confidence::kListed}});
    }
  }

  const Domain& domain_;
  std::string_view text_;
  Clauses clauses_;
  const Discourse& discourse_;
  ClauseOptions options_;
  SentenceReading reading_;
  bool alternatives_ = false;
};

// Of a sentence's unsure names, so many are tried the other way.
constexpr std::size_t kMostRecuts = 6;

bool marks_an_owner(const Item& item) {
  return item.mark == '\'' || item.role() == Role::kPossessive ||
         (item.word && item.word->preposition == Preposition::kOf);
}

bool is_same_item(const Item& one, const Item& other) {
  return one.span.begin == other.span.begin && one.span.end == other.span.end && one.word == other.word &&
         one.mark == other.mark;
}

// The bytes that do not hold.
std::size_t trouble(const SentenceReading& reading) {
  std::size_t bytes = 0;
  for (const Judged& judged : reading.parts) {
    if (judged.part.status != PartStatus::kGrounded) bytes += judged.part.span.end - judged.part.span.begin;
  }
  return bytes;
}

bool is_near_trouble(const SentenceReading& reading, TextSpan name) {
  constexpr std::size_t kNear = 30;  // Bytes.
  return std::ranges::any_of(reading.parts, [&](const Judged& judged) {
    const TextSpan span = judged.part.span;
    return judged.part.status != PartStatus::kGrounded && name.begin < span.end + kNear &&
           span.begin < name.end + kNear;
  });
}

}  // namespace

bool SentenceReading::has(PartStatus status) const {
  return std::ranges::any_of(parts, [&](const Judged& each) { return each.part.status == status; });
}

bool SentenceReading::holds() const {
  return !parts.empty() &&
         std::ranges::all_of(parts, [](const Judged& each) { return each.part.status == PartStatus::kGrounded; });
}

SentenceReading read_clauses(const Domain& domain, std::string_view text, Clauses clauses, const Discourse& discourse) {
  return ClauseReader(domain, text, std::move(clauses), discourse).run();
}

SentenceReading read_sentence(const Domain& domain, std::string_view text, std::span<const Token> tokens,
                              const Discourse& discourse) {
  const auto items_for = [&](const Variation& variation) {
    return read_items(tokens, domain.knowledge(), domain.vocabulary(), variation);
  };
  const Clauses likeliest = items_for({});
  SentenceReading first = read_clauses(domain, text, likeliest, discourse);
  if (first.holds() || first.has(PartStatus::kContradicted) || first.has(PartStatus::kNotAsserted)) return first;

  // Whether another reading settles it. One that is understood also says better what is wrong.
  const auto settles = [&](SentenceReading& other) {
    const bool is_clearer = first.has(PartStatus::kNotUnderstood) && !other.has(PartStatus::kNotUnderstood);
    if (other.holds() || is_clearer) first = other;
    return first.holds();
  };
  if (std::ranges::any_of(likeliest.items, marks_an_owner)) {
    SentenceReading chained = ClauseReader(domain, text, likeliest, discourse, {.follows_chains = true}).run();
    if (settles(chained)) return first;
  }

  // Each change that leaves less unexplained is kept for the next.
  Variation best;
  SentenceReading closest = first;
  const auto vary = [&](Variation variation, bool may_conflict) {
    Clauses clauses = items_for(variation);
    if (std::ranges::equal(clauses.items, closest.items, is_same_item)) return false;
    SentenceReading other =
        ClauseReader(domain, text, std::move(clauses), discourse, {.search = Search::kNarrow}).run();
    if (other.holds()) return settles(other);
    if (may_conflict && other.has(PartStatus::kContradicted)) settles(other);
    if (trouble(other) < trouble(closest)) std::tie(best, closest) = std::tuple(std::move(variation), std::move(other));
    return false;
  };
  std::size_t tries = 0;
  for (const TextSpan name : likeliest.unsure_names) {
    if (!is_near_trouble(closest, name) || ++tries > kMostRecuts) continue;
    Variation variation = best;
    variation.recut.push_back(name.begin);
    if (vary(std::move(variation), true)) return first;
  }
  for (const auto liberty : {&Liberties::slips, &Liberties::participles, &Liberties::commas}) {
    Variation variation = best;
    variation.liberties.*liberty = true;
    if (vary(std::move(variation), false)) break;
  }
  return first;
}

}  // namespace warrant::claims
