// The language itself. In cases/, each line of source is followed by ";=> " and what it must print,
// or "error". Except in own.clj, Clojure 1.11.1 gave those answers.
#include <map>
#include <random>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "lang/lisp/layout.h"
#include "lang/lisp/library/library.h"
#include "lang/lisp/repl/session.h"
#include "support/results.h"
#include "support/scratch.h"

namespace warrant::lang::lisp {
namespace {

class NoOutside final : public machine::Effects {
 public:
  Result<Json> perform(std::string_view /*effect*/, std::string_view operation, const Json& /*arguments*/) override {
    return fail("no {} here", operation);
  }
};

class Lisp {
 public:
  // What the source prints as, or the whole error.
  std::string operator()(std::string_view source) {
    const JsonObject reply = session_.evaluate({std::string(source)});
    return reply.contains("error") ? "error " + to_json(reply.at("error"))
                                   : std::string(reply.at("result").at("printed").as_string());
  }

 private:
  NoOutside outside_;
  Session session_{outside_, {.limits = {.depth = 10'000}}};
};

class Cases : public testing::TestWithParam<const char*> {};

TEST_P(Cases, PrintWhatTheyShould) {
  const std::string text = test::must(read_file(test::source_path(fmt::format("tests/lisp/cases/{}.clj", GetParam()))));
  const std::vector<std::string_view> lines = split_lines(text);
  ASSERT_GT(lines.size(), 1U);
  Lisp lisp;
  for (std::size_t i = 0; i + 1 < lines.size(); i += 2) {
    const std::string actual = lisp(lines[i]);
    const std::string_view expected = lines[i + 1].substr(4);
    EXPECT_EQ(expected == "error" ? actual.substr(0, expected.size()) : actual, expected) << lines[i];
  }
}

INSTANTIATE_TEST_SUITE_P(Lisp, Cases,
                         testing::Values("forms", "sequences", "collections", "types", "text", "edges", "strictness",
                                         "own"),
                         [](const auto& each) { return std::string(each.param); });

// Each on its own, since a definition that is needed to compile itself fails only if it comes first.
TEST(Library, EveryDefinitionCompilesInAFreshSession) {
  for (const LibraryModule& module : library_modules()) {
    for (const auto& [name, entry] : module.entries) {
      if (entry.builtin != nullptr) continue;
      EXPECT_EQ(Lisp()(fmt::format("(do @(var {}/{}) :compiled)", module.name, name)), ":compiled") << name;
    }
  }
}

TEST(Library, EveryNameIsDocumented) {
  Lisp lisp;
  EXPECT_EQ(lisp("(< 700 (count (apropos)))"), "true");
  EXPECT_EQ(lisp("(remove (fn [name] (seq (:doc (doc name)))) (apropos))"), "()");
}

TEST(Layout, KeepsTheFormsAndIsStable) {
  for (const char* name : {"forms", "text", "types"}) {
    const std::string text = test::must(read_file(test::source_path(fmt::format("tests/lisp/cases/{}.clj", name))));
    const std::string broken = replace_all(text, ") (", ")\n   (");
    const std::string once = lay_out(SourceFile(name, broken)).value_or("failed");
    EXPECT_EQ(join(split_words(once), ""), join(split_words(broken), ""));
    EXPECT_EQ(lay_out(SourceFile(name, once)).value_or("failed"), once);
  }
}

// Old versions are kept and compared at the end, which shows that none was changed in place.
TEST(Collections, AgreeWithAModelAfterRandomEdits) {
  for (const char* empty : {"{}", "(sorted-map)"}) {
    Lisp lisp;
    lisp(fmt::format("(def versions [{}])", empty));
    std::mt19937 random(1);
    std::map<unsigned, unsigned> model;
    std::vector<std::string> expected{"{}"};
    for (int version = 0; version < 20; ++version) {
      std::string edits;
      for (int edit = 0; edit < 100; ++edit) {
        const auto key = static_cast<unsigned>(random() % 400);
        const auto value = static_cast<unsigned>(random() % 3);
        model[key] = value;
        if (value == 0) model.erase(key);
        edits += value == 0 ? fmt::format("(dissoc {})", key) : fmt::format("(into {{{} {}}})", key, value);
      }
      lisp(fmt::format("(def versions (conj versions (-> (peek versions) {})))", edits));
      std::vector<std::string> entries;
      entries.reserve(model.size());
      for (const auto& [key, value] : model) entries.push_back(fmt::format("{} {}", key, value));
      expected.push_back("{" + join(entries, ", ") + "}");
    }
    EXPECT_EQ(lisp("(mapv #(into (sorted-map) %) versions)"), "[" + join(expected, " ") + "]");
  }
}

}  // namespace
}  // namespace warrant::lang::lisp
