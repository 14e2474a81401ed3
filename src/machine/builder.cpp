#include "machine/builder.h"

#include <algorithm>
#include <memory>

#include "base/limit.h"
#include "machine/builtin.h"
#include "machine/liveness.h"
#include "machine/machine.h"

namespace warrant::machine {
namespace {

constexpr Limit kRegisterLimit{"max-registers", 32'000, "values in use at once", "split the function"};
constexpr std::size_t kTypicalFunctionBytes = 1024;

bool within(int number, std::size_t count) { return number >= 0 && static_cast<std::size_t>(number) < count; }

// Checks every operand, so that the interpreter need not, and works out the size of the frame.
class Assembler {
 public:
  Assembler(const Machine& machine, Function& function, const std::vector<int>& labels, std::size_t length)
      : machine_(machine), function_(function), labels_(labels), length_(length) {}

  bool add(Op op, int a, int b, int c) {
    op_ = op;
    const OpInfo& kinds = info(op);
    const int stored_a = encode(kinds.a, a);
    const int stored_b = encode(kinds.b, b);
    const int stored_c = encode(kinds.c, c);
    expect(op != Op::kHalt && fits_c(stored_c) && (kinds.b == Operand::kNumber ? fits_b(b) : stored_b <= UINT16_MAX));
    if (valid_) check_together(a, b, c);
    function_.code.push_back(
        {static_cast<std::int32_t>((static_cast<std::uint32_t>(stored_c) << 8U) | static_cast<std::uint32_t>(op)),
         static_cast<std::uint16_t>(stored_a), static_cast<std::uint16_t>(stored_b)});
    return valid_;
  }

  // Handlers arrive holding labels.
  bool resolve(Handler& handler) {
    for (std::uint32_t* place : {&handler.begin, &handler.end, &handler.target}) {
      *place = static_cast<std::uint32_t>(position_of(static_cast<int>(*place)));
    }
    use(static_cast<int>(handler.destination), 1);
    expect(handler.begin <= handler.end && handler.end <= handler.target && handler.target < length_);
    return valid_;
  }

 private:
  void expect(bool condition) { valid_ = valid_ && condition; }

  void use(int first, std::size_t count) {
    expect(first >= 0);
    if (valid_)
      function_.registers =
          std::max(function_.registers, static_cast<std::uint32_t>(first) + static_cast<std::uint32_t>(count));
    expect(function_.registers <= kRegisterLimit.value);
  }

  int position_of(int label) {
    expect(within(label, labels_.size()) && labels_[static_cast<std::size_t>(label)] >= 0);
    return valid_ ? labels_[static_cast<std::size_t>(label)] : 0;
  }

  int encode(Operand kind, int operand) {
    switch (kind) {
      case Operand::kNone:
        expect(operand == 0);
        break;
      case Operand::kNumber:
        break;
      case Operand::kCount:
      case Operand::kIndex:
      case Operand::kField:
        expect(operand >= 0);
        break;
      case Operand::kConstant:
        expect(within(operand, function_.constants.size()));
        break;
      case Operand::kCapture:
        expect(within(operand, function_.captures));
        break;
      case Operand::kGlobal:
        expect(within(operand, machine_.global_count()));
        break;
      case Operand::kShape:
        expect(within(operand, machine_.shape_count()) && operand <= UINT16_MAX);
        break;
      case Operand::kRegister:
        use(operand, 1);
        return valid_ ? operand * 2 : 0;
      case Operand::kTarget: {
        const int target = position_of(operand);
        const int offset = target - static_cast<int>(function_.code.size()) - 1;
        expect(within(target, length_) && (offset >= 0 || op_ == Op::kLoop));
        return offset;
      }
    }
    return operand;
  }

  void check_together(int a, int b, int c) {
    if (info(op_).b == Operand::kCount) use(a, static_cast<std::size_t>(b) + 1);
    const auto constant = [&] { return function_.constants[static_cast<std::size_t>(c)]; };
    switch (op_) {
      case Op::kModuloImm:
      case Op::kDivideIntImm:
      case Op::kRemainderIntImm:
        expect(c > 0);
        break;
      case Op::kConcat:
        use(b, static_cast<std::size_t>(c));
        break;
      case Op::kRecord:
        use(b, machine_.shape(c).size);
        break;
      case Op::kCallBuiltin:
        expect(constant().is(Kind::kBuiltin) && constant().as<const Builtin>()->accepts(static_cast<std::size_t>(b)));
        break;
      case Op::kClosure: {
        const auto* inner =
            constant().is(Kind::kHost) ? dynamic_cast<const Function*>(&constant().host<HostObject>()) : nullptr;
        expect(inner != nullptr);
        if (inner != nullptr) use(b, inner->captures);
        break;
      }
      default:
        break;
    }
  }

  const Machine& machine_;
  Function& function_;
  const std::vector<int>& labels_;
  std::size_t length_;
  Op op_ = Op::kHalt;
  bool valid_ = true;
};

}  // namespace

FunctionBuilder::FunctionBuilder(Machine& machine, std::string name, std::string source, int parameters, bool variadic)
    : machine_(machine),
      root_(machine.heap(), machine.heap().adopt(std::make_unique<Function>(), kTypicalFunctionBytes)) {
  function_ = &root_.get().host<Function>();
  function_->box = root_.get();
  function_->name = std::move(name);
  function_->source = std::move(source);
  function_->parameters = static_cast<std::uint32_t>(parameters);
  function_->arity = variadic ? Function::kVariadic : function_->parameters;
  function_->registers = function_->parameters + (variadic ? 1 : 0);
}

void FunctionBuilder::emit(Op op, int a, int b, int c) {
  pending_.push_back({op, a, b, c});
  function_->positions.push_back(position_);
}

void FunctionBuilder::load(int destination, Value value) {
  if (value.is_nil()) {
    emit(Op::kLoadNil, destination);
  } else if (value.is(Kind::kBool)) {
    emit(Op::kLoadBool, destination, 0, value.truthy() ? 1 : 0);
  } else if (value.is_int() && fits_c(value.as_int())) {
    emit(Op::kLoadInt, destination, 0, static_cast<int>(value.as_int()));
  } else if (value.identical(Value::list(nullptr))) {
    emit(Op::kLoadEmpty, destination);
  } else {
    emit(Op::kLoadConstant, destination, 0, constant(value));
  }
}

void FunctionBuilder::call_builtin(int base, int count, const Builtin& builtin) {
  emit(Op::kCallBuiltin, base, count, constant(Value::builtin(builtin)));
}

void FunctionBuilder::closure(int destination, const Function& function, int first_capture) {
  emit(Op::kClosure, destination, first_capture, constant(function.box));
}

int FunctionBuilder::constant(Value value) {
  const auto [entry, added] =
      constant_numbers_.try_emplace({value.kind(), value.bits()}, static_cast<int>(function_->constants.size()));
  if (added) function_->constants.push_back(value);
  return entry->second;
}

Label FunctionBuilder::label() {
  labels_.push_back(-1);
  return static_cast<Label>(labels_.size() - 1);
}

void FunctionBuilder::bind(Label label) {
  labels_[static_cast<std::size_t>(label)] = static_cast<int>(pending_.size());
}

void FunctionBuilder::jump(Label target) {
  branch(labels_[static_cast<std::size_t>(target)] < 0 ? Op::kJump : Op::kLoop, 0, 0, target);
}

void FunctionBuilder::branch(Op op, int a, int b, Label target) { emit(op, a, b, static_cast<int>(target)); }

void FunctionBuilder::handler(Label begin, Label end, Label target, int destination) {
  function_->handlers.push_back({static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end),
                                 static_cast<std::uint32_t>(target), static_cast<std::uint32_t>(destination)});
}

Result<const Function*> FunctionBuilder::finish(int captures) {
  // Gives a label at the very end somewhere to point, and keeps control from running off it.
  if (pending_.empty() || !ends_a_path(pending_.back().op) ||
      std::ranges::count(labels_, static_cast<int>(pending_.size())) > 0) {
    emit(Op::kLoadNil, 0);
    emit(Op::kReturn, 0);
  }
  function_->captures = static_cast<std::uint32_t>(captures);
  function_->code.reserve(pending_.size());
  Assembler assembler(machine_, *function_, labels_, pending_.size());
  for (const Pending& each : pending_) {
    if (assembler.add(each.op, each.a, each.b, each.c)) continue;
    WARRANT_TRY(kRegisterLimit.check(function_->registers));
    return fail("{} has a malformed instruction: {} {} {} {}", function_->name, info(each.op).name, each.a, each.b,
                each.c);
  }
  const bool handlers_valid =
      std::ranges::all_of(function_->handlers, [&](Handler& each) { return assembler.resolve(each); });
  if (!handlers_valid || (function_->overload != nullptr && function_->overload->captures > function_->captures)) {
    return fail("{} has a malformed handler or overload", function_->name);
  }
  return function_;
}

}  // namespace warrant::machine
