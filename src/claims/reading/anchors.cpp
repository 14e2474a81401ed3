// The rows that a clause may be about: those that it names, those of earlier text, or any of a table.
#include <algorithm>
#include <set>
#include <utility>

#include "base/text.h"
#include "claims/confidence.h"
#include "claims/reading/cues.h"
#include "claims/reading/draft.h"

namespace warrant::claims {
namespace {

constexpr float kPerStepBack = 0.15F;
constexpr std::size_t kMostTablesTried = 12;

bool is_pronoun(const Item& item) {
  return item.role() == Role::kPronoun || item.role() == Role::kPluralPronoun || item.role() == Role::kPossessive;
}

Formula whole_set(const Referent& referent) { return set_of(referent.base, referent.conditions); }

// "Ada's system" is her row of a table of customers' projects. "The repair" is no product, whatever was said before.
bool stands_for_a_record(const Vocabulary& vocabulary, const Table& table, const Clause& clause, int at) {
  const Item& item = clause.item(at);
  const bool describes =
      clause.item(at + 1).is_content_word() && clause.position(at + 1).phrase == clause.position(at).phrase;
  if (!item.has(Tag::kRecord) || item.instead_of || describes || clause.item(at - 1).word_is(Preposition::kTo) ||
      vocabulary.has_word(*item.word))
    return false;
  const TableWords& words = vocabulary.of(table);
  if (words.of_people) return item.has(Tag::kTenure);
  return words.has_customers || table.column_with(ColumnRole::kName) == nullptr;
}

class AnchorFinder {
 public:
  AnchorFinder(const Scene& scene, const Clause& clause)
      : scene_(scene), clause_(clause), catalog_(scene.vocabulary.catalog()) {}

  std::vector<Anchor> run() && {
    for (int at = 0; at < clause_.size(); ++at) add_named(at);
    const Bits pronouns = clause_.where([](const Item& item) { return is_pronoun(item) || item.referent; });
    const int pronoun = first_of(pronouns);
    if (clause_.item(pronoun).referent) {
      add_earlier(*clause_.item(pronoun).referent, pronoun, 0);
    } else {
      float step = 0;
      const bool are_several = clause_.item(pronoun).role() == Role::kPluralPronoun && add_gathered(pronoun);
      for (const ReferentPtr& referent : scene_.discourse.referents) {
        if (!referent || are_several) break;
        add_earlier(*referent, pronoun, step);
        step += referent->table == nullptr ? cost::kBareWording : kPerStepBack;
      }
    }
    const bool is_lost = !scene_.discourse.referents.empty() && !scene_.discourse.referents.front();
    for (const Table* table : likely_tables()) add_table(*table, is_lost ? -1 : pronoun);
    if (!is_lost || clause_.where([](const Item& item) { return item.is_optional; }) != 0)
      add_focus(scene_, clause_, pronoun, anchors_);
    add_classes();
    return std::move(anchors_);
  }

 private:
  void add_named(int at) {
    const MentionPtr& mention = clause_.item(at).mention;
    if (!mention) return;
    std::set<const Table*> seen;
    for (const NamedRow& row : mention->rows) {
      // "1002 orders" counts them.
      const bool counts = mention->is_number() && clause_.item(at + 1).word && clause_.item(at + 1).word->plural &&
                          clause_.position(at + 1).place != Place::kVerb;
      if (counts || !seen.insert(row.table).second) continue;
      Anchor anchor{.referent = *referent_named(scene_.vocabulary, mention, row.table), .at = at, .items = bit(at)};
      anchor.cost = (among(clause_.subject(), at) ? 0 : 2 * cost::kTie) +
                    (clause_.item(at).is_optional ? cost::kUnsaidWord : 0) + recency_of(row.table);
      for (const ReferentPtr& earlier : scene_.discourse.referents) {
        if (earlier && earlier->table == row.table && row.table != nullptr && !anchor.referent.single &&
            (!earlier->name || earlier->terms == anchor.referent.terms))
          anchor.referent.conditions = earlier->conditions;
      }
      anchors_.push_back(anchor);
      add_joined(anchor);
    }
  }

