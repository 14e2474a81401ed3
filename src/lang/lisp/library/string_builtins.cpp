// Strings are UTF-8, and are counted and indexed in code points.
#include <utf8proc.h>

#include "base/text.h"
#include "base/unicode.h"
#include "lang/lisp/data/collections.h"
#include "lang/lisp/data/numbers.h"
#include "lang/lisp/data/seq.h"
#include "lang/lisp/library/library.h"
#include "lang/lisp/printer.h"

namespace warrant::lang::lisp {
namespace {

// Most of clojure.string takes anything but nil, by way of its text.
std::string_view any_text(Runtime& rt, Value& value) {
  if (!value.is_nil() && !is(value, Type::kString)) {
    std::string text;
    append_text(rt, value, text);
    value = rt.string(text);
  }
  rt.poll(static_cast<std::int64_t>(text_of(rt, value).size() / 64));
  return value.text();
}

char32_t code_of(Runtime& rt, Value value) {
  if (is(value, Type::kChar)) return value.as_char();
  const std::int64_t code = long_of(rt, value);
  if (code < 0 || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
    rt.throw_new("IllegalArgumentException", "Value out of range for char: {}", code);
  return static_cast<char32_t>(code);
}

utf8proc_category_t category_of(char32_t code) { return utf8proc_category(static_cast<utf8proc_int32_t>(code)); }
bool is_letter(char32_t code) {
  return category_of(code) >= UTF8PROC_CATEGORY_LU && category_of(code) <= UTF8PROC_CATEGORY_LO;
}

// Java's rule, which leaves out the spaces that forbid a line break.
bool is_whitespace(char32_t code) {
  if (code < 0x80) return is_space(static_cast<char>(code)) || (code >= 0x1C && code <= 0x1F);
  return category_of(code) >= UTF8PROC_CATEGORY_ZS && category_of(code) <= UTF8PROC_CATEGORY_ZP && code != 0xA0 &&
         code != 0x2007 && code != 0x202F;
}

constexpr char32_t kSharpS = 0xDF;

char32_t in_case(char32_t code, bool upper) {
  if (code == kSharpS) return code;
  const auto point = static_cast<utf8proc_int32_t>(code);
  return static_cast<char32_t>(upper ? utf8proc_toupper(point) : utf8proc_tolower(point));
}

Value change_case(Runtime& rt, std::string_view text, bool upper) {
  std::string changed;
  for (std::size_t offset = 0; offset < text.size();) {
    const char32_t code = next_code_point(text, offset);
    if (upper && code == kSharpS) {
      changed += "SS";
    } else {
      append_utf8(changed, in_case(code, upper));
    }
  }
  return rt.string(changed);
}

std::string_view trim_sides(std::string_view text, bool left, bool right) {
  std::size_t begin = text.size();
  std::size_t end = 0;
  for (std::size_t offset = 0; offset < text.size();) {
    const std::size_t at = offset;
    if (is_whitespace(next_code_point(text, offset))) continue;
    begin = std::min(begin, at);
    end = offset;
  }
  return begin > end ? "" : text.substr(0, right ? end : text.size()).substr(left ? begin : 0);
}

Value index_of(Runtime& rt, Args a, bool backwards) {
  const std::string_view text = any_text(rt, a[0]);
  if (!is(a[1], Type::kChar)) expect(rt, a[1], Type::kString, "a string or a character");
  const std::string_view part = any_text(rt, a[1]);
  const std::int64_t from = a.size() == 3 ? long_of(rt, a[2]) : (backwards ? INT64_MAX : 0);
  if (backwards && from < 0) return {};
  const std::size_t start = byte_offset(a[0], static_cast<std::size_t>(std::max<std::int64_t>(from, 0)));
  const std::size_t found = backwards ? text.rfind(part, start) : text.find(part, start);
  if (found == std::string_view::npos) return {};
  return from_size(count(rt, a[0]) == text.size() ? found : count_code_points(text.substr(0, found)));
}

Value join_texts(Runtime& rt, std::string_view separator, Value items) {
  std::string text;
  bool any = false;
  for (const Value item : Items(rt, items)) {
    if (std::exchange(any, true)) text += separator;
    append_text(rt, item, text);
  }
  return rt.string(text);
}

// The text of (keyword ns name), or of (keyword x).
std::optional<std::string> qualified_text(Runtime& rt, Args a) {
  if (a.size() == 2)
    return a[0].is_nil() ? std::string(text_of(rt, a[1])) : fmt::format("{}/{}", text_of(rt, a[0]), text_of(rt, a[1]));
  if (is(a[0], Type::kKeyword) || is(a[0], Type::kSymbol)) return std::string(full_name(a[0]));
  if (is(a[0], Type::kVar)) return a[0].host<Var>().qualified_name();
  return is(a[0], Type::kString) ? std::optional(std::string(a[0].text())) : std::nullopt;
}

const Keyword& checked_name(Runtime& rt, Value value) {
  return named(is(value, Type::kSymbol) ? value : expect(rt, value, Type::kKeyword, "a keyword or symbol"));
}
Value same_kind(Value like, char32_t code) {
  return is(like, Type::kChar) ? Value::character(code) : Value::integer(code);
}

constexpr std::array kStringBuiltins{
    native("str", "[& xs]", "The texts of the xs, joined. nil gives nothing.",
           [](Runtime& rt, Args a) {
             if (std::ranges::all_of(a, [](Value part) { return is(part, Type::kString); }))
               return a.size() == 1 ? a[0] : rt.heap().concat(a);
             std::string text;
             for (const Value part : a) append_text(rt, part, text);
             return rt.string(text);
           }),
    native("subs", "[s start] [s start end]", "The part of s from start up to end.",
           [](Runtime& rt, Args a) {
             const std::string_view text = text_of(rt, a[0]);
             const auto size = static_cast<std::int64_t>(count(rt, a[0]));
             const std::int64_t start = long_of(rt, a[1]);
             const std::int64_t end = a.size() == 3 ? long_of(rt, a[2]) : size;
             if (start < 0 || start > end || end > size)
               rt.throw_new("StringIndexOutOfBoundsException", "begin {}, end {}, length {}", start, end, size);
             return rt.string(text.substr(0, byte_offset(a[0], static_cast<std::size_t>(end)))
                                  .substr(byte_offset(a[0], static_cast<std::size_t>(start))));
           }),
    native("format", "[fmt & args]",
           "Fills in a pattern of Java's Formatter: %s %d %f %e %g %x %o %c %b %n, with flags, width and precision.",
           [](Runtime& rt, Args a) { return rt.string(format_as_java(rt, text_of(rt, a[0]), a.subspan(1))); }),
    native("name", "[x]", "The name of a keyword, symbol or string, without its namespace.",
           [](Runtime& rt, Args a) { return is(a[0], Type::kString) ? a[0] : checked_name(rt, a[0]).name; }),
    native("namespace", "[x]", "The namespace of a keyword or symbol, or nil.",
           [](Runtime& rt, Args a) { return checked_name(rt, a[0]).space; }),
    native("keyword", "[name] [ns name]", "The keyword with that name.",
           [](Runtime& rt, Args a) {
             const std::optional<std::string> text = qualified_text(rt, a);
             return text ? rt.keyword(*text) : Value();
           }),
    native("symbol", "[name] [ns name]", "The symbol with that name.",
           [](Runtime& rt, Args a) {
             const std::optional<std::string> text = qualified_text(rt, a);
             if (!text) rt.throw_new("IllegalArgumentException", "No conversion to symbol from {}", describe(rt, a[0]));
             return rt.symbol(*text);
           }),
    native("gensym", "[] [prefix]", "A symbol with a name of its own.",
           [](Runtime& rt, Args a) { return rt.gensym(a.empty() ? "G__" : any_text(rt, a[0])); }),
    native("utf8-bytes", "[s]", "",
           [](Runtime& rt, Args a) {
             const std::string_view text = text_of(rt, a[0]);
             const Value bytes = rt.heap().nil_slots(machine::Kind::kArray, text.size());
             for (std::size_t i = 0; i < text.size(); ++i)
               bytes.slot(i) = Value::integer(static_cast<std::int8_t>(text[i]));
             return bytes;
           }),
    native("utf8-text", "[bytes]", "",
           [](Runtime& rt, Args a) {
             std::string bytes;
             for (const Value byte : Items(rt, a[0])) bytes += static_cast<char>(long_of(rt, byte));
             return rt.string(repair_utf8(bytes));
           }),
    native("char", "[code]", "The character with that code point.",
           [](Runtime& rt, Args a) { return Value::character(code_of(rt, a[0])); }),

    native("clojure.string/join", "[coll] [separator coll]", "The texts of the items, with separator between them.",
           [](Runtime& rt, Args a) {
             return join_texts(rt, a.size() == 2 && !a[0].is_nil() ? any_text(rt, a[0]) : "", release(a.back()));
           }),
    native("clojure.string/upper-case", "[s]", "s in capitals.",
           [](Runtime& rt, Args a) { return change_case(rt, any_text(rt, a[0]), true); }),
    native("clojure.string/lower-case", "[s]", "s in small letters.",
           [](Runtime& rt, Args a) { return change_case(rt, any_text(rt, a[0]), false); }),
    native("clojure.string/trim", "[s]", "s without white space at either end.",
           [](Runtime& rt, Args a) { return rt.string(trim_sides(text_of(rt, a[0]), true, true)); }),
    native("clojure.string/triml", "[s]", "s without white space at its start.",
           [](Runtime& rt, Args a) { return rt.string(trim_sides(text_of(rt, a[0]), true, false)); }),
    native("clojure.string/trimr", "[s]", "s without white space at its end.",
           [](Runtime& rt, Args a) { return rt.string(trim_sides(text_of(rt, a[0]), false, true)); }),
    native("clojure.string/starts-with?", "[s prefix]", "Whether s starts with prefix.",
           [](Runtime& rt, Args a) { return truth(any_text(rt, a[0]).starts_with(text_of(rt, a[1]))); }),
    native("clojure.string/ends-with?", "[s suffix]", "Whether s ends with suffix.",
           [](Runtime& rt, Args a) { return truth(any_text(rt, a[0]).ends_with(text_of(rt, a[1]))); }),
    native("clojure.string/includes?", "[s part]", "Whether s contains part.",
           [](Runtime& rt, Args a) { return truth(warrant::contains(any_text(rt, a[0]), text_of(rt, a[1]))); }),
    native("clojure.string/index-of", "[s part] [s part from]",
           "Where a string or character first occurs in s, or nil.",
           [](Runtime& rt, Args a) { return index_of(rt, a, false); }),
    native("clojure.string/last-index-of", "[s part] [s part from]",
           "Where a string or character last occurs in s, or nil.",
           [](Runtime& rt, Args a) { return index_of(rt, a, true); }),

    native("Character/isDigit", "[c]", "Whether c is a decimal digit.",
           [](Runtime& rt, Args a) { return truth(category_of(code_of(rt, a[0])) == UTF8PROC_CATEGORY_ND); }),
    native("Character/isLetter", "[c]", "Whether c is a letter.",
           [](Runtime& rt, Args a) { return truth(is_letter(code_of(rt, a[0]))); }),
    native("Character/isUpperCase", "[c]", "Whether c is a capital.",
           [](Runtime& rt, Args a) { return truth(category_of(code_of(rt, a[0])) == UTF8PROC_CATEGORY_LU); }),
    native("Character/isLowerCase", "[c]", "Whether c is a small letter.",
           [](Runtime& rt, Args a) { return truth(category_of(code_of(rt, a[0])) == UTF8PROC_CATEGORY_LL); }),
    native("Character/isWhitespace", "[c]", "Whether c is white space.",
           [](Runtime& rt, Args a) { return truth(is_whitespace(code_of(rt, a[0]))); }),
    native("Character/toUpperCase", "[c]", "c as a capital.",
           [](Runtime& rt, Args a) { return same_kind(a[0], in_case(code_of(rt, a[0]), true)); }),
    native("Character/toLowerCase", "[c]", "c as a small letter.",
           [](Runtime& rt, Args a) { return same_kind(a[0], in_case(code_of(rt, a[0]), false)); }),
};

}  // namespace

BuiltinTable string_builtins() { return kStringBuiltins; }

}  // namespace warrant::lang::lisp
