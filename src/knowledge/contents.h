// What a Knowledge is made of. Only knowledge/ and its tests look inside.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/digest.h"
#include "knowledge/graph/graph.h"
#include "knowledge/graph/name_index.h"
#include "knowledge/knowledge.h"
#include "knowledge/load.h"
#include "knowledge/reasoner/reasoner.h"
#include "knowledge/remote/channel.h"
#include "knowledge/sources/source.h"

namespace warrant::knowledge {

// A run of stated facts from one place.
struct Segment {
  std::uint32_t first_fact = 0;
  std::string source;
  std::string part;
};

struct ColumnRelation {
  TermId id = kAny;
  std::vector<std::string> other_labels;
  bool closed = true;
  bool single_valued = true;
  bool identifies = false;
};

struct QuotedSentence {
  TermId key;
  TermId text;
  TermId after;  // The sentence that it leans on, or kAny.
  TermId headings;
  std::uint32_t lead_in;
  std::uint32_t number;  // Its place among the sentences of all documents.
  std::uint32_t paragraph;
  std::uint32_t segment;
  std::uint32_t line;
};

struct FileSummary {
  Digest digest;
  std::size_t facts = 0;
  std::size_t sentences = 0;
};

// The part that grows with the number of files, tables and rules rather than with the facts.
struct Catalog {
  std::vector<FileSummary> files;
  std::vector<Segment> segments;
  std::vector<Table> tables;
  std::vector<std::vector<TermId>> table_rows;  // Sorted.
  std::vector<ColumnRelation> columns;
  std::vector<TermId> relations;  // Sorted.
  std::vector<Rule> rules;
  std::vector<std::string> warnings;
};

// Everything that the cache holds.
struct Index {
  std::shared_ptr<const void> mapping;  // Keeps borrowed arrays alive.
  Graph graph;
  NameIndex names;
  Findings findings;
  Array<QuotedSentence> quotes;  // Sorted by key.
  Catalog catalog;

  void each_array(auto&& visit) {
    graph.each_array(visit);
    names.each_array(visit);
    findings.each_array(visit);
    visit(quotes);
  }
};

struct Contents : Index {
  Contents(Index index, Sources from, LoadOptions how);

  Sources sources;
  LoadOptions options;
  RuleSet rules;
  VocabularyUse vocabulary_use;
  std::vector<TermId> labels;
  std::vector<Relation> relations;  // In the order of catalog.relations.
  std::vector<SourceInfo> source_infos;
  std::vector<std::string> warnings;
  std::string version;

  mutable RecentAnswers recent_answers;
  mutable std::mutex selections_mutex;
  mutable std::map<std::string, KnowledgePtr, std::less<>> selections;
};

// Fills in the bytes. Of a database, they are the selected tables alone.
Status keep_in_memory(SourceFile& file);

// Reads the sources, or maps their cached index.
Result<KnowledgePtr> load_sources(Sources sources, const LoadOptions& options);

}  // namespace warrant::knowledge
