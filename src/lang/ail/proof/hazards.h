// What a piece of code can lead to, judged from its text alone.
#pragma once

#include <set>
#include <vector>

#include "lang/ail/types/module.h"

namespace warrant::lang::ail {

// Whether the builtin stops the program for some arguments.
bool is_partial_builtin(const Global& global);

// The code, with all that it names in turn.
class Reach {
 public:
  explicit Reach(const Expr& code);
  // The function's body and its contract.
  explicit Reach(const Definition& function);

  [[nodiscard]] const std::vector<const Global*>& globals() const { return globals_; }
  // False only if no run can fail: nothing divides, is partial, or calls a function that has a precondition.
  [[nodiscard]] bool may_fail() const { return may_fail_; }

 private:
  void add(const Definition& definition);
  void add(const Expr& expr);
  void follow_names();

  std::vector<const Global*> globals_;
  std::set<const Global*> seen_;
  bool may_fail_ = false;
};

}  // namespace warrant::lang::ail
