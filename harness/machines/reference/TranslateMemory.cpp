// Addresses, loads, stores and atomics.

#include "harness/machines/reference/Translator.h"

#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace bpfhunt::ref {

using enum Opcode;
using llvm::CmpInst;
using llvm::dyn_cast;
using llvm::isa;
using Context = llvm::LLVMContext;
using Order = Access::Order;

uint32_t FunctionTranslator::describe(const Access &How) {
  Whole.Out.Accesses.push_back(How);
  return Whole.Out.Accesses.size() - 1;
}

static bool staysInRegister(const llvm::AllocaInst &Local) {
  llvm::Type *T = Local.getAllocatedType();
  return T->isIntOrPtrTy() && Local.isStaticAlloca() &&
         !Local.isArrayAllocation() &&
         llvm::all_of(Local.users(), [&](const llvm::User *U) {
           if (const auto *Store = dyn_cast<llvm::StoreInst>(U))
             return Store->getValueOperand() != &Local &&
                    Store->getValueOperand()->getType() == T;
           return isa<llvm::LifetimeIntrinsic>(U) ||
                  (isa<llvm::LoadInst>(U) && U->getType() == T);
         });
}

Slot FunctionTranslator::allocate(const llvm::AllocaInst &Local) {
  llvm::Type *T = Local.getAllocatedType();
  if (T->isScalableTy())
    return refuse("it has a value that is too large");
  if (uint64_t Width = Whole.Layout.getTypeSizeInBits(T);
      Width <= MaxWidth && staysInRegister(Local)) {
    Promoted[&Local] = emit(Move, 0, Whole.constant(Value::undefined(Width)));
    return -1;
  }
  const llvm::Value *Count = Local.getArraySize();
  Slot Bytes = number(Whole.Layout.getTypeAllocSize(T).getFixedValue());
  if (Local.isArrayAllocation())
    Bytes = emit(Mul, 64, resize(slotOf(Count), widthOf(Count), 64), Bytes, -1,
                 0, NoUnsignedWrap);
  bool StartsLater = llvm::any_of(Local.users(), [](const llvm::User *U) {
    const auto *Marker = dyn_cast<llvm::IntrinsicInst>(U);
    return Marker &&
           Marker->getIntrinsicID() == llvm::Intrinsic::lifetime_start;
  });
  return emit(Allocate, 64, Bytes, -1, -1,
              std::min<uint64_t>(Local.getAlign().value(), UINT16_MAX),
              StartsLater * Strict);
}

Slot FunctionTranslator::offset(Slot Base, uint64_t Bytes, uint8_t Flags) {
  return Bytes ? emit(Offset, 64, Base, number(Bytes), -1, 0, Flags) : Base;
}

Slot FunctionTranslator::offset(const llvm::GEPOperator &Address) {
  uint8_t Wraps = Address.hasNoUnsignedWrap() * NoUnsignedWrap |
                  Address.hasNoUnsignedSignedWrap() * NoSignedWrap;
  uint8_t Flags = Wraps | Address.isInBounds() * InBounds;
  Slot At = slotOf(Address.getPointerOperand());
  if (Address.getType()->isVectorTy() ||
      Address.getSourceElementType()->isScalableTy())
    return refuse("it has a vector of addresses");
  for (auto Step = llvm::gep_type_begin(Address),
            End = llvm::gep_type_end(Address);
       Step != End; ++Step) {
    const llvm::Value *Index = Step.getOperand();
    const auto *Fixed = dyn_cast<llvm::ConstantInt>(Index);
    if (llvm::StructType *Record = Step.getStructTypeOrNull()) {
      At = offset(At,
                  Whole.Layout.getStructLayout(Record)->getElementOffset(
                      Fixed->getZExtValue()),
                  Flags);
      continue;
    }
    if (Fixed && Fixed->isZero())
      continue;
    unsigned Width = widthOf(Index);
    Slot By = Width > 64 ? emit(Trunc, 64, slotOf(Index), -1, -1, Width, Wraps)
                         : resize(slotOf(Index), Width, 64, /*IsSigned=*/true);
    if (uint64_t Stride = Step.getSequentialElementStride(Whole.Layout);
        Stride != 1)
      By = emit(Mul, 64, By, number(Stride), -1, 0, Wraps);
    At = emit(Offset, 64, At, By, -1, 0, Flags);
  }
  return At;
}

