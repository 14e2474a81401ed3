// Values whose leaves are solver terms. The structure stays on our side: a record is its fields, a list is a length
// and a function from index to item, and a constructor is a tag and the fields for each tag. Parts are made when first
// asked for, so that unknown lists and trees of any size need no theory of their own.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/json.h"
#include "lang/ail/proof/smt.h"
#include "lang/ail/types/type.h"

namespace warrant::lang::ail {

struct Symbolic;
// Null where there can be no value: for an item of the empty list, or the fields of another constructor.
using Sym = const Symbolic*;
using Syms = std::vector<Sym>;

struct Symbolic {
  enum class Kind : std::uint8_t {
    kScalar,    // term
    kOpaque,    // term stands for a value that can only be compared
    kRecord,    // fields; those of a tuple are named by their index
    kData,      // term is the constructor's index, and part(index) the tuple of its fields
    kList,      // term is the length, and part(index) an item
    kFunction,  // call
    kChoice,    // one of two functions: fields "0" if term holds, else "1"
  };
  Kind kind = Kind::kScalar;
  Term term{};
  std::map<std::string, Sym> fields{};
  std::function<Sym(Term)> make_part{};
  std::function<Sym(const Syms&)> call{};
  const DataType* data = nullptr;
  Sym whole = nullptr;  // The unknown value of which this is a part.
  std::size_t id = 0;
  mutable std::map<void*, Sym> parts{};

  [[nodiscard]] Sym part(Term index) const;
  [[nodiscard]] Sym field(const std::string& label) const;
  [[nodiscard]] Sym field(std::size_t index) const { return field(std::to_string(index)); }
};

// A type, with what its variables stand for in the call at hand.
struct Typed;
using TypeBindings = std::map<const Type*, Typed>;
struct Typed {
  Type* type = nullptr;
  const TypeBindings* bindings = nullptr;

  [[nodiscard]] Typed resolved() const;
  [[nodiscard]] Typed part(Type* inner) const { return Typed{inner, bindings}.resolved(); }
};

// Counts one level of the prover's own recursion, which must stay within the native stack.
class ProofLevel {
 public:
  ProofLevel();
  ProofLevel(const ProofLevel&) = delete;
  ProofLevel& operator=(const ProofLevel&) = delete;
  ~ProofLevel();
};

// Makes symbolic values, and owns them.
class Symbolics {
 public:
  explicit Symbolics(Smt& smt) : smt_(smt) {}

  Sym add(Symbolic value);
  Sym scalar(Term term) { return add({.term = term}); }
  Sym tuple(const Syms& parts);
  Sym construct(const Constructor& constructor, const Syms& fields);
  Sym list(Term length, std::function<Sym(Term)> item);
  Sym list_of(const Syms& items);
  Sym append(Sym first, Sym second);
  // `count` must be from 0 to the length.
  Sym drop(Term count, Sym whole);
  Sym merge(Term condition, Sym if_true, Sym if_false);
  // Any value of the type, but the same one for the same name and indices.
  Sym unknown(Typed type, const std::string& name, const std::vector<Term>& indices, Sym whole = nullptr);
  // What the variables of `generic` stand for where it is used as `actual`.
  const TypeBindings* instantiate(Type* generic, Typed actual);

  // The value in the solver's last solution, as interchange.h reads it.
  Json to_json(Typed type, Sym value);
  // That the unknown numbers fit the machine, and that the unknown lists are short enough to write down.
  [[nodiscard]] const std::vector<Term>& in_range() const { return in_range_; }
  [[nodiscard]] const std::vector<Term>& short_lists() const { return short_lists_; }

 private:
  Sym unknown_scalar(const Type& type, const std::string& name, const std::vector<Term>& indices);
  std::vector<Typed> fields_of(const Typed& data, const Constructor& constructor);

  Smt& smt_;
  std::deque<Symbolic> values_;
  std::deque<TypeBindings> bindings_;
  std::vector<Term> in_range_;
  std::vector<Term> short_lists_;
};

}  // namespace warrant::lang::ail
