#include "reports/reading/lexicon.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "base/embedded.h"
#include "base/result.h"
#include "base/text.h"
#include "claims/english/lexicon.h"
#include "reports/record/command_line.h"
#include "reports/record/patterns.h"

namespace warrant::reports {
namespace {

// In the order of senses.h.
constexpr std::string_view kDeedNames =
    "none create write modify change touch alter replace set document mend remove move install unlisted run check test "
    "pass fail skip type-check compile lint prove report print contain return exit crash time-out reproduce commit "
    "push merge tag stage squash git undo keep read use need look be have";
constexpr std::string_view kKindNames =
    "none other path symbol test-name command quoted literal hash release reference digest tool page tests suite "
    "assertion test-file file code function docs dependency version callers change types lint build check contract "
    "prover counterexample program run times failure error skips symptom output status coverage lines commit branch "
    "push remote request ci tree message entry by-hand platform everything nothing ones there it they speaker listener";
constexpr std::string_view kSenseNames =
    "definite pointing indefinite all both no any only new existing other whole subset plain former vague plural "
    "counted "
    "twice single narrow case removed be have do not hedge filler now still already later earlier undone first-try "
    "first well by-hand restricted seen expecting causing taking setback rework tick cross box yes courtesy "
    "preposition in on "
    "to from of for with by as without except before after including limit comma and or likewise then stop contrast "
    "colon dash arrow cell open close reason relative condition plan history problem summary changes checks light "
    "loose";

constexpr std::size_t kLongestPhrase = 5;

template <typename Enum>
Enum class_named(std::string_view names, std::string_view name) {
  const auto listed = split_words(names);
  const auto found = std::ranges::find(listed, name);
  if (found == listed.end()) panic(fmt::format("lib/reports/words.txt has the unknown class {}", name));
  return static_cast<Enum>(found - listed.begin());
}

struct Entry {
  Deed deed = Deed::kNone;
  Kind kind = Kind::kNone;
  Senses senses;
  std::string_view sign;
};

struct ReportWords {
  using Table = std::map<std::string_view, Entry, std::less<>>;
  Table verbs;
  Table states;
  Table nouns;
  Table others;

  ReportWords() {
    for (const std::string_view line : split_lines(embedded("lib/reports/words.txt"))) {
      if (!line.empty() && !line.starts_with('#')) read(line);
    }
  }

