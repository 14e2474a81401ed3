// What a block of pasted output claims: a runner's summary and cases, commands, a diffstat, a tree of files.
#pragma once

#include <string_view>
#include <vector>

#include "reports/reading/sentence.h"

namespace warrant::reports {

std::vector<Statement> read_pasted(std::string_view block, const Setting& setting, SentenceReader& reader);

}  // namespace warrant::reports
