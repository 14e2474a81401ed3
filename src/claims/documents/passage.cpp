#include "claims/documents/passage.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/documents/references.h"

namespace warrant::claims::prose {
namespace {

constexpr std::size_t kNeighbours = 2;       // Sentences either side that "it" or "this" can reach.
constexpr std::size_t kLongestSection = 60;  // Sentences searched for one that speaks of the whole section.

// "2.1 Local moves"
std::string_view without_number(std::string_view heading) {
  const std::size_t end = heading.find_first_not_of("0123456789.)");
  const bool is_numbered = end != std::string_view::npos && heading[end] == ' ' &&
                           heading.substr(0, end).find_first_of(".)") != std::string_view::npos &&
                           end + 1 < heading.size() && heading[end + 1] >= 'A' && heading[end + 1] <= 'Z';
  return is_numbered ? heading.substr(end + 1) : heading;
}

// Any one of the cases that are listed for a duty is enough, unlike those for a right.
bool is_a_duty(const Statement& statement) {
  return !statement.negated && (statement.stance == Stance::kMust || statement.stance == Stance::kShould) &&
         std::ranges::none_of(statement.terms,
                              [](const Term& term) { return term.zone == Zone::kUnless || term.party == Party::kWe; });
}

Terms affirmed_of(const Statement& statement) {
  Terms words;
  std::ranges::copy_if(statement.terms, std::back_inserter(words), [&](const Term& term) {
    return !statement.negated && term.is_word() && !term.negated && term.zone != Zone::kUnless;
  });
  return words;
}

class PassageReader {
 public:
  PassageReader(std::span<const knowledge::Sentence> page, std::size_t index, std::string_view title,
                const Voice& voice)
      : page_(page),
        index_(index),
        own_(page[index]),
        title_(title),
        voice_(voice),
        headings_(split(own_.headings, '\n')) {
    for (first_ = index; first_ > 0 && index - first_ < kLongestSection && page[first_ - 1].headings == own_.headings;)
      --first_;
    for (end_ = index + 1;
         end_ < page.size() && end_ - index < kLongestSection && page[end_].headings == own_.headings;)
      ++end_;
  }

  std::vector<Passage> run() {
    std::optional<Statement> previous;
    Terms nearby;
    for (std::size_t at = index_ - std::min(index_ - first_, kNeighbours); at < index_; ++at) {
      std::vector<Statement> read = statements_of(own_terms(at), previous ? &*previous : nullptr);
      for (const Statement& each :
           page_[at].paragraph == own_.paragraph || own_.lead_in != 0 ? std::span(read) : std::span<Statement>())
        append(nearby, affirmed_of(each));
      if (!read.empty()) previous = std::move(read.back());
    }
    // Another paragraph's conditions do not carry over, unless a word points back.
    if (previous && page_[index_ - 1].paragraph != own_.paragraph && own_.after.empty())
      previous->clause.attached.clear();
    const Terms lead_in = terms_of(own_.text, {0, own_.lead_in}, voice_);
    const std::optional<Terms> headed =
        own_.lead_in == 0 && !headings_.empty()
            ? joined_with_heading(terms_of(without_number(headings_.back()), voice_), own_terms(index_))
            : std::nullopt;
    const std::optional<Terms> joined = headed ? headed : joined_with_lead_in(lead_in, own_terms(index_));
    const std::optional<Statement> introduction =
        joined && !lead_in.empty() && lead_in.front().has(Trait::kPronoun) ? statement_before_list() : std::nullopt;
    const Terms answer = answer_terms();
    const std::vector<Statement> statements =
        statements_of(!answer.empty() ? answer : joined.value_or(own_terms(index_)),
                      joined     ? (introduction ? &*introduction : nullptr)
                      : previous ? &*previous
                                 : nullptr);

    std::vector<Passage> passages;
    for (std::size_t at = 0; at < statements.size(); ++at) {
      Passage& passage = passages.emplace_back(
          Passage{.statement = statements[at], .is_partial = lists_conditions(lead_in) && !is_a_duty(statements[at])});
      const Statement* const before = at > 0 ? &statements[at - 1] : previous ? &*previous : nullptr;
      if (before != nullptr) passage.around.previous = before->terms;
      passage.around.nearby = nearby;
      for (const Statement& other : statements) {
        if (&other != &statements[at]) append(passage.around.nearby, affirmed_of(other));
      }
      if (before != nullptr && leans(passage.statement)) passage.leans_on = *before;
      std::size_t depth = 0;
      for (const std::string_view heading : std::span(headings_).first(headings_.size() - (headed ? 1 : 0))) {
        const Over kind = heading == title_ ? Over::kTitle : depth++ == 0 ? Over::kHeading : Over::kSubheading;
        add_heading(passage, heading, terms_of(without_number(heading), voice_), kind);
        // Under "Returns policy" and then "Delivery", "shipping" is not "return shipping".
        if (kind == Over::kTitle && headings_.size() > 1) passage.around.topics.clear();
      }
      if (!joined) add_heading(passage, trim(own_.text.substr(0, own_.lead_in)), lead_in, Over::kLeadIn);
      for (const Statement& later : std::span(statements).subspan(at + 1)) {
        if (later.clause.contrasts)
          add_limit(passage, index_, limit_set_by(later.clause.main, true, Reach::kClause, passage.statement));
      }
      add_limits(passage, !answer.empty());
      add_footnote(passage);
      if (before != nullptr && (at > 0 || page_[index_ - 1].paragraph == own_.paragraph)) {
        if (Terms words = occasion_of(passage.statement, *before, at > 0); !words.empty())
          passage.conditions.push_back(
              {Condition::Kind::kSequel, fmt::format("of \"{}\"", written(words)), std::move(words)});
      }
      for (const Condition& condition : passage.conditions) append(passage.around.conditions, condition.words);
    }
    return passages;
  }

