// Every limit on what is read, reasoned and fetched.
#pragma once

#include "base/limit.h"

namespace warrant::knowledge {

inline constexpr Limit kDocumentSize{"knowledge-file-size", kGiB, "bytes",
                                     "split the file, or convert it to N-Triples"};
inline constexpr Limit kFileCount{"knowledge-files", 10'000, "files", "name a smaller folder, or join the files"};
inline constexpr Limit kInflation{"inflation", 200, "times the packed size",
                                  "unpack the file yourself if you trust it"};
// Any archive may grow to this size, however small it is.
inline constexpr std::uint64_t kFreeInflation = 16 * kMiB;
inline constexpr Limit kFactCount{"knowledge-facts", 500'000'000, "facts",
                                  "keep them in a triple store and give its SPARQL endpoint"};
inline constexpr Limit kTermText{"knowledge-text", 3 * kGiB, "bytes of names and values",
                                 "keep them in a triple store and give its SPARQL endpoint"};
inline constexpr Limit kStatementSize{"statement-size", 64 * kMiB, "bytes",
                                      "shorten the value, or look for a missing closing quote"};
inline constexpr Limit kStoredKnowledge{"stored-knowledge", 512 * kMiB, "bytes",
                                        "serve less, if verdicts must be replayed"};
inline constexpr Limit kUnendedLineWait{"unended-line-wait", 60, "seconds", "end the last line with a line break"};
inline constexpr Limit kShortenedFileWait{"shortened-file-wait", 30, "seconds",
                                          "move the finished file into its place"};
inline constexpr Limit kNesting{"knowledge-nesting", 256, "levels", "flatten the structure"};
inline constexpr Limit kColumnCount{"table-columns", 16'384, "columns",
                                    "put things in rows and their properties in columns"};
inline constexpr Limit kTableCount{"stacked-tables", 200, "tables in one file or sheet", "give them one header"};
inline constexpr Limit kCellCount{"table-cells", 50'000'000, "cells",
                                  "split the table, or delete stray cells far outside it"};
inline constexpr Limit kDatabaseSteps{"database-steps", 50'000'000, "steps beyond those that read cells",
                                      "store the view's rows in a table"};

inline constexpr Limit kRuleSize{"rule-size", 64, "premises", "split the rule or the list"};
// Both grow with the knowledge; see reasoning_budget().
inline constexpr Limit kDerivedFacts{
    "derived-facts", 5'000'000, "facts",
    "narrow the rule, or declare the relation owl:TransitiveProperty, which stores no closure"};
inline constexpr Limit kReasoningSteps{"reasoning-steps", 200'000'000, "steps",
                                       "give the rule's premises a variable in common"};

inline constexpr Limit kRemoteAnswerSize{"remote-answer-size", 16 * kMiB, "bytes", "ask about something more specific"};
inline constexpr Limit kRemoteFacts{"remote-facts", 10'000, "facts for one query", "ask about something more specific"};
inline constexpr Limit kRemoteWords{"remote-words", 2000, "words", "check the text in smaller parts"};
inline constexpr Limit kRemoteGuesses{"socket-triples", 20'000, "triples", "use shorter sentences, or ask in parts"};
inline constexpr Limit kRemoteRounds{"remote-depth", 500, "links in a row", "store the closure in the triple store"};
inline constexpr Limit kSocketRequestSize{"socket-request-size", 16 * kMiB, "bytes", "ask in parts"};
inline constexpr Limit kSocketClients{"socket-clients", 512, "connections", "close those that are idle"};

}  // namespace warrant::knowledge
