#include "claims/catalog/headers.h"

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/catalog/life_cycles.h"
#include "claims/english/word.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace {

using HeaderWords = std::vector<std::string>;

constexpr std::size_t kMostSpellings = 12;
constexpr std::size_t kLongestHeader = 12;  // In words. A longer one is a question of a survey.
constexpr std::size_t kSampledRows = 32;
constexpr std::size_t kMostStates = 12;
constexpr int kFirstYear = 1900;
constexpr int kLastYear = 2100;

constexpr auto kColumnRoleNames = std::to_array<std::string_view>(
    {"key", "name", "measure", "category", "flag", "status", "period", "start", "end", "date", "text"});

bool any_trait(Traits traits, std::initializer_list<Trait> wanted) {
  return std::ranges::any_of(wanted, [&](Trait trait) { return traits.has(trait); });
}

// An entry for an amount says nothing of a column of dates with the same name.
bool suits(const Concept& entry, const Column& column) {
  const bool dated = column.kind == ColumnKind::kDate || column.kind == ColumnKind::kTime;
  if (!entry.dimension.empty() || any_trait(entry.traits, {Trait::kCount, Trait::kShare})) {
    const knowledge::Unit* unit = knowledge::find_unit(column.unit.substr(0, column.unit.find('/')));
    const bool clashes = unit != nullptr && unit->is_money() != (entry.dimension == "money");
    return (column.kind == ColumnKind::kNumber && !clashes) || (column.table == nullptr && !dated);
  }
  // What has a unit is an amount, whatever else has the same name.
  if (column.table != nullptr && column.kind == ColumnKind::kNumber && !column.unit.empty() &&
      any_trait(entry.traits, {Trait::kPlace, Trait::kPerson, Trait::kOrganisation, Trait::kId}))
    return false;
  if (any_trait(entry.traits, {Trait::kStart, Trait::kEnd, Trait::kPlanned})) return dated || column.table == nullptr;
  if (entry.traits.has(Trait::kFlag)) return column.kind == ColumnKind::kFlag;
  if (any_trait(entry.traits, {Trait::kPlace, Trait::kStatus, Trait::kText}))
    return column.kind == ColumnKind::kText || (column.kind == ColumnKind::kNumber && entry.traits.has(Trait::kPlace));
  return !any_trait(entry.traits, {Trait::kPerson, Trait::kOrganisation}) ||
         !(dated || column.kind == ColumnKind::kFlag);
}

// The header with each choice of what its terse words stand for, the likeliest first.
std::vector<HeaderWords> spellings_of_header(std::string_view key, const Column& column) {
  const bool is_table = column.table != nullptr;
  const knowledge::Unit* own_unit = knowledge::find_unit(column.unit);
  std::vector<HeaderWords> spellings(1);
  for (const std::string_view word : split_words(key)) {
    const bool is_its_unit = own_unit != nullptr && knowledge::find_unit(word) == own_unit;
    if (is_table && is_its_unit && word != key && !word_for(word)->is_english()) continue;
    std::vector<std::string_view> senses = expansions_of(word);
    // The "min" of a salary is no minutes, and a JSON object's name is no abbreviation.
    std::erase_if(senses, [&](std::string_view sense) {
      const knowledge::Unit* unit = own_unit == nullptr ? nullptr : knowledge::find_unit(sense);
      return (unit != nullptr && unit->dimension != own_unit->dimension && !own_unit->is_money()) ||
             (unit != nullptr && own_unit->is_money() && senses.size() > 1 && sense != senses.front()) ||
             (word.size() > 4 && word_for(word)->is_english() && is_a_container(word, column));
    });
    // Among appointments an "apt" is no apartment, and the "hr" of a rate is no heart rate.
    const auto is_the_table = [&](std::string_view sense) {
      return is_table && std::ranges::count(column.table->source->nouns, sense) != 0;
    };
    if (std::ranges::any_of(senses, is_the_table)) std::erase_if(senses, std::not_fn(is_the_table));
    std::erase_if(senses, [&](std::string_view sense) {
      const auto is_there = [&](std::string_view piece) {
        return piece != word && std::ranges::count(split_words(key), piece) != 0;
      };
      return senses.size() > 1 && std::ranges::any_of(split_words(sense), is_there);
    });
    if (senses.empty() && is_table && std::ranges::all_of(word, is_alpha) && !word_for(word)->is_english() &&
        concepts_named(word).empty() && knowledge::find_unit(word) == nullptr)
      senses = guesses_for(word);
    const bool is_plain = senses.empty() || (word_for(word)->is_english() && (word.size() > 3 || !is_table)) ||
                          word_for(word)->role != Role::kContent;
    senses.insert(is_plain ? senses.begin() : senses.end(), word);
    std::vector<HeaderWords> longer;
    for (const std::string_view sense : senses) {
      for (std::size_t i = 0; i < spellings.size() && longer.size() < kMostSpellings; ++i) {
        longer.push_back(spellings[i]);
        for (const std::string_view piece : split_words(sense)) longer.back().emplace_back(piece);
      }
    }
    spellings = std::move(longer);
  }
  return spellings;
}

