#include "serve/a2a/task.h"

#include "base/clock.h"
#include "base/text.h"

namespace warrant::serve {
namespace {

std::string_view plain_state(const broker::Reply& reply, A2aVersion version) {
  // To AILANG World's clients a task is completed whenever there is a result to read.
  if (version == A2aVersion::k01) return reply.ending == broker::Ending::kIndeterminate ? "unknown" : "completed";
  return reply.is_error() ? "failed" : "completed";
}

}  // namespace

std::string state_of(const A2aTask& task, A2aVersion version) {
  const std::string_view state = plain_state(task.reply, version);
  return version == A2aVersion::k10 ? "TASK_STATE_" + to_upper(state) : std::string(state);
}

JsonObject task_to_json(const A2aTask& task, A2aVersion version) {
  JsonObject shown{{"id", task.id}, {"contextId", task.context}};
  JsonObject part{{"data", task.reply.body}};
  // 0.1 and 0.3 share `tasks/get`, so a part carries the tag of each.
  if (version != A2aVersion::k10) {
    shown["kind"] = "task";
    part["kind"] = "data";
    part["type"] = "data";
  }
  shown["status"] = JsonObject{{"state", state_of(task, version)}, {"timestamp", format_timestamp(task.time)}};
  JsonObject artifact{{"artifactId", "result"}};
  artifact["parts"].emplace_array().emplace_back(std::move(part));
  shown["artifacts"].emplace_array().emplace_back(std::move(artifact));
  shown["metadata"] = JsonObject{{"invocation_id", task.reply.invocation_id},
                                 {"world_ref", task.reply.world_ref},
                                 {"entry_index", task.reply.entry}};
  return shown;
}

}  // namespace warrant::serve
