// The operations of `ailang-cli` that explain the language, its library and its examples.
#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "base/embedded.h"
#include "base/text.h"
#include "tools/ailang/cli_ops.h"

namespace warrant::tools::ailang {
namespace {

namespace ail = lang::ail;

constexpr std::size_t kExamplesShownWhole = 3;
constexpr std::size_t kExamplesNamed = 20;
constexpr std::int64_t kUsualDocHits = 5;

Result<std::span<const ail::Example>> corpus_of(const OpRequest& request) {
  if (request.kit.examples().empty()) {
    return fail("no examples corpus configured: the operator's --examples-dir holds no .ail file");
  }
  return std::span(request.kit.examples());
}

std::string grouped_symbols(const std::vector<ail::Symbol>& symbols, std::string ail::Symbol::* key, bool with_docs) {
  std::map<std::string, std::vector<ail::Symbol>> groups;
  for (const ail::Symbol& symbol : symbols) groups[symbol.*key].push_back(symbol);
  std::string text;
  for (const auto& [name, members] : groups) {
    text += fmt::format("# {} ({})\n{}\n", name, members.size(), ail::symbols_text(members, with_docs));
  }
  return text;
}

}  // namespace

Result<Printed> op_builtins_list(const OpRequest& request) {
  const std::vector<ail::Symbol> symbols = ail::search_builtins(request.value("query"), request.value("module"));
  const bool verbose = request.has("verbose");
  if (request.has("json")) {
    JsonArray items;
    for (const ail::Symbol& symbol : symbols) {
      items.emplace_back(verbose
                             ? symbol.json()
                             : JsonObject{{"name", symbol.name}, {"module", symbol.module}, {"effect", symbol.effect}});
    }
    return Printed{to_json(JsonObject{{"count", symbols.size()}, {"builtins", std::move(items)}}) + "\n"};
  }
  if (request.has("by-effect")) return Printed{grouped_symbols(symbols, &ail::Symbol::effect, verbose)};
  if (request.has("by-module")) return Printed{grouped_symbols(symbols, &ail::Symbol::module, verbose)};
  return Printed{ail::symbols_text(symbols, verbose)};
}

Result<Printed> op_builtins_show(const OpRequest& request) {
  const auto symbols = ail::find_builtins(request.subject);
  return symbols ? Printed{ail::symbols_text(*symbols, true)} : Printed::complaint(symbols.error().message);
}

Result<Printed> op_docs_search(const OpRequest& request) {
  const auto limit = request.has("limit") ? parse_integer(request.value("limit")) : kUsualDocHits;
  if (!limit || *limit < 1) return fail(R"(flag --limit takes a count, such as "5")");
  JsonArray hits;
  Printed printed;
  for (const ail::DocHit& hit : ail::search_docs(request.subject, *limit)) {
    hits.emplace_back(JsonObject{{"title", hit.title}, {"text", hit.text}});
    printed.out += fmt::format("## {}\n{}\n\n", hit.title, trim(hit.text));
  }
  if (hits.empty()) printed.out = "nothing matches; try fewer or other words\n";
  if (request.has("json")) printed.out = to_json(JsonObject{{"query", request.subject}, {"results", hits}}) + "\n";
  return printed;
}

Result<Printed> op_examples_list(const OpRequest& request) {
  const std::span<const ail::Example> corpus = WARRANT_TRY(corpus_of(request));
  // A corpus keeps no broken examples, so "working" is the only status there is.
  const std::string_view status = request.value("status");
  if (!status.empty() && status != "working" && status != "all") return Printed();
  const auto is_tagged = [&](const ail::Example& example) {
    return std::ranges::all_of(split(request.value("tags"), ','), [&](std::string_view wanted) {
      return trim(wanted).empty() || std::ranges::any_of(example.tags, [&](const std::string& tag) {
               return equals_ignoring_case(tag, trim(wanted));
             });
    });
  };
  std::vector<ail::Example> chosen;
  std::ranges::copy_if(corpus, std::back_inserter(chosen), is_tagged);
  return Printed{ail::examples_text(chosen)};
}

Result<Printed> op_examples_search(const OpRequest& request) {
  const std::vector<ail::Example> found = ail::search_examples(WARRANT_TRY(corpus_of(request)), request.subject);
  if (found.empty()) return Printed{"no example matches; try fewer or other words\n"};
  Printed printed{ail::examples_text(std::span(found).first(std::min(found.size(), kExamplesNamed)))};
  for (const ail::Example& example : std::span(found).first(std::min(found.size(), kExamplesShownWhole))) {
    printed.out += fmt::format("\n==> {}.ail <==\n{}", example.name, example.source);
  }
  return printed;
}

Result<Printed> op_examples_show(const OpRequest& request) {
  const auto example = ail::find_example(WARRANT_TRY(corpus_of(request)), request.subject);
  return example ? Printed{example->source} : Printed::complaint(example.error().message);
}

Result<Printed> op_examples_tags(const OpRequest& request) {
  const std::span<const ail::Example> corpus = WARRANT_TRY(corpus_of(request));
  return Printed{ail::tags_text(corpus)};
}

Result<Printed> op_prompt(const OpRequest& /*request*/) { return Printed{std::string(ail::guide())}; }

Result<Printed> op_agent_prompt(const OpRequest& request) {
  return Printed{fmt::format("{}\nA run here may use {} and lasts at most {} ms.\n", ail::guide(),
                             join_in_words(request.kit.policy().allowed_caps), request.kit.policy().timeout.count())};
}

Result<Printed> op_devtools_prompt(const OpRequest& /*request*/) {
  return Printed{std::string(ail::guide_section(ail::kWorkflow))};
}

Result<Printed> op_axioms(const OpRequest& /*request*/) {
  return Printed{std::string(ail::guide_section(ail::kPrinciples))};
}

Result<Printed> op_version(const OpRequest& /*request*/) {
  return Printed{fmt::format("AILANG, as implemented by warrant {}\n", version())};
}

}  // namespace warrant::tools::ailang
