#include "claims/linking/links.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <optional>
#include <span>

#include <fmt/format.h>

#include "claims/confidence.h"
#include "claims/matching/kinds.h"
#include "claims/matching/measures.h"

namespace warrant::claims {
namespace {

using ValueKind = knowledge::Value::Kind;

// With more relations than this, one that the subject lacks is not looked for.
constexpr std::size_t kMostRelationsSearched = 3000;

auto closeness(const Link& link) { return std::pair(link.reach(), link.weight); }

class LinkFinder {
 public:
  LinkFinder(const Domain& domain, const Sentence& sentence, const Path& path, Search search, std::vector<Link>& links)
      : domain_(domain),
        knowledge_(domain.knowledge()),
        sentence_(sentence),
        path_(path),
        search_(search),
        links_(links) {}

  void run() {
    if (path_.negations > 1) return;
    if (!node(path_.stops.back()).is_named()) {
      for (const Referent& subject : node(path_.stops.front()).referents) link_alone(subject);
      return;
    }
    const Path back = path_.reversed();
    link_from(path_, back);
    link_from(back, path_);
  }

 private:
  [[nodiscard]] const Node& node(NodeId id) const { return sentence_.tree.nodes[id]; }

  void link_from(const Path& path, const Path& back) {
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

  [[nodiscard]] Link start(const Path& path, const Referent& subject) const {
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

  static void bind(Link& link, NodeId id, const Referent& referent) {
    link.bindings.emplace_back(id, referent.term);
    if (referent.source != kNothing) link.bindings.emplace_back(referent.source, referent.term);
    link.referent_cost += referent.rank;
    link.cost += referent.rank;
    link.confidence = std::min(link.confidence, referent.confidence);
  }

  static void cover(Link& link, const Slot& slot) {
    link.words.push_back(slot.item);
    if (slot.aside && std::ranges::count(link.uses, slot.node, &Use::node) == 0) link.uses.push_back(*slot.aside);
  }

  // Returns false when the path cannot be read so after all.
  bool adopt(Link& link, const Fit& fit, const RelationSense& sense) const {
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
      if (!accept_epithet(link, epithet, thing) && epithet.needed) return false;
    }
    cover_several(link, fit);
    return true;
  }

  // "One of several owners" needs the knowledge to have several.
  void cover_several(Link& link, const Fit& fit) const {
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
  [[nodiscard]] bool names_a_flag(const Link& link, const Slot& slot) const {
    if (slot.word->entry.adjective == 0 || knowledge_.tables().empty()) return false;
    return std::ranges::any_of(domain_.senses_from(link.statement.subject), [&](const RelationSense* sense) {
      return sense->relation->kind == ValueKind::kBoolean && fit_words({&slot, 1}, *sense);
    });
  }

  bool accept_epithet(Link& link, const Epithet& epithet, TermId thing) const {
    const Word& word = *epithet.slot->word;
    const RelationSense& sense = *link.statement.sense;
    const bool is_head = epithet.slot->item == node(epithet.slot->node).words.back();
    const Kinship found = kinship(domain_, thing, word, is_head);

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
  [[nodiscard]] bool is_relational(const Slot& noun, TermId thing) const {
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

  [[nodiscard]] std::vector<const RelationSense*> senses_for(TermId subject, std::span<const Referent> objects) const {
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

  void link_pair(const Path& path, const Path& back, const Referent& subject, std::span<const Referent> objects) {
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
      if ((sense->relation->kind == ValueKind::kBoolean && !is_value) ||
          (search_ == Search::kWide && sense->relation->identifies))
        continue;
      const std::optional<Fit> fit =
          best_fit(sentence_, path, &back, *sense, is_value ? Target::kValue : Target::kThing);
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
  [[nodiscard]] bool makes_sense(Link& link, const Wording& wording) const {
    const knowledge::Relation& relation = *link.statement.sense->relation;
    const bool in_range = std::ranges::any_of(link.statement.objects, [&](TermId object) {
      return !knowledge_.match({kAny, relation.id, object}, 1).empty();
    });
    const bool by_value = link.statement.said && link.statement.said->value && !in_range;
    // Of a set, "work in Bristol" asks for the column that has Bristol in it.
    const auto is_a_value = [&](TermId object) { return !knowledge_.relations_to(object).empty(); };
    if (link.of_variable && !in_range && !by_value && std::ranges::any_of(link.statement.objects, is_a_value))
      return false;
    const bool measured = relation.kind == ValueKind::kNumber || relation.kind == ValueKind::kDate;
    if (!link.bare)
      return link.finding.comparable
                 ? in_range || by_value || wording.confidence == confidence::kExact || !is_another_cell(link)
             : by_value ? measured || relation.kind == ValueKind::kText
                        : !measured;
    if (search_ == Search::kWide) return in_range && link.statement.subject == kAny;
    if (wording.guessed && !by_value && equates_things(link)) return false;
    if (!by_value) return in_range || (relation.transitive && !link.statement.objects.empty());
    const bool agrees = link.finding.object != kAny;
    if (wording.guessed) return agrees && !link.finding.assumed_unit && !link.statement.said->value->units.empty();
    return link.finding.comparable &&
           (agrees || !link.finding.assumed_unit || !link.statement.said->value->units.empty());
  }

  // "Anna is Tom" does not say who her manager is.
  [[nodiscard]] bool equates_things(const Link& link) const {
    const Wording& own = link.statement.sense->wordings.front();
    const auto equates = [](const Hop& hop) { return hop.kind == Hop::Kind::kSame || hop.kind == Hop::Kind::kBeside; };
    const auto is_row = [&](TermId object) { return !knowledge_.tables_of(object).empty(); };
    return std::ranges::all_of(path_.hops, equates) &&
           (own.terms[own.head].word->agent || std::ranges::any_of(link.statement.objects, is_row));
  }

  // In "an Outdoor product" the value is the row's category, so "product" does not ask for its maker.
  [[nodiscard]] bool is_another_cell(const Link& link) const {
    return link.statement.sense->relation->from_table &&
           std::ranges::any_of(link.statement.objects, [&](TermId object) {
             return !knowledge_.match({link.statement.subject, kAny, object}, 1).empty();
           });
  }

  // Of two columns, the words mean the one that they fit better. A denial must hold of all that they fit as well.
  static void keep_closest(std::vector<Link>& found) {
    if (found.size() < 2) return;
    const auto decides = [](const Link& link) {
      return link.statement.negated ||
             (link.statement.sense != nullptr &&
              (link.statement.sense->relation->from_table || link.statement.sense->relation->functional));
    };
    std::pair<std::size_t, int> closest{0, -100};
    for (const Link& link : found) {
      if (decides(link)) closest = std::max(closest, closeness(link));
    }
    std::erase_if(found, [&](const Link& link) { return closeness(link) < closest; });
    const auto fails = [](const Link& link) { return link.finding.truth != Truth::kTrue; };
    if (found.front().statement.negated && std::ranges::any_of(found, fails)) std::erase_if(found, std::not_fn(fails));
  }

  void note_rivals(Link& link, NodeId id, const Referent& meant) const {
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

  // "Dothan is in Alabama" only repeats the name "Dothan, Alabama".
  void link_qualifier(const Path& path, const Link& common) {
    const Hop& hop = path.hops.front();
    const Preposition sense = hop.sense();
    const bool is_part = path.hops.back().sense() == Preposition::kOf && hop.kind == Hop::Kind::kSame &&
                         std::ranges::any_of(path.slots, [](const Slot& slot) { return slot.word->key == "part"; });
    const bool places = is_part || hop.kind == Hop::Kind::kModifier || hop.kind == Hop::Kind::kBeside ||
                        sense == Preposition::kIn || sense == Preposition::kOf || sense == Preposition::kFrom;
    const MentionPtr& said = node(path.stops.back()).mention;
    const bool details = sense == Preposition::kWith && knowledge_.is_literal(common.statement.subject);
    if ((!places && !details) || !hop.forward || path.hops.size() > 2 || common.statement.negated ||
        common.of_variable || !said)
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
  void link_identity(const Path& path, Link link, std::vector<Link>& found) const {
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
  bool link_comparison(const Path& path, Link link, std::vector<Link>& found) const {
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

  static bool state_comparison(Statement& statement, const Measure& measure) {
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

  // The path ends in a noun or a verb.
  void link_alone(const Referent& subject) {
    if (search_ == Search::kWide) return;
    const Link common = start(path_, subject);
    std::vector<Link> found;
    for (const RelationSense* sense : domain_.senses_from(subject.term)) {
      const bool flag = sense->relation->kind == ValueKind::kBoolean;
      if (!flag && (sense->relation->kind != ValueKind::kNumber || !asks_for_some())) continue;
      const std::optional<Fit> fit = best_fit(sentence_, path_, nullptr, *sense, Target::kAlone);
      // "Has lights" is not about the weight.
      if (!fit || (!flag && fit->confidence <= confidence::kListed && fit->slots.front()->word->key != "stock"))
        continue;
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

  // "has a warranty", "is in stock"
  [[nodiscard]] bool asks_for_some() const {
    const Hop& hop = path_.hops.back();
    const bool is_stated = std::ranges::any_of(sentence_.tree.nodes, [&](const Node& other) {
      return other.kind == Node::Kind::kName && other.parent() == path_.stops.back();
    });
    const bool in_stock = hop.sense() == Preposition::kIn &&
                          std::ranges::any_of(path_.slots, [](const Slot& slot) { return slot.word->key == "stock"; });
    const bool has = hop.kind == Hop::Kind::kHas || hop.sense() == Preposition::kWith ||
                     (hop.preposition != nullptr && hop.preposition->key == "without");
    return hop.forward && !is_stated && (has || in_stock);
  }

  // In "the book X is a paperback" and "the region of X, Y" the noun is taken.
  [[nodiscard]] bool has_another_name(Tie tie) const {
    return std::ranges::any_of(sentence_.tree.nodes, [&](const Node& other) {
      return other.kind == Node::Kind::kName && other.parent() == path_.stops.back() &&
             other.attachments.front().tie == tie && &other != &node(path_.stops.front());
    });
  }

  // "Paris is the capital" and "where French is a language" are about something's capital and language.
  [[nodiscard]] bool asks_whose(const Node& noun, const Word& head) const {
    const NodeId verb = path_.hops.front().verb;
    if (!domain_.vocabulary().has(head)) return false;
    if (verb == kNothing) return head.base == "capital" && noun.determiner == Role::kDefinite;
    if (!node(verb).finite) return false;
    const Role next = noun.last + 1 < sentence_.items.size() ? sentence_.items[noun.last + 1].role() : Role::kContent;
    if (next == Role::kRelative || next == Role::kWhere) return false;
    return noun.determiner != Role::kIndefinite || !node(verb).antecedents.empty();
  }

  void link_kind(Link link, std::vector<Link>& found) const {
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

  const Domain& domain_;
  const knowledge::Knowledge& knowledge_;
  const Sentence& sentence_;
  const Path& path_;
  Search search_;
  std::vector<Link>& links_;
};

}  // namespace

void add_links(const Domain& domain, const Sentence& sentence, const Path& path, Search search,
               std::vector<Link>& links) {
  LinkFinder(domain, sentence, path, search, links).run();
}

}  // namespace warrant::claims
