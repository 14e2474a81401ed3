// Judges a statement about a set, member by member. A table has all its rows, but a class may have members that
// nobody listed, so there a count is only a lower bound and "all" can only be refuted.
#include "claims/linking/sets.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/confidence.h"

namespace warrant::claims {
namespace {

constexpr std::size_t kCitedMembers = 8;

Truth opposite(Truth truth) {
  return truth == Truth::kTrue ? Truth::kFalse : truth == Truth::kFalse ? Truth::kTrue : truth;
}

class SetJudge {
 public:
  SetJudge(const Domain& domain, const Tree& tree, const Quantifier& quantifier, std::span<const Link> links)
      : domain_(domain), knowledge_(domain.knowledge()), quantifier_(quantifier), conditions_(quantifier.conditions) {
    const bool has_predicates = quantifier.kind == Quantifier::Kind::kAll ||
                                (quantifier.kind == Quantifier::Kind::kExtreme && quantifier.holder.term == kAny);
    for (const Link& link : links) {
      const bool through_main_verb = std::ranges::any_of(
          link.path->hops, [&](const Hop& hop) { return hop.verb != kNothing && tree.nodes[hop.verb].finite; });
      (has_predicates && through_main_verb ? predicates_ : conditions_).push_back(link.statement);
      confidence_ = std::min(confidence_, link.confidence);
    }
  }

  Judged run() && {
    sort_members();
    Truth truth =
        is_unclear() ? unknown("Its conditions could be read as alternatives; state each by itself.") : decide();
    if (quantifier_.negated) truth = opposite(truth);
    Part& part = judged_.part;
    part.negated = quantifier_.negated;
    part.status = truth == Truth::kTrue    ? PartStatus::kGrounded
                  : truth == Truth::kFalse ? PartStatus::kContradicted
                                           : PartStatus::kUnknown;
    if (truth == Truth::kTrue) {
      part.confidence = confidence_;
      part.notes.push_back(std::exchange(part.detail, {}));
    }
    if (part.evidence.empty() && is_closed()) {
      part.evidence.push_back({.triple = {noun(), "rows", std::to_string(quantifier_.table->rows.size())},
                               .source = quantifier_.table->source,
                               .section = quantifier_.table->part});
    }
    return std::move(judged_);
  }

 private:
  [[nodiscard]] bool is_closed() const { return quantifier_.table != nullptr; }
  [[nodiscard]] bool is_complete() const { return is_closed() && undecided_.empty(); }

  [[nodiscard]] std::string noun() const {
    return !is_closed()                       ? knowledge_.display(quantifier_.of_class)
           : quantifier_.table->nouns.empty() ? "row"
                                              : quantifier_.table->nouns.front();
  }

  [[nodiscard]] std::string in_words(const std::vector<Statement>& statements) const {
    std::vector<std::string> pieces;
    for (Statement statement : statements) {
      statement.subject = quantifier_.of_class;
      statement.said_subject = std::make_shared<Mention>();
      const Part part = judge(domain_, statement, {}, 0).part;
      pieces.push_back(fmt::format("{} {}{}", part.triple[1], part.negated ? "not " : "", part.triple[2]));
    }
    return join_in_words(pieces);
  }

  [[nodiscard]] std::string set_name() const {
    return conditions_.empty() ? noun() : fmt::format("{} with {}", noun(), in_words(conditions_));
  }

  [[nodiscard]] std::string names(std::span<const TermId> members) const {
    std::vector<std::string> found;
    for (const TermId member : members.first(std::min(members.size(), kCitedMembers)))
      found.push_back(knowledge_.display(member));
    if (members.size() > kCitedMembers) found.push_back(fmt::format("{} more", members.size() - kCitedMembers));
    return join_in_words(found);
  }

  // "Products in Kitchen and Outdoor" are not in both.
  [[nodiscard]] bool is_unclear() const {
    return std::ranges::any_of(conditions_, [&](const Statement& one) {
      const bool exact = one.kind == Statement::Kind::kFact && !one.negated &&
                         !(one.said && one.said->value && one.said->value->bound != Bound::kExact);
      return exact && std::ranges::count(conditions_, one.sense, &Statement::sense) > 1;
    });
  }

  Truth satisfies(TermId member, std::vector<Statement>& statements, bool cites = false) {
    Truth all = Truth::kTrue;
    for (Statement& statement : statements) {
      statement.subject = member;
      const Finding finding = examine(domain_, statement, is_closed() ? Effort::kQuick : Effort::kThorough);
      if (cites) std::ranges::for_each(finding.facts, [&](const knowledge::Fact& fact) { cite(fact); });
      if (finding.truth == Truth::kFalse) return Truth::kFalse;
      if (finding.truth == Truth::kTrue) confidence_ = std::min(confidence_, finding.confidence);
      if (finding.truth != Truth::kTrue) all = Truth::kUnknown;
    }
    return all;
  }

