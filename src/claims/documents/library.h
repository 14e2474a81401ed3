// The sentences of all documents, found by their words and read when they are first needed.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "claims/documents/passage.h"

namespace warrant::claims::prose {

// A source sentence with what it says.
struct Source {
  knowledge::Sentence sentence;
  const Voice* voice = nullptr;
  std::vector<Passage> passages;
};
using SourcePtr = std::shared_ptr<const Source>;

// Safe to share among threads.
class Library {
 public:
  explicit Library(const knowledge::Knowledge& knowledge);

  // The sentences that share most with these terms, the nearest first.
  [[nodiscard]] std::vector<SourcePtr> near(TermSpan terms) const;
  [[nodiscard]] SourcePtr source(std::uint32_t number) const;

 private:
  struct Page {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
    std::string_view title;
    std::shared_ptr<const Voice> voice;
    const knowledge::Table* table = nullptr;  // If the sentences are its cells.
  };

  void add_page(std::uint32_t first, std::uint32_t end);
  void add_table(const knowledge::Knowledge& knowledge, const knowledge::Table& table);
  [[nodiscard]] std::vector<Passage> read(const Page& page, std::uint32_t number) const;

  std::vector<knowledge::Sentence> sentences_;
  std::deque<std::string> cell_texts_;
  std::vector<Page> pages_;
  std::unordered_map<std::string, std::vector<std::uint32_t>> by_stem_;

  mutable std::mutex mutex_;
  mutable std::unordered_map<std::uint32_t, SourcePtr> read_;
};

}  // namespace warrant::claims::prose
