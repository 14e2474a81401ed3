#include "knowledge/graph/terms.h"

#include <algorithm>
#include <bit>

#include "knowledge/graph/hash.h"
#include "knowledge/graph/vocabulary.h"

namespace warrant::knowledge {
namespace {

constexpr std::size_t kFirstSlotCount = 1024;

std::uint32_t term_hash(TermKind kind, std::string_view text, TermId qualifier) {
  const std::uint64_t seed = std::uint64_t{index_of(qualifier)} << 8U | static_cast<unsigned>(kind);
  return static_cast<std::uint32_t>(stable_hash(text, seed));
}

// After the last slash or hash, or the last colon of an IRI that has neither. A final slash stays
// with the name before it.
std::size_t local_name_start(std::string_view iri) {
  for (std::size_t end = iri.empty() ? 0 : iri.size() - 1; end > 0; --end) {
    if (iri[end - 1] == '/' || iri[end - 1] == '#') return end;
  }
  return iri.rfind(':') + 1;
}

}  // namespace

Terms::Terms() : starts_(1, 0), slots_(kFirstSlotCount, 0), term_bits_(kFirstSlotCount - 1) {
  for (const auto& prefix : vocabulary::kPrefixes) add(TermKind::kNamespace, prefix.iri);
  for (const std::string_view name : vocabulary::kTerms) {
    const std::size_t colon = name.find(':');
    const auto* prefix = std::ranges::find(vocabulary::kPrefixes, name.substr(0, colon), &vocabulary::Prefix::name);
    add(TermKind::kIri, name.substr(colon + 1), static_cast<TermId>(prefix - vocabulary::kPrefixes.begin()));
  }
}

TermId Terms::add(TermKind kind, std::string_view text, TermId qualifier) {
  const std::uint32_t hash = term_hash(kind, text, qualifier);
  std::uint32_t& slot = slots_.writable()[probe(hash, kind, text, qualifier)];
  if (slot != 0) return term_in(slot);
  slot = slot_for(hash, TermId{size()});
  ++slots_used_;
  return append(kind, text, qualifier);
}

TermId Terms::add_row(TermKind kind, std::string_view text) { return append(kind, text, TermId{size()}); }

void Terms::reserve(std::size_t rows, std::size_t others) { make_room(size() + rows + others, slots_used_ + others); }

void Terms::fetch(TermKind kind, std::string_view text, TermId qualifier) const {
  __builtin_prefetch(&slots_[term_hash(kind, text, qualifier) & mask()]);
}

TermId Terms::append(TermKind kind, std::string_view text, TermId qualifier) {
  const TermId term{size()};
  text_.append(text);
  starts_.push_back(static_cast<std::uint32_t>(text_.size()));
  qualifiers_.push_back(qualifier);
  kinds_.push_back(kind);
  make_room(size(), slots_used_);
  return term;
}

TermId Terms::add_iri(std::string_view iri) {
  const std::size_t start = local_name_start(iri);
  if (iri.substr(0, start) != text(last_namespace_)) last_namespace_ = add(TermKind::kNamespace, iri.substr(0, start));
  return add(TermKind::kIri, iri.substr(start), last_namespace_);
}

std::optional<TermId> Terms::find(TermKind kind, std::string_view text, TermId qualifier) const {
  const TermId term = term_in(slots_[probe(term_hash(kind, text, qualifier), kind, text, qualifier)]);
  return term == kAny ? std::nullopt : std::optional(term);
}

std::optional<TermId> Terms::find_iri(std::string_view iri) const {
  const std::size_t start = local_name_start(iri);
  const std::optional<TermId> space = find(TermKind::kNamespace, iri.substr(0, start));
  return space ? find(TermKind::kIri, iri.substr(start), *space) : std::nullopt;
}

std::string Terms::iri(TermId term) const {
  if (kind(term) != TermKind::kIri) return {};
  return std::string(text(qualifier(term))).append(text(term));
}

bool Terms::is_vocabulary(TermId term) const {
  // Most of SKOS, such as "broader", is about the world.
  constexpr std::uint32_t kSkosNamespace = vocabulary::kPrefixes.size() - 1;
  return index_of(term) < vocabulary::kIdCount ||
         (kind(term) == TermKind::kIri && index_of(qualifier(term)) < kSkosNamespace);
}

std::size_t Terms::probe(std::uint32_t hash, TermKind kind, std::string_view text, TermId qualifier) const {
  for (std::uint32_t place = hash & mask();; place = (place + 1) & mask()) {
    const std::uint32_t slot = slots_[place];
    if (slot == 0) return place;
    const TermId term = term_in(slot);
    if (slot == slot_for(hash, term) && this->text(term) == text && this->kind(term) == kind &&
        this->qualifier(term) == qualifier) {
      return place;
    }
  }
}

void Terms::make_room(std::size_t terms, std::size_t used) {
  if (terms < term_bits_ && used <= slots_.size() / 4 * 3) return;
  const std::size_t count = std::max(slots_.size(), std::bit_ceil((used / 3 * 4) + 4));
  term_bits_ |= static_cast<std::uint32_t>(std::max(count, std::bit_ceil(terms + 2)) - 1);
  slots_ = {};
  slots_ = Array<std::uint32_t>(count, 0);
  for (std::uint32_t index = 0; index < size(); ++index) {
    const TermId term{index};
    if (qualifier(term) == term && kind(term) >= TermKind::kNamed) continue;
    const std::uint32_t hash = term_hash(kind(term), text(term), qualifier(term));
    std::uint32_t place = hash & mask();
    while (slots_[place] != 0) place = (place + 1) & mask();
    slots_.writable()[place] = slot_for(hash, term);
  }
}

}  // namespace warrant::knowledge
