// Reads plain words into the JSON form, which then finds the columns and checks the types.
#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/formula/formula_json.h"
#include "claims/formula/plain_words.h"
#include "claims/formula/templates.h"
#include "claims/formula/value_text.h"

namespace warrant::claims {
namespace plain_reader {
namespace {

using Piece = FormulaTemplate::Piece;

constexpr std::size_t kMostTokens = 2000;
constexpr std::size_t kLongestValue = 16;  // In tokens.
constexpr std::size_t kDeepest = 2 * kFormulaDepth.value;

// Words, brackets and commas, and whatever is in quotes or backticks with those. Nothing if a quote is left open.
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (text = trim(text); !text.empty(); text = trim(text.substr(tokens.back().size()))) {
    std::size_t length = 1;
    if (text.front() == '"' || text.front() == '`') {
      length = text.find(text.front(), 1) + 1;
    } else if (!contains("(),", text.substr(0, 1))) {
      length = std::min(text.find_first_of(" \t\r\n()"), text.size());
      if (text[length - 1] == ',') --length;
    }
    if (length == 0 || tokens.size() == kMostTokens) return {};
    tokens.push_back(text.substr(0, length));
  }
  return tokens;
}

struct Parsed {
  Json json;
  std::size_t end = 0;
};
using Attempt = std::optional<Parsed>;

class Reader {
 public:
  Reader(const Catalog& catalog, std::vector<std::string_view> tokens)
      : catalog_(catalog), tokens_(std::move(tokens)) {}

  std::optional<Json> run() {
    Attempt whole = phrase(FormulaSort::kClaim, 0);
    if (!whole || whole->end != tokens_.size() || too_deep_) return std::nullopt;
    return std::move(whole->json);
  }

 private:
  [[nodiscard]] std::string_view token(std::size_t at) const { return at < tokens_.size() ? tokens_[at] : ""; }
  [[nodiscard]] bool is(std::size_t at, std::string_view word) const {
    return at == 0 ? equals_ignoring_case(token(at), word) : token(at) == word;
  }
  [[nodiscard]] bool ends_name(std::size_t at) const {
    return token(at).empty() || contains("(),\"`", token(at).substr(0, 1)) || ends_a_bare_name(to_lower(token(at)));
  }
  [[nodiscard]] std::string_view text(std::size_t begin, std::size_t end) const {
    return {tokens_[begin].begin(), tokens_[end - 1].end()};
  }

  [[nodiscard]] Attempt enclosed(std::size_t at, char mark) const {
    if (!token(at).starts_with(mark)) return std::nullopt;
    return Parsed{Json(token(at).substr(1, token(at).size() - 2)), at + 1};
  }

  [[nodiscard]] Attempt bare(std::size_t at) const {
    std::size_t end = at;
    while (!ends_name(end)) ++end;
    return end == at ? Attempt() : Parsed{Json(text(at, end)), end};
  }

  [[nodiscard]] Attempt table(std::size_t at) const {
    Attempt name = token(at).starts_with('`') ? enclosed(at, '`') : bare(at);
    return name && catalog_.table_named(name->json.get_string()) != nullptr ? name : std::nullopt;
  }

  [[nodiscard]] Attempt any_of(std::size_t at) const {
    for (const std::string_view word : split_words(formula_words("any of").front())) {
      if (!is(at++, word)) return std::nullopt;
    }
    JsonArray names;
    for (; is(at, names.empty() ? "(" : ","); at += 2) {
      Attempt each = enclosed(at + 1, '"');
      if (!each) return std::nullopt;
      names.push_back(std::move(each->json));
    }
    return is(at, ")") ? Parsed{one_key_object("any_of", std::move(names)), at + 1} : Attempt();
  }

  // Words that the knowledge lacks could be anything, such as "probably red", so only quotes make them a name.
  [[nodiscard]] Attempt name(std::size_t at) const {
    if (Attempt in_quotes = enclosed(at, '"')) return in_quotes;
    if (Attempt several = any_of(at)) return several;
    Attempt words = bare(at);
    if (!words || catalog_.table_named(words->json.get_string()) != nullptr) return std::nullopt;
    // Nor is a sign dropped, as a look-up would drop it: "Paris?", "~Paris".
    const std::string_view written = words->json.get_string();
    const bool has_signs = written.find_first_of("?!~<>=/:;*") != std::string_view::npos;
    return has_signs || terms_called(catalog_, written).empty() ? std::nullopt : words;
  }

  [[nodiscard]] Attempt literal(std::size_t at) const {
    if (const auto flag = place_among("flags", token(at)); flag && ends_name(at + 1)) return Parsed{*flag == 1, at + 1};
    const bool may_be_value = !token(at).empty() && !contains("(\"`", token(at).substr(0, 1));
    for (std::size_t end = std::min(at + kLongestValue, tokens_.size()); may_be_value && end > at; --end) {
      const std::optional<StatedValue> value =
          ends_name(end) && !is(end - 1, ",") ? read_stated(text(at, end)) : std::nullopt;
      // In "the change from 5 to 10" there is no range.
      if (value && (value->bound != Bound::kBetween || equals_ignoring_case(write_stated(*value), text(at, end))))
        return Parsed{Json(text(at, end)), end};
    }
    Attempt named = name(at);
    if (named && named->json.is_string()) named->json = one_key_object("text", std::move(named->json));
    return named;
  }

