#include "claims/documents/voice.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "claims/documents/terms.h"
#include "claims/documents/vocabulary.h"
#include "knowledge/names.h"

namespace warrant::claims::prose {
namespace {

constexpr std::size_t kThemeSections = 3;
constexpr std::size_t kSubjectSections = 5;
constexpr std::size_t kCountedSections = 20;

bool is_coined(const Term& term) {
  return term.is_word() && term.key.size() > 3 && is_alpha(term.key.front()) && !term.word->entry.common &&
         !term.word->entry.place && term.traits.none();
}

void read_title(TermSpan title, Voice& voice) {
  using enum Trait;
  for (const Term& term : title) {
    if (is_coined(term)) voice.names.push_back(term.key);
  }
  for (const Term& term : title) {
    const bool is_common =
        term.has(kTopic, kRestrictive, kPerson, kWithdrawn) || (term.is_word() && is_noun_of_action(term));
    if (!term.is_word() || (is_common && (voice.title.empty() || term.has(kRestrictive, kPerson)))) break;
    voice.title.push_back(term.key);
  }
}

// "Terms for pupils" and "Pupil handbook" speak to pupils, but "Terms for new pupils" only to some.
void read_addressees(TermSpan title, Voice& voice) {
  const auto is_person = [](const Term& term) {
    return term.is_word() &&
           (term.is_person() || term.has(Trait::kPatron) || (term.word->entry.person && term.is_plural()));
  };
  const auto person = std::ranges::find_if(title, is_person);
  if (person == title.end() || std::ranges::count_if(title, is_person) > 1 || person->has(Trait::kRestrictive)) return;
  const bool is_addressed = person != title.begin() && (person - 1)->has(Trait::kFor) && person + 1 == title.end();
  const bool owns_page = person + 1 != title.end() && (person + 1)->has(Trait::kGreeting);
  if (is_addressed || owns_page) voice.readers.push_back(person->word->base);
}

// "Thank you for choosing Fixwright", under a title that names no business.
void read_greeting(TermSpan greeting, Voice& voice) {
  const auto first = std::ranges::find_if(greeting, [](const Term& term) { return term.is_name && term.is_word(); });
  const TermSpan name(first, std::ranges::find_if_not(first, greeting.end(), &Term::is_name));
  if (!voice.names.empty() || name.empty() || (name.size() == 1 && !is_coined(name.front())) ||
      !(has_trait(greeting, Trait::kGreeting) ||
        (has_trait(greeting, Trait::kWe) && name.back().has(Trait::kBusiness))) ||
      std::ranges::any_of(name, [](const Term& term) { return term.has(Trait::kRestrictive, Trait::kPerson); }))
    return;
  voice.title.clear();
  for (const Term& term : name) voice.title.push_back(term.key);
  if (is_coined(name.front())) voice.names.push_back(name.front().key);
}

void read_words(std::span<const knowledge::Sentence> page, Voice& voice) {
  std::map<std::string, std::set<std::string_view>, std::less<>> sections;
  for (const knowledge::Sentence& sentence : page) {
    const std::string key = knowledge::name_key(
        fmt::format("{} {}", sentence.headings.substr(sentence.headings.rfind('\n') + 1), sentence.text));
    for (const std::string_view word : split_words(key)) {
      std::set<std::string_view>& seen = sections[std::string(word)];
      if (seen.size() < kCountedSections) seen.insert(sentence.headings);
    }
  }
  std::map<std::string, std::set<std::string_view>> by_noun;
  for (const auto& [key, seen] : sections) {
    const WordPtr word = word_for(key);
    voice.words.insert(word->lemmas.begin(), word->lemmas.end());
    if (word->entry.noun > 0 && !word->is_participle()) by_noun[word->base].insert(seen.begin(), seen.end());
  }
  std::size_t most = kSubjectSections - 1;
  for (const auto& [noun, seen] : by_noun) {
    if (seen.size() >= kThemeSections) voice.themes.insert(noun);
    if (seen.size() < most) continue;
    const Term term = term_for(noun);
    if (!term.is_word() || term.is_person() ||
        term.has(Trait::kFrame, Trait::kPrice, Trait::kLight, Trait::kFree, Trait::kGain, Trait::kPay) ||
        !knowledge::units_named(noun).empty() || !term.word->is_content())
      continue;
    voice.subject = seen.size() > most ? noun : "";
    most = seen.size();
  }
}

}  // namespace

Voice voice_of(std::span<const knowledge::Sentence> page, std::string_view title) {
  Voice voice;
  const knowledge::Sentence& first = page.front();
  Terms hints = terms_of(title.empty() ? first.headings.substr(0, first.headings.find('\n')) : title, {});
  if (!title.empty()) read_title(hints, voice);
  append(hints, terms_of(knowledge::name_key(first.origin.source), {}));
  if (!title.empty() && first.headings == title) {
    const Terms greeting = terms_of(first.text, {});
    read_greeting(greeting, voice);
    if (has_trait(greeting, Trait::kGreeting))
      std::ranges::copy_if(greeting, std::back_inserter(hints), &Term::is_name);
  }
  const std::span<const std::string_view> readers = readers_of(hints);
  voice.readers.assign(readers.begin(), readers.end());
  if (!title.empty()) read_addressees(terms_of(title, {}), voice);
  for (const Term& term : title.empty() ? TermSpan() : TermSpan(hints)) {
    if (term.is_word()) voice.themes.insert(term.word->base);
  }
  read_words(page, voice);
  return voice;
}

}  // namespace warrant::claims::prose
