// The one exit from the machine. Requests and answers are JSON, so that the other side can be a
// broker in another process.
#pragma once

#include <string_view>

#include "base/json.h"
#include "base/result.h"

namespace warrant::machine {

class Effects {
 public:
  Effects() = default;
  Effects(const Effects&) = delete;
  Effects& operator=(const Effects&) = delete;
  virtual ~Effects() = default;

  // `effect` is a class such as "FS", and `operation` a member of it such as "readFile".
  virtual Result<Json> perform(std::string_view effect, std::string_view operation, const Json& arguments) = 0;
};

// Hands a request to the machine's Effects, and stops the run's clock meanwhile.
class Machine;
[[nodiscard]] Result<Json> perform(Machine& machine, std::string_view effect, std::string_view operation,
                                   const Json& arguments);

}  // namespace warrant::machine
