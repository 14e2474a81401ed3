// Lines from standard input: with editing, history and completion where that is a terminal.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"

namespace warrant::serve {

struct TypedLine {
  enum class Kind : std::uint8_t { kText, kInterrupted, kEnd };
  Kind kind = Kind::kText;
  std::string text{};  // With its line break.
};

class LineEditor {
 public:
  using Completer = std::function<std::vector<std::string>(std::string_view prefix)>;

  // Without a terminal, or without libedit, lines are read as they come.
  LineEditor(Path history_file, Completer completer);
  ~LineEditor();

  TypedLine read(const std::string& prompt);
  void remember(std::string_view entry);

 private:
  class Libedit;
  std::unique_ptr<Libedit> libedit_;
};

}  // namespace warrant::serve
