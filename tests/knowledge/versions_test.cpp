// The cache, reloading, and versions kept for the record.
#include <future>

#include "knowledge/known.h"
#include "knowledge/live_knowledge.h"
#include "support/scratch.h"

namespace warrant::knowledge {
namespace {

class Cached : public testing::Test {
 protected:
  void write(std::string_view capital) {
    const std::string padding = "#" + std::string(1 << 20, '-') + "\n";  // Small sources are not cached.
    scratch.write("kb/world.ttl", fmt::format("{}{}:capital owl:inverseOf :capitalOf .\n:France :capital :{} .",
                                              padding, kPrefixLine, capital));
    scratch.write("kb/shop.csv", "Product,Price\nTent,310\nTent,290\n");
    scratch.write("kb/policy.md", "# Returns\nRefunds take five days.");
    scratch.write("kb/shop.rules", "dear(P) :- price(P, X), X > 300.");
  }

  KnowledgePtr start() {
    was_read = false;
    const auto progress = [&](std::string_view stage, auto, auto) { was_read = was_read || stage == "reading"; };
    return must(load({scratch / "kb"}, {scratch / "cache", progress}));
  }

  test::Scratch scratch;
  bool was_read = false;
};

TEST_F(Cached, ASecondStartReadsNoSourceAndKnowsTheSame) {
  write("Paris");
  const KnowledgePtr first = start();
  EXPECT_TRUE(was_read);
  const KnowledgePtr second = start();
  EXPECT_FALSE(was_read);
  EXPECT_EQ(facts_of(second), facts_of(first));
  EXPECT_EQ(second->version(), first->version());
  EXPECT_THAT(second->warnings(), ElementsAre(first->warnings()[0]));
  EXPECT_EQ(place_of(second, "France", "capital"), "world.ttl, line 3");
  EXPECT_TRUE(second->find_quote("Refunds take five days."));
  EXPECT_EQ(second->explain(second->find(triple(second, "Tent", "a", "dear")).value()).steps.back().rule,
            "shop.rules:1");
}

TEST_F(Cached, AChangeOfTheSameSizeIsSeen) {
  write("Paris");
  start();
  write("Vichy");
  EXPECT_THAT(facts_of(start()), Contains("France, capital, Vichy"));
}

TEST_F(Cached, ADamagedIndexIsRebuilt) {
  write("Paris");
  const std::set<std::string> expected = facts_of(start());
  const Path index = std::filesystem::directory_iterator(scratch / "cache")->path();
  const std::string good = must(read_file(index));
  std::vector<std::string> damaged = {"", good.substr(0, good.size() / 2), good + "x"};
  for (std::size_t place = 0; place < good.size(); place += good.size() / 7) damaged.emplace_back(good)[place] ^= 1;
  for (const std::string& bytes : damaged) {
    must(write_file(index, bytes));
    EXPECT_EQ(facts_of(start()), expected);
    EXPECT_TRUE(was_read);
  }
  start();
  EXPECT_FALSE(was_read);
}

TEST_F(Cached, AFolderThatCannotHoldItCostsOnlyAWarning) {
  write("Paris");
  scratch.write("cache", "a file");
  EXPECT_THAT(start()->warnings(), Contains(HasSubstr("could not be cached")));
}

TEST(Reloading, ABadFileKeepsTheOldKnowledgeUntilItIsMended) {
  const test::Scratch scratch;
  const auto live = must(LiveKnowledge::open({scratch.write("t.csv", "Product,Price\nTent,310\n")}));
  const KnowledgePtr before = live->current();
  EXPECT_FALSE(must(live->refresh()));
  scratch.write("t.csv", "Product,Price\nTent,\"290\n");
  EXPECT_THAT(error_of(live->refresh()), HasSubstr("t.csv, line 2"));
  std::filesystem::remove(scratch / "t.csv");
  EXPECT_THAT(error_of(live->refresh()), HasSubstr("No such file"));
  EXPECT_EQ(live->current(), before);
  scratch.write("t.csv", "Product,Price\nTent,290\n");
  EXPECT_TRUE(must(live->refresh()));
  EXPECT_THAT(facts_of(live->current()), ElementsAre("Tent, Price, 290"));
  EXPECT_THAT(facts_of(before), ElementsAre("Tent, Price, 310"));
}

TEST(Reloading, AWatcherSeesANewFileInAFolder) {
  const test::Scratch scratch;
  scratch.write("kb/a.csv", "Product,Price\nTent,310\n");
  std::promise<KnowledgePtr> reloaded;
  const auto live = must(LiveKnowledge::open({scratch / "kb"}));
  live->on_reload([&](const Result<KnowledgePtr>& loaded) { reloaded.set_value(loaded.value()); });
  live->watch(std::chrono::milliseconds(10));
  std::filesystem::rename(scratch.write("b.csv", "Product,Price\nLamp,49\n"), scratch / "kb/b.csv");
  EXPECT_THAT(facts_of(reloaded.get_future().get()), ElementsAre("Lamp, Price, 49", "Tent, Price, 310"));
}

TEST(Versions, APackedVersionOutlivesItsFiles) {
  const test::Scratch scratch;
  const KnowledgePtr first =
      must(load({"bills=" + scratch.write("t.csv", "Name,Due\nRent,01/02/2024\n").native() + "?dates=dmy"}));
  scratch.write("t.csv", "gone");
  const std::string packed = must(pack(*first));
  const KnowledgePtr again = must(unpack(packed));
  EXPECT_EQ(again->version(), first->version());
  EXPECT_THAT(facts_of(again), ElementsAre("Rent, Due, 2024-02-01"));
  EXPECT_THAT(error_of(unpack(packed.substr(0, packed.size() - 5))), HasSubstr("damaged"));
}

TEST(Versions, OneSourceCanBeAskedAlone) {
  const KnowledgePtr both = known({{"shop=a.csv", "Product,Price\nTent,310\n"}, {"b.csv", "Product,Price\nLamp,49\n"}});
  EXPECT_THAT(facts_of(must(both->only("shop"))), ElementsAre("Tent, Price, 310"));
  EXPECT_THAT(error_of(both->only("bbc")), HasSubstr("-k bbc=FILE"));
}

}  // namespace
}  // namespace warrant::knowledge
