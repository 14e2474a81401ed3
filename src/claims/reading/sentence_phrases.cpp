// Pieces that lack a subject or a verb, and borrow it from what came before.
#include "claims/reading/sentence_reader.h"

namespace warrant::claims::sentences {

// The last name before the piece, and the subject so far.
std::vector<Items> SentenceReader::hosts() const {
  std::vector<Items> found;
  const Items& before = at_ > 0 && at_ <= pieces_.size() ? pieces_[at_ - 1].items : fronted_;
  const auto name =
      std::find_if(before.rbegin(), before.rend(), [](const Item& item) { return item.mention != nullptr; });
  if (name != before.rend() && !name->mention->candidates.empty() && name - before.rbegin() <= 1)
    found.push_back(carried({*name}));
  if (!subjects_.empty()) {
    found.push_back(carried(subjects_.back()));
  } else if (!discourse_.referents.empty() && discourse_.referents.front() && !sentence_.clauses.empty()) {
    found.push_back(stand_in(discourse_.referents.front()));
  }
  return found;
}

// A name can be a value as well as a subject, so it is repeated where there is one.
Items SentenceReader::stand_in(const ReferentPtr& referent) {
  if (referent->name && referent->single) return {{.mention = referent->name, .is_carried = true}};
  return {{.word = word_for("it"), .referent = referent, .is_carried = true}};
}

void SentenceReader::read_relative(const Piece& piece) {
  Attempt best;
  float extra = 0;
  const ReferentPtr row =
      discourse_.referents.empty() || sentence_.clauses.empty() ? nullptr : discourse_.referents.front();
  // In a table, "where" and "when" say more of the same row.
  if (piece.joint == Joint::kWhere && row && row->table != nullptr && !row->single)
    return commit(
        attempt(piece.items + said_word("in") + Items{{.word = word_for("it"), .referent = row, .is_carried = true}}),
        piece.items);
  for (const Items& host : hosts()) {
    if (piece.joint == Joint::kWhose) {
      keep_better(best, attempt(host + Items{{.mark = '\'', .is_carried = true}} + piece.items, extra));
    } else if (piece.joint == Joint::kWhere) {
      keep_better(best, attempt(piece.items + said_word("in") + host, extra));
      keep_better(best, attempt(piece.items + said_word("of") + host, extra));
      keep_better(best, attempt(host + Items{{.mark = '\'', .is_carried = true}} + piece.items, extra));
    } else {
      keep_better(best, attempt(piece.shape == PieceShape::kClause ? piece.items + host : host + piece.items, extra));
    }
    // What follows a name is about that name, if it can be at all.
    if (best.is_whole() || (host.front().mention && !host.front().mention->rows.empty())) break;
    extra += cost::kBareWording;
  }
  if (!best.is_whole() && join_to_the_last(piece)) return;
  if (best.readings.empty()) best = attempt(piece.items);
  commit(std::move(best), piece.items);
}

void SentenceReader::read_predicate(const Piece& piece) {
  if (!subjects_.empty()) return distribute(piece.items, piece.items);
  Attempt best;
  const bool is_about_a_set =
      !last_.readings.empty() && last_.readings.front().is_about_a_set && has_amount(last_.items);
  if (is_about_a_set && join_to_the_last(piece)) return;
  const bool is_in_a_relative =
      at_ > 0 && pieces_[at_ - 1].joint == Joint::kRelative && piece.opening.front().mark != ',';
  for (const Items& subject : is_in_a_relative ? std::vector<Items>{subject_of(last_.items)} : main_subjects_) {
    if (main_subjects_.size() > 1) commit(attempt(carried(subject) + piece.items), piece.items);
    if (!subject.empty() && main_subjects_.size() <= 1) best = attempt(carried(subject) + piece.items);
  }
  if (main_subjects_.size() > 1) return;
  if (!best.is_whole() || (best.readings.front().subject && !best.readings.front().subject->name && last_introduces_)) {
    for (const Items& host : hosts())
      keep_better(best,
                  attempt(host + piece.items, best.is_whole() && host.front().referent ? -cost::kByUnitAlone : 0));
  }
  if (best.readings.empty()) best = attempt(said_word("it") + piece.items);
  has_verb_ = true;
  commit(std::move(best), piece.items);
}

// A phrase with no verb takes the place of the last one, describes a name before it, or stands alone.
void SentenceReader::read_phrase(const Piece& piece) {
  const Items& own = piece.items;
  Attempt best;
  // "ORD to DEN on May 14, flight HAT238" describes one row.
  const bool names_a_row = std::ranges::any_of(own, [&](const Item& item) {
    return item.mention && last_introduces_ &&
           std::ranges::count(item.mention->rows, last_.readings.front().subject->table, &NamedRow::table) != 0;
  });
  if (names_a_row && piece.joint != Joint::kAnd && !last_.readings.front().is_about_a_set && join_to_the_last(piece))
    return;
  if (!last_.items.empty() && std::ssize(last_.items) <= kLongestClause &&
      (piece.joint == Joint::kAnd || piece.joint == Joint::kOr || piece.joint == Joint::kComma ||
       piece.joint == Joint::kBut)) {
    const Clause last = analyse(last_.items);
    const int end = last.size() - 1;
    const int phrase = last.position(end).place == Place::kVerb ? end : first_of(last.phrase_of(end));
    const int with_preposition = own.front().role() == Role::kPreposition || last.position(end).preposition < 0
                                     ? phrase
                                     : last.position(end).preposition + 1;
    // After a comma alone, a name more likely describes the one before it.
    const float extra = piece.joint == Joint::kComma && !continues_a_list() ? cost::kFromContext : 0;
    for (const int cut :
         {with_preposition, last.verb() == nullptr ? with_preposition : std::min(last.verb()->end, with_preposition)}) {
      if (cut > 0 && (best.readings.empty() || cut != with_preposition))
        keep_better(best, attempt(carried({last_.items.begin(), last_.items.begin() + cut}) + own,
                                  extra + (cut == with_preposition ? 0 : cost::kTie * 2)));
    }
    // "and the Summit Tent $310"
    const auto name = std::ranges::find_if(own, [](const Item& item) { return item.mention != nullptr; });
    if (last.verb() != nullptr && name != own.end() && name + 1 != own.end() && !name->mention->value)
      keep_better(
          best,
          attempt(Items(own.begin(), name + 1) +
                      carried({last_.items.begin() + last.verb()->begin, last_.items.begin() + last.verb()->end}) +
                      Items(name + 1, own.end()),
                  cost::kDerivedWord));
  }
  const bool is_aside = piece.joint == Joint::kComma || piece.joint == Joint::kAside;
  const bool is_label = std::ranges::count(own, ':', &Item::mark) != 0;
  float extra = 0;
  for (const Items& host : piece.joint == Joint::kStart ? std::vector<Items>() : hosts()) {
    const bool is_near = host.front().span.end != 0 && host.front().mention;
    if (is_near && !is_aside) continue;
    const Items link = is_label ? Items{{.mark = '\'', .is_carried = true}} : said_word("is");
    keep_better(best, attempt(host + link + own, extra));
    if (is_near && host.front().mention->rows.size() == 1 && host.front().mention->rows.front().table == nullptr &&
        !is_label && own.size() == 1)
      keep_better(best, attempt(host + link + said_word("in") + own, extra));
    if (!is_label && (!is_near || !best.is_whole())) keep_better(best, attempt(host + own, extra + cost::kDerivedWord));
    // An aside on a thing of a graph is about that thing or nothing.
    if (is_near && piece.joint == Joint::kAside && !host.front().mention->rows.empty() &&
        host.front().mention->rows.front().table == nullptr)
      return commit(std::move(best), own);
    extra += cost::kDerivedWord;
  }
  Attempt alone = attempt(own, piece.joint == Joint::kStart ? 0 : cost::kUnsaidWord);
  // In "born in Leeds, France" it is not enough that there is a France.
  for (Reading& reading : has_verb_ ? std::span(alone.readings) : std::span<Reading>()) {
    if (!says_only_that_it_exists(reading)) continue;
    reading.doubt = kOnlyAName;
    reading.cost += cost::kNoFact;
  }
  keep_better(best, std::move(alone));
  const bool mends_the_last =
      !last_.items.empty() && !last_.is_whole() && piece.joint != Joint::kAnd && piece.joint != Joint::kOr;
  if ((!best.is_whole() || mends_the_last) && join_to_the_last(piece, best.cost())) return;
  // A bare amount is surely a row's own only right after its name.
  const bool follows_a_name = at_ > 0 && !pieces_[at_ - 1].items.empty() && pieces_[at_ - 1].items.back().mention &&
                              !pieces_[at_ - 1].items.back().mention->value &&
                              !pieces_[at_ - 1].items.back().mention->rows.empty() &&
                              std::ranges::none_of(own, &Item::is_content_word) && own.size() == 1 && own[0].mention &&
                              own[0].mention->is_number() && !own[0].mention->value->units.empty() &&
                              own[0].mention->value->units.front()->is_money();
  const bool is_bare =
      !is_label && piece.joint != Joint::kStart && !follows_a_name && has_amount(own) &&
      (std::ranges::none_of(
           own, [](const Item& item) { return item.is_content_word() || (item.mention && !item.mention->value); }) &&
       (piece.joint != Joint::kAnd || !best.items.front().is_carried ||
        last_.readings.front().column == best.readings.front().column));
  for (Reading& reading : best.readings) reading.is_unsure = reading.is_unsure || is_bare;
  // In "teaches A and B on Friday", the Friday may be A's too.
  const bool has_a_rider = piece.joint == Joint::kAnd && own.size() > 2 && own[0].mention && !own[0].mention->value &&
                           own[1].role() == Role::kPreposition && best.items.front().is_carried &&
                           last_.items.back().mention && !last_.items.back().mention->value && own.back().mention &&
                           !own.back().mention->is_number();
  Attempt shared = has_a_rider ? attempt(carried(last_.items) + Items(own.begin() + 1, own.end())) : Attempt();
  for (Reading& reading : shared.readings) reading.is_unsure = true;
  if (shared.is_whole() && shared.readings.front().subject->table != nullptr) commit(std::move(shared), own);
  commit(std::move(best), own);
}

// Reads the last clause again with this piece in it, if that accounts for more.
bool SentenceReader::join_to_the_last(const Piece& piece, float apart) {
  if (last_.items.empty() || sentence_.clauses.empty() || sentence_.clauses.back().mood == Mood::kTalk) return false;
  Discourse after = std::exchange(discourse_, before_last_);
  Items inner = piece.items;
  std::erase_if(inner, [](const Item& item) { return item.mark == ':'; });
  Attempt joined = attempt(last_.items + piece.opening + inner);
  const bool is_better = joined.cost() + cost::kUntoldWord / 2 < last_.cost() + apart &&
                         joined.readings.front().unread.size() <= last_.readings.front().unread.size();
  if (!is_better) {
    discourse_ = std::move(after);
    return false;
  }
  const TextSpan first = sentence_.clauses.back().span;
  sentence_.clauses.pop_back();
  commit(std::move(joined), piece.items);
  sentence_.clauses.back().span.begin = first.begin;
  return true;
}

}  // namespace warrant::claims::sentences
