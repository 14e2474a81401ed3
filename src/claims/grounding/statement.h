// One thing that a claim says, in the knowledge's own terms, and what the knowledge makes of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "claims/grounding/values.h"
#include "claims/matching/domain.h"
#include "claims/matching/paths.h"
#include "claims/verdict.h"

namespace warrant::claims {

struct Statement {
  enum class Kind : std::uint8_t {
    kFact,        // The subject has one of `objects` as a value, or the number or date that `said` states.
    kFlag,        // A yes/no relation says yes.
    kSome,        // It has a value, and not "none".
    kClass,       // It is one of the class in `objects`.
    kIdentity,    // It is the thing in `objects`.
    kComparison,  // Its value is below, at or above that of the thing in `objects`.
    kQualifier,   // `said` is in its own name, after a comma or in brackets.
    kEpithet,     // It is called `said` in passing, which fits what is known but is no fact.
  };

  Kind kind = Kind::kFact;
  TermId subject = kAny;  // kAny for a name that the knowledge lacks.
  const RelationSense* sense = nullptr;
  Few<TermId> objects;
  MentionPtr said;
  MentionPtr said_subject;
  bool negated = false;
  bool loose = false;  // See Fit::loose.
  int order = 0;       // kComparison
};

struct Finding {
  Truth truth = Truth::kUnknown;  // Of the statement as it was made, with its negation.
  double confidence = 1;
  Few<knowledge::Fact> facts;  // What says so, or what the subject has instead.
  std::optional<knowledge::Conflict> conflict;
  TermId object = kAny;     // The value that agreed.
  bool comparable = false;  // The subject has values of the stated sort.
  bool assumed_unit = false;
  std::string note;
};

// kThorough also asks the reasoner whether the statement would cause a contradiction.
enum class Effort : std::uint8_t { kQuick, kThorough };

Finding examine(const Domain& domain, const Statement& statement, Effort effort);

// A part of a verdict, with the terms that it is about.
struct Judged {
  Part part;
  knowledge::Triple about;
  bool incidental = false;  // It cannot carry a claim by itself.
};

// All but the text and span.
Judged judge(const Domain& domain, const Statement& statement, const Finding& finding, double confidence);

Evidence evidence_for(const knowledge::Knowledge& knowledge, const knowledge::Fact& fact);

}  // namespace warrant::claims
