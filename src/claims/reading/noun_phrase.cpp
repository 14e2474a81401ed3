#include "claims/reading/noun_phrase.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace warrant::claims {
namespace {

class PhraseBuilder {
 public:
  PhraseBuilder(Tree& tree, std::span<const Item> items) : tree_(tree), items_(items) {}

  NounPhrase run(const Chunk& chunk, const MentionPtr& speaker) {
    std::size_t at = chunk.begin;
    Role determiner = Role::kContent;
    for (; at < chunk.end && items_[at].word && !items_[at].is_content_word(); ++at) {
      const Role role = items_[at].role();
      if (role == Role::kPronoun || role == Role::kPluralPronoun) return add_pronoun(at, determiner);
      const bool quantified = determiner >= Role::kEvery && determiner <= Role::kOnly;
      if (quantified && role >= Role::kEvery && role <= Role::kOnly) tree_.unread.push_back(at);
      if (!quantified) determiner = role == Role::kRelative ? Role::kDefinite : role;
    }
    if (at == chunk.end) return add_pronoun(at - 1, determiner);  // "This", "both", "her".
    NodeId owner = add_owner(items_[at - (at > chunk.begin ? 1 : 0)], at, chunk.end, speaker);
    NounPhrase phrase;
    for (std::size_t begin = at; begin < chunk.end; begin = at + 1) {
      for (at = begin; at < chunk.end && items_[at].mark != '\'';) ++at;
      if (at == begin) continue;
      phrase = add_run(begin, at);
      if (owner != kNothing) hang(owner, phrase.top, Tie::kOwner);
      owner = phrase.top;
    }
    if (phrase.top == kNothing) return add_pronoun(chunk.begin, determiner);
    Node& top = tree_.nodes[phrase.top];
    top.first = chunk.begin;
    top.determiner = determiner;
    top.negated = determiner == Role::kNone;
    return phrase;
  }

 private:
  NodeId add(Node node) {
    tree_.nodes.push_back(std::move(node));
    return tree_.nodes.size() - 1;
  }

  void hang(NodeId child, NodeId parent, Tie tie) { tree_.nodes[child].attachments.push_back({parent, tie}); }

  NounPhrase add_pronoun(std::size_t at, Role determiner) {
    const Role role = items_[at].role();
    const bool plural = role == Role::kPluralPronoun || role == Role::kBoth || role == Role::kEvery ||
                        role == Role::kNone ||
                        (items_[at].word && (items_[at].word->key == "their" || items_[at].word->key == "these"));
    if (role == Role::kOnly || role == Role::kIndefinite || role == Role::kEvery || determiner == Role::kOnly)
      tree_.unread.push_back(at);
    const NodeId id = add({.kind = Node::Kind::kPronoun,
                           .first = at,
                           .last = at,
                           .determiner = plural ? Role::kPluralPronoun : Role::kPronoun,
                           .negated = determiner == Role::kNone});
    return {id, id};
  }

  NodeId add_owner(const Item& determiner, std::size_t begin, std::size_t end, const MentionPtr& speaker) {
    if (determiner.role() == Role::kPossessive) return add_pronoun(begin - 1, Role::kContent).top;
    const auto is_name = [](const Item& item) { return item.mention && !item.mention->is_value(); };
    if (determiner.role() != Role::kSpeakers || !speaker || speaker->candidates.empty() ||
        std::ranges::any_of(items_.subspan(begin, end - begin), is_name)) {
      return kNothing;
    }
    return add({.kind = Node::Kind::kName,
                .first = begin - 1,
                .last = begin - 1,
                .mention = std::make_shared<Mention>(*speaker)});
  }

  // Words and names with no possessive among them. The last one is the head.
  NounPhrase add_run(std::size_t begin, std::size_t end) {
    Node noun{.first = begin, .last = end - 1};
    std::vector<NodeId> names;
    for (std::size_t at = begin; at < end; ++at) {
      if (items_[at].mention) {
        names.push_back(add({.kind = Node::Kind::kName, .first = at, .last = at, .mention = items_[at].mention}));
      } else {
        noun.words.push_back(at);
      }
    }
    if (noun.words.empty()) return add_names(names);
    const NounPhrase phrase{add(std::move(noun)), items_[end - 1].mention ? names.back() : kNothing};
    for (std::size_t i = 0; i < names.size(); ++i) {
      hang(names[i], phrase.top, names[i] == phrase.name ? Tie::kSame : Tie::kModifier);
      // "the Greek Labour party"
      const bool adjoins = i + 1 < names.size() && tree_.nodes[names[i]].last + 1 == tree_.nodes[names[i + 1]].first;
      if (adjoins && names[i + 1] != phrase.name) hang(names[i], names[i + 1], Tie::kModifier);
    }
    return phrase;
  }

  // "Lincoln Nebraska", "Northpeak Summit Tent"
  NounPhrase add_names(const std::vector<NodeId>& names) {
    const NodeId head = names.back();
    if (names.size() == 1) return {head, head};
    const Mention& first = *tree_.nodes[names.front()].mention;
    const std::vector<WordPtr> last_words = words_of(tree_.nodes[head].mention->text);
    const auto place = last_words.size() == 1 && last_words.front()->entry.place;
    if (place || tree_.nodes[head].mention->is_value() ||
        (first.is_value() && first.value->units.empty() && !first.value->could_be_year)) {
      for (std::size_t i = 1; i < names.size(); ++i) hang(names[i], names[i - 1], Tie::kBeside);
      return {names.front(), names.front()};
    }
    for (std::size_t i = 0; i + 1 < names.size(); ++i) hang(names[i], head, Tie::kModifier);
    return {head, head};
  }

  Tree& tree_;
  std::span<const Item> items_;
};

}  // namespace

NounPhrase add_noun_phrase(Tree& tree, std::span<const Item> items, const Chunk& chunk, const MentionPtr& speaker) {
  return PhraseBuilder(tree, items).run(chunk, speaker);
}

}  // namespace warrant::claims
