// Reads a sentence clause by clause, and gives each clause what it leaves out.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "claims/reading/reading.h"

namespace warrant::claims {

enum class Mood : std::uint8_t {
  kAsserted,
  kDenied,   // "It is not true that ..."
  kHedged,   // Also a condition, a report or an open alternative.
  kGranted,  // A question or an offer takes it for granted.
  kTalk,     // It claims nothing.
};

struct ReadClause {
  TextSpan span;
  std::vector<Reading> readings;  // None for talk.
  Mood mood = Mood::kAsserted;
};

struct ReadSentence {
  std::vector<ReadClause> clauses;
  TextSpan hedge;        // The word that keeps it from asserting, if one does.
  TextSpan alternative;  // An "or". Its clauses hold if all of them do, and are otherwise left open.
  bool is_question = false;
  bool is_title = false;  // A heading or lead-in.
};

enum class Use : std::uint8_t {
  kSentence,
  kHeading,
  kContext,  // It only says what later text is about.
};

ReadSentence read_sentence(const Vocabulary& vocabulary, std::string_view text, std::vector<Item> items, Use use,
                           Discourse& discourse);

}  // namespace warrant::claims
