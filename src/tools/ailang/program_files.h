// The FS effects of a running program, confined and recorded as an agent's own calls are.
#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "base/result.h"
#include "broker/tool.h"
#include "os/confined_folder.h"
#include "tools/ailang/wire.h"
#include "tools/worktree/change_recorder.h"

namespace warrant::tools::ailang {

// The code of an error after which nothing more can be recorded.
inline constexpr std::string_view kStoreFailed = "store";

class ProgramFiles {
 public:
  ProgramFiles(broker::Call& call, os::ConfinedFolder& folder)
      : call_(call), folder_(folder), recorder_(call, folder, ChangeRecorder::Operations::kMany) {}

  // Its errors are a Host's.
  Result<Words> perform(const Words& request);
  // Notes the facts `changes` and `reads`.
  void finish();

 private:
  Result<Words> look(std::string_view operation, const std::string& path);
  Status change(std::string_view operation, const Words& request);
  Status make_one_folder(const std::string& path);

  broker::Call& call_;
  os::ConfinedFolder& folder_;
  ChangeRecorder recorder_;
  std::set<std::string> reads_;
  std::uint64_t bytes_ = 0;
};

}  // namespace warrant::tools::ailang
