#include "claims/layout/segments.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>

#include "base/text.h"
#include "claims/english/word.h"
#include "knowledge/names.h"
#include "knowledge/readers/sentences.h"

namespace warrant::claims {
namespace {

constexpr std::size_t kNone = std::string_view::npos;
constexpr std::size_t kWrappedLine = 60;  // A shorter line was not broken for want of room.
constexpr std::size_t kLookAround = 60;   // Bytes either side of a dot that can bear on it.
constexpr std::size_t kMostNamesRead = 200;

bool is_rule(std::string_view line) { return line.size() >= 3 && line.find_first_not_of("-=*_|: ") == kNone; }

// The length of "- ", "> " or "12. " at the start of a line.
std::size_t list_marker(std::string_view line) {
  for (const std::string_view bullet : {"- ", "* ", "+ ", "> ", "• "}) {
    if (line.starts_with(bullet)) return bullet.size();
  }
  const std::size_t digits = line.find_first_not_of("0123456789");
  const bool numbered = digits > 0 && digits <= 2 && (line.substr(digits, 2) == ". " || line.substr(digits, 2) == ") ");
  return numbered ? digits + 2 : 0;
}

std::string_view last_word(std::string_view text) { return text.substr(text.find_last_of(" \t\n(\"*") + 1); }

std::string_view first_word(std::string_view text) {
  text = trim(text.substr(0, kLookAround));
  return text.substr(0, text.find_first_of(" \t\r\n,"));
}

class Segmenter {
 public:
  Segmenter(std::string_view text, const knowledge::Knowledge& knowledge) : text_(text), knowledge_(knowledge) {}

  std::vector<Segment> run() && {
    const std::vector<std::string_view> lines = split_lines(text_);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::string_view line = trim(lines[i]);
      const std::string_view next = i + 1 < lines.size() ? trim(lines[i + 1]) : "";
      if (line.starts_with("```")) {
        const auto is_fence = [](std::string_view later) { return trim(later).starts_with("```"); };
        for (i = std::min(i + 1, lines.size() - 1); i + 1 < lines.size() && !is_fence(lines[i]);) ++i;
        add_block({.kind = Segment::Kind::kCode, .span = {span_of(line).begin, span_of(lines[i]).end}});
      } else if (contains(line, "|") && contains(next, "|") && is_rule(next)) {
        end_paragraph();
        headers_ = cells_of(line);
      } else {
        read_line(line);
      }
    }
    end_paragraph();
    return std::move(segments_);
  }

 private:
  [[nodiscard]] TextSpan span_of(std::string_view part) const {
    const auto begin = static_cast<std::size_t>(part.data() - text_.data());
    return {begin, begin + part.size()};
  }

  [[nodiscard]] std::vector<TextSpan> cells_of(std::string_view line) const {
    if (line.starts_with('|')) line.remove_prefix(1);
    if (line.ends_with('|')) line.remove_suffix(1);
    std::vector<TextSpan> cells;
    for (const std::string_view cell : split(line, '|')) {
      cells.push_back(trim(cell).empty() ? TextSpan{} : span_of(trim(cell)));
    }
    return cells;
  }

  void read_line(std::string_view line) {
    if (!contains(line, "|")) headers_.clear();
    const std::size_t hashes = line.find_first_not_of('#');
    if (line.empty() || is_rule(line)) {
      end_paragraph();
    } else if (!headers_.empty()) {
      add_block({Segment::Kind::kTableRow, span_of(line), headers_, cells_of(line), true});
    } else if (hashes != 0 && hashes != kNone && line[hashes] == ' ') {
      add_block({.kind = Segment::Kind::kHeading, .span = span_of(trim(line.substr(hashes)))});
    } else {
      std::size_t marker = list_marker(line);
      if (marker != 0 && is_digit(line.front()) &&
          opens_a_name(line.substr(0, marker), first_word(line.substr(marker))))
        marker = 0;
      if (marker != 0 || !continues(line)) end_paragraph();
      if (!paragraph_) in_list_ = marker != 0;
      previous_line_ = trim(line.substr(marker));
      paragraph_ = TextSpan{paragraph_ ? paragraph_->begin : span_of(previous_line_).begin, span_of(line).end};
    }
  }

