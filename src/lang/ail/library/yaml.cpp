// The builtin of std/yaml, on libyaml. Scalars are typed by the core schema of YAML 1.2.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>

#include "base/text.h"
#include "knowledge/sources/yaml_parser.h"
#include "lang/ail/library/library.h"
#include "lang/ail/limits.h"
#include "lang/ail/runtime/runtime.h"

namespace warrant::lang::ail {
namespace {

using knowledge::yaml_text;

bool is_among(std::string_view text, std::initializer_list<std::string_view> spellings) {
  return std::ranges::find(spellings, text) != spellings.end();
}

std::optional<std::int64_t> yaml_integer(std::string_view text) {
  const int base = text.starts_with("0x") ? 16 : (text.starts_with("0o") ? 8 : 10);
  const std::size_t prefix = base != 10 ? 2 : (text.starts_with('+') ? 1 : 0);
  if (prefix != 0 && text.substr(prefix).starts_with('-')) return std::nullopt;
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data() + prefix, text.data() + text.size(), number, base);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

// Not finite for .inf, .nan and what is out of range.
std::optional<double> yaml_float(std::string_view text) {
  const double sign = text.starts_with('-') ? -1 : 1;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (is_among(text, {".inf", ".Inf", ".INF", ".nan", ".NaN", ".NAN"})) return HUGE_VAL;
  if (text.empty() || !(is_digit(text[0]) || text[0] == '.')) return std::nullopt;
  double number = HUGE_VAL;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  return end == text.data() + text.size() ? std::optional(sign * number) : std::nullopt;
}

// An alias shares its anchor's value, so aliases of aliases take no room. It must be a local variable.
class YamlReader {
 public:
  YamlReader(Machine& m, std::string_view text) : m_(m), parser_(text), anchored_(m.heap()) {}

  // A negative bound is none.
  Result<Value> documents(std::int64_t at_most) {
    ListBuilder all(m_);
    WARRANT_TRY(advance());
    for (; at_most != 0; --at_most) {
      if (WARRANT_TRY(advance()) == YAML_STREAM_END_EVENT) break;
      anchors_.clear();
      WARRANT_TRY(advance());
      all.add(WARRANT_TRY(node(0)));
      WARRANT_TRY(advance());
    }
    return all.list();
  }

 private:
  [[nodiscard]] const yaml_event_t& event() const { return parser_.event(); }

  [[nodiscard]] Failure mistake(std::string_view what) const {
    return fail("line {}: {}", event().start_mark.line + 1, what);
  }

  Result<yaml_event_type_t> advance() {
    m_.poll();
    return parser_.advance();
  }

  // The value that starts at the current event.
  Result<Value> node(std::size_t depth) {
    m_.check_native_stack();
    if (event().type == YAML_ALIAS_EVENT) {
      const auto known = anchors_.find(yaml_text(event().data.alias.anchor));
      if (known == anchors_.end()) return mistake("the alias names no anchor that is complete");
      return anchored_[known->second];
    }
    if (event().type == YAML_SCALAR_EVENT) return anchor(yaml_text(event().data.scalar.anchor), WARRANT_TRY(scalar()));
    WARRANT_TRY(kDocumentDepth.check(depth + 1));
    const bool is_list = event().type == YAML_SEQUENCE_START_EVENT;
    const std::string name =
        yaml_text(is_list ? event().data.sequence_start.anchor : event().data.mapping_start.anchor);
    return anchor(name, WARRANT_TRY(is_list ? sequence(depth + 1) : mapping(depth + 1)));
  }

  Value anchor(const std::string& name, Value value) {
    if (name.empty()) return value;
    anchors_[name] = anchored_.size();
    anchored_.push_back(value);
    return value;
  }

