#include "knowledge/stored/erasure.h"

#include <algorithm>
#include <tuple>

#include "base/text.h"
#include "knowledge/contents.h"
#include "knowledge/readers/xlsx/zip.h"
#include "knowledge/sources/input.h"
#include "knowledge/stored/rows.h"

namespace warrant::knowledge {
namespace {

// What stands for erased text, so that later rows keep the lines that verdicts cite.
std::string line_breaks_of(std::string_view text) {
  std::string breaks(text);
  std::erase_if(breaks, [](char c) { return c != '\n' && c != '\r'; });
  return breaks;
}

// A record is a run of lines. `is_whole` says whether the lines so far make one.
std::string without_records(std::string_view text, const TextTest& is_whole, const TextTest& holds_text) {
  std::string kept;
  const char line_break = contains(text, "\n") ? '\n' : '\r';
  for (std::size_t start = 0, end = 0; start < text.size();) {
    const std::size_t line = end;
    end = std::min(text.find(line_break, line), text.size() - 1) + 1;
    if (!is_whole(text.substr(line, end - line)) && end < text.size()) continue;
    const std::string_view record = text.substr(start, end - start);
    kept += holds_text(record) ? line_breaks_of(record) : record;
    start = end;
  }
  return kept;
}

// Empties the innermost record around the text: an object or list that is an item of a list, a member of the outermost
// object, or outermost itself.
std::string without_json_records(std::string_view text, const TextTest& holds_text) {
  std::string kept;
  std::vector<std::size_t> open;
  bool in_string = false;
  bool escaped = false;
  for (const char c : text) {
    kept += c;
    if (in_string) {
      in_string = escaped || c != '"';
      escaped = !escaped && c == '\\';
    } else if (c == '"') {
      in_string = true;
    } else if (c == '{' || c == '[') {
      open.push_back(kept.size() - 1);
    } else if ((c == '}' || c == ']') && !open.empty()) {
      const std::size_t start = open.back();
      open.pop_back();
      const std::string_view inside = std::string_view(kept).substr(start + 1, kept.size() - start - 2);
      if ((open.size() <= 1 || kept[open.back()] == '[') && holds_text(inside))
        kept.replace(start + 1, inside.size(), line_breaks_of(inside));
    }
  }
  return kept;
}

std::string without_text_in(const SourceFile& file, const TextTest& holds_text) {
  const std::string& text = *file.bytes;
  const std::string& format = file.format;
  const auto any_line = [](std::string_view) { return true; };
  if (format == "json") return without_json_records(text, holds_text);
  if (format == "jsonl" || format == "ntriples" || format == "nquads")
    return without_records(text, any_line, holds_text);
  if (format == "csv" || format == "tsv") {
    bool quoted = false;
    const auto closes = [&](std::string_view line) {
      quoted = quoted != (std::ranges::count(line, '"') % 2 == 1);
      return !quoted;
    };
    return without_records(text, closes, holds_text);
  }
  if (format == "turtle" || format == "trig" || format == "datalog")
    return without_records(text, [](std::string_view line) { return trim(line).ends_with('.'); }, holds_text);
  if (format != "markdown" && format != "text") return text;
  // Half a paragraph could say what the whole does not. A table's row stands alone.
  const auto ends_block = [](std::string_view line) {
    return trim(line).empty() || line.find_first_of("|\t") != std::string_view::npos;
  };
  return without_records(text, ends_block, holds_text);
}

// Where the rows cannot be told apart, the whole file goes.
bool erase_from(SourceFile& file, const TextTest& holds_text) {
  std::string kept;
  if (file.as_rows) {
    kept = without_rows(*file.bytes, holds_text);
    if (kept == *file.bytes) return false;
  } else if (holds_text(*file.bytes) || is_packed_within(*file.bytes, holds_text)) {
    kept = without_text_in(file, holds_text);
    const bool stays = kept == *file.bytes || holds_text(kept);
    // Its reader may know the rows, where the text does not show them.
    if (stays) kept = without_rows(extract_of(file, {}).value_or(Extract()).rows, holds_text);
    file.as_rows = stays;
  } else {
    return false;
  }
  file.bytes = std::make_shared<const std::string>(std::move(kept));
  return true;
}

// A word may be cut into runs of different styles.
std::string without_xml_tags(std::string_view xml) {
  std::string text;
  bool in_tag = false;
  for (const char c : xml) {
    if (!in_tag && c != '<') text += c;
    in_tag = c == '<' || (in_tag && c != '>');
  }
  return text;
}

bool is_within_zip(std::string_view bytes, const TextTest& holds_text) {
  Result<ZipArchive> archive = ZipArchive::open(bytes);
  return archive && std::ranges::any_of(archive->names(), [&](const std::string& name) {
           std::string member;
           std::ignore = archive->read(name, [&](std::string_view piece) {
             member += piece;
             return Status();
           });
           return holds_text(member) || holds_text(without_xml_tags(member));
         });
}

// Only its reader can put a PDF's letters in order.
bool is_within_pdf(std::string_view bytes, const TextTest& holds_text) {
  const Result<KnowledgePtr> read = load_from_memory({{"stored.pdf", std::string(bytes)}});
  if (!read) return false;
  const Terms& terms = (*read)->contents().graph.terms;
  std::string text;
  for (std::uint32_t id = Terms().size(); id < terms.size(); ++id) text.append(terms.text(TermId{id})).push_back('\n');
  return holds_text(text);
}

}  // namespace

bool is_packed_within(std::string_view bytes, const TextTest& holds_text) {
  if (bytes.starts_with("PK\3\4")) return is_within_zip(bytes, holds_text);
  if (bytes.starts_with("%PDF")) return is_within_pdf(bytes, holds_text);
  const bool is_database = bytes.starts_with("SQLite format 3");
  if (!is_database && !bytes.starts_with("\x1F\x8B")) return false;
  const SourceFile file{.format = "sqlite", .bytes = std::make_shared<const std::string>(bytes)};
  if (is_database) {
    const std::string rows = rows_of(file).value_or("");
    return without_rows(rows, holds_text) != rows;
  }
  const std::string inner = Input(file, nullptr).all().value_or("");
  return holds_text(inner) || (!inner.starts_with("\x1F\x8B") && is_packed_within(inner, holds_text));
}

Result<std::optional<Redacted>> without_text(std::string_view manifest, const PieceSource& pieces,
                                             const TextTest& holds_text) {
  Sources sources = WARRANT_TRY(unpack_sources(manifest, pieces));
  Redacted redacted;
  for (SourceFile& file : sources.files) {
    // The first format also holds what was never read. Storing only what was read takes that away.
    const auto whole = file.as_rows ? nullptr : file.bytes;
    SourceFile unreadable = file;
    unreadable.as_rows = true;
    unreadable.bytes = std::make_shared<const std::string>();
    file = as_read(file).value_or(std::move(unreadable));
    const bool was_unread =
        whole && *whole != *file.bytes && (holds_text(*whole) || is_packed_within(*whole, holds_text));
    if (erase_from(file, holds_text) || was_unread) redacted.files.push_back(file.name);
  }
  if (redacted.files.empty()) return std::optional<Redacted>();
  redacted.packed = pack_sources(sources);
  return std::optional(std::move(redacted));
}

}  // namespace warrant::knowledge
