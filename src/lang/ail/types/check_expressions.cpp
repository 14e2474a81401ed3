#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "base/text.h"
#include "lang/ail/limits.h"
#include "lang/ail/syntax/token.h"
#include "lang/ail/types/checker.h"

namespace warrant::lang::ail {
namespace {

// The constructor with which `?` goes on, if `type` is shaped like Option or Result.
const Constructor* success_case(const Type& type) {
  if (type.kind != Type::Kind::kData || type.data->constructors.size() != 2) return nullptr;
  for (const Constructor& constructor : type.data->constructors) {
    if ((constructor.name == "Some" || constructor.name == "Ok") && constructor.fields.size() == 1) return &constructor;
  }
  return nullptr;
}

bool is_fully_annotated(const Function& function) {
  return function.result != nullptr && std::ranges::all_of(function.parameters, [](const Parameter& parameter) {
           return parameter.annotation != nullptr || parameter.pattern->kind == Pattern::Kind::kTuple;
         });
}

Solver::Substitution arguments_of(const Type& data) {
  Solver::Substitution substitution;
  for (std::size_t i = 0; i < data.parts.size(); ++i) substitution[data.data->parameters[i]] = data.parts[i];
  return substitution;
}

}  // namespace

Type* Checker::infer(Expr& expr) {
  check(expr, solver_.variable());
  return resolve(expr.type);
}

void Checker::check(Expr& expr, Type* expected) {
  expr.type = expected;
  switch (expr.kind) {
    case Expr::Kind::kInt:
      if (!resolve(expected)->is(Primitive::kInt)) expect(expected, solver_.variable(kNum | kLiteral), expr.span);
      return;
    case Expr::Kind::kFloat:
      expect(expected, solver_.primitive(Primitive::kFloat), expr.span);
      return;
    case Expr::Kind::kBool:
      expect(expected, solver_.primitive(Primitive::kBool), expr.span);
      return;
    case Expr::Kind::kString:
    case Expr::Kind::kInterpolation:
      for (Expr* part : expr.parts) infer(*part);
      expect(expected, solver_.primitive(Primitive::kString), expr.span);
      return;
    case Expr::Kind::kHole:
      if (holes_.size() <= kErrorCount.value) holes_.emplace_back(&expr, locals_);
      return;
    case Expr::Kind::kIf:
      check(*expr.parts[0], solver_.primitive(Primitive::kBool));
      check(*expr.parts[1], expected);
      return check(*expr.parts[2], expected);
    case Expr::Kind::kTuple:
    case Expr::Kind::kList:
    case Expr::Kind::kArray:
      return check_sequence(expr, expected);
    case Expr::Kind::kUnary:
    case Expr::Kind::kBinary:
      return check_operator(expr, expected);
    case Expr::Kind::kName:
      return check_name(expr, expected);
    case Expr::Kind::kRecord:
      return check_record(expr, expected);
    case Expr::Kind::kUpdate:
      return check_update(expr, expected);
    case Expr::Kind::kField:
      return check_field(expr, expected);
    case Expr::Kind::kCall:
      return check_call(expr, expected);
    case Expr::Kind::kMatch:
      return check_match(expr, expected);
    case Expr::Kind::kBlock:
      return check_block(expr, expected);
    case Expr::Kind::kLambda:
      return check_lambda(expr, expected);
    case Expr::Kind::kTry:
      return check_try(expr, expected);
    case Expr::Kind::kForall:
      return check_forall(expr, expected);
  }
}

Type* Checker::type_of_constructor(const Constructor& constructor) {
  Type* type = solver_.data(*constructor.data, constructor.data->parameters);
  if (!constructor.fields.empty()) {
    std::vector<Type*> parts = constructor.fields;
    parts.push_back(type);
    type = solver_.function(std::move(parts), solver_.fixed_row(0));
  }
  Solver::Substitution substitution;
  return solver_.instantiate(type, substitution);
}

Type* Checker::type_of_name(Expr& expr) {
  const Name& name = expr.name;
  if (const auto local = local_places_.find(name.text); local != local_places_.end() && name.qualifier.empty()) {
    expr.local = locals_[local->second.back()];
    return solver_.instantiate_local(expr.local->type);
  }
  expr.global = look_up(module_, &Scope::values, name);
  if (expr.global != nullptr) {
    if (expr.global->type == nullptr) return solver_.variable();  // Its module was abandoned.
    const bool early = expr.global->module == &module_ && !finished_.contains(expr.global);
    if (early && !(expr.global->is_function() && is_fully_annotated(*expr.global->definition->function))) {
      return expr.global->type;
    }
    Solver::Substitution substitution;
    Type* type = solver_.instantiate(expr.global->type, substitution);
    if (early) early_uses_.push_back({std::move(substitution), expr.span});
    return type;
  }
  expr.constructor = look_up(module_, &Scope::constructors, name);
  if (expr.constructor != nullptr) return type_of_constructor(*expr.constructor);
  if (is_capitalized(name.text)) {
    report_unknown("constructor", name, candidates(&Scope::constructors, name));
  } else if (!problems_.full()) {
    std::vector<std::string> names = candidates(&Scope::values, name);
    for (const Pattern* local : locals_) names.push_back(local->name.text);
    report_unknown("name", name, names);
  }
  return solver_.variable();
}

void Checker::check_name(Expr& expr, Type* expected) {
  Type* type = resolve(type_of_name(expr));
  if (type->kind == Type::Kind::kFunction) {
    // A row that can grow lets this function share a list or an `if` with one that has more effects.
    EffectRow* wider = solver_.open_row();
    solver_.include(type->effects, wider, expr.span);
    type = solver_.function(type->parts, wider);
  }
  expect(expected, type, expr.span);
}

void Checker::check_sequence(Expr& expr, Type* expected) {
  const bool is_tuple = expr.kind == Expr::Kind::kTuple;
  const Primitive container = expr.kind == Expr::Kind::kList ? Primitive::kList : Primitive::kArray;
  const Type& wanted = *resolve(expected);
  const bool fits =
      is_tuple ? wanted.kind == Type::Kind::kTuple && wanted.parts.size() == expr.parts.size() : wanted.is(container);
  std::vector<Type*> parts = fits ? wanted.parts : std::vector<Type*>(is_tuple ? expr.parts.size() : 1);
  if (!fits) std::ranges::generate(parts, [this] { return solver_.variable(); });
  for (std::size_t i = 0; i < expr.parts.size(); ++i) check(*expr.parts[i], parts[is_tuple ? i : 0]);
  if (!fits)
    expect(expected, is_tuple ? solver_.tuple(std::move(parts)) : solver_.container(container, parts[0]), expr.span);
}

void Checker::check_record(Expr& expr, Type* expected) {
  labels_are_distinct(expr.labels);
  const RecordFields wanted = record_fields(expected);
  std::map<std::string_view, Type*> fields;
  for (std::size_t i = 0; i < expr.parts.size(); ++i) {
    const auto known = wanted.fields.find(expr.labels[i].text);
    check(*expr.parts[i], known == wanted.fields.end() ? solver_.variable() : known->second);
    fields.emplace(expr.labels[i].text, expr.parts[i]->type);
  }
  expect(expected, solver_.record(fields, nullptr), expr.span);
}

Type* Checker::field_of(Type* record, const Name& label) {
  const RecordFields known = record_fields(record);
  if (const auto found = known.fields.find(label.text); found != known.fields.end()) return found->second;
  Type* field = solver_.variable();
  if (!solver_.unify(solver_.record({{label.text, field}}, solver_.variable()), record, label.span)) return field;
  std::vector<std::string> labels;
  labels.reserve(known.fields.size());
  for (const auto& entry : known.fields) labels.emplace_back(entry.first);
  const std::vector<std::string> near = near_names(label.text, labels, 1);
  std::string fix =
      fmt::format("there are no methods: call {}(value), or take the value apart with `match`", label.text);
  if (!labels.empty())
    fix = near.empty() ? "its fields are " + join_in_words(labels) : fmt::format("did you mean `{}`?", near[0]);
  problems_.error("TC_REC_001", label.span, fmt::format("{} has no field `{}`", TypePrinter()(record), label.text),
                  std::move(fix));
  return field;
}

void Checker::check_update(Expr& expr, Type* expected) {
  labels_are_distinct(expr.labels);
  Type* record = infer(*expr.parts[0]);
  expect(expected, record, expr.span);
  for (std::size_t i = 0; i < expr.labels.size(); ++i) check(*expr.parts[i + 1], field_of(record, expr.labels[i]));
}

void Checker::check_field(Expr& expr, Type* expected) {
  Type* record = infer(*expr.parts[0]);
  expr.constructor = record_wrapper(*record);
  if (expr.constructor != nullptr) {
    Solver::Substitution substitution = arguments_of(*record);
    record = solver_.instantiate(expr.constructor->fields[0], substitution);
  }
  expect(expected, field_of(record, expr.name), expr.span);
}

void Checker::check_call(Expr& expr, Type* expected) {
  Expr& callee = *expr.parts[0];
  const std::span<Expr* const> arguments = std::span(expr.parts).subspan(1);
  callee.type = callee.kind == Expr::Kind::kName ? type_of_name(callee) : infer(callee);
  Type* type = resolve(callee.type);
  if (type->kind == Type::Kind::kVariable && (type->classes & kLiteral) == 0) {
    std::vector<Type*> parts(expr.parts.size());
    std::ranges::generate(parts, [this] { return solver_.variable(); });
    Type* function = solver_.function(std::move(parts), solver_.open_row());
    expect(function, type, callee.span);
    type = function;
  }
  if (type->kind != Type::Kind::kFunction || type->parameters().size() != arguments.size()) {
    report_arity(expr, type);
    for (Expr* argument : arguments) infer(*argument);
    return;
  }
  // Lambdas go last, so that the other arguments have told what their parameters are.
  for (const bool lambdas : {false, true}) {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if ((arguments[i]->kind == Expr::Kind::kLambda) == lambdas) check(*arguments[i], type->parts[i]);
    }
  }
  solver_.include(type->effects, body_.effects, callee.span);
  expect(expected, type->parts.back(), expr.span);
}

