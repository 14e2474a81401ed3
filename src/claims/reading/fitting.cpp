#include "claims/reading/fitting.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/text.h"
#include "claims/confidence.h"

namespace warrant::claims {
namespace {

constexpr std::size_t kFitsPerValue = 4;
constexpr std::size_t kFewPredicates = 48;

bool any_unit(const StatedValue& value, const auto& test) { return std::ranges::any_of(value.units, test); }

// Whether the column holds that sort of thing at all.
bool suits_value(const Column& column, const Mention& mention) {
  if (!mention.value)
    return column.kind == ColumnKind::kText || column.refers_to != nullptr ||
           (column.table == nullptr && column.kind != ColumnKind::kDate && column.kind != ColumnKind::kNumber);
  const StatedValue& value = *mention.value;
  if (value.is_date) {
    const bool only_time = value.date.month == 0 && value.date.year == 0 && value.weekday < 0;
    if (column.kind == ColumnKind::kNumber)
      return column.role != ColumnRole::kMeasure && value.date.month == 0 && value.date.year != 0;
    return (column.kind == ColumnKind::kDate && (column.has_times || !only_time)) || column.kind == ColumnKind::kText ||
           (column.kind == ColumnKind::kTime && only_time);
  }
  if (column.kind == ColumnKind::kDate || column.period == "year") return value.could_be_year;
  // "The 2021 Civic" gives no price, and no length of time.
  if (value.could_be_year && !mention.holdings.empty() && column.role == ColumnRole::kMeasure &&
      column.table != nullptr && std::ranges::any_of(mention.holdings, [&](const Holding& holding) {
        return holding.column->table == column.table && holding.column->period == "year";
      }))
    return false;
  if (!value.units.empty() && value.units.front()->is_money() && column.traits.has(Trait::kCount) &&
      !column.traits.has(Trait::kMoney))
    return false;
  // A number that names a row is no measure of another.
  if (!mention.rows.empty() && column.role == ColumnRole::kMeasure && mention.text.size() > 4) return false;
  if (column.kind != ColumnKind::kNumber)
    return column.kind == ColumnKind::kText &&
           (column.table == nullptr || value.units.empty() || !value.units.front()->is_money());
  if (column.unit.starts_with("%") && !value.units.empty() && value.units.front()->is_money()) return false;
  if (value.units.empty() || column.dimension.empty()) return !column.computed || column.dimension.empty();
  return any_unit(value, [&](const knowledge::Unit* unit) {
    return unit->dimension == column.dimension || (column.dimension == "speed" && unit->dimension == "length/time");
  });
}

class ValueFitter {
 public:
  ValueFitter(const Draft& draft, int at, Bits values)
      : draft_(draft),
        clause_(*draft.clause),
        at_(at),
        mention_(*clause_.item(at).mention),
        others_(values & ~bit(at)) {
    find_reach();
  }

  std::vector<Fit> run() && {
    if (const Table* table = draft_.table()) {
      try_table(*table);
    }
    try_predicates();
    order_by(fits_, [words = words_to_explain(draft_)](const Fit& fit) {
      return fit.cue.cost - (3 * cost::kByUnitAlone * static_cast<float>(std::popcount(fit.cue.items & words)));
    });
    join_open_predicates();
    if (fits_.size() > kFitsPerValue) fits_.resize(kFitsPerValue);
    return std::move(fits_);
  }

 private:
  [[nodiscard]] const Position& position() const { return clause_.position(at_); }
  [[nodiscard]] bool is_figure(int at) const { return clause_.item(at).mention->value.has_value(); }

  // The words that may say what this value is: those up to the next value on either side, and its verb's.
  void find_reach() {
    Bits owned = 0;  // By another figure: the "bedrooms" of "3 bedrooms".
    each_of(others_, [&](int other) {
      if (clause_.item(other).mention->is_number() && clause_.position(other).phrase != position().phrase &&
          !among(clause_.subject(), other))
        owned |= clause_.phrase_of(other);
    });
    const int left = last_of(others_ & bits(0, at_) & ~clause_.phrase_of(at_));
    const int right = first_of(others_ & bits(at_, clause_.size()) & ~clause_.phrase_of(at_));
    reach_ = bits(left + 1, right < 0 ? clause_.size() : right);
    const bool in_subject = among(clause_.subject(), at_);
    // A later verb has values of its own.
    for (const VerbGroup& group : clause_.groups) {
      if (group.begin > at_ && !in_subject)
        reach_ &=
            bits(0, right > group.begin ? group.begin : group.end) | (right < 0 && !is_figure(at_) ? clause_.all() : 0);
    }
    if (right >= 0 && clause_.position(right).phrase != position().phrase && is_figure(right))
      reach_ &= ~clause_.phrase_of(right);
    for (const VerbGroup* group : {clause_.group(position().group), clause_.verb()}) {
      if (group != nullptr) reach_ |= bit(group->head);
    }
    const Bits figures_before = others_ & bits(0, at_) & ~clause_.subject() & clause_.where([](const Item& item) {
      return item.mention && item.mention->is_number();
    });
    if (!in_subject && figures_before == 0) reach_ |= clause_.subject();
    if (in_subject && clause_.verb() != nullptr && clause_.verb()->copula)
      reach_ |= clause_.phrase_of(clause_.verb()->end) | clause_.phrase_of(clause_.verb()->end + 2);
    // A label is for the value after its colon.
    if (in_subject && clause_.item(clause_.verb()->begin).mark == ':' && (clause_.mentions() & ~clause_.subject()) != 0)
      reach_ &= bits(0, at_);
    // In "paid its November invoice" the month is the invoice's, and not that of paying.
    const bool is_a_date =
        mention_.value && (mention_.value->is_date || (mention_.value->could_be_year && !mention_.holdings.empty()));
    if (is_a_date && draft_.table() != nullptr && at_ != last_of(clause_.phrase_of(at_)) &&
        position().preposition < 0 && (clause_.item(at_ + 1).is_content_word() || clause_.item(at_ + 1).mention) &&
        !clause_.item(at_ + 1).has(Tag::kFiller) && !clause_.item(at_ + 1).has(Tag::kStill))
      reach_ &= clause_.phrase_of(at_);
    reach_ &= ~owned & ~draft_.used;
    anywhere_ = clause_.all() & ~owned & ~draft_.used;
  }

