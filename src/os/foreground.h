// A program that takes over our terminal, such as an installer or an agent's client.
#pragma once

#include "base/result.h"
#include "os/process.h"

namespace warrant::os {

enum class ForegroundOutput : bool { kAsOurs, kToErrors };

// It shares our streams and our process group, so Ctrl-C and Ctrl-Z reach it from the terminal. We outlast the first,
// and pass on SIGTERM and SIGHUP. One at a time.
Result<Exit> run_in_foreground(const Program& program, ForegroundOutput output = ForegroundOutput::kAsOurs);

}  // namespace warrant::os
