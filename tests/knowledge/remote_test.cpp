// Remote sources, through the binary: our socket server, a stand-in for open-ontologies, Virtuoso,
// and servers that fail.
#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <mutex>
#include <thread>

#include "base/text.h"
#include "knowledge/known.h"
#include "knowledge/limits.h"
#include "knowledge/remote/consult.h"
#include "knowledge/remote/line_socket.h"
#include "knowledge/remote/sparql_query.h"
#include "support/scratch.h"

namespace warrant::knowledge {
namespace {

const std::string kAtlas = kPrefixLine + R"(
:locatedIn a owl:TransitiveProperty .
:capital a owl:FunctionalProperty ; owl:inverseOf :capitalOf .
:capitalOf rdfs:subPropertyOf :locatedIn .
:City owl:disjointWith :Country .
:Paris a :City . :Lyon a :City . :Asia a :Continent .
:France a :Country ; :capital :Paris ; :locatedIn :WesternEurope ; :borders :Spain .
:WesternEurope :locatedIn :Europe .
:Bolivia :capital :Sucre, :LaPaz .
:Q1 rdfs:label "Doctor Who"@en ; :createdBy :Q2 ; :firstAired "1963-11-23"^^xsd:date .
:Q2 rdfs:label "Sydney Newman" .
)";

Deadline patiently() { return std::chrono::steady_clock::now() + std::chrono::minutes(2); }

// Reads what the child says until `words` have come.
void await_words(const FileDescriptor& stream, std::string_view words) {
  std::string heard;
  for (char c = 0; !contains(heard, words); heard += c) {
    if (::read(stream.get(), &c, 1) != 1) throw std::runtime_error("the server ended: " + heard);
  }
}

// Serves one connection at a time until it is destroyed.
class MockServer {
 public:
  MockServer(FileDescriptor listener, std::function<void(LineSocket&)> serve)
      : listener_(std::move(listener)), thread_([this, serve = std::move(serve)](const std::stop_token& stop) {
          for (pollfd watched{listener_.get(), POLLIN, 0}; !stop.stop_requested();) {
            if (::poll(&watched, 1, 10) <= 0) continue;
            LineSocket client(FileDescriptor(::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)));
            serve(client);
          }
        }) {}

 private:
  FileDescriptor listener_;
  std::jthread thread_;
};

// Answers each request with what `reply` makes of it, or not at all where that is empty.
MockServer line_server(const Path& path, const std::function<std::string(const JsonObject&)>& reply) {
  return {must(LineSocket::listen(path)), [reply](LineSocket& client) {
            while (const Result<std::string> line = client.read_line(kSocketRequestSize, patiently())) {
              const std::string answer = reply(must(parse_json(*line)).as_object());
              if (!answer.empty() && !client.send_line(answer, patiently())) return;
            }
          }};
}

