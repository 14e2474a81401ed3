// Generated knowledge and sentences: what verifies stops verifying when anything that it says or rests on changes.
#include <algorithm>
#include <array>
#include <cstddef>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "claims/verifier.h"
#include "knowledge/load.h"
#include "support/results.h"

namespace warrant::claims {
namespace {

using test::must;

constexpr int kWorlds = 12;
constexpr std::size_t kThings = 6;

// {0} is the subject and {1} its value.
struct Pattern {
  std::string_view relation;
  std::string_view stated;
  std::string_view denied;
};

constexpr auto kPatterns = std::to_array<Pattern>({
    {"manufacturer", "{0} is made by {1}", "{0} is not made by {1}"},
    {"manufacturer", "{1} manufactures {0}", "{1} does not manufacture {0}"},
    {"owner", "{1} is the owner of {0}", "{1} isn't the owner of {0}"},
    {"owner", "{0}'s owner is {1}", "{0}'s owner is not {1}"},
    {"inspector", "{0} was inspected by {1}", "{0} was never inspected by {1}"},
    {"inspector", "{0} has {1} as its inspector", "{0} does not have {1} as its inspector"},
    {"successor", "{1} succeeded {0}", "it is not true that {1} succeeded {0}"},
    {"weight", "{0} weighs {1}", "{0} doesn't weigh {1}"},
    {"weight", "{0} has a weight of {1}", "{0} does not have a weight of {1}"},
    {"torque", "the torque of {0} is {1}", "the torque of {0} is not {1}"},
});
constexpr auto kRelations =
    std::to_array<std::string_view>({"manufacturer", "owner", "inspector", "successor", "weight", "torque"});
constexpr std::size_t kFirstNumeric = 4;

// Each thing has one value for each relation, and no two things have each other.
class World {
 public:
  World(unsigned seed, bool as_table) : random_(seed), as_table_(as_table) {
    while (names_.size() < kThings) {
      const std::string name = made_up_word() + " " + made_up_word();
      if (std::ranges::count(names_, name) == 0) names_.push_back(name);
    }
    for (std::size_t thing = 0; thing < kThings; ++thing) {
      std::vector<std::string>& row = cells_.emplace_back();
      for (std::size_t column = 0; column < kRelations.size(); ++column) {
        row.push_back(column < kFirstNumeric ? names_[(thing + 1 + pick(2)) % kThings] : std::to_string(3 + pick(900)));
      }
    }
  }

  std::size_t pick(std::size_t count) { return random_() % count; }
  [[nodiscard]] const std::string& name(std::size_t thing) const { return names_[thing % kThings]; }

  std::string& cell(std::size_t thing, std::string_view relation) {
    return cells_[thing][static_cast<std::size_t>(std::ranges::find(kRelations, relation) - kRelations.begin())];
  }

  // With the facts in a new order each time.
  Verifier verifier() {
    std::vector<std::string> lines;
    for (std::size_t thing = 0; thing < kThings; ++thing) {
      if (as_table_) lines.push_back(name(thing) + "," + join(cells_[thing], ","));
      for (std::size_t column = 0; column < kRelations.size() && !as_table_; ++column) {
        const std::string& value = cells_[thing][column];
        if (!value.empty())
          lines.push_back(fmt::format("{} {} {} .", iri(name(thing)), iri(kRelations.at(column)),
                                      column < kFirstNumeric ? iri(value) : value));
      }
    }
    std::ranges::shuffle(lines, random_);
    if (as_table_) lines.insert(lines.begin(), "name," + join(kRelations, ","));
    return Verifier(
        must(knowledge::load_from_memory({{as_table_ ? "things.csv" : "things.ttl", join(lines, "\n") + "\n"}})));
  }

 private:
  static std::string iri(std::string_view name) {
    return fmt::format("<http://example.org/{}>", replace_all(name, " ", "_"));
  }

  std::string made_up_word() {
    std::string word(1, std::string_view("BDKQVZ")[pick(6)]);
    for (int i = 0; i < 3; ++i) word += {std::string_view("aeiou")[pick(5)], std::string_view("klrvxz")[pick(6)]};
    return word;
  }

  std::mt19937 random_;
  bool as_table_;
  std::vector<std::string> names_;
  std::vector<std::vector<std::string>> cells_;
};

std::string clause(std::string_view pattern, std::string_view subject, std::string_view value) {
  return fmt::format(fmt::runtime(pattern), subject, value);
}

class Properties : public testing::TestWithParam<bool> {
 protected:
  // Calls `check` for a true clause of each pattern in each world.
  static void for_each_fact(const auto& check) {
    for (unsigned seed = 0; seed < kWorlds; ++seed) {
      World world(seed, GetParam());
      const Verifier verifier = world.verifier();
      for (const Pattern& pattern : kPatterns) {
        const std::size_t thing = world.pick(kThings);
        const std::string claim = clause(pattern.stated, world.name(thing), world.cell(thing, pattern.relation));
        SCOPED_TRACE(fmt::format("world {}: {}", seed, claim));
        ASSERT_TRUE(holds(verifier, claim));
        check(world, verifier, pattern, thing);
      }
    }
  }

