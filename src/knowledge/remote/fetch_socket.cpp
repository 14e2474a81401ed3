// The client of the ontology socket. docs/remote-knowledge.md lists the habits of open-ontologies
// that it allows for.
#include <algorithm>
#include <cstdint>
#include <iterator>
#include <set>

#include "base/text.h"
#include "base/unicode.h"
#include "knowledge/limits.h"
#include "knowledge/names.h"
#include "knowledge/remote/fetch.h"
#include "knowledge/remote/guesses.h"

namespace warrant::knowledge {
namespace {

constexpr std::size_t kTriplesPerRequest = 64;
// Where open-ontologies looks for a bare name. The first is also ours for what it confirms.
constexpr std::array<std::string_view, 3> kSocketNamespaces = {"http://example.org/", "http://dbpedia.org/resource/",
                                                               "urn:"};

enum class Answer : std::uint8_t {
  kGrounded,
  kUnknown,
  kOtherValue,  // All that "contradicted" is sure to mean.
};

Failure off_protocol() { return fail("its answer does not follow the ontology protocol"); }

bool is_full_iri(std::string_view term) {
  return term.starts_with("http://") || term.starts_with("https://") || term.starts_with("urn:");
}

Node node_for(const std::string& term) {
  return Node::iri(is_full_iri(term) ? term : std::string(kSocketNamespaces[0]) + term);
}

Statement statement_for(const Guess& guess) {
  return {node_for(guess.subject),
          guess.predicate == kGuessedType ? Node::vocabulary("rdf:type") : node_for(guess.predicate),
          is_digit(guess.object[0]) ? Node::literal(guess.object) : node_for(guess.object)};
}

class SocketClient {
 public:
  SocketClient(const SourceSpec& remote, Conversation& conversation) : channel_(remote, conversation) {}

  [[nodiscard]] bool found_contradiction() const { return found_contradiction_; }

  Result<Fetched> fetch(const Question& question) {
    const Result<std::vector<Guess>> guesses = guess_triples(question);
    const std::vector<Guess> none;
    const std::vector<Guess>& asked = guesses ? *guesses : none;
    const std::vector<Answer> answers = WARRANT_TRY(ground(asked));
    if (tells_facts_) return facts_about(question);
    if (!guesses) return fail(guesses.error());
    std::set<std::string> remarks;
    for (std::size_t i = 0; i < asked.size(); ++i) {
      if (answers[i] == Answer::kGrounded) WARRANT_TRY(accept(asked[i]));
      if (answers[i] != Answer::kOtherValue || confirms_any(asked, answers, asked[i])) continue;
      if (asked[i].predicate == kGuessedType && WARRANT_TRY(clashes(asked[i]))) {
        deny(asked[i]);
      } else {
        remarks.insert(fmt::format("has another value for {} and {}, which does not rule the claim out",
                                   identifier_words(asked[i].subject), to_lower(identifier_words(asked[i].predicate))));
        mention(asked[i]);
      }
    }
    fetched_.remarks.assign(remarks.begin(), remarks.end());
    return std::move(fetched_);
  }

 private:
  static bool confirms_any(const std::vector<Guess>& asked, const std::vector<Answer>& answers, const Guess& like) {
    const auto key = [](const Guess& guess) { return std::tie(guess.subject, guess.predicate); };
    const auto [first, last] = std::ranges::equal_range(asked, key(like), {}, key);
    return std::count(answers.begin() + (first - asked.begin()), answers.begin() + (last - asked.begin()),
                      Answer::kGrounded) != 0 &&
           like.predicate != kGuessedType;
  }

  Result<JsonObject> request(std::string_view action, std::span<const Guess> triples, JsonObject more = {}) {
    JsonArray list;
    for (const Guess& each : triples) {
      list.push_back(JsonObject{{"s", each.subject}, {"p", each.predicate}, {"o", each.object}});
    }
    more["action"] = action;
    more["triples"] = std::move(list);
    JsonObject reply = WARRANT_TRY(channel_.ask(to_json(more)));
    constexpr std::size_t kQuoted = 160;
    if (const auto error = string_at(reply, "error")) return fail("it answered: {}", utf8_prefix(*error, kQuoted));
    return reply;
  }

  Result<std::vector<Answer>> ground(std::span<const Guess> triples) {
    std::vector<Answer> answers;
    do {
      const std::span<const Guess> slice = triples.first(std::min(triples.size(), kTriplesPerRequest));
      triples = triples.subspan(slice.size());
      const JsonObject reply = WARRANT_TRY(request("ground", slice));
      const JsonArray* const results = array_at(reply, "results");
      if (results == nullptr || results->size() != slice.size()) return off_protocol();
      for (const Json& result : *results) answers.push_back(WARRANT_TRY(answer_in(result)));
      tells_facts_ = std::ranges::count(strings_at(reply, "actions"), "about") != 0;
    } while (!triples.empty() && !tells_facts_);
    return answers;
  }

