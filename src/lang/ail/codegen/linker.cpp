#include "lang/ail/codegen/linker.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "lang/ail/codegen/compiler.h"
#include "machine/builder.h"

namespace warrant::lang::ail {
namespace {

std::string code_of(const machine::Fault& failure) {
  if (failure.kind == machine::FaultKind::kDivisionByZero) return "RT001";
  if (failure.kind == machine::FaultKind::kType || failure.kind == machine::FaultKind::kArity ||
      failure.kind == machine::FaultKind::kUnbound) {
    return "RT_TYPE";
  }
  return failure.kind >= machine::FaultKind::kDepthLimit ? "LIMIT" : failure.code;
}

std::string_view fix_for(std::string_view code) {
  constexpr auto kFixes = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"RT001", "test the divisor first"},
      {"RT003", "test the index first"},
      {"CAP001", "grant it with --caps"},
      {"CAP002", "take the answer from an argument or a file"},
      {"BUD001", "do less, or raise the @limit"},
      {"BUD002", "do more, or lower the @min"},
  });
  const auto* found = std::ranges::find(kFixes, code, &std::pair<std::string_view, std::string_view>::first);
  return found == kFixes.end() ? "" : found->second;
}

}  // namespace

Diagnostic Linker::describe(const machine::Fault& failure, Span fallback) const {
  const std::string code = code_of(failure);
  const std::string fix(fix_for(code));
  for (const machine::TraceEntry& call : failure.trace) {
    for (const auto& module : program_.modules) {
      if (module->standard || module->source.name() != call.source || call.position.column == 0) continue;
      return module->source.error(span_held_by(call.position), code, failure.message, fix);
    }
  }
  return program_.main().source.error(fallback, code, failure.message, fix);
}

int Linker::slot_of(const Global& global) {
  const auto [entry, added] = slots_.try_emplace(&global);
  if (added) {
    entry->second = machine().add_global(global.name());
    pending_.push_back(&global);
  }
  return entry->second;
}

int Linker::shape_of(const Constructor& constructor) {
  return runtime_.constructor_shape(constructor.data->module->name, constructor.name, constructor.fields.size());
}

Value Linker::constructor_value(const Constructor& constructor) {
  const auto [entry, added] = constructor_slots_.try_emplace(&constructor);
  if (!added) return machine().global(entry->second);
  entry->second = machine().add_global(constructor.name);
  if (constructor.fields.empty()) return machine().global(entry->second) = machine().record(shape_of(constructor), {});
  machine::FunctionBuilder code(machine(), constructor.name, "", static_cast<int>(constructor.fields.size()));
  code.emit(machine::Op::kRecord, 0, 0, shape_of(constructor));
  code.emit(machine::Op::kReturn, 0);
  return machine().global(entry->second) = machine().heap().closure(finish_or_fault(machine(), code, 0));
}

void Linker::compile_pending() {
  for (; !pending_.empty(); pending_.pop_front()) {
    const Global& global = *pending_.front();
    const Value code = global.builtin != nullptr ? Value::builtin(*global.builtin) : compile_definition(*this, global);
    int slot = slots_.at(&global);
    if (!global.is_function()) slot = uncomputed_[&global] = machine().add_global(global.name());
    machine().global(slot) = code;
  }
}

void Linker::compute_values() {
  compile_pending();
  for (const auto& module : program_.modules) {
    for (const Global* global : module->order) {
      const auto entry = uncomputed_.extract(global);
      if (entry.empty()) continue;
      const Value value = machine().invoke(machine().global(entry.mapped()));
      machine().global(slots_.at(global)) = value;
    }
  }
}

Value Linker::link(const Global& global) {
  const int slot = slot_of(global);
  compute_values();
  return machine().global(slot);
}

Value Linker::link(const Function& function, const std::string& name) {
  return keep_and_link(compile_function(*this, program_.main(), function, name));
}

Value Linker::link_precondition(const Global& function) { return keep_and_link(compile_precondition(*this, function)); }

Value Linker::keep_and_link(Value closure) {
  const int slot = machine().add_global({});
  machine().global(slot) = closure;
  compute_values();
  return closure;
}

Value Linker::run_script() {
  int last = -1;
  for (const Global& global : program_.main().globals) {
    if (!global.is_function()) slot_of(global);
    if (global.is_bare_expression()) last = slot_of(global);
  }
  compute_values();
  return last < 0 ? Value() : machine().global(last);
}

}  // namespace warrant::lang::ail
