#include "lang/ail/proof/smt.h"

#include <z3.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

#include <fmt/core.h>

#include "base/text.h"
#include "base/unicode.h"
#include "lang/ail/limits.h"
#include "lang/ail/syntax/unicode.h"
#include "os/shared_library.h"

namespace warrant::lang::ail {

// clang-format off
#define WARRANT_Z3_FUNCTIONS(X) \
  X(global_param_set) X(mk_config) X(del_config) X(mk_context) X(del_context) X(set_error_handler) X(simplify) \
  X(mk_bool_sort) X(mk_int_sort) X(mk_real_sort) X(mk_string_sort) X(mk_string_symbol) X(mk_func_decl) X(mk_app) \
  X(mk_true) X(mk_false) X(mk_numeral) X(mk_string) X(mk_forall_const) X(to_app) \
  X(mk_add) X(mk_sub) X(mk_mul) X(mk_div) X(mk_mod) X(mk_eq) X(mk_lt) X(mk_le) X(mk_int2real) X(mk_real2int) \
  X(mk_not) X(mk_and) X(mk_or) X(mk_ite) X(mk_str_lt) X(mk_str_le) X(mk_int_to_str) \
  X(mk_seq_concat) X(mk_seq_length) X(mk_seq_prefix) X(mk_seq_suffix) X(mk_seq_contains) X(mk_seq_index) X(mk_seq_extract) \
  X(is_numeral_ast) X(is_string) X(get_numeral_int64) X(get_numeral_string) X(get_numeral_decimal_string) X(get_string) \
  X(mk_params) X(params_inc_ref) X(params_dec_ref) X(params_set_uint) X(model_inc_ref) X(model_dec_ref) X(model_eval) \
  X(mk_simple_solver) X(mk_solver) X(solver_inc_ref) X(solver_dec_ref) X(solver_set_params) X(solver_assert) \
  X(solver_check) X(solver_get_model)
// clang-format on

struct Z3Api {
// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is being declared.
#define WARRANT_Z3_MEMBER(name) decltype(&Z3_##name) name = nullptr;
  WARRANT_Z3_FUNCTIONS(WARRANT_Z3_MEMBER)
#undef WARRANT_Z3_MEMBER
};

namespace {

constexpr char32_t kLastSolverCharacter = 0x2FFFF;
constexpr std::size_t kLongestConstant = 10'000;  // Characters or digits; folding could double them at every step.
constexpr const char* kSolverMegabytes = "1024";
constexpr std::chrono::milliseconds kQuickTry{300};

const Result<Z3Api>& z3_api() {
  static const Result<Z3Api> kApi = []() -> Result<Z3Api> {
    const os::SharedLibrary library = WARRANT_TRY(os::SharedLibrary::open({"libz3.so.4", "libz3.so"}, "libz3-4"));
    Z3Api api;
    Status bound;
#define WARRANT_Z3_BIND(name) bound = bound ? library.bind(api.name, "Z3_" #name) : bound;
    WARRANT_Z3_FUNCTIONS(WARRANT_Z3_BIND)
#undef WARRANT_Z3_BIND
    WARRANT_TRY(bound);
    api.global_param_set("memory_max_size", kSolverMegabytes);
    return api;
  }();
  return kApi;
}

std::vector<Z3_ast> nodes_of(std::span<const Term> terms) {
  std::vector<Z3_ast> nodes;
  for (const Term& term : terms) nodes.push_back(static_cast<Z3_ast>(term.node));
  return nodes;
}

Sort result_sort(Theory operation, const std::vector<Term>& operands) {
  if (operation <= Theory::kModulo || operation == Theory::kChoose) return operands.back().sort;
  if (operation == Theory::kToReal) return Sort::kReal;
  if (operation == Theory::kFloor || operation == Theory::kLength || operation == Theory::kIndexOf) return Sort::kInt;
  return operation == Theory::kConcat || operation == Theory::kExtract || operation == Theory::kDigits ? Sort::kString
                                                                                                       : Sort::kBool;
}

// Z3 writes other characters than printable ASCII as \u{H}.
std::string unescaped(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    std::uint32_t code = static_cast<unsigned char>(text[0]);
    const std::size_t close = text.starts_with("\\u{") ? text.find('}') : std::string_view::npos;
    if (close != std::string_view::npos) std::from_chars(&text[3], &text[close], code, 16);
    append_utf8(plain, is_scalar_value(code) ? code : kReplacementCharacter);
    text.remove_prefix(close == std::string_view::npos ? 1 : close + 1);
  }
  return plain;
}

}  // namespace