  // Of two tables that have the name, the one under discussion is meant.
  [[nodiscard]] float recency_of(const Table* table) const {
    const auto is_near = [&](const ReferentPtr& earlier) {
      return earlier && earlier->table != nullptr && table != nullptr &&
             (earlier->table == table || std::ranges::count(table->columns, earlier->table, &Column::refers_to) != 0);
    };
    const std::vector<ReferentPtr>& earlier = scene_.discourse.referents;
    return earlier.empty() || is_near(earlier.front()) ? 0 : 2 * cost::kTie;
  }

  // "Ravi's manager", "the chancellor of Harlow College"
  void add_joined(const Anchor& owner) {
    const Position& position = clause_.position(owner.at);
    const bool possesses =
        position.is_owner || clause_.item(owner.at).role() == Role::kPossessive || clause_.item(owner.at).is_optional;
    if (!possesses && clause_.preposition_of(owner.at) != Preposition::kOf) return;
    const int noun = position.is_owner ? last_of(clause_.phrase_of(owner.at)) + 1
                     : possesses       ? owner.at + 1
                                       : position.preposition - 1;
    if (!among(clause_.subject(), noun)) return;
    const Draft draft{&scene_, &clause_, &owner};
    for (const Measure& link : find_measures(draft, clause_.phrase_of(noun), -1, true)) {
      const Column* column = link.column;
      if (column == nullptr || link.items == 0 || link.cost >= cost::kUntoldWord ||
          (column->table != nullptr && column->refers_to == nullptr) ||
          (column->table == nullptr && column->kind != ColumnKind::kText))
        continue;
      Referent joined{.table = column->refers_to,
                      .base = formula(Op::kJoin, column, whole_set(owner.referent)),
                      .single = owner.referent.single};
      anchors_.push_back({std::move(joined), last_of(link.items), link.items | owner.items,
                          owner.cost + link.cost + cost::kThroughJoin, owner.inherited});
    }
  }

  // The rows that a list has just named, one by one.
  bool add_gathered(int pronoun) {
    const std::vector<ReferentPtr>& rows = scene_.discourse.gathered;
    if (rows.size() < 2) return false;
    Referent all{.table = rows.back()->table,
                 .base = {.op = Op::kNamed, .table = rows.back()->table},
                 .name = rows.back()->name,
                 .several = true};
    std::vector<std::string> names;
    for (const ReferentPtr& row : rows) {
      all.terms.push_back(row->terms.front());
      names.push_back(row->base.literal.text);
    }
    all.base.literal = {.text = join_in_words(names), .terms = all.terms};
    anchors_.push_back(
        {.referent = std::move(all), .at = pronoun, .items = bit(pronoun), .inherited = true, .is_gathered = true});
    return true;
  }

  void add_earlier(const Referent& referent, int pronoun, float step) {
    const float price = step + (pronoun >= 0 ? 0 : cost::kDerivedWord + (2 * cost::kTie));
    const bool names_its_own = std::ranges::any_of(anchors_, [&](const Anchor& anchor) {
      return !anchor.inherited && anchor.referent.table == referent.table && !clause_.item(anchor.at).is_optional &&
             (clause_.main < 0 || among(clause_.subject(), anchor.at));
    });
    if (pronoun < 0 && names_its_own && referent.name) return;
    Anchor anchor{referent, pronoun, bit(pronoun), price, true};
    anchors_.push_back(anchor);
    if (pronoun >= 0) add_joined(anchor);
    if (referent.table == nullptr) return;
    // From a reservation to its flights, and from a flight to its reservation.
    for (const Table& other : catalog_.tables()) {
      for (const Column& column : other.columns) {
        if (column.refers_to != referent.table || &other == referent.table || (!referent.name && !referent.single))
          continue;
        anchors_.push_back({{.table = &other, .base = formula(Op::kReferring, &column, whole_set(referent))},
                            -1,
                            bit(pronoun),
                            price + cost::kDerivedWord + (column.source->is_parent ? 0 : cost::kUnsaidWord),
                            true});
      }
    }
  }

  // "Canada" among provinces. Without such a word, a sum or a rank is about the provinces alone.
  [[nodiscard]] bool names_a_total(const Table& totals) const {
    const Table* const parts = &catalog_.tables()[static_cast<std::size_t>(totals.source->totals_of)];
    const auto table_of = [](const Holding& holding) { return holding.column->table; };
    return std::ranges::any_of(clause_.items, [&](const Item& item) {
      return item.mention && !item.mention->is_number() &&
             std::ranges::count(item.mention->holdings, &totals, table_of) != 0 &&
             std::ranges::count(item.mention->holdings, parts, table_of) == 0;
    });
  }

