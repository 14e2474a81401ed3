#include "tools/agents/judge.h"

#include <utility>

#include "base/text.h"
#include "knowledge/load.h"
#include "reports/examiner.h"
#include "tools/claims/outcome.h"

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

Result<agents::Question> question_in(const JsonObject& judged) {
  const auto text = [&](std::string_view name) { return std::string(string_at(judged, name).value_or("")); };
  agents::Question question{text("claim"), text("prompt"), text("source")};
  if (const JsonObject* policy = object_at(judged, "policy"))
    question.policy = WARRANT_TRY(claims::Policy::recorded(*policy));
  return question;
}

// `judged` keeps how much of the log the verdict went by, so that a replay sees no more.
Result<claims::Verdict> judge_in_episode(const agents::Question& question, const claims::Verifier& verifier,
                                         const knowledge::Date& day, reports::Examiner& examiner,
                                         std::string_view episode, JsonObject& judged) {
  if (question.source != agents::kRecordSource || episode.empty()) return judge_question(question, verifier, day);
  const auto examination =
      WARRANT_TRY(examiner.examine(episode, question.claim, {.before = integer_at(judged, "log_size")}));
  judged["log_size"] = examination->inquiry().activity().log_size();
  const claims::Verifier record_alone(WARRANT_TRY(knowledge::load({})));
  return record_alone.verify(question.claim, question.policy, examination->verify_options(record_alone));
}

}  // namespace

Result<claims::Verdict> judge_question(const agents::Question& question, const claims::Verifier& verifier,
                                       std::optional<knowledge::Date> day) {
  const claims::VerifyOptions options{.prompt = question.prompt, .now = day};
  if (question.source.empty()) return verifier.verify(question.claim, question.policy, options);
  if (question.source == agents::kRecordSource) {
    return gap("This is grounded in the record of an episode, so the claim must come with that episode's token.");
  }
  if (!verifier.knowledge()->has_source(question.source)) {
    return gap(
        fmt::format("This is grounded in {}, but the operator has loaded no knowledge of that name.", question.source));
  }
  const claims::Verifier narrow = verifier.over(WARRANT_TRY(verifier.knowledge()->only(question.source)));
  return narrow.verify(question.claim, question.policy, options);
}

Result<claims::Verdict> CallJudge::judge(const agents::Question& question) {
  if (!grounds_) grounds_ = live_.current();
  JsonObject judged{{"claim", question.claim},
                    {"prompt", question.prompt},
                    {"source", question.source},
                    {"policy", claims::to_json(question.policy)}};
  claims::Verdict verdict = WARRANT_TRY(
      judge_in_episode(question, grounds_->verifier(), current_day(call_), examiner_, call_.caller().episode, judged));
  judged["verdict"] = claims::to_json(verdict);
  judged_.emplace_back(std::move(judged));
  return verdict;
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
  reports::Examiner examiner(ledger);
  JsonArray verdicts;
  for (const Json& each : *questions) {
    JsonObject judged = each.as_object();
    const agents::Question question = WARRANT_TRY(question_in(judged));
    JsonObject fresh = claims::to_json(WARRANT_TRY(
        judge_in_episode(question, grounds.verifier, grounds.now, examiner, record.invocation.episode, judged)));
    if (!has_same_outcome(judged.at("verdict").as_object(), fresh)) {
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
