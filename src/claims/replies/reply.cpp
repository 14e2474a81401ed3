#include "claims/replies/reply.h"

#include <algorithm>
#include <utility>

#include "base/json.h"
#include "base/text.h"
#include "base/unicode.h"
#include "claims/limits.h"
#include "claims/replies/answer.h"

namespace warrant::claims {
namespace {

Decision decision_for(const Verifier::Sentence& sentence) {
  if (sentence.courtesy || sentence.verdict.verified()) return Decision::kSend;
  const auto conflicts = [](const Part& part) {
    return part.status == PartStatus::kContradicted || part.hedged_conflict;
  };
  return std::ranges::any_of(sentence.verdict.parts, conflicts) ? Decision::kBlock : Decision::kReview;
}

Colour colour_for(Decision decision) {
  if (decision == Decision::kSend) return Colour::kGreen;
  return decision == Decision::kBlock ? Colour::kRed : Colour::kYellow;
}

// A paragraph break of the same length takes the place of `span`, so that the spans of the rest stay right.
std::string blanked(std::string_view text, TextSpan span) {
  return std::string(text).replace(span.begin, span.end - span.begin, span.end - span.begin, '\n');
}

// A smile claims nothing, and ends a sentence as well as a full stop does. A tick or a thumb may agree, so those stay.
std::string without_smiles(std::string text) {
  for (const std::string_view smile : {"😊", "🙂", "😀", "😃", "😄", "👋", "🙏"}) {
    text = replace_all(text, smile, std::string(smile.size(), '\n'));
  }
  return text;
}

// The place after the name in "Yes, Kofi.", if that is whom "you" means. Any other name would say something.
std::size_t after_address(std::string_view text, std::size_t at, std::string_view you) {
  const std::size_t end = std::min(text.find_first_of(".,!\n", at), text.size());
  const std::string_view name = trim(text.substr(at, end - at));
  const bool is_theirs = !name.empty() && (you == name || you.starts_with(std::string(name) + " "));
  return is_theirs ? std::min(end + 1, text.size()) : at;
}

// What decided the reply: the details of its gravest sentences.
std::string reply_detail(const ReplyVerdict& reply) {
  if (reply.decision == Decision::kSend) return "Every sentence is verified or claims nothing.";
  std::vector<std::string_view> details;
  for (const Verifier::Sentence& sentence : reply.sentences) {
    if (decision_for(sentence) == reply.decision) details.push_back(sentence.verdict.detail);
  }
  return join(details, " ");
}

Result<ReplyVerdict> judge_reply(const Verifier& verifier, std::string_view text, const VerifyOptions& options,
                                 const Policy& policy) {
  const std::string_view context = options.context;
  if (trim(text).empty()) return fail("the reply is empty");
  WARRANT_TRY(kClaimSize.check(std::max(text.size(), context.size())));
  if (!is_valid_utf8(text) || !is_valid_utf8(context)) return fail("the reply or its context is not valid UTF-8");
  const std::string plain = without_smiles(std::string(text));
  std::optional<OpeningAnswer> answer = opening_answer(verifier, plain);
  if (answer) answer->with_punctuation.end = after_address(plain, answer->with_punctuation.end, options.you);
  const std::string rest = answer ? blanked(plain, answer->with_punctuation) : plain;
  ReplyVerdict reply;
  if (!trim(rest).empty()) {
    reply.sentences = WARRANT_TRY(verifier.verify_sentences(rest, policy, options));
  }
  // A "Yes" agrees with what was asked wherever it stands.
  for (Verifier::Sentence& sentence : reply.sentences) {
    std::optional<OpeningAnswer> later = sentence.courtesy ? opening_answer(verifier, sentence.text) : std::nullopt;
    if (!later) continue;
    later->span = {later->span.begin + sentence.span.begin, later->span.end + sentence.span.begin};
    sentence = judge_answer(verifier, text, *later, options, reply.sentences, policy);
  }
  if (answer) reply.sentences.push_back(judge_answer(verifier, text, *answer, options, reply.sentences, policy));
  if (reply.sentences.empty()) return fail("the reply has no words");
  std::ranges::sort(reply.sentences, {}, [](const Verifier::Sentence& each) { return each.span.begin; });
  for (const auto& sentence : reply.sentences) reply.decision = std::max(reply.decision, decision_for(sentence));
  return reply;
}

// Nothing if no part has a correction.
std::optional<std::string> with_corrections(std::string_view text, const ReplyVerdict& reply) {
  std::string mended;
  std::size_t done = 0;
  for (const Verifier::Sentence& sentence : reply.sentences) {
    for (const Part& part : sentence.verdict.parts) {
      if (!part.correction || part.correction->span.begin < done || part.correction->span.end > text.size()) continue;
      mended.append(text.substr(done, part.correction->span.begin - done)).append(part.correction->text);
      done = part.correction->span.end;
    }
  }
  return done == 0 ? std::nullopt : std::optional(mended.append(text.substr(done)));
}

}  // namespace

Result<ReplyVerdict> check_reply(const Verifier& verifier, std::string_view text, const VerifyOptions& options,
                                 const Policy& policy) {
  ReplyVerdict reply = WARRANT_TRY(judge_reply(verifier, text, options, policy));
  // A remote source would be asked again, and its answers would no longer replay.
  if (reply.decision != Decision::kBlock || verifier.knowledge()->has_remote_sources()) return reply;
  std::optional<std::string> mended = with_corrections(text, reply);
  const Result<ReplyVerdict> again = mended ? judge_reply(verifier, *mended, options, policy) : reply;
  if (again && again->decision != Decision::kBlock) reply.corrected = std::move(mended);
  return reply;
}

std::string_view name_of(Decision decision) {
  if (decision == Decision::kSend) return "send";
  return decision == Decision::kBlock ? "block" : "review";
}

JsonObject to_json(const ReplyVerdict& reply) {
  JsonArray sentences;
  for (const Verifier::Sentence& sentence : reply.sentences) {
    JsonObject json;
    json["text"] = sentence.text;
    json["span"] = JsonArray{sentence.span.begin, sentence.span.end};
    json["decision"] = name_of(decision_for(sentence));
    JsonObject verdict = sentence.courtesy ? JsonObject{{"status", "courtesy"}} : to_json(sentence.verdict);
    for (auto& member : verdict) json[member.key()] = std::move(member.value());
    sentences.emplace_back(std::move(json));
  }
  JsonObject json;
  json["decision"] = name_of(reply.decision);
  json["detail"] = reply_detail(reply);
  JsonArray unsupported;
  for (const Verifier::Sentence& sentence : reply.sentences) {
    for (const Excerpt& value : sentence.verdict.unsupported_values)
      unsupported.emplace_back(JsonObject{{"text", value.text}, {"span", JsonArray{value.span.begin, value.span.end}}});
  }
  json["unsupported_values"] = std::move(unsupported);
  if (reply.corrected) json["corrected"] = *reply.corrected;
  json["sentences"] = std::move(sentences);
  return json;
}

std::string render(const ReplyVerdict& reply, const Painter& paint) {
  std::string out = paint(colour_for(reply.decision), name_of(reply.decision)) + "\n";
  for (const Verifier::Sentence& sentence : reply.sentences) {
    out += "\n" + paint(Colour::kBold, terminal_safe(sentence.text)) + "\n";
    out += sentence.courtesy ? paint(Colour::kDim, "courtesy") + "\n" : render(sentence.verdict, paint);
  }
  if (reply.corrected)
    out += "\n" + paint(Colour::kGreen, "corrected") + "\n" + terminal_safe(trim(*reply.corrected)) + "\n";
  return out;
}

}  // namespace warrant::claims
