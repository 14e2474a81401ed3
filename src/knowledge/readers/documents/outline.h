// Turns the blocks of a document, whatever its format, into sentences that remember what stands over them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.h"
#include "knowledge/readers/sink.h"

namespace warrant::knowledge {

// Text is added piece by piece, and an `end_` method then says what it was.
class Outline {
 public:
  explicit Outline(Sink& sink) : sink_(sink) {}

  // Bold text that opens a paragraph may be a heading that runs in: "**Cancellations.** Free until noon."
  void add_text(std::string_view text, std::uint32_t line, bool is_bold = false);
  // Starts or ends struck-out text. It keeps its marks, so that it cannot be quoted as if it still stood.
  void toggle_strike() { text_ += "~~"; }

  // What follows is raised. A footnote's number must not join the figure before it, so "$50" and "1" give "$50^1".
  void add_raised(std::string_view text, std::uint32_t line);

  void end_paragraph();
  void end_heading(int level);
  // A term of a definition list, or the summary of a folded section: a heading for what directly follows.
  void end_label();

  // A list or a block quotation.
  Status open_list();
  void begin_item();
  void close_list();
  // For formats that give each paragraph a depth: opens and closes lists to reach it.
  Status move_to_depth(std::size_t depth);

  void begin_table();
  void end_cell(std::uint32_t columns = 1);
  void end_row();
  void end_table();

 private:
  struct List {
    std::string lead_in;  // With those of the lists around it.
    std::vector<std::string> labels;
  };

  [[nodiscard]] std::string headings() const;
  [[nodiscard]] std::uint32_t line_at(std::size_t offset) const;
  [[nodiscard]] std::size_t run_in_heading() const;
  void set_label(std::string_view label);
  void add_sentence(std::string_view sentence);
  std::string take_text();

  Sink& sink_;
  std::string text_;
  std::size_t bold_ = 0;                                      // How much of it is bold from its start.
  std::vector<std::pair<std::size_t, std::uint32_t>> lines_;  // Where in it each line starts.

  std::vector<std::pair<int, std::string>> headings_;
  std::vector<std::string> labels_;  // Questions and lines that act as headings, outermost first.
  bool label_is_bold_ = false;
  bool label_is_used_ = false;
  std::string previous_;
  std::string lead_in_;  // The last sentence, if it ended in a colon.
  std::vector<List> lists_;
  std::uint32_t paragraph_ = 0;

  Grid table_;
  Row row_;
  std::uint32_t column_ = 0;
};

}  // namespace warrant::knowledge
