#include "base/diagnostic.h"

#include <algorithm>

#include "base/text.h"
#include "base/unicode.h"

namespace warrant {
namespace {

// Bytes shown on either side of a span's start. A generated file may be one enormous line.
constexpr std::size_t kExcerptReach = 120;

std::string printable(std::string_view text) { return terminal_safe(replace_all(text, "\t", "    ")); }

}  // namespace

SourceFile::SourceFile(std::string name, std::string text)
    : name_(std::move(name)), text_(std::move(text)), line_starts_{0} {
  for (std::size_t at = text_.find('\n'); at != std::string::npos; at = text_.find('\n', at + 1)) {
    line_starts_.push_back(at + 1);
  }
}

std::string_view SourceFile::text(Span span) const {
  return std::string_view(text_).substr(std::min<std::size_t>(span.begin, text_.size()), span.end - span.begin);
}

Position SourceFile::position(std::size_t offset) const {
  const auto next_line = std::ranges::upper_bound(line_starts_, offset);
  const std::size_t start = *std::prev(next_line);
  return {static_cast<std::uint32_t>(next_line - line_starts_.begin()),
          static_cast<std::uint32_t>(1 + count_code_points(std::string_view(text_).substr(start, offset - start)))};
}

Diagnostic SourceFile::error(Span span, std::string code, std::string message, std::string fix) const {
  const std::size_t at = std::min<std::size_t>(span.begin, text_.size());
  const Position where = position(at);
  const std::size_t reach = utf8_prefix(text_, at - std::min(at, kExcerptReach)).size();
  const std::size_t start = std::max(line_starts_[where.line - 1], reach);
  std::string_view excerpt = utf8_prefix(std::string_view(text_).substr(start), at - start + kExcerptReach);
  excerpt = excerpt.substr(0, excerpt.find_first_of("\r\n", at - start));
  const std::size_t marked_end = std::min(std::max<std::size_t>(span.end, at) - start, excerpt.size());
  return {.code = std::move(code),
          .message = std::move(message),
          .fix = std::move(fix),
          .file = name_,
          .span = span,
          .position = where,
          .excerpt = std::string(excerpt),
          .marked = {static_cast<std::uint32_t>(at - start), static_cast<std::uint32_t>(marked_end)}};
}

Diagnostic SourceFile::warning(Span span, std::string code, std::string message, std::string fix) const {
  Diagnostic diagnostic = error(span, std::move(code), std::move(message), std::move(fix));
  diagnostic.severity = Severity::kWarning;
  return diagnostic;
}

bool has_errors(std::span<const Diagnostic> diagnostics) {
  return std::ranges::any_of(diagnostics, [](const Diagnostic& d) { return d.severity == Severity::kError; });
}

std::string render(const Diagnostic& diagnostic, const Painter& paint) {
  const bool is_error = diagnostic.severity == Severity::kError;
  const Colour colour = is_error ? Colour::kRed : Colour::kYellow;
  const auto [line, column] = diagnostic.position;
  std::string place = terminal_safe(diagnostic.file);
  if (line > 0) place += fmt::format(":{}:{}", line, column);
  std::string text = fmt::format("{}: {}: {}\n", paint(Colour::kBold, place),
                                 paint(colour, fmt::format("{}[{}]", is_error ? "error" : "warning", diagnostic.code)),
                                 terminal_safe(diagnostic.message));
  if (line > 0) {
    const std::string_view excerpt = diagnostic.excerpt;
    const auto width = [&](std::size_t end) { return count_code_points(printable(excerpt.substr(0, end))); };
    const std::size_t indent = width(diagnostic.marked.begin);
    const std::string carets(std::max(width(diagnostic.marked.end), indent + 1) - indent, '^');
    text += fmt::format("{:>5} | {}\n      | {}{}\n", line, printable(excerpt), std::string(indent, ' '),
                        paint(colour, carets));
  }
  if (!diagnostic.fix.empty()) {
    text += fmt::format("      = {}: {}\n", paint(Colour::kCyan, "fix"), terminal_safe(diagnostic.fix));
  }
  return text;
}

std::string render(std::span<const Diagnostic> diagnostics, const Painter& paint) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += render(diagnostic, paint);
  return text;
}

JsonObject diagnostic_json(const Diagnostic& diagnostic) {
  JsonObject json{{"code", diagnostic.code},
                  {"message", diagnostic.message},
                  {"file", diagnostic.file},
                  {"line", diagnostic.position.line},
                  {"column", diagnostic.position.column},
                  {"span", JsonArray{diagnostic.span.begin, diagnostic.span.end}}};
  if (!diagnostic.fix.empty()) json["fix"] = diagnostic.fix;
  return json;
}

JsonArray diagnostics_json(std::span<const Diagnostic> diagnostics, Severity severity) {
  JsonArray array;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity == severity) array.emplace_back(diagnostic_json(diagnostic));
  }
  return array;
}

}  // namespace warrant
