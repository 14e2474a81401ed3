// Where a state is kept, and how it is opened.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/file.h"

namespace warrant::ledger {

struct Location {
  Path folder;      // Holds the signing key and, without `url`, the SQLite store.
  std::string url;  // "postgresql://...", or empty. It may hold a password.
};

// The codes of the errors that mean that there is no state, and that the state is damaged.
inline constexpr std::string_view kNoRecord = "no-record";
inline constexpr std::string_view kDamaged = "damaged";

enum class Access : std::uint8_t {
  kRead,    // The state must exist, and is not changed.
  kWrite,   // The state must exist.
  kCreate,  // Makes the state, with its key and its first entry, if there is none.
};

}  // namespace warrant::ledger
