#include "lang/lisp/data/seq.h"

#include <algorithm>

#include "base/unicode.h"
#include "lang/lisp/data/collections.h"
#include "lang/lisp/data/vector.h"

namespace warrant::lang::lisp {
namespace {

// Not inlined, so that no slot of the caller's frame is left pointing at a step that is over.
[[gnu::noinline]] void run_step(Runtime& rt, Lazy& lazy) {
  if (lazy.step.is_nil()) return;
  const std::uint64_t outside_uses = rt.outside_uses;
  const Value result = is(lazy.step, Type::kBuiltin) ? rt.invoke(lazy.step, lazy.a, lazy.b) : rt.invoke(lazy.step);
  // Realising it again in a restored session would not give the same items.
  if (rt.outside_uses != outside_uses) rt.touch();
  lazy.step = {};
  lazy.a = result;
  lazy.b = {};
}

// A step may give another lazy sequence. A loop unwraps those, so a long run of them takes no stack.
Value realise(Runtime& rt, Lazy& lazy) {
  run_step(rt, lazy);
  while (is(lazy.a, Type::kLazy)) {
    auto& inner = as<Lazy>(lazy.a);
    rt.poll();
    run_step(rt, inner);
    lazy.a = inner.a;
  }
  return lazy.a = seq(rt, lazy.a);
}

Value string_seq(Runtime& rt, Value string, Value from);
constexpr machine::Builtin kStringStep =
    lazy_step([](Runtime& rt, Value string, Value from) { return string_seq(rt, string, from); });

Value string_seq(Runtime& rt, Value string, Value from) {
  const std::string_view text = string.text();
  std::size_t offset = from.bits();
  if (offset >= text.size()) return {};
  const Value characters = rt.heap().nil_slots(machine::Kind::kArray, std::min(kBatchSize, text.size() - offset));
  std::size_t count = 0;
  while (count < kBatchSize && offset < text.size())
    characters.slot(count++) = Value::character(next_code_point(text, offset));
  return make_chunk(rt, characters, 0, count,
                    offset < text.size() ? make_lazy(rt, kStringStep, string, from_size(offset)) : Value(), kOneByOne);
}

std::int64_t range_item(const Range& range, std::size_t index) {
  return static_cast<std::int64_t>(range.start.bits() + (index * range.step.bits()));
}

Value range_after(Runtime& rt, const Range& range, std::size_t skipped) {
  return make_range(rt, range_item(range, skipped), range.count.as_int() - static_cast<std::int64_t>(skipped),
                    range.step.as_int(), range.tag);
}

}  // namespace

Value seq(Runtime& rt, Value collection) {
  switch (type_of(collection)) {
    case Type::kNil:
    case Type::kCons:
    case Type::kChunk:
    case Type::kRange:
      return collection;
    case Type::kList:
      return as<List>(collection).count.bits() == 0 ? Value() : collection;
    case Type::kLazy:
      return realise(rt, as<Lazy>(collection));
    case Type::kVector:
      return vector_seq(rt, collection);
    case Type::kSet:
      return map_seq(rt, as<Set>(collection).map, MapPart::kKey);
    case Type::kString:
      return string_seq(rt, collection, Value::integer(0));
    case Type::kStringBuilder:
      return seq(rt, rt.string(collection.host<StringBuilder>().text));
    case Type::kArray:
      return collection.slots().empty() ? Value()
                                        : make_chunk(rt, collection, 0, collection.slots().size(), {}, kOneByOne);
    default:
      break;
  }
  if (is_map(collection)) return map_seq(rt, collection, MapPart::kEntry);
  const Value method = rt.classes.own_method(collection, "seq");
  if (method.is_nil())
    rt.throw_new("IllegalArgumentException", "Don't know how to create ISeq from: {}", rt.classes.of(collection).name);
  rt.check_native_stack();
  return seq(rt, rt.invoke(method, collection));
}

Value first(Runtime& rt, Value collection) {
  if (is(collection, Type::kVector))
    return as<Vector>(collection).count() == 0 ? Value() : as<Vector>(collection).at(0);
  const Value sequence = seq(rt, collection);
  switch (type_of(sequence)) {
    case Type::kList:
      return as<List>(sequence).first;
    case Type::kCons:
      return as<Cons>(sequence).first;
    case Type::kChunk:
      return as<Chunk>(sequence).array.slot(as<Chunk>(sequence).begin.bits());
    case Type::kRange:
      return as<Range>(sequence).start;
    default:
      return {};
  }
}

Value rest(Runtime& rt, Value collection) {
  const Value sequence = seq(rt, collection);
  Value remainder;
  if (is(sequence, Type::kList)) {
    remainder = as<List>(sequence).rest;
  } else if (is(sequence, Type::kCons)) {
    remainder = as<Cons>(sequence).rest;
  } else if (is(sequence, Type::kRange)) {
    remainder = range_after(rt, as<Range>(sequence), 1);
  } else if (is(sequence, Type::kChunk)) {
    const auto& chunk = as<Chunk>(sequence);
    const std::size_t begin = chunk.begin.bits() + 1;
    remainder = begin == chunk.end.bits() ? chunk.rest
                                          : make_chunk(rt, chunk.array, begin, chunk.end.bits(), chunk.rest, chunk.tag);
  }
  return remainder.is_nil() ? rt.empty_list : remainder;
}

Value cons(Runtime& rt, Value item, Value collection) {
  if (collection.is_nil()) return list_of(rt, item);
  return rt.make<Cons>(Value(), item, is_seq(collection) ? collection : seq(rt, collection));
}

bool is_seqable(Runtime& rt, Value value) {
  return value.is_nil() || is_collection(value) || is(value, Type::kString) || is(value, Type::kArray) ||
         !rt.classes.own_method(value, "seq").is_nil();
}

bool is_sequential(Runtime& rt, Value value) {
  return is_seq(value) || is(value, Type::kVector) ||
         (is(value, Type::kInstance) && rt.classes.is_instance(value, "Sequential"));
}

Value make_list(Runtime& rt, Values items) {
  Value list = rt.empty_list;
  for (std::size_t i = items.size(); i > 0; --i)
    list = rt.make<List>(Value(), items[i - 1], list, from_size(items.size() - i + 1));
  return list;
}

Value array_seq(Runtime& rt, Values items) {
  return items.empty() ? Value() : seq(rt, rt.heap().slots(machine::Kind::kArray, items));
}

Value make_chunk(Runtime& rt, Value array, std::size_t begin, std::size_t end, Value rest, std::uint16_t tag) {
  const Value chunk = rt.make<Chunk>(Value(), array, from_size(begin), from_size(end), rest);
  chunk.as<Object>()->tag = tag;
  return chunk;
}

Value make_range(Runtime& rt, std::int64_t start, std::int64_t count, std::int64_t step, std::uint16_t tag) {
  if (count <= 0) return rt.empty_list;
  const Value range = rt.make<Range>(Value(), Value::integer(start), Value::integer(count), Value::integer(step));
  range.as<Object>()->tag = tag;
  return range;
}

Batch next_batch(Runtime& rt, Value sequence, std::span<Value> buffer) {
  if (is(sequence, Type::kChunk)) {
    const auto& chunk = as<Chunk>(sequence);
    return {chunk.array.slots().subspan(chunk.begin.bits(), chunk.end.bits() - chunk.begin.bits()), chunk.rest};
  }
  if (is(sequence, Type::kRange)) {
    const auto& range = as<Range>(sequence);
    const std::size_t count = std::min<std::size_t>(buffer.size(), range.count.bits());
    for (std::size_t i = 0; i < count; ++i) buffer[i] = Value::integer(range_item(range, i));
    return {buffer.first(count), range_after(rt, range, count)};
  }
  // List and Cons both keep the first item and the rest in these slots.
  return {sequence.slots().subspan(1, 1), sequence.slot(2)};
}

Items::Items(Runtime& rt, Value collection) : rt_(rt), rest_(collection) {
  if (is(collection, Type::kVector) && as<Vector>(collection).tail_start() == 0) {
    auto& vector = as<Vector>(collection);
    current_ = release(rest_);
    at_ = vector.tail() + vector.start();
    end_ = vector.tail() + vector.stop();
    rt.poll(end_ - at_);
  }
}

bool Items::advance() {
  current_ = seq(rt_, rest_);
  if (current_.is_nil()) return false;
  const Batch batch = next_batch(rt_, current_, buffer_);
  at_ = batch.items.data();
  end_ = at_ + batch.items.size();
  rest_ = batch.rest;
  rt_.poll(end_ - at_);
  return true;
}

ValueList to_list(Runtime& rt, Value collection) {
  ValueList items(rt.heap());
  for (const Value item : Items(rt, collection)) items.push_back(item);
  return items;
}

}  // namespace warrant::lang::lisp
