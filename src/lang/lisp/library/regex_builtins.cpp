#include "base/text.h"
#include "base/unicode.h"
#include "lang/lisp/data/collections.h"
#include "lang/lisp/data/numbers.h"
#include "lang/lisp/data/seq.h"
#include "lang/lisp/java_regex.h"
#include "lang/lisp/library/library.h"
#include "machine/regex.h"

namespace warrant::lang::lisp {
namespace {

using machine::Regex;

const Regex& regex_of(Runtime& rt, Value value) {
  return expect(rt, value, Type::kRegex, "a regular expression, such as #\",\"").host<Regex>();
}
std::size_t offset_in(std::string_view subject, std::string_view part) {
  return static_cast<std::size_t>(part.data() - subject.data());
}

// The matched text or, if the pattern has groups, a vector of it and them.
Value match_value(Runtime& rt, const std::optional<Regex::Groups>& groups) {
  if (!groups) return {};
  if (groups->size() == 1) return rt.string(*groups->front());
  ValueList texts(rt.heap());
  for (const auto& group : *groups) texts.push_back(group ? rt.string(*group) : Value());
  return make_vector(rt, texts.span());
}

// Calls `visit` with each match until it gives false.
template <typename Visit>
void each_match(Runtime& rt, const Regex& regex, std::string_view subject, const Visit& visit) {
  for (auto groups = regex.find(rt, subject); groups && visit(*groups);)
    groups = regex.find(rt, subject, Regex::resume_at(subject, *groups->front()));
}

// For a matcher: the match, where to search next, and where each group starts and ends (-1 if it took no part). The
// places count bytes.
Value search_from(Runtime& rt, const Regex& regex, std::string_view subject, std::size_t from, Regex::Extent extent) {
  if (from < subject.size()) from = utf8_prefix(subject, from).size();  // PCRE2 must not start within a character.
  const std::optional<Regex::Groups> groups = regex.find(rt, subject, from, extent);
  if (!groups) return {};
  ValueList spans(rt.heap());
  for (const auto& group : *groups) {
    spans.push_back(group ? from_size(offset_in(subject, *group)) : Value::integer(-1));
    spans.push_back(group ? from_size(offset_in(subject, *group) + group->size()) : Value::integer(-1));
  }
  return make_vector(rt, std::array{match_value(rt, groups), from_size(Regex::resume_at(subject, *groups->front())),
                                    make_vector(rt, spans.span())});
}

Value split_by(Runtime& rt, std::string_view subject, const Regex& regex, std::int64_t limit) {
  ValueList pieces(rt.heap());
  std::size_t done = 0;
  each_match(rt, regex, subject, [&](const Regex::Groups& groups) {
    if (limit > 0 && std::ssize(pieces) + 1 >= limit) return false;
    const std::size_t begin = offset_in(subject, *groups[0]);
    if (begin == 0 && groups[0]->empty()) return true;
    pieces.push_back(rt.string(subject.substr(done, begin - std::min(done, begin))));
    done = begin + groups[0]->size();
    return true;
  });
  const bool matched = !pieces.empty();
  pieces.push_back(rt.string(subject.substr(done)));
  while (matched && limit == 0 && !pieces.empty() && pieces.back().text().empty()) pieces.pop_back();
  return make_vector(rt, pieces.span());
}

// Takes "1" or "{name}" off the front of `reference`. Further digits count while they name a group.
std::size_t take_group_number(Runtime& rt, const Regex& regex, std::string_view& reference, std::size_t groups) {
  if (const std::size_t close = reference.find('}'); reference.starts_with('{') && close != std::string_view::npos) {
    const std::string name(reference.substr(1, close - 1));
    reference.remove_prefix(close + 1);
    const std::optional<std::size_t> number = regex.group_number(name);
    if (!number) rt.throw_new("IllegalArgumentException", "No group with name {}", name);
    return *number;
  }
  if (reference.empty() || !is_digit(reference[0])) rt.throw_new("IllegalArgumentException", "Illegal group reference");
  std::size_t number = 0;
  do {
    number = (number * 10) + static_cast<std::size_t>(reference[0] - '0');
    reference.remove_prefix(1);
  } while (!reference.empty() && is_digit(reference[0]) &&
           (number * 10) + static_cast<std::size_t>(reference[0] - '0') < groups);
  if (number >= groups) rt.throw_new("IndexOutOfBoundsException", "No group {}", number);
  return number;
}

void append_replacement(Runtime& rt, const Regex& regex, const Regex::Groups& groups, std::string_view replacement,
                        std::string& text) {
  while (!replacement.empty()) {
    const char c = replacement[0];
    replacement.remove_prefix(1);
    if (c == '$') {
      text += groups[take_group_number(rt, regex, replacement, groups.size())].value_or("");
      rt.heap().require_room(text.size());
    } else if (c == '\\' && !replacement.empty()) {
      text += replacement[0];
      replacement.remove_prefix(1);
    } else {
      text += c;
    }
  }
}

Value replace_matches(Runtime& rt, std::string_view subject, const Regex& regex, Value replacement, bool all) {
  std::string text;
  std::size_t done = 0;
  each_match(rt, regex, subject, [&](const Regex::Groups& groups) {
    const std::size_t begin = offset_in(subject, *groups[0]);
    text += subject.substr(done, begin - std::min(done, begin));
    if (is(replacement, Type::kString)) {
      append_replacement(rt, regex, groups, replacement.text(), text);
    } else {
      text += text_of(rt, rt.invoke(replacement, match_value(rt, groups)));
    }
    rt.heap().require_room(text.size());
    done = begin + groups[0]->size();
    return all;
  });
  return rt.string(text += subject.substr(done));
}

Value replace_text(Runtime& rt, std::string_view subject, std::string_view from, std::string_view to, bool all) {
  std::string text;
  std::size_t done = 0;
  for (std::size_t at = subject.find(from); at != std::string_view::npos;) {
    text.append(subject.substr(done, at - done)).append(to);
    rt.heap().require_room(text.size());
    rt.poll();
    done = at + from.size();
    at = all ? subject.find(from, Regex::resume_at(subject, subject.substr(at, from.size()))) : std::string_view::npos;
  }
  return rt.string(text += subject.substr(done));
}

constexpr std::array kRegexBuiltins{
    native("re-pattern", "[s]", "The regular expression that the string spells.",
           [](Runtime& rt, Args a) {
             if (is(a[0], Type::kRegex)) return a[0];
             const Result<Value> regex = compile_java_regex(rt, text_of(rt, a[0]));
             if (!regex) rt.throw_new("PatternSyntaxException", "{}", regex.error().message);
             return *regex;
           }),
    native("re-find*", "[re s]", "",
           [](Runtime& rt, Args a) { return match_value(rt, regex_of(rt, a[0]).find(rt, text_of(rt, a[1]))); }),
    native("re-matches", "[re s]",
           "The match if re matches all of s, else nil. With groups, a vector of the match and the groups.",
           [](Runtime& rt, Args a) {
             return match_value(rt, regex_of(rt, a[0]).find(rt, text_of(rt, a[1]), 0, Regex::Extent::kWhole));
           }),
    native("re-seq", "[re s]", "The successive matches of re in s, or nil.",
           [](Runtime& rt, Args a) {
             ValueList matches(rt.heap());
             each_match(rt, regex_of(rt, a[0]), text_of(rt, a[1]), [&](const Regex::Groups& groups) {
               matches.push_back(match_value(rt, groups));
               return true;
             });
             return array_seq(rt, matches.span());
           }),
    native("re-search", "[re s from whole]", "",
           [](Runtime& rt, Args a) {
             return search_from(rt, regex_of(rt, a[0]), text_of(rt, a[1]), static_cast<std::size_t>(long_of(rt, a[2])),
                                a[3].truthy() ? Regex::Extent::kWhole : Regex::Extent::kAnywhere);
           }),
    native("index-of-byte", "[s offset]", "",
           [](Runtime& rt, Args a) {
             const std::string_view text = text_of(rt, a[0]);
             const std::int64_t offset = long_of(rt, a[1]);
             if (offset < 0 || count(rt, a[0]) == text.size()) return a[1];
             return from_size(count_code_points(text.substr(0, static_cast<std::size_t>(offset))));
           }),
    native("byte-of-index", "[s index]", "",
           [](Runtime& rt, Args a) {
             return from_size(
                 byte_offset(expect(rt, a[0], Type::kString, "a string"), static_cast<std::size_t>(long_of(rt, a[1]))));
           }),
    native("re-group-number", "[re name]", "",
           [](Runtime& rt, Args a) {
             const std::optional<std::size_t> number = regex_of(rt, a[0]).group_number(std::string(text_of(rt, a[1])));
             return number ? from_size(*number) : Value();
           }),
    native("clojure.string/split", "[s re] [s re limit]",
           "A vector of the parts of s between matches of re. Without a limit, empty parts at the end are dropped.",
           [](Runtime& rt, Args a) {
             return split_by(rt, text_of(rt, a[0]), regex_of(rt, a[1]), a.size() == 3 ? long_of(rt, a[2]) : 0);
           }),
    native("clojure.string/replace*", "[s match replacement all]", "",
           [](Runtime& rt, Args a) {
             if (is(a[1], Type::kRegex))
               return replace_matches(rt, text_of(rt, a[0]), regex_of(rt, a[1]), a[2], a[3].truthy());
             return replace_text(rt, text_of(rt, a[0]), text_of(rt, a[1]), text_of(rt, a[2]), a[3].truthy());
           }),
};

}  // namespace

BuiltinTable regex_builtins() { return kRegexBuiltins; }

}  // namespace warrant::lang::lisp
