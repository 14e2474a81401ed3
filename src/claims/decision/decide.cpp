#include "claims/decision/decide.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/decision/nearby.h"
#include "claims/formula/operations.h"
#include "claims/layout/segments.h"

namespace warrant::claims {
namespace {

using Parts = std::vector<Judged>;

class Decider {
 public:
  Decider(const Domain& domain, std::string_view text, const ReadClause& clause, Circumstances& circumstances)
      : domain_(domain), text_(text), clause_(clause), best_(clause.readings.front()), circumstances_(circumstances) {}

  Result<Parts> run() {
    if (!best_.unread.empty()) return not_understood();
    if (!best_.candidates.empty())
      return Parts{ambiguous(best_.candidates,
                             fmt::format("This could be about {}; say which.", join_in_words(best_.candidates, "or")))};
    if (!best_.doubt.empty()) return Parts{unjudged(text_, clause_.span, PartStatus::kUnknown, best_.doubt)};
    if (best_.claims.empty())
      return Parts{unjudged(text_, clause_.span, PartStatus::kNotUnderstood,
                            fmt::format("\"{}\" states no fact.", slice(text_, clause_.span)))};
    Parts parts = WARRANT_TRY(evaluate(best_));
    for (const Reading& rival : std::span(clause_.readings).subspan(1)) {
      // Rows that are only inferred do not rival those that were named.
      const bool ties = rival.cost <= best_.cost + cost::kTie && is_inferred(rival) <= is_inferred(best_);
      const bool is_false = any_has(parts, PartStatus::kContradicted);
      // The cheapest thing that was sold need not be the cheapest that is on offer.
      const bool ranks_others = ranks(best_) && ranks(rival) && rival.subject->table != best_.subject->table;
      if (!rival.unread.empty() || rival.claims.empty() || !rival.doubt.empty() ||
          (!ties && !is_false && !ranks_others))
        continue;
      Parts other = WARRANT_TRY(evaluate(rival));
      // That there is such a row is true if any of the tables has one.
      const bool either_will_do =
          only_says_there_is(best_) && only_says_there_is(rival) && rival.subject->table != best_.subject->table;
      if (either_will_do && (all_grounded(parts) || all_grounded(other))) return all_grounded(parts) ? parts : other;
      const bool agrees =
          all_grounded(parts) == all_grounded(other) && is_false == any_has(other, PartStatus::kContradicted);
      if (ties ? !agrees : is_false ? all_grounded(other) : any_has(other, PartStatus::kContradicted))
        return Parts{rivals(parts, other)};
    }
    for (std::size_t at = 0; at < parts.size(); ++at) {
      Judged& judged = parts[at];
      if (judged.part.status != PartStatus::kContradicted) continue;
      if (is_excused(best_.claims[at], judged.part)) {
        judged.suspicion = suspicion_of(judged);
        excuse(judged.part);
      } else {
        judged.blamed = blamed_value(best_.claims[at].formula, judged.part);
        judged.is_plainly_put =
            best_.stands_alone || (std::ranges::count(best_.named, best_.column) != 0 && !best_.is_sum);
      }
    }
    return parts;
  }

 private:
  static bool is_inferred(const Reading& reading) { return reading.subject && reading.subject->is_inferred; }

  static bool ranks(const Reading& reading) {
    const auto picks_the_best = [](const Formula& part) { return part.op == Op::kTop || part.op == Op::kBottom; };
    return reading.subject && !reading.claims.empty() && any_within(reading.claims.front().formula, picks_the_best);
  }

  static bool only_says_there_is(const Reading& reading) {
    return reading.subject && reading.claims.front().formula.op == Op::kSome;
  }

  // Whether a true sentence could well have been meant by the words of this false claim.
  bool is_excused(const Claim& claim, const Part& judged) {
    if (best_.is_unsure) return true;
    // Earlier words seldom say in full which rows "each" or "all" are.
    if (claim.formula.op == Op::kEvery && claim.formula.args[0].op != Op::kNamed && best_.subject &&
        best_.leans_for_its_rows)
      return true;
    Circumstances apart{circumstances_.now, circumstances_.currency};
    if (claim.widened) {
      const Result<Judgement> wide = domain_.evaluator.judge(*claim.widened, apart);
      if (!wide || wide->part.status != PartStatus::kContradicted) return true;
    }
    return stands_nearby(domain_, best_, claim.formula, judged, std::move(apart));
  }

  Result<Parts> evaluate(const Reading& reading) {
    Parts parts;
    for (const Claim& claim : reading.claims) {
      const bool denied = clause_.mood == Mood::kDenied;
      if (denied && reading.claims.size() > 1)
        return Parts{unjudged(text_, clause_.span, PartStatus::kNotUnderstood,
                              "It is not clear which of these facts is denied.")};
      Judgement judged = WARRANT_TRY(
          domain_.evaluator.judge(denied ? formula(Op::kNot, claim.formula) : claim.formula, circumstances_));
      if (claim.narrowed && !denied && judged.part.status == PartStatus::kAmbiguous) {
        Judgement narrowed = WARRANT_TRY(domain_.evaluator.judge(*claim.narrowed, circumstances_));
        if (narrowed.part.status != PartStatus::kUnknown) judged = std::move(narrowed);
      }
      Part& part = judged.part;
      part.span = claim.span.end == 0 ? clause_.span : claim.span;
      part.text = slice(text_, part.span);
      part.confidence = std::min(part.confidence, claim.confidence);
      part.notes.insert(part.notes.end(), claim.notes.begin(), claim.notes.end());
      parts.push_back({std::move(part), judged.about, claim.incidental});
    }
    return parts;
  }

