#include "claims/decision/actions.h"

#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/confidence.h"
#include "claims/english/concepts.h"
#include "claims/english/tokens.h"
#include "claims/layout/segments.h"
#include "claims/limits.h"
#include "claims/spans/value_reader.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace {

// Whether the call was about what the word names: a "booking" for a tool about reservations.
bool is_of_the_call(const Word& word, std::span<const WordPtr> tool, std::span<const std::string> arguments) {
  const auto is_its_word = [&](const WordPtr& own) {
    return likeness(word, *own) >= Likeness::kDerived ||
           std::ranges::any_of(kinds_called(own->base),
                               [&](const RowKind& kind) { return std::ranges::count(kind.nouns, word.base) != 0; });
  };
  return std::ranges::any_of(tool, is_its_word) || std::ranges::any_of(arguments, [&](const std::string& argument) {
           return contains(" " + knowledge::name_key(argument) + " ", " " + word.key + " ");
         });
}

bool accounts_for(const Action& action, std::span<const Token> tokens, std::size_t verb) {
  const std::vector<WordPtr> tool = words_of(knowledge::identifier_words(action.tool));
  const Word& done = *tokens[verb].word;
  // A tool's name starts with what it does, or with "issue" and the like before it. Looking a thing up does nothing.
  if (tool.empty() || (tool.front()->has(Tag::kFinding) && !tool.front()->has(Tag::kInception))) return false;
  const bool is_its_verb = likeness(done, *tool.front(), true) != Likeness::kNone ||
                           (tool.size() > 1 && tool.front()->has(Tag::kInception) && same_lemma(done, *tool[1]));
  if (!is_its_verb) return false;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (const std::optional<ValueMatch> value = read_value(tokens, at, false);
        value && !value->value.is_date && value->value.bound == Bound::kExact) {
      const auto is_it = [&](const std::string& argument) {
        return knowledge::parse_number(argument) == value->value.number;
      };
      if (std::ranges::any_of(action.arguments, is_it)) {
        at += value->length - 1;
        continue;
      }
    }
    if (at == verb || token.kind == Token::Kind::kMark || token.kind == Token::Kind::kPossessive) continue;
    const WordPtr word = token.word ? token.word : word_for(token.key);
    const bool is_idle =
        word->has(Tag::kFiller) || word->has(Tag::kStill) || (word->has(Tag::kHead) && word->has(Tag::kDroppable)) ||
        (!word->is_content() && word->role != Role::kNot && word->role != Role::kNone && word->role != Role::kModal &&
         word->role != Role::kEvery && word->role != Role::kBoth && word->preposition != Preposition::kMarked);
    if (!is_idle && !is_of_the_call(*word, tool, action.arguments)) return false;
  }
  return true;
}

}  // namespace

std::optional<Part> judge_action(std::string_view text, TextSpan span, std::span<const Action> actions) {
  const std::vector<Token> tokens =
      actions.empty() ? std::vector<Token>() : tokenise(text, span, kSentenceLength.value);
  const auto verb = std::ranges::find_if(tokens, [](const Token& token) {
    return token.word && token.word->is_content() && token.word->inflection == Inflection::kPast;
  });
  const bool is_being_done = std::ranges::any_of(
      tokens, [](const Token& token) { return token.role_is(Role::kBe) && token.key.ends_with("ing"); });
  if (verb == tokens.end() || is_being_done) return std::nullopt;
  for (auto action = actions.rbegin(); action != actions.rend(); ++action) {
    if (!accounts_for(*action, tokens, static_cast<std::size_t>(verb - tokens.begin()))) continue;
    Part part{.text = std::string(slice(text, span)), .span = span};
    if (!action->succeeded) {
      part.detail = fmt::format("The call of {} failed.", action->tool);
      return part;
    }
    part.status = PartStatus::kGrounded;
    part.confidence = confidence::kListed;
    part.triple = {action->tool, "succeeded with", join(action->arguments, ", ")};
    part.evidence.push_back({.triple = part.triple, .source = action->source, .supplied = true});
    return part;
  }
  return std::nullopt;
}

}  // namespace warrant::claims
