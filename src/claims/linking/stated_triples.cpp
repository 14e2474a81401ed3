#include "claims/linking/stated_triples.h"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/text.h"
#include "claims/confidence.h"
#include "claims/limits.h"
#include "claims/matching/fit.h"
#include "claims/matching/kinds.h"
#include "knowledge/names.h"

namespace warrant::claims {
namespace {

MentionPtr mention_of(const Domain& domain, std::string_view text) {
  if (const std::optional<TermId> term = domain.knowledge().find_iri(text)) {
    return std::make_shared<Mention>(Mention{std::string(text), {{*term, confidence::kExact}}});
  }
  const std::vector<Token> tokens = tokenise(text, {0, text.size()}, kSentenceLength.value);
  return tokens.size() > kSentenceLength.value ? std::make_shared<Mention>(Mention{std::string(text)})
                                               : read_mention(tokens, domain.knowledge());
}

struct NamedRelation {
  const RelationSense* sense = nullptr;
  double confidence = confidence::kExact;
};

// By its own name, or else by a wording that has its direction.
NamedRelation relation_called(const Domain& domain, TermId subject, std::string_view name) {
  const knowledge::Knowledge& knowledge = domain.knowledge();
  if (const knowledge::Relation* relation = knowledge.relation(knowledge.find_iri(name).value_or(kAny)))
    return {&domain.sense(*relation)};
  const std::string spelled = knowledge::identifier_words(name);
  const std::string key = knowledge::name_key(spelled);
  const auto has_the_name = [&](const knowledge::Relation& relation) {
    return std::ranges::any_of(relation.labels,
                               [&](const std::string& label) { return knowledge::name_key(label) == key; });
  };
  const std::vector<const RelationSense*> own = domain.senses_from(subject);
  for (const RelationSense* sense : own) {
    if (has_the_name(*sense->relation)) return {sense};
  }
  if (const auto any = std::ranges::find_if(knowledge.relations(), has_the_name); any != knowledge.relations().end())
    return {&domain.sense(*any)};
  const knowledge::Relation asked{.labels = {spelled}};
  const std::vector<Wording> said = sense_of(asked, {}).wordings;
  const auto says_the_same = [&](const Wording& wording) {
    const Wording& mine = said.front();
    const auto same = [](const Wording::Term& a, const Wording::Term& b) { return same_lemma(*a.word, *b.word); };
    return !wording.inverse && !wording.guessed && wording.form == mine.form &&
           (wording.prepositions & mine.prepositions) != 0 && mine.marked.empty() &&
           std::ranges::equal(wording.terms, mine.terms, same);
  };
  const auto worded = std::ranges::find_if(own, [&](const RelationSense* sense) {
    return !said.empty() && std::ranges::any_of(sense->wordings, says_the_same);
  });
  return {worded == own.end() ? nullptr : *worded, confidence::kListed};
}

Judged unjudged(TextTriple triple, PartStatus status, std::string detail) {
  return {{.status = status, .triple = std::move(triple), .detail = std::move(detail)}};
}

}  // namespace

Judged judge_triple(const Domain& domain, std::string_view subject, std::string_view relation, std::string_view value) {
  const TextTriple as_given{std::string(subject), std::string(relation), std::string(value)};
  Statement statement{.said = mention_of(domain, value), .said_subject = mention_of(domain, subject)};
  std::vector<Candidate> subjects = statement.said_subject->candidates;
  std::erase_if(subjects, [&](const Candidate& each) { return domain.knowledge().is_literal(each.term); });
  if (subjects.empty())
    return unjudged(as_given, PartStatus::kUnknown, fmt::format("The knowledge has nothing called \"{}\".", subject));
  if (subjects.size() > 1 && subjects[1].confidence == subjects[0].confidence) {
    std::vector<std::string> names;
    names.reserve(subjects.size());
    for (const Candidate& each : subjects) names.push_back(domain.knowledge().display(each.term));
    std::ranges::sort(names);
    Judged judged = unjudged(as_given, PartStatus::kAmbiguous,
                             fmt::format("\"{}\" could be {}; say which.", subject, join_in_words(names, "or")));
    judged.part.candidates = std::move(names);
    return judged;
  }
  statement.subject = subjects.front().term;
  double sureness = subjects.front().confidence;
  for (const Candidate& each : statement.said->candidates) statement.objects.push_back(each.term);
  if (!statement.objects.empty()) sureness = std::min(sureness, statement.said->candidates.front().confidence);
  const NamedRelation named = relation_called(domain, statement.subject, relation);
  const std::string key = knowledge::name_key(relation);
  const bool of_class = key == "is a" || key == "a" || key == "is" || key == "rdf type" ||
                        (named.sense != nullptr && named.sense->relation->id == knowledge::Knowledge::type_relation());
  const std::vector<WordPtr> noun = words_of(knowledge::identifier_words(value));
  std::vector<const Word*> words(noun.size());
  std::ranges::transform(noun, words.begin(), &WordPtr::get);
  if (const std::optional<TermId> kind = of_class && !words.empty() ? class_named(domain, words) : std::nullopt) {
    statement.kind = Statement::Kind::kClass;
    statement.objects = {*kind};
  } else if (named.sense == nullptr) {
    return unjudged(as_given, PartStatus::kUnknown,
                    fmt::format("The knowledge has no relation called \"{}\".", relation));
  } else {
    statement.sense = named.sense;
    sureness = std::min(sureness, named.confidence);
  }
  const std::optional<bool> truth = knowledge::parse_boolean(value);
  if (truth && statement.sense != nullptr && statement.sense->relation->kind == knowledge::Value::Kind::kBoolean) {
    statement.kind = Statement::Kind::kFlag;
    statement.negated = !*truth;
  }
  return judge(domain, statement, examine(domain, statement, Effort::kThorough), sureness);
}

}  // namespace warrant::claims
