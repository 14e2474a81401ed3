#include "claims/reading/tidy.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/text.h"

namespace warrant::claims {
namespace {

class Tidier {
 public:
  Tidier(std::vector<Item>& items, Liberties liberties) : items_(items), liberties_(liberties) {}

  void run() {
    read_as_yes_or_no();
    for (std::ptrdiff_t at = 0; at < std::ssize(items_); ++at) {
      if (adds_nothing(at)) {
        items_.erase(items_.begin() + at--);
      } else if (const std::string_view key = plainer_word(at); !key.empty()) {
        items_[static_cast<std::size_t>(at)] = {item(at).span, word_for(key)};
      } else if (!rearrange(at)) {
        fill_in(at);
      }
    }
  }

 private:
  [[nodiscard]] bool adds_nothing(std::ptrdiff_t at) const {
    const bool before_value = item(at + 1).mention && item(at + 1).mention->is_value();
    const bool is_not_yet = is(at, "yet") && (item(at + 1).mark == '.' || item(at - 1).role() == Role::kNot) &&
                            std::ranges::count(items_, Role::kNot, &Item::role) != 0;
    const bool is_doubled = liberties_.slips && item(at).word && !item(at).is_content_word() &&
                            item(at).word == item(at + 1).word && item(at).role() != Role::kNot;
    return is_floating(at) || (item(at).role() == Role::kOnly && before_value) || is_form_of_address(at) ||
           is_idle_total(at) || is_not_yet || is_doubled;
  }

  // The word that says the same here and that the grammar knows, or nothing.
  [[nodiscard]] std::string_view plainer_word(std::ptrdiff_t at) const {
    const Item& before = item(at - 1);
    const Item& next = item(at + 1);
    if (is(at, "each") && before.mention && before.mention->value && !next.is_content_word()) return "apiece";
    if (is(at, "off") && before.mention && before.mention->text.ends_with('%')) return "discount";
    if (is(at, "under") && is_titled(at + 1)) return "with";
    if (is(at, "like") && before.is_content_word() && before.word->plural) return "including";
    if (gives_another_name(at)) return "called";
    const bool is_article = is(at, "one") && next.is_content_word() &&
                            next.word->entry.noun + next.word->entry.adjective > 0 &&
                            before.role() != Role::kDefinite && !before.is_content_word();
    return is_article || opens_with_one(at) ? "a" : "";
  }

  // Returns whether the item opens one of the constructions that are put another way.
  bool rearrange(std::ptrdiff_t at) {
    if (is_route(at)) {
      read_as_route(at);
    } else if (is_compound_predicate(at)) {
      std::swap(items_[static_cast<std::size_t>(at - 1)], items_[static_cast<std::size_t>(at)]);
      insert(at, tells_where(at - 1) ? "in" : "by");
    } else if (const std::ptrdiff_t name = name_after_participle(at); name >= 0) {
      put_participle_after(at, name);
    } else if ((is(at, "as") || is(at, "for")) && is_thing(at - 1)) {
      read_as_title(at);
    } else if (item(at).mark == ';' && !opens_clause(at + 1)) {
      items_[static_cast<std::size_t>(at)].mark = ',';
    } else if (counts_its_list(at)) {
      items_[static_cast<std::size_t>(at)] = {item(at).span, word_for("some")};
      if (is(at + 1, "of")) items_.erase(items_.begin() + at, items_.begin() + at + 2);
    } else if (item(at).role() == Role::kJoiner) {
      read_as_with(at);
    } else if (item(at).role() == Role::kAnd) {
      read_as_mutual(at);
    } else if (is(at, "of") && is(at + 1, "which") && item(at - 1).is_content_word()) {
      read_as_whose(at);
    } else {
      return false;
    }
    return true;
  }

  // Puts in what was left out before the item.
  void fill_in(std::ptrdiff_t at) {
    const bool is_bracketed_name =
        is_thing(at - 2) && item(at - 1).mark == '(' && is_thing(at) && item(at + 1).mark == ')';
    if (liberties_.commas && item(at - 1).mention && is_thing(at)) {
      items_.insert(items_.begin() + at, {.span = item(at).span, .mark = ','});
    } else if (liberties_.slips && (is_bracketed_name || lacks_its_copula(at))) {
      insert(at, is_bracketed_name ? "called" : "is");
    } else if (const std::ptrdiff_t verb = gapped_verb(at); verb >= 0) {
      items_.insert(items_.begin() + at, {item(at).span, item(verb).word});
    } else if (lacks_its_relative(at)) {
      insert(at, "that");
    }
  }

