// Properties of the checker, the compiler, the formatter and the prover, on generated well-typed programs.
#include <array>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <random>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "ail/support.h"
#include "base/text.h"

namespace warrant::lang::ail {
namespace {

// A type is one letter: int, bool, string, list of int, Option[int], tuple, record, data type, function, float.
constexpr std::string_view kExactTypes = "IBSLOTRDF";
constexpr std::string_view kAllTypes = "IBSLOTRDFX";

constexpr std::string_view kPreamble = R"(
import std/list (any, drop, filter, foldl, length, map, nth, reverse, take)
import std/math (floatToInt, intToFloat)
import std/option (getOrElse)
import std/string as S
type Shape = Dot | Line(int) | Both(Shape, Shape) deriving (Eq)
func pick[a](first: bool, x: a, y: a) -> a = if first then x else y
func width(r: {w: int, ...}) -> int = r.w
func twice[a](x: a) -> a = x + x
func spin(n: int, a: int, b: int) -> int = if n <= 0 then a - b else spin(n - 1, b, a + n)
)";

// The first letter is the type. <T> is an expression of type T, and <T:a=I,b=L> one that may also use those variables.
// <?> is of the form's own type, if that is ?. # is a small number.
constexpr auto kForms = std::to_array<std::string_view>({
    "I#",
    "Btrue",
    "Bfalse",
    "S\"\"",
    "S\"aé\"",
    "L[#]",
    "L[#, #, #]",
    "OSome(#)",
    "T(#, true)",
    "R{w: #, s: \"r\"}",
    "DDot",
    "DLine(#)",
    "F\\k. k + #",
    "X0.5",
    // The rest are not leaves.
    "I<I> + <I>",
    "I<I> - <I>",
    "I<I> * #",
    "I<I> / <I>",
    "I<I> % <I>",
    "I<I> / 3",
    "I<I> % 4",
    "I- <I>",
    "Ilength(<L>)",
    "IS.length(<S>)",
    "IS.find(<S>, <S>)",
    "IgetOrElse(<O>, <I>)",
    "I<R>.w",
    "Iwidth({h: <B>, w: <I>})",
    "I<F>(<I>)",
    "Itwice(<I>)",
    "Ispin(<I> % 3, <I>, <I>)",
    "Ifoldl(\\a b. <I:a=I,b=I>, <I>, take(2, <L>))",
    "IfloatToInt(<X>) % 100",
    "B<I> < <I>",
    "B<I> >= #",
    "B<I> == <I>",
    "B<B> && <B>",
    "B<B> || <B>",
    "Bnot <B>",
    "B<L> == <L>",
    "B<D> != <D>",
    "B<T> == <T>",
    "B<S> == <S>",
    "BS.startsWith(<S>, <S>)",
    "Bany(\\a. <B:a=I>, <L>)",
    "Bforall i: 0..3 => <B:i=I>",
    "B<X> <= <X>",
    "S<S> ++ <S>",
    "S\"${<B>}-${<S>}\"",
    "SS.substring(<S>, <I>, <I>)",
    "S<R>.s",
    "L<I> :: <L>",
    "L<L> ++ <L>",
    "L[<I>, <I>]",
    "Lreverse(<L>)",
    "Ltake(<I>, <L>)",
    "Ldrop(<I>, <L>)",
    "Lmap(<F>, <L>)",
    "L<L> |> filter(\\a. <B:a=I>, _)",
    "Onth(<L>, <I>)",
    "Opick(<B>, None, <O>)",
    "O(func(o: Option[int]) -> Option[int] { let a = o?; <O:a=I> })(<O>)",
    "T(<I>, <B>)",
    "R{s: <S>, w: <I>}",
    "R{<R> | w: <I>}",
    "DLine(<I>)",
    "DBoth(<D>, <D>)",
    "F\\a. <I:a=I>",
    "X<X> * <X>",
    "X<X> - twice(<X>)",
    "XintToFloat(<I>)",
    "?if <B> then <?> else <?>",
    "?pick(<B>, <?>, <?>)",
    "?let a = <I> in <?:a=I>",
    "?{ let (a, b) = <T>; <?:a=I,b=B> }",
    "?let f = <F> in <?:f=F>",
    "?let same = \\v. v in pick(same(<B>), same(<?>), <?>)",
    "?let {w: a, ...} = <R> in <?:a=I>",
    "?match <L> { [] => <?>, [a] if <B:a=I> => <?:a=I>, a :: b => <?:a=I,b=L> }",
    "?match <D> { Line(0) => <?>, Both(Line(a), b) => <?:a=I,b=D>, _ => <?> }",
    "?match (<O>, <B>) { (Some(a), true) => <?:a=I>, (_, b) => <?:b=B> }",
    "?letrec go = \\b a. if b then <?:a=I,b=B> else go(true, a + 1) in go(<B>, <I>)",
});
constexpr std::size_t kLeafForms = 14;

class Writer {
 public:
  using Variables = std::map<std::string, char>;

