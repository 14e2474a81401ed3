#include "claims/matching/fit.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "claims/confidence.h"
#include "claims/matching/term_match.h"

namespace warrant::claims {
namespace {

using HopKind = Hop::Kind;

// The seat that a verb gives to a phrase.
enum class Seat : std::uint8_t { kAgent, kPatient, kOblique };

bool names_the_act(const Word& noun, const Word& verb) {
  const auto ends_with = [&](std::string_view suffix) { return noun.base.ends_with(suffix); };
  return verb.key.starts_with(noun.base) ||
         std::ranges::any_of(std::array{"ion", "ment", "nce", "ncy", "ing", "ly"}, ends_with);
}

bool is_neutral(Preposition sense) { return sense != Preposition::kMarked && sense != Preposition::kThan; }

// Checks that the grammar of a path puts X and Y where a wording has them, and that nothing else on it matters.
class PathMatch {
 public:
  PathMatch(const Sentence& sentence, const Path& path, const RelationSense& sense, const Wording& wording,
            Target target, TermMatch& terms)
      : sentence_(sentence),
        path_(path),
        sense_(sense),
        wording_(wording),
        target_(target),
        terms_(terms),
        head_(terms.head) {}

  bool run() {
    if (head_ != nullptr && head_->aside && target_ != Target::kValue) return false;
    // A charger is no charge.
    if (head_ != nullptr && target_ != Target::kThing && head_->word->agent && !named_head().agent &&
        node(head_->node).kind == Node::Kind::kNoun && !same_lemma(*head_->word, named_head()))
      return false;
    if (wording_.guessed && !may_be_guessed()) return false;
    // What "was shipped" may since have been delivered.
    const NodeId verb = path_.hops.front().verb;
    const MentionPtr& value = node(path_.stops.back()).mention;
    if (head_ == nullptr && verb != kNothing && node(verb).past && value && value->text.ends_with("ed"))
      terms_.fit.loose = true;
    if (wording_.form == Wording::Form::kBare) {
      const Fit untried = terms_.fit;
      // From the far end: in "X is a Y product" the noun describes X.
      for (std::size_t core = path_.hops.size(); core-- > 0;) {
        if (is_bare_core(path_.hops[core]) && explains_the_rest(core, core + 1)) return true;
        terms_.fit = untried;
      }
      return false;
    }
    const auto stop = std::ranges::find(path_.stops, head_->node);
    const auto hop = std::ranges::find(path_.hops, head_->node, &Hop::verb);
    if (hop != path_.hops.end()) {
      const auto core = static_cast<std::size_t>(hop - path_.hops.begin());
      return is_verb_core(*hop) && explains_the_rest(core, core + 1);
    }
    if (stop == path_.stops.end())
      return explains_the_rest(path_.hops.size() - 1, path_.hops.size()) && suits_a_value();
    const auto at = static_cast<std::size_t>(stop - path_.stops.begin());
    if (target_ != Target::kThing)
      return suits_a_value() && explains_the_rest(at - 1, std::min(at + 1, path_.hops.size()));
    return is_noun_core(at) && explains_the_rest(at - 1, at + 1);
  }

 private:
  [[nodiscard]] const Node& node(NodeId id) const { return sentence_.tree.nodes[id]; }
  [[nodiscard]] const Word& named_head() const { return *wording_.terms[wording_.head].word; }

  [[nodiscard]] bool leads_to_value(const Hop& hop) const {
    return !is_neutral(hop.sense()) ? spells_out(*hop.preposition) : wording_.takes(hop.sense());
  }

  [[nodiscard]] bool spells_out(const Word& preposition) const {
    return is_among(preposition, wording_.marked) || is_among(preposition, sense_.wordings.front().marked) ||
           (preposition.key == "without" && target_ == Target::kAlone);
  }

  // With no column named, "Milo is a fish" must not be read as his allergy, nor "Dr Amin's dog" as his vet.
  [[nodiscard]] bool may_be_guessed() const {
    const Node& value = node(path_.stops.back());
    if (target_ != Target::kThing || !value.mention) return true;
    const Hop::Kind kind = path_.hops.back().kind;
    if (kind == HopKind::kOwner || is_nationality(path_.stops.back())) return false;
    const std::vector<WordPtr> words = words_of(value.mention->text);
    const bool is_noun = !words.empty() && words.back()->entry.common && words.back()->entry.adjective == 0 &&
                         !words.back()->is_participle();
    return kind == HopKind::kModifier || node(path_.stops.front()).variable ||
           (value.determiner != Role::kIndefinite && (!is_noun || !is_lower(value.mention->text.front())));
  }