  [[nodiscard]] const Item& item(std::ptrdiff_t at) const {
    static const Item kEnd{.mark = '.'};
    return at >= 0 && at < std::ssize(items_) ? items_[static_cast<std::size_t>(at)] : kEnd;
  }

  [[nodiscard]] bool is(std::ptrdiff_t at, std::string_view key) const {
    return item(at).word && item(at).word->key == key;
  }
  [[nodiscard]] bool is_thing(std::ptrdiff_t at) const { return item(at).mention && !item(at).mention->is_value(); }

  void insert(std::ptrdiff_t at, std::string_view key) {
    items_.insert(items_.begin() + at, {item(at).span, word_for(key)});
  }

  [[nodiscard]] std::ptrdiff_t past_article(std::ptrdiff_t at) const {
    return item(at).role() == Role::kDefinite || item(at).role() == Role::kIndefinite ? at + 1 : at;
  }
  [[nodiscard]] bool joins(std::ptrdiff_t at) const {
    return (item(at).mark != 0 && item(at).mark != '\'') || item(at).role() == Role::kAnd;
  }
  [[nodiscard]] bool is_auxiliary(std::ptrdiff_t at) const {
    return item(at).role() == Role::kBe || item(at).role() == Role::kHave;
  }

  [[nodiscard]] bool opens_clause(std::ptrdiff_t at) const {
    const Role role = item(at).role();
    return !is_auxiliary(at) && role != Role::kRelative && role != Role::kWhere && role != Role::kWhose &&
           role != Role::kAnd;
  }

  // "X, or Y, is" leaves nothing open.
  [[nodiscard]] bool gives_another_name(std::ptrdiff_t at) const {
    const std::ptrdiff_t name = past_article(at + 1);
    const bool is_aside = (item(at - 1).mark == '(' && item(name + 1).mark == ')') ||
                          (item(at - 1).mark == ',' && item(name + 1).mark == ',' && past_article(0) == at - 2);
    return is(at, "or") && is_thing(at - 2) && is_thing(name) && is_aside;
  }

  // "the manager X"
  [[nodiscard]] bool is_titled(std::ptrdiff_t at) const {
    for (at = past_article(at); item(at + 1).is_content_word();) ++at;
    return item(at).is_content_word() && item(at).word->agent && is_thing(item(at + 1).mark == ',' ? at + 2 : at + 1);
  }

  // In "two of the owners are A and B" the number says only what the list does.
  [[nodiscard]] bool counts_its_list(std::ptrdiff_t at) const {
    const MentionPtr& number = item(at).mention;
    if (!number || !number->value || !is_alpha(number->text.front()) || number->value->bound != Bound::kExact ||
        number->value->is_date || !number->value->units.empty() ||
        (at > 0 && !joins(at - 1) && item(at - 1).role() != Role::kWhere))
      return false;
    std::ptrdiff_t next = at + 1;
    while (item(next).role() != Role::kBe && !joins(next)) ++next;
    if (next == at + 1 || !is(next, "are")) return false;
    std::int64_t listed = 0;
    while (is_thing(past_article(next + 1))) {
      ++listed;
      next = past_article(next + 1) + 1;
      if (item(next).mark == ',' && item(next + 1).role() == Role::kAnd) ++next;
      if (item(next).mark != ',' && item(next).role() != Role::kAnd) break;
    }
    return listed > 1 && number->value->number == knowledge::Decimal{listed, 0} && item(next).mark == '.';
  }

  // "A is the capital and B the currency"
  [[nodiscard]] bool lacks_its_copula(std::ptrdiff_t at) const {
    const bool opens_noun = past_article(at) != at || item(at).role() == Role::kPossessive;
    const std::ptrdiff_t before = item(at - 2).role() == Role::kDefinite ? at - 3 : at - 2;
    return opens_noun && item(at + 1).is_content_word() && is_thing(at - 1) && before > 0 &&
           item(before).role() == Role::kAnd &&
           std::ranges::count(std::span(items_).first(static_cast<std::size_t>(before)), Role::kBe, &Item::role) != 0;
  }