  // What stands in one place of a template.
  Attempt fill(const FormulaTemplate& form, const Piece& piece, std::size_t at) {
    if (piece.kind == Piece::Kind::kTable) return table(at);
    if (piece.kind == Piece::Kind::kName) return name(at);
    if (piece.kind == Piece::Kind::kColumn) return token(at).starts_with('"') ? enclosed(at, '"') : bare(at);
    const FormulaSort sort = form.operation->takes(piece.argument);
    return form.extends() && sort == form.operation->gives ? simple(sort, at) : phrase(sort, at);
  }

  // `first`: the phrase that the template extends, which is already read.
  Attempt match(const FormulaTemplate& form, std::size_t at, const Json* first = nullptr) {
    JsonArray head;
    JsonArray args(form.arguments);
    for (const Piece& piece : std::span(form.pieces).subspan(first != nullptr ? 1 : 0)) {
      if (piece.kind == Piece::Kind::kWord) {
        if (!is(at++, piece.word)) return std::nullopt;
        continue;
      }
      Attempt filled = fill(form, piece, at);
      if (!filled) return std::nullopt;
      at = filled->end;
      if (piece.kind == Piece::Kind::kArgument) {
        args[piece.argument] = std::move(filled->json);
      } else {
        head.push_back(std::move(filled->json));
      }
    }
    if (first != nullptr) args[0] = *first;
    if (form.operation->op == Op::kReferring && form.has_table) {
      head[1] = fmt::format("{}.{}", head[0].get_string().c_str(), head[1].get_string().c_str());
      head.erase(head.begin());
    }
    head.insert(head.end(), std::make_move_iterator(args.begin()), std::make_move_iterator(args.end()));
    Json made = one_key_object(form.operation->name, std::move(head));
    return Parsed{form.denied ? one_key_object(operation_of(Op::kNot).name, std::move(made)) : std::move(made), at};
  }

  // A phrase that extends no other. Each is read once, however many templates begin with it.
  Attempt simple(FormulaSort sort, std::size_t at) {
    if (const auto known = read_.find({sort, at}); known != read_.end()) return known->second;
    too_deep_ = too_deep_ || depth_ == kDeepest;
    if (too_deep_ || at >= tokens_.size()) return std::nullopt;
    ++depth_;
    Attempt best;
    if (is(at, "(")) {
      best = phrase(sort, at + 1);
      if (best && !is(best->end++, ")")) best.reset();
    }
    std::size_t arguments = 0;
    for (const FormulaTemplate& form : formula_templates()) {
      Attempt other = form.operation->gives == sort && !form.extends() ? match(form, at) : std::nullopt;
      // The longest, and of those the one with the most words of its own.
      if (!other || (best && std::pair(other->end, arguments) < std::pair(best->end, form.arguments))) continue;
      best = std::move(other);
      arguments = form.arguments;
    }
    if (sort == FormulaSort::kValue && !best) best = literal(at);
    --depth_;
    return read_[{sort, at}] = std::move(best);
  }

  Attempt phrase(FormulaSort sort, std::size_t at) {
    Attempt whole = simple(sort, at);
    const Operation* last = nullptr;
    for (std::size_t count = 0; whole; ++count) {
      const auto form = std::ranges::find_if(formula_templates(), [&](const FormulaTemplate& each) {
        return each.extends() && each.operation->gives == sort && is(whole->end, each.pieces[1].word);
      });
      if (form == formula_templates().end()) break;
      const bool repeats = last == form->operation && last->most == Operation::kMany;
      // "a plus b times c" needs brackets.
      if (last != nullptr && !repeats && (sort != FormulaSort::kSet || count > kDeepest)) return std::nullopt;
      const Json nothing;
      Attempt longer = match(*form, whole->end, repeats ? &nothing : &whole->json);
      if (!longer) return std::nullopt;
      last = form->operation;
      if (repeats) {
        whole->json.at(last->name).get_array().push_back(std::move(longer->json.at(last->name).at(1)));
        whole->end = longer->end;
      } else {
        whole = std::move(longer);
      }
    }
    return whole;
  }

  const Catalog& catalog_;
  std::vector<std::string_view> tokens_;
  std::map<std::pair<FormulaSort, std::size_t>, Attempt> read_;
  std::size_t depth_ = 0;
  bool too_deep_ = false;
};

}  // namespace
}  // namespace plain_reader

std::optional<Formula> read_plain_words(const Catalog& catalog, std::string_view sentence) {
  sentence = trim(sentence);
  if (sentence.ends_with('.')) sentence.remove_suffix(1);
  const std::optional<Json> json = plain_reader::Reader(catalog, plain_reader::tokens_of(sentence)).run();
  if (!json) return std::nullopt;
  Result<Formula> claim = formula_from_json(catalog, *json, FormulaSort::kClaim);
  // "5 is 5" says nothing of the knowledge.
  const auto reads_knowledge = [](const Formula& each) { return operation_of(each.op).gives == FormulaSort::kSet; };
  if (!claim || !any_within(*claim, reads_knowledge)) return std::nullopt;
  return std::move(*claim);
}

}  // namespace warrant::claims
