// Judges claims against one version of the knowledge. A verdict follows from the claim, the
// knowledge, the phrasings and the policy, and from nothing else.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "claims/phrasings.h"
#include "claims/policy.h"
#include "claims/verdict.h"
#include "knowledge/knowledge.h"
#include "knowledge/remote/transcript.h"

namespace warrant::claims {

// A source that reads sentences in its own way, such as the record of an episode. It gets each
// sentence that the knowledge does not ground, and returns parts that account for all its words,
// with spans relative to the sentence, or nothing to decline.
using Witness = std::function<std::optional<std::vector<Part>>(std::string_view sentence)>;

// The eighth layer, which is skipped without one.
using WorkCheck = std::function<LayerReport(std::string_view claim, std::span<const Part> parts, const Policy& policy)>;

// A tool call of the conversation, on which a claim such as "I've cancelled your order" may rest.
struct Action {
  std::string tool;
  std::vector<std::string> arguments;  // The scalar values.
  std::string source;                  // The file that holds its result. Empty if that was set aside.
  bool succeeded = false;
};

struct VerifyOptions {
  std::string prompt;                  // A slot's question. A true claim about something else is off_topic.
  std::string context;                 // Earlier text. It resolves "it" and is never evidence.
  std::optional<knowledge::Date> now;  // Today, for tense and "next Friday". By default the clock's.
  std::string you;                     // The row that "you" and "your" mean, by name or id.
  std::string currency;                // The code of the currency of amounts that state none.
  std::vector<Action> actions;         // In the order of the calls.
  Witness witness;
  WorkCheck work_check;
  std::optional<std::string>
      from_user;  // Their part of the context, if known. The assistant's own words trace no value.
};

class Catalog;
struct Domain;
class Evaluator;

// Cheap to make and to copy, and safe to share among threads. To judge by one source alone, use
// `over(knowledge->only(name))`.
class Verifier {
 public:
  explicit Verifier(const knowledge::KnowledgePtr& knowledge, Phrasings phrasings = {});

  // Fails only for a text that is no claim: empty, oversized or not UTF-8.
  [[nodiscard]] Result<Verdict> verify(std::string_view claim, const Policy& policy = {},
                                       const VerifyOptions& options = {}) const;
  [[nodiscard]] Result<Verdict> verify_triples(std::span<const TextTriple> triples, const Policy& policy = {},
                                               const VerifyOptions& options = {}) const;

  // A verdict for each sentence, in order; "it" may refer to an earlier one. All spans are
  // offsets into `text`, which may be Markdown.
  struct Sentence {
    std::string text;
    TextSpan span;
    bool courtesy = false;  // A greeting or the like, which claims nothing and has no verdict.
    Verdict verdict;
  };
  [[nodiscard]] Result<std::vector<Sentence>> verify_sentences(std::string_view text, const Policy& policy = {},
                                                               const VerifyOptions& options = {}) const;

  // With the same phrasings and transcript.
  [[nodiscard]] Verifier over(const knowledge::KnowledgePtr& other) const;
  // A copy, for one thread, that writes the answers of remote sources there or replays them from there.
  [[nodiscard]] Verifier with_transcript(std::shared_ptr<knowledge::Transcript> transcript) const;
  [[nodiscard]] knowledge::Transcript* transcript() const { return transcript_.get(); }

  [[nodiscard]] const knowledge::KnowledgePtr& knowledge() const;
  [[nodiscard]] const Phrasings& phrasings() const;
  [[nodiscard]] const Domain& domain() const { return *domain_; }
  [[nodiscard]] const Catalog& catalog() const;
  [[nodiscard]] const Evaluator& evaluator() const;

 private:
  std::shared_ptr<const Domain> domain_;
  std::shared_ptr<knowledge::Transcript> transcript_;
};

}  // namespace warrant::claims