  Result<Value> scalar() {
    const std::string_view text(reinterpret_cast<const char*>(event().data.scalar.value), event().data.scalar.length);
    const std::string tag = yaml_text(event().data.scalar.tag);
    const bool is_typed = tag.empty() ? event().data.scalar.style == YAML_PLAIN_SCALAR_STYLE
                                      : is_among(tag, {YAML_NULL_TAG, YAML_BOOL_TAG, YAML_INT_TAG, YAML_FLOAT_TAG});
    if (is_typed) {
      if (is_among(text, {"", "~", "null", "Null", "NULL"})) return make(m_, Known::kJNull);
      if (is_among(text, {"true", "True", "TRUE"})) return make(m_, Known::kJBool, {Value::boolean(true)});
      if (is_among(text, {"false", "False", "FALSE"})) return make(m_, Known::kJBool, {Value::boolean(false)});
      if (const auto whole = yaml_integer(text)) return make(m_, Known::kJInt, {Value::integer(*whole)});
      if (const auto real = yaml_float(text)) {
        if (!std::isfinite(*real)) return mistake(fmt::format("JSON has no number {}", text));
        return make(m_, Known::kJNumber, {Value::real(*real)});
      }
      if (!tag.empty()) return mistake("the value does not fit its tag");
    }
    return make(m_, Known::kJString, {m_.heap().string(text)});
  }

  Result<Value> sequence(std::size_t depth) {
    ListBuilder items(m_);
    while (WARRANT_TRY(advance()) != YAML_SEQUENCE_END_EVENT) items.add(WARRANT_TRY(node(depth)));
    return make(m_, Known::kJArray, {items.list()});
  }

  Result<Value> mapping(std::size_t depth) {
    ListBuilder members(m_);
    std::set<std::string_view> keys;  // The members keep them alive.
    ValueList defaults(m_.heap());
    while (WARRANT_TRY(advance()) != YAML_MAPPING_END_EVENT) {
      const bool is_plain = event().type == YAML_SCALAR_EVENT && event().data.scalar.plain_implicit != 0;
      const Value key = WARRANT_TRY(node(depth));
      if (!has_shape(key, Known::kJString)) return mistake("a key must be a string; put it in quotation marks");
      const std::string_view name = key.slot(0).text();
      const bool merges = is_plain && name == "<<";
      if (!merges && !keys.insert(name).second) return mistake(fmt::format("the key {} is given twice", name));
      WARRANT_TRY(advance());
      const Value value = WARRANT_TRY(node(depth));
      if (!merges) {
        members.add(make(m_, Known::kMember, {key.slot(0), value}));
      } else if (has_shape(value, Known::kJArray)) {
        for_each_item(m_, value.slot(0), [&](Value source) { defaults.push_back(source); });
      } else {
        defaults.push_back(value);
      }
    }
    for (const Value source : defaults) {
      if (!has_shape(source, Known::kJObject)) return mistake("only mappings can be merged with <<");
      for_each_item(m_, source.slot(0), [&](Value member) {
        if (keys.insert(member.slot(0).text()).second) members.add(member);
      });
    }
    return make(m_, Known::kJObject, {members.list()});
  }

  Machine& m_;
  knowledge::YamlParser parser_;
  ValueList anchored_;
  std::map<std::string, std::size_t> anchors_;  // Places in `anchored_`.
};

Value yaml_documents(Machine& m, Args a) {
  if (const Status loaded = knowledge::load_libyaml(); !loaded) return err(m, loaded.error().message);
  m.heap().require_room(2 * a[0].text().size());
  charge_bytes(m, a[0].text().size());
  YamlReader reader(m, a[0].text());
  return result_value(m, reader.documents(a[1].as_int()));
}

constexpr std::array kYamlBuiltins = {
    builtin("std/yaml", "_documents", "(text: string, atMost: int) -> Result[[Json], string]",
            "A negative bound is none.", yaml_documents),
};

}  // namespace

std::span<const machine::Builtin> yaml_builtins() { return kYamlBuiltins; }
void preload_libyaml() { std::ignore = knowledge::load_libyaml(); }

}  // namespace warrant::lang::ail
