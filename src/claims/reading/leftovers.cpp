// Accounts for the words of a clause that add nothing to its formula, and names those that nothing accounts for.
#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/confidence.h"
#include "claims/english/dictionary.h"
#include "claims/layout/segments.h"
#include "claims/reading/cues.h"
#include "claims/reading/draft.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace {

class Leftovers {
 public:
  explicit Leftovers(Draft& draft) : draft_(draft), clause_(*draft.clause), knowledge_(draft.vocabulary().knowledge()) {
    for (const Condition& condition : draft.conditions) {
      if (condition.column != nullptr) columns_.push_back(condition.column);
      has_amount_ = has_amount_ || condition.kind == Condition::Kind::kMeasure;
    }
    columns_.insert(columns_.end(), draft.columns.begin(), draft.columns.end());
    has_amount_ = has_amount_ || std::ranges::count(draft.columns, ColumnKind::kNumber, &Column::kind) != 0;
  }

  Bits run() {
    if (const Table* table = draft_.table()) {
      for (Bits noun = 1; noun != 0; draft_.used |= noun)
        noun = row_noun(draft_.vocabulary(), *table, clause_, draft_.unused(clause_.all()), true);
    }
    Bits unread = 0;
    each_of(draft_.unused(clause_.all()), [&](int at) {
      const Item& item = clause_.item(at);
      const bool is_idle = item.referent            ? draft_.anchor->inherited
                           : item.mention           ? is_idle_name(at)
                           : item.is_content_word() ? is_idle_word(at)
                           : item.word              ? is_idle_grammar(at)
                                                    : item.mark != '*' && item.mark != '+' && item.mark != '=';
      if (!is_idle) unread |= bit(at);
    });
    return unread;
  }

 private:
  bool is_idle_name(int at) {
    const Item& item = clause_.item(at);
    if (item.is_optional) draft_.cost += cost::kForeignValue + (clause_.position(at).is_owner ? cost::kBareWording : 0);
    const std::string& speaker = draft_.vocabulary().catalog().phrasings().speaker;
    if (is_in_the_title(draft_, at)) {
      draft_.cost += cost::kIdleWord;
      return true;
    }
    return item.is_optional ||
           (!speaker.empty() &&
            (knowledge::name_key(speaker) + " ").starts_with(knowledge::name_key(item.mention->text) + " "));
  }

  [[nodiscard]] bool is_idle_grammar(int at) const {
    const Item& item = clause_.item(at);
    // "US" and "IT" are names.
    const std::string_view written = item.is_carried ? "" : slice(draft_.scene->text, item.span);
    if (written.size() > 1 && std::ranges::all_of(written, is_upper)) return false;
    switch (item.role()) {
      case Role::kPreposition:
        return item.word->preposition < Preposition::kThan ||
               (item.has(Tag::kExceed) && clause_.item(at + 2).has(Tag::kSpan)) ||
               (item.word->key == "per" && is_per_row(at));
      case Role::kPossessive:
        return draft_.anchor->at >= 0 || !draft_.conditions.empty();
      case Role::kPronoun:
      case Role::kPluralPronoun:
        // "It" may be the amount that was asked for, or nothing at all.
        return draft_.anchor->inherited ||
               (draft_.anchor->at >= 0 && clause_.verb() != nullptr &&
                (clause_.verb()->copula || at > draft_.anchor->at)) ||
               at > 0;
      case Role::kOnly:
        return clause_.item(at + 1).mention && clause_.item(at + 1).mention->is_number();
      case Role::kEvery:
        return has_amount_ && (clause_.position(at).preposition >= 0 || (at == 0 && draft_.aggregate == Op::kSum))
                   ? draft_.anchor->at < 0
                   : at > 0 && clause_.item(at - 1).mention && clause_.item(at - 1).mention->is_number();
      case Role::kNot:
      case Role::kNone:
      case Role::kBoth:
      case Role::kOr:
      case Role::kJoiner:
      case Role::kWhose:
      case Role::kRespectively:
        return false;
      case Role::kModal:
        return !item.has(Tag::kHedge);
      default:
        return true;
    }
  }

  // "$110 per visit", "average bookings per rep"
  [[nodiscard]] bool is_per_row(int at) const {
    return clause_.item(at + 1).is_content_word() && among(draft_.used, at + 1);
  }