  [[nodiscard]] bool continues(std::string_view line) const {
    if (!paragraph_ || previous_line_.ends_with(':') || previous_line_.ends_with("**") || line.starts_with("**"))
      return false;
    if (is_lower(line.front()) || previous_line_.size() >= kWrappedLine) return true;
    return !word_for(to_lower(last_word(previous_line_)))->is_content() || joins_a_name(paragraph_->end);
  }

  void add_block(Segment segment) {
    end_paragraph();
    segments_.push_back(std::move(segment));
  }

  void end_paragraph() {
    if (!paragraph_) return;
    const std::string_view paragraph = slice(text_, *std::exchange(paragraph_, std::nullopt));
    for (const std::string_view sentence : knowledge::split_sentences(
             paragraph, [this](std::string_view left, std::string_view right) { return goes_on(left, right); }))
      segments_.push_back({.span = span_of(sentence), .in_list = in_list_});
  }

  [[nodiscard]] std::string_view before(std::size_t at) const {
    return text_.substr(at - std::min(at, kLookAround), std::min(at, kLookAround));
  }

  // In chat a sentence may open with a small letter, and a name may hold a stop: "Yahoo! bought it".
  [[nodiscard]] bool goes_on(std::string_view left, std::string_view right) const {
    const std::string_view last = last_word(left);
    const std::string_view next = first_word(right);
    if (last.empty() || next.empty()) return false;
    if (is_upper(next.front()) && !contains(next, ".") && !word_for(to_lower(next))->is_content()) return false;
    return (is_upper(last.front()) && is_lower(next.front()) && next != "it" && next != "the") ||
           joins_a_name(span_of(right).begin);
  }

  // "1. FC Example" is no numbered item.
  [[nodiscard]] bool opens_a_name(std::string_view number, std::string_view word) const {
    return begins_a_name(knowledge::name_key(std::string(number) + std::string(word)));
  }

  [[nodiscard]] bool joins_a_name(std::size_t gap) const {
    const std::string next = knowledge::name_key(first_word(text_.substr(gap)));
    if (next.empty()) return false;
    const std::string words = knowledge::name_key(before(gap)) + " " + next;
    for (std::size_t start = 0; start + next.size() + 1 < words.size(); start = words.find(' ', start) + 1) {
      if (begins_a_name(std::string_view(words).substr(start))) return true;
    }
    return false;
  }

  [[nodiscard]] bool begins_a_name(std::string_view key) const {
    if (!knowledge_.named(key).empty()) return true;
    if (!knowledge_.may_begin_name(key)) return false;
    // That is only a "may", so the names with the rarest of the words are read.
    std::optional<std::span<const knowledge::TermId>> fewest;
    for (const std::string_view word : split_words(key)) {
      if (!fewest || knowledge_.with_word(word).size() < fewest->size()) fewest = knowledge_.with_word(word);
    }
    const auto begins_so = [&](const std::string& name) { return knowledge::name_key(name).starts_with(key); };
    return fewest && (fewest->size() > kMostNamesRead || std::ranges::any_of(*fewest, [&](knowledge::TermId term) {
                        return std::ranges::any_of(knowledge_.names(term), begins_so);
                      }));
  }

  std::string_view text_;
  const knowledge::Knowledge& knowledge_;
  std::vector<Segment> segments_;
  std::optional<TextSpan> paragraph_;
  std::string_view previous_line_;
  bool in_list_ = false;
  std::vector<TextSpan> headers_;
};

}  // namespace

std::vector<Segment> segments_of(std::string_view text, const knowledge::Knowledge& knowledge) {
  // Two spaces for the two bytes of a no-break space keep every span as it is.
  return Segmenter(replace_all(text, "\u00A0", "  "), knowledge).run();
}

}  // namespace warrant::claims
