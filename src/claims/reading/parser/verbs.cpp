// Which subject each verb has.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "claims/reading/parser/parser.h"

namespace warrant::claims::parsing {

void Parser::on_verb(Node verb, bool participle) {
  if (pending_.relative != kNothing && pending_.preposition != kNothing) pending_.preposition = kNothing;
  close_gap();
  if (pending_.preposition != kNothing) tree_.unread.push_back(pending_.preposition);
  const bool opens_question =
      at_ == 0 && !participle && verb.words.empty() && is(at_ + 1, Chunk::Kind::kNouns) && !verb.have;
  tree_.question = tree_.question || opens_question;
  // "In Leeds is the maker"
  const bool inverted =
      verb.copula && !participle && clause().subject.top == kNothing && !fronted_.empty() && last_.top != kNothing;
  clause().existential = clause().existential || inverted;
  const NodeId id = add(std::move(verb));
  for (const NodeId subject : subjects_for(id, participle)) node(id).attachments.push_back({subject, Tie::kPredicate});
  if (clause().subject.top == kNothing && !clause().existential)
    fronted_.emplace_back(id, Attachment{.tie = Tie::kPredicate});
  if (node(id).finite || (pending_.conjunction != kNothing && clause().subject.top != kNothing))
    hang_fronted_phrases(id);
  if (node(id).finite) place_in_setting(id);
  clause().verb = id;
  last_ = {};
  pending_ = {};
}

// "where English is spoken", "from which X comes"
void Parser::place_in_setting(NodeId verb) {
  const std::size_t preposition = std::exchange(clause().preposition, kNothing);
  if (preposition == kNothing) {
    node(verb).antecedents = setting_;
    if (clause().verb == kNothing || clause().existential) node(verb).where = clause().where;
    return;
  }
  Node pronoun{.kind = Node::Kind::kPronoun,
               .first = preposition,
               .last = preposition,
               .antecedents = setting_,
               .relative = true};
  pronoun.attachments = {by(preposition, verb), by(preposition, clause().subject.top)};
  gapped_ = add(std::move(pronoun));
}

// Whether a word that could be a participle is the verb that the clause still lacks.
bool Parser::is_own_verb(NodeId verb) {
  if (clause().has_own_verb || clause().verb != kNothing) return false;
  // "in which X fought"
  if (!pending_.comma)
    return !finite_verb_follows(at_) ||
           (clauses_.size() > 1 && is(at_ + 1, Chunk::Kind::kVerbs) && clause().subject.name != kNothing);
  return is_active_after_aside(verb);
}

// "X, a graduate of Y, discovered Z"
bool Parser::is_active_after_aside(NodeId verb) {
  const bool has_object =
      takes_direct_object(at_) && items_[node(verb).last].word->key != "born" &&
      (!items_[chunks_[at_ + 1].begin].mention || !items_[chunks_[at_ + 1].begin].mention->is_value());
  return !node(verb).copula && !node(verb).passive && node(verb).past && has_object && !main_verb_comes_later() &&
         !finite_verb_follows(at_);
}

std::vector<NodeId> Parser::subjects_for(NodeId verb, bool participle) {
  // "(born in Lyon)"
  if (participle && is(at_ - 1, '(') && last_.top != kNothing) return describe(verb, antecedents());
  if (clause().subject.top == kNothing)
    return pending_.relative != kNothing && last_.top != kNothing ? describe(verb, antecedents())
                                                                  : std::vector<NodeId>();
  if (pending_.relative != kNothing)
    return describe(verb, pending_.conjunction != kNothing ? relative_heads_ : antecedents());
  if (pending_.conjunction != kNothing) return coordinate(verb, participle);
  if (participle) {
    const bool resumes = pending_.comma && !clauses_.front().has_own_verb && is_active_after_aside(verb);
    const bool own = resumes || is_own_verb(verb);
    if (!own && (clause().has_own_verb && pending_.comma && clauses_.size() == 1 && list_of_verbs()))
      return coordinate(verb, true);
    if (!own) return describe_or_resume(verb);
  }
  const auto waiting =
      std::find_if(clauses_.rbegin(), clauses_.rend(), [](const Clause& open) { return !open.has_own_verb; });
  if (waiting == clauses_.rend()) return pending_.comma ? coordinate(verb, false) : describe(verb, antecedents());
  clauses_.erase(waiting.base(), clauses_.end());
  if (clause().subject.top == kNothing) return {};
  clause().has_own_verb = node(verb).finite = true;
  if (const NodeId name = name_described_by(clause().subject.top); name != kNothing)
    return {name, clause().subject.top};
  return {clause().subject.top};
}

// The X of "Pilot, X, was born".
NodeId Parser::name_described_by(NodeId subject) {
  const NodeId next = subject + 1;
  if (!node(subject).mention || node(next).kind != Node::Kind::kName || node(next).parent() != subject ||
      node(next).attachments.front().tie != Tie::kBeside || is_value(next))
    return kNothing;
  return names_nationality(node(subject).mention->text) || is_title(subject) ? next : kNothing;
}

// After "X, born in A," a past tense such as "died" is X's own verb, but nothing marks it as that.
std::vector<NodeId> Parser::describe_or_resume(NodeId verb) {
  std::vector<NodeId> heads;
  const bool resumes = pending_.comma && clauses_.size() > 1 && !clauses_[clauses_.size() - 2].has_own_verb;
  if (resumes && !node(verb).passive) offer(heads, clauses_[clauses_.size() - 2].subject.top);
  for (const NodeId head : antecedents()) offer(heads, head);
  offer(heads, clause().subject.top);
  return describe(verb, heads);
}

std::vector<NodeId> Parser::describe(NodeId verb, std::vector<NodeId> heads) {
  if (heads.empty()) heads.push_back(clause().subject.top);
  relative_heads_ = heads;
  if (clauses_.size() > kChunkHorizon) clauses_.erase(clauses_.begin() + 1);
  clauses_.push_back({.subject = {heads.front(), node(heads.front()).is_named() ? heads.front() : kNothing},
                      .verb = verb,
                      .has_own_verb = true});
  return heads;
}

// "... and weighs 2 kg" goes on with the subject of an open clause.
std::vector<NodeId> Parser::coordinate(NodeId verb, bool participle) {
  const NodeId previous = clause().verb;
  const bool alternative = follows_or();
  if (previous != kNothing && node(previous).negated && alternative) {
    node(verb).negated = true;
  } else if (alternative) {
    tree_.alternative = pending_.conjunction;
  } else if (previous != kNothing && node(previous).negated && participle &&
             items_[pending_.conjunction == kNothing ? node(verb).first : pending_.conjunction].role() !=
                 Role::kJoiner) {
    tree_.unread.push_back(node(verb).last);  // The "not" may or may not reach this far.
  }
  std::vector<NodeId> subjects;
  const bool main_first = clauses_.front().has_own_verb && (pending_.comma || clauses_.size() == 1);
  if (main_first) offer(subjects, clauses_.front().subject.top);
  for (auto open = clauses_.rbegin(); open != clauses_.rend(); ++open) offer(subjects, open->subject.top);
  if (clauses_.size() > 1) {
    for (const NodeId head : relative_heads_) offer(subjects, head);
  }
  // "The leader of X is Y and was born in Z", where the subject has since been named.
  if (!subjects.empty() && !node(subjects.front()).is_named()) offer_recent_names(subjects);
  if (participle && pending_.conjunction == kNothing && node(verb).passive) offer(subjects, last_.name);
  if (main_first) clauses_.resize(1);
  node(verb).finite = clauses_.size() == 1;
  return subjects;
}

}  // namespace warrant::claims::parsing
