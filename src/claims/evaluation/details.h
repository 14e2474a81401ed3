// Why a claim fails or is unknown, in words.
#pragma once

#include <string>

#include "claims/evaluation/run.h"
#include "claims/verdict.h"

namespace warrant::claims::evaluation {

// A comparison, state or class, as it is claimed of one member.
struct Atom {
  Node* node = nullptr;
  Member member;
  bool negated = false;
};

// Writes the detail, candidates and `teach` of a claim that does not hold. Gives the first atom that is false.
Atom explain(Run& run, Node& claim, Part& part);

// The same for a value or set that is not known.
void explain(Run& run, const Doubt& doubt, Part& part);

std::string name_of(const Run& run, Member member);

// What a literal says, in the unit of the value that it is held against: "130 USD".
std::string as_said(const Run& run, const Literal& literal, const Datum& against);

}  // namespace warrant::claims::evaluation
