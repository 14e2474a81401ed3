#include "claims/replies/answer.h"

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "claims/confidence.h"
#include "claims/english/courtesies.h"
#include "claims/english/lexicon.h"
#include "claims/english/tokens.h"
#include "claims/english/word.h"
#include "claims/layout/segments.h"

namespace warrant::claims {
namespace {

// An answer comes early, and a question that one word answers is short.
constexpr std::size_t kLatestAnswer = 200;
constexpr std::size_t kLongestQuestion = 40;

// The phrases of the line `label: a, b` of lib/english/answers.txt.
std::vector<std::string_view> answer_phrases(std::string_view label) {
  std::vector<std::string_view> phrases;
  for (const std::string_view line : lexicon_lines("answers.txt")) {
    if (!line.starts_with(label) || !line.substr(label.size()).starts_with(':')) continue;
    for (const std::string_view phrase : split(line.substr(label.size() + 1), ',')) phrases.push_back(trim(phrase));
  }
  return phrases;
}

struct AnswerWords {
  std::vector<std::string_view> yes = answer_phrases("yes");
  std::vector<std::string_view> no = answer_phrases("no");
  std::vector<std::string_view> ready = answer_phrases("ready");
  std::vector<std::string_view> echoes_of_yes = answer_phrases("after yes");
  std::vector<std::string_view> echoes_of_no = answer_phrases("after no");
  std::vector<std::string_view> auxiliaries = answer_phrases("auxiliary");
  std::vector<std::string_view> open_questions = answer_phrases("open question");
  std::vector<std::string_view> offers = answer_phrases("offer");
  std::vector<std::string_view> asking = answer_phrases("asking");
  std::vector<std::string_view> tags = answer_phrases("tag");
};

const AnswerWords& answer_words() {
  static const AnswerWords kWords;
  return kWords;
}

// The length of `phrase` at the start of `text`, in any case and with either apostrophe, or 0.
std::size_t phrase_length(std::string_view text, std::string_view phrase) {
  constexpr std::string_view kCurled = "’";
  std::size_t at = 0;
  for (const char wanted : phrase) {
    if (wanted == '\'' && text.substr(at).starts_with(kCurled)) {
      at += kCurled.size();
    } else if (at < text.size() && to_lower(text[at]) == wanted) {
      ++at;
    } else {
      return 0;
    }
  }
  return at < text.size() && is_alnum(text[at]) ? 0 : at;
}

bool opens_with_any(std::string_view text, std::span<const std::string_view> phrases) {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) { return phrase_length(text, phrase) > 0; });
}

// Where the next clause starts if one ends at `at`.
std::optional<std::size_t> after_clause_end(std::string_view text, std::size_t at) {
  if (trim(text.substr(at)).empty()) return text.size();
  for (const std::string_view mark : {",", ".", "!", ";", "\n", "\r", " - ", "—", " —", " –"}) {
    if (!text.substr(at).starts_with(mark)) continue;
    const std::size_t next = std::min(text.find_first_not_of('!', at + mark.size()), text.size());
    // "No. 5" is a name.
    const std::string_view rest = trim(text.substr(next));
    if (mark == "." && !rest.empty() && is_digit(rest.front())) return std::nullopt;
    return next;
  }
  return std::nullopt;
}

// Extends the answer over one of `phrases`, if that is the whole of the clause at `at`.
bool take_clause(std::string_view text, std::size_t at, std::span<const std::string_view> phrases,
                 OpeningAnswer& answer) {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) {
    const std::size_t length = phrase_length(text.substr(at), phrase);
    const auto next = length == 0 ? std::nullopt : after_clause_end(text, at + length);
    if (!next) return false;
    answer.span.end = at + length;
    answer.with_punctuation.end = *next;
    return true;
  });
}

std::optional<OpeningAnswer> answer_at(std::string_view text, std::size_t at) {
  using Kind = OpeningAnswer::Kind;
  const AnswerWords& words = answer_words();
  OpeningAnswer answer{.span = {at, at}, .with_punctuation = {at, at}};
  if (take_clause(text, at, words.no, answer)) {
    answer.kind = Kind::kNo;
  } else if (take_clause(text, at, words.ready, answer)) {
    answer.kind = Kind::kReadiness;
  } else if (!take_clause(text, at, words.yes, answer)) {
    return std::nullopt;
  }
  const std::size_t next = std::min(text.find_first_not_of(' ', answer.with_punctuation.end), text.size());
  const bool echoed =
      take_clause(text, next, answer.kind == Kind::kNo ? words.echoes_of_no : words.echoes_of_yes, answer);
  if (echoed && answer.kind == Kind::kReadiness) answer.kind = Kind::kYes;
  return answer;
}

