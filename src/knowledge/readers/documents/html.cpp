// Web pages, through libxml2's HTML parser. No script runs and nothing is fetched.
#include <libxml/HTMLparser.h>

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <vector>

#include "base/text.h"
#include "knowledge/limits.h"
#include "knowledge/readers/documents/outline.h"
#include "knowledge/readers/readers.h"
#include "os/shared_library.h"

namespace warrant::knowledge {
namespace {

struct LibXml {
  decltype(&xmlInitParser) initialise;
  decltype(&htmlNewParserCtxt) new_parser;
  decltype(&htmlFreeParserCtxt) free_parser;
  decltype(&htmlCtxtReadMemory) read;
  decltype(&xmlStopParser) stop;
};

Result<LibXml> load_libxml() {
  const os::SharedLibrary library = WARRANT_TRY(os::SharedLibrary::open({"libxml2.so.2", "libxml2.so.16"}, "libxml2"));
  LibXml api = {};
  WARRANT_TRY(library.bind(api.initialise, "xmlInitParser"));
  WARRANT_TRY(library.bind(api.new_parser, "htmlNewParserCtxt"));
  WARRANT_TRY(library.bind(api.free_parser, "htmlFreeParserCtxt"));
  WARRANT_TRY(library.bind(api.read, "htmlCtxtReadMemory"));
  WARRANT_TRY(library.bind(api.stop, "xmlStopParser"));
  api.initialise();
  return api;
}

enum class Element : std::uint8_t {
  kInline,
  kHidden,
  kBold,
  kStruck,
  kRaised,
  kBreak,
  kBlock,
  kHeading,
  kLabel,
  kList,
  kItem,
  kTable,
  kRow,
  kCell,
};

Element element_named(std::string_view tag) {
  static constexpr auto kElements = std::to_array<std::pair<Element, std::string_view>>({
      {Element::kHidden, " head script style template noscript nav svg select textarea pre iframe object "},
      {Element::kBold, " b strong "},
      {Element::kStruck, " s del strike "},
      {Element::kRaised, " sup "},
      {Element::kBreak, " br "},
      {Element::kBlock, " p div section article aside main header footer address figure figcaption details dl dd hr "},
      {Element::kBlock, " form fieldset center body "},
      {Element::kHeading, " h1 h2 h3 h4 h5 h6 "},
      {Element::kLabel, " dt summary legend caption button "},
      {Element::kList, " ul ol blockquote "},
      {Element::kItem, " li "},
      {Element::kTable, " table "},
      {Element::kRow, " tr "},
      {Element::kCell, " td th "},
  });
  const std::string spaced = fmt::format(" {} ", tag);
  const auto* const found =
      std::ranges::find_if(kElements, [&](const auto& each) { return contains(each.second, spaced); });
  return found == kElements.end() ? Element::kInline : found->first;
}

std::string_view html_text(const xmlChar* text) { return text == nullptr ? "" : reinterpret_cast<const char*>(text); }

std::optional<std::string> html_attribute(const xmlChar** pairs, std::string_view name) {
  for (; pairs != nullptr && pairs[0] != nullptr; pairs += 2) {
    if (html_text(pairs[0]) == name) return replace_all(to_lower(html_text(pairs[1])), " ", "");
  }
  return std::nullopt;
}

// What the parser reports, kept because a table shows only at its end whether it holds data or lays out the page.
struct HtmlEvent {
  enum class Kind : std::uint8_t { kOpen, kText, kClose };

  Kind kind = Kind::kText;
  Element element = Element::kInline;
  std::uint32_t number = 0;  // The line of a text, the level of a heading, or the columns of a cell.
  std::string text;
  bool lays_out = false;  // Of a table.
};

class HtmlParser {
 public:
  explicit HtmlParser(const LibXml& api) : api_(api), parser_(api.new_parser(), api.free_parser) {}

