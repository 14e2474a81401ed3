// Marks and grammar words, which open and close clauses.
#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "claims/reading/parser/parser.h"
#include "claims/reading/verb_group.h"

namespace warrant::claims::parsing {

Tree Parser::run() && {
  for (at_ = 0; at_ < chunks_.size(); ++at_) {
    const Chunk& chunk = chunks_[at_];
    if (chunk.kind == Chunk::Kind::kNouns) {
      on_nouns(chunk);
    } else if (chunk.kind == Chunk::Kind::kVerbs) {
      on_verb(verb_node(items_, chunk), chunk.participle);
    } else if (items_[chunk.begin].word) {
      on_grammar_word(chunk.begin);
    } else {
      on_mark(chunk.begin);
    }
  }
  end_sentence();
  return std::move(tree_);
}

void Parser::on_mark(std::size_t item) {
  const char mark = items_[item].mark;
  const bool label = clause().subject.top != kNothing &&
                     (clause().verb == kNothing || (mark == ':' && !is(at_ - 1, Chunk::Kind::kVerbs)));
  if (mark == '.' || mark == ';') {
    end_sentence();
  } else if (mark == '(') {
    outside_ = {clauses_, last_, std::exchange(fronted_, {}), setting_};
    pending_.comma = true;
  } else if (mark == ')' && !outside_.clauses.empty()) {
    close_gap();
    clauses_ = std::exchange(outside_.clauses, {});
    std::tie(last_, setting_) = std::tie(outside_.last, outside_.setting);
    std::ranges::move(std::exchange(outside_.fronted, {}), std::back_inserter(fronted_));
    pending_ = {};
  } else if (mark == ':' && !outside_.clauses.empty()) {
    pending_.comma = true;  // "(maker: Acme)"
  } else if ((mark == ':' || mark == '-') && label && !is(at_ + 1, Chunk::Kind::kVerbs) &&
             pending_.preposition == kNothing) {
    on_verb({.kind = Node::Kind::kVerb, .first = item, .last = item, .copula = true}, false);
  } else if (mark == '\'') {
    tree_.unread.push_back(item);
  } else if (!is(at_ - 1, Chunk::Kind::kVerbs) || !is(at_ + 1, Chunk::Kind::kNouns)) {
    if (!is(at_ + 1, Chunk::Kind::kNouns)) close_gap();
    pending_.comma = true;
  }
}

void Parser::on_grammar_word(std::size_t item) {
  switch (items_[item].role()) {
    case Role::kPreposition:
      if (pending_.preposition != kNothing) tree_.unread.push_back(pending_.preposition);
      pending_.preposition = item;
      return;
    case Role::kAnd:
    case Role::kOr:
    case Role::kJoiner:
      close_gap();
      pending_.conjunction = item;
      return;
    case Role::kRelative:
      if (pending_.preposition == kNothing) return void(pending_.relative = item);
      [[fallthrough]];  // "in which" is "where".
    case Role::kWhere:
      return open_where_clause(item);
    case Role::kWhose:
      pending_.whose = true;
      return open_relative_clause();
    case Role::kThere:
      if (is(at_ + 1, Chunk::Kind::kVerbs) && clause().subject.top == kNothing) return open_existential();
      if (is(at_ + 1, Chunk::Kind::kVerbs) && (pending_.conjunction != kNothing || pending_.comma))
        return open_existential();
      if (clause().verb != kNothing) node(clause().verb).antecedents = topics();
      return;
    case Role::kNot:
      pending_.negation = true;
      return tree_.unread.push_back(item);  // Until a phrase takes it.
    case Role::kRespectively:
      tree_.respectively = true;
      return;
    default:
      tree_.unread.push_back(item);
  }
}

void Parser::open_where_clause(std::size_t item) {
  const std::size_t preposition = std::exchange(pending_.preposition, kNothing);
  open_relative_clause();
  const bool places = preposition == kNothing || items_[preposition].word->preposition == Preposition::kIn;
  (places ? clause().where : clause().preposition) = places ? item : preposition;
}

void Parser::open_relative_clause() {
  close_gap();
  // "where A is spoken and where B lives" is about one place.
  const bool goes_on = pending_.conjunction != kNothing && !setting_.empty();
  const NodeId place = goes_on ? setting_.front() : kNothing;
  setting_ = antecedents();
  if (goes_on) setting_.insert(setting_.begin(), place);
  if (!is(at_ - 1, Chunk::Kind::kVerbs) && !setting_.empty()) relative_heads_ = setting_;
  // "Leeds is where X is made"
  if (is(at_ - 1, Chunk::Kind::kVerbs) && node(clause().verb).copula && node(clause().verb).words.empty() &&
      !node(clause().verb).negated) {
    node(clause().verb).implied = true;
    if (clause().subject.top != kNothing) setting_ = relative_heads_of(clause().verb);
  }
  clauses_.emplace_back();
  pending_ = {.whose = pending_.whose};
}

std::vector<NodeId> Parser::relative_heads_of(NodeId verb) {
  if (node(verb).finite) return {clause().subject.head()};
  return relative_heads_;
}

void Parser::open_main_clause() {
  close_gap();
  // After "where A is B and", the next clause is still within the "where".
  clauses_.resize(clauses_.front().has_own_verb ? 1 : std::min<std::size_t>(clauses_.size(), 2));
  if (clauses_.size() == 1) earlier_subject_ = clause().subject.head();
  // "which A wrote and B translated"
  clause() = {.gap = std::exchange(filled_gap_, {})};
}

void Parser::open_existential() {
  if (clause().subject.top != kNothing) open_main_clause();
  clause().existential = true;
  pending_ = {};
}

void Parser::end_sentence() {
  close_gap();
  for (const std::size_t item : {pending_.preposition, pending_.relative, pending_.conjunction}) {
    if (item != kNothing) tree_.unread.push_back(item);
  }
  if (clause().preposition != kNothing) tree_.unread.push_back(clause().preposition);
  std::ranges::move(std::exchange(outside_, {}).fronted, std::back_inserter(fronted_));
  gapped_ = kNothing;
  filled_gap_.clear();
  for (const auto& [id, attachment] : std::exchange(fronted_, {})) {
    if (attachment.preposition != kNothing) fragment(id, attachment);
  }
  if (clauses_.front().subject.top != kNothing) earlier_subject_ = clauses_.front().subject.head();
  clauses_.assign(1, {});
  pending_ = {};
  last_ = {};
  setting_.clear();
}

// "In stock." says something of whatever came before.
void Parser::fragment(NodeId id, Attachment attachment) {
  attachment.parent =
      add({.kind = Node::Kind::kVerb, .first = attachment.preposition, .last = attachment.preposition, .copula = true});
  node(id).attachments.push_back(attachment);
}

// "which X owns", "that X plays for": the missing object is what the clause describes.
void Parser::close_gap() {
  // "where X comes from"
  const auto is_placed = [](const Clause& open) { return open.where != kNothing; };
  const bool stranded = pending_.preposition != kNothing && is(at_ - 2, Chunk::Kind::kVerbs);
  if (stranded && clause().gap.empty() && std::ranges::any_of(clauses_, is_placed)) clause().gap = setting_;
  if (clause().gap.empty() || clause().verb == kNothing) return;
  const std::size_t item = node(clause().verb).last;
  const std::size_t preposition = std::exchange(pending_.preposition, kNothing);
  if (preposition != kNothing || is(at_ - 1, Chunk::Kind::kVerbs)) {
    const Attachment attachment =
        preposition == kNothing ? Attachment{clause().verb, Tie::kObject} : by(preposition, last_or_verb());
    add({.kind = Node::Kind::kPronoun,
         .first = item,
         .last = item,
         .attachments = {attachment},
         .antecedents = clause().gap,
         .relative = true});
    if (is_conjunction(at_) && is(at_ + 1, Chunk::Kind::kNouns)) filled_gap_ = clause().gap;
  }
  clause().gap.clear();
}

NodeId Parser::add(Node made) {
  tree_.nodes.push_back(std::move(made));
  return tree_.nodes.size() - 1;
}

Attachment Parser::by(std::size_t preposition, NodeId parent) const {
  return {parent, items_[preposition].word->preposition == Preposition::kOf ? Tie::kOwner : Tie::kPreposition,
          preposition};
}

}  // namespace warrant::claims::parsing

warrant::claims::Tree warrant::claims::parse(std::span<const Item> items, const MentionPtr& speaker) {
  return parsing::Parser(items, speaker).run();
}
