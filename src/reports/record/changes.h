// The episode's changes as a diff, with git's word on which function each hunk lies in.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "ledger/record.h"

namespace warrant::reports {

class Inquiry;

struct FileDiff {
  std::string path;
  ledger::Index entry = 0;
  std::string added;  // Whole lines.
  std::string removed;
  std::set<std::string> edited;  // Functions and classes that were there before and whose lines changed.
  std::set<std::string> around;  // Those, with any that may enclose them, and the constants and members that changed.
};

struct Changes {
  std::vector<FileDiff> files;
  bool complete = true;  // False if the record lacks some file's content, so that a thing may have changed unseen.
};

// Leaves out by-products. Never fails: what cannot be compared makes the result incomplete.
Changes changes_of(const Inquiry& inquiry);

// The names that the lines define.
std::set<std::string> defined_in(std::string_view lines);

}  // namespace warrant::reports
