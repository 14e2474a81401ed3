// Warrant's claim verifier as a library. Link the CMake target warrant::verifier; docs/library.md says more.
#pragma once

#include <cstddef>
#include <memory>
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
};

// One thing that a claim asserts.
struct Part {
  std::string text;
  std::size_t begin = 0;  // Byte offsets into the claim.
  std::size_t end = 0;
  std::string status;  // "grounded", "contradicted", "unknown" and so on.
  std::vector<Evidence> evidence;
};

struct Verdict {
  bool verified = false;
  std::string reason;  // Why not, such as "contradiction".
  std::string detail;  // What the claimant should change.
  double confidence = 0;
  std::vector<Part> parts;
  std::string json;  // All of it, as `warrant verify --json` gives it.
};

// Cheap to copy, and safe to share among threads. It records nothing.
class Verifier {
 public:
  struct Options {
    std::vector<std::string> knowledge;  // As for -k: [NAME=]SOURCE.
    std::vector<std::string> phrasings;  // Files, as for --phrasings.
    // As for --policy: {"truth.min_confidence", "0.9"}.
    std::vector<std::pair<std::string, std::string>> policy;
  };

  // These throw std::runtime_error, whose message names the file, the line and the cause.
  explicit Verifier(const std::string& source);
  explicit Verifier(const Options& options);

  // `context` is earlier text, which says what "it" means and is never evidence.
  // Throws std::runtime_error for text that is no claim: empty, oversized or not UTF-8.
  [[nodiscard]] Verdict verify(std::string_view claim, std::string_view context = {}) const;

 private:
  struct Loaded;
  std::shared_ptr<const Loaded> loaded_;
};

}  // namespace warrant
