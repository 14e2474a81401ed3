#include "knowledge/readers/documents/outline.h"

#include <algorithm>
#include <iterator>

#include "base/text.h"
#include "knowledge/limits.h"
#include "knowledge/readers/sentences.h"

namespace warrant::knowledge {
namespace {

constexpr std::size_t kWordsInLabel = 7;
// A run of short lines, such as a menu, would otherwise pile up over the next sentence.
constexpr std::size_t kStackedLabels = 3;

bool ends_like_sentence(std::string_view text) {
  const std::size_t last = text.find_last_not_of("\"')~");
  return last != std::string_view::npos && contains(".!?;,", text.substr(last, 1));
}

}  // namespace

void Outline::add_text(std::string_view text, std::uint32_t line, bool is_bold) {
  if (lines_.empty() || lines_.back().second != line) lines_.emplace_back(text_.size(), line);
  const bool opens = is_bold && trim(std::string_view(text_).substr(bold_)).empty();
  for (const char c : replace_all(text, "\u00A0", " ")) {
    if (!is_space(c) || (!text_.empty() && text_.back() != ' ')) text_ += is_space(c) ? ' ' : c;
  }
  if (opens) bold_ = text_.size();
}

void Outline::add_raised(std::string_view text, std::uint32_t line) {
  if (!text.empty() && is_digit(text.front()) && !text_.empty()) text_ += '^';
  add_text(text, line);
}

std::string Outline::take_text() {
  lines_.clear();
  bold_ = 0;
  return std::string(trim(std::exchange(text_, {})));
}

std::uint32_t Outline::line_at(std::size_t offset) const {
  const auto next = std::ranges::upper_bound(lines_, offset, {}, &std::pair<std::size_t, std::uint32_t>::first);
  if (lines_.empty()) return 0;
  return next == lines_.begin() ? next->second : std::prev(next)->second;
}

std::string Outline::headings() const {
  std::vector<std::string_view> all;
  all.reserve(headings_.size() + labels_.size());
  for (const auto& heading : headings_) all.emplace_back(heading.second);
  all.insert(all.end(), labels_.begin(), labels_.end());
  return join(all, "\n");
}

// A label replaces the last one once that has had its text. What stood above both still holds, as does all that
// stands over the list that it is in.
void Outline::set_label(std::string_view label) {
  const std::size_t kept = lists_.empty() ? 0 : lists_.back().labels.size();
  const bool outranks = labels_.size() > kept && label.ends_with('?') && !labels_.back().ends_with('?');
  if (labels_.size() > kept && ((label_is_used_ && !outranks) || labels_.size() - kept >= kStackedLabels))
    labels_.pop_back();
  labels_.emplace_back(label);
  label_is_used_ = label_is_bold_ = false;
}

// The length of a heading at the start of the paragraph, or 0.
std::size_t Outline::run_in_heading() const {
  const std::string_view bold = trim(std::string_view(text_).substr(0, bold_));
  const bool is_whole = bold.size() == trim(text_).size();
  if (bold.empty() || is_whole || split_words(bold).size() > kWordsInLabel) return 0;
  return bold.ends_with('.') ? bold.size() : 0;
}

void Outline::add_sentence(std::string_view sentence) {
  const std::string lead_in = lists_.empty() ? "" : lists_.back().lead_in;
  const std::string whole = lead_in + std::string(sentence);
  // A bare "Yes." means nothing without its question.
  const bool leans = leans_on_previous(whole) || !contains(whole, " ");
  sink_.add_sentence({.text = whole,
                      .lead_in = lead_in.size(),
                      .after = leans ? std::string_view(previous_) : std::string_view(),
                      .headings = headings(),
                      .origin = {.line = line_at(static_cast<std::size_t>(sentence.data() - text_.data()))},
                      .paragraph = paragraph_});
}

void Outline::end_paragraph() {
  const std::string_view all = trim(text_);
  if (all.empty()) return void(take_text());
  ++paragraph_;
  // Words that introduce no list stand over the paragraphs that follow.
  if (!lead_in_.empty()) set_label(trim(lead_in_));
  const bool is_label = lists_.empty() && !ends_like_sentence(all) && !all.ends_with(':') &&
                        (split_words(all).size() <= kWordsInLabel || bold_ >= all.size());
  // Bold words before a list are a label like the last one, and end it.
  if (lists_.empty() && all.ends_with(':') && bold_ + 1 >= all.size() && label_is_used_ && label_is_bold_ &&
      !labels_.empty()) {
    labels_.pop_back();
    label_is_bold_ = false;
  }
  const std::size_t run_in = run_in_heading();
  std::vector<std::string_view> sentences = split_sentences(all.substr(run_in));
  if (run_in != 0) sentences.insert(sentences.begin(), all.substr(0, run_in));

  // "**Members:** Post is free. So is wrapping."
  const std::string_view bold = trim(
      all.substr(0, std::min(all.size(), bold_ + (all.substr(std::min(bold_, all.size())).starts_with(':') ? 1 : 0))));
  const bool is_labelled = bold.ends_with(':') && bold.size() < all.size() &&
                           split_words(bold).size() <= kWordsInLabel && !is_neutral_lead_in(bold);
  const std::vector<std::string> outer = labels_;
  if (is_labelled) labels_.emplace_back(bold.substr(0, bold.size() - 1));

  bool struck_out = false;
  bool asks_in_passing = false;  // A question amid a paragraph stands over no other.
  for (const std::string_view sentence : sentences) {
    const bool opens = sentence.data() == all.data();
    const bool is_answer = previous_.ends_with('?');
    const bool is_word = !contains(sentence, " ");
    const bool is_heading = sentence.ends_with('?') || is_label ||
                            (opens && sentences.size() > 1 && (run_in != 0 || (is_word && !is_answer)));
    lead_in_ = sentence.ends_with(':') && !is_neutral_lead_in(sentence) ? std::string(sentence) + " " : "";
    const bool has_context = is_answer || (!lists_.empty() && !lists_.back().lead_in.empty());
    if (!struck_out && !sentence.ends_with(':') && !sentence.ends_with('?') && (!is_word || has_context)) {
      add_sentence(sentence);
      label_is_used_ = label_is_used_ || !is_heading || is_answer;
    }
    asks_in_passing = asks_in_passing || (!opens && sentence.ends_with('?') && !is_answer &&
                                          ends_like_sentence(sentences.front()) && !sentences.front().ends_with('?'));
    if (is_heading && !(is_label && is_answer)) {
      set_label(sentence);
      label_is_bold_ = is_label && bold_ >= all.size() && !all.ends_with('?');
    }
    for (std::size_t at = sentence.find("~~"); at != std::string_view::npos; at = sentence.find("~~", at + 2))
      struck_out = !struck_out;
    previous_ = sentence;
  }
  if ((is_labelled || asks_in_passing) && lead_in_.empty() && !previous_.ends_with('?')) labels_ = outer;
  take_text();
}

void Outline::end_heading(int level) {
  std::string heading = take_text();
  if (heading.empty()) return;
  sink_.begin(sink_.file_number(), heading);
  while (!headings_.empty() && headings_.back().first >= level) headings_.pop_back();
  previous_ = heading.ends_with('?') ? heading : "";
  headings_.emplace_back(level, std::move(heading));
  labels_.clear();
  lead_in_.clear();
  for (List& list : lists_) list.labels.clear();
}

void Outline::end_label() {
  previous_ = take_text();
  if (!previous_.empty()) set_label(previous_);
}

Status Outline::open_list() {
  end_paragraph();
  // An item such as "Members" stands over the items below it.
  if (!lists_.empty() && lead_in_.empty() && !previous_.empty() && !previous_.ends_with('?')) set_label(previous_);
  lists_.push_back({(lists_.empty() ? "" : lists_.back().lead_in) + std::exchange(lead_in_, {}), labels_});
  return kNesting.check(lists_.size());
}

void Outline::begin_item() {
  end_paragraph();
  lead_in_.clear();
  if (!lists_.empty()) labels_ = lists_.back().labels;
  label_is_used_ = true;
}

void Outline::close_list() {
  begin_item();
  if (!lists_.empty()) lists_.pop_back();
  label_is_used_ = true;
}

Status Outline::move_to_depth(std::size_t depth) {
  while (lists_.size() > depth) close_list();
  while (lists_.size() < depth) WARRANT_TRY(open_list());
  if (depth != 0) begin_item();
  return {};
}

void Outline::begin_table() {
  end_paragraph();
  lead_in_.clear();
  table_ = {.part = headings_.empty() ? "" : headings_.back().second, .header_first = true};
}

void Outline::end_cell(std::uint32_t columns) {
  if (!lines_.empty()) row_.line = lines_.back().second;
  row_.add(column_, take_text());
  column_ += columns;
}

void Outline::end_row() {
  if (!row_.cells.empty()) table_.rows.push_back(std::exchange(row_, {}));
  column_ = 0;
}

void Outline::end_table() {
  if (table_.rows.size() > 1) sink_.add_table(std::exchange(table_, {}));
  label_is_used_ = true;
}

}  // namespace warrant::knowledge
