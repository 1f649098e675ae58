// What a backend folds and selects depends on the neighbours of an instruction
// and on the size of its constants, so these edits change just those.

#include "fuzzers/guided/Mutators.h"
#include "fuzzers/guided/PickOperand.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/NoFolder.h"

namespace bpfhunt {

using namespace llvm;

namespace {

/// Builds values of the type of one operand, just before its use.
class OperandEditor {
public:
  OperandEditor(llvm::Instruction &Before, Value *Old, Choices &Dice)
      : Build(&Before), Before(Before), Old(Old),
        Own(cast<IntegerType>(Old->getType())), Dice(Dice) {}

  Value *replacement();

private:
  Value *boundary();
  Value *neighbour();
  Value *other() { return Dice.chance(50) ? neighbour() : boundary(); }
  Value *resized();
  Value *shifted();
  Value *selected();
  Value *intrinsic();
  Value *checked();
  Value *throughMemory();

  IRBuilder<NoFolder> Build;
  llvm::Instruction &Before;
  Value *Old;
  IntegerType *Own;
  Choices &Dice;
};

} // namespace

Value *OperandEditor::boundary() {
  unsigned Bits = Dice.chance(70) ? Dice.pick({0, 7, 8, 15, 16, 31, 32, 63})
                                  : Dice.below(64);
  uint64_t Limit = (uint64_t(1) << Bits) + Dice.below(3) - 1;
  return Build.getInt(APInt(64, Dice.chance(35) ? -Limit : Limit)
                          .sextOrTrunc(Own->getBitWidth()));
}

/// Another integer that is at hand here.
Value *OperandEditor::neighbour() {
  Function &F = *Before.getFunction();
  DominatorTree Tree(F);
  std::vector<Value *> Found{Old};
  for (Argument &A : F.args())
    if (A.getType()->isIntegerTy())
      Found.push_back(&A);
  for (llvm::Instruction &I : instructions(F))
    if (I.getType()->isIntegerTy() && &I != &Before &&
        Tree.dominates(&I, &Before))
      Found.push_back(&I);
  return Build.CreateIntCast(Dice.pick(Found), Own, Dice.chance(50));
}

Value *OperandEditor::resized() {
  Value *Other = Build.CreateIntCast(
      Old, Build.getIntNTy(Dice.pick({32, 32, 64, 16, 8, 1, 24, 48, 128})),
      Dice.chance(50));
  if (Dice.chance(25))
    Other = Build.CreateFreeze(Other);
  return Build.CreateIntCast(Other, Own, Dice.chance(50));
}

Value *OperandEditor::shifted() {
  unsigned Width = Own->getBitWidth();
  uint64_t Amount = Dice.chance(60) ? Width / 2 : Dice.below(Width);
  Value *Up = Build.CreateShl(Old, Amount);
  if (Dice.chance(25))
    Amount = Dice.below(Width);
  return Dice.chance(50) ? Build.CreateLShr(Up, Amount)
                         : Build.CreateAShr(Up, Amount);
}

Value *OperandEditor::selected() {
  auto Predicate = CmpInst::Predicate(Dice.between(
      CmpInst::FIRST_ICMP_PREDICATE, CmpInst::LAST_ICMP_PREDICATE));
  Value *Left = Dice.chance(50) ? Old : neighbour();
  Value *Test = Build.CreateICmp(Predicate, Left, other());
  return Build.CreateSelect(Test, Old, other());
}

Value *OperandEditor::intrinsic() {
  using namespace Intrinsic;
  switch (Dice.below(4)) {
  case 0:
    return Build.CreateUnaryIntrinsic(
        Own->getBitWidth() % 16 ? ctpop : Dice.pick({bswap, bitreverse}), Old);
  case 1:
    return Build.CreateBinaryIntrinsic(Dice.pick({Intrinsic::abs, ctlz, cttz}),
                                       Old, Build.getFalse());
  case 2: {
    Intrinsic::ID Funnel = Dice.pick({fshl, fshr});
    return Build.CreateIntrinsic(Funnel, {Own}, {Old, neighbour(), other()});
  }
  default:
    Intrinsic::ID Binary = Dice.pick(
        {umin, umax, smin, smax, uadd_sat, usub_sat, sadd_sat, ssub_sat});
    return Build.CreateBinaryIntrinsic(Binary, Old, other());
  }
}

Value *OperandEditor::checked() {
  using namespace Intrinsic;
  Intrinsic::ID Operation = Dice.pick({uadd_with_overflow, usub_with_overflow,
                                       sadd_with_overflow, ssub_with_overflow});
  Value *Both = Build.CreateBinaryIntrinsic(Operation, Old, other());
  Value *Overflows = Build.CreateExtractValue(Both, 1);
  return Build.CreateSelect(Overflows, Old, Build.CreateExtractValue(Both, 0));
}

/// Stores it in a slot of the stack, and loads some of its bytes.
Value *OperandEditor::throughMemory() {
  BasicBlock &Entry = Before.getFunction()->getEntryBlock();
  AllocaInst *Slot =
      IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(Build.getInt64Ty());
  Build.CreateStore(Build.CreateZExtOrTrunc(Old, Build.getInt64Ty()), Slot,
                    Dice.chance(50));
  unsigned Bytes = Dice.pick({4, 2, 1, 8});
  Value *Place = Build.CreateConstGEP1_64(
      Build.getInt8Ty(), Slot, Dice.below(sizeof(uint64_t) - Bytes + 1));
  Value *Part = Build.CreateAlignedLoad(Build.getIntNTy(8 * Bytes), Place,
                                        Align(1), Dice.chance(50));
  return Build.CreateIntCast(Part, Own, Dice.chance(50));
}

Value *OperandEditor::replacement() {
  using I = llvm::Instruction;
  if (isa<Constant>(Old))
    return Dice.chance(70) ? boundary() : neighbour();
  switch (Dice.weighted({2, 4, 2, 4, 3, 3, 1, 1})) {
  case 0:
    return neighbour();
  case 1:
    return resized();
  case 2:
    return shifted();
  case 3: {
    I::BinaryOps Operation =
        Dice.pick({I::And, I::And, I::Or, I::Xor, I::Add, I::Sub, I::Mul});
    return Build.CreateBinOp(Operation, Old, other());
  }
  case 4:
    return selected();
  case 5:
    return intrinsic();
  case 6:
    return checked();
  default:
    return throughMemory();
  }
}

bool mutateOperand(Module &M, Choices &Dice) {
  Use *Picked =
      pickOperand<BinaryOperator, CmpInst, CastInst, SelectInst, StoreInst,
                  ReturnInst, PHINode, AtomicRMWInst, AtomicCmpXchgInst>(
          M, Dice, isIntegerOperand);
  if (!Picked)
    return false;
  Use &U = *Picked;
  auto *Before = cast<llvm::Instruction>(U.getUser());
  if (auto *Phi = dyn_cast<PHINode>(Before))
    Before = Phi->getIncomingBlock(U)->getTerminator();
  U.set(OperandEditor(*Before, U.get(), Dice).replacement());
  return true;
}

} // namespace bpfhunt
