#include "claims/topic.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/limits.h"
#include "claims/matching/fit.h"

namespace warrant::claims {
namespace {

class SlotQuestion {
 public:
  SlotQuestion(const Domain& domain, std::string_view prompt) : domain_(domain) {
    const std::vector<Token> tokens = tokenise(prompt, {0, prompt.size()}, kSentenceLength.value);
    for (const Token& token : tokens) {
      if (asks_.empty() && (token.is("who") || token.is("where") || token.is("when"))) asks_ = token.key;
    }
    for (const Item& item : read_items(tokens, domain.knowledge(), domain.vocabulary()).items) {
      if (item.is_content_word()) words_.push_back(item.word);
      if (item.mention && !item.mention->candidates.empty()) things_.push_back(item.mention);
    }
  }

  [[nodiscard]] bool is_about_its_things(const Judged& judged) const {
    return things_.empty() || std::ranges::any_of(things_, [&](const MentionPtr& thing) {
             return std::ranges::any_of(thing->candidates, [&](const Candidate& each) {
               return each.term == judged.about.subject || each.term == judged.about.object;
             });
           });
  }

  // The relations that its words name, of those that its things have.
  [[nodiscard]] std::vector<const RelationSense*> relations() const {
    std::vector<const RelationSense*> senses =
        things_.empty() ? domain_.all_senses() : std::vector<const RelationSense*>();
    for (const MentionPtr& thing : things_) {
      for (const auto& some :
           {domain_.senses_from(thing->candidates.front().term), domain_.senses_to(thing->candidates.front().term)}) {
        senses.insert(senses.end(), some.begin(), some.end());
      }
    }
    std::erase_if(senses, [&](const RelationSense* sense) {
      return std::ranges::none_of(sense->wordings, [&](const Wording& wording) { return is_named_by(wording); });
    });
    const auto is_other_sort = [&](const RelationSense* sense) { return !answers_its_word(*sense); };
    if (!std::ranges::all_of(senses, is_other_sort)) std::erase_if(senses, is_other_sort);
    return senses;
  }

  [[nodiscard]] std::string things() const {
    std::vector<std::string> names;
    names.reserve(things_.size());
    for (const MentionPtr& thing : things_) names.push_back(thing->text);
    return join_in_words(names, "or");
  }

 private:
  [[nodiscard]] bool is_named_by(const Wording& wording) const {
    const auto is_said = [&](const Wording::Term& term) {
      return term.optional || std::ranges::any_of(words_, [&](const WordPtr& word) {
               return likeness(*word, *term.word) != Likeness::kNone;
             });
    };
    return wording.form != Wording::Form::kBare && std::ranges::all_of(wording.terms, is_said);
  }

  // "Who" wants a doer, "when" a date, and "where" neither.
  [[nodiscard]] bool answers_its_word(const RelationSense& sense) const {
    const Wording& own = sense.wordings.front();
    const bool doer =
        own.takes(Preposition::kBy) || (own.form == Wording::Form::kNoun && own.terms[own.head].word->agent);
    const bool dated = sense.relation->kind == knowledge::Value::Kind::kDate ||
                       sense.relation->kind == knowledge::Value::Kind::kNumber;
    return asks_ == "who" ? doer : asks_ == "when" ? dated : asks_ != "where" || (!doer && !dated);
  }

  const Domain& domain_;
  std::string asks_;
  std::vector<WordPtr> words_;
  std::vector<MentionPtr> things_;
};

}  // namespace

std::string off_topic(const Domain& domain, std::string_view prompt, std::span<const Judged> parts) {
  if (prompt.empty()) return {};
  const SlotQuestion question(domain, prompt);
  const std::vector<const RelationSense*> relations = question.relations();
  bool about_its_things = false;
  for (const Judged& judged : parts) {
    // A quotation, or what a record bears out, has no terms to go by.
    if (judged.about.subject == kAny) return {};
    if (!question.is_about_its_things(judged)) continue;
    about_its_things = true;
    if (relations.empty() || std::ranges::any_of(relations, [&](const RelationSense* sense) {
          return sense->relation->id == judged.about.predicate;
        }))
      return {};
  }
  if (!about_its_things) return fmt::format("The claim is true, but \"{}\" asks about {}.", prompt, question.things());
  return fmt::format("The claim is true, but \"{}\" asks for \"{}\".", prompt, relations.front()->relation->name);
}

}  // namespace warrant::claims
