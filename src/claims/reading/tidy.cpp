#include "claims/reading/tidy.h"

#include <algorithm>
#include <utility>

#include "claims/reading/cues.h"

namespace warrant::claims {
namespace {

bool is_an_amount(const Item& item) {
  return item.mention && item.mention->is_number() && item.mention->rows.empty() && !item.mention->value->could_be_year;
}

class Tidier {
 public:
  Tidier(const Vocabulary& vocabulary, std::vector<Item>& items, ReadSentence& sentence)
      : vocabulary_(vocabulary), items_(items), sentence_(sentence) {}

  Mood run() {
    // A tick or a lamp before a name only marks the line.
    if ((item(0).mark == '*' || item(0).has(Tag::kYes)) && item(0).span.end - item(0).span.begin >= 3 &&
        item(1).mention && !item(1).mention->rows.empty())
      drop(0, 1);
    drop_openers();
    const Role first = item(0).role();
    sentence_.is_question =
        std::ranges::count(items_, '?', &Item::mark) != 0 || first == Role::kBe || first == Role::kDo ||
        (first == Role::kModal && item(1).role() >= Role::kPronoun && item(1).role() <= Role::kListener);
    if (item(0).has(Tag::kUntrue)) {
      drop(0, 1);
      mood_ = Mood::kDenied;
    }
    // "That is $5 more", "that's the Harbor King"
    if ((first == Role::kRelative ||
         (first == Role::kDefinite && item(1).role() >= Role::kBe && item(1).role() <= Role::kModal)) &&
        !sentence_.is_question && item(1).word &&
        (item(1).role() != Role::kContent || item(1).word->inflection == Inflection::kS))
      items_[0].word = word_for("it");
    if (first == Role::kRelative && item(0).role() == Role::kRelative && !sentence_.is_question)
      items_[0].word = word_for("the");
    for (int at = 0; at < size(); ++at) tidy_at(at);
    return mood_;
  }

 private:
  [[nodiscard]] int size() const { return static_cast<int>(items_.size()); }
  [[nodiscard]] const Item& item(int at) const {
    static const Item kNone;
    return at < 0 || at >= size() ? kNone : items_[static_cast<std::size_t>(at)];
  }
  void drop(int begin, int end) { items_.erase(items_.begin() + begin, items_.begin() + end); }
  void reword(int at, std::string_view word) { items_[static_cast<std::size_t>(at)].word = word_for(word); }

  void drop_openers() {
    while (size() > 1 && (item(0).mark == ',' || item(0).mark == ':' ||
                          ((item(0).has(Tag::kOpener) || item(0).has(Tag::kFiller)) && !item(0).mention &&
                           (item(1).mark == ',' || !item(0).is_content_word()))))
      drop(0, 1);
  }

