#include "harness/readers/ir/ModuleReader.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace bpfhunt::ir {

/// The backend expands a copy or a fill that takes at most so many stores.
static constexpr uint64_t MaxExpandedStores = 128;

static void readAsm(StringRef Text, Constructs &Into) {
  auto IsInWord = [](char C) { return isAlnum(C) || C == '_' || C == '.'; };
  SmallVector<StringRef> Statements;
  SplitString(Text, Statements, ";\n");
  for (StringRef Rest : Statements) {
    Rest = Rest.split('#').first.split("//").first;
    for (bool IsFirst = true; !(Rest = Rest.ltrim()).empty();) {
      StringRef Word = Rest.take_while(IsInWord);
      Rest = Rest.drop_front(std::max<size_t>(Word.size(), 1)).ltrim();
      bool IsLabel = IsFirst && Rest.consume_front(":");
      bool IsDirective = IsFirst && !IsLabel && Word.starts_with(".");
      bool Jumps = Word.ends_with("goto") || Word == "gotol";
      bool CountsSlots =
          Word == "gotox" ||
          (Jumps && (Rest.starts_with("+") || Rest.starts_with("-") ||
                     all_of(Rest.rtrim(), isDigit)));
      Into.Present |=
          AsmCode | (IsDirective || CountsSlots ? +AsmPlacesCode : 0);
      Into.AsmWords.emplace(Word);
      IsFirst = IsLabel;
    }
  }
}

static uint64_t registersFor(const Type *T) {
  if (const auto *Array = dyn_cast<ArrayType>(T))
    return Array->getNumElements() * registersFor(Array->getElementType());
  if (const auto *Vector = dyn_cast<FixedVectorType>(T))
    return Vector->getNumElements() * registersFor(Vector->getElementType());
  uint64_t Count = T->isPointerTy() + divideCeil(T->getScalarSizeInBits(), 64);
  if (T->isStructTy())
    for (const Type *Member : T->subtypes())
      Count += registersFor(Member);
  return Count;
}

/// For a definition or a call, whose arguments are \p Values.
template <typename Range>
static uint64_t constructsOfSignature(const Type *Result, const Range &Values,
                                      const AttributeList &Attributes,
                                      CallingConv::ID Convention) {
  bool IsWide = Result->isAggregateType() || Result->isVectorTy() ||
                registersFor(Result) > 1;
  // A result that is too wide is returned through a hidden argument.
  uint64_t Registers = IsWide;
  for (const Value *Argument : Values)
    Registers += registersFor(Argument->getType());
  IsWide |= Attributes.hasAttrSomewhere(Attribute::StructRet);
  bool IsUsual = is_contained({CallingConv::C, CallingConv::Fast}, Convention);
  return (Registers > RegisterArguments ? +StackArguments : 0) |
         (Registers > MaxArguments ? +OverlongArguments : 0) |
         (IsWide ? +WideResult : 0) | (IsUsual ? 0 : +OtherConvention) |
         (Attributes.hasAttrSomewhere(Attribute::ByVal) ? +ByValue : 0);
}

static bool isLarge(const MemIntrinsic &Copy) {
  const auto *Length = dyn_cast<ConstantInt>(Copy.getLength());
  Align Width = std::min(Copy.getDestAlign().valueOrOne(), Align(8));
  if (const auto *Transfer = dyn_cast<MemTransferInst>(&Copy))
    Width = std::min(Width, Transfer->getSourceAlign().valueOrOne());
  uint64_t Bytes = Length ? Length->getLimitedValue() : UINT64_MAX;
  return Bytes / Width.value() + llvm::popcount(Bytes % Width.value()) >
         MaxExpandedStores;
}

static bool touchesFloats(const Instruction &I) {
  return I.getType()->isFPOrFPVectorTy() ||
         any_of(I.operands(), [](const Value *V) {
           return V->getType()->isFPOrFPVectorTy();
         });
}