bool is_all_courtesy(const Verifier& verifier, std::string_view text) {
  return std::ranges::all_of(segments_of(text, *verifier.knowledge()), [&](const Segment& segment) {
    const TextSpan rest = without_courtesies(text, segment.span, verifier.phrasings());
    return rest.begin == rest.end;
  });
}

// The sentence that the reply answers: the last question, else the last sentence, without its greeting.
struct Question {
  std::string_view text;
  std::string_view earlier;  // To which its "it" may refer.
  bool is_asked = false;     // It has a question mark, and no figure that it could put forward.
  bool is_alone = true;      // With two questions, nobody can tell which one a "Yes" is for.
};

Question question_in(const Verifier& verifier, std::string_view context) {
  const std::size_t mark = context.rfind('?');
  const std::string_view asked = context.substr(0, std::min(mark, context.find_last_not_of(".! \r\n") + 1));
  std::size_t begin = 0;
  for (const std::string_view stop : {". ", "! ", "? ", "\n"}) {
    // "Does Dr. Sarr ..." is one sentence.
    const std::size_t at = asked.rfind(stop);
    const std::string_view before = asked.substr(0, at == std::string_view::npos ? 0 : at);
    if (at != std::string_view::npos && !word_for(to_lower(before.substr(before.rfind(' ') + 1)))->has(Tag::kTitle))
      begin = std::max(begin, at + stop.size());
  }
  const std::size_t comma = asked.find(", ", begin);
  if (comma != std::string_view::npos && is_all_courtesy(verifier, asked.substr(begin, comma - begin)))
    begin = comma + 2;
  return {trim(asked.substr(begin)), asked.substr(0, begin),
          mark != std::string_view::npos && std::ranges::none_of(asked.substr(begin), is_digit), !contains(asked, "?")};
}

// The statements that a question may ask about. "Is the tent in stock" gives one for each place where its subject could
// end; only the right one is English.
std::vector<std::string> statements_for(std::string_view question, bool is_asked) {
  if (const std::size_t comma = question.rfind(", "); comma != std::string_view::npos) {
    const std::string_view tag = question.substr(comma + 2);
    const auto is_tag = [&](std::string_view each) { return phrase_length(tag, each) == tag.size(); };
    if (std::ranges::any_of(answer_words().tags, is_tag)) return {std::string(question.substr(0, comma))};
  }
  if (!opens_with_any(question, answer_words().auxiliaries))
    return is_asked ? std::vector<std::string>() : std::vector{std::string(question)};
  std::vector<std::string_view> words = split_words(question);
  if (words.size() > kLongestQuestion) return {};
  const std::string auxiliary = to_lower(words.front());
  words.front() = auxiliary;
  std::ranges::replace(words, std::string_view("you"), std::string_view("we"));
  std::ranges::replace(words, std::string_view("your"), std::string_view("our"));
  std::vector<std::string> statements;
  for (std::size_t at = 1; at + 1 < words.size(); ++at) {
    std::swap(words[at - 1], words[at]);
    // No subject has a verb in it, or ends in "the".
    const Role before = word_for(to_lower(words[at - 1]))->role;
    if (before == Role::kHave || before == Role::kBe) break;
    if (before != Role::kDefinite && before != Role::kIndefinite) statements.push_back(join(words, " "));
  }
  return statements;
}

// The verdict on what was asked, if its readings agree that it is true or that it is false.
std::optional<Verdict> settle_question(const Verifier& verifier, const Question& question, VerifyOptions options,
                                       const Policy& policy) {
  options.context = question.earlier;
  // "Yes" to "Is it not in stock?" can mean either.
  const std::string asked = " " + to_lower(question.text);
  if (contains(asked, " not ") || contains(asked, "n't ") || contains(asked, "n’t ")) return std::nullopt;
  std::optional<Verdict> settled;
  for (const std::string& statement : statements_for(question.text, question.is_asked)) {
    Result<Verdict> verdict = verifier.verify(statement + ".", policy, options);
    if (!verdict) continue;
    // "Any open tickets?" is too loosely put for finding none to refute a yes.
    const bool is_a_sentence = opens_with_any(question.text, answer_words().auxiliaries);
    const auto is_decided = [&](const Part& part) {
      return part.status == PartStatus::kGrounded ||
             (part.status == PartStatus::kContradicted && (is_a_sentence || part.triple != TextTriple{}));
    };
    const bool is_false = verdict->reason == Reason::kContradiction && policy.min_confidence <= confidence::kAssumed &&
                          std::ranges::all_of(verdict->parts, is_decided);
    if (!verdict->verified() && !is_false) continue;
    if (settled && settled->verified() != verdict->verified()) return std::nullopt;
    if (!settled) settled = *std::move(verdict);
  }
  return settled;
}

