#include "claims/evaluation/judge.h"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/json.h"
#include "claims/confidence.h"
#include "claims/evaluation/citations.h"
#include "claims/evaluation/correction.h"
#include "claims/evaluation/details.h"
#include "claims/evaluation/run.h"
#include "claims/formula/formula_json.h"
#include "claims/formula/plain_words.h"

namespace warrant::claims {
namespace evaluation {
namespace {

constexpr std::uint64_t kWorthRemembering = 5000;  // Steps.
constexpr std::size_t kMostRemembered = 1000;

template <typename Tree, typename Pointer>
void collect_literals(Tree& formula, std::vector<Pointer>& literals) {
  if (formula.op == Op::kLiteral || operation_of(formula.op).head == Operation::Head::kName)
    literals.push_back(&formula.literal);
  for (auto& arg : formula.args) collect_literals(arg, literals);
}

template <typename Tree>
auto literals_of(Tree& formula) {
  std::vector<decltype(&formula.literal)> literals;
  collect_literals(formula, literals);
  return literals;
}

// All that a judgement depends on, but for the places of the literals.
std::string memory_key(const Catalog& catalog, const Formula& claim, const Json& json) {
  std::string key = catalog.knowledge().version() + warrant::to_json(json);
  for (const Literal* literal : literals_of(claim)) {
    key += fmt::format("\n{} {} ", literal->text, literal->span.end - literal->span.begin);
    for (const TermId term : literal->terms) key += fmt::format("{},", static_cast<std::uint32_t>(term));
  }
  return key;
}

// What stands beside a fact to say that its row is alive, or that the words were loose.
bool is_guard(const Formula& claim) {
  if (claim.op == Op::kNot) return is_guard(claim.args[0]);
  if (claim.op == Op::kOr || claim.op == Op::kAnd) return std::ranges::all_of(claim.args, is_guard);
  return claim.op == Op::kKnown || claim.op == Op::kFilled ||
         (is_comparison(claim.op) && std::ranges::count(claim.args, Op::kNow, &Formula::op) != 0);
}

// The one thing that the claim says of one member, if that is all it says.
Atom sole_atom(Run& run, Atom at) {
  Node& node = *at.node;
  const auto into = [&](Node& inner, Member member, bool negated) { return sole_atom(run, {&inner, member, negated}); };
  switch (node.op()) {
    case Op::kNot:
    case Op::kKnown:
      return into(node.args[0], at.member, at.negated != (node.op() == Op::kNot));
    case Op::kThe: {
      const SetPtr members = run.set(node.args[0], at.member);
      const bool is_lacking = node.args[0].op() == Op::kNamed && members->sure.empty();
      if (members->sure.size() != 1 && !is_lacking) return {};
      return into(node.args[1], is_lacking ? Member{} : members->sure.front(), at.negated);
    }
    case Op::kAnd: {
      const auto is_main = [](const Node& arg) { return !is_guard(arg.formula); };
      const auto count = std::ranges::count_if(node.args, is_main);
      // With nothing but guards, the first is the fact, loosely put.
      return count > 1
                 ? Atom{}
                 : into(count == 0 ? node.args[0] : *std::ranges::find_if(node.args, is_main), at.member, at.negated);
    }
    case Op::kIsA:
      return at;
    case Op::kIs:
    case Op::kInState:
    case Op::kReached:
      return sides_of(node).subject.op() == Op::kCell && sides_of(node).object.op() == Op::kLiteral ? at : Atom{};
    default:
      return {};
  }
}

// The value of the cell that the literal is true of.
TermId agreeing_term(Run& run, const Atom& atom, const Datum& cell) {
  if (run.decide(*atom.node, atom.member).truth != Truth::kTrue) return kAny;
  if (cell.kind != Datum::Kind::kSeveral) return cell.term;
  const Literal& literal = sides_of(*atom.node).object.formula.literal;
  for (const Datum& each : run.each_of(cell)) {
    if (run.cells().match(each, literal, literal.value ? &*literal.value : nullptr).truth == Truth::kTrue)
      return each.term;
  }
  return kAny;
}

void name_fact(Run& run, Node& claim, Judgement& judgement) {
  const Atom atom = sole_atom(run, {&claim});
  if (atom.node == nullptr) return;
  const bool is_class = atom.node->op() == Op::kIsA;
  const std::optional<Member> owner = is_class ? atom.member : owner_of(run, sides_of(*atom.node).subject, atom.member);
  if (!owner || owner->thing == kAny) return;
  const Literal& literal = is_class ? atom.node->formula.literal : sides_of(*atom.node).object.formula.literal;
  const TermId said = literal.terms.empty() ? kAny : literal.terms.front();
  Part& part = judgement.part;
  part.negated = atom.negated && !literal.flag;
  if (is_class) {
    part.triple = {name_of(run, *owner), "is a", as_said(run, {.text = literal.text, .terms = literal.terms}, {})};
    judgement.about = {owner->thing, kAny, said};
    return;
  }
  Node& subject = sides_of(*atom.node).subject;
  const Datum cell = run.value(subject, atom.member);
  const TermId agreed = agreeing_term(run, atom, cell);
  // An item of a list, a bound and a state that was passed are not the cell.
  const bool is_the_cell = agreed != kAny && !literal.flag && atom.node->op() != Op::kReached &&
                           (literal.value ? literal.value->bound == Bound::kExact : (run.allowances() & kListed) == 0);
  const std::string object = literal.flag  ? as_said(run, {.flag = *literal.flag != atom.negated}, cell)
                             : is_the_cell ? run.knowledge().display(agreed)
                                           : as_said(run, literal, cell);
  const knowledge::Relation& relation = *subject.formula.column->relation;
  part.triple = {name_of(run, *owner), relation.name, object};
  judgement.about = {owner->thing, relation.id, agreed != kAny ? agreed : said};
}

void weigh(const Run& run, Part& part) {
  const auto allows = [&](Allowance allowance) { return (run.allowances() & allowance) != 0; };
  double sureness = confidence::kExact;
  if (allows(kOverSet) || allows(kConverted)) sureness = confidence::kDerivedWord;
  if (allows(kListed)) sureness = confidence::kListed;
  if (allows(kRounded) || allows(kApproximate)) sureness = confidence::kShortName;
  if (allows(kAssumedUnit) || allows(kAssumedZone)) sureness = confidence::kAssumed;
  if (part.status == PartStatus::kGrounded) part.confidence = sureness;
  if (allows(kRounded)) part.notes.emplace_back("the number is rounded");
  if (allows(kAssumedUnit) && run.assumed_unit() != nullptr)
    part.notes.push_back(fmt::format("the number is taken to be in {}", run.assumed_unit()->symbol));
  if (allows(kAssumedZone))
    part.notes.emplace_back("the knowledge gives no time zone, so the time is compared as written");
}

// The words that would make the whole claim hold, with the place of their literal among all.
std::optional<std::pair<std::size_t, std::string>> correct(Run& run, const Formula& claim, const Atom& wrong,
                                                           Circumstances& circumstances) {
  if (wrong.node == nullptr || wrong.negated || (wrong.node->op() != Op::kIs && wrong.node->op() != Op::kInState))
    return std::nullopt;
  const auto [subject, object, bound] = sides_of(*wrong.node);
  const Literal& said = object.formula.literal;
  if (object.op() != Op::kLiteral || said.span.begin == said.span.end) return std::nullopt;
  const std::vector<const Literal*> literals = literals_of(claim);
  const auto place = static_cast<std::size_t>(std::ranges::find(literals, &said) - literals.begin());
  Datum right = run.value(subject, wrong.member);
  // A row is corrected by its name, as it was claimed by one.
  const auto is_row = [&](TermId term) { return !run.knowledge().tables_of(term).empty(); };
  if (right.column != nullptr && right.column->refers_to != nullptr && !said.value &&
      std::ranges::any_of(said.terms, is_row)) {
    if (const auto link = run.knowledge().find({right.row, right.column->link, kAny}))
      right = run.cells().read(nullptr, link->object, link->object);
  }
  for (const Literal& other : corrections_for(run.cells(), said, right)) {
    Formula mended = claim;
    // The same words may have gone into a guard as well.
    for (Literal* literal : literals_of(mended)) {
      if (literal->span.begin == said.span.begin && literal->span.end == said.span.end) *literal = other;
    }
    Node node(mended);
    if (Run(run.catalog(), run.columns(), circumstances).decide(node, {}).truth == Truth::kTrue)
      return std::pair(place, other.text);
  }
  return std::nullopt;
}

PartStatus status_for(Truth truth) {
  if (is_decided(truth)) return truth == Truth::kTrue ? PartStatus::kGrounded : PartStatus::kContradicted;
  return truth == Truth::kAmbiguous ? PartStatus::kAmbiguous : PartStatus::kUnknown;
}

}  // namespace
}  // namespace evaluation

Evaluator::Evaluator(std::shared_ptr<const Catalog> catalog)
    : catalog_(std::move(catalog)), columns_(std::make_unique<evaluation::ColumnStore>(*catalog_)) {}

Evaluator::~Evaluator() = default;

Result<Judgement> Evaluator::judge(const Formula& claim, Circumstances& circumstances) const {
  WARRANT_TRY(kFormulaSteps.check(circumstances.steps));
  Judgement judgement;
  Part& part = judgement.part;
  if (!is_well_formed(claim, FormulaSort::kClaim)) {
    part.status = PartStatus::kNotUnderstood;
    part.detail = "The words do not make a whole claim.";
    return judgement;
  }
  if (any_within(claim, [](const Formula& each) { return each.column != nullptr && each.column->is_private; })) {
    part.detail = "The knowledge has no such column.";
    return judgement;
  }
  part.formula = formula_to_json(*catalog_, claim);
  const auto key = [&] { return evaluation::memory_key(*catalog_, claim, part.formula); };
  auto& remembered = circumstances.remembered;
  if (const auto known = remembered.empty() ? remembered.end() : remembered.find(key()); known != remembered.end()) {
    judgement = known->second.judgement;
    if (part.correction) part.correction->span = evaluation::literals_of(claim).at(known->second.corrected)->span;
    return judgement;
  }

  const std::uint64_t steps_before = circumstances.steps;
  evaluation::Node root(claim);
  evaluation::Run run(*catalog_, *columns_, circumstances);
  const Truth truth = run.decide(root, {}).truth;
  WARRANT_TRY(kFormulaSteps.check(circumstances.steps));
  part.status = evaluation::status_for(truth);
  part.reading = plain_sentence(*catalog_, claim);
  evaluation::weigh(run, part);
  evaluation::name_fact(run, root, judgement);
  if (truth != Truth::kUnknown) evaluation::cite(run, root, part);
  const evaluation::Atom wrong = truth == Truth::kTrue ? evaluation::Atom() : evaluation::explain(run, root, part);
  const auto correction = truth == Truth::kFalse ? evaluation::correct(run, claim, wrong, circumstances) : std::nullopt;
  if (correction) part.correction = {correction->second, evaluation::literals_of(claim)[correction->first]->span};
  WARRANT_TRY(kFormulaSteps.check(circumstances.steps));
  if (circumstances.steps - steps_before >= evaluation::kWorthRemembering &&
      remembered.size() < evaluation::kMostRemembered)
    remembered[key()] = {judgement, correction ? correction->first : 0};
  return judgement;
}

}  // namespace warrant::claims
