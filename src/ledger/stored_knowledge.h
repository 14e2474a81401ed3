// Stored knowledge differs from other objects in two ways. It lies in pieces, which its versions share. And since every
// verdict holds it, an erasure does not take those entries, but replaces the object by one that lacks the text.
#pragma once

#include <string_view>
#include <unordered_set>
#include <vector>

#include "base/result.h"
#include "ledger/ledger.h"
#include "ledger/store/sql.h"

namespace warrant::ledger {

// From the hash of a replaced object to that of its replacement, both in hex. The row's entry is the erasure.
inline constexpr std::string_view kReplacedSpace = "replaced";

Result<std::vector<Digest>> pieces_listed_in(const Object& object);

// The object with its bytes or, if erasures on the log have replaced it, the one that now stands for it.
Result<Object> current_form(const Ledger& ledger, Object object);

// Hashes all that is stored for an object. `sound` holds what need not be hashed again, and gains what was.
Status check_stored(const Ledger& ledger, const Object& object, std::unordered_set<Digest>& sound);

// These two need a write transaction.
Status replace_object(Connection& connection, const Digest& old, const Object& replacement, Index erasure);
// Deletes from the shared table what no entry leads to.
Status drop_unheld_objects(Connection& connection);

}  // namespace warrant::ledger