  void tidy_at(int& at) {
    const Item& here = item(at);
    // "Option 2:", "Flight 1:"
    const bool is_small =
        here.mention && here.mention->is_number() && here.mention->rows.empty() && here.mention->text.size() == 1;
    if (is_small && at > 0 && at <= 2 && item(at - 1).word && (item(at + 1).mark == ':' || at + 1 == size()) &&
        !item(at - 1).has(Tag::kPosition) &&
        (item(at - 1).has(Tag::kAnything) || !kinds_called(item(at - 1).word->base).empty()) &&
        item(0).is_content_word())
      return drop_one(at);
    // "$127 in all", but not "in all three months".
    if (here.word_is(Preposition::kIn) && item(at + 1).role() == Role::kEvery && !item(at + 2).word &&
        !item(at + 2).mention) {
      drop(at, at + 1);
      return reword(at, "altogether");
    }
    // "Both are hybrids"
    if ((here.role() == Role::kBoth || here.role() == Role::kEvery) && at == 0 && item(1).role() >= Role::kBe &&
        item(1).role() <= Role::kDo) {
      items_.insert(items_.begin() + 1, {here.span, word_for("they")});
      return;
    }
    if (here.role() == Role::kBoth && std::any_of(items_.begin() + at, items_.begin() + std::min(size(), at + 7),
                                                  [](const Item& each) { return each.role() == Role::kAnd; }))
      return drop_one(at);
    if (here.role() == Role::kBoth && at > 1 && item(at - 1).role() != Role::kPreposition &&
        item(at - 1).role() != Role::kAnd &&
        std::none_of(items_.begin() + at, items_.begin() + std::min(size(), at + 4),
                     [](const Item& each) { return each.word && each.word->plural; }))
      return drop_one(at);
    if (here.word && here.word->key == "neither" && at > 0 && item(at - 1).word) return reword(at, "not");
    if (here.role() == Role::kEvery && at > 0 && item(at - 1).mention && item(at - 1).mention->is_number() &&
        !item(at + 1).is_content_word())
      return reword(at, "apiece");
    // "against a target of $5", "versus 38% for Hardware"
    if (here.word && (here.word->key == "against" || here.word->key == "versus") &&
        std::any_of(items_.begin(), items_.begin() + at, is_an_amount) &&
        std::any_of(items_.begin() + at, items_.end(), is_an_amount))
      return reword(at, "and");
    // "Starts at" gives a lowest price only before one.
    if (here.has(Tag::kFloor) && item(at + 1).mention && !item(at + 1).mention->value) {
      items_.insert(items_.begin() + at + 1, {here.span, word_for("at")});
      return reword(at, "starts");
    }
    // "$380 a tonne"
    if (here.role() == Role::kIndefinite && here.span.end - here.span.begin <= 2 && is_an_amount(item(at - 1)) &&
        !item(at - 1).mention->value->units.empty() && item(at - 1).mention->value->units.front()->is_money() &&
        item(at + 1).is_content_word() && !item(at + 2).is_content_word())
      return reword(at, "per");
    if (here.word && here.word->key == "until" && item(at + 1).mention && item(at + 1).mention->value)
      return undo_not_until(at);
    if (here.has(Tag::kLatter)) return name_the_latter(at);
    if (here.word && here.word->key == "between") return open_between(at);
    if (here.has(Tag::kFirm) && !here.mention) return name_the_firm(at);
    // "That's a late fee", further on in a sentence.
    if (here.role() == Role::kRelative && item(at - 1).role() >= Role::kAnd && item(at - 1).role() <= Role::kJoiner &&
        item(at + 1).word && !item(at + 1).is_content_word())
      return reword(at, "it");
    if (sentence_.is_question || !here.word || here.mention) return;
    if (here.role() == Role::kModal &&
        (item(at + 1).has(Tag::kAbility) || (item(at + 1).role() == Role::kBe && item(at + 2).has(Tag::kAbility))) &&
        here.word->key == "can")
      return drop_one(at);
    if (here.has(Tag::kHedge) || (here.has(Tag::kCondition) && here.role() != Role::kJoiner)) hedge(at);
  }

  void drop_one(int& at) {
    drop(at, at + 1);
    --at;
  }

  // "The clinic" is "we", "the clinic's" is "our", and "in the clinic" says nothing.
  void name_the_firm(int& at) {
    const Role before = item(at - 1).role();
    const Item& next = item(at + 1);
    const bool is_owner = next.mark == '\'';
    const bool goes_on = next.word_is(Preposition::kOf) || (next.mention && !next.mention->value) ||
                         (next.is_content_word() && next.word->inflection == Inflection::kBase &&
                          next.word->entry.noun > 0 && !next.has(Tag::kPast));
    if ((before != Role::kDefinite && before != Role::kSpeakers) || goes_on || names_rows(*item(at).word)) return;
    const bool is_a_place = item(at - 2).word_is(Preposition::kIn) || item(at - 2).word_is(Preposition::kOf);
    const int begin = at - (is_a_place && !is_owner ? 2 : 1);
    if (!is_a_place && !is_owner && item(at - 2).role() == Role::kPreposition &&
        !item(at - 2).word_is(Preposition::kWith))
      return;
    const TextSpan span{item(begin).span.begin, item(is_owner ? at + 1 : at).span.end};
    drop(begin, at + (is_owner ? 2 : 1));
    if (is_owner || !is_a_place) items_.insert(items_.begin() + begin, {span, word_for(is_owner ? "our" : "we")});
    at = begin - 1;
  }

