#include "lang/ail/syntax/parser.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "lang/ail/limits.h"
#include "lang/ail/syntax/parse.h"

namespace warrant::lang::ail {
namespace {

std::string describe_token(const Token& token) {
  switch (token.kind) {
    case TokenKind::kEnd:
      return "the end of the file";
    case TokenKind::kString:
    case TokenKind::kStringHead:
      return "a string";
    case TokenKind::kStringMiddle:
    case TokenKind::kStringTail:
      return "`}`";
    case TokenKind::kKeyword:
      return fmt::format("the keyword `{}`", token.text);
    default:
      return fmt::format("`{}`", token.text);
  }
}

// Advice for a word that belongs to some other language.
std::string_view advice_for_foreign_word(const Token& token) {
  if (token.is("for") || token.is("while")) {
    return "there are no loops: use recursion, or map, filter and foldl from std/list";
  }
  if (token.is("def") || token.is("fn") || token.is("function")) {
    return "declare a function with `func name(x: int) -> int { ... }`, a lambda with `\\x. ...`";
  }
  if (token.is("var") || token.is("const") || token.is("mut") || token.is("=")) {
    return "there is no assignment: bind a new name with `let name = value`, compare with `==`";
  }
  if (token.is("return")) {
    return "there is no `return`: the last expression of a block is its value";
  }
  if (token.is("**")) {
    return "there is no power operator: use pow(x, y) from std/math";
  }
  if (token.is("|")) {
    return "`||` is logical or; for bits use bitwiseOr(a, b) from std/math";
  }
  return {};
}

}  // namespace

Parser::Parser(std::string_view source, SyntaxTree& tree, Problems& problems)
    : source_(source), tree_(tree), problems_(problems), tokens_(tokenize(source, problems)) {}

Parser::Nest::Nest(Parser& parser, std::uint32_t anchor) : parser_(parser) { parser.anchors_.push_back(anchor); }

// The outermost expression is nested in nothing.
Parser::Level::Level(Parser& parser) : parser_(parser) {
  if (parser.levels_ > kSyntaxDepth.value) parser.problems_.abandon(kSyntaxDepth, parser.peek().span);
  ++parser.levels_;
}

const Token& Parser::peek(std::uint32_t ahead) const {
  return tokens_[std::min<std::size_t>(std::size_t{at_} + ahead, tokens_.size() - 1)];
}

bool Parser::at_label(std::uint32_t ahead) const {
  return peek(ahead).kind == TokenKind::kName || peek(ahead).kind == TokenKind::kKeyword;
}

Span Parser::span_from(std::uint32_t first) const {
  return {tokens_[first].span.begin, tokens_[std::max(first + 1, at_) - 1].span.end};
}

Token& Parser::advance() {
  Token& token = tokens_[at_];
  const auto outer =
      std::find_if(anchors_.rbegin(), anchors_.rend(), [this](std::uint32_t anchor) { return anchor < at_; });
  token.hangs = !alignment_ && outer != anchors_.rend();
  token.anchor = token.hangs ? *outer : alignment_.value_or(at_);
  alignment_.reset();
  if (token.kind != TokenKind::kEnd) {
    ++at_;
  }
  return token;
}

bool Parser::accept(std::string_view spelling) {
  const bool found = at(spelling);
  if (found) {
    advance();
  }
  return found;
}

Token& Parser::expect(std::string_view spelling, std::string suggestion) {
  if (!at(spelling)) {
    fail_expected(fmt::format("`{}`", spelling), std::move(suggestion));
  }
  return advance();
}

void Parser::align_with(std::uint32_t anchor) { alignment_ = anchor; }

void Parser::tighten_braces(std::uint32_t open) {
  tokens_[open].tight_after = true;
  tokens_[at_ - 1].tight_before = true;
}

Name Parser::expect_name(std::string_view what) {
  if (peek().kind != TokenKind::kName) {
    fail_expected(what, peek().kind == TokenKind::kKeyword ? "choose a name that is not reserved" : "");
  }
  return expect_label();
}

Name Parser::expect_label() {
  if (!at_label(0)) {
    fail_expected("a field name",
                  peek().kind == TokenKind::kString ? "field names have no quotes; build JSON with jo and kv" : "");
  }
  const Token& token = advance();
  return {token.text, token.span};
}

Name Parser::parse_qualified_name() {
  const std::uint32_t first = at_;
  Name name = expect_name("a name");
  const auto is_alias = [&name](const Import& import) { return import.alias == name.text; };
  if (at(".") && !peek(1).after_space && at_label(1) && std::ranges::any_of(tree_.imports, is_alias)) {
    advance().tight_after = true;
    return {expect_label().text, span_from(first), std::move(name.text)};
  }
  return name;
}

std::int64_t Parser::expect_count() {
  if (peek().kind != TokenKind::kInt) {
    fail_expected("a whole number");
  }
  return parse_number(false)->integer;
}

void Parser::fail(std::string code, Span span, std::string message, std::string suggestion) {
  problems_.error(std::move(code), span, std::move(message), std::move(suggestion));
  throw Abandoned{};
}

void Parser::fail_expected(std::string_view what, std::string suggestion) {
  if (peek().kind == TokenKind::kInvalid) {
    throw Abandoned{};
  }
  if (suggestion.empty() && at_ > 0 && tokens_[at_ - 1].kind == TokenKind::kName) {
    suggestion = advice_for_foreign_word(tokens_[at_ - 1]);
  }
  if (suggestion.empty()) {
    suggestion = advice_for_foreign_word(peek());
  }
  if (suggestion.empty()) {
    suggestion = fmt::format("write {} here", what);
  }
  fail("PAR001", peek().span, fmt::format("expected {}, found {}", what, describe_token(peek())),
       std::move(suggestion));
}

Expr* Parser::make(Expr::Kind kind, Span span, std::vector<Expr*> parts) {
  Expr& expr = tree_.exprs.emplace_back();
  expr.kind = kind;
  expr.span = span;
  expr.parts = std::move(parts);
  return measured(&expr);
}

Expr* Parser::make_name(Name name) {
  Expr* expr = make(Expr::Kind::kName, name.span);
  if (name.qualifier.empty()) {
    tree_.mentions.insert(name.text);
  }
  expr->name = std::move(name);
  return expr;
}

Expr* Parser::make_int(std::int64_t value, Span span) {
  Expr* expr = make(Expr::Kind::kInt, span);
  expr->integer = value;
  return expr;
}

// A chain such as a + b + c is parsed by a loop but walked by recursion, so its height counts.
Expr* Parser::measured(Expr* expr) {
  for_each_child(*expr, [expr](const Expr& child) { expr->height = std::max(expr->height, child.height + 1); });
  if (expr->height > kSyntaxDepth.value + kUnwrittenLevels) {
    problems_.abandon(kSyntaxDepth, expr->span);
  }
  return expr;
}

Pattern* Parser::make_pattern(Pattern::Kind kind, Span span) {
  Pattern& pattern = tree_.patterns.emplace_back();
  pattern.kind = kind;
  pattern.span = span;
  return &pattern;
}

void Parser::attribute_to(Span origin) {
  generated_ = true;
  for (Token& token : tokens_) token.span = origin;
}

std::vector<Token> parse_module(std::string_view source, SyntaxTree& tree, Problems& problems) {
  return Parser(source, tree, problems).parse_file();
}

void parse_generated(std::string_view source, Span origin, SyntaxTree& tree, Problems& problems) {
  Parser parser(source, tree, problems);
  parser.attribute_to(origin);
  std::move(parser).parse_file();
}

}  // namespace warrant::lang::ail
