#include "claims/reading/pieces.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace warrant::claims {
namespace {

using Joint = Piece::Joint;

Piece::Shape shape_of(const Piece& piece) {
  if (std::ssize(piece.items) > kLongestClause) return Piece::Shape::kClause;
  const Clause clause = analyse(piece.items, piece.joint != Joint::kStart);
  if (clause.verb() == nullptr) return Piece::Shape::kPhrase;
  return clause.verb()->begin == 0 ? Piece::Shape::kPredicate : Piece::Shape::kClause;
}

// "Amount claimed: $5" has no verb, though one of its words could be.
bool is_a_short_label(const Piece& piece, const Item& value) {
  return !piece.items.empty() && piece.items.size() <= 3 && value.mention && value.mention->value &&
         std::ranges::all_of(piece.items, [](const Item& item) { return item.is_content_word(); });
}

// "If you'd like" and "if that helps" put no condition on what went before, but "if you'd like it wrapped" does.
bool is_a_courteous_condition(std::span<const Item> after) {
  constexpr std::ptrdiff_t kLongestCourtesy = 5;
  const auto end = std::ranges::find_if(after, [](const Item& item) { return item.mark != 0; });
  if (end == after.begin() || end - after.begin() > kLongestCourtesy) return false;
  const Role opening = after.front().role();
  return (opening == Role::kListener || opening == Role::kRelative || opening == Role::kPronoun) &&
         (end - 1)->has(Tag::kWish);
}

class Cutter {
 public:
  explicit Cutter(const std::vector<Item>& items) : items_(items) {}

  std::vector<Piece> run() && {
    for (std::size_t at = 0; at < items_.size(); ++at) {
      if (const std::optional<Joint> joint = joint_at(at)) {
        open(*joint, items_[at]);
        if (items_[at].has(Tag::kCondition) && *joint == Joint::kBut) pieces_.back().items.push_back(items_[at]);
      } else if (items_[at].mark != '?') {
        pieces_.back().items.push_back(items_[at]);
      }
    }
    if (pieces_.back().items.empty()) pieces_.pop_back();
    for (Piece& piece : pieces_) piece.shape = shape_of(piece);
    return std::move(pieces_);
  }

 private:
  void open(Joint joint, const Item& item) {
    Piece& last = pieces_.back();
    if (!last.items.empty()) {
      pieces_.push_back({.joint = joint, .opening = {item}});
      return;
    }
    // ", and" is one joint, and its word says more than its comma.
    last.opening.push_back(item);
    if (last.joint != Joint::kStart && !(joint == Joint::kComma && last.joint != Joint::kAfterAside) &&
        !(last.joint == Joint::kAside && joint == Joint::kOr))
      last.joint = joint;
  }

  [[nodiscard]] std::optional<Joint> joint_at(std::size_t at) const {
    const Item& item = items_[at];
    const Piece& piece = pieces_.back();
    const Item none;
    const Item& before = piece.items.empty() ? none : piece.items.back();
    const Item& after = at + 1 < items_.size() ? items_[at + 1] : none;
    switch (item.mark) {
      case ',':
        return Joint::kComma;
      case ';':
        return Joint::kBut;
      case '(':
        return Joint::kAside;
      case ')':
        return Joint::kAfterAside;
      case ':':
        // A label's colon stands for "is", unless there is a verb already.
        if (item.is_carried || (at + 1 < items_.size() && is_a_short_label(piece, after))) return std::nullopt;
        return at + 1 == items_.size() || piece.items.empty() || shape_of(piece) != Piece::Shape::kPhrase ||
                       std::ranges::count(piece.items, ':', &Item::mark) != 0
                   ? std::optional(Joint::kColon)
                   : std::nullopt;
      default:
        break;
    }
    if (at > 0 && item.has(Tag::kCondition) && !item.has(Tag::kCause) &&
        is_a_courteous_condition(std::span(items_).subspan(at + 1)))
      return Joint::kBut;
    switch (item.role()) {
      case Role::kAnd:
        return std::ranges::any_of(piece.items,
                                   [](const Item& each) { return each.word && each.word->key == "between"; }) &&
                       std::ranges::count(piece.items, Role::kAnd, &Item::role) == 0
                   ? std::nullopt
                   : std::optional(Joint::kAnd);
      case Role::kOr:
        // "$88,500, or 10% of sales" says one thing twice.
        return piece.items.empty() && piece.joint == Joint::kComma && after.mention && after.mention->is_number() &&
                       !after.mention->value->units.empty() && after.mention->value->units.front()->dimension == "ratio"
                   ? Joint::kComma
                   : Joint::kOr;
      case Role::kJoiner:
        return item.has(Tag::kCondition)            ? Joint::kBecause
               : item.has(Tag::kQuestion) && at > 0 ? Joint::kWhere
                                                    : Joint::kBut;
      case Role::kWhose:
        // "The only store whose sales grew" is not said of a store that was named.
        return before.is_content_word() && !before.mention &&
                       std::ranges::count(piece.items, Role::kOnly, &Item::role) != 0
                   ? std::nullopt
                   : std::optional(Joint::kWhose);
      case Role::kWhere:
        return at == 0 ? std::nullopt : std::optional(Joint::kWhere);
      case Role::kRelative:
        // After a common noun it says which ones are meant, and belongs to the clause.
        return at == 0 || before.is_content_word() || before.role() == Role::kPreposition ||
                       (after.is_content_word() && after.word->entry.verb == 0 && !after.has(Tag::kFiller) &&
                        !after.has(Tag::kStill))
                   ? std::nullopt
                   : std::optional(Joint::kRelative);
      default:
        return std::nullopt;
    }
  }

  const std::vector<Item>& items_;
  std::vector<Piece> pieces_{1};
};

}  // namespace

std::vector<Piece> pieces_of(const std::vector<Item>& items) { return Cutter(items).run(); }

}  // namespace warrant::claims