bool says_little(std::string_view word, const Column& column) {
  const WordPtr known = word_for(word);
  return known->has(Tag::kDroppable) ||
         (!known->is_content() && known->role != Role::kNot && known->role != Role::kNone) ||
         repeats_the_table(word, column.table) || is_a_container(word, column);
}

struct Listing {
  std::size_t begin = 0;
  std::size_t length = 0;
  int score = 0;
  std::vector<const Concept*> entries;
};

// The run of words that the lexicon knows best. "Provider" says more than "id", and a late word more than an early.
Listing best_listing(const HeaderWords& words, const Column& column) {
  Listing best;
  for (std::size_t length = std::min(words.size(), kLongestHeader); length > 0; --length) {
    for (std::size_t begin = 0; begin + length <= words.size(); ++begin) {
      const std::span<const std::string> run = std::span(words).subspan(begin, length);
      std::vector<const Concept*> entries = concepts_named(join(run, " "));
      std::erase_if(entries, [&](const Concept* entry) { return !suits(*entry, column); });
      // A table's "customer" placed an order, while a graph's is the customer of a firm.
      const auto is_for_the_other = [&](const Concept* entry) {
        return entry->is_general != (column.table == nullptr);
      };
      if (!std::ranges::all_of(entries, is_for_the_other)) std::erase_if(entries, is_for_the_other);
      // The "month" of "subscribers at end of month" does not make a period of them.
      if (column.kind == ColumnKind::kNumber && words.size() > length + 1)
        std::erase_if(entries, [](const Concept* entry) { return entry->traits.has(Trait::kPeriod); });
      if (entries.empty()) continue;
      if (length == words.size()) return {begin, length, 1000, std::move(entries)};
      // "Parent of" is not "parent".
      if (word_for(words.back())->role == Role::kPreposition && column.kind != ColumnKind::kDate) continue;
      const bool ends_it = std::all_of(
          words.begin() + static_cast<std::ptrdiff_t>(begin + length), words.end(), [&](const std::string& word) {
            return says_little(word, column) || (column.kind == ColumnKind::kNumber &&
                                                 word_for(word)->has(Tag::kPlain) && word_for(word)->is_participle());
          });
      const bool is_bare_head = length == 1 && word_for(run[0])->has(Tag::kHead) &&
                                word_for(run[0])->has(Tag::kDroppable) &&
                                !(word_for(run[0])->has(Tag::kTotal) && is_a_container(words.front(), column));
      const bool is_measure = !entries.front()->dimension.empty() || entries.front()->traits.has(Trait::kCount);
      // The words of a text column that do not end its name say whose it is, not what it is.
      if (!ends_it && !is_measure && column.kind != ColumnKind::kDate && column.kind != ColumnKind::kTime) continue;
      const int score = static_cast<int>(length * 10) + (ends_it ? 6 : 0) + (is_measure ? 3 : 0) -
                        (is_bare_head ? 8 : 0) -
                        (length == 1 && ((repeats_the_table(run[0], column.table) && !(is_measure && ends_it)) ||
                                         (!is_measure && is_a_container(run[0], column)))
                             ? 9
                             : 0);
      if (score >= best.score) best = {begin, length, score, std::move(entries)};
    }
  }
  return best;
}