  [[nodiscard]] bool is_bare_core(const Hop& hop) const {
    const bool is = wording_.takes(Preposition::kNone) && !wording_.have;
    switch (hop.kind) {
      case HopKind::kSame:
        // "X is Norwegian" says where X is from.
        if (hop.forward && wording_.takes(Preposition::kFrom) && is_nationality(path_.stops.back())) return true;
        return is && (hop.forward || hop.verb == kNothing || target_ == Target::kValue);
      case HopKind::kHas:
        return hop.forward && wording_.have;
      case HopKind::kPreposition:
        // "There are 40 people per km² in X"
        if (!hop.forward)
          return wording_.have && target_ == Target::kValue && hop.sense() == Preposition::kIn && hop.verb == kNothing;
        return (leads_to_value(hop) || (wording_.have && hop.sense() == Preposition::kWith) ||
                (is && is_variable() && (hop.sense() == Preposition::kOf || hop.sense() == Preposition::kAmong)));
      case HopKind::kVerb:  // "joined as a pilot", where another link must account for the verb
        return is && !wording_.guessed && target_ == Target::kThing && hop.sense() == Preposition::kAs && is_theme(hop);
      case HopKind::kBeside:
        // "X, a pilot" and "a Canadian, X"
        if (is &&
            (!hop.forward || node(path_.stops.back()).determiner == Role::kIndefinite || describes(path_.stops.back())))
          return target_ == Target::kThing;
        return hop.forward && (target_ == Target::kValue ? is : wording_.takes(Preposition::kIn) && !wording_.inverse);
      case HopKind::kOwner:
      case HopKind::kModifier:
        return hop.forward && !wording_.inverse && (target_ == Target::kThing || is);
      default:
        return false;
    }
  }

  // "retired" or "Mayor of Leeds", as against the "France" of "Lyon, France".
  [[nodiscard]] bool describes(NodeId id) const {
    if (!node(id).mention || node(id).mention->text.empty()) return false;
    const auto is_title = [](const WordPtr& word) {
      return word->entry.person && word->entry.common && !word->entry.place;
    };
    return is_lower(node(id).mention->text.front()) || std::ranges::any_of(words_of(node(id).mention->text), is_title);
  }
  [[nodiscard]] bool is_nationality(NodeId id) const {
    return node(id).mention && names_nationality(node(id).mention->text);
  }
  [[nodiscard]] bool is_variable() const { return node(path_.stops.front()).variable; }

  [[nodiscard]] std::pair<Seat, Seat> seats(const Hop& hop) const {
    const bool passive = node(hop.verb).passive;
    const Seat governor = passive || hop.from_object ? Seat::kPatient : Seat::kAgent;
    const Seat dependent = hop.preposition == nullptr                   ? Seat::kPatient
                           : passive && hop.sense() == Preposition::kBy ? Seat::kAgent
                                                                        : Seat::kOblique;
    return hop.forward ? std::pair(governor, dependent) : std::pair(dependent, governor);
  }

  // In "Herschel discovered Uranus in 1781" the year is the planet's.
  [[nodiscard]] bool is_theme(const Hop& hop) const {
    if (!hop.forward) return false;
    if (hop.from_object || node(hop.verb).passive || hop.preposition == nullptr) return true;
    return std::ranges::none_of(sentence_.tree.nodes, [&](const Node& other) {
      return other.is_named() && other.parent() == hop.verb && other.attachments.front().tie == Tie::kObject &&
             !(other.mention && other.mention->is_value());
    });
  }

