#include "knowledge/sources/source.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <map>
#include <thread>
#include <utility>

#include "base/clock.h"
#include "base/text.h"
#include "knowledge/limits.h"

namespace warrant::knowledge {
namespace {

constexpr auto kExtensions = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"csv", "csv"},        {"tsv", "tsv"},         {"tab", "tsv"},       {"psv", "csv"},           {"json", "json"},
    {"jsonl", "jsonl"},    {"ndjson", "jsonl"},    {"xlsx", "xlsx"},     {"xlsm", "xlsx"},         {"sqlite", "sqlite"},
    {"sqlite3", "sqlite"}, {"db", "sqlite"},       {"md", "markdown"},   {"markdown", "markdown"}, {"txt", "text"},
    {"text", "text"},      {"ttl", "turtle"},      {"nt", "ntriples"},   {"nq", "nquads"},         {"trig", "trig"},
    {"rdf", "rdfxml"},     {"owl", "rdfxml"},      {"xml", "xml"},       {"yaml", "yaml"},         {"yml", "yaml"},
    {"dl", "datalog"},     {"datalog", "datalog"}, {"rules", "datalog"}, {"html", "html"},         {"htm", "html"},
    {"docx", "docx"},      {"pdf", "pdf"},
});

template <typename T>
Result<T> option_choice(std::string_view key, std::string_view value, const std::map<std::string, T>& choices) {
  if (const auto found = choices.find(to_lower(value)); found != choices.end()) return found->second;
  std::vector<std::string> names;
  names.reserve(choices.size());
  for (const auto& choice : choices) names.push_back(choice.first);
  return fail("the option {} takes {}, not \"{}\"", key, join_in_words(names, "or"), value);
}

Status set_option(SourceOptions& options, std::string_view key, std::string_view value) {
  if (key == "format") {
    options.format = to_lower(value);
  } else if (key == "delimiter") {
    options.delimiter = WARRANT_TRY(
        option_choice<char>(key, value, {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"pipe", '|'}}));
  } else if (key == "decimal") {
    options.decimal = WARRANT_TRY(
        option_choice<DecimalMark>(key, value, {{"point", DecimalMark::kPoint}, {"comma", DecimalMark::kComma}}));
  } else if (key == "dates") {
    options.dates = WARRANT_TRY(
        option_choice<DateOrder>(key, value, {{"dmy", DateOrder::kDayFirst}, {"mdy", DateOrder::kMonthFirst}}));
  } else if (key == "amounts") {
    options.minor_amounts = WARRANT_TRY(option_choice<bool>(key, value, {{"minor", true}, {"major", false}}));
  } else if (key == "years") {
    const std::int64_t year = parse_integer(value).value_or(0);
    if (year < 1000 || year > 9900)
      return fail("the option years takes the first of a hundred years, such as 1930, not \"{}\"", value);
    options.first_year = static_cast<int>(year);
  } else if (key == "totals") {
    options.finds_totals = WARRANT_TRY(option_choice<bool>(key, value, {{"apart", true}, {"rows", false}}));
  } else if (key == "header") {
    const std::int64_t line = parse_integer(value).value_or(0);
    if (line < 1 || line > UINT32_MAX) return fail("the option header takes a line number, not \"{}\"", value);
    options.header = static_cast<std::uint32_t>(line);
  } else if (key == "key") {
    for (const std::string_view column : split(value, ',')) options.key.emplace_back(trim(column));
  } else if (key == "table" || key == "sheet") {
    options.table = value;
  } else if (key == "base") {
    options.base = value;
  } else if (key == "sketch") {
    options.sketch = value;
  } else if (key == "timeout") {
    const auto duration = parse_duration(value);
    if (!duration || duration->count() <= 0 || *duration > std::chrono::hours(1)) {
      return fail("the option timeout takes a time up to an hour, such as 500ms or 10s, not \"{}\"", value);
    }
    options.timeout = *duration;
  } else {
    return fail(
        "unknown option \"{}\"; there are format, delimiter, decimal, dates, years, amounts, totals, header, key, "
        "table, sheet, base, sketch and timeout",
        key);
  }
  return {};
}

