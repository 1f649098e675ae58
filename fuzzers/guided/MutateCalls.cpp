// Calls on both sides of what BPF's convention allows. A compiler has to
// survive those that it refuses.

#include "fuzzers/guided/Mutators.h"
#include "fuzzers/guided/PickOperand.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace bpfhunt {

using namespace llvm;

static constexpr unsigned MaxArguments = 7;

static Type *passedType(LLVMContext &Context, Choices &Dice) {
  auto Integer = [&] {
    return Type::getIntNTy(Context, Dice.pick({64, 32, 16, 8, 1}));
  };
  switch (Dice.weighted({12, 1, 1})) {
  case 0:
    return Integer();
  case 1:
    return Type::getIntNTy(Context, Dice.pick({128, 24, 65}));
  default:
    Type *First = Integer();
    return StructType::get(First, Integer());
  }
}

static Value *convert(IRBuilder<> &Build, Value *V, Type *To) {
  while (V->getType()->isStructTy())
    V = Build.CreateExtractValue(V, V->getType()->getStructNumElements() - 1);
  if (!To->isStructTy())
    return Build.CreateSExtOrTrunc(V, To);
  Value *Whole = PoisonValue::get(To);
  for (auto [Index, Member] : enumerate(To->subtypes()))
    Whole = Build.CreateInsertValue(Whole, convert(Build, V, Member), Index);
  return Whole;
}

/// A function that returns the sum of its arguments, or else its declaration.
static Function *makeCallee(Module &M, Choices &Dice) {
  SmallVector<Type *> Parameters(Dice.between(1, MaxArguments));
  for (Type *&Each : Parameters)
    Each = passedType(M.getContext(), Dice);
  Type *Result = passedType(M.getContext(), Dice);
  Function *F =
      Function::Create(FunctionType::get(Result, Parameters, Dice.chance(5)),
                       Function::ExternalLinkage, "callee", M);
  if (Dice.chance(10))
    F->setCallingConv(Dice.pick({CallingConv::Fast, CallingConv::PreserveAll}));
  for (Argument &A : F->args())
    if (A.getType()->isIntegerTy() && Dice.chance(40))
      A.addAttr(Dice.pick({Attribute::SExt, Attribute::ZExt}));
  if (Dice.chance(40))
    return F;

  F->addFnAttr(Attribute::NoInline);
  IRBuilder<> Build(BasicBlock::Create(M.getContext(), "", F));
  Value *Sum = Build.getInt64(0);
  for (Argument &A : F->args())
    Sum = Build.CreateAdd(Sum, convert(Build, &A, Sum->getType()));
  Build.CreateRet(convert(Build, Sum, Result));
  return F;
}

bool passThroughCall(Module &M, Choices &Dice) {
  Use *Picked = pickOperand<BinaryOperator, CmpInst, ReturnInst>(
      M, Dice, isIntegerOperand);
  if (!Picked)
    return false;
  Use &U = *Picked;
  Function *Callee = makeCallee(M, Dice);
  IRBuilder<> Build(cast<llvm::Instruction>(U.getUser()));
  SmallVector<Value *> Arguments;
  for (Argument &A : Callee->args()) {
    Value *Own =
        Build.CreateXor(convert(Build, U, Build.getInt64Ty()), A.getArgNo());
    Arguments.push_back(convert(Build, Own, A.getType()));
  }
  CallInst *Call = Build.CreateCall(Callee, Arguments);
  Call->setCallingConv(Callee->getCallingConv());
  Call->setAttributes(Callee->getAttributes());
  U.set(convert(Build, Call, U->getType()));
  return true;
}

} // namespace bpfhunt
