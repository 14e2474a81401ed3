#include "lang/lisp/classes.h"

#include <algorithm>

#include "base/text.h"
#include "lang/lisp/data/collections.h"
#include "lang/lisp/data/vector.h"
#include "lang/lisp/runtime.h"

namespace warrant::lang::lisp {
namespace {

struct ClassRow {
  std::string_view package;
  std::string_view name;
  std::string_view parents = {};
  Type type = Type::kNode;  // of the values that have exactly this class
};

constexpr std::string_view kJava = "java.lang";
constexpr std::string_view kClojure = "clojure.lang";

constexpr auto kClassRows = std::to_array<ClassRow>({
    {kJava, "Object"},
    {"", "nil", "", Type::kNil},
    {kJava, "Comparable"},
    {kJava, "CharSequence"},
    {kJava, "Iterable"},
    {kJava, "Runnable"},
    {kJava, "AutoCloseable"},
    {"java.io", "Closeable", "AutoCloseable"},
    {"java.io", "StringReader"},
    {"java.io", "BufferedReader"},
    {"java.io", "PushbackReader"},
    {"java.util", "Comparator"},
    {"java.io", "Writer"},
    {"java.io", "StringWriter", "Writer"},
    {kJava, "Number"},
    {kJava, "Boolean", "Comparable", Type::kBool},
    {kJava, "Long", "Number Comparable", Type::kInt},
    {kJava, "Integer", "Number"},
    {kJava, "Short", "Number"},
    {kJava, "Byte", "Number"},
    {kJava, "Float", "Number"},
    {kJava, "Double", "Number Comparable", Type::kFloat},
    {kJava, "Character", "Comparable", Type::kChar},
    {kJava, "String", "CharSequence Comparable", Type::kString},
    {kJava, "StringBuilder", "CharSequence StringWriter", Type::kStringBuilder},
    {kJava, "Class", "", Type::kClass},
    {kJava, "Array", "", Type::kArray},
    {"java.math", "BigInteger", "Number Comparable"},
    {"java.math", "BigDecimal", "Number Comparable", Type::kDecimal},
    {"java.util", "Collection", "Iterable"},
    {"java.util", "List", "Collection"},
    {"java.util", "Set", "Collection"},
    {"java.util", "Map"},
    {"java.util", "UUID", "Comparable"},
    {"java.util", "Date", "Comparable"},
    {"java.util.regex", "Pattern", "", Type::kRegex},
    {kClojure, "BigInt", "Number", Type::kBigInt},
    {kClojure, "Ratio", "Number Comparable", Type::kRatio},
    {kClojure, "IFn", "Runnable"},
    {kClojure, "Fn", "IFn"},
    {kClojure, "AFunction", "Fn", Type::kClosure},
    {kClojure, "MultiFn", "IFn"},
    {kClojure, "Named"},
    {kClojure, "IMeta"},
    {kClojure, "IObj", "IMeta"},
    {kClojure, "IDeref"},
    {kClojure, "IPending"},
    {kClojure, "IReduceInit"},
    {kClojure, "IHashEq"},
    {kClojure, "Seqable"},
    {kClojure, "Sequential"},
    {kClojure, "Counted"},
    {kClojure, "Indexed", "Counted"},
    {kClojure, "Reversible"},
    {kClojure, "Sorted"},
    {kClojure, "ILookup"},
    {kClojure, "IRecord"},
    {kClojure, "IType"},
    {kClojure, "IPersistentCollection", "Seqable Iterable"},
    {kClojure, "Associative", "IPersistentCollection ILookup"},
    {kClojure, "IPersistentStack", "IPersistentCollection"},
    {kClojure, "IPersistentList", "Sequential IPersistentStack Counted"},
    {kClojure, "IPersistentVector", "Associative Sequential IPersistentStack Reversible Indexed"},
    {kClojure, "IPersistentMap", "Associative Counted"},
    {kClojure, "IPersistentSet", "IPersistentCollection Counted"},
    {kClojure, "ISeq", "IPersistentCollection"},
    {kClojure, "ASeq", "ISeq Sequential List IObj"},
    {kClojure, "APersistentVector", "IPersistentVector List IFn Comparable IObj"},
    {kClojure, "APersistentMap", "IPersistentMap Map IFn IObj"},
    {kClojure, "APersistentSet", "IPersistentSet Set IFn IObj"},
    {kClojure, "PersistentList", "IPersistentList ASeq", Type::kList},
    {kClojure, "Cons", "ASeq", Type::kCons},
    {kClojure, "ChunkedCons", "ASeq", Type::kChunk},
    {kClojure, "LongRange", "ASeq Counted", Type::kRange},
    {kClojure, "LazySeq", "ISeq Sequential List IObj IPending", Type::kLazy},
    {kClojure, "PersistentVector", "APersistentVector", Type::kVector},
    {kClojure, "IMapEntry"},
    {kClojure, "MapEntry", "IMapEntry APersistentVector"},
    {kClojure, "PersistentArrayMap", "APersistentMap", Type::kArrayMap},
    {kClojure, "PersistentHashMap", "APersistentMap", Type::kHashMap},
    {kClojure, "PersistentTreeMap", "APersistentMap Sorted Reversible", Type::kSortedMap},
    {kClojure, "PersistentHashSet", "APersistentSet", Type::kSet},
    {kClojure, "PersistentTreeSet", "APersistentSet Sorted Reversible"},
    {kClojure, "PersistentQueue", "IPersistentList Collection"},
    {kClojure, "ITransientCollection", "Counted IFn", Type::kTransient},
    {kClojure, "Symbol", "Named IFn Comparable IObj", Type::kSymbol},
    {kClojure, "Keyword", "Named IFn Comparable", Type::kKeyword},
    {kClojure, "IAtom"},
    {kClojure, "Atom", "IAtom IDeref IMeta", Type::kAtom},
    {kClojure, "Volatile", "IDeref", Type::kVolatile},
    {kClojure, "Reduced", "IDeref", Type::kReduced},
    {kClojure, "Delay", "IDeref IPending"},
    {kClojure, "Var", "IDeref IFn IMeta", Type::kVar},
    {kClojure, "Namespace", "", Type::kNamespace},
    {kClojure, "TaggedLiteral", "ILookup", Type::kTagged},
    {"java.util.concurrent", "Future", "IDeref IPending"},
    {kJava, "Throwable"},
    {kJava, "Error", "Throwable"},
    {kJava, "AssertionError", "Error"},
    {kJava, "AbstractMethodError", "Error"},
    {kJava, "IllegalAccessError", "Error"},
    {kJava, "StackOverflowError", "Error"},
    {kJava, "OutOfMemoryError", "Error"},
    {kJava, "Exception", "Throwable"},
    {kJava, "InterruptedException", "Exception"},
    {"java.util.concurrent", "ExecutionException", "Exception"},
    {"java.io", "IOException", "Exception"},
    {"java.io", "FileNotFoundException", "IOException"},
    {kJava, "RuntimeException", "Exception"},
    {kJava, "ArithmeticException", "RuntimeException"},
    {kJava, "ClassCastException", "RuntimeException"},
    {kJava, "IllegalArgumentException", "RuntimeException"},
    {kJava, "IllegalStateException", "RuntimeException"},
    {kJava, "IndexOutOfBoundsException", "RuntimeException"},
    {kJava, "ArrayIndexOutOfBoundsException", "IndexOutOfBoundsException"},
    {kJava, "StringIndexOutOfBoundsException", "IndexOutOfBoundsException"},
    {kJava, "NullPointerException", "RuntimeException"},
    {kJava, "NumberFormatException", "IllegalArgumentException"},
    {kJava, "UnsupportedOperationException", "RuntimeException"},
    {"java.util", "NoSuchElementException", "RuntimeException"},
    {"java.util", "IllegalFormatException", "IllegalArgumentException"},
    {"java.util.regex", "PatternSyntaxException", "IllegalArgumentException"},
    {kClojure, "IExceptionInfo"},
    {kClojure, "ExceptionInfo", "IExceptionInfo RuntimeException"},
    {kClojure, "ArityException", "IllegalArgumentException"},
    {kClojure, "CompilerException", "RuntimeException"},
    {kClojure, "ReaderException", "RuntimeException"},
});

}  // namespace

void Class::trace(machine::Tracer& tracer) const {
  tracer.mark(methods);
  tracer.mark(fields);
}

bool Class::descends_from(const Class& other) const { return std::ranges::find(lineage, &other) != lineage.end(); }

Class* Classes::find(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  const std::string_view simple = name.substr(dot + 1);
  if (const auto known = builtins_.find(simple); known != builtins_.end()) {
    return simple == name || known->second->name == name ? known->second : nullptr;
  }
  const auto* row = std::ranges::find(kClassRows, simple, &ClassRow::name);
  if (row == kClassRows.end() || (simple != name && name.substr(0, dot) != row->package)) return nullptr;
  std::vector<const Class*> parents;
  for (const std::string_view parent : split_words(row->parents)) parents.push_back(&builtin(parent));
  Class& made =
      define(row->package.empty() ? std::string(row->name) : fmt::format("{}.{}", row->package, row->name), parents);
  builtins_.emplace(row->name, &made);
  return &made;
}

Class& Classes::builtin(std::string_view name) {
  Class* found = find(name);
  WARRANT_CHECK(found != nullptr);
  return *found;
}

Class& Classes::define(std::string name, const std::vector<const Class*>& parents) {
  const Value value = rt_.heap().adopt(std::make_unique<Class>(), sizeof(Class), kind_of(Type::kClass));
  auto& made = value.host<Class>();
  made.self = value;
  made.name = std::move(name);
  made.lineage.push_back(&made);
  if (made.name == "java.lang.Object" || made.name == "nil") return made;
  // Each class moves behind the last of its descendants, so the most specific method wins.
  const auto place_last = [&](const Class* ancestor) {
    std::erase(made.lineage, ancestor);
    made.lineage.push_back(ancestor);
  };
  for (const Class* parent : parents) std::ranges::for_each(parent->lineage, place_last);
  place_last(&builtin("Object"));
  return made;
}

Class& Classes::of(Value value) {
  switch (type_of(value)) {
    case Type::kRecord:
      return as<Record>(value).type.host<Class>();
    case Type::kInstance:
      return as<Instance>(value).type.host<Class>();
    case Type::kException:
      return as<Exception>(value).type.host<Class>();
    case Type::kBuiltin:
    case Type::kMetaFn:
      return builtin("AFunction");
    default:
      break;
  }
  if (is_map_entry(value)) return builtin("MapEntry");
  if (is(value, Type::kSet) && is(as<Set>(value).map, Type::kSortedMap)) return builtin("PersistentTreeSet");
  if (is(value, Type::kTagged) && is_symbol(as<Tagged>(value).name, "uuid")) return builtin("UUID");
  if (is(value, Type::kTagged) && is_symbol(as<Tagged>(value).name, "inst")) return builtin("Date");
  Class*& cached = by_type_.at(static_cast<std::size_t>(type_of(value)));
  if (cached == nullptr) {
    const auto* row = std::ranges::find(kClassRows, type_of(value), &ClassRow::type);
    cached = &builtin(row == kClassRows.end() ? "Object" : row->name);
  }
  return *cached;
}

Value Classes::method(Value receiver, Value key) {
  if (is(receiver, Type::kInstance)) {
    if (const Value own = get(rt_, as<Instance>(receiver).methods, key); !own.is_nil()) return own;
  }
  for (const Class* each : of(receiver).lineage) {
    if (each->methods.is_nil()) continue;
    if (const Value found = get(rt_, each->methods, key); !found.is_nil()) return found;
  }
  return {};
}

Value Classes::own_method(Value receiver, std::string_view name) {
  return is(receiver, Type::kInstance) || is(receiver, Type::kRecord) ? method(receiver, rt_.keyword(name)) : Value();
}

void Classes::trace(machine::Tracer& tracer) const {
  for (const auto& [name, each] : builtins_) tracer.mark(each->self);
}

}  // namespace warrant::lang::lisp