  // The confidence only counts matches, so one match is evidence although it comes as 65 or 40.
  static Result<Answer> answer_in(const Json& result) {
    if (!result.is_object()) return off_protocol();
    const std::string_view status = string_at(result.get_object(), "status").value_or("");
    const double confidence = number_at(result.get_object(), "confidence").value_or(-1);
    if (confidence < 0 || confidence > 100) return off_protocol();
    if (status == "unknown") return Answer::kUnknown;
    if (status == "contradicted") return Answer::kOtherValue;
    const bool has_match = integer_at(result.get_object(), "evidence_count").value_or(0) > 0;
    if (status != "grounded" || !has_match || confidence == 0) return off_protocol();
    return Answer::kGrounded;
  }

  Result<Fetched> facts_about(const Question& question) {
    std::string text = question.text;
    for (const WordTriple& triple : question.triples)
      text += fmt::format("\n{}; {}; {}.", triple[0], triple[1], triple[2]);
    const JsonObject reply = WARRANT_TRY(request("about", {}, {{"text", text}}));
    const JsonArray* const rows = array_at(reply, "facts");
    if (rows == nullptr) return off_protocol();
    std::vector<Statement> statements = WARRANT_TRY(statements_in(*rows, ""));
    return Fetched{std::move(statements)};
  }

  // The consistency check inserts its triples and then deletes them, whether or not they were there
  // before. So it gets only a triple of full IRIs that the server has just said it lacks.
  Result<bool> clashes(const Guess& guess) {
    std::vector<Guess> spelled;
    for (const std::string_view space : kSocketNamespaces) {
      if (is_full_iri(guess.subject) || is_full_iri(guess.object)) return false;
      spelled.push_back(
          {std::string(space) + guess.subject, Node::vocabulary("rdf:type").text, std::string(space) + guess.object});
    }
    const std::vector<Answer> answers = WARRANT_TRY(ground(spelled));
    const auto lacking = std::ranges::find(answers, Answer::kOtherValue);
    if (lacking == answers.end() || std::ranges::count(answers, Answer::kGrounded) != 0) return false;
    // It counts across the whole store, so only a rise is this triple's doing.
    const std::optional<std::int64_t> with = WARRANT_TRY(count_clashes({&spelled[lacking - answers.begin()], 1}));
    if (with.value_or(0) == 0) return false;
    const std::optional<std::int64_t> without = WARRANT_TRY(count_clashes({}));
    return without && with > without;
  }

  // Nothing where the server could not insert the triples, which it words as an inconsistency.
  Result<std::optional<std::int64_t>> count_clashes(std::span<const Guess> triples) {
    const JsonObject reply = WARRANT_TRY(request("check_consistency", triples));
    const std::optional<bool> consistent = bool_at(reply, "consistent");
    const std::optional<std::int64_t> count = integer_at(reply, "contradiction_count");
    if (!consistent || !count) return off_protocol();
    return *consistent == (*count == 0) ? count : std::nullopt;
  }

  Status accept(const Guess& guess) {
    fetched_.statements.push_back(statement_for(guess));
    mention(guess);
    return kRemoteFacts.check(fetched_.statements.size());
  }

  // Makes the subject and the relation known, so that a claim about them is understood.
  void mention(const Guess& guess) {
    const Statement statement = statement_for(guess);
    const Node type = Node::vocabulary("rdf:type");
    fetched_.statements.push_back({statement.subject, type, Node::vocabulary("owl:NamedIndividual")});
    if (guess.predicate == kGuessedType) return;
    fetched_.statements.push_back({statement.predicate, type, Node::vocabulary("rdf:Property")});
    for (std::string& wording : wordings_of(guess.predicate)) {
      fetched_.statements.push_back(
          {statement.predicate, Node::vocabulary("skos:altLabel"), Node::literal(std::move(wording))});
    }
  }

  void deny(const Guess& guess) {
    const Statement denied = statement_for(guess);
    const Node others = Node::iri(fmt::format("urn:warrant:not-{}", guess.object));
    fetched_.statements.push_back({others, Node::vocabulary("owl:disjointWith"), denied.object, "consistency check"});
    fetched_.statements.push_back({denied.subject, denied.predicate, others, "consistency check"});
    found_contradiction_ = true;
  }

  Channel channel_;
  Fetched fetched_;
  bool tells_facts_ = false;  // The server is a warrant, which has the action "about".
  bool found_contradiction_ = false;
};

}  // namespace

Result<Fetched> fetch_from_socket(const SourceSpec& remote, Conversation& conversation, const Question& question) {
  if (remote.options.sketch.empty()) return SocketClient(remote, conversation).fetch(question);
  SourceSpec sketch_spec = remote;
  sketch_spec.location = remote.options.sketch;
  SocketClient sketch(sketch_spec, conversation);
  Result<Fetched> sketched = sketch.fetch(question);
  if (sketched) {
    for (Statement& statement : sketched->statements) {
      statement.place.insert(0, statement.place.empty() ? "sketch" : "sketch, ");
    }
    if (sketch.found_contradiction()) return sketched;
  }
  Result<Fetched> complete = SocketClient(remote, conversation).fetch(question);
  if (!sketched) return complete;
  if (!complete) {
    sketched->remarks.push_back("answered only by its sketch: " + complete.error().message);
    return sketched;
  }
  std::ranges::move(sketched->statements, std::back_inserter(complete->statements));
  return complete;
}

}  // namespace warrant::knowledge
