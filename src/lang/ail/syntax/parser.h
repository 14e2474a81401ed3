// The recursive-descent parser behind parse.h. Its parts are in the parse_*.cpp files.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lang/ail/syntax/ast.h"
#include "lang/ail/syntax/problem.h"
#include "lang/ail/syntax/token.h"

namespace warrant::lang::ail {

class Parser {
 public:
  Parser(std::string_view source, SyntaxTree& tree, Problems& problems);

  std::vector<Token> parse_file() &&;
  // For generated text: blames whatever is wrong with it on `origin`.
  void attribute_to(Span origin);

 private:
  // While one is alive, continuation lines hang from the line of its token. One level of the
  // source may open several.
  class Nest {
   public:
    Nest(Parser& parser, std::uint32_t anchor);
    explicit Nest(Parser& parser) : Nest(parser, parser.at_) {}
    ~Nest() { parser_.anchors_.pop_back(); }
    Nest(const Nest&) = delete;
    Nest(Nest&&) = delete;
    Nest& operator=(const Nest&) = delete;
    Nest& operator=(Nest&&) = delete;

   private:
    Parser& parser_;
  };

  // One level of nesting as its author would count it. Every recursion of the parser passes through one.
  class Level {
   public:
    explicit Level(Parser& parser);
    ~Level() { --parser_.levels_; }
    Level(const Level&) = delete;
    Level(Level&&) = delete;
    Level& operator=(const Level&) = delete;
    Level& operator=(Level&&) = delete;

   private:
    Parser& parser_;
  };

  // What ends a run of statements.
  enum class Until : std::uint8_t { kBrace, kNextArm, kElse, kNextDeclaration, kFirstExpression };

  // Tokens: parser.cpp
  [[nodiscard]] const Token& peek(std::uint32_t ahead = 0) const;
  [[nodiscard]] bool at(std::string_view spelling) const { return peek().is(spelling); }
  [[nodiscard]] bool at_label(std::uint32_t ahead) const;
  [[nodiscard]] Span span_from(std::uint32_t first) const;
  Token& advance();
  bool accept(std::string_view spelling);
  Token& expect(std::string_view spelling, std::string suggestion = {});
  void align_with(std::uint32_t anchor);
  Name expect_name(std::string_view what);
  Name expect_label();
  Name parse_qualified_name();
  std::int64_t expect_count();
  [[noreturn]] void fail(std::string code, Span span, std::string message, std::string suggestion);
  [[noreturn]] void fail_expected(std::string_view what, std::string suggestion = {});
  Expr* make(Expr::Kind kind, Span span, std::vector<Expr*> parts = {});
  Expr* make_name(Name name);
  Expr* make_int(std::int64_t value, Span span);
  Expr* measured(Expr* expr);
  Pattern* make_pattern(Pattern::Kind kind, Span span);

  // Parses `item, item, ... close`, where the opening bracket is token number `open`.
  template <typename ParseItem>
  void parse_items(std::uint32_t open, std::string_view close, const ParseItem& parse_item) {
    const Nest nest(*this, open);
    while (!at(close)) {
      parse_item();
      if (!accept(",") && !at(close)) {
        fail_expected("`,` or `" + std::string(close) + "`");
      }
    }
    align_with(open);
    advance();
  }
  void tighten_braces(std::uint32_t open);

  // Declarations: parse_declarations.cpp
  void parse_declaration();
  void skip_to_declaration(std::uint32_t failed);
  [[nodiscard]] bool at_declaration() const;
  [[nodiscard]] std::string comment_before(std::uint32_t token) const;
  Name parse_module_path();
  void parse_import();
  void parse_attribute(Definition& definition);
  void parse_type_declaration(TypeDeclaration declaration, std::uint32_t first);
  [[nodiscard]] bool at_constructors() const;
  ConstructorSyntax parse_constructor();
  std::vector<Name> parse_type_parameters();
  void parse_function(Definition definition, std::uint32_t first);
  Function* parse_signature();
  void parse_conditions(std::vector<Expr*>& conditions);
  void parse_cases(const Definition& definition);
  void parse_named_test();
  void parse_property(Name name);
  void parse_top_level_statement(Definition definition);
  Function* make_thunk(Expr* body);

  // Statements: parse_statements.cpp
  Expr* parse_braces(std::uint32_t anchor);
  Expr* parse_record(std::uint32_t open, std::uint32_t anchor, Expr* base);
  Expr* parse_statements(Until until);
  [[nodiscard]] bool statement_follows(Until until) const;
  [[nodiscard]] bool at_arm() const;
  Statement parse_binding();
  Expr* parse_let();
  Expr* parse_let_body(Statement binding, std::uint32_t first);
  Expr* parse_if(std::uint32_t chain);
  Expr* parse_match();
  Expr* parse_lambda();
  Expr* parse_forall();

  // Expressions: parse_expressions.cpp
  Expr* parse_expression();
  Expr* pipe_into(Expr* value, Expr* stage);
  Expr* parse_binary(int weakest);
  Expr* parse_unary();
  Expr* parse_postfix();
  Expr* parse_primary();
  Expr* parse_name();
  Expr* parse_number(bool negative);
  Expr* parse_interpolation();
  Expr* parse_sequence(Expr::Kind kind, std::string_view close);

  // Types and patterns: parse_types.cpp
  const TypeSyntax* parse_type();
  TypeSyntax* parse_simple_type();
  void parse_record_type(TypeSyntax& type);
  void refuse_taint_label();
  std::optional<EffectRowSyntax> parse_effect_row();
  EffectSyntax parse_effect();
  Pattern* parse_pattern();
  static Pattern* as_binder(Pattern* pattern);
  Pattern* parse_simple_pattern();
  void parse_named_pattern(Pattern& pattern);
  void parse_list_pattern(Pattern& pattern);
  void parse_record_pattern(Pattern& pattern);

  std::string_view source_;
  SyntaxTree& tree_;
  Problems& problems_;
  std::vector<Token> tokens_;
  std::uint32_t at_ = 0;
  std::vector<std::uint32_t> anchors_;
  std::size_t levels_ = 0;
  std::optional<std::uint32_t> alignment_;  // For the next token.
  std::uint32_t declaration_column_ = 0;
  bool generated_ = false;
};

}  // namespace warrant::lang::ail
