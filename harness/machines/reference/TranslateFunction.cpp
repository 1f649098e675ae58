// Blocks, and the instructions that touch no memory.

#include "harness/machines/reference/Translator.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Operator.h"

namespace bpfhunt::ref {

using enum Opcode;
using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;
using Inst = llvm::Instruction;

Slot FunctionTranslator::emit(Opcode Code, unsigned Width, Slot A, Slot B,
                              Slot C, uint32_t Extra, uint8_t Flags) {
  bool HasResult = Code < Call &&
                   !llvm::is_contained({Store, Require, RequireDefined}, Code);
  Slot To = HasResult ? fresh() : 0;
  Out.Code.push_back(
      {Code, uint8_t(Width), Flags, To, A, B, C, Extra, Location});
  return To;
}

void FunctionTranslator::move(Slot To, Slot From) {
  Out.Code.push_back({.Code = Move, .To = To, .A = From, .Location = Location});
}

Slot FunctionTranslator::resize(Slot A, unsigned From, unsigned To,
                                bool IsSigned) {
  return From == To ? A
                    : emit(To < From  ? Trunc
                           : IsSigned ? SExt
                                      : ZExt,
                           To, A, -1, -1, From);
}

Slot FunctionTranslator::compare(llvm::CmpInst::Predicate Test, unsigned Width,
                                 Slot A, Slot B, uint8_t Flags) {
  using llvm::ICmpInst;
  if (ICmpInst::isGT(Test) || ICmpInst::isGE(Test))
    return compare(ICmpInst::getSwappedPredicate(Test), Width, B, A, Flags);
  Opcode Code = Test == ICmpInst::ICMP_EQ    ? Equal
                : Test == ICmpInst::ICMP_NE  ? NotEqual
                : Test == ICmpInst::ICMP_ULT ? Less
                : Test == ICmpInst::ICMP_ULE ? LessOrEqual
                : Test == ICmpInst::ICMP_SLT ? SignedLess
                                             : SignedLessOrEqual;
  return emit(Code, Width, A, B, -1, ++Whole.Comparisons, Flags);
}

uint32_t FunctionTranslator::newLabel() {
  Out.Labels.push_back(0);
  return Out.Labels.size() - 1;
}

void FunctionTranslator::doubt(StringRef Why) {
  emit(Doubt, 0, -1, -1, -1, Whole.text(Why));
}

Slot FunctionTranslator::refuse(const Twine &Why) {
  if (Refusal.empty())
    Refusal = Why.str();
  return -1;
}

Scalars FunctionTranslator::scalarsOf(llvm::Type *T) {
  std::optional<Scalars> Parts = Whole.scalarsOf(T);
  if (!Parts)
    refuse("it has a value that is too large");
  return Parts.value_or(Scalars());
}

unsigned FunctionTranslator::widthOf(const llvm::Value *V) {
  Scalars Parts = scalarsOf(V->getType());
  return Parts.empty() ? 64 : Parts.front().Width;
}

Slots FunctionTranslator::slotsOf(const llvm::Value *V) {
  if (auto Found = Values.find(V); Found != Values.end())
    return Found->second;
  size_t Count = scalarsOf(V->getType()).size();
  const auto *C = dyn_cast<llvm::Constant>(V);
  // No run gets past the instruction that should have made it.
  if (!C || !Count)
    return Slots(Count, Whole.constant(Value::poison()));
  SmallVector<Value, 2> Parts;
  Whole.evaluate(*C, Parts);
  Slots All;
  for (const Value &Part : Parts)
    All.push_back(Whole.constant(Part));
  if (const Global &G = Whole.Out.Globals[Parts[0].Object]; G.IsOptional) {
    Slot IsAbsent = emit(Input, 1, -1, -1, Slot(world::Sort::Flag),
                         Whole.text(absenceOf(G.Name)));
    return {emit(Select, 64, IsAbsent, number(0), All[0])};
  }
  return Values[V] = All;
}

Slot FunctionTranslator::slotOf(const llvm::Value *V) {
  Slots All = slotsOf(V);
  return All.size() == 1 ? All[0] : refuse("it has a vector of addresses");
}

static uint8_t flagsOf(const Inst &I) {
  uint8_t Flags = 0;
  if (isa<llvm::OverflowingBinaryOperator, llvm::TruncInst>(I))
    Flags = I.hasNoUnsignedWrap() * NoUnsignedWrap |
            I.hasNoSignedWrap() * NoSignedWrap;
  if (isa<llvm::PossiblyExactOperator>(I) && I.isExact())
    Flags = Exact;
  if (isa<llvm::PossiblyNonNegInst>(I) && I.hasNonNeg())
    Flags = NonNegative;
  if (const auto *Bitwise = dyn_cast<llvm::PossiblyDisjointInst>(&I))
    Flags = Bitwise->isDisjoint() * Disjoint;
  if (const auto *Test = dyn_cast<llvm::ICmpInst>(&I))
    Flags = Test->hasSameSign() * SameSign;
  return Flags;
}

Slot FunctionTranslator::translateLane(const Inst &I, ArrayRef<Slot> Operands) {
  static constexpr std::pair<unsigned, Opcode> Same[] = {
      {Inst::Add, Add},   {Inst::Sub, Sub},     {Inst::Mul, Mul},
      {Inst::UDiv, UDiv}, {Inst::SDiv, SDiv},   {Inst::URem, URem},
      {Inst::SRem, SRem}, {Inst::Shl, Shl},     {Inst::LShr, LShr},
      {Inst::AShr, AShr}, {Inst::And, And},     {Inst::Or, Or},
      {Inst::Xor, Xor},   {Inst::Trunc, Trunc}, {Inst::ZExt, ZExt},
      {Inst::SExt, SExt}};
  unsigned Width = widthOf(&I), From = widthOf(I.getOperand(0));
  Slot A = Operands[0], B = Operands.back();
  for (auto [Theirs, Code] : Same)
    if (Theirs == I.getOpcode())
      return emit(Code, Width, A, B, -1, From, flagsOf(I));
  switch (I.getOpcode()) {
  case Inst::ICmp:
    return compare(cast<llvm::ICmpInst>(I).getPredicate(), From, A, B,
                   flagsOf(I));
  case Inst::PtrToInt:
  case Inst::PtrToAddr:
    return resize(A, From, Width);
  case Inst::IntToPtr:
    return emit(AsPointer, Width, resize(A, From, Width));
  case Inst::AddrSpaceCast:
    if (unsigned To = I.getType()->getPointerAddressSpace();
        To + I.getOperand(0)->getType()->getPointerAddressSpace() == 1)
      return emit(CastArena, 64, A, -1, -1, To);
    return refuse("it uses an address space other than the arena");
  default:
    return refuse(I.getType()->isFPOrFPVectorTy() ||
                          I.getOperand(0)->getType()->isFPOrFPVectorTy()
                      ? Twine("it computes with floating point")
                      : Twine("it has the instruction ") + I.getOpcodeName());
  }
}

/// For an instruction that does the same to each scalar of its operands.
Slots FunctionTranslator::translateLanes(const Inst &I) {
  SmallVector<Slots, 3> Operands;
  for (const llvm::Value *Operand : I.operands())
    Operands.push_back(slotsOf(Operand));
  Slots Result;
  for (auto [Lane, Part] : llvm::enumerate(scalarsOf(I.getType()))) {
    SmallVector<Slot, 3> Own;
    for (const Slots &All : Operands)
      Own.push_back(All.empty() ? -1 : All[Lane % All.size()]);
    if (isa<llvm::FPMathOperator>(I) && I.getFastMathFlags().any())
      Result.push_back(refuse("it computes with floating point"));
    else if (isa<llvm::SelectInst>(I))
      Result.push_back(emit(Select, Part.Width, Own[0], Own[1], Own[2]));
    else if (isa<llvm::FreezeInst>(I))
      Result.push_back(emit(Freeze, Part.Width, Own[0], -1, -1, Part.Width));
    else
      Result.push_back(translateLane(I, Own));
  }
  return Result;
}

/// For an instruction that only moves scalars in and out of larger values.
Slots FunctionTranslator::rearrange(const Inst &I) {
  Slots All = slotsOf(I.getOperand(0));
  Slot Poison = Whole.constant(Value::poison());
  if (const auto *Shuffle = dyn_cast<llvm::ShuffleVectorInst>(&I)) {
    llvm::append_range(All, slotsOf(I.getOperand(1)));
    return llvm::map_to_vector<2>(Shuffle->getShuffleMask(), [&](int Lane) {
      return size_t(Lane) < All.size() ? All[Lane] : Poison;
    });
  }
  if (isa<llvm::ExtractElementInst, llvm::InsertElementInst>(I)) {
    const llvm::Value *Index = I.getOperand(I.getNumOperands() - 1);
    unsigned Width = widthOf(&I), IndexWidth = std::max(widthOf(Index), 64u);
    Slot Wanted = resize(slotOf(Index), widthOf(Index), IndexWidth),
         Picked = Poison;
    bool Inserts = isa<llvm::InsertElementInst>(I);
    Slot IsOutside = compare(llvm::CmpInst::ICMP_UGE, IndexWidth, Wanted,
                             number(All.size()));
    for (auto [Lane, S] : llvm::enumerate(All)) {
      Slot IsIt =
          compare(llvm::CmpInst::ICMP_EQ, IndexWidth, Wanted, number(Lane));
      if (Inserts)
        S = emit(PoisonIf, Width,
                 emit(Select, Width, IsIt, slotOf(I.getOperand(1)), S),
                 IsOutside);
      else
        Picked = emit(Select, Width, IsIt, S, Picked);
    }
    return Inserts ? All : Slots{Picked};
  }
  const auto *Insert = dyn_cast<llvm::InsertValueInst>(&I);
  llvm::Type *T = I.getOperand(0)->getType();
  size_t First = 0;
  for (unsigned Index : Insert ? Insert->getIndices()
                               : cast<llvm::ExtractValueInst>(I).getIndices()) {
    for (unsigned Before = 0; T->isStructTy() && Before < Index; ++Before)
      First += scalarsOf(T->getStructElementType(Before)).size();
    if (T->isArrayTy())
      First += Index * scalarsOf(T->getArrayElementType()).size();
    T = llvm::ExtractValueInst::getIndexedType(T, Index);
  }
  if (!Refusal.empty())
    return {};
  if (!Insert)
    return Slots(ArrayRef(All).slice(First, scalarsOf(T).size()));
  llvm::copy(slotsOf(I.getOperand(1)), All.begin() + First);
  return All;
}

/// As if the operand were stored, and the result loaded.
Slots FunctionTranslator::bitCast(const Inst &I) {
  Scalars From = scalarsOf(I.getOperand(0)->getType()),
          To = scalarsOf(I.getType());
  Slots Parts = slotsOf(I.getOperand(0)), Result;
  if (From.size() == To.size() || From.empty() || To.empty())
    return Parts;
  unsigned Width = From.size() * From[0].Width;
  if (Width > MaxWidth)
    return {refuse("it has a value that is too large")};
  auto ShiftOf = [&](const Scalar &Part) {
    return number(Whole.Out.LittleEndian ? Part.Offset
                                         : Width - Part.Offset - Part.Width);
  };
  Slot All = number(0);
  for (auto [Part, S] : llvm::zip(From, Parts))
    All = emit(Or, Width, All,
               emit(Shl, Width, resize(S, Part.Width, Width), ShiftOf(Part)));
  for (const Scalar &Part : To)
    Result.push_back(
        resize(emit(LShr, Width, All, ShiftOf(Part)), Width, Part.Width));
  return Result;
}

uint32_t FunctionTranslator::edgeTo(const llvm::BasicBlock *To) {
  if (!isa<llvm::PHINode>(To->front()))
    return Blocks.lookup(To);
  return Edges.emplace_back(To, newLabel()).second;
}

void FunctionTranslator::emitEdges(const llvm::BasicBlock &From) {
  for (auto [To, Label] : std::exchange(Edges, {})) {
    place(Label);
    // All phis take their values at once.
    SmallVector<std::pair<Slot, Slot>> Moves;
    for (const llvm::PHINode &Phi : To->phis())
      if (int Index = Phi.getBasicBlockIndex(&From); Index >= 0)
        for (auto [Own, New] :
             llvm::zip(slotsOf(&Phi), slotsOf(Phi.getIncomingValue(Index))))
          Moves.emplace_back(Own, New < 0 ? New : emit(Move, 0, New));
    for (auto [Own, New] : Moves)
      move(Own, New);
    jump(Blocks.lookup(To));
  }
}

void FunctionTranslator::translateTerminator(const Inst &I) {
  if (isa<llvm::ReturnInst>(I)) {
    Slots Parts = I.getNumOperands()
                      ? constrain(slotsOf(I.getOperand(0)), Ir.getReturnType(),
                                  Ir.getAttributes().getRetAttrs())
                      : Slots();
    Slot First = fresh(Out.Type.Results.size());
    for (auto [Index, S] : llvm::enumerate(Parts))
      move(First + Index, S);
    emit(Ir.doesNotReturn() ? Unreachable : Return, 0, First);
  } else if (const auto *Br = dyn_cast<llvm::BranchInst>(&I)) {
    if (Br->isConditional()) {
      Slot If = slotOf(Br->getCondition());
      // The search aims at comparisons.
      if (!isa<llvm::ICmpInst>(Br->getCondition()))
        If = compare(llvm::CmpInst::ICMP_NE, 1, If, number(0));
      branch(If, edgeTo(Br->getSuccessor(0)));
    }
    jump(edgeTo(Br->getSuccessor(Br->isConditional())));
  } else if (const auto *Switch = dyn_cast<llvm::SwitchInst>(&I)) {
    Slot Chosen = slotOf(Switch->getCondition());
    unsigned Width = widthOf(Switch->getCondition());
    emit(RequireDefined, Width, Chosen);
    for (auto Case : Switch->cases())
      branch(compare(llvm::CmpInst::ICMP_EQ, Width, Chosen,
                     slotOf(Case.getCaseValue())),
             edgeTo(Case.getCaseSuccessor()));
    jump(edgeTo(Switch->getDefaultDest()));
  } else if (isa<llvm::IndirectBrInst>(I)) {
    for (const llvm::BasicBlock *To : llvm::successors(&I)) {
      ObjectId Id = Whole.objectOf(*To);
      emit(BranchIfLabel, 64, slotOf(I.getOperand(0)),
           Whole.constant({.Number = privateAddress(Id), .Object = Id}), -1,
           edgeTo(To));
    }
    emit(Unreachable, 0, slotOf(I.getOperand(0)));
  } else if (const auto *Call = dyn_cast<llvm::CallBase>(&I)) {
    // Nothing unwinds, and assembly jumps to its labels by itself.
    Slots Results = call(*Call);
    Values[&I] = Results;
    jump(edgeTo(I.getSuccessor(0)));
  } else if (isa<llvm::UnreachableInst>(I)) {
    emit(Unreachable, 0, -1);
  } else {
    refuse(Twine("it has the instruction ") + I.getOpcodeName());
  }
}

Slots FunctionTranslator::translate(const Inst &I) {
  switch (I.getOpcode()) {
  case Inst::Alloca:
    return {allocate(cast<llvm::AllocaInst>(I))};
  case Inst::GetElementPtr:
    return {offset(cast<llvm::GEPOperator>(I))};
  case Inst::Load:
    return load(cast<llvm::LoadInst>(I));
  case Inst::Store:
    store(cast<llvm::StoreInst>(I));
    return {};
  case Inst::AtomicRMW:
  case Inst::AtomicCmpXchg:
    return update(I);
  case Inst::Fence:
    return {};
  case Inst::Call:
    return call(cast<llvm::CallBase>(I));
  case Inst::BitCast:
    return bitCast(I);
  case Inst::ExtractValue:
  case Inst::InsertValue:
  case Inst::ExtractElement:
  case Inst::InsertElement:
  case Inst::ShuffleVector:
    return rearrange(I);
  default:
    if (I.getNumOperands())
      return translateLanes(I);
    return {refuse(Twine("it has the instruction ") + I.getOpcodeName())};
  }
}

void FunctionTranslator::locate(const Inst &I) {
  const auto *Place =
      llvm::dyn_cast_or_null<llvm::DILocation>(I.getDebugLoc().getAsMDNode());
  const auto *Scope =
      Place ? llvm::dyn_cast_or_null<llvm::DIScope>(Place->getRawScope())
            : nullptr;
  const auto *File =
      Scope ? llvm::dyn_cast_or_null<llvm::DIFile>(Scope->getRawFile())
            : nullptr;
  if (!File || !Place->getLine())
    return;
  std::pair Here(File->getFilename(), Place->getLine());
  auto &All = Whole.Out.Locations;
  if (All.back() != Here)
    All.push_back(Here);
  Location = All.size() - 1;
}

void FunctionTranslator::translate() {
  auto Conclude = [&](size_t Start) {
    if (Refusal.empty())
      return true;
    Out.Code.resize(Start, {Unreachable});
    emit(Unsupported, 0, -1, -1, -1, Whole.text(std::exchange(Refusal, {})));
    Edges.clear();
    return false;
  };
  if (std::optional<Signature> Type = Whole.signatureOf(
          Ir.getFunctionType(), Ir.getFunctionType()->params(),
          Ir.getAttributes(), Ir.getCallingConv()))
    Out.Type = std::move(*Type);
  else
    refuse("it has a value that is too large");
  if (Ir.hasFnAttribute(llvm::Attribute::Naked) || Ir.hasPrologueData())
    refuse("it is naked, or starts with code of its own");
  if (Whole.Source.Lost.Bodies.count(Out.Name))
    refuse("its IR is in a dialect that cannot be read");
  if (!Conclude(0))
    return;

  fresh(Out.Type.Parameters.size());
  Slot Next = 0;
  for (const llvm::Argument &Parameter : Ir.args()) {
    Slots Parts(scalarsOf(Parameter.getType()).size());
    for (Slot &Part : Parts)
      Part = Next++;
    Values[&Parameter] =
        constrain(Parts, Parameter.getType(),
                  Ir.getAttributes().getParamAttrs(Parameter.getArgNo()));
  }
  if (Whole.Source.Lost.Flags)
    doubt("the IR has a flag that this bpfhunt does not know");

  // In this order, only a phi uses a value before its definition.
  llvm::ReversePostOrderTraversal<const llvm::Function *> Order(&Ir);
  for (const llvm::BasicBlock *Block : Order) {
    Blocks[Block] = newLabel();
    for (const llvm::PHINode &Phi : Block->phis()) {
      Slots &Parts = Values[&Phi];
      Parts.resize(Whole.scalarsOf(Phi.getType()).value_or(Scalars()).size());
      for (Slot &Part : Parts)
        Part = fresh();
    }
  }
  for (const llvm::BasicBlock *Block : Order) {
    place(Blocks[Block]);
    for (const Inst &I :
         llvm::make_range(Block->getFirstNonPHIIt(), Block->end())) {
      size_t Start = Out.Code.size();
      locate(I);
      size_t Count = scalarsOf(I.getType()).size();
      for (const llvm::Value *Operand : I.operands())
        if (Operand->getType()->isSized())
          scalarsOf(Operand->getType());
      if (I.isTerminator() && Refusal.empty()) {
        translateTerminator(I);
        emitEdges(*Block);
      } else if (Refusal.empty()) {
        Slots Results = translate(I);
        Results.resize(Count, -1);
        Values[&I] = Results;
      }
      if (!Conclude(Start))
        break;
    }
  }
}

} // namespace bpfhunt::ref