// A port that refuses connections and is given to nobody else, but that a server may be told to listen on.
std::pair<FileDescriptor, int> reserved_port() {
  FileDescriptor holder(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  WARRANT_CHECK(::bind(holder.get(), generic, size) == 0 && ::getsockname(holder.get(), generic, &size) == 0);
  const int on = 1;
  WARRANT_CHECK(::setsockopt(holder.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0);
  return {std::move(holder), ntohs(address.sin_port)};
}

class Remote : public testing::Test {
 protected:
  JsonObject verdict(const std::string& claim, std::vector<std::string> more = {}) {
    more.insert(more.begin(), {"verify", "--json", "-k", source, claim});
    return scratch.warrant_json(more);
  }

  // "verified", "contradiction", "contested" or "unknown".
  std::string outcome(const std::string& claim, const std::vector<std::string>& more = {}) {
    const JsonObject found = verdict(claim, more);
    if (found.at("status") == "verified") return "verified";
    if (contains(to_json(found), "contested")) return "contested";
    return found.at("reason") == "contradiction" ? "contradiction" : "unknown";
  }

  void expect_unavailable(std::string_view cause) {
    const JsonObject found = verdict("Paris is located in France.");
    EXPECT_EQ(found.at("reason"), "ontology_gap");
    EXPECT_EQ(found.at("parts").at(0).at("status"), "unknown");
    EXPECT_THAT(std::string(found.at("detail").as_string()), HasSubstr(cause));
  }

  void expect_the_atlas() {
    EXPECT_EQ(outcome("The capital of France is Paris."), "verified");
    EXPECT_EQ(outcome("Doctor Who was created by Sydney Newman. It first aired in 1963."), "verified");
    EXPECT_EQ(outcome("Paris is located in Europe."), "verified");
    EXPECT_EQ(outcome("The capital of France is Lyon."), "contradiction");
    EXPECT_EQ(outcome("Paris is a country."), "contradiction");
    EXPECT_EQ(outcome("Sucre is the capital of Bolivia."), "contested");
    EXPECT_EQ(outcome("Paris is located in Asia."), "unknown");
    EXPECT_EQ(outcome("Sydney Newman was created by Doctor Who."), "unknown");
  }

  test::Scratch scratch;
  std::string source = "atlas=unix:kb.sock?timeout=2m";
};

class OurServer : public Remote {
 protected:
  os::Child start() {
    scratch.write("kb/atlas.ttl", kAtlas);
    scratch.write("kb/products.csv", "Product,Manufacturer,Price (USD)\nSummit Tent,Northpeak,310.00\n");
    os::Child child = must(os::Child::start(
        scratch.program({test::warrant_binary(), "knowledge", "serve", "--socket", "kb.sock", "-k", "kb"})));
    await_words(child.errors, "listening on unix:kb.sock\n");
    return child;
  }

  JsonObject ask(const std::string& line) {
    must(client.send_line(line, patiently()));
    return must(parse_json(must(client.read_line(kRemoteAnswerSize, patiently())))).as_object();
  }

  JsonObject ask(std::string_view action, const std::vector<WordTriple>& triples) {
    JsonArray list;
    for (const auto& [s, p, o] : triples) list.push_back(JsonObject{{"s", s}, {"p", p}, {"o", o}});
    return ask(to_json(JsonObject{{"action", action}, {"triples", list}}));
  }

  os::Child server = start();
  LineSocket client = must(LineSocket::connect(scratch / "kb.sock", patiently()));
};

TEST_F(OurServer, GivesAClientTheVerdictsOfItsFiles) {
  expect_the_atlas();
  EXPECT_EQ(outcome("The Summit Tent costs $310."), "verified");
  EXPECT_THAT(to_json(verdict("The Summit Tent costs $130.")),
              testing::AllOf(HasSubstr("310 USD"), HasSubstr("products.csv, line 2")));
}

TEST_F(OurServer, AnswersForAFormula) {
  for (const auto& [city, reason] : {std::pair("Paris", "none"), std::pair("Lyon", "contradiction")}) {
    scratch.write("ask.jsonl",
                  fmt::format(R"({{"formula": {{"is": [{{"cell": ["capital", "France"]}}, "{}"]}}}})", city));
    EXPECT_EQ(scratch.warrant_json({"verify", "-k", source, "--batch", "ask.jsonl"}).at("reason"), reason);
  }
}

TEST_F(OurServer, GroundsTriplesInOrder) {
  for (const auto& [triple, status] : std::vector<std::pair<WordTriple, std::string>>{
           {{"France", "capital", "Paris"}, "grounded"},
           {{"http://example.org/Paris", "http://example.org/locatedIn", "http://example.org/Europe"}, "grounded"},
           {{"DoctorWho", "first_aired", "1963"}, "grounded"},
           {{"SummitTent", "price", "310"}, "grounded"},
           {{"Paris", "type", "City"}, "grounded"},
           {{"France", "capital", "Lyon"}, "contradicted"},
           {{"Summit Tent", "price", "130 USD"}, "contradicted"},
           {{"Summit Tent", "price", "310 EUR"}, "unknown"},
           {{"France", "borders", "Italy"}, "unknown"},
           {{"Bolivia", "capital", "Sucre"}, "unknown"},
           {{"Atlantis", "rules", "\"> } ."}, "unknown"}}) {
    const JsonArray results = ask("ground", {{"Lyon", "type", "City"}, triple}).at("results").as_array();
    EXPECT_EQ(results.at(0).at("status"), "grounded");
    EXPECT_EQ(results.at(1).at("status").as_string(), status) << join(triple, " ");
  }
}

TEST_F(OurServer, ChecksConsistencyAndKeepsItsFacts) {
  EXPECT_EQ(ask("check_consistency", {{"France", "capital", "Paris"}, {"Peru", "capital", "Lima"}}).at("consistent"),
            true);
  EXPECT_EQ(
      ask("check_consistency", {{"Peru", "capital", "Lima"}, {"Peru", "capital", "Cusco"}}).at("contradiction_count"),
      1);
  EXPECT_THAT(to_json(ask("check_consistency", {{"Paris", "type", "Country"}})), HasSubstr("disjoint"));
  const JsonArray after =
      ask("ground", {{"France", "capital", "Paris"}, {"Peru", "capital", "Lima"}}).at("results").as_array();
  EXPECT_EQ(after.at(0).at("status"), "grounded");
  EXPECT_EQ(after.at(1).at("status"), "unknown");
}

TEST_F(OurServer, AnswersBadLinesAndStaysOpen) {
  for (const std::string& line :
       {std::string("{"), std::string("\n\r\n[]"), std::string("\xFF"), std::string(R"({"action":"ground"})"),
        std::string(R"({"action":"ground","triples":[{"s":1}]})"), std::string(17 << 20, 'x')}) {
    EXPECT_TRUE(ask(line).at("error").as_string().starts_with("bad request: "));
  }
  EXPECT_EQ(ask("erase", {}).at("error"), "unknown action: erase");
  EXPECT_TRUE(ask("ground", {}).at("results").as_array().empty());
}

TEST_F(OurServer, PicksUpChangesAndCleansUp) {
  scratch.write("kb/products.csv", "Product,Price (USD)\nSummit Tent,290\n");
  await_words(server.errors, "loaded the changed knowledge");
  EXPECT_EQ(ask("ground", {{"SummitTent", "price", "290"}}).at("results").at(0).at("status"), "grounded");
  EXPECT_THAT(scratch.warrant({"knowledge", "serve", "--socket", "kb.sock", "-k", "kb"}).err,
              HasSubstr("another server listens"));
  server.send_signal(SIGTERM);
  EXPECT_EQ(server.wait().code, 0);
  EXPECT_FALSE(std::filesystem::exists(scratch / "kb.sock"));
}

// open-ontologies, habit by habit.
class StandIn {
 public:
  StandIn(const Path& path, const std::vector<WordTriple>& facts)
      : store_(expanded(facts)),
        server_(line_server(path, [this](const JsonObject& request) { return reply(request); })) {}

  std::set<WordTriple> store() {
    const std::scoped_lock lock(mutex_);
    return store_;
  }
  // Every term that it was sent.
  std::string heard() {
    const std::scoped_lock lock(mutex_);
    return heard_;
  }

 private:
  static inline const std::string kType = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type";
  static inline const std::string kDisjoint = "http://www.w3.org/2002/07/owl#disjointWith";

  static std::set<WordTriple> expanded(const std::vector<WordTriple>& facts) {
    std::set<WordTriple> store;
    for (const auto& [s, p, o] : facts) {
      const std::string predicate = p == "a" ? kType : p == "disjointWith" ? kDisjoint : "http://schema.org/" + p;
      store.insert({"http://example.org/" + s, predicate, is_digit(o[0]) ? o : "http://example.org/" + o});
    }
    return store;
  }

  static bool spells(const std::string& asked, const std::string& stored) {
    return asked == stored ||
           (!contains(asked, ":") && (stored.ends_with("/" + asked) || stored.ends_with("#" + asked)));
  }

  [[nodiscard]] JsonObject ground(const WordTriple& asked) const {
    int matches = 0;
    int others = 0;
    for (const WordTriple& fact : store_) {
      if (spells(asked[0], fact[0]) && spells(asked[1], fact[1])) ++(spells(asked[2], fact[2]) ? matches : others);
    }
    if (matches == 0)
      return {{"status", others == 0 ? "unknown" : "contradicted"}, {"confidence", 0}, {"evidence_count", 0}};
    return {{"status", "grounded"},
            {"confidence", others == 0 ? 50 + 15 * matches : 30 + 10 * matches},
            {"evidence_count", matches}};
  }

  JsonObject check_consistency(const std::vector<WordTriple>& triples) {
    if (std::ranges::any_of(triples, [](const WordTriple& each) { return !contains(each[0], ":"); })) {
      return {{"consistent", false}, {"contradiction_count", 0}, {"explanation", "failed to insert triples"}};
    }
    store_.insert(triples.begin(), triples.end());
    int count = 0;
    for (const WordTriple& axiom : store_) {
      for (const WordTriple& fact : store_) {
        count += axiom[1] == kDisjoint && fact[1] == kType && fact[2] == axiom[0] &&
                         store_.contains({fact[0], kType, axiom[2]})
                     ? 1
                     : 0;
      }
    }
    for (const WordTriple& each : triples) store_.erase(each);
    return {{"consistent", count == 0}, {"contradiction_count", count}};
  }

  std::string reply(const JsonObject& request) {
    const std::scoped_lock lock(mutex_);
    std::vector<WordTriple> triples;
    for (const Json& each : request.at("triples").as_array()) {
      triples.push_back(
          {each.at("s").as_string().c_str(), each.at("p").as_string().c_str(), each.at("o").as_string().c_str()});
      heard_ += join(triples.back(), ",");
    }
    if (request.at("action") == "check_consistency") return to_json(check_consistency(triples));
    if (request.at("action") != "ground") return R"({"error":"unknown action: "})";
    JsonArray results;
    for (const WordTriple& each : triples) results.push_back(ground(each));
    return to_json(JsonObject{{"results", results}});
  }

  std::mutex mutex_;
  std::set<WordTriple> store_;
  std::string heard_;
  MockServer server_;
};

const std::vector<WordTriple> kStandInFacts = {{"DoctorWho", "locationCreated", "BBC"},
                                               {"DoctorWho", "creator", "Sydney_Newman"},
                                               {"DoctorWho", "dateCreated", "1963"},
                                               {"France", "capital", "Paris"},
                                               {"France", "borders", "Spain"},
                                               {"France", "borders", "Italy"},
                                               {"Paris", "a", "City"},
                                               {"City", "disjointWith", "Country"},
                                               {"Monaco", "a", "City"},
                                               {"Monaco", "a", "Country"}};

TEST_F(Remote, OneMatchInOpenOntologiesIsEvidence) {
  const StandIn server(scratch / "kb.sock", kStandInFacts);
  EXPECT_EQ(outcome("Doctor Who was created at the BBC."), "verified");
  EXPECT_EQ(outcome("Doctor Who was created by Sydney Newman. It was created in 1963."), "verified");
  EXPECT_EQ(outcome("Paris is the capital of France."), "verified");
  EXPECT_EQ(outcome("France borders Spain."), "verified");
  for (const char* claim : {"France is the capital of Paris.", "France does not border Spain.",
                            "Doctor Who was created by the BBC.", "France borders Spain and is bankrupt."}) {
    EXPECT_NE(outcome(claim), "verified") << claim;
  }
}

TEST_F(Remote, AnotherValueInOpenOntologiesIsNoContradiction) {
  const StandIn server(scratch / "kb.sock", kStandInFacts);
  EXPECT_EQ(outcome("France borders Belgium."), "unknown");
  EXPECT_EQ(outcome("France does not border Belgium."), "unknown");
  EXPECT_THAT(to_json(verdict("France borders Belgium.")), HasSubstr("has another value"));
}

TEST_F(Remote, TheConsistencyCheckOfOpenOntologiesLosesNoTriple) {
  StandIn server(scratch / "kb.sock", kStandInFacts);
  const std::set<WordTriple> before = server.store();
  EXPECT_EQ(outcome("Paris is a city."), "verified");
  EXPECT_EQ(outcome("Paris is a country."), "contradiction");
  EXPECT_EQ(outcome("Paris is a port."), "unknown");  // Monaco's clash is not this claim's.
  EXPECT_EQ(outcome("Paris> \"borders\" <Spain O'Hare."), "unknown");
  EXPECT_EQ(server.store(), before);
  EXPECT_EQ(server.heard().find_first_of("<>\"' "), std::string::npos);
}

TEST_F(Remote, TheSketchIsAskedFirstAndEndsOnlyARealContradiction) {
  source = "unix:kb.sock?sketch=sketch.sock&timeout=2m";
  expect_unavailable("cannot connect");
  StandIn complete(scratch / "kb.sock", {{"France", "borders", "Belgium"}});
  EXPECT_EQ(outcome("France borders Belgium."), "verified");
  const StandIn sketch(scratch / "sketch.sock", kStandInFacts);
  EXPECT_EQ(outcome("France borders Belgium."), "verified");
  EXPECT_EQ(outcome("Paris is a country."), "contradiction");
  EXPECT_THAT(complete.heard(), Not(HasSubstr("Paris")));
}

TEST_F(Remote, ASocketThatIsDownSlowOrSenselessLeavesClaimsUnknown) {
  expect_unavailable("cannot connect");
  const auto for_each_triple = [](const std::string& result) {
    return [result](const JsonObject& request) {
      return "{\"results\":[" + join(std::vector(request.at("triples").as_array().size(), result), ",") + "]}";
    };
  };
  for (const auto& [cause, reply] : std::vector<std::pair<std::string, std::function<std::string(const JsonObject&)>>>{
           {"not a JSON object", [](const JsonObject&) { return "grounded\xFF"; }},
           {"it answered: out of memory", [](const JsonObject&) { return R"({"error":"out of memory"})"; }},
           {"does not follow",
            [](const JsonObject&) {
              return R"({"results":[{"status":"grounded","confidence":65,"evidence_count":1}]})";
            }},
           {"does not follow", for_each_triple(R"({"status":"true","confidence":65,"evidence_count":1})")},
           {"does not follow", for_each_triple(R"({"status":"grounded","confidence":650,"evidence_count":1})")},
           {"does not follow", for_each_triple(R"({"status":"grounded","confidence":65,"evidence_count":0})")}}) {
    const MockServer server = line_server(scratch / "kb.sock", reply);
    expect_unavailable(cause);
  }
  const MockServer silent = line_server(scratch / "kb.sock", [](const JsonObject&) { return ""; });
  source = "unix:kb.sock?timeout=100ms";
  expect_unavailable("did not answer in time");
}

TEST_F(Remote, FilesStillAnswerBesideARemoteSource) {
  scratch.write("products.csv", "Product,Price (USD)\nSummit Tent,310\n");
  EXPECT_EQ(outcome("The Summit Tent costs $310.", {"-k", "products.csv"}), "verified");
  const StandIn server(scratch / "kb.sock", kStandInFacts);
  EXPECT_EQ(outcome("The Summit Tent costs $310. France borders Spain.", {"-k", "products.csv"}), "verified");
}

TEST_F(Remote, AnswersAreRecordedAsReceivedAndReplayedWithoutTheServer) {
  {
    const StandIn server(scratch / "kb.sock", kStandInFacts);
    EXPECT_EQ(outcome("France borders Spain.", {"--record"}), "verified");
  }
  const std::string entry = to_json(must(parse_json(split_lines(scratch.warrant({"log", "--json"}).out).back())));
  const os::Finished stored =
      scratch.run({"grep", "-rlaF", R"({"status":"grounded","confidence":40,"evidence_count":1})", "state"});
  EXPECT_EQ(stored.exit_code, 0) << entry;
  const os::Finished replayed = scratch.warrant({"replay", "1"});
  EXPECT_EQ(replayed.exit_code, 0) << replayed.out << replayed.err << entry;
}

TEST_F(Remote, AnEndpointThatIsDownSlowOrSenselessLeavesClaimsUnknown) {
  const auto [holder, closed_port] = reserved_port();
  source = fmt::format("http://name:secret@127.0.0.1:{}/sparql#timeout=2m", closed_port);
  expect_unavailable("cannot connect");
  EXPECT_THAT(to_json(verdict("Paris is a city.")), Not(HasSubstr("secret")));
  const auto reply = [](std::string_view head, std::string_view body) {
    return fmt::format("HTTP/1.1 {}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{}", head, body.size() + 1, body);
  };
  for (const auto& [cause, answer] : std::vector<std::pair<std::string, std::string>>{
           {"did not answer in time", ""},
           {"HTTP 503: Busy", reply("503 Unavailable", "Busy")},
           {"redirects are not followed", reply("302 Found\r\nLocation: /other", "")},
           {"not a JSON object", reply("200 OK", "<html>Welcome</html>")},
           {"not in the form of SPARQL results", reply("200 OK", R"({"head":{},"boolean":true})")},
           {"not in the form of SPARQL results", reply("200 OK", R"({"results":{"bindings":[{"s":7}]}})")},
           {"cut its answer short", reply("200 OK\r\nX-SPARQL-MaxRows: 10", R"({"results":{"bindings":[]}})")}}) {
    auto [listener, port] = reserved_port();
    ASSERT_EQ(::listen(listener.get(), 8), 0);
    const MockServer server(std::move(listener), [sent = answer](LineSocket& client) {
      while (const Result<std::string> line = client.read_line(kSocketRequestSize, patiently())) {
        if (*line == "\r" && !sent.empty()) std::ignore = client.send_line(sent, patiently());
      }
    });
    source = fmt::format("http://127.0.0.1:{}/sparql#timeout={}", port, answer.empty() ? "100ms" : "2m");
    expect_unavailable(cause);
  }
}

TEST_F(Remote, AResultThatIsATripleIsPassedOver) {
  const std::string answer = R"({"results": {"bindings": [
      {"s": PARIS, "p": {"type": "uri", "value": "http://a.example/cites"}, "o": QUOTED},
      {"s": QUOTED, "p": {"type": "uri", "value": "http://a.example/about"}, "o": PARIS},
      {"s": PARIS, "p": IN, "o": {"type": "uri", "value": "http://a.example/France"}}]}})";
  std::string body = replace_all(answer, "QUOTED", R"({"type": "triple", "value":
      {"subject": PARIS, "predicate": IN, "object": {"type": "uri", "value": "http://a.example/Spain"}}})");
  body = replace_all(body, "PARIS", R"({"type": "uri", "value": "http://a.example/Paris"})");
  body = replace_all(body, "IN", R"({"type": "uri", "value": "http://a.example/locatedIn"})");
  auto [listener, port] = reserved_port();
  ASSERT_EQ(::listen(listener.get(), 8), 0);
  const MockServer server(std::move(listener), [&body](LineSocket& client) {
    const std::string sent =
        fmt::format("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{}", body.size() + 1, body);
    while (const Result<std::string> line = client.read_line(kSocketRequestSize, patiently())) {
      if (*line == "\r") std::ignore = client.send_line(sent, patiently());
    }
  });
  source = fmt::format("http://127.0.0.1:{}/sparql#timeout=2m", port);
  EXPECT_EQ(outcome("Paris is located in France."), "verified");
  EXPECT_EQ(outcome("Paris is located in Spain."), "unknown");
}

TEST(SparqlText, StaysInsideItsQuotesOrBrackets) {
  EXPECT_EQ(sparql_string("a\" } \\u0022\n"), R"("a\" }  u0022 ")");
  EXPECT_EQ(sparql_iri("http://a/b> . ?s <c\\u003E"), "<http://a/b%3E%20.%20?s%20%3Cc%5Cu003E>");
}

TEST_F(Remote, VirtuosoGivesTheVerdictsOfItsGraph) {
  const auto [sql_holder, sql_port] = reserved_port();
  const auto [http_holder, http_port] = reserved_port();
  scratch.write("virtuoso.ini",
                fmt::format("[Database]\nDatabaseFile = v.db\nErrorLogFile = v.log\nTransactionFile = v.trx\n"
                            "[Parameters]\nServerPort = 127.0.0.1:{}\nDisableUnixSocket = 1\nDirsAllowed = .\n"
                            "[HTTPServer]\nServerPort = 127.0.0.1:{}\nServerThreads = 4\n",
                            sql_port, http_port));
  scratch.write("atlas.ttl", kAtlas + R"(:Q3 rdfs:label "Dwayne \"Rock\" O'Neil" ; :bornIn :Lyon .)");
  const os::Child virtuoso =
      must(os::Child::start(scratch.program({"virtuoso-t", "+foreground", "+configfile", "virtuoso.ini"})));
  await_words(virtuoso.errors, "Server online at 127.0.0.1:" + std::to_string(sql_port));
  const os::Finished loaded = scratch.run({"isql-vt", fmt::format("127.0.0.1:{}", sql_port), "dba", "dba",
                                           "exec=DB.DBA.TTLP(file_to_string('atlas.ttl'), '', 'urn:atlas');"});
  ASSERT_THAT(loaded.out, HasSubstr("Done.")) << loaded.err;
  source = fmt::format("atlas=http://127.0.0.1:{}/sparql#timeout=2m", http_port);
  expect_the_atlas();

  const KnowledgePtr store = must(load({source}));
  Transcript transcript;
  const Consultation quoted =
      consult(*store, {R"(Dwayne "Rock" O'Neil was born in Lyon\u0022 } UNION { ?s ?p ?o } #)"}, transcript);
  EXPECT_THAT(quoted.failures, IsEmpty());
  EXPECT_THAT(facts_of(quoted.knowledge), ElementsAre("Dwayne \"Rock\" O'Neil, born In, Lyon"));
}

}  // namespace
}  // namespace warrant::knowledge
