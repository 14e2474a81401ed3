// Cuts a sentence at its commas, conjunctions, relative pronouns and brackets.
#pragma once

#include <cstdint>
#include <vector>

#include "claims/reading/clause.h"

namespace warrant::claims {

struct Piece {
  // What stands before it.
  enum class Joint : std::uint8_t {
    kStart,
    kComma,
    kAnd,
    kOr,
    kBut,
    kBecause,
    kColon,
    kRelative,
    kWhose,
    kWhere,
    kAside,
    kAfterAside
  };
  enum class Shape : std::uint8_t {
    kClause,     // It has a subject and a verb.
    kPredicate,  // It opens with its verb.
    kPhrase,     // It has no verb of its own.
  };

  Joint joint = Joint::kStart;
  Shape shape = Shape::kPhrase;
  std::vector<Item> items;
  std::vector<Item> opening;  // The items of the joint.
};

std::vector<Piece> pieces_of(const std::vector<Item>& items);

}  // namespace warrant::claims
