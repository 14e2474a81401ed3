// One call with all that came with it: `data`, `messages`, `context`, `now`, `you` and `currency`.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/limit.h"
#include "base/result.h"
#include "claims/replies/reply.h"
#include "claims/verifier.h"

namespace warrant::claims {

inline constexpr Limit kSuppliedSize{"supplied-size", 8 * kMiB, "bytes",
                                     "leave out the oldest messages, or load large data with -k"};
inline constexpr Limit kSuppliedFiles{"supplied-files", 1000, "files", "put rows of one kind into one file"};

struct Inquiry {
  Verifier verifier;  // Over the knowledge of this call alone.
  VerifyOptions options;
  std::set<std::string, std::less<>> supplied;  // The files that came with the call.
  std::vector<std::string> set_aside;           // Each names a tool result that is not used, and says why.

  // `text` is what is to be judged or looked up. Fails for a bad member of `arguments`, but never for a tool result.
  static Result<Inquiry> open(const Verifier& verifier, const JsonObject& arguments, std::string_view text,
                              VerifyOptions options = {});

  // These mark the evidence that came with the call.
  void mark(Verdict& verdict) const;
  void mark(ReplyVerdict& reply) const;
  void mark(JsonObject& answer) const;
};

// Whether the arguments bring knowledge of their own.
bool supplies_knowledge(const JsonObject& arguments);

}  // namespace warrant::claims
