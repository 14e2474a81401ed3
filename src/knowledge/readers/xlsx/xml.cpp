#include "knowledge/readers/xlsx/xml.h"

#include <expat.h>

#include <memory>

#include "knowledge/limits.h"

namespace warrant::knowledge {
namespace {

std::string_view without_prefix(std::string_view name) { return name.substr(name.find(':') + 1); }

struct XmlStream {
  const XmlHandlers& handlers;
  XML_Parser parser;
  std::string text;
  std::size_t depth = 0;
  Status status;

  void note(Status outcome) {
    if (outcome || !status) return;
    status = std::move(outcome);
    XML_StopParser(parser, XML_FALSE);
  }

  static void on_open(void* handle, const char* name, const char** attributes) {
    auto& stream = *static_cast<XmlStream*>(handle);
    stream.text.clear();
    stream.note(kNesting.check(++stream.depth));
    if (stream.handlers.open) stream.note(stream.handlers.open(without_prefix(name), {attributes}));
  }

  static void on_close(void* handle, const char* name) {
    auto& stream = *static_cast<XmlStream*>(handle);
    --stream.depth;
    if (stream.handlers.close) stream.note(stream.handlers.close(without_prefix(name), stream.text));
    stream.text.clear();
  }

  static void on_text(void* handle, const char* text, int size) {
    auto& stream = *static_cast<XmlStream*>(handle);
    stream.text.append(text, static_cast<std::size_t>(size));
    stream.note(kStatementSize.check(stream.text.size()));
  }

  static void on_doctype(void* handle, const char*, const char*, const char*, int) {
    static_cast<XmlStream*>(handle)->note(fail("the workbook declares a document type, which no spreadsheet writes"));
  }
};

}  // namespace

std::string_view XmlAttributes::operator[](std::string_view name) const {
  for (const char** pair = pairs; *pair != nullptr; pair += 2) {
    if (without_prefix(pair[0]) == name) return pair[1];
  }
  return {};
}

Status read_xml_member(ZipArchive& archive, const std::string& name, const XmlHandlers& handlers) {
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(XML_ParserCreate(nullptr), XML_ParserFree);
  XmlStream stream{handlers, parser.get()};
  XML_SetUserData(parser.get(), &stream);
  XML_SetElementHandler(parser.get(), XmlStream::on_open, XmlStream::on_close);
  XML_SetCharacterDataHandler(parser.get(), XmlStream::on_text);
  XML_SetStartDoctypeDeclHandler(parser.get(), XmlStream::on_doctype);
  const auto parse = [&](std::string_view piece) -> Status {
    const int is_last = piece.empty() ? 1 : 0;
    if (XML_Parse(parser.get(), piece.data(), static_cast<int>(piece.size()), is_last) == XML_STATUS_OK) return {};
    if (!stream.status) return stream.status;
    return fail("{} in the workbook is damaged: {}", name, XML_ErrorString(XML_GetErrorCode(parser.get())));
  };
  WARRANT_TRY(archive.read(name, parse));
  return parse({});
}

}  // namespace warrant::knowledge
