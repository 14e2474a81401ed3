// The cache, reloading, and versions kept for the record.
#include <fstream>
#include <future>

#include "base/text.h"
#include "knowledge/contents.h"
#include "knowledge/known.h"
#include "knowledge/limits.h"
#include "knowledge/live_knowledge.h"
#include "knowledge/stored/erasure.h"
#include "knowledge/stored/pack.h"
#include "knowledge/stored/pieces.h"
#include "support/scratch.h"

namespace warrant::knowledge {
namespace {

class Cached : public testing::Test {
 protected:
  void write(std::string_view capital) {
    const std::string padding = "#" + std::string(1 << 20, '-') + "\n";  // Small sources are not cached.
    scratch.write("kb/world.ttl", fmt::format("{}{}:capital owl:inverseOf :capitalOf .\n:France :capital :{} .",
                                              padding, kPrefixLine, capital));
    scratch.write("kb/shop.csv", "Product,Price\nTent,310\nLamp,49\nTotal,359\n");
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
  EXPECT_THAT(first->warnings(), Not(IsEmpty()));
  EXPECT_TRUE(std::ranges::equal(second->warnings(), first->warnings()));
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

TEST(Reloading, ABadFileLeavesTheOldKnowledgeStaleUntilItIsMended) {
  const test::Scratch scratch;
  const auto live = must(LiveKnowledge::open({scratch.write("t.csv", "Product,Price\nTent,310\n")}));
  const KnowledgePtr before = live->current();
  EXPECT_FALSE(must(live->refresh()));
  scratch.write("t.csv", "Product,Price\nTent,\"290\n");
  EXPECT_THAT(error_of(live->refresh()), HasSubstr("t.csv: line 2"));
  std::filesystem::remove(scratch / "t.csv");
  EXPECT_THAT(error_of(live->refresh()), HasSubstr("No such file"));
  EXPECT_EQ(live->current()->version(), before->version());
  EXPECT_THAT(live->current()->stale_files(), ElementsAre("t.csv"));
  scratch.write("t.csv", "Product,Price\nTent,290\n");
  EXPECT_TRUE(must(live->refresh()));
  EXPECT_THAT(facts_of(live->current()), ElementsAre("Tent, Price, 290"));
  EXPECT_FALSE(live->is_stale());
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
  Packed packed = must(pack(*first));
  const KnowledgePtr again = must(unpack(packed));
  EXPECT_EQ(again->version(), first->version());
  EXPECT_THAT(facts_of(again), ElementsAre("Rent, Due, 2024-02-01"));
  packed.pieces[0].pop_back();
  EXPECT_THAT(error_of(unpack(packed)), HasSubstr("damaged"));
}

TEST(Versions, ASelectedTableIsStoredAsItWasRead) {
  const KnowledgePtr first = known("shop.json?table=products", R"({"users": [{"name": "Ada"}], "currency": "EUR",
      "products": [{"name": "Tent", "price": 1.250,
                    "tags": ["light",
                             "green"]},
                   {"name": "Lamp", "stock": 3}], "has_more": true})");
  const KnowledgePtr again = must(unpack(must(pack(*first))));
  EXPECT_EQ(facts_of(again), facts_of(first));
  EXPECT_EQ(place_of(again, "Tent", "tags"), place_of(first, "Tent", "tags"));
  EXPECT_EQ(again->tables()[0].complete, first->tables()[0].complete);
}

TEST(Versions, AnEditChangesOnlyThePiecesThatItTouches) {
  const auto pieces_of = [](const std::string& text) {
    Sources sources;
    must(sources.add_from_memory("t.csv", text));
    const std::vector<std::string> pieces = pack_sources(sources).pieces;
    return std::set(pieces.begin(), pieces.end());
  };
  std::string text = "Product,Price\n";
  for (int i = 0; i < 40'000; ++i) text += fmt::format("Item {},{}\n", i, i * 7919 % 1000);
  const std::set<std::string> before = pieces_of(text);
  EXPECT_GT(before.size(), 10U);
  for (const std::size_t place : {std::size_t{20}, text.size() / 2, text.size()}) {
    std::set<std::string> added = pieces_of(std::string(text).insert(place, "Tent,310\n"));
    std::erase_if(added, [&](const std::string& piece) { return before.contains(piece); });
    EXPECT_EQ(added.size(), 1U);
  }
}

TEST(Versions, AnErasedRowLeavesTheOthersOnTheirLines) {
  for (const auto& [name, text] : {std::pair("t.csv", "Name,City\n\"Zoe\",\"Bremen\nNord\"\nAda,London\n"),
                                   std::pair("t.json",
                                             "[{\"Name\": \"Zoe\",\n\n\"City\": \"Bremen\"},\n"
                                             "{\"Name\": \"Ada\", \"City\": \"London\"}]")}) {
    const Packed packed = must(pack(*known(name, text)));
    const auto piece = [&](const Digest&) { return std::make_shared<const std::string>(packed.pieces[0]); };
    const auto redacted = must(without_text(packed.manifest, piece, [](auto row) { return contains(row, "Zoe"); }));
    const KnowledgePtr rest = must(unpack(redacted.value().packed));
    EXPECT_THAT(facts_of(rest), ElementsAre("Ada, City, London"));
    EXPECT_EQ(place_of(rest, "Ada", "City"), fmt::format("{}, line 4", name));
  }
}

std::string stored_text(const Packed& packed) {
  std::string text;
  for (const std::string& piece : packed.pieces) must(append_piece(text, piece));
  return text;
}

TEST(Versions, APrivateColumnIsNotStoredAndTheRestIsTheSame) {
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {"t.csv",
            "Sales, in thousands\n\nName;Cost;Revenue (EUR)\nTent;4171;1.250,5\nLamp;2;3\nTotal;4173;1.253,5\n"},
           {"t.csv", "Name,Attribute,Value\nTent,Cost,4171\nTent,Colour,green\nLamp,Colour,red\n"},
           {"t.json", R"({"has_more": true, "data": [{"object": "order", "id": "o_1", "currency": "usd", "amount": 1500,
              "cost": 4171, "items": [{"cost": 4171}, {"name": "Tent"}]}, {"id": "o_2", "items": [{"name": "Lamp"}]}]})"},
           {"t.yaml", "- name: Tent\n  cost: 4171 # secret\n  tags: [light, green]\n"},
           {"t.md", "# Shop\n\nPost is free.\n\n| Name | Cost | Price |\n|---|---|---|\n| Tent | 4171 | $310 |\n"}}) {
    Sources sources;
    must(sources.add_from_memory(name, text));
    const KnowledgePtr first = must(load_sources(sources, {.column_rules = {{.header = "cost", .is_private = true}}}));
    const Packed packed = must(pack(*first));
    EXPECT_THAT(stored_text(packed), Not(HasSubstr("417"))) << text;
    const KnowledgePtr again = must(unpack(packed));
    EXPECT_EQ(facts_of(again), facts_of(first)) << text;
    EXPECT_EQ(outline_of(again), outline_of(first)) << text;
    EXPECT_EQ(again->sentences().size(), first->sentences().size()) << text;
  }
}