bool path_exists(std::string_view path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

std::string default_source_name(std::string_view location) {
  while (location.size() > 1 && location.ends_with('/')) location.remove_suffix(1);
  const std::string name = Path(location).filename();
  return name.substr(0, name.find('.', 1));
}

// File times tick coarsely. Once a tick has passed, a further write is sure to change the stamp.
std::int64_t settled_time(const timespec& time) {
  constexpr std::chrono::milliseconds kTick(12);
  const auto changed = std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  const auto age = std::chrono::system_clock::now().time_since_epoch() - changed;
  if (age > -kTick && age < kTick) std::this_thread::sleep_for(kTick - age);
  return changed.count();
}

std::string stamp_of(const struct stat& status) {
  return fmt::format("{} {} {}.{} {}", status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                     settled_time(status.st_ctim));
}

Status add_file(Sources& sources, const SourceSpec& spec, const Path& path, std::string name) {
  struct stat status = {};
  if (::stat(path.c_str(), &status) != 0) return fail_errno(path.native());
  std::error_code ignored;
  SourceFile file{.source = spec.name,
                  .name = std::move(name),
                  .path = std::filesystem::absolute(path, ignored),
                  .options = spec.options,
                  .size = static_cast<std::uint64_t>(status.st_size),
                  .is_regular = S_ISREG(status.st_mode)};
  file.format = WARRANT_TRY(format_of(file.name, spec.options));
  if (file.is_regular) file.stamp = stamp_of(status);
  // Readers touch the write-ahead log as well, so only what was written to it counts.
  if (file.format == "sqlite" && ::stat((path.native() + "-wal").c_str(), &status) == 0 && status.st_size != 0) {
    file.stamp += fmt::format(" {} {}", status.st_size, settled_time(status.st_mtim));
  }
  sources.files.push_back(std::move(file));
  return kFileCount.check(sources.files.size());
}

// Hidden files, an office program's lock files and links are not part of a folder.
Status add_folder(Sources& sources, const SourceSpec& spec) {
  std::vector<Path> paths;
  std::vector<std::string> passed_over;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(spec.location, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name.starts_with("~$")) {
      entry.disable_recursion_pending();
    } else if (const auto type = entry->symlink_status(error).type();
               type == std::filesystem::file_type::regular && format_of(name, spec.options)) {
      paths.push_back(entry->path());
      WARRANT_TRY(kFileCount.check(paths.size()));
    } else if (type != std::filesystem::file_type::directory) {
      passed_over.push_back(name);
    }
  }
  if (error) return fail("{}: {}", spec.location, error.message());
  if (paths.empty()) return fail("{}: the folder holds no knowledge file", spec.location);
  if (!passed_over.empty()) {
    sources.warnings.push_back(fmt::format(
        "{}: passed over {}, such as {}", spec.location,
        count_of(passed_over.size(), "link or file of an unknown format", "links or files of unknown formats"),
        std::ranges::min(passed_over)));
  }
  std::ranges::sort(paths);
  for (const Path& path : paths) {
    WARRANT_TRY(add_file(sources, spec, path, path.lexically_relative(spec.location)));
    sources.files.back().may_be_empty = paths.size() > 1;
  }
  return {};
}

}  // namespace

Result<SourceOptions> SourceOptions::parse(std::string_view text) {
  SourceOptions options{.text = std::string(text)};
  for (const std::string_view option : split(text, '&')) {
    if (option.empty()) continue;
    const std::size_t equals = std::min(option.find('='), option.size());
    WARRANT_TRY(set_option(options, option.substr(0, equals), option.substr(std::min(equals + 1, option.size()))));
  }
  return options;
}

