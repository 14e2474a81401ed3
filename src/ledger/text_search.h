// Finds a piece of text in an entry, in whatever form the record holds it.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/result.h"
#include "ledger/ledger.h"

namespace warrant::ledger {

// Looks at what callers and tools wrote. The record's own member names and hashes are passed over, so that a search
// for "status" or "4711" does not select entries that merely have such a member or such digits in a hash.
class TextSearch {
 public:
  using Test = std::function<bool(std::string_view)>;
  // Puts the test to what is packed within some bytes, such as the cells of a workbook.
  using Unpacker = std::function<bool(std::string_view bytes, const Test&)>;

  explicit TextSearch(std::string_view text, Unpacker unpacker = {});

  // Such a text would be found everywhere.
  [[nodiscard]] bool is_blank() const;
  // In any letter case, spacing, encoding or escaping.
  [[nodiscard]] bool in_text(std::string_view text) const;
  // Passes over stored knowledge, which is not any one entry's own.
  Result<bool> in_record(const Ledger& ledger, const Record& record);

 private:
  [[nodiscard]] bool as_written_in(std::string_view text) const;
  [[nodiscard]] bool in_json(const Json& value, bool with_names) const;
  [[nodiscard]] bool in_payload(std::string_view kind, std::string_view payload) const;
  [[nodiscard]] std::string folded(std::string_view text) const;

  bool ascii_;
  Unpacker unpacker_;
  std::vector<std::string> forms_;
  std::unordered_map<Digest, bool> shared_;  // What was found in the objects that many entries hold.
};

}  // namespace warrant::ledger
