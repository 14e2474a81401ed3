#include "tools/agents/program.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <system_error>
#include <utility>

#include "agents/loading/sources.h"
#include "base/text.h"
#include "knowledge/live_knowledge.h"
#include "lang/tardy/limits.h"
#include "ledger/store/keys.h"
#include "tools/agents/judge.h"

namespace warrant::tools {
namespace {

std::string one_line(const Diagnostic& found) {
  return fmt::format("{}:{}:{}: {}{}{}", found.file, found.position.line, found.position.column, found.message,
                     found.fix.empty() ? "" : "; ", found.fix);
}

// Every daemon of one state derives the same key, and it tells nothing of the key that signs the log.
Result<SigningKey> root_key_of(const ledger::Ledger& ledger, std::string_view program_id) {
  const ledger::PublicKey current = WARRANT_TRY(ledger::PublicKey::parse(WARRANT_TRY(ledger.head()).key));
  const ledger::Signer signer = WARRANT_TRY(ledger::Signer::load(ledger.location().folder, current));
  const Digest seed = Sha256().update("warrant/root-key/v1\n").update(signer.secret.seed()).update(program_id).finish();
  return SigningKey::from_seed(seed.view());
}

bool takes_in_a_server(const knowledge::Knowledge& known, std::string_view source) {
  return std::ranges::any_of(known.sources(), [&](const knowledge::SourceInfo& each) {
    return (source.empty() || each.name == source) && (each.format == "sparql" || each.format == "socket");
  });
}

Result<std::string> id_of(const lang::tardy::Program& program, const std::string& chosen) {
  std::error_code ignored;
  std::string id =
      chosen.empty() ? std::filesystem::weakly_canonical(program.main().source.name(), ignored).string() : chosen;
  if (id.empty() || contains(id, "\n")) return fail("give the program an id of one line, with --program-id");
  return id;
}

}  // namespace

Result<lang::tardy::Program> read_program(const Path& path, const claims::Policy& policy) {
  std::string text = WARRANT_TRY(read_text_file(path, lang::tardy::kProgramSize));
  lang::tardy::Program program = lang::tardy::compile(SourceFile(path.string(), std::move(text)), {.policy = policy});
  if (has_errors(program.diagnostics))
    return fail("{} has errors:\n{}", path.string(), trim(render(program.diagnostics)));
  return program;
}

Result<PreparedProgram> prepare_program(lang::tardy::Program program, knowledge::LiveKnowledge& knowledge,
                                        const Warn& warn) {
  for (const auto* diagnostics : {&program.diagnostics, &program.module_diagnostics}) {
    for (const Diagnostic& found : *diagnostics) {
      if (found.severity == Severity::kWarning) warn(one_line(found));
    }
  }
  const knowledge::KnowledgePtr known = knowledge.current();
  std::set<std::string> given;
  for (const knowledge::SourceInfo& source : known->sources()) given.insert(source.name);
  agents::SourcePlan plan = agents::plan_sources(program, given);
  for (const std::string& warning : plan.warnings) warn(warning);
  for (const std::string& spec : plan.specs) WARRANT_TRY(knowledge.add(spec));
  return PreparedProgram{std::move(program), std::move(plan.names)};
}

Result<std::shared_ptr<agents::System>> start_program(PreparedProgram prepared, const ProgramSetting& setting) {
  agents::Options options{.ledger = setting.ledger,
                          .allow_exec = setting.options.allow_exec,
                          .sources = std::move(prepared.sources),
                          .judge =
                              [grounds = setting.grounds](const agents::Question& question) {
                                return judge_question(question, grounds->current()->verifier());
                              },
                          .knowledge_version =
                              [grounds = setting.grounds] {
                                // Frozen facts are judged again whenever this changes.
                                const knowledge::KnowledgePtr known = grounds->current()->verifier().knowledge();
                                const std::string stale = join(known->stale_files(), "\n");
                                return stale.empty() ? known->version() : sha256(known->version() + stale).hex();
                              },
                          .is_remote =
                              [grounds = setting.grounds](std::string_view source) {
                                return takes_in_a_server(*grounds->current()->verifier().knowledge(), source);
                              },
                          .clock = setting.clock,
                          .warn = setting.warn};
  options.program_id = WARRANT_TRY(id_of(prepared.program, setting.options.id));
  if (setting.ledger) options.root_key = WARRANT_TRY(root_key_of(*setting.ledger, options.program_id));
  return WARRANT_TRY(agents::System::load(std::move(prepared.program), std::move(options)));
}

}  // namespace warrant::tools
