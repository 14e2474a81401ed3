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
#include "claims/linking/distribution.h"
#include "claims/linking/parts.h"
#include "claims/linking/sets.h"

namespace warrant::claims {
namespace {

class ClauseReader {
 public:
  ClauseReader(const Domain& domain, std::string_view text, Clauses clauses, const Discourse& discourse,
               ClauseOptions options)
      : domain_(domain), text_(text), clauses_(std::move(clauses)), discourse_(discourse), options_(options) {}

  SentenceReading run() && {
    if (!clauses_.items.empty()) {
      Tree tree = parse(clauses_.items, domain_.vocabulary().speaker);
      note_mood(tree);
      std::vector<Tree> trees = distribute(std::move(tree), discourse_);
      for (Tree& variant : trees) read_tree(variant);
      if (trees.size() < 2) reading_.group.clear();
      if (trees.size() > 1) refuse_sum();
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
    const Sentence sentence{tree, clauses_.items, discourse_.asked(), in_mind};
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

  // "A and B total less than $350" is not said of each.
  void refuse_sum() {
    const std::vector<Item>& items = clauses_.items;
    const auto is_total = [](const Item& item) {
      return item.word && (item.word->base == "total" || item.word->base == "sum");
    };
    const auto total = std::ranges::find_if(items, is_total);
    const bool is_adjective = total != items.end() && total + 1 != items.end() && total[1].is_content_word();
    if (total == items.end() || is_adjective) return;
    reading_.parts = {failed_part(text_, total->span, PartStatus::kNotUnderstood,
                                  "Sums are not worked out; state each value by itself.")};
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

}  // namespace

bool SentenceReading::has(PartStatus status) const {
  return std::ranges::any_of(parts, [&](const Judged& each) { return each.part.status == status; });
}

bool SentenceReading::holds() const {
  return !parts.empty() &&
         std::ranges::all_of(parts, [](const Judged& each) { return each.part.status == PartStatus::kGrounded; });
}

SentenceReading read_clauses(const Domain& domain, std::string_view text, Clauses clauses, const Discourse& discourse,
                             ClauseOptions options) {
  return ClauseReader(domain, text, std::move(clauses), discourse, options).run();
}

}  // namespace warrant::claims