Access FunctionTranslator::accessOf(const llvm::Instruction &I,
                                    const llvm::Value *Pointer,
                                    llvm::Align Alignment, const Scalar &Part) {
  unsigned Space = Pointer->getType()->getPointerAddressSpace();
  if (Space > 1)
    refuse("it uses an address space other than the arena");
  if (Part.Offset % 8 ||
      (Part.Width % 8 && llvm::getLoadStoreType(&I)->isVectorTy()))
    refuse("it keeps a vector of bits in memory");
  if (I.hasMetadata(Context::MD_noalias) ||
      I.hasMetadata(Context::MD_invariant_load) ||
      I.hasMetadata(Context::MD_invariant_group))
    doubt(UncheckedPromise);
  llvm::AtomicOrdering Ordering = llvm::AtomicOrdering::NotAtomic;
  if (const auto *Load = dyn_cast<llvm::LoadInst>(&I))
    Ordering = Load->getOrdering();
  if (const auto *Store = dyn_cast<llvm::StoreInst>(&I))
    Ordering = Store->getOrdering();
  bool IsOrdered = I.isVolatile() || llvm::isStrongerThanUnordered(Ordering);
  bool Synchronizes = llvm::isStrongerThanMonotonic(Ordering) &&
                      llvm::getAtomicSyncScopeID(&I) == llvm::SyncScope::System;
  bool IsSingle = llvm::is_contained({8u, 16u, 32u, 64u}, Part.Width) &&
                  Alignment.value() * 8 >= Part.Width &&
                  (!isa<llvm::LoadInst, llvm::StoreInst>(I) ||
                   llvm::getLoadStoreType(&I) == Part.Type);
  return {!IsOrdered     ? Order::Plain
          : !IsSingle    ? Order::Split
          : Synchronizes ? Order::Ordered
                         : Order::Single,
          sortOf(Part.Type),
          uint32_t(llvm::commonAlignment(Alignment, Part.Offset / 8).value()),
          Whole.tagOf(I.getMetadata(Context::MD_tbaa)), Space == 1};
}

Slots FunctionTranslator::load(const llvm::LoadInst &I) {
  if (std::optional<Slot> Answer = loadPlaceholder(I))
    return {*Answer};
  const llvm::Value *Pointer = I.getPointerOperand();
  const llvm::MDNode *Range = I.getMetadata(Context::MD_range);
  Slots Result;
  for (const Scalar &Part : scalarsOf(I.getType())) {
    std::optional<llvm::ConstantRange> Allowed;
    if (Range && Range->getNumOperands() == 2 && Part.Type->isIntegerTy())
      Allowed = llvm::getConstantRangeFromMetadata(*Range);
    else if (I.hasMetadata(Context::MD_nonnull) ||
             I.hasMetadata(Context::MD_dereferenceable))
      Allowed = llvm::ConstantRange(llvm::APInt(Part.Width, 0)).inverse();
    if ((Range && !Allowed) || I.hasMetadata(Context::MD_align))
      doubt(UncheckedPromise);
    Slot S;
    if (auto Local = Promoted.find(Pointer); Local != Promoted.end()) {
      S = emit(Move, 0, Local->second);
    } else {
      Access How = accessOf(I, Pointer, I.getAlign(), Part);
      if (Allowed && Allowed->getUnsignedMax().isOne())
        How.Expected = world::Sort::Flag;
      S = emit(Load, Part.Width, offset(slotOf(Pointer), Part.Offset / 8), -1,
               -1, describe(How), I.isVolatile() * Strict);
    }
    if (Allowed)
      S = constrain(S, Part.Width, *Allowed);
    if (I.hasMetadata(Context::MD_noundef))
      emit(RequireDefined, Part.Width, S);
    Result.push_back(S);
  }
  return Result;
}

void FunctionTranslator::store(const llvm::StoreInst &I) {
  const llvm::Value *Pointer = I.getPointerOperand(),
                    *Stored = I.getValueOperand();
  if (auto Local = Promoted.find(Pointer); Local != Promoted.end())
    return move(Local->second, slotOf(Stored));
  Scalars Parts = scalarsOf(Stored->getType());
  // The padding of a record becomes undefined.
  if (Stored->getType()->isAggregateType())
    emit(Fill, 8, slotOf(Pointer), Whole.constant(Value::undefined(8)),
         number(
             Whole.Layout.getTypeStoreSize(Stored->getType()).getFixedValue()),
         describe({.InArena = I.getPointerAddressSpace() == 1}));
  for (auto [Part, S] : llvm::zip(Parts, slotsOf(Stored)))
    emit(Store, Part.Width, offset(slotOf(Pointer), Part.Offset / 8), S, -1,
         describe(accessOf(I, Pointer, I.getAlign(), Part)));
}