// "Net sales" is worded as sales are, too.
void add_plain_entries(Listing& listing, const HeaderWords& words, const Column& column) {
  HeaderWords rest(words.begin() + static_cast<std::ptrdiff_t>(listing.begin),
                   words.begin() + static_cast<std::ptrdiff_t>(listing.begin + listing.length));
  if (column.table == nullptr || column.kind != ColumnKind::kNumber || rest.size() < 2 ||
      std::erase_if(rest, [](const std::string& word) { return word_for(word)->has(Tag::kPlain); }) == 0 ||
      std::ranges::any_of(column.table->columns, [&](const Column& other) {
        return &other != &column && knowledge::name_key(knowledge::identifier_words(other.name)) == join(rest, " ");
      }))
    return;
  for (const Concept* entry : concepts_named(join(rest, " "))) {
    if (suits(*entry, column) && !entry->is_general) listing.entries.push_back(entry);
  }
}

HeaderSense sense_of_header(std::string_view label, const Column& column) {
  HeaderSense sense{.written = knowledge::name_key(knowledge::identifier_words(replace_all(label, "/", " per ")))};
  Listing best{.score = -1};
  HeaderWords chosen;
  for (HeaderWords& words : spellings_of_header(sense.written, column)) {
    sense.spellings.push_back(join(words, " "));
    Listing listing = best_listing(words, column);
    if (listing.score <= best.score) continue;
    best = std::move(listing);
    chosen = std::move(words);
  }
  sense.words = join(chosen, " ");
  std::erase_if(sense.spellings, [&](const std::string& other) {
    return other == sense.words || other == sense.written || column.table == nullptr;
  });
  add_plain_entries(best, chosen, column);
  // An unknown name with a unit is worded as its dimension is: "large" for an area, "weighs" for a mass.
  if (const knowledge::Unit* unit = best.entries.empty() ? knowledge::find_unit(column.unit) : nullptr) {
    best.entries = concepts_named(fmt::format("any {}", unit->dimension));
    if (chosen.size() == 1 && knowledge::find_unit(chosen[0]) == unit) chosen.clear();
  }
  const auto begin = chosen.begin() + static_cast<std::ptrdiff_t>(best.begin);
  chosen.erase(begin, begin + static_cast<std::ptrdiff_t>(best.length));
  sense.modifiers = join(chosen, " ");
  sense.entries = std::move(best.entries);
  return sense;
}

