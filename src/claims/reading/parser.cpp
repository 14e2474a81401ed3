// One pass over the chunks, left to right, with a stack of the clauses that are still open.
#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "claims/reading/chunk_cursor.h"
#include "claims/reading/noun_phrase.h"
#include "claims/reading/tree.h"
#include "claims/reading/verb_group.h"

namespace warrant::claims {
namespace {

// This keeps the time for a sentence linear in its length.
constexpr std::size_t kMostAttachments = 8;

struct Clause {
  NounPhrase subject;
  NodeId verb = kNothing;
  bool has_own_verb = false;  // A participle may yet turn out to describe the subject.
  bool existential = false;
  std::vector<NodeId> gap;             // What "which" means in "which X owns".
  std::size_t where = kNothing;        // The "where" or "in which" that opens it.
  std::size_t preposition = kNothing;  // The "from" of "from which".
};

// What has been seen since the last phrase.
struct Pending {
  std::size_t preposition = kNothing;
  std::size_t relative = kNothing;
  std::size_t conjunction = kNothing;
  bool comma = false;
  bool whose = false;
  bool negation = false;
};

// Phrases that wait for their subject or verb.
using Fronted = std::vector<std::pair<NodeId, Attachment>>;

// The state outside an open bracket.
struct Outside {
  std::vector<Clause> clauses;
  NounPhrase last;
  Fronted fronted;
  std::vector<NodeId> setting;
};

class Parser : ChunkCursor {
 public:
  Parser(std::span<const Item> items, const MentionPtr& speaker) : ChunkCursor(items), speaker_(speaker) {}