  // "In stock: no" is "it is not in stock".
  void read_as_yes_or_no() {
    const std::ptrdiff_t last = std::ssize(items_) - 1;
    const bool denied = is(last, "no");
    if ((!denied && !is(last, "yes")) || item(last - 1).mark != ':' || last < 2) return;
    if (!std::all_of(items_.begin(), items_.end() - 2, [](const Item& each) { return each.word != nullptr; })) return;
    const TextSpan answer = item(last).span;
    items_.resize(items_.size() - 2);
    items_.back().span.end = answer.end;
    if (denied) insert(0, "not");
    insert(0, "is");
    insert(0, "it");
  }

  // A list is read once for each member anyway: "both A and B", "A and B are all".
  [[nodiscard]] bool is_floating(std::ptrdiff_t at) const {
    if (item(at).role() != Role::kBoth && item(at).role() != Role::kEvery) return false;
    const std::ptrdiff_t before = item(at - 1).role() == Role::kBe ? at - 2 : at - 1;
    if (item(before).role() == Role::kPluralPronoun || item(at + 1).role() == Role::kPluralPronoun) return true;
    const auto is_and = [](const Item& other) { return other.role() == Role::kAnd; };
    const bool after_noun = is_thing(before) || (item(before).is_content_word() && is_thing(before - 1));
    if (after_noun && std::any_of(items_.begin(), items_.begin() + at, is_and)) return true;
    const bool opens_list = is_thing(at + 1) || item(at + 1).role() == Role::kDefinite ||
                            item(at + 1).role() == Role::kPreposition || item(at + 1).role() == Role::kIndefinite;
    return item(at).role() == Role::kBoth && (opens_list || at > 0) &&
           std::any_of(items_.begin() + at, items_.end(), is_and);
  }

  // Of several things, "in total" would ask for a sum.
  [[nodiscard]] bool is_idle_total(std::ptrdiff_t at) const {
    const auto verb =
        std::ranges::find_if(items_, [](const Item& other) { return other.mention && other.mention->value; });
    return is(at, "altogether") && std::none_of(items_.begin(), verb, [](const Item& other) {
             return other.role() == Role::kAnd || other.role() == Role::kPluralPronoun ||
                    other.role() == Role::kEvery || other.role() == Role::kBoth;
           });
  }

  [[nodiscard]] bool is_form_of_address(std::ptrdiff_t at) const {
    return (is(at, "mr") || is(at, "mrs") || is(at, "ms")) && is_thing(at + 1);
  }

  // "a Paris-Berlin flight", "the Paris to Berlin flight"
  [[nodiscard]] bool is_route(std::ptrdiff_t at) const {
    return (item(at).mark == '-' || is(at, "to")) && is_thing(at - 1) && is_thing(at + 1) &&
           past_article(at - 2) == at - 1 && item(at + 2).is_content_word() &&
           item(at + 2).word->entry.noun > item(at + 2).word->entry.verb;
  }

  void read_as_route(std::ptrdiff_t at) {
    items_[static_cast<std::size_t>(at)] = {item(at).span, word_for("to")};
    std::rotate(items_.begin() + at - 1, items_.begin() + at + 2, items_.begin() + at + 3);
    insert(at, "from");
  }

  // "X is Acme-made" and "X is Leeds-based"
  [[nodiscard]] bool is_compound_predicate(std::ptrdiff_t at) const {
    return item(at).is_content_word() && item(at).word->inflection == Inflection::kPast && is_thing(at - 1) &&
           item(at - 2).role() == Role::kBe && at > 2 &&
           (item(at + 1).mark == '.' || item(at + 1).role() == Role::kAnd);
  }

  // Where X is in "the Leeds-based firm X" or "Leeds-born X", or -1.
  [[nodiscard]] std::ptrdiff_t name_after_participle(std::ptrdiff_t at) const {
    if (!item(at).is_content_word() || (item(at).word->inflection != Inflection::kPast && !is(at, "speaking")) ||
        !is_thing(at - 1) || is_thing(at - 2))
      return -1;
    const bool of_place = tells_where(at) || is(at, "speaking");
    // Elsewhere, "the Acme made X" may as well be a clause.
    const auto leads_to_object = [&](std::ptrdiff_t i) {
      return item(i).role() == Role::kPreposition || item(i).role() == Role::kBe;
    };
    const bool is_object = item(at - 2).role() == Role::kDefinite
                               ? leads_to_object(at - 3) || liberties_.participles
                               : liberties_.participles && (at == 1 || leads_to_object(at - 2) || joins(at - 2));
    std::ptrdiff_t name = at + 1;
    while (name < at + 3 && item(name).is_content_word()) ++name;
    if ((of_place || liberties_.participles) && item(name).mark == ',') ++name;
    if ((of_place || liberties_.participles) && item(name).role() == Role::kDefinite) ++name;
    // A clause that opens the sentence or follows "and" needs the verb for itself, unless another comes.
    const bool needs_verb = item(at - 2).role() == Role::kDefinite ? !leads_to_object(at - 3) : at == 1;
    const std::ptrdiff_t after = item(name + 1).mark == ',' ? name + 2 : name + 1;
    const bool has_verb = is_auxiliary(after) || (item(after).is_content_word() && item(after).word->entry.verb > 0);
    return (of_place || (is_object && (!needs_verb || has_verb))) && is_thing(name) ? name : -1;
  }

