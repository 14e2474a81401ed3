#include <md4c.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <map>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/limits.h"
#include "knowledge/readers/readers.h"
#include "knowledge/readers/sentences.h"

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

// Code, HTML, image captions and questions assert nothing and are left out. Struck-out text keeps
// its marks, so that it cannot be quoted as if it still stood.
class DocumentReader {
 public:
  DocumentReader(std::string_view text, Sink& sink) : text_(text), counted_(text.data()), sink_(sink) {}

  Status read() {
    const MD_PARSER parser = {
        .abi_version = 0,
        .flags = MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH |
                 (sink_.file().format == "text" ? MD_FLAG_NOINDENTEDCODEBLOCKS | MD_FLAG_NOHTML : 0U),
        .enter_block = [](MD_BLOCKTYPE type, void*, void* self) { return of(self).enter(type); },
        .leave_block = [](MD_BLOCKTYPE type, void*, void* self) { return of(self).leave(type); },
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
  static DocumentReader& of(void* self) { return *static_cast<DocumentReader*>(self); }

  [[nodiscard]] std::string_view without_front_matter() const {
    const std::size_t end = text_.find("\n---", 3);
    const bool has_it = (text_.starts_with("---\n") || text_.starts_with("---\r\n")) && end != std::string_view::npos;
    return has_it ? text_.substr(end + 4) : text_;
  }

  int enter(MD_BLOCKTYPE type) {
    if (type != MD_BLOCK_TD && type != MD_BLOCK_TH) end_paragraph();
    if (type == MD_BLOCK_UL || type == MD_BLOCK_OL || type == MD_BLOCK_QUOTE) {
      conditions_.push_back(condition() + std::exchange(lead_in_, {}));
      if (status_) status_ = kNesting.check(conditions_.size());
    }
    if (type == MD_BLOCK_CODE || type == MD_BLOCK_HTML) ++hidden_;
    if (type == MD_BLOCK_TABLE) table_ = {.part = heading_, .header_first = true};
    if (type == MD_BLOCK_H || type == MD_BLOCK_LI || type == MD_BLOCK_TABLE || type == MD_BLOCK_CODE) lead_in_.clear();
    return status_ ? 0 : 1;
  }

  int leave(MD_BLOCKTYPE type) {
    if (type == MD_BLOCK_H) {
      heading_ = join(split_words(paragraph_), " ");
      sink_.begin(sink_.file_number(), heading_);
      clear_paragraph();
      previous_.clear();
    } else if (type == MD_BLOCK_TD || type == MD_BLOCK_TH) {
      row_.line = line_;
      row_.add(column_++, paragraph_);
      clear_paragraph();
    } else if (type == MD_BLOCK_TR) {
      if (!row_.cells.empty()) table_.rows.push_back(std::exchange(row_, {}));
      column_ = 0;
    } else if (type == MD_BLOCK_TABLE && table_.rows.size() > 1) {
      sink_.add_table(std::move(table_));
    } else {
      end_paragraph();
    }
    if (type == MD_BLOCK_UL || type == MD_BLOCK_OL || type == MD_BLOCK_QUOTE) conditions_.pop_back();
    if (type == MD_BLOCK_CODE || type == MD_BLOCK_HTML) --hidden_;
    return 0;
  }

  int cross_span(MD_SPANTYPE type, int direction) {
    if (type == MD_SPAN_IMG) hidden_ += direction;
    if (type == MD_SPAN_DEL) paragraph_ += "~~";
    return 0;
  }

  int add_text(MD_TEXTTYPE type, std::string_view text) {
    if (hidden_ > 0) return 0;
    // md4c points into the document for all but the text that it makes up.
    if (std::less_equal<>()(counted_, text.data()) && std::less<>()(text.data(), text_.data() + text_.size())) {
      const char* const start = text.data();
      line_ += static_cast<std::uint32_t>(std::count(std::exchange(counted_, start), start, '\n'));
    }
    if (lines_.empty() || lines_.back().second != line_) lines_.emplace_back(paragraph_.size(), line_);
    if (type == MD_TEXT_ENTITY) {
      paragraph_ += decoded_entity(text);
    } else if (type == MD_TEXT_HTML) {
      const std::string tag = to_lower(text);
      paragraph_ += tag.ends_with("<s>") || tag.ends_with("/s>") || tag.ends_with("del>") ? "~~"
                    : tag.starts_with("<br")                                              ? " "
                                                                                          : "";
    } else {
      paragraph_ += type == MD_TEXT_BR || type == MD_TEXT_SOFTBR ? " " : replace_all(text, "\u00A0", " ");
    }
    return 0;
  }

  // Under "For members:" an item can be quoted only together with those words.
  [[nodiscard]] std::string condition() const { return conditions_.empty() ? "" : conditions_.back(); }

  void end_paragraph() {
    bool struck_out = false;
    for (const std::string_view sentence : document_sentences(paragraph_)) {
      const auto offset = static_cast<std::size_t>(sentence.data() - paragraph_.data());
      const auto place = std::ranges::upper_bound(lines_, offset, {}, &std::pair<std::size_t, std::uint32_t>::first);
      const bool introduces = sentence.ends_with(':');
      lead_in_ = introduces && !is_neutral_lead_in(sentence) ? std::string(sentence) + " " : "";
      if (!introduces && !struck_out && !sentence.ends_with('?') && contains(sentence, " ")) {
        const std::string whole = condition() + std::string(sentence);
        sink_.add_sentence(whole, leans_on_previous(whole) ? previous_ : "",
                           place == lines_.begin() ? line_ : std::prev(place)->second);
      }
      for (std::size_t at = sentence.find("~~"); at != std::string_view::npos; at = sentence.find("~~", at + 2))
        struck_out = !struck_out;
      previous_ = sentence;
    }
    clear_paragraph();
  }

  void clear_paragraph() {
    paragraph_.clear();
    lines_.clear();
  }

  std::string_view text_;
  const char* counted_;
  std::uint32_t line_ = 1;
  Sink& sink_;
  Status status_;
  int hidden_ = 0;

  std::string heading_;
  std::string paragraph_;
  std::vector<std::pair<std::size_t, std::uint32_t>> lines_;  // Where in the paragraph each starts.
  std::string previous_;
  std::string lead_in_;
  std::vector<std::string> conditions_;  // One for each open list.

  Grid table_;
  Row row_;
  std::uint32_t column_ = 0;
};

}  // namespace

Status read_document(std::string_view text, Sink& sink) { return DocumentReader(text, sink).read(); }

}  // namespace warrant::knowledge
