// The names that a file declares, and their lookup up the scope chain.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

#include <boost/unordered/unordered_flat_map.hpp>

#include "lang/tardy/report.h"
#include "lang/tardy/syntax.h"

namespace warrant::lang::tardy {

struct Meaning {
  enum class Kind : std::uint8_t {
    kUnknown,
    kValue,
    kAgent,
    kForked,     // an agent of a module
    kUndecided,  // only loading will tell: inside a module or an instance, or behind an earlier error
    kOutside,    // declared beyond the edge of the VM that names it
  };

  Kind kind = Kind::kUnknown;
  Binding* binding = nullptr;
  const Agent* agent = nullptr;
};

class Names {
 public:
  // Reports names that are declared twice.
  Names(File& file, Report& report);

  // Among the agent's own children.
  [[nodiscard]] Meaning own(const Agent& scope, Text name) const;
  // The first part of a dotted path is sought up the scope chain, and the rest downwards from there.
  [[nodiscard]] Meaning resolve(const Agent& scope, Text path) const;
  [[nodiscard]] std::string suggest(const Agent& scope, Text path) const;

 private:
  struct Table {
    const Agent* parent = nullptr;
    boost::unordered_flat_map<Text, Meaning> names;
    bool incomplete = false;  // a fork that could not be read may declare more
  };

  void collect(Agent& agent, const Agent* parent, Report& report);
  static void import(Table& table, const Fork& fork, Report& report);

  std::unordered_map<const Agent*, Table> tables_;
};

}  // namespace warrant::lang::tardy