  Result<std::vector<HtmlEvent>> parse(std::string_view text) && {
    if (!parser_) return fail("libxml2 gave no parser");
    parser_->_private = this;
    xmlSAXHandler& handler = *parser_->sax;
    handler = {};
    handler.startElement = [](void* parser, const xmlChar* tag, const xmlChar** attributes) {
      of(parser).open(html_text(tag), attributes);
    };
    handler.endElement = [](void* parser, const xmlChar*) { of(parser).close(); };
    handler.characters = handler.ignorableWhitespace = [](void* parser, const xmlChar* bytes, int size) {
      of(parser).add_text({reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(size)});
    };
    // The text is UTF-8 by now, whatever the page declares. With no handler to build one, there is no tree to free.
    api_.read(
        parser_.get(), text.data(), static_cast<int>(text.size()), nullptr, "UTF-8",
        HTML_PARSE_NONET | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_IGNORE_ENC | int{XML_PARSE_HUGE});
    WARRANT_TRY(status_);
    while (!open_.empty()) close();
    return std::move(events_);
  }

 private:
  static HtmlParser& of(void* parser) {
    return *static_cast<HtmlParser*>(static_cast<htmlParserCtxt*>(parser)->_private);
  }

  void open(std::string_view tag, const xmlChar** attributes) {
    Element element = element_named(tag);
    const std::string style = html_attribute(attributes, "style").value_or("");
    if (hidden_ > 0 || html_attribute(attributes, "hidden") || contains(style, "display:none"))
      element = Element::kHidden;
    if (element == Element::kInline && contains(style, "line-through")) element = Element::kStruck;
    if (element == Element::kHidden) ++hidden_;
    if (!tables_.empty() && (element == Element::kHeading || element == Element::kTable))
      events_[tables_.back()].lays_out = true;
    if (element == Element::kTable) tables_.push_back(events_.size());

    const std::int64_t columns = parse_integer(html_attribute(attributes, "colspan").value_or("")).value_or(1);
    const std::int64_t number =
        element == Element::kHeading ? tag[1] - '0' : std::clamp<std::int64_t>(columns, 1, kWidestCell);
    open_.push_back(events_.size());
    events_.push_back({.kind = HtmlEvent::Kind::kOpen,
                       .element = element,
                       .number = static_cast<std::uint32_t>(number),
                       .lays_out = html_attribute(attributes, "role") == "presentation"});
    if (status_) status_ = kNesting.check(open_.size());
    if (!status_) api_.stop(parser_.get());
  }

  void close() {
    if (open_.empty()) return;
    const std::size_t start = open_.back();
    open_.pop_back();
    if (events_[start].element == Element::kHidden) --hidden_;
    if (events_[start].element == Element::kTable) {
      tables_.pop_back();
      // With one row or one column there is nothing to look up.
      const auto count = [&](Element element) {
        return std::count_if(
            events_.begin() + static_cast<std::ptrdiff_t>(start), events_.end(),
            [&](const HtmlEvent& event) { return event.kind == HtmlEvent::Kind::kOpen && event.element == element; });
      };
      if (!events_[start].lays_out)
        events_[start].lays_out = count(Element::kRow) < 2 || count(Element::kCell) <= count(Element::kRow);
    }
    events_.push_back(
        {.kind = HtmlEvent::Kind::kClose, .element = events_[start].element, .number = events_[start].number});
  }

  void add_text(std::string_view text) {
    if (hidden_ > 0) return;
    // The parser has reached the end of the text.
    auto line =
        static_cast<std::uint32_t>(std::max<std::int64_t>(1, parser_->input->line - std::ranges::count(text, '\n')));
    for (const std::string_view piece : split(text, '\n')) {
      if (piece.data() != text.data()) events_.back().text += ' ';
      events_.push_back({.number = line++, .text = std::string(piece)});
    }
  }

  static constexpr std::int64_t kWidestCell = 1000;  // As browsers have it.

  const LibXml& api_;
  std::unique_ptr<htmlParserCtxt, decltype(LibXml::free_parser)> parser_;
  std::vector<HtmlEvent> events_;
  std::vector<std::size_t> open_;    // Indexes into `events_`,
  std::vector<std::size_t> tables_;  // as are these.
  int hidden_ = 0;
  Status status_;
};

class HtmlReader {
 public:
  explicit HtmlReader(Sink& sink) : outline_(sink) {}