  void read(std::string_view line) {
    const auto [classes, phrases] = claims::cut_at(line, ':');
    Entry entry;
    Table* table = &others;
    for (const std::string_view one : split_words(classes)) {
      const auto [part, name] = claims::cut_at(one, '=');
      if (name.empty()) {
        entry.senses.add(class_named<Sense>(kSenseNames, part));
      } else if (part == "sign") {
        entry.sign = name;
      } else if (part == "noun") {
        entry.kind = class_named<Kind>(kKindNames, name);
        table = &nouns;
      } else {
        entry.deed = class_named<Deed>(kDeedNames, name);
        table = part == "verb" ? &verbs : &states;
      }
    }
    for (const std::string_view phrase : claims::listed_items(phrases)) {
      const auto [known, is_new] = table->emplace(phrase, entry);
      if (!is_new) known->second.senses.add(entry.senses);
    }
  }
};

const Entry* entry_in(const ReportWords::Table& table, std::string_view phrase) {
  const auto found = table.find(phrase);
  return found != table.end() ? &found->second : nullptr;
}

struct Stem {
  std::string lemma;
  Form form;
};

// Regular endings also come off words that the dictionary lacks, such as "linted" and "re-exports".
std::vector<Stem> stems_of(const Term& term) {
  const std::string& word = term.word;
  std::vector<Stem> stems{{word, Form::kBase}};
  if (term.entry && !term.entry->is_content()) return stems;
  static constexpr auto kEndings = std::to_array<std::pair<std::string_view, Form>>(
      {{"s", Form::kS}, {"es", Form::kS}, {"d", Form::kPast}, {"ed", Form::kPast}, {"ing", Form::kIng}});
  Form form = Form::kPast;
  for (const auto& [ending, its_form] : kEndings) {
    if (!word.ends_with(ending) || word.size() < ending.size() + 2 ||
        (ending.size() == 1 && its_form == Form::kPast && !word.ends_with("ed")))
      continue;
    form = its_form;
    stems.push_back({word.substr(0, word.size() - ending.size()), form});
    if (form == Form::kIng) stems.push_back({stems.back().lemma + 'e', form});
  }
  const std::size_t last = word.rfind('-') + 1;
  if (last == word.size()) return stems;
  for (const std::string& lemma : claims::word_for(word.substr(last))->lemmas) {
    if (lemma != word.substr(last)) stems.push_back({word.substr(0, last) + lemma, form});
  }
  return stems;
}

Senses senses_of_grammar(const claims::Word& word) {
  using claims::Preposition;
  using claims::Role;
  using enum Sense;
  static const std::map<Role, Senses> kRoles{{Role::kDefinite, {kDefinite}},
                                             {Role::kIndefinite, {kIndefinite}},
                                             {Role::kEvery, {kAll}},
                                             {Role::kBoth, {kBoth}},
                                             {Role::kNone, {kNo}},
                                             {Role::kOnly, {kOnly}},
                                             {Role::kPossessive, {kDefinite, kPointing}},
                                             {Role::kSpeakers, {kDefinite}},
                                             {Role::kListeners, {kDefinite}},
                                             {Role::kBe, {kBe}},
                                             {Role::kHave, {kHave}},
                                             {Role::kDo, {kDo}},
                                             {Role::kModal, {kHedge, kDo}},
                                             {Role::kNot, {kNot}},
                                             {Role::kAnd, {kAnd}},
                                             {Role::kOr, {kOr}},
                                             {Role::kJoiner, {kReason}},
                                             {Role::kRelative, {kRelative}},
                                             {Role::kWhose, {kReason}}};
  static const std::map<Preposition, Sense> kPrepositions{
      {Preposition::kOf, kOf}, {Preposition::kFrom, kFrom}, {Preposition::kFor, kFor}, {Preposition::kAs, kAs}};
  if (word.role == Role::kPreposition) {
    const auto known = kPrepositions.find(word.preposition);
    return {kPreposition, known != kPrepositions.end() ? known->second : kLoose};
  }
  const auto known = kRoles.find(word.role);
  return known != kRoles.end() ? known->second : Senses();
}

Kind pronoun_kind(claims::Role role) {
  using claims::Role;
  return role == Role::kSpeaker         ? Kind::kSpeaker
         : role == Role::kListener      ? Kind::kListener
         : role == Role::kPluralPronoun ? Kind::kThey
                                        : Kind::kNone;
}

Senses senses_of_mark(std::string_view mark) {
  using enum Sense;
  static const std::map<std::string_view, Senses> kMarks{
      {",", {kComma}}, {"/", {kComma}}, {";", {kStop}},  {".", {kStop}},  {"!", {kStop}},
      {"?", {kColon}}, {":", {kColon}}, {"=", {kColon}}, {"—", {kDash}},  {"-", {kDash}},
      {"→", {kArrow}}, {"|", {kCell}},  {"(", {kOpen}},  {")", {kClose}}, {"+", {kNew}}};
  const auto known = kMarks.find(mark);
  return known != kMarks.end() ? known->second : Senses{kFiller, kLoose};
}

bool is_known_command(std::string_view text) {
  if (!contains(text, " ") && !text.starts_with("./") && text.find_first_of("(.") != std::string_view::npos)
    return false;
  return understand_quoted(text).purposes != 0 || has_pattern("known-program", text);
}

Kind kind_by_shape(const Term& term, const PathTest& is_path) {
  const std::string_view text = term.text;
  const bool is_code = term.kind == Term::Kind::kCode;
  if (term.kind == Term::Kind::kMark || term.number) return Kind::kNone;
  if (term.kind == Term::Kind::kQuoted)
    return !contains(text, " ") && contains(text, ".") && is_path(text) ? Kind::kPath : Kind::kQuoted;
  if (trim(text).empty()) return Kind::kOther;
  if (text.starts_with("sha256:")) return Kind::kDigest;
  if (is_path(text)) return Kind::kPath;
  if (has_pattern("test-name", text)) return Kind::kTestName;
  if (has_pattern("hash", text)) return Kind::kHash;
  if (has_pattern("version", text) && (is_code || std::ranges::count(text, '.') > 1 || is_alpha(text[0])))
    return Kind::kRelease;
  if (is_code && is_known_command(text) && !has_pattern("plain-target", text)) return Kind::kCommand;
  if (has_pattern("branch", text)) return Kind::kReference;
  if ((is_code || has_pattern("call", text)) && !symbol_in(text).empty()) return Kind::kSymbol;
  return is_code ? Kind::kLiteral : Kind::kNone;
}

class CueFinder {
 public:
  CueFinder(std::span<const Term> terms, const PathTest& is_path) : terms_(terms), is_path_(is_path) {}