  [[nodiscard]] bool is_held_by(const Column& column) const {
    return std::ranges::count(mention_.holdings, &column, &Holding::column) != 0 ||
           (column.refers_to != nullptr && std::ranges::count(mention_.rows, column.refers_to, &NamedRow::table) != 0);
  }

  void try_table(const Table& table) {
    if (std::ranges::count(mention_.rows, &table, &NamedRow::table) != 0 &&
        (among(draft_.other_side, at_) ||
         (draft_.anchor->referent.name ? !draft_.anchor->inherited && allows_second_name()
                                       : clause_.item(draft_.anchor->at).referent != nullptr)))
      fits_.push_back({.at = at_, .cue = {.cost = cost::kByValueAlone - cost::kExcuse}});
    const bool names_row = std::ranges::count(mention_.rows, &table, &NamedRow::table) != 0;
    for (const Column& column : table.columns) {
      if (column.is_private || (names_row && (column.role == ColumnRole::kName ||
                                              (column.role == ColumnRole::kKey &&
                                               (!draft_.anchor->referent.name || draft_.anchor->inherited ||
                                                clause_.item(draft_.anchor->at).is_carried)))))
        continue;
      try_column(column, nullptr);
      if (column.refers_to == nullptr || column.refers_to == &table) continue;
      for (const Column& further : column.refers_to->columns) {
        if (!further.is_private && (further.role != ColumnRole::kName || mention_.is_description) &&
            further.role != ColumnRole::kKey)
          try_column(further, &column);
      }
    }
    if (mention_.is_number()) {
      for (const Column& measure : draft_.vocabulary().of(table).measures) {
        if (!measure.is_private) try_column(measure, nullptr);
      }
    }
  }

  // "The Summit Tent (ST-2)"
  [[nodiscard]] bool allows_second_name() const {
    const VerbGroup* verb = clause_.group(position().group);
    const auto is_key = [](const Holding& holding) { return holding.column->role == ColumnRole::kKey; };
    return clause_.item(at_ - 1).mark == '(' || (verb != nullptr && clause_.item(verb->begin).mark == ':') ||
           std::ranges::any_of(mention_.holdings, is_key) ||
           clause_.position(draft_.anchor->at).phrase == position().phrase;
  }

  void try_predicates() {
    const Catalog& catalog = draft_.vocabulary().catalog();
    if (catalog.predicates().empty()) return;
    std::vector<const Column*> own;
    for (const TermId term : draft_.anchor->referent.terms) {
      for (const TermId relation : catalog.knowledge().relations_from(term)) own.push_back(catalog.predicate(relation));
    }
    std::vector<const Column*> all = own;
    for (const Holding& holding : mention_.holdings)
      all.push_back(holding.column->table == nullptr ? holding.column : nullptr);
    if (catalog.predicates().size() <= kFewPredicates) {
      for (const Column& predicate : catalog.predicates()) all.push_back(&predicate);
    }
    std::ranges::sort(all, {}, [](const Column* column) { return column == nullptr ? kAny : column->relation->id; });
    all.erase(std::unique(all.begin(), all.end()), all.end());
    for (const Column* predicate : all) {
      const std::size_t known = fits_.size();
      if (predicate != nullptr) try_column(*predicate, nullptr);
      if (fits_.size() == known || std::ranges::count(own, predicate) != 0 || draft_.anchor->referent.terms.empty())
        continue;
      fits_.back().cue.cost += cost::kForeignValue;
    }
  }

