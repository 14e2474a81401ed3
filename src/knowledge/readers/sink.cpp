#include "knowledge/readers/sink.h"

#include "base/text.h"
#include "knowledge/readers/sentences.h"
#include "knowledge/tables/amounts.h"
#include "knowledge/tables/heading.h"
#include "knowledge/tables/layout.h"
#include "knowledge/tables/line_items.h"
#include "knowledge/tables/series.h"
#include "knowledge/tables/shapes.h"

namespace warrant::knowledge {

Failure failure_in(std::string_view file, const Error& error) {
  return fail_with(error.code, "{}: {}", file, error.message);
}

Result<std::vector<std::string>> chosen_tables(std::vector<std::string> names, const SourceOptions& options) {
  if (options.table.empty()) return names;
  for (const std::string& name : names) {
    if (equals_ignoring_case(name, options.table)) return std::vector{name};
  }
  return fail("there is no table \"{}\"; it has {}", options.table, names.empty() ? "none" : join_in_words(names));
}

void Sink::begin(std::size_t file, std::string part) {
  file_ = file;
  index_.catalog.segments.push_back({index_.graph.size(), sources_.files[file].name, std::move(part)});
}

void Sink::add_sentence(const Sentence& sentence) {
  const auto term = [&](std::string_view words) {
    return words.empty() ? kAny : terms().add(TermKind::kSentence, words);
  };
  index_.quotes.push_back({.key = term(sentence_key(sentence.text)),
                           .text = term(sentence.text),
                           .after = term(sentence.after),
                           .headings = term(sentence.headings),
                           .lead_in = static_cast<std::uint32_t>(sentence.lead_in),
                           .number = static_cast<std::uint32_t>(index_.quotes.size()),
                           .paragraph = sentence.paragraph,
                           .segment = static_cast<std::uint32_t>(index_.catalog.segments.size() - 1),
                           .line = sentence.origin.line});
  ++index_.catalog.files[file_].sentences;
}

void Sink::add_table(Grid grid) {
  if (diverted_ != nullptr) return diverted_->push_back(std::move(grid));
  const std::string part = grid.part;
  // A cover, a list of contents or a page of notes must not keep the other sheets from loading.
  const bool may_be_passed_over = file().format == "xlsx" && file().options.table.empty();
  grid.has_header = is_recorded() && !may_be_passed_over;
  Result<std::vector<Layout>> layouts = take_layouts(std::move(grid), file().options);
  if (!layouts) {
    if (layouts.error().code == kNoHeader && may_be_passed_over)
      return warn(fmt::format("the sheet {} is not read: {}", part, layouts.error().message));
    if (table_status_)
      table_status_ = failure_in(file().name + (part.empty() ? "" : " (" + part + ")"), layouts.error());
    return;
  }
  const bool part_says_nothing = part.empty() || to_lower(part).starts_with("sheet") || to_lower(part) == "data";
  const std::string title = part_says_nothing ? stem_of(file().name) : part;
  std::size_t number = 0;
  for (Layout& layout : *layouts) {
    for (const std::string& warning : layout.warnings) warn(warning);
    if (layout.sheet.size() == 0) continue;
    layout.sheet.title = ++number == 1          ? title
                         : layout.title.empty() ? fmt::format("{} {}", title, number)
                                                : layout.title;
    add_sheet(std::move(layout.sheet));
  }
}

void Sink::add_sheet(Sheet sheet) {
  if (diverted_ != nullptr) return sheets_.push_back(std::move(sheet));
  sheet.files = {{0, file_}};
  // At once, while these rows are not yet mixed with those of another file.
  std::optional<Sheet> items = file().options.key.empty() ? take_line_items(sheet) : std::nullopt;
  if (!items) {
    for (const std::string& warning : reshape(sheet, file().options)) warn(warning);
  }
  const Sheet* const parent = sheet.parent < sheets_.size() ? &sheets_[sheet.parent] : nullptr;
  for (const std::string& warning : spell_out_minor_units(sheet, parent, file().options)) warn(warning);
  sheets_.push_back(std::move(sheet));
  if (!items) return;
  items->parent = static_cast<std::uint32_t>(sheets_.size() - 1);
  for (const std::string& warning : spell_out_minor_units(*items, &sheets_.back(), file().options)) warn(warning);
  sheets_.push_back(std::move(*items));
}

void Sink::warn(std::string_view message) {
  index_.catalog.warnings.push_back(failure_in(file().name, {std::string(message), {}}).value().message);
}

}  // namespace warrant::knowledge