static uint64_t constructsOfIntrinsic(const CallBase &Call, StringRef Name) {
  if (const auto *Copy = dyn_cast<MemIntrinsic>(&Call))
    return isLarge(*Copy) ? +LargeCopy : 0;
  unsigned Bits = Call.arg_empty()
                      ? 0
                      : Call.getOperand(0)->getType()->getScalarSizeInBits();
  static constexpr std::pair<StringRef, uint64_t> Families[] = {
      {"bpf.load.", LoaderIntrinsic},
      {"bpf.pseudo", LoaderIntrinsic},
      {"bpf.", CoreIntrinsic},
      {"preserve.", CoreIntrinsic},
      {"trap", Trap},
      {"debugtrap", Trap},
      {"ubsantrap", Trap},
      {"va_", Variadic},
      {"stacksave", DynamicStack},
      {"stackrestore", DynamicStack},
      {"frameaddress", FrameAddress},
      {"returnaddress", FrameAddress},
      {"eh.", Exceptions},
      {"sdiv.", SignedDivision | WideArithmetic}};
  for (auto [Prefix, Uses] : Families)
    if (Name.starts_with(Prefix))
      return Uses;
  bool Multiplies =
      Name.substr(1).starts_with("mul.") || Name.starts_with("udiv.");
  return (touchesFloats(Call) ? +FloatingPoint : 0) |
         (Bits > (Multiplies ? 32 : 64) ? +WideArithmetic : 0);
}

static uint64_t constructsOfCall(const CallBase &Call, Constructs &Into) {
  if (const auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand())) {
    readAsm(Asm->getAsmString(), Into);
    return AsmStatement | (isa<CallBrInst>(Call) ? +AsmGoto : 0);
  }
  const auto *Callee = dyn_cast<llvm::Function>(Call.getCalledOperand());
  if (StringRef Name = Callee ? Callee->getName() : "";
      Name.consume_front("llvm."))
    return constructsOfIntrinsic(Call, Name);
  bool IsForbidden = Callee && (Callee->hasFnAttribute("dontcall-error") ||
                                Callee->hasFnAttribute("dontcall-warn"));
  return constructsOfSignature(Call.getType(), Call.args(),
                               Call.getAttributes(), Call.getCallingConv()) |
         (Callee ? 0 : +IndirectCall) | (IsForbidden ? +ForbiddenCall : 0) |
         (isa<InvokeInst>(Call) ? +Exceptions : 0);
}

static uint64_t constructsOfAtomic(const Instruction &I) {
  if (isa<FenceInst>(I))
    return OddAtomic;
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  const Type *Held = isa<LoadInst, StoreInst>(I) ? getLoadStoreType(&I)
                                                 : I.getOperand(1)->getType();
  unsigned Bits = Held->isPointerTy() ? 64 : Held->getScalarSizeInBits();
  if (isa<LoadInst, StoreInst>(I)) {
    AtomicOrdering Order = isa<LoadInst>(I) ? cast<LoadInst>(I).getOrdering()
                                            : cast<StoreInst>(I).getOrdering();
    return AtomicAccess | (Bits > 64 ? +OddAtomic : 0) |
           (Order == AtomicOrdering::SequentiallyConsistent ? +SequentialAccess
                                                            : 0);
  }
  using enum AtomicRMWInst::BinOp;
  AtomicRMWInst::BinOp Operation = Update ? Update->getOperation() : Xchg;
  if ((Bits != 32 && Bits != 64) ||
      !is_contained({Add, Sub, And, Or, Xor, Xchg}, Operation))
    return OddAtomic;
  return (I.use_empty() ? 0 : +AtomicResult) |
         (Operation == Add ? 0
                           : FetchAtomic | (Bits == 32 ? +WordFetchAtomic : 0));
}

