// The outside of a REPL that runs in this process. The state is opened on first need, so a
// session that only computes starts at once and leaves nothing behind.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "lang/lisp/repl/session.h"
#include "ledger/store/lock.h"
#include "tools/repl/door.h"
#include "tools/repl/saved_session.h"
#include "tools/runtime.h"

namespace warrant::tools {

struct LocalReplOptions {
  RuntimeOptions runtime;
  Path folder;          // The user's own.
  std::string episode;  // Act as the operator within this episode instead.
  std::string token;    // Or as the holder of this token.
  std::string name;     // Of a saved session.
  lang::lisp::SessionOptions session;
};

class LocalRepl final : private machine::Effects {
 public:
  // Restores the saved session, if one is named, and warns of each step that cannot be.
  static Result<std::unique_ptr<LocalRepl>> open(LocalReplOptions options);

  [[nodiscard]] lang::lisp::Session& session() { return *session_; }

 private:
  explicit LocalRepl(LocalReplOptions options) : options_(std::move(options)) {}

  Result<Json> perform(std::string_view effect, std::string_view operation, const Json& arguments) override;
  Status connect();
  Result<broker::Caller> identify(const ledger::Ledger& ledger) const;
  Status load_knowledge(const std::string& source);
  Status load_program(const Path& program);
  Status resume();
  Status store(const std::vector<ledger::StateWrite>& writes, std::size_t steps);

  LocalReplOptions options_;
  std::unique_ptr<Runtime> runtime_;
  std::shared_ptr<ledger::Ledger> ledger_;
  broker::Caller caller_;
  std::optional<ReplDoor> door_;
  ledger::Lock name_lock_;
  std::size_t saved_steps_ = 0;
  std::optional<lang::lisp::Session> session_;
};

}  // namespace warrant::tools