  bool is_idle_word(int at) {
    const Word& word = *clause_.item(at).word;
    // The "open" of "open jobs" chooses among them.
    if (clause_.position(at).place != Place::kVerb && last_of(clause_.phrase_of(at)) != at &&
        is_a_status(draft_, word) && !among(clause_.mentions(), at + 1))
      return false;
    if (word.has(Tag::kFiller) || word.has(Tag::kStill)) return true;
    // So does the "planned" of "planned stops", where a column has that value.
    const auto is_a_category = [&](const Holding& holding) {
      return holding.column->table == draft_.table() && holding.column->role == ColumnRole::kCategory &&
             std::ranges::count(columns_, holding.column) == 0;
    };
    if (const MentionPtr& value = clause_.item(at).instead_of;
        value && draft_.table() != nullptr && clause_.position(at).place != Place::kVerb &&
        last_of(clause_.phrase_of(at)) != at && std::ranges::any_of(value->holdings, is_a_category))
      return false;
    if (is_of_a_column(word, at)) return true;
    draft_.cost += cost::kIdleWord;
    const bool is_verb = clause_.position(at).place == Place::kVerb;
    const Bits phrase = clause_.phrase_of(at);
    const bool is_last = last_of(phrase) == at;
    if (word.has(Tag::kLight) &&
        (is_verb || (!among(clause_.subject(), at) &&
                     (clause_.item(at + 1).role() == Role::kPreposition ||
                      (is_last && word.entry.verb == 0 && clause_.item(at - 1).role() != Role::kIndefinite)))))
      return true;
    const auto is_a_limit = [](const Column* column) {
      return !column->computed && std::ranges::any_of(words_of(column->senses.front().words),
                                                      [](const WordPtr& each) { return each->has(Tag::kTarget); });
    };
    // What is left of a budget is not the budget.
    if (likeness(word, *word_for("remaining")) != Likeness::kNone && std::ranges::any_of(columns_, is_a_limit))
      return false;
    // "The next recall is due in June"
    if (word.has(Tag::kPlain) && word.has(Tag::kQualifier) && among(draft_.used, at + 1) && word.key == "next" &&
        std::ranges::any_of(columns_, [](const Column* column) { return column->traits.has(Trait::kPlanned); }))
      return true;
    // "Your Corvo glasses"
    if (is_last && !is_verb && !word.has(Tag::kParty) && clause_.item(at - 1).mention && among(draft_.used, at - 1) &&
        clause_.item(first_of(phrase) - 2).is_optional && is_a_class_noun(draft_, at) != NounFit::kNone)
      return true;
    // "Red wines"
    if (is_last && !is_verb && is_a_class_noun(draft_, at) != NounFit::kNone &&
        std::ranges::any_of(draft_.conditions, [&](const Condition& each) {
          return each.at == at - 1 && each.kind == Condition::Kind::kValue &&
                 each.column->role == ColumnRole::kCategory && each.column->refers_to == nullptr;
        }))
      return true;
    if (word.has(Tag::kYield) && has_amount_ && at > 0 &&
        (is_verb || is_last || (clause_.item(at + 1).mention && word.entry.adjective > 0)) &&
        !heads_another_column(word))
      return true;
    // "$320 an hour", where a bare rate stands beside hours.
    if (word.has(Tag::kPeriodic) && is_the_unit_of_a_rate(word)) return true;
    if (word.has(Tag::kHandling) && is_verb && has_a_named_amount() && !heads_another_column(word) &&
        !is_a_status(draft_, word))
      return true;
    // "Customers owe $420", "over the period", "renewed three times", "the largest single order"
    if (word.has(Tag::kParty) && word.plural && has_amount_ && !draft_.anchor->referent.single && is_last &&
        is_who_it_serves(word))
      return true;
    // "800 people attended"
    if ((word.key == "people" || word.base == "person") &&
        std::ranges::any_of(draft_.conditions, [&](const Condition& each) {
          return each.at == at - 1 && each.kind == Condition::Kind::kMeasure && each.column != nullptr &&
                 each.items != bit(each.at) && each.column->dimension.empty() && each.column->unit.empty();
        }))
      return true;
    // "Company revenue"
    if (word.has(Tag::kFirm) && at == 0 && among(draft_.used, 1) && !is_last && draft_.anchor->at < 0 && has_amount_ &&
        !draft_.vocabulary().has_word(word))
      return true;
    // "More than any other customer"
    if (word.has(Tag::kParty) && clause_.item(at - 1).word && clause_.item(at - 1).word->key == "all-other" &&
        is_who_it_serves(word) &&
        std::ranges::any_of(columns_, [](const Column* column) { return column->traits.has(Trait::kPerson); }))
      return true;
    // "The on-time rate", "outstanding fees"
    const auto is_its_sort = [&](const Column* column) {
      return std::ranges::any_of(concepts_named(word.base), [&](const Concept* entry) {
        return (entry->traits.has(Trait::kShare) && column->traits.has(Trait::kShare)) ||
               (entry->traits.has(Trait::kMoney) && column->traits.has(Trait::kMoney) && word.plural);
      });
    };
    if (word.has(Tag::kHead) && is_last && among(draft_.used & phrase & ~clause_.mentions(), at - 1) &&
        !heads_another_column(word) && std::ranges::any_of(columns_, is_its_sort))
      return true;
    if (word.has(Tag::kSpan) && clause_.item(at - 1).role() == Role::kDefinite &&
        clause_.position(at).preposition == at - 2)
      return true;
    if (word.has(Tag::kTimes) && among(draft_.used, at - 1) && has_amount_ && at + 1 == clause_.size()) return true;
    if (word.key == "single" && clause_.item(at - 1).word && clause_.item(at - 1).word->degree == Degree::kSuperlative)
      return true;
    if (word.has(Tag::kNaming) && (is_verb || is_last) && (clause_.mentions() != 0)) return true;
    if (word.has(Tag::kPraise) && !is_verb &&
        (!is_last || clause_.item(at + 1).role() == Role::kPreposition ||
         (clause_.position(at).place == Place::kComplement && at + 1 == clause_.size())))
      return true;
    if (word.has(Tag::kEach) && draft_.aggregate == Op::kMean) return true;
    if (word.has(Tag::kEach) && has_amount_)
      return std::ranges::any_of(columns_, [&](const Column* column) {
        // A rate for a night is not one for each person too.
        const bool has_a_period = contains(column->unit, "/") ||
                                  std::ranges::any_of(phrase_words(column->senses.front().words),
                                                      [](const WordPtr& each) { return each->has(Tag::kPeriodic); });
        return column->traits.has(Trait::kRate) && !(has_a_period && word.role == Role::kContent);
      });
    if (word.has(Tag::kTitle) && clause_.item(at + 1).mention) return true;
    if (word.has(Tag::kExpected) && is_verb && word.inflection == Inflection::kPast &&
        std::ranges::any_of(columns_, [](const Column* column) {
          return column->kind == ColumnKind::kDate || column->kind == ColumnKind::kTime;
        }))
      return true;
    if (word.has(Tag::kTotal) && has_amount_ && draft_.anchor->referent.single &&
        std::ranges::none_of(columns_, [](const Column* column) {
          return column->traits.has(Trait::kRate) && column->traits.has(Trait::kMoney);
        }))
      return true;
    if (const Table* table = draft_.table()) {
      const TableWords& words = draft_.vocabulary().of(*table);
      if (is_among(word, words.title) ||
          ((is_verb || word.is_participle()) && (is_among(word, words.made) || is_among(word, words.done))))
        return true;
    }
    return !is_verb && is_said_in_passing(at);
  }

