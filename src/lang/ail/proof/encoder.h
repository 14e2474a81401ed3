// Runs a function on unknown inputs, taking every branch, to find the conditions under which it goes wrong. The parts
// are in encode_*.cpp.
//
// What cannot be followed exactly becomes an unknown value. That only ever adds behaviours, so "nothing can go wrong"
// is a proof, while "something can" still has to be confirmed by a real run.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "lang/ail/proof/symbolic.h"
#include "lang/ail/types/module.h"

namespace warrant::lang::ail {

struct Strategy {
  int depth = 0;  // How often a function is followed into itself, where the inputs decide whether it gets there.
  // A recursive call of the function under proof meets its contract, provided that its arguments are smaller.
  bool induction = false;
  const std::set<const Global*>* proved = nullptr;  // Their contracts may be relied on.
};

struct Encoding {
  Syms inputs;
  std::vector<Term> facts;       // The precondition, and what is known of the unknown values.
  std::vector<Term> violations;  // The conditions under which something fails...
  std::vector<Term> unchecked;   // ...or code runs that may fail and was not followed.
  std::vector<Term> cut_offs;    // Those under which recursion goes deeper than was followed.
  std::vector<Term> open_ends;   // Those of them where the function is not known to end.
  std::vector<Term> wraps;       // Those under which an int overflows.
  // For induction: for each way to measure the arguments, when a recursive call fails to make that smaller. The facts
  // about recursive calls hold for the one that `measure` numbers.
  std::vector<std::vector<Term>> stalls;
  Term measure;
  std::set<std::string> unfinished;    // The functions that were cut off.
  std::set<std::string> approximated;  // The operations whose result is known only in part.
  bool uses_floats = false;
};

class Encoder {
 public:
  Encoder(Smt& smt, const Global& function, const Strategy& strategy)
      : smt_(smt), values_(smt), root_(function), strategy_(strategy) {}

  const Encoding& encode();
  [[nodiscard]] Symbolics& values() { return values_; }

 private:
  struct Frame {
    const TypeBindings* types = nullptr;
    std::map<const Pattern*, Sym> locals{};
    std::vector<std::pair<Term, Sym>> early_returns{};
  };
  // The calls of one function that are in progress.
  struct Nesting {
    int depth = 0;
    Term path{};  // At the innermost.
  };
  // Where the evaluation is.
  struct Context {
    Term path{};                // The condition under which it gets here.
    std::vector<Term> bound{};  // The variables of the quantifiers around it.
    std::map<const Function*, Nesting> calls{};
    bool checking = true;   // Off where failures are accounted for elsewhere.
    bool assuming = false;  // Inside a contract that is being relied on.
  };
  struct Call {
    const Global& function;
    const Syms& arguments;
    Typed result;

    [[nodiscard]] Term term(std::size_t index) const { return arguments[index]->term; }
  };

  // Expressions: encode_expressions.cpp
  Sym evaluate(const Expr& expr, Frame& frame);
  Syms evaluate_all(std::span<Expr* const> exprs, Frame& frame);
  Sym literal(const Expr& expr);
  Sym record(const Expr& expr, Frame& frame);
  Sym operation(const Expr& expr, Frame& frame);
  Term compare(Operator op, Sym left, Sym right);
  Term arithmetic(Operator op, Term left, Term right);
  Term equal(Sym left, Sym right, int nesting = 0);
  Term shown(Sym value);
  Sym block(const Expr& expr, Frame& frame);
  Sym match(Sym subject, std::span<const Arm> arms, Frame& frame);
  Term destructure(const Pattern& pattern, Sym subject, Frame& frame);
  Sym attempt(const Expr& expr, Frame& frame);
  Sym forall(const Expr& expr, Frame& frame);

  // Control and calls: encode_calls.cpp
  void require(Term condition);
  void assume(Term fact);
  Sym within(Context context, const std::function<Sym()>& body);
  Sym branch(Term condition, const std::function<Sym()>& if_true, const std::function<Sym()>& if_false);
  void for_any_index(Term length, const std::function<void(Term)>& visit);
  Term every(Term length, const std::function<Term(Term)>& holds);
  Term variable();
  Sym unknown_result(const std::string& name, const Syms& arguments, Typed type);
  Term unknown_term(const std::string& name, const Syms& arguments, Sort sort);
  [[nodiscard]] std::pair<std::string, std::vector<Term>> identify(std::string name, const Syms& arguments) const;
  Sym name(const Expr& expr, Frame& frame);
  Sym lambda(const Expr& expr, const Frame& outer, const Pattern* self);
  Sym call(const Expr& expr, Frame& frame);
  Sym apply(Sym function, const Syms& arguments);
  Sym call_global(const Call& call);
  Sym follow(const Call& call);
  Sym run_body(const Function& function, Frame frame);
  std::optional<Context> descend(const Function& function, const std::string& name, bool is_standard = false);
  Frame frame_for(const Function& function, const Syms& arguments, Frame frame);
  Term conditions(std::span<Expr* const> all, Frame& frame);
  void rely_on(const Call& call, Frame frame, Term applies, Sym result);
  Term is_smaller(const Syms& arguments);
  bool may_fail(const Function& function);

  // The standard library: encode_library.cpp. Each gives null for a function that it does not know.
  Sym library_call(const Call& call);
  Sym list_call(const Call& call);
  Sym list_callback(const Call& call);
  Sym array_call(const Call& call);
  Sym string_call(const Call& call);
  Sym string_facts(const Call& call);
  Sym math_call(const Call& call);
  Sym math_facts(const Call& call);
  Sym approximate(const Call& call);

  Smt& smt_;
  Symbolics values_;
  const Global& root_;
  Strategy strategy_;
  Encoding encoding_;
  Context context_;
  std::map<const Global*, Sym> constants_;
  std::map<const Function*, bool> may_fail_;
  bool has_risky_callback_ = false;  // Some function that may fail has been made into a value.
  int variables_ = 0;
};

}  // namespace warrant::lang::ail
