// Edits that give the passes which merge, copy and place blocks something to
// do.

#include "fuzzers/guided/Mutators.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

namespace bpfhunt {

using namespace llvm;

static std::vector<BasicBlock *>
blocksWhere(Module &M, function_ref<bool(BasicBlock &)> Suits) {
  std::vector<BasicBlock *> Found;
  for (Function &F : M)
    for (BasicBlock &B : F)
      if (Suits(B))
        Found.push_back(&B);
  return Found;
}

static bool branches(BasicBlock &B) {
  return isa<BranchInst, SwitchInst, IndirectBrInst>(B.getTerminator()) &&
         succ_size(&B) > 1;
}

bool mutateProfile(Module &M, Choices &Dice) {
  std::vector<BasicBlock *> Forks = blocksWhere(M, branches);
  if (Forks.empty())
    return false;
  Function &F = *Dice.pick(Forks)->getParent();
  for (BasicBlock &B : F) {
    if (!branches(B) || Dice.chance(30))
      continue;
    SmallVector<uint32_t> Weights(succ_size(&B));
    for (uint32_t &Weight : Weights)
      Weight = Dice.magnitude(0, 1 << 12);
    B.getTerminator()->setMetadata(
        LLVMContext::MD_prof,
        MDBuilder(M.getContext()).createBranchWeights(Weights));
  }
  if (Dice.chance(40))
    F.setEntryCount(Dice.magnitude(0, 1 << 16));
  if (Dice.chance(30) && !F.hasOptNone())
    F.addFnAttr(Dice.pick(
        {Attribute::OptimizeForSize, Attribute::MinSize, Attribute::Cold}));
  return true;
}

/// Makes each use of a value of \p Old take that of \p Copy where control came
/// through there.
static void joinValues(BasicBlock &Old, BasicBlock &Copy,
                       ValueToValueMapTy &Copied) {
  for (llvm::Instruction &I : Old) {
    SmallVector<Use *> Outside;
    for (Use &U : I.uses())
      if (auto *User = cast<llvm::Instruction>(U.getUser());
          User->getParent() != &Old || isa<PHINode>(User))
        Outside.push_back(&U);
    if (Outside.empty())
      continue;
    SSAUpdater Values;
    Values.Initialize(I.getType(), I.getName());
    Values.AddAvailableValue(&Old, &I);
    Values.AddAvailableValue(&Copy, Copied[&I]);
    for (Use *U : Outside)
      Values.RewriteUse(*U);
  }
}

bool duplicateTail(Module &M, Choices &Dice) {
  std::vector<BasicBlock *> Joins = blocksWhere(M, [](BasicBlock &B) {
    return B.hasNPredecessorsOrMore(2) && !B.hasAddressTaken() &&
           !is_contained(successors(&B), &B) &&
           !isa<CallBrInst>(B.getTerminator());
  });
  if (Joins.empty())
    return false;
  BasicBlock &Old = *Dice.pick(Joins);
  BasicBlock *From = Dice.pick(to_vector(predecessors(&Old)));
  if (count(successors(From), &Old) != 1 ||
      !isa<BranchInst, SwitchInst>(From->getTerminator()))
    return false;

  ValueToValueMapTy Copied;
  BasicBlock *Copy = CloneBasicBlock(&Old, Copied, ".copy", Old.getParent());
  remapInstructionsInBlocks(Copy, Copied);
  From->getTerminator()->replaceSuccessorWith(&Old, Copy);
  for (PHINode &Phi : Old.phis()) {
    auto *Twin = cast<PHINode>(Copied[&Phi]);
    Twin->removeIncomingValueIf([](unsigned) { return true; },
                                /*DeletePHIIfEmpty=*/false);
    Twin->addIncoming(Phi.removeIncomingValue(From), From);
  }
  for (BasicBlock *Next : successors(Copy))
    for (PHINode &Phi : Next->phis())
      Phi.addIncoming(Phi.getIncomingValueForBlock(&Old), Copy);
  joinValues(Old, *Copy, Copied);
  return true;
}

bool addDeadEnd(Module &M, Choices &Dice) {
  std::vector<llvm::Instruction *> Integers;
  for (Function &F : M)
    for (llvm::Instruction &I : instructions(F))
      if (I.getType()->isIntegerTy() && !I.isTerminator())
        Integers.push_back(&I);
  if (Integers.empty())
    return false;
  llvm::Instruction *Tested = Dice.pick(Integers);
  BasicBlock::iterator Before = *Tested->getInsertionPointAfterDef();
  IRBuilder<> Build(&*Before);
  Value *IsLost = Build.CreateICmpEQ(
      Tested, Build.CreateZExtOrTrunc(Build.getInt64(Dice.magnitude(1, 1000)),
                                      Tested->getType()));
  llvm::Instruction *End =
      SplitBlockAndInsertIfThen(IsLost, Before, /*Unreachable=*/true);
  if (Dice.chance(50)) {
    Build.SetInsertPoint(End);
    Type *Result = End->getFunction()->getReturnType();
    Build.CreateRet(Result->isVoidTy() ? nullptr
                                       : Constant::getNullValue(Result));
    End->eraseFromParent();
  }
  return true;
}

bool makeBranchIndirect(Module &M, Choices &Dice) {
  std::vector<BasicBlock *> Branches = blocksWhere(M, [](BasicBlock &B) {
    return isa<BranchInst, SwitchInst>(B.getTerminator());
  });
  if (Branches.empty())
    return false;
  llvm::Instruction *Old = Dice.pick(Branches)->getTerminator();
  std::vector<Constant *> Addresses;
  for (BasicBlock *Target : successors(Old))
    Addresses.push_back(BlockAddress::get(Target));

  IRBuilder<> Build(Old);
  Value *Address = Addresses.front();
  if (Addresses.size() == 2 && isa<BranchInst>(Old) && Dice.chance(50)) {
    Address =
        Build.CreateSelect(Old->getOperand(0), Addresses[0], Addresses[1]);
  } else if (Addresses.size() > 1) {
    ArrayType *Type = ArrayType::get(Build.getPtrTy(), Addresses.size());
    auto *Table = new GlobalVariable(
        M, Type, Dice.chance(70), GlobalValue::InternalLinkage,
        ConstantArray::get(Type, Addresses), "table");
    Value *Index = Build.CreateURem(
        Build.CreateZExtOrTrunc(Old->getOperand(0), Build.getInt64Ty()),
        Build.getInt64(Addresses.size()));
    Address = Build.CreateLoad(Build.getPtrTy(),
                               Build.CreateGEP(Build.getPtrTy(), Table, Index));
  }
  IndirectBrInst *New = Build.CreateIndirectBr(Address);
  for (BasicBlock *Target : successors(Old))
    New->addDestination(Target);
  Old->eraseFromParent();
  return true;
}

} // namespace bpfhunt
