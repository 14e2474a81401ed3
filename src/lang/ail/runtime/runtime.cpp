#include "lang/ail/runtime/runtime.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include <fmt/core.h>

#include "base/digest.h"
#include "base/limit.h"
#include "base/text.h"
#include "lang/ail/runtime/collections.h"
#include "lang/ail/runtime/show.h"

namespace warrant::lang::ail {
namespace {

machine::Limits machine_limits(const RunLimits& limits) {
  machine::Limits chosen;
  if (limits.steps != 0) chosen.steps = limits.steps;
  if (limits.depth != 0) chosen.depth = limits.depth;
  if (limits.memory_bytes != 0) chosen.memory = limits.memory_bytes;
  chosen.time = limits.time;
  return chosen;
}

}  // namespace

void fault(Machine& machine, std::string message, std::string code) {
  machine.fail(machine::FaultKind::kThrown, std::move(message), std::move(code));
}

Runtime::Runtime(Permissions permissions, const RunLimits& limits)
    : permissions_(std::move(permissions)), machine_(*this, machine_limits(limits), this) {
  constructor_shape("std/option", "None", 0);
  constructor_shape("std/option", "Some", 1);
  constructor_shape("std/result", "Ok", 1);
  constructor_shape("std/result", "Err", 1);
  constructor_shape("std/json", "JNull", 0);
  for (const char* name : {"JBool", "JInt", "JNumber", "JString", "JArray", "JObject"})
    constructor_shape("std/json", name, 1);
  tuple_shape(2);
  WARRANT_CHECK(record_shape({"key", "value"}) == static_cast<int>(Known::kMember));
}

int Runtime::shape(std::string key, std::string_view name, std::size_t size, std::vector<std::string> labels) {
  const auto [entry, added] = shapes_.try_emplace(std::move(key));
  if (added) entry->second = machine_.add_shape(std::string(name), size, std::move(labels));
  return entry->second;
}

int Runtime::constructor_shape(std::string_view module, std::string_view name, std::size_t size) {
  return shape(fmt::format("{} {}", module, name), name, size);
}

int Runtime::tuple_shape(std::size_t size) { return shape(std::to_string(size), "", size); }

int Runtime::record_shape(const std::vector<std::string>& sorted_labels) {
  return shape("{" + join(sorted_labels, ","), "", sorted_labels.size(), sorted_labels);
}

void Runtime::authorize(std::string_view capability) {
  if (std::ranges::find(permissions_.capabilities, capability) == permissions_.capabilities.end()) {
    fault(machine_, fmt::format("the effect {0} needs the capability {0}, which was not granted", capability),
          "CAP001");
  }
  const auto found = accounts_.find(capability);
  if (found == accounts_.end()) return;
  Account& account = found->second;
  if (!account.budgets.empty() && account.used >= account.budgets.back().ceiling) {
    fault(machine_,
          fmt::format("effect '{}' budget exhausted: the limit is {}", capability, account.budgets.back().limit),
          "BUD001");
  }
  ++account.used;
}

void Runtime::open_budget(std::string_view capability, std::optional<std::int64_t> limit) {
  constexpr std::int64_t kUnlimited = std::numeric_limits<std::int64_t>::max();
  Account& account = accounts_[std::string(capability)];
  Budget budget = account.budgets.empty() ? Budget{0, kUnlimited, kUnlimited} : account.budgets.back();
  budget.opened_at = account.used;
  if (limit && *limit < budget.ceiling - account.used) budget = {account.used, account.used + *limit, *limit};
  account.budgets.push_back(budget);
}

void Runtime::close_budget(std::string_view capability, std::int64_t minimum) {
  Account& account = accounts_.find(capability)->second;
  const std::int64_t used = account.used - account.budgets.back().opened_at;
  account.budgets.pop_back();
  if (used < minimum) {
    fault(machine_,
          fmt::format("effect '{}' was used {}, under the minimum of {}", capability,
                      count_of(static_cast<std::uint64_t>(used), "time"), minimum),
          "BUD002");
  }
}

Result<std::vector<std::string>> Runtime::request(std::string_view capability, std::string_view operation,
                                                  std::span<const Value> arguments) {
  JsonArray texts;
  for (const Value argument : arguments) {
    charge_bytes(machine_, argument.text().size());
    texts.emplace_back(argument.text());
  }
  const Result<Json> answer = machine::perform(machine_, capability, operation, std::move(texts));
  if (!answer) {
    if (answer.error().code == kLimitExceeded) fault(machine_, answer.error().message, "LIMIT");
    return fail(answer.error());
  }
  std::vector<std::string> reply;
  for (const Json& text : answer->as_array()) reply.emplace_back(text.as_string());
  return reply;
}

Result<Json> Runtime::perform(std::string_view effect, std::string_view operation, const Json& arguments) {
  // Pure code may log, and where there is no handler there is nobody to read the log.
  if (permissions_.handler == nullptr) return JsonArray();
  Effect request{effect, operation, {}};
  for (const Json& text : arguments.as_array()) request.arguments.emplace_back(text.as_string());
  const std::vector<std::string> reply = WARRANT_TRY((*permissions_.handler)(request));
  return json_strings(reply);
}

void Runtime::seed_random(std::string seed) {
  random_seed_ = std::move(seed);
  random_draws_ = 0;
}

std::uint64_t Runtime::random_bits() {
  if (random_seed_.empty()) {
    const Value count = machine_.heap().string("32");
    const auto reply = request("Rand", "bytes", {&count, 1});
    if (!reply || reply->empty())
      fault(machine_, reply ? "no random bytes were given" : reply.error().message, "RT005");
    random_seed_ = reply->front();
  }
  return std::hash<Digest>{}(Sha256().update(random_seed_).update(fmt::format("/{}", random_draws_++)).finish());
}

void Runtime::check_domain(bool inside, std::string_view function, double x) {
  if (exact_ && !inside) fault(machine_, fmt::format("{} is not defined for {}", function, show_float(x)));
}

Value Runtime::arithmetic(Machine& machine, machine::Op op, Value left, Value right) {
  using machine::Op;
  if (exact_ && left.is_int()) {
    std::int64_t ignored = 0;
    const bool negates = op == Op::kNegate || (op == Op::kDivide && right.as_int() == -1);
    if ((op == Op::kAdd && __builtin_add_overflow(left.as_int(), right.as_int(), &ignored)) ||
        (op == Op::kSubtract && __builtin_sub_overflow(left.as_int(), right.as_int(), &ignored)) ||
        (op == Op::kMultiply && __builtin_mul_overflow(left.as_int(), right.as_int(), &ignored)) ||
        (negates && left.as_int() == std::numeric_limits<std::int64_t>::min())) {
      fault(machine, "an int wrapped around", std::string(kOverflow));
    }
  }
  if (exact_ && right.is_float() && right.as_float() == 0 && (op == Op::kDivide || op == Op::kRemainder)) {
    machine.fail(machine::FaultKind::kDivisionByZero, "division by zero");
  }
  return Dialect::arithmetic(machine, op, left, right);
}

bool Runtime::equal(Machine& machine, Value left, Value right) {
  if (left.is(Kind::kString) || left.is(Kind::kBytes)) {
    const std::string_view x = left.text();
    const std::string_view y = right.text();
    if (x.size() != y.size() || (!x.empty() && x.back() != y.back())) return false;
    charge_bytes(machine, x.size());
    return x.data() == y.data() || x == y;
  }
  if (!left.is(kArrayKind) && !left.is(kMapKind)) return Dialect::equal(machine, left, right);
  machine.check_native_stack();
  if (left.is(kArrayKind)) {
    const ValueList xs = array_items(machine, left);
    const ValueList ys = array_items(machine, right);
    return std::ranges::equal(xs, ys, [&](Value x, Value y) { return equal(machine, x, y); });
  }
  return map_size(left) == map_size(right) && std::ranges::all_of(map_entries(machine, left), [&](Value entry) {
           const std::optional<Value> other = map_find(machine, right, entry.slot(0));
           return other && equal(machine, entry.slot(1), *other);
         });
}

}  // namespace warrant::lang::ail