  void try_column(const Column& column, const Column* via) {
    const bool held = is_held_by(column);
    if (mention_.is_reason && held && via == nullptr)
      fits_.push_back({.at = at_,
                       .column = &column,
                       .cue = {.cost = cost::kBareWording, .confidence = confidence::kAssumed},
                       .loose = true});
    if (mention_.is_reason) return;
    if (mention_.is_description) return try_description(column, via, held);
    if (!held && !suits_value(column, mention_)) return;
    // When the file was made is no date of its rows.
    if (via != nullptr && column.kind == ColumnKind::kDate && column.table->rows().size() == 1 &&
        column.table->columns.size() <= 3 && column.period.empty())
      return;
    // "The 2021 Civic"
    if (mention_.value && mention_.value->could_be_year && column.role == ColumnRole::kMeasure &&
        column.table != nullptr && clause_.item(at_ + 1).mention &&
        clause_.position(at_ + 1).phrase == position().phrase && !clause_.item(at_ + 1).word)
      return;
    // "Third on the waitlist" is no length of it.
    if (mention_.is_ordinal && column.table != nullptr && column.traits.has(Trait::kCount) &&
        !column.traits.has(Trait::kRank))
      return;
    const ColumnWords& words = draft_.vocabulary().of(column);
    std::optional<Fit> best = by_itself(column, words, held);
    const auto worth = [](const Cue& cue) {
      return cue.cost - (cost::kByUnitAlone * static_cast<float>(std::popcount(cue.items)));
    };
    turned_ = 0;
    bool is_turned = false;  // The column's own words are there, the wrong way round.
    bool is_listed_so = false;
    for (const Wording& wording : words.wordings) {
      const bool is_bare = wording.form == Wording::Form::kBare;
      if (wording.polarity != 0 || (is_bare && (column.computed || !may_stand_bare(column, held)))) continue;
      std::optional<Cue> cue = find_cue(draft_, wording, reach_, anywhere_, at_);
      if (cue && cue->untold != nullptr && cue->untold->has(Tag::kTarget) && sets_a_limit(*cue->untold)) {
        cue->cost -= cost::kUntoldWord;
        cue->untold = nullptr;
      }
      // "Spun off from" is not "spun off".
      if (cue && column.table == nullptr && wording.is_own && wording.form != Wording::Form::kNoun &&
          clause_.position(cue->head).place == Place::kVerb && column.senses.front().words.ends_with(" from") &&
          (clause_.where([](const Item& item) { return item.word_is(Preposition::kFrom); })) == 0)
        continue;
      if (cue && !stands_right(draft_, wording, *cue, at_)) {
        is_turned = is_turned || (!is_bare && turns_it(wording, *cue));
        continue;
      }
      if (cue && takes_anothers_words(column, wording, *cue)) continue;
      if (!cue || !makes_sense(column, *cue) || !may_be_its_value(column, wording, *cue, held)) continue;
      // "Takes" is a wording of its own, whatever "time taken" is.
      is_listed_so = is_listed_so || (mention_.is_number() && wording.form == Wording::Form::kVerb &&
                                      wording.terms[wording.head].word->key == clause_.item(cue->head).word->key);
      // A word that heads some other column is likelier to mean that one.
      if (!is_bare && !wording.is_own && mention_.is_number() &&
          heads_another(draft_, column, *clause_.item(cue->head).word) &&
          clause_.position(cue->head).place != Place::kVerb) {
        cue->cost += cost::kForeignValue;
        cue->is_partial = true;
      }
      if (is_the_lesser_amount(column) && !wording.is_own) cue->cost += cost::kUnsaidWord;
      if (is_bare && mention_.value && !column.traits.has(Trait::kMain)) cue->cost += cost::kUnsaidWord;
      if (!best || worth(*cue) < worth(best->cue))
        best = Fit{.cue = *cue, .is_bare = is_bare, .is_own = wording.is_own};
    }
    if (!best || (is_turned && !is_listed_so && (best->cue.head < 0 || !best->is_own) &&
                  best->cue.items == (best->cue.items & turned_)))
      return;
    // Of two times, "leaves at" is not the one that merely takes "at".
    const VerbGroup* governor = clause_.group(position().group);
    if (column.kind == ColumnKind::kTime && column.table != nullptr && best->cue.head < 0 && governor != nullptr &&
        !governor->copula && !governor->have && !clause_.presents && clause_.item(governor->head).is_content_word() &&
        !clause_.item(governor->head).has(Tag::kLight) &&
        std::ranges::count(column.table->columns, ColumnKind::kTime, &Column::kind) > 1)
      return;
    if (via != nullptr && best->cue.head < 0 && mention_.is_number() && mention_.value->units.empty() &&
        column.role == ColumnRole::kMeasure)
      return;
    best->at = at_;
    best->column = &column;
    best->via = via;
    if (via != nullptr) best->cue.cost += cost::kThroughJoin;
    const bool is_typed = mention_.value && column.kind != ColumnKind::kText;
    if (!held && !is_typed) best->cue.cost += cost::kForeignValue;
    if (column.computed && !best->is_own) best->cue.cost += cost::kDerivedWord;
    if (mention_.is_number() && !mention_.value->units.empty() && mention_.value->units.front()->is_money() &&
        !column.traits.has(Trait::kMoney) && column.table != nullptr)
      best->cue.cost += cost::kBareWording;
    // A row that is named is what a reference refers to, whatever the words for it.
    if (held && column.refers_to != nullptr && via == nullptr && best->cue.head < 0 && among(clause_.subject(), at_) &&
        clause_.position(at_).preposition < 0)
      best->cue.cost -= cost::kDerivedWord;
    const auto is_a_target = [](const WordPtr& word) { return word->has(Tag::kTarget); };
    if (mention_.is_number() && column.table != nullptr && (best->cue.items & clause_.with(Tag::kTarget)) == 0 &&
        best->cue.head < 0 && mention_.value->bound == Bound::kExact &&
        std::ranges::any_of(words_of(column.senses.front().words), is_a_target))
      best->cue.cost += cost::kForeignValue;
    if (column.traits.has(Trait::kBuying) && best->cue.head >= 0 &&
        clause_.position(best->cue.head).place == Place::kVerb)
      best->cue.cost += cost::kByUnitAlone;
    if (column.kind == ColumnKind::kDate && mention_.value && mention_.value->is_date &&
        mention_.value->date.month == 0 && mention_.value->date.second >= 0)
      best->cue.cost += cost::kExcuse + cost::kTie;
    if (&column == draft_.scene->discourse.column) best->cue.cost -= 2 * cost::kTie;
    if (!held && best->is_bare && !is_typed) best->loose = column.table == nullptr ? false : mention_.is_unknown();
    best->loose = best->loose || mention_.is_relative || (!held && column.role == ColumnRole::kText) ||
                  (mention_.value && column.kind == ColumnKind::kText && mention_.value->is_date &&
                   (!held || mention_.value->weekday >= 0));
    // A name that is written out may be what a code stands for.
    if (!held && mention_.is_unknown() && column.holds_codes && contains(mention_.text, " ")) best->loose = true;
    if (!held && !mention_.holdings.empty() && !mention_.is_number() && column.table != nullptr) {
      // "Q1" is the quarter that a table has, before it is three months of some date.
      if (is_typed) best->cue.cost += cost::kBareWording;
      // A value of another column is a likely slip only if the two are of a kind. Otherwise the reading is the fault.
      const auto is_alike = [&](const Holding& holding) { return are_of_a_kind(*holding.column, column); };
      best->loose = best->loose || (!is_typed && std::ranges::none_of(mention_.holdings, is_alike));
    }
    fits_.push_back(std::move(*best));
  }