TEST(Versions, AnErasedRecordLeavesNestedRowsWithTheirParents) {
  const Packed packed = must(pack(*known(
      "people.yaml", "- name: Zoe\n  pets:\n  - name: Rex\n- name: Ada\n  pets:\n  - name: Zoe II\n  - name: Tom\n")));
  const auto piece = [&](const Digest&) { return std::make_shared<const std::string>(packed.pieces[0]); };
  const auto redacted = must(without_text(packed.manifest, piece, [](auto row) { return contains(row, "Zoe"); }));
  EXPECT_THAT(stored_text(redacted.value().packed), Not(HasSubstr("Zoe")));
  EXPECT_THAT(facts_of(must(unpack(redacted.value().packed))), ElementsAre(testing::MatchesRegex("Tom, .*, Ada")));
}

TEST(Reloading, AFileThatLostItsEndIsPartialUntilItIsBackOrHasKeptStill) {
  const test::Scratch scratch;
  const Path file = scratch.write("t.csv", "Product,Price\nTent,310\nLamp,49\nStove,60\nPack,145\n");
  const auto live = must(LiveKnowledge::open({file}));
  const auto is_complete_after = [&](std::string_view text, std::ios::openmode mode = std::ios::out) {
    std::ofstream(file, mode) << text;
    must(live->refresh());
    return live->current()->tables()[0].complete;
  };
  EXPECT_FALSE(is_complete_after("Product,Price\nTent,350\n"));
  EXPECT_THAT(facts_of(live->current()), ElementsAre("Tent, Price, 350"));
  EXPECT_FALSE(must(unpack(must(pack(*live->current()))))->tables()[0].complete);
  EXPECT_FALSE(must(live->refresh()));
  EXPECT_FALSE(is_complete_after("Lamp,49\n", std::ios::app));
  EXPECT_TRUE(is_complete_after("Stove,60\nPack,145\n", std::ios::app));
  EXPECT_TRUE(is_complete_after("Product,Price\nTent,350\nStove,60\nPack,145\n"));
  EXPECT_FALSE(is_complete_after("Product,Price\nTent,350\nStove,60\n"));
  last_write_time(file, last_write_time(file) - std::chrono::seconds(kShortenedFileWait.value + 1));
  EXPECT_TRUE(is_complete_after("", std::ios::app));
}

TEST(Reloading, TheStartOfADocumentDoesNotStandForIt) {
  const test::Scratch scratch;
  const Path file = scratch.write("p.md", "Post is free.\nThis holds only in Wales.\n");
  const auto live = must(LiveKnowledge::open({file}));
  std::ofstream(file) << "Post is free.\n";
  EXPECT_THAT(error_of(live->refresh()), HasSubstr("shortened-file-wait"));
  scratch.write("p.md", "Post is free.\n");
  must(live->refresh());
  EXPECT_FALSE(live->is_stale());
}

TEST(Versions, OneSourceCanBeAskedAlone) {
  const KnowledgePtr both = known({{"shop=a.csv", "Product,Price\nTent,310\n"}, {"b.csv", "Product,Price\nLamp,49\n"}});
  EXPECT_THAT(facts_of(must(both->only("shop"))), ElementsAre("Tent, Price, 310"));
  EXPECT_THAT(error_of(both->only("bbc")), HasSubstr("-k bbc=FILE"));
}

}  // namespace
}  // namespace warrant::knowledge
