// Which instruction an access becomes depends on how its address is made, and
// on its width, alignment and ordering.

#include "fuzzers/guided/Mutators.h"
#include "fuzzers/guided/PickOperand.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/NoFolder.h"

namespace bpfhunt {

using namespace llvm;

/// The same address as \p Old, by a detour.
static Value *detour(IRBuilder<NoFolder> &Build, Value *Old, Choices &Dice) {
  Type *Own = Old->getType(), *Byte = Build.getInt8Ty();
  switch (Dice.weighted({3, 3, 1, 1, Own->getPointerAddressSpace() ? 6U : 0})) {
  case 0:
    return Build.Insert(new BitCastInst(Old, Own));
  case 1: {
    uint64_t Far = Dice.pick({0, 1, 8, 0x7fff, 0x8000, 0x10000});
    return Build.CreateConstGEP1_64(
        Byte, Build.CreateConstGEP1_64(Byte, Old, Far), -Far);
  }
  case 2:
    return Build.CreateIntToPtr(Build.CreatePtrToInt(Old, Build.getInt64Ty()),
                                Own);
  case 3:
    return Build.CreateFreeze(Old);
  default:
    return Build.CreateAddrSpaceCast(
        Build.CreateAddrSpaceCast(Old, Build.getPtrTy()), Own);
  }
}

bool mutateAddress(Module &M, Choices &Dice) {
  Use *Picked =
      pickOperand<LoadInst, StoreInst, GetElementPtrInst, AtomicRMWInst,
                  AtomicCmpXchgInst, AddrSpaceCastInst, MemIntrinsic>(
          M, Dice, [](const Use &U) {
            return U->getType()->isPointerTy() && !isa<Function>(U);
          });
  if (!Picked)
    return false;
  Use &U = *Picked;
  IRBuilder<NoFolder> Build(cast<llvm::Instruction>(U.getUser()));
  U.set(detour(Build, U.get(), Dice));
  return true;
}

/// A promise that is taken back cannot become false.
static Align weaker(Align Old, Choices &Dice) {
  return Align(uint64_t(1) << Dice.below(Log2(Old) + 1));
}

template <typename Access> static void editPlain(Access &A, Choices &Dice) {
  if (A.isAtomic() || Dice.chance(50))
    A.setVolatile(!A.isVolatile());
  else
    A.setAlignment(weaker(A.getAlign(), Dice));
}

static void editCopy(MemIntrinsic &Copy, Choices &Dice) {
  if (auto *Length = dyn_cast<ConstantInt>(Copy.getLength());
      Length && Dice.chance(60)) {
    Copy.setLength(Dice.between(0, Length->getZExtValue()));
    return;
  }
  Copy.setDestAlignment(weaker(Copy.getDestAlign().valueOrOne(), Dice));
}

static void editAtomic(AtomicRMWInst &Atomic, Choices &Dice) {
  using A = AtomicRMWInst;
  using enum AtomicOrdering;
  if (Dice.chance(50))
    Atomic.setOperation(
        Dice.pick({A::Add, A::Sub, A::And, A::Or, A::Xor, A::Xchg}));
  else
    Atomic.setOrdering(
        Dice.pick({Monotonic, Acquire, Release, SequentiallyConsistent}));
}

bool mutateAccess(Module &M, Choices &Dice) {
  // Loads and stores would crowd out the others.
  std::vector<llvm::Instruction *> Plain, Rare;
  for (Function &F : M)
    for (llvm::Instruction &I : instructions(F))
      if (isa<LoadInst, StoreInst>(I))
        Plain.push_back(&I);
      else if (isa<MemIntrinsic, AtomicRMWInst>(I))
        Rare.push_back(&I);
  const auto &Among = !Rare.empty() && Dice.chance(70) ? Rare : Plain;
  if (Among.empty())
    return false;
  llvm::Instruction *I = Dice.pick(Among);
  if (auto *Load = dyn_cast<LoadInst>(I))
    editPlain(*Load, Dice);
  else if (auto *Store = dyn_cast<StoreInst>(I))
    editPlain(*Store, Dice);
  else if (auto *Copy = dyn_cast<MemIntrinsic>(I))
    editCopy(*Copy, Dice);
  else
    editAtomic(cast<AtomicRMWInst>(*I), Dice);
  return true;
}

} // namespace bpfhunt