  [[nodiscard]] std::vector<const Table*> likely_tables() const {
    std::vector<std::pair<int, const Table*>> ranked;
    for (const Table& table : catalog_.tables()) {
      if (table.source->totals_of >= 0 && !names_a_total(table)) continue;
      int signs = 0;
      for (const Item& item : catalog_.tables().size() > kMostTablesTried ? clause_.items : std::vector<Item>()) {
        if (item.mention)
          signs += static_cast<int>(std::ranges::count(item.mention->holdings, &table,
                                                       [](const Holding& holding) { return holding.column->table; }));
        if (item.is_content_word()) signs += static_cast<int>(std::ranges::count(table.source->nouns, item.word->base));
      }
      ranked.emplace_back(-signs, &table);
    }
    order_by(ranked, &std::pair<int, const Table*>::first);
    std::vector<const Table*> tables;
    for (std::size_t i = 0; i < std::min(ranked.size(), kMostTablesTried); ++i) tables.push_back(ranked[i].second);
    return tables;
  }

  void add_table(const Table& table, int pronoun) {
    const bool is_alone = table.rows().size() == 1 && (table.source->complete || table.source->is_supplied);
    Anchor anchor{.referent = {.table = &table, .base = rows_of(table), .single = is_alone},
                  .cost = cost::kBareWording + recency_of(&table)};
    if (row_noun(scene_.vocabulary, table, clause_, clause_.all(), false) != 0) anchor.cost -= cost::kDerivedWord;
    // The one row is "you", and a clause that names a row of another table is seldom about you.
    const bool names_another = std::ranges::any_of(anchors_, [&](const Anchor& other) {
      return !other.inherited && other.referent.name && other.referent.table != &table;
    });
    if (is_alone && names_another &&
        (clause_.subject() & (clause_.with(Role::kListener) | clause_.with(Role::kListeners))) == 0)
      anchor.cost += cost::kBareWording;
    // With one row there is nothing else that "it" could be.
    if (is_alone && pronoun >= 0 && !clause_.item(pronoun).referent)
      std::tie(anchor.at, anchor.items) = std::pair(pronoun, bit(pronoun));
    anchors_.push_back(std::move(anchor));
  }

  // "three cities", in a graph.
  void add_classes() {
    if (catalog_.predicates().empty() && !catalog_.tables().empty()) return;
    each_of(clause_.where([](const Item& item) { return item.is_content_word(); }), [&](int at) {
      for (const TermId term : catalog_.knowledge().named(clause_.item(at).word->base)) {
        if (!catalog_.knowledge().is_class(term) || !catalog_.tables_of(term).empty()) continue;
        Formula instances{.op = Op::kInstances,
                          .literal = {.text = catalog_.knowledge().display(term), .terms = {term}}};
        anchors_.push_back(
            {.referent = {.base = std::move(instances)}, .at = at, .items = bit(at), .cost = cost::kByUnitAlone});
      }
    });
  }

