// What an agent can look up about AILANG: the standard library, the examples and the guide.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "lang/ail/ail.h"

namespace warrant::lang::ail {

// Every module of the standard library, in order. Built on first use.
const std::vector<Interface>& standard_library();
// `module` is "std/list" or "list".
Result<Interface> standard_module(std::string_view module);
// The library's functions whose module holds `module` and whose name, module or effect holds `query`, ignoring case.
// Exact names come first, and the primitives of older programs, such as `_io_println`, after their successors.
std::vector<Symbol> search_builtins(std::string_view query = {}, std::string_view module = {});
// The library's symbols called `name`, which may be qualified: "map" or "std/list.map".
Result<std::vector<Symbol>> find_builtins(std::string_view name);
std::string symbols_text(std::span<const Symbol> symbols, bool with_docs);

struct Example {
  std::string name;  // The file's name, less ".ail".
  std::string summary;
  std::vector<std::string> tags;
  std::string source;

  // {name, summary, tags}
  [[nodiscard]] JsonObject json() const;
};

// The summary is the file's first comment, and the tags come from a "-- Tags: a, b" line.
Example read_example(std::string_view path, std::string source);
const std::vector<Example>& examples();
Result<Example> find_example(std::span<const Example> corpus, std::string_view name);
// Best first. A word counts for more in a name or tag than in the code.
std::vector<Example> search_examples(std::span<const Example> corpus, std::string_view query);
// One line an example.
std::string examples_text(std::span<const Example> corpus);
// One line a tag, with its count.
std::string tags_text(std::span<const Example> corpus);

// The language guide, written for agents.
std::string_view guide();
// The guide's section under the heading `title`, such as kPrinciples or kWorkflow.
std::string_view guide_section(std::string_view title);
inline constexpr std::string_view kPrinciples = "Principles";
inline constexpr std::string_view kWorkflow = "Workflow";

// A section of the guide, or a symbol of the library.
struct DocHit {
  std::string title;
  std::string text;
};

std::vector<DocHit> search_docs(std::string_view query, std::size_t at_most = 5);

}  // namespace warrant::lang::ail