  [[nodiscard]] bool is_verb_core(const Hop& hop) const {
    // A salary is pay, but to pay is not to have a salary.
    if (likeness(*head_->word, named_head(), true) == Likeness::kNone && !terms_.fit.opposed) return false;
    // "Pets are allowed in X"
    const bool is_its_clause =
        !hop.forward && hop.preposition != nullptr && wording_.terms.size() > 1 && hop.sense() != Preposition::kBy;
    if (target_ == Target::kAlone) return (hop.forward || is_its_clause) && !hop.from_object && keeps_its_voice(hop);
    // Who is paid $5 does not pay it.
    const bool must_be_passive = wording_.confidence == confidence::kListed &&
                                 named_head().inflection == Inflection::kPast && wording_.takes(Preposition::kNone) &&
                                 !sense_.dimension.empty();
    if (target_ == Target::kValue)
      return is_theme(hop) && suits_a_value() && (!must_be_passive || node(hop.verb).passive);
    const auto [x, y] = seats(hop);
    const bool done_by_value = x == Seat::kPatient && y == Seat::kAgent;
    if (wording_.form == Wording::Form::kNoun) {
      if (wording_.only_as_noun || named_head().has(Tag::kIntransitive)) return false;
      if (named_head().agent) return done_by_value;
      // "X is rated AAA"
      if (hop.preposition == nullptr && hop.forward && !hop.from_object && same_lemma(*head_->word, named_head()))
        return node(hop.verb).passive && named_head().inflection == Inflection::kBase;
      return is_theme(hop) &&
             (hop.sense() == Preposition::kIn || hop.sense() == Preposition::kWith || hop.sense() == Preposition::kAs);
    }
    if (wording_.form == Wording::Form::kComplement) {
      // "Author of" is "wrote".
      if (named_head().agent && wording_.takes(Preposition::kOf) && x == Seat::kAgent && y == Seat::kPatient)
        return true;
      return is_theme(hop) && y == Seat::kOblique && leads_to_value(hop);
    }
    if (wording_.takes(Preposition::kBy) && done_by_value) return true;
    if (wording_.takes(Preposition::kNone) && y == Seat::kPatient &&
        (x == Seat::kAgent || (hop.forward && x == Seat::kPatient))) {
      return x == Seat::kAgent || named_head().inflection == Inflection::kPast;
    }
    if (y != Seat::kOblique || !leads_to_value(hop)) return false;
    // Who sells to Y is not sold to Y.
    const bool is_active = named_head().inflection == Inflection::kS && wording_.confidence == confidence::kExact &&
                           !sense_.relation->from_table;
    if (is_active && (node(hop.verb).passive || hop.from_object)) return false;
    return named_head().inflection == Inflection::kPast ? is_theme(hop) : hop.forward;
  }

  // A server that is encrypted does not encrypt.
  [[nodiscard]] bool keeps_its_voice(const Hop& hop) const {
    const bool active_present = !node(hop.verb).passive && !node(hop.verb).past;
    const bool has_object = path_.stops.back() != hop.verb;
    if (wording_.terms.size() > 1 || wording_.form != Wording::Form::kVerb) return true;
    return named_head().inflection == Inflection::kPast ? !active_present && (!has_object || node(hop.verb).passive)
                                                        : !node(hop.verb).passive;
  }

  // "From", "to" and "by" change what a number means.
  [[nodiscard]] bool suits_a_value() const {
    return std::ranges::all_of(path_.hops, [&](const Hop& hop) {
      const Preposition sense = hop.sense();
      const bool directed = sense == Preposition::kFrom || sense == Preposition::kTo || sense == Preposition::kBy;
      if (target_ == Target::kAlone) return true;
      // "Available from March" says nothing of "in June".
      const bool opens_a_period = wording_.takes(Preposition::kFrom) || wording_.takes(Preposition::kMarked);
      if (sense == Preposition::kIn && &hop == &path_.hops.back() && opens_a_period &&
          !wording_.takes(Preposition::kIn))
        return false;
      return &hop != &path_.hops.back() || !hop.forward || !directed || wording_.takes(sense);
    });
  }

