#include "lang/tardy/parser.h"

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "lang/tardy/limits.h"
#include "lang/tardy/token_cursor.h"

namespace warrant::lang::tardy {
namespace {

class Parser {
 public:
  Parser(File& file, Report& report, Outline* outline)
      : file_(file), report_(report), outline_(outline), in_(file.source.text(), report) {}

  void program() {
    while (!in_.at_end() && !report_.full()) {
      const Text start = in_.current().text;
      mark_statement();
      if (in_.at("agent") || in_.at("vm")) {
        agent(file_.top, 1);
      } else if (in_.accept("fork")) {
        fork(file_.top);
      } else {
        in_.fail("`agent`, `vm` or `fork` at the top level", {"agent", "vm", "fork"});
      }
      if (in_.lost()) in_.recover(start);
    }
  }

 private:
  void mark_statement() {
    if (outline_ != nullptr) outline_->statements.push_back(in_.current().text.data());
  }

  void body_brace(std::string_view brace) {
    const Text taken = in_.expect(brace);
    if (outline_ != nullptr) outline_->body_braces.push_back(taken.data());
  }

  // Parses items up to `close`. Commas between them are optional, and so is one after the last.
  template <typename Item>
  void list_until(std::string_view close, Item item) {
    while (!in_.lost() && !in_.at(close)) {
      item();
      in_.accept(",");
    }
    in_.expect(close);
  }

  Text path() { return in_.expect(Token::Kind::kName, "a name"); }

  Text new_name() {
    const Text name = path();
    if (name.find('.') != Text::npos) {
      report_.error("dotted_name", name, "a declared name cannot contain a dot", "use _, or nest one agent in another");
    }
    report_.within(kNameSize, name.size(), name);
    return name;
  }

  Text string_argument() {
    in_.expect("(");
    const Text argument = in_.expect(Token::Kind::kString, "a string");
    in_.expect(")");
    return argument;
  }

  std::optional<Trust> accept_trust() {
    if (in_.accept("@verified")) return Trust::kVerified;
    if (in_.accept("@hardened")) return Trust::kHardened;
    if (in_.accept("@sovereign")) return Trust::kSovereign;
    return std::nullopt;
  }

  Trust trust() {
    const std::optional<Trust> level = accept_trust();
    if (!level) in_.fail("@verified, @hardened or @sovereign", {"@verified", "@hardened", "@sovereign"});
    return level.value_or(Trust::kVerified);
  }

  Type type() {
    for (const Type candidate : {Type::kInt, Type::kFloat, Type::kStr, Type::kBool, Type::kFact, Type::kAgent}) {
      if (in_.accept(spelling(candidate))) return candidate;
    }
    in_.fail("a type (int, float, str, bool, Fact or Agent)", {"int", "float", "str", "bool", "Fact", "Agent"});
    return Type::kStr;
  }

  std::optional<Literal> accept_literal() {
    if (in_.at(Token::Kind::kInt)) return Literal{Type::kInt, in_.take()};
    if (in_.at(Token::Kind::kFloat)) return Literal{Type::kFloat, in_.take()};
    if (in_.at(Token::Kind::kString)) return Literal{Type::kStr, in_.take()};
    if (in_.at("true") || in_.at("false")) return Literal{Type::kBool, in_.take()};
    return std::nullopt;
  }

  std::int64_t bound() {
    const Text text = in_.expect(Token::Kind::kInt, "a whole number");
    std::int64_t number = 0;
    if (!in_.lost() && std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc()) {
      report_.error("number_out_of_range", text, "this number does not fit in 64 bits");
      in_.lose();
    }
    return number;
  }

  bool accept_label(std::string_view label) {
    if (!in_.accept(label)) return false;
    in_.expect(":");
    return true;
  }

