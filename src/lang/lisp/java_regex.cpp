// PCRE2 takes Java's patterns as they are, but for \uXXXX, names such as \p{Alpha}, and classes
// within classes.
#include "lang/lisp/java_regex.h"

#include <algorithm>
#include <string>
#include <utility>

#include "base/text.h"
#include "lang/lisp/runtime.h"
#include "machine/regex.h"

namespace warrant::lang::lisp {
namespace {

class RegexTranslator {
 public:
  RegexTranslator(Runtime& rt, std::string_view pattern) : rt_(rt), rest_(pattern) {}

  std::string translate() {
    std::string text;
    while (!rest_.empty()) text += take("[") ? take_class() : take_item(false);
    return text;
  }

 private:
  bool take(std::string_view prefix) {
    const bool present = rest_.starts_with(prefix);
    if (present) rest_.remove_prefix(prefix.size());
    return present;
  }

  std::string take_bytes(std::size_t count) {
    std::string taken(rest_.substr(0, count));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string take_through(std::string_view end) {
    return take_bytes(std::min(rest_.find(end), rest_.size()) + end.size());
  }

  std::string take_property(bool negated, bool in_class) {
    std::string name = take_through("}");
    if (name.ends_with('}')) name.pop_back();
    if (std::ranges::count(
            split_words("Lower Upper ASCII Alpha Digit Alnum Punct Graph Print Blank Cntrl XDigit Space"), name) > 0) {
      return fmt::format(fmt::runtime(in_class ? "[:{}{}:]" : "[[:{}{}:]]"), negated ? "^" : "", to_lower(name));
    }
    if (name.starts_with("Is")) name.erase(0, 2);
    if (name == "Letter") name = "L";
    return fmt::format("\\{}{{{}}}", negated ? 'P' : 'p', name);
  }

  std::string take_item(bool in_class) {
    if (take("\\p{")) return take_property(false, in_class);
    if (take("\\P{")) return take_property(true, in_class);
    if (take("\\u")) return fmt::format("\\x{{{}}}", take_bytes(4));
    if (rest_.starts_with("\\Q")) return take_through("\\E");
    // In a class, Java takes a dash after \w or its like as itself, and PCRE2 as a mistaken range.
    const bool is_set =
        in_class && rest_.size() > 2 && rest_[0] == '\\' && warrant::contains("dDsSwW", rest_.substr(1, 1));
    const std::string item = take_bytes(rest_[0] == '\\' ? 2 : 1);
    return is_set && take("-") ? item + "\\-" : item;
  }

  // Up to the next && or the closing bracket.
  std::string take_union(bool at_start) {
    std::string plain = at_start && take("]") ? "\\]" : "";
    std::vector<std::string> nested;
    while (!rest_.empty() && rest_[0] != ']' && !rest_.starts_with("&&")) {
      if (take("[")) {
        nested.push_back(take_class());
      } else {
        plain += take("^") ? "\\^" : take_item(true);
      }
    }
    if (nested.empty()) return "[" + plain + "]";
    if (!plain.empty()) nested.push_back("[" + plain + "]");
    return "(?:" + join(nested, "|") + ")";
  }

  std::string take_class() {
    rt_.check_native_stack();
    const bool negated = take("^");
    std::string text = take_union(true);
    while (take("&&")) text = fmt::format("(?:(?={}){})", text, take_union(false));
    if (!take("]")) return "[";
    if (!negated) return text;
    return text.starts_with('[') ? "[^" + text.substr(1) : fmt::format("(?:(?!{})[\\s\\S])", text);
  }

  Runtime& rt_;
  std::string_view rest_;
};

}  // namespace

Result<Value> compile_java_regex(Runtime& rt, std::string_view pattern) {
  auto regex = WARRANT_TRY(machine::Regex::compile(RegexTranslator(rt, pattern).translate()));
  regex->show_as(pattern);
  const std::size_t footprint = regex->footprint();
  return rt.heap().adopt(std::move(regex), footprint, kind_of(Type::kRegex));
}

}  // namespace warrant::lang::lisp
