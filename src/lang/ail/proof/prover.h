// Decides contracts: first by running on generated inputs, then with the solver.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lang/ail/ail.h"
#include "lang/ail/proof/encoder.h"
#include "lang/ail/testing/trial.h"

namespace warrant::lang::ail {

struct Finding {
  bool proved = false;
  std::optional<Breach> breach{};  // Seen in a real run.
  std::string obstacle{};          // Why there is neither.
  std::vector<std::string> notes{};
};

class Prover {
 public:
  Prover(const CheckedProgram& program, const CheckOptions& options);

  const Finding& examine(const Global& function);

 private:
  using Deadline = std::chrono::steady_clock::time_point;
  class Goal;

  Finding decide(const Global& function);
  Finding solve(const Global& function, ContractTrial& trial);
  void examine_recursive_callees(const Global& function);

  const CheckedProgram& program_;
  CheckOptions options_;
  Deadline end_;
  std::unique_ptr<Smt> smt_;
  std::map<const Global*, Finding> findings_;
  std::set<const Global*> proved_;
};

}  // namespace warrant::lang::ail
