// The stretches of a text that may be names. A remote source cannot be scanned for its names as a
// file can, so it is asked about these. A wrong guess costs a look-up and never decides a verdict.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warrant::knowledge {

struct LooseWord {
  std::string_view text;  // Without the punctuation around it, or a possessive ending.
  char next = ' ';        // The mark that follows it.

  [[nodiscard]] bool is_capitalised() const;
  [[nodiscard]] bool is_function_word() const;  // In any case: "the", "Of", "WAS".
};

std::vector<LooseWord> loose_words(std::string_view text);

// As they stand in the text, with what lies between them.
std::string_view text_of(std::span<const LooseWord> words);

// Every short run of words that could be a name, in the letter cases that a label might have. Sorted.
std::vector<std::string> possible_names(std::span<const LooseWord> words);

// How an IRI may end for a name: "Doctor_Who", "DoctorWho".
std::vector<std::string> local_names(std::string_view name);

}  // namespace warrant::knowledge
