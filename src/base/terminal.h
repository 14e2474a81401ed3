// Output for people: colour, progress, and text from elsewhere made harmless.
#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

namespace warrant {

enum class LineBreaks { kEscape, kKeep };

// Spells out control characters, direction overrides and malformed bytes, so that text cannot drive the terminal or
// pose as a line of ours.
std::string terminal_safe(std::string_view text, LineBreaks line_breaks = LineBreaks::kEscape);

enum class Colour { kBold = 1, kDim = 2, kRed = 31, kGreen = 32, kYellow = 33, kBlue = 34, kCyan = 36 };

class Painter {
 public:
  // Never colours.
  Painter() = default;
  // Colours if the stream is a terminal, honouring NO_COLOR and FORCE_COLOR.
  explicit Painter(std::FILE* stream);

  [[nodiscard]] std::string operator()(Colour colour, std::string_view text) const;

 private:
  bool enabled_ = false;
};

// Drawn on standard error if that is a terminal and the work takes long enough to notice. Erased when destroyed.
class ProgressBar {
 public:
  ProgressBar(std::string label, std::uint64_t total);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void update(std::uint64_t done);

 private:
  std::string label_;
  std::uint64_t total_;
  bool enabled_;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace warrant