  // Its noun or its unit says which column it is of, so its verb need not.
  [[nodiscard]] bool has_a_named_amount() const {
    const auto is_named = [&](const Condition& each) {
      if (each.kind != Condition::Kind::kMeasure || each.column == nullptr) return false;
      const auto units = each.literal.value->units;
      return each.items != bit(each.at) ||
             (!units.empty() && !units.front()->is_money() && units.front()->dimension != "ratio");
    };
    return std::ranges::any_of(draft_.conditions, is_named) || draft_.has_named_measure;
  }

  [[nodiscard]] bool is_the_unit_of_a_rate(const Word& word) const {
    const auto is_a_bare_rate = [](const Column* column) {
      return column->table != nullptr && column->traits.has(Trait::kMoney) && column->traits.has(Trait::kShare) &&
             column->senses.front().words == column->senses.front().written &&
             !contains(column->senses.front().words, " ");
    };
    return std::ranges::any_of(columns_, is_a_bare_rate) &&
           std::ranges::any_of(draft_.table()->columns, [&](const Column& other) {
             return other.dimension == "time" &&
                    likeness(word, *word_for(word_for(other.senses.front().words)->base)) != Likeness::kNone;
           });
  }

  [[nodiscard]] bool is_who_it_serves(const Word& word) const {
    return draft_.table() != nullptr && std::ranges::none_of(draft_.table()->columns, [&](const Column& column) {
             return column.kind == ColumnKind::kFlag && is_among(word, words_of(column.senses.front().words));
           });
  }

