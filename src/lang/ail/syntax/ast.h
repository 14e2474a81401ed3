// The syntax tree of one AILANG file. The parser builds it; the checker fills in the members marked
// "checked", which the code generator and the prover then read.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lang/ail/syntax/problem.h"

namespace warrant::lang::ail {

struct Constructor;
struct Global;
struct Type;

// A name as written, with the alias of its module if it has one: `M.size`.
struct Name {
  std::string text;
  Span span;
  std::string qualifier{};
};

struct EffectSyntax {
  Name name;                                                      // An effect, or in lower case a row variable.
  std::vector<std::pair<std::string, std::string>> parameters{};  // Rand[mode=seeded]
  std::optional<std::int64_t> limit{};
  std::optional<std::int64_t> minimum{};
};

using EffectRowSyntax = std::vector<EffectSyntax>;

struct TypeSyntax {
  enum class Kind : std::uint8_t {
    kNamed,     // name[parts...]
    kList,      // [parts[0]]
    kTuple,     // (parts...); unit when there are none
    kRecord,    // {labels: parts... | name}
    kFunction,  // (parts...) -> parts.back() ! effects
  };
  Kind kind = Kind::kNamed;
  Span span;
  Name name;
  std::vector<const TypeSyntax*> parts;
  std::vector<Name> labels;
  bool open = false;
  std::optional<EffectRowSyntax> effects;
};

struct Expr;

struct Pattern {
  enum class Kind : std::uint8_t {
    kAny,          // _
    kBind,         // name; the pattern's address identifies the variable
    kLiteral,      // literal
    kConstructor,  // name(parts...)
    kTuple,        // (parts...); unit when there are none
    kList,         // [parts...]; when open, the last part matches the rest of the list
    kRecord,       // {labels: parts...}; when open, other fields are ignored
  };
  Kind kind = Kind::kAny;
  Span span;
  Name name;
  Expr* literal = nullptr;
  std::vector<Pattern*> parts;
  std::vector<Name> labels;
  bool open = false;

  Type* type = nullptr;                      // checked
  const Constructor* constructor = nullptr;  // checked
};

enum class Operator : std::uint8_t {
  kOr,
  kAnd,
  kBitXor,
  kBitAnd,
  kEqual,
  kNotEqual,
  kLess,
  kLessEqual,
  kGreater,
  kGreaterEqual,
  kCons,
  kShiftLeft,
  kShiftRight,
  kAppend,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kRemainder,
  kNegate,
  kNot,
  kBitNot,
};

// Whether a binary operator is logical or a comparison.
constexpr bool is_condition(Operator op) {
  return op == Operator::kOr || op == Operator::kAnd || (op >= Operator::kEqual && op <= Operator::kGreaterEqual);
}

struct Parameter {
  Pattern* pattern = nullptr;
  const TypeSyntax* annotation = nullptr;
};

// A named function or a lambda. `f()` passes unit, so there is always at least one parameter.
struct Function {
  std::vector<Parameter> parameters;
  const TypeSyntax* result = nullptr;
  std::optional<EffectRowSyntax> effects;
  Expr* body = nullptr;
};

// `let pattern: annotation = value`, or a bare expression when there is no pattern.
struct Statement {
  Pattern* pattern = nullptr;
  const TypeSyntax* annotation = nullptr;
  Expr* value = nullptr;
  bool recursive = false;
};

struct Arm {
  Pattern* pattern = nullptr;
  Expr* guard = nullptr;
  Expr* body = nullptr;
};

struct Expr {
  enum class Kind : std::uint8_t {
    kInt,            // integer; takes the type float where one is expected
    kFloat,          // real
    kBool,           // integer
    kString,         // name.text
    kInterpolation,  // parts, each shown and joined
    kName,           // name
    kHole,           // ?name
    kTuple,          // (parts...); unit when there are none
    kList,           // [parts...]
    kArray,          // #[parts...]
    kRecord,         // {labels: parts...}
    kUpdate,         // {parts[0] | labels: parts[1...]}
    kField,          // parts[0].name
    kCall,           // parts[0](parts[1...])
    kUnary,          // op parts[0]
    kBinary,         // parts[0] op parts[1]
    kIf,             // if parts[0] then parts[1] else parts[2]
    kMatch,          // match parts[0] { arms }
    kBlock,          // { statements; parts[0] }
    kLambda,         // function
    kTry,            // parts[0]?
    kForall,         // forall variable: parts[0]..parts[1] => parts[2]
  };
  Kind kind = Kind::kTuple;
  Operator op = Operator::kAdd;
  std::uint32_t height = 1;  // Bounded by the parser, so that every pass may recurse.
  Span span;
  Name name;
  std::int64_t integer = 0;
  double real = 0;
  std::vector<Expr*> parts;
  std::vector<Name> labels;
  std::vector<Statement> statements;
  std::vector<Arm> arms;
  Function* function = nullptr;
  Pattern* variable = nullptr;