 private:
  [[nodiscard]] const Terms& own_terms(std::size_t at) const {
    const auto [known, is_new] = read_.try_emplace(at);
    if (is_new) known->second = terms_of(page_[at].text, {page_[at].lead_in, page_[at].text.size()}, voice_);
    return known->second;
  }

  [[nodiscard]] std::optional<Statement> statement_before_list() const {
    std::size_t at = index_;
    while (at > first_ && page_[at - 1].lead_in != 0) --at;
    std::vector<Statement> read = at > first_ ? statements_of(own_terms(at - 1), nullptr) : std::vector<Statement>();
    return read.empty() ? std::nullopt : std::optional(std::move(read.back()));
  }

  // "Yes." and "No, unless it is faulty." say what their question asks.
  [[nodiscard]] Terms answer_terms() const {
    const Terms& terms = own_terms(index_);
    if (index_ != first_ || !own_.headings.ends_with('?') || terms.empty() || !terms[0].has(Trait::kYes, Trait::kNo))
      return {};
    if (terms.size() > 1 && terms[1].mark == 0) return {};
    const TermSpan rest = trimmed(TermSpan(terms).subspan(1));
    const bool goes_on = rest.empty() || rest.front().has(Trait::kIf, Trait::kUnless) || !find_verb(rest) ||
                         (rest.front().has(Trait::kOnly) && rest.size() > 1 && rest[1].has(Trait::kIf));
    // "No, they stay here." says two things.
    const bool is_flat_no = terms[0].has(Trait::kNo) && std::ranges::none_of(rest, [](const Term& term) {
                              return term.has(Trait::kBut, Trait::kIf, Trait::kUnless, Trait::kOnly);
                            });
    Terms answer = goes_on || is_flat_no
                       ? answered_question(terms_of(headings_.back(), voice_), terms[0].has(Trait::kNo))
                       : Terms();
    if (answer.empty()) return answer;
    if (!goes_on) answer.push_back({.mark = ';'});
    append(answer, rest);
    return answer;
  }

  static void add_heading(Passage& passage, std::string_view text, TermSpan heading, Over kind) {
    HeadingWords read = read_heading(heading, kind, passage.statement);
    append(passage.around.topics, read.topics);
    if (kind != Over::kTitle) append(passage.around.siblings, read.siblings);
    passage.has_doubtful_heading = passage.has_doubtful_heading || read.has_doubtful;
    const bool is_faint = kind == Over::kHeading && std::ranges::none_of(read.required, [](const Term& term) {
                            return !term.is_word() || term.negated || term.is_person() ||
                                   term.has(Trait::kRestrictive, Trait::kWithdrawn);
                          });
    if (!read.required.empty())
      passage.conditions.push_back(
          {Condition::Kind::kHeading, fmt::format("under \"{}\"", text), std::move(read.required), is_faint});
  }

  // A claim that states a limit may use all the words of its sentence.
  [[nodiscard]] Terms limiting_words(std::size_t at, TermSpan required) const {
    Terms words = phrases_of(own_terms(at));
    const bool is_exception =
        std::ranges::any_of(required, [](const Term& term) { return term.zone == Zone::kUnless; });
    std::erase_if(words, [&](const Term& term) {
      return is_exception || term.amount || term.has(Trait::kBenefit) || has_word(required, term);
    });
    return words;
  }

