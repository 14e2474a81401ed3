#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "base/text.h"
#include "lang/ail/limits.h"
#include "lang/ail/syntax/token.h"
#include "lang/ail/types/checker.h"

namespace warrant::lang::ail {

Type* Checker::annotated(const TypeSyntax* syntax, Place place) {
  return syntax == nullptr ? solver_.variable() : convert(*syntax, {place, &module_, &signature_->types});
}

Type* Checker::convert(const TypeSyntax& syntax, const Annotating& context) {
  if (syntax.kind == TypeSyntax::Kind::kNamed) return convert_name(syntax, context);
  if (++annotation_depth_ > kTypeDepth.value + kUnwrittenLevels) throw TypesTooLarge{&kTypeDepth};
  Type* type = nullptr;
  if (syntax.kind == TypeSyntax::Kind::kRecord) {
    type = convert_record(syntax, context);
  } else {
    std::vector<Type*> parts;
    parts.reserve(syntax.parts.size());
    for (const TypeSyntax* part : syntax.parts) parts.push_back(convert(*part, context));
    if (syntax.kind == TypeSyntax::Kind::kList) {
      type = solver_.container(Primitive::kList, parts[0]);
    } else if (syntax.kind == TypeSyntax::Kind::kTuple) {
      type = solver_.tuple(std::move(parts));
    } else {
      type = solver_.function(std::move(parts), convert_row(syntax, context));
    }
  }
  --annotation_depth_;
  return type;
}

Type* Checker::convert_name(const TypeSyntax& syntax, const Annotating& context) {
  const Name& name = syntax.name;
  const DataType* data = look_up(*context.module, &Scope::types, name);
  if (name.qualifier.empty() && syntax.parts.empty()) {
    if (context.variables->contains(name.text)) return context.variables->at(name.text);
    if (data == nullptr && (name.text == "unit" || name.text == "Unit")) return solver_.tuple();
    // A longer name that was never declared is more likely a slip than a variable.
    if (data == nullptr && name.text.size() <= 2 && context.may_add_variables) return convert_variable(name, context);
  }
  if (data == nullptr) {
    if (context.module == &module_) report_unknown("type", name, candidates(&Scope::types, name));
    return solver_.variable();
  }
  if (++annotation_depth_ > kTypeDepth.value + kUnwrittenLevels) throw TypesTooLarge{&kTypeDepth};
  std::vector<Type*> arguments;
  arguments.reserve(syntax.parts.size());
  for (const TypeSyntax* part : syntax.parts) arguments.push_back(convert(*part, context));
  if (arguments.size() != data->parameters.size() && context.module == &module_) {
    problems_.error("TC_TYPE_002", syntax.span,
                    fmt::format("`{}` takes {}, not {}", name.text, count_of(data->parameters.size(), "type argument"),
                                arguments.size()),
                    fmt::format("write {}", TypePrinter()(solver_.data(*data, data->parameters))));
  }
  while (arguments.size() < data->parameters.size()) arguments.push_back(solver_.variable());
  arguments.resize(data->parameters.size());
  const bool is_alias = data->declaration != nullptr && data->declaration->alias != nullptr;
  Type* type = is_alias ? expand_alias(*data, std::move(arguments), context, syntax.span)
                        : solver_.data(*data, std::move(arguments));
  --annotation_depth_;
  return type;
}

Type* Checker::convert_variable(const Name& name, const Annotating& context) {
  if (const auto found = context.variables->find(name.text); found != context.variables->end()) return found->second;
  if (context.place == Place::kField) {
    problems_.error("TC_TYPE_004", name.span, "a constructor cannot hold an open record", "list all of its fields");
  }
  // Not remembered, since the `let` around a local annotation may generalise it.
  if (context.place == Place::kLocal) return solver_.variable();
  Type* variable = solver_.rigid(name.text);
  if (!name.text.empty()) context.variables->emplace(name.text, variable);
  return variable;
}

Type* Checker::convert_record(const TypeSyntax& syntax, const Annotating& context) {
  if (context.module == &module_) labels_are_distinct(syntax.labels);
  std::map<std::string_view, Type*> fields;
  for (std::size_t i = 0; i < syntax.parts.size(); ++i)
    fields.emplace(syntax.labels[i].text, convert(*syntax.parts[i], context));
  return solver_.record(fields, syntax.open ? convert_variable(syntax.name, context) : nullptr);
}

Type* Checker::expand_alias(const DataType& alias, std::vector<Type*> arguments, const Annotating& context, Span span) {
  if (std::ranges::find(expanding_, &alias) != expanding_.end()) {
    if (alias.module == &module_) {
      problems_.error("TC_TYPE_003", span, fmt::format("the alias `{}` contains itself", alias.name),
                      fmt::format("a recursive type needs a constructor: type {0} = {0}(...)", alias.name));
    }
    return solver_.variable();
  }
  std::map<std::string_view, Type*> variables;
  for (std::size_t i = 0; i < arguments.size(); ++i) variables[alias.parameters[i]->name] = arguments[i];
  expanding_.push_back(&alias);
  Type* type = convert(*alias.declaration->alias, {context.place, alias.module, &variables, false});
  expanding_.pop_back();
  return type;
}

EffectRow* Checker::convert_row(const TypeSyntax& function, const Annotating& context) {
  if (function.effects) {
    return solver_.fixed_row(
        convert_effects(*function.effects, context.module->standard, context.place != Place::kField));
  }
  if (context.place == Place::kParameter) return solver_.fixed_row(kCallbackEffects);
  return context.place == Place::kField ? solver_.fixed_row(0) : solver_.open_row();
}

EffectSet Checker::convert_effects(const EffectRowSyntax& row, bool is_standard, bool may_have_variables) {
  EffectSet effects = 0;
  for (const EffectSyntax& effect : row) {
    const Name& name = effect.name;
    if (const std::optional<EffectSet> known = find_effect(name.text)) {
      effects |= *known | convert_modes(effect, is_standard);
    } else if (const auto near = near_names(name.text, effect_spellings(), 1);
               is_capitalized(name.text) || !may_have_variables ||
               (!near.empty() && equals_ignoring_case(near[0], name.text))) {
      problems_.error(
          "EFF003", name.span, fmt::format("unknown effect `{}`", name.text),
          near.empty() ? "the effects are IO, FS, Env, Clock and Rand" : fmt::format("did you mean `{}`?", near[0]));
    } else {
      std::vector<std::string_view>& rows = signature_->rows;
      if (std::ranges::find(rows, name.text) == rows.end()) rows.push_back(name.text);
      if (rows.size() > kEffectVariables.value) throw TypesTooLarge{&kEffectVariables};
      effects |= kCallbackEffects << (1 + (std::ranges::find(rows, name.text) - rows.begin()));
    }
    if (effect.minimum && effect.limit && *effect.minimum > *effect.limit) {
      problems_.error("EFF004", name.span, "@min is above @limit, so no call can succeed",
                      "lower @min, or raise @limit");
    }
  }
  return effects;
}

// A bare effect is in its default mode, except in the standard library, which serves every mode.
EffectSet Checker::convert_modes(const EffectSyntax& effect, bool is_standard) {
  const std::string& name = effect.name.text;
  const std::vector<std::string> modes = effect_spellings(name + "[");
  if (effect.parameters.empty()) return modes.empty() || is_standard ? 0 : find_effect(modes[0]).value_or(0);
  EffectSet effects = 0;
  for (const auto& [key, value] : effect.parameters) {
    if (const std::optional<EffectSet> mode = find_effect(fmt::format("{}[{}={}]", name, key, value))) {
      effects |= *mode;
    } else if (modes.empty()) {
      problems_.error("EFF_PARAMS_NOT_SUPPORTED", effect.name.span, fmt::format("{} takes no parameters", name),
                      fmt::format("write {} alone", name));
    } else {
      const bool known_key = !effect_spellings(fmt::format("{}[{}=", name, key)).empty();
      problems_.error(known_key ? "EFF_UNKNOWN_MODE" : "EFF_UNKNOWN_PARAM_KEY", effect.name.span,
                      fmt::format("{} has no {}={}", name, key, value), "write " + join_in_words(modes, "or"));
    }
  }
  return effects;
}

bool Checker::labels_are_distinct(std::span<const Name> labels) {
  std::set<std::string_view> seen;
  for (const Name& label : labels) {
    if (seen.insert(label.text).second) continue;
    problems_.error("TC_REC_002", label.span, fmt::format("the field `{}` is given twice", label.text),
                    "remove one of the two");
    return false;
  }
  return true;
}

}  // namespace warrant::lang::ail
