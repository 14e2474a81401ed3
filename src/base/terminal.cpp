#include "base/terminal.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include <fmt/core.h>

#include "base/unicode.h"

namespace warrant {
namespace {

bool steers_terminal(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c < 0xA0) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

std::string_view setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_capable_terminal(std::FILE* stream) { return ::isatty(::fileno(stream)) != 0 && setting("TERM") != "dumb"; }

}  // namespace

std::string terminal_safe(std::string_view text, LineBreaks line_breaks) {
  std::string safe;
  for (std::size_t offset = 0; offset < text.size();) {
    const char32_t c = next_code_point(text, offset);
    const bool keep_breaks = line_breaks == LineBreaks::kKeep;
    if (keep_breaks && c == '\r' && text.substr(offset).starts_with('\n')) continue;
    if (!steers_terminal(c) || c == '\t' || (keep_breaks && c == '\n')) {
      append_utf8(safe, c);
    } else if (c == '\n') {
      safe += "\\n";
    } else {
      safe += c < 0x100 ? fmt::format("\\x{:02x}", std::uint32_t{c}) : fmt::format("\\u{:04x}", std::uint32_t{c});
    }
  }
  return safe;
}

Painter::Painter(std::FILE* stream)
    : enabled_(setting("NO_COLOR").empty() &&
               ((!setting("FORCE_COLOR").empty() && setting("FORCE_COLOR") != "0") || is_capable_terminal(stream))) {}

std::string Painter::operator()(Colour colour, std::string_view text) const {
  return enabled_ ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(colour), text) : std::string(text);
}

ProgressBar::ProgressBar(std::string label, std::uint64_t total)
    : label_(std::move(label)),
      total_(std::max<std::uint64_t>(total, 1)),
      enabled_(is_capable_terminal(stderr)),
      next_draw_(std::chrono::steady_clock::now() + std::chrono::milliseconds(300)) {}

ProgressBar::~ProgressBar() {
  if (drawn_) std::fputs("\r\x1b[K", stderr);
}

void ProgressBar::update(std::uint64_t done) {
  if (!enabled_ || std::chrono::steady_clock::now() < next_draw_) return;
  next_draw_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
  constexpr std::uint64_t kWidth = 30;
  const std::uint64_t percent = std::min(done, total_) * 100 / total_;
  fmt::print(stderr, "\r\x1b[K{} [{:<{}}] {}%", terminal_safe(label_), std::string(percent * kWidth / 100, '='), kWidth,
             percent);
  drawn_ = true;
}

}  // namespace warrant