  [[nodiscard]] bool heads_another_column(const Word& word) const {
    return draft_.table() != nullptr && std::ranges::any_of(draft_.table()->columns, [&](const Column& column) {
             return column.role == ColumnRole::kMeasure && is_among(word, words_of(column.senses.front().words)) &&
                    !word.has(Tag::kDroppable);
           });
  }

  // A word of a column that is bound already: the "plan" of "the Team plan".
  [[nodiscard]] bool is_of_a_column(const Word& word, int at) const {
    return std::ranges::any_of(columns_, [&](const Column* column) {
      const ColumnWords& words = draft_.vocabulary().of(*column);
      if (is_among(word, words.companions) || is_among(word, words.row_nouns) || is_among(word, words.value_nouns))
        return true;
      if (column->refers_to != nullptr &&
          row_noun(draft_.vocabulary(), *column->refers_to, clause_, bit(at), false) != 0)
        return true;
      const bool is_verb = clause_.position(at).place == Place::kVerb;
      // "Booked to sail"
      if (is_verb && column->refers_to != nullptr && std::ranges::count(draft_.columns, column) != 0 &&
          (is_among(word, draft_.vocabulary().of(*column->refers_to).done) ||
           std::ranges::any_of(draft_.vocabulary().of(*column->refers_to).nouns,
                               [&](const auto& noun) { return same_lemma(word, *noun.back()); })))
        return true;
      // A verb or a person would have been taken as the cue if it stood the right way round.
      if (column->kind == ColumnKind::kText && column->role != ColumnRole::kStatus &&
          (is_verb || column->table == nullptr || column->refers_to == column->table || word.agent))
        return false;
      // Who pays is not who is paid.
      const auto is_worded = [&](Inflection inflection) {
        return std::ranges::any_of(words.wordings, [&](const Wording& wording) {
          return wording.form != Wording::Form::kBare && same_lemma(word, *wording.terms[wording.head].word) &&
                 wording.terms[wording.head].word->inflection == inflection;
        });
      };
      if (is_verb && column->kind == ColumnKind::kNumber && word.inflection == Inflection::kS &&
          is_worded(Inflection::kPast) && !is_worded(Inflection::kS))
        return false;
      return std::ranges::any_of(words.wordings, [&](const Wording& wording) {
        return wording.polarity == 0 &&
               (wording.is_own || (wording.terms.size() <= words.modifiers.size() + 1 &&
                                   (wording.form != Wording::Form::kVerb || column->kind != ColumnKind::kText))) &&
               std::ranges::any_of(wording.terms, [&](const Wording::Term& term) {
                 return same_lemma(word, *term.word) && word.degree == term.word->degree;
               });
      });
    });
  }

