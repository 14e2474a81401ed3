// Generated tables and formulas: against SQLite, against the same tables with their gaps filled, and back from words.
#include <sqlite3.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "claims/formula/value_text.h"
#include "formula_fixture.h"
#include "support/scratch.h"

namespace warrant::claims {
namespace {

using test::must;

constexpr auto kHues = std::to_array<std::string_view>({"Crimson", "Teal", "Salt and Pepper", "St. Tropez"});
constexpr std::size_t kMakers = 3;

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  int below(std::size_t count) { return static_cast<int>(engine_() % count); }
  std::string_view among(std::initializer_list<std::string_view> choices) {
    return choices.begin()[below(choices.size())];
  }

 private:
  std::mt19937 engine_;
};

// One cell in `gaps` is left empty, or none if that is zero. The same seed gives the same values either way.
struct Stock {
  Stock(unsigned seed, int rows, int gaps) {
    Dice dice(seed);
    Dice holes(seed + 1);
    for (int row = 0; row < rows; ++row) {
      const int cents = 25 * dice.below(40);
      std::array<std::string, 4> cells{
          std::string(kHues.at(row < 4 ? row : dice.below(kHues.size()))), std::to_string(dice.below(9) - 2),
          fmt::format("{}.{:02}", cents / 100, cents % 100), fmt::format("2025-03-{:02}", 1 + dice.below(28))};
      std::vector<std::string> quoted;
      for (std::string& cell : cells) {
        if (row >= 4 && gaps != 0 && holes.below(gaps) == 0) cell.clear();
        quoted.push_back(cell.empty() ? "NULL" : fmt::format("'{}'", cell));
      }
      const int maker = dice.below(kMakers);
      csv += fmt::format("Part {},{},M{}\n", row, join(cells, ","), maker);
      sql += fmt::format("INSERT INTO parts VALUES ('Part {}', {}, 'M{}');", row, join(quoted, ","), maker);
    }
  }

  [[nodiscard]] FormulaFixture fixture() const {
    return FormulaFixture({{"parts.csv", csv}, {"makers.csv", "maker_id,town\nM0,Oslo\nM1,Madrid\nM2,Oslo\n"}});
  }

  std::string csv = "part,hue,stock,price (USD),made,maker_id\n";
  std::string sql =
      "CREATE TABLE parts (part TEXT, hue TEXT, stock INTEGER, price REAL, made TEXT, maker_id TEXT);"
      "CREATE TABLE makers (maker_id TEXT, town TEXT);"
      "INSERT INTO makers VALUES ('M0', 'Oslo'), ('M1', 'Madrid'), ('M2', 'Oslo');";
};

class Oracle {
 public:
  explicit Oracle(const std::string& script) {
    sqlite3* opened = nullptr;
    sqlite3_open(":memory:", &opened);
    database_.reset(opened);
    EXPECT_EQ(sqlite3_exec(opened, script.c_str(), nullptr, nullptr, nullptr), SQLITE_OK);
  }

  [[nodiscard]] std::optional<double> number(const std::string& query) const {
    sqlite3_stmt* statement = nullptr;
    EXPECT_EQ(sqlite3_prepare_v2(database_.get(), query.c_str(), -1, &statement, nullptr), SQLITE_OK) << query;
    std::optional<double> found;
    if (sqlite3_step(statement) == SQLITE_ROW && sqlite3_column_type(statement, 0) != SQLITE_NULL)
      found = sqlite3_column_double(statement, 0);
    sqlite3_finalize(statement);
    return found;
  }

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_{nullptr, sqlite3_close};
};

// The same thing in both languages. SQL's NULL is our unknown.
struct Twin {
  std::string json;
  std::string sql;
};

class TwinMaker {
 public:
  explicit TwinMaker(unsigned seed, bool with_filled = true) : dice_(seed), with_filled_(with_filled) {}

  Twin amount() {
    const int kind = dice_.below(4);
    if (kind == 0) return {"{'product':[{'cell':'stock'},{'cell':'price'}]}", "stock * price"};
    if (kind == 1) return {"{'absolute':{'difference':[{'cell':'stock'},3]}}", "abs(stock - 3)"};
    return kind == 2 ? Twin{"{'cell':'stock'}", "stock"} : Twin{"{'cell':'price'}", "price"};
  }