  Writer(std::uint64_t seed, std::string_view types) : random_(seed), types_(types) {}

  std::size_t below(std::size_t bound) { return random_() % bound; }
  std::int64_t number() { return static_cast<std::int64_t>(below(15)) - 7; }

  std::string expression(char type, const Variables& scope, int depth) {
    std::vector<std::string_view> choices;
    for (std::size_t i = depth > 0 ? kLeafForms : 0; i < (depth > 0 ? kForms.size() : kLeafForms); ++i) {
      const bool fits = kForms[i][0] == type || (kForms[i][0] == '?' && below(3) == 0);
      if (fits && (contains(types_, "X") || !contains(kForms[i], "<X"))) choices.push_back(kForms[i].substr(1));
    }
    for (const auto& [name, its_type] : scope)
      choices.insert(choices.end(), its_type != type ? 0 : depth > 0 ? 1 : 3, name);
    return "(" + fill(choices[below(choices.size())], type, scope, depth) + ")";
  }

 private:
  std::string fill(std::string_view form, char type, const Variables& scope, int depth) {
    std::string text;
    for (std::size_t at = 0; at < form.size(); ++at) {
      if (form[at] != '<' || !(is_upper(form[at + 1]) || form[at + 1] == '?')) {
        text += form[at] == '#' ? fmt::format("({})", number()) : std::string(1, form[at]);
        continue;
      }
      const std::string_view slot = form.substr(at + 1, form.find('>', at) - at - 1);
      Variables inner = scope;
      for (std::size_t i = 2; i < slot.size(); i += 4) inner[std::string(1, slot[i])] = slot[i + 2];
      text += expression(slot[0] == '?' ? type : slot[0], inner, depth - 1 - static_cast<int>(below(2)));
      at += slot.size() + 1;
    }
    return text;
  }

