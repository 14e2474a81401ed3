// `ailang-cli`, and the two searches that need only the grant Ailang.Discover.
#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "tools/ailang/ailang_tools.h"
#include "tools/ailang/cli_ops.h"

namespace warrant::tools::ailang {
namespace {

constexpr std::string_view kDiscover = "Ailang.Discover";
constexpr std::size_t kPrintedBytes = 64 * kKiB;
constexpr std::size_t kMatchesForAQuery = 10;
constexpr Limit kQuerySize{"ail-query", kKiB, "bytes", "use a few words"};

struct Operation {
  std::string_view name;
  std::string_view command;  // How AILANG's own command line spells it, for `argv`.
  std::string_view field;    // The argument that it needs, if any.
  std::string_view flags;
  Op* perform;
};

constexpr auto kOperations = std::to_array<Operation>({
    {"check", "check", "path", "json quiet strict-syntax", op_check},
    {"ai_check", "ai-check", "path", "timeout", op_ai_check},
    {"fmt", "fmt", "path", "check", op_fmt},
    {"tree", "tree", "path", "", op_tree},
    {"policy_check", "policy-check", "path", "", op_policy_check},
    {"iface", "iface", "module", "compact", op_iface},
    {"pkg_docs", "pkg-docs", "module", "", op_pkg_docs},
    {"builtins_show", "builtins show", "module", "", op_builtins_show},
    {"examples_show", "examples show", "module", "", op_examples_show},
    {"docs_search", "docs search", "query", "json limit", op_docs_search},
    {"examples_search", "examples search", "query", "", op_examples_search},
    {"test", "test", "", "allow-skips json no-color package", op_test},
    {"builtins_list", "builtins list", "", "by-effect by-module json module query verbose", op_builtins_list},
    {"examples_list", "examples list", "", "status tags", op_examples_list},
    {"examples_tags", "examples tags", "", "", op_examples_tags},
    {"agent_prompt", "agent-prompt", "", "", op_agent_prompt},
    {"devtools_prompt", "devtools-prompt", "", "", op_devtools_prompt},
    {"prompt", "prompt", "", "", op_prompt},
    {"axioms", "axioms", "", "", op_axioms},
    {"version", "version", "", "", op_version},
});

const Operation* operation_named(std::string_view name) {
  const auto* found = std::ranges::find(kOperations, name, &Operation::name);
  return found != kOperations.end() ? found : nullptr;
}

// As in "check (path; json, quiet)".
std::string describe_operations(bool with_details) {
  Words items;
  for (const Operation& operation : kOperations) {
    std::string details(operation.name == "test" ? "path or package, or neither" : operation.field);
    if (!operation.flags.empty()) {
      details += fmt::format("{}flags {}", details.empty() ? "" : "; ", join(split_words(operation.flags), ", "));
    }
    items.push_back(with_details && !details.empty() ? fmt::format("{} ({})", operation.name, details)
                                                     : std::string(operation.name));
  }
  return join(items, ", ");
}

decltype(OpRequest::flags) flags_of(const JsonObject& arguments) {
  decltype(OpRequest::flags) flags;
  if (const JsonObject* given = object_at(arguments, "flags")) {
    for (const auto& flag : *given) {
      const std::string_view name = flag.key();
      flags.emplace(name.substr(std::min(name.find_first_not_of('-'), name.size())), flag.value().as_string());
    }
  }
  return flags;
}

std::optional<std::string> query_objection(const JsonObject& arguments) {
  std::size_t size = text_of(arguments, "query").size() + text_of(arguments, "module").size();
  for (const auto& [name, value] : flags_of(arguments)) size += name.size() + value.size();
  const Status fits = kQuerySize.check(size);
  return fits ? std::nullopt : std::optional(fits.error().message);
}

std::optional<std::string> plan_operation(const JsonObject& arguments) {
  const std::string name = text_of(arguments, "op");
  const Operation* operation = operation_named(name);
  if (name == "read" || name == "write" || name == "edit" || name == "run") {
    return fmt::format(R"(op "{0}" is not an ailang-cli op; call ailang-{0} instead)", name);
  }
  if (operation == nullptr) {
    return fmt::format(R"(op "{}" is not an ailang-cli op; the ops are {})", name, describe_operations(false));
  }
  if (name == "fmt" && flags_of(arguments).contains("write")) {
    return R"(op "fmt" flag "write" writes the worktree; leave it out, and pass the text to ailang-write)";
  }
  if (auto objection = path_objection(arguments, {"path", "package"})) return objection;
  if (!operation->field.empty() && text_of(arguments, operation->field).empty()) {
    return fmt::format(R"(missing required argument "{}"; op "{}" needs it)", operation->field, name);
  }
  return query_objection(arguments);
}

std::optional<std::string> flag_objection(const Operation& operation, const OpRequest& request) {
  const std::vector<std::string_view> admitted = split_words(operation.flags);
  for (const auto& [name, value] : request.flags) {
    if (std::ranges::count(admitted, name) > 0) continue;
    return fmt::format("op {} does not admit flag --{} (admitted: {})", operation.name, name,
                       admitted.empty() ? "none" : "--" + join(admitted, " --"));
  }
  return std::nullopt;
}

JsonObject printed_json(const Operation& operation, const OpRequest& request, const Printed& printed) {
  JsonArray argv = json_strings(split_words(operation.command));
  for (const auto& [name, value] : request.flags) {
    argv.emplace_back(value.empty() ? "--" + name : fmt::format("--{}={}", name, value));
  }
  if (!request.subject.empty()) argv.emplace_back(request.subject);
  JsonObject result{{"ok", printed.exit_code == 0}, {"argv", std::move(argv)}, {"exit_code", printed.exit_code}};
  std::string errors(utf8_prefix(printed.err, kPrintedBytes));
  if (printed.out.size() > kPrintedBytes || printed.err.size() > kPrintedBytes) {
    errors += fmt::format("\nthe output stops at {} bytes; ask about less at a time\n", kPrintedBytes);
    result["truncated"] = true;
  }
  result["stdout"] = utf8_prefix(printed.out, kPrintedBytes);
  result["stderr"] = errors;
  return result;
}

Result<JsonObject> perform_operation(Kit& kit, broker::Call& call, const Operation& operation) {
  const os::ConfinedFolder folder = WARRANT_TRY(kit.bench->open(call));
  const std::string_view subject =
      operation.name == "test" ? call.text("path", call.text("package")) : call.text(operation.field);
  const OpRequest request{kit, call, folder, subject, flags_of(call.arguments())};
  if (const auto objection = flag_objection(operation, request)) return broker::refusal(*objection);
  const Result<Printed> printed = operation.perform(request);
  if (printed) return printed_json(operation, request, *printed);
  if (!printed.error().code.empty()) return fail(printed.error());
  const bool is_about_a_file = !subject.empty() && !operation.name.starts_with("examples_");
  return is_about_a_file ? file_refusal(operation.name, subject, printed.error())
                         : broker::refusal(printed.error().message);
}

// `op` is the operation, or empty for the one that the call names.
broker::Tool printing_tool(const SharedKit& kit, std::string_view name, std::string_view title, std::string_view effect,
                           std::string_view description, std::initializer_list<Member> arguments, std::string_view op) {
  broker::Tool tool = worktree_tool(name, title, effect, description, arguments,
                                    {{"ok", "boolean", "The exit code is 0"},
                                     {"argv", "strings"},
                                     {"exit_code", "integer"},
                                     {"stdout", "string"},
                                     {"stderr", "string"},
                                     {"truncated", "boolean", "Present if the output was over 64 KiB"},
                                     {"tool", "string"},
                                     {"policy_digest", "string"}});
  tool.handle = [kit, op](broker::Call& call) -> Result<JsonObject> {
    return kit->bench->stamped(WARRANT_TRY(perform_operation(*kit, call, *operation_named(call.text("op", op)))));
  };
  return tool;
}

Result<JsonObject> search_library(broker::Call& call) {
  const std::string_view query = trim(call.text("query"));
  const std::vector<lang::ail::Symbol> symbols = lang::ail::search_builtins(query, trim(call.text("module")));
  JsonArray matches;
  for (const lang::ail::Symbol& symbol : symbols) {
    if (!query.empty() && matches.size() == kMatchesForAQuery) break;
    matches.emplace_back(
        JsonObject{{"name", symbol.name}, {"module", symbol.module}, {"effect", symbol.effect}, {"type", symbol.type}});
  }
  return JsonObject{{"count", matches.size()}, {"total", symbols.size()}, {"matches", matches}};
}

}  // namespace

broker::Tool cli_tool(const SharedKit& kit) {
  broker::Tool tool = printing_tool(
      kit, "ailang-cli", "Test, format and look up", "Ailang.CLI",
      fmt::format(
          "Tests and formats .ail files without changing them, and explains AILANG; `prompt` is the language on "
          "one page. The ops: {}.",
          describe_operations(true)),
      {{"op", "string", "The operation", true},
       {"path", "string", "A file or folder, relative to the worktree"},
       {"module", "string", "Such as std/list or shop/cart; for the two _show ops, a name"},
       {"query", "string", "A few words"},
       {"package", "string", "A folder whose tests to run"},
       {"flags", "object", R"(Such as {"json": "", "limit": "3"})"}},
      "");
  argument_schema(tool, "flags")["additionalProperties"] = JsonObject{{"type", "string"}};
  tool.plan = plan_operation;
  return tool;
}

broker::Tool examples_tool(const SharedKit& kit) {
  broker::Tool tool =
      printing_tool(kit, "examples-search", "Search the examples", kDiscover,
                    "Finds example programs in AILANG, and shows the best of them whole.",
                    {{"query", "string", "A few words, such as \"parse json\"", true}}, "examples_search");
  tool.plan = query_objection;
  return tool;
}

broker::Tool builtins_tool() {
  broker::Tool tool =
      worktree_tool("builtins-search", "Search the library", kDiscover, "Finds functions of AILANG's standard library.",
                    {{"query", "string", "Part of a name, module or effect; gives the best 10"},
                     {"module", "string", "Part of a module's name, such as std/list"}},
                    {{"count", "integer", "How many are given"},
                     {"total", "integer", "How many match"},
                     {"matches", "array", "Each has name, module, effect and type"}});
  tool.finish = true;
  tool.plan = query_objection;
  tool.handle = search_library;
  return tool;
}

}  // namespace warrant::tools::ailang
