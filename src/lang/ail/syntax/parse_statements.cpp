#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "lang/ail/syntax/parser.h"

namespace warrant::lang::ail {

// A brace opens a record, a record update or a block.
Expr* Parser::parse_braces(std::uint32_t anchor) {
  const std::uint32_t open = at_;
  expect("{");
  if ((at_label(0) || peek().kind == TokenKind::kString) && (peek(1).is(":") || peek(1).is(","))) {
    return parse_record(open, anchor, nullptr);
  }
  const Nest nest(*this, anchor);
  Expr* body = at("}") ? make(Expr::Kind::kTuple, span_from(open)) : parse_statements(Until::kBrace);
  if (at("|") && at_label(1) && peek(2).is(":")) {
    advance();
    return parse_record(open, anchor, body);
  }
  align_with(anchor);
  if (!accept("}")) {
    fail_expected(peek().starts_line ? "`}`" : "`}`, `;` or a new line");
  }
  if (at_ == open + 2) {
    tighten_braces(open);
  }
  return body;
}

Expr* Parser::parse_record(std::uint32_t open, std::uint32_t anchor, Expr* base) {
  std::vector<Expr*> parts;
  std::vector<Name> labels;
  if (base != nullptr) {
    parts.push_back(base);
  }
  parse_items(anchor, "}", [&] {
    const Nest nest(*this);
    labels.push_back(expect_label());
    if (at(",") || at("}")) {
      parts.push_back(make_name(labels.back()));
    } else {
      expect(":", "write `name: value`");
      parts.push_back(parse_expression());
    }
  });
  tighten_braces(open);
  Expr* record = make(base != nullptr ? Expr::Kind::kUpdate : Expr::Kind::kRecord, span_from(open), std::move(parts));
  record->labels = std::move(labels);
  return record;
}

// Whether a `=>` comes before the end of this line or statement.
bool Parser::at_arm() const {
  int depth = 0;
  for (std::uint32_t ahead = 0; depth >= 0 && peek(ahead).kind != TokenKind::kEnd; ++ahead) {
    const Token& token = peek(ahead);
    if (depth == 0 && (token.is("=>") || token.is(",") || token.is(";") || token.is("match") ||
                       (ahead > 0 && token.starts_line && !token.is("if")))) {
      return token.is("=>");
    }
    if (token.is("(") || token.is("[") || token.is("#[") || token.is("{")) {
      ++depth;
    } else if (token.is(")") || token.is("]") || token.is("}")) {
      --depth;
    }
  }
  return false;
}

bool Parser::statement_follows(Until until) const {
  const bool separated = peek().starts_line || tokens_[at_ - 1].is(";");
  if (!separated || peek().kind == TokenKind::kEnd || at("}") || at("|")) {
    return false;
  }
  switch (until) {
    case Until::kBrace:
      return peek().column > declaration_column_ || !at_declaration();
    case Until::kNextArm:
      return !at(",") && !at_arm();
    case Until::kElse:
      return !at("else") && !at(",") && !at(")") && !at_declaration();
    case Until::kNextDeclaration:
      return peek().starts_line && peek().column > declaration_column_ && !at_declaration();
    case Until::kFirstExpression:
      return false;
  }
  return false;
}

Expr* Parser::parse_statements(Until until) {
  const std::uint32_t first = at_;
  std::vector<Statement> statements;
  bool more = true;
  while (more) {
    const std::uint32_t start = at_;
    if (at("let") || at("letrec")) {
      const Statement binding = parse_binding();
      statements.push_back(at("in") ? Statement{.value = parse_let_body(binding, start)} : binding);
    } else {
      statements.push_back({.value = parse_expression()});
    }
    const bool is_binding = statements.back().pattern != nullptr;
    if (!is_binding && until == Until::kFirstExpression) {
      break;
    }
    if (!is_binding && until == Until::kNextDeclaration && at(";") && !peek(1).starts_line) {
      fail("PAR017", peek().span, "`;` separates statements only inside a { } block",
           "replace `= a; b` with `{ a; b }`");
    }
    accept(";");
    more = is_binding && until != Until::kBrace ? true : statement_follows(until);
  }
  Expr* value = statements.back().value;
  if (statements.back().pattern == nullptr) {
    statements.pop_back();
  } else {
    value = make(Expr::Kind::kTuple, statements.back().pattern->span);
  }
  if (statements.empty()) {
    return value;
  }
  Expr* block = make(Expr::Kind::kBlock, span_from(first), {value});
  block->statements = std::move(statements);
  return measured(block);
}

Statement Parser::parse_binding() {
  const Nest nest(*this);
  Statement binding;
  binding.recursive = advance().is("letrec");
  if (at("rec") && peek(1).kind == TokenKind::kName) {
    fail_expected("a name", "write `letrec` as one word");
  }
  binding.pattern = as_binder(parse_pattern());
  if (accept(":")) {
    binding.annotation = parse_type();
  }
  expect("=");
  binding.value = parse_expression();
  if (binding.recursive &&
      (binding.pattern->kind != Pattern::Kind::kBind || binding.value->kind != Expr::Kind::kLambda)) {
    fail("PAR010", binding.pattern->span, "`letrec` binds one name to a lambda",
         "write `letrec f = \\x. ...`, or use `let`");
  }
  return binding;
}

// Parses `in body`. A chain of `let ... in` becomes one block, however long it is.
Expr* Parser::parse_let_body(Statement binding, std::uint32_t first) {
  std::vector<Statement> statements = {binding};
  const auto line_up = [&] {
    if (tokens_[first].starts_line) {
      align_with(first);
    }
  };
  const Nest nest(*this, anchors_.empty() ? first : anchors_.back());
  while (at("in") || at(";") || at("let") || at("letrec")) {
    line_up();
    if (at("let") || at("letrec")) {
      statements.push_back(parse_binding());
    } else {
      advance();
    }
  }
  line_up();
  Expr* body = parse_expression();
  Expr* block = make(Expr::Kind::kBlock, span_from(first), {body});
  block->statements = std::move(statements);
  return measured(block);
}

Expr* Parser::parse_let() {
  const std::uint32_t first = at_;
  const Statement binding = parse_binding();
  if (!at("in") && !at(";") && !peek().starts_line) {
    fail_expected("`in`");
  }
  return parse_let_body(binding, first);
}

// `chain` is the first `if` of an else-if chain, with which every `else` lines up.
Expr* Parser::parse_if(std::uint32_t chain) {
  const std::uint32_t first = at_;
  Expr* condition = nullptr;
  Expr* if_true = nullptr;
  {
    const Nest nest(*this);
    advance();
    condition = parse_expression();
    expect("then", "write `if condition then a else b`");
    const Nest branch(*this, tokens_[at_ - 1].starts_line ? at_ - 1 : first);
    if_true = parse_statements(Until::kElse);
  }
  if (!at("else")) {
    fail("PAR011", tokens_[first].span, "this `if` has no `else`",
         "every `if` is an expression; add `else ()` if there is nothing to do");
  }
  const Nest nest(*this, chain);
  const bool hangs = tokens_[first + 1].starts_line || !tokens_[chain].starts_line;
  if (!hangs || tokens_[at_ - 1].is("}")) {
    align_with(chain);
  }
  advance();
  const Nest branch(*this, at_ - 1);
  Expr* if_false = nullptr;
  if (at("if") && !peek().starts_line) {
    const Level level(*this);
    if_false = parse_if(chain);
  } else {
    if_false = parse_statements(Until::kFirstExpression);
  }
  return make(Expr::Kind::kIf, span_from(first), {condition, if_true, if_false});
}

Expr* Parser::parse_match() {
  const std::uint32_t first = at_;
  advance();
  Expr* subject = parse_expression();
  expect("{", "write `match value { pattern => result, ... }`");
  std::vector<Arm> arms;
  const Nest nest(*this, first);
  while (arms.empty() || !at("}")) {
    const Nest arm_nest(*this);
    Arm arm;
    arm.pattern = parse_pattern();
    if (accept("if")) {
      arm.guard = parse_expression();
    }
    expect("=>", "write each arm as `pattern => result`, with one pattern to an arm");
    arm.body = parse_statements(Until::kNextArm);
    arms.push_back(arm);
    if (!accept(",") && !at("}") && !peek().starts_line && !tokens_[at_ - 1].is(";")) {
      fail_expected("`,` or `}`");
    }
  }
  align_with(first);
  advance();
  Expr* match = make(Expr::Kind::kMatch, span_from(first), {subject});
  match->arms = std::move(arms);
  return measured(match);
}

Expr* Parser::parse_lambda() {
  const std::uint32_t first = at_;
  Function* function = nullptr;
  if (accept("func")) {
    if (!at("(")) {
      fail_expected("`(`", "functions are declared at the top level; here write `let f = \\x. ...`");
    }
    function = parse_signature();
    function->body = accept("=>") || accept("=") ? parse_expression() : parse_braces(first);
  } else {
    function = &tree_.functions.emplace_back();
    advance().tight_after = true;
    while (!at(".")) {
      if (at(",") || at("->") || at("=>") || at(":")) {
        fail_expected("`.`", "write `\\a b. body`, or with types `func(a: int) -> int { body }`");
      }
      function->parameters.push_back({as_binder(parse_simple_pattern()), nullptr});
    }
    if (function->parameters.empty()) {
      function->parameters.push_back({make_pattern(Pattern::Kind::kTuple, peek().span), nullptr});
    }
    advance();
    function->body = parse_expression();
  }
  Expr* lambda = make(Expr::Kind::kLambda, span_from(first));
  lambda->function = function;
  return measured(lambda);
}

Expr* Parser::parse_forall() {
  const std::uint32_t first = at_;
  advance();
  Pattern* variable = make_pattern(Pattern::Kind::kBind, peek().span);
  variable->name = expect_name("a variable, as in `forall i: 0..n => ...`");
  expect(":", "write `forall i: low..high => condition`");
  Expr* low = parse_expression();
  Token& dots = expect("..");
  dots.tight_before = dots.tight_after = true;
  Expr* high = parse_expression();
  expect("=>");
  Expr* body = parse_expression();
  Expr* forall = make(Expr::Kind::kForall, span_from(first), {low, high, body});
  forall->variable = variable;
  return forall;
}

}  // namespace warrant::lang::ail
