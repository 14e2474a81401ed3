// The limits of the AILANG front end. Those of a running program are the machine's.
#pragma once

#include "base/limit.h"

namespace warrant::lang::ail {

inline constexpr Limit kSourceSize{"ail-source-size", 4 * kMiB, "bytes", "split the file into modules"};
inline constexpr Limit kModuleCount{"ail-modules", 500, "modules", "merge some of the modules"};
inline constexpr Limit kErrorCount{"ail-errors", 100, "errors in one file", "fix these and check again"};
// Every pass recurses over syntax and types, so these two bound the native stack.
inline constexpr Limit kSyntaxDepth{"ail-nesting", 1000, "levels", "name inner parts with `let` or a function"};
inline constexpr Limit kTypeDepth{"ail-type-depth", 1000, "levels", "declare a type for the inner part"};
// What a count of nodes finds beyond the levels that were written: the innermost one, and what wraps a script.
inline constexpr std::uint64_t kUnwrittenLevels = 4;
// Inference is exponential at worst. Work is counted for each definition, and size for the whole program.
inline constexpr Limit kTypeWork{"ail-type-work", 20'000'000, "steps", "annotate the types, or split the definition"};
inline constexpr Limit kTypeSize{"ail-type-size", 2'000'000, "parts", "declare a type for the part that repeats"};
inline constexpr Limit kCoverageWork{"ail-match-size", 5'000'000, "steps", "split the match into nested matches"};
inline constexpr Limit kEffectVariables{"ail-effect-variables", 16, "row variables", "share one among callbacks"};
inline constexpr Limit kDepthSetting{"ail-max-depth", 20'000'000, "nested calls",
                                     "choose a lower --max-depth, and use tail calls"};
inline constexpr Limit kDocumentDepth{"ail-document-depth", 256, "levels of XML or YAML", "flatten the document"};
inline constexpr Limit kUnrollDepth{"ail-unroll-depth", 10, "levels", "choose a depth from 1 to 10"};
inline constexpr Limit kProofDepth{"ail-proof-depth", 1200, "nested expressions and calls",
                                   "give the functions that it calls contracts"};
inline constexpr Limit kProofSize{"ail-proof-size", 200'000, "terms",
                                  "split the function, giving each part a contract"};

}  // namespace warrant::lang::ail
