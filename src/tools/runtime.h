// The composition root: from the operator's options to a broker that holds every tool. The daemon,
// the REPL and the command line all start here, so they cannot drift apart.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "base/result.h"
#include "broker/broker.h"
#include "claims/policy.h"
#include "ledger/ledger.h"
#include "ledger/location.h"
#include "tools/agents/options.h"
#include "tools/claims/claim_tools.h"
#include "tools/worktree/options.h"

namespace warrant::agents {
class System;
}

namespace warrant::reports {
class Examiner;
struct JudgedDocument;
}  // namespace warrant::reports

namespace warrant::tools {

struct RuntimeOptions {
  ledger::Location state;
  std::vector<std::string> knowledge;  // Each is [NAME=]SOURCE.
  claims::Phrasings phrasings;
  claims::Policy policy;
  Path program;  // A `.tardy` file, if there is one.
  ProgramOptions program_options;
  WorktreeOptions worktree;

  // Load the knowledge again when its files change.
  bool watch = false;
  // Both may be called from any thread, for as long as the runtime lives.
  std::function<void(std::string_view)> warn = [](std::string_view) {};
  std::function<void(std::string_view)> inform = [](std::string_view) {};
  JudgementListener on_judgement;
  std::function<void(const reports::JudgedDocument&)> on_report;
  // Adds tools of the caller's own, after the others.
  std::function<void(broker::ToolTable&)> extend;
};

// Tells the operator how a reload went.
void report_reload(const Result<knowledge::KnowledgePtr>& loaded, const RuntimeOptions& options);

class Runtime {
 public:
  static Result<std::unique_ptr<Runtime>> open(RuntimeOptions options);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();

  [[nodiscard]] broker::Broker& broker() const { return *broker_; }
  [[nodiscard]] const std::shared_ptr<ledger::Ledger>& ledger() const { return ledger_; }
  [[nodiscard]] const std::shared_ptr<knowledge::LiveKnowledge>& knowledge() const { return knowledge_; }
  [[nodiscard]] const std::shared_ptr<LiveGrounds>& grounds() const { return grounds_; }
  [[nodiscard]] const std::shared_ptr<reports::Examiner>& examiner() const { return examiner_; }

 private:
  explicit Runtime(RuntimeOptions options) : options_(std::move(options)) {}

  Status start();
  Result<broker::ToolTable> gather_tools();
  void pass_on_warnings(const knowledge::Knowledge& loaded) const;
  void watch_knowledge();

  RuntimeOptions options_;
  std::shared_ptr<knowledge::LiveKnowledge> knowledge_;
  std::shared_ptr<LiveGrounds> grounds_;
  std::shared_ptr<ledger::Ledger> ledger_;
  std::shared_ptr<reports::Examiner> examiner_;
  std::shared_ptr<agents::System> agents_;  // Null without a program.
  std::unique_ptr<broker::Broker> broker_;
};

}  // namespace warrant::tools