void Checker::check_operator(Expr& expr, Type* expected) {
  Type* const boolean = solver_.primitive(Primitive::kBool);
  Type* operand = nullptr;
  Classes needs = 0;
  switch (expr.op) {
    case Operator::kCons: {
      const bool fits = resolve(expected)->is(Primitive::kList);
      Type* list = fits ? resolve(expected) : solver_.container(Primitive::kList, solver_.variable());
      check(*expr.parts[0], list->parts[0]);
      check(*expr.parts[1], list);
      expect(expected, list, expr.span);
      return;
    }
    case Operator::kOr:
    case Operator::kAnd:
    case Operator::kNot:
      operand = boolean;
      break;
    case Operator::kBitXor:
    case Operator::kBitAnd:
    case Operator::kBitNot:
    case Operator::kShiftLeft:
    case Operator::kShiftRight:
      operand = solver_.primitive(Primitive::kInt);
      break;
    case Operator::kEqual:
    case Operator::kNotEqual:
      needs = kEq;
      break;
    case Operator::kLess:
    case Operator::kLessEqual:
    case Operator::kGreater:
    case Operator::kGreaterEqual:
      needs = kOrd;
      break;
    case Operator::kAppend:
      needs = kAppend;
      break;
    default:
      needs = kNum;
      break;
  }
  if (operand == nullptr) operand = solver_.variable();
  const std::size_t errors = problems_.report_count();
  for (Expr* part : expr.parts) check(*part, operand);
  const bool is_exempt = needs == kEq && body_.is_specification && resolve(operand)->kind != Type::Kind::kFunction;
  if (problems_.report_count() == errors && !is_exempt) require(operand, needs, expr.span);
  const bool compares = needs == kEq || needs == kOrd;
  if (compares || problems_.report_count() == errors) expect(expected, compares ? boolean : operand, expr.span);
}

