#include <algorithm>

#include "lang/lisp/compiler/evaluate.h"
#include "lang/lisp/data/collections.h"
#include "lang/lisp/data/seq.h"
#include "lang/lisp/reader.h"

namespace warrant::lang::lisp {
namespace {

class SyntaxQuote {
 public:
  explicit SyntaxQuote(Runtime& rt) : rt_(rt) {}

  Value expand(Value form) {
    rt_.check_native_stack();
    rt_.poll();
    const Value built = expand_bare(form);
    return meta_of(form).is_nil() ? built : call("with-meta", built, expand(meta_of(form)));
  }

 private:
  bool is_marked(Value form, std::string_view marker) {
    return is(form, Type::kList) && is_symbol(first(rt_, form), marker);
  }
  bool is_splice(Value form) { return is_marked(form, "clojure.core/unquote-splicing"); }
  Value core(std::string_view name) { return rt_.symbol(fmt::format("{}/{}", kCore, name)); }

  template <typename... Forms>
  Value call(std::string_view name, Forms... forms) {
    return list_of(rt_, core(name), forms...);
  }

  Value expand_bare(Value form) {
    if (is(form, Type::kSymbol)) return list_of(rt_, rt_.symbol("quote"), qualify(form));
    if (is_marked(form, "clojure.core/unquote")) return nth(rt_, form, 1, {});
    if (is_splice(form)) rt_.throw_new("ReaderException", "~@ must be inside a collection");
    if (is_seq(form)) return expand_items(to_list(rt_, form));
    if (is(form, Type::kVector)) return call("vec", expand_items(to_list(rt_, form)));
    if (is(form, Type::kSet)) return call("set", expand_items(to_list(rt_, form)));
    if (!is_map(form) || is(form, Type::kRecord)) return form;
    ValueList flat(rt_.heap());
    for (const Value entry : Items(rt_, form)) {
      for (const Value part : Items(rt_, entry)) flat.push_back(part);
    }
    return call("apply", core("hash-map"), expand_items(flat));
  }

  Value expand_items(const ValueList& items) {
    const bool splices = std::ranges::any_of(items, [&](Value item) { return is_splice(item); });
    ValueList parts(rt_.heap());
    parts.push_back(core(splices ? "concat" : "list"));
    for (const Value item : items) {
      parts.push_back(is_splice(item) ? nth(rt_, item, 1, {}) : (splices ? call("list", expand(item)) : expand(item)));
    }
    return splices ? call("seq", make_list(rt_, parts.span())) : make_list(rt_, parts.span());
  }

  Value qualify(Value symbol) {
    const std::string_view name = full_name(symbol);
    const bool simple = is_simple_symbol(symbol);
    if (is_special_symbol(symbol) || name.starts_with('.')) return rt_.symbol(name);
    if (simple && name.ends_with('#')) {
      const auto [entry, added] = generated_.try_emplace(std::string(name));
      if (added)
        entry->second = full_name(rt_.gensym(fmt::format("{}__", name.substr(0, name.size() - 1)), "__auto__"));
      return rt_.symbol(entry->second);
    }
    if (simple && name.ends_with('.')) {
      const Value type = qualify(rt_.symbol(name.substr(0, name.size() - 1)));
      return rt_.symbol(fmt::format("{}.", is_simple_symbol(type) ? full_name(type) : short_name(type)));
    }
    Namespace& current = rt_.namespaces.current();
    if (const Var* var = rt_.namespaces.resolve(current, symbol))
      return rt_.symbol(var->is_class ? var->space + "." + var->name : var->qualified_name());
    if (!simple) {
      const auto alias = current.aliases.find(named(symbol).space.text());
      return rt_.symbol(alias == current.aliases.end() ? std::string(name)
                                                       : fmt::format("{}/{}", alias->second, short_name(symbol)));
    }
    if (const Class* type = rt_.classes.find(name)) return rt_.symbol(type->name);
    return rt_.symbol(name.find('.') != std::string_view::npos ? std::string(name)
                                                               : fmt::format("{}/{}", current.name, name));
  }

  Runtime& rt_;
  ByName<std::string> generated_;
};

}  // namespace

Value syntax_quote(Runtime& rt, Value form) { return SyntaxQuote(rt).expand(form); }

}  // namespace warrant::lang::lisp