  // How surely the stop across `hop` is what has the noun, rather than what the noun is. `governs`: the noun does.
  [[nodiscard]] std::optional<int> holding(const Hop& hop, bool governs) const {
    const Preposition sense = hop.sense();
    switch (hop.kind) {
      case HopKind::kSame:
        return -2;
      case HopKind::kHas:
        return governs ? std::nullopt : std::optional(2);
      case HopKind::kOwner:
      case HopKind::kImplied:
        return 2;
      case HopKind::kModifier:
        return 0;
      case HopKind::kPreposition:
        if (!governs)
          return sense == Preposition::kTo ? std::nullopt : std::optional(sense == Preposition::kAs ? -2 : 2);
        if (sense == Preposition::kAs) return -1;
        if (sense == Preposition::kWith || sense == Preposition::kBy) return std::nullopt;
        return hop.verb != kNothing || sense == Preposition::kFrom ? 0 : 1;
      case HopKind::kVerb:
        return !governs ? 2 : hop.preposition == nullptr ? -1 : 0;
      default:
        return std::nullopt;
    }
  }

  bool is_noun_core(std::size_t at) {
    const Hop& near = path_.hops[at - 1];
    const Hop& far = path_.hops[at];
    const bool describes_subject = near.kind == HopKind::kSame;
    // "X (model number Y)"
    if (sense_.relation->identifies && describes_subject && near.verb == kNothing && far.kind == HopKind::kSame)
      return true;
    const bool says_whose = far.forward && far.kind != HopKind::kSame && far.kind != HopKind::kVerb;
    if (wording_.form == Wording::Form::kComplement || (wording_.form == Wording::Form::kVerb && describes_subject)) {
      const bool possessive = far.preposition == nullptr || far.sense() == Preposition::kOf;
      if (!describes_subject || !says_whose || far.kind == HopKind::kHas) return false;
      // "X is the manager of Y" for "manages", and "X is a graduate of Y" for "graduated from".
      if (wording_.form == Wording::Form::kVerb && !head_->word->is_participle()) {
        return head_->word->agent && !wording_.takes(Preposition::kBy) && !node(path_.stops[at]).words.empty() &&
               (named_head().inflection != Inflection::kPast || wording_.takes(Preposition::kNone)) &&
               (possessive || leads_to_value(far));
      }
      return leads_to_value(far) || (possessive && wording_.takes(Preposition::kOf));
    }
    if (wording_.form == Wording::Form::kVerb) {
      if (head_->word->agent != wording_.takes(Preposition::kBy) || wording_.takes(Preposition::kNone)) return false;
      // X's origin is what X originates from, but X's derivative is not what X derives from.
      if (!head_->word->agent && !names_the_act(*head_->word, named_head())) return false;
    } else if (!same_lemma(*head_->word, named_head()) && head_->word->agent != named_head().agent) {
      return false;
    }
    const std::optional<int> x = holding(near, !near.forward);
    const std::optional<int> y = holding(far, far.forward);
    const bool in_and_of = near.sense() == Preposition::kIn && far.sense() == Preposition::kOf;  // "a group of Y in X"
    if (!x || !y || (*x <= *y && !in_and_of) || *x < 0) return false;
    if (*y > 0 && (near.kind == HopKind::kImplied || (named_head().agent && near.kind == HopKind::kVerb))) return false;
    terms_.fit.loose = terms_.fit.loose || (*y >= 0 && far.kind != HopKind::kModifier);
    return true;
  }

  // The hops from `first` up to `last` are the wording's own. The others must lead on to the ends and say no more.
  bool explains_the_rest(std::size_t first, std::size_t last) {
    const std::size_t end = path_.hops.size();
    std::size_t subject_reach = 0;  // The stops up to here are the subject, and those from `object_reach` its value.
    while (subject_reach < first && is_identity(subject_reach, true)) ++subject_reach;
    std::size_t object_reach = end;
    while (target_ != Target::kAlone && object_reach > last && is_identity(object_reach - 1, false)) --object_reach;
    // With "X is 3 km long" and "X is a waterproof tent" the wording's own noun describes the subject too.
    if (target_ != Target::kThing && subject_reach == first && first < end && path_.hops[first].kind == HopKind::kSame)
      ++subject_reach;
    for (std::size_t i = 0; i < end; ++i) {
      if (!explains_hop(path_.hops[i])) return false;
    }
    for (std::size_t i = 1; i <= end; ++i) {
      if (node(path_.stops[i]).kind != Node::Kind::kNoun) continue;
      const bool of_subject = i <= subject_reach;
      const bool is_end = of_subject || (i >= object_reach && i < end);
      const bool needed = is_end && path_.hops[of_subject ? i - 1 : i].kind != HopKind::kSame;
      if (!explains_noun(path_.stops[i], is_end
                                             ? std::optional<Epithet>({nullptr, of_subject != wording_.inverse, needed})
                                             : std::nullopt))
        return false;
    }
    return explains_asides();
  }