  // Some words of a cell may say which row is meant, but they state nothing by themselves.
  void try_description(const Column& column, const Column* via, bool held) {
    const Bits phrase = clause_.phrase_of(at_);
    const Bits marks = clause_.with(Role::kDefinite) | clause_.with(Role::kPossessive) |
                       clause_.with(Role::kListeners) | clause_.with(Role::kSpeakers);
    const bool is_definite = (phrase & marks & bits(0, at_)) != 0 || clause_.item(first_of(phrase) - 1).mark == '\'';
    // "Three unlimited plans", "$70 on whitening"
    const bool narrows =
        column.role != ColumnRole::kText && !draft_.anchor->referent.name &&
        (row_noun(draft_.vocabulary(), *draft_.table(), clause_, phrase & bits(at_ + 1, clause_.size()), true) != 0 ||
         (position().preposition == at_ - 1 && at_ == last_of(phrase)));
    const bool is_a_name = is_upper(mention_.text.front()) && at_ > 0 && column.role != ColumnRole::kText;
    // "The Summit Tent's bag" is not the tent, whatever its notes say of a bag.
    const bool is_a_part = draft_.anchor->referent.single &&
                           (among(clause_.subject(), at_) || column.role == ColumnRole::kText) &&
                           (at_ > draft_.anchor->at || draft_.anchor->inherited ||
                            clause_.position(draft_.anchor->at).phrase != position().phrase);
    // "Union Station" is not Union Plaza, and a hall is not the street that is called after it.
    const Item& next = clause_.item(at_ + 1);
    const bool goes_on =
        is_a_name && next.is_content_word() && !next.is_carried && is_upper(draft_.scene->text[next.span.begin]);
    const bool is_a_street =
        is_a_name && draft_.anchor->referent.name && column.traits.has(Trait::kPlace) &&
        std::ranges::any_of(mention_.holdings, [&](const Holding& holding) {
          return holding.column == &column && is_digit(draft_.vocabulary().knowledge().display(holding.term)[0]);
        });
    if (!held || is_a_part || goes_on || is_a_street || !(is_definite || is_a_name || narrows) ||
        clause_.preposition_of(at_) >= Preposition::kThan)
      return;
    const float price = cost::kByUnitAlone + (via != nullptr ? cost::kThroughJoin : 0) +
                        (column.role == ColumnRole::kText ? cost::kBareWording : 0);
    fits_.push_back({.at = at_,
                     .column = &column,
                     .via = via,
                     .cue = {.cost = price, .confidence = confidence::kAssumed},
                     .loose = !among(clause_.subject(), at_) && position().preposition < 0});
  }

  // Whether a wording that does not fit says that the clause has the column the wrong way round.
  bool turns_it(const Wording& wording, const Cue& cue) {
    const Word& head = *wording.terms[wording.head].word;
    const Item& said = clause_.item(cue.head);
    const bool is_the_very_word = same_lemma(head, *said.word);
    const bool by_its_doer =
        !mention_.value && wording.is_own && (wording.takes(Preposition::kBy) || head.agent) &&
        (is_the_very_word ||
         (draft_.table() != nullptr && (clause_.position(cue.head).place == Place::kVerb || said.word->agent)));
    const bool by_its_voice = mention_.is_number() && is_the_very_word && head.inflection == Inflection::kPast &&
                              said.word->inflection == Inflection::kS &&
                              clause_.position(cue.head).place == Place::kVerb;
    const bool by_its_preposition =
        wording.is_own && is_the_very_word && wording.form != Wording::Form::kNoun &&
        (wording.takes(Preposition::kFrom) || (draft_.table() == nullptr && wording.takes(Preposition::kTo)));
    if (by_its_doer || by_its_voice || by_its_preposition) turned_ |= by_its_voice ? clause_.all() : cue.items;
    return by_its_doer || by_its_voice || by_its_preposition;
  }

