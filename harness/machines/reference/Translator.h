// The parts of translate().

#ifndef BPFHUNT_HARNESS_MACHINES_REFERENCE_TRANSLATOR_H
#define BPFHUNT_HARNESS_MACHINES_REFERENCE_TRANSLATOR_H

#include "harness/machines/reference/Translate.h"
#include "harness/readers/ir/ParsedModule.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

namespace llvm {
class GEPOperator;
} // namespace llvm

namespace bpfhunt::ref {

constexpr unsigned ArenaSpace = 1;

constexpr StringRef UncheckedPromise =
    "the IR makes a promise that is not checked";

/// One scalar of a type.
struct Scalar {
  llvm::Type *Type;
  /// In bits.
  uint64_t Offset;
  unsigned Width;
};
using Scalars = SmallVector<Scalar, 2>;
using Slots = SmallVector<Slot, 2>;

/// Globals, constants and types.
class ModuleTranslator {
public:
  ModuleTranslator(const ir::Program &Source, const BpfObject &Compiled,
                   const Image &Loaded, world::Places &Names, bool IsC);
  Module translate();

  /// Nothing if it has too many, or one that is too wide.
  std::optional<Scalars> scalarsOf(llvm::Type *T) const;
  std::optional<Signature> signatureOf(llvm::FunctionType *Type,
                                       ArrayRef<llvm::Type *> Parameters,
                                       llvm::AttributeList Attributes,
                                       unsigned Convention) const;
  /// Appends one value for each scalar.
  void evaluate(const llvm::Constant &C, SmallVector<Value, 2> &Values);
  Slot constant(const Value &V);
  uint32_t text(const Twine &Text);
  uint32_t tagOf(const llvm::MDNode *Node);
  ObjectId objectOf(const llvm::Value &GlobalOrBlock);
  /// Whether the optimizer knows what a function of this name does.
  static bool isLibraryFunction(StringRef Name);

  const ir::Program &Source;
  const llvm::Module &Ir;
  const llvm::DataLayout Layout;
  Module Out;
  /// Tells the comparisons of the module apart.
  uint32_t Comparisons = 0;

private:
  bool addScalars(llvm::Type *T, uint64_t Offset, Scalars &All) const;
  Value evaluateScalar(const llvm::Constant &C);
  void initialize(const llvm::Constant &C, llvm::MutableArrayRef<Cell> Cells);
  void addVariable(const llvm::GlobalVariable &Variable, Global &G);
  void addFunction(const llvm::Function &F, Global &G);
  void addExtern(const llvm::GlobalObject &Declared, Global &G);
  bool isInSharedData(const llvm::Constant &C) const;
  bool isVolatile(const llvm::GlobalVariable &Variable) const;

  const BpfObject &Compiled;
  const Image &Loaded;
  world::Places &Names;
  bool IsC;
  /// Indices into the object's symbols.
  llvm::StringMap<size_t> Symbols;
  llvm::SmallPtrSet<const llvm::Value *, 8> Used;
  llvm::DenseMap<const llvm::Value *, ObjectId> Objects;
  llvm::DenseMap<const llvm::MDNode *, uint32_t> Tags;
  llvm::DenseMap<uint64_t, Slot> Numbers;
};

/// One function's body.
class FunctionTranslator {
public:
  FunctionTranslator(ModuleTranslator &Whole, const llvm::Function &Ir,
                     Function &Out)
      : Whole(Whole), Ir(Ir), Out(Out) {}
  void translate();

  // What operations are written with.
  Slot fresh(unsigned Count = 1) {
    return std::exchange(Out.Registers, Out.Registers + Count);
  }
  Slot number(Bits Number) { return Whole.constant({Number}); }
  Slot emit(Opcode Code, unsigned Width, Slot A, Slot B = -1, Slot C = -1,
            uint32_t Extra = 0, uint8_t Flags = 0);
  void move(Slot To, Slot From);
  /// Truncates or extends.
  Slot resize(Slot A, unsigned From, unsigned To, bool IsSigned = false);
  Slot compare(llvm::CmpInst::Predicate Test, unsigned Width, Slot A, Slot B,
               uint8_t Flags = 0);
  uint32_t describe(const Access &How);
  uint32_t newLabel();
  void place(uint32_t Label) { Out.Labels[Label] = Out.Code.size(); }
  void jump(uint32_t Label) { emit(Opcode::Jump, 0, -1, -1, -1, Label); }
  void branch(Slot If, uint32_t Label) {
    emit(Opcode::Branch, 1, If, -1, -1, Label);
  }
  /// The first of its results.
  Slot call(CallSite Site);
  void doubt(StringRef Why);
  /// The instruction at hand cannot be translated.
  Slot refuse(const Twine &Why);

