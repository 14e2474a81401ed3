// The claims that wait in a slot, one for each voice, and the freezing of one of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "agents/operations/operation.h"

namespace warrant::agents {

inline constexpr std::string_view kClaimSpace = "claim";

struct Submission {
  std::string voice;  // the credential or, in a `coordinate`, the member's path
  std::string credential;
  std::string claim;
  std::uint64_t version = 0;
};

std::string submission_key(const World& world, NodeId slot, std::string_view voice);
// Oldest first.
Result<std::vector<Submission>> submissions_to(Operation& operation, NodeId slot);
// The request runs again if the voice has made another claim meanwhile.
void withdraw(Operation& operation, NodeId slot, const Submission& submission);

// The distinct facts that have evidence, each with its confidence. Two wordings of a claim have the same keys.
std::map<std::string, double> proven_facts(const claims::Verdict& verdict);
bool have_same_facts(const claims::Verdict& a, const claims::Verdict& b);

// A verdict on its way to the client.
struct Decision {
  std::string claim;
  claims::Verdict verdict;
  std::string knowledge;
  std::size_t credentials = 1;  // that submitted the same facts
  JsonObject consensus;         // of a `coordinate`
};

// Freezes the slot if the claim is verified and has voices enough, and gives the reply.
Result<JsonObject> decide(Operation& operation, NodeId slot, Decision decision, const std::vector<Submission>& waiting);

// Weighs the members' answers to a `coordinate`.
Result<Decision> gather(Operation& operation, NodeId slot, const std::vector<Submission>& waiting);

}  // namespace warrant::agents
