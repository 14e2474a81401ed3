#include "claims/catalog/vocabulary.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.h"
#include "claims/catalog/measures.h"
#include "claims/catalog/money.h"
#include "claims/english/lexicon.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace {

constexpr std::size_t kRowsForStates = 4096;

void add_nouns(TableWords& words, std::string_view noun) {
  const auto add = [&](std::string_view name) {
    if (std::vector<WordPtr> some = phrase_words(name); !some.empty()) words.nouns.push_back(std::move(some));
  };
  add(noun);
  const std::string_view head = noun.substr(noun.rfind(' ') + 1);
  std::vector<RowKind> kinds = kinds_called(noun);
  if (head != noun) add(head);
  if (kinds.empty()) kinds = kinds_called(head);
  for (const RowKind& kind : kinds) {
    for (const std::string_view other : kind.nouns) add(other);
    for (const std::string_view wider : kind.wider) words.wider.push_back(word_for(wider));
    for (const std::string_view verb : kind.made) words.made.push_back(word_for(split_words(verb).front()));
    for (const std::string_view verb : kind.done) words.done.push_back(word_for(split_words(verb).front()));
  }
  words.of_people = words.of_people || word_for(head)->entry.person;
}

void add_states(TableWords& words, const Column& column, const Catalog& catalog) {
  for (State& state : states_like(catalog.sample_of(column, kRowsForStates))) {
    std::vector<WordPtr> said = phrase_words(state.name);
    // "Checked in" is not "checked out", but "on hold" is "hold".
    while (!said.empty() && !said.front()->is_content() && said.front()->role != Role::kNot &&
           said.front()->role != Role::kNone && !said.front()->has(Tag::kNegative) && !state.cell.empty() &&
           said.size() > 1)
      said.erase(said.begin());
    if (!said.empty()) words.states.push_back({&column, std::move(state), std::move(said)});
  }
}

// The senses that the name or kind of a third of the rows falls under.
std::vector<std::string_view> common_senses(const Table& table, const Catalog& catalog) {
  constexpr std::size_t kRowsForSenses = 32;
  std::vector<std::string_view> common;
  for (const Column& column : table.columns) {
    const bool says_what =
        column.role == ColumnRole::kName ||
        (column.role == ColumnRole::kCategory && column.refers_to == nullptr && !column.traits.has(Trait::kPlace) &&
         !column.traits.has(Trait::kPerson) && column.source->filled == table.rows().size());
    if (!says_what || column.kind != ColumnKind::kText || column.is_private) continue;
    const std::vector<std::string> cells = catalog.sample_of(column, kRowsForSenses);
    std::map<std::string_view, std::size_t> counts;
    for (const std::string& cell : cells) {
      std::set<std::string_view> above;
      for (const WordPtr& word : words_of(cell)) {
        for (const std::string_view sense : split_words(word->entry.above)) above.insert(sense);
      }
      for (const std::string_view sense : above) ++counts[sense];
    }
    for (const auto& [sense, count] : counts) {
      if (count > 1 && count * 3 >= cells.size()) common.push_back(sense);
    }
  }
  return common;
}

TableWords words_of_table(const Table& table, const Catalog& catalog) {
  TableWords words{.title = phrase_words(knowledge::identifier_words(table.source->title))};
  for (const std::string& noun : table.source->nouns) {
    add_nouns(words, noun);
    for (const std::string_view sense : expansions_of(noun)) add_nouns(words, sense);
  }
  // The "agreements" of rentals.json are rentals.
  const std::string& file = table.source->source;
  const auto is_its_sibling = [&](const Table& other) {
    return &other != &table && other.source->source == file && other.rows().size() > 1;
  };
  if (const WordPtr stem = word_for(knowledge::name_key(file.substr(0, file.find('.'))));
      stem->plural && stem->is_english() && table.rows().size() > 1 &&
      std::ranges::count(table.source->nouns, stem->base) == 0 &&
      std::ranges::none_of(catalog.tables(), is_its_sibling))
    add_nouns(words, stem->base);
  for (const Column& column : table.columns) {
    if (column.role == ColumnRole::kStatus && !column.is_private) add_states(words, column, catalog);
  }
  // A table whose name says nothing is known by its columns: what has an opponent is a game.
  for (const Column& column :
       words.made.empty() && words.done.empty() ? std::span(table.columns) : std::span<const Column>()) {
    for (const Concept* entry : column.senses.front().entries) {
      for (const std::string_view noun : entry->row_nouns) words.wider.push_back(word_for(noun));
    }
  }
  words.of_people =
      words.of_people || std::ranges::any_of(words.wider, [](const WordPtr& word) { return word->key == "person"; });
  words.of_facts = std::ranges::none_of(table.columns, [](const Column& column) {
    return column.role == ColumnRole::kName || column.role == ColumnRole::kKey || column.source->is_parent;
  });
  words.senses = common_senses(table, catalog);
  words.has_customers = has_customers(table);
  words.measures = computed_measures(table, catalog.phrasings());
  words.borrowed = borrowed_measures(table);
  return words;
}

}  // namespace

const ColumnWords& Vocabulary::of(const Column& column) const {
  const std::scoped_lock lock(mutex_);
  const auto known = columns_.find(&column);
  return known != columns_.end() ? known->second : columns_[&column] = words_of_column(column, catalog_->phrasings());
}

const TableWords& Vocabulary::of(const Table& table) const {
  const std::scoped_lock lock(mutex_);
  const auto known = tables_.find(&table);
  return known != tables_.end() ? known->second : tables_[&table] = words_of_table(table, *catalog_);
}

bool Vocabulary::is_a_trade_word(const Word& noun) const {
  constexpr std::size_t kSentencesRead = 2000;
  std::call_once(prose_once_, [&] {
    const std::vector<knowledge::Sentence> sentences = knowledge().sentences();
    for (const knowledge::Sentence& sentence : std::span(sentences).first(std::min(sentences.size(), kSentencesRead))) {
      for (const WordPtr& word : words_of(sentence.text)) ++prose_[word->base];
    }
    for (const WordPtr& word : words_of(catalog_->phrasings().speaker)) prose_[word->base] += 2;
  });
  const auto found = prose_.find(noun.base);
  return found != prose_.end() && found->second > 1;
}

bool Vocabulary::has_word(const Word& word) const {
  std::call_once(words_once_, [&] {
    const auto add = [&](std::string_view text) {
      for (const WordPtr& each : words_of(text)) words_.insert(words_.end(), each->lemmas.begin(), each->lemmas.end());
    };
    const auto add_column = [&](const Column& column) {
      for (const HeaderSense& sense : column.senses)
        add(sense.written + " " + sense.words + " " + join(sense.spellings, " "));
    };
    for (const Table& table : catalog_->tables()) {
      add(join(table.source->nouns, " "));
      std::ranges::for_each(table.columns, add_column);
    }
    std::ranges::for_each(catalog_->predicates(), add_column);
    std::ranges::sort(words_);
  });
  return std::ranges::any_of(word.lemmas,
                             [&](const std::string& lemma) { return std::ranges::binary_search(words_, lemma); });
}

}  // namespace warrant::claims