  [[nodiscard]] std::optional<Suspicion> suspicion_of(const Judged& judged) const {
    if (best_.may_be_no_cell) return std::nullopt;
    return Suspicion{judged.part, judged.about.subject, std::ranges::count(best_.named, best_.column) != 0};
  }

  // Whether an unread word could deny the clause, or make its figure one of another time or kind.
  [[nodiscard]] bool may_turn_it() const {
    const auto turns = [](const WordPtr& word) {
      return word->role == Role::kNot || word->role == Role::kNone || word->has(Tag::kNegative) ||
             word->has(Tag::kCondition) || word->has(Tag::kPeriodic) || word->has(Tag::kEach) ||
             word->has(Tag::kPrevious) || word->has(Tag::kExcept) || word->preposition >= Preposition::kThan ||
             word->degree == Degree::kComparative;
    };
    return best_.has_an_unread_kind || std::ranges::any_of(best_.unread, [&](TextSpan span) {
             return std::ranges::any_of(phrase_words(slice(text_, span)), turns);
           });
  }

  // What was not understood, and what the rest would have said.
  Result<Parts> not_understood() {
    std::vector<std::string> words;
    words.reserve(best_.unread.size());
    for (const TextSpan span : best_.unread) words.push_back(fmt::format("\"{}\"", slice(text_, span)));
    Judged judged =
        unjudged(text_, clause_.span, PartStatus::kNotUnderstood,
                 fmt::format("The knowledge has nothing that accounts for {}.", join_in_words(words, "or")));
    Part& part = judged.part;
    if (!best_.claims.empty() && best_.doubt.empty()) {
      const Parts rest = WARRANT_TRY(evaluate(best_));
      const Part& nearest = rest.front().part;
      if (nearest.status == PartStatus::kGrounded && !nearest.evidence.empty() && !rest.front().incidental) {
        part.detail += fmt::format(" It does say: {}", nearest.reading);
        part.teach = best_.teach;
      }
      const auto wrong =
          std::ranges::find(rest, PartStatus::kContradicted, [](const Judged& each) { return each.part.status; });
      if (wrong != rest.end()) {
        part.detail += " " + wrong->part.detail;
        if (!may_turn_it()) judged.suspicion = suspicion_of(*wrong);
      }
    } else if (best_.subject && best_.subject->name && best_.subject->table != nullptr) {
      std::vector<std::string> columns;
      for (const Column& column : best_.subject->table->columns) {
        if (!column.is_private) columns.push_back(column.name);
      }
      constexpr std::size_t kColumnsShown = 12;
      if (columns.size() <= kColumnsShown)
        part.detail += fmt::format(" Of {} it has {}.", best_.subject->base.literal.text, join_in_words(columns));
    }
    if (!part.teach.empty())
      part.detail += fmt::format(" If the words mean just that, add the line `{}` to a phrasings file.", part.teach);
    return Parts{std::move(judged)};
  }

  [[nodiscard]] Judged ambiguous(std::vector<std::string> candidates, std::string detail) const {
    Judged judged = unjudged(text_, clause_.span, PartStatus::kAmbiguous, std::move(detail));
    judged.part.candidates = std::move(candidates);
    return judged;
  }

  [[nodiscard]] Judged rivals(const Parts& one, const Parts& other) const {
    const auto in_words = [](const Parts& parts) {
      std::vector<std::string_view> readings;
      readings.reserve(parts.size());
      for (const Judged& each : parts) readings.push_back(each.part.reading);
      return join(readings, " ");
    };
    Judged judged =
        ambiguous({in_words(one), in_words(other)},
                  fmt::format("\"{}\" has two readings, which the knowledge decides differently: \"{}\" and \"{}\"",
                              slice(text_, clause_.span), in_words(one), in_words(other)));
    judged.has_rivals = true;
    return judged;
  }

  const Domain& domain_;
  std::string_view text_;
  const ReadClause& clause_;
  const Reading& best_;
  Circumstances& circumstances_;
};

}  // namespace

Result<std::vector<Judged>> decide(const Domain& domain, std::string_view text, const ReadClause& clause,
                                   Circumstances& circumstances) {
  return Decider(domain, text, clause, circumstances).run();
}

Judged unjudged(std::string_view text, TextSpan span, PartStatus status, std::string detail) {
  return {{.text = std::string(slice(text, span)), .span = span, .status = status, .detail = std::move(detail)}};
}

void excuse(Part& contradicted) {
  contradicted.status = PartStatus::kUnknown;
  contradicted.detail = "The words do not settle which row and column are meant. " + contradicted.detail;
  contradicted.correction.reset();
}

bool all_grounded(std::span<const Judged> parts) {
  return !parts.empty() &&
         std::ranges::all_of(parts, [](const Judged& each) { return each.part.status == PartStatus::kGrounded; });
}

bool any_has(std::span<const Judged> parts, PartStatus status) {
  return std::ranges::any_of(parts, [&](const Judged& each) { return each.part.status == status; });
}

}  // namespace warrant::claims
