#include "tools/agents/judge.h"

#include <utility>

#include "base/text.h"
#include "knowledge/load.h"

namespace warrant::tools {
namespace {

constexpr std::string_view kQuestionsKind = "warrant/questions/v1";

claims::Verdict gap(std::string detail) {
  claims::Verdict verdict{
      .reason = claims::Reason::kOntologyGap, .failed_at = claims::Layer::kGrounding, .detail = std::move(detail)};
  verdict.layers.at(static_cast<std::size_t>(claims::Layer::kGrounding)) = {claims::Outcome::kFailed, 0, verdict.reason,
                                                                            verdict.detail};
  return verdict;
}

claims::Verdict no_episode() {
  return gap("This is grounded in the record of an episode, so the claim must come with that episode's token.");
}

Result<agents::Question> question_in(const JsonObject& judged) {
  const auto text = [&](std::string_view name) { return std::string(string_at(judged, name).value_or("")); };
  agents::Question question{text("claim"), text("prompt"), text("source")};
  if (question.source == agents::kRecordSource) {
    return fail("the claim was judged against the record itself; `warrant verify --episode` judges it as of today");
  }
  if (const JsonObject* policy = object_at(judged, "policy")) {
    for (const auto& setting : *policy) WARRANT_TRY(question.policy.set(setting.key(), setting.value()));
  }
  return question;
}

}  // namespace

Result<claims::Verdict> judge_question(const agents::Question& question, const claims::Verifier& verifier) {
  const claims::VerifyOptions options{.prompt = question.prompt};
  if (question.source.empty()) return verifier.verify(question.claim, question.policy, options);
  if (question.source == agents::kRecordSource) return no_episode();
  if (!verifier.knowledge()->has_source(question.source)) {
    return gap(
        fmt::format("This is grounded in {}, but the operator has loaded no knowledge of that name.", question.source));
  }
  const claims::Verifier narrow(WARRANT_TRY(verifier.knowledge()->only(question.source)), verifier.phrasings());
  return narrow.verify(question.claim, question.policy, options);
}

Result<claims::Verdict> CallJudge::judge(const agents::Question& question) {
  if (!grounds_) grounds_ = live_.current();
  claims::Verdict verdict =
      WARRANT_TRY(question.source == agents::kRecordSource ? judge_by_record(question)
                                                           : judge_question(question, grounds_->verifier()));
  judged_.push_back(JsonObject{{"claim", question.claim},
                               {"prompt", question.prompt},
                               {"source", question.source},
                               {"policy", claims::to_json(question.policy)},
                               {"verdict", claims::to_json(verdict)}});
  return verdict;
}

Result<claims::Verdict> CallJudge::judge_by_record(const agents::Question& question) {
  if (!record_ || call_.caller().episode.empty()) return no_episode();
  const claims::VerifyOptions options = WARRANT_TRY(record_(call_, question.policy));
  return claims::Verifier(WARRANT_TRY(knowledge::load({}))).verify(question.claim, question.policy, options);
}

Status CallJudge::keep() {
  if (judged_.empty()) return {};
  call_.attach("questions", ledger::Object::of(kQuestionsKind, to_canonical_json(JsonObject{{"questions", judged_}})));
  return grounds_->keep(call_);
}

Result<broker::Replayed> replay_questions(const ledger::Ledger& ledger, const ledger::Record& record) {
  const RecordedGrounds grounds = WARRANT_TRY(RecordedGrounds::read(ledger, record));
  const ledger::Object* kept = record.attachment("questions");
  const JsonObject content = kept == nullptr ? JsonObject() : WARRANT_TRY(ledger.json(*kept));
  const JsonArray* questions = array_at(content, "questions");
  if (questions == nullptr) return fail("entry {} does not say which claims it judged", record.entry.index);

  broker::Replayed replayed = WARRANT_TRY(grounds.compare(ledger, record, {}));
  JsonArray verdicts;
  for (const Json& each : *questions) {
    const JsonObject& judged = each.as_object();
    const agents::Question question = WARRANT_TRY(question_in(judged));
    JsonObject fresh = claims::to_json(WARRANT_TRY(judge_question(question, grounds.verifier)));
    if (to_canonical_json(fresh) != to_canonical_json(judged.at("verdict"))) {
      replayed.same = false;
      replayed.detail += fmt::format("\nThe verdicts on claim {} differ.", verdicts.size() + 1);
    }
    fresh["claim"] = question.claim;
    verdicts.emplace_back(std::move(fresh));
  }
  replayed.output = verdicts.size() == 1 ? verdicts.front().get_object() : JsonObject{{"verdicts", verdicts}};
  return replayed;
}

}  // namespace warrant::tools