Slots FunctionTranslator::update(const llvm::Instruction &I) {
  using Rmw = llvm::AtomicRMWInst;
  const auto *Modify = dyn_cast<Rmw>(&I);
  const llvm::Value *Pointer = I.getOperand(0);
  Scalars Parts = scalarsOf(I.getOperand(1)->getType());
  if (Parts.size() != 1 || Parts[0].Width % 8)
    return {refuse("it has an atomic that BPF lacks")};
  unsigned Width = Parts[0].Width;
  Access How =
      accessOf(I, Pointer,
               Modify ? Modify->getAlign()
                      : llvm::cast<llvm::AtomicCmpXchgInst>(I).getAlign(),
               Parts[0]);
  How.Ordering = Order::Plain;
  Slot At = slotOf(Pointer), Operand = slotOf(I.getOperand(1));
  Slot Old = emit(Load, Width, At, -1, -1, describe(How)), New = Operand;
  Slots Result{Old};
  auto Pick = [&](CmpInst::Predicate Test) {
    return emit(Select, Width, compare(Test, Width, Old, Operand), Old,
                Operand);
  };
  static constexpr std::pair<Rmw::BinOp, Opcode> Plain[] = {
      {Rmw::Add, Add}, {Rmw::Sub, Sub}, {Rmw::And, And},
      {Rmw::Or, Or},   {Rmw::Xor, Xor}, {Rmw::Nand, And}};
  static constexpr std::pair<Rmw::BinOp, CmpInst::Predicate> Extremes[] = {
      {Rmw::Max, CmpInst::ICMP_SGT},
      {Rmw::Min, CmpInst::ICMP_SLT},
      {Rmw::UMax, CmpInst::ICMP_UGT},
      {Rmw::UMin, CmpInst::ICMP_ULT}};
  if (!Modify) {
    Result.push_back(compare(CmpInst::ICMP_EQ, Width, Old, Operand));
    emit(RequireDefined, 1, Result[1]);
    New = emit(Select, Width, Result[1], slotOf(I.getOperand(2)), Old);
  } else if (Modify->getOperation() != Rmw::Xchg) {
    for (auto [Theirs, Code] : Plain)
      if (Theirs == Modify->getOperation())
        New = emit(Code, Width, Old, Operand);
    for (auto [Theirs, Test] : Extremes)
      if (Theirs == Modify->getOperation())
        New = Pick(Test);
    if (Modify->getOperation() == Rmw::Nand)
      New = emit(Xor, Width, New, number(maskOf(Width)));
    if (New == Operand)
      return {refuse("it has an atomic that BPF lacks")};
  }

  // The optimizer makes a plain atomic load of an update that changes nothing,
  // and a store of one whose result does not depend on the old value.
  Access Ordered = How;
  bool MayOverwrite =
      Modify && (Modify->getOperation() != Rmw::Add &&
                 Modify->getOperation() != Rmw::Sub &&
                 Modify->getOperation() != Rmw::Xor && I.use_empty());
  if (Width >= 32 && Width <= 64 && How.Alignment * 8 >= Width)
    Ordered.Ordering = MayOverwrite ? Order::Single : Order::Update;
  uint32_t Same = newLabel(), Done = newLabel();
  emit(RequireDefined, Width, New);
  branch(compare(CmpInst::ICMP_EQ, Width, New, Old), Same);
  emit(Store, Width, At, New, -1, describe(Ordered));
  jump(Done);
  place(Same);
  emit(Store, Width, At, New, -1, describe(How));
  place(Done);
  return Result;
}

/// For a call of memcpy, memmove or memset, intrinsic or not.
void FunctionTranslator::moveBytes(const llvm::CallBase &Call, Opcode Code,
                                   bool MayOverlap) {
  auto IsInArena = [&](unsigned Index) {
    return sortOf(Call.getArgOperand(Index)->getType()) ==
           world::Sort::ArenaPointer;
  };
  Slot To = slotOf(Call.getArgOperand(0)), From = slotOf(Call.getArgOperand(1));
  const llvm::Value *Length = Call.getArgOperand(2);
  if (Code == Fill)
    From = resize(From, widthOf(Call.getArgOperand(1)), 8);
  // The copy of a record stands for accesses of its members.
  if (const llvm::MDNode *Members = Call.getMetadata(Context::MD_tbaa_struct))
    for (unsigned I = 0; Code == Copy && I + 2 < Members->getNumOperands();
         I += 3) {
      using llvm::mdconst::dyn_extract_or_null;
      auto *Start =
          dyn_extract_or_null<llvm::ConstantInt>(Members->getOperand(I));
      auto *Size =
          dyn_extract_or_null<llvm::ConstantInt>(Members->getOperand(I + 1));
      uint32_t Tag = Whole.tagOf(
          llvm::dyn_cast_or_null<llvm::MDNode>(Members->getOperand(I + 2)));
      for (bool Writes : {false, true})
        if (Start && Size)
          emit(Claim, 0, offset(Writes ? To : From, Start->getLimitedValue()),
               -1, number(Size->getLimitedValue()),
               describe({.Ordering = Order::Split,
                         .Tag = Tag,
                         .InArena = IsInArena(!Writes)}),
               Writes * Strict);
    }
  Access How{.Ordering = Call.isVolatile() ? Order::Split : Order::Plain,
             .Alignment = uint32_t(Call.getParamAlign(0).valueOrOne().value()),
             .Tag = Whole.tagOf(Call.getMetadata(Context::MD_tbaa)),
             .InArena = IsInArena(0),
             .SourceInArena = IsInArena(1)};
  emit(Code, 8, To, From, resize(slotOf(Length), widthOf(Length), 64),
       describe(How), MayOverlap ? 0 : Strict);
}

} // namespace bpfhunt::ref
