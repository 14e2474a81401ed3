#include "reports/reading/lists.h"

#include <algorithm>
#include <span>

namespace warrant::reports {
namespace {

void merge_subjects(std::span<Clause> names, Clause& clause) {
  Mentions subjects;
  std::vector<Adjunct> adjuncts;
  for (Clause& name : names) {
    append_mention(subjects, name.subjects[0], name.link);
    clause.senses.add(name.senses);
    if (name.link.has(Sense::kOr) || clause.link.has(Sense::kOr)) clause.senses.add(Sense::kOr);
    std::ranges::move(name.adjuncts, std::back_inserter(adjuncts));
    std::ranges::move(name.asides, std::back_inserter(clause.asides));
  }
  // "The tests in a.py and b.py pass"
  const bool continues_place = !adjuncts.empty() && !clause.subjects.empty() && clause.subjects[0].is_file() &&
                               adjuncts.back().mention.is_file();
  if (continues_place) {
    for (std::size_t i = 1; i < subjects.size(); ++i) adjuncts.push_back({adjuncts[0].preposition, subjects[i]});
    subjects.resize(1);
    adjuncts.push_back({adjuncts.back().preposition, clause.subjects[0]});
  } else {
    std::ranges::move(clause.subjects, std::back_inserter(subjects));
  }
  // "No lint or type checks"
  if (subjects[0].has(Sense::kNo) && clause.has(Sense::kOr)) {
    for (Mention& other : subjects) other.senses.add(Sense::kNo);
  }
  clause.subjects = std::move(subjects);
  clause.adjuncts.insert(clause.adjuncts.begin(), adjuncts.begin(), adjuncts.end());
  clause.link = names[0].link;
  clause.span.begin = names[0].span.begin;
  if (clause.topic.empty()) clause.topic = names[0].topic;
}

}  // namespace

bool are_alike(const Mention& a, const Mention& b) {
  if (a.kind == Kind::kEntry) return b.count.has_value();
  return a.is_trial() ? b.is_trial() : a.name_kind != Kind::kNone ? a.name_kind == b.name_kind : a.kind == b.kind;
}

bool is_result(const Mention& mention) {
  return is_among(mention.kind, Kind::kError, Kind::kFailure, Kind::kStatus, Kind::kSkips, Kind::kLines)
             ? mention.count || mention.is_none()
             : (mention.has(Sense::kNo) && !mention.has(Sense::kOther) && !mention.name_is_last) || mention.total ||
                   (mention.count && is_outcome(mention.state) && !mention.has(Sense::kDefinite));
}

bool take_name(Mention& noun, const Mention& name, const Senses& link) {
  const bool is_apposed = noun.name.empty() &&
                          (noun.kind > Kind::kPage || (name.kind != Kind::kPath && noun.has(Sense::kDefinite))) &&
                          (noun.kind < Kind::kEverything || noun.kind == Kind::kOnes) && !noun.has(Sense::kPlural) &&
                          name.kind == name.name_kind && !name.name.empty() && link.within({Sense::kComma});
  if (!is_apposed) return false;
  if (noun.kind <= Kind::kOther || noun.kind == Kind::kOnes) noun.kind = name.kind;
  noun.name = name.name;
  noun.name_kind = name.name_kind;
  noun.name_is_last = true;
  noun.senses.add(name.senses);
  return true;
}

void append_mention(Mentions& list, const Mention& mention, const Senses& link) {
  if (!list.empty() && take_name(list.back(), mention, link)) return;
  list.push_back(mention);
  // The noun of 'tests "a" and "b"' is for both.
  const Mention& before = list[list.size() > 1 ? list.size() - 2 : 0];
  // So is the "new" of "new `a` and `b`".
  if (before.senses.within({Sense::kNew}) && mention.senses.empty() && mention.is_symbol() && before.is_symbol())
    list.back().senses.add(before.senses);
  if (mention.kind == Kind::kQuoted && before.name_kind == Kind::kQuoted && before.name_is_last)
    list.back().kind = before.kind;
}

void gather_subjects(std::vector<Clause>& pieces) {
  for (std::size_t at = 1; at < pieces.size(); ++at) {
    Clause& clause = pieces[at];
    const bool has_predicate =
        clause.has_verb() || (at + 1 < pieces.size() && pieces[at + 1].follows_label()) || clause.has(Sense::kTick);
    if (!has_predicate || clause.is_spoken() || !clause.is_coordinated()) continue;
    std::size_t first = at;
    while (first > 0 && !pieces[first - 1].has_verb() && !pieces[first - 1].subjects.empty() &&
           pieces[first].is_coordinated() && !pieces[first - 1].senses.has_any({Sense::kTick, Sense::kCross}) &&
           (!is_result(pieces[first - 1].subjects[0]) || pieces[first].link.has(Sense::kOr)))
      --first;
    // After another verb, only those go forward that could not be its objects.
    if (first > 0 && (pieces[first].is_coordinated() || pieces[first].follows_label()) &&
        pieces[first - 1].has_verb()) {
      const Clause& earlier = pieces[first - 1];
      const bool takes_objects = !earlier.objects.empty() || !earlier.adjuncts.empty() || pieces[first].follows_label();
      const Mention* last = earlier.last_mention();
      while (takes_objects && first < at &&
             !(pieces[first].link.has(Sense::kComma) && pieces[first].link.has(Sense::kAnd) && first + 1 == at &&
               !clause.link.has(Sense::kComma)) &&
             (clause.subjects.empty() || !are_alike(pieces[first].subjects[0], clause.subjects[0]) ||
              clause.link.has(Sense::kComma) ||
              (last != nullptr && are_alike(*last, pieces[first].subjects[0]) && !pieces[first].follows_label())))
        ++first;
    }
    const bool is_list =
        clause.subjects.empty() ? at - first == 2 && clause.link.within({Sense::kComma})
        : clause.link.has_any({Sense::kAnd, Sense::kOr})
            ? !(clause.link.has(Sense::kComma) && at - first == 1)
            : first < at && !clause.has_verb() && are_alike(pieces[at - 1].subjects[0], clause.subjects[0]);
    if (first == at || !is_list) continue;
    merge_subjects(std::span(pieces).subspan(first, at - first), clause);
    pieces.erase(pieces.begin() + static_cast<std::ptrdiff_t>(first), pieces.begin() + static_cast<std::ptrdiff_t>(at));
    at = first;
  }
}

}  // namespace warrant::reports
