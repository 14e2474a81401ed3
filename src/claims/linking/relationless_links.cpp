// Links between two names that state no relation: a qualifier, another name, a comparison.
#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "base/text.h"
#include "claims/confidence.h"
#include "claims/linking/link_finder.h"
#include "claims/matching/kinds.h"

namespace warrant::claims {

// "Dothan is in Alabama" only repeats the name "Dothan, Alabama".
void LinkFinder::link_qualifier(const Path& path, const Link& common) {
  const Hop& hop = path.hops.front();
  const Preposition sense = hop.sense();
  const bool is_part = path.hops.back().sense() == Preposition::kOf && hop.kind == Hop::Kind::kSame &&
                       std::ranges::any_of(path.slots, [](const Slot& slot) { return slot.word->key == "part"; });
  const bool places = is_part || hop.kind == Hop::Kind::kModifier || hop.kind == Hop::Kind::kBeside ||
                      sense == Preposition::kIn || sense == Preposition::kOf || sense == Preposition::kFrom;
  const MentionPtr& said = node(path.stops.back()).mention;
  const bool details = sense == Preposition::kWith && knowledge_.is_literal(common.statement.subject);
  if ((!places && !details) || !hop.forward || path.hops.size() > 2 || common.statement.negated || common.of_variable ||
      !said)
    return;
  if (!is_its_qualifier(domain_, common.statement.subject, *said)) return;
  // The "UK" of "a member of the Party (UK), born in Leeds, UK" is not the party's.
  const bool is_place =
      knowledge_.is_literal(common.statement.subject) || contains(knowledge_.display(common.statement.subject), ", ");
  if (!is_place && common.cost > 1) return;
  Link link = common;
  link.statement.said = said;
  for (const Slot& slot : path.slots) {
    if (slot.aside) continue;
    const bool idle = slot.node == hop.verb
                          ? slot.word->base == "locate" || slot.word->base == "situate"
                          : kinship(domain_, link.statement.subject, *slot.word, false) == Kinship::kNamed ||
                                slot.word->has(Tag::kPlaceNoun) || slot.word->key == "part";
    if (!idle || (slot.node != hop.verb && path.hops.back().kind == Hop::Kind::kPreposition &&
                  path.hops.back().sense() != Preposition::kOf))
      return;
    cover(link, slot);
  }
  link.statement.kind = Statement::Kind::kQualifier;
  link.statement.objects.clear();
  link.finding = examine(domain_, link.statement, Effort::kQuick);
  link.confidence = std::min(link.confidence, confidence::kAssumed);
  link.cost += 1;
  links_.push_back(std::move(link));
}

// "X, also called Y"
void LinkFinder::link_identity(const Path& path, Link link, std::vector<Link>& found) const {
  const Hop& hop = path.hops.front();
  const bool equates = hop.kind == Hop::Kind::kSame || hop.kind == Hop::Kind::kBeside;
  if (path.hops.size() != 1 || !equates || link.of_variable || link.statement.negated || !hop.forward) return;
  link.statement.kind = Statement::Kind::kIdentity;
  link.finding = examine(domain_, link.statement, Effort::kQuick);
  // In "Angola Airport is in Luanda, Angola" the country is no short name for the airport.
  const std::vector<Referent>& meanings = node(path.stops.back()).referents;
  const auto meant = std::ranges::find(meanings, link.statement.subject, &Referent::term);
  if (link.finding.truth != Truth::kTrue || (hop.verb == kNothing && (link.cost > 0 || meant->rank > 0))) return;
  for (const Slot& slot : path.slots) {
    if (slot.word->has(Tag::kNaming) && !slot.aside) cover(link, slot);
  }
  found.push_back(std::move(link));
}

// Returns whether the path compares, also if it is not understood.
bool LinkFinder::link_comparison(const Path& path, Link link, std::vector<Link>& found) const {
  const auto compares = [&](const Hop& hop) {
    if (hop.preposition == nullptr) return false;
    const bool same = hop.sense() == Preposition::kAs &&
                      std::ranges::any_of(path.slots, [](const Slot& slot) { return slot.word->key == "same"; });
    return same || hop.sense() == Preposition::kThan || hop.preposition->key == "before" ||
           hop.preposition->key == "after";
  };
  const auto pivot = std::ranges::find_if(path.hops, compares);
  if (pivot == path.hops.end()) return false;
  const auto is_plain = [&](const Hop& hop) {
    const bool owns =
        hop.kind == Hop::Kind::kOwner || hop.kind == Hop::Kind::kImplied || hop.sense() == Preposition::kOf;
    return &hop == &*pivot ? hop.forward && !hop.from_object
                           : owns || (hop.forward && hop.preposition == nullptr && hop.kind != Hop::Kind::kBeside);
  };
  if (!std::ranges::all_of(path.hops, is_plain)) return true;
  std::vector<Slot> words;
  for (const Slot& slot : path.slots) {
    if (slot.aside) continue;
    cover(link, slot);
    const bool idle = slot.word->key == "same" ||
                      (!domain_.vocabulary().has(*slot.word) && slot.word->has(Tag::kAnything)) ||
                      (slot.word->degree == Degree::kPlain &&
                       kinship(domain_, link.statement.subject, *slot.word) == Kinship::kNamed);
    if (!idle) words.push_back(slot);
  }
  const std::string& key = pivot->preposition->key;
  const std::optional<int> order = key == "than" ? std::nullopt
                                                 : std::optional(key == "as"      ? 0
                                                                 : key == "after" ? 1
                                                                                  : -1);
  const std::optional<Measure> measure = measure_for(domain_, link.statement.subject, words, order);
  if (measure && state_comparison(link.statement, *measure)) {
    link.confidence = std::min(link.confidence, measure->confidence);
    link.finding = examine(domain_, link.statement, Effort::kQuick);
    found.push_back(std::move(link));
  }
  return true;
}

bool LinkFinder::state_comparison(Statement& statement, const Measure& measure) {
  statement.sense = measure.sense;
  if (!statement.said || !statement.said->is_value()) {
    statement.kind = Statement::Kind::kComparison;
    statement.order = measure.order;
    return !statement.objects.empty();
  }
  // "Heavier than 2 kg" is "above 2 kg".
  if (statement.said->value->bound != Bound::kExact || measure.order == 0) return false;
  statement.said = std::make_shared<Mention>(*statement.said);
  statement.said->value->bound = measure.order > 0 ? Bound::kAbove : Bound::kBelow;
  statement.said->text.insert(0, measure.order > 0 ? "above " : "below ");
  return true;
}

}  // namespace warrant::claims