void Checker::check_block(Expr& expr, Type* expected) {
  const std::size_t outer = locals_.size();
  for (Statement& statement : expr.statements) {
    if (statement.pattern == nullptr) {
      infer(*statement.value);
    } else {
      check_binding(statement);
    }
  }
  check(*expr.parts[0], expected);
  leave_scope(outer);
}

void Checker::check_binding(Statement& binding) {
  solver_.enter_binding();
  Type* type = annotated(binding.annotation, Place::kLocal);
  if (binding.recursive) {
    binding.pattern->type = type;
    bind_variables(*binding.pattern, locals_.size());
  }
  check(*binding.value, type);
  check_irrefutable(*binding.pattern, type);
  solver_.leave_binding();
  solver_.generalize(type, resolve(type)->kind != Type::Kind::kFunction);
  if (!binding.recursive) bind_variables(*binding.pattern, locals_.size());
}

void Checker::check_lambda(Expr& expr, Type* expected) {
  Function& function = *expr.function;
  std::vector<Type*> parts;
  parts.reserve(function.parameters.size());
  for (const Parameter& parameter : function.parameters)
    parts.push_back(annotated(parameter.annotation, Place::kLocal));
  parts.push_back(annotated(function.result, Place::kLocal));
  EffectRow* effects = solver_.open_row();
  EffectRow* allowed = effects;
  if (function.effects) {
    allowed = solver_.fixed_row(convert_effects(*function.effects, module_.standard, true));
    row_owners_[allowed] = "this lambda";
    solver_.include(allowed, effects, expr.span);
  }
  Type* type = solver_.function(std::move(parts), effects);
  expect(expected, type, expr.span);
  const std::size_t outer = locals_.size();
  bind_parameters(function, *type);
  const Body outer_body = std::exchange(body_, {type->parts.back(), allowed, body_.is_specification});
  check(*function.body, body_.result);
  body_ = outer_body;
  leave_scope(outer);
}