  std::vector<Cue> run() && {
    std::vector<Cue> cues;
    for (std::size_t at = 0; at < terms_.size();) {
      const Term& term = terms_[at];
      Cue cue{.text = term.text, .number = term.number, .is_code = term.kind == Term::Kind::kCode};
      std::size_t length = std::min(kLongestPhrase, terms_.size() - at);
      while (length > 0 && !look_up(terms_.subspan(at, length), cue)) --length;
      if (length == 0) classify(term, cue);
      if (length == 1) add_dictionary(term, cue);
      if (term.kind == Term::Kind::kMark && term.word.size() == 1) cue.mark = term.word[0];
      for (std::size_t i = 1; i < length; ++i) cue.text += " " + terms_[at + i].text;
      if (length > 1) {
        cue.number.reset();
        cue.mostly_verb = cue.kind == Kind::kNone;
      }
      at += std::max<std::size_t>(length, 1);
      cue.span = {term.span.begin, terms_[at - 1].span.end};
      cues.push_back(std::move(cue));
    }
    return cues;
  }

 private:
  static bool look_up(std::span<const Term> phrase, Cue& cue) {
    static const ReportWords kWords;
    std::vector<std::string> words;
    for (const Term& term : phrase) {
      if (term.word.empty()) return false;
      words.push_back(term.word);
    }
    const std::string exact = join(words, " ");
    if (const Entry* other = entry_in(kWords.others, exact)) cue.senses = other->senses;
    if (const Entry* state = entry_in(kWords.states, exact)) cue.verb = {state->deed, Form::kState, state->senses};
    for (const std::size_t inflected : {phrase.size() - 1, std::size_t{0}}) {
      for (const auto& [lemma, form] : stems_of(phrase[inflected])) {
        words[inflected] = lemma;
        const std::string key = join(words, " ");
        const Entry* verb = entry_in(kWords.verbs, key);
        if (verb != nullptr && cue.verb.deed == Deed::kNone)
          cue.verb = {verb->deed, form, verb->senses, key,
                      form == Form::kBase && has_pattern("same-in-past", words[0])};
        const Entry* noun = entry_in(kWords.nouns, key);
        if (noun != nullptr && cue.kind == Kind::kNone && form <= Form::kS && inflected + 1 == phrase.size()) {
          cue.kind = noun->kind;
          cue.sign = noun->sign;
          cue.senses.add(noun->senses);
          if (form == Form::kS) cue.senses.add(Sense::kPlural);
        }
      }
      words[inflected] = phrase[inflected].word;
      if (phrase.size() == 1) break;
    }
    return !cue.senses.empty() || cue.verb.deed != Deed::kNone || cue.kind != Kind::kNone;
  }

  static void add_dictionary(const Term& term, Cue& cue) {
    if (!term.entry) return;
    const claims::Word& word = *term.entry;
    cue.mostly_verb = word.entry.verb > word.entry.noun;
    if (word.has(claims::Tag::kPast) && !word.is_content()) cue.verb.form = Form::kPast;
  }

  void classify(const Term& term, Cue& cue) const {
    if (term.kind == Term::Kind::kMark) {
      cue.senses = senses_of_mark(term.word);
    } else if (term.entry && !term.entry->is_content() && !term.number) {
      cue.senses = senses_of_grammar(*term.entry);
      cue.kind = cue.senses.empty() ? std::max(pronoun_kind(term.entry->role), Kind::kOther) : Kind::kNone;
    } else if (term.is_possessive) {
      cue.senses = {Sense::kPlain};
      cue.is_possessive = true;
    } else if (cue.kind = kind_by_shape(term, is_path_); cue.kind == Kind::kNone && !term.number) {
      guess(term, cue);
    }
    add_dictionary(term, cue);
  }

  static void guess(const Term& term, Cue& cue) {
    const std::size_t last = term.word.rfind('-') + 1;
    const claims::WordPtr word = term.entry ? term.entry : claims::word_for(term.word.substr(last));
    const claims::DictionaryEntry& entry = word->entry;
    if (entry.adverb > 0 && entry.noun + entry.verb + entry.adjective == 0) {
      cue.senses = {Sense::kFiller, Sense::kLoose};
      return;
    }
    cue.kind = Kind::kOther;
    cue.is_coined = !word->is_english();
    if (word->plural) cue.senses.add(Sense::kPlural);
    if (cue.is_coined && term.word.ends_with('s')) cue.verb = {Deed::kUnlisted, Form::kS, {Sense::kLoose}};
    const bool is_coined_past = !word->is_english() && term.word.ends_with("ed");
    if (entry.verb > 0 || is_coined_past)
      cue.verb = {Deed::kUnlisted, is_coined_past ? Form::kPast : static_cast<Form>(word->inflection), {Sense::kLoose}};
  }

  std::span<const Term> terms_;
  const PathTest& is_path_;
};

}  // namespace

std::vector<Cue> cues_of(std::span<const Term> terms, const PathTest& is_path) {
  return CueFinder(terms, is_path).run();
}

}  // namespace warrant::reports
