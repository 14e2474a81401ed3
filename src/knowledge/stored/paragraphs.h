// A document's sentences as lines of JSON. Each line is a paragraph, since half of one could say what the whole does
// not.
#pragma once

#include <string>

#include "base/json.h"
#include "knowledge/readers/sink.h"

namespace warrant::knowledge {

// Of an index into which one file has just been read.
std::string paragraphs_of(const Index& index);
// False if the line is no paragraph.
bool read_paragraph(const JsonObject& line, Sink& sink);

}  // namespace warrant::knowledge