  Status read(const std::vector<HtmlEvent>& events) {
    for (const HtmlEvent& event : events) {
      const bool opens = event.kind == HtmlEvent::Kind::kOpen;
      if (event.kind == HtmlEvent::Kind::kText) {
        line_ = event.number;
        add(event.text);
      } else if (event.element == Element::kBold) {
        bold_ += opens ? 1 : -1;
      } else if (event.element == Element::kRaised) {
        raised_ = opens;
      } else if (event.element == Element::kStruck) {
        struck_ += opens ? 1 : -1;
      } else if (event.element != Element::kInline && event.element != Element::kHidden) {
        WARRANT_TRY(opens ? open(event) : close(event));
      }
    }
    outline_.end_paragraph();
    return {};
  }

 private:
  void add(std::string_view text) {
    const bool is_struck = struck_ > 0 && !trim(text).empty();
    if (is_struck) outline_.toggle_strike();
    raised_ ? outline_.add_raised(text, line_) : outline_.add_text(text, line_, bold_ > 0);
    if (is_struck) outline_.toggle_strike();
    after_break_ = after_break_ && trim(text).empty();
  }

  // A cell, a heading and a label are each one run of text, whatever blocks are inside.
  [[nodiscard]] bool is_one_run(Element element) const {
    return element == Element::kHeading || element == Element::kLabel || (element == Element::kCell && in_data_);
  }

  Status open(const HtmlEvent& event) {
    if (runs_ > 0) {
      outline_.add_text(" ", line_);
    } else if (event.element == Element::kBreak) {
      // Two in a row part paragraphs.
      if (std::exchange(after_break_, true)) outline_.end_paragraph();
      outline_.add_text(" ", line_);
    } else if (event.element == Element::kList) {
      WARRANT_TRY(outline_.open_list());
    } else if (event.element == Element::kItem) {
      outline_.begin_item();
    } else if (event.element == Element::kTable && !event.lays_out) {
      outline_.begin_table();
      in_data_ = true;
    } else {
      outline_.end_paragraph();
    }
    if (is_one_run(event.element)) ++runs_;
    return {};
  }

  Status close(const HtmlEvent& event) {
    if (is_one_run(event.element)) --runs_;
    if (runs_ > 0 || event.element == Element::kBreak) {
      outline_.add_text(" ", line_);
    } else if (event.element == Element::kHeading) {
      outline_.end_heading(static_cast<int>(event.number));
    } else if (event.element == Element::kLabel) {
      outline_.end_label();
    } else if (event.element == Element::kList) {
      outline_.close_list();
    } else if (in_data_ && event.element == Element::kCell) {
      outline_.end_cell(event.number);
    } else if (in_data_ && event.element == Element::kRow) {
      outline_.end_row();
    } else if (event.element == Element::kTable && std::exchange(in_data_, false)) {
      outline_.end_table();
    } else {
      outline_.end_paragraph();
    }
    return {};
  }

  Outline outline_;
  std::uint32_t line_ = 1;
  int bold_ = 0;
  int struck_ = 0;
  int runs_ = 0;
  bool raised_ = false;
  bool in_data_ = false;
  bool after_break_ = false;
};

}  // namespace

Status read_html(std::string_view text, Sink& sink) {
  static const Result<LibXml> kLibXml = load_libxml();
  if (!kLibXml) return fail("{}", kLibXml.error().message);
  const std::vector<HtmlEvent> events = WARRANT_TRY(HtmlParser(*kLibXml).parse(text));
  const bool is_blank = std::ranges::all_of(events, [](const HtmlEvent& event) { return trim(event.text).empty(); });
  if (is_blank && !sink.file().may_be_empty)
    return fail("the page shows no text; if that is made by a script, save the page from a browser");
  return HtmlReader(sink).read(events);
}

}  // namespace warrant::knowledge
