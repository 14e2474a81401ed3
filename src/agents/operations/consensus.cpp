// consensus(ProofWeight): an answer weighs as much as the verified evidence of those who give it.
#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "agents/operations/submissions.h"
#include "base/text.h"

namespace warrant::agents {
namespace {

// The members whose verified answers state the same facts.
struct Camp {
  std::string claim;
  claims::Verdict verdict;
  std::vector<std::string> members;
  std::set<std::string> credentials;
  double weight = 0;
};

double two_places(double number) { return std::round(number * 100) / 100; }

// Saying a fact twice adds nothing.
double proof_weight(const claims::Verdict& verdict) {
  double weight = 0;
  for (const auto& [fact, confidence] : proven_facts(verdict)) weight += confidence;
  return weight;
}

// The agent that holds a member's answer if it has submitted none: itself, or its only slot.
NodeId spokesman(const Tree& tree, NodeId member) {
  if (tree[member].type != Type::kAgent) return is_text(tree[member].type) ? member : kNoNode;
  std::vector<NodeId> slots;
  tree.for_each_child(member, [&](NodeId child) {
    if (tree[child].is_slot() && tree[child].coordination() == nullptr) slots.push_back(child);
  });
  return slots.size() == 1 ? slots.front() : kNoNode;
}

Result<std::optional<Submission>> answer_of(Operation& operation, NodeId member,
                                            const std::vector<Submission>& waiting) {
  const auto given = std::ranges::find(waiting, operation.tree.path(member), &Submission::voice);
  if (given != waiting.end()) return std::optional(*given);
  const NodeId holder = spokesman(operation.tree, member);
  if (holder == kNoNode) return std::optional<Submission>();
  WARRANT_TRY(operation.refresh(holder));
  const Node& node = operation.tree[holder];
  if (node.is_pending()) {
    const std::vector<Submission> own = WARRANT_TRY(submissions_to(operation, holder));
    return own.empty() || node.coordination() != nullptr ? std::nullopt : std::optional(own.back());
  }
  const Result<std::string_view> value = operation.keeper.read(holder);
  if (!value || trim(*value).empty()) return std::optional<Submission>();
  const std::string_view credential = node.dossier ? string_at(node.dossier->stored, "credential").value_or("") : "";
  return std::optional(Submission{.credential = std::string(credential), .claim = std::string(*value)});
}

class Tally {
 public:
  void add(std::string member, const Submission& answer, const claims::Verdict& verdict) {
    const double weight = verdict.verified() ? proof_weight(verdict) : 0;
    answers_.push_back(JsonObject{{"member", member},
                                  {"claim", answer.claim},
                                  {"status", name_of(verdict.status)},
                                  {"weight", two_places(weight)},
                                  {"detail", verdict.detail}});
    if (!verdict.verified()) {
      rejected_ = verdict;
      return;
    }
    auto camp = std::ranges::find_if(camps_, [&](const Camp& each) { return have_same_facts(each.verdict, verdict); });
    if (camp == camps_.end()) camp = camps_.insert(camp, {answer.claim, verdict});
    camp->members.push_back(std::move(member));
    camp->credentials.insert(answer.credential);
    camp->weight += weight;
    total_ += weight;
  }

  void add_silent(std::string member) { silent_.push_back(std::move(member)); }

  Decision conclude(const claims::Policy& policy) {
    std::ranges::sort(camps_, std::greater(), &Camp::weight);
    Decision decision{
        .consensus = {{"method", "ProofWeight"}, {"answers", answers_}, {"silent", json_strings(silent_)}}};
    const auto leave = [&](std::string_view outcome, std::string detail) {
      decision.consensus["outcome"] = outcome;
      decision.verdict = {
          .status = claims::Status::kPending, .strength = outcome == "contested" ? 1 : 2, .detail = std::move(detail)};
      return decision;
    };
    if (answers_.size() <= silent_.size()) {
      return leave("too_few", fmt::format("More than half of the members must answer. There is nothing yet from {}.",
                                          join_in_words(silent_)));
    }
    if (camps_.empty()) {
      decision.consensus["outcome"] = "unsupported";
      decision.verdict = rejected_;
      return decision;
    }
    const Camp& first = camps_.front();
    const double share = two_places(first.weight / total_);
    decision.consensus["share"] = share;
    // Wording moves a confidence by a few hundredths, which must not decide between two answers.
    if (camps_.size() > 1 && first.weight - camps_[1].weight < 0.5) {
      return leave("contested", "The answer is contested: it is a tie, since different answers have as much evidence.");
    }
    if (share < policy.min_agreement_ratio) {
      return leave("contested", fmt::format("The answer is contested: the strongest has {} of the evidence, and "
                                            "truth.min_agreement_ratio asks for {}.",
                                            share, policy.min_agreement_ratio));
    }
    decision.consensus["outcome"] = "agreed";
    decision.consensus["agreeing"] = json_strings(first.members);
    decision.claim = first.claim;
    decision.verdict = first.verdict;
    decision.credentials = first.credentials.size();
    return decision;
  }

 private:
  JsonArray answers_;
  std::vector<std::string> silent_;
  std::vector<Camp> camps_;
  claims::Verdict rejected_;
  double total_ = 0;
};

}  // namespace

Result<Decision> gather(Operation& operation, NodeId slot, const std::vector<Submission>& waiting) {
  Node& node = operation.tree[slot];
  if (node.open_dossier().members.empty()) {
    return refuse("the task of `{}` could not be posted; an error agent says why", operation.tree.path(slot));
  }
  const std::string knowledge = operation.world.options.knowledge_version();
  Tally tally;
  for (const NodeId member : node.dossier->members) {
    const std::optional<Submission> answer = WARRANT_TRY(answer_of(operation, member, waiting));
    if (!answer) {
      tally.add_silent(operation.tree.handle(member));
      continue;
    }
    const Result<claims::Verdict> verdict = operation.judge(operation.world.question(node, answer->claim));
    tally.add(operation.tree.handle(member), *answer,
              verdict ? *verdict
                      : claims::Verdict{.reason = claims::Reason::kProtocolError, .detail = verdict.error().message});
  }
  Decision decision = tally.conclude(node.scope->semantics->policy);
  decision.knowledge = knowledge;
  return decision;
}

}  // namespace warrant::agents
