// The builtins with effects: std/io, std/fs, std/env, std/clock, std/rand and std/debug. Each is one operation.
#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "base/text.h"
#include "base/unicode.h"
#include "lang/ail/library/library.h"
#include "lang/ail/runtime/runtime.h"

namespace warrant::lang::ail {
namespace {

using Reply = std::vector<std::string>;

Result<Reply> attempt(Machine& m, std::string_view capability, std::string_view operation,
                      std::span<const Value> arguments) {
  if (capability != "Debug") Runtime::of(m).authorize(capability);
  return Runtime::of(m).request(capability, operation, arguments);
}

Reply demand(Machine& m, std::string_view capability, std::string_view operation,
             std::span<const Value> arguments = {}) {
  Result<Reply> reply = attempt(m, capability, operation, arguments);
  if (!reply) fault(m, "execution failed: " + reply.error().message, "RT005");
  return *std::move(reply);
}

Value write_out(Machine& m, std::string_view capability, std::string_view operation, Value text, bool ends_line) {
  if (ends_line) text = m.heap().concat(std::array{text, m.heap().string("\n")});
  demand(m, capability, operation, {&text, 1});
  return {};
}

// What comes from outside may be any bytes, but a string is UTF-8.
Value outside_text(Machine& m, std::string_view bytes) { return make_string(m, repair_utf8(bytes)); }

Value optional_text(Machine& m, const Reply& reply) {
  return reply.empty() ? none(m) : some(m, outside_text(m, reply[0]));
}

Value text_list(Machine& m, const Reply& reply) {
  ListBuilder list(m);
  for (const std::string& text : reply) list.add(outside_text(m, text));
  return list.list();
}

// The first argument names the operation. Each path or content comes back as bytes.
Value file_operation(Machine& m, Args a) {
  std::vector<Value> arguments;  // The list, which is an argument, keeps them alive.
  for_each_item(m, a[1], [&](Value argument) { arguments.push_back(argument); });
  Result<Reply> reply = attempt(m, "FS", a[0].text(), arguments);
  if (!reply) return err(m, repair_utf8(reply.error().message));
  std::ranges::sort(*reply);
  ListBuilder list(m);
  for (const std::string& content : *reply) list.add(make_string(m, content, Kind::kBytes));
  return ok(m, list.list());
}

Value exit_program(Machine& m, Args a) {
  Runtime::of(m).authorize("IO");
  m.raise(machine::Fault{machine::FaultKind::kExit, "exit", "the program exited", a[0], {}});
}

Value clock_now(Machine& m, Args /*a*/) {
  const Reply reply = demand(m, "Clock", "now");
  const std::optional<std::int64_t> time = reply.empty() ? std::nullopt : parse_integer(reply[0]);
  if (!time) fault(m, "the clock gave no time", "RT005");
  return Value::integer(*time);
}

Value clock_sleep(Machine& m, Args a) {
  const Value milliseconds = m.heap().string(std::to_string(std::max<std::int64_t>(0, a[0].as_int())));
  demand(m, "Clock", "sleep", {&milliseconds, 1});
  return {};
}

Runtime& random_source(Machine& m) {
  Runtime::of(m).authorize("Rand");
  return Runtime::of(m);
}

Value random_int(Machine& m, Args a) {
  if (a[0].as_int() > a[1].as_int()) fault(m, fmt::format("no number is from {} to {}", a[0].as_int(), a[1].as_int()));
  Runtime& source = random_source(m);
  const std::uint64_t choices = a[1].bits() - a[0].bits() + 1;  // 0 for all of them.
  std::uint64_t bits = source.random_bits();
  if (choices == 0) return {Kind::kInt, bits};
  while (bits < (0 - choices) % choices) bits = source.random_bits();  // The remainder would favour these.
  return {Kind::kInt, a[0].bits() + (bits % choices)};
}

Value random_float(Machine& m, Args a) {
  const double fraction = static_cast<double>(random_source(m).random_bits() >> 11U) * 0x1p-53;
  return Value::real(a[0].as_float() + (fraction * (a[1].as_float() - a[0].as_float())));
}

Value random_uuid(Machine& m, Args /*a*/) {
  Runtime& source = random_source(m);
  const std::uint64_t high = source.random_bits();
  const std::uint64_t low = source.random_bits();
  return m.heap().string(fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}", high >> 32U, high >> 16U & 0xFFFFU,
                                     high & 0xFFFU, 0x8000U | (low >> 48U & 0x3FFFU), low & 0xFFFF'FFFF'FFFFU));
}