static uint64_t constructsOfOperation(const Instruction &I) {
  uint64_t Wide = I.getType()->getScalarSizeInBits() > 64 ? +WideArithmetic : 0;
  switch (I.getOpcode()) {
  case Instruction::SDiv:
  case Instruction::SRem:
    return SignedDivision | Wide;
  case Instruction::Mul:
  case Instruction::UDiv:
  case Instruction::URem:
    return Wide;
  case Instruction::Shl:
  case Instruction::LShr:
  case Instruction::AShr:
    return isa<Constant>(I.getOperand(1)) ? 0 : Wide;
  case Instruction::Alloca:
    return cast<AllocaInst>(I).isStaticAlloca() ? 0 : +DynamicStack;
  case Instruction::IndirectBr:
    return IndirectBranch;
  case Instruction::VAArg:
    return Variadic;
  case Instruction::IntToPtr:
    return IntegerAsPointer;
  case Instruction::Resume:
    return Exceptions;
  default:
    bool OnlyMoves =
        isa<LoadInst, StoreInst, PHINode, ReturnInst, BitCastInst>(I);
    return !OnlyMoves && touchesFloats(I) ? +FloatingPoint : 0;
  }
}

void readConstructs(const llvm::Function &F, Constructs &Into) {
  Into.Present |=
      constructsOfSignature(F.getReturnType(), make_pointer_range(F.args()),
                            F.getAttributes(), F.getCallingConv()) |
      (F.isVarArg() ? +Variadic : 0) |
      (F.hasPrefixData() || F.hasPrologueData() ? AsmCode | AsmPlacesCode : 0) |
      (F.hasStackProtectorFnAttr() ? +StackProtector : 0);
  to_integer(F.getFnAttribute("target-cpu").getValueAsString().substr(1),
             Into.Cpu);
  SmallPtrSet<const BasicBlock *, 16> Seen;
  for (const BasicBlock &Block : F) {
    Seen.insert(&Block);
    Into.Present |= Block.hasAddressTaken() ? +IndirectBranch : 0;
    for (const Instruction &I : Block) {
      const auto *Call = dyn_cast<CallBase>(&I);
      uint64_t Uses = Call           ? constructsOfCall(*Call, Into)
                      : I.isAtomic() ? constructsOfAtomic(I)
                                     : constructsOfOperation(I);
      for (const Value *Operand : I.operands()) {
        if (const auto *Target = dyn_cast<BasicBlock>(Operand))
          Uses |= Seen.contains(Target) ? +Loop : 0;
        else if (const auto *Pointer =
                     dyn_cast<PointerType>(Operand->getType()))
          Uses |= Pointer->getAddressSpace() ? +AddressSpace : 0;
      }
      if (isa<AddrSpaceCastInst>(I) ||
          any_of(I.operands(), IsaPred<AddrSpaceCastOperator>))
        Uses |= AddressSpace;
      Into.Present |= Uses;
    }
  }
}

static bool isComputed(const Constant &Initial) {
  if (const auto *Expression = dyn_cast<ConstantExpr>(&Initial);
      Expression && !isa<GEPOperator, BitCastOperator>(Expression) &&
      Expression->getOpcode() != Instruction::IntToPtr)
    return true;
  return !isa<GlobalValue, BlockAddress>(Initial) &&
         any_of(Initial.operands(),
                [](const Value *V) { return isComputed(*cast<Constant>(V)); });
}

void readConstructs(const Module &M, Constructs &Into) {
  readAsm(M.getModuleInlineAsm(), Into);
  for (const GlobalVariable &Global : M.globals()) {
    Into.Present |= Global.isThreadLocal() ? +ThreadLocal : 0;
    if (!Global.hasInitializer() || Global.getInitializer()->isNullValue())
      continue;
    Into.Present |=
        (isComputed(*Global.getInitializer()) ? +ComputedInitializer : 0) |
        (Global.getSection().starts_with(".bss") ? +DataInBss : 0);
  }
}

} // namespace bpfhunt::ir
