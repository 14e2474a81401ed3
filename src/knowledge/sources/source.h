// What `-k` names: specs, their options, and the files behind them.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/digest.h"
#include "base/file.h"
#include "base/result.h"
#include "knowledge/values/date.h"
#include "knowledge/values/decimal.h"

namespace warrant::knowledge {

// What follows the "?" of a spec. Each settles something that is otherwise inferred.
struct SourceOptions {
  std::string text;  // As given.
  std::string format;
  std::optional<char> delimiter;
  std::optional<DecimalMark> decimal;
  std::optional<DateOrder> dates;
  std::optional<bool> minor_amounts;  // Whether money is counted in cents or the like.
  std::optional<int> first_year;      // Of the hundred that a year of two digits may be.
  bool finds_totals = true;
  std::uint32_t header = 0;  // The line of the header.
  std::vector<std::string> key;
  std::string table;
  std::string base;
  std::string sketch;
  std::chrono::milliseconds timeout = std::chrono::seconds(5);

  static Result<SourceOptions> parse(std::string_view text);
};

struct SourceSpec {
  enum class Kind : std::uint8_t { kPath, kSocket, kSparql };

  std::string text;  // As given.
  Kind kind = Kind::kPath;
  std::string name;
  std::string location;
  SourceOptions options;

  static Result<SourceSpec> parse(std::string_view text);
};

// The format of a file that stands for the answers of a remote source.
inline constexpr std::string_view kFetchedFormat = "fetched";

struct Extent {
  std::uint64_t bytes = 0;
  std::uint64_t lines = 0;  // 0 if they were not counted.
};

struct SourceFile {
  std::string source;  // The name of its spec.
  std::string name;    // What evidence cites: the file's name, or its path within a folder.
  Path path;           // Empty for a file that came from memory.
  SourceOptions options;
  std::string format;
  std::uint64_t size = 0;
  std::string stamp;  // Changes whenever the file does.
  bool is_regular = true;
  bool may_be_empty = false;  // As one of many in a folder.
  bool is_supplied = false;   // It came with a call. SuppliedFile explains the next two.
  bool is_partial = false;
  bool after_change = false;
  Extent awaited;  // Of a file on disk that is partial for having lost its end: what it had when it was whole.

  std::shared_ptr<const std::string> bytes;  // Null until read, and after that for a large file.
  std::optional<Digest> digest;              // Once read.
  bool as_rows = false;  // `bytes` are not the file's own, but its tables as knowledge/stored/rows.h writes them.
};

class Sink;

struct Sources {
  std::vector<SourceFile> files;
  std::vector<SourceSpec> remotes;
  std::vector<std::string> warnings;
  bool offline = false;      // For a replay, which must not ask a remote source again.
  std::string column_rules;  // In a form that tells one version from another. load_sources() sets it.
  std::function<Status(Sink&)> before_reading;  // Adds what comes from no file's bytes.

  // Opens folders and looks at each file, but reads none.
  static Result<Sources> find(std::span<const std::string> specs);
  Status add_from_memory(std::string_view spec, std::string bytes);

  [[nodiscard]] std::uint64_t total_size() const;
  [[nodiscard]] std::string stamp() const;
};

// From the `format` option, else the extension before any ".gz".
Result<std::string> format_of(std::string_view name, const SourceOptions& options);

}  // namespace warrant::knowledge