  [[nodiscard]] bool tells_where(std::ptrdiff_t at) const { return is(at, "born") || is(at, "based"); }

  // "X (based in Leeds)"
  void put_participle_after(std::ptrdiff_t at, std::ptrdiff_t name) {
    const Item source = item(at - 1);
    const Item participle = item(at);
    const WordPtr preposition = word_for(is(at, "speaking") ? "the" : tells_where(at) ? "in" : "by");
    const TextSpan span = item(name).span;
    items_.insert(
        items_.begin() + name + 1,
        {{.span = span, .mark = '('}, participle, {participle.span, preposition}, source, {.span = span, .mark = ')'}});
    const auto is_joint = [](const Item& each) { return each.mark == ',' || each.role() == Role::kDefinite; };
    items_.erase(std::remove_if(items_.begin() + at, items_.begin() + name, is_joint), items_.begin() + name);
    items_.erase(items_.begin() + at - 1, items_.begin() + at + 1);
  }

  // "has X as its owner and Y as the maker" is "has the owner X and the maker Y".
  void read_as_title(std::ptrdiff_t at) {
    const std::ptrdiff_t start = item(at - 2).role() == Role::kDefinite ? at - 2 : at - 1;
    const bool owned = item(at + 1).role() == Role::kPossessive;
    std::ptrdiff_t before = start - 1;
    while (before > 0 && (item(before).mark == ',' || item(before).role() == Role::kAnd)) --before;
    const bool uses = (owned || liberties_.slips) && item(start - 1).word && item(start - 1).word->base == "use";
    const bool has = item(start - 1).role() == Role::kHave || (before == last_title_ && before < start - 1);
    if ((!has && !uses) || (!owned && (is(at, "for") || !liberties_.slips))) return;
    if (!owned && past_article(at + 1) == at + 1) insert(at + 1, "the");
    std::ptrdiff_t end = at + 2;
    while (item(end).is_content_word() && item(end).word->entry.noun + item(end).word->entry.adjective > 0 &&
           !item(end).word->is_participle())
      ++end;
    if (end == at + 2) return;
    if (uses) items_[static_cast<std::size_t>(start - 1)].word = word_for("has");
    last_title_ = end - (at + 1 - start);
    items_[static_cast<std::size_t>(at + 1)].word = word_for("the");
    items_.insert(items_.begin() + end, Item(item(at - 1)));
    items_.erase(items_.begin() + start, items_.begin() + at + 1);
  }

  // "while X was president" is "with president X".
  void read_as_with(std::ptrdiff_t at) {
    if ((!is(at, "while") && !is(at, "whilst") && !is(at, "when")) || !item(at - 1).is_content_word() ||
        !is_thing(at + 1) || !is(at + 2, "was"))
      return;
    const std::ptrdiff_t noun = item(at + 3).role() == Role::kDefinite ? at + 4 : at + 3;
    std::ptrdiff_t end = noun;
    while (item(end).is_content_word()) ++end;
    if (end == noun || !item(end - 1).word->agent || (!joins(end) && item(end).role() != Role::kRelative)) return;
    items_[static_cast<std::size_t>(at)].word = word_for("with");
    std::rotate(items_.begin() + at + 1, items_.begin() + noun, items_.begin() + end);
    items_.erase(items_.begin() + end - (noun - at - 2), items_.begin() + end);
  }

  // "One ingredient of X is Y" counts nothing.
  [[nodiscard]] bool opens_with_one(std::ptrdiff_t at) const {
    if (!item(at).mention || !equals_ignoring_case(item(at).mention->text, "one") || !item(at + 1).is_content_word() ||
        !joins(at - 1))
      return false;
    std::ptrdiff_t verb = at;
    while (item(verb).role() != Role::kBe && item(verb).mark != '.') ++verb;
    return verb > at + 1 && item(verb).mark == 0 &&
           is_thing(past_article(is(verb + 1, "called") ? verb + 2 : verb + 1));
  }

