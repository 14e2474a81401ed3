// What the verifier says about a claim: the outcome, each part with its evidence, and each layer.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/object.hpp>

#include "base/terminal.h"

namespace warrant::claims {

enum class Status : std::uint8_t { kVerified, kRejected, kPending };

enum class Reason : std::uint8_t {
  kNone,
  kDecompositionError,
  kContradiction,
  kOntologyGap,
  kNoEvidence,
  kInconsistency,
  kLowConfidence,
  kProtocolError,
  kCrossRepConflict,
  kLaziness,
  kAmbiguity,
  kNotAsserted,
  kOffTopic,
  kStale,
};

enum class PartStatus : std::uint8_t {
  kGrounded,
  kContradicted,
  kUnknown,        // Understood, but the knowledge does not say.
  kNotUnderstood,  // Words that no reading accounts for.
  kNotAsserted,    // In a question, hedge, wish or condition.
  kAmbiguous,
  kStale,  // Once true, but what it rests on has changed since.
};

// The eight layers, in the order in which they run.
enum class Layer : std::uint8_t {
  kDecompose,
  kGrounding,
  kConsistency,
  kProbabilistic,
  kProtocol,
  kCertification,
  kCrossRepresentation,
  kWorkVerification,
};
inline constexpr std::size_t kLayerCount = 8;

// kSkipped had nothing to judge. kOff was turned off by the policy.
enum class Outcome : std::uint8_t { kPassed, kFailed, kSkipped, kOff };

// Subject, relation and value, as people read them.
using TextTriple = std::array<std::string, 3>;

// Byte offsets into the claim; `end` is one past the last byte.
struct TextSpan {
  std::size_t begin = 0;
  std::size_t end = 0;
};

// A stated fact with its place, a derived one with its rule and premises, or a log entry.
struct Evidence {
  TextTriple triple;
  std::string source;
  std::size_t line = 0;
  std::string section;  // The sheet, database table or heading.
  std::string rule;
  std::vector<Evidence> premises;
  std::optional<std::uint64_t> entry;
  bool supplied = false;  // It came with the call, and not from the operator.
};

// Words of a claim, or the words that should stand in their place.
struct Excerpt {
  std::string text;
  TextSpan span;
};

struct Part {
  std::string text;
  TextSpan span;
  PartStatus status = PartStatus::kUnknown;
  // What the words claim. A grounded part has the knowledge's own spelling, so that two wordings
  // of one fact compare equal. All empty when the words were not understood.
  TextTriple triple;
  bool negated = false;
  double confidence = 0;
  std::vector<Evidence> evidence;
  std::string detail;                   // Why it does not hold, and what to change.
  std::vector<std::string> notes;       // What was assumed in reading it.
  std::vector<std::string> candidates;  // What an ambiguous name or date could mean.
  std::string teach;                    // The line of a phrasings file that would teach its words.
  bool contested = false;               // It rests on a fact that the knowledge itself disputes.
  bool hedged_conflict = false;         // Not asserted, but what the hedge wraps is contradicted.
  boost::json::value formula;           // What the words were read as, or null.
  std::string reading;                  // The same in plain words.
  std::optional<Excerpt> correction;    // What would make a contradicted part hold.
};

struct LayerReport {
  Outcome outcome = Outcome::kSkipped;
  double confidence = 1;
  Reason reason = Reason::kNone;  // When it failed.
  std::string detail;
};

struct Verdict {
  Status status = Status::kRejected;
  Reason reason = Reason::kNone;
  std::optional<Layer> failed_at;
  int strength = 0;  // From 0, refuted, to 5, proven.
  double confidence = 0;
  std::string detail;
  std::vector<Part> parts;
  std::vector<Excerpt> unsupported_values;  // Figures and names that come from nowhere.
  std::array<LayerReport, kLayerCount> layers;

  [[nodiscard]] bool verified() const { return status == Status::kVerified; }
  [[nodiscard]] const LayerReport& layer(Layer which) const { return layers.at(static_cast<std::size_t>(which)); }
};

// The names used on the wire.
std::string_view name_of(Status status);
std::string_view name_of(Reason reason);
std::string_view name_of(PartStatus status);
std::string_view name_of(Layer layer);
std::string_view name_of(Outcome outcome);

boost::json::object to_json(const Evidence& evidence);
boost::json::object to_json(const Excerpt& excerpt);
boost::json::object to_json(const Part& part);
boost::json::object to_json(const Verdict& verdict);

// The verdict for people, a few lines for each part. Control characters are neutralised.
std::string render(const Verdict& verdict, const Painter& paint = {});

}  // namespace warrant::claims
