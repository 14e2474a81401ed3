#include "lang/lisp/layout.h"

#include <algorithm>
#include <optional>
#include <vector>

#include <fmt/core.h>

#include "base/limit.h"
#include "base/text.h"
#include "base/unicode.h"

namespace warrant::lang::lisp {
namespace {

// Indentation grows with the nesting, so the output would grow with its square.
constexpr Limit kLayoutNesting{"layout-nesting", 1000, "levels", "flatten the form"};

bool is_among(std::string_view words, std::string_view word) {
  return std::ranges::count(split_words(words), word) > 0;
}

// Forms whose later lines are indented by two, wherever their first argument stands.
bool has_body(std::string_view head) {
  head = head.substr(head.rfind('/') + 1);
  return (head.starts_with("def") && !head.starts_with("default")) || head.starts_with("with-") ||
         head.starts_with("when") || head.starts_with("if-") || head.starts_with("extend") ||
         is_among(
             "are as-> binding bound-fn case catch cond-> cond->> condp doseq dotimes doto fn for if let letfn locking "
             "loop ns reify testing use-fixtures while",
             head);
}

// The same, but only if their first argument is on a later line.
bool is_block(std::string_view head) { return is_among("comment cond delay do dosync finally future try", head); }

bool holds_methods(std::string_view head) {
  return is_among("defprotocol defrecord deftype extend-protocol extend-type reify", head);
}

class Layout {
 public:
  explicit Layout(const SourceFile& source) : source_(source), text_(source.text()) {}

  tl::expected<std::string, Diagnostic> run() {
    for (skip_gap(); at_ < text_.size() && !error_; skip_gap()) take_token();
    if (!error_ && !open_.empty())
      complain(open_.back().offset, fmt::format("EOF while reading: expected {}", open_.back().closer));
    if (error_) return tl::make_unexpected(*error_);
    return out_.empty() ? out_ : out_ + '\n';
  }

 private:
  struct Bracket {
    std::size_t offset;
    char closer;
    std::size_t column;  // Just inside it.
    bool is_method = false;
    std::string_view head{};
    std::size_t items = 0;
    std::optional<std::size_t> first_argument{};  // Its column, if it is on the head's line.
  };
  enum class Last : std::uint8_t { kForm, kOpener, kPrefix, kComment };

  void complain(std::size_t offset, std::string message) {
    const auto begin = static_cast<std::uint32_t>(offset);
    error_ = source_.error({begin, begin + 1}, "reader/error", std::move(message));
  }

  void skip_gap() {
    const std::size_t begin = at_;
    while (at_ < text_.size() && is_space(text_[at_])) ++at_;
    gap_ = text_.substr(begin, at_ - begin);
  }

  void emit(std::string_view piece) {
    out_ += piece;
    const std::size_t line_break = piece.rfind('\n');
    column_ = count_code_points(piece.substr(line_break + 1)) + (line_break == std::string_view::npos ? column_ : 0);
  }

  [[nodiscard]] std::size_t indentation() const {
    if (open_.empty()) return 0;
    const Bracket& inner = open_.back();
    if (inner.closer != ')' || inner.items == 0) return inner.column;
    if (inner.is_method || has_body(inner.head)) return inner.column + 1;
    return inner.first_argument.value_or(inner.column + (is_block(inner.head) ? 1 : 0));
  }

  // Gives whether the next token starts a line.
  bool emit_gap(char next) {
    const auto breaks = static_cast<std::size_t>(std::ranges::count(gap_, '\n'));
    const bool closes = next == ')' || next == ']' || next == '}';
    if (out_.empty()) return true;
    if (last_ == Last::kComment || (breaks > 0 && !closes && (last_ != Last::kOpener || next == ';'))) {
      emit(std::string(breaks > 1 ? 2 : 1, '\n') + std::string(indentation(), ' '));
      return true;
    }
    // Runs of spaces are kept, since they line up columns.
    if (!closes && last_ != Last::kOpener)
      emit(std::string(std::max<std::size_t>(gap_.size(), last_ == Last::kForm && next != ',' ? 1 : 0), ' '));
    return false;
  }

