// What each noun phrase hangs from.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "claims/reading/parser/parser.h"

namespace warrant::claims::parsing {

void Parser::on_nouns(const Chunk& chunk) {
  const std::vector<NodeId> earlier = topics();
  const NodeId first_new = tree_.nodes.size();
  const NounPhrase phrase = add_noun_phrase(tree_, items_, chunk, speaker_);
  for (NodeId id = first_new; id < tree_.nodes.size(); ++id) {
    if (node(id).kind != Node::Kind::kName) node(id).antecedents = earlier;
  }
  if (pending_.negation) {
    node(phrase.top).negated = true;
    tree_.unread.pop_back();
  }
  const std::size_t waiting = fronted_.size();
  attach(phrase);
  share_attachments(phrase, first_new);
  for (NodeId id = first_new; id < tree_.nodes.size(); ++id) {
    const bool thing =
        node(id).kind == Node::Kind::kName ? !is_value(id) : node(id).kind == Node::Kind::kPronoun && id == phrase.name;
    if (thing) names_.push_back(id);
  }
  last_ = phrase;
  // In "and in 1963 was hired" the verb is still to be joined on.
  pending_ = {.conjunction = fronted_.size() > waiting && clause().has_own_verb ? pending_.conjunction : kNothing};
}

// Whoever is "an American pilot" is American too.
void Parser::share_attachments(const NounPhrase& phrase, NodeId first) {
  if (phrase.top != phrase.name || node(phrase.top).negated) return;
  for (NodeId id = first; id < tree_.nodes.size(); ++id) {
    if (node(id).parent() != phrase.top || node(id).attachments.front().tie != Tie::kModifier) continue;
    // Whatever is led by President X is led by a president.
    for (const Attachment& attachment : node(phrase.top).attachments) {
      if (is_title(id) || attachment.tie == Tie::kBeside ||
          (attachment.tie == Tie::kObject && node(attachment.parent).copula))
        node(id).attachments.push_back(attachment);
    }
  }
}

void Parser::attach(const NounPhrase& phrase) {
  const bool joined = pending_.conjunction != kNothing || pending_.comma;
  if (pending_.preposition != kNothing) return attach_by_preposition(phrase);
  if (clause().subject.top == kNothing)
    return is_in_aside() && clauses_.size() == outside_.clauses.size() && !is_subject(at_) ? attach_beside(phrase)
                                                                                           : attach_in_front(phrase);
  if (pending_.relative != kNothing) {
    std::vector<NodeId> gap = antecedents();
    open_relative_clause();
    clause().gap = std::move(gap);
    return make_subject(phrase);
  }
  if (last_.top == kNothing && !joined && clause().verb != kNothing) return attach_object(phrase);
  const bool awaited = std::ranges::any_of(clauses_, [](const Clause& open) { return !open.has_own_verb; });
  const bool complete = clause().has_own_verb && (!awaited || pending_.conjunction != kNothing);
  const bool pronoun = node(phrase.top).kind == Node::Kind::kPronoun;
  const bool is_label = is(at_ - 1, '(') && is(at_ + 1, ':');
  if ((complete && is_subject(at_) && !is_label) ||
      (pronoun && clause().verb != kNothing && is(at_ + 1, Chunk::Kind::kVerbs))) {
    // The "not" before an "or" may or may not reach into a clause of its own.
    if (follows_or()) tree_.alternative = pending_.conjunction;
    open_main_clause();
    return make_subject(phrase);
  }
  // "the bands, A and B"
  const bool names_the_noun = phrase.name == phrase.top && last_.top != kNothing && last_.name == kNothing &&
                              node(last_.top).determiner == Role::kDefinite &&
                              node(last_.top).first + 1 == node(last_.top).last;
  if (pending_.conjunction != kNothing || (pending_.comma && list_goes_on() && !names_the_noun))
    return attach_to_list(phrase);
  attach_beside(phrase);
}

// Before the subject: an object of a fronted participle, more of a fronted phrase, or the subject itself.
void Parser::attach_in_front(const NounPhrase& phrase) {
  if (clause().existential) return make_existential_subject(phrase);
  if (clause().verb != kNothing && last_.top == kNothing && !pending_.comma && !tree_.question)
    return attach_object(phrase);
  const bool more_follows = is(at_ + 1, ',') && is(at_ + 2, Chunk::Kind::kNouns) &&
                            (is_subject(at_ + 2) || (is_place(phrase) && is(at_ + 3, ',')));
  if (last_.top != kNothing && !fronted_.empty() && (pending_.conjunction != kNothing || more_follows) &&
      !is_subject(at_)) {
    return pending_.conjunction != kNothing ? attach_to_list(phrase) : attach_beside(phrase);
  }
  make_subject(phrase);
}

void Parser::make_subject(const NounPhrase& phrase) {
  clause().subject = phrase;
  clause().verb = kNothing;
  list_head_ = phrase.head();
  if (clauses_.size() == 1) tree_.subjects.push_back(phrase.head());
  if (pending_.whose) {
    const std::size_t item = node(phrase.top).first - 1;
    add({.kind = Node::Kind::kPronoun,
         .first = item,
         .last = item,
         .attachments = {{phrase.top, Tie::kOwner}},
         .antecedents = setting_,
         .relative = true});
  }
  for (auto& [id, attachment] : fronted_) {
    // "In his youth, X"
    if (id > 0 && node(id - 1).kind == Node::Kind::kPronoun && node(id - 1).parent() == id && phrase.name != kNothing)
      node(id - 1).antecedents = {phrase.name};
    if (attachment.tie == Tie::kPredicate || !node(phrase.head()).is_named()) {
      node(id).attachments.push_back({phrase.top, attachment.tie, attachment.preposition});
    }
    if (attachment.tie == Tie::kPredicate && owner_of(phrase.top) != kNothing) {
      node(id).attachments.push_back({owner_of(phrase.top), Tie::kPredicate});
    }
  }
  std::erase_if(fronted_, [](const auto& waiting) { return waiting.second.tie == Tie::kPredicate; });
}

void Parser::make_existential_subject(const NounPhrase& phrase) {
  const NodeId verb = clause().verb;
  make_subject(phrase);
  if (verb == kNothing) return;
  node(verb).attachments.push_back({phrase.top, Tie::kPredicate});
  node(verb).antecedents = setting_;
  node(verb).where = clause().where;
  node(verb).implied = !node(verb).negated && node(verb).copula && node(verb).words.empty();
  clause().verb = verb;
  clause().has_own_verb = node(verb).finite = true;
  hang_fronted_phrases(verb);
}

void Parser::hang_fronted_phrases(NodeId verb) {
  for (const auto& [id, attachment] : std::exchange(fronted_, {}))
    node(id).attachments.push_back({verb, attachment.tie, attachment.preposition});
}

void Parser::attach_object(const NounPhrase& phrase) {
  node(phrase.top).attachments.push_back({clause().verb, Tie::kObject});
  clause().gap.clear();
  // "of which X is a part"
  if (const NodeId pronoun = std::exchange(gapped_, kNothing); pronoun != kNothing) {
    std::vector<Attachment>& attachments = node(pronoun).attachments;
    attachments.insert(attachments.begin(), by(attachments.front().preposition, phrase.head()));
  }
}

void Parser::attach_by_preposition(const NounPhrase& phrase) {
  const std::size_t preposition = pending_.preposition;
  const Preposition sense = items_[preposition].word->preposition;
  std::vector<Attachment>& attachments = node(phrase.top).attachments;
  const bool follows_and =
      pending_.conjunction != kNothing && clause().has_own_verb && items_[pending_.conjunction].role() != Role::kOr;
  const std::size_t next = is(at_ + 1, ',') ? at_ + 2 : at_ + 1;
  if (follows_and && is(next, Chunk::Kind::kNouns) && is_subject(next)) open_main_clause();
  if (follows_and && is(at_ + 1, Chunk::Kind::kVerbs) && is_value(phrase.head()))
    return void(fronted_.emplace_back(phrase.top, by(preposition, kNothing)));
  if (clause().subject.top == kNothing && clause().verb == kNothing && (fronted_.empty() || last_.top == kNothing) &&
      !is_in_aside()) {
    return void(fronted_.emplace_back(phrase.top, by(preposition, kNothing)));
  }
  if (follows_or()) note_alternative();
  const NodeId verb = clause().verb;
  if (last_.top == kNothing && verb != kNothing && node(verb).copula && sense == Preposition::kAs) {
    return attachments.push_back({verb, Tie::kObject});
  }
  if ((sense == Preposition::kAs || sense == Preposition::kAmong) && last_.name != kNothing &&
      phrase.name == kNothing && !is_event(verb)) {
    attachments.push_back({last_.name, Tie::kSame});
  }
  const bool is_date = is_value(phrase.head()) && node(phrase.head()).mention->value->is_date;
  for (const NodeId parent : preposition_hosts(sense, is_date)) attachments.push_back(by(preposition, parent));
}

std::vector<NodeId> Parser::preposition_hosts(Preposition sense, bool is_date) {
  std::vector<NodeId> hosts;
  const NodeId verb = clause().verb;
  const bool denied = verb != kNothing && node(verb).negated && clause().existential;
  if (pending_.conjunction != kNothing || denied) offer(hosts, verb);
  if (denied) return hosts;
  // The phrase before it, and those that it hangs from, up to the verb.
  for (NodeId id = last_.head(); id != kNothing && hosts.size() + 1 < kMostAttachments; id = node(id).parent()) {
    if (std::ranges::find(hosts, id) != hosts.end() && id != verb) break;
    offer(hosts, id);
    if (node(id).kind == Node::Kind::kVerb) break;
  }
  if (sense == Preposition::kOf && !hosts.empty()) return hosts;
  if (is_circumstance(sense)) {
    // In "founded X in Oslo" the place is the founding's, whatever else X has there.
    std::erase_if(hosts, [&](NodeId id) {
      return node(id).kind == Node::Kind::kVerb
                 ? node(id).words.empty()
                 : (is_event(verb) || node(id).place_in_list > 0) && node(id).is_named() && node(id).parent() == verb &&
                       node(id).attachments.front().tie == Tie::kObject;
    });
    for (auto open = clauses_.rbegin(); open != clauses_.rend(); ++open) {
      if (open->verb != kNothing && !node(open->verb).words.empty()) offer(hosts, open->verb);
    }
    return hosts;
  }
  for (auto open = clauses_.rbegin(); open != clauses_.rend(); ++open) offer(hosts, open->verb);
  // In "X is published by Y" the phrase is the verb's, and does not say that X is by Y.
  const bool has_main_verb = verb != kNothing && !node(verb).copula && !node(verb).have;
  const bool is_the_verbs = has_main_verb && (sense == Preposition::kBy || is_date ||
                                              (last_.top == kNothing && pending_.conjunction == kNothing));
  if (verb == kNothing || (!node(verb).negated && !is_the_verbs)) offer_recent_names(hosts);
  return hosts;
}

bool Parser::is_event(NodeId verb) {
  return verb != kNothing &&
         std::ranges::any_of(node(verb).words, [&](std::size_t item) { return items_[item].word->has(Tag::kEvent); });
}

// Whether a phrase says when or how the words before it hold, and so is no fact about the subject by itself: "has a
// warranty for $5", "is refundable within an hour", "joined at the age of 34".
bool Parser::is_circumstance(Preposition sense) {
  const NodeId verb = clause().verb;
  if (verb == kNothing || pending_.conjunction != kNothing || (pending_.comma && !is_event(verb))) return false;
  if (is_event(verb)) return true;
  // After "teaches A and B", "on Friday" may be about both.
  const bool ends_list = last_.top != kNothing && node(last_.top).place_in_list > 0 && node(last_.top).parent() == verb;
  if (ends_list && !node(verb).words.empty() && node(last_.top).attachments.front().tie == Tie::kObject) return true;
  if (last_.top == kNothing || sense == Preposition::kWith || sense == Preposition::kAs ||
      node(last_.top).parent() != verb)
    return false;
  const Node& object = node(last_.top);
  if (object.attachments.front().tie != Tie::kObject) return false;
  if (!node(verb).copula)
    return object.kind == Node::Kind::kNoun || (object.mention && is_lower(object.mention->text.front()));
  return object.kind == Node::Kind::kNoun && object.determiner == Role::kContent && object.first == object.last &&
         items_[object.last].word && items_[object.last].word->entry.adjective > items_[object.last].word->entry.noun;
}

void Parser::note_alternative() {
  const bool denied = (clause().verb != kNothing && node(clause().verb).negated) ||
                      (list_head_ != kNothing && node(list_head_).negated) ||
                      (last_.top != kNothing && node(last_.top).negated);
  if (!denied) tree_.alternative = pending_.conjunction;
}

void Parser::attach_to_list(const NounPhrase& phrase) {
  if (follows_or()) note_alternative();
  if (last_.top == kNothing) return clause().verb == kNothing ? void() : attach_object(phrase);
  // "Pilot and senator X"
  if (clause().verb == kNothing && clause().subject.top == last_.top &&
      (last_.name == kNothing || is_title(last_.name)) && phrase.name != kNothing &&
      node(phrase.top).first < node(phrase.top).last && node(phrase.top).determiner == Role::kContent) {
    node(last_.top).attachments.push_back({phrase.name, last_.name == kNothing ? Tie::kSame : Tie::kModifier});
    if (clauses_.size() == 1) tree_.subjects.pop_back();
    return make_subject(phrase);
  }
  if (clause().verb == kNothing && clause().subject.top != kNothing && last_.name != kNothing &&
      phrase.name != kNothing) {
    // Among the subjects, or the owners of the subject.
    if (!is_partner(last_.name)) list_head_ = last_.name;
    return node(list_head_).partners.push_back(phrase.name);
  }
  std::vector<Attachment> attachments;
  for (const NodeId sibling : siblings_for(phrase)) {
    const bool inherits = attachments.empty() && node(sibling).negated && follows_or();
    if (inherits) node(phrase.top).negated = true;
    if (attachments.empty()) node(phrase.top).place_in_list = node(sibling).place_in_list + 1;
    attachments.insert(attachments.end(), node(sibling).attachments.begin(), node(sibling).attachments.end());
    for (std::size_t i = 0, waiting = fronted_.size(); i < waiting; ++i) {
      if (fronted_[i].first == sibling && waiting < kMostAttachments)
        fronted_.emplace_back(phrase.top, fronted_[i].second);
    }
  }
  if (attachments.size() > kMostAttachments) attachments.resize(kMostAttachments);
  if (pending_.conjunction == kNothing && last_.name != kNothing) attachments.push_back({last_.name, Tie::kBeside});
  node(phrase.top).attachments = std::move(attachments);
}

bool Parser::is_partner(NodeId id) {
  return list_head_ != kNothing && !node(list_head_).partners.empty() && node(list_head_).partners.back() == id;
}

// What a phrase may be listed with. A bare name goes with the name before it, and a noun with a noun.
std::vector<NodeId> Parser::siblings_for(const NounPhrase& phrase) {
  std::vector<NodeId> alike;
  std::vector<NodeId> others;
  for (NodeId id = last_.head();
       id != kNothing && node(id).kind != Node::Kind::kVerb && alike.size() + others.size() < kMostAttachments;
       id = node(id).parent()) {
    if (node(id).attachments.empty() && fronted_.empty()) break;
    offer(node(id).is_named() == node(phrase.top).is_named() ? alike : others, id);
  }
  if (!node(phrase.top).is_named()) std::ranges::reverse(alike), std::ranges::reverse(others);
  alike.insert(alike.end(), others.begin(), others.end());
  return alike;
}

// "Neptune, an ice giant", "Lyon, France", "the capital, Paris"
void Parser::attach_beside(const NounPhrase& phrase) {
  if (last_.top == kNothing) return clause().verb == kNothing ? void() : attach_object(phrase);
  const bool named = node(phrase.top).is_named();
  std::vector<Attachment> attachments;
  if (!is_value(last_.head()))
    attachments.push_back({last_.head(), named && last_.name != kNothing ? Tie::kBeside : Tie::kSame});
  // "France (capital Paris)"
  const bool is_label = phrase.name != kNothing && node(phrase.top).determiner == Role::kContent;
  if (!named && last_.name != kNothing && (is_label || !outside_.clauses.empty()))
    attachments.push_back({last_.name, Tie::kImplied});
  if (named) {
    // "the capital of France, Paris"
    const NodeId above = node(last_.top).parent();
    if (above != kNothing && node(above).kind == Node::Kind::kNoun) attachments.push_back({above, Tie::kSame});
  }
  if (clause().verb != kNothing) {
    for (const NodeId sibling : siblings_for(phrase)) {
      attachments.insert(attachments.end(), node(sibling).attachments.begin(), node(sibling).attachments.end());
    }
  }
  if (attachments.size() > kMostAttachments) attachments.resize(kMostAttachments);
  for (const NodeId name : antecedents()) {
    if (name != last_.head()) attachments.push_back({name, named ? Tie::kBeside : Tie::kSame});
  }
  node(phrase.top).attachments = std::move(attachments);
}

}  // namespace warrant::claims::parsing