  void cite(const knowledge::Fact& fact) {
    judged_.part.evidence.push_back(evidence_for(knowledge_, fact));
    judged_.part.contested = judged_.part.contested || knowledge_.contested(fact).has_value();
    if (judged_.about.subject == kAny) judged_.about = fact;
  }

  void cite_members(std::span<const TermId> members, std::vector<Statement>& statements) {
    for (const TermId member : members.first(std::min(members.size(), kCitedMembers))) {
      satisfies(member, statements, true);
      if (!statements.empty()) continue;
      for (const knowledge::Fact& fact :
           knowledge_.match({member, knowledge::Knowledge::type_relation(), quantifier_.of_class}, 1))
        cite(fact);
    }
  }

  void sort_members() {
    const auto sort = [&](TermId member) {
      const Truth truth = satisfies(member, conditions_);
      if (truth != Truth::kFalse) (truth == Truth::kTrue ? members_ : undecided_).push_back(member);
    };
    if (is_closed()) return void(std::ranges::for_each(quantifier_.table->rows, sort));
    for (const knowledge::Fact& fact :
         knowledge_.match({kAny, knowledge::Knowledge::type_relation(), quantifier_.of_class})) {
      if (knowledge_.representative(fact.subject) == fact.subject) sort(fact.subject);
    }
  }

  Truth conclude(Truth truth, std::string detail) {
    judged_.part.detail = std::move(detail);
    return truth;
  }
  Truth unknown(std::string detail) { return conclude(Truth::kUnknown, std::move(detail)); }

  Truth incomplete() {
    if (!is_closed()) return unknown(fmt::format("The knowledge is a graph, which need not list every {}.", noun()));
    return unknown(fmt::format("The table leaves it open for {}.", names(undecided_)));
  }

  Truth decide() {
    judged_.part.triple = {set_name(), "", ""};
    switch (quantifier_.kind) {
      case Quantifier::Kind::kCount:
        return decide_count(*quantifier_.count->value, quantifier_.count->text);
      case Quantifier::Kind::kNone:
        return decide_count({}, "0");
      case Quantifier::Kind::kAll:
        return decide_all();
      case Quantifier::Kind::kOnly:
        return decide_only();
      default:
        return decide_extreme();
    }
  }

  Truth decide_count(const StatedValue& stated, const std::string& text) {
    judged_.part.triple = {set_name(), "count", stated.bound == Bound::kExact ? stated.number.to_string() : text};
    cite_members(members_, conditions_);
    const knowledge::Relation count;
    const auto at = [&](std::size_t number) {
      return compare(stated, {.number = {static_cast<std::int64_t>(number), 0}}, {.relation = &count}).truth;
    };
    const std::size_t fewest = members_.size();
    const std::size_t most = is_closed() ? fewest + undecided_.size() : std::size_t{1} << 50U;
    const bool lies_between = stated.number.to_double() > static_cast<double>(fewest) &&
                              stated.number.to_double() < static_cast<double>(most);
    if (at(fewest) != at(most) || (at(fewest) == Truth::kFalse && lies_between)) return incomplete();
    return conclude(at(fewest), fmt::format("The count of {} is {}{}{}.", set_name(), is_complete() ? "" : "at least ",
                                            fewest, fewest == 0 ? "" : ": " + names(members_)));
  }

  Truth decide_all() {
    judged_.part.triple = {"every " + set_name(), "has", in_words(predicates_)};
    if (predicates_.empty() || members_.empty())
      return unknown(fmt::format("The knowledge has no {} of which this is said.", set_name()));
    if (quantifier_.size != 0 && !is_complete()) return incomplete();
    if (quantifier_.size != 0 && members_.size() != quantifier_.size)
      return unknown(
          fmt::format("The count of {} is {}: {}. Say which.", set_name(), members_.size(), names(members_)));
    std::erase_if(undecided_, [&](TermId member) { return satisfies(member, predicates_) == Truth::kTrue; });
    std::vector<TermId> exceptions;
    for (const TermId member : members_) {
      const Truth truth = satisfies(member, predicates_);
      if (truth != Truth::kTrue) (truth == Truth::kFalse ? exceptions : undecided_).push_back(member);
    }
    cite_members(exceptions.empty() ? members_ : exceptions, predicates_);
    if (!exceptions.empty()) return conclude(Truth::kFalse, fmt::format("It is not so for {}.", names(exceptions)));
    return is_complete() ? conclude(Truth::kTrue, fmt::format("It is so for {}.", names(members_))) : incomplete();
  }