void take_traits(Column& column) {
  const HeaderSense& sense = column.senses.front();
  for (const Concept* entry : sense.entries) {
    column.traits.add(entry->traits);
    if (column.dimension.empty()) column.dimension = entry->dimension;
    if (column.unit.empty() && column.kind == ColumnKind::kNumber) column.unit = entry->unit;
  }
  // A "total" is an amount to add up, though in one sense it is a score.
  if (std::ranges::any_of(sense.entries,
                          [](const Concept* entry) {
                            return entry->traits.has(Trait::kMoney) && entry->traits.has(Trait::kMain) &&
                                   !entry->traits.has(Trait::kRate);
                          }) &&
      word_for(sense.words.substr(sense.words.rfind(' ') + 1))->has(Tag::kTotal)) {
    column.traits.remove(Trait::kRate);
    column.traits.remove(Trait::kBuying);
  }
  for (const WordPtr& word : phrase_words(sense.modifiers)) {
    if (word->has(Tag::kPeriodic) || says_little(word->key, column) ||
        (word->has(Tag::kPlain) && !word->has(Tag::kQualifier)))
      continue;
    for (const Trait trait : {Trait::kMain, Trait::kStart, Trait::kEnd, Trait::kSex}) column.traits.remove(trait);
    if (word->has(Tag::kExpected)) column.traits.add(Trait::kPlanned);
    if (word->has(Tag::kMean) || word->has(Tag::kTarget)) column.traits.add(Trait::kRate);
  }
  if (std::ranges::any_of(words_of(sense.words), [](const WordPtr& word) { return word->has(Tag::kTarget); })) {
    column.traits.remove(Trait::kMain);
    // A vessel's capacity on each sailing adds up to nothing.
    if (!column.traits.has(Trait::kMoney)) column.traits.add(Trait::kRate);
  }
  const WordPtr last = word_for(sense.words.substr(sense.words.rfind(' ') + 1));
  if (column.kind == ColumnKind::kText && column.table != nullptr &&
      std::ranges::any_of(concepts_named(last->key), [&](const Concept* entry) {
        return entry->traits.has(Trait::kStatus) && entry->names.front() == last->key && last->has(Tag::kHead);
      }))
    column.traits.add(Trait::kStatus);
  if (column.kind != ColumnKind::kNumber) return;
  // "years_exp", "lead days min", "contract_mo"
  const std::string terse = sense.written.substr(sense.written.rfind(' ') + 1);
  const bool is_cut_to_a_unit = contains(sense.written, " ") && terse != last->key &&
                                knowledge::find_unit(last->key) == knowledge::find_unit("months") &&
                                !any_trait(column.traits, {Trait::kMoney, Trait::kEnd, Trait::kCount});
  for (const std::string_view word : split_words(sense.words)) {
    const knowledge::Unit* unit = column.unit.empty() && word.size() > 3 && (word.ends_with('s') || is_cut_to_a_unit)
                                      ? knowledge::find_unit(word)
                                      : nullptr;
    if (unit != nullptr && unit->dimension == "time") column.unit = unit->symbol;
  }
  if (const knowledge::Unit* unit = knowledge::find_unit(column.unit.substr(0, column.unit.find('/')))) {
    if (unit->is_money()) column.traits.add(Trait::kMoney);
    if (unit->dimension == "ratio") column.traits.add(Trait::kShare);
    if (unit->is_money() || !contains(column.unit, "/")) column.dimension = unit->dimension;
  }
  if (column.table == nullptr) return;
  // "Loan period" and "exams per year" are amounts, and no time that a row is for.
  if (!column.unit.empty() || (!sense.modifiers.empty() && !last->has(Tag::kPlaceNoun) && !last->has(Tag::kHead)) ||
      contains(sense.words, " per ") || contains(sense.words, " of "))
    column.traits.remove(Trait::kPeriod);
  const bool is_unexplained =
      column.dimension.empty() && column.unit.empty() &&
      !any_trait(column.traits, {Trait::kRate, Trait::kShare, Trait::kRank, Trait::kId, Trait::kPeriod});
  if (is_unexplained && std::ranges::any_of(words_of(sense.words), [](const WordPtr& word) { return word->plural; }))
    column.traits.add(Trait::kCount);
}

// "energy_kwh_actual" and "area_ha". With two units, as in "t_ha", it is some rate.
void take_unit_from_header(Column& column) {
  if (column.table == nullptr || column.kind != ColumnKind::kNumber || !column.unit.empty()) return;
  const std::string key = knowledge::name_key(knowledge::identifier_words(column.name));
  std::vector<std::string_view> words = split_words(key);
  if (words.size() < 2 || contains(key, " per ")) return;
  std::erase_if(words, [](std::string_view word) { return knowledge::find_unit(word) == nullptr; });
  if (words.size() != 1 || words[0].size() < 2) return;
  const knowledge::Unit* unit = knowledge::find_unit(words[0]);
  const auto is_no_other = [&](std::string_view sense) {
    return knowledge::find_unit(sense) == unit ||
           (contains(sense, " ") && knowledge::find_unit(sense.substr(0, sense.find(' '))) != nullptr);
  };
  const std::vector<std::string_view> senses = expansions_of(words[0]);
  if (!unit->is_money() && unit->dimension != "time" && unit->dimension != "people" &&
      word_for(words[0])->is_content() &&
      (senses.empty() ? !word_for(words[0])->entry.common : std::ranges::all_of(senses, is_no_other)))
    column.unit = unit->symbol;
}