  // "Sale price" is not the price where a column is headed so, and "open jobs" are no openings.
  [[nodiscard]] bool takes_anothers_words(const Column& column, const Wording& wording, const Cue& cue) const {
    if (column.table == nullptr || cue.head < 0 || column.role != ColumnRole::kMeasure) return false;
    const Word& head = *clause_.item(cue.head).word;
    const bool describes = clause_.position(cue.head).place == Place::kSubject &&
                           cue.head != last_of(clause_.phrase_of(cue.head)) && !wording.is_own;
    const VerbGroup* verb = clause_.group(clause_.position(cue.head).group);
    const bool is_its_verb = verb != nullptr && verb->head == cue.head && !verb->passive && at_ == verb->end;
    if (!is_its_verb && (describes || head.key != wording.terms[wording.head].word->key) && is_a_status(draft_, head))
      return true;
    // "Closed rentals" are rows, and not the column of rental charges.
    if (head.plural && head.key != wording.terms[wording.head].word->key &&
        clause_.position(cue.head).place == Place::kSubject && at_ > cue.head && !head.has(Tag::kHead) &&
        !column.traits.has(Trait::kMain) &&
        row_noun(draft_.vocabulary(), *column.table, clause_, bit(cue.head), false) != 0)
      return true;
    const WordPtr& before = clause_.item(cue.head - 1).word;
    return before && std::ranges::any_of(column.table->columns, [&](const Column& other) {
             return &other != &column && other.senses.front().words == before->key + " " + head.key &&
                    other.senses.front().words != column.senses.front().words;
           });
  }

  // "Up to 10" gives a maximum.
  [[nodiscard]] bool sets_a_limit(const Word& word) const {
    return mention_.value && mention_.value->bound == (word.has(Tag::kMore)   ? Bound::kAtMost
                                                       : word.has(Tag::kLess) ? Bound::kAtLeast
                                                                              : Bound::kBetween);
  }

  [[nodiscard]] bool are_of_a_kind(const Column& one, const Column& other) const {
    const auto last_word = [](const Column& column) {
      return column.senses.front().words.substr(column.senses.front().words.rfind(' ') + 1);
    };
    if (one.table == nullptr || (one.traits.has(Trait::kPerson) && other.traits.has(Trait::kPerson)) ||
        (last_word(one) == last_word(other) && !word_for(last_word(one))->has(Tag::kHead)))
      return true;
    constexpr std::size_t kRowsCompared = 64;
    const Catalog& catalog = draft_.vocabulary().catalog();
    const std::vector<std::string> mine = catalog.sample_of(one, kRowsCompared);
    const std::vector<std::string> theirs = catalog.sample_of(other, kRowsCompared);
    const bool are_ends = one.table == other.table && one.traits.has(Trait::kPlace) &&
                          other.traits.has(Trait::kPlace) &&
                          !contains(one.senses.front().words + other.senses.front().words, " ");
    return std::ranges::find_first_of(mine, theirs) != mine.end() ||
           (are_ends && !mine.empty() && !theirs.empty() &&
            (mine.front().size() <= 3) == (theirs.front().size() <= 3) &&
            std::ranges::none_of(mine.front() + theirs.front(), is_digit));
  }

  // Beside an order's total, its unit price is not what it costs.
  [[nodiscard]] static bool is_the_lesser_amount(const Column& column) {
    const auto is_a_total = [](const Column& other) {
      return other.traits.has(Trait::kMoney) && other.traits.has(Trait::kMain) && !other.traits.has(Trait::kRate);
    };
    return column.table != nullptr && column.traits.has(Trait::kMoney) && column.traits.has(Trait::kRate) &&
           std::ranges::any_of(column.table->columns, is_a_total);
  }

  [[nodiscard]] bool may_be_its_value(const Column& column, const Wording& wording, const Cue& cue, bool held) const {
    const bool is_verb = clause_.position(cue.head).place == Place::kVerb;
    const bool is_plain_number =
        mention_.is_number() && mention_.value->units.empty() && !mention_.value->could_be_year;
    if (wording.is_headless && is_plain_number && column.traits.has(Trait::kMoney)) return false;
    // "Seven courses are open for enrolment" gives no enrolment of seven.
    const int counted = last_of(clause_.phrase_of(at_));
    if (column.table != nullptr && is_plain_number && !mention_.is_ordinal && counted > at_ &&
        among(clause_.subject(), at_) && clause_.item(counted).is_content_word() &&
        clause_.item(counted).word->plural && !among(clause_.phrase_of(at_), cue.head) &&
        (column.traits.has(Trait::kMoney) ||
         std::ranges::any_of(draft_.vocabulary().catalog().tables(), [&](const Table& table) {
           return row_noun(draft_.vocabulary(), table, clause_, clause_.phrase_of(at_) & bits(at_, clause_.size()),
                           false) != 0;
         })))
      return false;
    // "Five cases" is no quantity of a case.
    const std::string& header = column.senses.front().words;
    if (is_plain_number && cue.head == at_ + 1 && clause_.item(cue.head).word->plural &&
        column.traits.has(Trait::kRate) && header.starts_with(clause_.item(cue.head).word->base + " ") &&
        !column.traits.has(Trait::kCount))
      return false;
    // "Two orders" counts what follows it.
    if (is_plain_number && cue.head > at_ && clause_.position(cue.head).phrase == position().phrase &&
        !mention_.is_ordinal && column.table != nullptr) {
      const bool is_the_row = (!wording.is_own || wording.terms[wording.head].word->is_participle()) &&
                              row_noun(draft_.vocabulary(), *draft_.table(), clause_, bit(cue.head), false) != 0;
      if (is_the_row || column.traits.has(Trait::kMoney) ||
          (column.role != ColumnRole::kMeasure && clause_.item(cue.head).word->plural))
        return false;
    }
    if (held || (mention_.value && column.kind != ColumnKind::kText)) return true;
    // A value that the column lacks needs words that leave no doubt.
    if (position().is_owner || clause_.item(at_).word || clause_.item(at_).is_optional ||
        (column.table != nullptr && column.role == ColumnRole::kName && mention_.value))
      return false;
    if (column.table == nullptr || wording.form == Wording::Form::kBare) return true;
    const bool is_the_row = row_noun(draft_.vocabulary(), *draft_.table(), clause_, bit(cue.head), false) != 0;
    if (mention_.value)
      return !is_verb && !is_the_row && (wording.is_own || column.traits.has(Trait::kId)) &&
             (cue.head < at_ || mention_.value->is_date);
    return is_verb || (!is_the_row && column.role != ColumnRole::kStatus) ||
           clause_.position(cue.head).phrase != position().phrase;
  }

