#include "lang/ail/catalog.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "base/embedded.h"
#include "base/text.h"
#include "lang/ail/library/library.h"
#include "lang/ail/program/interface.h"
#include "lang/ail/program/load.h"

namespace warrant::lang::ail {
namespace {

constexpr int kTitleWeight = 10;
constexpr int kSummaryWeight = 4;
constexpr std::string_view kPrimitiveDoc = "A primitive of older programs, which is called without an import.";

bool holds(std::string_view text, std::string_view part) { return contains(to_lower(text), to_lower(part)); }

// The items that hold a word of the query, best first. `weigh` says how well an item holds one word.
template <typename Item, typename Weigh>
std::vector<Item> best_matches(std::span<const Item> items, std::string_view query, const Weigh& weigh) {
  const std::string spaced = replace_all(query, ",", " ");
  std::multimap<std::pair<int, int>, const Item*, std::greater<>> ranked;
  for (const Item& item : items) {
    std::pair<int, int> words_and_weight;
    for (const std::string_view word : split_words(spaced)) {
      const int weight = weigh(item, word);
      words_and_weight.first += weight > 0 ? 1 : 0;
      words_and_weight.second += weight;
    }
    if (words_and_weight.first > 0) ranked.emplace(words_and_weight, &item);
  }
  std::vector<Item> best;
  best.reserve(ranked.size());
  for (const auto& entry : ranked) best.push_back(*entry.second);
  return best;
}

std::vector<DocHit> sections_of(std::string_view page) {
  std::vector<DocHit> sections;
  for (const std::string_view line : split_lines(page)) {
    if (line.starts_with("## ")) sections.push_back({std::string(line.substr(3)), {}});
    if (!sections.empty()) sections.back().text.append(line).append("\n");
  }
  return sections;
}

// Listed with the module that has its successor: `_str_len` with std/string.
Symbol primitive_symbol(const Global& global) {
  Symbol symbol = symbol_of(global);
  const std::string area = symbol.name.starts_with('_') ? std::string(split(symbol.name, '_').at(1)) : "prelude";
  symbol.module = area == "str" ? "std/string" : "std/" + area;
  symbol.doc = kPrimitiveDoc;
  return symbol;
}

struct LibraryCatalog {
  std::vector<Interface> modules;
  std::vector<Symbol> symbols;  // Those of the modules, and then the primitives.
};

const LibraryCatalog& library_catalog() {
  static const LibraryCatalog kCatalog = [] {
    LibraryCatalog catalog;
    const std::shared_ptr<CheckedProgram> library = load_standard_library();
    std::vector<Symbol> primitives;
    for (const auto& module : library->modules) {
      if (module->name == kLegacyModule) {
        std::ranges::transform(module->globals, std::back_inserter(primitives), primitive_symbol);
      }
      if (module->name.starts_with("std/internal/")) continue;
      std::ranges::sort(catalog.modules.emplace_back(interface_of(*module)).symbols, {}, &Symbol::name);
    }
    std::ranges::sort(catalog.modules, {}, &Interface::module);
    for (const Interface& module : catalog.modules) {
      std::ranges::copy(module.symbols, std::back_inserter(catalog.symbols));
    }
    std::ranges::move(primitives, std::back_inserter(catalog.symbols));
    return catalog;
  }();
  return kCatalog;
}

}  // namespace

const std::vector<Interface>& standard_library() { return library_catalog().modules; }

Result<Interface> standard_module(std::string_view module) {
  std::vector<std::string> names;
  for (const Interface& interface : standard_library()) {
    if (interface.module == module || interface.module == fmt::format("std/{}", module)) return interface;
    names.push_back(interface.module);
  }
  return fail("there is no standard module \"{}\"; there are {}", module, join_in_words(names));
}

std::vector<Symbol> search_builtins(std::string_view query, std::string_view module) {
  std::vector<Symbol> found;
  for (const Symbol& symbol : library_catalog().symbols) {
    const bool fits = holds(symbol.name, query) || holds(symbol.module, query) || holds(symbol.effect, query);
    if (fits && symbol.kind == "func" && holds(symbol.module, module)) found.push_back(symbol);
  }
  std::ranges::sort(found, {}, [&](const Symbol& symbol) {
    return std::tuple(!equals_ignoring_case(symbol.name, query), !holds(symbol.name, query),
                      symbol.doc == kPrimitiveDoc, symbol.module, symbol.name);
  });
  return found;
}

Result<std::vector<Symbol>> find_builtins(std::string_view name) {
  std::vector<Symbol> found;
  std::vector<std::string> names;
  for (const Symbol& symbol : library_catalog().symbols) {
    const std::string qualified = symbol.module + "." + symbol.name;
    if (symbol.name == name || qualified == name || qualified == fmt::format("std/{}", name)) found.push_back(symbol);
    names.push_back(symbol.name);
  }
  if (!found.empty()) return found;
  const std::vector<std::string> near = near_names(name, names, 1);
  return fail("the standard library has no \"{}\"{}", name, near.empty() ? "" : "; did you mean \"" + near[0] + "\"?");
}

std::string symbols_text(std::span<const Symbol> symbols, bool with_docs) {
  std::string out;
  for (const Symbol& symbol : symbols) {
    out += fmt::format("{}: {}\n", symbol.module, symbol.signature);
    if (with_docs && !symbol.doc.empty()) out += fmt::format("    {}\n", symbol.doc);
  }
  return out;
}

JsonObject Example::json() const { return {{"name", name}, {"summary", summary}, {"tags", json_strings(tags)}}; }

Example read_example(std::string_view path, std::string source) {
  constexpr std::string_view kTags = "Tags:";
  const std::string_view file = path.substr(path.rfind('/') + 1);
  Example example{std::string(file.substr(0, file.rfind('.'))), {}, {}, std::move(source)};
  for (const std::string_view line : split_lines(example.source)) {
    if (!line.starts_with("--")) continue;
    const std::string_view comment = trim(line.substr(2));
    if (comment.starts_with(kTags)) {
      for (const std::string_view tag : split(comment.substr(kTags.size()), ',')) example.tags.emplace_back(trim(tag));
    } else if (example.summary.empty()) {
      example.summary = comment;
    }
  }
  return example;
}

const std::vector<Example>& examples() {
  static const std::vector<Example> kExamples = [] {
    std::vector<Example> all;
    for (const EmbeddedFile& file : embedded_files_under("examples/ail/")) {
      if (file.path.ends_with(".ail")) all.push_back(read_example(file.path, std::string(file.content)));
    }
    return all;
  }();
  return kExamples;
}

Result<Example> find_example(std::span<const Example> corpus, std::string_view name) {
  const std::string wanted = read_example(name, {}).name;
  std::vector<std::string> names;
  for (const Example& example : corpus) {
    if (example.name == wanted) return example;
    names.push_back(example.name);
  }
  const std::vector<std::string> near = near_names(wanted, names, 1);
  return fail("there is no example \"{}\"; {}", name,
              near.empty() ? "list them to see their names" : "did you mean \"" + near[0] + "\"?");
}

std::vector<Example> search_examples(std::span<const Example> corpus, std::string_view query) {
  return best_matches(corpus, query, [](const Example& example, std::string_view word) {
    return (holds(example.name, word) ? kTitleWeight : 0) + (holds(join(example.tags, " "), word) ? kTitleWeight : 0) +
           (holds(example.summary, word) ? kSummaryWeight : 0) + (holds(example.source, word) ? 1 : 0);
  });
}

std::string examples_text(std::span<const Example> corpus) {
  std::string out;
  for (const Example& example : corpus)
    out += fmt::format("{}: {} [{}]\n", example.name, example.summary, join(example.tags, ", "));
  return out;
}

std::string tags_text(std::span<const Example> corpus) {
  std::map<std::string_view, int> counts;
  for (const Example& example : corpus) {
    for (const std::string& tag : example.tags) ++counts[tag];
  }
  std::string out;
  for (const auto& [tag, count] : counts) out += fmt::format("{} ({})\n", tag, count);
  return out;
}

std::string_view guide() { return embedded("docs/ailang.md"); }

std::string_view guide_section(std::string_view title) {
  const std::size_t begin = guide().find(fmt::format("\n## {}\n", title));
  if (begin == std::string_view::npos) return {};
  const std::string_view rest = guide().substr(begin + 1);
  return rest.substr(0, rest.find("\n## "));
}

std::vector<DocHit> search_docs(std::string_view query, std::size_t at_most) {
  std::vector<DocHit> all;
  for (const EmbeddedFile& page : embedded_files_under("docs/ailang")) {
    std::ranges::move(sections_of(page.content), std::back_inserter(all));
  }
  for (const Interface& interface : standard_library()) {
    for (const Symbol& symbol : interface.symbols)
      all.push_back({symbol.module + "." + symbol.name, symbols_text({&symbol, 1}, true)});
  }
  std::vector<DocHit> best = best_matches<DocHit>(all, query, [](const DocHit& hit, std::string_view word) {
    const bool is_named = equals_ignoring_case(hit.title.substr(hit.title.find('.') + 1), word);
    return (is_named ? kTitleWeight : 0) + (holds(hit.title, word) ? kTitleWeight : 0) +
           (holds(hit.text, word) ? 1 : 0);
  });
  best.resize(std::min(best.size(), at_most));
  return best;
}

}  // namespace warrant::lang::ail