// The length of time that each value stands for, where the rows are figures by period.
std::string_view period_of(const Column& column, std::span<const std::string> sample) {
  const auto all = [&](const auto& test) { return !sample.empty() && std::ranges::all_of(sample, test); };
  if (column.kind == ColumnKind::kNumber) {
    const auto is_a_year = [](const std::string& cell) {
      const std::int64_t number = parse_integer(cell).value_or(0);
      return (number >= kFirstYear && number <= kLastYear) || (!cell.empty() && is_alpha(cell.front()));
    };
    const bool may_be = column.traits.has(Trait::kPeriod) ||
                        (column.source->filled > 2 && column.dimension.empty() && column.unit.empty() &&
                         !any_trait(column.traits, {Trait::kCount, Trait::kId, Trait::kRate}));
    return may_be && all(is_a_year) ? "year" : "";
  }
  if (column.kind != ColumnKind::kDate) return "";
  if (all([](const std::string& cell) { return std::ranges::count(cell, '-') == 1; })) return "month";
  if (sample.size() > 1 && column.source->distinct * 2 <= column.source->filled &&
      all([](const std::string& cell) { return cell.ends_with("-01"); }))
    return "month";
  const std::string& words = column.senses.front().words;
  const knowledge::Unit* unit = knowledge::find_unit(words.substr(0, words.find(' ')));
  return unit != nullptr && unit == knowledge::find_unit("week") ? "week" : "";
}

bool is_time_of_day(std::string_view text) {
  const std::size_t colon = text.find(':');
  return (colon == 1 || colon == 2) && text.size() >= colon + 3 && text.size() <= 16 && is_digit(text[0]) &&
         is_digit(text[colon + 1]) && is_digit(text[colon + 2]);
}

ColumnRole role_of_text(const Column& column, std::span<const std::string> sample) {
  if (column.traits.has(Trait::kText)) return ColumnRole::kText;
  const auto states = std::ranges::count_if(sample, is_a_state);
  const bool few = column.source != nullptr && column.source->distinct <= kMostStates;
  if (column.traits.has(Trait::kStatus) && (states > 0 || !column.traits.has(Trait::kPlace)))
    return ColumnRole::kStatus;
  if (few && states > 1 && states == std::ssize(sample) && column.senses.front().entries.empty())
    return ColumnRole::kStatus;
  return column.traits.has(Trait::kPeriod) ? ColumnRole::kPeriod : ColumnRole::kCategory;
}

ColumnRole role_of(const Column& column, std::span<const std::string> sample) {
  const Traits traits = column.traits;
  if (column.kind == ColumnKind::kFlag) return ColumnRole::kFlag;
  if (column.kind == ColumnKind::kDate || column.kind == ColumnKind::kTime) {
    if (column.kind == ColumnKind::kTime || traits.has(Trait::kPlanned)) return ColumnRole::kDate;
    if (traits.has(Trait::kPeriod)) return ColumnRole::kPeriod;
    return traits.has(Trait::kEnd)     ? ColumnRole::kEnd
           : traits.has(Trait::kStart) ? ColumnRole::kStart
                                       : ColumnRole::kDate;
  }
  if (column.source != nullptr && column.source->names_row) return ColumnRole::kName;
  if (column.source != nullptr && column.source->identifies) return ColumnRole::kKey;
  if (column.kind == ColumnKind::kText) return role_of_text(column, sample);
  if (traits.has(Trait::kPeriod)) return ColumnRole::kPeriod;
  // A leading "item" of 1001, 1002 and so on is a code, whatever else is called an item.
  const bool is_a_code =
      column.table != nullptr && column.source != nullptr && &column == &column.table->columns.front() &&
      column.unit.empty() && column.source->distinct == column.source->filled && !traits.has(Trait::kMoney) &&
      !traits.has(Trait::kRank) && !word_for(column.senses.front().words)->plural &&
      std::ranges::all_of(
          sample, [](const std::string& cell) { return cell.size() > 2 && std::ranges::all_of(cell, is_digit); }) &&
      !sample.empty();
  return is_a_code || !column.period.empty() || traits.has(Trait::kId) || column.refers_to != nullptr
             ? ColumnRole::kCategory
             : ColumnRole::kMeasure;
}

