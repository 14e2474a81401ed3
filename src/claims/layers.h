// The eight layers, which turn the parts of a claim into its verdict.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "claims/policy.h"
#include "claims/verifier.h"

namespace warrant::claims {

// The contradiction that a part would be, if its words left no doubt.
struct Suspicion {
  Part part;
  knowledge::TermId row = knowledge::kAny;  // Where it is about one.
  bool names_its_column = false;
};

// A part of a verdict, with the terms that it is about.
struct Judged {
  Part part;
  knowledge::Triple about;
  bool incidental = false;  // It cannot carry a claim by itself.
  bool has_rivals = false;  // Its best readings disagree.
  std::optional<Suspicion> suspicion;
  TextSpan blamed;              // In a contradiction by a table: the value that makes it false.
  bool is_plainly_put = false;  // The words of that clause say by themselves what the value is.
};

// What was read from a claim.
struct Decomposed {
  std::vector<Judged> parts;
  bool is_prose = false;   // Some of it had to be cut, unlike a triple or a quotation.
  std::string unreadable;  // Why some of it is no English sentence.
  std::string off_topic;   // Why it does not answer its prompt.
};

Verdict run_layers(std::string_view claim, Decomposed decomposed, const Policy& policy, const WorkCheck& work_check);

}  // namespace warrant::claims