  std::mt19937_64 random_;
  std::string_view types_;
};

// WARRANT_TEST_SCALE=100 runs that many times as many cases.
int scaled(int cases) {
  const char* scale = std::getenv("WARRANT_TEST_SCALE");
  return cases * static_cast<int>(parse_integer(scale == nullptr ? "1" : scale).value_or(1));
}

std::string outcome_of(const Program& program, const std::string& entry) {
  std::string output;
  const RunOutcome outcome = run_with_io(program, output, {.entry = entry, .limits = {.depth = 1000}});
  return outcome.failure ? outcome.failure->code : "value " + outcome.value.value_or("");
}

TEST(AilGenerated, AWellTypedProgramMeetsNoTypeFaultAndMeansTheSameOnceFormatted) {
  constexpr int kFunctions = 50;
  for (int seed = 0; seed < scaled(6); ++seed) {
    Writer writer(seed, kAllTypes);
    std::string source(kPreamble);
    for (int i = 0; i < kFunctions; ++i)
      source += fmt::format("func f{}() = {}\n", i, writer.expression(kAllTypes[i % kAllTypes.size()], {}, 5));
    const Program program = program_from(source);
    ASSERT_TRUE(program.ok()) << render(program.diagnostics());
    const std::string tidy = format(SourceFile("test.ail", source)).text;
    EXPECT_EQ(format(SourceFile("test.ail", tidy)).text, tidy);
    const Program formatted = program_from(tidy);
    for (int i = 0; i < kFunctions; ++i) {
      const std::string outcome = outcome_of(program, fmt::format("f{}", i));
      ASSERT_TRUE(outcome.starts_with("value") || outcome == "RT001") << outcome << " in f" << i << " of\n" << source;
      EXPECT_EQ(outcome_of(formatted, fmt::format("f{}", i)), outcome);
    }
  }
}

constexpr std::string_view kParameters = "(x: int, y: int, p: bool, xs: [int]) -> int";
const Writer::Variables kInputs = {{"x", 'I'}, {"y", 'I'}, {"p", 'B'}, {"xs", 'L'}};
constexpr CheckOptions kSolverAlone{.goal_time = std::chrono::seconds(2), .random_cases = 0};

std::vector<Json> random_inputs(Writer& writer) {
  JsonArray items;
  for (std::size_t count = writer.below(6); count > 0; --count) items.emplace_back(writer.number());
  return {Json(writer.number()), Json(writer.number()), Json(writer.below(2) == 0), Json(std::move(items))};
}

// The contracts are fitted to a few runs, so that many are true and many are only nearly so.
TEST(AilGenerated, NoProvedFunctionBreaksItsContract) {
  int proved = 0;
  for (int seed = 0; seed < scaled(60); ++seed) {
    Writer writer(seed, kExactTypes);
    const std::string body = writer.expression('I', kInputs, 4);
    const Program bare = program_from(fmt::format("{}func f{} = {}", kPreamble, kParameters, body));
    std::int64_t least = 0;
    std::int64_t most = 0;
    for (int i = 0; i < 4; ++i) {
      const std::int64_t result = bare.call("f", random_inputs(writer)).value_or(Json(0)).as_int64();
      least = std::min(least, result);
      most = std::max(most, result);
    }
    const std::string source = fmt::format(
        "{}func f{} requires {{ x >= -7, x <= 7, y >= -7, y <= 7 }} ensures {{ result >= {}, result <= {} }} = {}",
        kPreamble, kParameters, least, most, body);
    const Program program = program_from(source);
    if (program.check(kSolverAlone).contracts.at(0).status != ContractStatus::kProved) continue;
    ++proved;
    for (int i = 0; i < 40; ++i) {
      const Result<Json> result = program.call("f", random_inputs(writer));
      ASSERT_TRUE(result) << result.error().message << " in\n" << source;
    }
  }
  EXPECT_GE(proved, 10);
}

// With the inputs pinned by `requires`, the solver must reach the machine's result and no other.
TEST(AilGenerated, TheProverComputesWhatTheMachineDoes) {
  int proved = 0;
  for (int seed = 0; seed < scaled(60); ++seed) {
    Writer writer(1'000'000 + seed, kExactTypes);
    const std::string body = writer.expression('I', kInputs, 4);
    const std::vector<Json> inputs = random_inputs(writer);
    const Result<Json> result =
        program_from(fmt::format("{}func f{} = {}", kPreamble, kParameters, body)).call("f", inputs);
    const std::string pinned =
        fmt::format("{} requires {{ x == {}, y == {}, p == {}, xs == {} }}", kParameters, to_json(inputs[0]),
                    to_json(inputs[1]), to_json(inputs[2]), to_json(inputs[3]));
    const std::string source = fmt::format(
        "{0}func right{1} ensures {{ result == {2} }} = {3}\nfunc wrong{1} ensures {{ result != {2} }} = {3}",
        kPreamble, pinned, to_json(result.value_or(Json(0))), body);
    const CheckReport report = program_from(source).check(kSolverAlone);
    ASSERT_NE(report.contracts.at(0).status, result ? ContractStatus::kCounterexample : ContractStatus::kProved)
        << source;
    ASSERT_NE(report.contracts.at(1).status, ContractStatus::kProved) << source;
    proved += report.contracts[0].status == ContractStatus::kProved ? 1 : 0;
  }
  EXPECT_GE(proved, 10);
}

}  // namespace
}  // namespace warrant::lang::ail
