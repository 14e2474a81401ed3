#include "claims/linking/cover.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>

#include "claims/confidence.h"
#include "claims/linking/referents.h"
#include "claims/matching/kinds.h"

namespace warrant::claims {
namespace {

class CoverFinder {
 public:
  CoverFinder(const Domain& domain, const Sentence& sentence, std::span<const Path> paths)
      : domain_(domain),
        sentence_(sentence),
        nodes_(sentence.tree.nodes),
        paths_(paths),
        choices_(nodes_.size(), kNothing),
        touched_(nodes_.size()),
        read_(sentence.items.size()) {
    cover_.meanings.assign(nodes_.size(), kAny);
  }

  Cover run(Search search) && {
    for (const Path& path : paths_) add_links(domain_, sentence_, path, Search::kNarrow, links_);
    choose();
    // The likeliest link for one phrase may leave another with none.
    if (!is_whole()) {
      if (std::optional<Cover> other = CoverFinder(domain_, sentence_, paths_).backtrack(std::move(links_)))
        return std::move(*other);
    }
    if (search == Search::kWide && !unread().empty()) {
      links_.clear();
      for (const Path& path : paths_) {
        const bool likeliest = std::ranges::all_of(path.uses, [](const Use& use) { return use.choice == 0; });
        if (likeliest && std::ranges::any_of(path.uses, [&](const Use& use) { return is_loose(use.node); })) {
          add_links(domain_, sentence_, path, Search::kWide, links_);
        }
      }
      choose();
    }
    cover_.unread = unread();
    // What only fits in passing is no finding when the rest does not hold.
    if (!std::ranges::all_of(cover_.links, &Link::holds)) {
      std::erase_if(cover_.links,
                    [](const Link& link) { return link.holds() && link.statement.kind == Statement::Kind::kEpithet; });
    }
    drop_doubtful_conflicts();
    return std::move(cover_);
  }

 private:
  static constexpr std::size_t kMostTrials = 400;

  std::optional<Cover> backtrack(std::vector<Link> links) && {
    links_ = std::move(links);
    std::vector<const Link*> usable;
    for (const std::size_t at : by_likelihood()) {
      if (links_[at].holds() && !is_overruled(links_[at])) usable.push_back(&links_[at]);
    }
    // Most sentences that fail have a word that no link accounts for.
    CoverFinder all(domain_, sentence_, paths_);
    for (const Link* link : usable) all.take(*link);
    for (const Link* link : usable) {
      for (const Slot& slot : link->spare) all.read_[slot.item] = true;
    }
    for (const Node& node : nodes_) {
      const auto is_lost = [&](std::size_t item) { return all.is_unread(node, item); };
      if (!node.dropped && !node.implied && std::ranges::any_of(node.words, is_lost)) return std::nullopt;
    }
    return complete(usable) ? std::optional(std::move(cover_)) : std::nullopt;
  }

  // Takes links until all is accounted for, trying each way to account for the first item that some link does.
  bool complete(std::span<const Link* const> usable) {
    const auto before = std::tuple(choices_, touched_, read_, cover_);
    const auto undo = [&] { std::tie(choices_, touched_, read_, cover_) = before; };
    const std::vector<std::size_t> left = unread();
    for (const std::size_t item : left) {
      bool tried = false;
      for (const Link* link : usable) {
        if (!bears_on(*link, item) || !agrees(*link)) continue;
        if (++trials_ > kMostTrials) return false;
        take(*link);
        const bool helps = !std::ranges::binary_search(unread(), item);
        if (helps && complete(usable)) return true;
        tried = tried || helps;
        undo();
      }
      if (tried) return false;
    }
    take_what_repeats();
    if (unread().empty()) return true;
    undo();
    return false;
  }

  [[nodiscard]] bool bears_on(const Link& link, std::size_t item) const {
    const auto spans = [&](NodeId id) { return nodes_[id].first <= item + 1 && item <= nodes_[id].last; };
    return std::ranges::count(link.words, item) != 0 || std::ranges::any_of(link.uses, spans, &Use::node) ||
           std::ranges::any_of(link.bindings, spans, &std::pair<NodeId, TermId>::first) ||
           sentence_.items[item].role() == Role::kWhere || sentence_.items[item].role() == Role::kRelative;
  }