  // "the club Y", "the Y club", "the city of Y"
  [[nodiscard]] bool is_identity(std::size_t at, bool toward_subject) const {
    const Hop& hop = path_.hops[at];
    if (hop.kind == HopKind::kSame) return true;
    const Node& noun = node(path_.stops[toward_subject ? at + 1 : at]);
    if (hop.forward == toward_subject || noun.words.empty() || hop.verb != kNothing) return false;
    const Word& word = *sentence_.items[noun.words.back()].word;
    return hop.kind == HopKind::kModifier ||
           (hop.sense() == Preposition::kOf && (word.has(Tag::kPlaceNoun) || word.has(Tag::kTransparent)));
  }

  bool take_if_idle(const Slot& slot, bool idle) {
    if (terms_.has(slot)) return true;
    if (idle || is_among(*slot.word, sense_.companions)) terms_.fit.slots.push_back(&slot);
    return terms_.has(slot);
  }

  [[nodiscard]] bool gives_it_up(const Word& verb) const {
    const auto is = [&](std::string_view key) { return same_lemma(verb, *word_for(key)); };
    const MentionPtr& said = node(path_.stops.back()).mention;
    if (!said || !said->value) return false;
    if (said->value->units.empty()) return verb.key == "using";
    return is("use") || (said->value->units.front()->is_money() && (is("pay") || is("give")));
  }

  bool explains_hop(const Hop& hop) {
    if (!is_neutral(hop.sense()) && !spells_out(*hop.preposition)) return false;
    bool explained = hop.kind != HopKind::kVerb;
    for (const Slot& slot : path_.slots) {
      if (slot.node != hop.verb) continue;
      const Word& word = *slot.word;
      const bool links =
          hop.kind == HopKind::kSame && (word.has(Tag::kNaming) || word.has(Tag::kBecoming) || word.has(Tag::kActing));
      // To have used 28 days is not to have them.
      const bool spent = target_ != Target::kThing && node(hop.verb).past && !node(hop.verb).passive &&
                         !word.has(Tag::kDroppable) && word.base != "include" && word.base != "make" &&
                         word.base != "get" && word.base != "receive";
      // Nor is to pay a salary, or to use 5 GB.
      const bool parts_with_it = target_ == Target::kValue && !node(hop.verb).passive && gives_it_up(word);
      const bool sets_a_condition = word.has(Tag::kEvent) && hop.sense() == Preposition::kWith;
      const bool beside_wording = head_ != nullptr && !parts_with_it && !sets_a_condition &&
                                  ((word.has(Tag::kLight) && !spent) || terms_.is_echo(word));
      const bool taken = take_if_idle(slot, links || beside_wording);
      explained = explained || (taken && (word.entry.verb > 0 || &slot == head_));
    }
    return head_ == nullptr && hop.kind == HopKind::kVerb ? path_.hops.size() == 1 : explained;
  }

  bool explains_noun(NodeId id, std::optional<Epithet> epithet) {
    const bool has_head = head_ != nullptr && head_->node == id;
    for (const Slot& slot : path_.slots) {
      if (slot.node != id) continue;
      const Word& word = *slot.word;
      if (word.degree != Degree::kPlain && !terms_.has(slot)) return false;  // "$5 cheaper"
      const bool last = slot.item == node(id).words.back();
      // A "part" or "stand" of X does not have X's weight.
      const bool idle = word.has(Tag::kLight) &&
                        (word.has(Tag::kDroppable) || word.entry.noun == 0 || (target_ == Target::kThing && !last) ||
                         (target_ == Target::kThing && (word.base == "part" || word.base == "member")));
      // A "used" X is another thing than X.
      const bool qualifies = epithet && !has_head && word.is_participle();
      const bool light = word.has(Tag::kTransparent) || (head_ != nullptr && idle && !qualifies &&
                                                         (has_head || !epithet || target_ != Target::kThing));
      const bool repeats =
          head_ != nullptr && terms_.is_echo(word) &&
          (target_ != Target::kThing || has_head || (epithet && !epithet->of_subject && !wording_.inverse));
      if (take_if_idle(slot, light || repeats)) continue;
      if (epithet) {
        terms_.fit.epithets.push_back({&slot, epithet->of_subject, epithet->needed && last});
      } else if (last && !has_head) {
        return false;
      }
    }
    return true;
  }