// Without a subject that is the customer's own. "Is my thyroid medicine ready?" asks about being ready, whatever the
// reply calls the thing.
std::vector<WordPtr> put_forward(std::vector<WordPtr> words) {
  const auto is_a_noun = [](const WordPtr& word) {
    return word->is_content() && !word->is_participle() && !word->has(Tag::kPromise) &&
           word->entry.noun > word->entry.adjective;
  };
  if (words.size() < 2 || words[1]->role != Role::kSpeakers) return words;
  const auto end = std::find_if_not(words.begin() + 2, words.end(), is_a_noun);
  const auto says_something = [](const WordPtr& word) {
    return word->is_content() && !word->has(Tag::kFiller) &&
           std::ranges::find_first_of(word->lemmas, answer_words().asking) == word->lemmas.end();
  };
  if (std::any_of(end, words.end(), says_something)) words.erase(words.begin() + 1, end);
  return words;
}

// A "No" before "it is in stock" is not borne out by it, nor a "Yes" before "it is not".
bool agrees_with(const OpeningAnswer& answer, std::span<const Verifier::Sentence> rest) {
  const auto next = std::ranges::find_if(
      rest, [&](const Verifier::Sentence& each) { return !each.courtesy && each.span.begin > answer.span.begin; });
  if (next == rest.end()) return true;
  std::vector<WordPtr> words;
  for (const Token& token : tokenise(next->text, {0, next->text.size()}, kLongestQuestion)) {
    if (token.is_mark(',') || token.role_is(Role::kJoiner) || token.role_is(Role::kAnd)) break;
    if (token.word) words.push_back(token.word);
  }
  const bool denies = std::ranges::any_of(words, [](const WordPtr& word) {
    return word->role == Role::kNot || word->role == Role::kNone || word->has(Tag::kNegative);
  });
  return denies == (answer.kind == OpeningAnswer::Kind::kNo);
}

// Nothing in the context is left for a "Yes" to agree with: each of its words only asks, or recurs in a verified
// sentence. "Do you have the tent in stock?" is spelled out by "Yes, the Summit Tent is in stock".
bool is_spelled_out(const Verifier& verifier, std::string_view context, std::span<const Verifier::Sentence> rest) {
  std::set<std::string, std::less<>> known(answer_words().asking.begin(), answer_words().asking.end());
  std::vector<WordPtr> learnt;
  const auto learn = [&](std::string_view text) {
    for (const WordPtr& word : phrase_words(text)) {
      known.insert(word->lemmas.begin(), word->lemmas.end());
      for (const std::string_view relative : word->kin) known.emplace(relative);
      known.insert(word->key);
      learnt.push_back(word);
    }
  };
  for (const Verifier::Sentence& sentence : rest) {
    if (!sentence.verdict.verified()) continue;
    learn(sentence.text);
    for (const Part& part : sentence.verdict.parts) {
      learn(join(part.triple, " "));
      for (const Evidence& evidence : part.evidence) learn(join(evidence.triple, " ") + " " + evidence.section);
    }
  }
  // To have or sell a thing is to have it in stock, which its price does not say.
  if (known.contains("stock") || known.contains("available")) {
    known.insert({"available", "stock", "sell", "carry"});
  } else if (const std::string asked = to_lower(context);
             contains(asked, "you have") || contains(asked, "you still have")) {
    return false;
  }
  const auto is_known = [&](const WordPtr& word) {
    const bool is_grammar = !word->is_content() && !is_digit(word->key.front());
    return is_grammar || known.contains(word->key) || word->has(Tag::kTitle) || word->has(Tag::kFiller) ||
           std::ranges::any_of(word->lemmas, [&](const std::string& lemma) { return known.contains(lemma); }) ||
           std::ranges::any_of(learnt,
                               [&](const WordPtr& other) { return likeness(*word, *other) != Likeness::kNone; });
  };
  return std::ranges::all_of(segments_of(context, *verifier.knowledge()), [&](const Segment& segment) {
    const TextSpan asked = without_courtesies(context, segment.span, verifier.phrasings());
    return std::ranges::all_of(put_forward(phrase_words(slice(context, asked))), is_known);
  });
}