  [[nodiscard]] bool is_whole() const { return std::ranges::all_of(cover_.links, &Link::holds) && unread().empty(); }

  [[nodiscard]] bool is_loose(NodeId id) const { return choices_[id] == kNothing && !nodes_[id].implied; }

  [[nodiscard]] std::vector<std::size_t> by_likelihood() const {
    std::vector<std::size_t> order(links_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t at) {
      const Link& link = links_[at];
      const bool is_aside = link.statement.sense == nullptr;
      return std::tuple(is_aside, link.cost, -static_cast<std::ptrdiff_t>(link.reach()), link.finding.truth,
                        -link.weight, !link.finding.comparable, at);
    });
    return order;
  }

  // Those that hold come first, unless a likelier reading of the same words makes sense and does not.
  void choose() {
    const std::vector<std::size_t> order = by_likelihood();
    for (const std::size_t at : order) {
      if (links_[at].holds() && fits(links_[at]) && !is_overruled(links_[at])) take(links_[at]);
    }
    take_what_repeats();
    for (const std::size_t at : order) {
      if (!links_[at].holds() && fits(links_[at])) take(links_[at]);
    }
    take_spare_words();
  }

  [[nodiscard]] bool may_mean(NodeId id, TermId term) const {
    return cover_.meanings[id] == kAny ? std::ranges::count(nodes_[id].referents, term, &Referent::term) != 0
                                       : cover_.meanings[id] == term;
  }

  void take_what_repeats() {
    take_spare_words();
    for (const Path& path : paths_) take_if_echo(path);
  }

  void take_spare_words() {
    for (const Link& link : cover_.links) {
      for (const Slot& slot : link.spare) {
        if (choices_[slot.node] != kNothing && choices_[slot.node] != slot.aside->choice) continue;
        choices_[slot.node] = slot.aside->choice;
        read_[slot.item] = true;
      }
    }
  }

  // The "her" of "X began her career in 1990" and the "has" of "X has Y as its leader" repeat what a link says.
  void take_if_echo(const Path& path) {
    if (path.hops.size() != 1 || path.negations != 0) return;
    const NodeId front = path.stops.front();
    const NodeId back = path.stops.back();
    const Hop& hop = path.hops.front();
    const bool possessive =
        hop.kind == Hop::Kind::kOwner && nodes_[front].kind == Node::Kind::kPronoun && !nodes_[front].relative;
    const bool has = hop.forward && nodes_[back].is_named() &&
                     (hop.kind == Hop::Kind::kHas || hop.sense() == Preposition::kWith) &&
                     (hop.verb == kNothing || nodes_[hop.verb].words.empty());
    if (!possessive && !has) return;
    const bool repeats = std::ranges::any_of(cover_.links, [&](const Link& link) {
      const bool meets =
          std::ranges::count(link.uses, back, &Use::node) != 0 || std::ranges::count(link.path->stops, back) != 0;
      return meets && link.statement.sense != nullptr && !link.statement.negated &&
             may_mean(front, link.statement.subject) &&
             (possessive || nodes_[link.subject].kind == Node::Kind::kPronoun);
    });
    const Link echo{.path = &path, .uses = path.uses};
    if (repeats && agrees(echo)) mark(echo);
  }

  [[nodiscard]] bool agrees(const Link& link) const {
    const auto free_use = [&](const Use& use) {
      return choices_[use.node] == kNothing || choices_[use.node] == use.choice;
    };
    const auto free_binding = [&](const std::pair<NodeId, TermId>& binding) {
      const TermId meant = cover_.meanings[binding.first];
      return meant == kAny || meant == binding.second || domain_.knowledge().is_literal(binding.second);
    };
    return std::ranges::all_of(link.uses, free_use) && std::ranges::all_of(link.bindings, free_binding);
  }

  [[nodiscard]] bool fits(const Link& link) const {
    const bool adds = std::ranges::any_of(link.uses, [&](const Use& use) { return is_loose(use.node); }) ||
                      std::ranges::any_of(link.words, [&](std::size_t item) { return !read_[item]; });
    return adds && agrees(link);
  }

