#include "harness/readers/ir/ModuleReader.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace bpfhunt::ir {

using Form = ValueType::Form;

static ValueType valueTypeOf(const Type *T, AttributeSet Attributes) {
  if (Attributes.hasAttribute(Attribute::ByVal) ||
      Attributes.hasAttribute(Attribute::StructRet))
    return {Form::Other};
  if (T->isPointerTy())
    return {T->getPointerAddressSpace() == 1 ? Form::ArenaPointer
                                             : Form::Pointer};
  if (!T->isIntegerTy() || T->getIntegerBitWidth() > 64)
    return {T->isVoidTy() ? Form::Void : Form::Other};
  using enum ValueType::Extension;
  return {Form::Integer, uint8_t(T->getIntegerBitWidth()),
          Attributes.hasAttribute(Attribute::SExt)   ? Sign
          : Attributes.hasAttribute(Attribute::ZExt) ? Zero
                                                     : None};
}

/// With \p MarksScalars, a parameter that is not `noundef` is a small record
/// that clang passes as an integer.
static Prototype prototypeOf(const FunctionType &T, AttributeList Attributes,
                             bool MarksScalars) {
  Prototype P{valueTypeOf(T.getReturnType(), Attributes.getRetAttrs())};
  for (auto [Index, Parameter] : enumerate(T.params())) {
    AttributeSet Own = Attributes.getParamAttrs(Index);
    P.Parameters.push_back(MarksScalars && !Own.hasAttribute(Attribute::NoUndef)
                               ? ValueType{Form::Other}
                               : valueTypeOf(Parameter, Own));
  }
  return P;
}

/// The number that \p Pointer is cast from, here or in the initializer of the
/// variable that it is loaded from.
static std::optional<uint64_t> fixedAddressOf(const Value *Pointer) {
  Pointer = Pointer->stripPointerCasts();
  if (const auto *Load = dyn_cast<LoadInst>(Pointer))
    if (const auto *Global =
            dyn_cast<GlobalVariable>(Load->getPointerOperand());
        Global && Global->hasInitializer())
      Pointer = Global->getInitializer();
  const auto *Cast = dyn_cast<ConstantExpr>(Pointer);
  if (!Cast || Cast->getOpcode() != Instruction::IntToPtr)
    return std::nullopt;
  const auto *Number = dyn_cast<ConstantInt>(Cast->getOperand(0));
  return Number ? std::optional(Number->getLimitedValue()) : std::nullopt;
}

StringRef symbolOf(const GlobalValue &Global) {
  return GlobalValue::dropLLVMManglingEscape(Global.getName());
}

void readPrototypes(const Module &M, bool FromClang, Program &Result) {
  bool MarksScalars =
      FromClang && any_of(M, [](const llvm::Function &F) {
        return F.getAttributes().hasAttrSomewhere(Attribute::NoUndef);
      });
  for (const llvm::Function &F : M) {
    if (!F.isIntrinsic())
      Result.Types[symbolOf(F).str()] =
          prototypeOf(*F.getFunctionType(), F.getAttributes(), MarksScalars);
    for (const Instruction &I : instructions(F)) {
      const auto *Call = dyn_cast<CallBase>(&I);
      std::optional<uint64_t> Helper =
          Call ? fixedAddressOf(Call->getCalledOperand()) : std::nullopt;
      if (!Helper)
        continue;
      Prototype P = prototypeOf(*Call->getFunctionType(), Call->getAttributes(),
                                MarksScalars);
      // Two prototypes for one number: no stand-in can suit both.
      auto [Known, IsNew] = Result.Types.try_emplace(helperName(*Helper), P);
      if (!IsNew && Known->second != P)
        Known->second.Result.Kind = Form::Other;
    }
  }
  // A helper that is called through a table or a local has no prototype.
  SmallVector<const Value *> Work;
  SmallPtrSet<const Value *, 32> Seen;
  for (const GlobalVariable &Global : M.globals())
    append_range(Work, Global.operand_values());
  for (const llvm::Function &F : M)
    for (const Instruction &I : instructions(F))
      append_range(Work, I.operand_values());
  while (!Work.empty()) {
    const auto *Part = dyn_cast<Constant>(Work.pop_back_val());
    if (!Part || isa<GlobalValue, ConstantData>(Part) ||
        !Seen.insert(Part).second)
      continue;
    if (std::optional<uint64_t> Number = fixedAddressOf(Part))
      Result.Types.try_emplace(helperName(*Number), Prototype{{Form::Other}});
    append_range(Work, Part->operand_values());
  }
}

} // namespace bpfhunt::ir
