// Word documents, as they read with every tracked change accepted. A sentence's line is its paragraph's number.
#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/text.h"
#include "knowledge/readers/documents/outline.h"
#include "knowledge/readers/readers.h"
#include "knowledge/readers/xlsx/xml.h"

namespace warrant::knowledge {
namespace {

constexpr int kBodyLevel = 9;  // The outline level of text that is no heading.
constexpr int kTitleLevel = -1;

// What a style or a paragraph says of itself.
struct ParagraphFormat {
  std::string based_on;
  std::optional<int> level;  // In the outline, from 0.
  std::optional<int> depth;  // In a list, from 1.

  void take(std::string_view element, XmlAttributes attributes) {
    const std::string_view value = attributes["val"];
    const int number = static_cast<int>(std::clamp<std::int64_t>(parse_integer(value).value_or(0), 0, kBodyLevel));
    if (element == "pStyle" || element == "basedOn") based_on = value;
    if (element == "outlineLvl") level = number;
    if (element == "ilvl") depth = number + 1;
    if (element == "numId") depth = number == 0 ? 0 : depth.value_or(1);
    if (element != "name") return;
    // Built-in styles have these names in every language.
    const std::string name = to_lower(value);
    if (name == "title") level = kTitleLevel;
    if (name.starts_with("heading ") && is_digit(name.back())) level = name.back() - '1';
  }
};

class DocxReader {
 public:
  DocxReader(ZipArchive& archive, Sink& sink) : archive_(archive), outline_(sink) {}

  Status read() {
    if (!archive_.has("word/document.xml")) return fail("this is no Word document: it lacks word/document.xml");
    if (archive_.has("word/styles.xml")) WARRANT_TRY(read_styles());
    if (archive_.has("word/footnotes.xml")) WARRANT_TRY(read_notes("footnote"));
    if (archive_.has("word/endnotes.xml")) WARRANT_TRY(read_notes("endnote"));
    return read_xml_member(
        archive_, "word/document.xml",
        {.open = [&](std::string_view element, XmlAttributes attributes) { return open(element, attributes); },
         .close = [&](std::string_view element, const std::string& text) { return close(element, text); }});
  }

 private:
  struct Run {
    std::string text;
    bool bold = false;
    bool struck = false;
    bool hidden = false;
    bool raised = false;
  };

  // Deleted text, earlier formatting, and the second copy of a text box.
  static bool is_left_out(std::string_view element) {
    return element == "del" || element == "moveFrom" || element == "Fallback" || element.ends_with("PrChange");
  }

  Status read_styles() {
    std::string id;
    return read_xml_member(archive_, "word/styles.xml",
                           {.open =
                                [&](std::string_view element, XmlAttributes attributes) {
                                  if (element == "style") id = attributes["styleId"];
                                  if (!id.empty()) styles_[id].take(element, attributes);
                                  return Status();
                                },
                            .close = [](std::string_view, const std::string&) { return Status(); }});
  }

  Status read_notes(const std::string& kind) {
    std::string id;
    return read_xml_member(archive_, "word/" + kind + "s.xml",
                           {.open =
                                [&](std::string_view element, XmlAttributes attributes) {
                                  if (element == kind) id = fmt::format("{}Reference{}", kind, attributes["id"]);
                                  return Status();
                                },
                            .close =
                                [&](std::string_view element, const std::string& text) {
                                  if (element == "t") notes_[id] += text;
                                  return Status();
                                }});
  }