  static bool is_likelier(const Link& other, const Link& link) {
    if (other.cost >= link.cost) return false;
    if (other.path == link.path) return true;
    const auto is_end = [&](NodeId id) { return id == other.path->stops.front() || id == other.path->stops.back(); };
    if (!is_end(link.path->stops.front()) && !is_end(link.path->stops.back())) return false;
    return std::ranges::any_of(link.uses, [&](const Use& use) {
      const auto same = std::ranges::find(other.uses, use.node, &Use::node);
      return same != other.uses.end() && same->choice < use.choice;
    });
  }

  [[nodiscard]] bool is_overruled(const Link& link) const {
    if (link.cost == 0 || link.statement.kind == Statement::Kind::kQualifier) return false;
    const auto overrules = [&](const Link& other) {
      if (other.holds() || !is_likelier(other, link) || other.reach() < link.reach()) return false;
      if (other.finding.truth == Truth::kFalse || !other.rivals.empty()) return agrees(other);
      return other.statement.sense == link.statement.sense && agrees(other) &&
             (other.finding.comparable || (other.statement.subject != link.statement.subject &&
                                           are_alike(domain_, other.statement.subject, link.statement.subject)));
    };
    return std::ranges::any_of(links_, overrules) || skips_its_like(link) || hangs_past_its_like(link);
  }

  // "She was born in Lyon" is about the person just named, even if nothing is known of her birth.
  [[nodiscard]] bool skips_its_like(const Link& link) const {
    const std::vector<Referent>& referents = nodes_[link.subject].referents;
    const auto meant = std::ranges::find(referents, link.statement.subject, &Referent::term);
    return nodes_[link.subject].kind == Node::Kind::kPronoun &&
           std::any_of(referents.begin(), meant, [&](const Referent& earlier) {
             return earlier.rank < meant->rank && std::ranges::count(link.statement.objects, earlier.term) == 0 &&
                    are_alike(domain_, earlier.term, meant->term);
           });
  }

  // Likewise "A married B, who was born in Lyon".
  [[nodiscard]] bool hangs_past_its_like(const Link& link) const {
    return std::ranges::any_of(link.uses, [&](const Use& use) {
      const std::span<const Attachment> attachments = nodes_[use.node].attachments;
      return attachments[use.choice].parent == link.subject &&
             std::ranges::any_of(attachments.first(use.choice), [&](const Attachment& likelier) {
               const std::vector<Referent>& referents = nodes_[likelier.parent].referents;
               const TermId other =
                   referents.empty() || nodes_[likelier.parent].dropped ? kAny : referents.front().term;
               return other != link.statement.subject && std::ranges::count(link.statement.objects, other) == 0 &&
                      are_alike(domain_, other, link.statement.subject);
             });
    });
  }

  // The "Leeds" of "Leeds is where X is made" is accounted for by what "where" means.
  [[nodiscard]] bool is_where_it_is(NodeId id) const {
    const auto is_its_verb = [&](const Node& verb) { return verb.kind == Node::Kind::kVerb && verb.parent() == id; };
    const auto verb = std::ranges::find_if(nodes_, is_its_verb);
    return verb == nodes_.end() ? nodes_[id].kind == Node::Kind::kPronoun : verb->copula && verb->implied;
  }

  // "Oslo, where Tom works in Sales" says something of Oslo too.
  [[nodiscard]] bool is_placed(const Node& verb) const {
    const auto is_the_place = [&](const std::pair<NodeId, TermId>& binding) {
      return nodes_[binding.first].first >= verb.where && std::ranges::any_of(verb.antecedents, [&](NodeId place) {
               const MentionPtr& name = nodes_[place].mention;
               return !nodes_[place].is_named() || may_mean(place, binding.second) ||
                      (name && qualifier_of(domain_, *name) == binding.second);
             });
    };
    return std::ranges::any_of(cover_.links,
                               [&](const Link& link) { return std::ranges::any_of(link.bindings, is_the_place); });
  }

  void take(const Link& link) {
    mark(link);
    cover_.links.push_back(link);
  }

