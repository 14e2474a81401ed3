// Terms and queries of Z3, which is loaded on first use. Terms made of constants are folded as they are built.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"

namespace warrant::lang::ail {

// Thrown when a function cannot be put to the solver. It never leaves the prover.
struct Unencodable {
  std::string why;
};

enum class Sort : std::uint8_t { kBool, kInt, kReal, kString };

class Smt;

struct Term {
  Smt* smt = nullptr;
  void* node = nullptr;  // Equal terms share one.
  Sort sort = Sort::kBool;
  bool constant = false;

  [[nodiscard]] bool is(bool truth) const;
  [[nodiscard]] std::optional<std::int64_t> number() const;
};

enum class Theory : std::uint8_t {
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kModulo,  // Euclidean on integers, and unspecified for zero.
  kEqual,
  kLess,
  kLessEqual,
  kToReal,
  kFloor,
  kConcat,
  kLength,
  kIsPrefix,
  kIsSuffix,
  kContains,
  kIndexOf,
  kExtract,
  kDigits,
  kNot,
  kAnd,
  kOr,
  kChoose,
};

enum class Answer : std::uint8_t { kImpossible, kPossible, kUndecided };

class Smt {
 public:
  static Result<std::unique_ptr<Smt>> open();
  static Status load_library();
  Smt(const Smt&) = delete;
  Smt& operator=(const Smt&) = delete;
  ~Smt();

  Term truth(bool value);
  Term integer(std::int64_t value);
  Term numeral(const std::string& decimal, Sort sort);
  Term string(std::string_view text);
  // An uninterpreted function, applied. The same name and sorts mean the same function.
  Term unknown(const std::string& name, Sort sort, std::span<const Term> arguments = {});
  Term apply(Theory operation, const std::vector<Term>& operands);
  // `variable` is an unknown without arguments.
  Term for_all(Term variable, Term body);
  Term any_of(std::span<const Term> terms);

  // Starts a fresh allowance of terms.
  void begin_encoding() { terms_ = 0; }
  // Whether all of these can hold at once.
  Answer check(std::span<const Term> assertions, std::chrono::milliseconds time);
  // The term's value in the solution that the last possible check found.
  Json value_of(Term term);

 private:
  struct State;

  Smt();
  Term wrap(void* node, Sort sort, bool constant = false);
  Term folded(Term term);
  friend struct Term;

  std::unique_ptr<State> state_;
  std::uint64_t terms_ = 0;
};

Term operator!(Term a);
Term operator&&(Term a, Term b);
Term operator||(Term a, Term b);
Term choose(Term condition, Term if_true, Term if_false);
Term equals(Term a, Term b);

// A whole number of the same sort as `like`.
inline Term same_sort(Term like, std::int64_t n) { return like.smt->numeral(std::to_string(n), like.sort); }
inline Term equals(Term a, std::int64_t n) { return equals(a, same_sort(a, n)); }
inline Term implies(Term a, Term b) { return !a || b; }
inline Term operator+(Term a, Term b) { return a.smt->apply(Theory::kAdd, {a, b}); }
inline Term operator-(Term a, Term b) { return a.smt->apply(Theory::kSubtract, {a, b}); }
inline Term operator*(Term a, Term b) { return a.smt->apply(Theory::kMultiply, {a, b}); }
inline Term operator<(Term a, Term b) { return a.smt->apply(Theory::kLess, {a, b}); }
inline Term operator<=(Term a, Term b) { return a.smt->apply(Theory::kLessEqual, {a, b}); }
inline Term operator-(Term a) { return same_sort(a, 0) - a; }
inline Term operator+(Term a, std::int64_t n) { return a + same_sort(a, n); }
inline Term operator-(Term a, std::int64_t n) { return a - same_sort(a, n); }
inline Term operator<(Term a, std::int64_t n) { return a < same_sort(a, n); }
inline Term operator<=(Term a, std::int64_t n) { return a <= same_sort(a, n); }
inline Term operator>(Term a, std::int64_t n) { return same_sort(a, n) < a; }
inline Term operator>=(Term a, std::int64_t n) { return same_sort(a, n) <= a; }
inline Term length_of(Term text) { return text.smt->apply(Theory::kLength, {text}); }
inline Term is_index(Term index, Term length) { return index >= 0 && index < length; }
inline Term fits_in_int(Term n) { return n >= INT64_MIN && n <= INT64_MAX; }
// The number from 0 to `most` that is nearest to n.
inline Term clamped(Term n, Term most) { return choose(n < 0, same_sort(n, 0), choose(most < n, most, n)); }

}  // namespace warrant::lang::ail
