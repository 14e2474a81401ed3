#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lang/ail/syntax/parser.h"

namespace warrant::lang::ail {
namespace {

struct Infix {
  std::string_view spelling;
  Operator op;
  int strength;
};

constexpr std::array<Infix, 21> kInfixes = {{
    {"||", Operator::kOr, 1},        {"or", Operator::kOr, 1},        {"&&", Operator::kAnd, 2},
    {"and", Operator::kAnd, 2},      {"^", Operator::kBitXor, 3},     {"&", Operator::kBitAnd, 4},
    {"==", Operator::kEqual, 5},     {"!=", Operator::kNotEqual, 5},  {"<", Operator::kLess, 6},
    {"<=", Operator::kLessEqual, 6}, {">", Operator::kGreater, 6},    {">=", Operator::kGreaterEqual, 6},
    {"::", Operator::kCons, 7},      {"<<", Operator::kShiftLeft, 8}, {">>", Operator::kShiftRight, 8},
    {"++", Operator::kAppend, 9},    {"+", Operator::kAdd, 10},       {"-", Operator::kSubtract, 10},
    {"*", Operator::kMultiply, 11},  {"/", Operator::kDivide, 11},    {"%", Operator::kRemainder, 11},
}};

int radix_of(std::string_view digits) {
  if (digits.size() < 2 || digits[0] != '0') {
    return 10;
  }
  switch (digits[1] | ' ') {
    case 'x':
      return 16;
    case 'o':
      return 8;
    case 'b':
      return 2;
    default:
      return 10;
  }
}

bool is_placeholder(const Expr* expr) { return expr->kind == Expr::Kind::kName && expr->name.text == "_"; }

}  // namespace

Expr* Parser::parse_expression() {
  const Level level(*this);
  const Nest nest(*this);
  Expr* value = parse_binary(0);
  while (accept("|>")) {
    value = pipe_into(value, parse_binary(0));
  }
  return value;
}

// `x |> f(a, _)` is `{ let _ = x; f(a, _) }`, where `_` for once names a variable.
Expr* Parser::pipe_into(Expr* value, Expr* stage) {
  const Span span{value->span.begin, stage->span.end};
  const auto slots = stage->kind == Expr::Kind::kCall ? std::ranges::count_if(stage->parts, is_placeholder) : 0;
  if (slots > 1) {
    fail("PAR012", stage->span, "a pipe stage has at most one `_`",
         "name the value with a lambda: `|> (\\x. f(x, x))`");
  }
  if (slots == 0) {
    stage = make(Expr::Kind::kCall, stage->span, {stage, make_name({"_", value->span})});
  }
  Pattern* piped = make_pattern(Pattern::Kind::kBind, value->span);
  piped->name = {"_", value->span};
  Expr* block = make(Expr::Kind::kBlock, span, {stage});
  block->statements.push_back({.pattern = piped, .value = value});
  return measured(block);
}

Expr* Parser::parse_binary(int weakest) {
  const std::uint32_t first = at_;
  Expr* left = parse_unary();
  while (true) {
    const auto* infix = std::ranges::find_if(kInfixes, [this](const Infix& entry) { return at(entry.spelling); });
    // At the start of a line, `-x` and `::(x, xs)` begin something new, while `- x` continues.
    const bool is_prefix = peek().starts_line && !peek(1).after_space && (at("-") || at("::"));
    if (infix == kInfixes.end() || infix->strength < weakest || is_prefix) {
      return left;
    }
    advance();
    Expr* right = nullptr;
    if (infix->op == Operator::kCons) {
      const Level level(*this);
      const Nest nest(*this, anchors_.back());
      right = parse_binary(infix->strength);
    } else {
      right = parse_binary(infix->strength + 1);
    }
    left = make(Expr::Kind::kBinary, span_from(first), {left, right});
    left->op = infix->op;
  }
}

Expr* Parser::parse_unary() {
  if (!at("-") && !at("not") && !at("!") && !at("~")) {
    return parse_postfix();
  }
  const std::uint32_t first = at_;
  const Level level(*this);
  const Nest nest(*this);
  Token& sign = advance();
  sign.tight_after = !sign.is("not") && !at("-");  // `--` would start a comment.
  if (sign.is("-") && (peek().kind == TokenKind::kInt || peek().kind == TokenKind::kFloat)) {
    Expr* number = parse_number(true);
    number->span = span_from(first);
    return number;
  }
  Expr* operand = parse_unary();
  Expr* unary = make(Expr::Kind::kUnary, span_from(first), {operand});
  unary->op = Operator::kNot;
  if (sign.is("-") || sign.is("~")) {
    unary->op = sign.is("-") ? Operator::kNegate : Operator::kBitNot;
  }
  return unary;
}

Expr* Parser::parse_postfix() {
  const std::uint32_t first = at_;
  Expr* expr = parse_primary();
  while (true) {
    if (at("(") && !peek().starts_line) {
      advance().tight_before = true;
      std::vector<Expr*> parts = {expr};
      parse_items(at_ - 1, ")", [&] { parts.push_back(parse_expression()); });
      if (parts.size() == 1) {
        parts.push_back(make(Expr::Kind::kTuple, span_from(at_ - 2)));
      }
      expr = make(Expr::Kind::kCall, span_from(first), std::move(parts));
    } else if (at(".")) {
      advance().tight_after = true;
      if (peek().kind == TokenKind::kInt) {
        fail_expected("a field name", "take a tuple apart with `let (a, b) = pair`");
      }
      Name field = expect_label();
      expr = make(Expr::Kind::kField, span_from(first), {expr});
      expr->name = std::move(field);
    } else if (at("?") && !peek().after_space) {
      advance().tight_before = true;
      expr = make(Expr::Kind::kTry, span_from(first), {expr});
    } else if (at("[") && !peek().after_space) {
      fail("PAR013", peek().span, "there is no index operator",
           "use nth(xs, i) from std/list, or get(array, i) from std/array");
    } else {
      return expr;
    }
  }
}

Expr* Parser::parse_primary() {
  const Token& token = peek();
  switch (token.kind) {
    case TokenKind::kInt:
    case TokenKind::kFloat:
      return parse_number(false);
    case TokenKind::kString:
    case TokenKind::kStringHead:
      return parse_interpolation();
    case TokenKind::kName:
      return parse_name();
    default:
      break;
  }
  if (at("true") || at("false")) {
    Expr* truth = make(Expr::Kind::kBool, token.span);
    truth->integer = advance().is("true") ? 1 : 0;
    return truth;
  }
  if (at("(")) {
    Expr* tuple = parse_sequence(Expr::Kind::kTuple, ")");
    return tuple->parts.size() == 1 ? tuple->parts[0] : tuple;
  }
  if (at("[") || at("#[")) {
    return parse_sequence(at("[") ? Expr::Kind::kList : Expr::Kind::kArray, "]");
  }
  if (at("::") && peek(1).is("(")) {
    advance().tight_after = true;
    Expr* cons = parse_sequence(Expr::Kind::kBinary, ")");
    cons->op = Operator::kCons;
    if (cons->parts.size() != 2) {
      fail("PAR001", cons->span, "`::` takes a head and a tail", "write `head :: tail`");
    }
    return cons;
  }
  if (at("?")) {
    return parse_name();
  }
  if (at("{")) {
    return parse_braces(at_);
  }
  if (at("if")) {
    return parse_if(at_);
  }
  if (at("match")) {
    return parse_match();
  }
  if (at("let") || at("letrec")) {
    return parse_let();
  }
  if (at("\\") || at("func")) {
    return parse_lambda();
  }
  if (at("forall")) {
    return parse_forall();
  }
  fail_expected("an expression");
}

// A variable or constructor, or one of the holes `_?` and `?name`.
Expr* Parser::parse_name() {
  const std::uint32_t first = at_;
  if (!at("?") && !(at("_") && peek(1).is("?"))) {
    return make_name(parse_qualified_name());
  }
  advance().tight_after = true;
  if (!accept("?")) {
    expect_name("the name of the hole");
  }
  return make(Expr::Kind::kHole, span_from(first));
}

Expr* Parser::parse_number(bool negative) {
  const Token& token = advance();
  std::string_view digits = token.text;
  if (token.kind == TokenKind::kFloat) {
    Expr* number = make(Expr::Kind::kFloat, token.span);
    if (std::from_chars(digits.begin(), digits.end(), number->real).ec != std::errc()) {
      fail("PAR014", token.span, "this number does not fit in a float", "floats range from about 5e-324 to 1.8e308");
    }
    number->real = negative ? -number->real : number->real;
    return number;
  }
  const int radix = radix_of(digits);
  digits.remove_prefix(radix == 10 ? 0 : 2);
  std::uint64_t bits = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), bits, radix);
  const std::uint64_t largest = std::uint64_t{std::numeric_limits<std::int64_t>::max()} + (negative ? 1 : 0);
  if (error != std::errc() || end != digits.end() || (radix == 10 && bits > largest)) {
    fail("PAR014", token.span, "this is not a 64-bit integer",
         "the largest int is 9223372036854775807; write a bit pattern in hex, or a float with .0");
  }
  return make_int(static_cast<std::int64_t>(negative ? 0 - bits : bits), token.span);
}

Expr* Parser::parse_interpolation() {
  const std::uint32_t first = at_;
  std::vector<Expr*> parts;
  while (true) {
    const Token& piece = advance();
    Expr* text = make(Expr::Kind::kString, piece.span);
    text->name.text = piece.text;
    if (piece.kind == TokenKind::kString) {
      return text;
    }
    if (!piece.text.empty()) {
      parts.push_back(text);
    }
    if (piece.kind == TokenKind::kStringTail) {
      return make(Expr::Kind::kInterpolation, span_from(first), std::move(parts));
    }
    parts.push_back(parse_expression());
    if (peek().kind != TokenKind::kStringMiddle && peek().kind != TokenKind::kStringTail) {
      fail_expected("the `}` that ends `${`", R"(write \${ for a literal ${)");
    }
  }
}

Expr* Parser::parse_sequence(Expr::Kind kind, std::string_view close) {
  const std::uint32_t open = at_;
  advance();
  std::vector<Expr*> parts;
  parse_items(open, close, [&] { parts.push_back(parse_expression()); });
  return make(kind, span_from(open), std::move(parts));
}

}  // namespace warrant::lang::ail
