#include <algorithm>
#include <bit>
#include <memory>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "lang/ail/proof/encoder.h"
#include "lang/ail/proof/hazards.h"

namespace warrant::lang::ail {
namespace {

// A quantifier over a known range up to this size is written out.
constexpr std::int64_t kLongestExpansion = 64;
constexpr std::size_t kMostMeasuredArguments = 6;

// Numbers of which one may shrink from call to call: sizes, their negations, their differences, and sums of them.
std::vector<Term> measures_of(const Syms& arguments, const Syms& parameters) {
  std::vector<Term> sizes;
  for (std::size_t i = 0; i < arguments.size() && sizes.size() < kMostMeasuredArguments; ++i) {
    if (parameters[i]->kind != Symbolic::Kind::kScalar && parameters[i]->kind != Symbolic::Kind::kList) continue;
    if (parameters[i]->term.sort == Sort::kInt) sizes.push_back(arguments[i]->term);
    if (parameters[i]->term.sort == Sort::kString) sizes.push_back(length_of(arguments[i]->term));
  }
  std::vector<Term> measures = sizes;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    for (std::size_t j = 0; j < sizes.size(); ++j) measures.push_back(i == j ? -sizes[i] : sizes[i] - sizes[j]);
  }
  // For each choice of two or more: their sum, which falls in a merge, and what they leave of the others, which falls
  // as indexes climb through arrays.
  for (unsigned chosen = 1; chosen < 1U << sizes.size(); ++chosen) {
    if (std::popcount(chosen) < 2) continue;
    Term sum = sizes[static_cast<std::size_t>(std::countr_zero(chosen))];
    for (std::size_t i = static_cast<std::size_t>(std::countr_zero(chosen)) + 1; i < sizes.size(); ++i) {
      if ((chosen >> i & 1U) != 0) sum = sum + sizes[i];
    }
    Term left = -sum;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      if ((chosen >> i & 1U) == 0) left = left + sizes[i];
    }
    measures.insert(measures.end(), {sum, left});
  }
  return measures;
}

bool is_proper_part(Sym part, Sym whole) {
  while (part->whole != nullptr && part->whole != whole) part = part->whole;
  return part->whole == whole;
}

// Whether two values together have fewer parts than two others, as when two trees are merged.
bool are_smaller_together(std::pair<Sym, Sym> after, std::pair<Sym, Sym> before) {
  const auto shrinks = [&](Sym first, Sym second) {
    const bool first_falls = is_proper_part(first, before.first);
    const bool second_falls = is_proper_part(second, before.second);
    return (first_falls && (second_falls || second == before.second)) || (second_falls && first == before.first);
  };
  return shrinks(after.first, after.second) || shrinks(after.second, after.first);
}

}  // namespace

const Encoding& Encoder::encode() {
  smt_.begin_encoding();
  context_ = {.path = smt_.truth(true)};
  encoding_.measure = smt_.unknown("measure", Sort::kInt);
  const Definition& definition = *root_.definition;
  for (Type* parameter : root_.type->parameters()) {
    encoding_.inputs.push_back(values_.unknown({parameter}, fmt::format("input{}", encoding_.inputs.size()), {}));
  }
  Frame frame = frame_for(*definition.function, encoding_.inputs, {});
  context_.checking = false;  // Inputs on which the precondition itself fails do not meet it.
  const Term precondition = conditions(definition.preconditions, frame);
  encoding_.facts.push_back(precondition);
  context_.checking = true;
  frame.locals[definition.result] =
      within(*descend(*definition.function, root_.name()), [&] { return run_body(*definition.function, frame); });
  require(conditions(definition.postconditions, frame));
  return encoding_;
}

void Encoder::require(Term condition) {
  if (context_.checking) encoding_.violations.push_back(context_.path && !condition);
}

void Encoder::assume(Term fact) { encoding_.facts.push_back(implies(context_.path, fact)); }