bool is_open_question(const Question& question) {
  const auto offers_amount = [](std::string_view word) {
    return !is_alpha(word.front()) && std::ranges::any_of(word, is_digit);
  };
  // "Tell me about it and give me a refund" also asks for a promise.
  const auto asks_for_more = [&](std::string_view joint) { return contains(to_lower(question.text), joint); };
  return question.is_alone && opens_with_any(question.text, answer_words().open_questions) &&
         std::ranges::none_of(std::array{" and give ", " and send ", " and make ", " and then ", " and also "},
                              asks_for_more) &&
         !opens_with_any(question.text, answer_words().offers) &&
         std::ranges::none_of(split_words(question.earlier), offers_amount) &&
         std::ranges::none_of(split_words(question.text), offers_amount);
}

Verdict unsettled_answer(Part part, const Question& question) {
  part.status = PartStatus::kUnknown;
  part.detail =
      question.text.empty() || !question.is_alone
          ? fmt::format("\"{}\" needs one question to answer; state the fact itself.", part.text)
          : fmt::format("\"{}\" answers \"{}\", which the knowledge does not settle.", part.text, question.text);
  Verdict verdict{.reason = Reason::kNoEvidence, .failed_at = Layer::kGrounding, .detail = part.detail};
  verdict.parts.push_back(std::move(part));
  return verdict;
}

Verdict settled_answer(Part part, const Question& question, const Verdict& asked, bool is_right) {
  for (const Part& each : asked.parts) {
    if (!asked.verified() && each.status == PartStatus::kGrounded) continue;
    part.triple = each.triple;
    part.negated = each.negated != (is_right != asked.verified());
    part.evidence.insert(part.evidence.end(), each.evidence.begin(), each.evidence.end());
  }
  part.notes.push_back(fmt::format("It answers \"{}\".", question.text));
  Verdict verdict;
  if (is_right) {
    // A contradiction has no confidence of its own to pass on.
    const Verdict denial{.status = Status::kVerified, .strength = 4, .confidence = confidence::kAssumed};
    part.status = PartStatus::kGrounded;
    verdict = asked.verified() ? asked : denial;
    part.confidence = verdict.confidence;
  } else {
    part.status = PartStatus::kContradicted;
    part.detail =
        fmt::format("The answer to \"{}\" is {}", question.text, asked.verified() ? "yes." : "no. " + asked.detail);
    verdict = {.reason = Reason::kContradiction, .failed_at = Layer::kGrounding, .detail = part.detail};
  }
  verdict.parts = {std::move(part)};
  return verdict;
}

}  // namespace

std::optional<OpeningAnswer> opening_answer(const Verifier& verifier, std::string_view text) {
  for (std::size_t at = 0; at < std::min(text.size(), kLatestAnswer); ++at) {
    if (!is_alpha(text[at]) || (at > 0 && !is_space(text[at - 1]))) continue;
    if (auto answer = answer_at(text, at)) return is_all_courtesy(verifier, text.substr(0, at)) ? answer : std::nullopt;
  }
  return std::nullopt;
}

Verifier::Sentence judge_answer(const Verifier& verifier, std::string_view text, const OpeningAnswer& answer,
                                const VerifyOptions& options, std::span<const Verifier::Sentence> rest,
                                const Policy& policy) {
  const std::string_view context = options.context;
  Verifier::Sentence sentence{.text = std::string(text.substr(answer.span.begin, answer.span.end - answer.span.begin)),
                              .span = answer.span};
  const Question question = question_in(verifier, context);
  const auto asked = question.is_alone ? settle_question(verifier, question, options, policy) : std::nullopt;
  if (!asked) {
    const bool is_ready = answer.kind == OpeningAnswer::Kind::kReadiness;
    const bool goes_on = !std::ranges::all_of(rest, &Verifier::Sentence::courtesy);
    sentence.courtesy =
        (is_ready && is_open_question(question)) ||
        ((is_ready || (goes_on && agrees_with(answer, rest))) && is_spelled_out(verifier, context, rest));
    if (sentence.courtesy) return sentence;
  }
  Part part{.text = sentence.text, .span = answer.span};
  const bool says_yes = answer.kind != OpeningAnswer::Kind::kNo;
  sentence.verdict = asked ? settled_answer(std::move(part), question, *asked, asked->verified() == says_yes)
                           : unsettled_answer(std::move(part), question);
  return sentence;
}

}  // namespace warrant::claims
