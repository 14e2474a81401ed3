#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lang/ail/syntax/parser.h"

namespace warrant::lang::ail {

const TypeSyntax* Parser::parse_type() {
  const std::uint32_t first = at_;
  const Level level(*this);
  const Nest nest(*this);
  const TypeSyntax* left = parse_simple_type();
  refuse_taint_label();
  const bool listed = left->kind == TypeSyntax::Kind::kTuple && !left->parts.empty();
  if (!accept("->")) {
    return listed && left->parts.size() == 1 ? left->parts[0] : left;
  }
  TypeSyntax& function = tree_.type_nodes.emplace_back();
  function.kind = TypeSyntax::Kind::kFunction;
  function.parts = listed ? left->parts : std::vector{left};
  function.parts.push_back(parse_type());
  function.effects = parse_effect_row();
  function.span = span_from(first);
  return &function;
}

TypeSyntax* Parser::parse_simple_type() {
  const std::uint32_t first = at_;
  TypeSyntax& type = tree_.type_nodes.emplace_back();
  const auto parse_part = [&] { type.parts.push_back(parse_type()); };
  if (accept("(")) {
    type.kind = TypeSyntax::Kind::kTuple;
    parse_items(first, ")", parse_part);
  } else if (accept("[")) {
    type.kind = TypeSyntax::Kind::kList;
    parse_part();
    expect("]");
  } else if (at("{")) {
    parse_record_type(type);
  } else if (peek().kind == TokenKind::kName) {
    type.name = parse_qualified_name();
    if (at("[") && !peek().starts_line) {
      advance().tight_before = true;
      parse_items(at_ - 1, "]", parse_part);
    }
  } else {
    fail_expected("a type");
  }
  type.span = span_from(first);
  return &type;
}

void Parser::parse_record_type(TypeSyntax& type) {
  const std::uint32_t open = at_;
  advance();
  type.kind = TypeSyntax::Kind::kRecord;
  parse_items(open, "}", [&] {
    if (at("...")) {
      type.open = true;
      type.name.span = advance().span;
      return;
    }
    type.labels.push_back(expect_label());
    expect(":", "write `name: type`");
    type.parts.push_back(parse_type());
    if (accept("|")) {
      type.open = true;
      type.name = expect_name("a row variable");
    }
  });
  tighten_braces(open);
}

void Parser::refuse_taint_label() {
  const bool sink = at("{") && !peek().after_space && peek(1).is("not") && peek(3).is("}");
  if (sink || (at("<") && at_label(1))) {
    fail("UNS001", peek().span, "taint labels, such as string<pii>, are not supported",
         "remove the label; if this is a type argument, write it in square brackets: Option[int]");
  }
}

std::optional<EffectRowSyntax> Parser::parse_effect_row() {
  if (!at("!") || (peek().starts_line && !peek(1).is("{"))) {
    return std::nullopt;
  }
  advance();
  const std::uint32_t open = at_;
  expect("{", "write the effects between braces: ! {IO}");
  EffectRowSyntax row;
  parse_items(open, "}", [&] {
    row.push_back(parse_effect());
    if (accept("|")) {
      row.push_back(parse_effect());
    }
  });
  tighten_braces(open);
  return row;
}

EffectSyntax Parser::parse_effect() {
  EffectSyntax effect{expect_name("an effect, such as IO")};
  const auto expect_equals = [this] {
    Token& equals = expect("=");
    equals.tight_before = equals.tight_after = true;
  };
  if (at("[")) {
    advance().tight_before = true;
    parse_items(at_ - 1, "]", [&] {
      std::string key = expect_name("a parameter, such as mode").text;
      expect_equals();
      effect.parameters.emplace_back(std::move(key), parse_module_path().text);
    });
  }
  while (at("@")) {
    advance().tight_after = true;
    if (!at("limit") && !at("min")) {
      fail_expected("`limit` or `min`");
    }
    std::optional<std::int64_t>& bound = advance().is("min") ? effect.minimum : effect.limit;
    expect_equals();
    bound = expect_count();
  }
  return effect;
}

Pattern* Parser::parse_pattern() {
  const std::uint32_t first = at_;
  const Level level(*this);
  const Nest nest(*this);
  Pattern* head = parse_simple_pattern();
  if (!accept("::")) {
    return head;
  }
  Pattern* tail = parse_pattern();
  Pattern* list = make_pattern(Pattern::Kind::kList, span_from(first));
  list->parts = {head, tail};
  list->open = true;
  return list;
}

// Where a value is being named, as in `let LIMIT = 10`, a lone capitalised name is a variable.
Pattern* Parser::as_binder(Pattern* pattern) {
  if (pattern->kind == Pattern::Kind::kConstructor && pattern->parts.empty() && pattern->name.qualifier.empty()) {
    pattern->kind = Pattern::Kind::kBind;
  }
  return pattern;
}

Pattern* Parser::parse_simple_pattern() {
  const std::uint32_t first = at_;
  Pattern* pattern = make_pattern(Pattern::Kind::kAny, peek().span);
  const auto parse_part = [&] { pattern->parts.push_back(parse_pattern()); };
  const TokenKind kind = peek(at("-") ? 1 : 0).kind;
  if (kind == TokenKind::kInt || kind == TokenKind::kFloat) {
    pattern->kind = Pattern::Kind::kLiteral;
    pattern->literal = at("-") ? parse_unary() : parse_number(false);
  } else if (peek().kind == TokenKind::kString || at("true") || at("false")) {
    pattern->kind = Pattern::Kind::kLiteral;
    pattern->literal = parse_primary();
  } else if (accept("(")) {
    pattern->kind = Pattern::Kind::kTuple;
    parse_items(first, ")", parse_part);
    if (pattern->parts.size() == 1) {
      return pattern->parts[0];
    }
  } else if (at("[") || at("::")) {
    parse_list_pattern(*pattern);
  } else if (at("{")) {
    parse_record_pattern(*pattern);
  } else if (!accept("_")) {
    parse_named_pattern(*pattern);
  }
  pattern->span = span_from(first);
  return pattern;
}

void Parser::parse_named_pattern(Pattern& pattern) {
  if (peek().kind != TokenKind::kName) {
    expect_name("a name or a pattern");
  }
  pattern.name = parse_qualified_name();
  pattern.kind = is_capitalized(pattern.name.text) || !pattern.name.qualifier.empty() ? Pattern::Kind::kConstructor
                                                                                      : Pattern::Kind::kBind;
  if (pattern.kind == Pattern::Kind::kConstructor && at("(") && !peek().starts_line) {
    advance().tight_before = true;
    parse_items(at_ - 1, ")", [&] { pattern.parts.push_back(parse_pattern()); });
  }
}

void Parser::parse_list_pattern(Pattern& pattern) {
  const std::uint32_t first = at_;
  pattern.kind = Pattern::Kind::kList;
  if (advance().is("::")) {
    expect("(").tight_before = true;
    pattern.parts.push_back(parse_pattern());
    expect(",");
    pattern.parts.push_back(parse_pattern());
    expect(")");
    pattern.open = true;
    return;
  }
  parse_items(first, "]", [&] {
    if (pattern.open) {
      fail_expected("`]`", "`...rest` comes last in a list pattern");
    }
    pattern.open = at("...");
    if (pattern.open) {
      advance().tight_after = true;
    }
    pattern.parts.push_back(pattern.open && at("]") ? make_pattern(Pattern::Kind::kAny, peek().span) : parse_pattern());
  });
}

void Parser::parse_record_pattern(Pattern& pattern) {
  const std::uint32_t open = at_;
  advance();
  pattern.kind = Pattern::Kind::kRecord;
  parse_items(open, "}", [&] {
    if (accept("...")) {
      pattern.open = true;
      return;
    }
    const Name& label = pattern.labels.emplace_back(expect_label());
    if (accept(":")) {
      pattern.parts.push_back(parse_pattern());
    } else {
      pattern.parts.push_back(make_pattern(Pattern::Kind::kBind, label.span));
      pattern.parts.back()->name = label;
    }
  });
  tighten_braces(open);
}

}  // namespace warrant::lang::ail
