// warrant check, run and fmt for .tardy files, and the replay of what their slots judged.
#include <algorithm>
#include <cstdio>
#include <utility>

#include "base/text.h"
#include "claims/dictionary/dictionary.h"
#include "cli/claim_options.h"
#include "cli/language.h"
#include "cli/replay.h"
#include "cli/runtime_options.h"
#include "knowledge/live_knowledge.h"
#include "lang/tardy/formatter.h"
#include "tools/agents/judge.h"
#include "tools/agents/program.h"

namespace warrant::cli {
namespace {

namespace tardy = lang::tardy;

Result<Checked> check_tardy(const SourceFile& source, const Arguments& /*arguments*/) {
  tardy::Program program = tardy::compile(source);
  Checked checked{std::move(program.diagnostics)};
  checked.diagnostics.insert(checked.diagnostics.end(), program.module_diagnostics.begin(),
                             program.module_diagnostics.end());
  return checked;
}

Result<Formatted> format_tardy(const SourceFile& source, const Arguments& /*arguments*/) {
  tardy::File file(source);
  tardy::Report report(file);
  tardy::Outline outline;
  tardy::parse(file, report, &outline);
  if (report.failed()) return Formatted{report.take()};
  return Formatted{.text = tardy::format(file, outline)};
}

std::string tree_line(const JsonObject& agent, const Painter& paint) {
  const auto field = [&](std::string_view name) { return string_at(agent, name).value_or(""); };
  const std::string name = paint(Colour::kBold, field("name"));
  const std::string trust = paint(Colour::kCyan, fmt::format("[{}]", field("trust")));
  if (field("type") == "agent") return fmt::format("{} {} {}", agent.contains("vm") ? "vm" : "agent", name, trust);
  if (field("type") == "error") {
    return fmt::format(
        "{}: {}", name,
        paint(Colour::kRed, fmt::format("error ({}) {}", field("operation"), terminal_safe(field("value")))));
  }
  if (bool_at(agent, "pending") == true) {
    return fmt::format("{}: {} {} {} {}", name, field("type"), paint(Colour::kYellow, "pending"),
                       terminal_safe(to_json(agent.at("prompt"))), trust);
  }
  return fmt::format("{}: {} = {} {}{}", name, field("type"), terminal_safe(to_json(agent.at("value"))), trust,
                     agent.contains("verdict") ? paint(Colour::kGreen, " grounded") : "");
}

// Each agent is printed as it comes, so that a large tree is never held as JSON.
Status print_tree(agents::System& system, bool json) {
  const Painter paint(stdout);
  std::string_view separator;
  return system.walk([&](const JsonObject& agent, std::size_t depth) {
    if (json) {
      fmt::print("{}{}", std::exchange(separator, ","), to_json(agent));
    } else {
      fmt::print("{:{}}{}\n", "", 2 * depth, tree_line(agent, paint));
    }
  });
}

Result<int> run_tardy(const SourceFile& source, const Arguments& arguments) {
  if (arguments.has("args")) return fail("a .tardy program takes no arguments");
  const bool json = arguments.has("json");
  const tools::RuntimeOptions options = WARRANT_TRY(read_claim_options(arguments));
  tardy::Program program = tardy::compile(source, {.policy = options.policy});
  if (has_errors(program.diagnostics)) {
    if (!json) print_diagnostics(program.diagnostics);
    if (json) print_json({{"passed", false}, {"errors", diagnostics_json(program.diagnostics, Severity::kError)}});
    return kExitNegative;
  }
  const auto known = WARRANT_TRY(knowledge::LiveKnowledge::open(
      options.knowledge,
      claims::with_dictionary(knowledge::default_load_options(), options.phrasings, !options.knowledge.empty())));
  WARRANT_TRY(claims::check_dictionary(known->current(), options.phrasings));
  tools::PreparedProgram prepared = WARRANT_TRY(tools::prepare_program(std::move(program), *known, options.warn));
  const tools::ProgramSetting setting{.grounds = std::make_shared<tools::LiveGrounds>(known, options.phrasings),
                                      .options = {.allow_exec = arguments.has("allow-exec")},
                                      .warn = options.warn};
  const auto system = WARRANT_TRY(tools::start_program(std::move(prepared), setting));

  const std::vector<std::string> failures = system->failures();
  if (json) fmt::print(R"({{"passed":{},"failures":{},"agents":[)", failures.empty(), to_json(json_strings(failures)));
  WARRANT_TRY(print_tree(*system, json));
  if (json) fmt::print("]}}\n");
  std::fflush(stdout);
  if (!json) std::ranges::for_each(failures, print_notice);
  return failures.empty() ? kExitSuccess : kExitNegative;
}

const LanguageRegistration kTardy([] {
  return Language{.extensions = {".tardy"},
                  .check = {.perform = check_tardy},
                  .run = {.options = with_claim_options({allow_exec_option()}), .perform = run_tardy},
                  .format = {.perform = format_tardy}};
});

const ReplayRegistration kSlotReplay({"verify_claim", "write_agent", "heal_agent", "read_agent", "send_message"},
                                     tools::replay_questions);

}  // namespace
}  // namespace warrant::cli