Result<SourceSpec> SourceSpec::parse(std::string_view text) {
  SourceSpec spec{.text = std::string(text)};
  const auto in_name = [](char c) { return is_alnum(c) || c == '_' || c == '-'; };
  const std::string_view name(text.begin(), std::ranges::find_if_not(text, in_name));
  if (!name.empty() && text.substr(name.size()).starts_with('=') && !path_exists(text)) {
    spec.name = name;
    text.remove_prefix(name.size() + 1);
  }
  if (text.starts_with("http://") || text.starts_with("https://")) spec.kind = Kind::kSparql;
  if (text.starts_with("unix:")) {
    spec.kind = Kind::kSocket;
    text.remove_prefix(std::string_view("unix:").size());
  }
  // A URL's own "?" belongs to the endpoint.
  const std::size_t mark = text.find(spec.kind == Kind::kSparql ? '#' : '?');
  if (mark != std::string_view::npos && !path_exists(text)) {
    Result<SourceOptions> options = SourceOptions::parse(text.substr(mark + 1));
    if (!options) return fail("{}: {}", text.substr(0, mark), options.error().message);
    spec.options = std::move(*options);
    text = text.substr(0, mark);
  }
  if (text.empty()) return fail("\"{}\" names no source: write [NAME=]FILE, FOLDER, unix:PATH or a URL", spec.text);
  spec.location = text;
  if (spec.name.empty()) spec.name = default_source_name(text.substr(0, text.find('?')));
  return spec;
}

Result<Sources> Sources::find(std::span<const std::string> specs) {
  Sources sources;
  for (const std::string& text : specs) {
    SourceSpec spec = WARRANT_TRY(SourceSpec::parse(text));
    std::error_code ignored;
    if (spec.kind != SourceSpec::Kind::kPath) {
      sources.remotes.push_back(std::move(spec));
    } else if (std::filesystem::is_directory(spec.location, ignored)) {
      WARRANT_TRY(add_folder(sources, spec));
    } else {
      WARRANT_TRY(add_file(sources, spec, spec.location, Path(spec.location).filename()));
    }
  }
  return sources;
}

Status Sources::add_from_memory(std::string_view spec, std::string bytes) {
  const SourceSpec parsed = WARRANT_TRY(SourceSpec::parse(spec));
  SourceFile file{.source = parsed.name, .name = parsed.location, .options = parsed.options, .size = bytes.size()};
  file.format = WARRANT_TRY(format_of(file.name, file.options));
  file.bytes = std::make_shared<const std::string>(std::move(bytes));
  files.push_back(std::move(file));
  return {};
}

std::uint64_t Sources::total_size() const {
  std::uint64_t total = 0;
  for (const SourceFile& file : files) total += file.size;
  return total;
}

std::string Sources::stamp() const {
  std::string stamps;
  for (const SourceFile& file : files) stamps += fmt::format("{} {}\n", file.path.native(), file.stamp);
  return stamps;
}

Result<std::string> format_of(std::string_view name, const SourceOptions& options) {
  std::string extension = to_lower(name);
  if (extension.ends_with(".gz")) extension.resize(extension.size() - 3);
  extension = options.format.empty() ? extension.substr(extension.rfind('.') + 1) : options.format;
  for (const auto& [known, format] : kExtensions) {
    if (extension == known || extension == format) return std::string(format);
  }
  if (extension == "xls" || extension == "ods" || extension == "numbers") {
    return fail("{}: this kind of spreadsheet is not read; save it as xlsx or CSV", name);
  }
  if (extension == "doc" || extension == "odt" || extension == "rtf" || extension == "pages") {
    return fail("{}: this kind of document is not read; save it as docx, HTML or text", name);
  }
  return fail(
      "{}: unknown format; add ?format= with csv, tsv, json, jsonl, yaml, xml, xlsx, sqlite, markdown, "
      "text, html, docx, pdf, turtle, ntriples, nquads, trig, rdfxml or datalog",
      name);
}

}  // namespace warrant::knowledge
