#include "ledger/proof/own_entries.h"

#include <algorithm>

#include "base/text.h"

namespace warrant::ledger {

IndexSet IndexSet::of_erasure(const JsonObject& input) {
  IndexSet set;
  const JsonArray* runs = array_at(input, "entries");
  if (runs == nullptr) return set;
  for (const Json& run : *runs) {
    const JsonArray* ends = run.if_array();
    if (ends == nullptr || ends->size() != 2 || !ends->front().is_int64() || !ends->back().is_int64()) continue;
    set.runs_.emplace_back(ends->front().get_int64(), ends->back().get_int64());
  }
  std::ranges::sort(set.runs_);
  return set;
}

void IndexSet::add(Index index) {
  if (!runs_.empty() && runs_.back().second + 1 == index) {
    runs_.back().second = index;
  } else {
    runs_.emplace_back(index, index);
  }
}

bool IndexSet::contains(Index index) const {
  const auto after = std::ranges::upper_bound(runs_, index, {}, &std::pair<Index, Index>::first);
  return after != runs_.begin() && index <= std::prev(after)->second;
}

std::uint64_t IndexSet::size() const {
  std::uint64_t count = 0;
  for (const auto& [first, last] : runs_) count += last - first + 1;
  return count;
}

JsonArray IndexSet::json() const {
  JsonArray runs;
  for (const auto& [first, last] : runs_) runs.emplace_back(JsonArray{first, last});
  return runs;
}

std::string IndexSet::text() const {
  std::vector<std::string> pieces;
  pieces.reserve(runs_.size());
  for (const auto& [first, last] : runs_)
    pieces.push_back(first == last ? std::to_string(first) : fmt::format("{}-{}", first, last));
  return join(pieces, ", ");
}

Status KeyChain::extend(const Entry& entry, const JsonObject& input) {
  PublicKey key = WARRANT_TRY(PublicKey::parse(string_at(input, "key").value_or("")));
  if (entry.index != 0) {
    if (keys_.empty()) return fail("it hands over from a key that is not known");
    const PublicKey& old = keys_.back().successor;
    const auto handover = Handover::open(string_at(input, "handover").value_or(""), old);
    if (!handover || handover->entry != entry.index || handover->successor != key || key.name != old.name) {
      return fail("it names a new key, but the key before it has not signed that");
    }
  }
  keys_.push_back({entry.index, std::move(key)});
  return {};
}

const PublicKey& KeyChain::key_at(Index entry) const {
  return std::prev(std::ranges::upper_bound(keys_, entry, {}, &Handover::entry))->successor;
}

}  // namespace warrant::ledger
