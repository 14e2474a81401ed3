// The operations of `ailang-cli`. Each answers as a command would, with two streams and an exit code.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/result.h"
#include "broker/tool.h"
#include "os/confined_folder.h"
#include "tools/ailang/ailang_tools.h"

namespace warrant::tools::ailang {

struct OpRequest {
  Kit& kit;
  broker::Call& call;
  const os::ConfinedFolder& folder;
  std::string_view subject;  // The path, module or query.
  std::map<std::string, std::string, std::less<>> flags;

  // For a switch.
  [[nodiscard]] bool has(std::string_view flag) const { return flags.contains(flag) && value(flag) != "false"; }
  [[nodiscard]] std::string_view value(std::string_view flag) const {
    const auto found = flags.find(flag);
    return found != flags.end() ? std::string_view(found->second) : std::string_view();
  }
};

struct Printed {
  std::string out{};
  std::string err{};
  int exit_code = 0;

  static Printed complaint(std::string_view message) { return {.err = std::string(message) + "\n", .exit_code = 1}; }
};

// An error with a code is a failure of the call. Any other is the reason for a refusal.
using Op = Result<Printed>(const OpRequest&);

// On the worktree's files.
Op op_check, op_ai_check, op_fmt, op_tree, op_policy_check, op_iface, op_pkg_docs, op_test;
// On what is built in.
Op op_builtins_list, op_builtins_show, op_docs_search, op_examples_list, op_examples_search, op_examples_show,
    op_examples_tags, op_prompt, op_agent_prompt, op_devtools_prompt, op_axioms, op_version;

}  // namespace warrant::tools::ailang
