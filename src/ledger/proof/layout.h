// Compact JSON objects whose members stand in a fixed order. Each call writes three and an audit reads them all, so
// they are written and read piece by piece, with no tree in between. `before` is the text that precedes a value.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <boost/json/parse_options.hpp>

#include "base/digest.h"
#include "base/json.h"

namespace warrant::ledger {

boost::json::parse_options stored_json_options();

class LayoutWriter {
 public:
  LayoutWriter() { out_.reserve(1024); }

  void raw(std::string_view before, std::string_view json = {}) { out_.append(before).append(json); }
  void text(std::string_view before, std::string_view value);
  void ref(std::string_view before, const Digest& hash);
  [[nodiscard]] std::string close() &&;

 private:
  std::string out_;
};

// After the first piece that is not where it should be, every value is empty and `closes` is false.
class LayoutReader {
 public:
  explicit LayoutReader(std::string_view json) : rest_(json) {}

  // Passes `literal` if it comes next.
  bool skip(std::string_view literal);
  void expect(std::string_view literal);
  std::string text(std::string_view before);
  std::optional<Digest> ref(std::string_view before);
  std::uint64_t count(std::string_view before);
  JsonObject object(std::string_view before);
  [[nodiscard]] bool closes() const { return rest_ == "}"; }

 private:
  Json parse_next();

  std::string_view rest_;
};

}  // namespace warrant::ledger
