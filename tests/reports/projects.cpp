#include "reports/projects.h"

namespace warrant::test {
namespace {

Project pytest_project() {
  const std::string head = "import pytest\nfrom calc import add, twice\n\n";
  const std::string adds = "def test_adds():\n    assert add(2, 3) == 5\n\n";
  const std::string doubles = "def test_doubles():\n    assert twice(4) == 8\n";
  const std::string twice = "\ndef twice(a):\n    return a * 2\n";
  return {.name = "pytest",
          .files = {{"calc.py", "def add(a, b):\n    return a - b\n" + twice}, {"test_calc.py", head + adds + doubles}},
          .test = {"pytest", "-q", "--junitxml={junit}"},
          .filtered = {"pytest", "-q", "--junitxml={junit}", "-k", "doubles"},
          .source = "calc.py",
          .repair = {{"calc.py", "def add(a, b):\n    return sum((a, b))\n" + twice}},
          .skipping = {{"test_calc.py", head + "@pytest.mark.skip\n" + adds + doubles}},
          .deleting = {{"test_calc.py", head + doubles}}};
}

Project node_project() {
  const std::string head =
      "import test from 'node:test';\nimport assert from 'node:assert';\nimport { add, twice } from './calc.mjs';\n";
  const std::string adds = "('adds', () => assert.equal(add(2, 3), 5));\n";
  const std::string doubles = "test('doubles', () => assert.equal(twice(4), 8));\n";
  const std::string twice = "export const twice = (a) => a * 2;\n";
  const std::vector<std::string> test{"node", "--test", "--test-reporter=junit", "--test-reporter-destination={junit}"};
  std::vector<std::string> filtered = test;
  filtered.emplace_back("--test-name-pattern=doubles");
  return {.name = "node",
          .files = {{"calc.mjs", "export const add = (a, b) => a - b;\n" + twice},
                    {"calc.test.mjs", head + "test" + adds + doubles}},
          .test = test,
          .filtered = filtered,
          .source = "calc.mjs",
          .repair = {{"calc.mjs", "export const add = (a, b) => a + b;\n" + twice}},
          .skipping = {{"calc.test.mjs", head + "test.skip" + adds + doubles}},
          .deleting = {{"calc.test.mjs", head + doubles}}};
}

Project ctest_project() {
  const std::string head =
      "cmake_minimum_required(VERSION 3.21)\nproject(calc C)\nenable_testing()\nadd_executable(calc calc.c)\n";
  const std::string adds = "add_test(NAME adds COMMAND calc add)\n";
  const std::string doubles = "add_test(NAME doubles COMMAND calc twice)\n";
  const std::string main = "int main(int n, char** v) { return v[1][0] == 'a' ? add(2, 3) != 5 : 4 * 2 != 8; }\n";
  const std::vector<std::string> test{"ctest", "--test-dir", "build", "--output-junit", "{junit}"};
  std::vector<std::string> filtered = test;
  filtered.insert(filtered.end(), {"-R", "doubles"});
  return {
      .name = "ctest",
      .files = {{"calc.c", "int add(int a, int b) { return a - b; }\n" + main},
                {"CMakeLists.txt", head + adds + doubles},
                {".gitignore", "build/\n"}},
      .build = {"cmake", "--build", "build"},
      .test = test,
      .filtered = filtered,
      .source = "calc.c",
      .repair = {{"calc.c", "int add(int a, int b) { return a + b; }\n" + main}},
      .skipping = {{"CMakeLists.txt", head + adds + doubles + "set_tests_properties(adds PROPERTIES DISABLED ON)\n"}},
      .deleting = {{"CMakeLists.txt", head + doubles}}};
}

}  // namespace

std::vector<Project> sample_projects() { return {pytest_project(), node_project(), ctest_project()}; }

}  // namespace warrant::test