  void rule(std::vector<Rule>& into) {
    const Text start = in_.current().text;
    Rule parsed;
    if (accept_label("trust_min")) {
      parsed.kind = Rule::Kind::kTrustMin;
      parsed.trust = trust();
    } else if (accept_label("range")) {
      parsed.kind = Rule::Kind::kRange;
      parsed.low = bound();
      in_.accept(",");
      parsed.high = bound();
    } else if (accept_label("type_check")) {
      parsed.kind = Rule::Kind::kTypeCheck;
      parsed.type = type();
    } else if (accept_label("custom")) {
      parsed.kind = Rule::Kind::kCustom;
      parsed.function = path();
    } else if (in_.accept("grounded")) {
      parsed.kind = Rule::Kind::kGrounded;
    } else if (!in_.accept("non_empty")) {
      in_.fail("a rule", {"trust_min", "range", "non_empty", "grounded", "type_check", "custom"});
    }
    parsed.text = in_.since(start);
    if (!in_.lost()) into.push_back(parsed);
  }

  void rules(std::vector<Rule>& into) {
    in_.expect("(");
    rule(into);
    in_.accept(",");
    list_until(")", [&] { rule(into); });
  }

  void setting(Agent& into) {
    const Text key = in_.expect(Token::Kind::kName, "a setting, such as truth.min_confidence");
    in_.expect(":");
    if (const std::optional<Literal> value = accept_literal()) {
      into.settings.push_back({key, *value});
    } else {
      in_.fail("a number, true or false", {"true", "false"});
    }
  }

  void header(Agent& into) {
    while (in_.at(Token::Kind::kAnnotation)) {
      const Text annotation = in_.current().text;
      if (in_.accept("@semantics")) {
        in_.expect("(");
        list_until(")", [&] { setting(into); });
      } else if (in_.accept("@invariant")) {
        rules(into.rules);
      } else if (const std::optional<Trust> level = accept_trust()) {
        if (into.trust) report_.error("duplicate_trust", annotation, "this agent already has a trust level");
        into.trust = level;
      } else {
        in_.fail("a trust level, @semantics or @invariant",
                 {"@verified", "@hardened", "@sovereign", "@semantics", "@invariant"});
      }
    }
  }

  void agent(Agent& parent, std::size_t depth) {
    auto parsed = std::make_unique<Agent>();
    parsed->file = &file_;
    parsed->is_vm = in_.take() == "vm";
    parsed->name = new_name();
    if (!in_.lost() && !report_.within(kNestingDepth, depth, parsed->name)) {
      in_.lose();
      return;
    }
    header(*parsed);
    if (in_.lost()) in_.recover_at_body();
    body_brace("{");
    while (!in_.lost() && !in_.at("}") && !in_.at_end() && !report_.full()) statement(*parsed, depth);
    if (!in_.lost() && in_.at_end()) {
      report_.error("unclosed_agent", parsed->name, "the body of this agent is never closed", "add a }");
      in_.lose();
    }
    body_brace("}");
    if (!parsed->name.empty()) parent.body.emplace_back(std::move(parsed));
  }

  void statement(Agent& into, std::size_t depth) {
    const Text start = in_.current().text;
    mark_statement();
    if (in_.followed_by(":") || in_.at("let")) {
      binding(into);
    } else if (in_.at("agent") || in_.at("vm")) {
      agent(into, depth + 1);
    } else if (in_.accept("fork")) {
      fork(into);
    } else if (in_.accept("freeze")) {
      freeze(into);
    } else if (in_.accept("send")) {
      send(into);
    } else if (in_.at("coordinate")) {
      Coordinate parsed = coordinate();
      if (!in_.lost()) into.body.emplace_back(std::move(parsed));
    } else if (in_.at("invariant") || in_.at("ensures")) {
      guard(into);
    } else {
      in_.fail("a statement, such as `let name: type = value`",
               {"let", "agent", "fork", "freeze", "send", "coordinate", "invariant", "ensures"});
    }
    if (in_.lost()) in_.recover(start);
  }

  void guard(Agent& into) {
    if (in_.take() == "invariant" && in_.accept("{")) {
      list_until("}", [&] { rule(into.rules); });
    } else {
      rules(into.rules);
    }
  }