Sym Encoder::within(Context context, const std::function<Sym()>& body) {
  std::swap(context, context_);
  const Sym value = body();
  context_ = std::move(context);
  return value;
}

Sym Encoder::branch(Term condition, const std::function<Sym()>& if_true, const std::function<Sym()>& if_false) {
  if (condition.constant) return condition.is(true) ? if_true() : if_false();
  const Term outer = context_.path;
  const Term true_start = context_.path = outer && condition;
  const Sym first = if_true();
  const Term true_end = context_.path;
  const Term false_start = context_.path = outer && !condition;
  const Sym second = if_false();
  // A branch ends on a narrower path than it began on if it may return early.
  const bool narrowed = true_end.node != true_start.node || context_.path.node != false_start.node;
  context_.path = narrowed ? true_end || context_.path : outer;
  return values_.merge(condition, first, second);
}

Term Encoder::variable() { return smt_.unknown(fmt::format("index{}", variables_++), Sort::kInt); }

// Finds what may fail at some index below the length.
void Encoder::for_any_index(Term length, const std::function<void(Term)>& visit) {
  if (!context_.checking) return;
  const Term index = variable();
  Context inner = context_;
  inner.path = inner.path && is_index(index, length);
  inner.bound.push_back(index);
  within(std::move(inner), [&]() -> Sym {
    visit(index);
    return nullptr;
  });
}

Term Encoder::every(Term length, const std::function<Term(Term)>& holds) {
  if (const std::optional<std::int64_t> count = length.number(); count && *count <= kLongestExpansion) {
    const Sym no = values_.scalar(smt_.truth(false));
    Term all = smt_.truth(true);
    for (std::int64_t i = 0; i < *count; ++i) {
      all = branch(all, [&] { return values_.scalar(holds(smt_.integer(i))); }, [&] { return no; })->term;
    }
    return all;
  }
  for_any_index(length, holds);
  const Term index = variable();
  Context inner = context_;
  inner.path = inner.path && is_index(index, length);
  inner.bound.push_back(index);
  inner.checking = false;
  const Term body =
      implies(is_index(index, length), within(std::move(inner), [&] { return values_.scalar(holds(index)); })->term);
  const Term all = smt_.for_all(index, body);
  // Outside the quantifier the variable names an index that breaks it, so the facts learned about that one apply.
  encoding_.facts.push_back(all || !body);
  return all;
}

// Calls with equal scalars, and with the very same other values, have equal results.
std::pair<std::string, std::vector<Term>> Encoder::identify(std::string name, const Syms& arguments) const {
  std::vector<Term> indices;
  for (const Sym argument : arguments) {
    if (argument->kind == Symbolic::Kind::kScalar) indices.push_back(argument->term);
    name += argument->kind == Symbolic::Kind::kScalar ? " _" : fmt::format(" {}", argument->id);
  }
  if (indices.size() < arguments.size()) indices.insert(indices.end(), context_.bound.begin(), context_.bound.end());
  return {std::move(name), std::move(indices)};
}

Sym Encoder::unknown_result(const std::string& name, const Syms& arguments, Typed type) {
  const auto [identity, indices] = identify(name, arguments);
  return values_.unknown(type, identity, indices);
}

Term Encoder::unknown_term(const std::string& name, const Syms& arguments, Sort sort) {
  const auto [identity, indices] = identify(name, arguments);
  return smt_.unknown(identity, sort, indices);
}

