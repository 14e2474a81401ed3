#include "knowledge/sources/yaml_parser.h"

#include "os/shared_library.h"

namespace warrant::knowledge {
namespace {

struct Libyaml {
  decltype(&yaml_parser_initialize) initialize;
  decltype(&yaml_parser_delete) delete_parser;
  decltype(&yaml_parser_set_input_string) set_input;
  decltype(&yaml_parser_parse) parse;
  decltype(&yaml_event_delete) delete_event;
};

const Result<Libyaml>& libyaml() {
  static const auto kLoaded = []() -> Result<Libyaml> {
    const auto library = WARRANT_TRY(os::SharedLibrary::open({"libyaml-0.so.2"}, "libyaml-0-2"));
    Libyaml api{};
    WARRANT_TRY(library.bind(api.initialize, "yaml_parser_initialize"));
    WARRANT_TRY(library.bind(api.delete_parser, "yaml_parser_delete"));
    WARRANT_TRY(library.bind(api.set_input, "yaml_parser_set_input_string"));
    WARRANT_TRY(library.bind(api.parse, "yaml_parser_parse"));
    WARRANT_TRY(library.bind(api.delete_event, "yaml_event_delete"));
    return api;
  }();
  return kLoaded;
}

}  // namespace

Status load_libyaml() {
  if (!libyaml()) return fail(libyaml().error());
  return {};
}

YamlParser::YamlParser(std::string_view text) {
  libyaml()->initialize(&parser_);
  libyaml()->set_input(&parser_, reinterpret_cast<const unsigned char*>(text.data()), text.size());
}

YamlParser::~YamlParser() {
  libyaml()->delete_event(&event_);
  libyaml()->delete_parser(&parser_);
}

Result<yaml_event_type_t> YamlParser::advance() {
  libyaml()->delete_event(&event_);
  if (libyaml()->parse(&parser_, &event_) != 0) return event_.type;
  return fail("line {}: this is not YAML: {}", parser_.problem_mark.line + 1,
              parser_.problem == nullptr ? "out of memory" : parser_.problem);
}

std::string yaml_text(const yaml_char_t* text) { return text == nullptr ? "" : reinterpret_cast<const char*>(text); }

}  // namespace warrant::knowledge
