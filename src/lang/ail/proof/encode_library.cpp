// What the prover knows about the standard library. A function that is written in AILANG and not named here is followed
// like any other.
#include <string>
#include <utility>

#include "lang/ail/proof/encoder.h"
#include "lang/ail/proof/hazards.h"

namespace warrant::lang::ail {
namespace {

Term real_of(Term integer) { return integer.smt->apply(Theory::kToReal, {integer}); }
Term floor_of(Term real) { return real.smt->apply(Theory::kFloor, {real}); }
Term extract(Term text, Term start, Term count) { return text.smt->apply(Theory::kExtract, {text, start, count}); }

}  // namespace

Sym Encoder::library_call(const Call& call) {
  const std::string& module = call.function.module->name;
  const std::string& name = call.function.name();
  Sym result = nullptr;
  if (module == "std/list") result = list_call(call);
  if (module == "std/array") result = array_call(call);
  if (module == "std/string") result = string_call(call);
  if (module == "std/math") result = math_call(call);
  if (result != nullptr || call.function.builtin == nullptr) return result;
  if (name == "show") return values_.scalar(shown(call.arguments[0]));
  if (name == "same") return values_.scalar(equal(call.arguments[0], call.arguments[1]));
  if (name == "unreachable" || name == "fail") {
    require(smt_.truth(false));
    return unknown_result("never", call.arguments, call.result);
  }
  if (context_.checking && is_partial_builtin(call.function)) encoding_.unchecked.push_back(context_.path);
  return approximate(call);
}

Sym Encoder::approximate(const Call& call) {
  encoding_.approximated.insert("`" + call.function.name() + "`");
  return unknown_result(call.function.module->name + "." + call.function.name(), call.arguments, call.result);
}

Sym Encoder::list_call(const Call& call) {
  const std::string& name = call.function.name();
  const Sym first = call.arguments.front();
  const Sym last = call.arguments.back();
  if (name == "length") return values_.scalar(first->term);
  if (name == "reverse" || name == "_finish")
    return values_.list(first->term, [=](Term index) { return first->part(first->term - 1 - index); });
  if (name == "take")
    return values_.list(clamped(first->term, last->term), [=](Term index) { return last->part(index); });
  if (name == "drop") return values_.drop(clamped(first->term, last->term), last);
  if (name == "range") {
    const Term length = choose(first->term < last->term, last->term - first->term, smt_.integer(0));
    return values_.list(length, [=, this](Term index) { return values_.scalar(first->term + index); });
  }
  if (name == "nth") {
    const std::deque<Constructor>& option = resolve(call.result.type)->data->constructors;
    const Sym item = first->part(last->term);
    const Sym none = values_.construct(option[1], {});
    return item == nullptr
               ? none
               : values_.merge(is_index(last->term, first->term), values_.construct(option[0], {item}), none);
  }
  return list_callback(call);
}

Sym Encoder::list_callback(const Call& call) {
  const std::string& name = call.function.name();
  const Sym callback = call.arguments.front();
  const Sym items = call.arguments.back();
  const auto applied = [=, this](Sym list, Term index) {
    const Sym item = list->part(index);
    return item == nullptr ? nullptr : apply(callback, {item});
  };
  // The same for an item that is asked for later, as if that happened here. Its failures are found separately.
  const auto applied_later = [=, this, here = context_](Sym list, Term index) {
    Context context = here;
    context.path = context.path && is_index(index, list->term);
    context.bound.push_back(index);
    context.checking = false;
    return within(std::move(context), [&] { return applied(list, index); });
  };
  if (name == "any" || name == "all") {
    const bool is_all = name == "all";
    const Term none_differs = every(items->term, [&](Term index) {
      const Sym passes = applied(items, index);
      return passes == nullptr ? smt_.truth(true) : is_all ? passes->term : !passes->term;
    });
    return values_.scalar(is_all ? none_differs : !none_differs);
  }
  if (name != "map" && name != "filter" && name != "sortBy") return nullptr;
  if (name == "sortBy") {
    if (context_.checking && has_risky_callback_) encoding_.unchecked.push_back(context_.path);
    const Sym sorted = approximate(call);
    return values_.list(items->term, [=](Term index) { return sorted->part(index); });
  }
  for_any_index(items->term, [&](Term index) { applied(items, index); });
  if (name == "map") return values_.list(items->term, [=](Term index) { return applied_later(items, index); });

  // A short list is filtered exactly. Of any other it is known that it does not grow, and that what stays has passed.
  Context unchecked = context_;
  unchecked.checking = false;
  const Sym kept = within(std::move(unchecked), [&] { return follow(call); });
  assume(kept->term <= items->term);
  return values_.list(kept->term, [=, this, path = context_.path](Term index) {
    if (const Sym passes = applied_later(kept, index))
      encoding_.facts.push_back(implies(path && is_index(index, kept->term), passes->term));
    return kept->part(index);
  });
}

// To the prover an array is a list.
Sym Encoder::array_call(const Call& call) {
  const std::string& name = call.function.name();
  const Sym first = call.arguments.front();
  const Sym last = call.arguments.back();
  if (name == "fromList" || name == "toList") return first;
  if (name == "length") return values_.scalar(first->term);
  if (name == "append") return values_.append(first, values_.list_of({last}));
  if (name == "make") {
    require(first->term >= 0);
    return values_.list(first->term, [=](Term) { return last; });
  }
  if (name != "get" && name != "set") return nullptr;
  const Term place = call.term(1);
  require(is_index(place, first->term));
  if (name == "set")
    return values_.list(
        first->term, [=, this](Term index) { return values_.merge(equals(index, place), last, first->part(index)); });
  const Sym item = first->part(place);
  return item != nullptr ? item : unknown_result("never", call.arguments, call.result);
}

Sym Encoder::string_call(const Call& call) {
  const std::string& name = call.function.name();
  const Term text = call.term(0);
  if (name == "length") return values_.scalar(length_of(text));
  if (name == "startsWith") return values_.scalar(smt_.apply(Theory::kIsPrefix, {call.term(1), text}));
  if (name == "endsWith") return values_.scalar(smt_.apply(Theory::kIsSuffix, {call.term(1), text}));
  if (name == "contains") return values_.scalar(smt_.apply(Theory::kContains, {text, call.term(1)}));
  if (name == "find") return values_.scalar(smt_.apply(Theory::kIndexOf, {text, call.term(1), smt_.integer(0)}));
  if (name == "chars")
    return values_.list(length_of(text),
                        [=, this](Term index) { return values_.scalar(extract(text, index, smt_.integer(1))); });
  if (name == "substring") {
    // The solver cuts the end to size by itself, but gives nothing for a start below 0.
    const Term start = choose(call.term(1) < 0, smt_.integer(0), call.term(1));
    return values_.scalar(extract(text, start, call.term(2) - start));
  }
  if (name == "charAt") {
    require(is_index(call.term(1), length_of(text)));
    return values_.scalar(extract(text, call.term(1), smt_.integer(1)));
  }
  if (name != "join" || !call.term(1).number()) return string_facts(call);
  Term joined = smt_.string("");
  for (std::int64_t i = 0; i < *call.term(1).number(); ++i) {
    const Sym part = call.arguments[1]->part(smt_.integer(i));
    if (part != nullptr) joined = i == 0 ? part->term : smt_.apply(Theory::kConcat, {joined, text, part->term});
  }
  return values_.scalar(joined);
}

Sym Encoder::string_facts(const Call& call) {
  const std::string& name = call.function.name();
  const bool keeps_length = name == "toUpper" || name == "toLower";
  if (!keeps_length && name != "trim" && name != "split" && name != "repeat" && name != "join") return nullptr;
  const Sym result = approximate(call);
  const Term length = length_of(call.term(0));
  if (keeps_length) assume(equals(length_of(result->term), length));
  if (name == "trim") assume(length_of(result->term) <= length);
  if (name == "split") assume(implies(length > 0 || length_of(call.term(1)) > 0, result->term > 0));
  if (name == "repeat")
    assume(equals(length_of(result->term), choose(call.term(1) > 0, call.term(1) * length, smt_.integer(0))));
  if (name == "join") assume(implies(equals(call.term(1), 0), equals(length_of(result->term), 0)));
  return result;
}

Sym Encoder::math_call(const Call& call) {
  const std::string& name = call.function.name();
  if (call.function.builtin == nullptr || (call.term(0).sort != Sort::kReal && name != "intToFloat")) return nullptr;
  encoding_.uses_floats = true;
  const Term x = call.term(0);
  if (name == "intToFloat") return values_.scalar(real_of(x));
  if (name == "absFloat") return values_.scalar(choose(x < 0, -x, x));
  if (name == "floor") return values_.scalar(real_of(floor_of(x)));
  if (name == "ceil") return values_.scalar(real_of(-floor_of(-x)));
  if (name == "round") {
    const Term half = smt_.numeral("0.5", Sort::kReal);
    return values_.scalar(real_of(choose(x < 0, -floor_of(half - x), floor_of(x + half))));
  }
  if (name != "floatToInt") return math_facts(call);
  const Term whole = choose(x < 0, -floor_of(-x), floor_of(x));
  encoding_.wraps.push_back(context_.path && !fits_in_int(whole));
  return values_.scalar(whole);
}

Sym Encoder::math_facts(const Call& call) {
  const std::string& name = call.function.name();
  const Sym result = approximate(call);
  const Term x = call.term(0);
  const Term y = result->term;
  if (name == "sqrt") {
    require(x >= 0);
    assume(implies(x >= 0, choose(x <= 1, x <= y && y <= 1, y > 1 && y < x) && equals(equals(x, 0), equals(y, 0))));
  }
  if (name.starts_with("log")) {
    require(x > 0);
    assume(implies(x > 0, equals(x < 1, y < 0) && equals(x > 1, y > 0)));
  }
  if (name == "exp") assume(y > 0 && equals(x < 0, y < 1) && equals(x > 0, y > 1));
  if (name == "sin" || name == "cos") assume(y >= -1 && y <= 1);
  if (name == "pow")
    assume(implies(x > 0, y > 0) && implies(x >= 0, y >= 0) && implies(equals(call.term(1), 2), equals(y, x * x)));
  return result;
}

}  // namespace warrant::lang::ail