  // A noun for a thing that is named beside it, or for the subject: "the tent", "the city of Lyon", "a novel".
  bool is_said_in_passing(int at) {
    const Word& word = *clause_.item(at).word;
    if (word.entry.noun == 0) return false;
    const Bits phrase = clause_.phrase_of(at);
    int named = first_of(phrase & clause_.mentions());
    if (named < 0 && clause_.item(at + 1).word_is(Preposition::kOf))
      named = first_of(clause_.phrase_of(at + 1) & clause_.mentions());
    const bool is_beside = named >= 0 && !clause_.item(named).mention->is_unknown();
    if (draft_.table() != nullptr && word.has(Tag::kPlaceNoun) && clause_.item(at - 1).role() == Role::kDefinite &&
        is_its_only_period(word))
      return true;
    // "The dryer repair" is the row that speaks of a dryer.
    const bool is_described = std::ranges::any_of(draft_.conditions, [&](const Condition& each) {
      return each.at == at - 1 && clause_.item(each.at).mention && clause_.item(each.at).mention->is_description;
    });
    if (is_described && at == last_of(phrase) && !kinds_called(word.base).empty() && !word.has(Tag::kPromise))
      return true;
    if (is_beside && draft_.table() != nullptr && word.has(Tag::kPlaceNoun) && named != draft_.anchor->at) return true;
    if (named >= 0 && named != draft_.anchor->at && clause_.item(named).mention->value && word.has(Tag::kHead) &&
        word.has(Tag::kDroppable))
      return true;
    if (named == draft_.anchor->at && named >= 0 && is_a_key_word(word)) return true;
    if (named < 0 && clause_.item(draft_.anchor->at).mention && is_a_key_word(word)) return true;
    if (is_beside && std::ranges::any_of(clause_.item(named).mention->candidates, [&](const Candidate& each) {
          return fits_thing(each.term, word, at < named || (draft_.table() == nullptr && !word.has(Tag::kPlaceNoun)));
        }))
      return true;
    const bool is_the_subject =
        clause_.position(at).preposition < 0 &&
        (clause_.position(at).place == Place::kComplement || clause_.position(at).place == Place::kLoose ||
         (draft_.anchor->at < 0 && clause_.position(at).place == Place::kSubject));
    return is_the_subject && !draft_.anchor->referent.terms.empty() &&
           std::ranges::all_of(draft_.anchor->referent.terms,
                               [&](TermId term) { return fits_thing(term, word, true); });
  }

  // "For the year", where the table has no other.
  [[nodiscard]] bool is_its_only_period(const Word& word) const {
    return std::ranges::any_of(draft_.table()->columns, [&](const Column& column) {
      return column.role == ColumnRole::kPeriod && column.source->distinct == 1 &&
             is_among(word, words_of(column.senses.front().words));
    });
  }

  // "Reservation ID", "flight number", "order code"
  [[nodiscard]] bool is_a_key_word(const Word& word) const {
    return draft_.table() != nullptr && std::ranges::any_of(draft_.table()->columns, [&](const Column& column) {
             return (column.role == ColumnRole::kKey || column.role == ColumnRole::kName) &&
                    (is_among(word, words_of(column.senses.front().words)) ||
                     (column.role == ColumnRole::kKey && !concepts_named(word.base).empty() &&
                      concepts_named(word.base).front()->traits.has(Trait::kId)) ||
                     word.base == "number");
           });
  }

  bool fits_thing(TermId thing, const Word& word, bool may_be_implied) {
    const std::string name = knowledge_.display(thing);
    const std::vector<WordPtr> own =
        words_of(std::string_view(name).substr(0, std::min(name.find(" ("), name.find(", "))));
    const bool in_graph = draft_.vocabulary().catalog().tables_of(thing).empty() && draft_.table() == nullptr;
    if (own.size() > 1 && (in_graph ? is_among(word, words_of(name)) : same_lemma(word, *own.back()))) return true;
    if (!may_be_implied) return false;
    for (const TermId kind : knowledge_.named(word.base)) {
      if (knowledge_.is_class(kind) && knowledge_.refute({thing, knowledge::Knowledge::type_relation(), kind}))
        return false;
    }
    const auto is_its_class = [&](const knowledge::Fact& fact) {
      const std::vector<WordPtr> kind = words_of(knowledge_.display(fact.object));
      return !kind.empty() && (is_among(word, kind) || likeness(word, *kind.back()) == Likeness::kSynonym ||
                               (!word.has(Tag::kPlaceNoun) && is_kind_of(kind.back()->entry.above, word)));
    };
    const bool fits =
        std::ranges::any_of(knowledge_.match({thing, knowledge::Knowledge::type_relation(), kAny}), is_its_class) ||
        (in_graph && is_implied(thing, name, word));
    if (fits) draft_.confidence = std::min(draft_.confidence, confidence::kAssumed);
    return fits;
  }

