// One pass over the chunks, left to right, with a stack of the clauses that are still open.
#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "claims/reading/chunk_cursor.h"
#include "claims/reading/noun_phrase.h"
#include "claims/reading/tree.h"

namespace warrant::claims::parsing {

// This keeps the time for a sentence linear in its length.
inline constexpr std::size_t kMostAttachments = 8;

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

  Tree run() &&;

 private:
  Node& node(NodeId id) { return tree_.nodes[id]; }
  Clause& clause() { return clauses_.back(); }

  // Marks and grammar words.

  void on_mark(std::size_t item);
  void on_grammar_word(std::size_t item);

  // Clauses.

  void open_where_clause(std::size_t item);
  void open_relative_clause();
  std::vector<NodeId> relative_heads_of(NodeId verb);
  void open_main_clause();
  void open_existential();
  void end_sentence();
  void fragment(NodeId id, Attachment attachment);
  void close_gap();
  NodeId last_or_verb() { return last_.top == kNothing ? clause().verb : last_.head(); }

  NodeId add(Node made);
  [[nodiscard]] Attachment by(std::size_t preposition, NodeId parent) const;
  [[nodiscard]] bool follows_or() const {
    return pending_.conjunction != kNothing && items_[pending_.conjunction].role() == Role::kOr;
  }
  [[nodiscard]] bool is_in_aside() const { return !outside_.clauses.empty() && last_.top != kNothing; }

  bool is_title(NodeId id);
  bool is_place(const NounPhrase& phrase);
  bool is_value(NodeId id) { return node(id).mention && node(id).mention->is_value(); }

  static void offer(std::vector<NodeId>& list, NodeId id);
  void offer_recent_names(std::vector<NodeId>& list);

  // What pronouns and relative words may go back to.

  NodeId whom_it_describes(NodeId id);
  NodeId owner_of(NodeId noun);
  void offer_subject(std::vector<NodeId>& list, NodeId subject);
  std::vector<NodeId> antecedents();
  std::vector<NodeId> topics();

  // Verbs.

  void on_verb(Node verb, bool participle);
  void place_in_setting(NodeId verb);
  bool is_own_verb(NodeId verb);
  bool is_active_after_aside(NodeId verb);
  std::vector<NodeId> subjects_for(NodeId verb, bool participle);
  NodeId name_described_by(NodeId subject);
  std::vector<NodeId> describe_or_resume(NodeId verb);
  std::vector<NodeId> describe(NodeId verb, std::vector<NodeId> heads);
  std::vector<NodeId> coordinate(NodeId verb, bool participle);

  // Noun phrases.

  void on_nouns(const Chunk& chunk);
  void share_attachments(const NounPhrase& phrase, NodeId first);
  void attach(const NounPhrase& phrase);
  void attach_in_front(const NounPhrase& phrase);
  void make_subject(const NounPhrase& phrase);
  void make_existential_subject(const NounPhrase& phrase);
  void hang_fronted_phrases(NodeId verb);
  void attach_object(const NounPhrase& phrase);
  void attach_by_preposition(const NounPhrase& phrase);
  std::vector<NodeId> preposition_hosts(Preposition sense, bool is_date);
  bool is_event(NodeId verb);
  bool is_circumstance(Preposition sense);
  void note_alternative();
  void attach_to_list(const NounPhrase& phrase);
  bool is_partner(NodeId id);
  std::vector<NodeId> siblings_for(const NounPhrase& phrase);
  void attach_beside(const NounPhrase& phrase);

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

}  // namespace warrant::claims::parsing
