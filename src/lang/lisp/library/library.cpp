#include "lang/lisp/library/library.h"

#include <vector>

#include "base/embedded.h"
#include "base/text.h"

namespace warrant::lang::lisp {
namespace {

LibraryModule& module_named(std::vector<LibraryModule>& modules, std::string_view name) {
  const auto found = std::ranges::find(modules, name, &LibraryModule::name);
  return found != modules.end() ? *found : modules.emplace_back(LibraryModule{name, {}});
}

// A library file holds only (ns NAME) and def, defn, defn- and defmacro forms, each starting a line.
// That lets it be indexed without being read.
void index_source(std::vector<LibraryModule>& modules, std::string_view text) {
  std::string_view module = kCore;
  for (std::size_t begin = text.find("\n("); begin != std::string_view::npos;) {
    const std::size_t end = text.find("\n(", begin + 1);
    const std::string_view form = text.substr(begin + 1, end - begin - 1);
    std::string_view words = form.substr(1);
    const auto take_word = [&] {
      const std::string_view word = words.substr(0, words.find_first_of(" )\n"));
      words.remove_prefix(word.size() + 1);
      return word;
    };
    const std::string_view head = take_word();
    LibraryEntry entry{nullptr, form, head == "defmacro", head == "defn-"};
    std::string_view name = take_word();
    for (; name.starts_with('^'); name = take_word()) entry.is_private = entry.is_private || name == "^:private";
    if (head == "ns") {
      module = name;
    } else {
      WARRANT_CHECK(module_named(modules, module).entries.emplace(name, entry).second);
    }
    begin = end;
  }
}

std::vector<LibraryModule> index_library() {
  std::vector<LibraryModule> modules;
  for (const BuiltinTable table : {binding_macros(), collection_builtins(), sequence_builtins(), number_builtins(),
                                   math_builtins(), string_builtins(), regex_builtins(), text_builtins(),
                                   object_builtins(), state_builtins(), namespace_builtins(), ail_builtins()}) {
    for (const machine::Builtin& row : table) {
      WARRANT_CHECK(
          module_named(modules, row.module)
              .entries
              .emplace(row.name, LibraryEntry{&row, {}, table.data() == binding_macros().data(), row.doc.empty()})
              .second);
    }
  }
  for (const EmbeddedFile& file : embedded_files_under("lib/lisp/")) index_source(modules, file.content);
  return modules;
}

using Synonym = std::pair<std::string_view, std::string_view>;

std::string_view look_up(std::span<const Synonym> table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &Synonym::first);
  return found == table.end() ? "" : found->second;
}

}  // namespace

std::span<const LibraryModule> library_modules() {
  static const std::vector<LibraryModule> modules = index_library();
  return modules;
}

bool is_class_name(std::string_view name) {
  const std::string_view simple = name.substr(name.rfind('.') + 1);
  return !simple.empty() && is_upper(simple[0]);
}

const LibraryModule* find_library_module(std::string_view name) {
  constexpr auto kSynonyms =
      std::to_array<Synonym>({{"clojure.data.json", "json"}, {"cheshire.core", "json"}, {"StrictMath", "Math"}});
  if (const std::string_view other = look_up(kSynonyms, name); !other.empty()) name = other;
  if ((name.starts_with("java.") || name.starts_with("clojure.lang.")) && is_class_name(name))
    name.remove_prefix(name.rfind('.') + 1);
  const auto found = std::ranges::find(library_modules(), name, &LibraryModule::name);
  return found == library_modules().end() ? nullptr : &*found;
}

std::string_view customary_alias(std::string_view alias) {
  constexpr auto kAliases = std::to_array<Synonym>({{"str", "clojure.string"},
                                                    {"string", "clojure.string"},
                                                    {"set", "clojure.set"},
                                                    {"walk", "clojure.walk"},
                                                    {"edn", "clojure.edn"},
                                                    {"math", "clojure.math"},
                                                    {"pprint", "clojure.pprint"},
                                                    {"io", "clojure.java.io"}});
  return look_up(kAliases, alias);
}

const machine::Builtin& core_builtin(std::string_view name) {
  const LibraryEntry* entry = find_library_module(kCore)->find(name);
  WARRANT_CHECK(entry != nullptr && entry->builtin != nullptr);
  return *entry->builtin;
}

std::optional<std::string> why_unsupported(Runtime& rt, Value symbol) {
  constexpr auto kReasons = std::to_array<Synonym>({
      {"proxy gen-class gen-interface definterface bean compile monitor-enter monitor-exit",
       "there is no JVM; use reify, deftype or defprotocol"},
      {"defstruct create-struct struct struct-map accessor", "use defrecord"},
      {"file-seq xml-seq resultset-seq enumeration-seq iterator-seq seque", "there is no JVM; for files use file/ls"},
      {"agent-error error-handler error-mode set-error-mode! ref-min-history ref-max-history ref-history-count "
       "restart-agent set-error-handler! send-via await-for",
       "there is one thread; use an atom"},
      {"load load-reader", "use require or load-file"},
      {"*data-readers* *default-data-reader-fn* default-data-readers", "give edn/read-string :readers or :default"},
      {"chunk chunk-append chunk-buffer chunk-cons chunk-first chunk-next chunk-rest", "use lazy-seq"},
      {"definline", "use defn or defmacro"},
      {"print-dup *print-dup*", "use print-method"},
  });
  const std::string_view name = full_name(symbol);
  for (const auto& [names, reason] : kReasons) {
    if (std::ranges::count(split_words(names), name) > 0) return fmt::format("{} is not supported: {}", name, reason);
  }
  const std::string_view owner = is_simple_symbol(symbol) ? name : named(symbol).space.text();
  const bool on_the_jvm =
      owner.starts_with("java.") || owner.starts_with("javax.") || (!is_simple_symbol(symbol) && is_class_name(owner));
  if (!on_the_jvm && !(owner.starts_with("clojure.") && rt.namespaces.find(owner) == nullptr)) return std::nullopt;
  return fmt::format("{} is not supported: there is no JVM, and (apropos) lists what stands in for it", name);
}

bool accepts(Value function, std::size_t count) {
  if (is(function, Type::kBuiltin)) return function.as<const machine::Builtin>()->accepts(count);
  if (!is(function, Type::kClosure)) return true;
  for (const machine::Function* each = as<machine::Closure>(function).function; each != nullptr;
       each = each->overload) {
    if (each->arity == count || (each->arity == machine::Function::kVariadic && each->parameters <= count)) return true;
  }
  return false;
}

}  // namespace warrant::lang::lisp
