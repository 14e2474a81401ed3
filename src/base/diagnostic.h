// What a front end has to say about a source file: data, rendered as text or JSON only at the edge.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/terminal.h"

namespace warrant {

// Byte offsets; the end is exclusive.
struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  bool operator==(const Span&) const = default;
};

// Both count from 1, and the column counts characters.
struct Position {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

enum class Severity { kError, kWarning };

// Stands alone: it can be shown after its source file is gone.
struct Diagnostic {
  Severity severity = Severity::kError;
  std::string code;
  std::string message;
  std::string fix;  // What to change; may be empty.
  std::string file;
  Span span;
  Position position;
  std::string excerpt;  // The line, or the part of a long line around the span.
  Span marked;          // The span within the excerpt.
};

class SourceFile {
 public:
  SourceFile(std::string name, std::string text);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::string_view text(Span span) const;
  [[nodiscard]] Position position(std::size_t offset) const;

  [[nodiscard]] Diagnostic error(Span span, std::string code, std::string message, std::string fix = {}) const;
  [[nodiscard]] Diagnostic warning(Span span, std::string code, std::string message, std::string fix = {}) const;

 private:
  std::string name_;
  std::string text_;
  std::vector<std::size_t> line_starts_;
};

bool has_errors(std::span<const Diagnostic> diagnostics);

// "file:line:column: error[code]: message", the source line with the span marked, and the fix.
std::string render(const Diagnostic& diagnostic, const Painter& paint = {});
std::string render(std::span<const Diagnostic> diagnostics, const Painter& paint = {});
// {code, message, file, line, column, span}, and `fix` where there is one.
JsonObject diagnostic_json(const Diagnostic& diagnostic);
JsonArray diagnostics_json(std::span<const Diagnostic> diagnostics, Severity severity);

}  // namespace warrant
