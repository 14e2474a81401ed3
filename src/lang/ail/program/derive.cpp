#include "lang/ail/program/derive.h"

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "base/text.h"
#include "lang/ail/syntax/parse.h"

namespace warrant::lang::ail {
namespace {

// In the templates below, @ stands for this alias of std/internal/derive and a dot.
constexpr std::string_view kHelpers = "Derived'";

using TypeSyntaxes = std::span<const TypeSyntax* const>;

bool is_option_syntax(const TypeSyntax& type) { return type.name.text == "Option" && type.parts.size() == 1; }

// "v0, v1..."
std::string numbered_variables(std::size_t count) {
  std::vector<std::string> names;
  names.reserve(count);
  for (std::size_t i = 0; i < count; ++i) names.push_back(fmt::format("v{}", i));
  return join(names, ", ");
}

class JsonDeriver {
 public:
  explicit JsonDeriver(Problems& problems) : problems_(problems) {}

  std::string source_for(const TypeDeclaration& declaration) {
    const bool is_alias = declaration.alias != nullptr;
    return replace_all(fmt::format("{0}pure func encode{1}(v: {1}) -> @Json = ({2})\n{0}pure func decode{1}(j: @Json) "
                                   "-> @Decoded[{1}] = ({3})\n",
                                   declaration.exported ? "export " : "", declaration.name.text,
                                   is_alias ? encoded(*declaration.alias, "v") : encoded_constructors(declaration),
                                   is_alias ? decoded(*declaration.alias) : decoded_constructors(declaration)),
                       "@", std::string(kHelpers) + ".");
  }

 private:
  // A call of the function that converts `value`, for a type that has one by name.
  std::string by_name(const TypeSyntax& type, const std::string& value, bool encodes) {
    const std::string kind = type.kind == TypeSyntax::Kind::kList ? "list" : to_lower(type.name.text);
    const std::string helper =
        kind.empty() ? "" : fmt::format("@{}{}{}", encodes ? "from" : "to", to_upper(kind[0]), kind.substr(1));
    if ((kind == "list" || kind == "option") && type.parts.size() == 1) {
      return fmt::format("{}({}, {})", helper, value,
                         encodes ? "\\v. " + encoded(*type.parts[0], "v") : decoder(*type.parts[0]));
    }
    if (kind == "int" || kind == "float" || kind == "bool" || kind == "string" || kind == "json") {
      return fmt::format("{}({})", helper, value);
    }
    if (type.kind != TypeSyntax::Kind::kNamed || !type.parts.empty() || !is_capitalized(type.name.text)) {
      problems_.error("TC_DERIVE_002", type.span, "this type has no JSON form",
                      "use numbers, strings, lists, tuples, records, Option, Json and types that derive Json");
      return "unreachable(\"\")";
    }
    return fmt::format("{}{}{}{}({})", type.name.qualifier, type.name.qualifier.empty() ? "" : ".",
                       encodes ? "encode" : "decode", type.name.text, value);
  }

  std::string encoded_member(const std::string& key, const TypeSyntax& type, const std::string& value) {
    return fmt::format("(\"{}\", {}, {})", key, encoded(type, value), is_option_syntax(type));
  }

  std::string encoded_items(TypeSyntaxes types) {
    std::vector<std::string> items;
    for (const TypeSyntax* type : types) items.push_back(encoded(*type, fmt::format("v{}", items.size())));
    return fmt::format("@array([{}])", join(items, ", "));
  }

  std::string encoded(const TypeSyntax& type, const std::string& value) {
    if (type.kind == TypeSyntax::Kind::kTuple) {
      return fmt::format("(let ({}) = {} in {})", numbered_variables(type.parts.size()), value,
                         encoded_items(type.parts));
    }
    if (type.kind != TypeSyntax::Kind::kRecord) return by_name(type, value, true);
    std::vector<std::string> members;
    members.reserve(type.parts.size());
    for (std::size_t i = 0; i < type.parts.size(); ++i) {
      members.push_back(encoded_member(type.labels[i].text, *type.parts[i], value + "." + type.labels[i].text));
    }
    return fmt::format("@object([{}])", join(members, ", "));
  }

