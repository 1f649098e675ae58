// Chooses the place of an edit.

#ifndef BPFHUNT_FUZZERS_GUIDED_PICKOPERAND_H
#define BPFHUNT_FUZZERS_GUIDED_PICKOPERAND_H

#include "generators/choices/Choices.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace bpfhunt {

inline bool isIntegerOperand(const llvm::Use &U) {
  return U->getType()->isIntegerTy();
}

/// An operand that \p Suits, of an instruction of one of \p Kinds. Null if
/// there is none.
template <typename... Kinds>
llvm::Use *pickOperand(llvm::Module &M, Choices &Dice,
                       function_ref<bool(const llvm::Use &)> Suits) {
  std::vector<llvm::Use *> All;
  for (llvm::Function &F : M)
    for (llvm::Instruction &I : llvm::instructions(F))
      if (llvm::isa<Kinds...>(I))
        for (llvm::Use &U : I.operands())
          if (Suits(U))
            All.push_back(&U);
  return All.empty() ? nullptr : Dice.pick(All);
}

} // namespace bpfhunt

#endif
