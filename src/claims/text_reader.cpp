#include "claims/text_reader.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/unicode.h"
#include "claims/decision/actions.h"
#include "claims/decision/decide.h"
#include "claims/formula/plain_words.h"
#include "claims/limits.h"

namespace warrant::claims {
namespace {

constexpr std::size_t kShownBytes = 200;      // Of a text that is no sentence.
constexpr std::size_t kContextSegments = 24;  // Earlier ones no longer say what "it" means.
constexpr std::size_t kEarlierBytes = 600;

// Why a sentence that was not understood is no English, or nothing if it may be.
std::string foreignness(std::span<const Token> tokens, std::span<const Item> items) {
  const auto is_code = [](const Token& token) {
    return token.kind == Token::Kind::kMark && token.mark != 0 && contains("{}[]<>=\\|^;", token.text);
  };
  if (std::ranges::count_if(tokens, is_code) >= 2)
    return "This looks like code or markup; state the claim as an English sentence.";
  if (std::ranges::all_of(tokens, [](const Token& token) { return token.kind == Token::Kind::kMark; }))
    return "There are only symbols here; state the claim as an English sentence.";
  const auto foreign =
      std::ranges::count_if(items, [](const Item& item) { return item.word && !item.word->is_english(); });
  const auto english = std::ranges::count_if(items, [](const Item& item) { return item.word != nullptr; }) - foreign;
  const bool has_grammar = std::ranges::any_of(
      items, [](const Item& item) { return item.word && !item.word->is_content() && item.word->key.size() > 2; });
  return foreign > 0 && (has_grammar ? foreign > english : 2 * foreign >= english)
             ? "This does not look like English, which is the only language that is read."
             : "";
}

// "Cash", under "We do not carry:", says nothing by itself that a document could deny.
bool is_a_bare_phrase(const std::vector<Item>& items) {
  constexpr std::size_t kLongestPhrase = 6;
  return items.size() <= kLongestPhrase && analyse(items).verb() == nullptr &&
         std::ranges::none_of(items, [](const Item& item) { return item.mention && item.mention->value; });
}

bool is_cut_from_its_verb(const std::vector<Item>& items) {
  return !items.empty() && items.front().role() == Role::kPreposition && std::ssize(items) <= kLongestClause &&
         analyse(items).verb() == nullptr;
}

// In answer to "Which plans have roaming?", a list of names says more than that they exist.
void doubt_bare_names(ReadSentence& sentence) {
  const auto is_bare = [](const ReadClause& clause) {
    return !clause.readings.empty() && says_only_that_it_exists(clause.readings.front());
  };
  if (sentence.is_title || !std::ranges::all_of(sentence.clauses, is_bare)) return;
  for (ReadClause& clause : sentence.clauses) clause.readings.front().doubt = kOnlyAName;
}

// Whether the words have figures, and the sentences that are cited for them have each one.
bool has_its_figures(const Part& prose) {
  const auto figures_in = [](std::string_view text) {
    std::vector<std::string> figures;
    for (const Token& token : tokenise(text, {0, text.size()}, kSentenceLength.value)) {
      if (token.kind == Token::Kind::kNumber) figures.push_back(token.key);
    }
    return figures;
  };
  std::vector<std::string> claimed = figures_in(prose.text);
  if (claimed.empty()) return false;
  for (const Evidence& evidence : prose.evidence) {
    for (const std::string& figure : figures_in(evidence.triple[2])) std::erase(claimed, figure);
  }
  return claimed.empty();
}

}  // namespace

Circumstances circumstances_of(const VerifyOptions& options) {
  const auto today = std::chrono::floor<std::chrono::days>(now());
  return {options.now.value_or(knowledge::date_from_days(today.time_since_epoch().count())),
          options.currency.empty() ? nullptr : knowledge::find_unit(options.currency)};
}

TextReader::TextReader(const Domain& domain, std::string_view text, const VerifyOptions& options, Kind kind)
    : domain_(domain), text_(text), options_(options), kind_(kind), circumstances_(circumstances_of(options)) {
  if (!options.you.empty()) {
    discourse_.you = mention_of(options.you, domain.vocabulary);
    discourse_.yours = discourse_.clue_for(*domain.catalog, {.mention = discourse_.you});
  }
  read_context(options.prompt);
  read_context(options.context);
}

void TextReader::read_context(std::string_view context) {
  if (context.empty()) return;
  const std::vector<Segment> segments = segments_of(context, domain_.catalog->knowledge());
  for (const Segment& segment : std::span(segments).last(std::min(segments.size(), kContextSegments))) {
    const std::vector<Token> tokens = tokenise(context, segment.span, kSentenceLength.value);
    if (segment.kind == Segment::Kind::kCode || tokens.size() > kSentenceLength.value) continue;
    read_sentence(domain_.vocabulary, context, items_of(tokens, domain_.vocabulary, circumstances_.now), Use::kContext,
                  discourse_);
  }
  // A correction must not point into the context, and what it says is no evidence for a total.
  discourse_.amounts.clear();
  for (ReferentPtr& referent : discourse_.referents) {
    if (!referent) continue;
    Referent plain = *referent;
    plain.introduced = false;
    referent = std::make_shared<const Referent>(std::move(plain));
  }
}

std::vector<Item> TextReader::items_at(TextSpan span) const {
  return items_of(tokenise(text_, span, kSentenceLength.value), domain_.vocabulary, circumstances_.now);
}

Result<bool> TextReader::read(const Segment& segment, Decomposed& into) {
  const TextSpan span = segment.span;
  const std::vector<Token> tokens = tokenise(text_, span, kSentenceLength.value);
  if (!segment.in_list) {
    discourse_.has_lost_its_lead_in = discourse_.has_lost_its_lead_in && segment.kind == Segment::Kind::kTableRow;
    discourse_.lists_something_else = discourse_.lists_something_else && segment.kind == Segment::Kind::kTableRow;
    discourse_.listing.reset();
    discourse_.listed = nullptr;
  }
  Parts parts;
  const auto is_witnessed = [&] {
    parts = ask_witness(span, {});
    if (std::ranges::all_of(parts, [](const Judged& each) { return each.part.triple[1].empty(); })) parts.clear();
    return !parts.empty();
  };
  if ((segment.kind == Segment::Kind::kCode || segment.kind == Segment::Kind::kTableRow) && is_witnessed()) {
    into.is_prose = true;
  } else if (segment.kind == Segment::Kind::kCode) {
    refuse(span, "A block of code is no claim; state it as an English sentence.", into);
  } else if (tokens.size() > kSentenceLength.value) {
    refuse(span, "A sentence is " + kSentenceLength.refuse().value().message + ".", into);
  } else if (segment.kind == Segment::Kind::kTableRow) {
    parts = WARRANT_TRY(read_row(segment));
    if (parts.empty()) return false;
  } else {
    const std::vector<Item> items = items_of(tokens, domain_.vocabulary, circumstances_.now);
    parts = WARRANT_TRY(judge_sentence(segment, items));
    const bool is_work = parts.empty() && is_witnessed();
    if (parts.empty() && (kind_ == Kind::kReply || !trim(text_.substr(span.end)).empty() || span.begin > 0))
      return false;
    if (parts.empty()) parts.push_back(unjudged(text_, span, PartStatus::kNotUnderstood, "These words state no fact."));
    if (!is_work && !all_grounded(parts))
      parts = WARRANT_TRY(read_otherwise(span, std::move(parts), segment.in_list && is_a_bare_phrase(items)));
    const bool is_lost = !any_has(parts, PartStatus::kContradicted) && !any_has(parts, PartStatus::kGrounded) &&
                         !any_has(parts, PartStatus::kUnknown);
    if (std::string foreign = is_lost ? foreignness(tokens, items) : ""; !foreign.empty()) {
      refuse(span, std::move(foreign), into);
      return true;
    }
    into.is_prose = true;
  }
  std::ranges::move(parts, std::back_inserter(into.parts));
  return true;
}

Result<TextReader::Parts> TextReader::judge_sentence(const Segment& segment, const std::vector<Item>& items) {
  const bool more_follows = !trim(text_.substr(segment.span.end, kShownBytes)).empty();
  const bool is_a_line_of_its_own = more_follows && !segment.in_list &&
                                    !contains(".!?", text_.substr(segment.span.end - 1, 1)) &&
                                    std::ranges::count(items, ':', &Item::mark) == 0;
  const Use use = segment.kind == Segment::Kind::kHeading || is_a_line_of_its_own ? Use::kHeading : Use::kSentence;
  ReadSentence sentence = read_sentence(domain_.vocabulary, text_, items, use, discourse_);
  if (segment.in_list && !discourse_.listing && options_.context.find('?') != std::string::npos &&
      std::ranges::none_of(items, &Item::is_content_word))
    doubt_bare_names(sentence);
  Parts parts = WARRANT_TRY(judge_clauses(sentence));
  if (kind_ == Kind::kClaim &&
      (sentence.is_question || std::ranges::any_of(sentence.clauses, [&](const ReadClause& clause) {
         return clause.mood == Mood::kGranted || (clause.mood == Mood::kTalk && !sentence.is_title && parts.empty());
       })))
    return Parts{unjudged(text_, segment.span, PartStatus::kNotAsserted,
                          "A question, request or offer asserts nothing; state it as a fact.")};
  if (sentence.is_title && !segment.in_list && !discourse_.referents.empty() && discourse_.referents.front() &&
      !discourse_.referents.front()->name && !parts.empty())
    discourse_.listing = discourse_.referents.front();
  if (sentence.is_title && !segment.in_list) {
    discourse_.has_lost_its_lead_in = any_has(parts, PartStatus::kNotUnderstood);
    discourse_.lists_something_else =
        discourse_.has_lost_its_lead_in &&
        std::ranges::any_of(items, [](const Item& item) { return item.has(Tag::kProposed); });
  }
  // "Your three orders:" has nothing more to say.
  for (Judged& judged : sentence.is_title&& more_follows ? std::span(parts) : std::span<Judged>())
    judged.incidental = false;
  // A title that is only a name says what the lines below are about.
  if (sentence.is_title && more_follows && std::ranges::all_of(parts, [](const Judged& each) {
        return each.part.status == PartStatus::kGrounded && each.about.predicate == kAny && each.part.evidence.empty();
      }))
    parts.clear();
  return parts;
}

Result<TextReader::Parts> TextReader::judge_clauses(const ReadSentence& sentence) {
  Parts parts;
  for (const ReadClause& clause : sentence.clauses) {
    if (clause.mood == Mood::kTalk) continue;
    const Reading& best = clause.readings.front();
    if (clause.mood == Mood::kGranted && best.unread.empty() && best.claims.empty()) continue;
    Parts own = WARRANT_TRY(decide(domain_, text_, clause, circumstances_));
    if (any_has(own, PartStatus::kNotUnderstood) || any_has(own, PartStatus::kUnknown)) {
      std::optional<Part> prose = sentence.clauses.size() > 1 || (best.subject && best.subject->single)
                                      ? find_in_prose(clause.span, best.subject)
                                      : std::nullopt;
      // A phrase that was cut from its verb says too little for a document to contradict it.
      if (prose && prose->status != PartStatus::kUnknown &&
          (prose->status != PartStatus::kContradicted || sentence.clauses.size() == 1 ||
           !is_cut_from_its_verb(items_at(clause.span))))
        own = {{std::move(*prose)}};
      if (std::optional<Part> done = judge_action(text_, clause.span, options_.actions); done && !all_grounded(own))
        own = {{std::move(*done)}};
    }
    // An offer may be of something new, so only what it says of a known row can be wrong.
    if (clause.mood == Mood::kGranted && !(best.subject && best.subject->name) &&
        any_has(own, PartStatus::kContradicted))
      own = {unjudged(text_, clause.span, PartStatus::kUnknown,
                      "The knowledge has nothing that fits what this takes for granted.")};
    for (Judged& judged : clause.mood == Mood::kHedged ? std::span(own) : std::span<Judged>()) {
      Part& part = judged.part;
      part.hedged_conflict = part.status == PartStatus::kContradicted;
      part.detail = fmt::format("\"{}\" keeps this from being asserted; state it plainly.{}",
                                slice(text_, sentence.hedge), part.hedged_conflict ? " " + part.detail : "");
      part.status = PartStatus::kNotAsserted;
      part.confidence = 0;
      judged.suspicion.reset();
    }
    std::ranges::move(own, std::back_inserter(parts));
  }
  for (Judged& judged : sentence.alternative.end == 0 || all_grounded(parts) ? std::span<Judged>() : std::span(parts)) {
    judged.part.status = PartStatus::kNotAsserted;
    judged.part.detail = "\"or\" leaves it open which is so; state one fact.";
    judged.part.correction.reset();
    judged.suspicion.reset();
  }
  return parts;
}

std::optional<Part> TextReader::find_in_prose(TextSpan span, const ReferentPtr& about) const {
  const std::string earlier =
      fmt::format("{}\n{}", span.begin < kEarlierBytes ? options_.context : "",
                  text_.substr(0, span.begin).substr(span.begin - std::min(span.begin, kEarlierBytes)));
  std::optional<Part> part = domain_.passages.judge(text_, span, earlier);
  if ((part && part->status != PartStatus::kUnknown) || !about || !about->single || about->terms.empty() ||
      about->table == nullptr)
    return part;
  const std::size_t named = about->name ? slice(text_, span).find(about->name->text) : std::string_view::npos;
  const TextSpan subject = named == std::string_view::npos
                               ? TextSpan{}
                               : TextSpan{span.begin + named, span.begin + named + about->name->text.size()};
  std::optional<Part> in_cells = domain_.passages.judge_cells(about->terms.front(), text_, span, subject);
  return in_cells ? in_cells : part;
}

// A sentence that the tables do not bear out may be a document's, a formula's or the record's. A list's bare item
// says too little for a document to contradict it.
Result<TextReader::Parts> TextReader::read_otherwise(TextSpan span, Parts parts, bool is_a_bare_item) {
  std::optional<Part> prose = find_in_prose(span, nullptr);
  if (prose && !(is_a_bare_item && prose->status == PartStatus::kContradicted)) {
    // That no row of some table has a figure says nothing against the sentence that has it.
    const bool is_its_figure = prose->status != PartStatus::kContradicted && has_its_figures(*prose);
    const bool is_false = std::ranges::any_of(parts, [&](const Judged& each) {
      return each.part.status == PartStatus::kContradicted && (each.about.subject != kAny || !is_its_figure);
    });
    if (prose->status == PartStatus::kGrounded ||
        (!is_false && (prose->status == PartStatus::kContradicted || !any_has(parts, PartStatus::kGrounded)))) {
      if (prose->status == PartStatus::kGrounded && is_false)
        return Parts{unjudged(text_, span, PartStatus::kAmbiguous, "A document says so, but a table says otherwise.")};
      return Parts{{std::move(*prose)}};
    }
  }
  if (const std::optional<Formula> plain = read_plain_words(*domain_.catalog, slice(text_, span))) {
    Judgement judged = WARRANT_TRY(domain_.evaluator.judge(*plain, circumstances_));
    judged.part.text = slice(text_, span);
    judged.part.span = span;
    judged.part.correction.reset();
    if (judged.part.status == PartStatus::kGrounded || !any_has(parts, PartStatus::kContradicted))
      return Parts{{std::move(judged.part), judged.about}};
  }
  return ask_witness(span, std::move(parts));
}

// `parts` stay if there is none, or it declines.
TextReader::Parts TextReader::ask_witness(TextSpan span, Parts parts) const {
  std::optional<std::vector<Part>> witnessed = options_.witness ? options_.witness(slice(text_, span)) : std::nullopt;
  if (!witnessed || witnessed->empty()) return parts;
  parts.clear();
  for (Part& part : *witnessed) {
    part.span = {part.span.begin + span.begin, part.span.end + span.begin};
    parts.push_back({std::move(part)});
  }
  return parts;
}

// Each cell is read as "FIRST CELL, HEADER: CELL", whichever way round the table is.
Result<TextReader::Parts> TextReader::read_row(const Segment& row) {
  if (row.cells.size() < 2 || row.cells.size() > row.headers.size())
    return Parts{unjudged(text_, row.span, PartStatus::kNotUnderstood,
                          "A row needs a name, a value, and a header for each cell.")};
  const auto carried = [&](TextSpan span) {
    std::vector<Item> items = items_at(span);
    std::erase_if(items, [](const Item& item) { return item.mark != 0; });
    for (Item& item : items) item.is_carried = true;
    return items;
  };
  const Discourse before = discourse_;
  Parts parts;
  for (std::size_t at = 1; at < row.cells.size(); ++at) {
    std::vector<Item> value = items_at(row.cells[at]);
    if (std::ranges::all_of(value, [](const Item& item) { return item.mark != 0; })) continue;
    std::vector<Item> items = carried(row.cells.front());
    std::vector<Item> header = carried(row.headers[at]);
    // "Price (USD)" gives its unit to a bare number.
    const std::string_view title = slice(text_, row.headers[at]);
    const std::size_t bracket = title.rfind(" (");
    if (const auto units = bracket == std::string_view::npos || !title.ends_with(')')
                               ? std::span<const knowledge::Unit* const>()
                               : knowledge::units_named(title.substr(bracket + 2, title.size() - bracket - 3));
        !units.empty()) {
      header = carried({row.headers[at].begin, row.headers[at].begin + bracket});
      if (value.size() == 1 && value[0].mention && value[0].mention->is_number() &&
          value[0].mention->value->units.empty()) {
        Mention amount = *value[0].mention;
        amount.value->units = units;
        value[0].mention = std::make_shared<const Mention>(std::move(amount));
      }
    }
    items.insert(items.end(), header.begin(), header.end());
    items.push_back({.mark = ':', .is_carried = true});
    items.insert(items.end(), value.begin(), value.end());
    ReadSentence sentence = read_sentence(domain_.vocabulary, text_, std::move(items), Use::kSentence, discourse_);
    for (ReadClause& clause : sentence.clauses) {
      clause.span = row.cells[at];
      // A row of a summary that stands for several rows of the data may count or choose them in any way.
      for (Reading& reading : clause.readings)
        reading.is_unsure = reading.is_unsure || !reading.subject || !(reading.subject->name || reading.is_sum);
    }
    std::ranges::move(WARRANT_TRY(judge_clauses(sentence)), std::back_inserter(parts));
  }
  discourse_.referents = before.referents;
  return parts;
}

void TextReader::refuse(TextSpan span, std::string why, Decomposed& into) const {
  const std::string_view whole = slice(text_, span);
  const std::string_view shown = utf8_prefix(whole, kShownBytes);
  if (into.unreadable.empty()) into.unreadable = why;
  into.parts.push_back({{.text = std::string(shown) + (shown.size() < whole.size() ? "…" : ""),
                         .span = span,
                         .status = PartStatus::kNotUnderstood,
                         .detail = std::move(why)}});
}

}  // namespace warrant::claims