struct Smt::State {
  const Z3Api& z3 = *z3_api();
  Z3_context context = nullptr;
  Z3_model model = nullptr;
  std::array<Z3_sort, 4> sorts{};
  std::array<Z3_ast, 2> truths{};

  [[nodiscard]] Z3_sort sort(Sort which) const { return sorts[static_cast<std::size_t>(which)]; }

  [[nodiscard]] Z3_ast make(Theory operation, const std::vector<Z3_ast>& x, bool on_strings) const {
    const auto count = static_cast<unsigned>(x.size());
    // clang-format off
    switch (operation) {
      case Theory::kAdd: return z3.mk_add(context, count, x.data());
      case Theory::kSubtract: return z3.mk_sub(context, count, x.data());
      case Theory::kMultiply: return z3.mk_mul(context, count, x.data());
      case Theory::kDivide: return z3.mk_div(context, x[0], x[1]);
      case Theory::kModulo: return z3.mk_mod(context, x[0], x[1]);
      case Theory::kEqual: return z3.mk_eq(context, x[0], x[1]);
      case Theory::kLess: return (on_strings ? z3.mk_str_lt : z3.mk_lt)(context, x[0], x[1]);
      case Theory::kLessEqual: return (on_strings ? z3.mk_str_le : z3.mk_le)(context, x[0], x[1]);
      case Theory::kToReal: return z3.mk_int2real(context, x[0]);
      case Theory::kFloor: return z3.mk_real2int(context, x[0]);
      case Theory::kConcat: return z3.mk_seq_concat(context, count, x.data());
      case Theory::kLength: return z3.mk_seq_length(context, x[0]);
      case Theory::kIsPrefix: return z3.mk_seq_prefix(context, x[0], x[1]);
      case Theory::kIsSuffix: return z3.mk_seq_suffix(context, x[0], x[1]);
      case Theory::kContains: return z3.mk_seq_contains(context, x[0], x[1]);
      case Theory::kIndexOf: return z3.mk_seq_index(context, x[0], x[1], x[2]);
      case Theory::kExtract: return z3.mk_seq_extract(context, x[0], x[1], x[2]);
      case Theory::kDigits: return z3.mk_int_to_str(context, x[0]);
      case Theory::kNot: return z3.mk_not(context, x[0]);
      case Theory::kAnd: return z3.mk_and(context, count, x.data());
      case Theory::kOr: return z3.mk_or(context, count, x.data());
      case Theory::kChoose: return z3.mk_ite(context, x[0], x[1], x[2]);
    }
    // clang-format on
    return nullptr;
  }

  void keep_model(Z3_model found) {
    if (found != nullptr) z3.model_inc_ref(context, found);
    if (model != nullptr) z3.model_dec_ref(context, model);
    model = found;
  }

  Answer solve(Z3_solver solver, std::span<const Term> assertions, std::chrono::milliseconds time) {
    if (solver == nullptr) return Answer::kUndecided;
    z3.solver_inc_ref(context, solver);
    Z3_params parameters = z3.mk_params(context);
    z3.params_inc_ref(context, parameters);
    z3.params_set_uint(context, parameters, z3.mk_string_symbol(context, "timeout"),
                       static_cast<unsigned>(time.count()));
    z3.solver_set_params(context, solver, parameters);
    z3.params_dec_ref(context, parameters);
    for (Z3_ast node : nodes_of(assertions)) z3.solver_assert(context, solver, node);
    const Z3_lbool answer = z3.solver_check(context, solver);
    keep_model(answer == Z3_L_TRUE ? z3.solver_get_model(context, solver) : nullptr);
    z3.solver_dec_ref(context, solver);
    if (answer == Z3_L_FALSE) return Answer::kImpossible;
    return model != nullptr ? Answer::kPossible : Answer::kUndecided;
  }
};

