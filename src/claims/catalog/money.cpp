#include "claims/catalog/money.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/text.h"
#include "claims/catalog/headers.h"
#include "claims/english/word.h"

namespace warrant::claims {

std::set<const knowledge::Unit*> currencies_in_prose(const knowledge::Knowledge& knowledge) {
  std::set<const knowledge::Unit*> currencies;
  for (const knowledge::Sentence& sentence :
       knowledge.tables().empty() ? std::vector<knowledge::Sentence>() : knowledge.sentences()) {
    for (const std::string_view sign : {"$", "£", "€", "¥", "₹"}) {
      const std::size_t at = sentence.text.find(sign);
      if (at != std::string_view::npos && at + sign.size() < sentence.text.size() &&
          is_digit(sentence.text[at + sign.size()]))
        currencies.insert(knowledge::find_unit(sign));
    }
  }
  return currencies;
}

bool has_customers(const Table& table) {
  return std::ranges::any_of(table.columns, [](const Column& column) {
    const auto is_a_party = [](const WordPtr& word) { return word->has(Tag::kParty) || word->key == "account"; };
    return column.kind == ColumnKind::kText && column.role == ColumnRole::kCategory &&
           std::ranges::any_of(words_of(column.senses.front().words), is_a_party);
  });
}

void find_the_chief_amount(Table& table) {
  const auto is_money = [](const Column& column) {
    return column.role == ColumnRole::kMeasure && column.traits.has(Trait::kMoney);
  };
  const auto add_entries = [](Column& column, std::string_view name) {
    for (const Concept* entry : concepts_named(name)) {
      if (!entry->is_general || name.starts_with("any ")) column.senses.front().entries.push_back(entry);
    }
  };
  const bool is_sold = has_customers(table) && std::ranges::none_of(table.columns, [](const Column& column) {
                         return column.traits.has(Trait::kBuying);
                       });
  for (Column& column : table.columns) {
    const std::vector<WordPtr> words = words_of(column.senses.front().words);
    const bool says_only_its_sort = std::ranges::all_of(words, [&](const WordPtr& word) {
      return (word->has(Tag::kHead) && word->base != "balance") || repeats_the_table(word->key, &table) ||
             is_a_container(word->key, column);
    });
    if (!is_money(column) || !says_only_its_sort || column.traits.has(Trait::kBuying) || column.note != nullptr)
      continue;
    if (!column.traits.has(Trait::kMain) && std::ranges::count_if(table.columns, is_money) == 1) {
      column.traits.add(Trait::kMain);
      add_entries(column, "any money");
    }
    if (is_sold && column.traits.has(Trait::kMain) && !column.traits.has(Trait::kRate)) add_entries(column, "any sale");
  }
}

void share_money_among_fields(Table& table) {
  for (Column& column : table.columns) {
    const std::string opening = to_lower(column.name.substr(0, column.name.find('_')));
    const std::vector<const Concept*> entries = concepts_named(opening);
    if (column.role != ColumnRole::kMeasure || !column.dimension.empty() || !column.unit.empty() ||
        column.traits.has(Trait::kCount) || column.traits.has(Trait::kShare) || !is_a_container(opening, column) ||
        entries.empty() || !entries.front()->traits.has(Trait::kMoney))
      continue;
    column.traits.add(Trait::kMoney);
    column.dimension = "money";
  }
}

}  // namespace warrant::claims
