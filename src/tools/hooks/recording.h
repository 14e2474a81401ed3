// Puts a coding agent's own commands and edits on the record, through the hooks around its tools.
//
// A command becomes an entry of the tool "exec", with the facts and attachments that `warrant exec` leaves. In the
// fact `exec`, `command` is ["bash", "-c", TEXT] and `reason` is "agent". `exit_code` is that of the whole text, and
// is missing unless `ending` is "exited". `started_after` is the last entry before the command began; an edit that ran
// beside it lies between that entry and the command's own. An edit becomes a snapshot.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/limit.h"
#include "base/result.h"
#include "tools/hooks/agent_session.h"
#include "tools/hooks/tool_event.h"

namespace warrant::tools {

// Of each stream, the start and the end are kept: many of a command that may test, build or check, and few of one
// that only looks at things.
inline constexpr std::size_t kAgentOutputBytes = 512 * kKiB;
inline constexpr std::size_t kAgentBriefBytes = 4 * kKiB;
inline constexpr std::size_t kAgentCommandBytes = 32 * kKiB;
// Past this, a session's calls in one checkout keep brief output, and of files only the digests.
inline constexpr std::uint64_t kAgentSessionBytes = 64 * kMiB;

Status record_tool_event(AgentSession& session, const ToolEvent& event);

// Gives each command that has ended in the background a second entry, with its outcome.
Status record_background_commands(AgentSession& session);

}  // namespace warrant::tools
