#include "lang/ail/runtime/show.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "base/encoding.h"
#include "base/text.h"
#include "lang/ail/runtime/collections.h"
#include "lang/ail/runtime/runtime.h"

namespace warrant::lang::ail {
namespace {

class ValuePrinter {
 public:
  explicit ValuePrinter(Machine& machine) : machine_(machine) {}

  std::string run(Value value) && {
    print(value);
    return std::move(out_);
  }

 private:
  void write(std::string_view text) { append_checked(machine_, out_, text); }

  void print(Value value) {
    machine_.check_native_stack();
    machine_.poll();
    switch (value.kind()) {
      case Kind::kNil:
        return write("()");
      case Kind::kBool:
        return write(value.truthy() ? "true" : "false");
      case Kind::kInt:
        return write(std::to_string(value.as_int()));
      case Kind::kFloat:
        return write(show_float(value.as_float()));
      case Kind::kString:
        return print_quoted(value.text());
      case Kind::kBytes:
        charge_bytes(machine_, value.text().size());
        return write("<bytes:" + to_hex(value.text()) + ">");
      case Kind::kList:
        return print_list(value);
      case Kind::kRecord:
        return print_record(value);
      default:
        break;
    }
    if (value.is(kArrayKind)) return print_all("#[", array_items(machine_, value).span(), "]");
    if (value.is(kMapKind)) return print_map(value);
    write("<function>");
  }

  void print_quoted(std::string_view text) {
    static constexpr std::string_view kSpecial = "\"\\\n\t\r";
    static constexpr std::string_view kLetters = "\"\\ntr";
    charge_bytes(machine_, text.size());
    write("\"");
    for (const char c : text) {
      if (const std::size_t special = kSpecial.find(c); special != std::string_view::npos) {
        write(std::string{'\\', kLetters[special]});
      } else if (static_cast<unsigned char>(c) < ' ' || c == '\x7F') {
        write(fmt::format("\\x{:02x}", c));
      } else {
        write({&c, 1});
      }
    }
    write("\"");
  }

  void print_all(std::string_view open, std::span<const Value> items, std::string_view close,
                 std::span<const std::string> labels = {}) {
    write(open);
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (i > 0) write(", ");
      if (!labels.empty()) write(labels[i] + ": ");
      print(items[i]);
    }
    write(close);
  }

  void print_list(Value list) {
    std::string_view gap;
    write("[");
    for_each_item(machine_, list, [&](Value item) {
      write(std::exchange(gap, ", "));
      print(item);
    });
    write("]");
  }

  void print_record(Value record) {
    const machine::Shape& shape = machine_.shape_of(record);
    if (!shape.field_names.empty()) return print_all("{", record.slots(), "}", shape.field_names);
    write(shape.name);
    if (shape.size > 0) print_all("(", record.slots(), ")");
  }

  void print_map(Value map) {
    std::string_view gap;
    write("Map{");
    for (const Value entry : sorted_entries(machine_, map)) {
      write(std::exchange(gap, ", "));
      print(entry.slot(0));
      write(": ");
      print(entry.slot(1));
    }
    write("}");
  }

  Machine& machine_;
  std::string out_;
};

}  // namespace

std::string show(Machine& machine, Value value) {
  return value.is(Kind::kString) ? std::string(value.text()) : show_quoted(machine, value);
}

std::string show_quoted(Machine& machine, Value value) { return ValuePrinter(machine).run(value); }

std::string show_float(double number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "Inf" : "-Inf";
  // The shortest digits come with an exponent, which is then spelled out in zeros.
  std::array<char, 32> buffer{};
  const char* end = std::to_chars(buffer.begin(), buffer.end(), std::abs(number), std::chars_format::scientific).ptr;
  const std::string_view scientific(buffer.data(), end);
  const std::size_t mark = scientific.find('e');
  std::string digits = replace_all(scientific.substr(0, mark), ".", "");
  const auto exponent = static_cast<std::size_t>(parse_integer(scientific.substr(mark + 2)).value_or(0));
  std::size_t whole = exponent + 1;
  if (scientific[mark + 1] == '-') {
    digits.insert(0, exponent, '0');
    whole = 1;
  }
  digits.resize(std::max(digits.size(), whole + 1), '0');
  return (std::signbit(number) ? "-" : "") + digits.insert(whole, ".");
}

ValueList sorted_entries(Machine& machine, Value map) {
  const ValueList entries = map_entries(machine, map);
  std::vector<std::pair<std::string, std::size_t>> keys;
  std::size_t bytes = 0;
  for (const Value entry : entries) {
    keys.emplace_back(show(machine, entry.slot(0)), keys.size());
    bytes += keys.back().first.size();
    machine.heap().require_room(bytes);
  }
  charge_bytes(machine, bytes);
  std::ranges::sort(keys);
  ValueList sorted(machine.heap());
  for (const auto& key : keys) sorted.push_back(entries[key.second]);
  return sorted;
}

}  // namespace warrant::lang::ail
