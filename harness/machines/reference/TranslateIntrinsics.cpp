// LLVM's intrinsics, in terms of plain operations.

#include "harness/machines/reference/Translator.h"

#include "llvm/IR/IntrinsicsBPF.h"

namespace bpfhunt::ref {

using enum Opcode;
using llvm::CmpInst;
namespace Id = llvm::Intrinsic;

Slot FunctionTranslator::overflows(Opcode Code, bool IsSigned, unsigned Width,
                                   Slot A, Slot B, Slot Result) {
  unsigned Wide = Code == Mul ? Width * 2 : Width + 1;
  if (Wide > MaxWidth)
    return refuse("it has a value that is too large");
  Slot Whole = emit(Code, Wide, resize(A, Width, Wide, IsSigned),
                    resize(B, Width, Wide, IsSigned));
  return compare(CmpInst::ICMP_NE, Wide, Whole,
                 resize(Result, Width, Wide, IsSigned));
}

/// For one lane. Nothing if it is no intrinsic of integer arithmetic.
std::optional<Slots> FunctionTranslator::compute(unsigned Intrinsic,
                                                 unsigned Width,
                                                 const llvm::CallBase &Call,
                                                 ArrayRef<Slot> Operands) {
  Slot A = Operands[0], B = Operands[std::min<size_t>(Operands.size() - 1, 1)];
  const auto *Flag = llvm::dyn_cast<llvm::ConstantInt>(
      Call.getArgOperand(Call.arg_size() - 1));
  bool IsStrict = Flag && Flag->isOne();
  auto Unary = [&](Opcode Code, uint8_t Flags = 0) {
    return Slots{emit(Code, Width, A, -1, -1, Width, Flags)};
  };
  auto Pick = [&](CmpInst::Predicate Test) {
    return Slots{emit(Select, Width, compare(Test, Width, A, B), A, B)};
  };
  auto Checked = [&](Opcode Code, bool IsSigned) {
    Slot Result = emit(Code, Width, A, B);
    return Slots{Result, overflows(Code, IsSigned, Width, A, B, Result)};
  };
  auto IsNegative = [&] {
    return compare(CmpInst::ICMP_SLT, Width, A, number(0));
  };
  auto Saturated = [&](Opcode Code, bool IsSigned) {
    Slots Both = Checked(Code, IsSigned);
    Bits Most = maskOf(Width) >> 1;
    Slot Limit = IsSigned ? emit(Select, Width, IsNegative(), number(Most + 1),
                                 number(Most))
                          : number(Code == Add ? maskOf(Width) : 0);
    return Slots{emit(Select, Width, Both[1], Limit, Both[0])};
  };
  auto Ordering = [&](CmpInst::Predicate Greater) {
    unsigned To = widthOf(&Call);
    return Slots{emit(Sub, To, resize(compare(Greater, Width, A, B), 1, To),
                      resize(compare(Greater, Width, B, A), 1, To))};
  };
  switch (Intrinsic) {
  case Id::bswap:
    return Width % 16 ? std::nullopt : std::optional(Unary(SwapBytes));
  case Id::bitreverse:
    return Unary(ReverseBits);
  case Id::ctpop:
    return Unary(CountOnes);
  case Id::ctlz:
    return Unary(CountLeadingZeros, IsStrict * Strict);
  case Id::cttz:
    return Unary(CountTrailingZeros, IsStrict * Strict);
  case Id::abs:
    return Slots{emit(
        Select, Width, IsNegative(),
        emit(Sub, Width, number(0), A, -1, 0, IsStrict * NoSignedWrap), A)};
  case Id::smax:
    return Pick(CmpInst::ICMP_SGT);
  case Id::smin:
    return Pick(CmpInst::ICMP_SLT);
  case Id::umax:
    return Pick(CmpInst::ICMP_UGT);
  case Id::umin:
    return Pick(CmpInst::ICMP_ULT);
  case Id::scmp:
    return Ordering(CmpInst::ICMP_SGT);
  case Id::ucmp:
    return Ordering(CmpInst::ICMP_UGT);
  case Id::sadd_with_overflow:
  case Id::uadd_with_overflow:
    return Checked(Add, Intrinsic == Id::sadd_with_overflow);
  case Id::ssub_with_overflow:
  case Id::usub_with_overflow:
    return Checked(Sub, Intrinsic == Id::ssub_with_overflow);
  case Id::smul_with_overflow:
  case Id::umul_with_overflow:
    return Checked(Mul, Intrinsic == Id::smul_with_overflow);
  case Id::sadd_sat:
  case Id::uadd_sat:
    return Saturated(Add, Intrinsic == Id::sadd_sat);
  case Id::ssub_sat:
  case Id::usub_sat:
    return Saturated(Sub, Intrinsic == Id::ssub_sat);
  case Id::fshl:
  case Id::fshr: {
    // The other operand moves in two steps, as one might be by the full width.
    bool IsLeft = Intrinsic == Id::fshl;
    if (Width == 1)
      return std::nullopt;
    Slot By =
        emit(URem, Width, emit(Freeze, Width, Operands.back(), -1, -1, Width),
             number(Width));
    Slot Rest = emit(Sub, Width, number(Width - 1), By);
    Opcode Own = IsLeft ? Shl : LShr, Other = IsLeft ? LShr : Shl;
    return Slots{
        emit(Or, Width, emit(Own, Width, IsLeft ? A : B, By),
             emit(Other, Width, emit(Other, Width, IsLeft ? B : A, number(1)),
                  Rest))};
  }
  default:
    return std::nullopt;
  }
}

Slots FunctionTranslator::intrinsic(const llvm::CallBase &Call,
                                    const llvm::Function &Callee) {
  StringRef Name = Callee.getName();
  Id::ID Which = Callee.getIntrinsicID();
  // A newer release may give one of that name other parameters.
  SmallVector<llvm::Type *> Overloads;
  if (!Which ||
      !Id::getIntrinsicSignature(Which, Call.getFunctionType(), Overloads))
    return {refuse("it calls an intrinsic that this bpfhunt does not know")};
  if (std::optional<Slot> Relocated = relocatable(Call, Name))
    return {*Relocated};
  auto Operand = [&](unsigned Index) {
    return slotOf(Call.getArgOperand(Index));
  };
  switch (Which) {
  case Id::dbg_assign:
  case Id::dbg_declare:
  case Id::dbg_label:
  case Id::dbg_value:
  case Id::donothing:
  case Id::experimental_noalias_scope_decl:
  case Id::fake_use:
  case Id::prefetch:
  case Id::sideeffect:
  case Id::stackrestore:
  case Id::var_annotation:
    return {};
  // A frame is fixed, so there is no place to go back to.
  case Id::stacksave:
    return {Whole.constant(Value::poison())};
  case Id::annotation:
  case Id::expect:
  case Id::expect_with_probability:
  case Id::preserve_static_offset:
  case Id::ptr_annotation:
    return slotsOf(Call.getArgOperand(0));
  case Id::bpf_passthrough:
    return slotsOf(Call.getArgOperand(1));
  case Id::bpf_compare:
    if (const auto *Test =
            llvm::dyn_cast<llvm::ConstantInt>(Call.getArgOperand(0));
        Test &&
        CmpInst::isIntPredicate(CmpInst::Predicate(Test->getZExtValue())))
      return {compare(CmpInst::Predicate(Test->getZExtValue()),
                      widthOf(Call.getArgOperand(1)), Operand(1), Operand(2))};
    break;
  case Id::assume:
    if (Call.hasOperandBundles())
      doubt(UncheckedPromise);
    emit(Require, 1, Operand(0));
    return {};
  case Id::trap:
  case Id::debugtrap:
  case Id::ubsantrap:
    emit(Unreachable, 0, -1);
    return {};
  case Id::is_constant:
    return {emit(IsConstant, 1, Operand(0))};
  case Id::lifetime_start:
  case Id::lifetime_end: {
    const llvm::Value *Local = Call.getArgOperand(Call.arg_size() - 1);
    bool Starts = Which == Id::lifetime_start;
    if (auto Found = Promoted.find(Local); Found != Promoted.end())
      move(Found->second,
           Whole.constant(Starts
                              ? Value::undefined(Whole.Layout.getTypeSizeInBits(
                                    llvm::cast<llvm::AllocaInst>(Local)
                                        ->getAllocatedType()))
                              : Value::poison()));
    else
      emit(Starts ? StartLifetime : EndLifetime, 0, slotOf(Local));
    return {};
  }
  case Id::memcpy:
  case Id::memcpy_inline:
  case Id::memmove:
    moveBytes(Call, Copy, Which == Id::memmove);
    return {};
  case Id::memset:
  case Id::memset_inline:
    moveBytes(Call, Fill, true);
    return {};
  case Id::bpf_load_byte:
  case Id::bpf_load_half:
  case Id::bpf_load_word: {
    unsigned Width = Which == Id::bpf_load_byte   ? 8
                     : Which == Id::bpf_load_half ? 16
                                                  : 32;
    Slot Into = emit(And, 64, Operand(1), number(world::LegacyPacket - 1));
    Slot Read =
        emit(Load, Width,
             emit(Offset, 64, offset(Operand(0), world::LegacyPacket), Into),
             -1, -1, describe({}));
    if (Width > 8 && Whole.Out.LittleEndian)
      Read = emit(SwapBytes, Width, Read, -1, -1, Width);
    return {resize(Read, Width, 64)};
  }
  default:
    break;
  }

  // The results of all lanes come first, then their overflow bits.
  Slots Results, Overflows;
  bool IsOnIntegers = Call.arg_size() && llvm::all_of(Call.args(), [](auto &A) {
                        return A->getType()->isIntOrIntVectorTy();
                      });
  size_t Lanes = IsOnIntegers ? slotsOf(Call.getArgOperand(0)).size() : 0;
  for (size_t Lane = 0; Lane < Lanes; ++Lane) {
    SmallVector<Slot, 3> Operands;
    for (const llvm::Value *Argument : Call.args()) {
      Slots All = slotsOf(Argument);
      Operands.push_back(All[Lane % All.size()]);
    }
    std::optional<Slots> Own =
        compute(Which, widthOf(Call.getArgOperand(0)), Call, Operands);
    if (!Own)
      break;
    Results.push_back(Own->front());
    llvm::append_range(Overflows, llvm::drop_begin(*Own));
  }
  if (Results.empty())
    return {refuse("it calls " + Id::getBaseName(Which))};
  llvm::append_range(Results, Overflows);
  return Results;
}

} // namespace bpfhunt::ref