  // Nothing when the holder does belong to the set.
  std::optional<Truth> check_holder() {
    const TermId holder = quantifier_.holder.term;
    confidence_ = std::min(confidence_, quantifier_.holder.confidence);
    if (std::ranges::count(members_, holder) != 0) return std::nullopt;
    if (satisfies(holder, conditions_, true) == Truth::kFalse)
      return conclude(Truth::kFalse, fmt::format("{} is no {}.", knowledge_.display(holder), set_name()));
    return unknown(fmt::format("{} is not known to be a {}.", knowledge_.display(holder), set_name()));
  }

  Truth decide_only() {
    judged_.part.triple = {knowledge_.display(quantifier_.holder.term), "is the only", set_name()};
    if (const std::optional<Truth> truth = check_holder()) return *truth;
    cite_members(members_, conditions_);
    if (members_.size() > 1)
      return conclude(Truth::kFalse, fmt::format("There are {}: {}.", members_.size(), names(members_)));
    return is_complete() ? conclude(Truth::kTrue, fmt::format("It is the only {}.", set_name())) : incomplete();
  }

  [[nodiscard]] std::optional<knowledge::Fact> measure_of(TermId member) const {
    const std::vector<knowledge::Fact> facts =
        knowledge_.match({member, quantifier_.measure.sense->relation->id, kAny}, 2);
    return facts.size() == 1 ? std::optional(facts.front()) : std::nullopt;
  }

  // The members with the furthest value. Those that cannot be measured become undecided.
  std::vector<TermId> leaders() {
    std::vector<TermId> found;
    std::optional<StatedValue> furthest;
    for (const TermId member : members_) {
      const std::optional<knowledge::Fact> fact = measure_of(member);
      const std::optional<StatedValue> value =
          fact ? known_value(knowledge_, fact->object, *quantifier_.measure.sense) : std::nullopt;
      const std::optional<int> order = !value     ? std::nullopt
                                       : furthest ? order_of(*value, *furthest)
                                                  : quantifier_.measure.order;
      if (!order) undecided_.push_back(member);
      if (order == quantifier_.measure.order) {
        found.clear();
        furthest = value;
      }
      if (order == quantifier_.measure.order || order == 0) found.push_back(member);
    }
    return found;
  }

  Truth decide_extreme() {
    const TermId holder = quantifier_.holder.term;
    const std::string title = fmt::format("{} {}", quantifier_.measure.order > 0 ? "highest" : "lowest",
                                          quantifier_.measure.sense->relation->name);
    confidence_ = std::min(confidence_, quantifier_.measure.confidence);
    judged_.part.triple = {holder == kAny ? in_words(predicates_) : knowledge_.display(holder),
                           "has the " + title + " of any", set_name()};
    if (const std::optional<Truth> truth = holder == kAny ? std::nullopt : check_holder()) return *truth;
    const std::vector<TermId> best = leaders();
    if (best.empty())
      return unknown(fmt::format("No {} is known for any {}.", quantifier_.measure.sense->relation->name, set_name()));
    const knowledge::Fact fact = *measure_of(best.front());
    cite(fact);
    const std::string answer =
        fmt::format("The {} is {}, that of {}.", title, knowledge_.display(fact.object), names(best));
    const bool is_beaten =
        holder != kAny && std::ranges::count(best, holder) == 0 && std::ranges::count(undecided_, holder) == 0;
    if (is_beaten) {
      cite(*measure_of(holder));
      return conclude(Truth::kFalse, answer);
    }
    if (!is_complete()) return incomplete();
    if (holder != kAny) return best.size() == 1 ? conclude(Truth::kTrue, answer) : unknown("It is a tie. " + answer);
    const Truth truth = satisfies(best.front(), predicates_, true);
    const bool agreed =
        std::ranges::all_of(best, [&](TermId member) { return satisfies(member, predicates_) == truth; });
    return conclude(agreed && !predicates_.empty() ? truth : Truth::kUnknown, answer);
  }

  const Domain& domain_;
  const knowledge::Knowledge& knowledge_;
  const Quantifier& quantifier_;
  std::vector<Statement> conditions_;
  std::vector<Statement> predicates_;
  std::vector<TermId> members_;
  std::vector<TermId> undecided_;
  double confidence_ = confidence::kDerivedWord;
  Judged judged_;
};

}  // namespace

Judged judge_quantifier(const Domain& domain, const Tree& tree, const Quantifier& quantifier,
                        std::span<const Link> links) {
  return SetJudge(domain, tree, quantifier, links).run();
}

}  // namespace warrant::claims
