// WordNet, as the build compiled it: one sorted table in the binary, searched in place.
#pragma once

#include <optional>
#include <string_view>

namespace warrant::claims {

// The lists are separated by spaces. A word in `irregular` or `kin` starts with its part of speech, one of "nvar".
struct DictionaryEntry {
  // How often it is each part of speech, on a logarithmic scale from 1 to 9, or 0 for never.
  int noun = 0;
  int verb = 0;
  int adjective = 0;
  int adverb = 0;
  bool common = false;  // Some sense is written in lower case.
  bool person = false;
  bool place = false;          // The name of one.
  std::string_view irregular;  // What it is an irregular form of.
  std::string_view kin;        // Derivations: "invent" for "inventor".
  std::string_view noun_senses;
  std::string_view verb_sense;
  std::string_view above;    // Senses that its first one, or what it names, is a kind of.
  std::string_view aliases;  // Other names after "=", and after "~" those that it is the adjective of.
};

// `key` is in lower case, with '_' between words.
std::optional<DictionaryEntry> look_up(std::string_view key);

}  // namespace warrant::claims