  Status open(std::string_view element, XmlAttributes attributes) {
    if (is_left_out(element)) ++left_out_;
    if (left_out_ > 0) return {};
    const bool on = attributes["val"] != "0" && attributes["val"] != "false";
    if (element == "r") run_ = {};
    if (element == "b") run_.bold = on;
    if (element == "strike" || element == "dstrike") run_.struck = on;
    if (element == "vertAlign") run_.raised = attributes["val"] == "superscript";
    if (element == "vanish") run_.hidden = on;
    if (element == "tab" || element == "br" || element == "cr") add_run(" ");
    if (element == "noBreakHyphen") add_run("-");
    if (element == "gridSpan")
      columns_ = static_cast<std::uint32_t>(
          std::clamp<std::int64_t>(parse_integer(attributes["val"]).value_or(1), 1, kWidestCell));
    if (element == "tbl" && tables_++ == 0) {
      WARRANT_TRY(outline_.move_to_depth(0));
      outline_.begin_table();
    }
    if (element.ends_with("noteReference")) add_note(notes_[fmt::format("{}{}", element, attributes["id"])]);
    format_.take(element, attributes);
    return {};
  }

  Status close(std::string_view element, const std::string& text) {
    if (is_left_out(element)) --left_out_;
    if (left_out_ > 0) return {};
    if (element == "t") add_run(text);
    if (element == "p") WARRANT_TRY(end_paragraph());
    if (element == "tc" && tables_ == 1) outline_.end_cell(std::exchange(columns_, 1));
    if (element == "tr" && tables_ == 1) outline_.end_row();
    if (element == "tbl" && --tables_ == 0) outline_.end_table();
    return {};
  }

  void add_run(std::string_view text) {
    if (run_.hidden) return;
    runs_.push_back(run_);
    runs_.back().text = text;
  }

  // A note may hold a condition, so it joins the sentence that refers to it, in brackets.
  void add_note(std::string_view note) {
    note = trim(note);
    if (note.empty()) return;
    const bool after_stop = !runs_.empty() && runs_.back().text.ends_with('.');
    if (after_stop) runs_.back().text.pop_back();
    if (note.ends_with('.')) note.remove_suffix(1);
    runs_.push_back({fmt::format(" ({}){}", note, after_stop ? "." : "")});
  }

  Status end_paragraph() {
    ++line_;
    ParagraphFormat format = std::exchange(format_, {});
    for (std::size_t step = 0; step < styles_.size() && styles_.contains(format.based_on); ++step) {
      const ParagraphFormat& style = styles_.at(format.based_on);
      format = {style.based_on, format.level ? format.level : style.level, format.depth ? format.depth : style.depth};
    }
    const int level = format.level.value_or(kBodyLevel);
    if (tables_ == 0 && !runs_.empty())
      WARRANT_TRY(outline_.move_to_depth(level < kBodyLevel ? 0 : static_cast<std::size_t>(format.depth.value_or(0))));
    for (const Run& run : std::exchange(runs_, {})) {
      if (run.struck) outline_.toggle_strike();
      run.raised ? outline_.add_raised(run.text, line_) : outline_.add_text(run.text, line_, run.bold);
      if (run.struck) outline_.toggle_strike();
    }
    if (tables_ > 0) {
      outline_.add_text(" ", line_);
    } else if (level < kBodyLevel) {
      outline_.end_heading(level);
    } else {
      outline_.end_paragraph();
    }
    return {};
  }

  static constexpr std::int64_t kWidestCell = 63;  // Word's widest table.

  ZipArchive& archive_;
  Outline outline_;
  std::map<std::string, ParagraphFormat> styles_;
  std::map<std::string, std::string> notes_;
  ParagraphFormat format_;
  Run run_;
  std::vector<Run> runs_;
  std::uint32_t line_ = 0;
  std::uint32_t columns_ = 1;
  int tables_ = 0;
  int left_out_ = 0;
};

}  // namespace

Status read_docx(std::string_view bytes, Sink& sink) {
  if (bytes.starts_with("\xD0\xCF\x11\xE0"))
    return fail("the document is encrypted, or in the old .doc format; save it as docx without a password");
  if (!bytes.starts_with("PK")) return fail("this is no Word document, since it is no zip archive");
  ZipArchive archive = WARRANT_TRY(ZipArchive::open(bytes));
  return DocxReader(archive, sink).read();
}

}  // namespace warrant::knowledge
