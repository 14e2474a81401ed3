#include "claims/linking/links.h"

#include <algorithm>
#include <functional>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/confidence.h"
#include "claims/linking/link_finder.h"
#include "claims/matching/kinds.h"

namespace warrant::claims {

namespace {

// With more relations than this, one that the subject lacks is not looked for.
constexpr std::size_t kMostRelationsSearched = 3000;

auto closeness(const Link& link) { return std::pair(link.reach(), link.weight); }

}  // namespace

void LinkFinder::run() {
  if (path_.negations > 1) return;
  if (!node(path_.stops.back()).is_named()) {
    for (const Referent& subject : node(path_.stops.front()).referents) link_alone(subject);
    return;
  }
  const Path back = path_.reversed();
  link_from(path_, back);
  link_from(back, path_);
}

void LinkFinder::link_from(const Path& path, const Path& back) {
  const Node& subject = node(path.stops.front());
  const Node& object = node(path.stops.back());
  if (object.variable || (subject.implied && object.implied)) return;
  static const std::vector<Referent> kUnknown{Referent{}};
  const bool unknown =
      search_ == Search::kWide && subject.mention && subject.referents.empty() && !subject.mention->value;
  for (const Referent& from : unknown ? kUnknown : subject.referents) {
    if (from.source == path.stops.back()) continue;
    if (from.term != kAny && knowledge_.is_literal(from.term)) {
      if (search_ == Search::kNarrow) link_qualifier(path, start(path, from));
      continue;
    }
    if (object.kind == Node::Kind::kName) {
      link_pair(path, back, from, object.referents);
      continue;
    }
    for (const Referent& to : object.referents) {
      if (to.term != from.term && to.source != path.stops.front()) link_pair(path, back, from, {&to, 1});
    }
  }
}

Link LinkFinder::start(const Path& path, const Referent& subject) const {
  const NodeId id = path.stops.front();
  Link link{.statement = {.subject = subject.term, .said_subject = node(id).mention, .negated = path.negations == 1},
            .path = &path_,
            .subject = id,
            .uses = path.uses,
            .of_variable = node(id).variable};
  for (const Use& use : path.uses) link.cost += use.choice;
  if (std::ranges::any_of(path.stops, [&](NodeId stop) { return node(stop).implied; })) ++link.cost;
  bind(link, id, subject);
  return link;
}

void LinkFinder::bind(Link& link, NodeId id, const Referent& referent) {
  link.bindings.emplace_back(id, referent.term);
  if (referent.source != kNothing) link.bindings.emplace_back(referent.source, referent.term);
  link.referent_cost += referent.rank;
  link.cost += referent.rank;
  link.confidence = std::min(link.confidence, referent.confidence);
}

void LinkFinder::cover(Link& link, const Slot& slot) {
  link.words.push_back(slot.item);
  if (slot.aside && std::ranges::count(link.uses, slot.node, &Use::node) == 0) link.uses.push_back(*slot.aside);
}

// Returns false when the path cannot be read so after all.
bool LinkFinder::adopt(Link& link, const Fit& fit, const RelationSense& sense) const {
  link.statement.sense = &sense;
  link.statement.loose = fit.loose;
  link.bare = fit.wording->form == Wording::Form::kBare;
  link.weight = fit.weight;
  link.confidence = std::min(link.confidence, fit.confidence);
  for (std::size_t i = 0; i < fit.slots.size(); ++i) {
    const Slot* slot = fit.slots[i];
    if (i >= fit.terms && slot->aside && std::ranges::count(link.uses, slot->node, &Use::node) == 0) {
      if (!names_a_flag(link, *slot)) link.spare.push_back(*slot);
    } else if (link.statement.kind != Statement::Kind::kFact || fit.confidence > confidence::kListed ||
               !names_a_flag(link, *slot))
      cover(link, *slot);
  }
  link.finding = examine(domain_, link.statement, Effort::kQuick);
  const TermId value = link.finding.object != kAny || link.statement.objects.empty() ? link.finding.object
                                                                                     : link.statement.objects.front();
  for (const Epithet& epithet : fit.epithets) {
    const TermId thing = epithet.of_subject ? link.statement.subject : value;
    if (link.bare && epithet.of_subject && is_relational(*epithet.slot, thing)) return false;
    // In "waterproof for 3 years" the time is the adjective's.
    const bool hosts_the_value = link.bare && link.statement.said && link.statement.said->is_value() &&
                                 epithet.slot->item == node(epithet.slot->node).words.back();
    if (!accept_epithet(link, epithet, thing) && (epithet.needed || hosts_the_value)) return false;
  }
  cover_several(link, fit);
  return true;
}

// "One of several owners" needs the knowledge to have several.
void LinkFinder::cover_several(Link& link, const Fit& fit) const {
  for (const Slot& slot : path_.slots) {
    if (!slot.word->has(Tag::kSeveral) || link.statement.negated || link.of_variable ||
        std::ranges::count(fit.slots, slot.node, &Slot::node) == 0)
      continue;
    const std::size_t wanted = slot.word->key == "many" || slot.word->key == "several" ? 3 : 2;
    if (knowledge_.match({link.statement.subject, link.statement.sense->relation->id, kAny}, wanted).size() == wanted)
      cover(link, slot);
  }
}

// "Available for $5" states a price, and where a column says so, also that it is available.
bool LinkFinder::names_a_flag(const Link& link, const Slot& slot) const {
  if (slot.word->entry.adjective == 0 || knowledge_.tables().empty()) return false;
  return std::ranges::any_of(domain_.senses_from(link.statement.subject), [&](const RelationSense* sense) {
    return sense->relation->kind == knowledge::Value::Kind::kBoolean && fit_words({&slot, 1}, *sense);
  });
}

bool LinkFinder::accept_epithet(Link& link, const Epithet& epithet, TermId thing) const {
  const Word& word = *epithet.slot->word;
  const RelationSense& sense = *link.statement.sense;
  const bool is_head = epithet.slot->item == node(epithet.slot->node).words.back();
  const Kinship found = kinship(domain_, thing, word, is_head);
  // An analyst who manages someone is no "analyst manager".
  if (link.bare && epithet.of_subject && found == Kinship::kImplied && word.entry.person && link.statement.said) {
    const std::vector<WordPtr> value = words_of(link.statement.said->text);
    if (!value.empty() && value.back()->entry.person && value.back()->entry.common &&
        value.back()->entry.adjective == 0)
      return false;
  }

  if (found == Kinship::kNone) {
    const bool of_place = !epithet.of_subject && word.has(Tag::kPlaceNoun) && (epithet.needed || thing == kAny);
    if (!of_place && !is_among(word, epithet.of_subject ? sense.subject_kinds : sense.object_kinds)) return false;
    if (thing != kAny && rules_out(domain_, thing, word)) return false;
  }
  cover(link, *epithet.slot);
  if (found == Kinship::kNamed || thing == kAny) return true;
  link.confidence = std::min(link.confidence, confidence::kAssumed);
  link.notes.push_back(fmt::format("\"{}\" is taken to describe {}", word.key, knowledge_.display(thing)));
  return true;
}

// "X is the leader of Y" says more than that X is a leader and is of Y.
bool LinkFinder::is_relational(const Slot& noun, TermId thing) const {
  const Word& word = *noun.word;
  const bool owned = std::ranges::any_of(path_.hops, [](const Hop& hop) {
    return hop.kind == Hop::Kind::kOwner || (hop.preposition != nullptr && hop.sense() != Preposition::kFrom &&
                                             hop.sense() != Preposition::kBy && hop.sense() != Preposition::kWith);
  });
  const bool names_a_place = word.has(Tag::kPlaceNoun) && word.base != "capital";
  if (!owned || names_a_place || noun.item != node(noun.node).words.back()) return false;
  const auto is_named_so = [&](const RelationSense* sense) {
    if (sense->wordings.empty() || sense->wordings.front().form == Wording::Form::kBare) return false;
    const Wording& own = sense->wordings.front();
    return likeness(*own.terms[own.head].word, word) != Likeness::kNone;
  };
  return std::ranges::any_of(domain_.senses_to(thing), is_named_so);
}

std::vector<const RelationSense*> LinkFinder::senses_for(TermId subject, std::span<const Referent> objects) const {
  if (search_ == Search::kNarrow) return domain_.senses_from(subject);
  if (knowledge_.relations().size() > kMostRelationsSearched) return {};
  std::vector<const Word*> words;
  for (const Slot& slot : path_.slots) words.push_back(slot.word);
  std::vector<const RelationSense*> senses = domain_.senses_headed_by(words);
  // Of an unknown thing, a bare "is" or "in" may mean any relation that has the value.
  for (const Referent& object : subject == kAny ? objects : std::span<const Referent>()) {
    for (const RelationSense* sense : domain_.senses_to(object.term)) {
      if (std::ranges::count(senses, sense) == 0) senses.push_back(sense);
    }
  }
  return senses;
}

void LinkFinder::link_pair(const Path& path, const Path& back, const Referent& subject,
                           std::span<const Referent> objects) {
  const NodeId end = path.stops.back();
  Link common = start(path, subject);
  common.statement.said = node(end).mention;
  for (const Referent& object : objects) common.statement.objects.push_back(object.term);
  std::vector<Link> found;
  if (search_ == Search::kNarrow && !link_comparison(path, common, found)) link_identity(path, common, found);
  if (search_ == Search::kNarrow) link_qualifier(path, common);
  // Nothing is its own value.
  if (std::ranges::count(common.statement.objects, subject.term) == std::ssize(objects) && objects.size() == 1 &&
      found.empty())
    return;
  const bool is_value = node(end).mention && node(end).mention->value;
  for (const RelationSense* sense : senses_for(subject.term, objects)) {
    if ((sense->relation->kind == knowledge::Value::Kind::kBoolean && !is_value) ||
        (search_ == Search::kWide && sense->relation->identifies))
      continue;
    const std::optional<Fit> fit = best_fit(sentence_, path, &back, *sense, is_value ? Target::kValue : Target::kThing);
    if (!fit) continue;
    Link link = common;
    if (adopt(link, *fit, *sense) && makes_sense(link, *fit->wording)) found.push_back(std::move(link));
  }
  keep_closest(found);
  for (Link& link : found) {
    const auto meant = std::ranges::find(objects, link.finding.object, &Referent::term);
    if (meant != objects.end() || objects.size() == 1)
      bind(link, end, meant == objects.end() ? objects.front() : *meant);
    note_rivals(link, link.subject, subject);
    if (!objects.empty() && !knowledge_.tables_of(objects.front().term).empty())
      note_rivals(link, end, objects.front());
    links_.push_back(std::move(link));
  }
}

// A bare "is" or "in" names no relation, so the value must be of the sort that this one has.
bool LinkFinder::makes_sense(Link& link, const Wording& wording) const {
  const knowledge::Relation& relation = *link.statement.sense->relation;
  if (answers_otherwise(link) || counts_what_is_no_count(link) || takes_the_part_for_the_whole(link) ||
      (link.bare && passes_over_the_maker(link)))
    return false;
  const bool in_range = std::ranges::any_of(
      link.statement.objects, [&](TermId object) { return !knowledge_.match({kAny, relation.id, object}, 1).empty(); });
  const bool by_value = link.statement.said && link.statement.said->value && !in_range;
  // Of a set, "work in Bristol" asks for the column that has Bristol in it.
  const auto is_a_value = [&](TermId object) { return !knowledge_.relations_to(object).empty(); };
  if (link.of_variable && !in_range && !by_value && std::ranges::any_of(link.statement.objects, is_a_value))
    return false;
  const bool measured =
      relation.kind == knowledge::Value::Kind::kNumber || relation.kind == knowledge::Value::Kind::kDate;
  if (!link.bare)
    return link.finding.comparable
               ? in_range || by_value || wording.confidence == confidence::kExact || !is_another_cell(link)
           : by_value ? measured || relation.kind == knowledge::Value::Kind::kText
                      : !measured;
  if (search_ == Search::kWide) return in_range && link.statement.subject == kAny;
  if (wording.guessed && !by_value && equates_things(link)) return false;
  if (!by_value) return in_range || (relation.transitive && !link.statement.objects.empty());
  const bool agrees = link.finding.object != kAny;
  if (wording.guessed) return agrees && !link.finding.assumed_unit && !link.statement.said->value->units.empty();
  return link.finding.comparable &&
         (agrees || !link.finding.assumed_unit || !link.statement.said->value->units.empty());
}

// After "What is the shipping cost of X?", "it is $499" is not about X's price.
bool LinkFinder::answers_otherwise(const Link& link) const {
  const RelationSense* asked = sentence_.asked;
  const RelationSense& said = *link.statement.sense;
  if (asked == nullptr || asked == &said || node(link.subject).kind != Node::Kind::kPronoun) return false;
  const bool names_its_own =
      std::ranges::any_of(path_.stops, [&](NodeId stop) { return node(stop).kind == Node::Kind::kNoun; });
  const bool is_alike = (!asked->unit.empty() && asked->unit == said.unit) ||
                        (!asked->dimension.empty() && asked->dimension == said.dimension);
  return (is_alike || link.bare) && !names_its_own;
}

// A dose of 200 mg is not "200 doses", nor floor 3 "three floors".
bool LinkFinder::counts_what_is_no_count(const Link& link) const {
  const MentionPtr& said = link.statement.said;
  if (!said || !said->value || !said->value->units.empty() || said->value->is_date) return false;
  const auto number =
      std::ranges::find(path_.uses, true, [&](const Use& use) { return node(use.node).mention == said; });
  if (number == path_.uses.end()) return false;
  const Attachment& attachment = node(number->node).attachments[number->choice];
  const std::size_t next = node(number->node).last + 1;
  if (attachment.tie != Tie::kModifier || next >= sentence_.items.size() || !sentence_.items[next].word) return false;
  const RelationSense& sense = *link.statement.sense;
  const Wording& own = sense.wordings.front();
  if (own.terms.size() == 1 && own.terms[0].word->has(Tag::kPosition) && !own.terms[0].word->plural) return true;
  const knowledge::Unit* unit = knowledge::find_unit(sense.unit);
  const std::vector<std::size_t>& counted = node(attachment.parent).words;
  return unit != nullptr && unit->dimension != "people" && !counted.empty() &&
         sentence_.items[counted.back()].word->plural;
}

// Where a row also has a total, its "price" need not be the unit price.
bool LinkFinder::takes_the_part_for_the_whole(const Link& link) const {
  const Wording& own = link.statement.sense->wordings.front();
  const auto is_each = [](const Word& word) { return word.base == "unit" || word.key == "apiece"; };
  if (own.terms.size() < 2 || !is_each(*own.terms.front().word) ||
      std::ranges::any_of(path_.slots, [&](const Slot& slot) { return is_each(*slot.word); }))
    return false;
  return std::ranges::any_of(domain_.senses_from(link.statement.subject), [](const RelationSense* other) {
    return contains(to_lower(other->relation->name), "total");
  });
}

// "A Globex drone" is made by Globex, if the row says who makes it, and not just supplied by it.
bool LinkFinder::passes_over_the_maker(const Link& link) const {
  const auto is_by = [](const RelationSense* sense) {
    return std::ranges::any_of(sense->wordings, [](const Wording& each) {
      return each.form == Wording::Form::kBare && each.takes(Preposition::kBy);
    });
  };
  const auto qualifies = [](const Hop& hop) {
    return hop.kind == Hop::Kind::kModifier || hop.kind == Hop::Kind::kOwner;
  };
  const Wording& own = link.statement.sense->wordings.front();
  const bool names_a_party = !own.terms.empty() && own.terms[own.head].word->agent;
  return names_a_party && std::ranges::any_of(path_.hops, qualifies) && !is_by(link.statement.sense) &&
         std::ranges::any_of(domain_.senses_from(link.statement.subject), is_by);
}

// "Anna is Tom" does not say who her manager is.
bool LinkFinder::equates_things(const Link& link) const {
  const Wording& own = link.statement.sense->wordings.front();
  const auto equates = [](const Hop& hop) { return hop.kind == Hop::Kind::kSame || hop.kind == Hop::Kind::kBeside; };
  const auto is_row = [&](TermId object) { return !knowledge_.tables_of(object).empty(); };
  return std::ranges::all_of(path_.hops, equates) &&
         (own.terms[own.head].word->agent || std::ranges::any_of(link.statement.objects, is_row));
}

// In "an Outdoor product" the value is the row's category, so "product" does not ask for its maker.
bool LinkFinder::is_another_cell(const Link& link) const {
  return link.statement.sense->relation->from_table && std::ranges::any_of(link.statement.objects, [&](TermId object) {
           return !knowledge_.match({link.statement.subject, kAny, object}, 1).empty();
         });
}

// Of two columns, the words mean the one that they fit better. A denial must hold of all that they fit as well.
void LinkFinder::keep_closest(std::vector<Link>& found) {
  if (found.size() < 2) return;
  const auto decides = [](const Link& link) {
    return link.statement.negated || (link.statement.sense != nullptr && (link.statement.sense->relation->from_table ||
                                                                          link.statement.sense->relation->functional));
  };
  std::pair<std::size_t, int> closest{0, -100};
  for (const Link& link : found) {
    if (decides(link)) closest = std::max(closest, closeness(link));
  }
  std::erase_if(found, [&](const Link& link) { return closeness(link) < closest; });
  const auto fails = [](const Link& link) { return link.finding.truth != Truth::kTrue; };
  if (found.front().statement.negated && std::ranges::any_of(found, fails)) std::erase_if(found, std::not_fn(fails));
}

void LinkFinder::note_rivals(Link& link, NodeId id, const Referent& meant) const {
  if (link.statement.sense == nullptr || node(id).variable) return;
  std::vector<TermId> rivals;
  for (const Referent& other : node(id).referents) {
    if (other.rank != meant.rank || knowledge_.is_literal(other.term)) continue;
    const bool could_be = other.term == meant.term || !knowledge_.tables_of(other.term).empty() ||
                          !knowledge_.match({other.term, link.statement.sense->relation->id, kAny}, 1).empty();
    if (could_be) rivals.push_back(other.term);
  }
  if (rivals.size() < 2) return;
  link.rivals = std::move(rivals);
  link.doubtful = id;
}

void add_links(const Domain& domain, const Sentence& sentence, const Path& path, Search search,
               std::vector<Link>& links) {
  LinkFinder(domain, sentence, path, search, links).run();
}

}  // namespace warrant::claims