  // "For $5" and "to Rome" may pick a column, but "in 5" and "is Zorg" do not.
  [[nodiscard]] bool may_stand_bare(const Column& column, bool held) const {
    // In a graph, "300 employees in Oslo" says where the employees are.
    const int before = last_of(others_ & bits(0, at_));
    if (column.table == nullptr && before >= 0 && clause_.item(before).mention->is_number() &&
        position().preposition == before + 2)
      return false;
    // "A warranty for $499"
    if (before >= 0 && mention_.is_number() && clause_.item(before).mention->is_number() &&
        !clause_.item(before).mention->value->units.empty() && clause_.preposition_of(at_) == Preposition::kFor &&
        position().preposition == before + 2 && clause_.position(before).place == Place::kObject)
      return false;
    // Whoever an order was "delivered by" did the delivering.
    const VerbGroup* governor = clause_.group(position().group);
    if (!mention_.value && clause_.preposition_of(at_) == Preposition::kBy && governor != nullptr &&
        clause_.item(governor->head).word && column.traits.has(Trait::kPerson) &&
        is_a_status(draft_, *clause_.item(governor->head).word))
      return false;
    if (held) return true;
    if (!mention_.value) {
      const Preposition own = clause_.preposition_of(at_);
      return column.table == nullptr ? !mention_.is_unknown()
                                     : own == Preposition::kFrom || own == Preposition::kTo || own == Preposition::kBy;
    }
    if (column.kind == ColumnKind::kText) return false;
    if (mention_.value->is_date || column.kind == ColumnKind::kDate || column.role == ColumnRole::kPeriod)
      return column.is_dated() || mention_.value->could_be_year;
    return mention_.value->units.empty()
               ? clause_.position(at_).place == Place::kComplement && std::popcount(clause_.phrase_of(at_)) == 1 &&
                     !column.traits.has(Trait::kMoney)
               : has_its_dimension(column);
  }

  [[nodiscard]] bool has_its_dimension(const Column& column) const {
    return any_unit(*mention_.value, [&](const knowledge::Unit* unit) {
      const knowledge::Unit* own = knowledge::find_unit(column.unit);
      // Minutes on the telephone are no contract of twelve months.
      constexpr double kFarApart = 5000;
      if (own != nullptr && own->dimension == "time" && unit->dimension == "time" &&
          std::max(own->scale / unit->scale, unit->scale / own->scale) > kFarApart)
        return false;
      return unit->dimension == column.dimension || (own != nullptr && own->dimension == unit->dimension) ||
             (unit->dimension == "ratio" && column.traits.has(Trait::kShare));
    });
  }

  [[nodiscard]] bool makes_sense(const Column& column, const Cue& cue) const {
    const VerbGroup* verb =
        clause_.position(cue.head).place == Place::kVerb ? clause_.group(clause_.position(cue.head).group) : nullptr;
    // What has happened is not shown by the date for which it was planned.
    // "Planned for" is no date on which something happened.
    if (clause_.item(clause_.group(position().group) == nullptr ? -1 : clause_.group(position().group)->head)
            .has(Tag::kExpected) &&
        column.kind == ColumnKind::kDate && !column.traits.has(Trait::kPlanned) && column.table != nullptr &&
        std::ranges::any_of(column.table->columns,
                            [](const Column& other) { return other.traits.has(Trait::kPlanned); }))
      return false;
    if (column.traits.has(Trait::kPlanned) && verb != nullptr && verb->tense == Tense::kPast &&
        (cue.items & clause_.with(Tag::kExpected)) == 0)
      return false;
    // The circumstances of one occasion are no facts of their own: "joined at the age of 34".
    const VerbGroup* governor = clause_.group(position().group);
    if (governor != nullptr && clause_.item(governor->head).has(Tag::kEvent) && !among(cue.items, governor->head) &&
        position().preposition >= 0 && others_ != 0)
      return false;
    if (!mention_.is_number() || !mention_.value->units.empty() || cue.head < 0) return true;
    // "2 warranties" and "three floors" count things, where the column has a length of time or a place in order.
    const Word& noun = *clause_.item(cue.head).word;
    const bool counts =
        cue.head > at_ && clause_.position(cue.head).phrase == position().phrase && !mention_.is_ordinal;
    const bool is_measured = !column.unit.empty() && knowledge::find_unit(column.unit) != nullptr &&
                             knowledge::find_unit(noun.key) == nullptr && column.dimension != "people";
    return !counts ||
           !((is_measured && noun.plural) ||
             (noun.has(Tag::kPosition) && !column.traits.has(Trait::kCount) &&
              !word_for(column.senses.front().words.substr(column.senses.front().words.rfind(' ') + 1))->plural &&
              (noun.plural || cue.head + 1 < clause_.size())));
  }