  Twin condition(int depth = 2) {
    const int kind = dice_.below(depth == 0 ? 5 : 8);
    if (kind == 0) {
      const std::string_view hue = kHues.at(dice_.below(kHues.size()));
      return {fmt::format("{{'is':[{{'cell':'hue'}},'{}']}}", hue), fmt::format("hue = '{}'", hue)};
    }
    if (kind == 1) {
      const std::string day = fmt::format("'2025-03-{:02}'", 1 + dice_.below(28));
      return compared({"{'cell':'made'}", "made"}, {day, day});
    }
    if (kind == 2 && with_filled_) return {"{'filled':{'cell':'stock'}}", "stock IS NOT NULL"};
    if (kind == 3) {
      return {"{'is':[{'cell':['town',{'join':'maker_id'}]},'Oslo']}",
              "maker_id IN (SELECT maker_id FROM makers WHERE town = 'Oslo')"};
    }
    if (kind <= 4) return compared(amount(), {small(), {}});
    const Twin one = condition(depth - 1);
    if (kind == 5) return {fmt::format("{{'not':{}}}", one.json), fmt::format("NOT ({})", one.sql)};
    const Twin other = condition(depth - 1);
    const std::string_view joint = kind == 6 ? "and" : "or";
    return {fmt::format("{{'{}':[{},{}]}}", joint, one.json, other.json),
            fmt::format("({}) {} ({})", one.sql, joint, other.sql)};
  }

  // A value of the whole table, which SQL makes NULL wherever an empty cell bears on it.
  Twin total() {
    const Twin where = condition();
    const Twin each = amount();
    const std::string rows = fmt::format("{{'filter':['parts',{}]}}", where.json);
    const std::string from = fmt::format("FROM parts WHERE {}", where.sql);
    const auto unless_open = [&](const std::string& query, std::string_view needed) {
      return fmt::format(
          "SELECT ({0}) WHERE NOT EXISTS (SELECT 1 FROM parts WHERE ({1}) IS NULL OR (({1}) AND ({2}) IS NULL))", query,
          where.sql, needed);
    };
    switch (dice_.below(6)) {
      case 0:
        return {fmt::format("{{'count':{}}}", rows), unless_open("SELECT count(*) " + from, "1")};
      case 1:
        return {fmt::format("{{'sum':[{},{}]}}", rows, each.json),
                unless_open(fmt::format("SELECT sum({}) {}", each.sql, from), each.sql)};
      case 2:
        return {fmt::format("{{'mean':[{},{}]}}", rows, each.json),
                unless_open(fmt::format("SELECT avg({}) {}", each.sql, from), each.sql)};
      case 3:
        return {fmt::format("{{'median':[{},{}]}}", rows, each.json),
                unless_open(
                    fmt::format(
                        "SELECT avg(v) FROM (SELECT {0} v, row_number() OVER (ORDER BY {0}) i, count(*) OVER () n {1}) "
                        "WHERE i IN ((n + 1) / 2, (n + 2) / 2)",
                        each.sql, from),
                    each.sql)};
      case 4:
        return {
            fmt::format("{{'count':{{'filter':['parts',{{'above':[{0},{{'mean':[{1},{0}]}}]}}]}}}}", each.json, rows),
            unless_open(
                fmt::format(
                    "SELECT CASE WHEN count(*) = count({0}) THEN sum({0} > (SELECT avg({0}) {1})) END FROM parts",
                    each.sql, from),
                each.sql)};
      default:
        return {fmt::format("{{'sum':['makers',{{'count':{{'filter':[{{'referring':'parts.maker_id'}},{}]}}}}]}}",
                            where.json),
                unless_open("SELECT count(*) " + from, "1")};
    }
  }

