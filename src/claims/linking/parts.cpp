#include "claims/linking/parts.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/confidence.h"
#include "claims/english/segments.h"

namespace warrant::claims {
namespace {

constexpr std::size_t kListedCandidates = 12;

TextSpan span_of(const Sentence& sentence, const Link& link) {
  TextSpan span{kNothing, 0};
  const auto widen = [&](NodeId id) {
    const Node& node = sentence.tree.nodes[id];
    const TextSpan own = extent(sentence.items.subspan(node.first, node.last - node.first + 1));
    span = {std::min(span.begin, own.begin), std::max(span.end, own.end)};
  };
  std::ranges::for_each(link.path->stops, widen);
  for (const Use& use : link.uses) widen(use.node);
  return span;
}

void describe_rivals(const Domain& domain, std::string_view text, const Sentence& sentence, const Link& link,
                     Part& part) {
  const Node& node = sentence.tree.nodes[link.doubtful];
  part = {.status = PartStatus::kAmbiguous, .triple = part.triple};
  for (const TermId rival : link.rivals) part.candidates.push_back(domain.knowledge().display(rival));
  std::ranges::sort(part.candidates);
  std::vector<std::string> listed = part.candidates;
  if (listed.size() > kListedCandidates) {
    listed.resize(kListedCandidates);
    listed.push_back(count_of(part.candidates.size() - kListedCandidates, "other"));
  }
  const std::string name = node.mention
                               ? node.mention->text
                               : std::string(node.implied ? "it" : slice(text, sentence.items[node.last].span));
  part.triple[link.doubtful == link.subject ? 0 : 2] = name;
  part.detail = fmt::format("\"{}\" could be {}; say which.", name, join_in_words(listed, "or"));
}

// The relation by which one name on the path does have the other as its value.
const RelationSense* relation_between(const Domain& domain, const Node& subject, const Node& object) {
  if (subject.referents.empty() || (!object.mention && object.referents.empty())) return nullptr;
  Statement statement{.subject = subject.referents.front().term, .said = object.mention};
  for (const Referent& referent : object.referents) statement.objects.push_back(referent.term);
  for (const RelationSense* sense : domain.senses_from(statement.subject)) {
    statement.sense = sense;
    if (examine(domain, statement, Effort::kQuick).truth == Truth::kTrue) return sense;
  }
  return nullptr;
}

// The line of a phrasings file that would make the words at `item` mean the fact that they stand in.
std::string lesson_for(const Domain& domain, std::string_view text, const Sentence& sentence,
                       std::span<const Path> paths, std::size_t first, std::size_t last) {
  for (const Path& path : paths) {
    const Node& front = sentence.tree.nodes[path.stops.front()];
    const Node& back = sentence.tree.nodes[path.stops.back()];
    const auto is_unread = [&](const Slot& slot) { return !slot.aside && slot.item >= first && slot.item <= last; };
    if (!back.is_named() || path.negations != 0 || path.hops.size() > 2 || std::ranges::none_of(path.slots, is_unread))
      continue;
    std::vector<std::size_t> items;
    for (const Slot& slot : path.slots) {
      if (is_unread(slot)) items.push_back(slot.item);
    }
    // Words about something else, such as "per month", must not be taught away.
    if (std::ranges::any_of(sentence.items.subspan(first, last - first + 1),
                            [](const Item& item) { return item.word && item.word->has(Tag::kPeriodic); }))
      return {};
    std::ranges::sort(items);
    std::vector<std::string> words;
    words.reserve(items.size());
    for (const std::size_t item : items) words.push_back(to_lower(slice(text, sentence.items[item].span)));
    const bool by_verb = path.hops.front().kind == Hop::Kind::kVerb;
    const bool leads_on =
        by_verb || (path.hops.front().kind == Hop::Kind::kSame && path.hops.back().sense() != Preposition::kOf);
    if (leads_on && path.hops.back().preposition != nullptr) words.push_back(path.hops.back().preposition->key);
    if (const RelationSense* sense = relation_between(domain, front, back))
      return fmt::format("{}: {}", sense->relation->name, join(words, " "));
    if (const RelationSense* sense = relation_between(domain, back, front)) {
      return fmt::format(fmt::runtime(leads_on ? "{}: Y {} X" : "{}: {}"), sense->relation->name, join(words, " "));
    }
  }
  return {};
}

}  // namespace

Judged part_for(const Domain& domain, std::string_view text, const Sentence& sentence, const Link& link) {
  const double sureness =
      std::min(link.confidence, link.cost > link.referent_cost ? confidence::kAssumed : confidence::kExact);
  Judged judged = judge(domain, link.statement,
                        link.holds() ? link.finding : examine(domain, link.statement, Effort::kThorough), sureness);
  Part& part = judged.part;
  if (part.status == PartStatus::kGrounded) part.notes.insert(part.notes.end(), link.notes.begin(), link.notes.end());
  if (!link.rivals.empty()) describe_rivals(domain, text, sentence, link, part);
  part.span = span_of(sentence, link);
  part.text = slice(text, part.span);
  return judged;
}

std::vector<Judged> unread_parts(const Domain& domain, std::string_view text, const Sentence& sentence,
                                 std::span<const Path> paths, const Cover& cover) {
  std::vector<Judged> parts;
  for (std::size_t at = 0; at < cover.unread.size(); ++at) {
    const std::size_t first = cover.unread[at];
    while (at + 1 < cover.unread.size() && cover.unread[at + 1] == cover.unread[at] + 1) ++at;
    const TextSpan span = extent(sentence.items.subspan(first, cover.unread[at] - first + 1));
    std::string detail = fmt::format("The words \"{}\" were not understood as anything that the knowledge speaks of.",
                                     slice(text, span));
    for (const Item& item : sentence.items.subspan(first, cover.unread[at] - first + 1)) {
      if (!item.mention || !item.mention->candidates.empty() || item.mention->value) continue;
      detail += fmt::format(" It has nothing called \"{}\".", item.mention->text);
    }
    const std::string lesson = lesson_for(domain, text, sentence, paths, first, cover.unread[at]);
    if (!lesson.empty()) detail += fmt::format(" If they should be, add the line `{}` to a phrasings file.", lesson);
    parts.push_back(failed_part(text, span, PartStatus::kNotUnderstood, std::move(detail)));
    parts.back().part.teach = lesson;
  }
  return parts;
}

TextSpan extent(std::span<const Item> items) {
  TextSpan span = items.front().span;
  for (const Item& item : items) span = {std::min(span.begin, item.span.begin), std::max(span.end, item.span.end)};
  return span;
}

Judged failed_part(std::string_view text, TextSpan span, PartStatus status, std::string detail) {
  return {{.text = std::string(slice(text, span)), .span = span, .status = status, .detail = std::move(detail)}};
}

}  // namespace warrant::claims
