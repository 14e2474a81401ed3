#include "lang/lisp/runtime.h"

#include "lang/lisp/data/collections.h"
#include "lang/lisp/data/equality.h"
#include "lang/lisp/data/numbers.h"
#include "lang/lisp/data/seq.h"
#include "lang/lisp/data/vector.h"
#include "lang/lisp/printer.h"
#include "machine/effects.h"

namespace warrant::lang::lisp {
namespace {

using machine::FaultKind;
using machine::Op;

// Waiting for the outside is not timed, so an endless loop of requests needs a limit of its own.
constexpr Limit kRequests{"max-requests", 10'000, "file, git and tool operations in one evaluation",
                          "split the work among several evaluations"};

std::int64_t bit_operation(Op op, std::int64_t left, std::int64_t right) {
  switch (op) {
    case Op::kBitAnd:
      return left & right;
    case Op::kBitOr:
      return left | right;
    case Op::kBitXor:
      return left ^ right;
    case Op::kShiftLeft:
      return left << (right & 63);
    default:
      return left >> (right & 63);
  }
}

// A keyword, symbol, map, set or vector in the place of a function.
Value call_as_lookup(Runtime& rt, Value callee, Args args) {
  const bool is_transient = is(callee, Type::kTransient);
  if (is_transient) callee = transient_content(rt, callee);
  const bool takes_fallback = !is(callee, Type::kVector) && (is_transient || !is(callee, Type::kSet));
  if (args.empty() || args.size() > (takes_fallback ? 2 : 1)) {
    rt.fail(FaultKind::kArity,
            fmt::format("Wrong number of args ({}) passed to: {}", args.size(), describe(rt, callee)));
  }
  const Value fallback = args.size() == 2 ? args[1] : Value();
  if (is(callee, Type::kKeyword) || is(callee, Type::kSymbol)) return get(rt, args[0], callee, fallback);
  if (!is(callee, Type::kVector)) return get(rt, callee, args[0], fallback);
  if (!is_integer(args[0])) rt.throw_new("IllegalArgumentException", "Key must be integer");
  return nth(rt, callee, long_of(rt, args[0]));
}

}  // namespace

Value Clojure::arithmetic(machine::Machine& /*machine*/, Op op, Value left, Value right) {
  Runtime& rt = *runtime;
  switch (op) {
    case Op::kAdd:
      return add(rt, left, right);
    case Op::kSubtract:
      return subtract(rt, left, right);
    case Op::kMultiply:
      return multiply(rt, left, right);
    case Op::kNegate:
      return multiply(rt, left, Value::integer(-1));
    case Op::kDivide:
      return quotient(rt, left, right);
    case Op::kRemainder:
      return remainder(rt, left, right);
    case Op::kModulo:
      return modulo(rt, left, right);
    default:
      return Value::integer(bit_operation(op, bits_of(rt, left), bits_of(rt, right)));
  }
}

bool Clojure::equal(machine::Machine& /*machine*/, Value left, Value right) {
  return lisp::equal(*runtime, left, right);
}

std::partial_ordering Clojure::order(machine::Machine& /*machine*/, Value left, Value right) {
  return compare_numbers(*runtime, left, right);
}

Value Clojure::call(machine::Machine& /*machine*/, Value callee, Args args) {
  Runtime& rt = *runtime;
  switch (type_of(callee)) {
    case Type::kKeyword:
    case Type::kSymbol:
    case Type::kVector:
    case Type::kSet:
    case Type::kArrayMap:
    case Type::kHashMap:
    case Type::kSortedMap:
    case Type::kTransient:
      return call_as_lookup(rt, callee, args);
    case Type::kMetaFn:
      return rt.call(as<MetaFn>(callee).function, args);
    case Type::kVar:
      return rt.call(rt.namespaces.value(callee.host<Var>()), args);
    default:
      break;
  }
  const Value method = rt.classes.own_method(callee, "invoke");
  if (method.is_nil()) rt.throw_cast(callee, "a function");
  ValueList all(rt.heap());
  all.push_back(callee);
  for (const Value arg : args) all.push_back(arg);
  return rt.call(method, all.span());
}

void Clojure::bind_global(machine::Machine& /*machine*/, int global) {
  runtime->namespaces.value(runtime->namespaces.var_of_global(global));
}

Value Clojure::rest(machine::Machine& /*machine*/, Values items) { return array_seq(*runtime, items); }

std::optional<Value> Clojure::exception(machine::Machine& /*machine*/, const machine::Fault& fault) {
  switch (fault.kind) {
    case FaultKind::kThrown:
      return fault.value;
    case FaultKind::kArity:
      return runtime->exception("ArityException", fault.message);
    case FaultKind::kDepthLimit:
      return runtime->exception("StackOverflowError", fault.message);
    default:
      return runtime->exception("IllegalStateException", fault.message);
  }
}

void Clojure::mark_roots(machine::Tracer& tracer) {
  tracer.mark(runtime->empty_list);
  runtime->classes.trace(tracer);
  runtime->namespaces.trace(tracer);
}

void Clojure::drop_unmarked(const machine::Tracer& tracer) {
  boost::unordered::erase_if(keywords, [&](const auto& entry) { return !tracer.is_marked(entry.second); });
}

Runtime::Runtime(const machine::Limits& limits, machine::Effects* effects)
    : Machine(clojure, limits, effects), classes(*this), namespaces(*this) {
  clojure.runtime = this;
  empty_list = make<List>(Value(), Value(), Value(), Value::integer(0));
  namespaces.start();
}

Value Runtime::keyword(std::string_view text) {
  if (const auto found = clojure.keywords.find(text); found != clojure.keywords.end()) return found->second;
  const Value whole = string(text);
  const std::size_t slash = text == "/" ? std::string_view::npos : text.find('/');
  const bool qualified = slash != std::string_view::npos;
  const Value made = make<Keyword>(whole, qualified ? string(text.substr(0, slash)) : Value(),
                                   qualified ? string(text.substr(slash + 1)) : whole,
                                   Value::integer(hash(*this, whole) ^ 0x9E3779B9U));
  clojure.keywords.emplace(whole.text(), made);
  return made;
}

Value Runtime::exception(std::string_view class_name, std::string_view message, Value data) {
  return make<Exception>(classes.builtin(class_name).self, string(message), data, Value());
}

void Runtime::throw_cast(Value value, std::string_view expected) {
  throw_new(value.is_nil() ? "NullPointerException" : "ClassCastException", "Expected {}, but got {}", expected,
            describe(*this, value));
}

void Runtime::refuse(const Limit& limit) {
  fail(FaultKind::kMemoryLimit, limit.refuse().value().message, std::string(limit.name));
}

void Runtime::write(std::string_view text) {
  const Value target = namespaces.value(namespaces.core("*out*"));
  if (is(target, Type::kStringBuilder)) {
    heap().grow(target, text.size());
    touch(target);
    target.host<StringBuilder>().text += text;
  } else if (output) {
    output(is_keyword(target, "standard-error") ? Stream::kErrors : Stream::kOutput, text);
  }
}

Result<Json> Runtime::perform(std::string_view operation, const Json& arguments) {
  const std::string_view effect = operation.substr(0, operation.find('/'));
  if (checking && effect != "source") return warrant::fail("{} is not done while checking", operation);
  if (effect != "clock" && effect != "input" && ++requests > kRequests.value) refuse(kRequests);
  ++outside_uses;
  return machine::perform(*this, effect, operation, arguments);
}

std::uint64_t Runtime::random() {
  ++outside_uses;
  // SplitMix64, whose whole state is one word that a saved session can keep.
  std::uint64_t mixed = random_state += 0x9E3779B97F4A7C15U;
  mixed = (mixed ^ (mixed >> 30U)) * 0xBF58476D1CE4E5B9U;
  mixed = (mixed ^ (mixed >> 27U)) * 0x94D049BB133111EBU;
  return mixed ^ (mixed >> 31U);
}

}  // namespace warrant::lang::lisp
