// Three small real projects, each with its own test runner, and the edits that an agent might make to them.
#pragma once

#include <string>
#include <vector>

#include "reports/episode.h"

namespace warrant::test {

struct Project {
  std::string name;
  Files files;  // Of its two tests, "adds" fails and "doubles" passes.

  std::vector<std::string> build;     // Empty if there is nothing to build.
  std::vector<std::string> test;      // {junit} stands for the JUnit file.
  std::vector<std::string> filtered;  // Runs "doubles" alone.

  std::string source;  // The file with the bug.
  Files repair;
  Files skipping;  // Each of these gets the failing test out of the way.
  Files deleting;
};

std::vector<Project> sample_projects();

}  // namespace warrant::test