  void fork(Agent& into) {
    Fork parsed;
    parsed.path = in_.expect(Token::Kind::kString, "the module's path, as a string");
    if (in_.accept_keyword("as")) parsed.alias = new_name();
    if (!in_.lost()) into.body.emplace_back(parsed);
  }

  void freeze(Agent& into) {
    Freeze parsed{.name = path()};
    if (in_.at(Token::Kind::kAnnotation)) parsed.trust = trust();
    if (!in_.lost()) into.body.emplace_back(parsed);
  }

  void send(Agent& into) {
    Send parsed;
    in_.expect("(");
    parsed.target = path();
    in_.expect(",");
    parsed.literal = accept_literal();
    parsed.payload = parsed.literal ? parsed.literal->text : in_.expect(Token::Kind::kName, "a literal or a name");
    in_.accept(",");
    in_.expect(")");
    if (!in_.lost()) into.body.emplace_back(parsed);
  }

  Coordinate coordinate() {
    Coordinate parsed;
    parsed.keyword = in_.take();
    const bool braces = in_.accept("{");
    if (!braces) in_.expect("[");
    list_until(braces ? "}" : "]", [&] { parsed.members.push_back(path()); });
    if (in_.accept_keyword("on")) parsed.task = string_argument();
    if (in_.accept_keyword("consensus")) {
      in_.expect("(");
      parsed.method = path();
      in_.expect(")");
    }
    return parsed;
  }

  void expression(Binding& into) {
    const Text start = in_.current().text;
    if (const std::optional<Literal> literal = accept_literal()) {
      into.value = *literal;
    } else if (in_.accept("receive")) {
      into.value = Call{Call::Kind::kReceive, string_argument()};
    } else if (in_.accept("exec")) {
      into.value = Call{Call::Kind::kExec, string_argument()};
    } else if (in_.accept("query")) {
      into.value = Call{Call::Kind::kQuery, string_argument()};
    } else if (in_.accept("spawn")) {
      into.value = Spawn{.name = path()};
    } else if (in_.at("coordinate")) {
      into.value = std::make_unique<Coordinate>(coordinate());
    } else if (in_.at("ask")) {
      report_.error("no_ask", start, "there is no ask(): the runtime never calls a model",
                    "declare a slot with receive(\"...\"), and let an outside agent submit a claim");
      in_.lose();
    } else {
      in_.fail("a value", {"receive", "exec", "query", "spawn", "coordinate", "true", "false"});
    }
    into.expression = in_.since(start);
  }

  void grounding(Binding& into) {
    if (into.grounded || !in_.accept_keyword("grounded_in")) return;
    into.grounded = true;
    in_.expect("(");
    if (in_.at(Token::Kind::kName) || in_.at(Token::Kind::kString)) into.source = in_.take();
    in_.expect(")");
  }

  void binding(Agent& into) {
    Binding parsed;
    parsed.constant = in_.accept_keyword("let");
    parsed.name = new_name();
    if (!in_.accept(":")) in_.fail("`:` and a type");
    parsed.type = type();
    in_.expect("=");
    expression(parsed);
    grounding(parsed);
    if (in_.at(Token::Kind::kAnnotation)) parsed.annotation = trust();
    grounding(parsed);
    if (in_.at(Token::Kind::kName) && in_.followed_by("(") && !in_.at("ensures") && !in_.at("send") &&
        !in_.at("invariant")) {
      in_.fail("the next statement", {"grounded_in", "ensures", "invariant", "send"});
    }
    while (in_.accept_keyword("ensures")) rules(parsed.ensures);
    if (!in_.lost()) {
      into.body.emplace_back(std::move(parsed));
    } else if (!parsed.name.empty()) {
      into.unparsed.push_back(parsed.name);
    }
  }

  File& file_;
  Report& report_;
  Outline* outline_;
  TokenCursor in_;
};

}  // namespace

void parse(File& file, Report& report, Outline* outline) { Parser(file, report, outline).program(); }

}  // namespace warrant::lang::tardy
