// Where readers put what they find.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.h"
#include "knowledge/contents.h"
#include "knowledge/limits.h"
#include "knowledge/tables/grid.h"
#include "knowledge/tables/sheet.h"

namespace warrant::knowledge {

// Readers start a message with "line N: " where they know it, and this puts the file before it.
Failure failure_in(std::string_view file, const Error& error);

// The sheets or tables to read: the one that the options name, or all.
Result<std::vector<std::string>> chosen_tables(std::vector<std::string> names, const SourceOptions& options);

class Sink {
 public:
  struct RuleFile {
    std::size_t file;
    std::string text;
  };

  Sink(Index& index, const Sources& sources) : index_(index), sources_(sources) {
    index.catalog.files.resize(sources.files.size());
  }

  // What follows comes from this file, and from this sheet, table or heading within it.
  void begin(std::size_t file, std::string part = {});

  Status state(const Triple& triple, std::uint32_t line) {
    if (index_.graph.size() >= kFactCount.value) return kFactCount.refuse();
    if (terms().text_bytes() > kTermText.value) return kTermText.refuse();
    index_.graph.state(triple, line);
    ++index_.catalog.files[file_].facts;
    return {};
  }
  // Of its origin only the line is used.
  void add_sentence(const Sentence& sentence);
  // Tables may refer to one another and rules to anything, so both wait until all files are read.
  void add_table(Grid grid);
  void add_sheet(Sheet sheet);
  // From now on tables go there, and sheets to sheets(), just as their reader found them.
  void divert_tables(std::vector<Grid>& grids) { diverted_ = &grids; }
  // The first table of the file whose layout could not be read.
  [[nodiscard]] const Status& table_status() const { return table_status_; }
  void add_rules(std::string text) { rule_files_.push_back({file_, std::move(text)}); }
  void warn(std::string_view message);

  // Recorded knowledge has loaded before, and must not be refused now. But a replay must set aside the same tool
  // results as the call did.
  [[nodiscard]] bool is_recorded() const { return sources_.offline && !sources_.files.back().is_supplied; }
  [[nodiscard]] Terms& terms() { return index_.graph.terms; }
  [[nodiscard]] const Sources& sources() const { return sources_; }
  [[nodiscard]] Index& index() { return index_; }
  [[nodiscard]] std::size_t file_number() const { return file_; }
  [[nodiscard]] const SourceFile& file() const { return sources_.files[file_]; }
  [[nodiscard]] std::vector<Sheet>& sheets() { return sheets_; }
  [[nodiscard]] const std::vector<RuleFile>& rule_files() const { return rule_files_; }

 private:
  Index& index_;
  const Sources& sources_;
  std::size_t file_ = 0;
  std::vector<Sheet> sheets_;
  Status table_status_;
  std::vector<Grid>* diverted_ = nullptr;
  std::vector<RuleFile> rule_files_;
};

}  // namespace warrant::knowledge