  std::size_t end_of_string(std::size_t quote) {
    std::size_t end = quote + 1;
    while (end < text_.size() && text_[end] != '"') end += text_[end] == '\\' ? 2 : 1;
    if (end >= text_.size()) complain(quote, "EOF while reading string");
    return std::min(end + 1, text_.size());
  }

  [[nodiscard]] std::size_t end_of_word(std::size_t from) const {
    return std::min(text_.find_first_of(" \t\r\n\f\v,\";@^`~()[]{}\\", from), text_.size());
  }

  // The length of what attaches to the next form, such as ', ~@, #? or #:name.
  [[nodiscard]] std::size_t prefix_size() const {
    const std::string_view rest = text_.substr(at_);
    for (const std::string_view prefix : {"#?@", "~@", "#?", "#_", "#'", "#^", "'", "`", "~", "@", "^"}) {
      if (rest.starts_with(prefix)) return prefix.size();
    }
    if (rest.starts_with("#(") || rest.starts_with("#{") || rest.starts_with("#\"")) return 1;
    return rest.starts_with("#:") ? end_of_word(at_) - at_ : 0;
  }

  void take(std::size_t end, Last kind) {
    const std::string_view token = text_.substr(at_, end - at_);
    emit(kind == Last::kComment ? trim(token) : replace_all(token, "\r\n", "\n"));
    at_ = end;
    last_ = kind;
  }

  void count_item(bool starts_line) {
    if (open_.empty() || last_ == Last::kPrefix) return;
    Bracket& inner = open_.back();
    if (inner.items == 0) inner.head = text_.substr(at_, end_of_word(at_) - at_);
    if (inner.items == 1 && !starts_line) inner.first_argument = column_;
    ++inner.items;
  }

  void open(char closer) {
    if (open_.size() >= kLayoutNesting.value) return complain(at_, kLayoutNesting.refuse().value().message);
    const bool in_letfn = open_.size() > 1 && open_.back().closer == ']' && open_[open_.size() - 2].head == "letfn";
    const bool is_method = in_letfn || (!open_.empty() && holds_methods(open_.back().head));
    open_.push_back({at_, closer, column_ + 1, is_method});
    take(at_ + 1, Last::kOpener);
  }

  void take_token() {
    const char c = text_[at_];
    const bool starts_line = emit_gap(c);
    if (c == ';' || text_.substr(at_).starts_with("#!"))
      return take(std::min(text_.find_first_of("\r\n", at_), text_.size()), Last::kComment);
    if (c == ',') return take(at_ + 1, Last::kForm);
    if (c == ')' || c == ']' || c == '}') {
      if (open_.empty() || open_.back().closer != c) return complain(at_, fmt::format("Unmatched delimiter: {}", c));
      open_.pop_back();
      return take(at_ + 1, Last::kForm);
    }
    count_item(starts_line);
    if (const std::size_t size = prefix_size(); size > 0) return take(at_ + size, Last::kPrefix);
    if (c == '(' || c == '[' || c == '{') return open(c == '(' ? ')' : c == '[' ? ']' : '}');
    take(c == '"' ? end_of_string(at_) : end_of_word(at_ + (c == '\\' ? 2 : 1)), Last::kForm);
  }

  const SourceFile& source_;
  std::string_view text_;
  std::size_t at_ = 0;
  std::string_view gap_;
  std::string out_;
  std::size_t column_ = 0;
  Last last_ = Last::kOpener;
  std::vector<Bracket> open_;
  std::optional<Diagnostic> error_;
};

}  // namespace

tl::expected<std::string, Diagnostic> lay_out(const SourceFile& source) { return Layout(source).run(); }

}  // namespace warrant::lang::lisp