Sym Encoder::name(const Expr& expr, Frame& frame) {
  if (expr.local != nullptr) {
    const auto bound = frame.locals.find(expr.local);
    if (bound == frame.locals.end()) throw Unencodable{"a pattern in it cannot match"};
    return bound->second;
  }
  if (const Constructor* constructor = expr.constructor) {
    if (constructor->fields.empty()) return values_.construct(*constructor, {});
    return values_.add({.kind = Symbolic::Kind::kFunction,
                        .call = [=, this](const Syms& fields) { return values_.construct(*constructor, fields); }});
  }
  const Global& global = *expr.global;
  if (!global.is_pure()) throw Unencodable{fmt::format("`{}` has effects", global.name())};
  if (global.is_function()) {
    has_risky_callback_ = has_risky_callback_ || Reach(expr).may_fail();
    const Typed result{global.type->parts.back(), values_.instantiate(global.type, {expr.type, frame.types})};
    return values_.add({.kind = Symbolic::Kind::kFunction, .call = [=, this, &global](const Syms& arguments) {
                          return call_global({global, arguments, result});
                        }});
  }
  if (!constants_.contains(&global)) {
    Frame own;
    const Sym value =
        within({.path = smt_.truth(true)}, [&] { return evaluate(*global.definition->statement.value, own); });
    constants_[&global] = value;
  }
  return constants_[&global];
}

Sym Encoder::lambda(const Expr& expr, const Frame& outer, const Pattern* self) {
  const Function& function = *expr.function;
  has_risky_callback_ = has_risky_callback_ || may_fail(function);
  const Frame captured{outer.types, outer.locals};
  const auto itself = std::make_shared<Sym>();
  const auto call = [=, this, &function, &expr](const Syms& arguments) {
    Frame frame = frame_for(function, arguments, captured);
    if (self != nullptr) frame.locals[self] = *itself;
    if (std::optional<Context> inner = descend(function, self != nullptr ? self->name.text : "a lambda")) {
      return within(*std::move(inner), [&] { return run_body(function, std::move(frame)); });
    }
    Syms identity = arguments;
    identity.push_back(*itself);
    return unknown_result("lambda", identity,
                          Typed{expr.type, captured.types}.resolved().part(resolve(expr.type)->parts.back()));
  };
  return *itself = values_.add({.kind = Symbolic::Kind::kFunction, .call = call});
}

Sym Encoder::call(const Expr& expr, Frame& frame) {
  const Expr& callee = *expr.parts[0];
  const std::span<Expr* const> arguments = std::span(expr.parts).subspan(1);
  if (const Global* global = callee.global; global != nullptr && global->is_function() && global->is_pure()) {
    const Typed result{global->type->parts.back(), values_.instantiate(global->type, {callee.type, frame.types})};
    return call_global({*global, evaluate_all(arguments, frame), result});
  }
  const Sym function = evaluate(callee, frame);
  return apply(function, evaluate_all(arguments, frame));
}

Sym Encoder::apply(Sym function, const Syms& arguments) {
  if (function->kind == Symbolic::Kind::kFunction) return function->call(arguments);
  if (function->kind != Symbolic::Kind::kChoice) throw Unencodable{"it calls a function that is not known"};
  return branch(
      function->term, [&] { return apply(function->field(0), arguments); },
      [&] { return apply(function->field(1), arguments); });
}

Sym Encoder::call_global(const Call& call) {
  const Sym known = call.function.module->standard ? library_call(call) : nullptr;
  return known != nullptr ? known : follow(call);
}

Sym Encoder::follow(const Call& call) {
  const Global& callee = call.function;
  const Function& function = *callee.definition->function;
  const auto some_result = [&] {
    return unknown_result(callee.module->name + "." + callee.name(), call.arguments, call.result);
  };
  Frame frame = frame_for(function, call.arguments, {call.result.bindings});
  const Term met = conditions(callee.definition->preconditions, frame);
  require(met);
  if (&callee == &root_ && strategy_.induction) {
    const Sym result = some_result();
    rely_on(call, frame, met && is_smaller(call.arguments), result);
    return result;
  }
  // What a proved function does inside needs no second look.
  const bool is_proved = callee.recursive && strategy_.proved->contains(&callee);
  const bool was_checking = std::exchange(context_.checking, context_.checking && !is_proved);
  std::optional<Context> inner = descend(function, callee.name(), callee.module->standard);
  const Sym result = inner ? within(*std::move(inner), [&] { return run_body(function, frame); }) : some_result();
  context_.checking = was_checking;
  if (is_proved) rely_on(call, frame, met, result);
  return result;
}