  // The same for a table with no empty cell.
  Twin ordered() {
    const Twin where = condition(1);
    const Twin each = amount();
    const std::string rows = fmt::format("{{'filter':['parts',{}]}}", where.json);
    const bool up = dice_.below(2) == 0;
    const std::string ranks = fmt::format(
        "(SELECT part, rank() OVER (ORDER BY {0} {1}) place, count(*) OVER (PARTITION BY {0}) level "
        "FROM parts WHERE {2})",
        each.sql, up ? "ASC" : "DESC", where.sql);
    const int number = 1 + dice_.below(5);
    switch (dice_.below(4)) {
      case 0:
        return {fmt::format("{{'count':{{'{}':[{},{},{}]}}}}", up ? "bottom" : "top", rows, each.json, number),
                fmt::format("SELECT count(*) FROM {} WHERE place <= {}", ranks, number)};
      case 1:
        return {fmt::format("{{'{}':[{},{},{{'is':[{{'self':[]}},'Part {}']}}]}}", up ? "rank_up" : "rank", rows,
                            each.json, number),
                fmt::format("SELECT place FROM {} WHERE part = 'Part {}' AND level = 1", ranks, number)};
      case 2:
        return {fmt::format("{{'count':{{'group':['stock',{}]}}}}", rows),
                "SELECT count(DISTINCT stock) FROM parts WHERE " + where.sql};
      default:
        return {fmt::format("{{'{}':[{{'group':['hue',{}]}},{{'sum':[{{'members':[]}},{}]}}]}}", up ? "min" : "max",
                            rows, each.json),
                fmt::format("SELECT {}(v) FROM (SELECT sum({}) v FROM parts WHERE {} GROUP BY hue)", up ? "min" : "max",
                            each.sql, where.sql)};
    }
  }

  // Any claim at all, in JSON alone.
  std::string claim(int depth = 2) {
    const int kind = dice_.below(depth == 0 ? 3 : 6);
    if (kind == 0) return compared({value(depth), {}}, {dice_.below(3) == 0 ? value(depth) : small(), {}}).json;
    if (kind <= 2) {
      const std::string_view op = dice_.among({"every", "some", "the"});
      const std::string members = set(depth);
      const std::string name = fmt::format("{{'is':[{{'self':[]}},'Part {}']}}", dice_.below(6));
      return fmt::format("{{'{}':[{},{}]}}", op, members, kind == 1 ? condition(1).json : name);
    }
    const std::string one = claim(depth - 1);
    if (kind == 3) return fmt::format("{{'{}':{}}}", dice_.among({"not", "known"}), one);
    const std::string other = claim(depth - 1);
    return fmt::format("{{'{}':[{},{}{}]}}", kind == 4 ? "and" : "or", one, other,
                       dice_.among({"", ",{'some':'makers'}"}));
  }

 private:
  std::string small() { return std::to_string(dice_.below(8)); }

  Twin compared(const Twin& left, const Twin& right) {
    constexpr auto kSigns = std::to_array<std::pair<std::string_view, std::string_view>>(
        {{"below", "<"}, {"above", ">"}, {"at_most", "<="}, {"at_least", ">="}, {"is", "="}});
    // Money that was worked out may be rounded, which SQL does not allow.
    const auto [op, sign] = kSigns.at(dice_.below(kSigns.size() - (contains(left.sql, "*") ? 1 : 0)));
    return {fmt::format("{{'{}':[{},{}]}}", op, left.json, right.json),
            fmt::format("{} {} {}", left.sql, sign, right.sql.empty() ? right.json : right.sql)};
  }

  std::string set(int depth) {
    const int kind = dice_.below(depth <= 0 ? 3 : 7);
    if (kind == 0) return fmt::format("{{'named':'Part {}'}}", dice_.below(6));
    if (kind == 1) return "'parts'";
    if (kind == 2) return "{'referring':['parts.maker_id',{'filter':['makers',{'is':[{'cell':'town'},'Oslo']}]}]}";
    const std::string from = set(depth - 1);
    if (kind <= 4) return fmt::format("{{'filter':[{},{}]}}", from, condition(1).json);
    const std::string each = amount().json;
    return fmt::format("{{'{}':[{},{}{}]}}", kind == 5 ? "top" : "bottom", from, each, dice_.among({"", ",2"}));
  }