  Tree run() && {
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

 private:
  Node& node(NodeId id) { return tree_.nodes[id]; }
  Clause& clause() { return clauses_.back(); }

  // Marks and grammar words.

  void on_mark(std::size_t item) {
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

  void on_grammar_word(std::size_t item) {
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

  // Clauses.

  void open_where_clause(std::size_t item) {
    const std::size_t preposition = std::exchange(pending_.preposition, kNothing);
    open_relative_clause();
    const bool places = preposition == kNothing || items_[preposition].word->preposition == Preposition::kIn;
    (places ? clause().where : clause().preposition) = places ? item : preposition;
  }

  void open_relative_clause() {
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

  std::vector<NodeId> relative_heads_of(NodeId verb) {
    if (node(verb).finite) return {clause().subject.head()};
    return relative_heads_;
  }

  void open_main_clause() {
    close_gap();
    // After "where A is B and", the next clause is still within the "where".
    clauses_.resize(clauses_.front().has_own_verb ? 1 : std::min<std::size_t>(clauses_.size(), 2));
    if (clauses_.size() == 1) earlier_subject_ = clause().subject.head();
    // "which A wrote and B translated"
    clause() = {.gap = std::exchange(filled_gap_, {})};
  }

  void open_existential() {
    if (clause().subject.top != kNothing) open_main_clause();
    clause().existential = true;
    pending_ = {};
  }

  void end_sentence() {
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
  void fragment(NodeId id, Attachment attachment) {
    attachment.parent = add(
        {.kind = Node::Kind::kVerb, .first = attachment.preposition, .last = attachment.preposition, .copula = true});
    node(id).attachments.push_back(attachment);
  }

  // "which X owns", "that X plays for": the missing object is what the clause describes.
  void close_gap() {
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

  NodeId last_or_verb() { return last_.top == kNothing ? clause().verb : last_.head(); }

  NodeId add(Node made) {
    tree_.nodes.push_back(std::move(made));
    return tree_.nodes.size() - 1;
  }

  [[nodiscard]] Attachment by(std::size_t preposition, NodeId parent) const {
    return {parent, items_[preposition].word->preposition == Preposition::kOf ? Tie::kOwner : Tie::kPreposition,
            preposition};
  }

  [[nodiscard]] bool is_in_aside() const { return !outside_.clauses.empty() && last_.top != kNothing; }

  // A name that is also a word for a person: "President", "Painter".
  bool is_title(NodeId id) {
    if (!node(id).mention) return false;
    const std::vector<WordPtr> words = words_of(node(id).mention->text);
    const auto is_common = [](const WordPtr& word) { return word->entry.common; };
    return !words.empty() && words.back()->entry.person && std::ranges::all_of(words, is_common) &&
           (words.size() == 1 || words.front()->entry.adjective > 0);
  }

  bool is_place(const NounPhrase& phrase) {
    const MentionPtr& mention = node(phrase.head()).mention;
    const auto entry = mention ? look_up(replace_all(to_lower(mention->text), " ", "_")) : std::nullopt;
    return entry && entry->place;
  }

  bool is_value(NodeId id) { return node(id).mention && node(id).mention->is_value(); }

  static void offer(std::vector<NodeId>& list, NodeId id) {
    if (id != kNothing && list.size() < kMostAttachments && std::ranges::find(list, id) == list.end())
      list.push_back(id);
  }

  void offer_recent_names(std::vector<NodeId>& list) {
    for (std::size_t i = 0; i < std::min(names_.size(), kMostAttachments); ++i)
      offer(list, names_[names_.size() - 1 - i]);
  }

  // In "X is an engineer who" and "X, an engineer who", the clause is about X, also where Engineer is a name.
  NodeId whom_it_describes(NodeId id) {
    if (id == kNothing || node(id).kind != Node::Kind::kName || node(id).determiner != Role::kIndefinite ||
        node(id).parent() == kNothing)
      return kNothing;
    const Node& above = node(node(id).parent());
    if (node(id).attachments.front().tie == Tie::kBeside) return node(id).parent();
    return node(id).attachments.front().tie == Tie::kObject && above.copula && !above.negated ? above.parent()
                                                                                              : kNothing;
  }

  // The X of "X's price" and "the price of X".
  NodeId owner_of(NodeId noun) {
    if (noun == kNothing) return kNothing;
    for (NodeId id = noun - std::min(noun, kMostAttachments);
         id < std::min(tree_.nodes.size(), noun + kMostAttachments); ++id) {
      if (node(id).is_named() && node(id).parent() == noun && node(id).attachments.front().tie == Tie::kOwner)
        return id;
    }
    return kNothing;
  }

  // What a pronoun may go back to when this is the subject: itself, or the name that it belongs to.
  void offer_subject(std::vector<NodeId>& list, NodeId subject) {
    if (subject == kNothing || is_value(subject)) return;
    const NodeId owner = node(subject).is_named() ? kNothing : owner_of(subject);
    offer(list, owner == kNothing ? subject : owner);
  }

  // What a relative word may mean: the phrase before it, or else an earlier name.
  std::vector<NodeId> antecedents() {
    std::vector<NodeId> list;
    offer(list, whom_it_describes(last_.top));
    if (last_.top != kNothing && !is_value(last_.head())) offer(list, last_.head());
    offer_recent_names(list);
    return list;
  }

  // What a pronoun may mean: a subject, or else a name.
  std::vector<NodeId> topics() {
    std::vector<NodeId> list;
    for (const NodeId id : setting_) {
      if (list.empty()) offer(list, id);
    }
    for (auto open = clauses_.rbegin(); open != clauses_.rend() && list.size() < kMostAttachments; ++open)
      offer_subject(list, open->subject.head());
    offer_subject(list, earlier_subject_);
    offer_recent_names(list);
    return list;
  }

  // Verbs.

  void on_verb(Node verb, bool participle) {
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
    for (const NodeId subject : subjects_for(id, participle))
      node(id).attachments.push_back({subject, Tie::kPredicate});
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
  void place_in_setting(NodeId verb) {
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
  bool is_own_verb(NodeId verb) {
    if (clause().has_own_verb || clause().verb != kNothing) return false;
    // "in which X fought"
    if (!pending_.comma)
      return !finite_verb_follows(at_) ||
             (clauses_.size() > 1 && is(at_ + 1, Chunk::Kind::kVerbs) && clause().subject.name != kNothing);
    return is_active_after_aside(verb);
  }

  // "X, a graduate of Y, discovered Z"
  bool is_active_after_aside(NodeId verb) {
    const bool has_object =
        takes_direct_object(at_) && items_[node(verb).last].word->key != "born" &&
        (!items_[chunks_[at_ + 1].begin].mention || !items_[chunks_[at_ + 1].begin].mention->is_value());
    return !node(verb).copula && !node(verb).passive && node(verb).past && has_object && !main_verb_comes_later() &&
           !finite_verb_follows(at_);
  }

  std::vector<NodeId> subjects_for(NodeId verb, bool participle) {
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
  NodeId name_described_by(NodeId subject) {
    const NodeId next = subject + 1;
    if (!node(subject).mention || node(next).kind != Node::Kind::kName || node(next).parent() != subject ||
        node(next).attachments.front().tie != Tie::kBeside || is_value(next))
      return kNothing;
    const bool is_nationality = word_for(to_lower(node(subject).mention->text))->entry.aliases.starts_with('~');
    return is_nationality || is_title(subject) ? next : kNothing;
  }

  // After "X, born in A," a past tense such as "died" is X's own verb, but nothing marks it as that.
  std::vector<NodeId> describe_or_resume(NodeId verb) {
    std::vector<NodeId> heads;
    const bool resumes = pending_.comma && clauses_.size() > 1 && !clauses_[clauses_.size() - 2].has_own_verb;
    if (resumes && !node(verb).passive) offer(heads, clauses_[clauses_.size() - 2].subject.top);
    for (const NodeId head : antecedents()) offer(heads, head);
    offer(heads, clause().subject.top);
    return describe(verb, heads);
  }

  std::vector<NodeId> describe(NodeId verb, std::vector<NodeId> heads) {
    if (heads.empty()) heads.push_back(clause().subject.top);
    relative_heads_ = heads;
    if (clauses_.size() > kChunkHorizon) clauses_.erase(clauses_.begin() + 1);
    clauses_.push_back({.subject = {heads.front(), node(heads.front()).is_named() ? heads.front() : kNothing},
                        .verb = verb,
                        .has_own_verb = true});
    return heads;
  }

  // "... and weighs 2 kg" goes on with the subject of an open clause.
  std::vector<NodeId> coordinate(NodeId verb, bool participle) {
    const NodeId previous = clause().verb;
    const bool alternative = pending_.conjunction != kNothing && items_[pending_.conjunction].role() == Role::kOr;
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

  // Noun phrases.

  void on_nouns(const Chunk& chunk) {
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
      const bool thing = node(id).kind == Node::Kind::kName
                             ? !is_value(id)
                             : node(id).kind == Node::Kind::kPronoun && id == phrase.name;
      if (thing) names_.push_back(id);
    }
    last_ = phrase;
    // In "and in 1963 was hired" the verb is still to be joined on.
    pending_ = {.conjunction = fronted_.size() > waiting && clause().has_own_verb ? pending_.conjunction : kNothing};
  }

  // Whoever is "an American pilot" is American too.
  void share_attachments(const NounPhrase& phrase, NodeId first) {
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

  void attach(const NounPhrase& phrase) {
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
  void attach_in_front(const NounPhrase& phrase) {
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

  void make_subject(const NounPhrase& phrase) {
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

  void make_existential_subject(const NounPhrase& phrase) {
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

  void hang_fronted_phrases(NodeId verb) {
    for (const auto& [id, attachment] : std::exchange(fronted_, {}))
      node(id).attachments.push_back({verb, attachment.tie, attachment.preposition});
  }

  void attach_object(const NounPhrase& phrase) {
    node(phrase.top).attachments.push_back({clause().verb, Tie::kObject});
    clause().gap.clear();
    // "of which X is a part"
    if (const NodeId pronoun = std::exchange(gapped_, kNothing); pronoun != kNothing) {
      std::vector<Attachment>& attachments = node(pronoun).attachments;
      attachments.insert(attachments.begin(), by(attachments.front().preposition, phrase.head()));
    }
  }

  void attach_by_preposition(const NounPhrase& phrase) {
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
    if (pending_.conjunction != kNothing && items_[pending_.conjunction].role() == Role::kOr) note_alternative();
    const NodeId verb = clause().verb;
    if (last_.top == kNothing && verb != kNothing && node(verb).copula && sense == Preposition::kAs) {
      return attachments.push_back({verb, Tie::kObject});
    }
    if ((sense == Preposition::kAs || sense == Preposition::kAmong) && last_.name != kNothing &&
        phrase.name == kNothing) {
      attachments.push_back({last_.name, Tie::kSame});
    }
    const bool is_date = is_value(phrase.head()) && node(phrase.head()).mention->value->is_date;
    for (const NodeId parent : preposition_hosts(sense, is_date)) attachments.push_back(by(preposition, parent));
  }

  std::vector<NodeId> preposition_hosts(Preposition sense, bool is_date) {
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
    for (auto open = clauses_.rbegin(); open != clauses_.rend(); ++open) offer(hosts, open->verb);
    // In "X is published by Y" the phrase is the verb's, and does not say that X is by Y.
    const bool has_main_verb = verb != kNothing && !node(verb).copula && !node(verb).have;
    const bool is_the_verbs = has_main_verb && (sense == Preposition::kBy || is_date ||
                                                (last_.top == kNothing && pending_.conjunction == kNothing));
    if (verb == kNothing || (!node(verb).negated && !is_the_verbs)) offer_recent_names(hosts);
    return hosts;
  }

  void note_alternative() {
    const bool denied = (clause().verb != kNothing && node(clause().verb).negated) ||
                        (list_head_ != kNothing && node(list_head_).negated) ||
                        (last_.top != kNothing && node(last_.top).negated);
    if (!denied) tree_.alternative = pending_.conjunction;
  }

  void attach_to_list(const NounPhrase& phrase) {
    if (pending_.conjunction != kNothing && items_[pending_.conjunction].role() == Role::kOr) note_alternative();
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
      const bool inherits = attachments.empty() && node(sibling).negated && pending_.conjunction != kNothing &&
                            items_[pending_.conjunction].role() == Role::kOr;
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

  bool is_partner(NodeId id) {
    return list_head_ != kNothing && !node(list_head_).partners.empty() && node(list_head_).partners.back() == id;
  }

  // What a phrase may be listed with. A bare name goes with the name before it, and a noun with a noun.
  std::vector<NodeId> siblings_for(const NounPhrase& phrase) {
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
  void attach_beside(const NounPhrase& phrase) {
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

  const MentionPtr& speaker_;
  Tree tree_;

  std::vector<Clause> clauses_{1};
  Pending pending_;
  NounPhrase last_;  // Empty right after a verb.
  std::vector<NodeId> names_;
  std::vector<NodeId> setting_;         // What the latest "where" or "whose" is about.
  std::vector<NodeId> relative_heads_;  // What the latest "which" may be about.
  NodeId earlier_subject_ = kNothing;
  NodeId list_head_ = kNothing;
  std::vector<NodeId> filled_gap_;  // That of the clause before an "and".
  NodeId gapped_ = kNothing;        // The "which" of "of which", until the clause has its object.
  Fronted fronted_;
  Outside outside_;
};

}  // namespace

Tree parse(std::span<const Item> items, const MentionPtr& speaker) { return Parser(items, speaker).run(); }

}  // namespace warrant::claims
