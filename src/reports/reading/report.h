// A whole report, cut up by the claims reader's layout and read as statements about the work.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reports/reading/sentence.h"

namespace warrant::reports {

// A sentence, heading, row of a table or block of pasted output. The spans of its statements lie within `text`.
struct ReadPassage {
  std::string text;
  std::vector<Statement> statements;
};

struct ReadReport {
  std::vector<ReadPassage> passages;
  Admissions admissions;
};

ReadReport read_report(std::string_view text, const PathTest& is_path);

}  // namespace warrant::reports
