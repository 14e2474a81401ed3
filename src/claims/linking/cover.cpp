#include "claims/linking/cover.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <tuple>
#include <utility>

#include "claims/confidence.h"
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

  Cover run() && {
    for (const Path& path : paths_) add_links(domain_, sentence_, path, Search::kNarrow, links_);
    choose(Preference::kLikeliest);
    // The likeliest link for one phrase may leave another with none.
    if (!is_whole()) {
      CoverFinder second(domain_, sentence_, paths_);
      second.links_ = std::move(links_);
      second.choose(Preference::kWordiest);
      if (second.is_whole()) return std::move(second.cover_);
    }
    if (!unread().empty()) {
      links_.clear();
      for (const Path& path : paths_) {
        const bool likeliest = std::ranges::all_of(path.uses, [](const Use& use) { return use.choice == 0; });
        if (likeliest && std::ranges::any_of(path.uses, [&](const Use& use) { return is_loose(use.node); })) {
          add_links(domain_, sentence_, path, Search::kWide, links_);
        }
      }
      choose(Preference::kLikeliest);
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
  enum class Preference : std::uint8_t { kLikeliest, kWordiest };

  [[nodiscard]] bool is_whole() const { return std::ranges::all_of(cover_.links, &Link::holds) && unread().empty(); }

  [[nodiscard]] bool is_loose(NodeId id) const { return choices_[id] == kNothing && !nodes_[id].implied; }

  // Those that hold come first, unless a likelier reading of the same words makes sense and does not.
  void choose(Preference preference) {
    std::vector<std::size_t> order(links_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t at) {
      const Link& link = links_[at];
      const bool is_aside = link.statement.sense == nullptr;
      const std::ptrdiff_t reach =
          preference == Preference::kWordiest ? std::ssize(link.words) + std::ssize(link.uses) : 0;
      return std::tuple(is_aside, -reach, link.cost, -std::ssize(link.words), link.finding.truth, -link.weight,
                        !link.finding.comparable, at);
    });
    for (const std::size_t at : order) {
      if (links_[at].holds() && fits(links_[at]) && !is_overruled(links_[at])) take(links_[at]);
    }
    for (const Path& path : paths_) take_if_echo(path);
    for (const std::size_t at : order) {
      if (!links_[at].holds() && fits(links_[at])) take(links_[at]);
    }
  }

  [[nodiscard]] bool may_mean(NodeId id, TermId term) const {
    return cover_.meanings[id] == kAny ? std::ranges::count(nodes_[id].referents, term, &Referent::term) != 0
                                       : cover_.meanings[id] == term;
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
      if (other.holds() || !is_likelier(other, link) || other.words.size() < link.words.size()) return false;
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
    return std::ranges::any_of(nodes_,
                               [&](const Node& verb) { return verb.copula && verb.implied && verb.parent() == id; });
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

  [[nodiscard]] std::vector<std::size_t> unread() const {
    std::vector<std::size_t> items = sentence_.tree.unread;
    for (NodeId id = 0; id < nodes_.size(); ++id) {
      const Node& node = nodes_[id];
      if (node.dropped || node.implied) continue;
      std::ranges::copy_if(node.words, std::back_inserter(items), [&](std::size_t item) { return !read_[item]; });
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
      const auto is_unread = [&](const Slot& slot) {
        return !read_[slot.item] && !slot.aside && is_core(link, slot.node);
      };
      const auto shares_denial = [&](const Link& other) {
        return other.statement.negated && other.holds() && other.statement.sense != link.statement.sense &&
               other.subject == link.subject && other.path->hops.front().verb == link.path->hops.front().verb;
      };
      link.statement.loose = link.statement.loose || may_be_another(link.subject) ||
                             std::ranges::any_of(link.path->slots, is_unread) ||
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
};

}  // namespace

Cover cover_of(const Domain& domain, const Sentence& sentence, std::span<const Path> paths) {
  return CoverFinder(domain, sentence, paths).run();
}

}  // namespace warrant::claims