Sym Encoder::run_body(const Function& function, Frame frame) {
  Sym result = evaluate(*function.body, frame);
  for (const auto& [condition, value] : frame.early_returns) result = values_.merge(condition, value, result);
  return result;
}

// The context for the body of a call, or nothing if that is not followed. Recursion that no unknown decides is free.
std::optional<Encoder::Context> Encoder::descend(const Function& function, const std::string& name, bool is_standard) {
  Context inner = context_;
  Nesting& nesting = inner.calls[&function];
  if (nesting.path.node != context_.path.node || context_.path.is(false)) ++nesting.depth;
  nesting.path = context_.path;
  if (nesting.depth <= strategy_.depth + 1) return inner;
  encoding_.cut_offs.push_back(context_.path);
  if (!is_standard) encoding_.open_ends.push_back(context_.path);
  encoding_.unfinished.insert(is_standard ? "a library function" : "`" + name + "`");
  if (context_.checking && (has_risky_callback_ || may_fail(function))) encoding_.unchecked.push_back(context_.path);
  return std::nullopt;
}

bool Encoder::may_fail(const Function& function) {
  const auto [entry, added] = may_fail_.try_emplace(&function);
  if (added) entry->second = Reach(*function.body).may_fail();
  return entry->second;
}

Encoder::Frame Encoder::frame_for(const Function& function, const Syms& arguments, Frame frame) {
  for (std::size_t i = 0; i < arguments.size(); ++i) destructure(*function.parameters[i].pattern, arguments[i], frame);
  return frame;
}

Term Encoder::conditions(std::span<Expr* const> all, Frame& frame) {
  Term met = smt_.truth(true);
  for (const Expr* condition : all) {
    met = branch(
              met, [&] { return evaluate(*condition, frame); }, [&] { return values_.scalar(smt_.truth(false)); })
              ->term;
  }
  return met;
}

// Learns the callee's `ensures` about the result of one call.
void Encoder::rely_on(const Call& call, Frame frame, Term applies, Sym result) {
  if (context_.assuming) return;
  const Definition& definition = *call.function.definition;
  frame.locals[definition.result] = result;
  within({.path = context_.path && applies, .bound = context_.bound, .checking = false, .assuming = true},
         [&]() -> Sym {
           assume(conditions(definition.postconditions, frame));
           return nullptr;
         });
}

// Whether the arguments of a recursive call are below the inputs, by the chosen measure. Each is well-founded: a number
// that falls while above a fixed floor, or a step down into a value or into one of a pair.
Term Encoder::is_smaller(const Syms& arguments) {
  const Term floor = smt_.numeral("-100000000000000000000", Sort::kInt);
  const std::vector<Term> before = measures_of(encoding_.inputs, encoding_.inputs);
  const std::vector<Term> after = measures_of(arguments, encoding_.inputs);
  std::vector<Term> falls;
  falls.reserve(arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i)
    falls.push_back(smt_.truth(is_proper_part(arguments[i], encoding_.inputs[i])));
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Syms& inputs = encoding_.inputs;
      if (inputs[i]->kind == Symbolic::Kind::kScalar || inputs[j]->kind == Symbolic::Kind::kScalar) continue;
      falls.push_back(smt_.truth(are_smaller_together({arguments[i], arguments[j]}, {inputs[i], inputs[j]})));
    }
  }
  for (std::size_t i = 0; i < before.size(); ++i) falls.push_back(after[i] < before[i] && floor < before[i]);
  encoding_.stalls.resize(falls.size());
  Term smaller = smt_.truth(false);
  for (std::size_t i = 0; i < falls.size(); ++i) {
    if (context_.checking) encoding_.stalls[i].push_back(context_.path && !falls[i]);
    smaller = smaller || (equals(encoding_.measure, static_cast<std::int64_t>(i)) && falls[i]);
  }
  return smaller;
}

}  // namespace warrant::lang::ail
