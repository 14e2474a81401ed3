// Cues grouped into mentions of things, verbs, and the small words between them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reports/reading/lexicon.h"

namespace warrant::reports {

// "All 3 new tests", "the `parse` helper", "a.py".
struct Mention {
  claims::TextSpan span;
  Kind kind = Kind::kNone;   // Of its head. kNone for "3" and "all".
  Kind inner = Kind::kNone;  // Of a noun before the head: the "test" of "test changes".
  Kind name_kind = Kind::kNone;
  std::string name;
  bool name_is_last = false;       // "the test `a`", as against "the `a` test".
  std::vector<std::string> words;  // Which of its kind: "unit", and any that we do not know.
  std::string_view sign;
  Senses senses;
  Deed state = Deed::kNone;  // "failing tests"
  std::optional<std::int64_t> count;
  std::optional<std::int64_t> total;
  bool is_percent = false;
  bool is_coined = false;  // Its last unknown word is no English.
  bool is_duration = false;
  bool accounted = false;  // A statement says all that it does.

  [[nodiscard]] bool has(Sense sense) const { return senses.has(sense); }
  // Whether it names a file itself, and not something in or for one.
  [[nodiscard]] bool is_file() const {
    return name_kind == Kind::kPath &&
           (name_is_last || is_among(kind, Kind::kFile, Kind::kTestFile, Kind::kCode, Kind::kProgram));
  }
  [[nodiscard]] bool is_symbol() const {
    return is_among(name_kind, Kind::kSymbol, Kind::kTestName) && (name_is_last || kind == Kind::kFunction);
  }
  [[nodiscard]] bool is_tests() const { return kind == Kind::kTests || kind == Kind::kSuite; }
  // Something that can be run, and pass.
  [[nodiscard]] bool is_trial() const {
    return is_tests() || name_kind == Kind::kCommand || (kind >= Kind::kTypes && kind <= Kind::kCheck) ||
           kind == Kind::kTestName || kind == Kind::kCi;
  }
  [[nodiscard]] bool is_none() const { return has(Sense::kNo) || count == 0; }
};
using Mentions = std::vector<Mention>;

struct Phrase {
  enum class Part : std::uint8_t { kMention, kVerb, kAuxiliary, kAdverb, kPreposition, kLink };

  Part part = Part::kAdverb;
  claims::TextSpan span;
  Senses senses;
  Verb verb;
  Mention mention;
};

std::vector<Phrase> phrases_of(std::span<const Cue> cues);

}  // namespace warrant::reports
