#include "claims/topic.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/limits.h"
#include "claims/reading/cues.h"
#include "claims/spans/items.h"

namespace warrant::claims {
namespace {

class SlotQuestion {
 public:
  SlotQuestion(const Vocabulary& vocabulary, std::string_view prompt) : vocabulary_(vocabulary) {
    for (const Item& item :
         items_of(tokenise(prompt, {0, prompt.size()}, kSentenceLength.value), vocabulary, {1970, 1, 1})) {
      if (asks_ == Role::kContent &&
          (item.role() == Role::kRelative || item.role() == Role::kWhere || item.role() == Role::kJoiner)) {
        asks_ = item.role();
        asks_who_ = item.word->key.starts_with("who");
      }
      if (item.is_content_word()) words_.push_back(item.word);
      if (item.mention && !item.mention->candidates.empty() && !item.word) things_.push_back(item.mention);
    }
  }

  [[nodiscard]] bool is_about_its_things(const Judged& judged) const {
    return things_.empty() || std::ranges::any_of(things_, [&](const MentionPtr& thing) {
             return std::ranges::any_of(thing->candidates, [&](const Candidate& each) {
               return each.term == judged.about.subject || each.term == judged.about.object;
             });
           });
  }

  // The columns that its words name, of those that its things have.
  [[nodiscard]] std::vector<const Column*> columns() const {
    const Catalog& catalog = vocabulary_.catalog();
    std::vector<TermId> relations;
    for (const MentionPtr& thing : things_) {
      for (const Candidate& each : thing->candidates) {
        std::ranges::copy(catalog.knowledge().relations_from(each.term), std::back_inserter(relations));
        std::ranges::copy(catalog.knowledge().relations_to(each.term), std::back_inserter(relations));
      }
    }
    std::vector<const Column*> named;
    const auto consider = [&](const Column& column) {
      if ((things_.empty() || std::ranges::count(relations, column.relation->id) != 0) &&
          column.role != ColumnRole::kName &&
          std::ranges::any_of(vocabulary_.of(column).wordings,
                              [&](const Wording& wording) { return is_named_by(wording); }))
        named.push_back(&column);
    };
    for (const Table& table : catalog.tables()) std::ranges::for_each(table.columns, consider);
    std::ranges::for_each(catalog.predicates(), consider);
    const auto is_other_sort = [&](const Column* column) { return !answers_its_word(*column); };
    if (!std::ranges::all_of(named, is_other_sort)) std::erase_if(named, is_other_sort);
    return named;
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
      return term.need <= Wording::Need::kUnsaid || std::ranges::any_of(words_, [&](const WordPtr& word) {
               return likeness(*word, *term.word) != Likeness::kNone;
             });
    };
    return wording.form != Wording::Form::kBare && std::ranges::all_of(wording.terms, is_said);
  }

  // "Who" wants a doer, "when" a date, and "where" neither.
  [[nodiscard]] bool answers_its_word(const Column& column) const {
    const Wording& own = vocabulary_.of(column).wordings.front();
    const bool doer =
        own.takes(Preposition::kBy) || (own.form == Wording::Form::kNoun && own.terms[own.head].word->agent);
    const bool dated = column.kind == ColumnKind::kDate || column.kind == ColumnKind::kNumber;
    return asks_who_ ? doer : asks_ == Role::kJoiner ? dated : asks_ != Role::kWhere || (!doer && !dated);
  }

  const Vocabulary& vocabulary_;
  Role asks_ = Role::kContent;
  bool asks_who_ = false;
  std::vector<WordPtr> words_;
  std::vector<MentionPtr> things_;
};

}  // namespace

std::string off_topic(const Vocabulary& vocabulary, std::string_view prompt, std::span<const Judged> parts) {
  if (prompt.empty()) return {};
  const SlotQuestion question(vocabulary, prompt);
  const std::vector<const Column*> columns = question.columns();
  bool about_its_things = false;
  for (const Judged& judged : parts) {
    // A quotation, or what a record bears out, has no terms to go by.
    if (judged.about.subject == kAny) return {};
    if (!question.is_about_its_things(judged)) continue;
    about_its_things = true;
    if (columns.empty() || std::ranges::any_of(columns, [&](const Column* column) {
          return column->relation->id == judged.about.predicate;
        }))
      return {};
  }
  if (!about_its_things) return fmt::format("The claim is true, but \"{}\" asks about {}.", prompt, question.things());
  return fmt::format("The claim is true, but \"{}\" asks for \"{}\".", prompt, columns.front()->relation->name);
}

}  // namespace warrant::claims
