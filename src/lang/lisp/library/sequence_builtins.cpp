// The sequence functions that most programs spend their time in. The rest are in lib/lisp.
#include "lang/lisp/data/collections.h"
#include "lang/lisp/data/equality.h"
#include "lang/lisp/data/numbers.h"
#include "lang/lisp/data/seq.h"
#include "lang/lisp/library/library.h"

namespace warrant::lang::lisp {
namespace {

// Gives `transform` the next items, as many as Clojure would realise together. It stores its result
// and says whether to keep it.
template <typename Transform>
Value transform_batch(Runtime& rt, const machine::Builtin& step, Value function, Value collection,
                      const Transform& transform) {
  const Value sequence = seq(rt, collection);
  if (sequence.is_nil()) return {};
  const bool chunked =
      (is(sequence, Type::kChunk) || is(sequence, Type::kRange)) && sequence.as<Object>()->tag != kOneByOne;
  if (!chunked) {
    Value item = first(rt, sequence);
    const bool kept = transform(item);
    const Value later = make_lazy(rt, step, function, rest(rt, sequence));
    return kept ? rt.make<Cons>(Value(), item, later) : later;
  }
  std::array<Value, kBatchSize> buffer;
  const Batch batch = next_batch(rt, sequence, buffer);
  std::size_t kept = 0;
  for (Value item : batch.items) {
    if (transform(item)) buffer.at(kept++) = item;
  }
  const Value later = make_lazy(rt, step, function, batch.rest);
  return kept == 0
             ? later
             : make_chunk(rt, rt.heap().slots(machine::Kind::kArray, std::span(buffer).first(kept)), 0, kept, later);
}

Value map_step(Runtime& rt, Value function, Value collection);
Value filter_step(Runtime& rt, Value predicate, Value collection);
Value take_step(Runtime& rt, Value wanted, Value collection);
Value iterate_step(Runtime& rt, Value function, Value previous);
Value concat_step(Runtime& rt, Value current, Value others);
constexpr machine::Builtin kMapStep = lazy_step([](Runtime& rt, Value a, Value b) { return map_step(rt, a, b); });
constexpr machine::Builtin kFilterStep = lazy_step([](Runtime& rt, Value a, Value b) { return filter_step(rt, a, b); });
constexpr machine::Builtin kTakeStep = lazy_step([](Runtime& rt, Value a, Value b) { return take_step(rt, a, b); });
constexpr machine::Builtin kIterateStep =
    lazy_step([](Runtime& rt, Value a, Value b) { return iterate_step(rt, a, b); });
constexpr machine::Builtin kConcatStep = lazy_step([](Runtime& rt, Value a, Value b) { return concat_step(rt, a, b); });

Value map_step(Runtime& rt, Value function, Value collection) {
  return transform_batch(rt, kMapStep, function, collection, [&](Value& item) {
    item = rt.invoke(function, item);
    return true;
  });
}

Value filter_step(Runtime& rt, Value predicate, Value collection) {
  return transform_batch(rt, kFilterStep, predicate, collection,
                         [&](Value& item) { return rt.invoke(predicate, item).truthy(); });
}

Value take_step(Runtime& rt, Value wanted, Value collection) {
  const Value sequence = std::is_gt(compare_numbers(rt, wanted, Value::integer(0))) ? seq(rt, collection) : Value();
  if (sequence.is_nil()) return {};
  return rt.make<Cons>(Value(), first(rt, sequence),
                       make_lazy(rt, kTakeStep, subtract(rt, wanted, Value::integer(1)), rest(rt, sequence)));
}

Value iterate_from(Runtime& rt, Value function, Value item) {
  return rt.make<Cons>(Value(), item, make_lazy(rt, kIterateStep, function, item));
}
Value iterate_step(Runtime& rt, Value function, Value previous) {
  return iterate_from(rt, function, rt.invoke(function, previous));
}

Value concat_step(Runtime& rt, Value current, Value others) {
  const Value sequence = seq(rt, current);
  if (sequence.is_nil()) {
    others = seq(rt, others);
    if (others.is_nil()) return {};
    // Handing over the last part as it is keeps recursive concatenation linear.
    const Value later = rest(rt, others);
    return later.identical(rt.empty_list) ? first(rt, others) : make_lazy(rt, kConcatStep, first(rt, others), later);
  }
  if (!is(sequence, Type::kChunk))
    return rt.make<Cons>(Value(), first(rt, sequence), make_lazy(rt, kConcatStep, rest(rt, sequence), others));
  const auto& chunk = as<Chunk>(sequence);
  return make_chunk(rt, chunk.array, chunk.begin.bits(), chunk.end.bits(),
                    make_lazy(rt, kConcatStep, chunk.rest, others), chunk.tag);
}

Value repeat_step(Runtime& rt, Value copies, Value left);
constexpr machine::Builtin kRepeatStep = lazy_step([](Runtime& rt, Value a, Value b) { return repeat_step(rt, a, b); });

// `copies` is an array that holds the one item over and over.
Value repeat_step(Runtime& rt, Value copies, Value left) {
  if (left.as_int() <= 0) return {};
  const std::size_t now = std::min<std::size_t>(left.bits(), copies.slots().size());
  return make_chunk(rt, copies, 0, now, make_lazy(rt, kRepeatStep, copies, from_size(left.bits() - now)), kOneByOne);
}

Value repeat(Runtime& rt, std::int64_t times, Value item) {
  const Value copies = rt.heap().nil_slots(machine::Kind::kArray,
                                           static_cast<std::size_t>(std::clamp<std::int64_t>(times, 1, kBatchSize)));
  std::ranges::fill(copies.slots(), item);
  return make_lazy(rt, kRepeatStep, copies, Value::integer(times));
}

Value reduce(Runtime& rt, Args a) {
  if (const Value method = is(a.back(), Type::kInstance) ? rt.classes.own_method(a.back(), "reduce") : Value();
      !method.is_nil() && a.size() == 3) {
    return rt.invoke(method, a[2], a[0], a[1]);
  }
  const Value function = a[0];
  Items items(rt, release(a.back()));
  Value result = a.size() == 3 ? a[1] : Value();
  if (a.size() == 2 && !items.next(result)) return rt.invoke(function);
  for (const Value item : items) {
    result = rt.invoke(function, result, item);
    if (is(result, Type::kReduced)) return as<Reduced>(result).value;
  }
  return result;
}

// The rest parameter of a Lisp function gets the sequence itself, so it may be infinite.
Value apply_to(Runtime& rt, Value function, Values leading, Value spread) {
  while (is(function, Type::kMetaFn) || is(function, Type::kVar)) {
    rt.poll();
    function = is(function, Type::kVar) ? rt.namespaces.value(function.host<Var>()) : as<MetaFn>(function).function;
  }
  const machine::Function* variadic = nullptr;
  std::size_t most_fixed = 0;
  for (const auto* each = is(function, Type::kClosure) ? as<machine::Closure>(function).function : nullptr;
       each != nullptr; each = each->overload) {
    if (each->arity == machine::Function::kVariadic) variadic = each;
    most_fixed = std::max<std::size_t>(most_fixed, each->parameters);
  }
  ValueList arguments(rt.heap());
  for (const Value argument : leading) arguments.push_back(argument);
  if (variadic == nullptr) {
    for (const Value argument : Items(rt, spread)) arguments.push_back(argument);
    return rt.call(function, arguments.span());
  }
  for (spread = seq(rt, spread); !spread.is_nil() && arguments.size() < most_fixed; spread = next(rt, spread))
    arguments.push_back(first(rt, spread));
  if (spread.is_nil()) return rt.call(function, arguments.span());
  for (; arguments.size() > variadic->parameters; arguments.pop_back()) spread = cons(rt, arguments.back(), spread);
  arguments.push_back(spread);
  return rt.call_with_rest(function, *variadic, arguments.span());
}

// A stable merge sort of our own, since std::stable_sort may misbehave under a comparator that is
// no ordering, and keeps items where the collector does not look.
template <typename Before>
void merge_sort(std::span<Value> items, std::span<Value> scratch, const Before& before) {
  if (items.size() < 2) return;
  const std::size_t half = items.size() / 2;
  merge_sort(items.first(half), scratch, before);
  merge_sort(items.subspan(half), scratch, before);
  if (!before(items[half], items[half - 1])) return;
  std::ranges::copy(items.first(half), scratch.begin());
  for (std::size_t left = 0, right = half, out = 0; left < half; ++out) {
    items[out] = right < items.size() && before(items[right], scratch[left]) ? items[right++] : scratch[left++];
  }
}

// Each key is computed once. A nil key function or comparator means none.
Value sort_by(Runtime& rt, Value key_function, Value comparator, Value collection) {
  const ValueList items = to_list(rt, collection);
  if (items.empty()) return rt.empty_list;
  const bool keyed = !key_function.is_nil() && items.size() > 1;
  if (keyed) {
    for (Value& item : items)
      item = rt.heap().slots(machine::Kind::kArray, std::array{rt.invoke(key_function, item), item});
  }
  merge_sort(items.span(), rt.heap().nil_slots(machine::Kind::kArray, items.size() / 2).slots(), [&](Value x, Value y) {
    rt.poll();
    return compare_with(rt, comparator, keyed ? x.slot(0) : x, keyed ? y.slot(0) : y) < 0;
  });
  if (keyed) {
    for (Value& item : items) item = item.slot(1);
  }
  return array_seq(rt, items.span());
}

Value integer_range(Runtime& rt, std::int64_t start, std::int64_t end, std::int64_t step) {
  if (step == 0 ? end == start : (step > 0 ? end <= start : end >= start)) return rt.empty_list;
  const auto distance = [](std::int64_t x, std::int64_t y) {
    return static_cast<std::uint64_t>(std::max(x, y)) - static_cast<std::uint64_t>(std::min(x, y));
  };
  const std::uint64_t size = step == 0 ? INT64_MAX : ((distance(start, end) - 1) / distance(step, 0)) + 1;
  return make_range(rt, start, static_cast<std::int64_t>(std::min<std::uint64_t>(size, INT64_MAX)), step);
}

Value skip(Runtime& rt, Value collection, Value amount) {
  for (; std::is_gt(compare_numbers(rt, amount, Value::integer(0))); amount = subtract(rt, amount, Value::integer(1))) {
    const Value sequence = seq(rt, collection);
    if (sequence.is_nil()) break;
    collection = rest(rt, sequence);
    rt.poll();
  }
  return collection;
}

constexpr std::array kSequenceBuiltins{
    native("seq", "[coll]", "A sequence of the items, or nil if there are none.",
           [](Runtime& rt, Args a) { return seq(rt, a[0]); }),
    native("first", "[coll]", "The first item, or nil.", [](Runtime& rt, Args a) { return first(rt, a[0]); }),
    native(
        "second", "[coll]", "The second item, or nil.",
        [](Runtime& rt, Args a) { return is(a[0], Type::kVector) ? nth(rt, a[0], 1, {}) : first(rt, rest(rt, a[0])); }),
    native("rest", "[coll]", "The items after the first; () if there are none.",
           [](Runtime& rt, Args a) { return rest(rt, a[0]); }),
    native("next", "[coll]", "The items after the first; nil if there are none.",
           [](Runtime& rt, Args a) { return next(rt, a[0]); }),
    native("cons", "[x coll]", "A sequence of x and then the items of coll.",
           [](Runtime& rt, Args a) { return cons(rt, a[0], a[1]); }),
    native("last", "[coll]", "The last item, or nil. Takes linear time.",
           [](Runtime& rt, Args a) {
             Value last;
             for (const Value item : Items(rt, release(a[0]))) last = item;
             return last;
           }),
    native("nthrest", "[coll n]", "The items after the first n.",
           [](Runtime& rt, Args a) { return skip(rt, release(a[0]), a[1]); }),
    native("lazy-seq*", "[thunk]", "",
           [](Runtime& rt, Args a) {
             return rt.make<Lazy>(Value(), expect(rt, a[0], Type::kClosure, "a function"), Value(), Value());
           }),
    native("lazy-realized?", "[lazy]", "",
           [](Runtime& rt, Args a) {
             return truth(
                 as<Lazy>(expect(rt, a[0], Type::kLazy, "a lazy sequence, delay, promise or future")).step.is_nil());
           }),
    native("map*", "[f coll]", "", [](Runtime& rt, Args a) { return make_lazy(rt, kMapStep, a[0], a[1]); }),
    native("filter*", "[pred coll]", "", [](Runtime& rt, Args a) { return make_lazy(rt, kFilterStep, a[0], a[1]); }),
    native("take*", "[n coll]", "", [](Runtime& rt, Args a) { return make_lazy(rt, kTakeStep, a[0], a[1]); }),
    native("concat*", "[colls]", "", [](Runtime& rt, Args a) { return make_lazy(rt, kConcatStep, {}, a[0]); }),
    native("iterate", "[f x]", "The infinite sequence x, (f x), (f (f x)) and so on.",
           [](Runtime& rt, Args a) { return iterate_from(rt, a[0], a[1]); }),
    native("repeat", "[x] [n x]", "A lazy sequence of x, n times or for ever.",
           [](Runtime& rt, Args a) { return repeat(rt, a.size() == 2 ? long_of(rt, a[0]) : INT64_MAX, a.back()); }),
    native("range*", "[] [start end step]", "",
           [](Runtime& rt, Args a) {
             if (a.size() != 3) return make_range(rt, 0, INT64_MAX, 1, kOneByOne);
             return std::ranges::all_of(a, &Value::is_int)
                        ? integer_range(rt, a[0].as_int(), a[1].as_int(), a[2].as_int())
                        : Value();
           }),
    native("reduce", "[f coll] [f init coll]",
           "Combines the items from the left with f, until it gives a reduced value.",
           [](Runtime& rt, Args a) { return reduce(rt, a); }),
    native("reduced", "[x]", "Wraps x so that reduce stops with it.",
           [](Runtime& rt, Args a) { return rt.make<Reduced>(a[0]); }),
    native("apply", "[f args & more]", "Calls f with the arguments, the last of which is a sequence of further ones.",
           [](Runtime& rt, Args a) { return apply_to(rt, a[0], a.subspan(1, a.size() - 2), a.back()); }),
    native("sort", "[coll] [comparator coll]", "The items in order; equal ones keep their places.",
           [](Runtime& rt, Args a) { return sort_by(rt, {}, a.size() == 2 ? a[0] : Value(), a.back()); }),
    native("sort-by", "[keyfn coll] [keyfn comparator coll]", "The items in the order of (keyfn item).",
           [](Runtime& rt, Args a) { return sort_by(rt, a[0], a.size() == 3 ? a[1] : Value(), a.back()); }),
    native("frequencies", "[coll]", "A map from each distinct item to the number of times it appears.",
           [](Runtime& rt, Args a) {
             const auto edit = static_cast<Edit>(++rt.edits);
             Value counts = make_map(rt, {});
             for (const Value item : Items(rt, release(a[0])))
               counts =
                   assoc(rt, counts, item, Value::integer(get(rt, counts, item, Value::integer(0)).as_int() + 1), edit);
             return counts;
           }),
};

}  // namespace

BuiltinTable sequence_builtins() { return kSequenceBuiltins; }

}  // namespace warrant::lang::lisp
