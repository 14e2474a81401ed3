// java.util.Formatter, which differs from printf in its rounding, its flags and its strictness.
#include <cmath>

#include "base/text.h"
#include "base/unicode.h"
#include "lang/lisp/data/collections.h"
#include "lang/lisp/data/numbers.h"
#include "lang/lisp/library/library.h"
#include "lang/lisp/printer.h"

namespace warrant::lang::lisp {
namespace {

struct Specifier {
  std::string flags;
  std::size_t width = 0;
  std::optional<std::size_t> precision;
  char conversion = 0;

  [[nodiscard]] bool has(char flag) const { return flags.find(flag) != std::string::npos; }
};

class JavaFormatter {
 public:
  JavaFormatter(Runtime& rt, std::string_view pattern, Values arguments)
      : rt_(rt), pattern_(pattern), arguments_(arguments) {}

  std::string run() {
    std::string text;
    for (std::size_t percent = pattern_.find('%'); percent != std::string_view::npos; percent = pattern_.find('%')) {
      text += pattern_.substr(0, percent);
      pattern_.remove_prefix(percent + 1);
      text += next_field();
      rt_.heap().require_room(text.size());
    }
    return text += pattern_;
  }

 private:
  std::size_t take_number() {
    std::size_t number = 0;
    for (; !pattern_.empty() && is_digit(pattern_[0]); pattern_.remove_prefix(1)) {
      number = (number * 10) + static_cast<std::size_t>(pattern_[0] - '0');
      rt_.heap().require_room(number);
    }
    return number;
  }

  bool take(char c) {
    const bool present = pattern_.starts_with(c);
    if (present) pattern_.remove_prefix(1);
    return present;
  }

  std::string next_field() {
    const std::string_view start = pattern_;
    std::size_t position = take_number();
    if (!take('$')) {
      pattern_ = start;
      position = 0;
    }
    Specifier specifier;
    for (; !pattern_.empty() && warrant::contains("-#+ 0,(<", pattern_.substr(0, 1)); pattern_.remove_prefix(1))
      specifier.flags += pattern_[0];
    specifier.width = take_number();
    if (take('.')) specifier.precision = take_number();
    if (pattern_.empty() || !warrant::contains("%nsSbBcCdxXofeEgG", pattern_.substr(0, 1))) {
      rt_.throw_new("IllegalFormatException", "Unknown format conversion: %{}",
                    repair_utf8(start.substr(0, start.size() - pattern_.size() + 1)));
    }
    const char letter = pattern_[0];
    pattern_.remove_prefix(1);
    specifier.conversion = to_lower(letter);
    if (letter == '%' || letter == 'n') return padded(letter == 'n' ? "\n" : "%", specifier);
    if (!specifier.has('<')) last_ = position > 0 ? position - 1 : next_++;
    if (last_ >= arguments_.size())
      rt_.throw_new("IllegalFormatException", "No argument for the format specifier %{}", letter);
    const std::string field = padded(convert(arguments_[last_], specifier), specifier);
    return is_upper(letter) ? to_upper(field) : field;
  }

  static std::string padded(const std::string& field, const Specifier& specifier) {
    const std::string padding(specifier.width - std::min(specifier.width, count_code_points(field)), ' ');
    return specifier.has('-') ? field + padding : padding + field;
  }

  std::string convert(Value value, const Specifier& specifier) {
    const char conversion = specifier.conversion;
    if (conversion == 'b') return value.truthy() ? "true" : "false";
    if (value.is_nil()) return "null";
    if (conversion == 's' || (conversion == 'c' && is(value, Type::kChar))) {
      std::string text;
      append_text(rt_, value, text);
      return specifier.precision ? text.substr(0, byte_offset(rt_.string(text), *specifier.precision)) : text;
    }
    if (conversion == 'd' && is_integer(value) && !specifier.precision)
      return signed_field(number_text(value), specifier);
    if ((conversion == 'x' || conversion == 'o') && value.is_int()) {
      const std::string_view prefix = !specifier.has('#') ? "" : (conversion == 'x' ? "0x" : "0");
      return zero_filled(std::string(prefix),
                         conversion == 'x' ? fmt::format("{:x}", value.bits()) : fmt::format("{:o}", value.bits()), "",
                         specifier);
    }
    if (conversion >= 'e' && conversion <= 'g' && (value.is_float() || is(value, Type::kDecimal)))
      return real_field(value, specifier);
    rt_.throw_new("IllegalFormatException", "{} != {}", conversion, rt_.classes.of(value).name);
  }

  std::string real_field(Value value, const Specifier& specifier) {
    const double x = double_of(rt_, value);
    if (!std::isfinite(x)) return number_text(Value::real(x));
    const auto precision = static_cast<std::int64_t>(specifier.precision.value_or(6));
    const auto rounded = [&](Value number, std::int64_t places) {
      const std::string digits = number_text(round_to_scale(rt_, number, std::max<std::int64_t>(places, 0)));
      return std::signbit(x) && !digits.starts_with('-') ? "-" + digits : digits;
    };
    if (specifier.conversion == 'f') return signed_field(rounded(value, precision), specifier);
    const std::int64_t places = specifier.conversion == 'e' ? precision : precision - 1;
    const auto mantissa = [&](std::int64_t power) {
      return rounded(multiply(rt_, to_decimal(rt_, value), *parse_number(rt_, fmt::format("1e{}M", -power))), places);
    };
    auto exponent = x == 0 ? 0 : static_cast<std::int64_t>(std::floor(std::log10(std::abs(x))));
    if (mantissa(exponent).substr(std::signbit(x) ? 1 : 0).starts_with("10")) ++exponent;
    if (specifier.conversion == 'g' && exponent >= -4 && exponent < precision)
      return signed_field(rounded(value, places - exponent), specifier);
    return signed_field(fmt::format("{}e{:+03}", mantissa(exponent), exponent), specifier);
  }

  static std::string signed_field(std::string digits, const Specifier& specifier) {
    const bool negative = digits.starts_with('-');
    if (negative) digits.erase(0, 1);
    for (std::size_t at = std::min(digits.find_first_of(".e"), digits.size()); specifier.has(',') && at > 3;)
      digits.insert(at -= 3, 1, ',');
    if (negative)
      return specifier.has('(') ? zero_filled("(", digits, ")", specifier) : zero_filled("-", digits, "", specifier);
    return zero_filled(specifier.has('+') ? "+" : (specifier.has(' ') ? " " : ""), digits, "", specifier);
  }

  static std::string zero_filled(std::string field, const std::string& digits, std::string_view suffix,
                                 const Specifier& specifier) {
    const std::size_t size = field.size() + digits.size() + suffix.size();
    if (specifier.has('0') && size < specifier.width) field.append(specifier.width - size, '0');
    return field.append(digits).append(suffix);
  }

  Runtime& rt_;
  std::string_view pattern_;
  Values arguments_;
  std::size_t next_ = 0;
  std::size_t last_ = SIZE_MAX;
};

}  // namespace

std::string format_as_java(Runtime& rt, std::string_view pattern, Values arguments) {
  return JavaFormatter(rt, pattern, arguments).run();
}

}  // namespace warrant::lang::lisp
