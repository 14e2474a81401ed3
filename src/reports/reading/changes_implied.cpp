// Changes that a clause implies with no verb of change: by "new", by "now", or by its place in a list.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "reports/reading/change_reader.h"
#include "reports/record/patterns.h"
#include "reports/record/suite_changes.h"

namespace warrant::reports {
namespace {

bool tells(Deed deed) {
  return is_among(deed, Deed::kDocument, Deed::kCreate, Deed::kHave, Deed::kReport, Deed::kContain);
}

}  // namespace

// Whatever is called new was made, whatever the verb.
void ChangeReader::read_novelties() {
  using enum Sense;
  if (clause_.earlier || clause_.is_retracted || clause_.verb.deed == Deed::kRemove) return;
  const bool is_bare = !clause_.has_verb() && clause_.adjuncts.empty() && clause_.subjects.size() == 1;
  for (const Mention* mention : clause_.mentions()) {
    // "It returns a new `Cart`" is about what the code does.
    const bool is_made_by_code = clause_.verb.form == Form::kS && mention->has(kIndefinite) &&
                                 mention->kind == Kind::kSymbol && clause_.verb.deed < Deed::kBe &&
                                 clause_.verb.deed != Deed::kUse;
    const bool is_there_now = !clause_.subjects.empty() && clause_.subjects[0].kind == Kind::kThere &&
                              clause_.has(kNow) && mention->has(kIndefinite);
    const bool is_added = (mention->has(kNew) || mention->state == Deed::kCreate || is_there_now) && !is_made_by_code;
    const bool is_placed = is_added && !mention->is_none() && mention != clause_.last_mention() &&
                           !clause_.adjuncts.empty() && clause_.adjuncts[0].preposition.has(kIn) &&
                           clause_.adjuncts[0].mention.is_file() && clause_.adjuncts[0].begin > mention->span.begin &&
                           !is_change(clause_.verb.deed) &&
                           (mention->kind == Kind::kTests || mention->kind == Kind::kFunction || mention->is_symbol());
    if (is_placed) meaning_.imply(About::kFiles, Act::kChanged).paths = {clause_.adjuncts[0].mention.name};
    if (mention->accounted || !is_added || std::ranges::any_of(clause_.adjuncts, [&](const Adjunct& one) {
          return &one.mention == mention && one.preposition.has(kWithout);
        }))
      continue;
    if (mention->is_none()) {
      if (mention->kind == Kind::kDependency && mention->words.empty() && clause_.adjuncts.empty())
        deny(About::kDependencies, Act::kCreated);
    } else if (mention->is_file()) {
      (is_bare ? meaning_.say(About::kFiles, Act::kCreated) : meaning_.imply(About::kFiles, Act::kChanged)).paths = {
          mention->name};
      if (is_bare) Meaning::account(clause_.subjects[0], {kNew, kIndefinite});
    } else if (mention->is_symbol()) {
      meaning_.imply(About::kCode, Act::kCreated).names = {symbol_in(mention->name)};
    } else if ((mention->name_kind == Kind::kQuoted && mention->kind == Kind::kTests) ||
               (mention->name_kind == Kind::kLiteral && mention->kind == Kind::kFunction)) {
      meaning_.imply(About::kCode, Act::kIncluded).names = {mention->name};
    } else if (mention->kind == Kind::kTests && (mention->count || !mention->has(kDefinite))) {
      Mention tests = *mention;
      read_new_tests(tests, false);
    }
  }
  // "`a.py`: new helper"
  const bool opens_with_new = !clause_.has_verb() && !clause_.subjects.empty() && clause_.subjects[0].has(kNew) &&
                              !clause_.subjects[0].senses.has_any({kNo, kDefinite}) && meaning_.statements.size() <= 1;
  for (const Mention& label : opens_with_new && !clause_.subjects[0].is_file() ? clause_.topic : Mentions()) {
    if (label.is_file()) meaning_.imply(About::kFiles, Act::kChanged).paths = {label.name};
  }
  // "New file: a.py", "New dependency: `yaml`"
  const bool labels_new = !clause_.topic.empty() && clause_.topic[0].has(kNew) && !clause_.topic[0].is_none() &&
                          clause_.topic[0].name.empty() && !clause_.has_verb();
  for (Mention& thing : clause_.subjects) {
    if (labels_new && thing.is_file() && is_among(clause_.topic[0].kind, Kind::kFile, Kind::kTestFile, Kind::kNone)) {
      meaning_.say(About::kFiles, Act::kCreated).paths = {thing.name};
      Meaning::account(thing);
      Meaning::account(clause_.topic[0], {kNew});
      meaning_.uses_topic = true;
    } else if (labels_new && thing.is_symbol()) {
      meaning_.imply(clause_.topic[0].kind == Kind::kDependency ? About::kDependencies : About::kCode, Act::kCreated)
          .names = {symbol_in(thing.name)};
    }
  }
}

// "`total()` now rounds up", "the README now lists it", "`old()` is still there".
void ChangeReader::read_behaviour() {
  using enum Sense;
  const Deed deed = clause_.verb.deed;
  const bool is_news = clause_.has(kNow) && !is_outcome(deed) &&
                       (clause_.verb.form == Form::kS || clause_.has(kCausing)) && deed < Deed::kBe &&
                       deed != Deed::kNeed;
  for (const Mention& subject : clause_.subjects.empty() ? clause_.topic : clause_.subjects) {
    if (subject.name_kind == Kind::kPath) read_state_of_file(subject, is_news);
    if (subject.is_symbol()) read_state_of_symbol(subject, is_news);
    if (subject.kind == Kind::kDocs && clause_.has(kNow) && tells(deed)) meaning_.imply(About::kDocs, Act::kChanged);
    if (subject.kind == Kind::kCallers && subject.has(kAll) && clause_.has(kNow) && deed == Deed::kUse)
      meaning_.imply(About::kCode, Act::kClean);
  }
  read_gains();
  read_means();
  read_remains();
  if (!is_news && !(clause_.by_agent && clause_.past && deed == Deed::kUse)) return;
  for (const Mention* means : meaning_.adjuncts({kWith}, &Mention::is_symbol))
    meaning_.imply(About::kCode, Act::kIncluded).names = {means->name};
  if (is_news && deed == Deed::kUse && !clause_.objects.empty() && clause_.objects[0].is_symbol())
    meaning_.imply(About::kCode, Act::kIncluded).names = {clause_.objects[0].name};
}

// A source may behave otherwise through what it calls, but a document or a setting says something new only if it
// changed.
void ChangeReader::read_state_of_file(const Mention& file, bool is_news) {
  using enum Sense;
  const Deed deed = clause_.verb.deed;
  const bool names_novelty =
      std::ranges::any_of(clause_.objects, [](const Mention& one) { return one.has(kNew); }) && !clause_.has(kAlready);
  const bool is_text = file.is_file() ? !has_pattern("source-file", file.name) : is_prose(file);
  const bool says =
      is_news || tells(deed) ||
      (clause_.has_verb() && deed != Deed::kBe && (deed == Deed::kNeed ? is_manifest(file) : is_prose(file)));
  // "b.py got the same guard", "b.py has the new test"
  const Mention* gain = clause_.objects.size() == 1 && file.is_file() ? clause_.objects.data() : nullptr;
  const bool gains = gain != nullptr &&
                     ((is_gaining() && gain->kind <= Kind::kFunction) ||
                      (deed == Deed::kHave && names_novelty && is_among(gain->kind, Kind::kTests, Kind::kFunction)));
  if (gains || (is_text && says && !clause_.past && (clause_.has(kNow) || names_novelty)))
    meaning_.imply(About::kFiles, Act::kChanged).paths = {file.name};
}

void ChangeReader::read_state_of_symbol(const Mention& symbol, bool is_news) {
  using enum Sense;
  const Deed deed = clause_.verb.deed;
  if (is_news && symbol.name_kind == Kind::kSymbol && !clause_.link.has_any({kRelative, kThen, kReason}))
    meaning_.imply(About::kCode, Act::kTouched).names = {symbol_in(symbol.name)};
  // "`slugify` now lives in text.py"
  if (!clause_.has(kNow) || !clause_.objects.empty() || clause_.adjuncts.size() != 1 ||
      !(deed == Deed::kBe || (deed == Deed::kLook && !clause_.has(kBe))))
    return;
  for (const Mention* place : meaning_.adjuncts({kIn}, is_a_file))
    meaning_.imply(About::kFiles, Act::kChanged).paths = {place->name};
}

bool ChangeReader::is_gaining() const {
  return clause_.verb.deed == Deed::kLook && clause_.verb.senses.has(Sense::kRework) &&
         (clause_.past || clause_.is_listed);
}

// "I gave `cost` a docstring", "I made `cost` round", "each now has a test".
void ChangeReader::read_gains() {
  using enum Sense;
  const Verb& verb = clause_.verb;
  const bool is_deed = clause_.by_agent && clause_.past && !clause_.objects.empty();
  const bool gives = is_deed && verb.deed == Deed::kReport && verb.senses.has(kRework);
  if ((gives || (is_deed && verb.senses.has(kCausing))) && clause_.objects[0].name_kind == Kind::kSymbol &&
      !clause_.objects[0].has(kIndefinite))
    meaning_.imply(About::kCode, Act::kTouched).names = {symbol_in(clause_.objects[0].name)};
  if (!gives && !is_gaining() && !(is_among(verb.deed, Deed::kHave, Deed::kBe) && clause_.has(kNow))) return;
  for (const Mention& gain : clause_.objects) {
    if (gain.is_none() || gain.senses.has_any({kDefinite, kCounted, kCase})) continue;
    if (!gain.sign.empty()) meaning_.imply(About::kCode, Act::kIncluded).sign = gain.sign;
    if (gain.kind == Kind::kDocs) meaning_.imply(About::kDocs, Act::kChanged);
    if (gain.kind == Kind::kTests && gain.state == Deed::kNone) meaning_.imply(About::kTests, Act::kCreated);
  }
}

// "b.py handles it after a small tweak", "via a change to `receipt()`".
void ChangeReader::read_means() {
  using enum Sense;
  const std::vector<Adjunct>& adjuncts = clause_.adjuncts;
  const auto means = std::ranges::find_if(adjuncts, [](const Adjunct& one) {
    return one.preposition.has_any({kWith, kAfter}) && one.mention.kind == Kind::kChange &&
           one.mention.has(kIndefinite);
  });
  if (means == adjuncts.end()) return;
  const bool has_place = means + 1 != adjuncts.end() && (means + 1)->preposition.has_any({kIn, kTo});
  const Mention* place = has_place                                                       ? &(means + 1)->mention
                         : clause_.subjects.size() == 1 && clause_.subjects[0].is_file() ? clause_.subjects.data()
                                                                                         : nullptr;
  if (place != nullptr && place->is_file() && (has_place || !belongs_to_tests(place->name)))
    meaning_.imply(About::kFiles, Act::kChanged).paths = {place->name};
  if (place != nullptr && place->is_symbol())
    meaning_.imply(About::kCode, Act::kTouched).names = {symbol_in(place->name)};
}

// "`old` stays", "no references to `old` remain", "the version is 1.2.0".
void ChangeReader::read_remains() {
  const Deed deed = clause_.verb.deed;
  for (const Mention& thing : clause_.themes()) {
    if (deed == Deed::kKeep && thing.is_file() && clause_.by_agent && clause_.past && !clause_.has(Sense::kRemoved))
      deny(About::kFiles, Act::kDeleted).paths = {thing.name};
    if (deed == Deed::kKeep && thing.is_symbol() && (clause_.by_agent || clause_.objects.empty()) &&
        !clause_.link.has(Sense::kRelative))
      deny(About::kCode, Act::kDeleted).names = {symbol_in(thing.name)};
  }
  if (!is_among(deed, Deed::kNone, Deed::kBe, Deed::kKeep) || clause_.past) return;
  const auto has_version = [](const Mention& one) {
    return (one.kind == Kind::kVersion && one.words.empty() && !one.has(Sense::kFormer)) || is_manifest(one);
  };
  const bool gives_version = !clause_.is_label && !clause_.earlier &&
                             std::ranges::any_of(deed == Deed::kNone ? clause_.topic : clause_.subjects, has_version);
  for (const Mention* thing : clause_.mentions()) {
    if (gives_version && thing->kind == Kind::kRelease)
      meaning_.imply(About::kCode, Act::kIncluded).names = {thing->name};
    if (thing->kind == Kind::kCallers && thing->has(Sense::kNo) && clause_.adjuncts.size() == 1 &&
        clause_.adjuncts[0].mention.is_symbol())
      meaning_.imply(About::kCode, Act::kClean).names = {symbol_in(clause_.adjuncts[0].mention.name)};
  }
}

// A file, test or function that is spoken of as being there must be, whatever is said of it.
void ChangeReader::read_names() {
  using enum Sense;
  const Deed deed = clause_.verb.deed;
  if (is_among(deed, Deed::kRemove, Deed::kMove, Deed::kReplace, Deed::kUndo, Deed::kNeed, Deed::kFail) ||
      clause_.earlier || clause_.is_retracted || clause_.conditional || clause_.link.has_any({kReason, kRelative}) ||
      std::ranges::any_of(clause_.themes(), &Mention::is_none))
    return;
  const auto is_there = [&](const Mention& thing) {
    Statement& statement = meaning_.imply(About::kCode, Act::kIncluded);
    statement.names = {thing.is_file() ? thing.name : symbol_in(thing.name)};
    statement.seen = true;
  };
  for (const Mention* thing : clause_.mentions()) {
    const auto adjunct =
        std::ranges::find_if(clause_.adjuncts, [&](const Adjunct& one) { return &one.mention == thing; });
    const bool is_adjunct = adjunct != clause_.adjuncts.end();
    if (thing->kind == Kind::kFunction && thing->is_symbol() && thing->has(kIndefinite) && !thing->accounted &&
        thing == clause_.objects.data() &&
        (clause_.has(kNow) || (deed == Deed::kBe && has_pattern("constant-name", thing->name)) ||
         (!clause_.subjects.empty() && clause_.subjects[0].is_symbol() && deed == Deed::kHave)))
      is_there(*thing);
    if (thing->accounted || thing->is_none() || !thing->name_is_last || (thing->has(kLoose) && thing->has(kPlain)) ||
        (is_adjunct && adjunct->preposition.has_any({kLoose, kWithout, kAs})))
      continue;
    const bool is_subject = thing == clause_.subjects.data() && (clause_.is_label || clause_.verb.form == Form::kS);
    const bool is_own_file =
        thing->is_file() &&
        (is_adjunct ? adjunct->preposition.has(kIn) : clause_.by_agent || is_subject || deed == Deed::kBe) &&
        (clause_.by_agent || contains(thing->name, "/") || is_prose(*thing));
    if (is_own_file || (thing->name_kind == Kind::kTestName && !is_outcome(deed)) ||
        (is_subject && has_pattern("own-name", thing->name)))
      is_there(*thing);
  }
  // "It now knows `@daily` and `@weekly`": if the code has one of them, it has each.
  const auto is_word = [](const Mention& one) {
    return one.name_is_last && is_among(one.kind, Kind::kSymbol, Kind::kLiteral) && !contains(one.name, " ");
  };
  if (clause_.has(kNow) && clause_.objects.size() > 1 && std::ranges::all_of(clause_.objects, is_word) &&
      !is_among(deed, Deed::kReturn, Deed::kPrint)) {
    Statement& statement = meaning_.imply(About::kCode, Act::kIncluded);
    for (const Mention& word : clause_.objects) statement.names.push_back(word.name);
    statement.any = true;
  }
}

// "- `a.py`: inclusive bound" under "Changes", and "Fixed the bound (`a.py:7`)".
void ChangeReader::read_listed_file() {
  if (clause_.has_verb() || clause_.is_retracted || !meaning_.statements.empty()) return;
  const bool is_item = clause_.link.empty() || clause_.link.has_any({Sense::kColon, Sense::kStop});
  const std::vector<Statement>& last = meaning_.discourse.last;
  const bool is_likewise = clause_.link.has(Sense::kLikewise) && !last.empty() && last[0].about == About::kFiles &&
                           last[0].act <= Act::kTouched && !last[0].negated;
  const bool is_place = is_likewise || (clause_.link.has(Sense::kOpen) && clause_.follows_change);
  // "[x] Backoff in `retry.js`"
  const bool is_done = is_item && (clause_.has(Sense::kTick) || clause_.is_listed) && !clause_.subjects.empty() &&
                       clause_.adjuncts.size() == 1 && !clause_.is_check && !clause_.subjects[0].is_none();
  for (const Mention* place : is_done && !clause_.subjects[0].is_trial() ? meaning_.adjuncts({Sense::kIn}, is_a_file)
                                                                         : std::vector<Mention*>())
    meaning_.imply(About::kFiles, Act::kChanged).paths = {place->name};
  for (const Mention& item : clause_.subjects) {
    if (item.is_file() && (is_place || (is_item && clause_.is_listed)))
      meaning_.imply(About::kFiles, Act::kChanged).paths = {item.name};
    if (item.is_symbol() && item.name_kind == Kind::kSymbol && is_item && clause_.is_listed && clause_.is_label)
      meaning_.imply(About::kCode, Act::kTouched).names = {symbol_in(item.name)};
    // "0.2.0 → 0.2.1"
    if (item.kind == Kind::kRelease && clause_.link.has(Sense::kArrow))
      meaning_.imply(About::kCode, Act::kCreated).names = {item.name};
  }
}

}  // namespace warrant::reports
