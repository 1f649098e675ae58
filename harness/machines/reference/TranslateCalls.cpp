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
  // These are checked or followed, or say what the code does in any case.
  using enum Attribute::AttrKind;
  static constexpr Attribute::AttrKind Understood[] = {
      Alignment,      ByVal,           Captures,
      DeadOnUnwind,   Dereferenceable, DereferenceableOrNull,
      Initializes,    InReg,           NoAlias,
      NoExt,          NoFree,          NonNull,
      NoUndef,        Range,           ReadNone,
      ReadOnly,       Returned,        Attribute::SExt,
      StructRet,      Writable,        WriteOnly,
      Attribute::ZExt};
  for (Attribute A : Attributes)
    if (!A.isStringAttribute() &&
        !llvm::is_contained(Understood, A.getKindAsEnum()))
      doubt(UncheckedPromise);
  bool IsReadable = Attributes.getDereferenceableBytes();
  for (auto [S, Part] : llvm::zip(Parts, scalarsOf(T))) {
    if (Attributes.hasAttribute(Attribute::Range))
      S = constrain(S, Part.Width,
                    Attributes.getAttribute(Attribute::Range).getRange());
    if (IsReadable || Attributes.hasAttribute(Attribute::NonNull))
      S = constrain(S, Part.Width,
                    llvm::ConstantRange(llvm::APInt(Part.Width, 0)).inverse());
    // Of a private address, no more than three bits are known.
    if (llvm::MaybeAlign Aligned = Attributes.getAlignment();
        Aligned && *Aligned > 1 && Part.Type->isPointerTy())
      S = emit(PoisonIf, 64, S,
               emit(NotEqual, 64,
                    emit(And, 64, S, number(Aligned->value() - 1)), number(0)));
    if (IsReadable || Attributes.hasAttribute(Attribute::NoUndef))
      emit(RequireDefined, Part.Width, S);
  }
  return Parts;
}

/// For memcmp, strcmp and strncmp.
Slot FunctionTranslator::compareBytes(const llvm::CallBase &Call,
                                      bool AreStrings) {
  Slot Texts[] = {slotOf(Call.getArgOperand(0)), slotOf(Call.getArgOperand(1))};
  Slot Limit =
      Call.arg_size() == 3 ? slotOf(Call.getArgOperand(2)) : number(UINT64_MAX);
  if (!AreStrings)
    for (Slot Text : Texts)
      emit(Claim, 0, Text, -1, Limit, describe({}));
  Slot Index = emit(Move, 0, number(0)), Distance = emit(Move, 0, number(0));
  uint32_t Next = newLabel(), Done = newLabel();
  place(Next);
  branch(compare(CmpInst::ICMP_EQ, 64, Index, Limit), Done);
  Slot Bytes[2];
  for (auto [Byte, Text] : llvm::zip(Bytes, Texts))
    Byte = emit(Load, 8, emit(Offset, 64, Text, Index), -1, -1, describe({}));
  move(Distance,
       emit(Sub, 32, resize(Bytes[0], 8, 32), resize(Bytes[1], 8, 32)));
  branch(compare(CmpInst::ICMP_NE, 8, Bytes[0], Bytes[1]), Done);
  if (AreStrings)
    branch(compare(CmpInst::ICMP_EQ, 8, Bytes[0], number(0)), Done);
  move(Index, emit(Add, 64, Index, number(1)));
  jump(Next);
  place(Done);
  // Only the sign of the result is fixed.
  return emit(Guess, 32, Distance, emit(Mul, 32, Distance, number(2)),
              emit(Mul, 32, Distance, number(1 << 16)));
}

Slot FunctionTranslator::measureString(const llvm::CallBase &Call) {
  Slot Length = emit(Move, 0, number(0));
  uint32_t Next = newLabel(), Done = newLabel();
  place(Next);
  Slot Byte =
      emit(Load, 8, emit(Offset, 64, slotOf(Call.getArgOperand(0)), Length), -1,
           -1, describe({}));
  branch(compare(CmpInst::ICMP_EQ, 8, Byte, number(0)), Done);
  move(Length, emit(Add, 64, Length, number(1)));
  jump(Next);
  place(Done);
  return Length;
}

/// The functions of the C library that programs count on the compiler to expand
/// or fold.
std::optional<Slot> FunctionTranslator::callLibrary(const llvm::CallBase &Call,
                                                    StringRef Name) {
  std::string Shape;
  auto AddShape = [&](const llvm::Type *T) {
    Shape += sortOf(T) == world::Sort::Pointer ? 'p'
             : T->isIntegerTy(32)              ? 'i'
             : T->isIntegerTy(64)              ? 'l'
                                               : '?';
  };
  AddShape(Call.getType());
  for (const llvm::Value *Argument : Call.args())
    AddShape(Argument->getType());
  auto Is = [&](StringRef Function, StringRef Wanted) {
    return Name == Function && Shape == Wanted;
  };
  if (Is("memcpy", "pppl") || Is("memmove", "pppl") || Is("memset", "ppil")) {
    moveBytes(Call, Name == "memset" ? Fill : Copy, Name != "memcpy");
    return slotOf(Call.getArgOperand(0));
  }
  if (Is("memcmp", "ippl") || Is("strncmp", "ippl") || Is("strcmp", "ipp"))
    return compareBytes(Call, Name != "memcmp");
  return Is("strlen", "lp") ? std::optional(measureString(Call)) : std::nullopt;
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
    if (std::optional<Slot> Result = callLibrary(Call, Callee->getName()))
      return {*Result};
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
      Attributes.hasRetAttr(Attribute::NoAlias) ||
      Attributes.hasFnAttr(Attribute::AllocKind) ||
      Attributes.hasFnAttr(Attribute::AllocSize) ||
      Attributes.hasFnAttr(Attribute::ReturnsTwice))
    if (!Callee || Callee->isDeclaration())
      doubt("an extern makes promises that the world does not keep");

  if (Call.hasMetadata(llvm::LLVMContext::MD_range) ||
      Call.hasMetadata(llvm::LLVMContext::MD_callees) ||
      Call.hasMetadata(llvm::LLVMContext::MD_noalias) ||
      (Callee && Callee->returnDoesNotAlias()))
    doubt(UncheckedPromise);

  Slots Results(Type->Results.size());
  Site.Type = std::move(*Type);
  std::iota(Results.begin(), Results.end(), call(std::move(Site)));
  if (Call.doesNotReturn())
    emit(Unreachable, 0, -1);
  return constrain(Results, Call.getType(), Attributes.getRetAttrs());
}

} // namespace bpfhunt::ref
