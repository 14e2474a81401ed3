// Knowledge from a few lines of text, with the formulas that are asked of it.
#pragma once

#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "base/json.h"
#include "base/text.h"
#include "claims/evaluation/judge.h"
#include "claims/formula/formula_json.h"
#include "claims/formula/plain_words.h"
#include "claims/verifier.h"
#include "knowledge/load.h"
#include "support/results.h"

namespace warrant::claims {

// JSON with apostrophes for quotation marks.
inline Json formula_json_of(std::string_view text) { return test::must(parse_json(replace_all(text, "'", "\""))); }

class FormulaFixture {
 public:
  static constexpr knowledge::Date kToday{2026, 3, 15};

  explicit FormulaFixture(std::initializer_list<knowledge::MemoryFile> files, std::string_view dictionary = {})
      : verifier(test::must(knowledge::load_from_memory(files)), dictionary_from(dictionary)) {}

  // In JSON if it starts with a brace, and otherwise in plain words.
  [[nodiscard]] Formula read(std::string_view text) const {
    if (text.starts_with('{')) return test::must(formula_from_json(verifier.catalog(), formula_json_of(text)));
    std::optional<Formula> claim = read_plain_words(verifier.catalog(), text);
    if (!claim) throw std::runtime_error("not plain words: " + std::string(text));
    return std::move(*claim);
  }

  [[nodiscard]] Judgement judge(const Formula& claim) const {
    Circumstances circumstances{.now = kToday};
    return test::must(verifier.evaluator().judge(claim, circumstances));
  }
  [[nodiscard]] Part part(std::string_view text) const { return judge(read(text)).part; }

  void expect(PartStatus status, const std::string& text) const {
    const Part judged = part(text);
    EXPECT_EQ(name_of(judged.status), name_of(status)) << text << "\n" << judged.detail;
    EXPECT_EQ(judged.detail.empty(), judged.status == PartStatus::kGrounded) << text;
  }

  // `opening` followed by each of the endings.
  using Endings = std::initializer_list<std::string_view>;
  void check(std::string_view opening, Endings holds, Endings fails, Endings unknown = {},
             Endings ambiguous = {}) const {
    for (const auto& [status, endings] :
         {std::pair(PartStatus::kGrounded, holds), std::pair(PartStatus::kContradicted, fails),
          std::pair(PartStatus::kUnknown, unknown), std::pair(PartStatus::kAmbiguous, ambiguous)}) {
      for (const std::string_view ending : endings) expect(status, std::string(opening) + " " + std::string(ending));
    }
  }

  Verifier verifier;

 private:
  static Phrasings dictionary_from(std::string_view lines) {
    Phrasings phrasings;
    test::must(phrasings.parse(lines, "dictionary.txt"));
    return phrasings;
  }
};

inline const FormulaFixture& shop_fixture() {
  static const FormulaFixture kShop({
      {"products.csv", R"(Product,Category,Price (USD),Weight (kg),Released,In stock,Languages,Gate,Grade,Depth
Summit Tent,Outdoor,310.00,2.34,2022-04-01,no,English; French,B12,A-,40
Cobalt Kettle,Kitchen,34.50,0.9,2021-11-02,yes,German,B14,A,12
Nimbus Blender,Kitchen,1249.00,6.8,2024-06-30,yes,English,C1,B,20
Café Press,Kitchen,34.50,,2019-05-20,yes,French,C2,B,9
)"},
      {"customers.csv", "customer_id,name,city\nC1,Maren Okafor,Oslo\nC2,Jon Berg,Madrid\nC3,Ada Lind,Oslo\n"},
      {"orders.csv", R"(order_id,customer_id,total (USD),status,placed,delivered
1001,C1,20.10,cancelled,2026-01-05,
1002,C1,0.20,shipped,2026-01-31,2026-02-14
1003,C2,99.99,shipped,2023-04-01,2026-03-01
)"},
      {"sales.csv", R"(region,quarter,revenue (USD),margin (%)
North,Q1,443267,30.5
South,Q1,1141733,28
North,Q4,500000,33
South,Q4,1225000,28
)"},
  });
  return kShop;
}

}  // namespace warrant::claims
