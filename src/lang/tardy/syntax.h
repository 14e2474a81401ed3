// The syntax tree of a .tardy file. Names and literals are views into the file's text, so a view
// is also a location.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/diagnostic.h"
#include "base/digest.h"

namespace warrant::lang::tardy {

// A stretch of a file's text; empty where the construct was left out.
using Text = std::string_view;

enum class Trust : std::uint8_t { kMutable, kImmutable, kVerified, kHardened, kSovereign };
enum class Type : std::uint8_t { kInt, kFloat, kBool, kStr, kFact, kAgent, kError };

// The name in replies, such as "verified" or "fact".
std::string_view wire_name(Trust trust);
std::string_view wire_name(Type type);
// The name in programs, such as "Fact".
std::string_view spelling(Type type);
inline bool is_text(Type type) { return type == Type::kStr || type == Type::kFact; }

struct Literal {
  Type type = Type::kStr;
  Text text;  // as written, with its quotes
};

// The text of a string token without its quotes and backslashes.
std::string unquote(Text token);
// The one spelling in which a literal bound at `type` is stored and hashed; none if it is out of range.
std::optional<std::string> canonical_value(const Literal& literal, Type type);

// A stored value as native JSON.
Json native_value(Type type, std::string_view value);

struct Rule {
  enum class Kind : std::uint8_t { kTypeCheck, kRange, kNonEmpty, kGrounded, kTrustMin, kCustom };

  Kind kind = Kind::kNonEmpty;
  Type type = Type::kInt;
  Trust trust = Trust::kMutable;
  std::int64_t low = 0;
  std::int64_t high = 0;
  Text function;
  Text text;
};

// The rule as a program spells it, such as "range: 0, 100".
std::string describe(const Rule& rule);
// Whether the rule says anything about values of this type.
bool suits(Rule::Kind kind, Type type);

struct Setting {
  Text key;
  Literal value;
};

struct Agent;
struct File;

struct Call {
  enum class Kind : std::uint8_t { kReceive, kExec, kQuery };

  Kind kind = Kind::kReceive;
  Text argument;
};

struct Spawn {
  Text name;
  // Set by the checker: the agent of this file that is meant, or that a fork provides it.
  const Agent* declaration = nullptr;
  bool forked = false;
};

struct Coordinate {
  Text keyword;
  std::vector<Text> members;
  Text task;
  Text method;
};

struct Binding {
  Text name;
  Type type = Type::kInt;
  bool constant = false;
  bool grounded = false;
  std::optional<Trust> annotation;
  std::optional<Trust> frozen;  // set by the checker, from a `freeze` statement
  std::variant<Literal, Call, Spawn, std::unique_ptr<Coordinate>> value;
  Text expression;
  Text source;  // what grounded_in names: a name or a string token
  std::vector<Rule> ensures;

  [[nodiscard]] bool calls(Call::Kind kind) const;
  // Whether its value will come from outside agents: `receive` or `coordinate`.
  [[nodiscard]] bool is_slot() const;
  // The trust that the value ends up with.
  [[nodiscard]] Trust trust() const;
};

struct Fork {
  Text path;
  Text alias;
  const File* module = nullptr;  // set when the program is compiled; null if the module is unusable
};

struct Freeze {
  Text name;
  Trust trust = Trust::kVerified;
};

struct Send {
  Text target;
  std::optional<Literal> literal;
  Text payload;
};

// An `invariant` or `ensures` statement adds to Agent::rules and leaves nothing here.
using Statement = std::variant<Binding, Fork, Freeze, Send, Coordinate, std::unique_ptr<Agent>>;

struct Agent {
  Text name;
  bool is_vm = false;
  std::optional<Trust> trust;
  std::vector<Setting> settings;
  std::vector<Rule> rules;  // from the header and the body alike
  std::vector<Statement> body;
  std::vector<Text> unparsed;  // names whose declarations have a syntax error
  const File* file = nullptr;
};

// The name that a statement declares, if any.
Text declared_name(const Statement& statement);

// Visits the agent and all that are declared inside it.
void visit_agents(const Agent& agent, const std::function<void(const Agent&)>& visit);

// Views point into `source` and agents point at their file, so a File stays where it was made.
struct File {
  explicit File(SourceFile from) : source(std::move(from)), digest(sha256(source.text())) { top.file = this; }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  File(File&&) = delete;
  File& operator=(File&&) = delete;
  ~File() = default;

  [[nodiscard]] bool holds(Text text) const;
  [[nodiscard]] Span span(Text text) const;

  SourceFile source;
  Digest digest;
  Agent top;                      // nameless; its body is the top level
  std::uint64_t agent_count = 0;  // that loading it makes
  std::vector<Text> exports;      // the names that forking it without an alias declares
};

}  // namespace warrant::lang::tardy
