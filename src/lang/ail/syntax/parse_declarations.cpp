#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "lang/ail/limits.h"
#include "lang/ail/syntax/parser.h"

namespace warrant::lang::ail {

std::vector<Token> Parser::parse_file() && {
  if (!generated_) tree_.doc = comment_before(0);
  while (peek().kind != TokenKind::kEnd && !problems_.full()) {
    const std::uint32_t first = at_;
    try {
      parse_declaration();
    } catch (const Abandoned&) {
      skip_to_declaration(first);
    }
  }
  return std::move(tokens_);
}

bool Parser::at_declaration() const {
  if (at("test") || at("property")) {
    return peek(1).kind == TokenKind::kString;
  }
  if (at("func") || at("pure")) {
    return !peek(1).is("(");
  }
  return at("export") || at("type") || at("import") || at("module") || at("@");
}

void Parser::skip_to_declaration(std::uint32_t failed) {
  alignment_.reset();
  while (peek().kind != TokenKind::kEnd &&
         (at_ == failed || !peek().starts_line || peek().column > declaration_column_ || !at_declaration())) {
    ++at_;
  }
}

// The unbroken run of comment lines that ends just above a token, joined by spaces.
std::string Parser::comment_before(std::uint32_t token) const {
  if (generated_) return {};
  const std::size_t begin = token == 0 ? 0 : tokens_[token - 1].span.end;
  std::string_view gap = source_.substr(begin, tokens_[token].span.begin - begin);
  std::string comment;
  bool own_line = token == 0;
  for (std::size_t end = gap.find('\n'); end != std::string_view::npos; end = gap.find('\n')) {
    std::string_view line = gap.substr(0, gap.substr(0, end).find_last_not_of(" \t\r") + 1);
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t-/")));
    if (line.empty() || !own_line) {
      comment.clear();
    } else {
      comment.append(comment.empty() ? "" : " ").append(line);
    }
    own_line = true;
    gap.remove_prefix(end + 1);
  }
  return comment;
}

void Parser::parse_declaration() {
  declaration_column_ = peek().starts_line ? peek().column : 0;
  Definition definition;
  definition.doc = comment_before(at_);
  while (at("@")) {
    parse_attribute(definition);
  }
  const std::uint32_t first = at_;
  const Nest nest(*this);
  definition.exported = accept("export");
  if (at("type")) {
    TypeDeclaration declaration;
    declaration.doc = std::move(definition.doc);
    declaration.exported = definition.exported;
    parse_type_declaration(std::move(declaration), first);
  } else if (at("pure") || (at("func") && !peek(1).is("("))) {
    parse_function(std::move(definition), first);
  } else if (definition.exported && !at("let") && !at("letrec")) {
    fail_expected("`func`, `type` or `let`", "write `export` before a declaration");
  } else if (at("module")) {
    if (first != 0) {
      fail("PAR005", peek().span, "`module` must come first, and only once", "move it to line 1");
    }
    advance();
    tree_.module = parse_module_path();
  } else if (at("import")) {
    parse_import();
  } else if (at("test") && at_declaration()) {
    parse_named_test();
  } else if (at("property") && at_declaration()) {
    advance();
    const Token& title = advance();
    const std::uint32_t open = at_;
    expect("{");
    parse_items(open, "}", [&] { parse_property({title.text, title.span}); });
  } else if ((at("class") || at("instance") || at("extern")) && at_label(1)) {
    fail("PAR006", peek().span, fmt::format("`{}` declarations are not supported", peek().text),
         "the classes are built in and inferred; write ordinary types and functions");
  } else {
    parse_top_level_statement(std::move(definition));
  }
  accept(";");
}

Name Parser::parse_module_path() {
  const std::uint32_t first = at_;
  if (peek().kind == TokenKind::kString) {
    fail_expected("a module path", "write it without quotes: import std/io (println)");
  }
  const auto at_path_part = [this] {
    return at_label(0) || peek().kind == TokenKind::kInt || at("/") || at(".") || at("..") || at("-");
  };
  std::string path;
  while (at_path_part() && (at_ == first ? !peek().starts_line : !peek().after_space)) {
    Token& part = advance();
    part.tight_after = !peek().after_space && at_path_part();
    path += part.text;
  }
  if (path.empty() || path.ends_with('/')) {
    fail_expected("a module path, such as std/io");
  }
  return {std::move(path), span_from(first)};
}

void Parser::parse_import() {
  advance();
  Import import;
  import.path = parse_module_path();
  if (!peek().starts_line && accept("as")) {
    import.alias = expect_name("an alias").text;
  }
  if (at("(") && !peek().starts_line) {
    advance();
    auto& items = import.items.emplace();
    parse_items(at_ - 1, ")", [&] {
      Name name = expect_name("a name to import");
      std::string local_name = accept("as") ? expect_name("a new name").text : name.text;
      items.push_back({std::move(name), std::move(local_name)});
    });
  }
  tree_.imports.push_back(std::move(import));
}

// Only @verify has a meaning here. Others, such as @deprecated, address other tools.
void Parser::parse_attribute(Definition& definition) {
  advance().tight_after = true;
  const Name name = expect_name("an attribute");
  if (!at("(")) {
    return;
  }
  advance().tight_before = true;
  parse_items(at_ - 1, ")", [&] {
    if (name.text == "verify") {
      expect("depth", "write @verify(depth: 3)");
      expect(":");
      const Span span = peek().span;
      const std::int64_t depth = expect_count();
      if (depth < 1 || std::cmp_greater(depth, kUnrollDepth.value)) {
        problems_.abandon(kUnrollDepth, span);
      }
      definition.verify_depth = static_cast<int>(depth);
      return;
    }
    if (at_label(0) && peek(1).is(":")) {
      advance();
      advance();
    }
    parse_expression();
  });
}

std::vector<Name> Parser::parse_type_parameters() {
  std::vector<Name> parameters;
  if (at("[")) {
    advance().tight_before = true;
    parse_items(at_ - 1, "]", [&] {
      parameters.push_back(expect_name("a type variable"));
      if (at(":")) {
        fail_expected("`,` or `]`", "leave the constraint out: Eq, Ord and Num are inferred");
      }
    });
  }
  return parameters;
}

// `type A = B` declares a constructor; `type A = B[c]`, `= M.B` and `= int` declare aliases.
bool Parser::at_constructors() const {
  return at("|") || (peek().kind == TokenKind::kName && is_capitalized(peek().text) && !peek(1).is("[") &&
                     !peek(1).is(".") && !peek(1).is("->"));
}

void Parser::parse_type_declaration(TypeDeclaration declaration, std::uint32_t first) {
  advance();
  declaration.name = expect_name("a type name");
  declaration.parameters = parse_type_parameters();
  expect("=", "write `type Name = A | B(int)` or `type Name = {field: int}`");
  if (at_constructors()) {
    accept("|");
    declaration.constructors.push_back(parse_constructor());
    while (accept("|")) {
      declaration.constructors.push_back(parse_constructor());
    }
  } else {
    declaration.alias = parse_type();
  }
  if (accept("deriving")) {
    expect("(", "write `deriving (Eq)`");
    parse_items(at_ - 1, ")", [&] { declaration.deriving.push_back(expect_name("a class")); });
  }
  declaration.span = span_from(first);
  tree_.types.push_back(std::move(declaration));
}

ConstructorSyntax Parser::parse_constructor() {
  if (!is_capitalized(peek().text)) {
    fail_expected("a constructor", "constructors start with a capital letter");
  }
  ConstructorSyntax constructor{expect_name("a constructor")};
  if (at("(") && !peek().starts_line) {
    advance().tight_before = true;
    parse_items(at_ - 1, ")", [&] {
      const bool labelled = at_label(0) && peek(1).is(":");
      constructor.labels.push_back(labelled ? expect_label().text : "");
      accept(":");
      constructor.fields.push_back(parse_type());
    });
  }
  return constructor;
}

Function* Parser::parse_signature() {
  Function& function = tree_.functions.emplace_back();
  const std::uint32_t open = at_;
  expect("(").tight_before = true;
  parse_items(open, ")", [&] {
    Parameter& parameter = function.parameters.emplace_back();
    parameter.pattern = as_binder(parse_simple_pattern());
    if (accept(":")) {
      parameter.annotation = parse_type();
    }
  });
  if (function.parameters.empty()) {
    function.parameters.push_back({make_pattern(Pattern::Kind::kTuple, span_from(open)), nullptr});
  }
  if (accept("->")) {
    function.result = parse_type();
  }
  function.effects = parse_effect_row();
  return &function;
}

void Parser::parse_function(Definition definition, std::uint32_t first) {
  definition.pure = accept("pure");
  expect("func");
  definition.name = expect_name("a function name");
  definition.type_parameters = parse_type_parameters();
  definition.function = parse_signature();
  definition.result = make_pattern(Pattern::Kind::kBind, definition.name.span);
  definition.result->name = {"result", definition.name.span};
  while (!at("{") && !at("=")) {
    if (accept("requires")) {
      parse_conditions(definition.preconditions);
    } else if (accept("ensures")) {
      parse_conditions(definition.postconditions);
    } else if (accept("tests")) {
      parse_cases(definition);
    } else if (accept("properties")) {
      expect("[");
      int number = 0;
      parse_items(at_ - 1, "]", [&] {
        parse_property({fmt::format("{}_property_{}", definition.name.text, ++number), peek().span});
      });
    } else {
      fail_expected("the function's body",
                    "write `func f(x: int) -> int ! {IO} { ... }` or `func f(x: int) -> int = ...`");
    }
  }
  if (accept("=")) {
    definition.function->body = parse_statements(Until::kNextDeclaration);
  } else {
    align_with(first);
    definition.function->body = parse_braces(first);
  }
  tree_.definitions.push_back(std::move(definition));
}

void Parser::parse_conditions(std::vector<Expr*>& conditions) {
  expect("{", "write the conditions between braces: requires { x > 0, y > 0 }");
  parse_items(at_ - 1, "}", [&] { conditions.push_back(parse_expression()); });
}

Function* Parser::make_thunk(Expr* body) {
  Function& function = tree_.functions.emplace_back();
  function.parameters.push_back({make_pattern(Pattern::Kind::kTuple, body->span), nullptr});
  function.body = body;
  return &function;
}

void Parser::parse_cases(const Definition& definition) {
  expect("[", "write tests [(input, expected), ...]");
  int number = 0;
  parse_items(at_ - 1, "]", [&] {
    const Expr* pair = parse_expression();
    if (pair->kind != Expr::Kind::kTuple || pair->parts.size() < 2) {
      fail("PAR007", pair->span, "a test case is a pair of an input and the expected result",
           "write (input, expected), or ((a, b), expected) for several parameters");
    }
    std::vector<Expr*> call(pair->parts.begin(), pair->parts.end() - 1);
    if (call.size() == 1 && call[0]->kind == Expr::Kind::kTuple && definition.function->parameters.size() > 1) {
      call = pair->parts[0]->parts;
    }
    call.insert(call.begin(), make_name({definition.name.text, pair->span}));
    Expr* both =
        make(Expr::Kind::kList, pair->span, {make(Expr::Kind::kCall, pair->span, std::move(call)), pair->parts.back()});
    tree_.tests.push_back(
        {Test::Kind::kCase, {fmt::format("{}_test_{}", definition.name.text, ++number), pair->span}, make_thunk(both)});
  });
}

void Parser::parse_named_test() {
  advance();
  const Token& title = advance();
  Test test{Test::Kind::kChecks, {title.text, title.span}};
  const std::uint32_t open = at_;
  expect("{");
  std::vector<Statement> statements;
  {
    const Nest nest(*this, open);
    while (!at("}")) {
      const Nest statement(*this);
      const std::uint32_t first = at_;
      if (at("let") || at("letrec")) {
        const Statement binding = parse_binding();
        statements.push_back(at("in") ? Statement{.value = parse_let_body(binding, first)} : binding);
      } else {
        accept("assert");
        statements.push_back({.value = parse_expression()});
      }
      if (statements.back().pattern == nullptr) {
        test.checks.push_back(span_from(first));
      }
      accept(";");
    }
  }
  align_with(open);
  advance();
  if (test.checks.empty()) {
    fail("PAR008", title.span, "this test checks nothing", "add an expression that must be true");
  }

  // Folded from the end into `if check then <the rest> else <its number>`.
  Expr* body = make_int(0, title.span);
  auto number = static_cast<std::int64_t>(test.checks.size());
  for (; !statements.empty(); statements.pop_back()) {
    const Statement& last = statements.back();
    const Span span = last.value->span;
    if (last.pattern == nullptr) {
      body = make(Expr::Kind::kIf, span, {last.value, body, make_int(number--, span)});
    } else {
      body = make(Expr::Kind::kBlock, span, {body});
      body->statements = {last};
      measured(body);
    }
  }
  test.function = make_thunk(body);
  tree_.tests.push_back(std::move(test));
}

void Parser::parse_property(Name name) {
  const Nest nest(*this);
  expect("forall", "write forall(x: int) => x + 0 == x");
  Function* function = parse_signature();
  expect("=>");
  function->body = parse_expression();
  tree_.tests.push_back({Test::Kind::kProperty, std::move(name), function});
}

void Parser::parse_top_level_statement(Definition definition) {
  const std::uint32_t first = at_;
  if (at("let") || at("letrec")) {
    definition.statement = parse_binding();
    if (at("in")) {
      definition.statement = {.value = parse_let_body(definition.statement, first)};
    } else if (const Pattern& target = *definition.statement.pattern; target.kind == Pattern::Kind::kBind) {
      definition.name = target.name;
    } else if (target.kind != Pattern::Kind::kAny) {
      fail("PAR009", target.span, "a top-level `let` binds one name",
           "take the value apart inside a function, or add `in` and an expression");
    }
  } else {
    definition.statement.value = parse_expression();
  }
  if (!peek().starts_line && !at(";")) {
    fail_expected("the end of the line");
  }
  tree_.definitions.push_back(std::move(definition));
}

}  // namespace warrant::lang::ail
