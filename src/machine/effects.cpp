#include "machine/effects.h"

#include <chrono>

#include "machine/machine.h"

namespace warrant::machine {

Result<Json> perform(Machine& machine, std::string_view effect, std::string_view operation, const Json& arguments) {
  if (machine.effects() == nullptr) {
    return fail("{} needs the effect {}, which is not available here", operation, effect);
  }
  const auto started = std::chrono::steady_clock::now();
  Result<Json> answer = machine.effects()->perform(effect, operation, arguments);
  machine.meter().exclude(std::chrono::steady_clock::now() - started);
  machine.meter().pause();  // an interrupt may have come meanwhile
  return answer;
}

}  // namespace warrant::machine
