// Calls, and what attributes promise about their operands.

#include "harness/machines/reference/Translator.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/ConstantRange.h"

namespace bpfhunt::ref {

using enum Opcode;
using llvm::Attribute;
using llvm::CmpInst;

bool ModuleTranslator::isLibraryFunction(StringRef Name) {
  static const llvm::TargetLibraryInfoImpl Known(llvm::Triple("bpfel"));
  llvm::LibFunc Which;
  return Known.getLibFunc(Name, Which);
}

Slot FunctionTranslator::constrain(Slot A, unsigned Width,
                                   const llvm::ConstantRange &Range) {
  if (Range.isFullSet())
    return A;
  if (Width > 64 || Range.getBitWidth() != Width)
    return refuse("it has a value that is too large");
  // These comparisons have no site, since their other side is undefined.
  Slot Above =
      Range.getLower().isZero() || Range.getUpper().isZero()
          ? A
          : emit(Sub, Width, A, number(Range.getLower().getZExtValue()));
  Slot Size = number((Range.getUpper() - Range.getLower()).getZExtValue());
  Slot IsOutside =
      !Range.getUpper().isZero() || Range.isEmptySet()
          ? emit(LessOrEqual, Width, Size, Above)
      : Range.getLower().isOne()
          ? emit(Equal, Width, A, number(0))
          : emit(Less, Width, A, number(Range.getLower().getZExtValue()));
  return emit(PoisonIf, Width, A, IsOutside);
}

Slots FunctionTranslator::constrain(Slots Parts, llvm::Type *T,
                                    llvm::AttributeSet Attributes) {
  bool IsReadable = Attributes.getDereferenceableBytes();
  for (auto [S, Part] : llvm::zip(Parts, scalarsOf(T))) {
    if (Attributes.hasAttribute(Attribute::Range))
      S = constrain(S, Part.Width,
                    Attributes.getAttribute(Attribute::Range).getRange());
    if (IsReadable || Attributes.hasAttribute(Attribute::NonNull))
      S = constrain(S, Part.Width,
                    llvm::ConstantRange(llvm::APInt(Part.Width, 0)).inverse());
    // Of a private address, no more than three bits are known.
    if (llvm::MaybeAlign Alignment = Attributes.getAlignment();
        Alignment && *Alignment > 1 && Part.Type->isPointerTy())
      S = emit(PoisonIf, 64, S,
               emit(NotEqual, 64,
                    emit(And, 64, S, number(Alignment->value() - 1)),
                    number(0)));
    if (IsReadable || Attributes.hasAttribute(Attribute::NoUndef))
      emit(RequireDefined, Part.Width, S);
  }
  return Parts;
}

/// The compiler may expand these, or call them where the source does not.
std::optional<Slots> FunctionTranslator::callLibrary(const llvm::CallBase &Call,
                                                     StringRef Name) {
  if (Call.arg_size() != 3 ||
      !Call.getArgOperand(0)->getType()->isPointerTy() ||
      Call.getArgOperand(1)->getType()->isPointerTy() == (Name == "memset"))
    return std::nullopt;
  if (llvm::is_contained({"memcpy", "memmove", "memset"}, Name)) {
    moveBytes(Call, Name == "memset" ? Fill : Copy, Name != "memcpy");
    return Slots{slotOf(Call.getArgOperand(0))};
  }
  if (Name != "memcmp" || !Call.getType()->isIntegerTy(32))
    return std::nullopt;
  // Only the sign of the result is fixed.
  Slot Sign = moveBytes(Call, Compare, true);
  return Slots{emit(Guess, 32, Sign, emit(Mul, 32, Sign, number(2)),
                    emit(Mul, 32, Sign, number(1 << 16)))};
}

Slot FunctionTranslator::call(CallSite Site) {
  emit(Call, 0, -1, -1, -1, Whole.Out.Calls.size());
  Out.Code.back().To = fresh(Site.Type.Results.size());
  Whole.Out.Calls.push_back(std::move(Site));
  return Out.Code.back().To;
}

Slots FunctionTranslator::call(const llvm::CallBase &Call) {
  if (Call.isInlineAsm())
    return inlineAsm(Call);
  const auto *Callee = llvm::dyn_cast<llvm::Function>(
      Call.getCalledOperand()->stripPointerCastsAndAliases());
  if (Callee && Callee->getName().starts_with("llvm.")) {
    Slots Results = intrinsic(Call, *Callee);
    return constrain(Results, Call.getType(), Call.getRetAttributes());
  }
  if (Callee && Callee->isDeclaration())
    if (std::optional<Slots> Results = callLibrary(Call, Callee->getName()))
      return *Results;
  if (Callee && !Callee->isDeclaration() &&
      Whole.isLibraryFunction(Callee->getName()) &&
      !Callee->hasLocalLinkage() && !Call.isNoBuiltin())
    doubt("the source defines a function of the C library");

  llvm::AttributeList Attributes = Call.getAttributes();
  if (Callee && Callee->getFunctionType() == Call.getFunctionType())
    Attributes = llvm::AttributeList::get(
        Call.getContext(), {Callee->getAttributes(), Attributes});
  CallSite Site{slotOf(Call.getCalledOperand())};
  SmallVector<llvm::Type *> Types;
  for (auto [Index, Argument] : llvm::enumerate(Call.args())) {
    llvm::AttributeSet Own = Attributes.getParamAttrs(Index);
    Slots Parts = slotsOf(Argument);
    if (llvm::Type *Copied = Own.getByValType(); Copied && Copied->isSized()) {
      Slot Bytes =
          number(Whole.Layout.getTypeAllocSize(Copied).getKnownMinValue());
      Slot Original = slotOf(Argument);
      Parts = {emit(Allocate, 64, Bytes, -1, -1, 8)};
      emit(Copy, 8, Parts[0], Original, Bytes, describe({}));
    }
    Types.push_back(Argument->getType());
    llvm::append_range(Site.Arguments, constrain(Parts, Types.back(), Own));
  }
  std::optional<Signature> Type = Whole.signatureOf(
      Call.getFunctionType(), Types, Attributes, Call.getCallingConv());
  if (!Type || Call.hasOperandBundles())
    return {refuse("it makes a call of an unusual kind")};
  if (Callee && Callee->isDeclaration() &&
      (Callee->getFunctionType() != Call.getFunctionType() ||
       Callee->getCallingConv() != Call.getCallingConv()))
    doubt("a call does not match the declaration of its function");
  if (Attributes.hasAttrSomewhere(Attribute::Returned) ||
      Attributes.hasFnAttr(Attribute::AllocKind) ||
      Attributes.hasFnAttr(Attribute::AllocSize) ||
      Attributes.hasFnAttr(Attribute::ReturnsTwice))
    if (!Callee || Callee->isDeclaration())
      doubt("an extern makes promises that the world does not keep");

  Slots Results(Type->Results.size());
  Site.Type = std::move(*Type);
  std::iota(Results.begin(), Results.end(), call(std::move(Site)));
  if (Call.doesNotReturn())
    emit(Unreachable, 0, -1);
  return constrain(Results, Call.getType(), Attributes.getRetAttrs());
}

} // namespace bpfhunt::ref
