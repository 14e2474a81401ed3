// Fetching from each kind of remote source the facts that bear on a text.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "knowledge/knowledge.h"
#include "knowledge/remote/channel.h"
#include "knowledge/remote/statement.h"

namespace warrant::knowledge {

// Subject, relation and value, in words.
using WordTriple = std::array<std::string, 3>;

// What is to be judged: a text, or triples.
struct Question {
  std::string text;
  std::span<const WordTriple> triples;
};

struct Fetched {
  std::vector<Statement> statements;
  std::vector<std::string> remarks;  // What it hinted at that is no evidence.
};

// `local` may hold the axioms that say which links are worth following.
Result<Fetched> fetch_from_sparql(Channel& channel, std::string_view text, const Knowledge& local);

// Through the sketch first, if the source has one.
Result<Fetched> fetch_from_socket(const SourceSpec& remote, Conversation& conversation, const Question& question);

}  // namespace warrant::knowledge
