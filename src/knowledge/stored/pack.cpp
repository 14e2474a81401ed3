#include "knowledge/stored/pack.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "base/json.h"
#include "knowledge/contents.h"
#include "knowledge/limits.h"
#include "knowledge/remote/address.h"
#include "knowledge/sources/input.h"
#include "knowledge/stored/pieces.h"
#include "knowledge/stored/rows.h"

namespace warrant::knowledge {
namespace {

constexpr std::string_view kPackFormat = "warrant-knowledge-2";
constexpr std::string_view kWholeFilesMagic = "warrant-knowledge-1\n";

// The others say their own encoding, or are not text.
constexpr auto kPlainTextFormats = std::to_array<std::string_view>(
    {"csv", "tsv", "json", "jsonl", "markdown", "text", "yaml", "datalog", "turtle", "trig", "ntriples", "nquads"});

Failure damaged_pack() { return fail("the recorded knowledge is damaged, or from a later release"); }

bool may_be_read_in_part(const SourceFile& file) {
  const bool holds_records = file.format.starts_with("json") || file.format == "yaml" || file.format == "xml";
  return file.format == "sqlite" || file.format == "xlsx" || (holds_records && !file.options.table.empty());
}

// These also hold what no reader sees, such as comments, deleted text, scripts, pictures and their authors' names.
bool has_more_than_its_text(const SourceFile& file) {
  return !file.as_rows && (file.format == "docx" || file.format == "pdf" || file.format == "html");
}

bool may_hold_tables(const SourceFile& file) {
  constexpr auto kGraphs =
      std::to_array<std::string_view>({"turtle", "trig", "ntriples", "nquads", "rdfxml", "datalog"});
  return std::ranges::count(kGraphs, file.format) == 0;
}

std::string listed_text(const Json& entry, std::string_view key) {
  return std::string(entry.is_object() ? string_at(entry.get_object(), key).value_or("") : "");
}

std::size_t listed_count(const Json& entry, std::string_view key) {
  return static_cast<std::size_t>(entry.is_object() ? integer_at(entry.get_object(), key).value_or(-1) : -1);
}

Result<Sources> listed_sources(const JsonObject& list, const std::function<Result<std::string>(const Json&)>& content) {
  const JsonArray* const files = array_at(list, "files");
  const JsonArray* const remotes = array_at(list, "remotes");
  if (files == nullptr || remotes == nullptr) return damaged_pack();
  Sources sources{.offline = true};
  for (const Json& entry : *files) {
    SourceFile file{.source = listed_text(entry, "source"), .name = listed_text(entry, "name"), .may_be_empty = true};
    file.options = WARRANT_TRY(SourceOptions::parse(listed_text(entry, "options")));
    file.format = WARRANT_TRY(format_of(file.name, file.options));
    file.as_rows = listed_text(entry, "form") == "rows";
    file.is_partial = entry.is_object() && entry.get_object().contains("partial");
    file.bytes = std::make_shared<const std::string>(WARRANT_TRY(content(entry)));
    file.size = file.bytes->size();
    sources.files.push_back(std::move(file));
  }
  for (const Json& entry : *remotes) {
    sources.remotes.push_back(WARRANT_TRY(SourceSpec::parse(listed_text(entry, "spec"))));
    sources.remotes.back().name = listed_text(entry, "source");
  }
  return sources;
}

Result<Sources> whole_files(std::string_view packed) {
  const std::size_t list_end = packed.find('\n');
  const Json list = parse_json(packed.substr(0, list_end)).value_or(Json());
  if (list_end == std::string_view::npos || !list.is_object()) return damaged_pack();
  packed.remove_prefix(list_end + 1);
  return listed_sources(list.get_object(), [&](const Json& entry) -> Result<std::string> {
    const std::size_t size = listed_count(entry, "size");
    if (size > packed.size()) return damaged_pack();
    return std::string(std::exchange(packed, packed.substr(size)).substr(0, size));
  });
}

}  // namespace

Result<SourceFile> as_read(SourceFile file, std::span<const ColumnRule> rules) {
  Extract extract;
  if (has_more_than_its_text(file) || (may_hold_tables(file) && std::ranges::any_of(rules, &ColumnRule::is_private)))
    extract = WARRANT_TRY(extract_of(file, rules));
  std::string content;
  if (has_more_than_its_text(file) || extract.has_withheld) {
    content = std::move(extract.rows);
    file.as_rows = true;
  } else if (file.as_rows) {
    return file;
  } else if (may_be_read_in_part(file)) {
    content = WARRANT_TRY(rows_of(file));
    file.as_rows = true;
  } else {
    content = WARRANT_TRY(Input(file, nullptr).all());
    if (std::ranges::count(kPlainTextFormats, file.format) != 0) {
      if (auto text = decode_text(content, LegacyText::kReadAsWindows1252)) content = *std::move(text);
    }
  }
  file.size = content.size();
  file.bytes = std::make_shared<const std::string>(std::move(content));
  return file;
}

Packed pack_sources(const Sources& sources) {
  Packed packed;
  JsonArray files;
  JsonArray refs;
  for (const SourceFile& file : sources.files) {
    std::vector<std::string> pieces = cut_into_pieces(*file.bytes);
    files.push_back(JsonObject{{"source", file.source},
                               {"name", file.name},
                               {"options", file.options.text},
                               {"form", file.as_rows ? "rows" : "file"},
                               {"pieces", pieces.size()}});
    if (file.is_partial) files.back().get_object()["partial"] = true;
    for (std::string& piece : pieces) {
      refs.emplace_back(sha256(piece).ref());
      packed.pieces.push_back(std::move(piece));
    }
  }
  JsonArray remotes;
  for (const SourceSpec& remote : sources.remotes)
    remotes.push_back(JsonObject{{"source", remote.name}, {"spec", public_spec(remote)}});
  packed.manifest =
      to_json(JsonObject{{"format", kPackFormat}, {"files", files}, {"remotes", remotes}, {"pieces", refs}});
  return packed;
}

Result<Packed> pack(const Knowledge& knowledge) {
  Sources sources = knowledge.contents().sources;
  WARRANT_TRY(kStoredKnowledge.check(sources.total_size()));
  for (SourceFile& file : sources.files) {
    if (!file.bytes) {
      WARRANT_TRY(keep_in_memory(file));
      if (sha256(*file.bytes) != file.digest) return fail("{} has changed since it was loaded", file.name);
    }
    file = WARRANT_TRY(as_read(std::move(file), knowledge.contents().options.column_rules));
  }
  return pack_sources(sources);
}

Result<Sources> unpack_sources(std::string_view manifest, const PieceSource& pieces) {
  if (manifest.starts_with(kWholeFilesMagic)) return whole_files(manifest.substr(kWholeFilesMagic.size()));
  const Json list = parse_json(manifest).value_or(Json());
  if (listed_text(list, "format") != kPackFormat) return damaged_pack();
  const std::vector<std::string> refs = strings_at(list.get_object(), "pieces");
  std::size_t next = 0;
  return listed_sources(list.get_object(), [&](const Json& entry) -> Result<std::string> {
    std::string content;
    for (std::size_t left = listed_count(entry, "pieces"); left > 0; --left) {
      const auto hash = next < refs.size() ? Digest::from_ref(refs[next++]) : std::nullopt;
      if (!hash) return damaged_pack();
      WARRANT_TRY(append_piece(content, *WARRANT_TRY(pieces(*hash))));
    }
    return content;
  });
}

Result<KnowledgePtr> unpack(std::string_view manifest, const PieceSource& pieces, const LoadOptions& options) {
  return load_sources(WARRANT_TRY(unpack_sources(manifest, pieces)), options);
}

Result<KnowledgePtr> unpack(const Packed& packed) {
  std::map<Digest, std::string_view> by_hash;
  for (const std::string& piece : packed.pieces) by_hash.emplace(sha256(piece), piece);
  return unpack(packed.manifest, [&](const Digest& hash) -> Result<std::shared_ptr<const std::string>> {
    if (!by_hash.contains(hash)) return damaged_pack();
    return std::make_shared<const std::string>(by_hash.at(hash));
  });
}

}  // namespace warrant::knowledge