void Checker::check_try(Expr& expr, Type* expected) {
  Type* operand = infer(*expr.parts[0]);
  const Type* carrier =
      operand->kind == Type::Kind::kVariable && body_.result != nullptr ? resolve(body_.result) : operand;
  expr.constructor = success_case(*carrier);
  if (expr.constructor == nullptr || body_.result == nullptr) {
    problems_.error("TC_TRY_001", expr.span,
                    body_.result == nullptr
                        ? "`?` can only return from a function"
                        : fmt::format("`?` needs an Option or a Result, not {}", TypePrinter()(operand)),
                    "remove the `?`, or use `match`");
    return;
  }
  // The failure is returned as it is, so the two types must agree on its fields and on nothing else.
  const DataType& data = *carrier->data;
  Type* general = solver_.data(data, data.parameters);
  Type* failure = solver_.tuple(data.constructors[1 - expr.constructor->index].fields);
  Solver::Substitution given;
  Solver::Substitution returned;
  expect(solver_.instantiate(general, given), operand, expr.span);
  if (solver_.unify(body_.result, solver_.instantiate(general, returned), expr.span) ||
      solver_.unify(solver_.instantiate(failure, returned), solver_.instantiate(failure, given), expr.span)) {
    TypePrinter print;
    problems_.error("TC_TRY_002", expr.span,
                    fmt::format("`?` would return the failure of {} from a function that returns {}", print(operand),
                                print(body_.result)),
                    "convert it first, with mapErr, toOption or fromOption from std/result");
  }
  expect(expected, solver_.instantiate(expr.constructor->fields[0], given), expr.span);
}

void Checker::check_forall(Expr& expr, Type* expected) {
  Type* const integer = solver_.primitive(Primitive::kInt);
  check(*expr.parts[0], integer);
  check(*expr.parts[1], integer);
  const std::size_t outer = locals_.size();
  expr.variable->type = integer;
  bind_variables(*expr.variable, outer);
  check(*expr.parts[2], solver_.primitive(Primitive::kBool));
  leave_scope(outer);
  expect(expected, solver_.primitive(Primitive::kBool), expr.span);
}

}  // namespace warrant::lang::ail
