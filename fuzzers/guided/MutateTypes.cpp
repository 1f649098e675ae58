// Edits of the types that BTF describes, and of the accesses that name them.

#include "fuzzers/guided/Mutators.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace bpfhunt {

using namespace llvm;

static DIType *wrapped(DIType *Base, LLVMContext &Context, Choices &Dice) {
  dwarf::Tag Tag =
      Dice.pick({dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type,
                 dwarf::DW_TAG_volatile_type, dwarf::DW_TAG_atomic_type});
  std::string Name = Tag == dwarf::DW_TAG_typedef
                         ? "alias" + std::to_string(Dice.below(1 << 16))
                         : "";
  return DIDerivedType::get(Context, Tag, Name, nullptr, 0, nullptr, Base,
                            uint64_t(0), 0, uint64_t(0), std::nullopt,
                            std::nullopt, DINode::FlagZero);
}

bool mutateDebugInfo(Module &M, Choices &Dice) {
  DebugInfoFinder Found;
  Found.processModule(M);
  std::vector<DIType *> Named;
  std::vector<DIDerivedType *> Holders;
  for (DIType *T : Found.types()) {
    if (!T->getName().empty() && !isa<DIDerivedType>(T))
      Named.push_back(T);
    auto *Derived = dyn_cast<DIDerivedType>(T);
    if (Derived && Derived->getBaseType() && !Derived->isBitField() &&
        !isa<DISubroutineType>(Derived->getBaseType()) &&
        (T->getTag() == dwarf::DW_TAG_member ||
         T->getTag() == dwarf::DW_TAG_pointer_type))
      Holders.push_back(Derived);
  }
  if (Holders.empty())
    return false;
  DIDerivedType *Holder = Dice.pick(Holders);
  // An index of a pointer must keep its stride.
  bool Retargets = Holder->getTag() == dwarf::DW_TAG_pointer_type &&
                   !Named.empty() && !hasCoreIntrinsics(M) && Dice.chance(50);
  DIType *Old = Holder->getBaseType();
  DIType *New =
      Retargets ? Dice.pick(Named) : wrapped(Old, M.getContext(), Dice);
  for (unsigned I = Holder->getNumOperands(); I--;)
    if (Holder->getOperand(I) == Old) {
      Holder->replaceOperandWith(I, New);
      break;
    }
  return true;
}

static bool isCoreIntrinsic(StringRef Name) {
  return Name.starts_with("llvm.preserve.") || Name.starts_with("llvm.bpf.");
}

bool hasCoreIntrinsics(const Module &M) {
  return any_of(M,
                [](const Function &F) { return isCoreIntrinsic(F.getName()); });
}

static void setArgument(CallInst &Call, unsigned Index, uint64_t Value) {
  Call.setArgOperand(
      Index, ConstantInt::get(Call.getArgOperand(Index)->getType(), Value));
}

bool mutateCoreIntrinsic(Module &M, Choices &Dice) {
  std::vector<CallInst *> Calls;
  for (Function &F : M)
    for (llvm::Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I);
          Call && isCoreIntrinsic(Call->getCalledOperand()->getName()))
        Calls.push_back(Call);
  if (Calls.empty())
    return false;
  CallInst &Call = *Dice.pick(Calls);
  StringRef Name = Call.getCalledOperand()->getName();
  auto *Union = dyn_cast_or_null<DICompositeType>(
      Call.getMetadata(LLVMContext::MD_preserve_access_index));
  if (Name.contains(".array.access"))
    setArgument(Call, 2, Dice.magnitude(0, 1 << 16));
  else if (Name.contains(".union.access") && Union &&
           !Union->getElements().empty())
    setArgument(Call, 1, Dice.below(Union->getElements().size()));
  else if (Name.contains(".field.info"))
    setArgument(Call, 1, Dice.below(6));
  else if (Name.contains(".type.info") || Name.contains(".type.id") ||
           Name.contains(".enum.value"))
    setArgument(Call, Call.arg_size() - 1, Dice.below(2));
  else
    return false;
  return true;
}

} // namespace bpfhunt
