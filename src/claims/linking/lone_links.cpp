// Links that say something of one thing alone: a yes or no, that it has a value, or what kind it is.
#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "claims/confidence.h"
#include "claims/linking/link_finder.h"
#include "claims/matching/kinds.h"

namespace warrant::claims {

// The path ends in a noun or a verb.
void LinkFinder::link_alone(const Referent& subject) {
  if (search_ == Search::kWide) return;
  const Link common = start(path_, subject);
  std::vector<Link> found;
  for (const RelationSense* sense : domain_.senses_from(subject.term)) {
    const bool flag = sense->relation->kind == knowledge::Value::Kind::kBoolean;
    if (!flag && (sense->relation->kind != knowledge::Value::Kind::kNumber || !asks_for_some())) continue;
    const std::optional<Fit> fit = best_fit(sentence_, path_, nullptr, *sense, Target::kAlone);
    // "Has lights" is not about the weight.
    if (!fit || (!flag && fit->confidence <= confidence::kListed && fit->slots.front()->word->key != "stock")) continue;
    if (flag && describes_another(*fit)) continue;
    Link link = common;
    link.statement.kind = flag ? Statement::Kind::kFlag : Statement::Kind::kSome;
    link.statement.negated = link.statement.negated != fit->opposed;
    if (adopt(link, *fit, *sense)) found.push_back(std::move(link));
  }
  keep_closest(found);
  if (found.empty()) link_kind(common, found);
  for (Link& link : found) {
    note_rivals(link, link.subject, subject);
    links_.push_back(std::move(link));
  }
}

// A car that is electric need not have "electric seats", nor one with heated seats "7 heated seats".
bool LinkFinder::describes_another(const Fit& fit) const {
  const NodeId id = path_.stops.back();
  const auto is_said = [&](std::size_t item) { return std::ranges::count(fit.slots, item, &Slot::item) != 0; };
  const auto is_its_name = [&](const Node& other) {
    return other.kind == Node::Kind::kName && other.parent() == id && &other != &node(path_.stops.front()) &&
           (other.attachments.front().tie == Tie::kSame ||
            (other.attachments.front().tie == Tie::kModifier && other.mention->is_value() &&
             other.mention->value->units.empty()));
  };
  if (node(id).kind != Node::Kind::kNoun || node(id).words.empty() || path_.hops.back().kind == Hop::Kind::kSame)
    return false;
  return !is_said(node(id).words.back()) || std::ranges::any_of(sentence_.tree.nodes, is_its_name);
}

// "has a warranty", "is in stock"
bool LinkFinder::asks_for_some() const {
  const Hop& hop = path_.hops.back();
  const bool is_stated = std::ranges::any_of(sentence_.tree.nodes, [&](const Node& other) {
    return other.kind == Node::Kind::kName && other.parent() == path_.stops.back();
  });
  const bool in_stock = hop.sense() == Preposition::kIn &&
                        std::ranges::any_of(path_.slots, [](const Slot& slot) { return slot.word->key == "stock"; });
  const bool has = hop.kind == Hop::Kind::kHas || hop.sense() == Preposition::kWith ||
                   (hop.preposition != nullptr && hop.preposition->key == "without");
  // In "a prep and cook time of 10 minutes" the value is the first noun's too.
  const Node& noun = node(path_.stops.back());
  const std::span<const Item> after = sentence_.items.subspan(noun.last + 1);
  const bool shares = after.size() > 2 && after[0].role() == Role::kAnd && after[1].is_content_word() &&
                      (after[2].compound || std::ranges::any_of(sentence_.tree.nodes, [&](const Node& other) {
                         return other.kind == Node::Kind::kNoun && other.first == noun.last + 2;
                       }));
  return hop.forward && !is_stated && !shares && (has || in_stock);
}

// In "the book X is a paperback" and "the region of X, Y" the noun is taken.
bool LinkFinder::has_another_name(Tie tie) const {
  return std::ranges::any_of(sentence_.tree.nodes, [&](const Node& other) {
    return other.kind == Node::Kind::kName && other.parent() == path_.stops.back() &&
           other.attachments.front().tie == tie && &other != &node(path_.stops.front());
  });
}

// "Paris is the capital" and "where French is a language" are about something's capital and language.
bool LinkFinder::asks_whose(const Node& noun, const Word& head) const {
  const NodeId verb = path_.hops.front().verb;
  if (!domain_.vocabulary().has(head)) return false;
  if (verb == kNothing) return head.base == "capital" && noun.determiner == Role::kDefinite;
  if (!node(verb).finite) return false;
  const Role next = noun.last + 1 < sentence_.items.size() ? sentence_.items[noun.last + 1].role() : Role::kContent;
  if (next == Role::kRelative || next == Role::kWhere) return false;
  return noun.determiner != Role::kIndefinite || !node(verb).antecedents.empty();
}

void LinkFinder::link_kind(Link link, std::vector<Link>& found) const {
  const Node& noun = node(path_.stops.back());
  if (path_.hops.size() != 1 || path_.hops.front().kind != Hop::Kind::kSame || noun.words.empty() ||
      node(link.subject).implied)
    return;
  if (has_another_name(Tie::kSame)) return;
  std::vector<const Word*> words;
  words.reserve(noun.words.size());
  for (const std::size_t item : noun.words) words.push_back(sentence_.items[item].word.get());
  std::size_t begin = 0;
  std::optional<TermId> kind;
  while (begin < words.size() && !(kind = class_named(domain_, std::span(words).subspan(begin)))) ++begin;
  if (kind) {
    link.statement.kind = Statement::Kind::kClass;
    link.statement.objects = {*kind};
    link.finding = examine(domain_, link.statement, Effort::kThorough);
  }
  const TermId thing = link.statement.subject;
  if (link.finding.truth == Truth::kUnknown && !link.of_variable && !asks_whose(noun, *words.back()) &&
      !has_another_name(Tie::kOwner) && kinship(domain_, thing, *words.back()) != Kinship::kNone) {
    begin = words.size() - 1;
    link.statement = {.kind = Statement::Kind::kEpithet,
                      .subject = thing,
                      .said = std::make_shared<Mention>(Mention{.text = words.back()->base}),
                      .negated = link.statement.negated};
    link.finding = examine(domain_, link.statement, Effort::kQuick);
    link.confidence = std::min(link.confidence, confidence::kAssumed);
  } else if (!kind) {
    return;
  }
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i >= begin || (!link.of_variable && kinship(domain_, thing, *words[i], false) != Kinship::kNone))
      link.words.push_back(noun.words[i]);
  }
  for (const Slot& slot : path_.slots) {
    const bool links = slot.word->has(Tag::kNaming) || slot.word->has(Tag::kBecoming) || slot.word->has(Tag::kActing);
    if (slot.node == path_.hops.front().verb && links) cover(link, slot);
  }
  found.push_back(std::move(link));
}

}  // namespace warrant::claims