Status Smt::load_library() {
  if (!z3_api()) return fail(z3_api().error());
  return {};
}

Result<std::unique_ptr<Smt>> Smt::open() {
  WARRANT_TRY(load_library());
  std::unique_ptr<Smt> smt(new Smt());
  if (smt->state_->context == nullptr) return fail("Z3 could not start");
  return smt;
}

Smt::Smt() : state_(std::make_unique<State>()) {
  const Z3Api& z3 = state_->z3;
  Z3_config config = z3.mk_config();
  Z3_context context = state_->context = z3.mk_context(config);
  z3.del_config(config);
  if (context == nullptr) return;
  z3.set_error_handler(context, nullptr);  // A failed call then gives null, where it would have ended the process.
  state_->sorts = {z3.mk_bool_sort(context), z3.mk_int_sort(context), z3.mk_real_sort(context),
                   z3.mk_string_sort(context)};
  state_->truths = {z3.mk_false(context), z3.mk_true(context)};
}

Smt::~Smt() {
  state_->keep_model(nullptr);
  if (state_->context != nullptr) state_->z3.del_context(state_->context);
}

Term Smt::wrap(void* node, Sort sort, bool constant) {
  if (node == nullptr) throw Unencodable{"the solver refused a part of it"};
  if (++terms_ > kProofSize.value) throw Unencodable{kProofSize.refuse().value().message};
  return {this, node, sort, constant};
}

Term Smt::truth(bool value) { return {this, state_->truths[value ? 1 : 0], Sort::kBool, true}; }

Term Smt::integer(std::int64_t value) { return numeral(std::to_string(value), Sort::kInt); }

Term Smt::numeral(const std::string& decimal, Sort sort) {
  return wrap(state_->z3.mk_numeral(state_->context, decimal.c_str(), state_->sort(sort)), sort, true);
}

Term Smt::string(std::string_view text) {
  std::string escaped;
  for (std::size_t at = 0; at < text.size();) {
    const char32_t c = next_code_point(text, at);
    if (c > kLastSolverCharacter) throw Unencodable{"the solver knows no characters above U+2FFFF"};
    escaped += fmt::format("\\u{{{:x}}}", std::uint32_t{c});
  }
  return wrap(state_->z3.mk_string(state_->context, escaped.c_str()), Sort::kString, true);
}

Term Smt::unknown(const std::string& name, Sort sort, std::span<const Term> arguments) {
  const Z3Api& z3 = state_->z3;
  std::vector<Z3_sort> domain;
  for (const Term& argument : arguments) domain.push_back(state_->sort(argument.sort));
  const auto count = static_cast<unsigned>(domain.size());
  Z3_func_decl function = z3.mk_func_decl(state_->context, z3.mk_string_symbol(state_->context, name.c_str()), count,
                                          domain.data(), state_->sort(sort));
  return wrap(function == nullptr ? nullptr : z3.mk_app(state_->context, function, count, nodes_of(arguments).data()),
              sort);
}

Term Smt::apply(Theory operation, const std::vector<Term>& operands) {
  const Term term = wrap(state_->make(operation, nodes_of(operands), operands[0].sort == Sort::kString),
                         result_sort(operation, operands));
  return std::ranges::all_of(operands, &Term::constant) ? folded(term) : term;
}

