// Tries the less likely readings of a sentence whose likeliest one neither holds nor conflicts.
#include <algorithm>
#include <tuple>
#include <utility>

#include "claims/linking/sentence.h"

namespace warrant::claims {

namespace {

// Of a sentence's unsure names, so many are tried the other way.
constexpr std::size_t kMostRecuts = 6;

bool marks_an_owner(const Item& item) {
  return item.mark == '\'' || item.role() == Role::kPossessive ||
         (item.word && item.word->preposition == Preposition::kOf);
}

bool is_same_item(const Item& one, const Item& other) {
  return one.span.begin == other.span.begin && one.span.end == other.span.end && one.word == other.word &&
         one.mark == other.mark;
}

// The bytes that do not hold.
std::size_t trouble(const SentenceReading& reading) {
  std::size_t bytes = 0;
  for (const Judged& judged : reading.parts) {
    if (judged.part.status != PartStatus::kGrounded) bytes += judged.part.span.end - judged.part.span.begin;
  }
  return bytes;
}

bool is_near_trouble(const SentenceReading& reading, TextSpan name) {
  constexpr std::size_t kNear = 30;  // Bytes.
  return std::ranges::any_of(reading.parts, [&](const Judged& judged) {
    const TextSpan span = judged.part.span;
    return judged.part.status != PartStatus::kGrounded && name.begin < span.end + kNear &&
           span.begin < name.end + kNear;
  });
}

}  // namespace

SentenceReading read_sentence(const Domain& domain, std::string_view text, std::span<const Token> tokens,
                              const Discourse& discourse) {
  const auto items_for = [&](const Variation& variation) {
    return read_items(tokens, domain.knowledge(), domain.vocabulary(), variation);
  };
  const Clauses likeliest = items_for({});
  SentenceReading first = read_clauses(domain, text, likeliest, discourse);
  if (first.holds() || first.has(PartStatus::kContradicted) || first.has(PartStatus::kNotAsserted)) return first;

  // Whether another reading settles it. One that is understood also says better what is wrong.
  const auto settles = [&](SentenceReading& other) {
    const bool is_clearer = first.has(PartStatus::kNotUnderstood) && !other.has(PartStatus::kNotUnderstood);
    if (other.holds() || is_clearer) first = other;
    return first.holds();
  };
  if (std::ranges::any_of(likeliest.items, marks_an_owner)) {
    SentenceReading chained = read_clauses(domain, text, likeliest, discourse, {.follows_chains = true});
    if (settles(chained)) return first;
  }

  // Each change that leaves less unexplained is kept for the next.
  Variation best;
  SentenceReading closest = first;
  const auto vary = [&](Variation variation, bool may_conflict) {
    Clauses clauses = items_for(variation);
    if (std::ranges::equal(clauses.items, closest.items, is_same_item)) return false;
    SentenceReading other = read_clauses(domain, text, std::move(clauses), discourse, {.search = Search::kNarrow});
    if (other.holds()) return settles(other);
    if (may_conflict && other.has(PartStatus::kContradicted)) settles(other);
    if (trouble(other) < trouble(closest)) std::tie(best, closest) = std::tuple(std::move(variation), std::move(other));
    return false;
  };
  std::size_t tries = 0;
  for (const TextSpan name : likeliest.unsure_names) {
    if (!is_near_trouble(closest, name) || ++tries > kMostRecuts) continue;
    Variation variation = best;
    variation.recut.push_back(name.begin);
    if (vary(std::move(variation), true)) return first;
  }
  for (const auto liberty : {&Liberties::slips, &Liberties::participles, &Liberties::commas}) {
    Variation variation = best;
    variation.liberties.*liberty = true;
    if (vary(std::move(variation), false)) break;
  }
  return first;
}

}  // namespace warrant::claims