  // Checked. A kName has exactly one of `local`, `global` and `constructor`. On kTry, `constructor`
  // is the case that continues; on kField, the wrapper to look through.
  Type* type = nullptr;
  const Pattern* local = nullptr;
  const Global* global = nullptr;
  const Constructor* constructor = nullptr;
};

// Calls `visit` with each expression directly inside `expr`.
template <typename Visit>
void for_each_child(const Expr& expr, const Visit& visit) {
  for (const Statement& statement : expr.statements) {
    visit(*statement.value);
  }
  for (const Expr* part : expr.parts) {
    visit(*part);
  }
  for (const Arm& arm : expr.arms) {
    if (arm.guard != nullptr) {
      visit(*arm.guard);
    }
    visit(*arm.body);
  }
  if (expr.function != nullptr) {
    visit(*expr.function->body);
  }
}

// A function, a top-level `let`, or (without a name) a bare expression of a script.
struct Definition {
  Name name;
  std::string doc;
  bool exported = false;
  bool pure = false;
  std::vector<Name> type_parameters;
  Function* function = nullptr;
  Statement statement;  // When there is no function.
  std::vector<Expr*> preconditions;
  std::vector<Expr*> postconditions;
  Pattern* result = nullptr;  // What `result` names in a postcondition.
  std::optional<int> verify_depth;
};

struct ConstructorSyntax {
  Name name;
  std::vector<const TypeSyntax*> fields{};
  std::vector<std::string> labels{};  // Empty strings for fields that have no name.
};

struct TypeDeclaration {
  Name name;
  std::string doc;
  Span span;
  bool exported = false;
  std::vector<Name> parameters;
  const TypeSyntax* alias = nullptr;
  std::vector<ConstructorSyntax> constructors;
  std::vector<Name> deriving;
};

struct Import {
  struct Item {
    Name name;
    std::string local_name;
  };
  Name path;
  std::string alias;
  std::optional<std::vector<Item>> items;
};

struct Test {
  enum class Kind : std::uint8_t {
    kCase,      // function() yields (actual, expected)
    kChecks,    // function() yields 0, or the number of the first of `checks` that is false
    kProperty,  // function(inputs...) yields whether the property holds
  };
  Kind kind = Kind::kCase;
  Name name;
  Function* function = nullptr;
  std::vector<Span> checks{};
};

struct SyntaxTree {
  std::optional<Name> module;
  std::string doc;
  std::vector<Import> imports;
  std::deque<TypeDeclaration> types;
  std::deque<Definition> definitions;
  std::deque<Test> tests;
  std::set<std::string> mentions;  // Every unqualified name that an expression uses.

  // The nodes that the declarations point to.
  std::deque<Expr> exprs;
  std::deque<Pattern> patterns;
  std::deque<TypeSyntax> type_nodes;
  std::deque<Function> functions;
};

}  // namespace warrant::lang::ail