const Phrasings::ColumnNote* note_on(const Column& column, const Catalog& catalog) {
  const Table* table = column.table;
  if (table != nullptr && table->source->totals_of >= 0)
    table = &catalog.tables()[static_cast<std::size_t>(table->source->totals_of)];
  for (const Phrasings::ColumnNote& note : catalog.phrasings().columns) {
    if (column.table == nullptr ? equals_ignoring_case(note.header, column.name)
                                : (note.table.empty() || equals_ignoring_case(note.table, table->name)) &&
                                      column.table->column_named(note.header) == &column)
      return &note;
  }
  return nullptr;
}

}  // namespace

bool repeats_the_table(std::string_view word, const Table* table) {
  if (table == nullptr) return false;
  const WordPtr said = word_for(word);
  return std::ranges::any_of(table->source->nouns, [&](const std::string& noun) {
    return std::ranges::any_of(split_words(noun), [&](std::string_view own) {
      return own == word || own == said->base || std::ranges::count(expansions_of(own), word) != 0;
    });
  });
}

bool is_a_container(std::string_view word, const Column& column) {
  const auto opens = [&](const Column& other) { return to_lower(other.name).starts_with(fmt::format("{}_", word)); };
  if (column.table == nullptr || !opens(column) || word_for(word)->has(Tag::kQualifier) || word_for(word)->agent)
    return false;
  const std::string_view file = column.table->source->source;
  return contains(file, ".json") && (word_for(word)->plural || std::ranges::count_if(column.table->columns, opens) > 1);
}

void interpret(Column& column, const Catalog& catalog) {
  column.note = note_on(column, catalog);
  const Phrasings::ColumnNote* note = column.note;
  if (note != nullptr && !note->unit.empty()) column.unit = note->unit;
  if (note != nullptr) column.exponent = note->exponent;
  column.is_private = note != nullptr && note->is_private;

  std::vector<std::string> sample;
  if (column.kind == ColumnKind::kDate || (column.table != nullptr && column.unit.empty()))
    sample = catalog.sample_of(column, kSampledRows);
  if (column.kind == ColumnKind::kDate)
    column.has_times = std::ranges::any_of(sample, [](const std::string& date) { return contains(date, ":"); });
  if (column.kind == ColumnKind::kText && !sample.empty() && std::ranges::all_of(sample, is_time_of_day))
    column.kind = ColumnKind::kTime;
  column.holds_codes =
      column.kind == ColumnKind::kText && !sample.empty() && std::ranges::all_of(sample, [](const std::string& cell) {
        return cell.size() <= 4 && std::ranges::all_of(cell, is_upper);
      });
  take_unit_from_header(column);

  if (note != nullptr && !note->meaning.empty()) column.senses.push_back(sense_of_header(note->meaning, column));
  for (const std::string& label : column.relation->labels) column.senses.push_back(sense_of_header(label, column));
  take_traits(column);
  if (column.table != nullptr) column.period = period_of(column, sample);
  // A year that few rows share, such as that of joining, is no period that their figures are for.
  const bool is_shared = column.source != nullptr && column.source->distinct * 2 <= column.source->filled;
  if (!column.period.empty() && is_shared && !column.traits.has(Trait::kPlanned) &&
      (column.period == "month" || !column.traits.has(Trait::kStart)) &&
      (column.period == "week" || !column.traits.has(Trait::kEnd)))
    column.traits.add(Trait::kPeriod);
  column.role = role_of(column, sample);
  if (column.role == ColumnRole::kPeriod && !column.period.empty() &&
      !contains(column.senses.front().words, column.period))
    column.senses.front().spellings.emplace_back(column.period);
  if (column.period == "week") column.senses.front().spellings.emplace_back(column.period);
  const auto* const told = std::ranges::find(kColumnRoleNames, note == nullptr ? "" : note->role);
  if (told != kColumnRoleNames.end()) column.role = static_cast<ColumnRole>(told - kColumnRoleNames.begin());
}

}  // namespace warrant::claims
