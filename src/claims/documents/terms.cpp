#include "claims/documents/terms.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "claims/documents/vocabulary.h"
#include "claims/english/tokens.h"
#include "claims/limits.h"
#include "claims/spans/value_reader.h"

namespace warrant::claims::prose {
namespace {

constexpr std::size_t kStemLength = 4;       // Enough for "cancel" to find "cancellation".
constexpr std::size_t kWordsBeforeUnit = 3;  // "20 paid vacation days"

Term word_term(const Token& token, bool opens) {
  Term term = term_for(token.word->key);
  // "US" and "IT" are no pronouns.
  if (token.is_acronym() && term.has(Trait::kWe, Trait::kPronoun))
    term.traits = Traits().set(static_cast<std::size_t>(Trait::kRestrictive));
  term.is_name =
      token.is_capitalised() && (!opens || token.is_acronym() || (!token.word->is_english() && term.traits.none()));
  if (const auto number =
          parse_integer(term.key.substr(0, term.key.size() - std::min<std::size_t>(2, term.key.size())));
      number && is_digit(term.key.front())) {
    term.amount = std::make_shared<const Amount>(Amount{.value = {.number = {*number, 0}}, .is_ordinal = true});
  }
  return term;
}

// "20 days a year" gives a rate, and "within a year" a time.
bool is_rate(const Token& token, const Terms& before) {
  return token.word && term_for(token.word->key).has(Trait::kDeterminer) && !before.empty() &&
         before.back().is_content() &&
         std::ranges::any_of(before, [](const Term& term) { return term.amount != nullptr; });
}

std::vector<Token> prepared_tokens(std::string_view text, TextSpan span) {
  std::vector<Token> tokens = tokenise(text, span, kSentenceLength.value);
  if (tokens.size() > kSentenceLength.value) return {};
  for (Token& token : tokens) {
    if (!token.word) continue;
    const Term term = term_for(token.word->key);
    if (term.has(Trait::kWeekday) && token.key.ends_with('s')) token.key.pop_back();
    // "Children under 5 may stay" has no date.
    if (term.has(Trait::kCan) && !token.is_capitalised()) token.key.clear();
  }
  return tokens;
}

// A dot inside an address, or after an abbreviation, ends nothing.
bool is_inner_dot(std::span<const Token> tokens, std::size_t at, const Terms& before) {
  if (at + 1 == tokens.size()) return false;
  return tokens[at + 1].glued || !tokens[at + 1].is_capitalised() || (!before.empty() && before.back().is_date());
}

Terms plain_terms(std::string_view text, TextSpan span) {
  const std::vector<Token> tokens = prepared_tokens(text, span);
  Terms terms;
  int brackets = 0;
  bool hyphenated = false;
  for (std::size_t at = 0, length = 1; at < tokens.size(); at += std::exchange(length, 1)) {
    const Token& token = tokens[at];
    const bool joins =
        token.is_mark('-') && token.glued && at + 1 < tokens.size() && tokens[at + 1].glued && token.text != "—";
    Term term;
    if (const auto match = joins || is_rate(token, terms) ? std::nullopt : read_value(tokens, at)) {
      term.amount = std::make_shared<const Amount>(Amount{match->value});
      length = match->length;
    } else if (token.word) {
      term = word_term(token, terms.empty() || terms.back().mark == ':' || terms.back().mark == '.');
    } else if (token.kind == Token::Kind::kNumber) {
      term = term_for(token.key);
    } else if (token.kind == Token::Kind::kPossessive || joins) {
      hyphenated = joins;
      continue;
    } else if (token.is_mark('(') || token.is_mark(')')) {
      brackets = std::max(0, brackets + (token.is_mark('(') ? 1 : -1));
      continue;
    } else if (token.mark != 0 && contains(",;:.!?-/+", {&token.mark, 1})) {
      term.mark = token.mark;
    } else {
      term = term_for(token.text);  // Any other symbol may mean something, and must be on both sides.
    }
    term.span = {token.span.begin, tokens[at + length - 1].span.end};
    term.written = text_between(token, tokens[at + length - 1]);

    term.hyphenated = std::exchange(hyphenated, false) || (term.mark == '.' && is_inner_dot(tokens, at, terms));
    term.bracketed = brackets > 0;
    if (std::optional<Term> denied = denied_by_prefix(term)) {
      Term& prefix = terms.emplace_back(term_of_class(Trait::kNon));
      for (Term* const half : {&prefix, &*denied})
        std::tie(half->span, half->written, half->bracketed) = std::tie(term.span, term.written, term.bracketed);
      term = std::move(*denied);
    }
    terms.push_back(std::move(term));
  }
  return terms;
}

// "Interest-free" is "with no interest".
void spell_lacks(Terms& terms) {
  for (std::size_t at = 1; at < terms.size(); ++at) {
    if (!terms[at].has(Trait::kFree) || !terms[at].hyphenated || !terms[at - 1].is_word() ||
        terms[at - 1].has(Trait::kPrice))
      continue;
    Term denial = term_of_class(Trait::kNon);
    std::tie(denial.span, denial.written, denial.bracketed) =
        std::tie(terms[at].span, terms[at].written, terms[at].bracketed);
    terms[at] = std::exchange(terms[at - 1], std::move(denial));
  }
}

// "Under-5s" are no seconds.
void spell_ages(Terms& terms) {
  for (std::size_t at = 1; at < terms.size(); ++at) {
    Term& term = terms[at];
    if (term.is_duration() && term.hyphenated && terms[at - 1].has(Trait::kMarked) && !contains(term.written, " ") &&
        term.amount->value.units.front() == knowledge::find_unit("s"))
      change_amount(term, [](Amount& amount) { amount.value.units = {}; });
  }
}

// "60 cents" is $0.60 or €0.60, and "50p" is £0.50.
void join_cents(Terms& terms) {
  static const std::vector<const knowledge::Unit*> kWithCents = [] {
    const auto dollars = knowledge::units_named("$");
    std::vector<const knowledge::Unit*> all(dollars.begin(), dollars.end());
    all.push_back(knowledge::find_unit("€"));
    return all;
  }();
  for (std::size_t at = 0; at + 1 < terms.size(); ++at) {
    const Term& coin = terms[at + 1];
    const Amount* const figure = terms[at].amount.get();
    if (figure == nullptr || !figure->value.units.empty() || figure->value.is_date || figure->is_ordinal ||
        !coin.has(Trait::kCents, Trait::kPence))
      continue;
    change_amount(terms[at], [&](Amount& amount) {
      amount.value.units = coin.has(Trait::kCents) ? std::span(kWithCents) : knowledge::units_named("£");
      amount.value.number.exponent -= 2;
      amount.value.upper.exponent -= amount.value.bound == Bound::kBetween ? 2 : 0;
      amount.value.scaled = true;
    });
    terms[at].written += (terms[at].span.end == coin.span.begin ? "" : " ") + coin.written;
    terms[at].span.end = coin.span.end;
    terms.erase(terms.begin() + static_cast<std::ptrdiff_t>(at) + 1);
  }
}

// "5 unused days" is "5 days", and unused.
void join_units(Terms& terms) {
  for (std::size_t at = 0; at < terms.size(); ++at) {
    const Amount* const amount = terms[at].amount.get();
    if (amount == nullptr || !amount->value.units.empty() || amount->value.is_date || amount->is_ordinal) continue;
    for (std::size_t next = at + 1; next < terms.size() && next <= at + kWordsBeforeUnit + 1 && terms[next].is_word();
         ++next) {
      Amount joined = *amount;
      joined.value.units = knowledge::units_named(terms[next].has(Trait::kNight) ? "day" : terms[next].key);
      if (!joined.is_duration() || terms[next].key.size() < 3) continue;
      terms[at].amount = std::make_shared<const Amount>(joined);
      terms.erase(terms.begin() + static_cast<std::ptrdiff_t>(next));
      break;
    }
  }
  std::erase_if(terms, [](const Term& term) { return term.has(Trait::kCalendar); });
}

std::optional<StatedValue> last_value_in(std::string_view text) {
  const std::vector<Token> tokens = prepared_tokens(text, {0, text.size()});
  const auto match = tokens.empty() ? std::nullopt : read_value(tokens, tokens.size() - 1);
  return match ? std::optional(match->value) : std::nullopt;
}

// "9am-5pm", "between 9am and 5pm" and "May 6-12" run from one date to another.
void spell_ranges(Terms& terms) {
  for (std::size_t at = 0; at < terms.size(); ++at) {
    if (!terms[at].is_date()) continue;
    if (terms[at].amount->value.bound == Bound::kBetween) {
      change_amount(terms[at], [](Amount& amount) { amount.value.bound = Bound::kExact; });
      Term end = terms[at];
      // The far end of a range of weekdays is not kept in the value.
      if (const auto last = terms[at].amount->value.weekday < 0 ? std::nullopt : last_value_in(terms[at].written))
        change_amount(end, [&](Amount& amount) { amount.value.weekday = last->weekday; });
      change_amount(end, [](Amount& amount) { amount.value.date = std::exchange(amount.value.upper_date, {}); });
      change_amount(terms[at], [](Amount& amount) { amount.value.upper_date = {}; });
      end.written.clear();  // Neither end has words of its own to correct.
      terms[at].written.clear();
      terms.insert(terms.begin() + static_cast<std::ptrdiff_t>(at) + 1, {term_of_class(Trait::kTo), end});
    }
    if (at + 1 == terms.size()) break;
    if (terms[at + 1].amount && terms[at + 1].hyphenated)
      terms.insert(terms.begin() + static_cast<std::ptrdiff_t>(at) + 1, {.mark = '-'});
    if (at + 2 >= terms.size() || !terms[at + 2].amount ||
        (terms[at + 1].mark != '-' && !terms[at + 1].has(Trait::kTo)))
      continue;
    const StatedValue& end = terms[at + 2].amount->value;
    constexpr int kLongestMonth = 31;
    if (!end.is_date && end.units.empty() && end.number.exponent == 0 && end.number.digits <= kLongestMonth &&
        terms[at].amount->value.date.day != 0) {
      const int day = static_cast<int>(end.number.digits);
      terms[at + 2].amount = terms[at].amount;
      change_amount(terms[at + 2], [&](Amount& amount) { amount.value.date.day = day; });
    }
    if (terms[at + 2].is_date()) terms[at + 1] = term_of_class(Trait::kTo);
  }
}

// "Aged 3 to 12" and "from one to six days" are each one figure.
void join_spans(Terms& terms) {
  const auto is_number = [](const Term& term) {
    return term.amount && !term.is_date() && !term.amount->is_ordinal && term.amount->value.bound == Bound::kExact;
  };
  for (std::size_t at = 0; at + 2 < terms.size(); ++at) {
    if (!is_number(terms[at]) || !terms[at].amount->value.units.empty() || !terms[at + 1].has(Trait::kTo) ||
        !is_number(terms[at + 2]) || terms[at + 2].is_money() ||
        terms[at + 2].amount->value.number <= terms[at].amount->value.number)
      continue;
    change_amount(terms[at], [&](Amount& amount) {
      amount.value.bound = Bound::kBetween;
      amount.value.upper = terms[at + 2].amount->value.number;
      amount.value.units = terms[at + 2].amount->value.units;
    });
    terms[at].written = written(TermSpan(terms).subspan(at, 3));
    terms[at].span.end = terms[at + 2].span.end;
    const auto place = terms.begin() + static_cast<std::ptrdiff_t>(at);
    terms.erase(place + 1, place + 3);
    if (at > 0 && terms[at - 1].has(Trait::kFrom)) terms.erase(place - 1);
  }
}

std::optional<Bound> bound_of(const Term& term) {
  if (term.has(Trait::kAtMost)) return Bound::kAtMost;
  if (term.has(Trait::kAtLeast)) return Bound::kAtLeast;
  if (term.has(Trait::kMoreThan)) return Bound::kAbove;
  return term.has(Trait::kLessThan) ? std::optional(Bound::kBelow) : std::nullopt;
}

// Takes what the words around an amount say of it. Returns whether the word before it has been used up.
bool qualify(Amount& amount, const Term& before, TermSpan after) {
  using enum Trait;
  const auto next = std::ranges::find_if(after, [](const Term& term) { return !term.is_word(); });
  amount.ahead = amount.is_duration() && next != after.end() && next->has(kBefore);
  if (const auto bound = bound_of(before); bound && amount.value.bound == Bound::kExact) {
    amount.value.bound = *bound;
    return true;
  }
  // "From $6" is a floor, unless a range or another sum follows.
  if (before.has(kFrom) && amount.is_money() && amount.value.bound == Bound::kExact &&
      (after.empty() || !after[0].has(kTo, kStake, kBenefit))) {
    amount.value.bound = Bound::kAtLeast;
    return true;
  }
  if (amount.value.is_date) {
    const bool starts_range = after.size() > 1 && after[0].has(kTo, kUntil) && after[1].is_date();
    if (before.has(kFrom) || starts_range) amount.side = Side::kFrom;
    if (before.has(kTo, kUntil)) amount.side = Side::kUntil;
    if (before.has(kBy)) amount.side = Side::kBy;
    return before.has(kFrom, kTo, kUntil, kBy);
  }
  amount.within = before.has(kWithin) && amount.is_duration();
  amount.last_call = amount.ahead && before.has(kUntil, kBy);
  return amount.last_call;
}

Terms with_amounts_qualified(TermSpan terms) {
  Terms result;
  for (std::size_t at = 0; at < terms.size(); ++at) {
    Term term = terms[at];
    // Not in "gluten-free".
    if (term.has(Trait::kFree) && !term.hyphenated && !term.is_name) {
      term.amount = std::make_shared<const Amount>(Amount{.is_free = true});
    } else if (at > 0 && terms[at - 1].is_money() && at + 1 < terms.size() && terms[at + 1].is_word() &&
               (term.mark == '/' || (term.has(Trait::kDeterminer, Trait::kUniversal) && !term.has(Trait::kDefinite)))) {
      term = term_of_class(Trait::kPer);  // "$5 a bag"
    } else if (term.amount) {
      bool used = false;
      change_amount(term, [&](Amount& amount) {
        used = qualify(amount, at == 0 ? Term() : terms[at - 1], terms.subspan(at + 1));
      });
      if (used) {
        term.written = result.back().written + " " + term.written;
        result.pop_back();
      }
    }
    result.push_back(std::move(term));
  }
  return result;
}

// "Northwind Air charges" and "The hotel allows"
void mark_business(Terms& terms, const Voice& voice) {
  for (std::size_t at = 0; at < terms.size(); ++at) {
    const auto acts = [&](std::size_t next) {
      return next < terms.size() && (terms[next].is_auxiliary() || terms[next].has(Trait::kNot, Trait::kOnly) ||
                                     (terms[next].is_word() && terms[next].word->inflection == Inflection::kS &&
                                      terms[next].has(Trait::kVerb)));
    };
    const bool opens = at > 0 && terms[at - 1].has(Trait::kDefinite) && (at == 1 || terms[at - 2].mark == ',');
    if (terms[at].has(Trait::kBusiness) && opens && acts(at + 1) && !terms[at + 1].has(Trait::kBe))
      terms[at].party = Party::kWe;
    std::size_t length = 0;
    while (length < voice.title.size() && at + length < terms.size() && terms[at + length].key == voice.title[length] &&
           (terms[at + length].is_name || at + length == 0))
      ++length;
    if (length == 0 || (length == 1 && !terms[at].is_name)) continue;
    for (Term& term : std::span(terms).subspan(at, length)) term.party = Party::kWe;
  }
}

}  // namespace

std::vector<std::string> stems_of(const Term& term) {
  std::vector<std::string> stems;
  if (!term.is_word()) return stems;
  for (const std::string& lemma : term.word->lemmas) stems.push_back(lemma.substr(0, kStemLength));
  for (const int set : term.near_sets) stems.push_back("=" + std::to_string(set));
  return stems;
}

Terms terms_of(std::string_view text, TextSpan span, const Voice& voice) {
  Terms terms = plain_terms(text, span);
  spell_lacks(terms);
  spell_ages(terms);
  join_cents(terms);
  join_units(terms);
  spell_ranges(terms);
  join_spans(terms);
  std::erase_if(terms, [](const Term& term) { return term.mark == '.' && term.hyphenated; });
  // "You are welcome to pay by card" takes two steps.
  terms = with_amounts_qualified(with_phrases_rewritten(with_phrases_rewritten(terms)));
  // "Not always" is not "not".
  for (std::size_t at = 1; at < terms.size(); ++at) {
    if (terms[at - 1].has(Trait::kNot)) terms[at].set(Trait::kFiller, false);
  }
  std::erase_if(terms, [](const Term& term) { return term.has(Trait::kFiller); });
  for (Term& term : terms) {
    if (!term.word) continue;
    term.on_page = contains(term.key, "_") ? voice.words.contains(term.key.substr(0, term.key.find('_')))
                                           : std::ranges::any_of(term.word->lemmas, [&](const std::string& lemma) {
                                               return voice.words.contains(lemma);
                                             });
    term.is_pervasive = voice.subject == term.word->base;
    term.is_theme = voice.themes.contains(term.word->base);
    if (term.has(Trait::kYou) || std::ranges::count(voice.readers, term.word->base) != 0) term.party = Party::kYou;
    if (term.has(Trait::kWe) || std::ranges::count(voice.names, term.key) != 0) term.party = Party::kWe;
  }
  mark_business(terms, voice);
  return terms;
}

}  // namespace warrant::claims::prose
