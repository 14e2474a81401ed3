// Finds the links of one path.
#pragma once

#include <span>
#include <vector>

#include "claims/linking/links.h"
#include "claims/matching/measures.h"

namespace warrant::claims {

class LinkFinder {
 public:
  LinkFinder(const Domain& domain, const Sentence& sentence, const Path& path, Search search, std::vector<Link>& links)
      : domain_(domain),
        knowledge_(domain.knowledge()),
        sentence_(sentence),
        path_(path),
        search_(search),
        links_(links) {}

  void run();

 private:
  [[nodiscard]] const Node& node(NodeId id) const { return sentence_.tree.nodes[id]; }

  void link_from(const Path& path, const Path& back);
  [[nodiscard]] Link start(const Path& path, const Referent& subject) const;
  static void bind(Link& link, NodeId id, const Referent& referent);
  static void cover(Link& link, const Slot& slot);
  bool adopt(Link& link, const Fit& fit, const RelationSense& sense) const;
  void cover_several(Link& link, const Fit& fit) const;
  [[nodiscard]] bool names_a_flag(const Link& link, const Slot& slot) const;
  bool accept_epithet(Link& link, const Epithet& epithet, TermId thing) const;
  [[nodiscard]] bool is_relational(const Slot& noun, TermId thing) const;
  [[nodiscard]] std::vector<const RelationSense*> senses_for(TermId subject, std::span<const Referent> objects) const;
  void link_pair(const Path& path, const Path& back, const Referent& subject, std::span<const Referent> objects);
  [[nodiscard]] bool makes_sense(Link& link, const Wording& wording) const;
  [[nodiscard]] bool answers_otherwise(const Link& link) const;
  [[nodiscard]] bool counts_what_is_no_count(const Link& link) const;
  [[nodiscard]] bool takes_the_part_for_the_whole(const Link& link) const;
  [[nodiscard]] bool passes_over_the_maker(const Link& link) const;
  [[nodiscard]] bool equates_things(const Link& link) const;
  [[nodiscard]] bool is_another_cell(const Link& link) const;
  static void keep_closest(std::vector<Link>& found);
  void note_rivals(Link& link, NodeId id, const Referent& meant) const;

  void link_qualifier(const Path& path, const Link& common);
  void link_identity(const Path& path, Link link, std::vector<Link>& found) const;
  bool link_comparison(const Path& path, Link link, std::vector<Link>& found) const;
  static bool state_comparison(Statement& statement, const Measure& measure);

  void link_alone(const Referent& subject);
  [[nodiscard]] bool describes_another(const Fit& fit) const;
  [[nodiscard]] bool asks_for_some() const;
  [[nodiscard]] bool has_another_name(Tie tie) const;
  [[nodiscard]] bool asks_whose(const Node& noun, const Word& head) const;
  void link_kind(Link link, std::vector<Link>& found) const;

  const Domain& domain_;
  const knowledge::Knowledge& knowledge_;
  const Sentence& sentence_;
  const Path& path_;
  Search search_;
  std::vector<Link>& links_;
};

}  // namespace warrant::claims