// Not every operation on constants has a value: 1 / 0 has none.
Term Smt::folded(Term term) {
  const Z3Api& z3 = state_->z3;
  term = wrap(z3.simplify(state_->context, static_cast<Z3_ast>(term.node)), term.sort);
  auto* const node = static_cast<Z3_ast>(term.node);
  const char* spelling = term.is(true) || term.is(false) ? "" : nullptr;
  if (term.sort == Sort::kString && z3.is_string(state_->context, node))
    spelling = z3.get_string(state_->context, node);
  if (term.sort != Sort::kBool && z3.is_numeral_ast(state_->context, node))
    spelling = z3.get_numeral_string(state_->context, node);
  term.constant = spelling != nullptr;
  if (term.constant && std::strlen(spelling) > kLongestConstant)
    throw Unencodable{"it computes a constant that is too long"};
  return term;
}

Term Smt::for_all(Term variable, Term body) {
  if (body.constant) return body;
  Z3_app bound = state_->z3.to_app(state_->context, static_cast<Z3_ast>(variable.node));
  return wrap(state_->z3.mk_forall_const(state_->context, 0, 1, &bound, 0, nullptr, static_cast<Z3_ast>(body.node)),
              Sort::kBool);
}

Term Smt::any_of(std::span<const Term> terms) {
  return terms.empty() ? truth(false) : apply(Theory::kOr, {terms.begin(), terms.end()});
}

// The plain solver starts a hundred times sooner. The full one has the procedures for nonlinear arithmetic.
Answer Smt::check(std::span<const Term> assertions, std::chrono::milliseconds time) {
  if (std::ranges::any_of(assertions, [](Term term) { return term.is(false); })) return Answer::kImpossible;
  const auto deadline = std::chrono::steady_clock::now() + time;
  if (time.count() <= 0) return Answer::kUndecided;
  const Answer quick =
      state_->solve(state_->z3.mk_simple_solver(state_->context), assertions, std::min(time, kQuickTry));
  const auto left = std::chrono::duration_cast<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
  if (quick != Answer::kUndecided || left.count() <= 0) return quick;
  return state_->solve(state_->z3.mk_solver(state_->context), assertions, left);
}

Json Smt::value_of(Term term) {
  constexpr unsigned kDecimals = 30;
  const Z3Api& z3 = state_->z3;
  Z3_ast node = nullptr;
  z3.model_eval(state_->context, state_->model, static_cast<Z3_ast>(term.node), true, &node);
  const Term value = wrap(node, term.sort, true);
  if (term.sort == Sort::kBool) return value.is(true);
  if (term.sort == Sort::kInt) return value.number().value_or(0);
  if (term.sort == Sort::kString)
    return Json(z3.is_string(state_->context, node) ? unescaped(z3.get_string(state_->context, node)) : "");
  return parse_double(replace_all(z3.get_numeral_decimal_string(state_->context, node, kDecimals), "?", ""))
      .value_or(0);
}

bool Term::is(bool truth) const { return node == smt->truth(truth).node; }

std::optional<std::int64_t> Term::number() const {
  std::int64_t value = 0;
  const bool fits =
      constant && smt->state_->z3.get_numeral_int64(smt->state_->context, static_cast<Z3_ast>(node), &value);
  return fits ? std::optional(value) : std::nullopt;
}

Term operator!(Term a) { return a.constant ? a.smt->truth(a.is(false)) : a.smt->apply(Theory::kNot, {a}); }

Term operator&&(Term a, Term b) {
  if (a.is(true) || b.is(false)) return b;
  return a.is(false) || b.is(true) ? a : a.smt->apply(Theory::kAnd, {a, b});
}

Term operator||(Term a, Term b) {
  if (a.is(false) || b.is(true)) return b;
  return a.is(true) || b.is(false) ? a : a.smt->apply(Theory::kOr, {a, b});
}

Term choose(Term condition, Term if_true, Term if_false) {
  if (condition.is(true) || if_true.node == if_false.node) return if_true;
  return condition.is(false) ? if_false : condition.smt->apply(Theory::kChoose, {condition, if_true, if_false});
}

Term equals(Term a, Term b) { return a.node == b.node ? a.smt->truth(true) : a.smt->apply(Theory::kEqual, {a, b}); }

}  // namespace warrant::lang::ail
