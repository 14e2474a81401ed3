#include "claims/reading/discourse.h"

#include <cstddef>
#include <utility>

namespace warrant::claims {

void Discourse::remember(ReferentPtr referent) {
  constexpr std::size_t kRemembered = 4;
  constexpr std::size_t kMostGathered = 50;
  const bool is_a_row = referent && referent->name && referent->single && referent->table != nullptr;
  if (!is_a_row || (!gathered.empty() && gathered.back()->table != referent->table)) gathered.clear();
  if (is_a_row && gathered.size() < kMostGathered &&
      std::ranges::count(gathered, referent->terms, &Referent::terms) == 0)
    gathered.push_back(referent);
  // A table has one row under discussion, while a graph may have several things.
  std::erase_if(referents, [&](const ReferentPtr& earlier) {
    return !earlier || (referent && earlier->table == referent->table &&
                        (earlier->table != nullptr || earlier->terms == referent->terms));
  });
  referents.insert(referents.begin(), std::move(referent));
  if (referents.size() > kRemembered) referents.pop_back();
}

void Discourse::remember_clues(const Catalog& catalog, std::span<const Item> items) {
  constexpr std::size_t kClausesRemembered = 12;
  std::vector<CluePtr> own;
  for (const Item& item : items) {
    if (is_a_clue(item) && !item.is_carried) own.push_back(clue_for(catalog, item));
  }
  if (own.empty() || catalog.tables().empty()) return;
  if (clues.size() == kClausesRemembered) clues.erase(clues.begin());
  clues.push_back(std::make_shared<const std::vector<CluePtr>>(std::move(own)));
}

CluePtr Discourse::clue_for(const Catalog& catalog, const Item& item) const {
  if (!item.mention) return std::make_shared<const Clue>(catalog, item);
  CluePtr& clue = (*known_clues)[item.mention.get()];
  if (!clue) clue = std::make_shared<const Clue>(catalog, item);
  return clue;
}

}  // namespace warrant::claims
