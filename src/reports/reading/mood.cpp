#include "reports/reading/mood.h"

#include <algorithm>

#include "reports/reading/clauses.h"

namespace warrant::reports {
namespace {

struct Phrase {
  std::size_t begin = 0;
  std::size_t end = 0;       // Past the break that ends it.
  bool is_fresh = true;      // It follows a strong break, across which nothing carries.
  bool after_comma = false;  // As in "not built, tested or committed".
};

std::size_t longest_end(Chart& chart, std::string_view rule, std::size_t at) {
  std::size_t end = 0;
  for (const Match& match : chart.matches(rule, at)) end = std::max(end, match.end);
  return end;
}

std::vector<Phrase> phrases_in(Chart& chart, std::size_t count) {
  std::vector<Phrase> phrases{{.end = count}};
  for (std::size_t at = 0; at < count; ++at) {
    const std::size_t strong = longest_end(chart, "strong-break", at);
    const std::size_t end = std::max(strong, longest_end(chart, "weak-break", at));
    if (end == 0) continue;
    phrases.back().end = end;
    phrases.push_back({end, count, strong != 0, longest_end(chart, "comma", at) == end});
    at = end - 1;
  }
  return phrases;
}

}  // namespace

std::vector<Mood> moods_of(Chart& chart, std::size_t count, const Setting& setting) {
  std::vector<Mood> moods(count);
  const auto starts = [&](std::string_view rule, std::size_t at) { return !chart.matches(rule, at).empty(); };
  const bool is_unasserted =
      setting.reported || (setting.planned && !occurs(chart, "tick", 0, count)) || starts("unasserted", 0);
  Mood mood;
  bool denies_verbs = false;
  for (const Phrase& phrase : phrases_in(chart, count)) {
    const auto has = [&](std::string_view rule) { return occurs(chart, rule, phrase.begin, phrase.end); };
    if (phrase.is_fresh) mood = {.by_agent = mood.by_agent, .hedged = is_unasserted, .earlier = setting.earlier};
    mood.negated = denies_verbs = mood.negated && denies_verbs && phrase.after_comma;
    mood.earlier = (mood.earlier || has("earlier-cue")) && !has("later-cue");
    mood.conditional = has("condition");
    mood.hedged |= starts("imperative", phrase.begin) && (phrase.is_fresh || !mood.by_agent);
    mood.by_agent |= starts("own-deed", phrase.begin) && (phrase.begin == 0 || starts("after-label", phrase.begin - 1));
    for (std::size_t at = phrase.begin; at < phrase.end; ++at) {
      mood.opens_clause = at == phrase.begin;
      mood.hedged |= starts("doubt", at);
      mood.by_agent |= starts("speaker", at);
      moods[at] = mood;
      // A denial is not itself denied.
      denies_verbs |= starts("verb-denial", at);
      mood.negated |= denies_verbs || starts("noun-denial", at);
    }
  }
  return moods;
}

Setting setting_from(Chart& chart, std::size_t count) {
  const auto has = [&](std::string_view rule) { return occurs(chart, rule, 0, count); };
  return {.planned =
              has("plan-title") || !chart.matches("imperative", 0).empty() || !chart.matches("unasserted", 0).empty(),
          .reported = has("history-title"),
          .earlier = has("earlier-title") && !has("later-cue"),
          .lists_changes = has("change-title"),
          .lists_additions = !chart.matches("addition-title", 0).empty()};
}

}  // namespace warrant::reports
