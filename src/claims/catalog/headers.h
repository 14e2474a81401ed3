// What a column means, from its header, the lexicon and the operator's dictionary.
#pragma once

#include <string_view>

#include "claims/catalog/catalog.h"

namespace warrant::claims {

// Fills in the senses, the traits, the role and the unit.
// Whether a column of the table names the customer, client or patient of each row.
bool has_customers(const Table& table);

// Makes the only amount of money its table's chief one, and what customers pay its revenue.
void find_the_chief_amount(Table& table);

// The "available" of an object of "balances" is money, as its other fields are.
void share_money_among_fields(Table& table);

void interpret(Column& column, const Catalog& catalog);

// Whether a word of a header only repeats what its table is: the "order" of "order_total".
bool repeats_the_table(std::string_view word, const Table* table);

// Whether the word opens this header and others, as the name of a nested object of JSON does: "billing_balance".
bool is_a_container(std::string_view word, const Column& column);

}  // namespace warrant::claims