  // Whether all that comes before `at` in its sentence is one name, with an aside at most.
  [[nodiscard]] bool follows_the_subject(std::ptrdiff_t at) const {
    std::ptrdiff_t start = at;
    while (item(start - 1).mark != '.') --start;
    const std::ptrdiff_t name = past_article(start);
    const bool opens_aside = item(name + 1).mark != 0 || item(name + 1).role() == Role::kRelative;
    return is_thing(name) &&
           (name + 1 == at || (opens_aside && item(at - 1).mark != 0 && !is_thing(past_article(name + 2))));
  }

  // "A and B are married" is "A are married to B".
  void read_as_mutual(std::ptrdiff_t at) {
    const std::ptrdiff_t second = item(at + 1).role() == Role::kDefinite ? at + 2 : at + 1;
    if (!is_thing(second) || !is(second + 1, "are") || !follows_the_subject(at)) return;
    std::ptrdiff_t end = second + 2;
    if (item(end).role() == Role::kIndefinite) ++end;
    if (!is(end, "married") && !is(end, "related") && !is(end, "similar") && !is(end, "comparable") &&
        !is(end, "associated"))
      return;
    while (item(end).is_content_word() || (is(end, "of") && item(end + 1).is_content_word())) ++end;
    const bool each_other = item(end).role() == Role::kPreposition && is(end + 1, "each") && is(end + 2, "other");
    if (each_other) items_.erase(items_.begin() + end, items_.begin() + end + 3);
    if (item(end).mark == 0 && item(end).role() != Role::kAnd) return;
    const Item other = item(second);
    items_.insert(items_.begin() + end, {{other.span, word_for(is(second + 2, "associated") ? "with" : "to")}, other});
    items_.erase(items_.begin() + at, items_.begin() + second + 1);
  }

  // "the capital of which" is "whose capital".
  void read_as_whose(std::ptrdiff_t at) {
    std::ptrdiff_t article = at - 1;
    while (item(article).is_content_word()) --article;
    if ((item(article).role() != Role::kDefinite && item(article).role() != Role::kIndefinite) ||
        (item(article - 1).mark != ',' && item(article - 1).mark != '('))
      return;
    items_[static_cast<std::size_t>(article)].word = word_for("whose");
    items_.erase(items_.begin() + at, items_.begin() + at + 2);
  }

  // Where the verb is that "A costs $5 and B $9" leaves out before the value at `at`, or -1.
  [[nodiscard]] std::ptrdiff_t gapped_verb(std::ptrdiff_t at) const {
    const auto is_value = [&](std::ptrdiff_t i) { return item(i).mention && item(i).mention->is_value(); };
    if (!is_value(at) || !is_thing(at - 1) || !joins(at + 1)) return -1;
    std::ptrdiff_t before = item(at - 2).role() == Role::kDefinite ? at - 3 : at - 2;
    if (before < 0 || !joins(before)) return -1;
    while (before > 0 && joins(before)) --before;
    const Item& verb = item(before - 1);
    const bool is_verb = verb.role() == Role::kBe || (verb.is_content_word() && verb.word->entry.verb > 0);
    return is_value(before) && is_verb && is_thing(before - 2) ? before - 1 : -1;
  }

  // "the country X comes from"
  [[nodiscard]] bool lacks_its_relative(std::ptrdiff_t at) const {
    const std::ptrdiff_t article = item(at - 2).is_content_word() ? at - 3 : at - 2;
    if (!is_thing(at) || !item(at - 1).is_content_word() || item(article).role() != Role::kDefinite) return false;
    const std::ptrdiff_t verb = item(at + 1).role() == Role::kBe ? at + 2 : at + 1;
    return item(verb).is_content_word() && item(verb).word->entry.verb > 0 &&
           item(verb + 1).role() == Role::kPreposition &&
           (item(verb + 2).mark != 0 || item(verb + 2).role() == Role::kBe ||
            item(verb + 2).role() == Role::kPreposition || item(verb + 2).role() == Role::kAnd);
  }

  std::vector<Item>& items_;
  Liberties liberties_;
  std::ptrdiff_t last_title_ = -1;  // Where the name is that read_as_title() moved last.
};

}  // namespace

void tidy(std::vector<Item>& items, Liberties liberties) { Tidier(items, liberties).run(); }

}  // namespace warrant::claims