  void mark(const Link& link) {
    for (const Use& use : link.uses) choices_[use.node] = use.choice;
    for (const auto& [id, term] : link.bindings) {
      if (term != kAny && !domain_.knowledge().is_literal(term)) cover_.meanings[id] = term;
      touched_[id] = touched_[id] || (!nodes_[id].negated && is_where_it_is(id));
    }
    for (const std::size_t item : link.words) read_[item] = true;
    for (const NodeId id : link.path->stops) touched_[id] = true;
    for (const Hop& hop : link.path->hops) {
      if (hop.verb != kNothing) touched_[hop.verb] = true;
    }
  }

  // "Current" is kept when some relation is named with it, and adds nothing to the others.
  [[nodiscard]] bool is_unread(const Node& node, std::size_t item) const {
    return !read_[item] && (item == node.words.back() || sentence_.items[item].word->key != "current");
  }

  [[nodiscard]] std::vector<std::size_t> unread() const {
    std::vector<std::size_t> items = sentence_.tree.unread;
    for (NodeId id = 0; id < nodes_.size(); ++id) {
      const Node& node = nodes_[id];
      if (node.where != kNothing && !is_placed(node)) items.push_back(node.where);
      if (node.dropped || node.implied) continue;
      std::ranges::copy_if(node.words, std::back_inserter(items),
                           [&](std::size_t item) { return is_unread(node, item); });
      const bool placed = node.attachments.empty() ? touched_[id] || node.variable : choices_[id] != kNothing;
      const bool quantified =
          node.determiner == Role::kEvery || node.determiner == Role::kOnly || node.determiner == Role::kBoth;
      if (quantified) items.push_back(node.first);
      if (placed) continue;
      for (std::size_t item = node.first; item <= node.last; ++item) items.push_back(item);
      if (!node.attachments.empty() && node.attachments.front().preposition != kNothing)
        items.push_back(node.attachments.front().preposition);
    }
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
    return items;
  }

  // "The old price was $5" does not conflict with the price, nor "not made in Leeds by X" with the maker alone.
  void drop_doubtful_conflicts() {
    for (Link& link : cover_.links) {
      const auto is_left_over = [&](const Slot& slot) {
        // In "earns $5 in bonus" another relation may be meant.
        return !read_[slot.item] && (slot.aside ? domain_.vocabulary().has(*slot.word) && link.statement.said &&
                                                      link.statement.said->is_value()
                                                : is_core(link, slot.node));
      };
      const auto shares_denial = [&](const Link& other) {
        return other.statement.negated && other.holds() && other.statement.sense != link.statement.sense &&
               other.subject == link.subject && other.path->hops.front().verb == link.path->hops.front().verb;
      };
      link.statement.loose = link.statement.loose || may_be_another(link.subject) ||
                             std::ranges::any_of(link.path->slots, is_left_over) ||
                             (link.statement.negated && std::ranges::any_of(cover_.links, shares_denial));
    }
  }

  // "The Zephyr Tent" is not the one tent that is known.
  [[nodiscard]] bool may_be_another(NodeId id) const {
    const Node& name = nodes_[id];
    if (name.kind != Node::Kind::kName || name.referents.empty() || name.last == 0 ||
        name.referents.front().confidence > confidence::kShortName)
      return false;
    return std::ranges::binary_search(cover_.unread, name.last - 1) &&
           sentence_.items[name.last - 1].role() == Role::kContent;
  }

  // An unknown word in "a sturdy tent from Acme" leaves the maker clear.
  [[nodiscard]] bool is_core(const Link& link, NodeId id) const {
    const Node& node = nodes_[id];
    if (node.kind == Node::Kind::kVerb || link.statement.kind == Statement::Kind::kClass) return true;
    return link.bare || std::ranges::any_of(node.words, [&](std::size_t item) { return read_[item]; });
  }

  const Domain& domain_;
  const Sentence& sentence_;
  const std::vector<Node>& nodes_;
  std::span<const Path> paths_;
  std::vector<Link> links_;
  std::vector<std::size_t> choices_;
  std::vector<bool> touched_;
  std::vector<bool> read_;
  Cover cover_;
  std::size_t trials_ = 0;
};

}  // namespace

Cover cover_of(const Domain& domain, const Sentence& sentence, std::span<const Path> paths, Search search) {
  return CoverFinder(domain, sentence, paths).run(search);
}

}  // namespace warrant::claims