  const Scene& scene_;
  const Clause& clause_;
  const Catalog& catalog_;
  std::vector<Anchor> anchors_;
};

}  // namespace

ReferentPtr referent_named(const Vocabulary& vocabulary, const MentionPtr& name, const Table* table) {
  Referent referent{.table = table, .name = name};
  double surest = 0;
  for (const Candidate& candidate : name->candidates) {
    const auto is_it = [&](const NamedRow& row) { return row.term == candidate.term && row.table == table; };
    if (std::ranges::none_of(name->rows, is_it) || candidate.confidence < surest) continue;
    surest = candidate.confidence;
    referent.terms.push_back(candidate.term);
  }
  referent.single = referent.terms.size() == 1;
  referent.base = {
      .op = Op::kNamed,
      .table = table,
      .literal = {.text = referent.single ? vocabulary.knowledge().display(referent.terms.front()) : name->text,
                  .terms = referent.terms}};
  return std::make_shared<const Referent>(std::move(referent));
}

Bits row_noun(const Vocabulary& vocabulary, const Table& table, const Clause& clause, Bits allowed, bool or_wider) {
  const TableWords& words = vocabulary.of(table);
  Bits best = 0;
  each_of(allowed, [&](int at) {
    const Item& item = clause.item(at);
    if (!item.is_content_word() || item.mention || clause.position(at).place == Place::kVerb) return;
    for (const std::vector<WordPtr>& noun : words.nouns) {
      const int begin = at + 1 - static_cast<int>(noun.size());
      int next = begin;
      const auto is_next = [&](const WordPtr& word) {
        const int own = next++;
        const WordPtr& said = clause.item(own).word;
        // "Open jobs" are not "opening"s.
        return among(allowed, own) && said &&
               (word->inflection != Inflection::kIng || said->key.starts_with(word->key)) && same_lemma(*said, *word);
      };
      if (begin >= 0 && std::ranges::all_of(noun, is_next) && std::popcount(bits(begin, at + 1)) > std::popcount(best))
        best = bits(begin, at + 1);
    }
    const bool is_wider = is_among(*item.word, words.wider) || item.has(Tag::kAnything) ||
                          stands_for_a_record(vocabulary, table, clause, at) ||
                          (words.of_people && item.word->base == "person") ||
                          (words.of_people && item.word->key == "people");
    if (best == 0 && or_wider && is_wider) best = bit(at);
  });
  return best;
}

NounFit is_a_class_noun(const Draft& draft, int at) {
  const Item& item = draft.item(at);
  const Vocabulary& vocabulary = draft.vocabulary();
  if (draft.table() == nullptr || !item.is_content_word() || item.mention || item.instead_of ||
      item.word->entry.noun == 0 || item.has(Tag::kPromise) || item.has(Tag::kHead) ||
      draft.clause->position(at).place == Place::kVerb || vocabulary.has_word(*item.word))
    return NounFit::kNone;
  const TableWords& words = vocabulary.of(*draft.table());
  if (std::ranges::any_of(words.senses, [&](std::string_view sense) { return is_kind_of(sense, *item.word); }))
    return NounFit::kLikely;
  // Some of the rows have it in their names, so it is not the word for all.
  const knowledge::Knowledge& knowledge = vocabulary.knowledge();
  const auto says_what_a_row_is = [&](TermId cell) {
    return std::ranges::any_of(draft.table()->columns, [&](const Column& column) {
      return (column.role == ColumnRole::kName || column.role == ColumnRole::kCategory) &&
             knowledge.occurs_in(*draft.table()->source, column.relation->id, cell);
    });
  };
  const bool is_in_a_cell = std::ranges::any_of(knowledge.with_word(item.word->base), says_what_a_row_is);
  return !is_in_a_cell && words.of_people == item.word->entry.person && !words.of_facts &&
                 vocabulary.is_a_trade_word(*item.word)
             ? NounFit::kPossible
             : NounFit::kNone;
}

bool take_class_noun(Draft& draft, int at) {
  const int noun = last_of(draft.clause->phrase_of(at));
  const NounFit fit =
      among(draft.used, noun) || (draft.table() != nullptr &&
                                  row_noun(draft.vocabulary(), *draft.table(), *draft.clause, bit(noun), true) != 0)
          ? NounFit::kNone
          : is_a_class_noun(draft, noun);
  if (fit == NounFit::kNone) return false;
  draft.used |= bit(noun);
  draft.cost += cost::kByValueAlone;
  draft.confidence = std::min(draft.confidence, confidence::kAssumed);
  draft.is_unsure = draft.is_unsure || fit == NounFit::kPossible;
  return true;
}

bool is_in_the_title(const Draft& draft, int at) {
  const Mention& mention = *draft.item(at).mention;
  if (draft.table() == nullptr || !mention.holdings.empty() || (mention.value && !mention.value->could_be_year))
    return false;
  const std::vector<WordPtr>& title = draft.vocabulary().of(*draft.table()).title;
  return std::ranges::all_of(words_of(mention.text), [&](const WordPtr& word) { return is_among(*word, title); });
}

std::vector<Anchor> anchors_of(const Scene& scene, const Clause& clause) { return AnchorFinder(scene, clause).run(); }

}  // namespace warrant::claims
