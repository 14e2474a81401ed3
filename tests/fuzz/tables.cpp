// Tables and the other files of knowledge. The heading is the file's name, with any options.
#include "fuzz/fuzz.h"
#include "knowledge/load.h"
#include "knowledge/stored/pack.h"

namespace warrant::fuzz {

void try_input(std::string_view input) {
  const auto [name, bytes] = split_heading(input);
  const auto loaded = knowledge::load_from_memory({{std::string(name), std::string(bytes)}});
  // What a verdict has used must load again when it is replayed.
  if (loaded) must(knowledge::unpack(must(knowledge::pack(**loaded))));
}

}  // namespace warrant::fuzz
