#include "claims/matching/measures.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include "claims/matching/fit.h"

namespace warrant::claims {
namespace {

int polarity(const Word& word) { return word.has(Tag::kMore) ? 1 : word.has(Tag::kLess) ? -1 : 0; }

// "Less expensive" points the other way from "expensive".
std::optional<int> direction_of(std::span<const Slot> slots) {
  const auto graded = [](const Slot& slot) { return slot.word->degree != Degree::kPlain; };
  if (std::ranges::count_if(slots, graded) != 1) return std::nullopt;
  int order = 1;
  for (const Slot& slot : slots) {
    if (graded(slot) || (slot.word->inflection == Inflection::kBase && polarity(*slot.word) != 0))
      order *= polarity(*slot.word);
  }
  return order == 0 ? std::nullopt : std::optional(order);
}

std::optional<Measure> closest_measure(const Domain& domain, TermId subject, std::span<const Slot> slots) {
  Measure measure;
  int heaviest = 0;
  bool tied = false;
  for (const RelationSense* sense : domain.senses_from(subject)) {
    const std::optional<Fit> fit = fit_words(slots, *sense);
    if (!fit) continue;
    // "The most ratings" are not the highest rating.
    const Word& head = *fit->wording->terms[fit->wording->head].word;
    const auto counts_it = [&](const Slot& slot) { return slot.word->plural && same_lemma(*slot.word, head); };
    if (head.has(Tag::kPosition) && !head.plural && std::ranges::any_of(slots, counts_it)) continue;
    // "Discovered before" is about the year, not the discoverer.
    const bool ordered = sense->relation->kind == knowledge::Value::Kind::kNumber ||
                         sense->relation->kind == knowledge::Value::Kind::kDate ||
                         sense->relation->name.ends_with("time");
    const int weight = fit->weight + (ordered ? 100 : 0);
    if (weight < heaviest) continue;
    tied = weight == heaviest;
    heaviest = weight;
    measure = {sense, 0, fit->confidence};
  }
  return measure.sense == nullptr || tied ? std::nullopt : std::optional(measure);
}

bool has_word(std::span<const Slot> slots, std::initializer_list<std::string_view> keys) {
  return std::ranges::any_of(slots, [&](const Slot& slot) {
    return std::ranges::find_first_of(slot.word->lemmas, keys) != slot.word->lemmas.end();
  });
}

}  // namespace

std::optional<Measure> measure_for(const Domain& domain, TermId subject, std::span<const Slot> slots,
                                   std::optional<int> order) {
  const bool of_time = (order && *order != 0) || has_word(slots, {"early", "late", "soon"});
  if (!order) order = direction_of(slots);
  if (!order) return std::nullopt;
  std::optional<Measure> measure = closest_measure(domain, subject, slots);
  for (const std::string_view key : {"date", "start", "time"}) {
    if (measure || !of_time) break;
    const WordPtr word = word_for(key);
    std::vector<Slot> more(slots.begin(), slots.end());
    more.push_back({.word = word.get()});
    measure = closest_measure(domain, subject, more);
  }
  if (!measure) return std::nullopt;
  // The older of two has the earlier date, but the greater age.
  const bool of_age = measure->sense->dimension == "time" && has_word(slots, {"old", "young", "new"});
  measure->order = of_age ? -*order : *order;
  return measure;
}

}  // namespace warrant::claims