constexpr std::array kEffectBuiltins = {
    builtin(
        "std/io", "print", "(text: string) -> ()", "Writes to standard output.",
        [](Machine& m, Args a) { return write_out(m, "IO", "print", a[0], false); }, "IO"),
    builtin(
        "std/io", "println", "(text: string) -> ()", "Writes a line to standard output.",
        [](Machine& m, Args a) { return write_out(m, "IO", "print", a[0], true); }, "IO"),
    builtin(
        "std/io", "eprint", "(text: string) -> ()", "Writes to standard error.",
        [](Machine& m, Args a) { return write_out(m, "IO", "eprint", a[0], false); }, "IO"),
    builtin(
        "std/io", "eprintln", "(text: string) -> ()", "Writes a line to standard error.",
        [](Machine& m, Args a) { return write_out(m, "IO", "eprint", a[0], true); }, "IO"),
    builtin(
        "std/io", "writeBytes", "(data: bytes) -> ()", "Writes raw bytes to standard output.",
        [](Machine& m, Args a) { return write_out(m, "IO", "print", a[0], false); }, "IO"),
    builtin(
        "std/io", "flush", "() -> ()", "Sends what has been printed on its way.",
        [](Machine& m, Args) {
          demand(m, "IO", "flush");
          return Value();
        },
        "IO"),
    builtin(
        "std/io", "readLineOpt", "() -> Option[string]", "The next line of standard input, or None at its end.",
        [](Machine& m, Args) { return optional_text(m, demand(m, "IO", "read_line")); }, "IO"),
    builtin("std/io", "exit", "(code: int) -> ()", "Ends the program with an exit code.", exit_program, "IO"),

    builtin("std/internal/files", "onFiles", "(operation: string, arguments: [bytes]) -> Result[[bytes], string]",
            "One operation on files. The reply is sorted.", file_operation, "FS"),

    builtin(
        "std/env", "_lookup", "(name: string) -> Option[string]", "The value of a variable.",
        [](Machine& m, Args a) { return optional_text(m, demand(m, "Env", "get", a)); }, "Env"),
    builtin(
        "std/env", "getArgs", "() -> [string]", "The arguments that the program was started with.",
        [](Machine& m, Args) { return text_list(m, demand(m, "Env", "args")); }, "Env"),

    builtin("std/clock", "now", "() -> int", "Milliseconds since the start of 1970, in UTC.", clock_now, "Clock"),
    builtin("std/clock", "sleep", "(milliseconds: int) -> ()", "Waits.", clock_sleep, "Clock"),

    builtin("std/rand", "randInt", "(least: int, most: int) -> int",
            "A random number from least to most, both included.", random_int, "Rand"),
    builtin("std/rand", "randFloat", "(least: float, bound: float) -> float", "A random number from least up to bound.",
            random_float, "Rand"),
    builtin("std/rand", "uuid4", "() -> string", "A random UUID of version 4.", random_uuid, "Rand"),
    builtin(
        "std/rand", "randSeed", "(seed: int) -> ()", "Makes the numbers that follow the same on every run.",
        [](Machine& m, Args a) {
          random_source(m).seed_random(std::to_string(a[0].as_int()));
          return Value();
        },
        "Rand"),

    builtin(
        "std/debug", "log", "(message: string) -> ()", "Writes a line to standard error. Pure functions may call it.",
        [](Machine& m, Args a) { return write_out(m, "Debug", "eprint", a[0], true); }, "Debug"),
};

}  // namespace

std::span<const machine::Builtin> effect_builtins() { return kEffectBuiltins; }

}  // namespace warrant::lang::ail
