// Text to data, for Clojure source and for EDN.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include "base/diagnostic.h"
#include "lang/lisp/data/types.h"

namespace warrant::lang::lisp {

struct ReadOptions {
  bool positions = false;   // note where each list and symbol began
  bool edn = false;         // data only: no syntax-quote, no #(), no reader conditionals
  bool lenient = false;     // unknown aliases and tags are let through
  std::string_view file{};  // for errors
  Value tag_readers{};      // from a tag's symbol to a function
  Value default_reader{};   // a function of a tag and a form
  Position start{1, 1};
};

// Throws ReaderException. For source, its data has :line, :column and, if more text could mend it, :incomplete.
class Reader {
 public:
  Reader(Runtime& rt, std::string_view text, const ReadOptions& options = {});

  // kAbsent at the end of the text.
  Value next();
  // Of the form that `next` last read, or failed to.
  [[nodiscard]] Position form_position() const { return form_position_; }
  [[nodiscard]] std::string_view form_text() const { return text_.substr(form_begin_, offset_ - form_begin_); }

 private:
  Value read_item(ValueList* splice_into);
  Value read_required();
  ValueList read_until(char closer, Position opened);
  Value read_dispatch(Position start, ValueList* splice_into);
  Value read_token(Position start);
  Value read_keyword(std::string_view token, Position start);
  Value read_string(Position start);
  char32_t read_escape();
  Value read_character(Position start);
  Value read_regex(Position start);
  Value read_with_meta(Position start);
  Value read_lambda(Position start);
  Value read_namespaced_map(Position start);
  Value read_conditional(Position start, ValueList* splice_into);
  Value read_tagged(Position start);
  Value lambda_parameter(std::string_view token, Position start);
  Value checked_map(Values pairs, Position start);
  Value wrap(std::string_view head);
  Value placed(Value form, Position position) const;
  std::string resolve_alias(std::string_view alias, Position start);

  void skip_blanks();
  std::string_view take_token();
  char take();
  [[nodiscard]] bool at_end() const { return offset_ >= text_.size(); }
  [[nodiscard]] char peek() const { return at_end() ? '\0' : text_[offset_]; }
  [[noreturn]] void fail(Position position, const std::string& message, bool incomplete = false);

  Runtime& rt_;
  std::string_view text_;
  ReadOptions options_;
  std::size_t offset_ = 0;
  Position position_;
  std::size_t form_begin_ = 0;
  Position form_position_;
  bool suppressed_ = false;  // inside a branch of a reader conditional that was not chosen
  bool in_lambda_ = false;
  int lambda_arity_ = 0;
  bool lambda_has_rest_ = false;
};

// Line 0 where the reader noted none.
Position position_of(Value form);

// The form that rebuilds `form`, with its symbols qualified and its unquoted parts evaluated.
Value syntax_quote(Runtime& rt, Value form);

}  // namespace warrant::lang::lisp