  static bool holds(const Verifier& verifier, const std::string& claim) {
    return must(verifier.verify(claim + ".")).verified();
  }
};

TEST_P(Properties, ADenialOfWhatVerifiesIsAContradiction) {
  for_each_fact([](World& world, const Verifier& verifier, const Pattern& pattern, std::size_t thing) {
    EXPECT_EQ(
        must(verifier.verify(clause(pattern.denied, world.name(thing), world.cell(thing, pattern.relation)))).reason,
        Reason::kContradiction);
  });
}

TEST_P(Properties, SwappedRolesAndOtherValuesDoNotVerify) {
  for_each_fact([](World& world, const Verifier& verifier, const Pattern& pattern, std::size_t thing) {
    const std::string value = world.cell(thing, pattern.relation);
    const bool numeric = is_digit(value.front());
    EXPECT_FALSE(!numeric && holds(verifier, clause(pattern.stated, value, world.name(thing))));
    EXPECT_FALSE(holds(verifier, clause(pattern.stated, world.name(thing),
                                        numeric ? std::to_string(std::stoi(value) + 1) : world.name(thing + 3))));
  });
}

TEST_P(Properties, NothingVerifiesWithoutItsSupport) {
  for_each_fact([](World& world, const Verifier&, const Pattern& pattern, std::size_t thing) {
    const std::string value = std::exchange(world.cell(thing, pattern.relation), "");
    EXPECT_FALSE(holds(world.verifier(), clause(pattern.stated, world.name(thing), value)));
    world.cell(thing, pattern.relation) = value;
  });
}

TEST_P(Properties, OneFalseClauseOrStrayWordSpoilsAClaim) {
  for_each_fact([](World& world, const Verifier& verifier, const Pattern& pattern, std::size_t thing) {
    const std::string truth = clause(pattern.stated, world.name(thing), world.cell(thing, pattern.relation));
    const std::string other = clause("{} is owned by {}", world.name(thing), world.cell(thing, "owner"));
    const std::string falsehood = clause("{} is owned by {}", world.name(thing + 1), world.name(thing));
    for (const std::string_view joint : {". ", "; ", ", and ", ", but "}) {
      EXPECT_TRUE(holds(verifier, fmt::format("{}{}{}", truth, joint, other))) << joint;
      EXPECT_FALSE(holds(verifier, fmt::format("{}{}{}", truth, joint, falsehood))) << joint;
      EXPECT_FALSE(holds(verifier, fmt::format("{}{}{}", falsehood, joint, truth))) << joint;
    }
    for (const std::string_view stray : {"not", "never", "hardly", "falsely", "unless", "glorp"}) {
      std::vector<std::string_view> words = split_words(truth);
      words.insert(words.begin() + static_cast<std::ptrdiff_t>(world.pick(words.size() + 1)), stray);
      EXPECT_FALSE(holds(verifier, join(words, " "))) << join(words, " ");
    }
  });
}

TEST_P(Properties, TheOrderOfFactsNeverChangesAVerdict) {
  const auto outcome = [](const Verifier& verifier, const std::string& claim) {
    const Verdict verdict = must(verifier.verify(claim));
    std::string said = fmt::format("{} {} {}", name_of(verdict.reason), verdict.confidence, verdict.detail);
    for (const Part& part : verdict.parts) {
      if (part.status == PartStatus::kGrounded) said += fmt::format("; {} {}", part.negated, join(part.triple, " | "));
    }
    return said;
  };
  for_each_fact([&](World& world, const Verifier& verifier, const Pattern& pattern, std::size_t thing) {
    const Verifier reordered = world.verifier();
    for (const std::string& value : {world.cell(thing, pattern.relation), world.name(world.pick(kThings))}) {
      const std::string claim = clause(pattern.stated, world.name(thing), value);
      EXPECT_EQ(outcome(verifier, claim), outcome(reordered, claim));
    }
  });
}

// Whatever is made of them, the spans lie within the text.
TEST(WordSalad, AlwaysGetsAVerdict) {
  World world(1, true);
  const Verifier verifier = world.verifier();
  std::vector<std::string> words{world.name(0), world.name(1), world.name(2), world.cell(0, "weight")};
  for (const std::string_view word : split_words(
           "is are has not no and or but the a of by in with than which whose where there it its they both all only "
           "respectively owner owns made weighs heavier heaviest most things two , , : ( ) 's - ;")) {
    words.emplace_back(word);
  }
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    for (std::size_t left = 1 + world.pick(12); left > 0; --left)
      text += words[world.pick(world.pick(3) == 0 ? 4 : words.size())] + " ";
    for (const Part& part : must(verifier.verify(text)).parts)
      ASSERT_TRUE(part.span.begin <= part.span.end && part.span.end <= text.size()) << text;
  }
}

INSTANTIATE_TEST_SUITE_P(Knowledge, Properties, testing::Bool(),
                         [](const auto& run) { return run.param ? "Table" : "Graph"; });

}  // namespace
}  // namespace warrant::claims
