// The tools that check, run and explain AILANG.
#pragma once

#include <memory>
#include <vector>

#include "base/result.h"
#include "broker/tool.h"
#include "lang/ail/catalog.h"
#include "tools/ailang/supervisor.h"
#include "tools/worktree/workbench.h"

namespace warrant::tools::ailang {

// What these tools have in common.
struct Kit {
  explicit Kit(SharedWorkbench workbench) : bench(std::move(workbench)), supervisor(policy()) {}

  [[nodiscard]] const RunPolicy& policy() const { return bench->options().run; }
  // The operator's, or else those that are built in.
  [[nodiscard]] const std::vector<lang::ail::Example>& examples() const;

  SharedWorkbench bench;
  Supervisor supervisor;
  std::vector<lang::ail::Example> own_examples;
};

using SharedKit = std::shared_ptr<Kit>;

broker::Tool check_tool(const SharedKit& kit);
broker::Tool run_tool(const SharedKit& kit);
broker::Tool builtins_tool();
broker::Tool examples_tool(const SharedKit& kit);
broker::Tool cli_tool(const SharedKit& kit);

}  // namespace warrant::tools::ailang
