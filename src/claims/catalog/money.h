// What the other columns of a table say of its amounts of money.
#pragma once

#include <set>

#include "claims/catalog/catalog.h"

namespace warrant::claims {

// The currencies whose signs the documents put before figures: a price list with none is in that of its policy page.
std::set<const knowledge::Unit*> currencies_in_prose(const knowledge::Knowledge& knowledge);

// Whether a column of the table names the customer, client or patient of each row.
bool has_customers(const Table& table);

// Makes the only amount of money its table's chief one, and what customers pay its revenue.
void find_the_chief_amount(Table& table);

// The "available" of an object of "balances" is money, as its other fields are.
void share_money_among_fields(Table& table);

}  // namespace warrant::claims