  bool explains_asides() {
    for (const Slot& slot : path_.slots) {
      if (!slot.aside) continue;
      const std::size_t item = node(slot.node).attachments[slot.aside->choice].preposition;
      const Word* preposition = item == kNothing ? nullptr : sentence_.items[item].word.get();
      if (preposition == nullptr || is_neutral(preposition->preposition) ||
          (spells_out(*preposition) && preposition->key != "without")) {
        const bool participle = node(slot.node).kind == Node::Kind::kVerb;
        take_if_idle(slot, (participle || target_ == Target::kValue) && head_ != nullptr && terms_.is_echo(*slot.word));
      } else if (terms_.has(slot)) {
        return false;
      }
    }
    return true;
  }

  const Sentence& sentence_;
  const Path& path_;
  const RelationSense& sense_;
  const Wording& wording_;
  Target target_;
  TermMatch& terms_;
  const Slot* head_;
};

// "$5 cheaper" states no price, though "cheap" is a word for one.
bool takes_a_degree(const Fit& fit) {
  return std::ranges::any_of(fit.slots, [&](const Slot* slot) {
    return slot->word->degree != Degree::kPlain &&
           std::ranges::none_of(fit.wording->terms,
                                [&](const Wording::Term& term) { return term.word->degree == slot->word->degree; });
  });
}

bool is_closer(const Fit& fit, const std::optional<Fit>& best) {
  return !best || std::pair(fit.slots.size(), fit.weight) > std::pair(best->slots.size(), best->weight);
}

}  // namespace

bool is_among(const Word& word, std::span<const WordPtr> words) {
  return std::ranges::any_of(words, [&](const WordPtr& other) { return same_lemma(word, *other); });
}

std::optional<Fit> best_fit(const Sentence& sentence, const Path& path, const Path* back, const RelationSense& sense,
                            Target target) {
  // Who is named outright is not spoken of in part.
  const Node& subject = sentence.tree.nodes[path.stops.front()];
  const bool hangs_from_a_part = path.hops.front().verb != kNothing &&
                                 sentence.tree.nodes[path.hops.front().verb].parent() != path.stops.front() &&
                                 !sentence.tree.nodes[path.hops.front().verb].finite && path.hops.front().forward;
  const bool may_mean_a_part = (subject.kind == Node::Kind::kPronoun || hangs_from_a_part) && !subject.variable &&
                               target != Target::kAlone && path.negations == 0;
  std::optional<Fit> best;
  for (const Wording& wording : sense.wordings) {
    const Path* way = wording.inverse ? back : &path;
    if (way == nullptr || (target == Target::kAlone && wording.form == Wording::Form::kBare)) continue;
    TermMatch terms({way->slots.data(), way->slots.size()}, sense, wording,
                    may_mean_a_part ? sentence.in_mind : std::span<const WordPtr>(),
                    may_mean_a_part && &sense == sentence.asked);
    if (!terms.run(target == Target::kAlone)) continue;
    if (PathMatch(sentence, *way, sense, wording, target, terms).run() && !takes_a_degree(terms.fit) &&
        is_closer(terms.fit, best))
      best = std::move(terms.fit);
  }
  return best;
}

std::optional<Fit> fit_words(std::span<const Slot> slots, const RelationSense& sense) {
  std::optional<Fit> best;
  for (const Wording& wording : sense.wordings) {
    TermMatch terms(slots, sense, wording);
    if (wording.form == Wording::Form::kBare || !terms.run(false)) continue;
    const bool whole = std::ranges::all_of(slots, [&](const Slot& slot) {
      return terms.has(slot) || slot.word->has(Tag::kLight) || slot.word->has(Tag::kVague) ||
             terms.is_echo(*slot.word) || is_among(*slot.word, sense.companions);
    });
    if (whole && is_closer(terms.fit, best)) best = std::move(terms.fit);
  }
  return best;
}

}  // namespace warrant::claims
