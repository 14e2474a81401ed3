#include <md4c.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <map>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/readers/documents/outline.h"
#include "knowledge/readers/readers.h"

namespace warrant::knowledge {
namespace {

std::string decoded_entity(std::string_view entity) {
  static const std::map<std::string_view, std::string_view> kNamed = {
      {"&amp;", "&"},  {"&lt;", "<"},    {"&gt;", ">"},    {"&quot;", "\""}, {"&apos;", "'"}, {"&nbsp;", " "},
      {"&euro;", "€"}, {"&pound;", "£"}, {"&ndash;", "–"}, {"&mdash;", "—"}, {"&deg;", "°"},  {"&rsquo;", "’"}};
  if (const auto named = kNamed.find(entity); named != kNamed.end()) return std::string(named->second);
  if (!entity.starts_with("&#")) return std::string(entity);
  const bool is_hex = to_lower(entity[2]) == 'x';
  std::uint32_t point = 0;
  std::from_chars(entity.data() + (is_hex ? 3 : 2), entity.data() + entity.size(), point, is_hex ? 16 : 10);
  std::string text;
  append_utf8(text, point == 0 || point > 0x10FFFF ? kReplacementCharacter : point);
  return text;
}

// Code, HTML and image captions assert nothing and are left out.
class MarkdownReader {
 public:
  MarkdownReader(std::string_view text, Sink& sink)
      : text_(text), counted_(text.data()), is_plain_(sink.file().format == "text"), outline_(sink) {}

  Status read() {
    const MD_PARSER parser = {
        .abi_version = 0,
        .flags =
            MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH | (is_plain_ ? MD_FLAG_NOINDENTEDCODEBLOCKS | MD_FLAG_NOHTML : 0U),
        .enter_block = [](MD_BLOCKTYPE type, void*, void* self) { return of(self).enter(type); },
        .leave_block = [](MD_BLOCKTYPE type, void* detail, void* self) { return of(self).leave(type, detail); },
        .enter_span = [](MD_SPANTYPE type, void*, void* self) { return of(self).cross_span(type, 1); },
        .leave_span = [](MD_SPANTYPE type, void*, void* self) { return of(self).cross_span(type, -1); },
        .text = [](MD_TEXTTYPE type, const char* text, MD_SIZE size,
                   void* self) { return of(self).add_text(type, {text, size}); }};
    const std::string_view body = without_front_matter();
    if (md_parse(body.data(), static_cast<MD_SIZE>(body.size()), &parser, this) != 0 && status_)
      return fail("the document cannot be parsed");
    return status_;
  }

 private:
  static MarkdownReader& of(void* self) { return *static_cast<MarkdownReader*>(self); }
  static bool is_list(MD_BLOCKTYPE type) {
    return type == MD_BLOCK_UL || type == MD_BLOCK_OL || type == MD_BLOCK_QUOTE;
  }

  [[nodiscard]] std::string_view without_front_matter() const {
    const std::size_t end = text_.find("\n---", 3);
    const bool has_it = (text_.starts_with("---\n") || text_.starts_with("---\r\n")) && end != std::string_view::npos;
    return has_it ? text_.substr(end + 4) : text_;
  }

  int enter(MD_BLOCKTYPE type) {
    if (is_list(type)) {
      if (status_) status_ = outline_.open_list();
    } else if (type == MD_BLOCK_LI) {
      outline_.begin_item();
    } else if (type == MD_BLOCK_TABLE) {
      outline_.begin_table();
    } else {
      outline_.end_paragraph();
    }
    if (type == MD_BLOCK_CODE || type == MD_BLOCK_HTML) ++hidden_;
    return status_ ? 0 : 1;
  }

  int leave(MD_BLOCKTYPE type, const void* detail) {
    if (type == MD_BLOCK_H) {
      outline_.end_heading(static_cast<int>(static_cast<const MD_BLOCK_H_DETAIL*>(detail)->level));
    } else if (type == MD_BLOCK_TD || type == MD_BLOCK_TH) {
      outline_.end_cell();
    } else if (type == MD_BLOCK_TR) {
      outline_.end_row();
    } else if (type == MD_BLOCK_TABLE) {
      outline_.end_table();
    } else if (is_list(type)) {
      outline_.close_list();
    } else {
      outline_.end_paragraph();
    }
    if (type == MD_BLOCK_CODE || type == MD_BLOCK_HTML) --hidden_;
    return 0;
  }

  int cross_span(MD_SPANTYPE type, int direction) {
    if (type == MD_SPAN_IMG) hidden_ += direction;
    if (type == MD_SPAN_STRONG) bold_ += direction;
    if (type == MD_SPAN_DEL) outline_.toggle_strike();
    return 0;
  }

  int add_text(MD_TEXTTYPE type, std::string_view text) {
    if (hidden_ > 0) return 0;
    // md4c points into the document for all but the text that it makes up.
    if (std::less_equal<>()(counted_, text.data()) && std::less<>()(text.data(), text_.data() + text_.size())) {
      const char* const start = text.data();
      line_ += static_cast<std::uint32_t>(std::count(std::exchange(counted_, start), start, '\n'));
    }
    if (type != MD_TEXT_HTML) {
      outline_.add_text(type == MD_TEXT_ENTITY ? decoded_entity(text) : std::string(text), line_, bold_ > 0);
      return 0;
    }
    const std::string tag = to_lower(text);
    if (tag.ends_with("<s>") || tag.ends_with("/s>") || tag.ends_with("del>")) outline_.toggle_strike();
    if (tag.starts_with("<br")) outline_.add_text(" ", line_);
    return 0;
  }

  std::string_view text_;
  const char* counted_;
  bool is_plain_;
  std::uint32_t line_ = 1;
  Outline outline_;
  Status status_;
  int hidden_ = 0;
  int bold_ = 0;
};

}  // namespace

Status read_document(std::string_view text, Sink& sink) { return MarkdownReader(text, sink).read(); }

}  // namespace warrant::knowledge