  static bool is_labelled(const ConstructorSyntax& constructor) {
    return std::ranges::count(constructor.labels, "") == 0;
  }

  std::string encoded_constructors(const TypeDeclaration& declaration) {
    std::string arms;
    for (const ConstructorSyntax& constructor : declaration.constructors) {
      std::string members;
      for (std::size_t i = 0; is_labelled(constructor) && i < constructor.fields.size(); ++i) {
        members += ", " + encoded_member(constructor.labels[i], *constructor.fields[i], fmt::format("v{}", i));
      }
      if (!is_labelled(constructor))
        members = fmt::format(", (\"fields\", {}, false)", encoded_items(constructor.fields));
      arms += fmt::format(R"({0}({1}) => @object([("tag", @fromString("{0}"), false){2}]), )", constructor.name.text,
                          numbered_variables(constructor.fields.size()), members);
    }
    return fmt::format("match v {{ {} }}", arms);
  }

  // The rest read the variable j, and leave their function at the first failure.
  std::string decoder(const TypeSyntax& type) { return "\\j. " + decoded(type); }

  std::string decoded_member(const std::string& key, const TypeSyntax& type) {
    return fmt::format("@member(j, \"{}\", {})?", key, decoder(type));
  }

  std::string decoded_items(TypeSyntaxes types) {
    std::vector<std::string> items;
    for (const TypeSyntax* type : types)
      items.push_back(fmt::format("@item(j, {}, {}, {})?", items.size(), types.size(), decoder(*type)));
    return join(items, ", ");
  }

  std::string decoded(const TypeSyntax& type) {
    if (type.kind == TypeSyntax::Kind::kTuple) return fmt::format("@ok(({}))", decoded_items(type.parts));
    if (type.kind != TypeSyntax::Kind::kRecord) return by_name(type, "j", false);
    std::vector<std::string> fields;
    fields.reserve(type.parts.size());
    for (std::size_t i = 0; i < type.parts.size(); ++i) {
      fields.push_back(type.labels[i].text + ": " + decoded_member(type.labels[i].text, *type.parts[i]));
    }
    return fmt::format("@ok({{{}}})", join(fields, ", "));
  }

  std::string decoded_constructor(const ConstructorSyntax& constructor) {
    const std::string& name = constructor.name.text;
    if (constructor.fields.empty()) return fmt::format("@ok({})", name);
    if (!is_labelled(constructor))
      return fmt::format(R"(@member(j, "fields", \j. @ok({}({}))))", name, decoded_items(constructor.fields));
    std::vector<std::string> fields;
    fields.reserve(constructor.fields.size());
    for (const TypeSyntax* field : constructor.fields)
      fields.push_back(decoded_member(constructor.labels[fields.size()], *field));
    return fmt::format("@ok({}({}))", name, join(fields, ", "));
  }

  std::string decoded_constructors(const TypeDeclaration& declaration) {
    std::string arms;
    for (const ConstructorSyntax& constructor : declaration.constructors) {
      arms += fmt::format("\"{}\" => {}, ", constructor.name.text, decoded_constructor(constructor));
    }
    return fmt::format("match @member(j, \"tag\", @toString)? {{ {}other => @unknownTag(other) }}", arms);
  }

  Problems& problems_;
};

}  // namespace

void derive_json(SyntaxTree& tree, Problems& problems) {
  bool imported = false;
  for (const TypeDeclaration& declaration : tree.types) {
    const auto request = std::ranges::find(declaration.deriving, "Json", &Name::text);
    if (request == declaration.deriving.end()) continue;
    if (!declaration.parameters.empty()) {
      problems.error("TC_DERIVE_002", request->span, "a type with parameters cannot derive Json",
                     "write its encoder and decoder with the functions of std/json");
      continue;
    }
    if (!std::exchange(imported, true))
      tree.imports.push_back({{"std/internal/derive", request->span}, std::string(kHelpers), {}});
    parse_generated(JsonDeriver(problems).source_for(declaration), request->span, tree, problems);
  }
}

}  // namespace warrant::lang::ail
