#include "lang/tardy/syntax.h"

#include <array>
#include <charconv>
#include <cstddef>
#include <functional>
#include <system_error>

#include <fmt/format.h>

#include "base/text.h"

namespace warrant::lang::tardy {
namespace {

template <typename Number>
std::optional<std::string> respell_number(Text text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return fmt::to_string(number);
}

}  // namespace

std::string_view wire_name(Trust trust) {
  constexpr std::array<std::string_view, 5> kNames = {"mutable", "immutable", "verified", "hardened", "sovereign"};
  return kNames.at(static_cast<std::size_t>(trust));
}

std::string_view wire_name(Type type) {
  constexpr std::array<std::string_view, 7> kNames = {"int", "float", "bool", "str", "fact", "agent", "error"};
  return kNames.at(static_cast<std::size_t>(type));
}

std::string_view spelling(Type type) {
  if (type == Type::kFact) return "Fact";
  return type == Type::kAgent ? "Agent" : wire_name(type);
}

std::string unquote(Text token) {
  std::string text;
  text.reserve(token.size());
  for (std::size_t i = 1; i + 1 < token.size(); ++i) {
    if (token[i] == '\\') ++i;
    // A file saved with CRLF or CR holds the same strings as one saved with LF.
    if (token.substr(i, 2) == "\r\n") ++i;
    text += token[i] == '\r' ? '\n' : token[i];
  }
  return text;
}

std::optional<std::string> canonical_value(const Literal& literal, Type type) {
  if (literal.type == Type::kStr) return unquote(literal.text);
  if (type == Type::kFloat) return respell_number<double>(literal.text);
  if (type == Type::kInt) return respell_number<std::int64_t>(literal.text);
  return std::string(literal.text);
}

Json native_value(Type type, std::string_view value) {
  if (type == Type::kInt) return parse_integer(value).value_or(0);
  if (type == Type::kFloat) return parse_double(value).value_or(0);
  if (type == Type::kBool) return value == "true";
  return Json(value);
}

std::string describe(const Rule& rule) {
  switch (rule.kind) {
    case Rule::Kind::kTypeCheck:
      return fmt::format("type_check: {}", spelling(rule.type));
    case Rule::Kind::kRange:
      return fmt::format("range: {}, {}", rule.low, rule.high);
    case Rule::Kind::kNonEmpty:
      return "non_empty";
    case Rule::Kind::kGrounded:
      return "grounded";
    case Rule::Kind::kTrustMin:
      return fmt::format("trust_min: @{}", wire_name(rule.trust));
    case Rule::Kind::kCustom:
      break;
  }
  return fmt::format("custom: {}", rule.function);
}

bool suits(Rule::Kind kind, Type type) {
  if (type == Type::kAgent || type == Type::kError) return false;
  if (kind == Rule::Kind::kRange) return type == Type::kInt || type == Type::kFloat;
  if (kind == Rule::Kind::kNonEmpty || kind == Rule::Kind::kGrounded) return is_text(type);
  return true;
}

bool Binding::calls(Call::Kind kind) const {
  const auto* call = std::get_if<Call>(&value);
  return call != nullptr && call->kind == kind;
}

bool Binding::is_slot() const {
  return calls(Call::Kind::kReceive) || std::holds_alternative<std::unique_ptr<Coordinate>>(value);
}

Trust Binding::trust() const {
  if (frozen) return *frozen;
  // Nothing vouches for a command's output until the knowledge does.
  if (calls(Call::Kind::kExec) && !grounded) return Trust::kMutable;
  return annotation.value_or(constant ? Trust::kImmutable : Trust::kMutable);
}

Text declared_name(const Statement& statement) {
  if (const auto* binding = std::get_if<Binding>(&statement)) return binding->name;
  if (const auto* agent = std::get_if<std::unique_ptr<Agent>>(&statement)) return (*agent)->name;
  if (const auto* fork = std::get_if<Fork>(&statement)) return fork->alias;
  return {};
}

void visit_agents(const Agent& agent, const std::function<void(const Agent&)>& visit) {
  visit(agent);
  for (const Statement& statement : agent.body) {
    if (const auto* child = std::get_if<std::unique_ptr<Agent>>(&statement)) visit_agents(**child, visit);
  }
}

bool File::holds(Text text) const {
  const std::less_equal<> precedes;
  const Text whole = source.text();
  return precedes(whole.data(), text.data()) && precedes(text.data(), whole.data() + whole.size());
}

Span File::span(Text text) const {
  const auto begin = static_cast<std::uint32_t>(text.data() - source.text().data());
  return {begin, begin + static_cast<std::uint32_t>(text.size())};
}

}  // namespace warrant::lang::tardy
