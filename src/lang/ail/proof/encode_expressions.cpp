#include <array>
#include <string>
#include <utility>

#include "lang/ail/proof/encoder.h"
#include "lang/ail/runtime/show.h"

namespace warrant::lang::ail {
namespace {

// How many unknown constructors deep two values are compared.
constexpr int kDeepestComparison = 3;

}  // namespace

Syms Encoder::evaluate_all(std::span<Expr* const> exprs, Frame& frame) {
  Syms all;
  for (const Expr* expr : exprs) all.push_back(evaluate(*expr, frame));
  return all;
}

Sym Encoder::evaluate(const Expr& expr, Frame& frame) {
  const ProofLevel level;
  switch (expr.kind) {
    case Expr::Kind::kInterpolation: {
      Term text = smt_.string("");
      for (const Sym part : evaluate_all(expr.parts, frame)) text = smt_.apply(Theory::kConcat, {text, shown(part)});
      return values_.scalar(text);
    }
    case Expr::Kind::kName:
      return name(expr, frame);
    case Expr::Kind::kTuple:
      return values_.tuple(evaluate_all(expr.parts, frame));
    case Expr::Kind::kList:
    case Expr::Kind::kArray:
      return values_.list_of(evaluate_all(expr.parts, frame));
    case Expr::Kind::kRecord:
    case Expr::Kind::kUpdate:
      return record(expr, frame);
    case Expr::Kind::kField: {
      const Sym subject = evaluate(*expr.parts[0], frame);
      return (expr.constructor == nullptr ? subject : subject->part(smt_.integer(0))->field(0))->field(expr.name.text);
    }
    case Expr::Kind::kCall:
      return call(expr, frame);
    case Expr::Kind::kUnary:
    case Expr::Kind::kBinary:
      return operation(expr, frame);
    case Expr::Kind::kIf:
      return branch(
          evaluate(*expr.parts[0], frame)->term, [&] { return evaluate(*expr.parts[1], frame); },
          [&] { return evaluate(*expr.parts[2], frame); });
    case Expr::Kind::kMatch: {
      // No arm fits a value that cannot be, such as an item of the empty list.
      const Sym subject = evaluate(*expr.parts[0], frame);
      const Sym value = match(subject, expr.arms, frame);
      return value != nullptr ? value : unknown_result("never", {subject}, {expr.type, frame.types});
    }
    case Expr::Kind::kBlock:
      return block(expr, frame);
    case Expr::Kind::kLambda:
      return lambda(expr, frame, nullptr);
    case Expr::Kind::kTry:
      return attempt(expr, frame);
    case Expr::Kind::kForall:
      return forall(expr, frame);
    default:
      return literal(expr);
  }
}

Sym Encoder::literal(const Expr& expr) {
  if (expr.kind == Expr::Kind::kString) return values_.scalar(smt_.string(expr.name.text));
  if (expr.kind == Expr::Kind::kBool) return values_.scalar(smt_.truth(expr.integer != 0));
  if (expr.kind == Expr::Kind::kFloat) return values_.scalar(smt_.numeral(show_float(expr.real), Sort::kReal));
  return values_.scalar(
      smt_.numeral(std::to_string(expr.integer), resolve(expr.type)->is(Primitive::kFloat) ? Sort::kReal : Sort::kInt));
}

Sym Encoder::record(const Expr& expr, Frame& frame) {
  const Syms parts = evaluate_all(expr.parts, frame);
  const std::size_t first = expr.kind == Expr::Kind::kUpdate ? 1 : 0;
  Symbolic record{.kind = Symbolic::Kind::kRecord};
  if (first == 1) record.fields = parts[0]->fields;
  for (std::size_t i = 0; i < expr.labels.size(); ++i) record.fields[expr.labels[i].text] = parts[first + i];
  return values_.add(std::move(record));
}

Sym Encoder::operation(const Expr& expr, Frame& frame) {
  const Sym left = evaluate(*expr.parts[0], frame);
  if (expr.op == Operator::kNot) return values_.scalar(!left->term);
  if (expr.op == Operator::kAnd || expr.op == Operator::kOr) {
    const bool is_or = expr.op == Operator::kOr;
    return branch(
        is_or ? !left->term : left->term, [&] { return evaluate(*expr.parts[1], frame); },
        [&] { return values_.scalar(smt_.truth(is_or)); });
  }
  const Sym right = expr.kind == Expr::Kind::kUnary ? nullptr : evaluate(*expr.parts[1], frame);
  if (is_condition(expr.op)) return values_.scalar(compare(expr.op, left, right));
  if (expr.op == Operator::kCons) return values_.append(values_.list_of({left}), right);
  if (left->kind == Symbolic::Kind::kList) return values_.append(left, right);
  if (expr.op == Operator::kAppend) return values_.scalar(smt_.apply(Theory::kConcat, {left->term, right->term}));
  if (expr.op == Operator::kNegate)
    return values_.scalar(arithmetic(Operator::kSubtract, same_sort(left->term, 0), left->term));
  if (expr.op == Operator::kBitNot) return values_.scalar(-left->term - 1);
  return values_.scalar(arithmetic(expr.op, left->term, right->term));
}

Term Encoder::compare(Operator op, Sym left, Sym right) {
  if (op == Operator::kEqual) return equal(left, right);
  if (op == Operator::kNotEqual) return !equal(left, right);
  if (op == Operator::kGreater || op == Operator::kGreaterEqual) std::swap(left, right);
  encoding_.uses_floats |= left->term.sort == Sort::kReal;
  return op == Operator::kLess || op == Operator::kGreater ? left->term < right->term : left->term <= right->term;
}

Term Encoder::arithmetic(Operator op, Term left, Term right) {
  const bool is_real = left.sort == Sort::kReal;
  const bool divides = op == Operator::kDivide || op == Operator::kRemainder;
  encoding_.uses_floats |= is_real;
  if (divides) require(!equals(right, 0));
  if (op < Operator::kAdd || (is_real && op == Operator::kRemainder)) {
    encoding_.approximated.emplace(is_real ? "% on floats" : "a bitwise operator");
    return smt_.unknown("operator" + std::to_string(static_cast<int>(op)), left.sort, std::array{left, right});
  }
  Term result;
  if (divides) {
    // The machine rounds towards zero, and the solver's division agrees with that only for a dividend from 0 up.
    const Theory euclidean = op == Operator::kDivide ? Theory::kDivide : Theory::kModulo;
    result = smt_.apply(euclidean, {left, right});
    if (!is_real) result = choose(left >= 0, result, -smt_.apply(euclidean, {-left, right}));
  } else {
    result = op == Operator::kAdd ? left + right : op == Operator::kSubtract ? left - right : left * right;
  }
  if (is_real || op == Operator::kRemainder) return result;
  encoding_.wraps.push_back(context_.path &&
                            (divides ? equals(left, INT64_MIN) && equals(right, -1) : !fits_in_int(result)));
  return result;
}

Term Encoder::equal(Sym left, Sym right, int nesting) {
  const ProofLevel level;
  if (left == nullptr || right == nullptr) return smt_.truth(true);  // The lengths or the tags rule this out.
  if (left->kind != right->kind || left->fields.size() != right->fields.size() ||
      left->kind >= Symbolic::Kind::kFunction) {
    throw Unencodable{"it compares values whose type is not known"};
  }
  encoding_.uses_floats |= left->term.sort == Sort::kReal;
  if (left == right) return smt_.truth(true);
  Term same = left->kind == Symbolic::Kind::kRecord ? smt_.truth(true) : equals(left->term, right->term);
  for (const auto& [label, field] : left->fields) same = same && equal(field, right->field(label), nesting);
  if (!left->make_part || same.is(false)) return same;
  const Term known = right->term.constant ? right->term : left->term;
  if (left->kind == Symbolic::Kind::kList) {
    return same && every(known, [&](Term index) { return equal(left->part(index), right->part(index), nesting); });
  }
  if (known.constant) return same && equal(left->part(known), right->part(known), nesting);
  if (nesting >= kDeepestComparison) {
    encoding_.approximated.emplace("the comparison of deeply nested values");
    return same && unknown_term("equal", {left, right}, Sort::kBool);
  }
  for (std::int64_t index = 0; index < std::ssize(left->data->constructors); ++index) {
    const Term tag = smt_.integer(index);
    same = same && implies(equals(known, tag), equal(left->part(tag), right->part(tag), nesting + 1));
  }
  return same;
}

Term Encoder::shown(Sym value) {
  const Term term = value->term;
  if (value->kind != Symbolic::Kind::kScalar || term.sort == Sort::kReal) {
    encoding_.approximated.emplace("`show` of other values than int, bool and string");
    return unknown_term("show", {value}, Sort::kString);
  }
  if (term.sort == Sort::kString) return term;
  if (term.sort == Sort::kBool) return choose(term, smt_.string("true"), smt_.string("false"));
  const Term digits = smt_.apply(Theory::kDigits, {choose(term < 0, -term, term)});
  assume(length_of(digits) > 0);
  return choose(term < 0, smt_.apply(Theory::kConcat, {smt_.string("-"), digits}), digits);
}

Sym Encoder::block(const Expr& expr, Frame& frame) {
  for (const Statement& statement : expr.statements) {
    const Sym value =
        statement.recursive ? lambda(*statement.value, frame, statement.pattern) : evaluate(*statement.value, frame);
    if (statement.pattern != nullptr) destructure(*statement.pattern, value, frame);
  }
  return evaluate(*expr.parts[0], frame);
}

// Null if no arm fits.
Sym Encoder::match(Sym subject, std::span<const Arm> arms, Frame& frame) {
  const ProofLevel level;
  if (arms.empty()) return nullptr;
  const Arm& arm = arms.front();
  Term fits = destructure(*arm.pattern, subject, frame);
  if (arm.guard != nullptr) {
    fits = branch(
               fits, [&] { return evaluate(*arm.guard, frame); }, [&] { return values_.scalar(smt_.truth(false)); })
               ->term;
  }
  return branch(
      fits, [&] { return evaluate(*arm.body, frame); }, [&] { return match(subject, arms.subspan(1), frame); });
}

// Binds the pattern's variables, and gives the condition under which it matches.
Term Encoder::destructure(const Pattern& pattern, Sym subject, Frame& frame) {
  if (subject == nullptr) return smt_.truth(false);
  if (pattern.kind == Pattern::Kind::kBind) frame.locals[&pattern] = subject;
  if (pattern.kind == Pattern::Kind::kLiteral) return equal(subject, literal(*pattern.literal));
  Term fits = smt_.truth(true);
  const std::int64_t items = std::ssize(pattern.parts) - (pattern.open ? 1 : 0);
  if (pattern.kind == Pattern::Kind::kList) fits = pattern.open ? subject->term >= items : equals(subject->term, items);
  if (pattern.kind == Pattern::Kind::kConstructor) {
    const Term tag = smt_.integer(static_cast<std::int64_t>(pattern.constructor->index));
    fits = equals(subject->term, tag);
    subject = subject->part(tag);
    if (subject == nullptr) return smt_.truth(false);
  }
  for (std::int64_t i = 0; i < std::ssize(pattern.parts) && !fits.is(false); ++i) {
    Sym part = nullptr;
    if (pattern.kind == Pattern::Kind::kList) {
      part = i < items ? subject->part(smt_.integer(i)) : values_.drop(smt_.integer(i), subject);
    } else {
      part = pattern.kind == Pattern::Kind::kRecord ? subject->field(pattern.labels[i].text) : subject->field(i);
    }
    fits = fits && destructure(*pattern.parts[i], part, frame);
  }
  return fits;
}

Sym Encoder::attempt(const Expr& expr, Frame& frame) {
  const Sym outcome = evaluate(*expr.parts[0], frame);
  const Term success = smt_.integer(static_cast<std::int64_t>(expr.constructor->index));
  const Constructor& failure = expr.constructor->data->constructors[1 - expr.constructor->index];
  const Term goes_on = equals(outcome->term, success);
  if (const Sym reason = outcome->part(smt_.integer(static_cast<std::int64_t>(failure.index)))) {
    Syms fields;
    while (fields.size() < failure.fields.size()) fields.push_back(reason->field(fields.size()));
    frame.early_returns.emplace_back(context_.path && !goes_on, values_.construct(failure, fields));
  }
  context_.path = context_.path && goes_on;
  const Sym value = outcome->part(success);
  return value != nullptr ? value->field(0) : unknown_result("never", {outcome}, {expr.type, frame.types});
}

Sym Encoder::forall(const Expr& expr, Frame& frame) {
  const Term low = evaluate(*expr.parts[0], frame)->term;
  const Term high = evaluate(*expr.parts[1], frame)->term;
  const std::size_t returns = frame.early_returns.size();
  const Term holds = every(high - low, [&](Term offset) {
    frame.locals[expr.variable] = values_.scalar(low.number() == 0 ? offset : low + offset);
    return evaluate(*expr.parts[2], frame)->term;
  });
  if (frame.early_returns.size() != returns) throw Unencodable{"it uses `?` inside `forall`"};
  return values_.scalar(holds);
}

}  // namespace warrant::lang::ail