  // Whether the data has several such things, so that "the store" is one of them.
  [[nodiscard]] bool names_rows(const Word& noun) const {
    const auto has_it = [&](const Column& column) {
      return column.kind == ColumnKind::kText && column.source->distinct > 1 &&
             (is_among(noun, words_of(column.senses.front().words)) ||
              is_among(noun, vocabulary_.of(column).value_nouns));
    };
    const auto is_it = [&](const std::vector<WordPtr>& words) {
      return words.size() == 1 && same_lemma(noun, *words[0]);
    };
    const Catalog& catalog = vocabulary_.catalog();
    return !catalog.predicates().empty() || std::ranges::any_of(catalog.tables(), [&](const Table& table) {
      const TableWords& words = vocabulary_.of(table);
      const bool is_the_file = table.source->title == noun.key || table.rows().size() == 1;
      return std::ranges::any_of(table.columns, has_it) ||
             (!is_the_file && (std::ranges::any_of(words.nouns, is_it) || is_among(noun, words.wider)));
    });
  }

  // "It does not expire until May 22" says that it expires then.
  void undo_not_until(int& at) {
    const int denial = item(at - 2).role() == Role::kNot ? at - 2 : item(at - 3).role() == Role::kNot ? at - 3 : -1;
    if (denial < 0 || !item(at + 1).mention->value->is_date || item(at - 1).mark != 0) return;
    reword(at, "on");
    drop(denial, denial + 1);
    --at;
  }

  void name_the_latter(int& at) {
    const auto name =
        std::find_if(items_.rend() - at, items_.rend(), [](const Item& each) { return each.mention != nullptr; });
    if (name == items_.rend() || item(at - 1).role() != Role::kDefinite) return;
    items_[static_cast<std::size_t>(at)] = {.span = item(at).span, .mention = name->mention};
  }

  // In "rose between May and June" the two are a before and an after.
  void open_between(int at) {
    if (std::ranges::none_of(items_, [](const Item& each) { return each.has(Tag::kRise) || each.has(Tag::kFall); }))
      return;
    const auto joint =
        std::find_if(items_.begin() + at, items_.end(), [](const Item& each) { return each.role() == Role::kAnd; });
    if (joint == items_.end()) return;
    joint->word = word_for("to");
    reword(at, "from");
  }

  void hedge(int at) {
    if (sentence_.hedge.end != 0) return;
    sentence_.hedge = item(at).span;
    if (item(at + 1).role() == Role::kNot && item(at + 1).span.begin == sentence_.hedge.end)
      sentence_.hedge.end = item(at + 1).span.end;
  }

  const Vocabulary& vocabulary_;
  std::vector<Item>& items_;
  ReadSentence& sentence_;
  Mood mood_ = Mood::kAsserted;
};

}  // namespace

Mood tidy(const Vocabulary& vocabulary, std::vector<Item>& items, ReadSentence& sentence) {
  return Tidier(vocabulary, items, sentence).run();
}

void name_the_speakers(std::vector<Item>& items, const Discourse& discourse, const MentionPtr& we) {
  for (std::size_t at = 0; at < items.size(); ++at) {
    const Role role = items[at].role();
    const MentionPtr& name = role == Role::kListener || role == Role::kListeners ? discourse.you
                             : role == Role::kSpeaker || role == Role::kSpeakers ? we
                                                                                 : nullptr;
    if (!name || name->candidates.empty()) continue;
    items[at] = {.span = items[at].span, .mention = name, .is_optional = true};
    if (role == Role::kListeners || role == Role::kSpeakers)
      items.insert(items.begin() + static_cast<std::ptrdiff_t>(at) + 1, {.span = items[at].span, .mark = '\''});
  }
}

MentionPtr either_of(const Mention& one, const Mention& other) {
  const bool are_dates = one.value && other.value && one.value->is_date && other.value->is_date;
  const bool share_a_place = std::ranges::find_first_of(one.holdings, other.holdings, {}, &Holding::column,
                                                        &Holding::column) != one.holdings.end();
  if (!are_dates && !share_a_place) return nullptr;
  Mention both = one;
  both.text += " and " + other.text;
  both.is_plural = true;
  both.candidates.insert(both.candidates.end(), other.candidates.begin(), other.candidates.end());
  for (Candidate& candidate : both.candidates) candidate.confidence = both.candidates.back().confidence;
  both.rows.insert(both.rows.end(), other.rows.begin(), other.rows.end());
  both.holdings.insert(both.holdings.end(), other.holdings.begin(), other.holdings.end());
  if (are_dates && both.months.empty()) both.months = {*one.value};
  if (are_dates && other.months.empty()) both.months.push_back(*other.value);
  both.months.insert(both.months.end(), other.months.begin(), other.months.end());
  return std::make_shared<const Mention>(std::move(both));
}

}  // namespace warrant::claims
