#include <raptor2.h>

#include <algorithm>
#include <memory>
#include <mutex>

#include "knowledge/readers/rdf_terms.h"
#include "knowledge/readers/readers.h"
#include "os/shared_library.h"

namespace warrant::knowledge {
namespace {

struct Raptor {
  decltype(&raptor_new_world_internal) new_world;
  decltype(&raptor_free_world) free_world;
  decltype(&raptor_world_set_flag) set_flag;
  decltype(&raptor_world_set_log_handler) set_log_handler;
  decltype(&raptor_new_parser) new_parser;
  decltype(&raptor_free_parser) free_parser;
  decltype(&raptor_parser_set_option) set_option;
  decltype(&raptor_parser_set_statement_handler) set_statement_handler;
  decltype(&raptor_parser_parse_start) parse_start;
  decltype(&raptor_parser_parse_chunk) parse_chunk;
  decltype(&raptor_parser_get_locator) get_locator;
  decltype(&raptor_new_uri) new_uri;
  decltype(&raptor_free_uri) free_uri;
  decltype(&raptor_uri_as_string) uri_as_string;
};

Result<Raptor> load_raptor() {
  const os::SharedLibrary library = WARRANT_TRY(os::SharedLibrary::open({"libraptor2.so.0"}, "libraptor2-0"));
  Raptor api = {};
  WARRANT_TRY(library.bind(api.new_world, "raptor_new_world_internal"));
  WARRANT_TRY(library.bind(api.free_world, "raptor_free_world"));
  WARRANT_TRY(library.bind(api.set_flag, "raptor_world_set_flag"));
  WARRANT_TRY(library.bind(api.set_log_handler, "raptor_world_set_log_handler"));
  WARRANT_TRY(library.bind(api.new_parser, "raptor_new_parser"));
  WARRANT_TRY(library.bind(api.free_parser, "raptor_free_parser"));
  WARRANT_TRY(library.bind(api.set_option, "raptor_parser_set_option"));
  WARRANT_TRY(library.bind(api.set_statement_handler, "raptor_parser_set_statement_handler"));
  WARRANT_TRY(library.bind(api.parse_start, "raptor_parser_parse_start"));
  WARRANT_TRY(library.bind(api.parse_chunk, "raptor_parser_parse_chunk"));
  WARRANT_TRY(library.bind(api.get_locator, "raptor_parser_get_locator"));
  WARRANT_TRY(library.bind(api.new_uri, "raptor_new_uri"));
  WARRANT_TRY(library.bind(api.free_uri, "raptor_free_uri"));
  WARRANT_TRY(library.bind(api.uri_as_string, "raptor_uri_as_string"));
  return api;
}

std::string_view raptor_text(const unsigned char* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

class RdfXmlReader {
 public:
  RdfXmlReader(const Raptor& api, Sink& sink) : api_(api), sink_(sink), terms_(sink) {}

  Status read(std::string_view document) {
    const std::unique_ptr<raptor_world, decltype(api_.free_world)> world(api_.new_world(RAPTOR_VERSION),
                                                                         api_.free_world);
    api_.set_flag(world.get(), RAPTOR_WORLD_FLAG_WWW_SKIP_INIT_FINISH, 1);
    api_.set_log_handler(world.get(), this, on_message);
    const std::unique_ptr<raptor_parser, decltype(api_.free_parser)> parser(api_.new_parser(world.get(), "rdfxml"),
                                                                            api_.free_parser);
    if (!parser) return fail("libraptor2 has no RDF/XML parser");
    parser_ = parser.get();
    api_.set_option(parser_, RAPTOR_OPTION_NO_NET, nullptr, 1);
    api_.set_option(parser_, RAPTOR_OPTION_NO_FILE, nullptr, 1);
    api_.set_option(parser_, RAPTOR_OPTION_LOAD_EXTERNAL_ENTITIES, nullptr, 0);
    api_.set_statement_handler(parser_, this, on_statement);
    const std::unique_ptr<raptor_uri, decltype(api_.free_uri)> base(
        api_.new_uri(world.get(), reinterpret_cast<const unsigned char*>(base_iri(sink_.file()).c_str())),
        api_.free_uri);
    bool failed = api_.parse_start(parser_, base.get()) != 0;
    for (bool is_last = false; !is_last && !failed && status_;) {
      const std::string_view piece = document.substr(0, 64 * kKiB);
      document.remove_prefix(piece.size());
      is_last = document.empty();
      failed = api_.parse_chunk(parser_, reinterpret_cast<const unsigned char*>(piece.data()), piece.size(),
                                is_last ? 1 : 0) != 0;
    }
    if (failed) stop("this is not RDF/XML");
    parser_ = nullptr;
    return status_;
  }

 private:
  static void on_message(void* handle, raptor_log_message* message) {
    if (message->level >= RAPTOR_LOG_LEVEL_ERROR)
      static_cast<RdfXmlReader*>(handle)->stop(repair_utf8(trim(message->text)));
  }

  static void on_statement(void* handle, raptor_statement* statement) {
    auto& reader = *static_cast<RdfXmlReader*>(handle);
    if (const Status stated = reader.state(*statement); !stated) reader.stop(stated.error().message);
  }

  [[nodiscard]] std::uint32_t line() const {
    return parser_ == nullptr ? 1 : static_cast<std::uint32_t>(std::max(1, api_.get_locator(parser_)->line));
  }

  void stop(std::string_view cause) {
    if (status_) status_ = fail("line {}: {}", line(), cause);
  }

  Result<TermId> term(const raptor_term& node) {
    if (node.type == RAPTOR_TERM_TYPE_URI) return terms_.iri(raptor_text(api_.uri_as_string(node.value.uri)));
    if (node.type == RAPTOR_TERM_TYPE_BLANK) return terms_.blank(raptor_text(node.value.blank.string));
    const raptor_term_literal_value& literal = node.value.literal;
    const TermId datatype =
        literal.datatype == nullptr ? kAny : WARRANT_TRY(terms_.iri(raptor_text(api_.uri_as_string(literal.datatype))));
    return terms_.literal(raptor_text(literal.string), datatype, raptor_text(literal.language));
  }

  Status state(const raptor_statement& statement) {
    Triple triple;
    triple.subject = WARRANT_TRY(term(*statement.subject));
    triple.predicate = WARRANT_TRY(term(*statement.predicate));
    triple.object = WARRANT_TRY(term(*statement.object));
    return sink_.state(triple, line());
  }

  const Raptor& api_;
  Sink& sink_;
  RdfTerms terms_;
  raptor_parser* parser_ = nullptr;
  Status status_;
};

// An entity that is not loaded would leave a hole in a value, and one made of other entities can
// grow without bound. Plain abbreviations, which ontologies use for namespaces, are fine.
Status check_entities(std::string_view document) {
  constexpr std::string_view kDeclaration = "<!ENTITY";
  constexpr std::size_t kLongestAbbreviation = 500;
  for (std::size_t at = document.find(kDeclaration); at != std::string_view::npos;
       at = document.find(kDeclaration, at + 1)) {
    const std::size_t open = document.find_first_of("\"'", at);
    if (open == std::string_view::npos) break;
    const std::string_view value = document.substr(open + 1, document.find(document[open], open + 1) - open - 1);
    const bool is_plain = split_words(document.substr(at, open - at)).size() == 2;
    if (is_plain && value.size() <= kLongestAbbreviation && std::ranges::count(value, '&') <= 1) continue;
    return fail("line {}: an entity that is external, nested or long is never expanded; write its text in place",
                1 + std::ranges::count(document.substr(0, at), '\n'));
  }
  return {};
}

}  // namespace

Status read_rdf_xml(Input& input, Sink& sink) {
  static const Result<Raptor> kRaptor = load_raptor();
  static std::mutex libxml_mutex;  // Raptor sets handlers that are global to libxml2.
  if (!kRaptor) return fail(kRaptor.error());
  const std::string document = WARRANT_TRY(input.all());
  if (trim(document).empty()) return {};
  const Result<std::string> as_utf8 = decode_text(document, LegacyText::kReadAsWindows1252);
  WARRANT_TRY(check_entities(as_utf8 ? *as_utf8 : document));
  const std::scoped_lock lock(libxml_mutex);
  return RdfXmlReader(*kRaptor, sink).read(document);
}

}  // namespace warrant::knowledge
