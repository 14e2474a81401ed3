#include "claims/documents/term.h"

#include <algorithm>

#include "base/text.h"

namespace warrant::claims::prose {
namespace {

// The dictionary knows no forms of a new word: "vape" and "vaping", "reconnected" and "reconnection".
bool are_new_forms(const Term& a, const Term& b) {
  constexpr std::size_t kLongStem = 7;
  constexpr std::size_t kLongestEnding = 4;
  if ((a.word->entry.common && b.word->entry.common) || !std::ranges::all_of(a.key + b.key, is_alpha)) return false;
  const auto stem = static_cast<std::size_t>(std::ranges::mismatch(a.key, b.key).in1 - a.key.begin());
  const std::size_t shorter = std::min(a.key.size(), b.key.size());
  if (std::max(a.key.size(), b.key.size()) > stem + kLongestEnding) return false;
  if (stem >= kLongStem) return true;
  const bool loses_an_e = stem + 1 == shorter && (a.key.size() == shorter ? a.key : b.key).back() == 'e';
  return !a.word->entry.common && !b.word->entry.common && shorter > 3 && (stem == shorter || loses_an_e);
}

}  // namespace

bool Amount::is_money() const { return is_free || (!value.units.empty() && value.units.front()->is_money()); }

bool Amount::is_duration() const {
  static const std::string_view kTime = knowledge::find_unit("h")->dimension;
  static const std::string_view kWorkingTime = knowledge::find_unit("workday")->dimension;
  if (value.units.empty()) return false;
  return value.units.front()->dimension == kTime || value.units.front()->dimension == kWorkingTime;
}

bool Term::is_word() const {
  constexpr std::size_t kContentTraits = Traits().size() - static_cast<std::size_t>(Trait::kQuestion);
  return word && !amount && (traits << kContentTraits).none();
}

bool Term::is_preposition() const {
  using enum Trait;
  return has(kPreposition, kOf, kTo, kFrom, kBy, kFor, kWith, kWithin, kMarked);
}

bool Term::is_auxiliary() const {
  using enum Trait;
  return has(kBe, kHave, kDo, kWill, kCan, kMight, kMust, kNeed, kShould);
}

bool Term::is_past_form() const {
  return is_word() && !has(Trait::kPresent) && (has(Trait::kParticiple) || word->inflection == Inflection::kPast);
}

bool are_near(const Term& a, const Term& b) {
  if (!a.is_word() || !b.is_word() || a.is_name || b.is_name) return false;
  if (std::ranges::find_first_of(a.near_sets, b.near_sets) != a.near_sets.end()) return true;
  if (are_new_forms(a, b)) return true;
  if (a.is_person() || b.is_person() || a.has(Trait::kRestrictive, Trait::kBenefit) ||
      b.has(Trait::kRestrictive, Trait::kBenefit) || (a.has(Trait::kAct) && b.has(Trait::kAct)))
    return false;
  if (likeness(*a.word, *b.word, a.is_verb || b.is_verb) == Likeness::kSynonym) return true;
  // The commonest sense of one noun is among the common ones of the other.
  const auto has_first_sense = [](const Term& one, const Term& other) {
    const std::string_view senses = one.word->entry.noun_senses;
    return !senses.empty() && is_kind_of(senses.substr(0, senses.find(' ')), *other.word);
  };
  return !a.is_verb && !b.is_verb && (has_first_sense(a, b) || has_first_sense(b, a));
}

bool same_word(const Term& a, const Term& b) {
  if (!a.word || !b.word || a.amount || b.amount) return false;
  if (a.key == b.key) return true;
  // A referring friend is not a referred one.
  const auto is_modifier = [](const Term& term) {
    return term.word->is_participle() && !term.is_head && !term.is_verb;
  };
  if (is_modifier(a) && is_modifier(b) && a.word->inflection != b.word->inflection) return false;
  if (std::ranges::find_first_of(a.synonym_sets, b.synonym_sets) != a.synonym_sets.end()) return true;
  if (!a.is_word() || !b.is_word()) return false;
  const Likeness like = likeness(*a.word, *b.word);
  // A page that uses both words may mean two things by them.
  if (a.on_page != b.on_page && are_near(a, b)) return true;
  return like == Likeness::kSame ||
         (like == Likeness::kDerived && !a.word->agent && !b.word->agent && !a.is_person() && !b.is_person());
}

bool has_word(TermSpan terms, const Term& word) {
  return std::ranges::any_of(terms, [&](const Term& term) { return same_word(term, word); });
}

bool has_trait(TermSpan terms, Trait trait) {
  return std::ranges::any_of(terms, [&](const Term& term) { return term.has(trait); });
}

std::string written(TermSpan terms) {
  std::vector<std::string_view> words;
  for (const Term& term : terms) {
    if (!term.written.empty() && (words.empty() || words.back() != term.written)) words.emplace_back(term.written);
  }
  return join(words, " ");
}

}  // namespace warrant::claims::prose