  Slots slotsOf(const llvm::Value *V);
  Slot slotOf(const llvm::Value *V);
  Scalars scalarsOf(llvm::Type *T);
  unsigned widthOf(const llvm::Value *V);

  ModuleTranslator &Whole;

private:
  // TranslateFunction.cpp.
  Slots translate(const llvm::Instruction &I);
  Slots translateLanes(const llvm::Instruction &I);
  Slot translateLane(const llvm::Instruction &I, ArrayRef<Slot> Operands);
  Slots rearrange(const llvm::Instruction &I);
  Slots bitCast(const llvm::Instruction &I);
  void translateTerminator(const llvm::Instruction &I);
  /// The label of code that takes the edge to \p To, which comes later.
  uint32_t edgeTo(const llvm::BasicBlock *To);
  void emitEdges(const llvm::BasicBlock &From);
  void locate(const llvm::Instruction &I);

  // TranslateMemory.cpp.
  Slot allocate(const llvm::AllocaInst &Local);
  Slot offset(const llvm::GEPOperator &Address);
  Slot offset(Slot Base, uint64_t Bytes, uint8_t Flags = 0);
  Access accessOf(const llvm::Instruction &I, const llvm::Value *Pointer,
                  llvm::Align Alignment, const Scalar &Part);
  Slots load(const llvm::LoadInst &Load);
  void store(const llvm::StoreInst &Store);
  Slots update(const llvm::Instruction &Atomic);
  void moveBytes(const llvm::CallBase &Call, Opcode Code, bool MayOverlap);

  // TranslateCalls.cpp.
  Slots call(const llvm::CallBase &Call);
  std::optional<Slot> callLibrary(const llvm::CallBase &Call, StringRef Name);
  Slot compareBytes(const llvm::CallBase &Call, bool AreStrings);
  Slot measureString(const llvm::CallBase &Call);
  Slots constrain(Slots Parts, llvm::Type *T, llvm::AttributeSet Attributes);
  Slot constrain(Slot A, unsigned Width, const llvm::ConstantRange &Range);

  // TranslateIntrinsics.cpp.
  Slots intrinsic(const llvm::CallBase &Call, const llvm::Function &Callee);
  std::optional<Slots> compute(unsigned Intrinsic, unsigned Width,
                               const llvm::CallBase &Call,
                               ArrayRef<Slot> Operands);
  Slot overflows(Opcode Code, bool IsSigned, unsigned Width, Slot A, Slot B,
                 Slot Result);

  // TranslateCore.cpp.
  std::optional<Slot> relocatable(const llvm::CallBase &Call, StringRef Name);
  Slot query(const llvm::CallBase &Call);
  std::optional<uint64_t> describeField(const llvm::CallBase &Call,
                                        const ir::Request &Asked);
  std::optional<Slot> loadPlaceholder(const llvm::LoadInst &Load);

  // TranslateAsm.cpp.
  Slots inlineAsm(const llvm::CallBase &Call);

  const llvm::Function &Ir;
  Function &Out;
  llvm::DenseMap<const llvm::Value *, Slots> Values;
  /// The locals that are only loaded and stored, and live in a register.
  llvm::DenseMap<const llvm::Value *, Slot> Promoted;
  llvm::DenseMap<const llvm::BasicBlock *, uint32_t> Blocks;
  SmallVector<std::pair<const llvm::BasicBlock *, uint32_t>> Edges;
  uint32_t Location = 0;
  std::string Refusal;
};

/// What a value of \p T most likely is.
world::Sort sortOf(const llvm::Type *T);

} // namespace bpfhunt::ref

#endif