  std::string value(int depth) {
    const int kind = dice_.below(depth <= 0 ? 5 : 7);
    if (kind >= 5) {
      const std::string one = value(depth - 1);
      const std::string other = dice_.below(2) == 0 ? value(depth - 1) : small();
      return fmt::format("{{'{}':[{},{}]}}", dice_.among({"plus", "difference", "product", "ratio", "change", "share"}),
                         one, other);
    }
    const std::string from = set(depth);
    const std::string each = amount().json;
    if (kind == 0) return fmt::format("{{'count':{}}}", from);
    if (kind == 1)
      return fmt::format("{{'{}':[{},{}]}}", dice_.among({"sum", "mean", "median", "min", "max"}), from, each);
    if (kind == 2) return fmt::format("{{'cell':['stock',{}]}}", from);
    if (kind == 3)
      return fmt::format("{{'{}':[{},{},{{'is':[{{'self':[]}},'Part 2']}}]}}", dice_.among({"rank", "rank_up"}), from,
                         each);
    return fmt::format("{{'count':{{'top':[{{'group':['hue',{}]}},{{'count':{{'members':[]}}}}]}}}}", from);
  }

  Dice dice_;
  bool with_filled_;
};

// Short tables are looked up cell by cell, and long ones go through arrays and their index.
void expect_agreement_with_sqlite(int rows, int gaps, int formulas) {
  const Stock stock(rows + gaps, rows, gaps);
  const FormulaFixture fixture = stock.fixture();
  const Oracle oracle(stock.sql);
  TwinMaker maker(rows + gaps);
  int known = 0;
  for (int i = 0; i < formulas; ++i) {
    const Twin twin = gaps == 0 && i % 2 == 0 ? maker.ordered() : maker.total();
    Circumstances circumstances;
    const Computed computed = must(fixture.verifier.evaluator().compute(fixture.read(twin.json), circumstances));
    const std::optional<double> expected = oracle.number(twin.sql);
    ASSERT_EQ(computed.value.is_null(), !expected) << twin.json << "\n" << twin.sql << "\n" << computed.part.detail;
    if (!expected) continue;
    ++known;
    EXPECT_NEAR(computed.value.to_number<double>(), *expected, 0.0051) << twin.json;
    fixture.expect(PartStatus::kGrounded, computed.part.reading);

    const Twin each = maker.condition();
    const std::optional<double> all = oracle.number(
        fmt::format("SELECT CASE WHEN min({0}) = 0 THEN 0 WHEN count({0}) = count(*) THEN 1 END FROM parts", each.sql));
    fixture.expect(!all        ? PartStatus::kUnknown
                   : *all == 1 ? PartStatus::kGrounded
                               : PartStatus::kContradicted,
                   fmt::format("{{'every':['parts',{}]}}", each.json));
  }
  EXPECT_GT(known, formulas / 8);
}

TEST(FormulaProperties, AShortTableAgreesWithSqlite) { expect_agreement_with_sqlite(9, 0, 60); }
TEST(FormulaProperties, AShortTableWithGapsAgreesWithSqlite) { expect_agreement_with_sqlite(9, 7, 80); }
TEST(FormulaProperties, ALongTableAgreesWithSqlite) { expect_agreement_with_sqlite(140, 0, 24); }
TEST(FormulaProperties, ALongTableWithGapsAgreesWithSqlite) { expect_agreement_with_sqlite(140, 300, 30); }

TEST(FormulaProperties, WhatIsDecidedStaysSoWhenTheGapsAreFilled) {
  std::map<PartStatus, int> seen;
  for (unsigned seed = 0; seed < 3; ++seed) {
    const FormulaFixture holed = Stock(seed, 8, 5).fixture();
    const FormulaFixture whole = Stock(seed, 8, 0).fixture();
    TwinMaker maker(seed, false);
    for (int i = 0; i < 60; ++i) {
      const std::string claim = maker.claim(1);
      const PartStatus status = holed.part(claim).status;
      ++seen[status];
      if (status == PartStatus::kGrounded || status == PartStatus::kContradicted) whole.expect(status, claim);
    }
  }
  for (const PartStatus status : {PartStatus::kGrounded, PartStatus::kContradicted, PartStatus::kUnknown})
    EXPECT_GT(seen[status], 15);
}

TEST(FormulaProperties, JsonAndPlainWordsReadBack) {
  const FormulaFixture fixture = Stock(1, 6, 0).fixture();
  const Catalog& catalog = fixture.verifier.catalog();
  TwinMaker maker(1);
  for (int i = 0; i < 100; ++i) {
    const Formula claim = fixture.read(maker.claim());
    const Json json = formula_to_json(catalog, claim);
    EXPECT_EQ(formula_to_json(catalog, must(formula_from_json(catalog, json))), json);
    const std::string sentence = plain_sentence(catalog, claim);
    EXPECT_FALSE(contains(sentence, ". ")) << sentence;
    const std::optional<Formula> back = read_plain_words(catalog, sentence);
    ASSERT_TRUE(back) << sentence;
    EXPECT_EQ(warrant::to_json(formula_to_json(catalog, *back)), warrant::to_json(json)) << sentence;
  }
}

// Whatever a header or a cell holds, the sentence that gives its value reads back and holds.
void expect_sentences_for_cells(const Path& source, std::size_t rows) {
  const Verifier verifier(must(knowledge::load({source.string()})));
  const Catalog& catalog = verifier.catalog();
  const auto expect_sentence = [&](const Column& column, TermId thing) {
    Circumstances circumstances;
    const Formula named{.op = Op::kNamed, .table = column.table, .literal = {.terms = {thing}}};
    const Computed computed = must(verifier.evaluator().compute(formula(Op::kCell, &column, named), circumstances));
    if (computed.value.is_null()) return;
    const std::optional<Formula> back = read_plain_words(catalog, computed.part.reading);
    ASSERT_TRUE(back) << source << " " << column.name << " " << computed.value << ": " << computed.part.reading;
    const Part part = must(verifier.evaluator().judge(*back, circumstances)).part;
    EXPECT_EQ(part.status, PartStatus::kGrounded) << source << ": " << computed.part.reading << "\n" << part.detail;
  };
  for (const Table& table : catalog.tables()) {
    for (const TermId row : table.rows().first(std::min(rows, table.rows().size()))) {
      for (const Column& column : table.columns) expect_sentence(column, row);
    }
  }
  for (const Column& predicate : catalog.predicates()) {
    for (const knowledge::Fact& fact : catalog.knowledge().match({kAny, predicate.relation->id, kAny}, rows))
      expect_sentence(predicate, fact.subject);
  }
}

TEST(FormulaProperties, TheSentenceForAnyCellHolds) {
  for (const char* name : {"products.csv", "flights.csv", "releases.csv", "servers.csv", "staff.csv", "studio.ttl"})
    expect_sentences_for_cells(test::source_path("tests/claims/cases") / name, 3);
}

TEST(FormulaProperties, EverySpellingOfAValueReadsBack) {
  for (const std::string_view text : {"0",
                                      "2014",
                                      "2,014",
                                      "-3.50",
                                      "$1,249.00",
                                      "-$5",
                                      "1.18 million USD",
                                      "$540 thousand",
                                      "5 pounds",
                                      "8.8%",
                                      "2.3 kg",
                                      "60 km/h",
                                      "10 USD/month",
                                      "about 5",
                                      "just over 5 kg",
                                      "up to $9",
                                      "at most 3",
                                      "between $5 and $9",
                                      "2024-06-30",
                                      "2024-06",
                                      "June",
                                      "June 30",
                                      "day 15",
                                      "Monday",
                                      "Monday 2024-07-01",
                                      "01/02/2024",
                                      "09:30",
                                      "9:30",
                                      "10:30 am",
                                      "21:30:15",
                                      "01:00+1",
                                      "09:30 UTC-05:00",
                                      "2024-06-30T10:30 UTC",
                                      "before 2024",
                                      "after 17:00",
                                      "between 2024-01-01 and 2024-03-31"}) {
    const std::optional<StatedValue> value = read_stated(text);
    ASSERT_TRUE(value) << text;
    EXPECT_EQ(write_stated(*value), text);
  }
  for (const std::string_view text :
       {"", "12A", "555-1234", "1.2.10", "Q1", "day", "under", "25:00", "June 31", "5 apples"})
    EXPECT_FALSE(read_stated(text)) << text;
}

}  // namespace
}  // namespace warrant::claims
