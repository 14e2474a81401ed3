// The builtin of std/yaml, on libyaml. Scalars are typed by the core schema of YAML 1.2.
#include <yaml.h>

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
#include "lang/ail/library/library.h"
#include "lang/ail/limits.h"
#include "lang/ail/runtime/runtime.h"
#include "os/shared_library.h"

namespace warrant::lang::ail {
namespace {

struct YamlApi {
  decltype(&yaml_parser_initialize) start;
  decltype(&yaml_parser_set_input_string) feed;
  decltype(&yaml_parser_parse) next;
  decltype(&yaml_event_delete) drop_event;
  decltype(&yaml_parser_delete) finish;
};

const Result<YamlApi>& yaml_api() {
  static const auto kLoaded = []() -> Result<YamlApi> {
    const auto library = WARRANT_TRY(os::SharedLibrary::open({"libyaml-0.so.2"}, "libyaml-0-2"));
    YamlApi api{};
    WARRANT_TRY(library.bind(api.start, "yaml_parser_initialize"));
    WARRANT_TRY(library.bind(api.feed, "yaml_parser_set_input_string"));
    WARRANT_TRY(library.bind(api.next, "yaml_parser_parse"));
    WARRANT_TRY(library.bind(api.drop_event, "yaml_event_delete"));
    WARRANT_TRY(library.bind(api.finish, "yaml_parser_delete"));
    return api;
  }();
  return kLoaded;
}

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
  YamlReader(Machine& m, std::string_view text) : m_(m), anchored_(m.heap()) {
    yaml_api()->start(&parser_);
    yaml_api()->feed(&parser_, reinterpret_cast<const unsigned char*>(text.data()), text.size());
  }
  YamlReader(const YamlReader&) = delete;
  YamlReader& operator=(const YamlReader&) = delete;
  ~YamlReader() {
    yaml_api()->drop_event(&event_);
    yaml_api()->finish(&parser_);
  }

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
  static std::string text_of(const yaml_char_t* text) {
    return text == nullptr ? "" : reinterpret_cast<const char*>(text);
  }

  [[nodiscard]] Failure mistake(std::string_view what) const {
    return fail("line {}: {}", event_.start_mark.line + 1, what);
  }

  Result<yaml_event_type_t> advance() {
    m_.poll();
    yaml_api()->drop_event(&event_);
    if (yaml_api()->next(&parser_, &event_) != 0) return event_.type;
    return fail("line {}: {}", parser_.problem_mark.line + 1,
                parser_.problem == nullptr ? "out of memory" : parser_.problem);
  }

  // The value that starts at the current event.
  Result<Value> node(std::size_t depth) {
    m_.check_native_stack();
    if (event_.type == YAML_ALIAS_EVENT) {
      const auto known = anchors_.find(text_of(event_.data.alias.anchor));
      if (known == anchors_.end()) return mistake("the alias names no anchor that is complete");
      return anchored_[known->second];
    }
    if (event_.type == YAML_SCALAR_EVENT) return anchor(text_of(event_.data.scalar.anchor), WARRANT_TRY(scalar()));
    WARRANT_TRY(kDocumentDepth.check(depth + 1));
    const bool is_list = event_.type == YAML_SEQUENCE_START_EVENT;
    const std::string name = text_of(is_list ? event_.data.sequence_start.anchor : event_.data.mapping_start.anchor);
    return anchor(name, WARRANT_TRY(is_list ? sequence(depth + 1) : mapping(depth + 1)));
  }

  Value anchor(const std::string& name, Value value) {
    if (name.empty()) return value;
    anchors_[name] = anchored_.size();
    anchored_.push_back(value);
    return value;
  }

  Result<Value> scalar() {
    const std::string_view text(reinterpret_cast<const char*>(event_.data.scalar.value), event_.data.scalar.length);
    const std::string tag = text_of(event_.data.scalar.tag);
    const bool is_typed = tag.empty() ? event_.data.scalar.style == YAML_PLAIN_SCALAR_STYLE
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
      const bool is_plain = event_.type == YAML_SCALAR_EVENT && event_.data.scalar.plain_implicit != 0;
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
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  ValueList anchored_;
  std::map<std::string, std::size_t> anchors_;  // Places in `anchored_`.
};

Value yaml_documents(Machine& m, Args a) {
  if (!yaml_api()) return err(m, yaml_api().error().message);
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
void preload_libyaml() { std::ignore = yaml_api(); }

}  // namespace warrant::lang::ail