  // By WordNet, or by the relations that it has.
  bool is_implied(TermId thing, const std::string& name, const Word& word) {
    const auto entry =
        look_up(replace_all(knowledge::name_key(name.substr(0, std::min(name.find(", "), name.find(" (")))), " ", "_"));
    bool implied = entry && is_kind_of(entry->above, word);
    if (entry && entry->place && word.has(Tag::kPlaceNoun) && !implied) return false;
    const Catalog& catalog = draft_.vocabulary().catalog();
    for (const bool as_value : {false, true}) {
      for (const TermId relation : as_value ? knowledge_.relations_to(thing) : knowledge_.relations_from(thing)) {
        const Column* predicate = catalog.predicate(relation);
        if (predicate == nullptr) continue;
        const ColumnWords& words = draft_.vocabulary().of(*predicate);
        implied = implied || is_among(word, as_value ? words.value_nouns : words.row_nouns) ||
                  (as_value && !word.agent && predicate->senses.front().words == word.base);
      }
    }
    if (implied) draft_.notes.push_back(fmt::format("\"{}\" fits what is known, but no fact says so", word.key));
    return implied;
  }

  Draft& draft_;
  const Clause& clause_;
  const knowledge::Knowledge& knowledge_;
  std::vector<const Column*> columns_;
  bool has_amount_ = false;
};

// The line that would teach an unknown verb, where it stands between a row and a value that has one place to go.
// Words that have a meaning of their own, such as a status, are never offered as a mere wording.
std::string lesson(const Draft& draft, Bits unread) {
  const Clause& clause = *draft.clause;
  const VerbGroup* verb = clause.verb();
  const Bits row = draft.anchor->at >= 0 ? 0 : unread & clause.where([&](const Item& item) {
    return item.mention && std::ranges::count(item.mention->rows, draft.table(), &NamedRow::table) != 0;
  });
  if (verb == nullptr || verb->head < 0 || unread != (bit(verb->head) | row) || draft.conditions.size() != 1 ||
      (draft.anchor->at < 0 && std::popcount(row) != 1) || verb->tense != Tense::kPresent || verb->passive)
    return {};
  const Condition& only = draft.conditions.front();
  if (only.column == nullptr || clause.position(only.at).preposition >= 0 ||
      (draft.table() != nullptr && !draft.vocabulary().of(*draft.table()).states.empty()))
    return {};
  const std::string& word = clause.item(verb->head).word->key;
  return fmt::format("{}: {}", only.column->relation->name, only.at < verb->head ? "Y " + word + " X" : word);
}

}  // namespace

Reading finish(Draft draft, std::vector<Claim> claims) {
  const Bits unread = Leftovers(draft).run();
  Reading reading{.claims = std::move(claims),
                  .cost = draft.cost + (draft.doubt.empty() ? 0 : cost::kInDoubt) +
                          (cost::kUnreadWord * static_cast<float>(std::popcount(unread))),
                  .unread_items = unread,
                  .has_an_unread_kind = (unread << 1U & draft.used & draft.clause->with(Tag::kHead)) != 0 ||
                                        (unread & draft.clause->where([](const Item& item) { return item.is_joined; }) &
                                         draft.clause->mentions() << 1U) != 0,
                  .doubt = draft.doubt,
                  .teach = lesson(draft, unread),
                  .is_unsure = draft.is_unsure,
                  .named = draft.named,
                  .leans_for_its_rows = draft.anchor->inherited,
                  .may_be_no_cell = draft.may_be_no_cell,
                  .stands_alone = draft.stands_alone()};
  each_of(unread, [&](int at) {
    const TextSpan span = draft.item(at).span;
    if (among(unread, at - 1) && !reading.unread.empty() && span.begin >= reading.unread.back().begin) {
      reading.unread.back().end = span.end;
    } else {
      reading.unread.push_back(span);
    }
  });
  for (Claim& claim : reading.claims) {
    claim.confidence = std::min({claim.confidence, draft.confidence, confidence::kExact});
    claim.notes = draft.notes;
    if (!draft.widenings.empty()) claim.widened = widened(claim.formula, draft);
  }
  if (!draft.columns.empty()) reading.column = draft.columns.back();
  for (const Condition& condition : draft.conditions) {
    if (condition.kind != Condition::Kind::kMeasure) continue;
    reading.column = condition.column;
  }
  return reading;
}

}  // namespace warrant::claims
