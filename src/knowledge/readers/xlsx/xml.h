// Streams one XML member of a workbook through expat. A document type, and with it any entity, is
// refused.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "knowledge/readers/xlsx/zip.h"

namespace warrant::knowledge {

// Names of elements and attributes come without their prefix.
struct XmlAttributes {
  const char** pairs;

  // Empty when absent.
  std::string_view operator[](std::string_view name) const;
};

struct XmlHandlers {
  std::function<Status(std::string_view element, XmlAttributes attributes)> open;
  // `text` is what stood since the last tag.
  std::function<Status(std::string_view element, const std::string& text)> close;
};

Status read_xml_member(ZipArchive& archive, const std::string& name, const XmlHandlers& handlers);

}  // namespace warrant::knowledge