  // With no word for it, a value may still have only one place to go.
  [[nodiscard]] std::optional<Fit> by_itself(const Column& column, const ColumnWords& words, bool held) const {
    const Preposition own = clause_.preposition_of(at_);
    if (column.table == nullptr || own >= Preposition::kThan || !makes_sense(column, {})) return std::nullopt;
    const bool is_directed = own == Preposition::kFrom || own == Preposition::kTo || own == Preposition::kBy;
    if (held && (!mention_.is_number() || column.kind == ColumnKind::kText || column.role != ColumnRole::kMeasure)) {
      if (column.refers_to == column.table ||
          (is_directed && column.role != ColumnRole::kPeriod && words.is_listed && !is_where_they_work(column)) ||
          is_misplaced(column, words))
        return std::nullopt;
      Cue cue = find_modifiers(draft_, words, anywhere_, at_);
      const bool is_hidden = cue.untold != nullptr && cue.untold->has(Tag::kQualifier);
      cue.cost = cost::kByValueAlone + (is_hidden ? cost::kUntoldWord : 0);
      if (!is_hidden) cue.untold = nullptr;
      return Fit{.cue = cue};
    }
    if (!mention_.value || column.kind == ColumnKind::kText ||
        (is_directed && column.role != ColumnRole::kPeriod && (own != Preposition::kTo || mention_.value->is_date)))
      return std::nullopt;
    Cue cue = find_modifiers(draft_, words, anywhere_, at_);
    const StatedValue& value = *mention_.value;
    const Bits nouns = draft_.unused_words() & (clause_.subject() | clause_.phrase_of(at_)) & ~cue.items &
                       ~clause_.with(Tag::kFiller) & ~clause_.with(Tag::kTotal) & ~clause_.with(Tag::kStill);
    const bool was_asked = &column == draft_.scene->discourse.column && nouns == 0 &&
                           (!value.units.empty() || value.is_date || !column.traits.has(Trait::kMoney));
    // "82 GB of your 100 GB"
    if ((own == Preposition::kOf && !value.is_date && clause_.item(position().preposition - 1).mention) ||
        (!value.is_date && !may_stand_bare(column, true)))
      return std::nullopt;
    if (value.is_date ||
        (value.could_be_year && (column.kind == ColumnKind::kDate || column.role == ColumnRole::kPeriod))) {
      const auto rivals =
          std::ranges::count_if(column.table->columns, [&](const Column& other) { return other.kind == column.kind; });
      const bool is_chief = column.traits.has(Trait::kMain) || column.role == ColumnRole::kPeriod;
      // "The January stay" is the one that starts then.
      const bool is_its_start =
          column.role == ColumnRole::kStart && position().preposition < 0 && position().place != Place::kComplement;
      if (!is_chief && rivals > 1 && !was_asked && !is_its_start) return std::nullopt;
      if (is_its_start && !is_chief)
        return Fit{.cue = {.cost = cost::kByValueAlone - (2 * cost::kTie), .confidence = confidence::kAssumed},
                   .loose = true};
      if (rivals == 1 && !(cue.untold != nullptr && cue.untold->has(Tag::kQualifier)))
        cue = {.confidence = confidence::kAssumed};
      cue.cost += was_asked ? cost::kFromContext : is_chief ? cost::kByValueAlone : cost::kByUnitAlone;
      return Fit{.cue = cue, .loose = !is_chief && !was_asked && column.role != ColumnRole::kDate};
    }
    if (column.role != ColumnRole::kMeasure || (value.units.empty() ? !was_asked : !has_its_dimension(column)))
      return std::nullopt;
    if (was_asked)
      return Fit{.cue = {.items = cue.items, .cost = cost::kFromContext, .confidence = confidence::kAssumed}};
    const auto rivals = std::ranges::count_if(column.table->columns, [&](const Column& other) {
      return other.kind == ColumnKind::kNumber && has_its_dimension(other);
    });
    if (column.computed || column.traits.has(Trait::kBuying) ||
        (is_the_lesser_amount(column) && cue.items == 0 && draft_.unused(Tag::kEach) == 0) ||
        (rivals > 1 && !column.traits.has(Trait::kMain) && cue.items == 0))
      return std::nullopt;
    // What a kettle holds is not what it weighs.
    if (clause_.verb() != nullptr && clause_.item(clause_.verb()->head).has(Tag::kAbility) &&
        !clause_.item(clause_.verb()->head).has(Tag::kYield) && column.dimension == "mass" && cue.items == 0)
      return std::nullopt;
    // Nobody takes "lasts for 3 years" to mean the warranty, just because that is the only length of time.
    if (!column.traits.has(Trait::kMoney) && !column.traits.has(Trait::kMain) && own != Preposition::kNone &&
        own != Preposition::kIn && cue.items == 0)
      return std::nullopt;
    cue.cost +=
        column.traits.has(Trait::kMain) && !is_the_lesser_amount(column) ? cost::kByValueAlone : cost::kByUnitAlone;
    return Fit{.cue = cue};
  }

