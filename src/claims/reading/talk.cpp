#include "claims/reading/talk.h"

#include <algorithm>

namespace warrant::claims {
namespace {

bool is_speech(const Item& item) {
  return item.has(Tag::kSpeech) || (!item.otherwise.empty() && item.otherwise.front().has(Tag::kSpeech));
}

// "The sales team would be the best people to ask"
bool is_a_referral(std::span<const Item> items) {
  return items.size() > 4 && items.back().has(Tag::kReferral) && items[items.size() - 2].word_is(Preposition::kTo) &&
         std::ranges::any_of(items, [](const Item& item) { return item.role() == Role::kModal; }) &&
         std::ranges::none_of(items, [](const Item& item) { return item.mention && !item.word; });
}

}  // namespace

bool is_talk(const Piece& piece) {
  std::span<const Item> items = piece.items;
  const auto skip = [&](const auto& test) {
    const std::size_t before = items.size();
    while (!items.empty() && test(items.front())) items = items.subspan(1);
    return before != items.size();
  };
  const auto is_idle = [](const Item& item) {
    return item.has(Tag::kFiller) || item.has(Tag::kOpener) || item.has(Tag::kStill);
  };
  skip(is_idle);
  if (items.empty()) return true;
  if (items.size() > 1 && items[0].has(Tag::kCondition)) {
    return items[1].role() == Role::kListener || items[1].role() == Role::kThere ||
           items[1].role() == Role::kIndefinite || items[1].role() == Role::kJoiner ||
           (items.size() == 3 && items[2].has(Tag::kWish));
  }
  if (is_a_referral(items)) return true;
  const bool by_the_speaker = skip([](const Item& item) { return item.role() == Role::kSpeaker; });
  const auto is_auxiliary = [&](const Item& item) {
    return is_idle(item) || item.role() == Role::kNot || item.role() == Role::kDo ||
           (by_the_speaker && (item.role() == Role::kModal || item.role() == Role::kBe));
  };
  const bool has_auxiliary = skip(is_auxiliary);
  // "To proceed, ..."
  const bool has_to = !by_the_speaker && skip([](const Item& item) { return item.word_is(Preposition::kTo); });
  if (items.empty()) return false;
  // "I don't have any information on ..."
  if (by_the_speaker && has_auxiliary && items[0].role() == Role::kHave)
    return std::ranges::any_of(items.first(std::min<std::size_t>(items.size(), 8)),
                               [](const Item& item) { return item.has(Tag::kLeadIn); });
  if (!is_speech(items[0]) ||
      (items[0].word && (items[0].word->inflection != Inflection::kBase || items[0].role() == Role::kThere) &&
       !by_the_speaker))
    return false;
  if (std::ranges::count(items, ':', &Item::mark) != 0 ||
      (!by_the_speaker && !has_to && piece.shape == Piece::Shape::kClause && items.size() > 1 &&
       (items[1].role() == Role::kBe ||
        (items[0].word && items[0].word->entry.noun > 0 && items[1].word_is(Preposition::kIn)))))
    return false;
  if (by_the_speaker && items[0].has(Tag::kHedge) && !items[0].has(Tag::kFinding)) return true;
  // "I see that it is waterproof" reports a fact.
  return items.size() < 2 || (items[1].role() != Role::kRelative && items[1].role() != Role::kPronoun) ||
         items.size() == 2;
}

bool makes_a_promise(std::span<const Item> items) {
  for (std::size_t at = 0; at < items.size(); ++at) {
    const bool is_had = at > 0 && (items[at - 1].role() == Role::kDefinite ||
                                   items[at - 1].role() == Role::kListeners || items[at - 1].has(Tag::kSpeech));
    if (items[at].role() == Role::kNot) return false;
    if (items[at].has(Tag::kPromise) && !is_had) return true;
  }
  return false;
}

bool is_title_word(const Item& item, const Vocabulary& vocabulary) {
  if (item.mention) {
    return !item.otherwise.empty() &&
           std::ranges::all_of(item.otherwise, [&](const Item& piece) { return is_title_word(piece, vocabulary); });
  }
  if (!item.is_content_word())
    return item.mark != '*' && item.role() != Role::kNot && item.role() != Role::kNone && item.role() != Role::kOnly;
  const Word& word = *item.word;
  if (word.has(Tag::kLeadIn) || word.has(Tag::kQuestion) || word.has(Tag::kPraise) || word.has(Tag::kSpeech) ||
      word.has(Tag::kLight) || word.has(Tag::kHead))
    return true;
  if (word.has(Tag::kPromise) || word.entry.noun == 0 || word.entry.adjective > word.entry.noun) return false;
  return vocabulary.has_word(word) || !kinds_called(word.base).empty() || !concepts_named(word.base).empty();
}

std::vector<Item> taken_for_granted(const std::vector<Item>& items) {
  const auto is_named = [](const Item& item) {
    const bool is_a_word = !item.otherwise.empty() && std::ranges::all_of(item.otherwise, [](const Item& piece) {
      return piece.word && piece.word->is_english();
    }) && (item.word || item.mention->is_unknown() || item.mention->is_description || item.mention->value);
    return item.mention && !is_a_word;
  };
  auto first = std::ranges::find_if(items, is_named);
  if (first == items.end()) return {};
  auto last = std::ranges::find_if(items.rbegin(), items.rend(), is_named).base();
  const auto describes = [](const Item& item) {
    return item.is_content_word() && !item.has(Tag::kSpeech) &&
           (item.word->entry.verb < item.word->entry.noun + item.word->entry.adjective || item.word->entry.verb == 0);
  };
  while (first != items.begin() && describes(*std::prev(first))) --first;
  if (first != items.begin() && std::prev(first)->role() == Role::kPreposition) --first;
  while (last != items.end() && describes(*last)) ++last;
  return {first, last};
}

}  // namespace warrant::claims
