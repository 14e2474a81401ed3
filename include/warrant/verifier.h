// Warrant's claim verifier as a library. Link the CMake target warrant::verifier; docs/library.md says more.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace warrant {

// A stated fact with its place, or a derived one with its rule and premises.
struct Evidence {
  std::string subject;
  std::string relation;
  std::string value;
  std::string source;
  std::size_t line = 0;
  std::string rule;
  std::vector<Evidence> premises;
  bool supplied = false;  // It came with the call, in `data` or `messages`.
};

// Words of the text, or those that should stand in their place.
struct Excerpt {
  std::string text;
  std::size_t begin = 0;  // Byte offsets into the text.
  std::size_t end = 0;
};

// One thing that a claim asserts.
struct Part {
  std::string text;
  std::size_t begin = 0;  // Byte offsets into the claim.
  std::size_t end = 0;
  std::string status;  // "grounded", "contradicted", "unknown" and so on.
  std::vector<Evidence> evidence;
  std::string formula;                // What the words were read as, in JSON. Empty if they were not understood.
  std::optional<Excerpt> correction;  // What would make a contradicted part hold.
};

struct Verdict {
  bool verified = false;
  std::string reason;  // Why not, such as "contradiction".
  std::string detail;  // What the claimant should change.
  double confidence = 0;
  std::vector<Part> parts;
  std::string json;                         // All of it, as `warrant verify --json` gives it.
  std::vector<Excerpt> unsupported_values;  // Figures and names that come from nowhere.
  std::vector<std::string> set_aside;       // The tool results that were not used, and why.
};

enum class Decision { kSend, kReview, kBlock };

struct Sentence : Excerpt {
  Decision decision = Decision::kReview;
  std::optional<Verdict> verdict;  // None for a greeting, an offer or the like, which claims nothing.
};

struct ReplyVerdict {
  Decision decision = Decision::kReview;
  std::string detail;
  std::vector<Sentence> sentences;
  std::vector<Excerpt> unsupported_values;
  std::optional<std::string> corrected;  // The whole reply with its wrong values put right.
  std::vector<std::string> set_aside;
  std::string json;
};

struct Computation {
  std::string value;     // In JSON. "null" where the knowledge does not decide it, and `detail` then says why.
  std::string sentence;  // The result in words that verify.
  std::string detail;
  std::vector<Evidence> evidence;
  std::string json;
};

// What comes with one call. An empty member says nothing.
struct Inputs {
  std::string context;   // Earlier text, which says what "it" means and is never evidence.
  std::string now;       // Today, such as "2026-03-01". By default the clock's.
  std::string you;       // The name or id of the row that "you" and "your" mean.
  std::string currency;  // The code of the currency of amounts that state none.
  std::string messages;  // The conversation so far, as JSON. Its tool results are knowledge.
  // Knowledge for this call alone: the name and text of each file.
  std::vector<std::pair<std::string, std::string>> data;
};

// Cheap to copy, and safe to share among threads. It records nothing.
class Verifier {
 public:
  struct Options {
    std::vector<std::string> knowledge;  // As for -k: [NAME=]SOURCE. With none, calls bring their own.
    std::vector<std::string> phrasings;  // Files, as for --phrasings.
    // As for --policy: {"truth.min_confidence", "0.9"}.
    std::vector<std::pair<std::string, std::string>> policy;
    std::string we;  // Whom "we" and "our" mean.
  };

  // These throw std::runtime_error, whose message names the file, the line and the cause.
  explicit Verifier(const std::string& source);
  explicit Verifier(const Options& options);

  // The rest throw std::runtime_error for bad inputs, a malformed formula, and text that is no claim: empty, oversized
  // or not UTF-8. Formulas are JSON.
  [[nodiscard]] Verdict verify(std::string_view claim, std::string_view context = {}) const;
  [[nodiscard]] Verdict check_claim(std::string_view claim, const Inputs& inputs = {}) const;
  [[nodiscard]] Verdict check_formula(std::string_view formula, const Inputs& inputs = {}) const;
  [[nodiscard]] ReplyVerdict check_reply(std::string_view text, const Inputs& inputs = {}) const;
  [[nodiscard]] Computation compute(std::string_view formula, const Inputs& inputs = {}) const;
  // The tables and their columns as JSON, or with a `table` that one in more detail.
  [[nodiscard]] std::string describe_knowledge(std::string_view table = {}, const Inputs& inputs = {}) const;

 private:
  struct Loaded;
  std::shared_ptr<const Loaded> loaded_;
};

}  // namespace warrant