  // "Ada is from Acme", where the row has one firm and she is in it.
  [[nodiscard]] bool is_where_they_work(const Column& column) const {
    const auto is_a_firm = [](const Column& other) { return other.traits.has(Trait::kOrganisation); };
    return clause_.preposition_of(at_) == Preposition::kFrom && is_a_firm(column) &&
           !column.traits.has(Trait::kBuying) && std::ranges::count_if(column.table->columns, is_a_firm) == 1;
  }

  // "The flight is in Lisbon" does not give its destination, nor "DHL ordered it" its carrier.
  [[nodiscard]] bool is_misplaced(const Column& column, const ColumnWords& words) const {
    const VerbGroup* verb = clause_.verb();
    // "The waitlist for X" is a thing of its own, and no status of X.
    if (column.role == ColumnRole::kStatus && among(clause_.subject(), at_) &&
        clause_.item(at_ - 1).role() == Role::kDefinite && clause_.item(at_ + 1).role() == Role::kPreposition)
      return true;
    // To have a thing is not to make or supply it.
    if (verb != nullptr && verb->have && column.traits.has(Trait::kOrganisation) && draft_.anchor->referent.single &&
        at_ < verb->begin && draft_.anchor->at > at_)
      return true;
    // "A Globex drone" is made by Globex, which a column of those who sell or carry it does not show.
    if (column.traits.has(Trait::kBuying) && position().preposition < 0 && last_of(clause_.phrase_of(at_)) != at_ &&
        draft_.anchor->referent.single)
      return true;
    if (verb == nullptr && draft_.anchor->at >= 0) return is_no_kind(column) && last_of(clause_.phrase_of(at_)) == at_;
    if (verb == nullptr || clause_.presents || clause_.item(verb->begin).mark == ':' ||
        column.role == ColumnRole::kPeriod)
      return false;
    if (draft_.anchor->at < 0) return false;
    const auto has_bare = [&](const auto& test) {
      return std::ranges::any_of(words.wordings, [&](const Wording& wording) {
        return wording.form == Wording::Form::kBare && test(wording);
      });
    };
    if (position().is_owner && clause_.item(at_ + 2).mention && at_ + 2 != draft_.anchor->at) return true;
    if (position().is_owner)
      return !clause_.item(at_).is_optional && !has_bare([](const Wording& wording) {
        return wording.takes(Preposition::kFor) || wording.takes(Preposition::kBy) || wording.takes(Preposition::kOf);
      }) && words.is_listed;
    if (position().place == Place::kSubject)
      return verb->head >= 0 && !verb->passive && position().preposition < 0 && at_ + 1 == verb->begin &&
             !clause_.item(verb->head).has(Tag::kLight) && !clause_.item(at_).is_optional;
    const bool is_all_of_it = last_of(clause_.phrase_of(at_)) == at_ && position().group == clause_.main &&
                              verb->copula && position().phrase == clause_.position(verb->end).phrase;
    const Preposition own = clause_.preposition_of(at_);
    if (!is_all_of_it || (own != Preposition::kNone && own != Preposition::kIn)) return false;
    if (column.traits.has(Trait::kPerson) || has_bare([](const Wording& wording) {
          return wording.takes(Preposition::kTo) || wording.takes(Preposition::kBy);
        }))
      return true;
    return is_no_kind(column);
  }

  // "A fish" says what it is, which only a column of kinds can bear out.
  [[nodiscard]] bool is_no_kind(const Column& column) const {
    const WordPtr head = word_for(column.senses.front().words.substr(column.senses.front().words.rfind(' ') + 1));
    return clause_.item(at_ - 1).role() == Role::kIndefinite && position().preposition < 0 && head->is_english() &&
           !head->has(Tag::kHead) && !head->has(Tag::kPlaceNoun);
  }

  // "X is in Y" follows from a location, a country or a region alike.
  void join_open_predicates() {
    for (std::size_t i = 0; i < fits_.size(); ++i) {
      if (fits_[i].column == nullptr || fits_[i].column->table != nullptr) continue;
      for (std::size_t j = fits_.size() - 1; j > i; --j) {
        const Fit& other = fits_[j];
        if (other.column == nullptr || other.column->table != nullptr || other.cue.items != fits_[i].cue.items ||
            other.cue.untold != nullptr || other.cue.cost > fits_[i].cue.cost + cost::kExcuse)
          continue;
        fits_[i].alike.push_back(other.column);
        fits_.erase(fits_.begin() + static_cast<std::ptrdiff_t>(j));
      }
    }
  }

  const Draft& draft_;
  const Clause& clause_;
  int at_;
  const Mention& mention_;
  Bits others_;
  Bits reach_ = 0;
  Bits anywhere_ = 0;
  Bits turned_ = 0;
  std::vector<Fit> fits_;
};

}  // namespace

Bits words_to_explain(const Draft& draft) {
  const Bits words = draft.unused(draft.clause->all());
  return words &
         ~(draft.table() == nullptr ? 0 : row_noun(draft.vocabulary(), *draft.table(), *draft.clause, words, false));
}

std::vector<Fit> fits_of(const Draft& draft, int at, Bits values) { return ValueFitter(draft, at, values).run(); }

}  // namespace warrant::claims