  void add_limit(Passage& passage, std::size_t at, std::optional<Terms> words) const {
    if (!words) return;
    if (at != index_) append(passage.around.conditions, limiting_words(at, *words));
    passage.conditions.push_back(
        {Condition::Kind::kLimit,
         at == index_ ? "with what follows in that sentence" : fmt::format("together with \"{}\"", page_[at].text),
         std::move(*words)});
  }

  // "Chains are free.*", and further down "*In winter."
  void add_footnote(Passage& passage) const {
    for (const std::string_view mark : {"*", "†", "‡"}) {
      const std::size_t place = own_.text.find(mark);
      if (place == 0 || place == std::string_view::npos || own_.text[place - 1] == ' ') continue;
      const auto later = page_.subspan(index_ + 1);
      const auto note =
          std::ranges::find_if(later, [&](const knowledge::Sentence& each) { return each.text.starts_with(mark); });
      if (note == later.end()) continue;
      Terms words = phrases_of(terms_of(note->text.substr(mark.size()), voice_));
      std::erase_if(words, [](const Term& term) { return !term.is_content() || term.has(Trait::kGoverning); });
      add_limit(passage, index_ + 1 + static_cast<std::size_t>(note - later.begin()), std::move(words));
    }
  }

  void add_limits(Passage& passage, bool is_answer) const {
    bool is_next = true;
    for (std::size_t at = first_; at < end_; ++at) {
      const bool is_near = at + kNeighbours >= index_ && at <= index_ + kNeighbours;
      if (at == index_ || (!is_near && at >= first_ + kNeighbours && at + 1 != end_)) continue;
      Terms terms = own_terms(at);
      const bool follows = at > index_ && is_next && is_near;
      const bool is_beside = page_[at].paragraph == own_.paragraph;
      // At the end of another paragraph, "this offer" is that paragraph's.
      const bool is_anothers = !is_beside && at > index_ && page_[at - 1].paragraph == page_[at].paragraph &&
                               !terms.empty() && !terms.front().is_plural() && !has_trait(terms, Trait::kFollowing);
      if (is_anothers) continue;
      // An answer that opens "Only for films." sets the terms for the rest.
      const bool opens_answer = at == first_ && at < index_ && is_beside && own_.headings.ends_with('?');
      if (opens_answer && !terms.empty() && terms.front().has(Trait::kYes)) terms.erase(terms.begin());
      const bool sets_terms = opens_answer && !trimmed(terms).empty() &&
                              trimmed(terms).front().has(Trait::kOnly, Trait::kIf) && !find_verb(trimmed(terms));
      // "This guarantee is for new customers" is about what stands before it.
      const bool is_spent = at < index_ && at > first_ && page_[at - 1].paragraph == page_[at].paragraph &&
                            !terms.empty() && terms.front().has(Trait::kPointer) && !terms.front().is_plural() &&
                            !has_word(passage.statement.terms, terms[terms.size() > 1 ? 1 : 0]) && own_.after.empty();
      if (is_spent) continue;
      Reach reach = is_beside ? Reach::kNext : Reach::kNextParagraph;
      if (!follows && !sets_terms) reach = is_beside && at > index_ ? Reach::kParagraph : Reach::kSection;
      std::optional<Terms> words = limit_set_by(terms, false, reach, passage.statement);
      // After a bare "Yes." the next sentence tells on what terms.
      if (!words && is_answer && at == index_ + 1 && page_[at].paragraph == own_.paragraph &&
          !passage.statement.negated) {
        words = phrases_of(terms);
        std::erase_if(*words, [&](const Term& term) {
          return !term.is_content() || term.party != Party::kNone || has_word(passage.statement.terms, term);
        });
      }
      if (at > index_) is_next = words.has_value();
      add_limit(passage, at, std::move(words));
    }
  }

  std::span<const knowledge::Sentence> page_;
  std::size_t index_;
  const knowledge::Sentence& own_;
  std::string_view title_;
  const Voice& voice_;
  std::vector<std::string_view> headings_;
  mutable std::map<std::size_t, Terms> read_;
  std::size_t first_ = 0;  // Of the sentences under the same headings,
  std::size_t end_ = 0;    // and one past the last.
};

}  // namespace

std::vector<Passage> passages_of(std::span<const knowledge::Sentence> page, std::size_t index, std::string_view title,
                                 const Voice& voice) {
  return PassageReader(page, index, title, voice).run();
}

}  // namespace warrant::claims::prose
